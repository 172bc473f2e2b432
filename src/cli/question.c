/* Names for the parts of a question, and its query. */
#include "question.h"

#include "report.h"

const char *quantity_name(size_t quantity)
{
    static const char *const names[] = {
        [NDICE_QUANTITY_PMF] = "pmf",
        [NDICE_QUANTITY_CDF] = "cdf",
        [NDICE_QUANTITY_SF] = "sf",
        [NDICE_QUANTITY_AT_LEAST] = "at-least",
    };
    return quantity < LENGTH(names) ? names[quantity] : NULL;
}

const char *rounding_name(size_t rounding)
{
    static const char *const names[] = {
        [NDICE_ROUND_EVEN] = "even",
        [NDICE_ROUND_HALF_UP] = "half-up",
        [NDICE_ROUND_DOWN] = "down",
        [NDICE_ROUND_UP] = "up",
    };
    return rounding < LENGTH(names) ? names[rounding] : NULL;
}

const char *meaning_name(size_t meaning)
{
    static const char *const names[] = {
        [NDICE_MEANING_PROBABILITY] = "probability",
        [NDICE_MEANING_PERCENT] = "percent",
        [NDICE_MEANING_LOG] = "log",
        [NDICE_MEANING_COUNT] = "count",
    };
    return meaning < LENGTH(names) ? names[meaning] : NULL;
}

const char *float_type_name(size_t type)
{
    static const char *const names[] = {
        [NDICE_FLOAT_BINARY64] = "binary64",
        [NDICE_FLOAT_BINARY32] = "binary32",
    };
    return type < LENGTH(names) ? names[type] : NULL;
}

ndice_status question_query(ndice_query **out, const question *asked)
{
    ndice_query *query = *out = ndice_query_new();
    if (!query)
        return NDICE_ERROR_MEMORY;
    (asked->is_event ? ndice_query_set_event : ndice_query_set_range)(query, asked->low,
                                                                      asked->high);
    ndice_status status = ndice_query_set_quantity(query, asked->quantity);
    if (status == NDICE_OK && asked->piece.count > 0)
        status = ndice_query_set_shard(query, asked->piece.index, asked->piece.count);
    if (status == NDICE_OK)
        status = ndice_query_set_columns(query, asked->columns.at, asked->columns.count);
    if (status == NDICE_OK)
        status = ndice_query_set_digits(query, asked->digits);
    if (status == NDICE_OK)
        status = ndice_query_set_modulus(query, asked->modulus);
    return status == NDICE_OK ? ndice_query_set_rounding(query, asked->rounding) : status;
}
