/* Bounds a job's sizes in the first of three ways that applies.
 *
 * 1. The table of an endless roll is bounded at a proved depth, which no attempt passes.
 * 2. Some sizes show only as the work goes: the states of a walk, the cuts that deepen until the
 *    digits settle, the tables that rows keep for later ones. Such a job is tried for a moment, and
 *    if it ends, it has shown them.
 * 3. Otherwise the bound that holds is the limit, against which each of its steps is admitted.
 */
#include "plan/ceiling.h"

#include <string.h>

#include "plan/rows.h"
#include "plan/source.h"
#include "plan/text_cost.h"
#include "plan/whole_table.h"
#include "push/depth.h"

static const double TRIAL_NS = 1.5e8;

/* Fewer rows than this do not tell the pace of the others. */
static const double TELLING_ROWS = 8;

/* Lowering a tree grows lists of its nodes, which the allocator does not give back. */
static const double LOWERING_SLACK = 1.25;

static ndice_status read_row(nd_sizes *sizes, ndice_row *row)
{
    const ndice_query *query = &row->job->query;
    double chance = 0;
    sizes->rows++;
    sizes->output_bytes += ND_OUTCOME_BYTES;
    if (query->columns == 0)
        return ndice_row_double(&chance, row);
    for (ndice_column column = 0; query->columns >> column != 0; column++) {
        const char *text = NULL;
        if (nd_query_shows(query, column)) {
            ND_TRY(ndice_row_text(&text, row, column));
            sizes->output_bytes += (double)strlen(text) + ND_COLUMN_SPARE_BYTES;
        }
    }
    return NDICE_OK;
}

/* Only pushed rows do work that planning has not sized. */
static ndice_status run_job(nd_sizes *sizes, ndice_roll *roll, const ndice_query *query,
                            bool is_table, nd_progress *progress)
{
    ndice_rows rows = {.progress = progress};
    nd_default_remainder storage;
    if (is_table) {
        ND_TRY(nd_job_prepare(&rows.job, roll, query, nd_query_need(query, &storage), progress));
        ND_TRY(roll->evaluation.is_sum ? nd_plan_whole_sum(&rows.job, roll, progress)
                                       : nd_job_route(&rows.job, progress->ctx));
    } else {
        ND_TRY(nd_job_plan(&rows.job, roll, query, progress));
    }
    *sizes = nd_planned_sizes(&rows.job.estimate);
    if (rows.job.source != &nd_pushed_source)
        return NDICE_OK;
    nd_sizes read = {0};
    ndice_status status = nd_rows_open(&rows);
    for (ndice_row *row = &rows.row; status == NDICE_OK && row;) {
        status = ndice_rows_next(&row, &rows);
        if (row)
            status = read_row(&read, row);
    }
    nd_rows_close(&rows);
    /* The rows that are left are taken to cost what those so far have. */
    const bool extrapolates = status == NDICE_ERROR_CANCELLED && read.rows >= TELLING_ROWS;
    const double ahead = extrapolates ? nd_work_done(progress) * (sizes->rows / read.rows - 1) : 0;
    *sizes = (nd_sizes){sizes->rows,
                        fmax(sizes->output_bytes, read.output_bytes),
                        {ahead, fmax(sizes->cost.bytes, nd_roll_bytes(roll))}};
    return status;
}

/* On a roll of its own, so that no question is left half done in the caller's.
 * NDICE_ERROR_LIMIT, with no message, if the job does not end within the moment and the limits. */
static ndice_status try_job(nd_sizes *sizes, const nd_job *job, bool is_table, ndice_ctx *settings)
{
    nd_trial trial = {.most_nanoseconds = TRIAL_NS};
    ndice_ctx ctx = *settings;
    ctx.progress = NULL;
    ctx.trial = &trial;
    if (ctx.max_memory != 0)
        ctx.max_memory = (uint64_t)fmax(nd_max_bytes(&ctx) - nd_roll_bytes(job->roll), 1);
    ndice_roll *roll = NULL;
    ndice_status status = ndice_roll_new(&roll, job->roll->evaluation.expr, &ctx);
    if (status == NDICE_OK) {
        roll->pushed_ns = job->roll->pushed_ns; /* so that it takes the same route */
        nd_progress progress = nd_roll_meter(roll, &ctx);
        status = run_job(sizes, roll, &job->query, is_table, &progress);
    }
    ndice_roll_free(roll);
    sizes->cost.nanoseconds += trial.nanoseconds;
    sizes->cost.bytes = fmax(sizes->cost.bytes, nd_with_program(trial.peak_bytes));
    if (trial.is_given_up && status != NDICE_ERROR_MEMORY)
        return NDICE_ERROR_LIMIT;
    if (status != NDICE_OK && status != NDICE_ERROR_LIMIT) {
        nd_set_error(settings, "%s", ctx.error);
        settings->error_offset = ctx.error_offset;
    }
    return status;
}

/* Where nothing else bounds them, a table's rows and a row's numbers must fit in the memory. */
static nd_sizes sizes_within(double bytes, const nd_job *job, nd_table_bounds table)
{
    const double rows =
        job->works_row_by_row
            ? job->estimate.rows
            : nd_rows_asked(&job->query, ceil(fmin(table.rows, bytes / ND_ROW_BYTES)));
    const double bits = fmin(table.total_bits, 8 * bytes);
    const double row_bytes = nd_row_text_bytes(&job->query, (nd_text_size){bits, bits, ND_BINARY}) +
                             ND_OUTCOME_BYTES * (double)(ndice_roll_width(job->roll) - 1);
    return (nd_sizes){rows, rows * row_bytes, {0, bytes}};
}

static ndice_status bound_by_trial(ndice_estimate *estimate, const nd_job *job, bool is_table,
                                   nd_sizes otherwise, ndice_ctx *ctx)
{
    nd_sizes shown = {0};
    const ndice_status status = try_job(&shown, job, is_table, ctx);
    if (status == NDICE_ERROR_LIMIT) {
        otherwise.cost.nanoseconds = fmax(estimate->cost.nanoseconds, shown.cost.nanoseconds);
        estimate->most = otherwise;
        return NDICE_OK;
    }
    ND_TRY(nd_explain(status, ctx));
    shown.cost.bytes = fmin(shown.cost.bytes + estimate->bytes_kept, otherwise.cost.bytes);
    estimate->most = shown;
    /* A forecast that was far too high is no reason to refuse it. */
    estimate->cost = (nd_cost){fmin(estimate->cost.nanoseconds, shown.cost.nanoseconds),
                               fmin(estimate->cost.bytes, shown.cost.bytes - estimate->bytes_kept)};
    return NDICE_OK;
}

/* With one for the remainder. */
static double rows_through(nd_int128 through, nd_push *push, const nd_vertex *roll)
{
    const nd_hull hull = nd_hull_of(push, roll);
    const nd_int128 last = ND_MIN(through, hull.high);
    if (!nd_is_finite(hull.low) || !nd_is_finite(last))
        return INFINITY;
    return floor((double)ND_MAX(last - hull.low, 0) / (double)ND_MAX(hull.stride, 1)) + 2;
}

static ndice_status bound_job(ndice_estimate *estimate, const nd_job *job, bool is_routed,
                              bool is_table, nd_progress *progress)
{
    const bool is_pushed = job->source == &nd_pushed_source;
    if (is_routed && !is_pushed)
        return NDICE_OK;
    ndice_ctx *ctx = progress->ctx;
    ndice_roll *roll = job->roll;
    nd_push *push = nd_roll_push(roll, progress);
    const nd_vertex *root = push->evaluator->graph.root;
    nd_default_remainder storage;
    const nd_need need = nd_roll_need(roll, nd_query_need(&job->query, &storage));
    const nd_depth depth = nd_depth_for_need(push, root, need);
    nd_estimator estimator = {
        .evaluator = push->evaluator,
        .reach = ND_MAX(isinf(depth.reach) ? 0 : (int64_t)depth.reach, nd_reach(push->evaluator)),
        .is_for_ceiling = true};
    const nd_bound deepest = nd_bound_walk(root, &estimator);
    const bool is_bounded = isfinite(depth.reach) && !(root->has_endless && deepest.too_far);
    if (!root->has_endless && !estimator.has_walk && (!is_pushed || job->query.is_event))
        return NDICE_OK;

    nd_table_bounds table = {is_bounded ? deepest.rows : INFINITY,
                             is_bounded ? deepest.bits : INFINITY, deepest.cost};
    if (roll->evaluation.width > 1)
        table.rows = fmin(table.rows, estimator.tuples);
    else if (root->has_endless)
        table.rows = fmin(table.rows, rows_through(depth.through, push, root));
    ND_TRY(nd_explain(nd_push_finish(push, NDICE_OK), ctx));
    const nd_cost likely = estimate->most.cost;
    const double limit = fmax(nd_max_bytes(ctx), likely.bytes);
    if (!is_bounded || is_pushed || estimator.has_walk)
        return bound_by_trial(estimate, job, is_table, sizes_within(limit, job, table), ctx);
    const ndice_estimate at_depth = nd_estimate_of_table(job, table, ctx);
    estimate->most = nd_planned_sizes(&at_depth);
    /* The depth that a remainder may take is far beyond the one that it does. */
    estimate->most.cost =
        (nd_cost){fmax(likely.nanoseconds, need.remainder ? 0 : at_depth.cost.nanoseconds),
                  fmin(fmax(likely.bytes, estimate->most.cost.bytes), limit)};
    return NDICE_OK;
}

/* The expression is the caller's, so no limit counts it, but a long one can dwarf its job. */
ndice_status nd_find_ceiling(ndice_estimate *estimate, const nd_job *job, bool is_routed,
                             bool is_table, nd_progress *progress)
{
    ND_TRY(bound_job(estimate, job, is_routed, is_table, progress));
    const double expr_bytes = nd_expr_bytes(job->roll->evaluation.expr);
    if (expr_bytes > ND_SMALL_STEP_BYTES)
        estimate->most.cost.bytes += nd_with_program(LOWERING_SLACK * expr_bytes);
    return NDICE_OK;
}
