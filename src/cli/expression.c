/* Reads an expression from a word or a file, where a bare number means so many d6. */
#include "expression.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads a little past the library's limit, so that an endless file ends in its refusal. */
static exit_code read_stream(ndice_buffer *text, FILE *file, const char *name)
{
    char block[1 << 14];
    while (!feof(file) && ndice_buffer_length(text) <= NDICE_MAX_TEXT_BYTES) {
        const size_t length = fread(block, 1, sizeof block, file);
        if (ferror(file))
            return fail(EXIT_BAD_INPUT, "cannot read %s: %s", name, strerror(errno));
        const char *nul = memchr(block, '\0', length);
        if (nul)
            return fail(EXIT_BAD_INPUT, "%s is not UTF-8 text: byte %zu is NUL", name,
                        ndice_buffer_length(text) + (size_t)(nul - block) + 1);
        if (ndice_buffer_append(text, block, length) != NDICE_OK)
            return report_status(NDICE_ERROR_MEMORY, NULL);
    }
    return EXIT_DONE;
}

static exit_code read_file(ndice_buffer *text, const char *path)
{
    if (strcmp(path, "-") == 0)
        return read_stream(text, stdin, "standard input");
    if (*path == '\0')
        return fail(EXIT_BAD_INPUT, "@ needs a file name, or - for standard input");
    FILE *file = fopen(path, "r");
    if (!file)
        return fail(EXIT_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    const exit_code code = read_stream(text, file, path);
    (void)fclose(file);
    return code;
}

/* The end of the run of characters that the notation reads as one of these. */
static const char *skip_any(const char *text, const char *choices)
{
    while (*text) {
        uint32_t code = 0;
        const size_t length = nd_utf8_decode(&code, text);
        char ascii[ND_MAX_SPELLING + 1] = {*text};
        if ((code >= 0x80 && !nd_ascii_spelling(ascii, code, ND_TEXT_NOTATION)) ||
            !strchr(choices, *ascii))
            break;
        text += length;
    }
    return text;
}

/* Past spaces and comments. A comment starts the text, or follows a space. */
static const char *skip_blanks(const char *text, bool is_start)
{
    static const char spaces[] = " \t\n\r\v\f";
    const char *end = skip_any(text, spaces);
    while (*end == '#' && (is_start || end > text))
        end = skip_any(end + strcspn(end, "\r\n"), spaces);
    return end;
}

/* If the text is one unsigned number, its length without trailing spaces; otherwise 0. */
static size_t bare_number_length(const char *text)
{
    const char *start = skip_blanks(text, true);
    const char *end = skip_any(start, "0123456789_");
    return end > start && *skip_blanks(end, false) == '\0' ? (size_t)(end - text) : 0;
}

exit_code parse_expression(ndice_expr **out, const char *text, ndice_ctx *ctx)
{
    if (text[0] == '-' && bare_number_length(text + 1) > 0)
        return fail(EXIT_BAD_INPUT, "a number of dice cannot be negative; for a constant, write "
                                    "it in brackets, as in '(-3)'");
    const size_t number = bare_number_length(text);
    char *dice = NULL;
    if (number > 0 && asprintf(&dice, "%.*sd6", (int)number, text) < 0)
        return report_status(NDICE_ERROR_MEMORY, NULL);
    const exit_code code = report_status(ndice_expr_parse(out, dice ? dice : text, ctx), ctx);
    free(dice);
    const size_t offset = ndice_ctx_error_offset(ctx);
    if (code != EXIT_DONE && offset != SIZE_MAX)
        report_place(text, strnlen(text, offset));
    return code;
}

exit_code read_expression_text(ndice_buffer *text, const char *word)
{
    return word[0] == '@' ? read_file(text, word + 1)
                          : report_status(ndice_buffer_append(text, word, strlen(word)), NULL);
}
