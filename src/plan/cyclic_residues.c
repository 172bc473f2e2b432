/* Squaring modulo t^m - 1, on words. */
#include "plan/cyclic_residues.h"

#include "dist/sum_table.h"
#include "poly/cyclic.h"
#include "push/facts.h"

/* The work is part of planning, which even an estimate waits for. */
static const double MAX_NS = 2e9;

/* Every squaring is as dear as the last. */
static nd_cost cost_of(const nd_sum *sum, int64_t m)
{
    nd_cyclic_size size = nd_cyclic_size_of(sum, m);
    size.result.bits = 2 * GMP_NUMB_BITS;
    nd_cost cost = nd_cyclic_sum_cost(size);
    const double kinds = fmax(size.kinds, 1);
    cost.nanoseconds *= kinds * (1 + log2(fmax(size.dice, 1) / kinds) / 2);
    return cost;
}

static int64_t period_of(const nd_vertex *modulo)
{
    return ND_MAX(modulo->operands[1]->constant, -modulo->operands[1]->constant);
}

bool nd_has_cyclic_residues(ndice_roll *roll, const ndice_ctx *ctx)
{
    const nd_vertex *root = roll->evaluation.evaluator.graph.root;
    const double table_ns = nd_evaluation_cost(&roll->evaluation).nanoseconds;
    if (root->kind != ND_MODULO || root->operands[1]->kind != ND_CONSTANT || period_of(root) == 0 ||
        root->has_endless || root->has_given || roll->table || table_ns < ND_QUICK_NS ||
        ctx->check || !nd_allows(ctx, NDICE_METHOD_CONVOLVE))
        return false;
    ndice_ctx unheard = *ctx;
    nd_progress progress = nd_roll_meter(roll, &unheard);
    progress.is_silent = true;
    nd_push *push = nd_roll_push(roll, &progress);
    const nd_bound terms = nd_bound_of_terms(root->operands[0], push->evaluator);
    const nd_survey *survey = NULL;
    const ndice_status status = nd_is_quick(push, terms.terms_cost)
                                    ? nd_survey_of(&survey, push, root->operands[0])
                                    : NDICE_ERROR_NO_METHOD;
    push->lacked_memory |= status == NDICE_ERROR_MEMORY;
    push->evaluator->progress = NULL;
    return status == NDICE_OK &&
           cost_of(&survey->sum, period_of(root)).nanoseconds < fmin(table_ns, MAX_NS);
}

/* A remainder has the divisor's sign, so for a negative one the row of 0 comes last. */
static void take_from_divisor(nd_poly *rows, int64_t m)
{
    const bool has_zero = rows->outcomes[0] == 0;
    for (size_t row = has_zero; row < rows->length; row++) {
        rows->outcomes[row - has_zero] = rows->outcomes[row] - m;
        mpz_swap(rows->counts[row - has_zero], rows->counts[row]);
    }
    if (has_zero)
        rows->outcomes[rows->length - 1] = 0;
}

static ndice_status fill(ndice_dist *out, nd_sum *sum, ndice_roll *roll, uint64_t modulus,
                         nd_progress *progress)
{
    const nd_vertex *root = roll->evaluation.evaluator.graph.root;
    const int64_t m = period_of(root);
    ND_TRY(nd_find_sum(sum, root->operands[0], nd_roll_push(roll, progress)->evaluator));
    ND_TRY(nd_admit_step(progress, cost_of(sum, m)));
    ND_TRY(nd_cyclic_sum(&out->rows, sum, (nd_cyclic_ring){m, modulus}, progress));
    if (root->operands[1]->constant < 0)
        take_from_divisor(&out->rows, m);
    nd_poly_count_between(out->total, &out->rows, INT64_MIN, INT64_MAX);
    return NDICE_OK;
}

ndice_status nd_need_cyclic_residues(ndice_roll *roll, uint64_t modulus, nd_progress *progress)
{
    if (roll->residues_modulus == modulus)
        return NDICE_OK;
    nd_table *table = nd_table_new();
    nd_sum sum = {0};
    const ndice_status status =
        table ? fill(&table->dist, &sum, roll, modulus, progress) : NDICE_ERROR_MEMORY;
    nd_sum_release(&sum);
    nd_table_release(status == NDICE_OK ? roll->residues : table);
    ND_TRY(status);
    nd_table_finish(table);
    roll->residues = table;
    roll->residues_modulus = modulus;
    return NDICE_OK;
}
