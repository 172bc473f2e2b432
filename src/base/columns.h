/* The one table of what each column is. */
#ifndef ND_BASE_COLUMNS_H
#define ND_BASE_COLUMNS_H

#include "ndice.h"

typedef enum {
    /* An exact column prints the count, the total or both, perhaps in lowest terms. */
    ND_PRINTS_COUNT = 1 << 0,
    ND_PRINTS_TOTAL = 1 << 1,
    ND_IS_EXACT = ND_PRINTS_COUNT | ND_PRINTS_TOTAL,
    ND_IS_REDUCED = 1 << 2,
    ND_NEEDS_WAYS = 1 << 3, /* not reduced, so an endless roll lacks it */

    /* A rounded column has one of these three. */
    ND_HAS_PLACES = 1 << 4,
    ND_HAS_SIGNIFICANT_DIGITS = 1 << 5,
    ND_IS_BINARY_FLOAT = 1 << 6,

    ND_IS_JSON_STRING = 1 << 7 /* as a JSON number it would be spoilt, or malformed */
} nd_column_trait;

/* Bit c for column c. */
typedef uint32_t nd_columns;

static inline nd_columns nd_only_column(ndice_column column)
{
    return UINT32_C(1) << column;
}

/* Whether the column, which exists, or one of the set has any of the traits. */
bool nd_column_has(ndice_column column, unsigned traits);
bool nd_any_column_has(nd_columns columns, unsigned traits);

static inline bool nd_column_is_exact(ndice_column column)
{
    return nd_column_has(column, ND_IS_EXACT);
}

static inline bool nd_column_is_sci(ndice_column column)
{
    return nd_column_has(column, ND_HAS_SIGNIFICANT_DIGITS);
}

#endif
