/* The shapes of operators, functions and names. */
#include "dist/shape_nodes.h"

#include <math.h>

#include "dist/trial.h"
#include "poly/multiply.h"

nd_shape nd_shape_of_pair(const nd_node *node, nd_scope *scope)
{
    const nd_shape a = nd_shape_of_part(node->child, scope);
    const nd_shape b = nd_shape_of_part(node->child->next, scope);
    if (node->kind == ND_NODE_PRODUCT && (!node->child->has_dice || !node->child->next->has_dice))
        return node->child->has_dice ? nd_shape_multiple(a, &b) : nd_shape_multiple(b, &a);
    nd_shape result = {.rows = a.rows * b.rows, .bits = a.bits + b.bits};
    nd_shape_include_table(&result, &a, 1);
    nd_shape_include_table(&result, &b, 1);
    if (node->kind == ND_NODE_COMPARE) {
        result.range = nd_range_between(0, 1);
        result.is_unbounded = false;
        return nd_shape_as_one_die(result, nd_sweep_cost(a.rows + b.rows, result.bits));
    }
    result.range =
        (node->kind == ND_NODE_PRODUCT ? nd_range_times : nd_range_quotient)(a.range, b.range);
    result.is_unbounded = a.is_unbounded || (node->kind == ND_NODE_PRODUCT && b.is_unbounded);
    nd_shape_cap_rows(&result);
    return nd_shape_as_one_die(
        result, nd_pairs_cost(nd_shape_extent(&a), nd_shape_extent(&b), result.rows));
}

nd_shape nd_shape_of_extreme(const nd_node *node, nd_scope *scope)
{
    nd_shape result = {0};
    nd_int128 least_high = NDICE_MAX_OUTCOME;
    bool all_unbounded = true;
    nd_cost work = {0, 0};
    for (const nd_node *child = node->child; child; child = child->next) {
        const nd_shape part = nd_shape_of_part(child, scope);
        nd_shape_include_table(&result, &part, 1);
        result.range =
            child == node->child ? part.range : nd_range_either(result.range, part.range);
        result.rows += part.rows;
        result.bits += part.bits;
        nd_shape_cap_rows(&result);
        least_high = ND_MIN(least_high, part.range.high);
        all_unbounded &= part.is_unbounded;
        const nd_cost step = nd_sweep_cost(result.rows, part.bits);
        work = (nd_cost){work.nanoseconds + step.nanoseconds,
                         nd_table_bytes(result.rows, result.bits)};
    }
    if (node->kind == ND_NODE_MIN) {
        result.range = nd_range_between(result.range.low, least_high);
        result.is_unbounded = all_unbounded;
    }
    return nd_shape_as_one_die(result, work);
}

nd_shape nd_shape_of_abs(const nd_node *node, nd_scope *scope)
{
    const nd_shape part = nd_shape_of_part(node->child, scope);
    nd_shape result = {.range = nd_range_between(0, ND_MAX(-part.range.low, part.range.high)),
                       .rows = part.rows,
                       .bits = part.bits};
    nd_shape_include_table(&result, &part, 1);
    return nd_shape_as_one_die(result, nd_sweep_cost(part.rows, part.bits));
}

nd_shape nd_shape_of_if(const nd_node *node, nd_scope *scope)
{
    const nd_shape condition = nd_shape_of_part(node->child, scope);
    const nd_shape then = nd_shape_of_part(node->child->next, scope);
    const nd_shape otherwise = nd_shape_of_part(node->child->next->next, scope);
    nd_shape either = {.range = nd_range_either(then.range, otherwise.range),
                       .rows = then.rows + otherwise.rows,
                       .bits = fmax(then.bits, otherwise.bits)};
    /* With no dice in the condition, only one branch is worked out each time. */
    nd_shape_include_table(&either, &then, node->child->has_dice ? 1 : 0.5);
    nd_shape_include_table(&either, &otherwise, node->child->has_dice ? 1 : 0.5);
    return nd_shape_mixture(&condition, &either, 1);
}

static nd_shape with_name(const nd_node *node, const nd_node *body, const nd_shape *values,
                          nd_scope *scope)
{
    const bool usable = nd_range_is_within_limit(values->range);
    scope->names[node->name.depth] =
        (nd_binding){usable ? (int64_t)values->range.low : 1,
                     usable ? (int64_t)values->range.high : 1, values->is_unbounded};
    return nd_shape_of_part(body, scope);
}

nd_shape nd_shape_of_let(const nd_node *node, nd_scope *scope)
{
    const nd_shape value = nd_shape_of_part(node->child, scope);
    const nd_shape body = with_name(node, node->child->next, &value, scope);
    return nd_shape_mixture(&value, &body, value.rows);
}

nd_shape nd_shape_of_indexed(const nd_node *node, nd_scope *scope)
{
    const nd_shape first = nd_shape_of_part(node->child, scope);
    const nd_shape last = nd_shape_of_part(node->child->next, scope);
    const nd_shape index = nd_shape_number(first.range.low, last.range.high);
    const nd_shape term = with_name(node, node->child->next->next, &index, scope);
    const nd_range count = nd_range_between(ND_MAX(last.range.low - first.range.high + 1, 0),
                                            ND_MAX(last.range.high - first.range.low + 1, 0));
    const double terms = (double)count.high;
    nd_shape sum = nd_shape_copies(term, count);
    sum.rows = pow(term.rows, terms);
    nd_shape_cap_rows(&sum);
    sum.is_tight = false;
    sum.faces *= terms;
    sum.indexed_terms = terms * fmax(term.indexed_terms, 1);
    sum.terms_cost.nanoseconds = terms * (term.terms_cost.nanoseconds + ND_VISIT_NS);
    nd_shape_include_table(&sum, &first, 1);
    nd_shape_include_table(&sum, &last, 1);
    return sum;
}
