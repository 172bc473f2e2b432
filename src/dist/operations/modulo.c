/* What is left of one roll after the quotient by another, so it has the divisor's sign. There is a
 * product for each pair of rows. */
#include "dist/operation.h"
#include "poly/multiply.h"

static nd_range modulo_range(const nd_bound *a, const nd_bound *b)
{
    if (a->range.overflowed || b->range.overflowed)
        return (nd_range){.overflowed = true};
    const bool caps = a->range.low >= 0 && !a->is_partial;
    const nd_int128 high = ND_MAX(b->range.high - 1, b->is_partial ? a->range.high : 0);
    return nd_range_between(ND_MIN(b->range.low + 1, 0),
                            caps ? ND_MIN(high, a->range.high) : ND_MAX(high, 0));
}

static nd_bound modulo_step(const nd_vertex *vertex, const nd_bound *operands)
{
    (void)vertex;
    const nd_bound *a = &operands[0];
    const nd_bound *b = &operands[1];
    nd_bound rest = {.range = modulo_range(a, b),
                     .is_partial = b->is_partial,
                     .is_unbounded = b->is_unbounded && (a->range.low < 0 || a->is_unbounded),
                     .rows = a->rows * b->rows,
                     .bits = a->bits + b->bits};
    nd_bound_cap_rows(&rest);
    rest.cost = nd_pairs_cost(nd_bound_extent(a), nd_bound_extent(b), rest.rows);
    return rest;
}

static int64_t modulo_of(int64_t a, int64_t b)
{
    return (int64_t)nd_floor_modulo(a, b);
}

static ndice_status modulo_of_values(nd_int128 *value, const nd_vertex *vertex,
                                     const int64_t *operands, nd_evaluator *evaluator)
{
    if (operands[1] == 0)
        return ND_REFUSE_ZERO_DIVISOR(evaluator, vertex);
    *value = modulo_of(operands[0], operands[1]);
    return NDICE_OK;
}

/* A divisor above |a| leaves a, or a plus the divisor if a is negative. */
static ndice_status modulo_of_tables(ndice_dist *out, const nd_vertex *vertex,
                                     const ndice_dist *const *operands, nd_evaluator *evaluator)
{
    const ndice_dist *a = operands[0];
    const ndice_dist *b = operands[1];
    if (a->is_open)
        return ND_FAIL_ENDLESS(evaluator, vertex, "an endless roll modulo another");
    if (nd_dist_unknown_from(b) <= ND_MAX(-nd_dist_lowest(a), nd_dist_highest(a)))
        return nd_reach_farther(evaluator);
    const size_t zero = nd_poly_find(&b->rows, 0);
    if (zero < b->rows.length && b->rows.outcomes[zero] == 0)
        return ND_REFUSE_ZERO_DIVISOR(evaluator, vertex);
    nd_tally tally = {0};
    const ndice_status status =
        nd_tally_pairs(&tally, &a->rows, &b->rows, modulo_of, evaluator->progress);
    mpz_mul(out->total, a->total, b->total);
    const bool is_open = b->is_open && nd_dist_lowest(a) < 0;
    return nd_dist_from_tally(out, &tally,
                              is_open ? nd_dist_highest(b) + nd_dist_lowest(a) : INT64_MAX, status);
}

const nd_operation nd_modulo = {ND_FUNCTION, .bound_step = modulo_step,
                                .on_tables = modulo_of_tables, .on_values = modulo_of_values};
