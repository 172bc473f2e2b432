/* The magnitude of a roll, with an addition for each row. */
#include <stdlib.h>

#include "dist/operation.h"
#include "poly/multiply.h"

static nd_bound magnitude_step(const nd_vertex *vertex, const nd_bound *operands)
{
    (void)vertex;
    const nd_range range = operands->range;
    const nd_int128 least = operands->is_partial ? 0 : ND_MAX(range.low, -range.high);
    nd_bound result = {.range = nd_range_between(ND_MAX(least, 0), ND_MAX(-range.low, range.high)),
                       .is_partial = operands->is_partial,
                       .is_unbounded = operands->is_unbounded,
                       .rows = operands->rows,
                       .bits = operands->bits};
    nd_bound_cap_rows(&result);
    result.cost = nd_pairs_cost(nd_bound_extent(operands), (nd_extent){1, 0, 0}, result.rows);
    return result;
}

static ndice_status magnitude_value(nd_int128 *value, const nd_vertex *vertex,
                                    const int64_t *operands, nd_evaluator *evaluator)
{
    (void)vertex;
    (void)evaluator;
    *value = llabs(operands[0]);
    return NDICE_OK;
}

static ndice_status magnitude(ndice_dist *out, const nd_vertex *vertex,
                              const ndice_dist *const *operands, nd_evaluator *evaluator)
{
    (void)vertex;
    const ndice_dist *roll = operands[0];
    if (nd_dist_unknown_from(roll) < 0)
        return nd_reach_farther(evaluator);
    nd_tally tally = {0};
    ndice_status status = NDICE_OK;
    for (size_t row = 0; status == NDICE_OK && row < roll->rows.length; row++) {
        /* The total is 1 as yet. */
        nd_tally_add_product(&tally, llabs(roll->rows.outcomes[row]), roll->rows.counts[row],
                             out->total);
        status = nd_progress_add(evaluator->progress, ND_ROW_NS + (double)mpz_size(roll->total));
    }
    mpz_set(out->total, roll->total);
    return nd_dist_from_tally(out, &tally, nd_dist_unknown_from(roll), status);
}

const nd_operation nd_magnitude = {ND_FUNCTION, .bound_step = magnitude_step,
                                   .on_tables = magnitude, .on_values = magnitude_value};
