/* Prices a row's fraction and text. */
#include "plan/text_cost.h"

#include "poly/tuning.h"

static const double DIGITS_PER_BIT = 0.30103;
static const double COPY_NS_PER_FIGURE = 0.03;
static const double STRIP_NS_PER_FIGURE = 0.05;
static const double REDUCING_NS_PER_LIMB = 2;
static const double ROUNDED_COLUMN_NS = 200;

/* A logarithm's two bounds each take an arithmetic-geometric mean: a number of products that grows
 * as the logarithm of the precision. */
static const double LOG_NS = 2500;
static const double LOG_PRODUCTS_PER_HALVING = 16;
static const double LOG_PEAK = 80;

/* The digits of the column's big numbers, or those that a rounded column is asked for. */
static double column_digits(ndice_column column, const ndice_query *query, nd_text_size size)
{
    if (query->modulus != 0)
        return log10((double)query->modulus);
    if (nd_column_is_exact(column))
        return DIGITS_PER_BIT * ((nd_column_has(column, ND_PRINTS_COUNT) ? size.count_bits : 0) +
                                 (nd_column_has(column, ND_PRINTS_TOTAL) ? size.total_bits : 0));
    if (nd_column_has(column, ND_IS_BINARY_FLOAT))
        return 20;
    const double exponent = nd_column_is_sci(column) ? log10(size.total_bits + 10) + 1 : 0;
    return (double)query->style.digits + exponent;
}

double nd_row_text_bytes(const ndice_query *query, nd_text_size size)
{
    double bytes = ND_OUTCOME_BYTES;
    for (ndice_column column = 0; ndice_column_name(column); column++)
        if (nd_query_shows(query, column))
            bytes += ceil(column_digits(column, query, size)) + ND_COLUMN_SPARE_BYTES;
    return bytes;
}

static double exact_column_ns(ndice_column column, const ndice_query *query, nd_text_size size)
{
    if (query->modulus != 0)
        return REDUCING_NS_PER_LIMB *
               nd_limbs_for(column == NDICE_COLUMN_TOTAL ? size.total_bits : size.count_bits);
    const double figures = column_digits(column, query, size);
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
                                ? exact_column_ns(column, query, size)
                                : ROUNDED_COLUMN_NS + nd_tree_ns(nd_limbs_for(bits));
        if (column == NDICE_COLUMN_LOG) {
            const double limbs = nd_limbs_for(bits);
            cost.nanoseconds +=
                LOG_NS + LOG_PRODUCTS_PER_HALVING * log2(bits + 64) * nd_product_ns(limbs, limbs);
            cost.bytes += LOG_PEAK * nd_integer_bytes(bits);
        }
        most_bits = fmax(most_bits, column == NDICE_COLUMN_FRACTION ? size.total_bits : bits);
    }
    cost.bytes += ND_CONVERSION_PEAK * nd_integer_bytes(most_bits);
    if (query->modulus != 0)
        cost.bytes += nd_integer_bytes(size.total_bits);
    else if (nd_query_shows_any(query, ND_PRINTS_TOTAL))
        cost.bytes += fmin(ND_DENOMINATOR_CACHE_BYTES, 200 * size.total_bits) + size.total_bits;
    return cost;
}

nd_cost nd_text_cost(const ndice_query *query, nd_text_size size, double rows)
{
    nd_cost cost = nd_row_text_cost(query, size);
    cost.nanoseconds *= rows;
    /* The total is converted to decimal once, however short the counts are. */
    if (query->modulus == 0 && nd_query_shows_any(query, ND_PRINTS_TOTAL))
        cost.nanoseconds += nd_tree_ns(nd_limbs_for(size.total_bits));
    return cost;
}

nd_cost nd_ratio_cost(double bits)
{
    return (nd_cost){nd_total_cost(bits).nanoseconds, ND_CONVERSION_PEAK * nd_integer_bytes(bits)};
}
