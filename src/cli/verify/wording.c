#include "wording.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void append_text(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

char printable(char byte)
{
    if (byte < ' ' || byte > '~')
        return '?';
    return byte;
}

excerpt abridge(const char *text)
{
    excerpt out = {""};
    const int end = (sizeof out.text - sizeof "...") / 2;
    const size_t length = strlen(text);
    if (length < sizeof out.text)
        APPEND(out.text, "%s", text);
    else
        APPEND(out.text, "%.*s...%s", end, text, text + length - end);
    for (char *byte = out.text; *byte; byte++)
        *byte = printable(*byte);
    return out;
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
