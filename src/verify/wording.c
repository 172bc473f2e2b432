/* Small pieces of text for the reports. */
#include "verify/wording.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

void nd_append_text(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

void nd_abridge_into(char *out, size_t size, const char *text)
{
    const size_t length = strlen(text);
    if (length < size) {
        (void)snprintf(out, size, "%s", text);
    } else {
        size_t head = (size - sizeof "...") / 2, tail = head;
        while (head && nd_utf8_is_continuation(text[head]))
            head--;
        while (tail && nd_utf8_is_continuation(text[length - tail]))
            tail--;
        (void)snprintf(out, size, "%.*s...%s", (int)head, text, text + length - tail);
    }
    nd_make_visible(out);
}

nd_excerpt nd_abridge(const char *text)
{
    nd_excerpt out;
    nd_abridge_into(out.text, sizeof out.text, text);
    return out;
}

const char *nd_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
