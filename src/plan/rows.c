/* The calls that start a query's rows and move through them. */
#include "plan/rows.h"

#include <stdlib.h>

#include "plan/joint.h"
#include "plan/whole_table.h"

/* What planning one more question of a sum costs, beyond its estimate. */
static const double PLANNING_NS = 2000;
static const double FEW_ROWS = 16;

ndice_status nd_rows_open(ndice_rows *rows)
{
    nd_row_init(&rows->row, &rows->job, rows->progress);
    nd_cursor_init(&rows->cursor, &rows->job);
    rows->failure = nd_job_start(&rows->job, rows->progress);
    nd_hold_bytes(rows->progress, rows->job.cursor_bytes);
    if (rows->failure == NDICE_OK)
        rows->failure =
            nd_explain(nd_cursor_open(&rows->cursor, rows->progress), rows->progress->ctx);
    return rows->failure;
}

void nd_rows_close(ndice_rows *rows)
{
    nd_cursor_close(&rows->cursor);
    nd_row_clear(&rows->row);
    nd_release_bytes(rows->progress, rows->job.cursor_bytes);
}

static ndice_status start(ndice_rows **out, ndice_roll *roll, const ndice_query *query,
                          ndice_ctx *ctx)
{
    ndice_rows *rows = malloc(sizeof *rows);
    if (!rows)
        return ND_OUT_OF_MEMORY(ctx);
    query = query ? query : &nd_default_query;
    rows->own_roll = NULL;
    rows->own_progress = nd_roll_meter(roll, nd_begin_job(ctx, &rows->fallback));
    rows->progress = &rows->own_progress;
    ndice_status status = nd_keep_table_if_due(roll, query, rows->progress);
    if (status == NDICE_OK)
        status = nd_job_plan(&rows->job, roll, query, rows->progress);
    if (status != NDICE_OK) {
        free(rows);
        return status;
    }
    status = nd_rows_open(rows);
    if (status != NDICE_OK) {
        ndice_rows_free(rows);
        return status;
    }
    /* Many rows are streamed in small memory however often they are asked for. */
    roll->spent_ns += PLANNING_NS;
    if (rows->job.estimate.rows <= FEW_ROWS)
        roll->spent_ns += rows->job.estimate.cost.nanoseconds;
    *out = rows;
    return NDICE_OK;
}

static ndice_status start_single(ndice_rows **out, ndice_roll *roll, const ndice_query *query,
                                 ndice_ctx *ctx)
{
    ND_TRY(nd_require_one_outcome(roll, "this call has one; use ndice_roll_joint_rows", ctx));
    return start(out, roll, query, ctx);
}

ndice_status ndice_roll_rows(ndice_rows **out, ndice_roll *roll, const ndice_query *query,
                             ndice_ctx *ctx)
{
    *out = NULL;
    ND_TRY(nd_roll_for(&roll, ctx));
    return start_single(out, roll, query, ctx);
}

ndice_status ndice_roll_joint_rows(ndice_rows **out, ndice_roll *roll, const ndice_query *query,
                                   ndice_ctx *ctx)
{
    *out = NULL;
    ND_TRY(nd_roll_for(&roll, ctx));
    return start(out, roll, query, ctx);
}

ndice_status ndice_rows_new(ndice_rows **out, const ndice_expr *expr, const ndice_query *query,
                            ndice_ctx *ctx)
{
    *out = NULL;
    ndice_roll *roll = NULL;
    ND_TRY(ndice_roll_new(&roll, expr, ctx));
    const ndice_status status = start_single(out, roll, query, ctx);
    if (*out)
        (*out)->own_roll = roll;
    else
        ndice_roll_free(roll);
    return status;
}

void ndice_rows_free(ndice_rows *rows)
{
    if (!rows)
        return;
    nd_rows_close(rows);
    ndice_roll_free(rows->own_roll);
    free(rows);
}

/* To the outcome, or if that is NULL to the next row. */
static ndice_status move(ndice_row **row, ndice_rows *rows, const int64_t *outcome)
{
    ND_TRY(rows->failure);
    nd_entry entry;
    bool found = true;
    ND_TRY(outcome ? nd_cursor_seek(&entry, &rows->cursor, *outcome, rows->progress)
                   : nd_cursor_next(&entry, &found, &rows->cursor, rows->progress));
    if (found) {
        ND_TRY(nd_row_load(&rows->row, entry));
        *row = &rows->row;
    }
    return NDICE_OK;
}

ndice_status ndice_rows_next(ndice_row **row, ndice_rows *rows)
{
    *row = NULL;
    rows->failure = move(row, rows, NULL);
    return rows->failure;
}

ndice_status ndice_rows_peek(int64_t *outcome, ndice_rows *rows)
{
    *outcome = INT64_MAX;
    if (rows->failure == NDICE_OK)
        rows->failure = nd_cursor_peek(outcome, &rows->cursor, rows->progress);
    return rows->failure;
}

ndice_status ndice_rows_seek(ndice_row **row, ndice_rows *rows, int64_t outcome)
{
    *row = NULL;
    if (rows->job.query.is_event)
        return ND_FAIL(rows->progress->ctx, NDICE_ERROR_INPUT,
                       "an event has no rows to seek among");
    if (ndice_roll_width(rows->job.roll) > 1 &&
        (uint64_t)outcome >= rows->job.kept->dist.rows.length)
        return ND_FAIL(rows->progress->ctx, NDICE_ERROR_INPUT,
                       "rows of several results are numbered from 0, and there are only %zu",
                       rows->job.kept->dist.rows.length);
    /* A seek is a question of its own, which the estimate did not count. */
    nd_progress_restart(rows->progress);
    rows->failure = move(row, rows, &outcome);
    return rows->failure;
}
