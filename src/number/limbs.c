#include "number/limbs.h"

#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/integers.h"
#include "number/kernel.h"

/* Below this many limbs, a vector kernel's set-up costs more than it saves. */
enum {
    MIN_VECTOR_LIMBS = 12
};

static const nd_kernel *kernel_for(const nd_combination *combination)
{
    if (combination->size < MIN_VECTOR_LIMBS)
        return &nd_portable_kernel;
    const nd_kernel *fastest = nd_fastest_kernel();
    return fastest->accepts(combination) ? fastest : &nd_portable_kernel;
}

size_t nd_limbs_capacity(nd_radix radix, double bits)
{
    const double bits_per_limb = radix == ND_BINARY ? 64 : 53.15; /* below 16 log2(10) */
    return nd_limbs_padded((size_t)(bits / bits_per_limb) + 2);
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

void nd_combine(nd_limbs *out, nd_radix radix, const nd_term *terms, size_t term_count,
                uint64_t divisor)
{
    size_t longest = 0;
    for (size_t i = 0; i < term_count; i++)
        longest = ND_MAX(longest, terms[i].number->size);
    const nd_combination combination = {radix, terms, term_count, divisor,
                                        longest + (radix == ND_BINARY ? 1 : 2)};
    kernel_for(&combination)->quotient(out->limbs, &combination);
    finish(out, combination.size);
}

double nd_combine_slowness(nd_radix radix, double multiplier_bits)
{
    const nd_term term = {NULL, (int64_t)exp2(multiplier_bits)};
    const nd_kernel *kernel = kernel_for(&(nd_combination){radix, &term, 1, 16, SIZE_MAX});
    if (kernel != &nd_portable_kernel)
        return (strcmp(kernel->name, "avx512") == 0 ? 1 : 1.4) * (multiplier_bits > 24 ? 1.3 : 1);
    return radix == ND_BINARY ? 4 : 12;
}

uint64_t nd_remainder(const nd_limbs *number, nd_radix radix, uint64_t divisor)
{
    if (number->size == 0)
        return 0;
    if (radix == ND_DECIMAL && ND_DECIMAL_LIMB_BASE % divisor == 0)
        return nd_decimal_limb_value(number->limbs[0]) % divisor;
    const nd_combination combination = {radix, &(nd_term){number, 1}, 1, divisor, number->size};
    return kernel_for(&combination)->remainder(&combination);
}

static ndice_status set_decimal(nd_limbs *out, const mpz_t value)
{
    ndice_buffer figures = {0};
    nd_buffer_add_mpz(&figures, value);
    size_t size = 0;
    for (size_t end = figures.length; end > 0;) {
        const size_t start = end - ND_MIN(end, ND_DECIMAL_LIMB_FIGURES);
        uint64_t limb = 0;
        for (size_t i = start; i < end; i++)
            limb = 10 * limb + (uint64_t)(figures.text[i] - '0');
        out->limbs[size++] = nd_decimal_limb(limb);
        end = start;
    }
    finish(out, size);
    const ndice_status status = nd_buffer_status(&figures);
    nd_buffer_release(&figures);
    return status;
}

ndice_status nd_limbs_set(nd_limbs *out, nd_radix radix, const mpz_t value)
{
    if (radix == ND_DECIMAL)
        return set_decimal(out, value);
    memcpy(out->limbs, mpz_limbs_read(value), mpz_size(value) * sizeof(mp_limb_t));
    finish(out, mpz_size(value));
    return NDICE_OK;
}
