#include "dist/linear.h"

#include <stdlib.h>

#include "base/context.h"
#include "dist/range.h"

static bool holds_dice(const nd_node *node)
{
    bool found = node->kind == ND_NODE_DICE;
    for (const nd_node *child = node->child; child && !found; child = child->next)
        found = holds_dice(child);
    return found;
}

/* The magnitude wraps only above a part with one outcome, on which it has no effect. */
static nd_multiplier scaled(nd_multiplier multiplier, int64_t factor)
{
    return (nd_multiplier){multiplier.magnitude * (uint64_t)llabs(factor),
                           multiplier.negative != (factor < 0)};
}

static ndice_status gather(nd_sum *sum, const nd_node *node, nd_multiplier multiplier)
{
    switch (node->kind) {
    case ND_NODE_CONSTANT:
        return NDICE_OK;
    case ND_NODE_DICE:
        return node->dice.faces
                   ? nd_sum_add(sum, &node->dice.faces->die, (uint64_t)node->dice.count, multiplier)
                   : nd_sum_add_fair(sum, node->dice.sides, (uint64_t)node->dice.count, multiplier);
    case ND_NODE_NEGATE:
        return gather(sum, node->child, scaled(multiplier, -1));
    case ND_NODE_SUM:
        for (const nd_node *term = node->child; term; term = term->next)
            ND_TRY(gather(sum, term, multiplier));
        return NDICE_OK;
    case ND_NODE_PRODUCT:
        break;
    }
    const nd_node *left = node->child;
    const bool dice_first = holds_dice(left);
    const int64_t factor = (int64_t)nd_range_of(dice_first ? left->next : left).low;
    return gather(sum, dice_first ? left : left->next, scaled(multiplier, factor));
}

ndice_status nd_linearise(nd_sum *out, const nd_node *root, int64_t lowest_outcome)
{
    ND_TRY(gather(out, root, (nd_multiplier){1, false}));
    nd_sum_settle(out, lowest_outcome);
    return NDICE_OK;
}
