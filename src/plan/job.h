/* From an expression and a query to a route and its cost. A job computes no counts, and does not
 * change once planned, so threads share it. */
#ifndef ND_PLAN_JOB_H
#define ND_PLAN_JOB_H

#include "dist/range.h"
#include "plan/query.h"
#include "poly/table.h"

typedef enum {
    ND_ROUTE_TABLE,       /* build the table, then read it */
    ND_ROUTE_STREAM,      /* run the recurrence as the rows are read */
    ND_ROUTE_CLOSED_FORM, /* each row by itself */
    ND_ROUTE_EVENT        /* one row, by the cheapest method for its event */
} nd_route;

typedef struct {
    const ndice_expr *expr;
    ndice_query query;
    nd_range range; /* past the limit only for an event outside it; the sum is then empty */
    nd_sum sum;
    nd_support support;

    bool has_rows;
    uint64_t first; /* the window of a table, as k */
    uint64_t last;

    nd_route route;
    nd_table_plan table;
    ndice_method method;
    nd_cost cost;
    double rows;
    double output_bytes;
} nd_job;

/* A NULL query plans the whole table. The job must be released even after a failure. */
ndice_status nd_job_plan(nd_job *job, const ndice_expr *expr, const ndice_query *query,
                         ndice_ctx *ctx);
void nd_job_release(nd_job *job);

typedef enum {
    ND_UNCERTAIN, /* or not yet known to be either of the others */
    ND_IMPOSSIBLE_EVENT,
    ND_CERTAIN_EVENT
} nd_certainty;

/* What is known of an event without counts. For any but an impossible one, also its window as k. */
nd_certainty nd_job_classify(uint64_t *first, uint64_t *last, const nd_job *job, nd_event event);

/* The cost of the total alone. */
nd_cost nd_job_total_cost(const nd_job *job);

/* Gives a message to the one failure that the lower layers report without one. */
static inline ndice_status nd_explain(ndice_status status, ndice_ctx *ctx)
{
    return status == NDICE_ERROR_MEMORY ? ND_OUT_OF_MEMORY(ctx) : status;
}

#endif
