/* The table of a sum, by the cheapest route for sums, with the tables of its other terms as dice.
 */
#ifndef ND_DIST_SUM_TABLE_H
#define ND_DIST_SUM_TABLE_H

#include "dist/bound.h"
#include "dist/gather.h"

/* The start of a question: a vertex without endless dice as a settled sum, into an empty one that
 * is released even after a failure. It admits its own work. */
ndice_status nd_find_sum(nd_sum *sum, const nd_vertex *vertex, nd_evaluator *evaluator);

/* An operation's `evaluate`, for the kinds that a sum is made of. */
ndice_status nd_evaluate_sum(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator);

/* Their `value`. */
ndice_status nd_sum_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator);

/* The sum of some rolls of a vertex. */
ndice_status nd_evaluate_copies(ndice_dist *out, const nd_vertex *vertex, uint64_t copies,
                                nd_evaluator *evaluator);

/* The same for a polynomial with rows, as far as `span` above the least sum. The caller sets the
 * total. */
ndice_status nd_evaluate_power(ndice_dist *out, const nd_poly *base, uint64_t copies, uint64_t span,
                               const nd_vertex *place, nd_evaluator *evaluator);

/* For one visit, beyond the cost of its terms. `vertex` is the sum itself, or NULL. */
nd_cost nd_sum_table_cost(const nd_bound *sum, const nd_vertex *vertex, nd_estimator *estimator);

#endif
