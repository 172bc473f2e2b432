#include "dist/shape_algebra.h"

#include <math.h>

#include "poly/multiply.h"
#include "poly/sum.h"

/* Planning the table of a sum. */
static const double PLAN_NS = 10000;

nd_extent nd_shape_extent(const nd_shape *shape)
{
    return (nd_extent){shape->rows, nd_range_span(shape->range), shape->bits};
}

nd_cost nd_shape_table_cost(const nd_shape *shape)
{
    const double limbs = nd_limbs_for(0.8 * shape->bits);
    const double cells = nd_range_span(shape->range) + 1;
    const double recurrence =
        fmin(cells, 4 * shape->rows) * shape->faces * (ND_CALL_NS + limbs / 4);
    const double adding =
        shape->dice > 1 ? PLAN_NS + fmin(recurrence, nd_tree_ns(cells * limbs) / 2) : 0;
    const nd_cost own = {ND_VISIT_NS + adding + shape->rows * ND_ROW_NS,
                         nd_table_bytes(shape->rows, shape->bits / 2)};
    return nd_cost_plus(shape->terms_cost, own);
}

void nd_shape_include(nd_shape *whole, const nd_shape *part, nd_cost cost, double times)
{
    whole->too_far = whole->too_far ? whole->too_far : part->too_far;
    whole->has_endless |= part->has_endless;
    whole->is_unbounded |= part->is_unbounded;
    whole->has_operations |= part->has_operations;
    whole->terms_cost.nanoseconds += times * cost.nanoseconds;
    whole->terms_cost.bytes = fmax(whole->terms_cost.bytes, cost.bytes);
}

void nd_shape_include_table(nd_shape *whole, const nd_shape *part, double times)
{
    nd_shape_include(whole, part, nd_shape_table_cost(part), times);
    whole->indexed_terms = fmax(whole->indexed_terms, part->indexed_terms);
}

void nd_shape_cap_rows(nd_shape *shape)
{
    shape->rows = fmin(shape->rows, nd_range_span(shape->range) + 1);
}

nd_shape nd_shape_as_one_die(nd_shape shape, nd_cost work)
{
    nd_shape_cap_rows(&shape);
    shape.terms_cost = nd_cost_plus(shape.terms_cost, work);
    shape.has_operations = true;
    shape.is_tight = false;
    shape.dice = 1;
    shape.faces = shape.rows;
    return shape;
}

nd_cost nd_sweep_cost(double rows, double bits)
{
    const double limbs = nd_limbs_for(bits / 2);
    return (nd_cost){rows * (ND_ROW_NS + nd_product_ns(limbs, limbs)), nd_table_bytes(rows, bits)};
}

nd_shape nd_shape_number(nd_int128 low, nd_int128 high)
{
    return (nd_shape){.range = nd_range_between(low, high), .is_tight = low == high, .rows = 1};
}

/* The sum of `count` like rolls. Their outcomes are at most the multisets of one roll's. */
nd_shape nd_shape_copies(nd_shape one, nd_range count)
{
    count = count.low < 0 ? nd_range_between(0, count.high) : count;
    const double most = (double)count.high;
    one.range = nd_range_copies(one.range, count);
    if (most != 1)
        one.rows = exp2(fmin(nd_log2_choose(most, one.rows - 1), 1000));
    one.bits *= most;
    one.dice *= most;
    nd_shape_cap_rows(&one);
    return one;
}

void nd_shape_add(nd_shape *sum, const nd_shape *term)
{
    nd_shape_include(sum, term, term->terms_cost, 1);
    sum->range = nd_range_plus(sum->range, term->range);
    sum->is_tight &= term->is_tight;
    sum->rows *= term->rows;
    sum->bits += term->bits;
    sum->dice += term->dice;
    sum->faces += term->faces;
    sum->indexed_terms += term->indexed_terms;
    nd_shape_cap_rows(sum);
}

nd_shape nd_shape_multiple(nd_shape shape, const nd_shape *factor)
{
    nd_shape_include(&shape, factor, factor->terms_cost, 1);
    shape.range = nd_range_times(shape.range, factor->range);
    shape.is_tight &= factor->is_tight;
    return shape;
}

nd_shape nd_shape_mixture(const nd_shape *selector, const nd_shape *branch, double branches)
{
    nd_shape result = {.range = branch->range,
                       .rows = branches * branch->rows,
                       .bits = selector->bits + branch->bits};
    nd_shape_include_table(&result, selector, 1);
    nd_shape_include_table(&result, branch, branches);
    result.is_unbounded = branch->is_unbounded;
    nd_cost work = nd_sweep_cost(branches * branch->rows / 2, result.bits);
    nd_shape_cap_rows(&result);
    work.bytes = nd_table_bytes(result.rows, result.bits) + result.rows * ND_TALLY_ROW_BYTES;
    return nd_shape_as_one_die(result, work);
}
