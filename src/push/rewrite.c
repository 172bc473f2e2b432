/* Gives names their values, and changes a roll into an equal one that is easier to ask. */
#include "push/rewrite.h"

#include <stdlib.h>

#include "base/memory.h"

const nd_vertex *nd_rewrite(nd_push *push, const nd_vertex *vertex, nd_rewrite_fn replace,
                            void *data)
{
    const nd_vertex **operands =
        vertex ? (const nd_vertex **)nd_allocate(vertex->operand_count, sizeof(nd_vertex *)) : NULL;
    if (!operands)
        return NULL;
    bool is_same = true;
    for (size_t i = 0; i < vertex->operand_count; i++) {
        operands[i] = replace(push, vertex, i, data);
        is_same &= operands[i] == vertex->operands[i];
    }
    nd_vertex model = *vertex;
    model.operands = operands;
    const nd_vertex *rewritten = is_same ? vertex : nd_graph_add(&push->evaluator->graph, &model);
    free((void *)operands);
    return rewritten;
}

typedef struct {
    size_t slot;
    nd_hull values;
} assumption;

static const nd_vertex *specialise_operand(nd_push *push, const nd_vertex *parent, size_t operand,
                                           void *data)
{
    const assumption *name = data;
    const bool is_hidden =
        nd_binds_last(parent) && parent->slot == name->slot && operand + 1 == parent->operand_count;
    return is_hidden ? parent->operands[operand]
                     : nd_specialise(push, parent->operands[operand], name->slot, name->values);
}

/* A die that is rolled no times may have errors, which are not reached. */
static const nd_vertex *unless_unrolled(nd_push *push, const nd_vertex *parent, size_t operand,
                                        void *data)
{
    (void)data;
    return nd_is_unrolled(parent, operand)
               ? nd_graph_add_constant(&push->evaluator->graph, 0, parent->offset)
               : parent->operands[operand];
}

const nd_vertex *nd_specialise(nd_push *push, const nd_vertex *vertex, size_t slot, nd_hull values)
{
    if (!vertex || !nd_names_have(&vertex->free_names, slot))
        return vertex;
    nd_graph *graph = &push->evaluator->graph;
    nd_names others = vertex->free_names;
    nd_names_set(&others, slot, false);
    const bool is_point = nd_hull_is_point(values);
    if (nd_names_are_empty(&others) && !vertex->has_given && (!is_point || !vertex->has_dice)) {
        const nd_hull hull = nd_hull_given(push, vertex, slot, values);
        if (nd_hull_is_point(hull) && !hull.may_fail)
            return nd_graph_add_constant(graph, (int64_t)hull.low, vertex->offset);
    }
    const nd_vertex *rewritten =
        nd_rewrite(push, vertex, specialise_operand, &(assumption){slot, values});
    if (rewritten && (rewritten->kind == ND_COPIES || rewritten->kind == ND_KEEP))
        return nd_rewrite(push, rewritten, unless_unrolled, NULL);
    if (!is_point && rewritten && rewritten->kind == ND_IF &&
        rewritten->operands[0]->kind == ND_CONSTANT)
        return rewritten->operands[rewritten->operands[0]->constant != 0 ? 1 : 2];
    return rewritten;
}

const nd_vertex *nd_substitute(nd_push *push, const nd_vertex *vertex, size_t slot, int64_t value)
{
    return nd_specialise(push, vertex, slot, nd_hull_at(value));
}

const nd_vertex *nd_add_sum(nd_push *push, const nd_vertex *const *terms, size_t count,
                            uint32_t offset)
{
    return count == 1 ? terms[0]
                      : nd_graph_add(&push->evaluator->graph,
                                     &(nd_vertex){ND_SUM, offset, count, terms, .constant = 0});
}

static const nd_vertex *resolve(nd_push *push, const nd_vertex *deferred)
{
    const size_t count = nd_deferred_numbers(deferred);
    int64_t *numbers = nd_allocate(count, sizeof *numbers);
    bool are_known = numbers != NULL;
    for (size_t i = 0; are_known && i < count; i++) {
        const nd_hull number =
            nd_hull_of(push, deferred->operands[deferred->pattern->operand_count + i]);
        are_known = nd_hull_is_point(number) && nd_is_outcome(number.low) && !number.may_fail;
        numbers[i] = (int64_t)number.low;
    }
    const nd_vertex *plain =
        are_known ? nd_graph_resolve(&push->evaluator->graph, deferred, numbers) : NULL;
    free(numbers);
    return plain == deferred ? NULL : plain;
}

static const nd_vertex *write_out(nd_push *push, const nd_vertex *indexed)
{
    const nd_hull first = nd_hull_of(push, indexed->operands[0]);
    const nd_hull last = nd_hull_of(push, indexed->operands[1]);
    if (!nd_hull_is_point(first) || !nd_hull_is_point(last) ||
        last.low - first.low >= NDICE_MAX_INDEXED_TERMS)
        return NULL;
    const size_t count = (size_t)ND_MAX(last.low - first.low + 1, 0);
    const nd_vertex **terms = (const nd_vertex **)nd_allocate(count, sizeof(nd_vertex *));
    for (size_t i = 0; terms && i < count; i++)
        terms[i] = nd_substitute(push, indexed->operands[2], indexed->slot,
                                 (int64_t)first.low + (int64_t)i);
    const nd_vertex pair = {.kind = indexed->kind == ND_INDEXED_MAX ? ND_GREATEST : ND_LEAST,
                            indexed->offset};
    const nd_vertex *whole = NULL;
    if (terms && indexed->kind == ND_INDEXED)
        whole = nd_add_sum(push, terms, count, indexed->offset);
    else if (terms && count > 0)
        whole = nd_graph_add_extreme(&push->evaluator->graph, pair, terms, count);
    free((void *)terms);
    return whole;
}

const nd_vertex *nd_expand(nd_push *push, const nd_vertex *vertex)
{
    return vertex->kind == ND_DEFERRED ? resolve(push, vertex) : write_out(push, vertex);
}

static const nd_vertex *negate_operand(nd_push *push, const nd_vertex *parent, size_t operand,
                                       void *data)
{
    (void)data;
    const nd_vertex *roll = parent->operands[operand];
    return parent->kind == ND_COPIES && operand == 1 ? roll : nd_negate(push, roll);
}

const nd_vertex *nd_negate(nd_push *push, const nd_vertex *roll)
{
    if (!roll || roll->kind == ND_SUM || roll->kind == ND_COPIES)
        return nd_rewrite(push, roll, negate_operand, NULL);
    nd_graph *graph = &push->evaluator->graph;
    int64_t factor = -1;
    if (roll->kind == ND_MULTIPLE && roll->operands[1]->kind == ND_CONSTANT) {
        factor = -roll->operands[1]->constant;
        roll = roll->operands[0];
    }
    return factor == 1
               ? roll
               : nd_graph_add_binary(graph, (nd_vertex){.kind = ND_MULTIPLE, roll->offset}, roll,
                                     nd_graph_add_constant(graph, factor, roll->offset));
}

/* Where the whole never falls as an operand rises, and is above `last` once that is above some
 * outcome, the operand's chances beyond that outcome do not matter. */
static const nd_vertex *shorten_operand(nd_push *push, const nd_vertex *parent, size_t operand,
                                        void *data)
{
    const nd_vertex *roll = parent->operands[operand];
    const nd_int128 last = *(const nd_int128 *)data;
    const nd_kind kind = parent->kind;
    if (kind == ND_GREATEST || kind == ND_LEAST || (kind == ND_IF && operand > 0))
        return nd_shorten(push, roll, last);
    if (kind == ND_IF)
        return roll;
    const nd_int128 room = last - nd_hull_of(push, parent).low;
    nd_int128 low = nd_hull_of(push, roll).low;
    if (kind == ND_KEEP) {
        /* The least kept sum may have any die's lowest face in the place that this one takes. */
        for (size_t i = 0; i < parent->operand_count; i += 2)
            low = ND_MAX(low, nd_hull_of(push, parent->operands[i]).low);
    }
    const bool rises =
        kind == ND_SUM || (kind == ND_COPIES && operand == 0) ||
        (kind == ND_KEEP && !parent->keep.counted && operand % 2 == 0) ||
        (kind == ND_MULTIPLE && operand == 0 && nd_hull_of(push, parent->operands[1]).low > 0);
    return rises && roll->has_dice ? nd_shorten(push, roll, low + room) : roll;
}

const nd_vertex *nd_shorten(nd_push *push, const nd_vertex *roll, nd_int128 last)
{
    const nd_hull hull = nd_hull_of(push, roll);
    if (hull.high <= last || hull.low > last || !nd_is_finite(hull.low) || nd_binds_last(roll) ||
        nd_quick_table(push, roll))
        return roll;
    if (roll->kind != ND_CAPPED && roll->kind != ND_ENDLESS)
        return nd_rewrite(push, roll, shorten_operand, &last);
    const nd_hull die = nd_hull_of(push, roll->operands[0]);
    if (!roll->explosion.on_highest || roll->explosion.is_cut || !die.meets_high || die.high < 1)
        return roll;
    /* The highest face may be too much by itself. */
    const bool never_explodes = !roll->explosion.counted && die.low >= 0 && die.meets_low &&
                                last - hull.low < die.high - die.low;
    if (roll->kind == ND_ENDLESS)
        return never_explodes && nd_hull_is_point(nd_hull_of(push, roll->operands[1]))
                   ? nd_graph_add_binary(&push->evaluator->graph,
                                         (nd_vertex){.kind = ND_COPIES, roll->offset},
                                         roll->operands[0], roll->operands[1])
                   : roll;
    if (never_explodes)
        return roll->operands[0];
    /* A roll of so many explosions is above `last` whatever follows. */
    nd_vertex model = *roll;
    model.explosion.cap = (int64_t)ND_MIN((last - die.low) / die.high + 1, roll->explosion.cap);
    return nd_graph_add(&push->evaluator->graph, &model);
}
