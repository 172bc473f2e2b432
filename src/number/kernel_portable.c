/* The kernel for every processor and every multiplier: GMP's own loops in binary, and two-word
 * arithmetic in decimal. */
#include "number/kernel.h"

#include "base/integers.h"

/* Division of two words by one through a reciprocal (Moller and Granlund, "Improved division by
 * invariant integers"). */
typedef struct {
    uint64_t divisor; /* shifted until its top bit is set */
    uint64_t reciprocal;
    int shift;
} word_divider;

static word_divider divider_for(uint64_t divisor)
{
    const int shift = __builtin_clzl(divisor);
    return (word_divider){divisor << shift, (uint64_t)(~(nd_uint128)0 / (divisor << shift)), shift};
}

/* The quotient must fit a word. */
static inline uint64_t divide(uint64_t *remainder, nd_uint128 dividend, word_divider by)
{
    dividend <<= by.shift & 63;
    const nd_uint128 guess = (nd_uint128)by.reciprocal * (uint64_t)(dividend >> 64) + dividend;
    uint64_t quotient = (uint64_t)(guess >> 64) + 1;
    uint64_t rest = (uint64_t)dividend - quotient * by.divisor;
    const uint64_t too_large = -(uint64_t)(rest > (uint64_t)guess);
    quotient += too_large;
    rest += too_large & by.divisor;
    if (__builtin_expect(rest >= by.divisor, 0)) {
        quotient++;
        rest -= by.divisor;
    }
    *remainder = rest >> by.shift;
    return quotient;
}

static bool accepts(const nd_combination *combination)
{
    (void)combination;
    return true;
}

static void binary_quotient(mp_limb_t *out, const nd_combination *combination)
{
    const mp_size_t size = (mp_size_t)combination->size;
    mpn_zero(out, size);
    for (size_t i = 0; i < combination->term_count; i++) {
        const nd_term term = combination->terms[i];
        if (term.multiplier >= 0)
            mpn_addmul_1(out, term.number->limbs, size, (mp_limb_t)term.multiplier);
        else
            mpn_submul_1(out, term.number->limbs, size, (mp_limb_t)-term.multiplier);
    }
    if (combination->divisor > 1)
        mpn_divexact_1(out, out, size, combination->divisor);
}

static void decimal_quotient(mp_limb_t *out, const nd_combination *combination)
{
    /* Each carry is offset by 2^62, so that no dividend is negative. */
    const uint64_t offset = UINT64_C(1) << 62;
    const word_divider base = divider_for(ND_DECIMAL_LIMB_BASE);
    uint64_t carry = offset;
    for (size_t i = 0; i < combination->size; i++) {
        nd_int128 column = (nd_int128)offset * (ND_DECIMAL_LIMB_BASE - 1);
        for (size_t j = 0; j < combination->term_count; j++) {
            const nd_term term = combination->terms[j];
            column +=
                (nd_int128)term.multiplier * (int64_t)nd_decimal_limb_value(term.number->limbs[i]);
        }
        carry = divide(&out[i], (nd_uint128)column + carry, base);
    }
    const word_divider divisor = divider_for(combination->divisor);
    uint64_t rest = 0;
    for (size_t i = combination->size; i-- > 0;)
        out[i] = nd_decimal_limb(
            divide(&rest, (nd_uint128)rest * ND_DECIMAL_LIMB_BASE + out[i], divisor));
}

static void quotient(mp_limb_t *out, const nd_combination *combination)
{
    (combination->radix == ND_BINARY ? binary_quotient : decimal_quotient)(out, combination);
}

static uint64_t remainder_of(const nd_combination *combination)
{
    const mp_limb_t *limbs = combination->terms->number->limbs;
    if (combination->radix == ND_BINARY)
        return mpn_mod_1(limbs, (mp_size_t)combination->size, combination->divisor);
    const word_divider divisor = divider_for(combination->divisor);
    uint64_t rest = 0;
    for (size_t i = combination->size; i-- > 0;)
        divide(&rest, (nd_uint128)rest * ND_DECIMAL_LIMB_BASE + nd_decimal_limb_value(limbs[i]),
               divisor);
    return rest;
}

/* Splits 8 figures into fields of 4, 2 and 1 within one word, dividing by multiplying. */
static inline void write_digit(char *text, uint64_t digit)
{
    const uint64_t fours = digit / 10000 | digit % 10000 << 32;
    const uint64_t hundreds = fours * 5243 >> 19 & UINT64_C(0x0000007F0000007F);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000F000F000F000F);
    const uint64_t figures = tens | (twos - 10 * tens) << 8 | UINT64_C(0x3030303030303030);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        text[i] = (char)(figures >> 8 * i);
}

static void write_figures(char *text, const mp_limb_t *limbs, size_t size)
{
    for (size_t i = size; i-- > 0; text += ND_DECIMAL_LIMB_FIGURES) {
        const mp_limb_t limb = limbs[i];
        write_digit(text, limb >> 32);
        write_digit(text + 8, limb & UINT32_MAX);
    }
}

const nd_kernel nd_portable_kernel = {
    "portable", accepts, quotient, remainder_of, write_figures, &nd_portable_planes, NULL};
