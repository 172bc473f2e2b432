#include "number/parse.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/integers.h"

/* Exponents stop growing here: past every limit, and far from overflow. */
#define EXPONENT_CEILING (INT64_C(1) << 56)

ndice_status nd_spend(nd_allowance *allowance, double nanoseconds, ndice_ctx *ctx)
{
    allowance->nanoseconds -= nanoseconds;
    if (allowance->nanoseconds < 0)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT,
                       "the weights have too many digits in all, once written as whole numbers");
    return NDICE_OK;
}

/* Schoolbook takes about 1 ns for each pair of limbs, and the FFT 20 n log2 n. */
double nd_product_price(size_t a, size_t b)
{
    const double shorter = (double)ND_MIN(a, b);
    return (double)ND_MAX(a, b) * (shorter < 128 ? shorter : 20 * log2(shorter));
}

/* One division, then about log2 n products. */
double nd_gcd_price(size_t a, size_t b)
{
    const size_t shorter = ND_MIN(a, b);
    return nd_product_price(a, b) + log2((double)shorter + 1) * nd_product_price(shorter, shorter);
}

static bool is_digit_of(char c, int base)
{
    return nd_is_digit(c) || (base == 16 && nd_lower(c) >= 'a' && nd_lower(c) <= 'f');
}

size_t nd_digits_length(const char *text, int base)
{
    size_t length = 0;
    while (is_digit_of(text[length], base) ||
           (length > 0 && text[length] == '_' && is_digit_of(text[length + 1], base)))
        length++;
    return length;
}

static bool accept_adjacent(nd_number_reader *reader, const char *word)
{
    size_t length = 0;
    for (; word[length] != '\0'; length++)
        if (nd_lower(reader->text[reader->at + length]) != word[length])
            return false;
    reader->at += length;
    return true;
}

static void skip_spaces(nd_number_reader *reader)
{
    while (nd_is_space(reader->text[reader->at]))
        reader->at++;
}

static bool accept_word(nd_number_reader *reader, const char *word)
{
    skip_spaces(reader);
    return accept_adjacent(reader, word);
}

static bool accept_minus(nd_number_reader *reader)
{
    return !accept_adjacent(reader, "+") && accept_adjacent(reader, "-");
}

/* digits * 10^exponent, or in base 16 digits * 2^exponent. */
typedef struct {
    int base;
    const char *digits; /* from the first that is not 0, with any point and underscores */
    size_t digit_count;
    int64_t exponent;
} numeral;

/* Returns how many digits it passed, leading zeros included. */
static int64_t scan_digits(numeral *number, nd_number_reader *reader)
{
    const size_t end = reader->at + nd_digits_length(reader->text + reader->at, number->base);
    int64_t count = 0;
    for (; reader->at < end; reader->at++) {
        const char *digit = reader->text + reader->at;
        if (*digit == '_')
            continue;
        if (!number->digits && *digit != '0')
            number->digits = digit;
        number->digit_count += number->digits != NULL;
        count++;
    }
    return count;
}

static ndice_status scan_exponent(numeral *number, nd_number_reader *reader)
{
    const bool negative = accept_minus(reader);
    const size_t end = reader->at + nd_digits_length(reader->text + reader->at, 10);
    if (end == reader->at)
        return ND_FAIL(reader->ctx, NDICE_ERROR_INPUT, "expected the digits of an exponent");
    int64_t exponent = 0;
    for (; reader->at < end; reader->at++)
        if (reader->text[reader->at] != '_' && exponent < EXPONENT_CEILING)
            exponent = 10 * exponent + (reader->text[reader->at] - '0');
    number->exponent += negative ? -exponent : exponent;
    return NDICE_OK;
}

static ndice_status scan_numeral(numeral *number, nd_number_reader *reader)
{
    const bool hex = accept_adjacent(reader, "0x");
    const size_t start = reader->at;
    *number = (numeral){.base = hex ? 16 : 10};
    const int64_t whole = scan_digits(number, reader);
    const int64_t places = accept_adjacent(reader, ".") ? scan_digits(number, reader) : 0;
    if (whole + places == 0) {
        reader->at = start;
        return ND_FAIL(reader->ctx, NDICE_ERROR_INPUT, "expected %s",
                       hex ? "hexadecimal digits" : "a number, such as 3, 1/3 or 0.25");
    }
    number->exponent = hex ? -4 * places : -places;
    return accept_adjacent(reader, hex ? "p" : "e") ? scan_exponent(number, reader) : NDICE_OK;
}

/* Of the longer of the numerator and the denominator, before they are reduced. */
static double decimal_length(const numeral *number)
{
    const double digits = (double)number->digit_count * (number->base == 16 ? log10(16) : 1);
    const double shift = (double)number->exponent * (number->base == 16 ? log10(2) : 1);
    return shift >= 0 ? digits + shift : fmax(digits, 1 - shift);
}

static ndice_status set_digits(mpz_t value, const numeral *number, ndice_ctx *ctx)
{
    char *digits = malloc(number->digit_count + 1);
    if (!digits)
        return ND_OUT_OF_MEMORY(ctx);
    size_t length = 0;
    for (const char *c = number->digits; length < number->digit_count; c++)
        if (is_digit_of(*c, number->base))
            digits[length++] = *c;
    digits[length] = '\0';
    (void)mpz_set_str(value, digits, number->base);
    free(digits);
    return NDICE_OK;
}

static ndice_status scale(mpq_t value, const numeral *number, nd_number_reader *reader)
{
    const uint64_t shift = (uint64_t)llabs(number->exponent);
    if (number->base == 16) {
        ND_TRY(nd_spend(reader->allowance, (double)shift / 8, reader->ctx));
        (number->exponent < 0 ? mpq_div_2exp : mpq_mul_2exp)(value, value, shift);
        return NDICE_OK;
    }
    const size_t limbs = shift / 19 + 1;
    const double price =
        nd_product_price(limbs / 2, limbs / 2) + nd_gcd_price(limbs, mpz_size(mpq_numref(value)));
    ND_TRY(nd_spend(reader->allowance, price, reader->ctx));
    mpz_ui_pow_ui(mpq_denref(value), 10, shift);
    if (number->exponent < 0) {
        mpq_canonicalize(value);
    } else {
        mpz_mul(mpq_numref(value), mpq_numref(value), mpq_denref(value));
        mpz_set_ui(mpq_denref(value), 1);
    }
    return NDICE_OK;
}

static ndice_status evaluate(mpq_t value, const numeral *number, nd_number_reader *reader)
{
    mpq_set_ui(value, 0, 1);
    if (!number->digits)
        return NDICE_OK;
    if (decimal_length(number) > NDICE_MAX_DIGITS)
        return ND_FAIL(reader->ctx, NDICE_ERROR_LIMIT, "this number needs more than %d digits",
                       NDICE_MAX_DIGITS);
    ND_TRY(set_digits(mpq_numref(value), number, reader->ctx));
    return number->exponent == 0 ? NDICE_OK : scale(value, number, reader);
}

/* Puts the place of a failure back at the start of what failed. */
static ndice_status blame(nd_number_reader *reader, size_t start, ndice_status status)
{
    if (status != NDICE_OK)
        reader->at = start;
    return status;
}

static ndice_status read_numeral(mpq_t value, nd_number_reader *reader)
{
    skip_spaces(reader);
    const size_t start = reader->at;
    numeral number;
    ND_TRY(scan_numeral(&number, reader));
    return blame(reader, start, evaluate(value, &number, reader));
}

static ndice_status divide(mpq_t value, const mpq_t divisor, nd_number_reader *reader)
{
    if (mpq_sgn(divisor) == 0)
        return ND_FAIL(reader->ctx, NDICE_ERROR_INPUT, "a denominator cannot be 0");
    const size_t top = mpz_size(mpq_numref(value));
    const size_t bottom = mpz_size(mpq_denref(value));
    const size_t divisor_top = mpz_size(mpq_numref(divisor));
    const size_t divisor_bottom = mpz_size(mpq_denref(divisor));
    const double price = nd_gcd_price(top, divisor_top) + nd_gcd_price(bottom, divisor_bottom) +
                         nd_product_price(top, divisor_bottom) +
                         nd_product_price(bottom, divisor_top);
    ND_TRY(nd_spend(reader->allowance, price, reader->ctx));
    mpq_div(value, value, divisor);
    /* mpz_sizeinbase may count one digit too many. */
    if (mpz_sizeinbase(mpq_numref(value), 10) > NDICE_MAX_DIGITS + 1 ||
        mpz_sizeinbase(mpq_denref(value), 10) > NDICE_MAX_DIGITS + 1)
        return ND_FAIL(reader->ctx, NDICE_ERROR_LIMIT, "this fraction needs more than %d digits",
                       NDICE_MAX_DIGITS);
    return NDICE_OK;
}

static ndice_status read_fraction(mpq_t value, nd_number_reader *reader)
{
    ND_TRY(read_numeral(value, reader));
    if (!accept_word(reader, "/"))
        return NDICE_OK;
    skip_spaces(reader);
    const size_t start = reader->at;
    mpq_t divisor;
    mpq_init(divisor);
    ndice_status status = read_numeral(divisor, reader);
    if (status == NDICE_OK)
        status = blame(reader, start, divide(value, divisor, reader));
    mpq_clear(divisor);
    return status;
}

static ndice_status read_signed(mpq_t value, nd_number_reader *reader,
                                ndice_status (*read_magnitude)(mpq_t, nd_number_reader *))
{
    skip_spaces(reader);
    const bool negative = accept_minus(reader);
    ND_TRY(read_magnitude(value, reader));
    if (negative)
        mpq_neg(value, value);
    return NDICE_OK;
}

static ndice_status round_to_binary(mpq_t value, bool single, ndice_ctx *ctx)
{
    float narrow = 0;
    double wide = 0;
    ND_TRY(single ? ndice_round_float(&narrow, value, NDICE_ROUND_EVEN)
                  : ndice_round_double(&wide, value, NDICE_ROUND_EVEN));
    const double rounded = single ? (double)narrow : wide;
    if (isinf(rounded))
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "this number is too large for %s",
                       single ? "f32" : "f64");
    mpq_set_d(value, rounded);
    return NDICE_OK;
}

static ndice_status read_unsigned(mpq_t value, nd_number_reader *reader)
{
    const bool single = accept_word(reader, "f32");
    if (!single && !accept_word(reader, "f64"))
        return read_fraction(value, reader);
    if (!accept_word(reader, "("))
        return ND_FAIL(reader->ctx, NDICE_ERROR_INPUT, "expected '(', as in f64(0.1)");
    const size_t start = reader->at;
    ND_TRY(read_signed(value, reader, read_fraction));
    if (!accept_word(reader, ")"))
        return ND_FAIL(reader->ctx, NDICE_ERROR_INPUT, "expected ')' after the number");
    return blame(reader, start, round_to_binary(value, single, reader->ctx));
}

ndice_status nd_read_number(mpq_t value, nd_number_reader *reader)
{
    return read_signed(value, reader, read_unsigned);
}

ndice_status ndice_number_parse(mpq_t value, const char *text, ndice_ctx *ctx)
{
    if (!text)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "the text is NULL");
    /* NDICE_MAX_DIGITS alone bounds the cost of one number. */
    nd_allowance allowance = {INFINITY};
    nd_number_reader reader = {text, 0, &allowance, ctx};
    mpq_t read;
    mpq_init(read);
    ndice_status status = nd_read_number(read, &reader);
    if (status == NDICE_OK) {
        skip_spaces(&reader);
        if (text[reader.at] != '\0')
            status = ND_FAIL(ctx, NDICE_ERROR_INPUT, "unexpected text after the number");
    }
    if (status == NDICE_OK)
        mpq_swap(value, read);
    else
        nd_set_error_place(ctx, text, reader.at);
    mpq_clear(read);
    return status;
}
