/* The rows at many outcomes. A stretch of them is read from one window of rows if that is estimated
 * to be cheaper than an event for each, and is otherwise halved. */
#include "plan/parts.h"
#include "plan/rows.h"

enum {
    /* So few outcomes do not repay two more estimates. */
    FEW_OUTCOMES = 4
};

/* What planning an event costs, beyond its estimate. */
static const double PLANNING_NS = 1000;

typedef struct {
    ndice_roll *roll;
    ndice_query query;
    const int64_t *outcomes;
    ndice_visit_fn visit;
    void *data;
    nd_parts parts;
} tour;

static ndice_query event_at(const tour *self, size_t i)
{
    ndice_query query = self->query;
    query.is_event = true;
    query.event = nd_quantity_event(query.quantity, self->outcomes[i]);
    /* No roll reaches infinity, not even an endless one. */
    if (query.event.at_least == INT64_MAX || query.event.at_most == INT64_MIN)
        query.event = (nd_event){1, 0};
    else if (self->outcomes[i] == INT64_MIN)
        query.event.at_least = INT64_MIN;
    return query;
}

static ndice_query window_of(const tour *self, size_t first, size_t end)
{
    ndice_query query = self->query;
    query.range = (nd_event){self->outcomes[first], self->outcomes[end - 1]};
    return query;
}

/* If the visitor fails by itself, it may have put its own message in the caller's context. */
static ndice_status hand_over(tour *self, size_t i, ndice_row *row)
{
    *self->parts.ctx.error = '\0';
    return self->visit(i, row, self->data);
}

static ndice_status visit_event(tour *self, size_t i)
{
    const ndice_query query = event_at(self, i);
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ND_TRY(nd_parts_begin(&self->parts, i, i + 1));
    ndice_status status = ndice_roll_rows(&rows, self->roll, &query, &self->parts.ctx);
    if (status == NDICE_OK)
        status = ndice_rows_next(&row, rows);
    if (status == NDICE_OK)
        status = hand_over(self, i, row);
    if (rows)
        self->parts.work += nd_work_done(rows->progress);
    ndice_rows_free(rows);
    return status;
}

static ndice_status visit_window(tour *self, size_t first, size_t end)
{
    const ndice_query query = window_of(self, first, end);
    ndice_rows *rows = NULL;
    ND_TRY(nd_parts_begin(&self->parts, first, end));
    ndice_status status = ndice_roll_rows(&rows, self->roll, &query, &self->parts.ctx);
    for (size_t i = first; status == NDICE_OK && i < end; i++) {
        ndice_row *row = NULL;
        status = ndice_rows_seek(&row, rows, self->outcomes[i]);
        if (status == NDICE_OK)
            status = hand_over(self, i, row);
    }
    if (rows)
        self->parts.work += rows->job.estimate.cost.nanoseconds;
    ndice_rows_free(rows);
    return status;
}

/* Infinite if the job would be refused. */
static double price(tour *self, const ndice_query *query)
{
    ndice_ctx quiet = self->parts.ctx;
    quiet.wants_likely_sizes = true;
    ndice_estimate *estimate = NULL;
    double nanoseconds = INFINITY;
    if (ndice_roll_estimate(&estimate, self->roll, query, &quiet) == NDICE_OK &&
        ndice_estimate_admit(estimate, &quiet) == NDICE_OK)
        nanoseconds = estimate->cost.nanoseconds;
    ndice_estimate_free(estimate);
    return nanoseconds;
}

static ndice_status visit_stretch(tour *self, size_t first, size_t end)
{
    if (end - first <= FEW_OUTCOMES) {
        for (size_t i = first; i < end; i++)
            ND_TRY(visit_event(self, i));
        return NDICE_OK;
    }
    const size_t middle = first + (end - first) / 2;
    if (nd_is_outcome(self->outcomes[first]) && nd_is_outcome(self->outcomes[end - 1])) {
        const ndice_query window = window_of(self, first, end);
        const ndice_query event = event_at(self, middle);
        if (price(self, &window) < (double)(end - first) * (price(self, &event) + PLANNING_NS))
            return visit_window(self, first, end);
    }
    ND_TRY(visit_stretch(self, first, middle));
    return visit_stretch(self, middle, end);
}

ndice_status ndice_roll_visit(ndice_roll *roll, const ndice_query *query, const int64_t *outcomes,
                              size_t count, ndice_visit_fn visit, void *data, ndice_ctx *ctx)
{
    for (size_t i = 1; i < count; i++)
        if (outcomes[i] < outcomes[i - 1])
            return ND_FAIL(ctx, NDICE_ERROR_INPUT, "outcomes[%zu] is less than the one before", i);
    tour self = {.roll = roll,
                 .query = query ? *query : nd_default_query,
                 .outcomes = outcomes,
                 .visit = visit,
                 .data = data};
    self.query.range = nd_default_query.range;
    self.query.shard = self.query.shard_count = 1;
    self.query.is_event = false;
    nd_parts_init(&self.parts, count, ctx);
    return nd_parts_finish(&self.parts, visit_stretch(&self, 0, count));
}
