/* The calls that answer from the whole table. */
#include "plan/whole_table.h"

#include <stdlib.h>

#include "plan/joint.h"
#include "plan/routes.h"
#include "plan/source.h"

/* The most that a roll spends on a table that nobody asked for. */
static const double MAX_UNASKED_BYTES = 64 << 20;

static ndice_status prepare(nd_job *job, ndice_roll *roll, nd_progress *progress)
{
    ND_TRY(nd_require_one_outcome(roll, "this call has one; use ndice_roll_joint_rows",
                                  progress->ctx));
    nd_default_remainder storage;
    const nd_need need = nd_query_need(&nd_default_query, &storage);
    return nd_job_prepare(job, roll, &nd_default_query, need, progress);
}

static void price_whole_sum(nd_job *job, ndice_ctx *ctx)
{
    nd_route_whole_table(job, ctx);
    job->thread_bytes = nd_thread_bytes(job);
    nd_job_complete(job, ctx);
}

ndice_status nd_plan_whole_sum(nd_job *job, ndice_roll *roll, nd_progress *progress)
{
    ndice_ctx *ctx = progress->ctx;
    ND_TRY(prepare(job, roll, progress));
    price_whole_sum(job, ctx);
    return nd_is_possible(job->estimate.cost) && ctx->method != NDICE_METHOD_ENCLOSE
               ? NDICE_OK
               : nd_refuse_method(ctx);
}

static ndice_status build_whole_sum(const nd_job *job, nd_progress *progress)
{
    const nd_sum *sum = &job->survey.sum;
    ND_TRY(nd_job_start(job, progress));
    nd_table *table = nd_table_new();
    const ndice_status status =
        table ? nd_build_table(&table->dist.rows, &job->survey, &job->table, progress)
              : NDICE_ERROR_MEMORY;
    if (status != NDICE_OK) {
        nd_table_release(table);
        return nd_explain(status, progress->ctx);
    }
    nd_poly_place(&table->dist.rows, sum->offset, sum->stride);
    nd_sum_total(table->dist.total, sum);
    nd_sum_primes(table->dist.primes, sum);
    nd_roll_keep(job->roll, table, progress);
    return NDICE_OK;
}

ndice_status nd_keep_table_if_due(ndice_roll *roll, const ndice_query *query, nd_progress *progress)
{
    if (roll->table || !roll->has_survey || roll->spent_ns <= roll->table_ns ||
        !nd_sum_may_read_table(roll, query, progress->ctx))
        return NDICE_OK;
    nd_job job;
    ND_TRY(prepare(&job, roll, progress));
    price_whole_sum(&job, progress->ctx);
    const nd_cost cost = job.estimate.cost;
    roll->table_ns = cost.bytes <= MAX_UNASKED_BYTES ? cost.nanoseconds : INFINITY;
    /* It must leave most of either limit to the questions. */
    if (roll->spent_ns < roll->table_ns ||
        !nd_step_fits(progress, (nd_cost){4 * cost.nanoseconds, 4 * cost.bytes}))
        return NDICE_OK;
    return build_whole_sum(&job, progress);
}

/* Gives the roll its table. An endless one is cut where its rows end by default. */
static ndice_status find_table(ndice_roll *roll, nd_progress *progress)
{
    nd_job job;
    if (progress->ctx->method == NDICE_METHOD_ENCLOSE)
        return nd_refuse_method(progress->ctx);
    if (roll->evaluation.is_sum) {
        if (roll->table)
            return NDICE_OK;
        ND_TRY(nd_plan_whole_sum(&job, roll, progress));
        return build_whole_sum(&job, progress);
    }
    /* Cutting changes the table, so rows that still read the last one are left with it. */
    if (roll->table && roll->table->users > 1 && roll->evaluation.is_endless)
        nd_roll_drop_table(roll, progress);
    ND_TRY(prepare(&job, roll, progress));
    if (!nd_job_has_remainder(&job))
        return NDICE_OK;
    const ndice_status status = nd_table_cut(roll->table, job.unknown_from, progress);
    if (status != NDICE_OK)
        nd_roll_drop_table(roll, progress);
    return nd_explain(status, progress->ctx);
}

ndice_status ndice_roll_dist(const ndice_dist **out, ndice_roll *roll, ndice_ctx *ctx)
{
    *out = NULL;
    ndice_ctx fallback;
    ND_TRY(nd_roll_for(&roll, ctx));
    if (!roll->published) {
        nd_progress progress = nd_roll_meter(roll, nd_begin_job(ctx, &fallback));
        ND_TRY(find_table(roll, &progress));
        roll->published = nd_table_share(roll->table);
    }
    *out = &roll->published->dist;
    return NDICE_OK;
}

ndice_status ndice_dist_new(ndice_dist **out, const ndice_expr *expr, ndice_ctx *ctx)
{
    *out = NULL;
    ndice_roll *roll = NULL;
    ND_TRY(ndice_roll_new(&roll, expr, ctx));
    ndice_ctx fallback;
    nd_progress progress = nd_roll_meter(roll, nd_begin_job(ctx, &fallback));
    ndice_status status = find_table(roll, &progress);
    if (status == NDICE_OK && (*out = malloc(sizeof **out)) == NULL)
        status = ND_OUT_OF_MEMORY(ctx);
    if (status == NDICE_OK) {
        nd_dist_init(*out);
        nd_dist_swap(*out, &roll->table->dist);
    }
    ndice_roll_free(roll);
    return status;
}

ndice_status ndice_roll_support(int64_t *lowest, int64_t *highest, uint64_t *count,
                                ndice_roll *roll, ndice_ctx *ctx)
{
    *lowest = *highest = 0;
    *count = 0;
    ndice_ctx fallback;
    ND_TRY(nd_roll_for(&roll, ctx));
    nd_progress progress = nd_roll_meter(roll, nd_begin_job(ctx, &fallback));
    const nd_facts *facts = nd_roll_sampling(roll, progress.ctx);
    ND_TRY(nd_explain(nd_push_finish(&roll->push, NDICE_OK), progress.ctx));
    if (facts) {
        const nd_stretch all = nd_sampling_outcomes(&facts->sampling);
        *lowest = nd_sampling_outcome(&facts->sampling, all.first);
        *highest = nd_sampling_outcome(&facts->sampling, all.last);
        *count = all.last == ND_NO_END ? UINT64_MAX : all.last - all.first + 1;
        return NDICE_OK;
    }
    nd_job job;
    ND_TRY(prepare(&job, roll, &progress));
    *lowest = job.ends.at_least;
    *highest = nd_job_has_remainder(&job) ? INT64_MAX : job.ends.at_most;
    if (nd_job_has_remainder(&job)) {
        *count = UINT64_MAX;
    } else if (job.survey.support.count > 0) {
        *count = nd_support_size(&job.survey.support, 0, job.survey.sum.degree);
    } else {
        if (!roll->table)
            ND_TRY(find_table(roll, &progress));
        *count = ndice_dist_size(&roll->table->dist);
    }
    return NDICE_OK;
}

ndice_status ndice_expr_support(int64_t *lowest, int64_t *highest, uint64_t *count,
                                const ndice_expr *expr, ndice_ctx *ctx)
{
    ndice_roll *roll = NULL;
    ND_TRY(ndice_roll_new(&roll, expr, ctx));
    const ndice_status status = ndice_roll_support(lowest, highest, count, roll, ctx);
    ndice_roll_free(roll);
    return status;
}
