/* The calls that estimate a job, and read the estimate. */
#include <stdlib.h>

#include "plan/job.h"

ndice_status ndice_roll_estimate(ndice_estimate **out, ndice_roll *roll, const ndice_query *query,
                                 ndice_ctx *ctx)
{
    *out = NULL;
    ND_TRY(nd_roll_for(&roll, ctx));
    ndice_ctx fallback;
    ctx = nd_begin_job(ctx, &fallback);
    nd_progress progress = nd_roll_meter(roll, ctx);
    progress.is_silent = true;
    ndice_estimate estimate;
    ND_TRY(nd_job_estimate(&estimate, roll, query, &progress));
    *out = malloc(sizeof **out);
    if (!*out)
        return ND_OUT_OF_MEMORY(ctx);
    **out = estimate;
    return NDICE_OK;
}

ndice_status ndice_estimate_new(ndice_estimate **out, const ndice_expr *expr,
                                const ndice_query *query, ndice_ctx *ctx)
{
    *out = NULL;
    ndice_roll *roll = NULL;
    ND_TRY(ndice_roll_new(&roll, expr, ctx));
    const ndice_status status = ndice_roll_estimate(out, roll, query, ctx);
    ndice_roll_free(roll);
    return status;
}

void ndice_estimate_free(ndice_estimate *estimate)
{
    free(estimate);
}

ndice_method ndice_estimate_method(const ndice_estimate *estimate)
{
    return estimate->method;
}

double ndice_estimate_rows(const ndice_estimate *estimate)
{
    return estimate->most.rows;
}

double ndice_estimate_output_bytes(const ndice_estimate *estimate)
{
    return estimate->most.output_bytes;
}

double ndice_estimate_memory_bytes(const ndice_estimate *estimate)
{
    return estimate->most.cost.bytes;
}

double ndice_estimate_work_seconds(const ndice_estimate *estimate)
{
    return estimate->most.cost.nanoseconds * 1e-9;
}

ndice_status ndice_estimate_admit(const ndice_estimate *estimate, ndice_ctx *ctx)
{
    ND_TRY(nd_admit(nd_cost_plus(estimate->cost, (nd_cost){0, estimate->bytes_kept}), ctx));
    return nd_admit_integer(estimate->integer_bits, ctx);
}
