/* A modifier whose numbers are expressions, as in 4d6kh(n): the plain one, once they are known. */
#include <stdlib.h>

#include "base/memory.h"
#include "dist/operation.h"

/* The value that stands for all those in a range: for a keep or a drop, the one that leaves the
 * most dice, and for a condition the middle one. */
static int64_t typical(nd_range range, const nd_keep *step)
{
    if (!nd_range_is_within_limit(range))
        return 0;
    if (!step)
        return (int64_t)((range.low + range.high) / 2);
    const bool keeps = step->kind == ND_KEEP_HIGHEST || step->kind == ND_KEEP_LOWEST;
    return (int64_t)ND_MAX(keeps ? range.high : range.low, 0);
}

static nd_bound deferred_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const nd_vertex *pattern = vertex->pattern;
    int64_t *numbers = nd_allocate(nd_deferred_numbers(vertex), sizeof *numbers);
    const nd_keep *step = pattern->kind == ND_KEEP ? pattern->keep.steps : NULL;
    nd_bound parts = {0};
    bool is_known = true;
    for (size_t i = 0; numbers && i < nd_deferred_numbers(vertex); i++) {
        const nd_bound number =
            nd_bound_table(vertex->operands[pattern->operand_count + i], estimator);
        nd_bound_include(&parts, &number);
        is_known &= number.range.low == number.range.high && !number.is_partial;
        parts.is_partial |= number.is_partial;
        numbers[i] = typical(number.range, step);
        step = step ? step->next : NULL;
    }
    nd_filled filled = {0};
    nd_bound bound = {.range.overflowed = true, .rows = 1};
    if (numbers && nd_fill_in(&filled, vertex, numbers))
        bound = nd_operation_of(pattern)->bound(&filled.model, estimator);
    free(filled.steps);
    free(numbers);
    bound.too_far = bound.too_far ? bound.too_far : parts.too_far;
    bound.terms_cost.nanoseconds += parts.terms_cost.nanoseconds;
    bound.is_partial |= parts.is_partial;
    bound.is_tight = false;
    /* Fewer dice, or other faces, may lie anywhere nearer to 0. */
    if (!is_known && !bound.range.overflowed)
        bound.range = nd_range_between(ND_MIN(bound.range.low, 0), ND_MAX(bound.range.high, 0));
    return bound;
}

static ndice_status resolve(const nd_vertex **plain, int64_t *numbers, const nd_vertex *vertex,
                            nd_evaluator *evaluator)
{
    const nd_vertex *pattern = vertex->pattern;
    const nd_keep *step = pattern->kind == ND_KEEP ? pattern->keep.steps : NULL;
    for (size_t i = 0; i < nd_deferred_numbers(vertex); i++) {
        ND_TRY(
            nd_fixed_value(&numbers[i], vertex->operands[pattern->operand_count + i], evaluator));
        if (step && numbers[i] < 0)
            return ND_FAIL_IN(evaluator, step->offset, NDICE_ERROR_INPUT,
                              "this would keep or drop a negative number of dice");
        step = step ? step->next : NULL;
    }
    *plain = nd_graph_resolve(&evaluator->graph, vertex, numbers);
    return *plain ? NDICE_OK : NDICE_ERROR_MEMORY;
}

static ndice_status evaluate_deferred(ndice_dist *out, const nd_vertex *vertex,
                                      nd_evaluator *evaluator)
{
    int64_t *numbers = nd_allocate(nd_deferred_numbers(vertex), sizeof *numbers);
    const nd_vertex *plain = NULL;
    const ndice_status status =
        numbers ? resolve(&plain, numbers, vertex, evaluator) : NDICE_ERROR_MEMORY;
    free(numbers);
    ND_TRY(status);
    return nd_evaluate_own(out, plain, evaluator);
}

const nd_operation nd_deferred = {.bound = deferred_bound, .evaluate = evaluate_deferred};
