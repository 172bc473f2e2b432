/* A query's settings, and what follows from them. */
#include "plan/query.h"

#include <float.h>
#include <stdlib.h>

#include "base/context.h"

const ndice_query nd_default_query = {
    .range = {INT64_MIN, INT64_MAX}, .shard = 1, .shard_count = 1, .style = {.digits = 5}};

ndice_query *ndice_query_new(void)
{
    ndice_query *query = malloc(sizeof *query);
    if (query)
        *query = nd_default_query;
    return query;
}

void ndice_query_free(ndice_query *query)
{
    free(query);
}

ndice_status ndice_query_set_quantity(ndice_query *query, ndice_quantity quantity)
{
    if ((unsigned)quantity > NDICE_QUANTITY_AT_LEAST)
        return NDICE_ERROR_INPUT;
    query->quantity = quantity;
    return NDICE_OK;
}

void ndice_query_set_range(ndice_query *query, int64_t from, int64_t to)
{
    query->range = (nd_event){from, to};
}

ndice_status ndice_query_set_shard(ndice_query *query, uint64_t index, uint64_t count)
{
    if (index < 1 || index > count)
        return NDICE_ERROR_INPUT;
    query->shard = index;
    query->shard_count = count;
    return NDICE_OK;
}

void ndice_query_set_event(ndice_query *query, int64_t at_least, int64_t at_most)
{
    query->is_event = true;
    query->event = (nd_event){at_least, at_most};
}

ndice_status ndice_query_set_columns(ndice_query *query, const ndice_column *columns,
                                     size_t column_count)
{
    uint32_t set = 0;
    for (size_t i = 0; i < column_count; i++) {
        if (!ndice_column_name(columns[i]))
            return NDICE_ERROR_INPUT;
        set |= UINT32_C(1) << columns[i];
    }
    query->columns = set;
    return NDICE_OK;
}

ndice_status ndice_query_set_digits(ndice_query *query, size_t digits)
{
    if (digits > NDICE_MAX_DIGITS)
        return NDICE_ERROR_LIMIT;
    query->style.digits = digits;
    return NDICE_OK;
}

ndice_status ndice_query_set_rounding(ndice_query *query, ndice_rounding rule)
{
    if ((unsigned)rule > NDICE_ROUND_UP)
        return NDICE_ERROR_INPUT;
    query->style.rule = rule;
    return NDICE_OK;
}

ndice_status ndice_query_set_modulus(ndice_query *query, uint64_t modulus)
{
    if (modulus == 1 || modulus > INT64_MAX)
        return NDICE_ERROR_INPUT;
    query->modulus = modulus;
    return NDICE_OK;
}

bool nd_query_needs_counts(const ndice_query *query)
{
    return query->columns == 0 || nd_query_shows_any(query, ND_NEEDS_WAYS);
}

nd_accuracy nd_column_accuracy(ndice_column column, size_t digits)
{
    const size_t precision = nd_column_precision(column, digits);
    if (nd_column_is_sci(column))
        return (nd_accuracy){precision, 0};
    const int least_exponent = column == NDICE_COLUMN_FLOAT ? FLT_MIN_EXP : DBL_MIN_EXP;
    const bool is_fixed = nd_column_has(column, ND_HAS_PLACES);
    return (nd_accuracy){precision, is_fixed ? precision : precision + (size_t)-least_exponent};
}

nd_need nd_query_need(const ndice_query *query, nd_default_remainder *storage)
{
    const nd_event asked = query->is_event ? query->event : query->range;
    if (asked.at_most < INT64_MAX)
        return (nd_need){.exact_through = asked.at_most};
    if (query->is_event)
        return (nd_need){.exact_through = ND_MAX(asked.at_least, INT64_MIN + 1) - 1};
    *storage = (nd_default_remainder){.limbs = {1, 1000000000}};
    mpz_roinit_n(mpq_numref(storage->chance), &storage->limbs[0], 1);
    mpz_roinit_n(mpq_denref(storage->chance), &storage->limbs[1], 1);
    return (nd_need){.exact_through = asked.at_least, .remainder = storage->chance};
}

ndice_status nd_check_column(ndice_column column, const ndice_query *query, ndice_ctx *ctx)
{
    if (!ndice_column_name(column))
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "there is no column %d", (int)column);
    if (query->modulus != 0 && !nd_column_has(column, ND_NEEDS_WAYS))
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "a modulus is for count and total, not for %s",
                       ndice_column_name(column));
    if (nd_column_is_sci(column) && query->style.digits == 0)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "%s needs at least one significant digit",
                       ndice_column_name(column));
    return NDICE_OK;
}
