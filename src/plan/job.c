#include "plan/job.h"

#include "plan/routes.h"
#include "plan/text_cost.h"

/* The program itself, its libraries, its small allocations, and the rest of a last huge page. */
static const double BASE_BYTES = 8 << 20;

/* Less work than this for each thread does not repay starting it. */
static const double THREAD_NS = 2e6;

/* Pools and functions are worked out before the route is chosen. An estimate does that only if it
 * is this quick, and otherwise goes by the tree. */
static const double PREVIEW_SECONDS = 0.05;

nd_certainty nd_job_classify(nd_stretch *window, const nd_job *job, nd_event event)
{
    const nd_sum *sum = &job->survey.sum;
    if (!job->is_surveyed ||
        !nd_sum_window(&window->first, &window->last, sum, event.at_least, event.at_most) ||
        nd_support_next(&job->survey.support, window->first) > window->last)
        return ND_IMPOSSIBLE_EVENT;
    return window->first == 0 && window->last == sum->degree ? ND_CERTAIN_EVENT : ND_UNCERTAIN;
}

nd_cost nd_total_cost(double bits)
{
    const double limbs = nd_limbs_for(bits);
    return (nd_cost){nd_product_ns(limbs, limbs), ND_PRODUCT_PEAK * nd_integer_bytes(bits)};
}

ndice_status nd_refuse_method(ndice_ctx *ctx)
{
    if (ctx->method == NDICE_METHOD_ENCLOSE)
        return ND_FAIL(
            ctx, NDICE_ERROR_NO_METHOD,
            "the method enclose is for the rounded columns of sums, and cannot be checked");
    return ND_FAIL(ctx, NDICE_ERROR_NO_METHOD,
                   "the method %s cannot do this: it is for fair dice, two-faced dice, and a few "
                   "of any kind",
                   ndice_method_name(ctx->method));
}

static ndice_status check_query(const nd_job *job, ndice_ctx *ctx)
{
    const ndice_query *query = &job->query;
    for (ndice_column column = 0; ndice_column_name(column); column++)
        if (nd_query_shows(query, column))
            ND_TRY(nd_check_column(column, query->style, ctx));
    if (job->shape.has_endless && query->columns != 0 && nd_query_needs_counts(query))
        return ND_FAIL(ctx, NDICE_ERROR_NO_METHOD,
                       "an endless explosion has chances, but no count or total; cap it, as in "
                       "explode(d6,20)");
    if (job->shape.has_operations && !nd_allows(ctx, NDICE_METHOD_CONVOLVE))
        return ND_FAIL(ctx, NDICE_ERROR_NO_METHOD, "the method %s is for sums of plain dice only",
                       ndice_method_name(ctx->method));
    return NDICE_OK;
}

static bool is_plainly_zero(const nd_job *job)
{
    const ndice_query *query = &job->query;
    return query->is_event && !nd_query_shows(query, NDICE_COLUMN_TOTAL) &&
           !job->shape.has_endless &&
           !nd_range_meets(job->shape.range, query->event.at_least, query->event.at_most);
}

static void estimate_by_shape(nd_job *job)
{
    const nd_shape *shape = &job->shape;
    const double rows = job->query.is_event ? 1 : shape->rows;
    const nd_text_size size = {shape->bits, shape->bits, ND_BINARY};
    nd_cost text = nd_row_text_cost(&job->query, size);
    text.nanoseconds *= rows;
    /* The finished table is held again as a die, and as that die's mirror image. */
    text.bytes += 2 * nd_table_bytes(shape->rows, shape->bits);
    job->estimate =
        (ndice_estimate){NDICE_METHOD_CONVOLVE, nd_cost_plus(nd_shape_table_cost(shape), text),
                         shape->bits, rows, rows * nd_row_text_bytes(&job->query, size)};
}

/* Within the preview's limit. Past it, the job is left unsurveyed, with the tree's estimate. */
static ndice_status preview(nd_job *job, nd_need need, nd_scope *scope)
{
    nd_progress *progress = scope->progress;
    ndice_ctx *ctx = progress->ctx;
    const double max_work = ctx->max_work;
    ctx->max_work = PREVIEW_SECONDS;
    const ndice_status status = nd_job_find_sum(job, need, scope);
    ctx->max_work = max_work;
    if (status != NDICE_ERROR_LIMIT)
        return status;
    job->shape = nd_shape_of(job->expr->root, scope);
    estimate_by_shape(job);
    return nd_shape_admit(&job->shape, job->expr, ctx);
}

static ndice_status survey(nd_job *job, nd_need need, bool estimate_only, nd_progress *progress)
{
    nd_scope scope;
    nd_scope_init(&scope, job->expr, progress);
    job->shape = nd_shape_of(job->expr->root, &scope);
    ND_TRY(check_query(job, progress->ctx));
    const bool is_zero = is_plainly_zero(job);
    const ndice_status admitted = nd_shape_admit(&job->shape, job->expr, progress->ctx);
    if (admitted != NDICE_OK)
        return is_zero ? NDICE_OK : admitted;
    if (!job->shape.has_operations)
        return nd_job_find_sum(job, need, &scope);
    ND_TRY(preview(job, need, &scope));
    if (job->is_surveyed || is_zero || estimate_only)
        return NDICE_OK;
    ND_TRY(ndice_estimate_admit(&job->estimate, progress->ctx));
    return nd_job_find_sum(job, need, &scope);
}

ndice_status nd_job_survey(nd_job *job, const ndice_expr *expr, const ndice_query *query,
                           const nd_need *need, nd_progress *progress)
{
    *job = (nd_job){.expr = expr, .query = *query};
    nd_default_remainder storage;
    const nd_need wanted = need ? *need : nd_query_need(query, &storage);
    return nd_explain(survey(job, wanted, false, progress), progress->ctx);
}

static void choose_threads(nd_job *job, ndice_ctx *ctx)
{
    const nd_cost alone = job->estimate.cost;
    job->threads = (unsigned)fmax(fmin(ctx->threads, alone.nanoseconds / THREAD_NS), 1);
    for (; job->threads > 1; job->threads /= 2) {
        const nd_cost together = {alone.nanoseconds, alone.bytes + nd_threads_bytes(job)};
        if (nd_is_affordable(together, ctx) || !nd_is_affordable(alone, ctx)) {
            job->estimate.cost = together;
            return;
        }
    }
}

ndice_status nd_job_route(nd_job *job, bool whole_table, ndice_ctx *ctx)
{
    if (whole_table)
        nd_route_whole_table(job, ctx);
    else if (job->query.is_event)
        nd_route_event(job, ctx);
    else
        nd_route_rows(job, ctx);
    if (!nd_is_possible(job->estimate.cost) || (whole_table && ctx->method == NDICE_METHOD_ENCLOSE))
        return nd_refuse_method(ctx);
    /* A small job's limit is not spent on the program around it. */
    job->estimate.cost.bytes += fmin(BASE_BYTES, job->estimate.cost.bytes);
    choose_threads(job, ctx);
    return NDICE_OK;
}

ndice_status nd_job_estimate(ndice_estimate *out, const ndice_expr *expr, const ndice_query *query,
                             ndice_ctx *ctx)
{
    nd_job job = {.expr = expr, .query = query ? *query : nd_default_query};
    nd_default_remainder storage;
    nd_progress progress = {.ctx = ctx, .threads = 1, .is_silent = true};
    ndice_status status =
        nd_explain(survey(&job, nd_query_need(&job.query, &storage), true, &progress), ctx);
    if (status == NDICE_OK && (job.is_surveyed || is_plainly_zero(&job)))
        status = nd_job_route(&job, !query, ctx);
    *out = job.estimate;
    nd_job_release(&job);
    return status;
}

ndice_status nd_job_start(const nd_job *job, nd_progress *progress)
{
    progress->threads = job->threads;
    nd_progress_expect(progress, job->estimate.cost.nanoseconds);
    return ndice_estimate_admit(&job->estimate, progress->ctx);
}

void nd_job_release(nd_job *job)
{
    nd_survey_release(&job->survey);
    nd_sum_release(&job->unused_scale);
}
