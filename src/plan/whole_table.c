/* The calls that answer from the whole table. */
#include <stdlib.h>

#include "plan/job.h"

static ndice_status compute(ndice_dist *dist, nd_job *job, nd_progress *progress)
{
    const nd_sum *sum = &job->survey.sum;
    ND_TRY(nd_job_route(job, true, progress->ctx));
    ND_TRY(nd_job_start(job, progress));
    ND_TRY(nd_build_table(&dist->rows, &job->survey, &job->table, progress));
    nd_poly_place(&dist->rows, sum->offset, sum->stride);
    nd_sum_total(dist->total, sum);
    nd_sum_primes(dist->primes, sum);
    dist->is_open = nd_job_is_open(job);
    dist->hides_counts = job->shape.has_endless;
    return NDICE_OK;
}

ndice_status ndice_dist_new(ndice_dist **out, const ndice_expr *expr, ndice_ctx *ctx)
{
    ndice_dist *dist = *out = malloc(sizeof *dist);
    if (!dist)
        return ND_OUT_OF_MEMORY(ctx);
    nd_dist_init(dist);
    ndice_ctx fallback;
    nd_progress progress = {.ctx = nd_begin_job(ctx, &fallback)};
    nd_job job;
    ndice_status status = nd_job_survey(&job, expr, &nd_default_query, NULL, &progress);
    if (status == NDICE_OK)
        status = compute(dist, &job, &progress);
    nd_job_release(&job);
    if (status != NDICE_OK) {
        ndice_dist_free(dist);
        *out = NULL;
    }
    return nd_explain(status, ctx);
}

ndice_status ndice_expr_support(int64_t *lowest, int64_t *highest, uint64_t *count,
                                const ndice_expr *expr, ndice_ctx *ctx)
{
    ndice_ctx fallback;
    nd_progress progress = {.ctx = nd_begin_job(ctx, &fallback)};
    nd_job job;
    ndice_status status = nd_job_survey(&job, expr, &nd_default_query, NULL, &progress);
    const nd_sum *sum = &job.survey.sum;
    const bool is_open = nd_job_is_open(&job);
    *lowest = sum->offset;
    *highest = is_open ? INT64_MAX : nd_sum_outcome(sum, sum->degree);
    *count = is_open ? UINT64_MAX : nd_support_size(&job.survey.support, 0, sum->degree);
    if (status == NDICE_OK && !is_open && job.survey.support.count == 0) {
        ndice_dist table;
        nd_dist_init(&table);
        status = compute(&table, &job, &progress);
        *count = table.rows.length;
        nd_dist_clear(&table);
    }
    nd_job_release(&job);
    return nd_explain(status, ctx);
}
