#include <stdlib.h>

#include "dist/dist.h"
#include "plan/job.h"

static ndice_status compute(ndice_dist *dist, const nd_job *job, ndice_ctx *ctx)
{
    ND_TRY(ndice_estimate_admit(&job->estimate, ctx));
    nd_progress progress = nd_job_progress(job, ctx);
    ND_TRY(nd_build_table(&dist->rows, &job->survey, &job->table, &progress));
    nd_dist_adopt_sum(dist, &job->survey.sum);
    return NDICE_OK;
}

ndice_status ndice_dist_new(ndice_dist **out, const ndice_expr *expr, ndice_ctx *ctx)
{
    ndice_dist *dist = *out = malloc(sizeof *dist);
    if (!dist)
        return ND_OUT_OF_MEMORY(ctx);
    nd_dist_init(dist);
    ndice_ctx fallback;
    ctx = nd_begin_job(ctx, &fallback);
    nd_job job;
    ndice_status status = nd_job_plan(&job, expr, NULL, ctx);
    if (status == NDICE_OK)
        status = compute(dist, &job, ctx);
    nd_job_release(&job);
    if (status != NDICE_OK) {
        ndice_dist_free(dist);
        *out = NULL;
    }
    return nd_explain(status, ctx);
}

static ndice_status support_by_table(nd_event *ends, uint64_t *count, const ndice_expr *expr,
                                     ndice_ctx *ctx)
{
    ndice_dist *dist = NULL;
    ND_TRY(ndice_dist_new(&dist, expr, ctx));
    *count = dist->rows.length;
    *ends = (nd_event){dist->rows.outcomes[0], dist->rows.outcomes[*count - 1]};
    ndice_dist_free(dist);
    return NDICE_OK;
}

ndice_status ndice_expr_support(int64_t *lowest, int64_t *highest, uint64_t *count,
                                const ndice_expr *expr, ndice_ctx *ctx)
{
    ndice_ctx fallback;
    ctx = nd_begin_job(ctx, &fallback);
    nd_job job;
    ndice_status status = nd_job_survey(&job, expr, &nd_default_query, ctx);
    nd_event ends = {(int64_t)job.range.low, (int64_t)job.range.high};
    const bool known = job.survey.support.count > 0;
    *count = nd_support_size(&job.survey.support, 0, job.survey.sum.degree);
    nd_job_release(&job);
    if (status == NDICE_OK && !known)
        status = support_by_table(&ends, count, expr, ctx);
    *lowest = ends.at_least;
    *highest = ends.at_most;
    return status;
}
