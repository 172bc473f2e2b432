/* The costs by which methods are chosen and jobs refused, in nanoseconds and bytes.
 *
 * Times were fitted on an AMD EPYC (Zen 5) with GMP 6.2.1. Only their ratios choose a method, and
 * no choice changes an answer. Memory figures are upper bounds.
 */
#ifndef ND_POLY_TUNING_H
#define ND_POLY_TUNING_H

#include <math.h>

#include "base/budget.h"
#include "number/product.h"

#define ND_ADD_NS_PER_LIMB 0.45    /* an addition or a one-limb product */
#define ND_TERM_NS_PER_LIMB 0.08   /* one term of a recurrence's step */
#define ND_DIVIDE_NS_PER_LIMB 0.45 /* that step's exact division */
#define ND_CHECK_NS_PER_LIMB 3.0   /* reducing a count modulo the check's prime */
#define ND_GATHER_NS_PER_DIGIT 1.5 /* from planes into fresh limbs */
#define ND_ROW_NS 60.0             /* making and sorting one row of a table */
#define ND_VISIT_NS 300.0          /* working out one small node of an expression */
#define ND_TALLY_NS 20.0           /* finding an outcome in a tally */

/* Decimal limbs over binary ones, for the same number. */
#define ND_DECIMAL_GROWTH 1.21

/* What holding a byte is worth in time: its page fault, and a preference for streaming. */
#define ND_NS_PER_BYTE_HELD 1.0

/* A row's outcome and mpz_t; and for a count with an allocation of its own, malloc's overhead. */
#define ND_ROW_BYTES 24.0
#define ND_ALLOCATION_BYTES 32.0

/* GMP's peak over the size of the result of a decimal conversion, with the operand. */
#define ND_CONVERSION_PEAK 11.0

static inline double nd_limbs_for(double bits)
{
    return floor(bits / 64) + 1;
}

/* A radix conversion, or any other product tree with a result of this length. */
static inline double nd_tree_ns(double limbs)
{
    return 0.25 * nd_product_ns(limbs, limbs) * log2(limbs + 16) + 12 * limbs;
}

static inline double nd_integer_bytes(double bits)
{
    return 8 * nd_limbs_for(bits);
}

/* A table whose counts each have their own allocation, which GMP may make two limbs too long. */
static inline double nd_table_bytes(double rows, double bits)
{
    return rows * (ND_ROW_BYTES + ND_ALLOCATION_BYTES + 16 + nd_integer_bytes(bits));
}

/* The cost of a method that cannot do the job. */
#define ND_IMPOSSIBLE ((nd_cost){NAN, NAN})

static inline bool nd_is_possible(nd_cost cost)
{
    return !isnan(cost.nanoseconds);
}

static inline double nd_price(nd_cost cost)
{
    return cost.nanoseconds + ND_NS_PER_BYTE_HELD * cost.bytes;
}

/* A job within the context's limits beats one past them. The dearer one is seldom held against
 * them, as for a large job that means asking the system. */
static inline bool nd_is_cheaper(nd_cost a, nd_cost b, ndice_ctx *ctx)
{
    if (!nd_is_possible(a) || !nd_is_possible(b))
        return nd_is_possible(a);
    if (nd_price(a) < nd_price(b))
        return nd_is_affordable(a, ctx) || !nd_is_affordable(b, ctx);
    return !nd_is_affordable(b, ctx) && nd_is_affordable(a, ctx);
}

#endif
