/* All that `plan` asks of the evaluator. */
#ifndef ND_PLAN_EVALUATION_H
#define ND_PLAN_EVALUATION_H

#include "dist/reach.h"

/* The outcomes at_least..at_most. */
typedef struct {
    int64_t at_least;
    int64_t at_most;
} nd_event;

typedef struct {
    const ndice_expr *expr;
    nd_evaluator evaluator;
    size_t width;        /* its results; several are one outcome, the id of a tuple */
    bool is_endless;     /* it holds an endless explosion, even if its outcomes are bounded */
    bool is_sum;         /* finite, and a sum of dice once its other terms are worked out */
    bool has_operations; /* on dice, other than those of a sum */
    nd_bound bound;
} nd_evaluation;

/* Does no long work, and refuses no size. It must be released even after a failure. */
ndice_status nd_evaluation_init(nd_evaluation *evaluation, const ndice_expr *expr, ndice_ctx *ctx);
void nd_evaluation_release(nd_evaluation *evaluation);

/* Sets its flags and its bound, from what is known of its loops. */
void nd_evaluation_describe(nd_evaluation *evaluation, ndice_ctx *ctx);

/* The memory that it keeps between questions. */
double nd_evaluation_bytes(const nd_evaluation *evaluation);

/* NDICE_ERROR_LIMIT, with the place, if its outcomes or its terms are past their limits. */
ndice_status nd_evaluation_admit(const nd_evaluation *evaluation, ndice_ctx *ctx);

/* Whether bounds alone show that the event cannot happen. */
bool nd_evaluation_excludes(const nd_evaluation *evaluation, nd_event event);

/* Of nd_evaluation_sum for a sum, and otherwise of nd_evaluation_table at its first attempt. */
nd_cost nd_evaluation_cost(const nd_evaluation *evaluation);

/* What is known of the table before it is worked out. The sizes are upper bounds. */
typedef struct {
    double rows;
    double total_bits;
    nd_cost cost;
} nd_table_bounds;

ndice_status nd_evaluation_bounds(nd_table_bounds *out, nd_evaluation *evaluation, nd_need need,
                                  nd_progress *progress);

/* These two admit their own work. The sum goes into an empty one, and the table into a new
 * distribution; either must be released even after a failure. */
ndice_status nd_evaluation_sum(nd_sum *out, nd_evaluation *evaluation, nd_progress *progress);
ndice_status nd_evaluation_table(ndice_dist *out, nd_evaluation *evaluation, nd_need need,
                                 nd_progress *progress);

/* Whether the table meets the need. If so, also the least outcome of the remainder that the need
 * leaves, or INT64_MAX: it depends on the need alone, and not on how far the table goes. */
bool nd_evaluation_cut(int64_t *unknown_from, const nd_evaluation *evaluation,
                       const ndice_dist *table, nd_need need);

#endif
