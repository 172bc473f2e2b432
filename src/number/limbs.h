/* Natural numbers in fixed storage, with the one operation that a recurrence needs. */
#ifndef ND_NUMBER_LIMBS_H
#define ND_NUMBER_LIMBS_H

#include "ndice.h"

/* Least significant limb first. Every limb from `size` up to the capacity is 0. */
typedef struct {
    mp_limb_t *limbs;
    size_t size;
} nd_limbs;

typedef struct {
    const nd_limbs *number;
    int64_t multiplier;
} nd_term;

/* The bound on a divisor plus the magnitudes of its multipliers. */
#define ND_MAX_MULTIPLIERS 0x1p62

/* The limbs to allocate for numbers of up to `bits` bits. */
size_t nd_limbs_capacity(double bits);

/* out = (sum of multiplier * number) / divisor, which must be whole and not negative. All have the
 * same capacity, and `out` is none of the terms. Time O(terms * size). */
void nd_combine(nd_limbs *out, const nd_term *terms, size_t term_count, uint64_t divisor);

void nd_limbs_set(nd_limbs *out, const mpz_t value);

/* The value's own limbs, to be read only, and only up to their size. */
static inline nd_limbs nd_limbs_of(const mpz_t value)
{
    return (nd_limbs){value->_mp_d, mpz_size(value)};
}

/* The number as a read-only mpz_t. */
static inline mpz_srcptr nd_limbs_view(mpz_t view, const nd_limbs *number)
{
    return mpz_roinit_n(view, number->limbs, (mp_size_t)number->size);
}

#endif
