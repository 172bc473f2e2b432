/* Products of powers of polynomials over the integers, by number-theoretic transforms.
 *
 * Modulo each of some primes, the factors are evaluated at roots of unity, multiplied point by
 * point, and interpolated once. The Chinese remainder theorem then gives each coefficient.
 *
 * Time O(primes * terms * (log terms + primes)), memory primes + 2 words a term.
 */
#ifndef ND_NUMBER_TRANSFORM_H
#define ND_NUMBER_TRANSFORM_H

#include "base/budget.h"
#include "base/progress.h"

enum {
    ND_MAX_TRANSFORM_PRIMES = 64
};

/* Every prime is longer than this. */
#define ND_TRANSFORM_PRIME_BITS 48.95

/* A polynomial whose coefficients lie side by side in a natural number, lowest first. */
typedef struct {
    const mp_limb_t *limbs;
    size_t size;       /* at least 1 */
    size_t width;      /* of a coefficient, in bytes */
    uint64_t exponent; /* at least 1 */
} nd_packed;

typedef struct {
    const nd_packed *factors;
    size_t factor_count;
    double bits;  /* no coefficient of the product passes 2^bits */
    size_t width; /* of the product's coefficients, in bytes: at least 7. Longer ones carry. */
} nd_packed_product;

/* The lowest `size` limbs of the packed product, whose cost must be finite. */
ndice_status nd_transform_product(mp_limb_t *out, size_t size, const nd_packed_product *product,
                                  nd_progress *progress);

/* What an estimate knows of a product. */
typedef struct {
    double terms; /* of the product */
    double bits;
    double width;
    double factors;
    double factor_bytes; /* of them all */
    double squarings;    /* log2 of the exponents, added up */
    double more_results; /* of a join, beyond the first */
} nd_transform_size;

/* The products of a join in binary splitting, which share transforms: t1 q2 + t2 p1, then q1 q2,
 * then p2 p1 if a third result is wanted. The exponents are 1, and the widths are equal. */
typedef struct {
    nd_packed p1, q1, t1, p2, q2, t2;
} nd_packed_join;

/* The lowest `size` limbs of each result. `bounds` holds for them all, at a finite cost. */
ndice_status nd_transform_join(mp_limb_t *const *results, size_t size, const nd_packed_join *join,
                               nd_transform_size bounds, nd_progress *progress);

/* Infinite if the processor has no vector kernel, or the product needs too many primes or points.
 * The memory is that beyond the factors and the result. */
nd_cost nd_transform_cost(nd_transform_size size);

#endif
