/* The statistics of one expression, and what they share. */
#ifndef ND_PLAN_STATS_H
#define ND_PLAN_STATS_H

#include "dist/moments.h"
#include "plan/rows.h"

struct ndice_stats {
    const ndice_expr *expr;
    ndice_ctx *ctx;
    ndice_ctx fallback; /* for a caller who gave none */
    bool has_cumulants;
    nd_derivatives cumulants;
    bool has_job;
    nd_job job; /* surveyed; each question routes a copy */
};

/* Surveys the job, leaving less than `remainder` of an endless roll; NULL for the default. */
ndice_status nd_stats_survey(ndice_stats *stats, mpq_srcptr remainder);

/* Rows of the surveyed job for another query, planned but not opened. */
ndice_status nd_stats_plan(ndice_rows *rows, ndice_stats *stats, const ndice_query *query);

ndice_status nd_stats_mode(int64_t *mode, ndice_stats *stats);

#endif
