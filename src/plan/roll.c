/* A prepared roll. */
#include <stdlib.h>

#include "plan/job.h"

struct ndice_roll {
    const ndice_expr *expr;
    bool is_endless;
    ndice_dist *dist;
};

ndice_status ndice_roll_new(ndice_roll **out, const ndice_expr *expr, ndice_ctx *ctx)
{
    *out = malloc(sizeof **out);
    if (!*out)
        return ND_OUT_OF_MEMORY(ctx);
    nd_scope scope;
    nd_progress progress = {.ctx = ctx};
    nd_scope_init(&scope, expr, &progress);
    **out = (ndice_roll){expr, nd_shape_of(expr->root, &scope).has_endless, NULL};
    return NDICE_OK;
}

void ndice_roll_free(ndice_roll *roll)
{
    if (roll)
        ndice_dist_free(roll->dist);
    free(roll);
}

bool ndice_roll_is_endless(const ndice_roll *roll)
{
    return roll->is_endless;
}

ndice_status ndice_roll_rows(ndice_rows **out, ndice_roll *roll, const ndice_query *query,
                             ndice_ctx *ctx)
{
    return ndice_rows_new(out, roll->expr, query, ctx);
}

ndice_status ndice_roll_stats(ndice_stats **out, ndice_roll *roll, ndice_ctx *ctx)
{
    return ndice_stats_new(out, roll->expr, ctx);
}

ndice_status ndice_roll_estimate(ndice_estimate **out, ndice_roll *roll, const ndice_query *query,
                                 ndice_ctx *ctx)
{
    return ndice_estimate_new(out, roll->expr, query, ctx);
}

ndice_status ndice_roll_support(int64_t *lowest, int64_t *highest, uint64_t *count,
                                ndice_roll *roll, ndice_ctx *ctx)
{
    return ndice_expr_support(lowest, highest, count, roll->expr, ctx);
}

ndice_status ndice_roll_dist(const ndice_dist **out, ndice_roll *roll, ndice_ctx *ctx)
{
    const ndice_status status =
        roll->dist ? NDICE_OK : ndice_dist_new(&roll->dist, roll->expr, ctx);
    *out = roll->dist;
    return status;
}
