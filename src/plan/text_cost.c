/* Prices a row's total, fraction and text. */
#include "plan/text_cost.h"

#include "poly/tuning.h"

static const double DIGITS_PER_BIT = 0.30103;
static const double OUTCOME_BYTES = 21;
static const double COPY_NS_PER_FIGURE = 0.03;
static const double STRIP_NS_PER_FIGURE = 0.05;
static const double ROUNDED_COLUMN_NS = 200;

/* The digits of the column's big numbers, or those that a rounded column is asked for. */
static double column_digits(ndice_column column, const ndice_query *query, nd_text_size size)
{
    switch (column) {
    case NDICE_COLUMN_COUNT:
    case NDICE_COLUMN_NUMERATOR:
        return DIGITS_PER_BIT * size.count_bits;
    case NDICE_COLUMN_TOTAL:
    case NDICE_COLUMN_DENOMINATOR:
        return DIGITS_PER_BIT * size.total_bits;
    case NDICE_COLUMN_FRACTION:
        return DIGITS_PER_BIT * (size.count_bits + size.total_bits);
    case NDICE_COLUMN_DOUBLE:
    case NDICE_COLUMN_FLOAT:
    case NDICE_COLUMN_HEX:
        return 20;
    case NDICE_COLUMN_DECIMAL:
    case NDICE_COLUMN_PERCENT:
        return (double)query->style.digits;
    default: /* with an exponent */
        return (double)query->style.digits + log10(size.total_bits + 10) + 1;
    }
}

double nd_row_text_bytes(const ndice_query *query, nd_text_size size)
{
    double bytes = OUTCOME_BYTES;
    for (ndice_column column = 0; ndice_column_name(column); column++)
        if (nd_query_shows(query, column))
            bytes += ceil(column_digits(column, query, size)) + 5;
    return bytes;
}

static double exact_column_ns(ndice_column column, double figures, nd_text_size size)
{
    const double copying = figures * COPY_NS_PER_FIGURE;
    if (column == NDICE_COLUMN_TOTAL)
        return copying;
    if (size.radix == ND_BINARY)
        return copying + (column == NDICE_COLUMN_FRACTION ? 2 : 1) *
                             nd_tree_ns(nd_limbs_for(size.count_bits));
    return copying + (column == NDICE_COLUMN_COUNT ? 0 : figures * STRIP_NS_PER_FIGURE);
}

nd_cost nd_row_text_cost(const ndice_query *query, nd_text_size size)
{
    nd_cost cost = {ND_ROW_NS, 2 * nd_row_text_bytes(query, size)};
    double most_bits = 0;
    for (ndice_column column = 0; ndice_column_name(column); column++) {
        if (!nd_query_shows(query, column))
            continue;
        const double figures = column_digits(column, query, size);
        const double bits = figures / DIGITS_PER_BIT;
        cost.nanoseconds += nd_column_is_exact(column)
                                ? exact_column_ns(column, figures, size)
                                : ROUNDED_COLUMN_NS + nd_tree_ns(nd_limbs_for(bits));
        most_bits = fmax(most_bits, column == NDICE_COLUMN_FRACTION ? size.total_bits : bits);
    }
    cost.bytes += ND_CONVERSION_PEAK * nd_integer_bytes(most_bits);
    if (nd_query_shows_any(query, ND_PRINTS_TOTAL))
        cost.bytes += fmin(ND_DENOMINATOR_CACHE_BYTES, 200 * size.total_bits) + size.total_bits;
    return cost;
}

nd_cost nd_total_cost(double bits)
{
    const double limbs = nd_limbs_for(bits);
    return (nd_cost){nd_product_ns(limbs, limbs), ND_PRODUCT_PEAK * nd_integer_bytes(bits)};
}

nd_cost nd_ratio_cost(double bits)
{
    return (nd_cost){nd_total_cost(bits).nanoseconds, ND_CONVERSION_PEAK * nd_integer_bytes(bits)};
}
