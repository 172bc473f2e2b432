/* Lowers whatever looks at the dice of one roll. Dice with no name get a let of their own. */
#include <stdlib.h>

#include "base/memory.h"
#include "graph/lower.h"

static const nd_vertex *name_in(nd_graph *graph, size_t slot, uint32_t offset)
{
    return nd_graph_add(graph, &(nd_vertex){ND_NAME, offset, .slot = slot});
}

static bool is_pool(const nd_node *dice)
{
    return dice->kind == ND_NODE_POOL || dice->kind == ND_NODE_NAMED_POOL;
}

/* The rolled number of dice, which only a lone group has; or NULL. */
static const nd_node *rolled_count(const nd_node *dice)
{
    const nd_node *group = dice->kind == ND_NODE_POOL ? dice->child : dice;
    return group->kind == ND_NODE_COPIES && group->child->has_dice ? group->child : NULL;
}

static const nd_vertex *lower_dice(nd_graph *graph, const nd_node *dice);

static const nd_vertex *lower_groups(nd_graph *graph, const nd_node *first)
{
    if (!first->next)
        return lower_dice(graph, first);
    nd_vertex model = {ND_HAND, first->offset, .hand.kind = ND_HAND_JOINED};
    for (const nd_node *group = first; group; group = group->next)
        model.operand_count++;
    const nd_vertex **groups =
        (const nd_vertex **)nd_allocate(model.operand_count, sizeof(nd_vertex *));
    for (size_t i = 0; groups && first; first = first->next)
        groups[i++] = lower_dice(graph, first);
    model.operands = groups;
    const nd_vertex *joined = groups ? nd_graph_add(graph, &model) : NULL;
    free((void *)groups);
    return joined;
}

/* The dice that are left after the keeps and drops. A rolled number of them is in ND_COUNT_SLOT. */
static const nd_vertex *lower_dice(nd_graph *graph, const nd_node *dice)
{
    nd_vertex model = {ND_HAND, dice->offset, .hand.kind = ND_HAND_ROLLED};
    if (dice->kind == ND_NODE_NAME)
        return name_in(graph, dice->name.depth, dice->offset);
    if (dice->kind == ND_NODE_COPIES || dice->kind == ND_NODE_DRAW) {
        model.hand.kind = dice->kind == ND_NODE_DRAW ? ND_HAND_DRAWN : ND_HAND_ROLLED;
        const nd_vertex *count = dice->child->has_dice ? name_in(graph, ND_COUNT_SLOT, dice->offset)
                                                       : nd_lower(graph, dice->child);
        return nd_graph_add_binary(graph, model, nd_lower(graph, dice->child->next), count);
    }
    if (!is_pool(dice)) {
        nd_node die = *dice;
        if (dice->kind == ND_NODE_DICE)
            die.dice.count = 1;
        const int64_t count = dice->kind == ND_NODE_DICE ? dice->dice.count : 1;
        const nd_vertex *one = nd_lower(graph, &die);
        return nd_graph_add_binary(graph, model, one,
                                   nd_graph_add_constant(graph, count, dice->offset));
    }
    const nd_vertex *hand = lower_groups(graph, dice->child);
    for (const nd_keep *step = dice->pool.keeps; step; step = step->next)
        hand = nd_graph_add_binary(
            graph, (nd_vertex){ND_HAND, step->offset, .hand = {ND_HAND_KEPT, step->kind}}, hand,
            step->number ? nd_lower(graph, step->number)
                         : nd_graph_add_constant(graph, step->count, step->offset));
    return hand;
}

static bool has_name(const nd_vertex *vertex, size_t slot)
{
    return nd_names_have(&vertex->free_names, slot);
}

/* Whether the name is among the numbers of a look, or of a keep, at dice. */
static bool steers_a_look(const nd_vertex *vertex, size_t slot)
{
    if (!has_name(vertex, slot))
        return false;
    bool steers = vertex->kind == ND_LOOK || vertex->kind == ND_HAND;
    for (size_t i = 0; !steers && i < vertex->operand_count; i++)
        steers = steers_a_look(vertex->operands[i], slot);
    return steers;
}

static const nd_vertex *bind_dice(nd_graph *graph, nd_vertex model, const nd_vertex *dice,
                                  const nd_vertex *body);

static bool is_function(const nd_vertex *vertex)
{
    const nd_kind kind = vertex->kind;
    return kind == ND_SUM || kind == ND_PRODUCT || kind == ND_COMPARISON || kind == ND_GREATEST ||
           kind == ND_LEAST;
}

/* Binds the dice within the one operand that looks at them, or within such terms of a sum. */
static const nd_vertex *bind_within(nd_graph *graph, nd_vertex model, const nd_vertex *dice,
                                    const nd_vertex *body)
{
    const size_t count = body->operand_count;
    const nd_vertex **others = (const nd_vertex **)nd_allocate(2 * count, sizeof(nd_vertex *));
    if (!others)
        return NULL;
    const nd_vertex **looking = others + count;
    nd_vertex inner = {ND_SUM, body->offset, .operands = looking};
    nd_vertex outer = *body;
    outer.operands = others;
    outer.operand_count = 0;
    size_t place = 0;
    for (size_t i = 0; i < count; i++) {
        if (!has_name(body->operands[i], model.slot)) {
            others[outer.operand_count++] = body->operands[i];
            continue;
        }
        place = inner.operand_count == 0 ? outer.operand_count++ : place;
        looking[inner.operand_count++] = body->operands[i];
    }
    others[place] = bind_dice(graph, model, dice,
                              inner.operand_count == 1 ? looking[0] : nd_graph_add(graph, &inner));
    const nd_vertex *whole = nd_graph_add(graph, &outer);
    free((void *)others);
    return whole;
}

/* Endless dice have their exact moments and their opposed events only outside the let. They have no
 * total that this could change. */
static bool frees_endless_dice(const nd_vertex *body, size_t slot)
{
    bool frees = false;
    for (size_t i = 0; is_function(body) && i < body->operand_count; i++)
        frees |= body->operands[i]->has_endless && !has_name(body->operands[i], slot);
    return frees && has_name(body, slot) && !body->has_given;
}

/* A walk merges rolls only as far as it knows the numbers of its looks, and only pools that follow
 * each other are walked together. So a let that stands in the way, and is independent of the dice,
 * goes outside. A given stays where it is, since it hides the errors after it. */
static const nd_vertex *bind_dice(nd_graph *graph, nd_vertex model, const nd_vertex *dice,
                                  const nd_vertex *body)
{
    if (!dice || !body)
        return NULL;
    if (!dice->has_given && frees_endless_dice(body, model.slot))
        return bind_within(graph, model, dice, body);
    if (body->kind != ND_LET || !dice->has_dice || dice->has_given)
        return nd_graph_add_binary(graph, model, dice, body);
    const nd_vertex *value = body->operands[0];
    const nd_vertex *rest = body->operands[1];
    const bool goes_outside = !has_name(value, model.slot) && !has_name(dice, body->slot) &&
                              !value->has_given && !value->has_endless &&
                              (rest->kind == ND_POOL_LET || steers_a_look(rest, body->slot));
    return goes_outside
               ? nd_graph_add_binary(graph, *body, value, bind_dice(graph, model, dice, rest))
               : nd_graph_add_binary(graph, model, dice, body);
}

/* The let of a rolled number of dice, around the vertex that rolls them. */
static const nd_vertex *with_count(nd_graph *graph, const nd_node *dice, const nd_vertex *roll)
{
    const nd_node *count = rolled_count(dice);
    return count ? nd_graph_add_binary(graph,
                                       (nd_vertex){ND_LET, dice->offset, .slot = ND_COUNT_SLOT},
                                       nd_lower(graph, count), roll)
                 : roll;
}

const nd_vertex *nd_lower_pool_let(nd_graph *graph, const nd_node *let)
{
    const nd_vertex model = {ND_POOL_LET, let->offset, .slot = let->name.depth};
    const nd_vertex *dice = lower_dice(graph, let->child);
    nd_names_set(&graph->hand_names, model.slot, true);
    const nd_vertex *body = nd_lower(graph, let->child->next);
    nd_names_set(&graph->hand_names, model.slot, false);
    return with_count(graph, let->child, bind_dice(graph, model, dice, body));
}

/* `number` is a rank or what is counted, and else unused. */
static const nd_vertex *look_at(nd_graph *graph, const nd_node *dice, nd_vertex look,
                                const nd_vertex *number)
{
    const nd_vertex *hand = lower_dice(graph, dice);
    const nd_vertex *seen = dice->has_dice ? name_in(graph, ND_COUNT_SLOT, dice->offset) : hand;
    const bool has_number = look.look.kind == ND_LOOK_RANK || look.look.kind == ND_LOOK_COUNT;
    const nd_vertex *value = has_number ? nd_graph_add_binary(graph, look, seen, number)
                                        : nd_graph_add_unary(graph, look, seen);
    if (!dice->has_dice)
        return value;
    const nd_vertex let = {ND_POOL_LET, look.offset, .slot = ND_COUNT_SLOT};
    return with_count(graph, dice, nd_graph_add_binary(graph, let, hand, value));
}

static const nd_vertex *count_in(nd_graph *graph, const nd_node *dice, const nd_node *pool)
{
    const nd_condition *counted = pool->pool.counted;
    return look_at(
        graph, dice, (nd_vertex){ND_LOOK, dice->offset, .look = {ND_LOOK_COUNT, counted->relation}},
        pool->pool.threshold ? nd_lower(graph, pool->pool.threshold)
                             : nd_graph_add_constant(graph, counted->value, dice->offset));
}

const nd_vertex *nd_lower_counted_draw(nd_graph *graph, const nd_node *draw, const nd_node *pool)
{
    return count_in(graph, draw, pool);
}

const nd_vertex *nd_lower_look(nd_graph *graph, const nd_node *node)
{
    nd_vertex look = {ND_LOOK, node->offset, .look.kind = ND_LOOK_TOTAL};
    if (is_pool(node) && node->pool.counted)
        return count_in(graph, node, node);
    if (is_pool(node) || node->kind == ND_NODE_NAME)
        return look_at(graph, node, look, NULL);
    if (node->kind == ND_NODE_RANKED) {
        look.look.kind = ND_LOOK_RANK;
        return look_at(graph, node->child, look, nd_lower(graph, node->child->next));
    }
    look.look.kind = node->kind == ND_NODE_LARGEST_SET ? ND_LOOK_SET : ND_LOOK_STRAIGHT;
    return look_at(graph, node->child, look, NULL);
}
