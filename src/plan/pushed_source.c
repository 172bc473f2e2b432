/* Answers each row by itself, by pushing its event down the graph: for a roll whose table would be
 * dear, and for endless dice that have none. */
#include <stdlib.h>

#include "base/memory.h"
#include "plan/source.h"
#include "plan/text_cost.h"
#include "push/facts.h"
#include "push/far.h"
#include "push/outcomes.h"

enum {
    GUARD_BITS = 24,
    FEW_ROWS = 32,
    FAR_BITS = 60, /* a chance below 2 to the minus this lies far out */
    CUTS_HELD = 8, /* the tables of the last ones, their dice, and those dice in sums */
    /* A chance of opposed endless dice that is not above 2 to the minus this may well be 0. */
    MAX_DEPTH_BITS = 8192
};

/* A table that is quicker than this is not worth avoiding. */
static const double QUICK_TABLE_NS = 1e7;

static const nd_vertex *root_of(const nd_job *job)
{
    return job->roll->pushed_root;
}

/* That of the rounded columns, or else of a double. */
static size_t rounded_precision(const ndice_query *query)
{
    size_t precision = nd_column_precision(NDICE_COLUMN_DOUBLE, 0);
    for (ndice_column column = 0; query->columns >> column != 0; column++)
        if (nd_query_shows(query, column) && !nd_column_is_exact(column))
            precision = ND_MAX(precision, nd_column_precision(column, query->style.digits));
    return precision + GUARD_BITS;
}

static nd_window window_of(nd_event event)
{
    return nd_window_of(event.at_least, event.at_most);
}

/* The outcomes in the query's range. */
static nd_hull listed_outcomes(const nd_job *job, nd_push *push)
{
    const nd_event range = {job->query.range.at_least, nd_job_last_outcome(job)};
    return nd_hull_clip(nd_hull_of(push, root_of(job)), window_of(range));
}

static double count_rows(nd_hull outcomes)
{
    return nd_hull_is_empty(outcomes)
               ? 0
               : (double)(outcomes.high - outcomes.low) / (double)ND_MAX(outcomes.stride, 1) + 1;
}

static nd_window middle_event(const nd_job *job, nd_hull outcomes)
{
    const nd_int128 stride = ND_MAX(outcomes.stride, 1);
    const nd_int128 middle = outcomes.low + (outcomes.high - outcomes.low) / stride / 2 * stride;
    const nd_entry entry = {.outcome = nd_is_outcome(middle) ? (int64_t)middle : 0};
    return window_of(nd_entry_event(&entry, job));
}

/* Each row is taken to cost as much as the middle one. */
static ndice_status cost_rows(nd_push_tally *tally, const nd_job *job, nd_push *push,
                              size_t precision)
{
    const nd_hull outcomes = listed_outcomes(job, push);
    const double rows = job->query.is_event ? 1 : fmax(count_rows(outcomes), 1);
    tally->budget.nanoseconds /= rows;
    tally->budget.bytes /= rows;
    ND_TRY(nd_push_estimate(tally, push, root_of(job), middle_event(job, outcomes), precision));
    tally->cost.nanoseconds *= job->query.is_event ? 1 : 2 * rows;
    return NDICE_OK;
}

static size_t planned_precision(const nd_job *job, const ndice_ctx *ctx)
{
    const bool may_round =
        nd_query_allows_bounds(&job->query, ctx) ||
        (nd_job_is_endless(job) && !nd_query_shows_any(&job->query, ND_IS_EXACT));
    return may_round ? rounded_precision(&job->query) : ND_UNROUNDED;
}

/* Whether the estimate just made, on a cut, tells nothing of the job. Rows may lie on
 * both sides of the cut's end, and the digits of a small chance take a deeper one. */
static bool is_beyond_cut(const nd_job *job, nd_push *push, nd_hull outcomes)
{
    if (push->uncut != root_of(job))
        return false;
    const nd_hull cut = nd_hull_of(push, push->cut);
    const bool is_relative =
        nd_query_shows_any(&job->query, ND_HAS_SIGNIFICANT_DIGITS | ND_IS_BINARY_FLOAT);
    if (!job->query.is_event)
        return outcomes.high > cut.high || (is_relative && count_rows(outcomes) > FEW_ROWS);
    const nd_window event = middle_event(job, outcomes);
    const nd_bound bulk =
        nd_bound_walk(root_of(job), &(nd_estimator){.evaluator = push->evaluator});
    const bool is_far = !bulk.too_far && bulk.is_unbounded &&
                        (double)(event.low - bulk.range.high) > FAR_BITS * bulk.tail.per_bit;
    return is_relative && (is_far || nd_hull_is_empty(nd_hull_clip(cut, event)));
}

/* The depth of an endless table is only forecast, and can be far less. So it is tried for a moment
 * before its rows are left to bounds, which cannot tell that an outcome is impossible. */
static bool table_proves_quick(ndice_roll *roll, nd_need need, nd_progress *progress)
{
    nd_trial trial = {.most_nanoseconds = QUICK_TABLE_NS};
    ndice_ctx ctx = *progress->ctx;
    ctx.progress = NULL;
    ctx.trial = &trial;
    nd_progress meter = nd_roll_meter(roll, &ctx);
    int64_t unknown_from = 0;
    const ndice_status status = nd_roll_follow(&unknown_from, roll, need, &meter);
    nd_roll_push(roll, progress)->lacked_memory |= status == NDICE_ERROR_MEMORY;
    return status == NDICE_OK;
}

static bool is_cheaper_than_table(const nd_job *job, nd_push *push, nd_progress *progress)
{
    ndice_roll *roll = job->roll;
    ndice_ctx *ctx = progress->ctx;
    nd_default_remainder storage;
    const nd_need need = nd_query_need(&job->query, &storage);
    nd_table_bounds table = {.cost = nd_evaluation_cost(&roll->evaluation)};
    if (ctx->check || ctx->method == NDICE_METHOD_CONVOLVE || roll->has_survey ||
        nd_table_source.is_ready(job, need) ||
        (!roll->evaluation.is_sum &&
         nd_evaluation_bounds(&table, &roll->evaluation, need, progress) != NDICE_OK) ||
        roll->evaluation.bound.too_far || table.cost.nanoseconds < QUICK_TABLE_NS)
        return false;
    const bool fits = nd_step_fits(progress, table.cost);
    const nd_hull outcomes = listed_outcomes(job, push);
    if (!job->query.is_event &&
        (outcomes.high == ND_INFINITE || (fits && job->query.shard_count > 1)))
        return false;
    /* The table is kept, so many questions repay it. */
    nd_push_tally tally = {.budget = {table.cost.nanoseconds / 4, 0}};
    if (fits && job->query.is_event)
        tally.budget.nanoseconds -= roll->pushed_ns;
    if (!fits)
        tally.budget = table.cost;
    const ndice_status status = cost_rows(&tally, job, push, planned_precision(job, ctx));
    push->lacked_memory |= status == NDICE_ERROR_MEMORY;
    roll->pushed_ns += tally.cost.nanoseconds;
    if (status == NDICE_OK && fits && tally.encloses && is_beyond_cut(job, push, outcomes))
        return false;
    if (status == NDICE_OK && tally.encloses && !job->query.is_event && !roll->evaluation.is_sum &&
        root_of(job)->has_endless && table_proves_quick(roll, need, progress))
        return false;
    return status == NDICE_OK ? nd_step_fits(progress, tally.cost) || !fits
                              : status == NDICE_ERROR_INPUT;
}

static bool suits(const nd_job *job, ndice_ctx *ctx)
{
    const nd_evaluation *evaluation = &job->roll->evaluation;
    if ((!evaluation->has_operations && !nd_job_is_endless(job)) ||
        evaluation->evaluator.graph.root->has_given || evaluation->width > 1)
        return false;
    ndice_ctx unheard = *ctx;
    nd_progress progress = nd_roll_meter(job->roll, &unheard);
    progress.is_silent = true;
    nd_push *push = nd_roll_push(job->roll, &progress);
    return nd_push_is_needed(push, root_of(job)) || is_cheaper_than_table(job, push, &progress);
}

static ndice_status prepare(nd_job *job, nd_need need, nd_progress *progress)
{
    ND_TRY(nd_roll_prepare_push(job->roll, progress));
    nd_push *push = nd_roll_push(job->roll, progress);
    ND_TRY(nd_evaluation_admit(&job->roll->evaluation, progress->ctx));
    const nd_hull hull = nd_hull_of(push, root_of(job));
    job->ends =
        (nd_event){(int64_t)ND_MAX(hull.low, INT64_MIN), (int64_t)ND_MIN(hull.high, INT64_MAX)};
    job->total_bits = job->roll->evaluation.bound.bits;
    if (job->query.is_event)
        return NDICE_OK;
    if (!nd_is_outcome(ND_MAX(hull.low, job->query.range.at_least)))
        return ND_FAIL(progress->ctx, NDICE_ERROR_NO_METHOD,
                       "with an endless roll taken away there is no least outcome, so ask for an "
                       "event, or for the rows from some outcome on, as with --from -20");
    if (nd_is_finite(hull.high))
        return NDICE_OK;
    int64_t last = ND_MIN(job->query.range.at_most, NDICE_MAX_OUTCOME);
    if (need.remainder)
        ND_TRY(nd_push_last_row(&last, push, root_of(job), need.remainder));
    job->unknown_from = ND_MAX(last, need.exact_through) + 1;
    return NDICE_OK;
}

/* A shard has an equal share of the outcomes. */
static nd_event rows_of_shard(const ndice_query *query, nd_hull outcomes)
{
    if (nd_hull_is_empty(outcomes))
        return (nd_event){0, -1};
    const nd_uint128 width = (nd_uint128)(outcomes.high - outcomes.low + 1);
    return (nd_event){
        (int64_t)(outcomes.low + (nd_int128)(width * (query->shard - 1) / query->shard_count)),
        (int64_t)(outcomes.low + (nd_int128)(width * query->shard / query->shard_count) - 1)};
}

/* Rows that have cost as much as the table, of the roll or of its cut, turn to that table. */
static nd_cost with_table(nd_push_tally rows, const nd_job *job, nd_push *push)
{
    const bool is_cut = rows.encloses && push->uncut == root_of(job);
    const nd_cost table = nd_table_cost(push, is_cut ? push->cut : root_of(job), ND_INFINITE);
    if (table.nanoseconds >= rows.cost.nanoseconds || !nd_step_fits(nd_push_progress(push), table))
        return rows.cost;
    const nd_cost both = {fmin(rows.cost.nanoseconds, 4 * table.nanoseconds),
                          table.bytes + rows.cost.bytes};
    return nd_step_fits(nd_push_progress(push), both) ? both : rows.cost;
}

/* For the distance from an endless roll's one end to the farthest row. */
static double reach_asked(const nd_job *job, nd_push *push)
{
    const nd_hull hull = nd_hull_of(push, root_of(job));
    const nd_event range = {job->query.range.at_least, nd_job_last_outcome(job)};
    const nd_window asked = window_of(job->query.is_event ? job->query.event : range);
    const nd_int128 end = nd_is_finite(hull.low)    ? hull.low
                          : nd_is_finite(hull.high) ? hull.high
                                                    : 0;
    const double distance = fmax(nd_is_finite(asked.low) ? fabs((double)(asked.low - end)) : 0,
                                 nd_is_finite(asked.high) ? fabs((double)(asked.high - end)) : 0);
    return nd_reach_for(job->roll->evaluation.bound.tail, distance + 1);
}

static double exact_total_bits(const nd_job *job, nd_push *push)
{
    if (!nd_job_is_endless(job))
        return job->total_bits;
    const double reach = reach_asked(job, push);
    nd_estimator estimator = {.evaluator = push->evaluator, .reach = (int64_t)fmin(reach, 0x1p61)};
    return fmax(job->total_bits, nd_bound_walk(root_of(job), &estimator).bits);
}

/* An event beyond the cut has bounds of its own, or else takes cuts that double in depth until they
 * hold it, and one more for its digits. Past the limits, their steps are left to be admitted. */
static nd_cost far_event_cost(const nd_job *job, nd_push *push, size_t precision)
{
    nd_progress *progress = nd_push_progress(push);
    const ndice_ctx before = *progress->ctx;
    const nd_window event = window_of(job->query.event);
    nd_push_tally far = {.budget = {INFINITY, 0}};
    ndice_status status = nd_cost_rule(&far, nd_far_chance, precision, push, root_of(job), event);
    if (status != NDICE_OK) {
        const nd_bound *bound = &job->roll->evaluation.bound;
        const double deepest = 2 * MAX_DEPTH_BITS * bound->tail.per_bit;
        const double reach = fmin(2 * reach_asked(job, push), fmin(deepest, 0x1p61));
        nd_estimator estimator = {.evaluator = push->evaluator, .reach = (int64_t)reach + 1};
        far.cost = nd_bound_walk(root_of(job), &estimator).cost;
        far.cost.bytes *= CUTS_HELD;
    }
    push->lacked_memory |= status == NDICE_ERROR_MEMORY;
    *progress->ctx = before;
    return nd_step_fits(progress, nd_cost_plus(far.cost, far.cost)) ? far.cost : (nd_cost){0, 0};
}

static ndice_status route(nd_job *job, ndice_ctx *ctx)
{
    const ndice_query *query = &job->query;
    if (ctx->method == NDICE_METHOD_ENCLOSE && !nd_query_allows_bounds(query, ctx))
        return nd_refuse_method(ctx);
    nd_progress progress = nd_roll_meter(job->roll, ctx);
    progress.is_silent = true;
    nd_push *push = nd_roll_push(job->roll, &progress);
    const size_t precision = planned_precision(job, ctx);
    nd_push_tally tally = {.budget = {INFINITY, 0}};
    ND_TRY(nd_explain(cost_rows(&tally, job, push, precision), ctx));
    double rows = 1;
    if (query->is_event && tally.encloses && is_beyond_cut(job, push, listed_outcomes(job, push)))
        tally.cost = nd_cost_plus(tally.cost, far_event_cost(job, push, precision));
    if (!query->is_event) {
        const nd_hull outcomes = listed_outcomes(job, push);
        tally.cost = with_table(tally, job, push);
        job->rows = rows_of_shard(query, outcomes);
        rows = count_rows(nd_hull_clip(outcomes, window_of(job->rows))) + nd_job_has_remainder(job);
    }
    /* Unless it is shown, a row needs only the total of the dice that its event looks at. */
    const double bits =
        nd_query_shows_any(query, ND_NEEDS_WAYS) ? job->total_bits
        : precision == ND_UNROUNDED
            ? fmin(exact_total_bits(job, push), 8 * (tally.cost.bytes + push->bytes) + 4096)
            : 0;
    const nd_text_size size = {bits, bits, ND_BINARY};
    job->works_by_bounds = precision != ND_UNROUNDED;
    job->works_row_by_row = true;
    job->row_ns = nd_row_text_cost(query, size).nanoseconds;
    job->thread_bytes = INFINITY;
    job->estimate =
        (ndice_estimate){.method = tally.encloses ? NDICE_METHOD_ENCLOSE : NDICE_METHOD_CLOSED_FORM,
                         .cost = nd_cost_plus(tally.cost, nd_text_cost(query, size, rows)),
                         .bytes_to_keep = tally.kept_bytes,
                         .integer_bits = bits,
                         .rows = rows,
                         .output_bytes = rows * nd_row_text_bytes(query, size)};
    return NDICE_OK;
}

static ndice_status find_chance(nd_chance *chance, size_t precision, const nd_job *job,
                                nd_event event, nd_progress *progress)
{
    nd_chance_clear(chance);
    nd_chance_init(chance, precision);
    return nd_push_chance(chance, nd_roll_push(job->roll, progress), root_of(job),
                          window_of(event));
}

/* Bounds that reach 0 do not tell whether an outcome occurs. The exact chance does, but that of an
 * endless roll is found only if it is quick. */
static ndice_status tell_from_zero(nd_chance *chance, const nd_job *job, nd_event event,
                                   nd_progress *progress)
{
    if (!nd_job_is_endless(job))
        return find_chance(chance, ND_UNROUNDED, job, event, progress);
    const ndice_ctx before = *progress->ctx;
    nd_push *push = nd_roll_push(job->roll, progress);
    nd_push_tally tally = {.budget = {QUICK_TABLE_NS, 0}};
    nd_chance exact;
    nd_chance_init(&exact, ND_UNROUNDED);
    ndice_status status =
        nd_push_estimate(&tally, push, root_of(job), window_of(event), ND_UNROUNDED);
    if (status == NDICE_OK)
        status = nd_push_chance(&exact, push, root_of(job), window_of(event));
    nd_chance_clear(status == NDICE_OK ? chance : &exact);
    if (status == NDICE_OK)
        *chance = exact;
    if (status != NDICE_ERROR_NO_METHOD && status != NDICE_ERROR_LIMIT)
        return status;
    *progress->ctx = before;
    return NDICE_OK;
}

/* An outcome of endless dice has a row unless it is proved impossible. */
static ndice_status peek(int64_t *outcome, nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    const nd_hull left = nd_hull_clip(listed_outcomes(job, nd_roll_push(job->roll, progress)),
                                      window_of(cursor->left));
    nd_chance chance;
    nd_chance_init(&chance, ND_UNROUNDED);
    ndice_status status = NDICE_OK;
    *outcome = INT64_MAX;
    for (nd_int128 x = left.low; status == NDICE_OK && x <= left.high && *outcome == INT64_MAX;
         x += ND_MAX(left.stride, 1)) {
        const nd_event event = {(int64_t)x, (int64_t)x};
        status = find_chance(&chance, rounded_precision(&job->query), job, event, progress);
        if (status == NDICE_OK && !nd_chance_is_positive(&chance) && !nd_chance_is_zero(&chance))
            status = tell_from_zero(&chance, job, event, progress);
        if (status == NDICE_OK && !nd_chance_is_zero(&chance))
            *outcome = (int64_t)x;
    }
    nd_chance_clear(&chance);
    return status;
}

typedef struct {
    nd_chance chance; /* of the row's event */
    nd_interval bounds;
    nd_interval complement;
} row_state;

static void clear_state(ndice_row *row)
{
    row_state *state = row->state;
    if (!state)
        return;
    nd_chance_clear(&state->chance);
    nd_interval_clear(&state->bounds);
    nd_interval_clear(&state->complement);
    free(state);
}

static bool shows_ways(const ndice_row *row)
{
    return nd_query_shows_any(&row->job->query, ND_NEEDS_WAYS);
}

static ndice_status classify(ndice_row *row)
{
    const nd_job *job = row->job;
    row_state *state = row->state;
    if (!state) {
        row->state = state = nd_allocate(1, sizeof *state);
        if (!state)
            return NDICE_ERROR_MEMORY;
        nd_chance_init(&state->chance, ND_UNROUNDED);
        nd_interval_init(&state->bounds);
        nd_interval_init(&state->complement);
    }
    if (!shows_ways(row))
        nd_row_forget_total(row);
    ND_TRY(find_chance(&state->chance,
                       job->works_by_bounds ? rounded_precision(&job->query) : ND_UNROUNDED, job,
                       row->event, row->progress));
    row->certainty = nd_chance_is_zero(&state->chance)  ? ND_IMPOSSIBLE_EVENT
                     : nd_chance_is_one(&state->chance) ? ND_CERTAIN_EVENT
                                                        : ND_UNCERTAIN;
    return NDICE_OK;
}

static ndice_status need_ratio(ndice_row *row)
{
    nd_chance *chance = &((row_state *)row->state)->chance;
    if (chance->is_exact)
        return NDICE_OK;
    const ndice_status status =
        find_chance(chance, ND_UNROUNDED, row->job, row->event, row->progress);
    chance->is_exact = status == NDICE_OK;
    return status;
}

static ndice_status whole_total(mpz_t total, ndice_row *row)
{
    return nd_push_total(total, nd_roll_push(row->job->roll, row->progress), root_of(row->job));
}

static ndice_status total(ndice_row *row)
{
    ND_TRY(shows_ways(row) ? whole_total(row->total, row) : need_ratio(row));
    if (!shows_ways(row))
        mpz_set(row->total, ((row_state *)row->state)->chance.total);
    mpz_set(row->primes, row->total);
    return NDICE_OK;
}

static ndice_status count(mpz_t ways, ndice_row *row)
{
    const nd_chance *chance = &((row_state *)row->state)->chance;
    ND_TRY(need_ratio(row));
    ND_TRY(nd_row_need_total(row));
    mpz_set(ways, chance->ways);
    if (mpz_cmp(row->total, chance->total) != 0) {
        mpz_mul(ways, ways, row->total);
        mpz_divexact(ways, ways, chance->total);
    }
    return NDICE_OK;
}

/* Leaves the chance as it was, unless the far tail has bounds of its own. */
static ndice_status bound_far_tail(bool *is_found, nd_chance *chance, ndice_row *row,
                                   size_t precision)
{
    const ndice_ctx before = *row->progress->ctx;
    nd_chance far;
    nd_chance_init(&far, precision);
    const ndice_status status = nd_far_chance(&far, nd_roll_push(row->job->roll, row->progress),
                                              root_of(row->job), window_of(row->event));
    *is_found = status == NDICE_OK;
    nd_chance_clear(*is_found ? chance : &far);
    if (*is_found)
        *chance = far;
    if (status != NDICE_ERROR_NO_METHOD && status != NDICE_ERROR_LIMIT)
        return status;
    *row->progress->ctx = before;
    return NDICE_OK;
}

/* The bits of a cut are counted from the point, so a small chance needs more of them. */
static ndice_status tighten(nd_chance *chance, ndice_row *row, size_t precision, bool is_relative)
{
    const nd_job *job = row->job;
    if (chance->precision < precision)
        ND_TRY(find_chance(chance, precision, job, row->event, row->progress));
    if (!is_relative || !nd_job_is_endless(job))
        return NDICE_OK;
    bool is_found = false;
    if (!chance->is_exact && nd_chance_estimate(chance) < ldexp(1, -FAR_BITS))
        ND_TRY(bound_far_tail(&is_found, chance, row, precision));
    if (is_found)
        return NDICE_OK;
    while (!chance->is_exact && !nd_chance_is_positive(chance) &&
           chance->precision < MAX_DEPTH_BITS)
        ND_TRY(find_chance(chance, 2 * chance->precision, job, row->event, row->progress));
    if (chance->is_exact || !nd_chance_is_positive(chance))
        return NDICE_OK;
    const size_t zeros = (size_t)ND_MIN(1 - mpfr_get_exp(chance->bounds.low), MAX_DEPTH_BITS);
    return chance->precision >= precision + zeros
               ? NDICE_OK
               : find_chance(chance, precision + zeros, job, row->event, row->progress);
}

/* Near 1, also bounds the chance against. `is_below_one` says that that is proved positive. */
static ndice_status bound_complement(nd_real *real, bool *is_below_one, ndice_row *row)
{
    row_state *state = row->state;
    nd_chance against;
    nd_chance_init(&against, state->chance.precision);
    const ndice_status status =
        nd_push_chance_against(&against, nd_roll_push(row->job->roll, row->progress),
                               root_of(row->job), window_of(row->event));
    *is_below_one = status == NDICE_OK && nd_chance_is_positive(&against);
    if (*is_below_one) {
        nd_chance_to_interval(&state->complement, &against);
        real->complement = &state->complement;
    } else if (status == NDICE_OK && against.is_exact) {
        nd_chance_set_certain(&state->chance, true);
    }
    nd_chance_clear(&against);
    return status;
}

static ndice_status bound(nd_real *out, ndice_row *row, nd_accuracy accuracy, bool is_retry)
{
    row_state *state = row->state;
    nd_chance *chance = &state->chance;
    if (!chance->is_exact)
        ND_TRY(tighten(chance, row, accuracy.precision + GUARD_BITS, is_retry));
    nd_real real = {.bounds = &state->bounds};
    bool is_below_one = true;
    if (!chance->is_exact && nd_chance_estimate(chance) > 0.999)
        ND_TRY(bound_complement(&real, &is_below_one, row));
    if (chance->is_exact) {
        *out = (nd_real){.numerator = chance->ways, .denominator = chance->total};
        return NDICE_OK;
    }
    const ndice_rounding rule = row->job->query.style.rule;
    /* An interval excludes its ends. Rounded to nearest, 0 and 1 go the way of their neighbours. */
    if ((!is_below_one || !nd_chance_is_positive(chance)) &&
        (rule == NDICE_ROUND_DOWN || rule == NDICE_ROUND_UP)) {
        const bool can_go_on = nd_job_is_endless(row->job) && chance->precision < MAX_DEPTH_BITS;
        return can_go_on ? bound(out, row, (nd_accuracy){2 * chance->precision, 0}, true)
                         : NDICE_OK;
    }
    nd_chance_to_interval(&state->bounds, chance);
    *out = real;
    return NDICE_OK;
}

const nd_source nd_pushed_source = {.suits = suits,
                                    .prepare = prepare,
                                    .route = route,
                                    .peek = peek,
                                    .classify = classify,
                                    .count = count,
                                    .total = total,
                                    .whole_total = whole_total,
                                    .bound = bound,
                                    .clear = clear_state};
