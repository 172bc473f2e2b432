#include "dist/shape.h"

#include <math.h>

#include "dist/shape_nodes.h"
#include "dist/trial.h"
#include "poly/sum.h"

enum {
    FAIR_RECURRENCE_TERMS = 3
};

static nd_shape fair_die(nd_int128 sides)
{
    return (nd_shape){.range = nd_range_between(1, sides),
                      .is_tight = true,
                      .rows = (double)sides,
                      .bits = log2((double)sides),
                      .dice = 1,
                      .faces = FAIR_RECURRENCE_TERMS};
}

static nd_shape listed_die(const nd_die *die)
{
    mpz_t total;
    mpz_init(total);
    nd_die_total(total, die);
    const double faces = (double)nd_die_face_count(die);
    const nd_shape shape = {
        .range = {nd_die_lowest(die), nd_die_highest(die), nd_die_spacing(die), false},
        .is_tight = true,
        .rows = faces,
        .bits = nd_log2(total),
        .dice = 1,
        .faces = die->run_count == 1 ? FAIR_RECURRENCE_TERMS : faces};
    mpz_clear(total);
    return shape;
}

static nd_shape named_faces(const nd_node *node, nd_scope *scope)
{
    nd_shape die = {.dice = 1};
    for (const nd_node *run = node->child; run; run = run->next) {
        const nd_shape first = nd_shape_of_part(run->child, scope);
        const nd_shape last = run->child->next ? nd_shape_of_part(run->child->next, scope) : first;
        const nd_range faces =
            run->child->next ? nd_range_between(first.range.low, last.range.high) : first.range;
        die.range = run == node->child ? faces : nd_range_either(die.range, faces);
        die.rows += run->child->next ? nd_range_span(faces) + 1 : 1;
        die.bits = fmax(die.bits, (double)nd_bit_length(run->weight) - 1);
        nd_shape_include_table(&die, &first, 1);
        nd_shape_include_table(&die, &last, 1);
    }
    die.bits += log2(die.rows);
    die.faces = die.rows;
    return die;
}

static nd_shape unchecked_shape(const nd_node *node, nd_scope *scope)
{
    nd_shape shape = nd_shape_number(0, 0);
    switch (node->kind) {
    case ND_NODE_CONSTANT:
        return nd_shape_number(node->constant, node->constant);
    case ND_NODE_NAME:
        shape = nd_shape_number(scope->names[node->name.depth].low,
                                scope->names[node->name.depth].high);
        shape.is_unbounded = scope->names[node->name.depth].is_open;
        return shape;
    case ND_NODE_DICE:
        return nd_shape_copies(node->dice.faces ? listed_die(&node->dice.faces->die)
                                                : fair_die(node->dice.sides),
                               nd_range_between(node->dice.count, node->dice.count));
    case ND_NODE_SIDES: {
        const nd_shape sides = nd_shape_of_part(node->child, scope);
        shape = fair_die(ND_MAX(sides.range.high, 1));
        nd_shape_include_table(&shape, &sides, 1);
        shape.is_tight = sides.is_tight;
        return shape;
    }
    case ND_NODE_FACES:
        return named_faces(node, scope);
    case ND_NODE_NEGATE:
        shape = nd_shape_number(-1, -1);
        return nd_shape_multiple(nd_shape_of_part(node->child, scope), &shape);
    case ND_NODE_SUM:
        for (const nd_node *child = node->child; child; child = child->next) {
            const nd_shape term = nd_shape_of_part(child, scope);
            nd_shape_add(&shape, &term);
        }
        return shape;
    case ND_NODE_PRODUCT:
    case ND_NODE_QUOTIENT:
    case ND_NODE_COMPARE:
        return nd_shape_of_pair(node, scope);
    case ND_NODE_MAX:
    case ND_NODE_MIN:
        return nd_shape_of_extreme(node, scope);
    case ND_NODE_ABS:
        return nd_shape_of_abs(node, scope);
    case ND_NODE_IF:
        return nd_shape_of_if(node, scope);
    case ND_NODE_LET:
        return nd_shape_of_let(node, scope);
    case ND_NODE_INDEXED:
        return nd_shape_of_indexed(node, scope);
    case ND_NODE_REROLL:
        return nd_shape_of_reroll(node, scope);
    case ND_NODE_EXPLODE:
        return nd_shape_of_explosion(node, nd_range_between(1, 1), false, scope);
    case ND_NODE_COPIES:
    case ND_NODE_POOL:
        return nd_shape_of_pool(node, scope);
    case ND_NODE_RUN:
        break;
    }
    return shape;
}

nd_shape nd_shape_of_part(const nd_node *node, nd_scope *scope)
{
    nd_shape shape = unchecked_shape(node, scope);
    shape.has_operations &= node->has_dice != 0;
    if (!shape.too_far && !nd_range_is_within_limit(shape.range))
        shape.too_far = node;
    /* Past the limit, only a plain sum's range is still followed. */
    shape.range.overflowed |= shape.too_far && (shape.has_operations || !shape.is_tight);
    if (shape.range.overflowed)
        shape.range = (nd_range){.overflowed = true};
    nd_tighten_by_trial(&shape, node, scope);
    return shape;
}

nd_shape nd_shape_of(const nd_node *node, nd_scope *scope)
{
    scope->trial_ns = 0;
    const nd_shape rough = nd_shape_of_part(node, scope);
    if (!rough.has_operations ||
        (!rough.too_far && nd_shape_table_cost(&rough).nanoseconds < ND_TRIAL_NS))
        return rough;
    scope->trial_ns = ND_TRIAL_NS;
    return nd_shape_of_part(node, scope);
}

ndice_status nd_shape_admit(const nd_shape *shape, const ndice_expr *expr, ndice_ctx *ctx)
{
    if (shape->too_far) {
        nd_set_error(ctx, "this has outcomes beyond the limit of 2^62 either side of 0");
        nd_set_error_place(ctx, expr->text, shape->too_far->offset);
        return NDICE_ERROR_LIMIT;
    }
    if (shape->range.stride == 1 && shape->range.high - shape->range.low > INT64_MAX)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "the outcomes must span less than 2^63 steps");
    if (shape->indexed_terms > NDICE_MAX_INDEXED_TERMS)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT,
                       "the indexed sums have %.0f terms, and the limit is %d",
                       shape->indexed_terms, NDICE_MAX_INDEXED_TERMS);
    return NDICE_OK;
}
