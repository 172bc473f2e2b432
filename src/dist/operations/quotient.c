/* The quotient of two rolls, rounded toward minus infinity, with a product for each pair of rows.
 */
#include "dist/operation.h"
#include "poly/multiply.h"

static nd_bound quotient_step(const nd_vertex *vertex, const nd_bound *operands)
{
    (void)vertex;
    const nd_bound *a = &operands[0];
    const nd_bound *b = &operands[1];
    nd_bound quotient = {.range = nd_range_quotient(a->range, b->range),
                         .is_partial = a->is_partial || b->is_partial,
                         .is_unbounded = a->is_unbounded,
                         .rows = a->rows * b->rows,
                         .bits = a->bits + b->bits};
    if (!b->is_partial)
        quotient.tail = nd_tail_times(a->tail, 1 / fmax((double)b->range.low, 1),
                                      1 / fmax((double)b->range.high, 1));
    else
        quotient.range = nd_range_either(
            quotient.range,
            nd_range_quotient(a->range, nd_range_between(NDICE_MAX_OUTCOME, NDICE_MAX_OUTCOME)));
    nd_bound_cap_rows(&quotient);
    quotient.cost = nd_pairs_cost(nd_bound_extent(a), nd_bound_extent(b), quotient.rows);
    return quotient;
}

static ndice_status divide_values(nd_int128 *value, const nd_vertex *vertex,
                                  const int64_t *operands, nd_evaluator *evaluator)
{
    if (operands[1] == 0)
        return ND_REFUSE_ZERO_DIVISOR(evaluator, vertex);
    *value = nd_floor_divide(operands[0], operands[1]);
    return NDICE_OK;
}

static int64_t quotient_of(int64_t a, int64_t b)
{
    return (int64_t)nd_floor_divide(a, b);
}

static ndice_status divide(ndice_dist *out, const nd_vertex *vertex,
                           const ndice_dist *const *operands, nd_evaluator *evaluator)
{
    const ndice_dist *a = operands[0];
    const ndice_dist *b = operands[1];
    if (a->is_open && (b->is_open || nd_dist_lowest(b) < 0))
        return ND_FAIL_ENDLESS(evaluator, vertex,
                               "an endless roll over an endless or a negative one");
    if (nd_dist_unknown_from(b) <= ND_MAX(-nd_dist_lowest(a), nd_dist_highest(a)) ||
        nd_dist_unknown_from(a) < 0)
        return nd_reach_farther(evaluator);
    const size_t zero = nd_poly_find(&b->rows, 0);
    if (zero < b->rows.length && b->rows.outcomes[zero] == 0)
        return ND_REFUSE_ZERO_DIVISOR(evaluator, vertex);
    nd_tally tally = {0};
    const ndice_status status =
        nd_tally_pairs(&tally, &a->rows, &b->rows, quotient_of, evaluator->progress);
    mpz_mul(out->total, a->total, b->total);
    return nd_dist_from_tally(
        out, &tally, a->is_open ? nd_dist_highest(a) / nd_dist_highest(b) : INT64_MAX, status);
}

const nd_operation nd_quotient = {ND_FUNCTION, .bound_step = quotient_step, .on_tables = divide,
                                  .on_values = divide_values};
