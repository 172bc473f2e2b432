#include "number/decimal.h"

#include "base/integers.h"
#include "number/kernel.h"

void nd_buffer_add_decimal(ndice_buffer *buffer, const nd_limbs *number)
{
    const size_t lower = number->size > 0 ? number->size - 1 : 0;
    nd_buffer_add_integer(
        buffer, number->size > 0 ? (int64_t)nd_decimal_limb_value(number->limbs[lower]) : 0);
    char *room = nd_buffer_reserve(buffer, lower * ND_DECIMAL_LIMB_FIGURES);
    if (room) {
        nd_fastest_kernel()->write_figures(room, number->limbs, lower);
        nd_buffer_commit(buffer, lower * ND_DECIMAL_LIMB_FIGURES);
    }
}

ndice_status nd_decimal_to_integer(mpz_t out, const nd_limbs *number)
{
    ndice_buffer figures = {0};
    nd_buffer_add_decimal(&figures, number);
    const ndice_status status = nd_buffer_status(&figures);
    if (status == NDICE_OK)
        mpz_set_str(out, figures.text, 10);
    nd_buffer_release(&figures);
    return status;
}

int64_t nd_decimal_leading(nd_interval *out, const nd_limbs *number, size_t precision)
{
    const size_t skipped = number->size - ND_MIN(number->size, precision / 53 + 2);
    mpz_set_ui(out->low, 0);
    for (size_t i = number->size; i-- > skipped;) {
        mpz_mul_ui(out->low, out->low, ND_DECIMAL_LIMB_BASE);
        mpz_add_ui(out->low, out->low, nd_decimal_limb_value(number->limbs[i]));
    }
    out->exponent = skipped > 0 ? 0 : -(int64_t)precision;
    mpz_mul_2exp(out->low, out->low, (mp_bitcnt_t)-out->exponent);
    mpz_add_ui(out->high, out->low, 1);
    mpz_sub_ui(out->low, out->low, 1);
    return (int64_t)(skipped * ND_DECIMAL_LIMB_FIGURES);
}
