/* The shapes of operators, functions and names. */
#include "dist/shape_nodes.h"

#include <math.h>

#include "dist/trial.h"
#include "poly/multiply.h"

/* Whether its range holds at every reach. */
static bool is_sure(const nd_shape *shape, const nd_scope *scope)
{
    return !shape->has_endless && !shape->is_unbounded && !shape->too_far &&
           !scope->has_endless_name;
}

static nd_range truth_values(nd_relation relation, nd_range a, nd_range b)
{
    const bool can_be[] = {a.low < b.high, a.low <= b.high && b.low <= a.high, a.high > b.low};
    bool can_give[] = {false, false};
    for (int order = -1; order <= 1; order++)
        can_give[nd_relation_holds(relation, order)] |= can_be[order + 1];
    return nd_range_between(!can_give[0], can_give[1]);
}

/* Only the products below an endless factor's remainder are formed: for a bound B there are at most
 * B rows, from about B ln B pairs. */
static nd_cost product_cost(nd_shape *product, const nd_shape *a, const nd_shape *b)
{
    nd_extent partners = nd_shape_extent(b);
    if (product->is_unbounded && a->range.low >= 0 && b->range.low >= 0) {
        const double bound =
            fmin(a->is_unbounded ? (double)a->range.high * fmax((double)b->range.low, 1) : HUGE_VAL,
                 b->is_unbounded ? (double)b->range.high * fmax((double)a->range.low, 1)
                                 : HUGE_VAL) +
            1;
        product->rows = fmin(product->rows, bound);
        partners.rows = fmin(partners.rows, bound * (1 + log(bound)) / a->rows + 1);
    }
    return nd_pairs_cost(nd_shape_extent(a), partners, product->rows);
}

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
        result.range = is_sure(&result, scope) ? truth_values(node->relation, a.range, b.range)
                                               : nd_range_between(0, 1);
        result.is_unbounded = false;
        return nd_shape_as_one_die(result, nd_sweep_cost(a.rows + b.rows, result.bits));
    }
    if (node->kind == ND_NODE_PRODUCT) {
        result.range = nd_range_times(a.range, b.range);
        nd_shape_cap_rows(&result);
        const nd_cost work = product_cost(&result, &a, &b);
        return nd_shape_as_one_die(result, work);
    }
    result.range = nd_range_quotient(a.range, b.range);
    if (!is_sure(&b, scope))
        result.range = nd_range_either(
            result.range,
            nd_range_quotient(a.range, nd_range_between(NDICE_MAX_OUTCOME, NDICE_MAX_OUTCOME)));
    result.is_unbounded = a.is_unbounded;
    nd_shape_cap_rows(&result);
    return nd_shape_as_one_die(
        result, nd_pairs_cost(nd_shape_extent(&a), nd_shape_extent(&b), result.rows));
}

nd_shape nd_shape_of_extreme(const nd_node *node, nd_scope *scope)
{
    nd_shape result = {0};
    nd_int128 least_high = NDICE_MAX_OUTCOME;
    nd_int128 greatest_low = -NDICE_MAX_OUTCOME;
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
        greatest_low = ND_MAX(greatest_low, part.range.low);
        all_unbounded &= part.is_unbounded;
        const nd_cost step = nd_sweep_cost(result.rows, part.bits);
        work = (nd_cost){work.nanoseconds + step.nanoseconds,
                         nd_table_bytes(result.rows, result.bits)};
    }
    if (node->kind == ND_NODE_MIN) {
        result.range = nd_range_between(result.range.low, least_high);
        result.is_unbounded = all_unbounded;
    } else if (is_sure(&result, scope) && greatest_low == result.range.high) {
        result.range = nd_range_between(greatest_low, greatest_low);
    }
    return nd_shape_as_one_die(result, work);
}

nd_shape nd_shape_of_abs(const nd_node *node, nd_scope *scope)
{
    const nd_shape part = nd_shape_of_part(node->child, scope);
    const nd_int128 least = is_sure(&part, scope) ? ND_MAX(part.range.low, -part.range.high) : 0;
    nd_shape result = {
        .range = nd_range_between(ND_MAX(least, 0), ND_MAX(-part.range.low, part.range.high)),
        .rows = part.rows,
        .bits = part.bits};
    nd_shape_include_table(&result, &part, 1);
    return nd_shape_as_one_die(result, nd_sweep_cost(part.rows, part.bits));
}

/* Start from {0}. The branch is worked out `times` times. */
static void add_branch(nd_shape *either, const nd_shape *branch, double times)
{
    either->range =
        either->rows == 0 ? branch->range : nd_range_either(either->range, branch->range);
    either->rows += fmax(branch->rows, 1);
    either->bits = fmax(either->bits, branch->bits);
    nd_shape_include_table(either, branch, times);
}

nd_shape nd_shape_of_if(const nd_node *node, nd_scope *scope)
{
    const nd_shape condition = nd_shape_of_part(node->child, scope);
    const nd_shape then = nd_shape_of_part(node->child->next, scope);
    const nd_shape otherwise = nd_shape_of_part(node->child->next->next, scope);
    const bool sure = is_sure(&condition, scope);
    const bool can_hold = !sure || condition.range.low != 0 || condition.range.high != 0;
    const bool can_fail = !sure || nd_range_meets(condition.range, 0, 0);
    /* With no dice in the condition, only one branch is worked out each time. */
    const double times = can_hold && can_fail && !node->child->has_dice ? 0.5 : 1;
    nd_shape either = {.has_endless = then.has_endless || otherwise.has_endless};
    if (can_hold)
        add_branch(&either, &then, times);
    if (can_fail)
        add_branch(&either, &otherwise, times);
    return nd_shape_mixture(&condition, &either, 1);
}

static nd_shape with_name(const nd_node *node, const nd_node *body, const nd_shape *values,
                          nd_scope *scope)
{
    const bool usable = nd_range_is_within_limit(values->range);
    scope->names[node->name.depth] =
        (nd_binding){usable ? (int64_t)values->range.low : 1,
                     usable ? (int64_t)values->range.high : 1, values->is_unbounded};
    const bool had_endless_name = scope->has_endless_name;
    scope->has_endless_name |= values->has_endless;
    const nd_shape shape = nd_shape_of_part(body, scope);
    scope->has_endless_name = had_endless_name;
    return shape;
}

static nd_shape value_by_value(const nd_node *node, const nd_poly *values, nd_scope *scope)
{
    nd_shape either = {0};
    for (size_t row = 0; row < values->length; row++) {
        const nd_shape value = nd_shape_number(values->outcomes[row], values->outcomes[row]);
        const nd_shape body = with_name(node, node->child->next, &value, scope);
        add_branch(&either, &body, 1);
    }
    return either;
}

nd_shape nd_shape_of_let(const nd_node *node, nd_scope *scope)
{
    const nd_shape value = nd_shape_of_part(node->child, scope);
    ndice_dist values;
    nd_dist_init(&values);
    const bool listed = nd_list_by_trial(&values, &value, node, scope);
    const nd_shape body = listed ? value_by_value(node, &values.rows, scope)
                                 : with_name(node, node->child->next, &value, scope);
    nd_dist_clear(&values);
    return nd_shape_mixture(&value, &body, listed ? 1 : value.rows);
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
