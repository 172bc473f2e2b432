/* The walk that bounds a vertex, and how the bounds of parts combine. */
#include "dist/bound.h"

#include "dist/operation.h"

nd_bound nd_bound_number(nd_int128 low, nd_int128 high)
{
    return (nd_bound){.range = nd_range_between(low, high), .is_tight = low == high, .rows = 1};
}

nd_bound nd_bound_of_table(const ndice_dist *table)
{
    return (nd_bound){.range = {nd_dist_lowest(table), nd_dist_highest(table),
                                nd_poly_stride(&table->rows), false},
                      .is_partial = table->is_open,
                      .is_unbounded = table->is_open,
                      .rows = (double)table->rows.length,
                      .bits = nd_log2(table->total)};
}

nd_extent nd_bound_extent(const nd_bound *bound)
{
    return (nd_extent){bound->rows, nd_range_span(bound->range), bound->bits};
}

void nd_bound_cap_rows(nd_bound *bound)
{
    bound->rows = fmin(bound->rows, nd_range_span(bound->range) + 1);
}

nd_tail nd_tail_either(nd_tail a, nd_tail b)
{
    if (a.per_reach == 0 || b.per_reach == 0)
        return a.per_reach == 0 ? b : a;
    return (nd_tail){fmax(a.per_bit, b.per_bit), fmin(a.per_reach, b.per_reach)};
}

nd_tail nd_tail_of_copies(const nd_bound *die, const nd_bound *count)
{
    const double low = fmax((double)die->range.low, 1);
    const double high = fmax((double)die->range.high, 1);
    return nd_tail_either(die->tail, nd_tail_times(count->tail, (low + high) / 2, low));
}

/* Once an operand is done, only its table stays while the others are worked out. So the peaks of
 * operands do not add, and `held_bytes` does. */
static void include_cost(nd_bound *whole, const nd_bound *part, nd_cost cost, double held_bytes)
{
    whole->too_far = whole->too_far ? whole->too_far : part->too_far;
    whole->has_operations |= part->has_operations;
    whole->terms_cost.nanoseconds += cost.nanoseconds;
    whole->terms_cost.bytes = fmax(whole->terms_cost.bytes, whole->held_bytes + cost.bytes);
    whole->held_bytes += held_bytes;
}

void nd_bound_include(nd_bound *whole, const nd_bound *operand)
{
    include_cost(whole, operand, operand->cost, nd_table_bytes(operand->rows, operand->bits));
    whole->indexed_terms = fmax(whole->indexed_terms, operand->indexed_terms);
    whole->tail = nd_tail_either(whole->tail, operand->tail);
}

void nd_bound_add(nd_bound *sum, const nd_bound *term)
{
    include_cost(sum, term, term->terms_cost, term->held_bytes);
    sum->range = nd_range_plus(sum->range, term->range);
    sum->tail = nd_tail_either(sum->tail, term->tail);
    sum->is_tight &= term->is_tight;
    sum->is_partial |= term->is_partial;
    sum->is_unbounded |= term->is_unbounded;
    sum->rows *= term->rows;
    sum->bits += term->bits;
    sum->dice += term->dice;
    sum->faces += term->faces;
    sum->indexed_terms += term->indexed_terms;
    nd_bound_cap_rows(sum);
}

/* Their outcomes are at most the multisets of one roll's. */
nd_bound nd_bound_copies(nd_bound one, nd_range count)
{
    count = count.low < 0 ? nd_range_between(0, count.high) : count;
    const double most = (double)count.high;
    one.range = nd_range_copies(one.range, count);
    if (most != 1)
        one.rows = exp2(fmin(nd_log2_choose(most, one.rows - 1), 1000));
    one.bits *= most;
    one.dice *= most;
    one.largest_prime = 0;
    nd_bound_cap_rows(&one);
    return one;
}

nd_bound nd_bound_finish(nd_bound bound, nd_cost step, const nd_estimator *estimator)
{
    nd_bound_cap_rows(&bound);
    bound.terms_cost.nanoseconds += estimator->visits * (ND_VISIT_NS + step.nanoseconds);
    bound.terms_cost.bytes = fmax(bound.terms_cost.bytes, bound.held_bytes + step.bytes);
    bound.held_bytes = nd_table_bytes(bound.rows, bound.bits);
    bound.has_operations = true;
    bound.dice = 1;
    bound.faces = bound.rows;
    bound.cut_cells = 0;
    return bound;
}

nd_cost nd_power_cost(double bits)
{
    const double limbs = nd_limbs_for(bits / 2);
    return (nd_cost){2 * nd_product_ns(limbs, limbs),
                     (ND_PRODUCT_PEAK + 1) * nd_integer_bytes(bits)};
}

nd_cost nd_sweep_cost(double rows, double bits)
{
    const double limbs = nd_limbs_for(bits / 2);
    return (nd_cost){rows * (ND_ROW_NS + nd_product_ns(limbs, limbs)),
                     nd_table_bytes(rows + ND_PRODUCT_PEAK, bits) + rows * ND_ROW_BYTES};
}

const nd_name_bound *nd_name_bound_of(size_t slot, const nd_estimator *estimator)
{
    const nd_name_bound *name = estimator->names;
    while (name && name->slot != slot)
        name = name->outer;
    return name;
}

static nd_bound bound_by_operation(const nd_vertex *vertex, nd_estimator *estimator)
{
    nd_bound bound = nd_operation_of(vertex)->bound(vertex, estimator);
    bound.has_operations &= vertex->has_dice;
    if (!vertex->has_dice)
        bound.rows = 1;
    if (!bound.is_unbounded)
        bound.tail = (nd_tail){0};
    if (!bound.too_far && !nd_range_is_within_limit(bound.range))
        bound.too_far = vertex;
    /* Past the limit, only a plain sum's range is still followed. */
    if (bound.range.overflowed || (bound.too_far && (bound.has_operations || !bound.is_tight)))
        bound.range = (nd_range){.overflowed = true};
    nd_use_measurement(&bound, vertex, estimator->evaluator);
    return bound;
}

/* A remembered table is worked out once for each way to give its free names values. */
static double distinct_visits(const nd_vertex *vertex, const nd_estimator *estimator)
{
    double ways = 1;
    ND_FOR_EACH_NAME (slot, &vertex->free_names) {
        const nd_name_bound *name = nd_name_bound_of(slot, estimator);
        ways *= name ? name->values : 1;
    }
    return vertex->has_dice ? fmin(ways, estimator->visits) : estimator->visits;
}

nd_bound nd_bound_table(const nd_vertex *vertex, nd_estimator *estimator)
{
    const double visits = estimator->visits;
    const double distinct = distinct_visits(vertex, estimator);
    estimator->visits = distinct;
    nd_bound bound = bound_by_operation(vertex, estimator);
    estimator->visits = visits;
    bound.cost = bound.terms_cost;
    bound.cost.nanoseconds += visits * ND_VALUE_NS;
    if (nd_operation_of(vertex)->gather && vertex->has_dice) {
        const nd_cost adding = nd_sum_table_cost(&bound, vertex, estimator);
        bound.cost.nanoseconds += distinct * (ND_VISIT_NS + adding.nanoseconds);
        bound.cost.bytes = fmax(bound.cost.bytes, adding.bytes);
    }
    if (vertex->has_dice && (distinct < visits || vertex->is_shared))
        estimator->memo_bytes[!nd_names_are_empty(&vertex->free_names)] +=
            distinct * (nd_table_bytes(bound.rows, bound.bits) + 2 * ND_MEMO_ENTRY_BYTES);
    else if (nd_may_be_dear(vertex, &estimator->evaluator->graph))
        estimator->memo_bytes[0] += fmin(nd_table_bytes(bound.rows, bound.bits),
                                         bound.cost.nanoseconds / ND_DEAR_NS_PER_BYTE);
    return bound;
}

nd_bound nd_bound_term(const nd_vertex *vertex, nd_estimator *estimator)
{
    if (nd_operation_of(vertex)->gather) {
        nd_bound bound = bound_by_operation(vertex, estimator);
        bound.terms_cost.nanoseconds += estimator->visits * ND_VALUE_NS;
        return bound;
    }
    nd_bound bound = nd_bound_table(vertex, estimator);
    bound.terms_cost = bound.cost;
    bound.dice = vertex->has_dice ? bound.dice : 0;
    return bound;
}

static nd_bound with_memo(nd_bound bound, const nd_estimator *estimator)
{
    const double remembered =
        estimator->memo_bytes[0] + fmin(estimator->memo_bytes[1], ND_MEMO_NAMED_BYTES);
    bound.cost.bytes += remembered;
    bound.terms_cost.bytes += remembered;
    return bound;
}

nd_bound nd_bound_walk(const nd_vertex *vertex, nd_estimator *estimator)
{
    estimator->visits = 1;
    return with_memo(nd_bound_table(vertex, estimator), estimator);
}

nd_bound nd_bound_of(const nd_vertex *vertex, const nd_evaluator *evaluator)
{
    return nd_bound_walk(vertex,
                         &(nd_estimator){.evaluator = evaluator, .reach = nd_reach(evaluator)});
}

nd_bound nd_bound_of_terms(const nd_vertex *vertex, const nd_evaluator *evaluator)
{
    nd_estimator estimator = {.evaluator = evaluator, .reach = nd_reach(evaluator), .visits = 1};
    return with_memo(nd_bound_term(vertex, &estimator), &estimator);
}

static ndice_status refuse_outcomes(const nd_vertex *too_far, const ndice_expr *expr,
                                    ndice_ctx *ctx)
{
    nd_set_error(ctx, "this has outcomes beyond the limit of 2^62 either side of 0");
    nd_set_error_place(ctx, expr->text, too_far->offset);
    return NDICE_ERROR_LIMIT;
}

ndice_status nd_refuse_outcomes(const nd_vertex *too_far, const nd_evaluator *evaluator)
{
    return refuse_outcomes(too_far, evaluator->graph.expr, evaluator->progress->ctx);
}

ndice_status nd_bound_admit(const nd_bound *bound, const ndice_expr *expr, ndice_ctx *ctx)
{
    if (bound->too_far)
        return refuse_outcomes(bound->too_far, expr, ctx);
    if (bound->range.stride == 1 && bound->range.high - bound->range.low > INT64_MAX)
        return ND_REFUSE_SPAN(ctx);
    if (bound->indexed_terms > NDICE_MAX_INDEXED_TERMS)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT,
                       "the indexed sums have %.0f terms, and the limit is %d",
                       bound->indexed_terms, NDICE_MAX_INDEXED_TERMS);
    return NDICE_OK;
}
