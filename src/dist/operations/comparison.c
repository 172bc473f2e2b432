/* 1 if two rolls stand in a relation, and else 0, with three products for each outcome. */
#include "dist/operation.h"
#include "dist/sweep.h"

static nd_range truth_values(nd_relation relation, nd_range a, nd_range b)
{
    const bool can_be[] = {a.low < b.high, a.low <= b.high && b.low <= a.high, a.high > b.low};
    bool can_give[] = {false, false};
    for (int order = -1; order <= 1; order++)
        can_give[nd_relation_holds(relation, order)] |= can_be[order + 1];
    return nd_range_between(!can_give[0], can_give[1]);
}

static nd_bound comparison_step(const nd_vertex *vertex, const nd_bound *operands)
{
    const nd_bound *a = &operands[0];
    const nd_bound *b = &operands[1];
    const bool is_sure = !a->is_partial && !b->is_partial && !a->too_far && !b->too_far;
    const double bits = a->bits + b->bits;
    return (nd_bound){
        .range =
            is_sure ? truth_values(vertex->relation, a->range, b->range) : nd_range_between(0, 1),
        .rows = 2,
        .bits = bits,
        .cost = {nd_sweep_cost(a->rows + b->rows, bits).nanoseconds, nd_sweep_cost(4, bits).bytes}};
}

static ndice_status compare_values(nd_int128 *value, const nd_vertex *vertex,
                                   const int64_t *operands, nd_evaluator *evaluator)
{
    (void)evaluator;
    *value = nd_relation_holds(vertex->relation, ND_COMPARE(operands[0], operands[1]));
    return NDICE_OK;
}

typedef struct {
    nd_relation relation;
    mpz_t ways[2]; /* to fail and to hold */
} verdicts;

static ndice_status add_outcome(void *data, const nd_sweep *sweep)
{
    verdicts *v = data;
    mpz_addmul(v->ways[nd_relation_holds(v->relation, -1)], sweep->before[0], sweep->at[1]);
    mpz_addmul(v->ways[nd_relation_holds(v->relation, 0)], sweep->at[0], sweep->at[1]);
    mpz_addmul(v->ways[nd_relation_holds(v->relation, 1)], sweep->at[0], sweep->before[1]);
    return NDICE_OK;
}

static ndice_status compare(ndice_dist *out, const nd_vertex *vertex,
                            const ndice_dist *const *operands, nd_evaluator *evaluator)
{
    const ndice_dist *a = operands[0];
    const ndice_dist *b = operands[1];
    if (a->is_open && b->is_open)
        return ND_FAIL_ENDLESS(evaluator, vertex, "comparing two endless rolls");
    if (nd_dist_unknown_from(a) <= nd_dist_highest(b) ||
        nd_dist_unknown_from(b) <= nd_dist_highest(a))
        return nd_reach_farther(evaluator);
    verdicts found = {.relation = vertex->relation};
    mpz_inits(found.ways[0], found.ways[1], NULL);
    ndice_status status =
        nd_sweep_tables(operands, false, add_outcome, &found, evaluator->progress);
    mpz_mul(out->total, a->total, b->total);
    for (int truth = 0; status == NDICE_OK && truth <= 1; truth++)
        status = nd_poly_append(&out->rows, truth, found.ways[truth]);
    mpz_clears(found.ways[0], found.ways[1], NULL);
    return status;
}

const nd_operation nd_comparison = {ND_FUNCTION, .bound_step = comparison_step,
                                    .on_tables = compare, .on_values = compare_values};
