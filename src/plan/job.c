/* Planning a job: choosing its source, completing its estimate and admitting it. */
#include "plan/job.h"

#include "plan/ceiling.h"
#include "plan/joint.h"
#include "plan/source.h"
#include "plan/text_cost.h"
#include "plan/whole_table.h"
#include "push/facts.h"

/* The first that suits a job takes it. */
static const nd_source *const sources[] = {&nd_zero_source,   &nd_sampling_source,
                                           &nd_cyclic_source, &nd_pushed_source,
                                           &nd_table_source,  &nd_sum_source};

/* The program itself, its libraries, its small allocations, and the rest of a last huge page. */
static const double BASE_BYTES = 8 << 20;

/* A thread's stack, and its blocks of counts and of text. */
static const double THREAD_BYTES = 5 << 20;

/* Less work than this for each thread does not repay starting it. */
static const double THREAD_NS = 2e6;

static const double QUICK_NS = 5e7;

/* The address space that malloc reserves for each thread's heap, while it aligns it. */
static const double THREAD_HEAP_BYTES = 128 << 20;

bool nd_is_quick_to_evaluate(const ndice_roll *roll)
{
    return nd_evaluation_cost(&roll->evaluation).nanoseconds <= QUICK_NS;
}

bool nd_query_allows_bounds(const ndice_query *query, const ndice_ctx *ctx)
{
    return query->columns != 0 && !nd_query_shows_any(query, ND_IS_EXACT) && !ctx->check;
}

ndice_status nd_refuse_method(ndice_ctx *ctx)
{
    if (ctx->method == NDICE_METHOD_ENCLOSE)
        return ND_FAIL(
            ctx, NDICE_ERROR_NO_METHOD,
            "the method enclose is for the rounded columns of sums, and cannot be checked");
    return ND_FAIL(ctx, NDICE_ERROR_NO_METHOD,
                   "the method %s cannot do this: it is for fair dice, two-faced dice, and a few "
                   "of any kind",
                   ndice_method_name(ctx->method));
}

static ndice_status begin(nd_job *job, ndice_roll *roll, const ndice_query *query,
                          nd_progress *progress)
{
    ndice_ctx *ctx = progress->ctx;
    *job = (nd_job){.roll = roll, .query = *query, .unknown_from = INT64_MAX};
    ND_TRY(nd_check_joint_query(roll, query, ctx));
    for (ndice_column column = 0; query->columns >> column != 0; column++)
        if (nd_query_shows(query, column))
            ND_TRY(nd_check_column(column, query, ctx));
    ND_TRY(nd_roll_survey_loops(roll, query, progress));
    if (nd_job_is_endless(job) && (query->modulus != 0 || nd_query_shows_any(query, ND_NEEDS_WAYS)))
        return ND_FAIL(ctx, NDICE_ERROR_NO_METHOD, "%s",
                       roll->evaluation.evaluator.graph.has_loops
                           ? "an endless roll, such as steps with no greatest value, has chances, "
                             "but no count or total"
                           : "nbinom and endless explosions have chances, but no count or total; "
                             "an explosion can be capped, as in explode(d6,20)");
    if (roll->evaluation.has_operations && !nd_allows(ctx, NDICE_METHOD_CONVOLVE))
        return ND_FAIL(ctx, NDICE_ERROR_NO_METHOD, "the method %s is for sums of plain dice only",
                       ndice_method_name(ctx->method));
    return NDICE_OK;
}

static ndice_status choose_source(nd_job *job, ndice_ctx *ctx)
{
    size_t i = 0;
    while (i + 1 < ND_LENGTH(sources) && !sources[i]->suits(job, ctx))
        i++;
    job->source = sources[i];
    return nd_explain(nd_push_finish(&job->roll->push, NDICE_OK), ctx);
}

static ndice_status prepare(nd_job *job, nd_need need, nd_progress *progress)
{
    if (!job->source->prepare)
        return NDICE_OK;
    return nd_explain(job->source->prepare(job, need, progress), progress->ctx);
}

ndice_status nd_job_prepare(nd_job *job, ndice_roll *roll, const ndice_query *query, nd_need need,
                            nd_progress *progress)
{
    ND_TRY(begin(job, roll, query, progress));
    job->source = roll->evaluation.is_sum ? &nd_sum_source : &nd_table_source;
    return prepare(job, need, progress);
}

/* A small job's limit is not spent on the program around it. */
double nd_with_program(double bytes)
{
    return bytes + fmin(BASE_BYTES, bytes);
}

void nd_job_complete(nd_job *job, ndice_ctx *ctx)
{
    ndice_estimate *estimate = &job->estimate;
    estimate->output_bytes +=
        estimate->rows * ND_OUTCOME_BYTES * (double)(ndice_roll_width(job->roll) - 1);
    estimate->bytes_kept = nd_roll_bytes(job->roll);
    estimate->cost.bytes = nd_with_program(estimate->cost.bytes);
    const nd_cost alone = nd_cost_plus(estimate->cost, (nd_cost){0, estimate->bytes_kept});
    job->threads = (unsigned)fmax(fmin(ctx->threads, alone.nanoseconds / THREAD_NS), 1);
    if (isinf(job->thread_bytes))
        job->threads = 1;
    for (; job->threads > 1; job->threads /= 2) {
        const nd_cost others = {0, (job->threads - 1) * (THREAD_BYTES + job->thread_bytes)};
        const double mapped =
            estimate->cost.bytes + others.bytes + (job->threads - 1) * THREAD_HEAP_BYTES;
        const bool fits =
            nd_is_affordable(nd_cost_plus(alone, others), ctx) && mapped <= nd_address_space_left();
        if (fits || !nd_is_affordable(alone, ctx)) {
            estimate->cost = nd_cost_plus(estimate->cost, others);
            return;
        }
    }
}

ndice_status nd_job_route(nd_job *job, ndice_ctx *ctx)
{
    if (job->query.is_event)
        job->rows = (nd_event){0, job->query.shard == 1 ? 0 : -1};
    ND_TRY(job->source->route(job, ctx));
    if (!nd_is_possible(job->estimate.cost))
        return nd_refuse_method(ctx);
    nd_job_complete(job, ctx);
    return NDICE_OK;
}

ndice_status nd_job_plan(nd_job *job, ndice_roll *roll, const ndice_query *query,
                         nd_progress *progress)
{
    ND_TRY(begin(job, roll, query, progress));
    ND_TRY(choose_source(job, progress->ctx));
    nd_default_remainder storage;
    const nd_need need = nd_query_need(query, &storage);
    ndice_status status = prepare(job, need, progress);
    /* Only an attempt shows that some functions of endless dice have no table. */
    if (status == NDICE_ERROR_NO_METHOD && job->source == &nd_table_source &&
        roll->evaluation.width == 1) {
        nd_push *push = nd_roll_push(roll, progress);
        nd_note_no_table(push, push->evaluator->graph.root);
        ND_TRY(nd_explain(nd_push_finish(push, NDICE_OK), progress->ctx));
        job->source = &nd_pushed_source;
        job->unknown_from = INT64_MAX;
        status = prepare(job, need, progress);
    }
    ND_TRY(status);
    return nd_job_route(job, progress->ctx);
}

/* The remainder may have a row too. */
double nd_rows_asked(const ndice_query *query, double rows)
{
    const nd_int128 asked = (nd_int128)query->range.at_most - query->range.at_least + 1;
    return query->is_event ? 1 : fmin(rows, (double)ND_MAX(asked, 0) + 1);
}

ndice_estimate nd_estimate_of_table(const nd_job *job, nd_table_bounds table, ndice_ctx *ctx)
{
    const ndice_query *query = &job->query;
    const double rows = nd_rows_asked(query, table.rows);
    const nd_text_size size = {table.total_bits, table.total_bits, ND_BINARY};
    nd_job reader = *job;
    reader.estimate =
        (ndice_estimate){.method = NDICE_METHOD_CONVOLVE,
                         .cost = nd_cost_plus(table.cost, nd_text_cost(query, size, rows)),
                         .integer_bits = table.total_bits,
                         .rows = rows,
                         .output_bytes = rows * nd_row_text_bytes(query, size)};
    nd_job_complete(&reader, ctx);
    return reader.estimate;
}

static ndice_status estimate_by_bounds(nd_job *job, nd_need need, nd_progress *progress)
{
    nd_evaluation *evaluation = &job->roll->evaluation;
    nd_table_bounds table = {.rows = INFINITY};
    ND_TRY(nd_evaluation_admit(evaluation, progress->ctx));
    const ndice_status status = nd_evaluation_bounds(&table, evaluation, need, progress);
    /* A capped roll may be whole well before the forecast depth at which a part goes too far. */
    if (status != NDICE_ERROR_LIMIT || !isfinite(table.rows) || evaluation->bound.too_far ||
        evaluation->bound.is_unbounded)
        ND_TRY(nd_explain(status, progress->ctx));
    job->estimate = nd_estimate_of_table(job, table, progress->ctx);
    return NDICE_OK;
}

ndice_status nd_job_estimate(ndice_estimate *out, ndice_roll *roll, const ndice_query *query,
                             nd_progress *progress)
{
    ndice_ctx *ctx = progress->ctx;
    nd_job job;
    double *peak_bytes = &roll->evaluation.evaluator.peak_bytes;
    *peak_bytes = 0;
    ND_TRY(begin(&job, roll, query ? query : &nd_default_query, progress));
    /* An estimate is no question, so it must not turn the next one to the table. */
    const double pushed_ns = roll->pushed_ns;
    ND_TRY(choose_source(&job, ctx));
    roll->pushed_ns = pushed_ns;
    /* Without a query it is the estimate of an ndice_dist, which is always a whole table. */
    if (!query && (job.source == &nd_pushed_source || job.source == &nd_sampling_source))
        job.source = roll->evaluation.is_sum ? &nd_sum_source : &nd_table_source;
    nd_default_remainder storage;
    const nd_need need = nd_query_need(&job.query, &storage);
    bool is_ready = !job.source->is_ready || job.source->is_ready(&job, need);
    if (is_ready) {
        const ndice_status status = prepare(&job, need, progress);
        /* A job past the limits still has an estimate. */
        is_ready = status != NDICE_ERROR_LIMIT;
        ND_TRY(is_ready ? status : NDICE_OK);
    }
    if (!is_ready)
        ND_TRY(estimate_by_bounds(&job, need, progress));
    else if (!query && job.source == &nd_sum_source)
        ND_TRY(nd_plan_whole_sum(&job, roll, progress));
    else
        ND_TRY(nd_job_route(&job, ctx));
    *out = job.estimate;
    out->most = nd_planned_sizes(out);
    /* The quick parts that it has worked out may have taken more than the rest will. */
    out->most.cost.bytes = fmax(out->most.cost.bytes, nd_with_program(*peak_bytes));
    return ctx->wants_likely_sizes ? NDICE_OK
                                   : nd_find_ceiling(out, &job, is_ready, !query, progress);
}

ndice_status nd_job_start(const nd_job *job, nd_progress *progress)
{
    ndice_ctx *ctx = progress->ctx;
    const nd_cost cost = job->estimate.cost;
    progress->threads = job->threads;
    nd_progress_expect(progress, cost.nanoseconds);
    if (ctx->max_memory == 0 && cost.bytes < ND_SMALL_STEP_BYTES)
        return nd_admit(cost, ctx);
    ND_TRY(nd_admit_step(progress, cost));
    return nd_admit_integer(job->estimate.integer_bits, ctx);
}
