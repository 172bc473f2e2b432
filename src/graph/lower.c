/* From the syntax tree to the graph. This alone decides what is a sum, and it gives the spellings
 * of one roll one vertex: d6!+d6!, pool(2,d6!) and 2d6! are all an ND_ENDLESS of two dice. */
#include <stdlib.h>

#include "base/context.h"
#include "base/integers.h"
#include "base/memory.h"
#include "graph/loop.h"
#include "graph/lower.h"

/* A list that grows. A NULL item, or `failed`, means that memory ran out. */
typedef struct {
    const nd_vertex **items;
    size_t count;
    size_t capacity;
    bool failed;
} vertex_list;

static void append(vertex_list *list, const nd_vertex *vertex)
{
    const nd_vertex **items = (const nd_vertex **)nd_grow((void *)list->items, &list->capacity,
                                                          list->count + 1, sizeof(nd_vertex *));
    list->failed |= !items || !vertex;
    if (items) {
        list->items = items;
        items[list->count++] = vertex;
    }
}

/* Releases the list. */
static const nd_vertex *add_with(nd_graph *graph, nd_vertex model, vertex_list *operands)
{
    model.operands = operands->items;
    model.operand_count = operands->count;
    const nd_vertex *vertex = operands->failed ? NULL : nd_graph_add(graph, &model);
    free((void *)operands->items);
    return vertex;
}

static bool is_constant(const nd_vertex *vertex, int64_t least)
{
    return vertex->kind == ND_CONSTANT && vertex->constant >= least;
}

static const nd_vertex *copies_of(nd_graph *graph, const nd_vertex *roll, const nd_vertex *count,
                                  nd_vertex model);

/* n copies of an endless roll, with the n moved in to its explosions, which are far cheaper
 * together than one by one. The roll itself if that cannot be done. */
static const nd_vertex *copies_within(nd_graph *graph, const nd_vertex *roll,
                                      const nd_vertex *count, nd_vertex model)
{
    if (roll->kind == ND_ENDLESS && is_constant(roll->operands[1], 1)) {
        const nd_int128 each = roll->operands[1]->constant;
        if (each == 1)
            return nd_graph_add_binary(graph, *roll, roll->operands[0], count);
        if (is_constant(count, 0) && nd_is_outcome(each * count->constant))
            return nd_graph_add_binary(
                graph, *roll, roll->operands[0],
                nd_graph_add_constant(graph, (int64_t)each * count->constant, count->offset));
    }
    if (!roll->has_endless || !is_constant(count, 1))
        return roll;
    if (roll->kind == ND_MULTIPLE)
        return nd_graph_add_binary(graph, *roll, copies_of(graph, roll->operands[0], count, model),
                                   roll->operands[1]);
    if (roll->kind != ND_SUM)
        return roll;
    vertex_list terms = {0};
    for (size_t i = 0; i < roll->operand_count; i++)
        append(&terms, copies_of(graph, roll->operands[i], count, model));
    return add_with(graph, *roll, &terms);
}

static const nd_vertex *copies_of(nd_graph *graph, const nd_vertex *roll, const nd_vertex *count,
                                  nd_vertex model)
{
    if (!roll || !count)
        return NULL;
    model.kind = ND_COPIES;
    model.drops_scale &= roll->kind != ND_ENDLESS && (roll->kind != ND_DIE || roll->die.faces);
    if (is_constant(count, 1) && count->constant == 1 && !model.drops_scale)
        return roll;
    const nd_vertex *within = copies_within(graph, roll, count, model);
    return within != roll ? within : nd_graph_add_binary(graph, model, roll, count);
}

static int compare_vertices(const void *a, const void *b)
{
    return ND_COMPARE((*(const nd_vertex *const *)a)->index, (*(const nd_vertex *const *)b)->index);
}

/* Equal endless terms become copies of one. A given keeps the terms in their order, since it hides
 * the errors of those after it. Releases the list. */
static const nd_vertex *sum_of(nd_graph *graph, vertex_list *terms, uint32_t offset)
{
    vertex_list unlike = {.failed = terms->failed};
    bool may_reorder = !terms->failed && terms->count > 1;
    for (size_t i = 0; may_reorder && i < terms->count; i++)
        may_reorder = !terms->items[i]->has_given;
    if (may_reorder)
        qsort((void *)terms->items, terms->count, sizeof(nd_vertex *), compare_vertices);
    for (size_t first = 0, end = 0; !unlike.failed && first < terms->count; first = end) {
        const nd_vertex *term = terms->items[first];
        end = first + 1;
        while (term->has_endless && end < terms->count && terms->items[end] == term)
            end++;
        append(&unlike,
               end - first == 1
                   ? term
                   : copies_of(graph, term,
                               nd_graph_add_constant(graph, (int64_t)(end - first), offset),
                               (nd_vertex){.offset = offset}));
    }
    free((void *)terms->items);
    if (unlike.failed || unlike.count != 1)
        return add_with(graph, (nd_vertex){.kind = ND_SUM, .offset = offset}, &unlike);
    const nd_vertex *only = unlike.items[0];
    free((void *)unlike.items);
    return only;
}

static const nd_vertex *lower(nd_graph *graph, const nd_node *node);

static void append_children(vertex_list *list, nd_graph *graph, const nd_node *node)
{
    for (const nd_node *child = node->child; child && !list->failed; child = child->next)
        if (child->kind == ND_NODE_SUM && child->is_joined)
            append_children(list, graph, child);
        else
            append(list, lower(graph, child));
}

static vertex_list lower_children(nd_graph *graph, const nd_node *node)
{
    vertex_list list = {0};
    append_children(&list, graph, node);
    return list;
}

static const nd_vertex *lower_as(nd_graph *graph, const nd_node *node, nd_vertex model)
{
    vertex_list operands = lower_children(graph, node);
    model.offset = node->offset;
    return add_with(graph, model, &operands);
}

/* A number that may have been written as an expression. */
static const nd_vertex *lower_number(nd_graph *graph, const nd_node *expression, int64_t number,
                                     uint32_t offset)
{
    return expression ? lower(graph, expression) : nd_graph_add_constant(graph, number, offset);
}

/* The "cs" of a pool. Without one, both are NULL. */
typedef struct {
    const nd_condition *counted;
    const nd_node *threshold;
} scoring;

/* The modifier itself, or an ND_DEFERRED if any of its numbers is an expression. `own` is that of a
 * reroll's or an explosion's condition. */
static const nd_vertex *with_numbers(nd_graph *graph, const nd_vertex *modifier,
                                     const nd_keep *steps, const nd_node *own, scoring score)
{
    if (!modifier)
        return NULL;
    bool is_deferred = own || score.threshold;
    for (const nd_keep *step = steps; step; step = step->next)
        is_deferred |= step->number != NULL;
    if (!is_deferred)
        return modifier;
    const uint32_t offset = modifier->offset;
    vertex_list parts = {0};
    for (size_t i = 0; i < modifier->operand_count; i++)
        append(&parts, modifier->operands[i]);
    for (const nd_keep *step = steps; step; step = step->next)
        append(&parts, lower_number(graph, step->number, step->count, offset));
    if (!steps)
        append(&parts,
               lower_number(graph, own, own ? 0 : modifier->explosion.condition.value, offset));
    if (score.counted)
        append(&parts, lower_number(graph, score.threshold, score.counted->value, offset));
    return add_with(graph, (nd_vertex){ND_DEFERRED, offset, .pattern = modifier}, &parts);
}

static const nd_vertex *lower_dice(nd_graph *graph, const nd_node *node)
{
    const nd_vertex *die = nd_graph_add(
        graph,
        &(nd_vertex){ND_DIE, node->offset,
                     .die = {node->dice.sides, node->dice.faces ? &node->dice.faces->die : NULL}});
    if (node->dice.count == 1)
        return die;
    return copies_of(graph, die, nd_graph_add_constant(graph, node->dice.count, node->offset),
                     (nd_vertex){.offset = node->offset});
}

/* nbinom(r,p) is r trials that each explode on a failure, with the failures counted. If none can
 * fail, it is 0 times any other nbinom, so that r is still checked. */
static const nd_vertex *lower_trials(nd_graph *graph, const nd_node *node)
{
    static const nd_condition failures[] = {{ND_EQUAL, 0}, {ND_EQUAL, 1}};
    const nd_vertex *count = lower(graph, node->child);
    nd_vertex trial = {ND_DIE, node->offset, .die = {0, &node->dice.faces->die}};
    if (!count || node->kind == ND_NODE_BINOM)
        return copies_of(graph, nd_graph_add(graph, &trial), count,
                         (nd_vertex){.offset = node->offset});
    const bool is_certain = nd_die_lowest(trial.die.faces) == 1;
    if (is_certain)
        trial = (nd_vertex){ND_DIE, node->offset, .die = {2, NULL}};
    const nd_vertex model = {ND_ENDLESS, node->offset,
                             .explosion = {.is_nbinom = !is_constant(count, 1),
                                           .condition = failures[is_certain],
                                           .counted = &failures[is_certain]}};
    const nd_vertex *roll = nd_graph_add_binary(graph, model, nd_graph_add(graph, &trial), count);
    return is_certain ? nd_graph_add_binary(graph, (nd_vertex){.kind = ND_MULTIPLE, node->offset},
                                            roll, nd_graph_add_constant(graph, 0, node->offset))
                      : roll;
}

static const nd_vertex *lower_faces(nd_graph *graph, const nd_node *node)
{
    vertex_list ends = {0};
    for (const nd_node *run = node->child; run; run = run->next) {
        const nd_vertex *first = lower(graph, run->child);
        append(&ends, first);
        append(&ends, run->child->next ? lower(graph, run->child->next) : first);
        append(&ends, lower_number(graph, run->factor, 1, run->offset));
    }
    return add_with(graph, (nd_vertex){ND_FACES, node->offset, .runs = node->child}, &ends);
}

static const nd_vertex *lower_product(nd_graph *graph, const nd_node *node)
{
    const nd_vertex *left = lower(graph, node->child);
    const nd_vertex *right = lower(graph, node->child->next);
    if (!left || !right)
        return NULL;
    /* A multiple finds its factor first, which a given on the left must forestall. */
    const bool is_product =
        (left->has_dice && right->has_dice) || (left->has_given && right->operand_count > 0);
    const nd_vertex model = {.kind = is_product ? ND_PRODUCT : ND_MULTIPLE, .offset = node->offset};
    const bool factor_is_first = !left->has_dice && (right->has_dice || left->kind == ND_CONSTANT);
    return factor_is_first ? nd_graph_add_binary(graph, model, right, left)
                           : nd_graph_add_binary(graph, model, left, right);
}

static const nd_vertex *lower_extreme(nd_graph *graph, const nd_node *node, nd_kind kind)
{
    vertex_list rolls = lower_children(graph, node);
    const nd_vertex *vertex =
        rolls.failed || rolls.count == 0
            ? NULL
            : nd_graph_add_extreme(graph, (nd_vertex){.kind = kind, .offset = node->offset},
                                   rolls.items, rolls.count);
    free((void *)rolls.items);
    return vertex;
}

/* A term that does not use its index is only repeated. */
static const nd_vertex *lower_indexed(nd_graph *graph, const nd_node *node)
{
    const nd_vertex *sum = lower_as(graph, node, (nd_vertex){ND_INDEXED, .slot = node->name.depth});
    if (!sum || !sum->has_endless || nd_names_have(&sum->operands[2]->free_names, sum->slot) ||
        !is_constant(sum->operands[0], 0) ||
        !is_constant(sum->operands[1], sum->operands[0]->constant))
        return sum;
    const int64_t further = sum->operands[1]->constant - sum->operands[0]->constant;
    if (further >= NDICE_MAX_INDEXED_TERMS)
        return sum;
    return copies_of(graph, sum->operands[2],
                     nd_graph_add_constant(graph, further + 1, node->offset),
                     (nd_vertex){.offset = node->offset});
}

static const nd_vertex *lower_explosion(nd_graph *graph, const nd_node *node, scoring score)
{
    nd_vertex model = {
        ND_ENDLESS, node->offset,
        .explosion = {.on_highest = node->explode.on_highest, .counted = score.counted}};
    const nd_vertex *die = lower(graph, node->child);
    if (node->explode.kind == ND_EXPLODE_CAPPED) {
        model.kind = ND_CAPPED;
        model.explosion.cap = node->explode.cap;
        return nd_graph_add_unary(graph, model, die);
    }
    if (!node->explode.on_highest)
        model.explosion.condition = node->explode.condition;
    const nd_vertex *one = nd_graph_add_constant(graph, 1, node->offset);
    return with_numbers(graph, nd_graph_add_binary(graph, model, die, one), NULL, node->child->next,
                        score);
}

/* What one die adds to a pool that keeps them all. */
static const nd_vertex *lower_score(nd_graph *graph, const nd_node *die, scoring score)
{
    const nd_condition *counted = score.counted;
    if (!counted)
        return lower(graph, die);
    if (die->kind == ND_NODE_EXPLODE && die->explode.kind == ND_EXPLODE_SEPARATE)
        return lower_explosion(graph, die, score);
    const nd_vertex *roll = lower(graph, die);
    return nd_graph_add_binary(
        graph, (nd_vertex){ND_COMPARISON, die->offset, .relation = counted->relation}, roll,
        lower_number(graph, score.threshold, counted->value, die->offset));
}

/* A pool, or copies as a pool of one group. Only a lone group may roll its number of dice. */
static const nd_vertex *lower_pool(nd_graph *graph, const nd_node *node)
{
    const bool is_pool = node->kind == ND_NODE_POOL;
    const nd_node *first = is_pool ? node->child : node;
    const nd_keep *steps = is_pool ? node->pool.keeps : NULL;
    const nd_condition *counted = is_pool ? node->pool.counted : NULL;
    const scoring score = {counted, is_pool ? node->pool.threshold : NULL};
    const nd_vertex *rolled = first->child->has_dice ? lower(graph, first->child) : NULL;
    for (const nd_node *group = first; steps && group; group = group->next)
        if (group->kind == ND_NODE_DRAW)
            return nd_lower_look(graph, node);
    vertex_list parts = {0};
    for (const nd_node *group = first; group; group = is_pool ? group->next : NULL) {
        if (group->kind == ND_NODE_DRAW) {
            append(&parts,
                   counted ? nd_lower_counted_draw(graph, group, node) : lower(graph, group));
            continue;
        }
        const nd_vertex *count =
            group->child->has_dice
                ? nd_graph_add(graph, &(nd_vertex){ND_NAME, group->offset, .slot = ND_COUNT_SLOT})
                : lower(graph, group->child);
        const nd_vertex *die = lower_score(graph, group->child->next, steps ? (scoring){0} : score);
        const nd_vertex copies = {ND_COPIES, group->offset,
                                  .drops_scale = group->is_bracketed && !counted};
        append(&parts, steps ? die : copies_of(graph, die, count, copies));
        if (steps)
            append(&parts, count);
    }
    const nd_vertex keep = {ND_KEEP, first->offset, .keep = {steps, counted}};
    const nd_vertex *whole =
        steps ? with_numbers(graph, add_with(graph, keep, &parts), steps, NULL, score)
              : sum_of(graph, &parts, node->offset);
    if (!first->child->has_dice)
        return whole;
    return nd_graph_add_binary(graph, (nd_vertex){ND_LET, node->offset, .slot = ND_COUNT_SLOT},
                               rolled, whole);
}

/* 1 if the node stands in the relation to 0, and else 0. */
static const nd_vertex *lower_test(nd_graph *graph, const nd_node *node, nd_relation relation,
                                   uint32_t offset)
{
    const nd_vertex *roll = lower(graph, node);
    if (roll && roll->kind == ND_COMPARISON && relation == ND_NOT_EQUAL)
        return roll;
    return nd_graph_add_binary(graph, (nd_vertex){ND_COMPARISON, offset, .relation = relation},
                               roll, nd_graph_add_constant(graph, 0, offset));
}

/* "A and B" is if(A, B!=0, 0), and "A or B" is if(A, 1, B!=0). */
static const nd_vertex *lower_logic(nd_graph *graph, const nd_node *node)
{
    const bool is_or = node->kind == ND_NODE_OR;
    vertex_list parts = {0};
    append(&parts, lower(graph, node->child));
    const nd_vertex *undecided = lower_test(graph, node->child->next, ND_NOT_EQUAL, node->offset);
    const nd_vertex *decided = nd_graph_add_constant(graph, is_or, node->offset);
    append(&parts, is_or ? decided : undecided);
    append(&parts, is_or ? undecided : decided);
    return add_with(graph, (nd_vertex){.kind = ND_IF, .offset = node->offset}, &parts);
}

static const nd_vertex *lower(nd_graph *graph, const nd_node *node)
{
    switch (node->kind) {
    case ND_NODE_CONSTANT:
        return nd_graph_add_constant(graph, node->constant, node->offset);
    case ND_NODE_NAME:
        if (nd_names_have(&graph->hand_names, node->name.depth))
            return nd_lower_look(graph, node);
        return lower_as(graph, node, (nd_vertex){ND_NAME, .slot = node->name.depth});
    case ND_NODE_DICE:
        return lower_dice(graph, node);
    case ND_NODE_BINOM:
    case ND_NODE_NBINOM:
        return lower_trials(graph, node);
    case ND_NODE_HYPERGEOM:
        return lower_as(graph, node, (nd_vertex){.kind = ND_HYPERGEOM});
    case ND_NODE_DRAW: {
        const nd_vertex *count = lower(graph, node->child);
        return nd_graph_add_draw(graph, lower(graph, node->child->next), count, node->offset);
    }
    case ND_NODE_SIDES:
        return lower_as(graph, node, (nd_vertex){.kind = ND_SIDES});
    case ND_NODE_FACES:
        return lower_faces(graph, node);
    case ND_NODE_SUM: {
        vertex_list terms = lower_children(graph, node);
        return sum_of(graph, &terms, node->offset);
    }
    case ND_NODE_NEGATE: {
        const nd_vertex *roll = lower(graph, node->child);
        return nd_graph_add_binary(graph, (nd_vertex){.kind = ND_MULTIPLE, .offset = node->offset},
                                   roll, nd_graph_add_constant(graph, -1, node->offset));
    }
    case ND_NODE_PRODUCT:
        return lower_product(graph, node);
    case ND_NODE_INDEXED:
        return lower_indexed(graph, node);
    case ND_NODE_INDEXED_MAX:
        return lower_as(graph, node, (nd_vertex){ND_INDEXED_MAX, .slot = node->name.depth});
    case ND_NODE_INDEXED_MIN:
        return lower_as(graph, node, (nd_vertex){ND_INDEXED_MIN, .slot = node->name.depth});
    case ND_NODE_QUOTIENT:
        return lower_as(graph, node, (nd_vertex){.kind = ND_QUOTIENT});
    case ND_NODE_MODULO:
        return lower_as(graph, node, (nd_vertex){.kind = ND_MODULO});
    case ND_NODE_COMPARE:
        return lower_as(graph, node, (nd_vertex){ND_COMPARISON, .relation = node->relation});
    case ND_NODE_NOT:
        return lower_test(graph, node->child, ND_EQUAL, node->offset);
    case ND_NODE_AND:
    case ND_NODE_OR:
        return lower_logic(graph, node);
    case ND_NODE_MAX:
        return lower_extreme(graph, node, ND_GREATEST);
    case ND_NODE_MIN:
        return lower_extreme(graph, node, ND_LEAST);
    case ND_NODE_ABS:
        return lower_as(graph, node, (nd_vertex){.kind = ND_ABS});
    case ND_NODE_TUPLE:
        return lower_as(graph, node, (nd_vertex){.kind = ND_TUPLE});
    case ND_NODE_IF:
        return lower_as(graph, node, (nd_vertex){.kind = ND_IF});
    case ND_NODE_GIVEN: {
        vertex_list parts = lower_children(graph, node);
        append(&parts,
               nd_graph_add(graph, &(nd_vertex){.kind = ND_DISCARD, .offset = node->offset}));
        return add_with(graph, (nd_vertex){.kind = ND_IF, .offset = node->offset}, &parts);
    }
    case ND_NODE_NAMED_POOL:
    case ND_NODE_RANKED:
    case ND_NODE_LARGEST_SET:
    case ND_NODE_LONGEST_STRAIGHT:
        return nd_lower_look(graph, node);
    case ND_NODE_LET:
        if (node->name.keeps_dice)
            return nd_lower_pool_let(graph, node);
        return nd_graph_reduce_let(
            graph, lower_as(graph, node, (nd_vertex){ND_LET, .slot = node->name.depth}));
    case ND_NODE_REROLL: {
        const nd_vertex model = {ND_REROLL, node->offset,
                                 .reroll = {node->reroll.condition, node->reroll.once}};
        return with_numbers(graph, nd_graph_add_unary(graph, model, lower(graph, node->child)),
                            NULL, node->child->next, (scoring){0});
    }
    case ND_NODE_EXPLODE:
        return lower_explosion(graph, node, (scoring){0});
    case ND_NODE_COPIES:
    case ND_NODE_POOL:
        return lower_pool(graph, node);
    case ND_NODE_WHILE:
    case ND_NODE_STEPS:
        return nd_lower_loop(graph, node);
    case ND_NODE_RUN:   /* only within ND_NODE_FACES */
    case ND_NODE_START: /* only within a loop */
        break;
    }
    return NULL;
}

const nd_vertex *nd_lower(nd_graph *graph, const nd_node *node)
{
    return lower(graph, node);
}

ndice_status nd_graph_from_expr(nd_graph *graph, const ndice_expr *expr)
{
    ndice_ctx *ctx = graph->limits;
    *graph = (nd_graph){.expr = expr, .limits = ctx};
    const nd_vertex *root = lower(graph, expr->root);
    graph->root = root;
    graph->limits = NULL;
    if (graph->is_too_large)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT,
                       "this expression has too many unlike parts for the limit on memory");
    return root ? NDICE_OK : ND_OUT_OF_MEMORY(ctx);
}
