/* The choice of route for a surveyed sum. Each sets the job's window, route and estimate. */
#ifndef ND_PLAN_ROUTES_H
#define ND_PLAN_ROUTES_H

#include "plan/job.h"

void nd_route_whole_table(nd_job *job, ndice_ctx *ctx);
void nd_route_event(nd_job *job, ndice_ctx *ctx);
void nd_route_rows(nd_job *job, ndice_ctx *ctx);

/* For a routed job, the working memory of each further thread. */
double nd_thread_bytes(const nd_job *job);

/* What is known of an event without counts. For any but an impossible one, also its window as k. */
nd_certainty nd_sum_classify(nd_stretch *window, const nd_survey *survey, nd_event event);

static inline nd_stream_spec nd_job_stream(const nd_job *job, nd_radix radix)
{
    return (nd_stream_spec){job->window.first, job->window.last, job->query.quantity, radix};
}

#endif
