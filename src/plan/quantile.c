/* A quantile, by reading the rows in order or by closing in on it with single events, whichever is
 * estimated to be cheaper. Each comparison is exact. */
#include "enclose/tilt.h"
#include "number/floats.h"
#include "number/reduce.h"
#include "plan/stats.h"
#include "push/outcomes.h"

/* The events that it takes when the first guess is a little off. */
static const double USUAL_EVENTS = 4;

/* The least x with P(X <= x) >= limit; or for an upper tail, with P(X > x) <= limit. The smaller
 * tail is the one used, as its digits are the ones that decide. */
typedef struct {
    ndice_query query;
    mpq_t limit;
    bool reached;
} search;

static bool compare_with_limit(ndice_row *row, const nd_real *chance, void *question)
{
    (void)row;
    search *sought = question;
    int order = 0;
    if (chance->numerator) {
        order = nd_compare_ratio(chance->numerator, chance->denominator, sought->limit);
    } else {
        const nd_mpfr_state state = nd_mpfr_widen();
        nd_floats bounds;
        nd_floats_init(&bounds, (size_t)nd_bit_length(chance->bounds->high) + 1);
        nd_floats_set_real(&bounds, chance);
        order = (mpfr_cmp_q(bounds.low, sought->limit) >= 0) -
                (mpfr_cmp_q(bounds.high, sought->limit) <= 0);
        nd_floats_clear(&bounds);
        nd_mpfr_restore(state);
    }
    sought->reached = sought->query.quantity == NDICE_QUANTITY_CDF ? order >= 0 : order <= 0;
    return chance->numerator || order != 0;
}

/* Stops at the first row that reaches the limit, and leaves x at its outcome. */
static ndice_status read_until_reached(int64_t *x, ndice_rows *rows, search *sought)
{
    ndice_status status = nd_rows_open(rows);
    ndice_row *row = NULL;
    sought->reached = false;
    while (status == NDICE_OK && !sought->reached) {
        status = ndice_rows_next(&row, rows);
        if (!row)
            break;
        *x = ndice_row_outcome(row);
        status = nd_row_settle(row, (nd_accuracy){nd_column_precision(NDICE_COLUMN_FLOAT, 0), 0},
                               compare_with_limit, sought);
    }
    nd_rows_close(rows);
    return status;
}

static ndice_status plan_event_at(ndice_rows *rows, ndice_stats *stats, const search *sought,
                                  uint64_t k)
{
    ndice_query query = sought->query;
    query.is_event = true;
    query.event = nd_quantity_event(query.quantity, nd_sum_outcome(&stats->job.survey.sum, k));
    return nd_stats_plan(rows, stats, &query);
}

static uint64_t guess(const nd_survey *survey, const search *sought)
{
    const double log_limit =
        M_LN2 * (nd_log2(mpq_numref(sought->limit)) - nd_log2(mpq_denref(sought->limit)));
    const uint64_t degree = survey->sum.degree;
    const uint64_t k = sought->query.quantity == NDICE_QUANTITY_CDF
                           ? nd_guess_quantile(&survey->sum, log_limit)
                           : degree - nd_guess_quantile(&survey->mirror, log_limit);
    return ND_MIN(k, degree - (degree > 0));
}

/* Steps away from the first k by growing strides until it has passed x, and then halves. */
static ndice_status close_in(int64_t *x, ndice_rows *rows, ndice_stats *stats, search *sought,
                             uint64_t k)
{
    const nd_sum *sum = &stats->job.survey.sum;
    uint64_t low = 0;
    uint64_t stride = 1;
    for (uint64_t high = sum->degree; low < high;) {
        ND_TRY(plan_event_at(rows, stats, sought, k));
        ND_TRY(read_until_reached(x, rows, sought));
        if (sought->reached)
            high = k;
        else
            low = k + 1;
        const uint64_t half = (high - low) / 2;
        if (stride > half)
            k = low + half;
        else
            k = sought->reached ? high - stride : low + stride - 1;
        stride = stride > half / 4 ? UINT64_MAX : 4 * stride;
    }
    *x = nd_sum_outcome(sum, low);
    return NDICE_OK;
}

static ndice_status find_quantile(int64_t *x, ndice_stats *stats, search *sought)
{
    const bool upper = sought->query.quantity == NDICE_QUANTITY_SF;
    const bool at_end = mpq_sgn(sought->limit) == 0;
    ND_TRY(nd_stats_survey(stats, upper && !at_end ? sought->limit : NULL));
    const nd_sum *sum = &stats->job.survey.sum;
    *x = upper ? stats->job.ends.at_most : stats->job.ends.at_least;
    if (at_end && upper && nd_job_has_remainder(&stats->job))
        return ND_FAIL(stats->ctx, NDICE_ERROR_NO_VALUE, "an endless roll has no greatest outcome");
    if (at_end)
        return NDICE_OK;
    if (stats->job.kept)
        return nd_table_quantile(x, stats->job.kept, sought->limit, upper, &stats->progress);

    ndice_rows rows;
    const uint64_t k = guess(&stats->job.survey, sought);
    ND_TRY(plan_event_at(&rows, stats, sought, k));
    nd_cost events = rows.job.estimate.cost;
    /* The guess is good for the smooth sums that suit an enclosure. */
    events.nanoseconds *=
        rows.job.route == ND_ROUTE_ENCLOSE ? USUAL_EVENTS : log2((double)sum->degree + 2);
    ND_TRY(nd_stats_plan(&rows, stats, &sought->query));
    if (!nd_is_cheaper(events, rows.job.estimate.cost, stats->ctx))
        return read_until_reached(x, &rows, sought);
    ND_TRY(nd_admit(events, stats->ctx));
    return close_in(x, &rows, stats, sought, k);
}

static ndice_status sampling_quantile(int64_t *x, ndice_stats *stats, const nd_sampling *sampling,
                                      const mpq_t limit, bool upper)
{
    ndice_roll *roll = stats->roll;
    if (mpq_sgn(limit) > 0) {
        nd_push *push = nd_roll_push(roll, &stats->progress);
        return nd_explain(
            nd_push_finish(push, nd_push_quantile(x, push, roll->pushed_root, limit, upper)),
            stats->ctx);
    }
    const nd_stretch all = nd_sampling_outcomes(sampling);
    if (upper && all.last == ND_NO_END)
        return ND_FAIL(stats->ctx, NDICE_ERROR_NO_VALUE,
                       "this endless roll has no greatest outcome");
    *x = nd_sampling_outcome(sampling, upper ? all.last : all.first);
    return NDICE_OK;
}

/* Whether a few events are cheaper than the table, as those near the middle go. */
static bool prefers_events(ndice_stats *stats)
{
    ndice_roll *roll = stats->roll;
    if (!nd_stats_is_named(stats))
        return false;
    if (roll->evaluation.is_endless || roll->table)
        return !roll->table;
    nd_push *push = nd_roll_push(roll, &stats->progress);
    const nd_hull hull = nd_hull_of(push, roll->pushed_root);
    const nd_window half = {-ND_INFINITE, (hull.low + hull.high) / 2 - (nd_int128)hull.stride};
    nd_push_tally tally = {
        .budget = {nd_price(nd_evaluation_cost(&roll->evaluation)) / USUAL_EVENTS, 0}};
    const ndice_ctx before = *stats->ctx;
    const ndice_status status = nd_push_estimate(&tally, push, roll->pushed_root, half,
                                                 nd_column_precision(NDICE_COLUMN_DOUBLE, 0));
    push->lacked_memory |= status == NDICE_ERROR_MEMORY;
    *stats->ctx = before;
    return status == NDICE_OK;
}

static ndice_status quantile(int64_t *x, ndice_stats *stats, const mpq_t q, bool upper)
{
    if (mpq_sgn(q) < 0 || mpq_cmp_ui(q, 1, 1) > 0)
        return ND_FAIL(stats->ctx, NDICE_ERROR_INPUT, "a quantile's chance must be from 0 to 1");
    ND_TRY(nd_stats_begin(stats));
    const nd_facts *facts = nd_roll_sampling(stats->roll, stats->ctx);
    const bool searches = !facts && (prefers_events(stats) || nd_stats_has_pieces(stats));
    ND_TRY(nd_explain(nd_push_finish(&stats->roll->push, NDICE_OK), stats->ctx));
    search sought = {.query = nd_default_query};
    mpq_init(sought.limit);
    mpq_set(sought.limit, q);
    if (mpq_cmp_ui(q, 1, 2) > 0) {
        mpz_sub(mpq_numref(sought.limit), mpq_denref(q), mpq_numref(q));
        upper = !upper;
    }
    sought.query.quantity = upper ? NDICE_QUANTITY_SF : NDICE_QUANTITY_CDF;
    sought.query.columns = UINT32_C(1) << NDICE_COLUMN_SCI;
    ndice_status status = facts ? sampling_quantile(x, stats, &facts->sampling, sought.limit, upper)
                          : searches ? NDICE_ERROR_NO_METHOD
                                     : find_quantile(x, stats, &sought);
    if (!facts && (status == NDICE_ERROR_NO_METHOD || status == NDICE_ERROR_LIMIT))
        status = nd_stats_search(x, stats, sought.limit, upper, status);
    mpq_clear(sought.limit);
    return status;
}

ndice_status ndice_stats_quantile(int64_t *x, ndice_stats *stats, const mpq_t q)
{
    return quantile(x, stats, q, false);
}

ndice_status ndice_stats_upper_quantile(int64_t *x, ndice_stats *stats, const mpq_t q)
{
    return quantile(x, stats, q, true);
}
