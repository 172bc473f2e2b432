/* What the graph alone tells of a vertex: where its outcomes lie, and at most what it costs. No
 * table is worked out. Time O(nodes of the tree). */
#ifndef ND_DIST_BOUND_H
#define ND_DIST_BOUND_H

#include "dist/evaluator.h"
#include "dist/range.h"

/* How the remainder of a roll with no greatest outcome recedes. {0} for any other roll. */
typedef struct {
    double per_bit;   /* the outcomes over which its chance halves */
    double per_reach; /* the outcomes that become exact with each unit of reach */
} nd_tail;

typedef struct {
    nd_range range;
    nd_tail tail;
    const nd_vertex *too_far; /* the first part that may leave +-2^62, or NULL */
    bool is_tight;            /* both ends of the range can occur */
    bool is_partial;          /* the range holds only as far as the reach */
    bool is_unbounded;        /* it may have no greatest outcome */
    bool has_operations;      /* on dice, other than those of a sum */
    double rows;
    double bits;          /* of the total */
    double largest_prime; /* in any outcome but 0, if that is known; or 0 */
    double indexed_terms;

    /* It is a sum of dice, some of which are operations that must be worked out first. */
    double dice;
    double faces;     /* of its kinds of dice, together */
    double cut_cells; /* if set, the most outcomes of its range that are worked out */
    nd_cost terms_cost;
    double held_bytes; /* in the tables of those operations */
    nd_cost cost;      /* of its whole table, the terms included */
} nd_bound;

/* Under the evaluator's bindings, and at its reach. */
nd_bound nd_bound_of(const nd_vertex *vertex, const nd_evaluator *evaluator);

/* The same, for a vertex that is to be gathered into a sum: `cost` is left unset. */
nd_bound nd_bound_of_terms(const nd_vertex *vertex, const nd_evaluator *evaluator);

/* Whether its table is that of one operation, and not built as a sum of dice. */
static inline bool nd_bound_is_one_table(const nd_bound *bound)
{
    return bound->has_operations && bound->dice <= 1;
}

/* NDICE_ERROR_LIMIT, with the place, if its outcomes or its terms may be past their limits. */
ndice_status nd_bound_admit(const nd_bound *bound, const ndice_expr *expr, ndice_ctx *ctx);
ndice_status nd_refuse_outcomes(const nd_vertex *too_far, const nd_evaluator *evaluator);

#define ND_REFUSE_SPAN(ctx)                                                                        \
    ND_FAIL(ctx, NDICE_ERROR_LIMIT, "the outcomes must span less than 2^63 steps")

/* ---- For the operations ---- */

/* Finding one value, or one remembered table. */
#define ND_VALUE_NS 20.0

typedef struct nd_name_bound {
    size_t slot;
    nd_bound value;
    double values;  /* how many it can take */
    bool is_rolled; /* by a let, whose total must be a multiple of the body's at every value */
    const struct nd_name_bound *outer;
} nd_name_bound;

/* One walk over the graph. The times in its bounds are for all the visits together. */
typedef struct {
    const nd_evaluator *evaluator;
    int64_t reach;       /* 0 stands for each explosion's mean depth */
    double cut_bits;     /* if set, each is instead a finite roll, which it leaves with a chance of
                            2^-this */
    bool is_for_ceiling; /* no forecast will do, of a named pool's rows or of a cut sum */
    const nd_name_bound *names;
    double visits;            /* to the vertex in hand */
    double memo_bytes[2];     /* for the tables without free names, and for those with */
    const nd_vertex *planned; /* the last sum that was, which may stand in every term of another */
    nd_cost planned_cost;

    /* What it finds out about the reach that a question will take. */
    double least_reach;      /* to decide a function that has a greatest outcome */
    double endless_products; /* of two endless rolls, whose tail is longer than either's */

    double tuples; /* the most that can be made, by the ranges of their results */
    bool has_walk; /* of a named pool, whose cost is only a forecast */
} nd_estimator;

/* The start of a walk. */
nd_bound nd_bound_walk(const nd_vertex *vertex, nd_estimator *estimator);

/* An operand that is gathered into a sum, which leaves `cost` unset; and one that is tabulated. */
nd_bound nd_bound_term(const nd_vertex *vertex, nd_estimator *estimator);
nd_bound nd_bound_table(const nd_vertex *vertex, nd_estimator *estimator);

/* The binding of a slot within the walk; NULL if the evaluator has it. */
const nd_name_bound *nd_name_bound_of(size_t slot, const nd_estimator *estimator);

/* A value with no dice, somewhere in low..high. */
nd_bound nd_bound_number(nd_int128 low, nd_int128 high);
nd_bound nd_bound_of_table(const ndice_dist *table);

nd_extent nd_bound_extent(const nd_bound *bound);
void nd_bound_cap_rows(nd_bound *bound);

/* Adds what a tabulated operand costs to the whole, which also takes on its tail. */
void nd_bound_include(nd_bound *whole, const nd_bound *operand);

/* The tail of an endless roll, times a number that is typically `most` and at least `least`. */
static inline nd_tail nd_tail_times(nd_tail tail, double most, double least)
{
    return (nd_tail){tail.per_bit * most, tail.per_reach * least};
}

static inline double nd_reach_for(nd_tail tail, double outcomes)
{
    return tail.per_reach > 0 ? outcomes / tail.per_reach : outcomes;
}

/* The slower of two in each respect. */
nd_tail nd_tail_either(nd_tail a, nd_tail b);

/* Of the sum of so many dice. */
nd_tail nd_tail_of_copies(const nd_bound *die, const nd_bound *count);

void nd_bound_add(nd_bound *sum, const nd_bound *term);
nd_bound nd_bound_copies(nd_bound one, nd_range count);

/* Completes an operation, whose table is one die of the sum around it. `step` is for one visit. */
nd_bound nd_bound_finish(nd_bound bound, nd_cost step, const nd_estimator *estimator);

/* A total of so many bits, as a product of powers. */
nd_cost nd_power_cost(double bits);

/* One product for each row of a table. */
nd_cost nd_sweep_cost(double rows, double bits);

#endif
