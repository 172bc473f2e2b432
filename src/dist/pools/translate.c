/* From the graph to a term. Indices are written out, and names without dice are replaced by their
 * terms. Whatever has no rule here becomes an unknown function of its operands, which is always
 * right, and only merges fewer rolls. */
#include "dist/pools/translate.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    MOST_VERTICES = 1 << 20 /* that are translated one by one */
};

typedef struct {
    nd_term_store *store;
    nd_walk_term names[ND_SLOTS];
    int64_t tags;
    size_t vertices;
} translation;

static nd_walk_term translate(translation *self, const nd_vertex *vertex);

static size_t begin_opaque(translation *self)
{
    return nd_term_begin(self->store, ND_TERM_OPAQUE, ++self->tags);
}

static nd_walk_term unknown(translation *self)
{
    return nd_term_end(self->store, begin_opaque(self));
}

static nd_walk_term translate_with(translation *self, const nd_vertex *vertex, size_t slot,
                                   nd_walk_term value)
{
    const nd_walk_term former = self->names[slot];
    self->names[slot] = value;
    const nd_walk_term term = translate(self, vertex);
    self->names[slot] = former;
    return term;
}

/* An operand in which the parent's own names, from this slot on, may have any values. */
static nd_walk_term translate_operand(translation *self, const nd_vertex *operand,
                                      const nd_names *outer, size_t slot)
{
    do
        slot = nd_names_next(&operand->free_names, slot) + 1;
    while (slot <= ND_SLOTS && nd_names_have(outer, slot - 1));
    if (slot > ND_SLOTS)
        return translate(self, operand);
    const nd_walk_term former = self->names[slot - 1];
    self->names[slot - 1] = unknown(self);
    const nd_walk_term term = translate_operand(self, operand, outer, slot);
    self->names[slot - 1] = former;
    return term;
}

static nd_walk_term of_operands(translation *self, const nd_vertex *vertex, size_t mark)
{
    for (size_t i = 0; i < vertex->operand_count; i++) {
        nd_names outer = vertex->free_names;
        if (nd_binds_last(vertex) && i + 1 == vertex->operand_count)
            nd_names_set(&outer, vertex->slot, false);
        nd_term_push(self->store, translate_operand(self, vertex->operands[i], &outer, 0));
    }
    return nd_term_end(self->store, mark);
}

static nd_walk_term function(translation *self, const nd_vertex *vertex, nd_term_kind kind,
                             int64_t detail)
{
    return of_operands(self, vertex, nd_term_begin(self->store, kind, detail));
}

static nd_walk_term opaque(translation *self, const nd_vertex *vertex)
{
    return of_operands(self, vertex, begin_opaque(self));
}

static nd_walk_term negated_if(bool negates, translation *self, nd_walk_term term)
{
    return negates ? nd_term_binary(self->store, ND_TERM_PRODUCT, 0, term, nd_term_constant(-1))
                   : term;
}

static nd_walk_term of_least(translation *self, const nd_vertex *vertex)
{
    const size_t mark = nd_term_begin(self->store, ND_TERM_GREATEST, 0);
    for (size_t i = 0; i < vertex->operand_count; i++)
        nd_term_push(self->store, negated_if(true, self, translate(self, vertex->operands[i])));
    return negated_if(true, self, nd_term_end(self->store, mark));
}

static nd_walk_term if_then(translation *self, nd_walk_term condition, nd_walk_term then,
                            nd_walk_term otherwise)
{
    const size_t arm = nd_term_arm(self->store, condition);
    if (arm > 0)
        return arm == 1 ? then : otherwise;
    const size_t mark = nd_term_begin(self->store, ND_TERM_IF, 0);
    nd_term_push(self->store, condition);
    nd_term_push(self->store, then);
    nd_term_push(self->store, otherwise);
    return nd_term_end(self->store, mark);
}

static nd_walk_term of_if(translation *self, const nd_vertex *vertex)
{
    const nd_walk_term condition = translate(self, vertex->operands[0]);
    const size_t arm = nd_term_arm(self->store, condition);
    if (arm > 0)
        return translate(self, vertex->operands[arm]);
    const nd_walk_term then = translate(self, vertex->operands[1]);
    return if_then(self, condition, then, translate(self, vertex->operands[2]));
}

/* A sum whose ends depend on the dice has each possible term, under a condition. */
static nd_walk_term of_indexed(translation *self, const nd_vertex *vertex)
{
    nd_term_store *store = self->store;
    const nd_walk_term ends[] = {translate(self, vertex->operands[0]),
                                 translate(self, vertex->operands[1])};
    const nd_term_facts first = nd_term_facts_of(store, ends[0]);
    const nd_term_facts last = nd_term_facts_of(store, ends[1]);
    const bool is_sum = vertex->kind == ND_INDEXED;
    const bool is_least = vertex->kind == ND_INDEXED_MIN;
    const bool are_known = ends[0].node == 0 && ends[1].node == 0 && first.low <= last.high;
    const int64_t room = MOST_VERTICES - (int64_t)self->vertices;
    if (first.is_wild || last.is_wild || last.high - first.low >= room || !(is_sum || are_known)) {
        const size_t mark = begin_opaque(self);
        nd_term_push(store, ends[0]);
        nd_term_push(store, ends[1]);
        nd_term_push(store, translate_with(self, vertex->operands[2], vertex->slot, unknown(self)));
        return nd_term_end(store, mark);
    }
    self->vertices += (size_t)ND_MAX(last.high - first.low, 0);
    const size_t mark = nd_term_begin(store, is_sum ? ND_TERM_SUM : ND_TERM_GREATEST, 0);
    for (int64_t i = first.low; i <= last.high && !nd_term_store_is_full(store); i++) {
        const nd_walk_term index = nd_term_constant(i);
        nd_walk_term term = translate_with(self, vertex->operands[2], vertex->slot, index);
        for (size_t end = 0; !are_known && end < 2; end++)
            term = if_then(self,
                           nd_term_binary(store, ND_TERM_COMPARISON,
                                          end == 0 ? ND_AT_MOST : ND_AT_LEAST, ends[end], index),
                           term, nd_term_constant(0));
        nd_term_push(store, negated_if(is_least, self, term));
    }
    return negated_if(is_least, self, nd_term_end(store, mark));
}

static nd_walk_term of_let(translation *self, const nd_vertex *let)
{
    if (let->operands[0]->has_dice)
        return opaque(self, let);
    const nd_walk_term value = translate(self, let->operands[0]);
    return nd_term_binary(self->store, ND_TERM_THEN, 0, value,
                          translate_with(self, let->operands[1], let->slot, value));
}

static nd_walk_term of_look(translation *self, const nd_vertex *vertex, nd_term_kind kind,
                            int64_t detail)
{
    const nd_walk_term dice = translate(self, vertex->operands[0]);
    return nd_term_binary(self->store, kind, detail, dice,
                          vertex->operand_count > 1 ? translate(self, vertex->operands[1])
                                                    : nd_term_constant(0));
}

static nd_walk_term of_names(translation *self, const nd_vertex *vertex)
{
    const size_t mark = begin_opaque(self);
    ND_FOR_EACH_NAME (slot, &vertex->free_names)
        nd_term_push(self->store, self->names[slot]);
    return nd_term_end(self->store, mark);
}

static nd_walk_term translate(translation *self, const nd_vertex *vertex)
{
    if (vertex->kind == ND_CONSTANT || vertex->kind == ND_NAME)
        return vertex->kind == ND_NAME ? self->names[vertex->slot]
                                       : nd_term_constant(vertex->constant);
    if (++self->vertices > MOST_VERTICES || nd_term_store_is_full(self->store) ||
        (vertex->has_dice && nd_names_are_empty(&vertex->free_names)))
        return of_names(self, vertex);
    switch (vertex->kind) {
    case ND_SUM:
        return function(self, vertex, ND_TERM_SUM, 0);
    case ND_MULTIPLE:
    case ND_PRODUCT:
        return function(self, vertex, ND_TERM_PRODUCT, 0);
    case ND_QUOTIENT:
        return function(self, vertex, ND_TERM_QUOTIENT, 0);
    case ND_MODULO:
        return function(self, vertex, ND_TERM_MODULO, 0);
    case ND_COMPARISON:
        return function(self, vertex, ND_TERM_COMPARISON, vertex->relation);
    case ND_GREATEST:
        return function(self, vertex, ND_TERM_GREATEST, 0);
    case ND_LEAST:
        return of_least(self, vertex);
    case ND_ABS:
        return function(self, vertex, ND_TERM_ABS, 0);
    case ND_IF:
        return of_if(self, vertex);
    case ND_INDEXED:
    case ND_INDEXED_MAX:
    case ND_INDEXED_MIN:
        return of_indexed(self, vertex);
    case ND_LET:
    case ND_POOL_LET:
        return of_let(self, vertex);
    case ND_HAND:
        return vertex->hand.kind == ND_HAND_KEPT
                   ? of_look(self, vertex, ND_TERM_KEEP, vertex->hand.keep)
                   : opaque(self, vertex);
    case ND_LOOK:
        return of_look(self, vertex, ND_TERM_LOOK,
                       nd_look_detail(vertex->look.kind, vertex->look.relation));
    default:
        return opaque(self, vertex);
    }
}

/* Pushes the open nodes that the term is a fixed function of. */
static void push_essence(nd_term_store *store, bool *is_seen, int64_t node)
{
    if (is_seen[node] || !store->facts[node].is_open)
        return;
    is_seen[node] = true;
    size_t count = 0;
    const nd_walk_term *pairs = nd_term_pairs(&count, store, node);
    if (pairs->node != ND_TERM_OPAQUE && pairs->node != ND_TERM_SUM)
        nd_term_push(store, (nd_walk_term){node, 0});
    else
        for (size_t i = 1; i <= count; i++)
            push_essence(store, is_seen, pairs[i].node);
}

nd_walk_term nd_term_of_body(nd_term_store *store, const nd_vertex *body, const size_t *slots,
                             const nd_walk_term *dice, size_t count, const nd_evaluator *evaluator)
{
    translation self = {.store = store};
    ND_FOR_EACH_NAME (slot, &body->free_names) {
        if (nd_names_have(&evaluator->bindings.open, slot))
            self.names[slot] = unknown(&self);
        else if (evaluator->hands[slot])
            self.names[slot] = nd_term_of_hand(store, evaluator->hands[slot]);
        else
            self.names[slot] = nd_term_constant(evaluator->bindings.values[slot]);
    }
    for (size_t i = 0; i < count; i++)
        self.names[slots[i]] = dice[i];
    const nd_walk_term whole = translate(&self, body);
    bool *is_seen = nd_allocate(store->nodes.count, sizeof *is_seen);
    store->failed |= !is_seen;
    const size_t mark = nd_term_begin(store, ND_TERM_OPAQUE, 0);
    if (is_seen && !store->failed)
        push_essence(store, is_seen, whole.node);
    free(is_seen);
    return store->top == mark + 2 ? store->stack[(store->top = mark) + 1]
                                  : nd_term_end(store, mark);
}
