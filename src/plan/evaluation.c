/* The one place where `plan` calls the evaluator for sums and tables. */
#include "plan/evaluation.h"

#include "dist/operation.h"
#include "dist/play/chain.h"
#include "number/reduce.h"
#include "plan/joint.h"

ndice_status nd_evaluation_init(nd_evaluation *evaluation, const ndice_expr *expr, ndice_ctx *ctx)
{
    nd_progress progress = {.ctx = ctx};
    *evaluation = (nd_evaluation){.expr = expr, .width = ndice_expr_width(expr)};
    nd_evaluator *evaluator = &evaluation->evaluator;
    evaluator->graph.limits = ctx;
    ND_TRY(nd_graph_from_expr(&evaluator->graph, expr));
    evaluator->bytes = nd_graph_bytes(&evaluator->graph);
    evaluator->progress = &progress;
    const ndice_status status = nd_survey_loops(ND_GLANCE, evaluator);
    nd_evaluation_describe(evaluation, ctx);
    return nd_explain(status, ctx);
}

void nd_evaluation_describe(nd_evaluation *evaluation, ndice_ctx *ctx)
{
    nd_progress progress = {.ctx = ctx};
    nd_evaluator *evaluator = &evaluation->evaluator;
    const nd_vertex *root = evaluator->graph.root;
    evaluator->progress = &progress;
    evaluation->bound = nd_bound_of_terms(root, evaluator);
    evaluator->progress = NULL;
    evaluation->is_endless = root->has_endless;
    evaluation->has_operations = evaluation->bound.has_operations;
    evaluation->is_sum =
        evaluation->width == 1 && !root->has_endless && !nd_bound_is_one_table(&evaluation->bound);
}

void nd_evaluation_release(nd_evaluation *evaluation)
{
    nd_evaluator_release(&evaluation->evaluator);
}

double nd_evaluation_bytes(const nd_evaluation *evaluation)
{
    return evaluation->evaluator.bytes;
}

/* The outcomes of operations are checked again as they are worked out, from their real ranges. */
ndice_status nd_evaluation_admit(const nd_evaluation *evaluation, ndice_ctx *ctx)
{
    const nd_bound *bound = &evaluation->bound;
    return bound->too_far && bound->has_operations ? NDICE_OK
                                                   : nd_bound_admit(bound, evaluation->expr, ctx);
}

bool nd_evaluation_excludes(const nd_evaluation *evaluation, nd_event event)
{
    return !evaluation->is_endless && !evaluation->evaluator.graph.root->has_given &&
           !nd_range_meets(evaluation->bound.range, event.at_least, event.at_most);
}

nd_cost nd_evaluation_cost(const nd_evaluation *evaluation)
{
    if (!evaluation->has_operations)
        return (nd_cost){0, 0};
    return evaluation->bound.too_far ? (nd_cost){INFINITY, INFINITY} : evaluation->bound.terms_cost;
}

static nd_need effective_need(const nd_evaluation *evaluation, nd_need need)
{
    return evaluation->bound.is_unbounded ? need : ND_NEED_ALL;
}

ndice_status nd_evaluation_bounds(nd_table_bounds *out, nd_evaluation *evaluation, nd_need need,
                                  nd_progress *progress)
{
    nd_evaluator *evaluator = &evaluation->evaluator;
    evaluator->progress = progress;
    if (evaluator->loops.boundless && evaluation->bound.is_unbounded && need.remainder)
        return nd_refuse_boundless(evaluator);
    const nd_bound bound =
        nd_bound_for_need(evaluator->graph.root, effective_need(evaluation, need), evaluator);
    *out = (nd_table_bounds){bound.rows, bound.bits, bound.cost};
    if (evaluation->width > 1)
        out->cost = nd_cost_plus(out->cost, nd_ordering_cost(bound.rows, evaluation->width));
    return nd_bound_admit(&bound, evaluator->graph.expr, progress->ctx);
}

ndice_status nd_evaluation_sum(nd_sum *out, nd_evaluation *evaluation, nd_progress *progress)
{
    evaluation->evaluator.progress = progress;
    return nd_find_sum(out, evaluation->evaluator.graph.root, &evaluation->evaluator);
}

ndice_status nd_evaluation_table(ndice_dist *out, nd_evaluation *evaluation, nd_need need,
                                 nd_progress *progress)
{
    evaluation->evaluator.progress = progress;
    return nd_find_table(out, evaluation->evaluator.graph.root, need, &evaluation->evaluator);
}

bool nd_evaluation_cut(int64_t *unknown_from, const nd_evaluation *evaluation,
                       const ndice_dist *table, nd_need need)
{
    *unknown_from = nd_dist_unknown_from(table);
    if (*unknown_from == INT64_MAX)
        return true;
    need = effective_need(evaluation, need);
    mpz_srcptr left = table->rows.counts[table->rows.length - 1];
    if (*unknown_from <= need.exact_through ||
        (need.remainder && nd_compare_ratio(left, table->total, need.remainder) >= 0))
        return false;
    const int64_t last = need.remainder ? nd_dist_last_before(table, need.remainder) : INT64_MIN;
    *unknown_from = ND_MAX(ND_MAX(last, need.exact_through), nd_dist_lowest(table) - 1) + 1;
    return true;
}
