/* The calls that give one event's numbers with no handle to manage. */
#include "plan/rows.h"

/* Sets whichever of `count` and `p` is not NULL. */
static ndice_status answer(mpz_ptr count, mpq_ptr p, const ndice_expr *expr, nd_event event,
                           ndice_ctx *ctx)
{
    ndice_query query = nd_default_query;
    ndice_query_set_event(&query, event.at_least, event.at_most);
    query.columns = nd_only_column(count ? NDICE_COLUMN_COUNT : NDICE_COLUMN_FRACTION);
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ND_TRY(ndice_rows_new(&rows, expr, &query, ctx));
    ndice_status status = ndice_rows_next(&row, rows);
    if (status == NDICE_OK)
        status = count ? ndice_row_count(count, row) : ndice_row_probability(p, row);
    ndice_rows_free(rows);
    return status;
}

static ndice_status answer_fair(mpz_ptr count, mpq_ptr p, uint64_t n, uint64_t sides, int64_t sum,
                                ndice_ctx *ctx)
{
    if (sides == 0)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "a die needs at least one side");
    /* Capped, they are still past the limit, and a sum below n is still impossible. */
    const bool too_low = sum < 0 || (uint64_t)sum < n;
    const int64_t most = NDICE_MAX_OUTCOME + 1;
    const nd_node dice = {
        .kind = ND_NODE_DICE,
        .has_dice = true,
        .dice = {(int64_t)ND_MIN(n, (uint64_t)most), (int64_t)ND_MIN(sides, (uint64_t)most), NULL}};
    const int64_t at = too_low ? -1 : ND_MIN(sum, INT64_MAX - 1);
    return answer(count, p, &(ndice_expr){.root = &dice}, (nd_event){at, at}, ctx);
}

ndice_status ndice_count(mpz_t count, uint64_t n, uint64_t sides, int64_t sum, ndice_ctx *ctx)
{
    return answer_fair(count, NULL, n, sides, sum, ctx);
}

ndice_status ndice_probability(mpq_t p, uint64_t n, uint64_t sides, int64_t sum, ndice_ctx *ctx)
{
    return answer_fair(NULL, p, n, sides, sum, ctx);
}

ndice_status ndice_event_count(mpz_t count, const ndice_expr *expr, int64_t at_least,
                               int64_t at_most, ndice_ctx *ctx)
{
    return answer(count, NULL, expr, (nd_event){at_least, at_most}, ctx);
}

ndice_status ndice_event_probability(mpq_t p, const ndice_expr *expr, int64_t at_least,
                                     int64_t at_most, ndice_ctx *ctx)
{
    return answer(NULL, p, expr, (nd_event){at_least, at_most}, ctx);
}
