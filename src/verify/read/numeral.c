/* One number as programs spell it, and its respelling as ndice_number_parse reads it. */
#include "verify/read/reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_NUMBER_BYTES = 1 << 22,
    MAX_EXPONENT = 10000000
};

typedef struct {
    const char *start, *end; /* of the digits and the point */
    const char *exponent;    /* at its sign or first digit, or NULL */
    nd_value_form form;
} numeral;

static const char *skip_digits(const char *at)
{
    while (nd_is_digit(*at))
        at++;
    return at;
}

static const char *skip_sign(const char *at)
{
    return at + (*at == '+' || *at == '-');
}

static const char INFINITIES[] = "inf infinity 1.#INF 1.#INF00";

static size_t scan_special(const char *at, nd_token *out)
{
    if (nd_is_digit(*at)
            ? at[1] != '.' || at[2] != '#'
            : !nd_is_among(*at, "nNiImMuU<#") || !(nd_is_letter(at[1]) || at[1] == '/'))
        return 0;
    size_t length =
        nd_match(at, "na na_real_ n/a <na> null none nil nothing missing undefined #N/A");
    out->is_null = length > 0;
    length = length ? length : nd_match(at, INFINITIES);
    return length ? length
                  : nd_match(at, "nan(ind) nan(snan) nan 1.#IND 1.#IND00 1.#QNAN 1.#QNAN0 #NUM! "
                                 "#DIV/0! #VALUE! #REF!");
}

static const char *scan_hex(numeral *n)
{
    static const char hex[] = "0123456789abcdefABCDEF";
    const char *at = n->start + 2 + strspn(n->start + 2, hex);
    if (*at == '.')
        at += 1 + strspn(at + 1, hex);
    n->form = ND_VALUE_HEX;
    n->end = at;
    if ((*at | 32) == 'p' && nd_is_digit(*skip_sign(at + 1)))
        n->exponent = at + 1;
    return n->exponent ? skip_digits(skip_sign(n->exponent)) : at;
}

/* "/36", " / 36" or Julia's "//36". */
static const char *scan_denominator(numeral *n, const char *at)
{
    const char *slash = at + (*at == ' ');
    if (*slash != '/')
        return at;
    slash += 1 + (slash[1] == '/');
    slash += *slash == ' ';
    if (!nd_is_digit(*slash))
        return at;
    n->form = ND_VALUE_FRACTION;
    return skip_digits(slash);
}

/* Returns the end. */
static const char *scan_numeral(numeral *n, const char *text, bool with_commas)
{
    *n = (numeral){.start = skip_sign(text), .form = ND_VALUE_DECIMAL};
    const char *at = skip_digits(n->start);
    if (at == n->start + 1 && *n->start == '0' && (*at | 32) == 'x' &&
        nd_is_among(at[1], "0123456789abcdefABCDEF"))
        return scan_hex(n);
    while (with_commas && *at == ',' && nd_is_digit(at[1]))
        at = skip_digits(at + 1);
    const bool has_point = *at == '.' && at[1] != '.';
    n->end = at = has_point ? skip_digits(at + 1) : at;
    /* Without a point, 3d6 is dice. Fortran's D and Q, and Julia's f, always come with one. */
    if (nd_is_letter(*at) && strchr(has_point ? "eEdDqQf" : "eE", *at) &&
        nd_is_digit(*skip_sign(at + 1)) && !nd_match(at, "f32 f64"))
        n->exponent = at + 1;
    /* Fortran drops the letter to make room for a third digit. */
    else if (has_point && skip_sign(at) > at && skip_digits(at + 1) == at + 4 && at[4] != '.')
        n->exponent = at;
    if (n->exponent || has_point)
        return n->exponent ? skip_digits(skip_sign(n->exponent)) : at;
    n->form = ND_VALUE_INTEGER;
    return scan_denominator(n, at);
}

/* Dates, times and versions: three groups of digits with the same sign between. */
static bool is_date(const char *at)
{
    const char *first = skip_digits(at);
    if (first == at || first - at > 4 || *first < '-' || !strchr("-/:.", *first))
        return false;
    const char *second = skip_digits(first + 1);
    return second > first + 1 && second - first <= 3 && *second == *first && nd_is_digit(second[1]);
}

const char *nd_scan_number(const char *at, bool with_commas, nd_token *out)
{
    const char *start = skip_sign(at), *end = start + scan_special(start, out);
    numeral n = {.form = ND_VALUE_BINARY};
    nd_token_kind kind = ND_TOKEN_NUMBER;
    if (end == start && !nd_is_digit(start[*start == '.']))
        return at;
    if (end == start) {
        end = scan_numeral(&n, at, with_commas);
        if (nd_is_letter(*end))
            end += nd_match(end, "f l n f32 f64 _f32 _f64");
        /* What only starts as a number is a word ("3d6", "6-sided", "7-9"), or else malformed. */
        const bool is_hyphenated = skip_sign(end) > end &&
                                   (nd_is_letter(end[1]) || nd_is_digit(end[1])) &&
                                   !nd_is_among(*skip_digits(end + 1), "./%");
        if (is_date(at) || (n.form == ND_VALUE_INTEGER && (nd_is_letter(*end) || is_hyphenated)))
            kind = ND_TOKEN_TEXT;
        else if (nd_is_letter(*end) || *end == '^' ||
                 (*end > ' ' && nd_is_digit(end[1]) &&
                  nd_is_among(*end, n.form == ND_VALUE_INTEGER ? "*" : "*.+-")))
            kind = ND_TOKEN_MALFORMED;
        end += kind == ND_TOKEN_TEXT && is_hyphenated;
    }
    while (kind != ND_TOKEN_NUMBER && (nd_is_letter(*end) || nd_is_digit(*end) || *end == '^' ||
                                       (nd_is_among(*end, "./:+-*") && nd_is_digit(end[1]))))
        end++;
    if (kind == ND_TOKEN_TEXT && is_date(at) && *end == ' ' && *skip_digits(end + 1) == ':')
        end += 1 + strspn(end + 1, "0123456789:.");
    out->is_percent = kind == ND_TOKEN_NUMBER && end[*end == ' '] == '%';
    end += out->is_percent ? 1 + (*end == ' ') : 0;
    out->text = at;
    out->length = (uint32_t)(end - at);
    out->kind = kind & 7;
    out->form = n.form & 7;
    out->has_commas = with_commas && kind == ND_TOKEN_NUMBER && memchr(at, ',', out->length);
    return end;
}

static bool whole_double(double x, int64_t *value)
{
    if (!(x >= -0x1p53 && x <= 0x1p53))
        return false;
    *value = (int64_t)x;
    return (double)*value == x;
}

/* Exactly: each digit must be 0 or stand before the point once the exponent is applied. */
bool nd_whole_value(const nd_token *t, int64_t *value)
{
    if (t->kind != ND_TOKEN_NUMBER || t->is_percent || t->has_commas ||
        t->form == ND_VALUE_FRACTION)
        return false;
    if (t->form == ND_VALUE_BINARY)
        return t->is_stored && whole_double(t->binary, value);
    /* The usual sample: up to 18 digits and nothing else, which cannot overflow. */
    size_t digits = 0;
    for (*value = 0; digits < ND_MIN(t->length, 18U) && nd_is_digit(t->text[digits]); digits++)
        *value = 10 * *value + (t->text[digits] - '0');
    if (digits && digits == t->length)
        return true;
    numeral n;
    (void)scan_numeral(&n, t->text, false);
    const int sign = *t->text == '-' ? -1 : 1, is_hex = n.form == ND_VALUE_HEX;
    const long exponent = n.exponent ? strtol(n.exponent, NULL, 10) : 0;
    if (exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT)
        return false;
    if (is_hex)
        return whole_double(strtod(t->text, NULL), value) && (*value || exponent >= 0);
    long whole_digits = skip_digits(n.start) - n.start + exponent;
    *value = 0;
    for (const char *at = n.start; at < n.end; at++)
        if (*at != '.' &&
            (whole_digits-- <= 0 ? *at != '0'
                                 : __builtin_mul_overflow(*value, 10, value) ||
                                       __builtin_add_overflow(*value, sign * (*at - '0'), value)))
            return false;
    for (; whole_digits > 0 && *value; whole_digits--)
        if (__builtin_mul_overflow(*value, 10, value))
            return false;
    return true;
}

static bool respell(nd_reader *r, const nd_token *t, char *to)
{
    numeral n;
    (void)scan_numeral(&n, t->text, false);
    const long exponent = n.exponent ? strtol(n.exponent, NULL, 10) : 0;
    if (!nd_check_limit(r, t->line, "a number's exponent",
                        nd_distance(ND_MIN(exponent, 0), ND_MAX(exponent, 0)), MAX_EXPONENT))
        return false;
    to = stpcpy(stpcpy(to, *t->text == '-' ? "-" : ""), *n.start == '.' ? "0" : "");
    for (const char *at = n.start; at < n.end - (n.end[-1] == '.'); at++)
        *to++ = (char)(*at | 32);
    if (n.exponent || n.form == ND_VALUE_HEX)
        (void)sprintf(to, "%c%ld", n.form == ND_VALUE_HEX ? 'p' : 'e', exponent);
    if (t->form != ND_VALUE_FRACTION)
        return true;
    const char *denominator = n.end + strcspn(n.end, "0123456789");
    *to++ = '/';
    memcpy(to, denominator, (size_t)(skip_digits(denominator) - denominator));
    return to[strspn(to, "0")] || nd_refuse(r, t->line, "a fraction has the denominator 0");
}

/* A cell that is not a number gives a value with neither text nor `binary`. */
bool nd_take_value(nd_reader *r, const nd_token *cell, nd_read_value *out)
{
    *out = (nd_read_value){.line = (uint32_t)cell->line};
    if (cell->kind != ND_TOKEN_NUMBER)
        return true;
    out->form = cell->form;
    if (cell->form == ND_VALUE_BINARY) {
        out->binary = cell->is_stored                                ? cell->binary
                      : !nd_match(skip_sign(cell->text), INFINITIES) ? NAN
                      : *cell->text == '-'                           ? -INFINITY
                                                                     : INFINITY;
        return true;
    }
    if (!nd_check_limit(r, cell->line, "a number's length", cell->length, MAX_NUMBER_BYTES))
        return false;
    char *text = nd_reader_allocate(r, cell->length + 4, 1);
    out->text = text;
    return text && respell(r, cell, text);
}
