/* The columns' names and traits. */
#include "base/columns.h"

#include "base/integers.h"

static const struct {
    const char *name;
    unsigned traits;
} table[] = {
    [NDICE_COLUMN_COUNT] = {"count", ND_PRINTS_COUNT | ND_NEEDS_WAYS | ND_IS_JSON_STRING},
    [NDICE_COLUMN_TOTAL] = {"total", ND_PRINTS_TOTAL | ND_NEEDS_WAYS | ND_IS_JSON_STRING},
    [NDICE_COLUMN_FRACTION] = {"fraction", ND_IS_EXACT | ND_IS_REDUCED | ND_IS_JSON_STRING},
    [NDICE_COLUMN_NUMERATOR] = {"numerator", ND_PRINTS_COUNT | ND_IS_REDUCED | ND_IS_JSON_STRING},
    [NDICE_COLUMN_DENOMINATOR] = {"denominator",
                                  ND_PRINTS_TOTAL | ND_IS_REDUCED | ND_IS_JSON_STRING},
    [NDICE_COLUMN_DECIMAL] = {"decimal", ND_HAS_PLACES},
    [NDICE_COLUMN_PERCENT] = {"percent", ND_HAS_PLACES},
    [NDICE_COLUMN_SCI] = {"sci", ND_HAS_SIGNIFICANT_DIGITS},
    [NDICE_COLUMN_DOUBLE] = {"double", ND_IS_BINARY_FLOAT},
    [NDICE_COLUMN_FLOAT] = {"float", ND_IS_BINARY_FLOAT},
    [NDICE_COLUMN_HEX] = {"hex", ND_IS_BINARY_FLOAT | ND_IS_JSON_STRING},
    [NDICE_COLUMN_LOG] = {"log", ND_HAS_SIGNIFICANT_DIGITS},
};

const char *ndice_column_name(ndice_column column)
{
    return (size_t)column < ND_LENGTH(table) ? table[column].name : NULL;
}

bool nd_column_has(ndice_column column, unsigned traits)
{
    return (table[column].traits & traits) != 0;
}

bool nd_any_column_has(nd_columns columns, unsigned traits)
{
    for (; columns != 0; columns &= columns - 1)
        if (nd_column_has((ndice_column)__builtin_ctz(columns), traits))
            return true;
    return false;
}
