/* A number that was read, as a double, as text and exactly. */
#include "verify/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"

enum {
    NEAR_DECADES = 1000
};

bool nd_is_nan(const nd_read_value *number)
{
    return number->form == ND_VALUE_BINARY && isnan(number->binary);
}

double nd_approximate_text(const char *text)
{
    double nearest = NAN;
    mpq_t number;
    mpq_init(number);
    if (ndice_number_parse(number, text, NULL) != NDICE_OK ||
        ndice_round_double(&nearest, number, NDICE_ROUND_EVEN) != NDICE_OK)
        nearest = NAN;
    mpq_clear(number);
    return nearest;
}

double nd_approximate(const nd_read_value *number)
{
    if (number->form == ND_VALUE_BINARY)
        return number->binary;
    return number->form == ND_VALUE_FRACTION ? nd_approximate_text(number->text)
                                             : strtod(number->text, NULL);
}

nd_excerpt nd_spell(const nd_read_value *number)
{
    if (number->form != ND_VALUE_BINARY)
        return nd_abridge(number->text ? number->text : "?");
    nd_excerpt out = {""};
    ND_APPEND(out.text, "%.17g", isnan(number->binary) ? fabs(number->binary) : number->binary);
    return out;
}

ndice_status nd_read_scaled(mpq_t out, int64_t *scale, const nd_read_value *number, ndice_ctx *ctx)
{
    *scale = 0;
    if (number->form == ND_VALUE_BINARY) {
        mpq_set_d(out, number->binary);
        return NDICE_OK;
    }
    const char *text = number->text;
    const size_t length = strcspn(text, "eE");
    const bool has_exponent = number->form <= ND_VALUE_DECIMAL && text[length];
    const int64_t exponent = has_exponent ? strtol(text + length + 1, NULL, 10) : 0;
    const int64_t near = NEAR_DECADES + (int64_t)length;
    /* Past the limit on digits, the parser has the refusal. */
    if ((exponent >= -near && exponent <= near) || exponent < -NDICE_MAX_DIGITS ||
        exponent > NDICE_MAX_DIGITS)
        return ndice_number_parse(out, text, ctx);
    char *significand = strndup(text, length);
    if (!significand)
        return ND_OUT_OF_MEMORY(ctx);
    const ndice_status status = ndice_number_parse(out, significand, ctx);
    free(significand);
    *scale = mpq_sgn(out) != 0 ? exponent : 0;
    return status;
}
