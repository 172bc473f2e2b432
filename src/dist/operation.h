/* What the evaluator knows of a kind of vertex. Each is defined in a file of dist/operations.
 *
 * `out` is always a new distribution, which the caller clears even after a failure.
 */
#ifndef ND_DIST_OPERATION_H
#define ND_DIST_OPERATION_H

#include "dist/admission.h"
#include "dist/reach.h"
#include "dist/sum_table.h"
#include "poly/tuning.h"

typedef struct {
    nd_bound (*bound)(const nd_vertex *vertex, nd_estimator *estimator);
    ndice_status (*evaluate)(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator);

    /* Optional: the value of a known vertex, with no table. */
    ndice_status (*value)(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator);

    /* Only for the kinds that a sum is made of. */
    ndice_status (*gather)(nd_terms *terms, const nd_vertex *vertex, nd_use use);

    /* Only for a function of one or two independent rolls, with ND_FUNCTION for the first three.
     * The one bound serves the estimate, and then admits the step from the real tables. It gives
     * the range, rows and bits, and in `cost` the step alone. */
    nd_bound (*bound_step)(const nd_vertex *vertex, const nd_bound *operands);
    ndice_status (*on_tables)(ndice_dist *out, const nd_vertex *vertex,
                              const ndice_dist *const *operands, nd_evaluator *evaluator);
    ndice_status (*on_values)(nd_int128 *value, const nd_vertex *vertex, const int64_t *operands,
                              nd_evaluator *evaluator);
} nd_operation;

const nd_operation *nd_operation_of(const nd_vertex *vertex);

extern const nd_operation nd_hypergeom, nd_drawing;
extern const nd_operation nd_constant, nd_name, nd_plain_die, nd_sides_die, nd_faces_die,
    nd_addition, nd_multiple, nd_copies, nd_indexed_sum, nd_product_of_rolls, nd_quotient,
    nd_comparison, nd_extreme, nd_magnitude, nd_if, nd_let, nd_reroll, nd_capped, nd_endless,
    nd_keeping;

extern const nd_operation nd_discard;
extern const nd_operation nd_modulo;

#define ND_REFUSE_ZERO_DIVISOR(evaluator, vertex)                                                  \
    ND_FAIL_IN(evaluator, (vertex)->offset, NDICE_ERROR_INPUT, "the divisor can be 0")

extern const nd_operation nd_tuple, nd_loop, nd_part;

extern const nd_operation nd_pool_let, nd_hand_of_dice, nd_look;

extern const nd_operation nd_indexed_extreme, nd_deferred;

/* The term of an indexed vertex, bounded over all its indices, with the costs of its ends. */
nd_bound nd_bound_indexed(nd_range *count, const nd_vertex *vertex,
                          nd_bound (*bound_of)(const nd_vertex *, nd_estimator *),
                          nd_estimator *estimator);

/* Admits and applies a function. There are two tables, of which the second may be NULL. */
ndice_status nd_function_apply(ndice_dist *out, const nd_vertex *vertex,
                               const ndice_dist *const *tables, nd_evaluator *evaluator);
nd_bound nd_function_bound(const nd_vertex *vertex, nd_estimator *estimator);
ndice_status nd_function_evaluate(ndice_dist *out, const nd_vertex *vertex,
                                  nd_evaluator *evaluator);
ndice_status nd_function_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator);

#define ND_FUNCTION                                                                                \
    .bound = nd_function_bound, .evaluate = nd_function_evaluate, .value = nd_function_value

/* The outcomes that a condition on one die matches. */
typedef struct {
    int64_t low;
    int64_t high;
} nd_match;

static inline nd_match nd_matching(nd_condition condition)
{
    return (nd_match){condition.relation == ND_AT_MOST ? INT64_MIN : condition.value,
                      condition.relation == ND_AT_LEAST ? INT64_MAX : condition.value};
}

static inline bool nd_matches(nd_match match, int64_t outcome)
{
    return outcome >= match.low && outcome <= match.high;
}

#endif
