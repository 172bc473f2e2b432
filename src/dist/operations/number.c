/* Constants and names. A name that stands for a remainder is an open table of one row. */
#include "dist/operation.h"

static nd_bound constant_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    (void)estimator;
    return nd_bound_number(vertex->constant, vertex->constant);
}

static ndice_status constant_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    (void)evaluator;
    *value = vertex->constant;
    return NDICE_OK;
}

const nd_operation nd_constant = {.bound = constant_bound, .value = constant_value};

static nd_bound name_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const nd_name_bound *name = nd_name_bound_of(vertex->slot, estimator);
    const nd_bindings *bindings = &estimator->evaluator->bindings;
    nd_bound bound =
        nd_bound_number(bindings->values[vertex->slot], bindings->values[vertex->slot]);
    if (!name) {
        bound.is_partial = bound.is_unbounded = nd_names_have(&bindings->open, vertex->slot);
        return bound;
    }
    bound.range =
        nd_range_is_within_limit(name->value.range) ? name->value.range : nd_range_between(1, 1);
    /* Two uses of a name need not reach their ends together, but a rolled count has only one. */
    bound.is_tight =
        vertex->slot == ND_COUNT_SLOT ? name->value.is_tight : bound.range.low == bound.range.high;
    bound.tail = name->value.tail;
    bound.is_partial = name->value.is_partial;
    bound.is_unbounded = name->value.is_unbounded;
    return bound;
}

static ndice_status name_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    *value = evaluator->bindings.values[vertex->slot];
    return NDICE_OK;
}

static ndice_status open_name(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    out->is_open = true;
    return nd_dist_set_constant(out, evaluator->bindings.values[vertex->slot]);
}

const nd_operation nd_name = {.bound = name_bound, .evaluate = open_name, .value = name_value};
