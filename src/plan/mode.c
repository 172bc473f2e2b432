/* The least of the likeliest outcomes: by formula for fair and for two-faced dice, and otherwise by
 * comparing the rows that can hold it. Proved bounds rule rows out, first in doubles and then in
 * more bits, and counts decide among the rest. */
#include "enclose/peak.h"
#include "plan/stats.h"
#include "push/named.h"

enum {
    BOUND_BITS = 96, /* neighbours at the peak differ by about 1 / variance */
    BOUND_DIGITS = 30
};

/* A table that is quicker than this is read whole. */
static const double QUICK_TABLE_NS = 2e6;

/* A sum of fair dice rises strictly to its middle, unless its widest die is wider than all the
 * others together: it is then flat from their degree on. */
static bool fair_mode(uint64_t *k, const nd_sum *sum)
{
    uint64_t widest = 0;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        if (!nd_factor_is_fair(factor) || factor->step != 1)
            return false;
        widest = ND_MAX(widest, nd_factor_width(factor));
    }
    *k = ND_MIN(sum->degree / 2, sum->degree - widest);
    return true;
}

/* For n trials of chance p, it is ceil((n + 1) p) - 1. */
static bool binomial_mode(uint64_t *k, const nd_sum *sum)
{
    const nd_factor *factor = sum->factors.items;
    if (sum->factors.count != 1 || nd_factor_width(factor) != 1)
        return false;
    mpz_t total;
    mpz_t scaled;
    mpz_inits(total, scaled, NULL);
    nd_die_total(total, &factor->die);
    mpz_mul_ui(scaled, factor->die.runs[factor->die.run_count - 1].weight, factor->copies + 1);
    mpz_cdiv_q(scaled, scaled, total);
    *k = mpz_get_ui(scaled) - 1;
    mpz_clears(total, scaled, NULL);
    return true;
}

/* No gaps, and w(k)^2 >= w(k-1) w(k+1): so the weights rise from run to run by falling ratios, and
 * only the heaviest run can have several faces. */
static bool is_log_concave_die(const nd_die *die)
{
    mpz_t slack;
    mpz_init(slack);
    bool holds = nd_die_face_count(die) == (uint64_t)nd_die_highest(die) + 1;
    for (size_t i = 0; holds && i < die->run_count; i++) {
        const nd_run *run = &die->runs[i];
        const bool has_before = i > 0;
        const bool has_after = i + 1 < die->run_count;
        if (run->first < run->last) {
            holds = (!has_before || mpz_cmp(run[-1].weight, run->weight) < 0) &&
                    (!has_after || mpz_cmp(run[1].weight, run->weight) < 0);
        } else if (has_before && has_after) {
            mpz_mul(slack, run->weight, run->weight);
            mpz_submul(slack, run[-1].weight, run[1].weight);
            holds = mpz_sgn(slack) >= 0;
        }
    }
    mpz_clear(slack);
    return holds;
}

/* A sum of such dice is log-concave too: it rises strictly to its mode, and never again. */
static bool is_log_concave(const nd_sum *sum)
{
    for (size_t i = 0; i < sum->factors.count; i++)
        if (sum->factors.items[i].step != 1 || !is_log_concave_die(&sum->factors.items[i].die))
            return false;
    return true;
}

/* Whether a's upper bound is less than `end`, which is one of b's bounds. */
static bool lies_below(const nd_interval *a, const nd_interval *b, const mpz_t end)
{
    const int64_t shift = a->exponent - b->exponent;
    const int64_t longer = nd_bit_length(a->high) + shift - nd_bit_length(end);
    if (longer != 0)
        return longer < 0;
    mpz_t scaled;
    mpz_init(scaled);
    mpz_mul_2exp(scaled, shift > 0 ? a->high : end, (mp_bitcnt_t)ND_MAX(shift, -shift));
    const bool below = (shift > 0 ? mpz_cmp(scaled, end) : mpz_cmp(a->high, scaled)) < 0;
    mpz_clear(scaled);
    return below;
}

/* The first and last of the rows so far that may be the likeliest. */
typedef struct {
    nd_event outcomes;
    bool has_leader;
    nd_interval leader;  /* the chance of one of them, which rules out any row below it */
    nd_interval ceiling; /* its upper bound is above the chances of them all */
    nd_interval bounds;
    mpz_t greatest;
} contest;

typedef ndice_status (*entry_fn)(contest *race, ndice_row *row);

static ndice_status enter_by_count(contest *race, ndice_row *row)
{
    mpz_t count;
    ND_TRY(nd_row_need_count(count, row));
    if (mpz_cmp(count, race->greatest) > 0) {
        mpz_set(race->greatest, count);
        race->outcomes = (nd_event){ndice_row_outcome(row), ndice_row_outcome(row)};
    }
    return NDICE_OK;
}

static ndice_status enter_by_bounds(contest *race, ndice_row *row)
{
    nd_interval *bounds = &race->bounds;
    ND_TRY(ndice_row_bounds(bounds->low, bounds->high, &bounds->exponent, row, BOUND_BITS));
    if (race->has_leader && lies_below(bounds, &race->leader, race->leader.low))
        return NDICE_OK;
    race->outcomes.at_most = ndice_row_outcome(row);
    const bool leads = !race->has_leader || lies_below(&race->ceiling, bounds, bounds->low);
    if (leads) {
        race->outcomes.at_least = race->outcomes.at_most;
        race->has_leader = true;
        nd_interval_set(&race->leader, bounds);
    }
    if (leads || lies_below(&race->ceiling, bounds, bounds->high))
        nd_interval_set(&race->ceiling, bounds);
    return NDICE_OK;
}

static ndice_status plan_rows(ndice_rows *rows, ndice_stats *stats, nd_event outcomes, bool rounded)
{
    ndice_query query = nd_default_query;
    query.range = outcomes;
    query.columns = rounded ? UINT32_C(1) << NDICE_COLUMN_SCI : 0;
    query.style.digits = BOUND_DIGITS;
    return nd_stats_plan(rows, stats, &query);
}

/* Reads planned rows, and gives those that may be the likeliest: just one, if they have counts. */
static ndice_status run_contest(nd_event *outcomes, ndice_rows *rows)
{
    const entry_fn enter = rows->job.route == ND_ROUTE_ENCLOSE ? enter_by_bounds : enter_by_count;
    contest race = {.outcomes = *outcomes};
    nd_interval_init(&race.leader);
    nd_interval_init(&race.ceiling);
    nd_interval_init(&race.bounds);
    mpz_init(race.greatest);
    ndice_status status = nd_rows_open(rows);
    while (status == NDICE_OK) {
        ndice_row *row = NULL;
        status = ndice_rows_next(&row, rows);
        if (!row || ndice_row_is_remainder(row))
            break;
        if (!ndice_row_is_zero(row))
            status = enter(&race, row);
    }
    *outcomes = race.outcomes;
    nd_rows_close(rows);
    nd_interval_clear(&race.leader);
    nd_interval_clear(&race.ceiling);
    nd_interval_clear(&race.bounds);
    mpz_clear(race.greatest);
    return status;
}

static ndice_status likeliest(int64_t *mode, ndice_stats *stats, nd_event outcomes, bool by_bounds)
{
    ndice_rows rows;
    ND_TRY(plan_rows(&rows, stats, outcomes, by_bounds));
    ND_TRY(run_contest(&outcomes, &rows));
    *mode = outcomes.at_least;
    return by_bounds && outcomes.at_least < outcomes.at_most
               ? likeliest(mode, stats, outcomes, false)
               : NDICE_OK;
}

static nd_event pair_at(const nd_sum *sum, uint64_t k)
{
    return (nd_event){nd_sum_outcome(sum, k), nd_sum_outcome(sum, k + 1)};
}

static ndice_status climb(int64_t *mode, ndice_stats *stats, nd_stretch window)
{
    const nd_sum *sum = &stats->job.survey.sum;
    uint64_t low = window.first;
    for (uint64_t high = window.last; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        ND_TRY(likeliest(mode, stats, pair_at(sum, middle), true));
        if (*mode == nd_sum_outcome(sum, middle))
            high = middle;
        else
            low = middle + 1;
    }
    *mode = nd_sum_outcome(sum, low);
    return NDICE_OK;
}

/* Narrows the window by bounds, for as long as that promises to be quicker than the table. */
static ndice_status find_peak(nd_stretch *window, ndice_stats *stats)
{
    ndice_rows rows;
    const bool has_table = plan_rows(&rows, stats, nd_default_query.range, false) == NDICE_OK;
    const double table_ns = has_table ? rows.job.estimate.cost.nanoseconds : INFINITY;
    if (table_ns < QUICK_TABLE_NS || stats->ctx->check ||
        !nd_allows(stats->ctx, NDICE_METHOD_ENCLOSE))
        return NDICE_OK;
    return nd_explain(nd_find_peak(window, &stats->job.survey.sum, table_ns / 2, &stats->progress),
                      stats->ctx);
}

/* Whether bounds are the best way to a pair of rows. */
static bool suits_bounds(ndice_stats *stats, uint64_t k)
{
    ndice_rows rows;
    return plan_rows(&rows, stats, pair_at(&stats->job.survey.sum, k), true) == NDICE_OK &&
           rows.job.route == ND_ROUTE_ENCLOSE;
}

/* An endless roll's remainder is below 10^-9, and no table that fits in memory has a greatest
 * chance as small as that. */
ndice_status nd_stats_mode(int64_t *mode, ndice_stats *stats)
{
    nd_int128 found = 0;
    nd_push *push = nd_roll_push(stats->roll, &stats->progress);
    const ndice_status named =
        nd_push_finish(push, nd_stats_is_named(stats)
                                 ? nd_named_mode(&found, push, stats->roll->pushed_root, false)
                                 : NDICE_ERROR_NO_METHOD);
    if (named != NDICE_ERROR_NO_METHOD) {
        *mode = (int64_t)found;
        return nd_is_outcome(found)
                   ? nd_explain(named, stats->ctx)
                   : ND_FAIL(stats->ctx, NDICE_ERROR_LIMIT, "this value lies beyond 2^62");
    }
    ND_TRY(nd_stats_survey(stats, NULL));
    const nd_sum *sum = &stats->job.survey.sum;
    if (stats->job.kept) {
        *mode = nd_table_mode(stats->job.kept, stats->job.unknown_from);
        return NDICE_OK;
    }
    uint64_t k = 0;
    if (fair_mode(&k, sum) || binomial_mode(&k, sum)) {
        *mode = nd_sum_outcome(sum, k);
        return NDICE_OK;
    }
    /* Of two mirrored outcomes the lower wins, and bounds could never part them. */
    const nd_stretch all = {0, nd_sum_is_symmetric(sum) ? sum->degree / 2 : sum->degree};
    nd_stretch window = all;
    ND_TRY(find_peak(&window, stats));
    const nd_event outcomes = {nd_sum_outcome(sum, window.first), nd_sum_outcome(sum, window.last)};
    *mode = outcomes.at_least;
    if (window.first == window.last)
        return NDICE_OK;
    const bool by_bounds = (window.first > 0 || window.last < all.last) &&
                           suits_bounds(stats, window.first + (window.last - window.first) / 2);
    return by_bounds && is_log_concave(sum) ? climb(mode, stats, window)
                                            : likeliest(mode, stats, outcomes, by_bounds);
}
