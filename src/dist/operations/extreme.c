/* The greater or the lesser of two rolls, with two products for each outcome. */
#include "dist/operation.h"
#include "dist/sweep.h"

static nd_bound extreme_step(const nd_vertex *vertex, const nd_bound *operands)
{
    const nd_bound *a = &operands[0];
    const nd_bound *b = &operands[1];
    nd_bound result = {.range = nd_range_either(a->range, b->range),
                       .is_partial = a->is_partial || b->is_partial,
                       .is_unbounded = vertex->kind == ND_LEAST
                                           ? a->is_unbounded && b->is_unbounded
                                           : a->is_unbounded || b->is_unbounded,
                       .rows = a->rows + b->rows,
                       .bits = a->bits + b->bits};
    /* These ends are outcomes of one roll or the other, so they lie on the stride. */
    if (vertex->kind == ND_LEAST && !result.range.overflowed)
        result.range.high = ND_MIN(a->range.high, b->range.high);
    else if (!result.is_partial && !result.range.overflowed)
        result.range.low = ND_MAX(a->range.low, b->range.low);
    if (result.range.low == result.range.high)
        result.range.stride = 0;
    nd_bound_cap_rows(&result);
    result.cost = (nd_cost){nd_sweep_cost(a->rows + b->rows, result.bits).nanoseconds,
                            nd_sweep_cost(result.rows + 4, result.bits).bytes};
    return result;
}

static ndice_status extreme_value(nd_int128 *value, const nd_vertex *vertex,
                                  const int64_t *operands, nd_evaluator *evaluator)
{
    (void)evaluator;
    *value = operands[(operands[0] < operands[1]) == (vertex->kind == ND_GREATEST)];
    return NDICE_OK;
}

typedef struct {
    nd_poly *rows;
    int64_t sign;
} builder;

/* One roll shows the outcome, and the other shows it or one that the walk has passed. */
static ndice_status add_outcome(void *data, const nd_sweep *sweep)
{
    const builder *out = data;
    mpz_t ways;
    mpz_init(ways);
    mpz_add(ways, sweep->before[1], sweep->at[1]);
    mpz_mul(ways, ways, sweep->at[0]);
    mpz_addmul(ways, sweep->before[0], sweep->at[1]);
    const ndice_status status = nd_poly_append(out->rows, out->sign * sweep->outcome, ways);
    mpz_clear(ways);
    return status;
}

static ndice_status extreme(ndice_dist *out, const nd_vertex *vertex,
                            const ndice_dist *const *operands, nd_evaluator *evaluator)
{
    const bool least = vertex->kind == ND_LEAST;
    ND_TRY(nd_sweep_tables(operands, least, add_outcome, &(builder){&out->rows, least ? -1 : 1},
                           evaluator->progress));
    if (least)
        nd_poly_reverse(&out->rows, 0);
    mpz_mul(out->total, operands[0]->total, operands[1]->total);
    return nd_dist_fold(
        out, ND_MIN(nd_dist_unknown_from(operands[0]), nd_dist_unknown_from(operands[1])));
}

const nd_operation nd_extreme = {ND_FUNCTION, .bound_step = extreme_step, .on_tables = extreme,
                                 .on_values = extreme_value};
