#include <stdlib.h>

#include "plan/job.h"

ndice_status ndice_estimate_new(ndice_estimate **out, const ndice_expr *expr,
                                const ndice_query *query, ndice_ctx *ctx)
{
    *out = NULL;
    ndice_ctx fallback;
    ndice_estimate estimate;
    ND_TRY(nd_job_estimate(&estimate, expr, query, nd_begin_job(ctx, &fallback)));
    *out = malloc(sizeof **out);
    if (!*out)
        return ND_OUT_OF_MEMORY(ctx);
    **out = estimate;
    return NDICE_OK;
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
    return estimate->rows;
}

double ndice_estimate_output_bytes(const ndice_estimate *estimate)
{
    return estimate->output_bytes;
}

double ndice_estimate_memory_bytes(const ndice_estimate *estimate)
{
    return estimate->cost.bytes;
}

double ndice_estimate_work_seconds(const ndice_estimate *estimate)
{
    return estimate->cost.nanoseconds * 1e-9;
}

ndice_status ndice_estimate_admit(const ndice_estimate *estimate, ndice_ctx *ctx)
{
    ND_TRY(nd_admit(estimate->cost, ctx));
    return nd_admit_integer(estimate->integer_bits, ctx);
}
