/* Finds by quantiles where a chart has anything to draw, without visiting the tails' rows. */
#include "job.h"

enum {
    MIN_VAST_ROWS = 1000000,
    TAIL_ODDS = 1000000000 /* 6 standard deviations of a bell, of which a chart shows 4.3 */
};

typedef struct {
    int64_t lowest, low, high, highest;
} landmarks;

/* Under enclosure a quantile costs a few events; under any other method it may cost the table. */
static bool is_vast_sum(const job *work, const ndice_expr *expr)
{
    ndice_estimate *estimate = NULL;
    const bool is_vast = question_estimate(&estimate, &work->asked, expr, work->ctx) == NDICE_OK &&
                         ndice_estimate_method(estimate) == NDICE_METHOD_ENCLOSE &&
                         ndice_estimate_rows(estimate) > MIN_VAST_ROWS;
    ndice_estimate_free(estimate);
    return is_vast;
}

static ndice_status find_landmarks(landmarks *found, const ndice_expr *expr, ndice_ctx *ctx)
{
    ndice_stats *stats = NULL;
    uint64_t count = 0;
    mpq_t level;
    mpq_init(level);
    mpq_set_ui(level, 1, TAIL_ODDS);
    ndice_status status = ndice_expr_support(&found->lowest, &found->highest, &count, expr, ctx);
    if (status == NDICE_OK)
        status = ndice_stats_new(&stats, expr, ctx);
    if (status == NDICE_OK)
        status = ndice_stats_quantile(&found->low, stats, level);
    if (status == NDICE_OK)
        status = ndice_stats_upper_quantile(&found->high, stats, level);
    ndice_stats_free(stats);
    mpq_clear(level);
    return status;
}

static void widen(int64_t *low, int64_t *high, int64_t other_low, int64_t other_high)
{
    *low = other_low < *low ? other_low : *low;
    *high = other_high > *high ? other_high : *high;
}

ndice_status narrow_to_mass(job *work)
{
    question *asked = &work->asked;
    if (asked->is_event || asked->piece.count > 0 ||
        (asked->low > INT64_MIN && asked->high < INT64_MAX))
        return NDICE_OK;
    bool has_vast = false;
    for (size_t i = 0; i < work->rolls->count && !has_vast; i++)
        has_vast = is_vast_sum(work, work->rolls->at[i]);
    if (!has_vast)
        return NDICE_OK;
    int64_t low = work->lowest = INT64_MAX;
    int64_t high = work->highest = INT64_MIN;
    for (size_t i = 0; i < work->rolls->count; i++) {
        landmarks found = {0};
        const ndice_status status = find_landmarks(&found, work->rolls->at[i], work->ctx);
        if (status != NDICE_OK)
            return status;
        widen(&low, &high, found.low, found.high);
        widen(&work->lowest, &work->highest, found.lowest, found.highest);
    }
    /* A range within one tail is drawn to its own scale, on which the cut might show. */
    const int64_t middle = low / 2 + high / 2;
    work->is_narrowed = asked->low <= middle && middle <= asked->high;
    if (work->is_narrowed && asked->low == INT64_MIN)
        asked->low = low;
    if (work->is_narrowed && asked->high == INT64_MAX)
        asked->high = high;
    return NDICE_OK;
}
