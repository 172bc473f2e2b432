/* The greatest or the least of a term for each value of an index. */
#include "dist/operation.h"

static nd_bound indexed_extreme_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    nd_range count;
    const nd_bound term = nd_bound_indexed(&count, vertex, nd_bound_table, estimator);
    const double terms = fmax((double)count.high, 1);
    nd_bound result = {.range = term.range,
                       .is_partial = term.is_partial,
                       .is_unbounded = term.is_unbounded,
                       .rows = terms * term.rows,
                       .bits = terms * term.bits};
    nd_bound_cap_rows(&result);
    nd_bound_include(&result, &term);
    result.indexed_terms = terms * fmax(term.indexed_terms, 1);
    /* Each level of the halving takes at most the last one's products, and a visit to each row. */
    nd_cost step = nd_sweep_cost(2 * result.rows + 4, result.bits);
    step.nanoseconds =
        (step.nanoseconds + terms * term.rows * ND_ROW_NS) * log2(2 * terms) + terms * ND_VISIT_NS;
    step.bytes *= 2;
    return nd_bound_finish(result, vertex->has_dice ? step : (nd_cost){0, 0}, estimator);
}

static ndice_status find_ends(int64_t ends[2], const nd_vertex *vertex, nd_evaluator *evaluator)
{
    ND_TRY(nd_fixed_value(&ends[0], vertex->operands[0], evaluator));
    ND_TRY(nd_fixed_value(&ends[1], vertex->operands[1], evaluator));
    return ends[0] <= ends[1] ? NDICE_OK
                              : ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_INPUT,
                                           "the range %lld..%lld is empty, so it has no %s value",
                                           (long long)ends[0], (long long)ends[1],
                                           vertex->kind == ND_INDEXED_MAX ? "greatest" : "least");
}

static ndice_status indexed_extreme_value(int64_t *value, const nd_vertex *vertex,
                                          nd_evaluator *evaluator)
{
    int64_t ends[2];
    ND_TRY(find_ends(ends, vertex, evaluator));
    for (int64_t index = ends[0]; index <= ends[1]; index++) {
        int64_t term = 0;
        const nd_binding former =
            nd_bind(evaluator, (nd_binding){vertex->slot, index, false, true});
        const ndice_status status = nd_fixed_value(&term, vertex->operands[2], evaluator);
        (void)nd_bind(evaluator, former);
        ND_TRY(status);
        if (index == ends[0] || (term > *value) == (vertex->kind == ND_INDEXED_MAX))
            *value = term;
    }
    return NDICE_OK;
}

/* By halves, so that long counts meet only near the top. */
static ndice_status extreme_between(ndice_dist *out, const nd_vertex *vertex, int64_t first,
                                    int64_t last, nd_evaluator *evaluator)
{
    if (first == last) {
        const nd_binding former =
            nd_bind(evaluator, (nd_binding){vertex->slot, first, false, true});
        const ndice_status status = nd_evaluate_own(out, vertex->operands[2], evaluator);
        (void)nd_bind(evaluator, former);
        return status;
    }
    const int64_t middle = first + (int64_t)(nd_distance(first, last) / 2);
    ndice_dist halves[2];
    nd_dist_init(&halves[0]);
    nd_dist_init(&halves[1]);
    ndice_status status = NDICE_OK;
    double held = 0;
    for (int upper = 0; status == NDICE_OK && upper < 2; upper++) {
        status = extreme_between(&halves[upper], vertex, upper ? middle + 1 : first,
                                 upper ? last : middle, evaluator);
        const double bytes = nd_dist_bytes(&halves[upper]);
        held += bytes;
        evaluator->bytes += bytes;
    }
    nd_vertex pair = *vertex;
    pair.kind = vertex->kind == ND_INDEXED_MAX ? ND_GREATEST : ND_LEAST;
    if (status == NDICE_OK)
        status = nd_function_apply(out, &pair, (const ndice_dist *[]){&halves[0], &halves[1]},
                                   evaluator);
    evaluator->bytes -= held;
    nd_dist_clear(&halves[0]);
    nd_dist_clear(&halves[1]);
    return status;
}

static ndice_status evaluate_indexed_extreme(ndice_dist *out, const nd_vertex *vertex,
                                             nd_evaluator *evaluator)
{
    int64_t ends[2];
    ND_TRY(find_ends(ends, vertex, evaluator));
    return extreme_between(out, vertex, ends[0], ends[1], evaluator);
}

const nd_operation nd_indexed_extreme = {.bound = indexed_extreme_bound,
                                         .evaluate = evaluate_indexed_extreme,
                                         .value = indexed_extreme_value};
