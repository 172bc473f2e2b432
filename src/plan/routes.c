/* Prices each route that a sum's job could take, and takes the cheapest. */
#include "plan/routes.h"

#include "number/strip.h"
#include "plan/text_cost.h"
#include "poly/check.h"
#include "poly/closed_form.h"

/* With fewer bits than this, a radix conversion is as quick as copying. */
static const double MIN_DECIMAL_BITS = 256;

/* Up to so many like dice, even the highest powers are quick to strip. */
static const uint64_t MAX_COPIES_STRIPPED = 2000;

/* No enclosure is quicker than this. */
static const double MIN_ENCLOSED_NS = 3e5;

/* Pricing the exact routes takes about this long for each kind of die. */
static const double PRICING_NS = 6e3;

/* Pricing that is quicker than this is always done. */
static const double QUICK_PRICING_NS = 5e6;

nd_certainty nd_sum_classify(nd_stretch *window, const nd_survey *survey, nd_event event)
{
    const nd_sum *sum = &survey->sum;
    if (!nd_sum_window(&window->first, &window->last, sum, event.at_least, event.at_most) ||
        nd_support_next(&survey->support, window->first) > window->last)
        return ND_IMPOSSIBLE_EVENT;
    return window->first == 0 && window->last == sum->degree ? ND_CERTAIN_EVENT : ND_UNCERTAIN;
}

static bool needs_total(const ndice_query *query)
{
    return query->columns != UINT32_C(1) << NDICE_COLUMN_COUNT ||
           (!query->is_event && query->quantity >= NDICE_QUANTITY_SF);
}

static nd_text_size text_size(const nd_job *job, nd_radix radix)
{
    const ndice_quantity quantity = job->query.is_event ? NDICE_QUANTITY_PMF : job->query.quantity;
    const uint64_t first = quantity == NDICE_QUANTITY_CDF ? 0 : job->window.first;
    const uint64_t last = quantity >= NDICE_QUANTITY_SF ? job->survey.sum.degree : job->window.last;
    return (nd_text_size){nd_survey_bits(&job->survey, first, last), job->survey.sum.bits, radix};
}

/* Takes the route if its counts and their text are cheaper than the best so far. */
static void consider(nd_job *job, nd_route route, ndice_method method, nd_radix radix,
                     nd_cost counts, ndice_ctx *ctx)
{
    ndice_estimate *estimate = &job->estimate;
    const nd_text_size size = text_size(job, radix);
    const nd_cost row = nd_row_text_cost(&job->query, size);
    nd_cost cost = nd_cost_plus(counts, nd_text_cost(&job->query, size, estimate->rows));
    const bool is_exact = route != ND_ROUTE_ENCLOSE;
    if (is_exact && needs_total(&job->query))
        cost = nd_cost_plus(cost, nd_total_cost(size.total_bits));
    if (!nd_allows(ctx, method) || (is_exact && ctx->method == NDICE_METHOD_ENCLOSE) ||
        !nd_is_cheaper(cost, estimate->cost, ctx))
        return;
    job->route = route;
    job->radix = radix;
    job->plans_total = is_exact && needs_total(&job->query);
    job->cursor_bytes = route == ND_ROUTE_TABLE || route == ND_ROUTE_STREAM ? counts.bytes : 0;
    job->row_ns = row.nanoseconds;
    estimate->method = method;
    estimate->cost = cost;
    estimate->integer_bits = !is_exact                  ? 0
                             : needs_total(&job->query) ? size.total_bits
                                                        : size.count_bits;
    estimate->output_bytes = estimate->rows * nd_row_text_bytes(&job->query, size);
}

/* Bounds serve only rounded columns, cannot be checked by residues, and need the support to tell a
 * tiny chance from none. A judge asks the double column's rows for relative accuracy, so only the
 * floor of the fixed-point columns is counted on. */
static void consider_enclosing(nd_job *job, ndice_ctx *ctx)
{
    const ndice_query *query = &job->query;
    if (!nd_query_allows_bounds(query, ctx) || !nd_allows(ctx, NDICE_METHOD_ENCLOSE) ||
        job->survey.support.count == 0)
        return;
    nd_accuracy accuracy = {0, 0};
    for (ndice_column column = 0; ndice_column_name(column); column++)
        if (nd_query_shows(query, column))
            accuracy.precision =
                ND_MAX(accuracy.precision, nd_column_precision(column, query->style.digits));
    if (!nd_query_shows_any(query, ND_HAS_SIGNIFICANT_DIGITS | ND_IS_BINARY_FLOAT))
        accuracy.floor_bits = accuracy.precision;
    consider(job, ND_ROUTE_ENCLOSE, NDICE_METHOD_ENCLOSE, ND_BINARY,
             query->is_event ? nd_enclose_event_cost(&job->survey, job->window, accuracy)
                             : nd_enclose_rows_cost(&job->survey, job->window, accuracy),
             ctx);
}

/* Whichever kind of route is the quicker to price goes first, and the other is priced only if it
 * could still win. */
static void consider_all(nd_job *job, void (*consider_counting)(nd_job *, ndice_ctx *),
                         ndice_ctx *ctx)
{
    const double pricing_ns = PRICING_NS * (double)job->survey.sum.factors.count;
    const bool encloses_first =
        ctx->method == NDICE_METHOD_ENCLOSE || pricing_ns > QUICK_PRICING_NS;
    if (encloses_first)
        consider_enclosing(job, ctx);
    if (!(job->estimate.cost.nanoseconds < pricing_ns && nd_is_affordable(job->estimate.cost, ctx)))
        consider_counting(job, ctx);
    if (!encloses_first && !(job->estimate.cost.nanoseconds < MIN_ENCLOSED_NS))
        consider_enclosing(job, ctx);
}

void nd_route_whole_table(nd_job *job, ndice_ctx *ctx)
{
    const nd_sum *sum = &job->survey.sum;
    job->window = (nd_stretch){0, sum->degree};
    job->table = nd_plan_table(&job->survey, job->window, ctx);
    job->estimate =
        (ndice_estimate){.method = job->table.method,
                         .cost = nd_cost_plus(job->table.cost, nd_total_cost(sum->bits)),
                         .integer_bits = sum->bits,
                         .rows = nd_survey_rows(&job->survey, 0, sum->degree)};
}

/* An impossible or a certain event needs no count, unless it is to be shown. */
static void route_known_event(nd_job *job, nd_certainty certainty)
{
    const ndice_query *query = &job->query;
    const bool shows_total =
        nd_query_shows(query, NDICE_COLUMN_TOTAL) ||
        (certainty == ND_CERTAIN_EVENT && nd_query_shows(query, NDICE_COLUMN_COUNT));
    const double bits = shows_total ? job->survey.sum.bits : 0;
    const nd_text_size size = {bits, bits, ND_BINARY};
    job->plans_total = shows_total;
    job->estimate =
        (ndice_estimate){.method = NDICE_METHOD_CLOSED_FORM,
                         .cost = nd_cost_plus(nd_text_cost(query, size, 1), nd_total_cost(bits)),
                         .integer_bits = bits,
                         .rows = 1,
                         .output_bytes = nd_row_text_bytes(query, size)};
}

static void consider_counting_event(nd_job *job, ndice_ctx *ctx)
{
    job->event = nd_plan_event(&job->survey, job->window, ctx);
    consider(job, ND_ROUTE_EVENT, job->event.method, ND_BINARY, job->event.cost, ctx);
}

void nd_route_event(nd_job *job, ndice_ctx *ctx)
{
    job->route = ND_ROUTE_EVENT;
    const nd_certainty certainty = nd_sum_classify(&job->window, &job->survey, job->query.event);
    if (certainty != ND_UNCERTAIN) {
        route_known_event(job, certainty);
        return;
    }
    job->estimate = (ndice_estimate){.cost = ND_IMPOSSIBLE, .rows = 1};
    consider_all(job, consider_counting_event, ctx);
}

/* Narrows the window to the query's shard. False if that has no rows. */
static bool cut_shard(nd_job *job)
{
    const ndice_query *query = &job->query;
    if (query->shard_count == 1)
        return true;
    const bool long_counts = nd_query_shows_any(query, ND_PRINTS_COUNT);
    const unsigned flat = long_counts ? (unsigned)nd_query_shows_any(query, ND_PRINTS_TOTAL) : 8;
    const uint64_t start =
        nd_survey_cut(&job->survey, job->window, flat, query->shard - 1, query->shard_count);
    const uint64_t end =
        nd_survey_cut(&job->survey, job->window, flat, query->shard, query->shard_count);
    job->window = (nd_stretch){start, end - 1};
    return start < end;
}

/* An end weight that shares a prime with the total puts ever higher powers of it in the counts near
 * that end, and stripping those a word at a time is slower than a gcd. */
static bool has_long_divisors(const nd_sum *sum, const mpz_t primes)
{
    mpz_t shared;
    mpz_init_set_ui(shared, 1);
    for (size_t i = 0; i < 2 * sum->factors.count && mpz_cmp_ui(shared, 1) == 0; i++) {
        const nd_factor *factor = &sum->factors.items[i / 2];
        if (factor->copies > MAX_COPIES_STRIPPED)
            mpz_gcd(shared, primes, factor->die.runs[i % 2 * (factor->die.run_count - 1)].weight);
    }
    const bool found = mpz_cmp_ui(shared, 1) != 0;
    mpz_clear(shared);
    return found;
}

static bool streams_in_decimal(const nd_job *job)
{
    const nd_sum *sum = &job->survey.sum;
    if (!nd_query_shows_any(&job->query, ND_PRINTS_COUNT) || job->query.modulus != 0 ||
        sum->bits < MIN_DECIMAL_BITS || !nd_stream_fits_words(sum, job->window.last))
        return false;
    mpz_t primes;
    mpz_init(primes);
    nd_sum_primes(primes, sum);
    const bool suits = !nd_query_shows_any(&job->query, ND_IS_REDUCED) ||
                       (nd_stripper_suits(primes) && !has_long_divisors(sum, primes));
    mpz_clear(primes);
    return suits;
}

static nd_cost stream_cost(const nd_job *job, nd_radix radix, const ndice_ctx *ctx)
{
    const nd_sum *sum = &job->survey.sum;
    nd_cost cost = nd_stream_cost(sum, nd_job_stream(job, radix));
    if (ctx->check) {
        const double windows = job->query.quantity == NDICE_QUANTITY_PMF ? 1 : 2;
        cost.nanoseconds +=
            windows * (nd_window_residue_cost(sum, job->window).nanoseconds +
                       job->estimate.rows * ND_CHECK_NS_PER_LIMB * nd_limbs_for(sum->bits));
    }
    return cost;
}

static nd_cost closed_form_rows_cost(const nd_job *job)
{
    const nd_sum *sum = &job->survey.sum;
    const uint64_t hardest =
        nd_sum_is_symmetric(sum) || nd_factor_width(sum->factors.items) == 1
            ? ND_MIN(ND_MAX(sum->degree / 2, job->window.first), job->window.last)
            : job->window.last;
    const bool whole = hardest == sum->degree;
    nd_cost cost = nd_closed_form_cost(
        sum, job->query.quantity == NDICE_QUANTITY_PMF || whole ? hardest : 0, hardest);
    cost.nanoseconds *= job->estimate.rows;
    return cost;
}

static void consider_counting_rows(nd_job *job, ndice_ctx *ctx)
{
    const nd_survey *survey = &job->survey;
    const nd_radix radix = streams_in_decimal(job) ? ND_DECIMAL : ND_BINARY;
    consider(job, ND_ROUTE_STREAM, NDICE_METHOD_RECURRENCE, radix, stream_cost(job, radix, ctx),
             ctx);
    if (survey->support.count > 0 && !ctx->check)
        consider(job, ND_ROUTE_CLOSED_FORM, NDICE_METHOD_CLOSED_FORM, ND_BINARY,
                 closed_form_rows_cost(job), ctx);
    job->table = nd_plan_table(survey, job->window, ctx);
    consider(job, ND_ROUTE_TABLE, job->table.method, ND_BINARY, job->table.cost, ctx);
}

void nd_route_rows(nd_job *job, ndice_ctx *ctx)
{
    const nd_survey *survey = &job->survey;
    const nd_event range = job->query.range;
    job->estimate = (ndice_estimate){0};
    if (nd_sum_classify(&job->window, survey, range) == ND_IMPOSSIBLE_EVENT || !cut_shard(job)) {
        job->rows = (nd_event){0, -1};
        job->route = ND_ROUTE_EVENT;
        job->estimate.method = NDICE_METHOD_CLOSED_FORM;
        return;
    }
    job->rows = (nd_event){nd_sum_outcome(&survey->sum, job->window.first),
                           nd_sum_outcome(&survey->sum, job->window.last)};
    job->estimate = (ndice_estimate){
        .cost = ND_IMPOSSIBLE, .rows = nd_survey_rows(survey, job->window.first, job->window.last)};
    consider_all(job, consider_counting_rows, ctx);
}

double nd_thread_bytes(const nd_job *job)
{
    /* The halves of a series are worked side by side, and so are its largest products. */
    if (job->route == ND_ROUTE_EVENT)
        return job->event.route == ND_EVENT_CLOSED_FORM ? 0.4 * job->event.cost.bytes : 0;
    if (job->works_row_by_row)
        return job->estimate.cost.bytes;
    const nd_text_size size = text_size(job, job->radix);
    return nd_row_text_cost(&job->query, size).bytes +
           (needs_total(&job->query) ? nd_total_cost(size.total_bits).bytes : 0);
}
