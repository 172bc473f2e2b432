/* Products and exact quotients of long integers: by the transform where that beats GMP. They report
 * their own progress, and `out` may be an operand. After a failure it holds any value. */
#ifndef ND_NUMBER_PRODUCT_H
#define ND_NUMBER_PRODUCT_H

#include <math.h>

#include "base/budget.h"
#include "base/progress.h"

ndice_status nd_product(mpz_t out, const mpz_t a, const mpz_t b, nd_progress *progress);

/* For operands of at most so many limbs. The memory includes them and the result. */
nd_cost nd_product_cost(double limbs, double other_limbs);

/* For a positive divisor that divides the dividend. Time and memory are those of a few products. */
ndice_status nd_exact_quotient(mpz_t out, const mpz_t dividend, const mpz_t divisor,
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
