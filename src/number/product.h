/* Products and exact quotients of long integers: by the transform where that beats GMP. They report
 * their own progress, and `out` may be an operand. After a failure it holds any value. */
#ifndef ND_NUMBER_PRODUCT_H
#define ND_NUMBER_PRODUCT_H

#include <math.h>

#include "base/budget.h"
#include "base/progress.h"

ndice_status nd_product(mpz_t out, const mpz_t a, const mpz_t b, nd_progress *progress);

/* The product modulo 2^(64 limbs), with its sign. */
ndice_status nd_low_product(mpz_t out, const mpz_t a, const mpz_t b, size_t limbs,
                            nd_progress *progress);

/* A range of a series in binary splitting. */
typedef struct {
    mpz_ptr p, q, t;
} nd_ratio_range;

/* Whether nd_join_ranges can take these, and gains by it. */
bool nd_can_join_ranges(nd_ratio_range left, nd_ratio_range right);

/* t = t1 q2 + p1 t2, q = q1 q2 and p = p1 p2, each as by nd_low_product. They share transforms,
 * which saves a quarter of the time, and holds as much as two products. The results are not
 * operands. */
ndice_status nd_join_ranges(nd_ratio_range out, nd_ratio_range left, nd_ratio_range right,
                            size_t limbs, nd_progress *progress);

/* For operands of at most so many limbs. The memory includes them and the result. */
nd_cost nd_product_cost(double limbs, double other_limbs);

/* For a positive divisor that divides the dividend. Time and memory are those of a few products. */
ndice_status nd_exact_quotient(mpz_t out, const mpz_t dividend, const mpz_t divisor,
                               nd_progress *progress);

/* The same for a quotient from 0 to 2^(64 limbs) - 1, from numbers that are known only modulo that
 * power times the greatest power of two in the divisor. */
ndice_status nd_low_quotient(mpz_t out, const mpz_t dividend, const mpz_t divisor, size_t limbs,
                             nd_progress *progress);

/* GMP's peak over the size of a product, with the operands. */
#define ND_PRODUCT_PEAK 5.5

/* One GMP call or kernel term, beyond its limbs. */
#define ND_CALL_NS 8.0

/* GMP's own product, in its schoolbook, Toom and FFT ranges. */
static inline double nd_product_ns(double limbs, double other_limbs)
{
    const double shorter = fmin(limbs, other_limbs);
    const double per_limb =
        shorter < 40 ? 0.35 * shorter : fmin(2.6 * pow(shorter, 0.47), 16 * log2(shorter));
    return ND_CALL_NS + fmax(limbs, other_limbs) * per_limb;
}

#endif
