/* One number as programs spell it, respelled as ndice_number_parse reads it. */
#include "reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    bool negative;
    const char *start, *end; /* of the digits and the point */
    const char *exponent;    /* at its sign or first digit, or NULL */
    const char *denominator;
    value_form form;
} numeral;

static const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

/* The length of the first of the space-separated choices that stands whole at `at`, or 0. */
static size_t match(const char *at, const char *choices)
{
    while (*choices) {
        size_t length = strcspn(choices, " ");
        if (!strncasecmp(at, choices, length) && !is_letter(at[length]) && !is_digit(at[length]))
            return length;
        choices += length + (choices[length] == ' ');
    }
    return 0;
}

static size_t scan_special(const char *at, bool negative, token *out)
{
    if (!*at || !strchr("nNiImMuU<#1", *at) || (*at == '1' && at[1] != '.'))
        return 0;
    size_t length = match(at, "inf infinity 1.#INF 1.#INF00");
    out->binary = negative ? -INFINITY : INFINITY;
    if (length)
        return length;
    out->binary = NAN;
    return match(at, "nan(ind) nan(snan) nan na na_real_ n/a <na> null none nil missing undefined "
                     "1.#IND 1.#IND00 1.#QNAN 1.#QNAN0 #N/A #NUM! #DIV/0! #VALUE! #REF!");
}

static const char *scan_exponent(numeral *n, const char *at)
{
    const char *digits = at + (*at == '+' || *at == '-');
    n->exponent = at;
    return skip_digits(digits);
}

static bool starts_exponent(const char *at)
{
    return is_digit(at[*at == '+' || *at == '-']);
}

static const char *scan_hex(numeral *n)
{
    static const char hex[] = "0123456789abcdefABCDEF";
    const char *at = n->start + 2 + strspn(n->start + 2, hex);
    if (*at == '.')
        at += 1 + strspn(at + 1, hex);
    n->form = VALUE_HEX;
    n->end = at;
    return (*at | 32) == 'p' && starts_exponent(at + 1) ? scan_exponent(n, at + 1) : at;
}

static const char *scan_denominator(numeral *n, const char *at)
{
    const char *slash = at + (*at == ' ');
    if (*slash != '/')
        return at;
    slash += 1 + (slash[1] == '/');
    slash += *slash == ' ';
    if (!is_digit(*slash))
        return at;
    n->form = VALUE_FRACTION;
    n->denominator = slash;
    return skip_digits(slash);
}

static const char *scan_decimal(numeral *n, comma_role commas)
{
    const char *at = skip_digits(n->start);
    while (commas == COMMA_GROUPS && *at == ',' && skip_digits(at + 1) == at + 4)
        at += 4;
    bool point =
        (*at == '.' && at[1] != '.') || (commas == COMMA_IS_POINT && *at == ',' && is_digit(at[1]));
    n->end = at = point ? skip_digits(at + 1) : at;
    n->form = VALUE_DECIMAL;
    /* Without a point, 3d6 is dice. Fortran's D and Q, and Julia's f, always come with one. */
    if (*at && strchr(point ? "eEdDqQf" : "eE", *at) && starts_exponent(at + 1) &&
        !match(at, "f32 f64"))
        return scan_exponent(n, at + 1);
    /* Fortran drops the letter to make room for a third digit. */
    if (point && (*at == '-' || *at == '+') && skip_digits(at + 1) == at + 4 && at[4] != '.')
        return scan_exponent(n, at);
    if (point)
        return at;
    n->form = VALUE_INTEGER;
    return scan_denominator(n, at);
}

static bool respell(reader *r, const numeral *n, size_t length, token *out)
{
    if (length > MAX_NUMBER_BYTES)
        return refuse_past_limit(r, out->line, "a number's length", MAX_NUMBER_BYTES);
    long exponent = n->exponent ? strtol(n->exponent, NULL, 10) : 0;
    if (exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT)
        return refuse_past_limit(r, out->line, "a number's exponent", MAX_EXPONENT);
    char *to = reader_allocate(r, length + 5);
    if (!to)
        return false;
    out->text = to;
    out->form = n->form & 7;
    if (n->negative)
        *to++ = '-';
    if (*n->start == '.')
        *to++ = '0';
    for (const char *at = n->start; at < n->end; at++)
        if (*at != ',' || r->commas == COMMA_IS_POINT)
            *to++ = (char)(*at == ',' ? '.' : *at | 32);
    if (to[-1] == '.')
        *--to = 0;
    if (n->exponent || n->form == VALUE_HEX)
        (void)sprintf(to, "%c%ld", n->form == VALUE_HEX ? 'p' : 'e', exponent);
    if (n->denominator) {
        *to++ = '/';
        memcpy(to, n->denominator, (size_t)(skip_digits(n->denominator) - n->denominator));
    }
    return true;
}

/* Dates, times and versions: three groups of digits with the same sign between. */
static bool is_date(const char *at)
{
    const char *first = skip_digits(at);
    if (first == at || first - at > 4 || !*first || !strchr("-/:.", *first))
        return false;
    const char *second = skip_digits(first + 1);
    return second > first + 1 && second - first <= 3 && *second == *first && is_digit(second[1]);
}

/* What only starts as a number is a word ("3d6", "2nd") or, with a point in it, malformed. */
static bool take_whole_run(reader *r, const char *start, token_kind kind, token *out,
                           const char **end)
{
    const char *at = start + 1;
    while (is_letter(*at) || is_digit(*at) || (*at && strchr("./:+-", *at) && is_digit(at[1])))
        at++;
    *end = at;
    out->kind = kind & 7;
    out->text = reader_copy(r, start, (size_t)(at - start));
    return out->text != NULL;
}

static bool is_zero(const char *digits)
{
    return !is_digit(digits[strspn(digits, "0")]);
}

bool scan_number(reader *r, const char *at, token *out, const char **end)
{
    numeral n = {.negative = *at == '-', .start = at + (*at == '-' || *at == '+')};
    size_t special = scan_special(n.start, n.negative, out);
    *end = special ? n.start + special : at;
    out->kind = TOKEN_NUMBER;
    out->form = VALUE_BINARY;
    if (special || !is_digit(n.start[*n.start == '.']))
        return true;
    out->binary = 0;
    if (is_date(at))
        return take_whole_run(r, at, TOKEN_WORD, out, end);
    bool hex = n.start[0] == '0' && (n.start[1] | 32) == 'x' &&
               (is_digit(n.start[2]) || ((n.start[2] | 32) >= 'a' && (n.start[2] | 32) <= 'f'));
    const char *after = hex ? scan_hex(&n) : scan_decimal(&n, r->commas);
    size_t length = (size_t)(after - at);
    if (is_letter(*after))
        after += match(after, "f l n f32 f64 _f32 _f64");
    bool runs_on =
        (*after && strchr(".+-", *after) && is_digit(after[1]) && n.form != VALUE_INTEGER) ||
        (n.denominator && is_zero(n.denominator));
    if (runs_on || is_letter(*after))
        return take_whole_run(r, at, n.form == VALUE_INTEGER ? TOKEN_WORD : TOKEN_MALFORMED, out,
                              end);
    const char *sign = after + (*after == ' ');
    out->percent = *sign == '%';
    *end = out->percent ? sign + 1 : after;
    return respell(r, &n, length, out);
}

static bool is_integer(const token *t)
{
    return t->kind == TOKEN_NUMBER && t->form == VALUE_INTEGER;
}

bool make_fraction(reader *r, token *numerator, const token *denominator)
{
    if (!is_integer(numerator) || !is_integer(denominator) || is_zero(denominator->text))
        return refuse(r, numerator->line,
                      "a fraction needs a whole numerator and a positive whole denominator");
    size_t size = strlen(numerator->text) + strlen(denominator->text) + 2;
    char *text = reader_allocate(r, size);
    if (!text)
        return false;
    (void)snprintf(text, size, "%s/%s", numerator->text, denominator->text);
    numerator->text = text;
    numerator->form = VALUE_FRACTION;
    return true;
}

static bool whole_double(double x, int64_t *value)
{
    if (!(x >= -0x1p53 && x <= 0x1p53))
        return false;
    *value = (int64_t)x;
    return (double)*value == x;
}

/* Exactly: each digit must be 0 or stand before the point once the exponent is applied. */
static bool whole_decimal(const char *text, int64_t *value)
{
    int sign = *text == '-' ? -1 : 1;
    text += sign < 0;
    const char *exponent = strchr(text, 'e');
    long whole_digits = skip_digits(text) - text + (exponent ? strtol(exponent + 1, NULL, 10) : 0);
    *value = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text == '.')
            continue;
        if (whole_digits-- <= 0 ? *text != '0'
                                : __builtin_mul_overflow(*value, 10, value) ||
                                      __builtin_add_overflow(*value, sign * (*text - '0'), value))
            return false;
    }
    for (; whole_digits > 0 && *value; whole_digits--)
        if (__builtin_mul_overflow(*value, 10, value))
            return false;
    return true;
}

bool whole_value(const token *t, int64_t *value)
{
    if (t->kind != TOKEN_NUMBER || t->percent || t->form == VALUE_FRACTION)
        return false;
    if (t->form == VALUE_BINARY)
        return whole_double(t->binary, value);
    if (t->form == VALUE_HEX)
        return whole_double(strtod(t->text, NULL), value) && (*value || !strstr(t->text, "p-"));
    return whole_decimal(t->text, value);
}
