/* The one place where `plan` calls the evaluator for sums and tables. */
#include "plan/evaluation.h"

#include "number/reduce.h"

/* An endless roll's size is found only by following it. */
static const double FOLLOWED_SECONDS = 0.05;

static bool is_sum(const nd_node *node)
{
    return node->kind == ND_NODE_SUM || node->kind == ND_NODE_NEGATE ||
           node->kind == ND_NODE_INDEXED || node->kind == ND_NODE_DICE ||
           (node->kind == ND_NODE_PRODUCT &&
            !(node->child->has_dice && node->child->next->has_dice)) ||
           (node->kind == ND_NODE_COPIES && !node->child->has_dice) ||
           (node->kind == ND_NODE_POOL && !node->pool.keeps);
}

ndice_status nd_evaluation_init(nd_evaluation *evaluation, const ndice_expr *expr, ndice_ctx *ctx)
{
    nd_progress progress = {.ctx = ctx};
    nd_scope scope;
    nd_scope_init(&scope, expr, &progress);
    const nd_shape shape = nd_shape_of(expr->root, &scope);
    *evaluation =
        (nd_evaluation){expr, shape.has_endless,
                        !shape.has_endless && (!shape.has_operations || is_sum(expr->root)),
                        shape.has_operations, shape};
    return NDICE_OK;
}

void nd_evaluation_release(nd_evaluation *evaluation)
{
    *evaluation = (nd_evaluation){0};
}

double nd_evaluation_bytes(const nd_evaluation *evaluation)
{
    return sizeof *evaluation;
}

ndice_status nd_evaluation_admit(const nd_evaluation *evaluation, ndice_ctx *ctx)
{
    return nd_shape_admit(&evaluation->shape, evaluation->expr, ctx);
}

bool nd_evaluation_excludes(const nd_evaluation *evaluation, nd_event event)
{
    return !evaluation->is_endless &&
           !nd_range_meets(evaluation->shape.range, event.at_least, event.at_most);
}

nd_cost nd_evaluation_cost(const nd_evaluation *evaluation)
{
    return evaluation->has_operations ? evaluation->shape.terms_cost : (nd_cost){0, 0};
}

static nd_need effective_need(const nd_evaluation *evaluation, nd_need need)
{
    return evaluation->shape.is_unbounded ? need : (nd_need){INT64_MAX, NULL};
}

ndice_status nd_evaluation_bounds(nd_table_bounds *out, nd_evaluation *evaluation, nd_need need,
                                  nd_progress *progress)
{
    nd_shape shape = evaluation->shape;
    if (evaluation->is_endless) {
        ndice_ctx brief = *progress->ctx;
        brief.max_work = FOLLOWED_SECONDS;
        nd_progress silent = {.ctx = &brief, .is_silent = true};
        nd_scope scope;
        nd_scope_init(&scope, evaluation->expr, &silent);
        ndice_dist table;
        nd_dist_init(&table);
        const ndice_status status = nd_evaluate_enough(&table, evaluation->expr->root, ND_USE_ONCE,
                                                       effective_need(evaluation, need), &scope);
        nd_dist_clear(&table);
        if (status != NDICE_OK && status != NDICE_ERROR_LIMIT) {
            brief.max_work = progress->ctx->max_work;
            *progress->ctx = brief;
            return status;
        }
        shape = nd_shape_of(evaluation->expr->root, &scope);
        ND_TRY(nd_shape_admit(&shape, evaluation->expr, progress->ctx));
    }
    *out = (nd_table_bounds){shape.rows, shape.bits, nd_shape_table_cost(&shape)};
    return NDICE_OK;
}

static ndice_status begin(nd_scope *scope, const nd_evaluation *evaluation, nd_progress *progress)
{
    nd_scope_init(scope, evaluation->expr, progress);
    nd_progress_expect(progress, nd_evaluation_cost(evaluation).nanoseconds);
    return nd_admit_step(progress, nd_evaluation_cost(evaluation));
}

ndice_status nd_evaluation_sum(nd_sum *out, nd_evaluation *evaluation, nd_progress *progress)
{
    nd_scope scope;
    ND_TRY(begin(&scope, evaluation, progress));
    nd_terms terms = nd_evaluated_terms(&scope);
    const ndice_status status = nd_gather(&terms, evaluation->expr->root, ND_USE_ONCE);
    *out = terms.sum;
    if (status == NDICE_OK)
        nd_sum_settle(out, (int64_t)terms.lowest);
    return status;
}

ndice_status nd_evaluation_table(ndice_dist *out, nd_evaluation *evaluation, nd_need need,
                                 nd_progress *progress)
{
    const nd_node *root = evaluation->expr->root;
    nd_scope scope;
    if (evaluation->is_endless) {
        nd_scope_init(&scope, evaluation->expr, progress);
        return nd_evaluate_enough(out, root, ND_USE_ONCE, effective_need(evaluation, need), &scope);
    }
    ND_TRY(begin(&scope, evaluation, progress));
    return nd_evaluate(out, root, &scope);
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
