/* One of two rolls, as a third is 0 or not. An arm that cannot be reached is not worked out. */
#include "dist/mixture.h"
#include "dist/operation.h"

static nd_bound if_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const nd_bound condition = nd_bound_table(vertex->operands[0], estimator);
    const bool is_sure = !condition.is_partial && !condition.too_far;
    const bool is_reached[] = {!is_sure || condition.range.low != 0 || condition.range.high != 0,
                               !is_sure || nd_range_meets(condition.range, 0, 0)};
    nd_bound either = {0};
    for (size_t i = 0; i < 2; i++) {
        if (!is_reached[i] || vertex->operands[1 + i]->kind == ND_DISCARD)
            continue;
        const nd_bound arm = nd_bound_table(vertex->operands[1 + i], estimator);
        either.range = either.rows == 0 ? arm.range : nd_range_either(either.range, arm.range);
        either.rows += fmax(arm.rows, 1);
        either.bits += arm.bits; /* of a common multiple of their totals */
        either.is_partial |= arm.is_partial;
        either.is_unbounded |= arm.is_unbounded;
        either.held_bytes = 0;
        nd_bound_include(&either, &arm);
    }
    either.rows = fmax(either.rows, 1);
    either.cost = either.terms_cost;
    return nd_bound_mixture(&condition, &either, 1, estimator);
}

static ndice_status if_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    ND_TRY(nd_fixed_value(value, vertex->operands[0], evaluator));
    return nd_fixed_value(value, vertex->operands[*value != 0 ? 1 : 2], evaluator);
}

static ndice_status mix_arms(ndice_dist *out, const nd_vertex *vertex, const ndice_dist *condition,
                             nd_evaluator *evaluator)
{
    if (nd_dist_unknown_from(condition) <= 0)
        return nd_reach_farther(evaluator);
    mpz_t fails;
    mpz_t holds;
    mpz_inits(fails, holds, NULL);
    nd_poly_count_between(fails, &condition->rows, 0, 0);
    mpz_sub(holds, condition->total, fails);
    nd_mixture mixture;
    nd_mixture_init(&mixture, evaluator);
    ndice_status status = nd_mixture_add(&mixture, vertex->operands[1], holds);
    if (status == NDICE_OK)
        status = nd_mixture_add(&mixture, vertex->operands[2], fails);
    mpz_clears(fails, holds, NULL);
    return nd_mixture_finish(out, &mixture, condition->total, status);
}

static ndice_status evaluate_if(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const ndice_dist *condition = NULL;
    ND_TRY(nd_evaluate(&condition, vertex->operands[0], evaluator));
    const ndice_status status = mix_arms(out, vertex, condition, evaluator);
    nd_give_back(condition, evaluator);
    return status;
}

const nd_operation nd_if = {.bound = if_bound, .evaluate = evaluate_if, .value = if_value};
