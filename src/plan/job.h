/* A job is one query on one roll, with the source that answers it and its estimate. It borrows from
 * the roll and owns nothing. It does not change once it is routed, so threads share it. */
#ifndef ND_PLAN_JOB_H
#define ND_PLAN_JOB_H

#include "plan/query.h"
#include "plan/roll.h"
#include "poly/event.h"
#include "poly/stream.h"

typedef struct nd_source nd_source;

/* The routes of a sum. */
typedef enum {
    ND_ROUTE_TABLE,       /* build the table, then read it */
    ND_ROUTE_STREAM,      /* run the recurrence as the rows are read */
    ND_ROUTE_ENCLOSE,     /* proved bounds, for a table or an event; counts only if they fail */
    ND_ROUTE_CLOSED_FORM, /* each row by itself */
    ND_ROUTE_EVENT        /* one row, by the cheapest method for its event */
} nd_route;

typedef struct {
    double rows;
    double output_bytes;
    nd_cost cost; /* with all that the roll keeps */
} nd_sizes;

/* A job is routed and admitted by figures that for some rolls are only likely. */
struct ndice_estimate {
    ndice_method method;
    nd_cost cost;
    double bytes_kept;   /* by the roll, beside that cost */
    double integer_bits; /* of the longest integer */
    double rows;
    double output_bytes;
    double bytes_to_keep; /* at most, beside that cost, in tables that are admitted as they come */
    nd_sizes most;        /* what nd_job_estimate reports: upper bounds, and a rough time */
};

static inline nd_sizes nd_planned_sizes(const ndice_estimate *estimate)
{
    const nd_cost kept = {0, estimate->bytes_kept + estimate->bytes_to_keep};
    return (nd_sizes){estimate->rows, estimate->output_bytes, nd_cost_plus(estimate->cost, kept)};
}

typedef struct {
    ndice_roll *roll;
    ndice_query query;
    const nd_source *source;

    /* Set when it is prepared. */
    nd_event ends;        /* the least and the greatest outcome */
    int64_t unknown_from; /* the least outcome of an endless roll's remainder, or INT64_MAX */
    double total_bits;    /* at most, of the total that its rows work with */
    nd_sum unused_scale;  /* left out of that total when the query shows only chances */

    /* Set when it is routed. */
    nd_event rows; /* the outcomes of the first and last, or an empty range; for an event, 0..0 */
    ndice_estimate estimate;
    nd_radix radix;        /* of the cursor's counts */
    bool works_by_bounds;  /* rounded columns need no count, unless bounds fail */
    bool works_row_by_row; /* each row does its own work, with no count from the cursor */
    bool plans_total;      /* the estimate covers it */
    double cursor_bytes;   /* held for as long as the rows are */
    double row_ns;         /* for one row's text */
    double thread_bytes;   /* the working memory of each further thread */
    unsigned threads;

    /* For the table source. */
    nd_table *kept;

    /* For the sampling source, which also has a window. */
    const nd_facts *facts;
    nd_sampling sampling; /* with the roll's chances, but its counts only if they are shown */
    size_t precision;

    /* For the sum source. */
    nd_survey survey;
    nd_stretch window; /* of the table or the event, as k */
    nd_route route;
    nd_table_plan table;
    nd_event_plan event;
} nd_job;

/* Chooses the source, prepares the job and routes it. */
ndice_status nd_job_plan(nd_job *job, ndice_roll *roll, const ndice_query *query,
                         nd_progress *progress);

/* The same in two steps, for one preparation and many queries. The source is the sum's or else the
 * table's. An endless roll is followed as far as the need. */
ndice_status nd_job_prepare(nd_job *job, ndice_roll *roll, const ndice_query *query, nd_need need,
                            nd_progress *progress);
ndice_status nd_job_route(nd_job *job, ndice_ctx *ctx);

/* Admits it, and gives the meter its threads and its expected work. */
ndice_status nd_job_start(const nd_job *job, nd_progress *progress);

/* The estimate that planning would give, with no long work. */
ndice_status nd_job_estimate(ndice_estimate *out, ndice_roll *roll, const ndice_query *query,
                             nd_progress *progress);

/* That of a job which reads a table of that size, once it has made it. */
ndice_estimate nd_estimate_of_table(const nd_job *job, nd_table_bounds table, ndice_ctx *ctx);

/* The most rows that a query takes from a table that has so many. */
double nd_rows_asked(const ndice_query *query, double rows);

/* A job's memory, with the program's own. */
double nd_with_program(double bytes);

/* Adds the program's own memory to the estimate, and chooses threads. */
void nd_job_complete(nd_job *job, ndice_ctx *ctx);

static inline bool nd_job_is_endless(const nd_job *job)
{
    return job->roll->evaluation.is_endless;
}

static inline bool nd_job_has_remainder(const nd_job *job)
{
    return job->unknown_from < INT64_MAX;
}

/* The outcome of the remainder row: all above it are the remainder. */
static inline int64_t nd_job_last_outcome(const nd_job *job)
{
    return ND_MIN(job->unknown_from - (nd_job_has_remainder(job) ? 1 : 0),
                  job->query.range.at_most);
}

static inline double nd_job_total_bits(const nd_job *job)
{
    return job->total_bits + job->unused_scale.bits;
}

typedef enum {
    ND_UNCERTAIN, /* or not yet known to be either of the others */
    ND_IMPOSSIBLE_EVENT,
    ND_CERTAIN_EVENT
} nd_certainty;

/* For a job that the context's method cannot do. */
ndice_status nd_refuse_method(ndice_ctx *ctx);

/* Whether the query could be answered by bounds alone. */
bool nd_query_allows_bounds(const ndice_query *query, const ndice_ctx *ctx);

/* Whether the evaluator's part is too short to notice, so that even an estimate may wait for it. */
bool nd_is_quick_to_evaluate(const ndice_roll *roll);

/* Whether a sum's table, if its roll had one, would be the way to answer. */
bool nd_sum_may_read_table(const ndice_roll *roll, const ndice_query *query, const ndice_ctx *ctx);

#endif
