#include "report.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

enum {
    EXCERPT_REACH = 32 /* bytes on each side of the caret, so that an excerpt fits 80 columns */
};

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Prints UTF-8 with '?' for whatever is invalid, invisible or a control, and returns its width. */
static int print_visibly(const char *text, size_t length)
{
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    int columns = 0;
    while (length > 0) {
        wchar_t character = 0;
        size_t bytes = mbrtowc(&character, text, length, &(mbstate_t){0});
        if (bytes == 0 || bytes > length) {
            bytes = 1;
            character = 0;
        }
        const int width = wcwidth(character);
        if (width > 0)
            (void)fwrite(text, 1, bytes, stderr);
        else
            (void)fputc(character == L'\t' ? ' ' : '?', stderr);
        columns += width > 0 ? width : 1;
        text += bytes;
        length -= bytes;
    }
    return columns;
}

exit_code fail(exit_code code, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)fputs("ndice: ", stderr);
    print_visibly(message, strlen(message));
    (void)fputc('\n', stderr);
    return code;
}

static exit_code code_for(ndice_status status)
{
    switch (status) {
    case NDICE_ERROR_LIMIT:
    case NDICE_ERROR_MEMORY:
        return EXIT_PAST_LIMIT;
    case NDICE_ERROR_CHECK:
        return EXIT_WRONG_VALUE;
    default:
        return EXIT_BAD_INPUT;
    }
}

exit_code report_status(ndice_status status, const ndice_ctx *ctx)
{
    if (status == NDICE_OK)
        return EXIT_DONE;
    const char *message = ndice_ctx_error(ctx);
    const exit_code code =
        fail(code_for(status), "%s", *message ? message : ndice_status_text(status));
    if (status == NDICE_ERROR_CHECK)
        fail(code,
             "CHECK FAILED: use none of this output. The fault is in ndice or in the hardware");
    return code;
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r' || byte == '\0';
}

void report_place(const char *text, size_t offset)
{
    const size_t first = offset >= 3 && strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    size_t start = offset;
    while (start > first && !ends_line(text[start - 1]) && offset - start < EXCERPT_REACH)
        start--;
    while (start < offset && is_continuation(text[start]))
        start++;
    size_t end = offset;
    while (!ends_line(text[end]) && end - offset < EXCERPT_REACH)
        end++;
    while (end > offset + 1 && is_continuation(text[end]))
        end--;
    if (start == end)
        return;

    int column = fprintf(stderr, start > first && !ends_line(text[start - 1]) ? "  ..." : "  ");
    column += print_visibly(text + start, offset - start);
    print_visibly(text + offset, end - offset);
    (void)fprintf(stderr, "%s\n%*s^\n", ends_line(text[end]) ? "" : "...", column, "");
}

quotation quote(const char *text)
{
    quotation out;
    size_t length = strnlen(text, sizeof out.text - sizeof "'...'");
    while (length > 0 && is_continuation(text[length]))
        length--;
    (void)snprintf(out.text, sizeof out.text, "'%.*s%s'", (int)length, text,
                   text[length] ? "..." : "");
    return out;
}
