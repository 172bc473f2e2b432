#include "number/format.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/integers.h"
#include "number/logarithm.h"
#include "number/shortest.h"

enum {
    SPARE_BITS = 32,
    /* A shortest decimal with its first digit in this range of places has no exponent. */
    LEAST_PLAIN_PLACE = -4,
    GREATEST_PLAIN_PLACE = 15
};

static const nd_grid BINARY64 = {2, DBL_MANT_DIG, DBL_MIN_EXP - DBL_MANT_DIG,
                                 DBL_MAX_EXP - DBL_MANT_DIG};
static const nd_grid BINARY32 = {2, FLT_MANT_DIG, FLT_MIN_EXP - FLT_MANT_DIG,
                                 FLT_MAX_EXP - FLT_MANT_DIG};

/* Returns the number of digits. A word skips GMP's slower conversion. */
static size_t add_digits(ndice_buffer *out, const mpz_t digits)
{
    const size_t start = out->length;
    if (mpz_fits_slong_p(digits))
        nd_buffer_add_integer(out, mpz_get_si(digits));
    else
        nd_buffer_add_mpz(out, digits);
    return out->length - start;
}

/* Divides the integer in the last `length` characters by 10^places. */
static void insert_point(ndice_buffer *out, size_t length, size_t places)
{
    const size_t zeros = places >= length ? places + 1 - length : 0;
    char *end = places > 0 ? nd_buffer_reserve(out, zeros + 1) : NULL;
    if (!end)
        return;
    const size_t moved = ND_MIN(length, places);
    memmove(end - moved + zeros + 1, end - moved, moved);
    memset(end - moved, '0', zeros + 1);
    (end + zeros)[-(ptrdiff_t)places] = '.';
    nd_buffer_commit(out, zeros + 1);
}

static void add_exponent(ndice_buffer *out, int64_t exponent)
{
    const int64_t magnitude = exponent < 0 ? -exponent : exponent;
    nd_buffer_add(out, exponent < 0 ? "e-0" : "e+0", magnitude < 10 ? 3 : 2);
    nd_buffer_add_integer(out, magnitude);
}

/* The value times 10^scale, to style.digits places. */
static bool format_fixed(ndice_buffer *out, nd_formatter *formatter, const nd_real *value,
                         int64_t scale, nd_style style)
{
    const nd_grid grid = {10, 0, -(int64_t)style.digits - scale, INT64_MAX};
    const nd_rounded *number = nd_round(formatter, value, &grid, style.rule);
    if (!number)
        return false;
    if (value->negative && mpz_sgn(number->significand) != 0)
        nd_buffer_add(out, "-", 1);
    insert_point(out, add_digits(out, number->significand), style.digits);
    return true;
}

static bool format_sci(ndice_buffer *out, nd_formatter *formatter, const nd_real *value,
                       nd_style style)
{
    const nd_grid grid = {10, style.digits, INT64_MIN, INT64_MAX};
    const nd_rounded *number = nd_round(formatter, value, &grid, style.rule);
    if (!number)
        return false;
    const bool is_zero = mpz_sgn(number->significand) == 0;
    if (value->negative && !is_zero)
        nd_buffer_add(out, "-", 1);
    insert_point(out, add_digits(out, number->significand), style.digits - 1);
    add_exponent(out, is_zero ? 0 : number->exponent + (int64_t)style.digits - 1);
    return true;
}

typedef struct {
    ndice_buffer *out;
    nd_formatter *formatter;
    nd_style style;
} log_text;

static bool write_log(const nd_real *logarithm, void *question)
{
    const log_text *text = question;
    return format_sci(text->out, text->formatter, logarithm, text->style);
}

static bool format_log(ndice_buffer *out, nd_formatter *formatter, const nd_real *value,
                       nd_style style)
{
    if (value->numerator && mpz_sgn(value->numerator) == 0) {
        nd_buffer_add_text(out, "-inf");
        return true;
    }
    return nd_settle_log(value, nd_column_precision(NDICE_COLUMN_LOG, style.digits), write_log,
                         &(log_text){out, formatter, style});
}

static void add_shortest(ndice_buffer *out, nd_short_decimal decimal)
{
    const size_t start = out->length;
    nd_buffer_add_integer(out, (int64_t)decimal.digits);
    const size_t length = out->length - start;
    const int64_t first_place = decimal.exponent + (int64_t)length - 1;
    if (first_place < LEAST_PLAIN_PLACE || first_place > GREATEST_PLAIN_PLACE) {
        insert_point(out, length, length - 1);
        add_exponent(out, first_place);
    } else if (decimal.exponent < 0) {
        insert_point(out, length, (size_t)-decimal.exponent);
    } else {
        nd_buffer_add_repeated(out, '0', (size_t)decimal.exponent);
    }
}

static void add_hex(ndice_buffer *out, const nd_rounded *number)
{
    const int fraction_bits = DBL_MANT_DIG - 1;
    const uint64_t significand = mpz_get_ui(number->significand);
    char text[sizeof "0x1.fffffffffffffp+"] = "0x0.";
    text[2] = significand >> fraction_bits ? '1' : '0';
    uint64_t fraction = significand << (64 - fraction_bits);
    size_t length = fraction != 0 ? 4 : 3;
    for (; fraction != 0; fraction <<= 4)
        text[length++] = "0123456789abcdef"[fraction >> 60];
    const int64_t exponent = significand != 0 ? number->exponent + fraction_bits : 0;
    text[length++] = 'p';
    if (exponent >= 0)
        text[length++] = '+';
    nd_buffer_add(out, text, length);
    nd_buffer_add_integer(out, exponent);
}

/* As in IEEE 754, a negative value keeps its sign when it rounds to zero. */
static bool format_binary(ndice_buffer *out, nd_formatter *formatter, const nd_real *value,
                          ndice_column column, ndice_rounding rule)
{
    const nd_grid *grid = column == NDICE_COLUMN_FLOAT ? &BINARY32 : &BINARY64;
    const nd_rounded *number = nd_round(formatter, value, grid, rule);
    if (!number)
        return false;
    if (value->negative)
        nd_buffer_add(out, "-", 1);
    if (number->exponent > grid->max_exponent)
        nd_buffer_add_text(out, "inf");
    else if (column == NDICE_COLUMN_HEX)
        add_hex(out, number);
    else if (mpz_sgn(number->significand) == 0)
        nd_buffer_add(out, "0", 1);
    else
        add_shortest(out, nd_shortest(formatter, number, grid));
    return true;
}

bool nd_format_rounded(ndice_buffer *out, nd_formatter *formatter, const nd_real *value,
                       ndice_column column, nd_style style)
{
    switch (column) {
    case NDICE_COLUMN_DECIMAL:
        return format_fixed(out, formatter, value, 0, style);
    case NDICE_COLUMN_PERCENT:
        return format_fixed(out, formatter, value, 2, style);
    case NDICE_COLUMN_SCI:
        return format_sci(out, formatter, value, style);
    case NDICE_COLUMN_LOG:
        return format_log(out, formatter, value, style);
    default:
        return format_binary(out, formatter, value, column, style.rule);
    }
}

/* Every floating-point step is exact, so the processor's rounding mode plays no part. */
static bool round_binary(double *out, nd_formatter *formatter, const nd_real *value,
                         const nd_grid *grid, ndice_rounding rule)
{
    const nd_rounded *number = nd_round(formatter, value, grid, rule);
    if (!number)
        return false;
    const double magnitude = number->exponent > grid->max_exponent
                                 ? HUGE_VAL
                                 : ldexp(mpz_get_d(number->significand), (int)number->exponent);
    *out = value->negative ? -magnitude : magnitude;
    return true;
}

bool nd_round_binary64(double *out, nd_formatter *formatter, const nd_real *value,
                       ndice_rounding rule)
{
    return round_binary(out, formatter, value, &BINARY64, rule);
}

bool nd_round_binary32(float *out, nd_formatter *formatter, const nd_real *value,
                       ndice_rounding rule)
{
    double wide = 0;
    if (!round_binary(&wide, formatter, value, &BINARY32, rule))
        return false;
    *out = (float)wide;
    return true;
}

size_t nd_column_precision(ndice_column column, size_t digits)
{
    switch (column) {
    case NDICE_COLUMN_DOUBLE:
    case NDICE_COLUMN_HEX:
        return DBL_MANT_DIG + SPARE_BITS;
    case NDICE_COLUMN_FLOAT:
        return FLT_MANT_DIG + SPARE_BITS;
    case NDICE_COLUMN_PERCENT:
        return (digits + 2) * 10 / 3 + SPARE_BITS;
    default:
        return digits * 10 / 3 + SPARE_BITS;
    }
}
