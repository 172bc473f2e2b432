/* The public calls that write or round one mpq_t. */
#include "base/buffer.h"
#include "base/integers.h"
#include "number/format.h"

static bool can_round(const mpq_t value, ndice_rounding rule)
{
    return (unsigned)rule <= NDICE_ROUND_UP && mpz_sgn(mpq_denref(value)) > 0;
}

static ndice_status format(char **text, const mpq_t value, ndice_column column, nd_style style)
{
    *text = NULL;
    if (!can_round(value, style.rule) || (nd_column_is_sci(column) && style.digits == 0) ||
        (column == NDICE_COLUMN_LOG && mpq_sgn(value) < 0))
        return NDICE_ERROR_INPUT;
    if (style.digits > NDICE_MAX_DIGITS)
        return NDICE_ERROR_LIMIT;
    mpz_t magnitude;
    const nd_real real = nd_real_of(magnitude, value);
    ndice_buffer buffer = {0};
    nd_formatter formatter;
    nd_formatter_init(&formatter);
    nd_format_rounded(&buffer, &formatter, &real, column, style);
    nd_formatter_clear(&formatter);
    return nd_buffer_take(text, &buffer);
}

ndice_status ndice_format_fraction(char **text, const mpq_t value)
{
    ndice_buffer buffer = {0};
    nd_buffer_add_mpz(&buffer, mpq_numref(value));
    if (mpz_cmp_ui(mpq_denref(value), 1) != 0) {
        nd_buffer_add(&buffer, "/", 1);
        nd_buffer_add_mpz(&buffer, mpq_denref(value));
    }
    return nd_buffer_take(text, &buffer);
}

ndice_status ndice_format_decimal(char **text, const mpq_t value, size_t places,
                                  ndice_rounding rule)
{
    return format(text, value, NDICE_COLUMN_DECIMAL, (nd_style){places, rule});
}

ndice_status ndice_format_sci(char **text, const mpq_t value, size_t digits, ndice_rounding rule)
{
    return format(text, value, NDICE_COLUMN_SCI, (nd_style){digits, rule});
}

ndice_status ndice_format_log(char **text, const mpq_t value, size_t digits, ndice_rounding rule)
{
    return format(text, value, NDICE_COLUMN_LOG, (nd_style){digits, rule});
}

ndice_status ndice_format_double(char **text, const mpq_t value, ndice_rounding rule)
{
    return format(text, value, NDICE_COLUMN_DOUBLE, (nd_style){0, rule});
}

ndice_status ndice_format_float(char **text, const mpq_t value, ndice_rounding rule)
{
    return format(text, value, NDICE_COLUMN_FLOAT, (nd_style){0, rule});
}

ndice_status ndice_format_hex(char **text, const mpq_t value, ndice_rounding rule)
{
    return format(text, value, NDICE_COLUMN_HEX, (nd_style){0, rule});
}

/* Into `wide`, or if that is NULL into `narrow`. */
static ndice_status round_binary(double *wide, float *narrow, const mpq_t value,
                                 ndice_rounding rule)
{
    if (!can_round(value, rule))
        return NDICE_ERROR_INPUT;
    mpz_t magnitude;
    const nd_real real = nd_real_of(magnitude, value);
    nd_formatter formatter;
    nd_formatter_init(&formatter);
    if (wide)
        nd_round_binary64(wide, &formatter, &real, rule);
    else
        nd_round_binary32(narrow, &formatter, &real, rule);
    nd_formatter_clear(&formatter);
    return NDICE_OK;
}

ndice_status ndice_round_double(double *out, const mpq_t value, ndice_rounding rule)
{
    return round_binary(out, NULL, value, rule);
}

ndice_status ndice_round_float(float *out, const mpq_t value, ndice_rounding rule)
{
    return round_binary(NULL, out, value, rule);
}
