/* Chooses the reach of each attempt, and cuts off the last one's table. */
#include "dist/reach.h"

#include <float.h>

#include "dist/admission.h"
#include "dist/play/chain.h"
#include "number/reduce.h"
#include "poly/tuning.h"

/* A prediction that falls just short would cost a whole further attempt. */
static const double MARGIN = 1.1;

/* Each attempt goes at least so many times as far as the one before. */
static const double LEAST_GROWTH = 1.5;

static bool is_less(const mpz_t count, const mpz_t total, const mpq_t chance)
{
    return nd_compare_ratio(count, total, chance) < 0;
}

static bool is_enough(const ndice_dist *dist, nd_need need)
{
    return !dist->is_open || (nd_dist_highest(dist) > need.exact_through &&
                              (!need.remainder || is_less(dist->rows.counts[dist->rows.length - 1],
                                                          dist->total, need.remainder)));
}

static double bits_wanted(mpq_srcptr remainder)
{
    return nd_log2(mpq_denref(remainder)) - nd_log2(mpq_numref(remainder));
}

/* The reach at which the remainder will be small enough, at the rate that it has fallen so far. A
 * sum's falls late and then fast, so the slowest of its dice caps the figure. */
static double predicted_reach(const ndice_dist *so_far, mpq_srcptr remainder, double reached,
                              const nd_evaluator *evaluator)
{
    const double fallen =
        nd_log2(so_far->total) - nd_log2(so_far->rows.counts[so_far->rows.length - 1]);
    return MARGIN * bits_wanted(remainder) *
           fmin(reached / fmax(fallen, DBL_EPSILON), evaluator->reach_per_bit);
}

/* As a rule the exact outcomes grow in proportion to the reach. */
static double next_reach(const ndice_dist *so_far, nd_need need, const nd_evaluator *evaluator)
{
    const double reached = (double)ND_MAX(evaluator->reached < INT64_MAX ? evaluator->reached : 0,
                                          nd_reach(evaluator));
    double growth = LEAST_GROWTH;
    if (so_far && so_far->rows.length > 1 && need.exact_through < INT64_MAX) {
        const double lowest = (double)nd_dist_lowest(so_far);
        growth = fmax(growth, ((double)need.exact_through + 1 - lowest) /
                                  ((double)nd_dist_highest(so_far) - lowest));
    }
    const double predicted =
        so_far && need.remainder ? predicted_reach(so_far, need.remainder, reached, evaluator) : 0;
    return ceil(fmax(reached * growth, predicted));
}

static ndice_status attempt(ndice_dist *out, const nd_vertex *vertex, nd_need *need,
                            nd_evaluator *evaluator)
{
    const nd_bound bound = nd_bound_of(vertex, evaluator);
    if (!bound.is_unbounded)
        *need = (nd_need){INT64_MAX, NULL, need->enough_reach};
    else if (evaluator->loops.boundless && (need->remainder || need->exact_through == INT64_MAX))
        return nd_refuse_boundless(evaluator);
    else if (need->exact_through == INT64_MAX)
        return ND_FAIL_ENDLESS(evaluator, vertex, "every outcome of an endless roll");
    evaluator->reached = INT64_MAX;
    ndice_status status = nd_begin_question(vertex, &bound, true, evaluator);
    if (status == NDICE_OK)
        status = nd_evaluate_own(out, vertex, evaluator);
    nd_end_question(evaluator);
    return status;
}

static ndice_status attempt_until_enough(ndice_dist *out, const nd_vertex *vertex, nd_need *need,
                                         nd_evaluator *evaluator)
{
    for (;;) {
        evaluator->needs_reach = false;
        const ndice_status status = attempt(out, vertex, need, evaluator);
        if (status == NDICE_OK ? is_enough(out, *need) : !evaluator->needs_reach)
            return status;
        double reach = next_reach(status == NDICE_OK ? out : NULL, *need, evaluator);
        if (need->enough_reach > nd_reach(evaluator))
            reach = fmin(reach, (double)need->enough_reach);
        if (reach > ND_MOST_REACH)
            return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_LIMIT,
                              "the endless roll would have to be followed beyond 2^61");
        evaluator->reach = (int64_t)reach;
        nd_dist_clear(out);
        nd_dist_init(out);
    }
}

ndice_status nd_find_table(ndice_dist *out, const nd_vertex *vertex, nd_need need,
                           nd_evaluator *evaluator)
{
    evaluator->reach_per_bit = 0;
    const ndice_status status = attempt_until_enough(out, vertex, &need, evaluator);
    evaluator->reach = 0;
    evaluator->needs_reach = false;
    if (status != NDICE_OK || !out->is_open)
        return status;
    const int64_t last = need.remainder ? nd_dist_last_before(out, need.remainder) : INT64_MIN;
    return nd_dist_fold(out, ND_MAX(ND_MAX(last, need.exact_through), nd_dist_lowest(out) - 1) + 1);
}

static nd_bound bound_at_reach(const nd_vertex *vertex, double reach, const nd_evaluator *evaluator)
{
    reach = fmin(fmax(reach, (double)nd_reach(evaluator)), ND_MOST_REACH);
    return nd_bound_walk(vertex, &(nd_estimator){.evaluator = evaluator, .reach = (int64_t)reach});
}

/* The range holds unless some explosion goes very deep. The bits of the total are at least the
 * number of dice, each of which may. */
nd_int128 nd_outcome_leaving(const nd_vertex *vertex, mpq_srcptr remainder,
                             const nd_evaluator *evaluator)
{
    const nd_bound bulk = nd_bound_walk(vertex, &(nd_estimator){.evaluator = evaluator});
    const double cut_bits = fmax(bits_wanted(remainder), 0) + log2(bulk.bits + 2);
    const nd_bound cut =
        nd_bound_walk(vertex, &(nd_estimator){.evaluator = evaluator, .cut_bits = cut_bits});
    return cut.too_far ? INT64_MAX : cut.range.high;
}

/* As a rule the remainder is small beyond the range with each explosion at a typical depth, and
 * then the tail of the slowest part. */
nd_bound nd_bound_for_need(const nd_vertex *vertex, nd_need need, const nd_evaluator *evaluator)
{
    if (!vertex->has_endless)
        return nd_bound_of(vertex, evaluator);
    nd_estimator typical = {.evaluator = evaluator};
    const nd_bound bulk = nd_bound_walk(vertex, &typical);
    double outcomes = 0; /* that must be exact, from the least */
    if (need.exact_through < INT64_MAX)
        outcomes = fmax((double)need.exact_through + 1 - (double)bulk.range.low, 0);
    if (bulk.is_unbounded && need.remainder) {
        /* A product is likeliest to be large with its factors alike. */
        const double factors = typical.endless_products + 1;
        const double tail = MARGIN * bits_wanted(need.remainder) * bulk.tail.per_bit;
        outcomes = fmax(outcomes,
                        (double)(bulk.range.high - bulk.range.low) + pow(tail / factors, factors));
    }
    const double reach = fmax(typical.least_reach, nd_reach_for(bulk.tail, outcomes));
    nd_bound bound = bound_at_reach(vertex, reach, evaluator);
    bound.cost.nanoseconds *= LEAST_GROWTH;
    if (bound.is_unbounded)
        bound.rows = fmin(bound.rows, ceil(outcomes) + 1) + 1;
    return bound;
}

ndice_status nd_evaluate_closed(const ndice_dist **table, const nd_vertex *vertex, const char *what,
                                nd_evaluator *evaluator)
{
    ND_TRY(nd_evaluate(table, vertex, evaluator));
    if (!(*table)->is_open)
        return NDICE_OK;
    nd_give_back(*table, evaluator);
    *table = NULL;
    return nd_bound_of(vertex, evaluator).is_unbounded ? ND_FAIL_ENDLESS(evaluator, vertex, what)
                                                       : nd_reach_farther(evaluator);
}

int64_t nd_dist_last_before(const ndice_dist *dist, const mpq_t remainder)
{
    size_t last = dist->rows.length - 1;
    mpz_t beyond;
    mpz_init_set(beyond, dist->rows.counts[last]);
    while (last > 0 && is_less(beyond, dist->total, remainder))
        mpz_add(beyond, beyond, dist->rows.counts[--last]);
    mpz_clear(beyond);
    return dist->rows.outcomes[last];
}
