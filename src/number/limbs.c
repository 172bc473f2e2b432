#include "number/limbs.h"

#include <string.h>

#include "base/integers.h"

size_t nd_limbs_capacity(double bits)
{
    return (size_t)(bits / 64) + 3;
}

/* Takes `size` freshly written limbs as the number, and clears what a longer one left behind. */
static void finish(nd_limbs *number, size_t size)
{
    if (number->size > size)
        memset(number->limbs + size, 0, (number->size - size) * sizeof(mp_limb_t));
    while (size > 0 && number->limbs[size - 1] == 0)
        size--;
    number->size = size;
}

void nd_combine(nd_limbs *out, const nd_term *terms, size_t term_count, uint64_t divisor)
{
    size_t longest = 0;
    for (size_t i = 0; i < term_count; i++)
        longest = ND_MAX(longest, terms[i].number->size);
    const mp_size_t size = (mp_size_t)longest + 1;
    mpn_zero(out->limbs, size);
    for (size_t i = 0; i < term_count; i++) {
        const int64_t multiplier = terms[i].multiplier;
        if (multiplier >= 0)
            mpn_addmul_1(out->limbs, terms[i].number->limbs, size, (mp_limb_t)multiplier);
        else
            mpn_submul_1(out->limbs, terms[i].number->limbs, size, (mp_limb_t)-multiplier);
    }
    if (divisor > 1)
        mpn_divexact_1(out->limbs, out->limbs, size, divisor);
    finish(out, longest + 1);
}

void nd_limbs_set(nd_limbs *out, const mpz_t value)
{
    memcpy(out->limbs, mpz_limbs_read(value), mpz_size(value) * sizeof(mp_limb_t));
    finish(out, mpz_size(value));
}
