/* Messages on standard error, and the exit code for each status. */
#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    EXCERPT_REACH = 32 /* bytes on each side of the caret, so that an excerpt fits 80 columns */
};

/* Prints one side of an excerpt, and returns its width. */
static int print_visibly(const char *text, size_t length)
{
    char copy[EXCERPT_REACH + 1];
    (void)snprintf(copy, sizeof copy, "%.*s", (int)length, text);
    const size_t columns = nd_make_visible(copy);
    (void)fputs(copy, stderr);
    return (int)columns;
}

exit_code fail(exit_code code, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)nd_make_visible(message);
    (void)fprintf(stderr, "ndice: %s\n", message);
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
    const size_t first = offset > 0 ? nd_utf8_mark_length(text) : 0;
    size_t start = offset;
    while (start > first && !ends_line(text[start - 1]) && offset - start < EXCERPT_REACH)
        start--;
    while (start < offset && nd_utf8_is_continuation(text[start]))
        start++;
    size_t end = offset;
    while (!ends_line(text[end]) && end - offset < EXCERPT_REACH)
        end++;
    while (end > offset + 1 && nd_utf8_is_continuation(text[end]))
        end--;
    if (start == end)
        return;

    int column = fprintf(stderr, start > first && !ends_line(text[start - 1]) ? "  ..." : "  ");
    column += print_visibly(text + start, offset - start);
    print_visibly(text + offset, end - offset);
    (void)fprintf(stderr, "%s\n%*s^\n", ends_line(text[end]) ? "" : "...", column, "");
}

nd_quotation quote(const char *text)
{
    return nd_quote(text, SIZE_MAX);
}
