#include <stdlib.h>

#include "dist/dist.h"
#include "plan/job.h"

static ndice_status compute(ndice_dist *dist, const nd_job *job, ndice_ctx *ctx)
{
    ND_TRY(nd_admit(job->cost, ctx));
    nd_progress progress = {.ctx = ctx, .expected = job->cost.nanoseconds};
    ND_TRY(nd_build_table(&dist->rows, &job->sum, &job->table, &progress));
    nd_dist_adopt_sum(dist, &job->sum);
    return NDICE_OK;
}

ndice_status ndice_dist_new(ndice_dist **out, const ndice_expr *expr, ndice_ctx *ctx)
{
    ndice_dist *dist = *out = malloc(sizeof *dist);
    if (!dist)
        return ND_OUT_OF_MEMORY(ctx);
    nd_dist_init(dist);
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
