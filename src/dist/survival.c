/* The chance that a roll survives, and the leaf that never does. */
#include "dist/survival.h"

#include "dist/operation.h"

ndice_status nd_throw_out(nd_evaluator *evaluator)
{
    evaluator->is_thrown_out = evaluator->survival != NULL;
    if (evaluator->is_thrown_out)
        return NDICE_ERROR_INPUT;
    return ND_FAIL_IN(evaluator, evaluator->thrown_at, NDICE_ERROR_INPUT,
                      "given throws out every roll, so none is left");
}

ndice_status nd_multiply_survival(mpq_ptr product, const mpq_t chance, uint64_t rolls,
                                  nd_evaluator *evaluator)
{
    if (!product || mpq_cmp_ui(chance, 1, 1) == 0)
        return NDICE_OK;
    const double bits = (double)rolls * nd_log2(mpq_denref(chance)) + nd_log2(mpq_denref(product));
    const nd_cost cost = nd_cost_plus(nd_power_cost(bits), nd_power_cost(bits));
    ND_TRY(nd_admit_integer(bits, evaluator->progress->ctx));
    ND_TRY(nd_admit_work(cost, evaluator));
    mpq_t power;
    mpq_init(power);
    mpz_pow_ui(mpq_numref(power), mpq_numref(chance), rolls);
    mpz_pow_ui(mpq_denref(power), mpq_denref(chance), rolls);
    mpq_mul(product, product, power);
    mpq_clear(power);
    return nd_count_work(cost.nanoseconds, evaluator);
}

static nd_bound discard_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    (void)vertex;
    return nd_bound_finish((nd_bound){.rows = 1}, (nd_cost){0, 0}, estimator);
}

static ndice_status discard(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    (void)out;
    evaluator->thrown_at = vertex->offset;
    return nd_throw_out(evaluator);
}

const nd_operation nd_discard = {.bound = discard_bound, .evaluate = discard};
