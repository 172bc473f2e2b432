/* The body, for each outcome of a named roll.
 *
 * A part of the body is remembered by the names that it uses. So in a chain of lets, where each
 * value depends on the last few, histories that lead to one state are merged, and the cost follows
 * the number of states.
 */
#include "dist/mixture.h"
#include "dist/operation.h"

static nd_bound let_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const nd_bound value = nd_bound_table(vertex->operands[0], estimator);
    const double visits = estimator->visits;
    const bool is_alone = nd_names_are_empty(&vertex->operands[0]->free_names);
    const nd_name_bound name = {
        vertex->slot, value,
        fmin((is_alone ? 1 : visits) * value.rows, nd_range_span(value.range) + 1), true,
        estimator->names};
    estimator->names = &name;
    estimator->visits *= value.rows;
    const nd_bound body = nd_bound_table(vertex->operands[1], estimator);
    estimator->names = name.outer;
    estimator->visits = visits;
    nd_bound mixed = nd_bound_mixture(&value, &body, value.rows, estimator);
    mixed.is_tight = vertex->slot == ND_COUNT_SLOT && body.is_tight;
    return mixed;
}

static ndice_status let_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    ND_TRY(nd_fixed_value(value, vertex->operands[0], evaluator));
    const nd_binding former = nd_bind(evaluator, (nd_binding){vertex->slot, *value, false, false});
    const ndice_status status = nd_fixed_value(value, vertex->operands[1], evaluator);
    (void)nd_bind(evaluator, former);
    return status;
}

static ndice_status evaluate_let(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const ndice_dist *value = NULL;
    ND_TRY(nd_evaluate(&value, vertex->operands[0], evaluator));
    nd_mixture mixture;
    nd_mixture_init(&mixture, evaluator);
    ndice_status status = NDICE_OK;
    /* From the top, where totals are as a rule greatest, so that the denominator seldom grows. */
    for (size_t row = value->rows.length; status == NDICE_OK && row-- > 0;) {
        const int64_t outcome = value->rows.outcomes[row];
        const nd_binding former =
            nd_bind(evaluator, (nd_binding){vertex->slot, outcome,
                                            outcome == nd_dist_unknown_from(value), true});
        status = nd_mixture_add(&mixture, vertex->operands[1], value->rows.counts[row]);
        (void)nd_bind(evaluator, former);
    }
    status = nd_mixture_finish(out, &mixture, value->total, status);
    nd_give_back(value, evaluator);
    return status;
}

const nd_operation nd_let = {.bound = let_bound, .evaluate = evaluate_let, .value = let_value};
