/* Answers an event that lies outside the roll's bounds, however large the roll is. A roll that is
 * quick to work out is left to the other sources, which also find its faults and its total. */
#include "plan/source.h"
#include "plan/text_cost.h"

static bool suits(const nd_job *job, ndice_ctx *ctx)
{
    const ndice_query *query = &job->query;
    const ndice_roll *roll = job->roll;
    if (!query->is_event || roll->has_survey || roll->table ||
        nd_query_shows(query, NDICE_COLUMN_TOTAL) ||
        !nd_evaluation_excludes(&roll->evaluation, query->event))
        return false;
    ndice_ctx unheard = *ctx;
    return !nd_is_quick_to_evaluate(roll) ||
           !nd_is_affordable(nd_evaluation_cost(&roll->evaluation), ctx) ||
           nd_evaluation_admit(&roll->evaluation, &unheard) != NDICE_OK;
}

static ndice_status route(nd_job *job, ndice_ctx *ctx)
{
    (void)ctx;
    const nd_text_size size = {0, 0, ND_BINARY};
    job->estimate = (ndice_estimate){.method = NDICE_METHOD_CLOSED_FORM,
                                     .cost = nd_row_text_cost(&job->query, size),
                                     .rows = 1,
                                     .output_bytes = nd_row_text_bytes(&job->query, size)};
    return NDICE_OK;
}

static ndice_status classify(ndice_row *row)
{
    row->certainty = ND_IMPOSSIBLE_EVENT;
    return NDICE_OK;
}

static ndice_status total(ndice_row *row)
{
    return ND_FAIL(row->progress->ctx, NDICE_ERROR_LIMIT, "the total is past the limits");
}

const nd_source nd_zero_source = {
    .suits = suits, .route = route, .classify = classify, .total = total};
