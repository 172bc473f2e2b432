/* Natural numbers in fixed storage, in either radix, with the operations that a recurrence needs.
 *
 * A recurrence only multiplies and divides by words, so it runs as well on decimal limbs, and its
 * counts are then printed with no radix conversion.
 */
#ifndef ND_NUMBER_LIMBS_H
#define ND_NUMBER_LIMBS_H

#include "ndice.h"

/* A limb is two digits, one in each 32-bit half: of base 2^32 as in GMP, or of base 10^8. */
typedef enum {
    ND_BINARY,
    ND_DECIMAL
} nd_radix;

/* Least significant limb first. Every limb from `size` to nd_limbs_padded(size) is 0. */
typedef struct {
    mp_limb_t *limbs;
    size_t size;
} nd_limbs;

typedef struct {
    const nd_limbs *number;
    int64_t multiplier;
} nd_term;

/* The bound on a divisor, and on the magnitudes of its multipliers added up. */
#define ND_MAX_MULTIPLIERS 0x1p62

/* Room for a product by a word, in whole vectors. */
static inline size_t nd_limbs_padded(size_t size)
{
    return (size + 2 + 7) / 8 * 8;
}

/* The limbs to allocate, zeroed, for numbers of up to `bits` bits. */
size_t nd_limbs_capacity(nd_radix radix, double bits);

/* out = (sum of multiplier * number) / divisor, which must be whole and not negative. Each term is
 * padded as far as the longest, and `out` is none of them. Time O(terms * size). */
void nd_combine(nd_limbs *out, nd_radix radix, const nd_term *terms, size_t term_count,
                uint64_t divisor);

/* Its time over that of the widest vector kernel, for multipliers of about so many bits. */
double nd_combine_slowness(nd_radix radix, double multiplier_bits);

/* Time O(size). */
uint64_t nd_remainder(const nd_limbs *number, nd_radix radix, uint64_t divisor);

/* In the decimal radix this is a conversion, which can run out of memory. */
ndice_status nd_limbs_set(nd_limbs *out, nd_radix radix, const mpz_t value);

/* The value's own binary limbs, to be read only, and only up to their size. */
static inline nd_limbs nd_limbs_of(const mpz_t value)
{
    return (nd_limbs){value->_mp_d, mpz_size(value)};
}

/* A binary number as a read-only mpz_t. */
static inline mpz_srcptr nd_limbs_view(mpz_t view, const nd_limbs *number)
{
    return mpz_roinit_n(view, number->limbs, (mp_size_t)number->size);
}

#endif
