/* From an expression and a query to a route and its cost. A job does not change once it
 * is routed, so threads share it. */
#ifndef ND_PLAN_JOB_H
#define ND_PLAN_JOB_H

#include "dist/shape.h"
#include "plan/query.h"
#include "poly/event.h"
#include "poly/stream.h"

typedef enum {
    ND_ROUTE_TABLE,       /* build the table, then read it */
    ND_ROUTE_STREAM,      /* run the recurrence as the rows are read */
    ND_ROUTE_ENCLOSE,     /* proved bounds, for a table or an event; counts only if they fail */
    ND_ROUTE_CLOSED_FORM, /* each row by itself */
    ND_ROUTE_EVENT        /* one row, by the cheapest method for its event */
} nd_route;

struct ndice_estimate {
    ndice_method method;
    nd_cost cost;
    double integer_bits; /* of the longest integer */
    double rows;
    double output_bytes;
};

typedef struct {
    const ndice_expr *expr;
    ndice_query query;
    nd_shape shape;
    bool is_surveyed; /* if not, it is only good for an event outside the shape's range */
    int64_t
        unknown_from; /* the outcome that stands for an endless roll's remainder, or INT64_MAX */
    nd_survey survey;
    nd_sum unused_scale; /* taken out of the sum when the query shows only chances */

    nd_event rows; /* the outcomes of the first and last, or an empty range; for an event, 0..0 */
    nd_stretch window; /* of the table or the event, as k */

    nd_route route;
    nd_radix radix;
    nd_table_plan table;
    nd_event_plan event;
    ndice_estimate estimate;
    double row_ns; /* for one row's text */
    unsigned threads;
} nd_job;

/* A job goes through these three in turn, and must be released even after a failure. */

/* Reduces the expression to a sum, which for pools and functions is most of the work. An endless
 * roll is followed as far as the need, or if that is NULL as far as the query needs. */
ndice_status nd_job_survey(nd_job *job, const ndice_expr *expr, const ndice_query *query,
                           const nd_need *need, nd_progress *progress);
ndice_status nd_job_route(nd_job *job, bool whole_table, ndice_ctx *ctx);
/* Admits it, and gives the progress its threads and its expected work. */
ndice_status nd_job_start(const nd_job *job, nd_progress *progress);
void nd_job_release(nd_job *job);

/* What the first two would give, with no long work. A NULL query is the whole table. */
ndice_status nd_job_estimate(ndice_estimate *out, const ndice_expr *expr, const ndice_query *query,
                             ndice_ctx *ctx);

/* The heart of the survey, for an admitted shape. */
ndice_status nd_job_find_sum(nd_job *job, nd_need need, nd_scope *scope);

/* Whether each row does its own work, with no count from the cursor. */
static inline bool nd_job_works_row_by_row(const nd_job *job)
{
    return job->route == ND_ROUTE_CLOSED_FORM || job->route == ND_ROUTE_ENCLOSE;
}

static inline bool nd_job_is_open(const nd_job *job)
{
    return job->is_surveyed && job->unknown_from < INT64_MAX;
}

/* The outcome of the remainder row: all above it are the remainder. */
static inline int64_t nd_job_bound(const nd_job *job)
{
    return ND_MIN(job->unknown_from - 1, job->query.range.at_most);
}

static inline nd_stream_spec nd_job_stream(const nd_job *job, nd_radix radix)
{
    return (nd_stream_spec){job->window.first, job->window.last, job->query.quantity, radix};
}

static inline double nd_job_total_bits(const nd_job *job)
{
    return job->survey.sum.bits + job->unused_scale.bits;
}

typedef enum {
    ND_UNCERTAIN, /* or not yet known to be either of the others */
    ND_IMPOSSIBLE_EVENT,
    ND_CERTAIN_EVENT
} nd_certainty;

/* What is known of an event without counts. For any but an impossible one, also its window as k. */
nd_certainty nd_job_classify(nd_stretch *window, const nd_job *job, nd_event event);

/* For a job that the context's method cannot do. */
ndice_status nd_refuse_method(ndice_ctx *ctx);

/* The cost of computing a total of so many bits. */
nd_cost nd_total_cost(double bits);

/* Gives a message to the one failure that the lower layers report without one. */
static inline ndice_status nd_explain(ndice_status status, ndice_ctx *ctx)
{
    return status == NDICE_ERROR_MEMORY ? ND_OUT_OF_MEMORY(ctx) : status;
}

#endif
