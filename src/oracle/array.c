/* Judging a caller's array of doubles in one call. */
#include <inttypes.h>

#include "oracle/judge.h"

static ndice_status judge_rows(bool *passed, ndice_judge *judge, ndice_rows *rows,
                               const double *values, size_t count)
{
    bool all_passed = true;
    for (size_t i = 0; i < count; i++) {
        ndice_row *row = NULL;
        ND_TRY(ndice_rows_next(&row, rows));
        bool right = false;
        if (row)
            ND_TRY(ndice_judge_double(&right, judge, row, values[i]));
        all_passed = all_passed && right;
    }
    *passed = all_passed;
    return NDICE_OK;
}

static ndice_status judge_roll(bool *passed, ndice_judge *judge, ndice_roll *roll,
                               ndice_quantity quantity, const double *values, size_t count,
                               ndice_ctx *ctx)
{
    ndice_query query = nd_default_query;
    if (ndice_query_set_quantity(&query, quantity) != NDICE_OK)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "there is no quantity %d", (int)quantity);
    if (judge->meaning != NDICE_MEANING_COUNT)
        query.columns = UINT32_C(1) << NDICE_COLUMN_DOUBLE;
    int64_t lowest = 0;
    int64_t highest = 0;
    uint64_t outcomes = 0;
    ND_TRY(ndice_roll_support(&lowest, &highest, &outcomes, roll, ctx));
    if (outcomes != count)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT,
                       "there are %zu values, but %" PRIu64 " outcomes, from %" PRId64
                       " to %" PRId64,
                       count, outcomes, lowest, highest);
    ndice_rows *rows = NULL;
    ND_TRY(ndice_roll_rows(&rows, roll, &query, ctx));
    const ndice_status status = judge_rows(passed, judge, rows, values, count);
    ndice_rows_free(rows);
    return status;
}

ndice_status ndice_judge_array(bool *passed, ndice_judge *judge, const ndice_expr *expr,
                               ndice_quantity quantity, const double *values, size_t count,
                               ndice_ctx *ctx)
{
    *passed = false;
    ndice_roll *roll = NULL;
    ND_TRY(ndice_roll_new(&roll, expr, ctx));
    const ndice_status status = judge_roll(passed, judge, roll, quantity, values, count, ctx);
    ndice_roll_free(roll);
    return status;
}
