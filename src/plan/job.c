#include "plan/job.h"

#include "dist/linear.h"
#include "plan/routes.h"

/* The program itself, its libraries and its small allocations. */
static const double BASE_BYTES = 4 << 20;

/* Less work than this for each thread does not repay starting it. */
static const double THREAD_NS = 2e6;

nd_certainty nd_job_classify(nd_stretch *window, const nd_job *job, nd_event event)
{
    const nd_sum *sum = &job->survey.sum;
    if (job->range.too_far ||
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
    return ND_FAIL(
        ctx, NDICE_ERROR_NO_METHOD,
        "the method %s cannot do this: it is for fair dice, two-faced dice, and a few of any kind",
        ndice_method_name(ctx->method));
}

static ndice_status check_columns(const ndice_query *query, ndice_ctx *ctx)
{
    for (ndice_column column = 0; ndice_column_name(column); column++)
        if (nd_query_shows(query, column))
            ND_TRY(nd_check_column(column, query->style, ctx));
    return NDICE_OK;
}

static bool is_plainly_zero(const nd_job *job)
{
    const ndice_query *query = &job->query;
    return query->is_event && !nd_query_shows(query, NDICE_COLUMN_TOTAL) &&
           !nd_range_meets(job->range, query->event.at_least, query->event.at_most);
}

static ndice_status find_sum(nd_job *job, ndice_ctx *ctx)
{
    if (job->range.too_far && is_plainly_zero(job))
        return NDICE_OK;
    ND_TRY(nd_range_admit(job->range, job->expr, ctx));
    ND_TRY(nd_linearise(&job->survey.sum, job->expr->root, (int64_t)job->range.low));
    if (!nd_query_needs_counts(&job->query))
        nd_sum_take_scale(&job->unused_scale, &job->survey.sum);
    return nd_survey_complete(&job->survey);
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

ndice_status nd_job_survey(nd_job *job, const ndice_expr *expr, const ndice_query *query,
                           ndice_ctx *ctx)
{
    *job = (nd_job){.expr = expr, .query = *query};
    ND_TRY(check_columns(query, ctx));
    job->range = nd_range_of(expr->root);
    return nd_explain(find_sum(job, ctx), ctx);
}

ndice_status nd_job_plan(nd_job *job, const ndice_expr *expr, const ndice_query *query,
                         ndice_ctx *ctx)
{
    ND_TRY(nd_job_survey(job, expr, query ? query : &nd_default_query, ctx));
    if (!query)
        nd_route_whole_table(job, ctx);
    else if (query->is_event)
        nd_route_event(job, ctx);
    else
        nd_route_rows(job, ctx);
    if (!nd_is_possible(job->estimate.cost))
        return nd_refuse_method(ctx);
    /* A small job's limit is not spent on the program around it. */
    job->estimate.cost.bytes += fmin(BASE_BYTES, job->estimate.cost.bytes);
    choose_threads(job, ctx);
    return NDICE_OK;
}

void nd_job_release(nd_job *job)
{
    nd_survey_release(&job->survey);
    nd_sum_release(&job->unused_scale);
}
