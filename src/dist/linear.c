#include "dist/linear.h"

#include <inttypes.h>
#include <stdlib.h>

#include "dist/evaluate.h"

ndice_status nd_fixed_value(int64_t *value, const nd_node *node, nd_scope *scope)
{
    if (node->kind == ND_NODE_CONSTANT) {
        *value = node->constant;
        return NDICE_OK;
    }
    ndice_dist fixed;
    nd_dist_init(&fixed);
    ndice_status status = nd_evaluate(&fixed, node, scope);
    if (status == NDICE_OK && fixed.is_open)
        status = ND_FAIL_ENDLESS(scope, node, "dice that depend on an endless roll");
    *value = status == NDICE_OK ? nd_dist_lowest(&fixed) : 0;
    nd_dist_clear(&fixed);
    return status;
}

ndice_status nd_check_dice_count(int64_t count, const nd_node *node, nd_scope *scope)
{
    if (count >= 0)
        return NDICE_OK;
    return ND_FAIL_IN(scope, node->offset, NDICE_ERROR_INPUT,
                      "the number of dice can be %" PRId64 "; write max(0,...) if that means none",
                      count);
}

static void add_constant(nd_terms *terms, int64_t value, nd_use use)
{
    const uint64_t product = (uint64_t)value * use.multiplier.magnitude * use.copies;
    terms->lowest += use.multiplier.negative ? -product : product;
}

ndice_status nd_terms_add_die(nd_terms *terms, const nd_die *die, nd_use use)
{
    add_constant(terms, use.multiplier.negative ? nd_die_highest(die) : nd_die_lowest(die), use);
    return nd_sum_add(&terms->sum, die, use.copies, use.multiplier);
}

static ndice_status add_fair_die(nd_terms *terms, int64_t sides, nd_use use)
{
    add_constant(terms, use.multiplier.negative ? sides : 1, use);
    return nd_sum_add_fair(&terms->sum, sides, use.copies, use.multiplier);
}

/* The magnitude wraps only above a part with one outcome, on which it has no effect. */
static nd_use scaled(nd_use use, int64_t factor)
{
    use.multiplier.magnitude *= (uint64_t)llabs(factor);
    use.multiplier.negative ^= factor < 0;
    return use;
}

static ndice_status repeat(nd_use *use, int64_t count, const nd_node *node, nd_scope *scope)
{
    ND_TRY(nd_check_dice_count(count, node, scope));
    const nd_uint128 copies = (nd_uint128)use->copies * (uint64_t)count;
    if (copies > (nd_uint128)NDICE_MAX_OUTCOME)
        return ND_FAIL_IN(scope, node->offset, NDICE_ERROR_LIMIT, "this is more than 2^62 dice");
    use->copies = (uint64_t)copies;
    return NDICE_OK;
}

static ndice_status gather_sides(nd_terms *terms, const nd_node *node, nd_use use)
{
    int64_t sides = 0;
    ND_TRY(nd_fixed_value(&sides, node->child, terms->scope));
    if (sides < 1)
        return ND_FAIL_IN(terms->scope, node->offset, NDICE_ERROR_INPUT,
                          "a die needs at least one side, and this can have %" PRId64, sides);
    return add_fair_die(terms, sides, use);
}

static ndice_status read_runs(nd_die *die, const nd_node *node, nd_scope *scope)
{
    for (const nd_node *run = node->child; run; run = run->next) {
        int64_t first = 0;
        int64_t last = 0;
        ND_TRY(nd_fixed_value(&first, run->child, scope));
        ND_TRY(nd_fixed_value(&last, run->child->next ? run->child->next : run->child, scope));
        if (last < first)
            return ND_FAIL_IN(scope, run->offset, NDICE_ERROR_INPUT,
                              "the range of faces %" PRId64 "..%" PRId64 " is empty", first, last);
        if (!nd_die_add(die, first, last, run->weight))
            return NDICE_ERROR_MEMORY;
    }
    if (!nd_die_settle(die))
        return NDICE_ERROR_MEMORY;
    return die->run_count > 0
               ? NDICE_OK
               : ND_FAIL_IN(scope, node->offset, NDICE_ERROR_INPUT, "every weight is 0");
}

static ndice_status gather_faces(nd_terms *terms, const nd_node *node, nd_use use)
{
    nd_die die = {0};
    ndice_status status = read_runs(&die, node, terms->scope);
    if (status == NDICE_OK)
        status = nd_terms_add_die(terms, &die, use);
    nd_die_release(&die);
    return status;
}

static bool has_open_name(const nd_node *node, const nd_scope *scope)
{
    bool found = node->kind == ND_NODE_NAME && scope->names[node->name.depth].is_open;
    for (const nd_node *child = node->child; child && !found; child = child->next)
        found = has_open_name(child, scope);
    return found;
}

static ndice_status gather_product(nd_terms *terms, const nd_node *node, nd_use use)
{
    const nd_node *left = node->child;
    const nd_node *fixed = left->next->has_dice ? left : left->next;
    if (fixed->has_dice || has_open_name(fixed, terms->scope))
        return terms->add_other(terms, node, use);
    int64_t factor = 0;
    ND_TRY(nd_fixed_value(&factor, fixed, terms->scope));
    return nd_gather(terms, fixed == left ? left->next : left, scaled(use, factor));
}

static ndice_status gather_indexed(nd_terms *terms, const nd_node *node, nd_use use)
{
    int64_t first = 0;
    int64_t last = 0;
    ND_TRY(nd_fixed_value(&first, node->child, terms->scope));
    ND_TRY(nd_fixed_value(&last, node->child->next, terms->scope));
    for (int64_t index = first; index <= last; index++) {
        terms->scope->names[node->name.depth] = (nd_binding){index, index, false};
        ND_TRY(nd_gather(terms, node->child->next->next, use));
    }
    return NDICE_OK;
}

static ndice_status gather_copies(nd_terms *terms, const nd_node *node, nd_use use)
{
    int64_t count = 0;
    ND_TRY(nd_fixed_value(&count, node->child, terms->scope));
    ND_TRY(repeat(&use, count, node, terms->scope));
    use.multiplier.drops_scale |= node->is_bracketed && !use.counted;
    return nd_gather(terms, node->child->next, use);
}

static ndice_status gather_pool(nd_terms *terms, const nd_node *node, nd_use use)
{
    if (node->pool.keeps || node->child->child->has_dice)
        return terms->add_other(terms, node, use);
    use.counted = node->pool.counted;
    for (const nd_node *group = node->child; group; group = group->next)
        ND_TRY(gather_copies(terms, group, use));
    return NDICE_OK;
}

ndice_status nd_gather(nd_terms *terms, const nd_node *node, nd_use use)
{
    if (use.counted)
        return terms->add_other(terms, node, use);
    switch (node->kind) {
    case ND_NODE_CONSTANT:
        add_constant(terms, node->constant, use);
        return NDICE_OK;
    case ND_NODE_NAME:
        if (has_open_name(node, terms->scope))
            break;
        add_constant(terms, terms->scope->names[node->name.depth].low, use);
        return NDICE_OK;
    case ND_NODE_DICE:
        ND_TRY(repeat(&use, node->dice.count, node, terms->scope));
        return node->dice.faces ? nd_terms_add_die(terms, &node->dice.faces->die, use)
                                : add_fair_die(terms, node->dice.sides, use);
    case ND_NODE_SIDES:
        return gather_sides(terms, node, use);
    case ND_NODE_FACES:
        return gather_faces(terms, node, use);
    case ND_NODE_NEGATE:
        return nd_gather(terms, node->child, scaled(use, -1));
    case ND_NODE_SUM:
        for (const nd_node *term = node->child; term; term = term->next)
            ND_TRY(nd_gather(terms, term, use));
        return NDICE_OK;
    case ND_NODE_PRODUCT:
        return gather_product(terms, node, use);
    case ND_NODE_INDEXED:
        return gather_indexed(terms, node, use);
    case ND_NODE_COPIES:
        if (node->child->has_dice)
            break;
        return gather_copies(terms, node, use);
    case ND_NODE_POOL:
        return gather_pool(terms, node, use);
    default:
        break;
    }
    return terms->add_other(terms, node, use);
}
