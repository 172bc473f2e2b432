/* Pieces of the user's text, for the rewrite in a refusal. */
#include "notation/quote.h"

#include <stdio.h>
#include <string.h>

nd_quotation nd_quote_text(const char *first, const char *end)
{
    enum {
        HALF = ND_QUOTE_LENGTH / 2
    };
    while (first < end && *first == ' ')
        first++;
    while (first < end && end[-1] == ' ')
        end--;
    nd_quotation out;
    if (end - first <= ND_QUOTE_LENGTH)
        (void)snprintf(out.text, sizeof out.text, "%.*s", (int)(end - first), first);
    else
        (void)snprintf(out.text, sizeof out.text, "%.*s...%.*s", HALF, first, HALF, end - HALF);
    return out;
}

nd_quotation nd_quote_span(const nd_lexer *lexer, size_t from, size_t to)
{
    return nd_quote_text(lexer->folded + from, lexer->folded + to);
}

nd_quotation nd_quote_inside(const nd_lexer *lexer, size_t from, size_t to)
{
    while (lexer->folded[to - 1] == ' ')
        to--;
    return nd_quote_span(lexer, from + 1, to - 1);
}

const char *nd_operand_end(const char *text)
{
    const char *end = text;
    for (size_t depth = 0; *end != '\0' && *end != ND_FOREIGN; end++) {
        if (strchr("([{", *end))
            depth++;
        else if (depth > 0)
            depth -= strchr(")]}", *end) != NULL;
        else if (nd_is_letter(*end) ? *end == 'x' && end > text && nd_is_digit(end[-1])
                                    : !nd_is_digit(*end) && *end != '_' && *end != '%')
            break;
    }
    return end;
}

nd_quotation nd_quote_operand(const char *text, const char *example)
{
    const char *body = text + strspn(text, " -");
    const char *end = nd_operand_end(body);
    return end > body ? nd_quote_text(text, end) : nd_quote_text(example, strchr(example, '\0'));
}
