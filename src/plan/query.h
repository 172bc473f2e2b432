/* What is asked of an expression. */
#ifndef ND_PLAN_QUERY_H
#define ND_PLAN_QUERY_H

#include "enclose/enclose.h"
#include "number/format.h"
#include "plan/evaluation.h"

struct ndice_query {
    ndice_quantity quantity;
    nd_event range;
    uint64_t shard; /* from 1 */
    uint64_t shard_count;
    bool is_event;
    nd_event event;
    nd_columns columns;
    nd_style style;
    uint64_t modulus; /* of the count and the total, or 0 */
};

extern const ndice_query nd_default_query;

static inline bool nd_query_shows(const ndice_query *query, ndice_column column)
{
    return (query->columns >> column & 1) != 0;
}

/* Whether one of its columns has any of the traits. */
static inline bool nd_query_shows_any(const ndice_query *query, unsigned traits)
{
    return nd_any_column_has(query->columns, traits);
}

/* Whether a column of the query, or with none the row's numbers, is the count or the total. */
bool nd_query_needs_counts(const ndice_query *query);

/* What nearly always settles a rounded column. */
nd_accuracy nd_column_accuracy(ndice_column column, size_t digits);

/* The 10^-9 that an endless roll's table leaves by default. It needs no clearing. */
typedef struct {
    mp_limb_t limbs[2];
    mpq_t chance;
} nd_default_remainder;

/* How far an endless roll must be followed. The need may point into the storage. */
nd_need nd_query_need(const ndice_query *query, nd_default_remainder *storage);

/* The event of the row for an outcome. */
static inline nd_event nd_quantity_event(ndice_quantity quantity, int64_t outcome)
{
    switch (quantity) {
    case NDICE_QUANTITY_CDF:
        return (nd_event){INT64_MIN, outcome};
    case NDICE_QUANTITY_SF:
        return (nd_event){outcome < INT64_MAX ? outcome + 1 : outcome, INT64_MAX};
    case NDICE_QUANTITY_AT_LEAST:
        return (nd_event){outcome, INT64_MAX};
    case NDICE_QUANTITY_PMF:
        break;
    }
    return (nd_event){outcome, outcome};
}

/* NDICE_ERROR_INPUT unless the column exists, and suits the query's digits and modulus. */
ndice_status nd_check_column(ndice_column column, const ndice_query *query, ndice_ctx *ctx);

#endif
