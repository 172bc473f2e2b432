/* What is asked of an expression. */
#ifndef ND_PLAN_QUERY_H
#define ND_PLAN_QUERY_H

#include "dist/reach.h"
#include "enclose/enclose.h"
#include "number/format.h"

/* The outcomes at_least..at_most. */
typedef struct {
    int64_t at_least;
    int64_t at_most;
} nd_event;

struct ndice_query {
    ndice_quantity quantity;
    nd_event range;
    uint64_t shard; /* from 1 */
    uint64_t shard_count;
    bool is_event;
    nd_event event;
    uint32_t columns; /* bit c for column c */
    nd_style style;
};

extern const ndice_query nd_default_query;

static inline bool nd_query_shows(const ndice_query *query, ndice_column column)
{
    return (query->columns >> column & 1) != 0;
}

/* The columns that print a count, or the total, reduced or not; and those that need reducing. */
enum {
    ND_COUNT_COLUMNS =
        1 << NDICE_COLUMN_COUNT | 1 << NDICE_COLUMN_FRACTION | 1 << NDICE_COLUMN_NUMERATOR,
    ND_TOTAL_COLUMNS =
        1 << NDICE_COLUMN_TOTAL | 1 << NDICE_COLUMN_FRACTION | 1 << NDICE_COLUMN_DENOMINATOR,
    ND_FRACTION_COLUMNS =
        1 << NDICE_COLUMN_FRACTION | 1 << NDICE_COLUMN_NUMERATOR | 1 << NDICE_COLUMN_DENOMINATOR
};

static inline bool nd_query_shows_any(const ndice_query *query, uint32_t columns)
{
    return (query->columns & columns) != 0;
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
nd_event nd_quantity_event(ndice_quantity quantity, int64_t outcome);

/* NDICE_ERROR_INPUT unless the column exists and can be written with so many digits. */
ndice_status nd_check_column(ndice_column column, nd_style style, ndice_ctx *ctx);

#endif
