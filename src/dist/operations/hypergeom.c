/* The marked items among n that are drawn from N, of which K are marked. */
#include "dist/operations/hypergeom.h"

#include <inttypes.h>

#include "dist/operation.h"

enum {
    ITEMS,
    MARKED,
    DRAWN,
    ARGUMENTS
};

/* Every C(N, n) divides lcm(1..N), whose log2 is below 1.5 N. */
static const double LCM_BITS_PER_ITEM = 1.5;

ndice_status nd_urn_of(nd_urn *urn, const nd_vertex *hypergeom, nd_evaluator *evaluator)
{
    static const char *const names[] = {"items", "marked items", "items drawn"};
    int64_t of[ARGUMENTS] = {0};
    for (size_t i = 0; i < ARGUMENTS; i++) {
        ND_TRY(nd_fixed_value(&of[i], hypergeom->operands[i], evaluator));
        if (of[i] < 0)
            return ND_FAIL_IN(evaluator, hypergeom->offset, NDICE_ERROR_INPUT,
                              "hypergeom(N,K,n) cannot have %" PRId64 " %s", of[i], names[i]);
        if (of[i] > of[ITEMS])
            return ND_FAIL_IN(evaluator, hypergeom->offset, NDICE_ERROR_INPUT,
                              "hypergeom(N,K,n) cannot have %" PRId64 " %s out of %" PRId64
                              "; N is all the items, K the marked ones and n those drawn",
                              of[i], names[i], of[ITEMS]);
    }
    *urn = (nd_urn){.drawn = (uint64_t)of[DRAWN],
                    .marked = (uint64_t)of[MARKED],
                    .unmarked = (uint64_t)(of[ITEMS] - of[MARKED])};
    return NDICE_OK;
}

/* A let mixes its branches over a common multiple of their totals. */
static double total_bits(nd_range items, nd_range drawn)
{
    const nd_int128 most = ND_MAX(items.high, 0);
    const nd_int128 middle = ND_MIN(ND_MAX(ND_MIN(most / 2, drawn.high), drawn.low), most);
    const double bits = nd_log2_choose((double)(most - middle), (double)middle);
    const double totals = (nd_range_span(items) + 1) * (nd_range_span(drawn) + 1);
    return fmin(totals * bits, LCM_BITS_PER_ITEM * (double)most);
}

static nd_bound hypergeom_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    nd_bound result = {.is_tight = true};
    nd_range of[ARGUMENTS];
    for (size_t i = 0; i < ARGUMENTS; i++) {
        const nd_bound argument = nd_bound_table(vertex->operands[i], estimator);
        of[i] = argument.range;
        nd_bound_include(&result, &argument);
        result.is_tight &= of[i].low == of[i].high && of[i].low >= 0 && of[i].high <= of[ITEMS].low;
        result.is_partial |= argument.is_partial;
        result.is_unbounded |= argument.is_unbounded;
    }
    const nd_int128 most = ND_MAX(ND_MIN(of[MARKED].high, of[DRAWN].high), 0);
    const nd_int128 least = ND_MAX(of[MARKED].low + of[DRAWN].low - of[ITEMS].high, 0);
    /* Arguments that give an error are left a wide range, so that no event is settled by it. */
    const bool is_wrong = of[MARKED].low > of[ITEMS].high || of[DRAWN].low > of[ITEMS].high ||
                          of[MARKED].high < 0 || of[DRAWN].high < 0;
    result.range = nd_range_between(is_wrong ? 0 : least, most);
    result.rows = is_wrong ? 1 : nd_range_span(result.range) + 1;
    result.bits = is_wrong ? 0 : total_bits(of[ITEMS], of[DRAWN]);
    return nd_bound_finish(result, nd_urn_table_cost(result.rows, result.bits), estimator);
}

static ndice_status evaluate_hypergeom(ndice_dist *out, const nd_vertex *vertex,
                                       nd_evaluator *evaluator)
{
    nd_urn urn = {0};
    ND_TRY(nd_urn_of(&urn, vertex, evaluator));
    const double rows = (double)(nd_urn_most(&urn) - nd_urn_least(&urn) + 1);
    const nd_cost total = nd_urn_term_cost(&urn);
    ND_TRY(
        nd_admit_work(nd_cost_plus(nd_urn_table_cost(rows, nd_urn_bits(&urn)), total), evaluator));
    ND_TRY(nd_admit_integer(nd_urn_bits(&urn), evaluator->progress->ctx));
    nd_urn_total(out->total, &urn);
    ND_TRY(nd_count_work(total.nanoseconds, evaluator));
    return nd_urn_table(&out->rows, &urn, evaluator->progress);
}

const nd_operation nd_hypergeom = {.bound = hypergeom_bound, .evaluate = evaluate_hypergeom};
