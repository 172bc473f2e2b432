/* The product of two polynomials, by the cheapest of three methods.
 *
 * The transform takes counts of up to about 3,000 bits whole. Kronecker substitution packs each
 * polynomial into one integer and multiplies once: time M(span * bits). Pair by pair takes
 * rows * rows products, and pays nothing for gaps.
 */
#ifndef ND_POLY_MULTIPLY_H
#define ND_POLY_MULTIPLY_H

#include "base/progress.h"
#include "poly/tally.h"
#include "poly/tuning.h"

/* The operands have rows, and may be the same. The sums of their outcomes fit int64_t. */
ndice_status nd_multiply(nd_poly *out, const nd_poly *a, const nd_poly *b, nd_progress *progress);

/* The spans are in a stride common to both. The memory is that beyond the operands. */
nd_cost nd_multiply_cost(nd_extent a, nd_extent b, double product_rows);

enum {
    ND_MAX_POWERS = 8
};

typedef struct {
    const nd_poly *base;
    uint64_t exponent; /* at least 1 */
} nd_power;

typedef struct {
    nd_extent base;
    double exponent;
} nd_power_extent;

/* The three methods. The first takes a product of powers in one transform, if its cost is finite,
 * and leaves it in a slab. */
ndice_status nd_multiply_powers(nd_poly *out, const nd_power *powers, size_t count,
                                nd_progress *progress);
nd_cost nd_multiply_powers_cost(const nd_power_extent *powers, size_t count, double product_rows);
ndice_status nd_multiply_kronecker(nd_poly *out, const nd_poly *a, const nd_poly *b,
                                   nd_progress *progress);
ndice_status nd_multiply_pairs(nd_poly *out, const nd_poly *a, const nd_poly *b,
                               nd_progress *progress);

typedef int64_t (*nd_pair_fn)(int64_t a, int64_t b);

static inline int64_t nd_pair_sum(int64_t a, int64_t b)
{
    return a + b;
}

/* For each pair of rows, adds the product of their counts at the outcome that they combine to. */
ndice_status nd_tally_pairs(nd_tally *tally, const nd_poly *a, const nd_poly *b, nd_pair_fn combine,
                            nd_progress *progress);

/* The cost of any operation that tallies one product for each pair of rows. */
nd_cost nd_pairs_cost(nd_extent a, nd_extent b, double result_rows);

#endif
