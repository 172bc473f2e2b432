/* A die that is rolled again if it matches: once, or until it does not. */
#include "dist/operation.h"
#include "dist/split_die.h"

static nd_bound reroll_step(const nd_vertex *vertex, const nd_bound *die)
{
    const double bits = (vertex->reroll.once ? 2 : 1) * die->bits;
    return (nd_bound){.range = die->range,
                      .is_partial = die->is_partial,
                      .is_unbounded = die->is_unbounded,
                      .rows = die->rows,
                      .bits = bits,
                      .cost = nd_sweep_cost(die->rows, bits)};
}

/* A face of weight w keeps w W if it does not match, and has w M from second rolls, where M is the
 * weight that matches. To reroll until it does not match only removes those faces. */
static ndice_status reweigh(ndice_dist *out, const nd_vertex *vertex, const ndice_dist *die,
                            mpz_t matched, mpz_t weight, nd_evaluator *evaluator)
{
    const nd_match match = nd_matching(vertex->reroll.condition);
    nd_poly_count_between(matched, &die->rows, match.low, match.high);
    if (mpz_sgn(matched) == 0)
        return nd_refuse_no_match(vertex, "be rerolled", evaluator);
    mpz_sub(out->total, die->total, matched);
    if (vertex->reroll.once)
        mpz_mul(out->total, die->total, die->total);
    if (mpz_sgn(out->total) == 0)
        return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_INPUT,
                          "every face matches, so the rerolls would never end");
    const double row_ns = nd_sweep_cost(1, (double)nd_bit_length(out->total)).nanoseconds;
    for (size_t row = 0; row < die->rows.length; row++) {
        mpz_set_ui(weight, nd_matches(match, die->rows.outcomes[row]) ? 0 : 1);
        if (vertex->reroll.once) {
            mpz_mul(weight, weight, die->total);
            mpz_add(weight, weight, matched);
        }
        mpz_mul(weight, weight, die->rows.counts[row]);
        ND_TRY(nd_poly_append(&out->rows, die->rows.outcomes[row], weight));
        ND_TRY(nd_progress_add(evaluator->progress, row_ns));
    }
    ND_TRY(nd_dist_normalise(out, evaluator->progress));
    return nd_dist_fold(out, nd_dist_unknown_from(die));
}

static ndice_status reroll(ndice_dist *out, const nd_vertex *vertex,
                           const ndice_dist *const *operands, nd_evaluator *evaluator)
{
    if (nd_dist_unknown_from(operands[0]) <= vertex->reroll.condition.value)
        return nd_reach_farther(evaluator);
    mpz_t matched;
    mpz_t weight;
    mpz_inits(matched, weight, NULL);
    const ndice_status status = reweigh(out, vertex, operands[0], matched, weight, evaluator);
    mpz_clears(matched, weight, NULL);
    return status;
}

const nd_operation nd_reroll = {.bound = nd_function_bound,
                                .evaluate = nd_function_evaluate,
                                .bound_step = reroll_step,
                                .on_tables = reroll};
