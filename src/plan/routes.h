/* The choice of route for a surveyed sum. Each sets the job's window, route and estimate. */
#ifndef ND_PLAN_ROUTES_H
#define ND_PLAN_ROUTES_H

#include "plan/job.h"

void nd_route_whole_table(nd_job *job, ndice_ctx *ctx);
void nd_route_event(nd_job *job, ndice_ctx *ctx);
void nd_route_rows(nd_job *job, ndice_ctx *ctx);

/* The memory that the job's threads need, beyond that of one. */
double nd_threads_bytes(const nd_job *job);

#endif
