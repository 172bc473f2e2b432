/* Finds by quantiles where a chart has anything to draw, without visiting the tails' rows. */
#include "render/document.h"

enum {
    MIN_VAST_ROWS = 1000000,
    TAIL_ODDS = 1000000000 /* 6 standard deviations of a bell, of which a chart shows 4.3 */
};

/* Under enclosure a quantile costs a few events; under any other method it may cost the table. */
static bool is_vast_sum(ndice_roll *roll, const ndice_query *query, ndice_ctx *ctx)
{
    ndice_ctx probing = *nd_settings(ctx);
    probing.wants_likely_sizes = true;
    ndice_estimate *estimate = NULL;
    const bool is_vast = ndice_roll_estimate(&estimate, roll, query, &probing) == NDICE_OK &&
                         ndice_estimate_method(estimate) == NDICE_METHOD_ENCLOSE &&
                         ndice_estimate_rows(estimate) > MIN_VAST_ROWS;
    ndice_estimate_free(estimate);
    return is_vast;
}

/* Widens one range to hold all but the roll's far tails, and the other to hold all of it. */
static ndice_status include_roll(nd_event *mass, nd_event *whole, ndice_roll *roll, ndice_ctx *ctx)
{
    int64_t low = 0;
    int64_t high = 0;
    uint64_t count = 0;
    ndice_stats *stats = NULL;
    ND_TRY(ndice_roll_support(&low, &high, &count, roll, ctx));
    nd_widen(whole, low, high);
    ND_TRY(ndice_roll_stats(&stats, roll, ctx));
    mpq_t level;
    mpq_init(level);
    mpq_set_ui(level, 1, TAIL_ODDS);
    ndice_status status = ndice_stats_quantile(&low, stats, level);
    if (status == NDICE_OK)
        status = ndice_stats_upper_quantile(&high, stats, level);
    nd_widen(mass, low, high);
    ndice_stats_free(stats);
    mpq_clear(level);
    return status;
}

ndice_status nd_narrow_to_mass(ndice_query *query, nd_event *whole, const ndice_document *document)
{
    nd_event *range = &query->range;
    nd_event mass = *whole = (nd_event){INT64_MAX, INT64_MIN};
    if (query->is_event || query->shard_count > 1 ||
        (range->at_least > INT64_MIN && range->at_most < INT64_MAX))
        return NDICE_OK;
    bool has_vast = false;
    for (size_t i = 0; i < document->roll_count && !has_vast; i++)
        has_vast = is_vast_sum(document->rolls[i], query, document->ctx);
    if (!has_vast)
        return NDICE_OK;
    nd_event ends = mass;
    for (size_t i = 0; i < document->roll_count; i++)
        ND_TRY(include_roll(&mass, &ends, document->rolls[i], document->ctx));
    /* A range within one tail is drawn to its own scale, on which the cut might show. */
    const int64_t middle = mass.at_least / 2 + mass.at_most / 2;
    if (middle < range->at_least || middle > range->at_most)
        return NDICE_OK;
    *whole = ends;
    if (range->at_least == INT64_MIN)
        range->at_least = mass.at_least;
    if (range->at_most == INT64_MAX)
        range->at_most = mass.at_most;
    return NDICE_OK;
}
