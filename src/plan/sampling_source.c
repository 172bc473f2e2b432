/* Answers a roll that is one hypergeom or nbinom, perhaps plus a constant. An exact table is
 * streamed, each count from the one before. Rounded rows come from bounds, when those are cheaper.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "plan/source.h"
#include "plan/text_cost.h"
#include "push/outcomes.h"

/* A table's tails are found afresh a few times near the mean, where that is dearest. */
static const double CENTRAL_TAILS = 4;

static bool suits(const nd_job *job, ndice_ctx *ctx)
{
    if (!nd_is_sampling(job->roll->evaluation.evaluator.graph.root))
        return false;
    nd_default_remainder storage;
    return !nd_table_source.is_ready(job, nd_query_need(&job->query, &storage)) &&
           nd_roll_sampling(job->roll, ctx);
}

static bool needs_counts(const nd_job *job)
{
    return !nd_job_is_endless(job) && nd_query_needs_counts(&job->query);
}

static nd_event outcomes_of(const nd_sampling *sampling, nd_stretch window)
{
    return (nd_event){nd_sampling_outcome(sampling, window.first),
                      nd_sampling_outcome(sampling, window.last)};
}

static ndice_status prepare(nd_job *job, nd_need need, nd_progress *progress)
{
    ndice_roll *roll = job->roll;
    job->facts = nd_roll_sampling(roll, progress->ctx);
    const nd_sampling *sampling = &job->facts->sampling;
    job->sampling = needs_counts(job) ? *sampling : nd_sampling_shortest(sampling);
    const nd_stretch all = nd_sampling_outcomes(sampling);
    job->ends = outcomes_of(sampling, all);
    job->total_bits = nd_sampling_bits(&job->sampling, all);
    if (job->query.is_event || !sampling->is_inverse)
        return NDICE_OK;
    int64_t last = sampling->shift - 1;
    nd_push *push = nd_roll_push(roll, progress);
    if (need.remainder)
        ND_TRY(
            nd_push_finish(push, nd_push_last_row(&last, push, roll->pushed_root, need.remainder)));
    job->unknown_from = ND_MAX(last, ND_MIN(need.exact_through, NDICE_MAX_OUTCOME)) + 1;
    return NDICE_OK;
}

static nd_certainty classify_event(nd_stretch *window, const nd_sampling *sampling, nd_event event)
{
    if (nd_sampling_window(window, sampling, event.at_least, event.at_most))
        return nd_sampling_is_certain(sampling, *window) ? ND_CERTAIN_EVENT : ND_UNCERTAIN;
    *window = nd_sampling_outcomes(sampling);
    return ND_IMPOSSIBLE_EVENT;
}

/* One for all the rounded columns, so that the encloser keeps its place between them. */
static size_t planned_precision(const ndice_query *query)
{
    size_t precision = query->columns == 0 ? nd_column_precision(NDICE_COLUMN_DOUBLE, 0) : 0;
    for (ndice_column column = 0; query->columns >> column != 0; column++)
        if (nd_query_shows(query, column))
            precision = ND_MAX(precision, nd_column_precision(column, query->style.digits));
    return precision;
}

static nd_cost counting_cost(const nd_sampling *sampling, nd_stretch window)
{
    return nd_cost_plus(nd_sampling_total_cost(sampling, window),
                        nd_sampling_count_cost(sampling, window));
}

/* Completes the estimate with the cheaper of the two ways, whose costs are without their text. */
static void choose(nd_job *job, nd_cost exact, nd_cost enclosed, ndice_ctx *ctx)
{
    const ndice_query *query = &job->query;
    ndice_estimate *estimate = &job->estimate;
    const nd_text_size size = {estimate->integer_bits, estimate->integer_bits, ND_BINARY};
    const bool may_round = !needs_counts(job) && !nd_query_shows_any(query, ND_IS_EXACT);
    job->works_by_bounds =
        may_round && nd_is_possible(enclosed) &&
        (ctx->method == NDICE_METHOD_ENCLOSE || nd_is_cheaper(enclosed, exact, ctx));
    job->works_row_by_row = job->works_by_bounds;
    job->plans_total = !job->works_by_bounds;
    const nd_cost text = nd_row_text_cost(query, size);
    job->row_ns = text.nanoseconds;
    job->thread_bytes = text.bytes + (job->works_by_bounds ? enclosed : exact).bytes;
    estimate->cost = nd_cost_plus(job->works_by_bounds ? enclosed : exact,
                                  nd_text_cost(query, size, estimate->rows));
    estimate->output_bytes = estimate->rows * nd_row_text_bytes(query, size);
    if (job->works_by_bounds) {
        estimate->method = NDICE_METHOD_ENCLOSE;
        estimate->integer_bits = 0;
    }
}

static void route_event(nd_job *job, ndice_ctx *ctx)
{
    const ndice_query *query = &job->query;
    const nd_sampling *sampling = &job->sampling;
    const nd_certainty certainty = classify_event(&job->window, sampling, query->event);
    job->estimate = (ndice_estimate){.method = NDICE_METHOD_CLOSED_FORM,
                                     .integer_bits = nd_sampling_bits(sampling, job->window),
                                     .rows = 1};
    if (certainty == ND_UNCERTAIN) {
        choose(job, counting_cost(sampling, job->window),
               nd_enclose_sampling_cost(sampling, job->window, job->precision), ctx);
    } else if (nd_query_shows(query, NDICE_COLUMN_TOTAL) ||
               (certainty == ND_CERTAIN_EVENT && nd_query_shows(query, NDICE_COLUMN_COUNT))) {
        choose(job, nd_sampling_total_cost(sampling, job->window), ND_IMPOSSIBLE, ctx);
    } else {
        job->estimate.integer_bits = 0;
        choose(job, (nd_cost){0, 0}, ND_IMPOSSIBLE, ctx);
        job->plans_total = false;
    }
    /* Bounds use the roll's own encloser, and a count shares out only its products. */
    job->thread_bytes = job->works_by_bounds ? INFINITY : 0;
}

/* X >= x is streamed as X > x - 1. */
static ndice_quantity streamed_quantity(const nd_job *job)
{
    const ndice_quantity quantity = job->query.quantity;
    return quantity == NDICE_QUANTITY_AT_LEAST ? NDICE_QUANTITY_SF : quantity;
}

static nd_cost streaming_cost(const nd_job *job, double rows)
{
    const nd_sampling *sampling = &job->sampling;
    const nd_stretch window = job->window;
    const nd_stretch last = {window.last, window.last};
    const nd_cost total = nd_sampling_total_cost(sampling, last);
    const bool starts_at_end = window.first == nd_sampling_outcomes(sampling).last;
    nd_cost cost = nd_cost_plus(
        total,
        nd_sampling_seed_cost(sampling, starts_at_end ? NDICE_QUANTITY_PMF : streamed_quantity(job),
                              window.first));
    cost.nanoseconds += rows * (nd_sampling_step_ns(sampling, window.last) +
                                (sampling->is_inverse ? total.nanoseconds : 0));
    if (!nd_job_has_remainder(job))
        return cost;
    return nd_cost_plus(cost, counting_cost(sampling, (nd_stretch){window.last + 1, ND_NO_END}));
}

static nd_cost enclosing_cost(const nd_job *job, double rows)
{
    const nd_sampling *sampling = &job->sampling;
    const nd_stretch all = nd_sampling_outcomes(sampling);
    if (all.first == all.last)
        return ND_IMPOSSIBLE;
    const uint64_t central =
        ND_MIN(ND_MAX(nd_sampling_mode(sampling), job->window.first), job->window.last);
    const bool has_tails = job->query.quantity != NDICE_QUANTITY_PMF;
    const nd_stretch tail = {all.first, ND_MIN(central, all.last - 1)};
    nd_cost cost = nd_enclose_sampling_cost(
        sampling, has_tails || nd_job_has_remainder(job) ? tail : (nd_stretch){central, central},
        job->precision);
    cost.nanoseconds = (has_tails ? fmin(rows, CENTRAL_TAILS) : 1) * cost.nanoseconds +
                       rows * nd_enclose_sampling_row_ns(has_tails, job->precision);
    return cost;
}

/* A shard has an equal share of the rows. False if that is none. */
static bool find_rows(nd_stretch *rows, const nd_job *job)
{
    const ndice_query *query = &job->query;
    nd_stretch all;
    if (!nd_sampling_window(&all, &job->sampling, query->range.at_least, nd_job_last_outcome(job)))
        return false;
    const nd_uint128 count = all.last - all.first + 1;
    const uint64_t start = (uint64_t)(count * (query->shard - 1) / query->shard_count);
    const uint64_t end = (uint64_t)(count * query->shard / query->shard_count);
    *rows = (nd_stretch){all.first + start, all.first + end - 1};
    return start < end;
}

static void route_rows(nd_job *job, ndice_ctx *ctx)
{
    const nd_sampling *sampling = &job->sampling;
    const bool has_rows = find_rows(&job->window, job);
    job->rows = has_rows ? outcomes_of(sampling, job->window) : (nd_event){0, -1};
    const double rows = (has_rows ? (double)(job->window.last - job->window.first + 1) : 0) +
                        nd_job_has_remainder(job);
    if (!has_rows && rows > 0) {
        const uint64_t last =
            nd_distance(sampling->shift, ND_MAX(job->unknown_from - 1, sampling->shift));
        job->window = (nd_stretch){last, last};
    }
    job->estimate = (ndice_estimate){.method = NDICE_METHOD_RECURRENCE, .rows = rows};
    if (rows == 0)
        return;
    job->total_bits = job->estimate.integer_bits = nd_sampling_bits(sampling, job->window);
    choose(job, streaming_cost(job, rows), enclosing_cost(job, rows), ctx);
    job->cursor_bytes = job->works_by_bounds ? 0 : 2 * nd_integer_bytes(job->total_bits);
}

static ndice_status route(nd_job *job, ndice_ctx *ctx)
{
    if (ctx->method == NDICE_METHOD_ENCLOSE && !nd_query_allows_bounds(&job->query, ctx))
        return nd_refuse_method(ctx);
    job->precision = planned_precision(&job->query);
    (job->query.is_event ? route_event : route_rows)(job, ctx);
    return NDICE_OK;
}

/* ---- The cursor. Its state is a stream, if it has counts. ---- */

static ndice_status open_stream(nd_cursor *cursor, nd_progress *progress)
{
    (void)progress;
    const nd_job *job = cursor->job;
    if (job->query.is_event || job->works_by_bounds)
        return NDICE_OK;
    cursor->state = nd_allocate(1, sizeof(nd_sampling_stream));
    if (!cursor->state)
        return NDICE_ERROR_MEMORY;
    nd_sampling_stream_init(cursor->state, streamed_quantity(job));
    return NDICE_OK;
}

static void close_stream(nd_cursor *cursor)
{
    if (cursor->state)
        nd_sampling_stream_clear(cursor->state);
    free(cursor->state);
}

static ndice_status peek(int64_t *outcome, nd_cursor *cursor, nd_progress *progress)
{
    (void)progress;
    *outcome = cursor->left.at_least;
    return NDICE_OK;
}

static ndice_status move_stream(nd_sampling_stream *stream, const nd_sampling *sampling, uint64_t k,
                                nd_progress *progress)
{
    const double step_ns = nd_sampling_step_ns(sampling, k);
    if (k < stream->k || k > stream->k + 1) {
        const nd_cost seed = nd_sampling_seed_cost(sampling, stream->quantity, k);
        const bool is_far = k < stream->k || (double)(k - stream->k) * step_ns > seed.nanoseconds;
        if (is_far) {
            ND_TRY(nd_admit_step(progress, seed));
            return nd_sampling_seed(stream, sampling, k, progress);
        }
    }
    while (stream->k < k) {
        nd_sampling_step(stream, sampling);
        ND_TRY(nd_progress_add(progress, step_ns));
    }
    return NDICE_OK;
}

static ndice_status read_count(nd_entry *entry, nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    nd_stretch window;
    if (!cursor->state || entry->is_remainder || entry->outcome < job->rows.at_least ||
        entry->outcome > job->rows.at_most ||
        classify_event(&window, &job->sampling, nd_entry_event(entry, job)) != ND_UNCERTAIN)
        return NDICE_OK;
    const uint64_t k = nd_distance(job->sampling.shift, entry->outcome) -
                       (job->query.quantity == NDICE_QUANTITY_AT_LEAST);
    ND_TRY(nd_explain(move_stream(cursor->state, &job->sampling, k, progress), progress->ctx));
    entry->count = nd_limbs_of(nd_sampling_stream_count(cursor->state));
    entry->has_count = true;
    return NDICE_OK;
}

/* ---- A row. Its state is an encloser, if it is a table's and works by bounds. ---- */

static ndice_status classify(ndice_row *row)
{
    const nd_sampling *sampling = &row->job->sampling;
    if (sampling->is_inverse)
        nd_row_forget_total(row);
    row->certainty = classify_event(&row->window, sampling, row->event);
    return NDICE_OK;
}

static ndice_status find_total(mpz_t total, const nd_sampling *sampling, bool is_planned,
                               ndice_row *row)
{
    const nd_cost cost = nd_sampling_total_cost(sampling, row->window);
    if (!is_planned)
        ND_TRY(nd_row_admit(row, cost, nd_sampling_bits(sampling, row->window)));
    nd_sampling_total(total, sampling, row->window);
    return nd_progress_add(row->progress, cost.nanoseconds);
}

static bool is_planned(const ndice_row *row)
{
    return row->job->plans_total && (row->job->query.is_event || row->entry.has_count);
}

static ndice_status total(ndice_row *row)
{
    const nd_sampling *sampling = &row->job->sampling;
    ND_TRY(find_total(row->total, sampling, is_planned(row), row));
    if (sampling->is_inverse)
        mpz_add(row->primes, sampling->urn.success, sampling->urn.failure);
    else
        mpz_set(row->primes, row->total);
    return NDICE_OK;
}

static ndice_status whole_total(mpz_t out, ndice_row *row)
{
    const nd_sampling *whole = &row->job->facts->sampling;
    ND_TRY(nd_row_need_total(row));
    if (whole->urn.drawn != row->job->sampling.urn.drawn)
        return find_total(out, whole, false, row);
    mpz_set(out, row->total);
    return NDICE_OK;
}

static ndice_status count(mpz_t ways, ndice_row *row)
{
    const nd_sampling *sampling = &row->job->sampling;
    if (!is_planned(row))
        ND_TRY(nd_row_admit(row, nd_sampling_count_cost(sampling, row->window),
                            nd_sampling_bits(sampling, row->window)));
    ND_TRY(nd_row_need_total(row));
    return nd_sampling_count(ways, sampling, row->window, row->total, row->progress);
}

static ndice_status bound(nd_real *chance, ndice_row *row, nd_accuracy accuracy, bool is_retry)
{
    const nd_job *job = row->job;
    const nd_sampling *sampling = &job->sampling;
    ndice_ctx *ctx = row->progress->ctx;
    if (nd_sampling_is_half(sampling, row->window)) {
        *chance = nd_row_ratio(row, 1, 2);
        return NDICE_OK;
    }
    const size_t precision = ND_MAX(accuracy.precision, job->precision);
    if (is_retry || precision > ND_MAX(job->precision, row->admitted_precision)) {
        const nd_cost cost = nd_enclose_sampling_cost(sampling, row->window, precision);
        if (!nd_is_affordable(cost, ctx) ||
            (is_retry && nd_is_cheaper(counting_cost(sampling, row->window), cost, ctx)))
            return NDICE_OK;
        row->admitted_precision = ND_MAX(row->admitted_precision, precision);
    }
    if (job->query.is_event)
        return nd_enclose_sampling(chance, job->facts->encloser, row->window, precision,
                                   row->progress);
    if (!row->state)
        row->state = nd_sampling_encloser_new(sampling);
    return row->state
               ? nd_enclose_sampling(chance, row->state, row->window, precision, row->progress)
               : NDICE_ERROR_MEMORY;
}

static void clear(ndice_row *row)
{
    nd_sampling_encloser_free(row->state);
}

const nd_source nd_sampling_source = {.suits = suits,
                                      .prepare = prepare,
                                      .route = route,
                                      .open = open_stream,
                                      .close = close_stream,
                                      .peek = peek,
                                      .read = read_count,
                                      .classify = classify,
                                      .count = count,
                                      .total = total,
                                      .whole_total = whole_total,
                                      .bound = bound,
                                      .clear = clear};
