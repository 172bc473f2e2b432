#include "notation/lexer.h"

#include <string.h>

#include "base/integers.h"

static size_t symbol_length(const char *text)
{
    switch (text[0]) {
    case '.':
    case '/':
        return text[1] == text[0] ? 2 : 1;
    case '=':
    case '<':
    case '>':
    case '!':
        return text[1] == '=' ? 2 : 1;
    default:
        return 1;
    }
}

void nd_lex_from(nd_lexer *lexer, size_t at)
{
    while (lexer->folded[at] == ' ')
        at++;
    const char *text = lexer->folded + at;
    lexer->at = at;
    lexer->length = 0;
    if (*text == '\0') {
        lexer->kind = ND_TOKEN_END;
    } else if (nd_is_digit(*text)) {
        lexer->kind = ND_TOKEN_INTEGER;
        lexer->length = nd_digits_length(text, 10);
    } else if (nd_is_letter(*text)) {
        lexer->kind = ND_TOKEN_WORD;
        while (nd_is_letter(text[lexer->length]))
            lexer->length++;
    } else {
        lexer->kind = *text == ND_FOREIGN ? ND_TOKEN_FOREIGN : ND_TOKEN_SYMBOL;
        lexer->length = symbol_length(text);
    }
}

void nd_advance(nd_lexer *lexer)
{
    nd_lex_from(lexer, lexer->at + lexer->length);
}

bool nd_accept_front(nd_lexer *lexer, const char *front)
{
    const size_t length = strlen(front);
    if (lexer->kind != ND_TOKEN_WORD || strncmp(lexer->folded + lexer->at, front, length) != 0)
        return false;
    lexer->at += length;
    lexer->length -= length;
    if (lexer->length == 0)
        nd_advance(lexer);
    return true;
}

size_t nd_name_length(const nd_lexer *lexer)
{
    const char *text = lexer->folded + lexer->at;
    size_t length = 0;
    while (nd_is_letter(text[length]) || text[length] == '_' ||
           (length > 0 && nd_is_digit(text[length])))
        length++;
    return length;
}

nd_lexer nd_after_name(const nd_lexer *lexer)
{
    nd_lexer ahead = *lexer;
    nd_lex_from(&ahead, lexer->at + nd_name_length(lexer));
    return ahead;
}

bool nd_sees_die_letter(const nd_lexer *lexer)
{
    const char *text = lexer->folded + lexer->at;
    return (*text == 'd' || *text == 'w') && (lexer->length == 1 || text[1] == 'f');
}

bool nd_accept_relation(nd_relation *relation, nd_lexer *lexer)
{
    for (*relation = ND_EQUAL; *relation <= ND_AT_LEAST; ++*relation)
        if (nd_accept(lexer, nd_relation_symbol(*relation)))
            return true;
    *relation = ND_EQUAL;
    return false;
}

const char *nd_relation_symbol(nd_relation relation)
{
    static const char *const symbols[] = {
        [ND_EQUAL] = "==",   [ND_NOT_EQUAL] = "!=", [ND_LESS] = "<",
        [ND_AT_MOST] = "<=", [ND_GREATER] = ">",    [ND_AT_LEAST] = ">=",
    };
    return symbols[relation];
}

const char *nd_keep_word(nd_keep_kind kind)
{
    static const char *const words[] = {
        [ND_KEEP_HIGHEST] = "kh",
        [ND_KEEP_LOWEST] = "kl",
        [ND_DROP_HIGHEST] = "dh",
        [ND_DROP_LOWEST] = "dl",
    };
    return words[kind];
}

uint32_t nd_token_offset(nd_lexer *lexer)
{
    nd_seek(&lexer->place, lexer->typed, lexer->at);
    return (uint32_t)lexer->place.typed;
}

void nd_point_at(nd_lexer *lexer, size_t at)
{
    nd_seek(&lexer->place, lexer->typed, at);
    nd_point_at_offset(lexer, lexer->place.typed);
}

void nd_point_at_offset(const nd_lexer *lexer, size_t offset)
{
    if (lexer->names_places)
        nd_set_error_place(lexer->ctx, lexer->typed, offset);
}

void nd_explain_expected(nd_lexer *lexer, const char *what)
{
    if (lexer->kind == ND_TOKEN_FOREIGN)
        nd_explain_foreign(lexer->typed + nd_token_offset(lexer), lexer->ctx);
    else if (lexer->kind == ND_TOKEN_END)
        nd_set_error(lexer->ctx, "expected %s, but the text ends", what);
    else
        nd_set_error(lexer->ctx, "expected %s, but found '%.*s%s'", what,
                     (int)ND_MIN(lexer->length, ND_QUOTE_LENGTH), lexer->folded + lexer->at,
                     lexer->length > ND_QUOTE_LENGTH ? "..." : "");
    nd_point_at(lexer, lexer->at);
}

/* Reads the digits from the token to `digits_end`, any point among them aside, times 10^power. */
static ndice_status read_digits(int64_t *value, nd_lexer *lexer, const char *digits_end,
                                int64_t power)
{
    const char *const first = lexer->folded + lexer->at;
    for (; power < 0 && digits_end > first; power += nd_is_digit(*digits_end))
        if (nd_is_digit(*--digits_end) && *digits_end != '0')
            return ND_FAIL_AT(lexer, lexer->at, NDICE_ERROR_INPUT, "this must be a whole number");
    nd_int128 sum = 0;
    for (const char *digit = first; digit < digits_end && sum <= NDICE_MAX_OUTCOME; digit++)
        if (nd_is_digit(*digit))
            sum = 10 * sum + (*digit - '0');
    for (; power > 0 && sum > 0 && sum <= NDICE_MAX_OUTCOME; power--)
        sum *= 10;
    if (sum > NDICE_MAX_OUTCOME)
        return ND_FAIL_AT(lexer, lexer->at, NDICE_ERROR_LIMIT,
                          "this number is beyond the limit of 2^62");
    *value = (int64_t)sum;
    return NDICE_OK;
}

ndice_status nd_read_integer(int64_t *value, nd_lexer *lexer, const char *what)
{
    if (lexer->kind != ND_TOKEN_INTEGER)
        return ND_EXPECTED(lexer, what);
    const char *end = lexer->folded + lexer->at + lexer->length;
    if (end[0] == '.' && nd_is_digit(end[1]))
        return ND_FAIL_AT(lexer, lexer->at + lexer->length, NDICE_ERROR_INPUT,
                          "only a weight or a chance may have a decimal point; "
                          "this must be a whole number");
    ND_TRY(read_digits(value, lexer, end, 0));
    nd_advance(lexer);
    return NDICE_OK;
}

ndice_status nd_read_whole(int64_t *value, nd_lexer *lexer, const char *what)
{
    const char *end = lexer->folded + lexer->at + lexer->length;
    int64_t places = 0;
    if (end[0] == '.' && nd_is_digit(end[1]))
        for (size_t left = nd_digits_length(++end, 10); left > 0; left--)
            places += *end++ != '_';
    const char *digit = *end == 'e' ? end + 1 + (end[1] == '+' || end[1] == '-') : "";
    if (lexer->kind != ND_TOKEN_INTEGER || !nd_is_digit(*digit))
        return nd_read_integer(value, lexer, what);
    int64_t exponent = 0;
    for (; nd_is_digit(*digit); digit++) /* no text has the digits to make up for more */
        exponent = ND_MIN(10 * exponent + (*digit - '0'), 2 * NDICE_MAX_TEXT_BYTES);
    ND_TRY(read_digits(value, lexer, end, (end[1] == '-' ? -exponent : exponent) - places));
    nd_lex_from(lexer, (size_t)(digit - lexer->folded));
    return NDICE_OK;
}

ndice_status nd_read_weight(mpq_t value, nd_lexer *lexer, nd_allowance *allowance)
{
    nd_number_reader reader = {lexer->folded, lexer->at, allowance, lexer->ctx};
    const ndice_status status = nd_read_number(value, &reader);
    if (status == NDICE_OK)
        nd_lex_from(lexer, reader.at);
    else
        nd_point_at(lexer, reader.at);
    return status;
}
