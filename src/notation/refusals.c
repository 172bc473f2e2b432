#include "notation/refusals.h"

#include <string.h>

#include "base/integers.h"

enum {
    AFTER_ANY = ND_AFTER_INTEGER | ND_AFTER_DICE | ND_AFTER_BRACKET
};

typedef struct {
    const char *token;
    unsigned after;
    const char *replacement;
    const char *reason;
} refusal;

static const refusal refusals[] = {
    {"/", AFTER_ANY, "//", "'/' could give a fraction, truncate or round down; to round down"},
    {"x", AFTER_ANY, "*", "'x' could multiply or explode; to multiply"},
    {"xd", AFTER_ANY, "*", "'x' could multiply or repeat; to multiply"},
    {"k", ND_AFTER_INTEGER, "d", "'k' could mean dice, or roll and keep; for dice"},
    {"k", ND_AFTER_DICE, "kh",
     "'k' could keep the highest dice or those that match; for the highest"},
    {"d", ND_AFTER_DICE, "dl",
     "a second 'd' could drop dice or roll more (is a '+' missing?); to drop the lowest"},
};

/* Copies the letters and digits that begin `text`, less any commas before digits. */
static void copy_operand(char out[static ND_QUOTE_LENGTH + 1], const char *text)
{
    size_t length = 0;
    for (text += strspn(text, " "); length < ND_QUOTE_LENGTH; text++) {
        if (*text != '\0' && strchr("0123456789_dfw%", *text))
            out[length++] = *text;
        else if (*text != ',' || !nd_is_digit(text[1]))
            break;
    }
    out[length] = '\0';
}

static ndice_status refuse(nd_lexer *lexer, size_t start, const refusal *rule)
{
    size_t end = lexer->at;
    while (lexer->folded[end - 1] == ' ')
        end--;
    const size_t shown = ND_MIN(end - start, ND_QUOTE_LENGTH);
    char right[ND_QUOTE_LENGTH + 1];
    copy_operand(right, lexer->folded + lexer->at + 1);
    return ND_FAIL_AT(lexer, lexer->at, NDICE_ERROR_INPUT, "%s, write %s%.*s%s%s", rule->reason,
                      shown < end - start ? "..." : "", (int)shown, lexer->folded + end - shown,
                      rule->replacement, *right ? right : "...");
}

ndice_status nd_refuse_ambiguity(nd_lexer *lexer, size_t start, nd_operand_end after)
{
    const char first = lexer->folded[lexer->at];
    for (size_t i = 0; i < ND_LENGTH(refusals); i++)
        if (first == refusals[i].token[0] && (refusals[i].after & after) != 0 &&
            nd_sees(lexer, refusals[i].token))
            return refuse(lexer, start, &refusals[i]);

    /* Only where three digits follow, as in 1,000d6: other commas may separate arguments. */
    static const refusal thousands = {",", AFTER_ANY, "",
                                      "',' could mark thousands or a list; for one number"};
    if (first == ',' && nd_is_digit(lexer->folded[lexer->at - 1]) &&
        nd_digits_length(lexer->folded + lexer->at + 1, 10) == 3)
        return refuse(lexer, start, &thousands);
    return NDICE_OK;
}
