/* Adds vertices, and finds those that are already there. */
#include "graph/graph.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/integers.h"
#include "base/memory.h"

enum {
    KEY_WORDS = 6,
    FIRST_SLOTS = 16,
    FIRST_BLOCK_BYTES = 2 << 10,
    MOST_BLOCK_BYTES = 4 << 20
};

/* Vertices are packed into blocks, which they never leave. */
struct nd_vertex_block {
    struct nd_vertex_block *previous;
    size_t capacity;
    size_t used;
    max_align_t bytes[];
};

/* With the kind and the operands, what tells two vertices apart. */
typedef struct {
    int64_t words[KEY_WORDS];
    const nd_die *faces;
    const nd_keep *steps;
} vertex_key;

static vertex_key with_counted(vertex_key key, const nd_condition *counted)
{
    key.words[KEY_WORDS - 2] = counted ? (int64_t)counted->relation + 1 : 0;
    key.words[KEY_WORDS - 1] = counted ? counted->value : 0;
    return key;
}

static vertex_key key_of(const nd_vertex *vertex)
{
    const nd_explosion_rule *rule = &vertex->explosion;
    switch (vertex->kind) {
    case ND_CONSTANT:
        return (vertex_key){.words = {vertex->constant}};
    case ND_NAME:
    case ND_INDEXED:
    case ND_INDEXED_MAX:
    case ND_INDEXED_MIN:
    case ND_LET:
    case ND_POOL_LET:
        return (vertex_key){.words = {(int64_t)vertex->slot}};
    case ND_HAND:
        return (vertex_key){.words = {vertex->hand.kind, vertex->hand.keep}};
    case ND_LOOK:
        return (vertex_key){.words = {vertex->look.kind, vertex->look.relation}};
    case ND_DIE:
        return (vertex_key){
            .words = {vertex->die.faces ? nd_die_highest(vertex->die.faces) : vertex->die.sides},
            .faces = vertex->die.faces};
    case ND_LAST_STATE:
    case ND_STEPS:
    case ND_PART:
        return (vertex_key){
            .words = {(int64_t)vertex->loop.slot, (int64_t)vertex->loop.width, vertex->loop.id}};
    case ND_FACES:
        return (vertex_key){.words = {(intptr_t)vertex->runs}};
    case ND_COPIES:
        return (vertex_key){.words = {vertex->drops_scale}};
    case ND_COMPARISON:
        return (vertex_key){.words = {vertex->relation}};
    case ND_DEFERRED:
        return (vertex_key){.words = {vertex->pattern->index}};
    case ND_REROLL:
        return (vertex_key){.words = {vertex->reroll.once, vertex->reroll.condition.relation,
                                      vertex->reroll.condition.value}};
    case ND_CAPPED:
    case ND_ENDLESS:
        return with_counted(
            (vertex_key){.words = {4 * rule->is_nbinom + 2 * rule->on_highest + rule->is_cut,
                                   rule->cap, rule->condition.relation, rule->condition.value}},
            rule->counted);
    case ND_KEEP:
        return with_counted(
            (vertex_key){.words = {vertex->keep.steps->count}, .steps = vertex->keep.steps},
            vertex->keep.counted);
    case ND_SIDES:
    case ND_HYPERGEOM:
    case ND_DRAW:
    case ND_SUM:
    case ND_MULTIPLE:
    case ND_PRODUCT:
    case ND_QUOTIENT:
    case ND_MODULO:
    case ND_GREATEST:
    case ND_LEAST:
    case ND_ABS:
    case ND_TUPLE:
    case ND_IF:
    case ND_DISCARD:
        break;
    }
    return (vertex_key){0};
}

static uint64_t hash_of(const nd_vertex *vertex, const vertex_key *key)
{
    uint64_t hash = vertex->kind;
    for (size_t i = 0; i < KEY_WORDS; i++)
        hash = nd_hash(hash, (uint64_t)key->words[i]);
    for (size_t i = 0; i < vertex->operand_count; i++)
        hash = nd_hash(hash, vertex->operands[i]->index);
    for (size_t i = 0; key->faces && i < key->faces->run_count; i++)
        hash = nd_hash(nd_hash(hash, (uint64_t)key->faces->runs[i].first),
                       mpz_fdiv_ui(key->faces->runs[i].weight, UINT64_MAX - 58));
    for (const nd_keep *step = key->steps; step; step = step->next)
        hash = nd_hash(nd_hash(hash, step->kind), (uint64_t)step->count);
    return hash;
}

static bool same_steps(const nd_keep *a, const nd_keep *b)
{
    while (a && b && a->kind == b->kind && a->count == b->count) {
        a = a->next;
        b = b->next;
    }
    return a == b;
}

static bool is_equal(const nd_vertex *vertex, const nd_vertex *model, const vertex_key *key)
{
    bool same = vertex->kind == model->kind && vertex->operand_count == model->operand_count;
    for (size_t i = 0; same && i < vertex->operand_count; i++)
        same = vertex->operands[i] == model->operands[i];
    if (!same)
        return false;
    const vertex_key own = key_of(vertex);
    return memcmp(own.words, key->words, sizeof own.words) == 0 &&
           same_steps(own.steps, key->steps) &&
           (own.faces && key->faces ? nd_die_compare(own.faces, key->faces) == 0
                                    : own.faces == key->faces);
}

static bool admit(nd_graph *graph, size_t bytes)
{
    const nd_cost whole = {0, (double)(graph->bytes + bytes) - ND_SMALL_GRAPH_BYTES};
    graph->is_too_large |= graph->limits && !nd_is_affordable(whole, graph->limits);
    return !graph->is_too_large;
}

static bool make_room(nd_graph *graph)
{
    if (4 * (size_t)graph->vertex_count < 3 * graph->slot_count)
        return true;
    const size_t count = ND_MAX(2 * graph->slot_count, FIRST_SLOTS);
    const size_t slot_bytes = sizeof(nd_vertex *) + sizeof(uint32_t);
    if (!admit(graph, count * slot_bytes))
        return false;
    nd_vertex **slots = (nd_vertex **)nd_allocate_limbs(count * slot_bytes / sizeof(mp_limb_t));
    if (!slots)
        return false;
    memset((void *)slots, 0, count * slot_bytes);
    uint32_t *hashes = (uint32_t *)(slots + count);
    for (size_t old = 0; old < graph->slot_count; old++) {
        if (!graph->slots[old])
            continue;
        size_t slot = graph->hashes[old] & (count - 1);
        while (slots[slot])
            slot = (slot + 1) & (count - 1);
        slots[slot] = graph->slots[old];
        hashes[slot] = graph->hashes[old];
    }
    free((void *)graph->slots);
    graph->bytes += (count - graph->slot_count) * slot_bytes;
    graph->slots = slots;
    graph->hashes = hashes;
    graph->slot_count = count;
    return true;
}

/* The size is a multiple of a vertex's alignment. */
static void *take_bytes(nd_graph *graph, size_t size)
{
    struct nd_vertex_block *block = graph->blocks;
    if (!block || block->capacity - block->used < size) {
        const size_t usual = ND_MIN(ND_MAX(graph->bytes / 2, FIRST_BLOCK_BYTES), MOST_BLOCK_BYTES);
        const size_t limbs = ND_MAX(usual, sizeof *block + size) / sizeof(mp_limb_t);
        const size_t bytes = limbs * sizeof(mp_limb_t);
        if (!admit(graph, bytes))
            return NULL;
        block = (struct nd_vertex_block *)nd_allocate_limbs(limbs);
        if (!block)
            return NULL;
        *block = (struct nd_vertex_block){graph->blocks, bytes - sizeof *block, 0};
        graph->blocks = block;
        graph->bytes += bytes;
    }
    block->used += size;
    return (char *)block->bytes + block->used - size;
}

/* What a vertex inherits. One that binds a name does so for its last operand. */
static void derive(nd_vertex *vertex)
{
    const nd_kind kind = vertex->kind;
    vertex->free_names = (nd_names){0};
    vertex->has_dice = kind == ND_DIE || kind == ND_SIDES || kind == ND_FACES;
    vertex->has_endless = (kind == ND_DEFERRED ? vertex->pattern->kind : kind) == ND_ENDLESS;
    vertex->has_given = kind == ND_DISCARD;
    vertex->has_dice |= vertex->has_given;
    vertex->has_dice |= kind == ND_HYPERGEOM;
    vertex->has_dice |= kind == ND_HAND && vertex->hand.kind != ND_HAND_KEPT;
    if (kind == ND_NAME)
        nd_names_set(&vertex->free_names, vertex->slot, true);
    for (size_t i = 0; i < vertex->operand_count; i++) {
        const nd_vertex *operand = vertex->operands[i];
        nd_names names = operand->free_names;
        if (nd_binds_last(vertex) && i + 1 == vertex->operand_count)
            nd_names_set(&names, vertex->slot, false);
        for (size_t word = 0; word < ND_NAME_WORDS; word++)
            vertex->free_names.words[word] |= names.words[word];
        vertex->has_dice |= operand->has_dice;
        vertex->has_endless |= operand->has_endless;
        vertex->has_given |= operand->has_given;
    }
    if (!nd_is_loop(vertex))
        return;
    for (size_t i = 0; i < vertex->loop.width; i++)
        nd_names_set(&vertex->free_names, vertex->loop.slot + i, false);
    vertex->has_dice = true;
    vertex->has_endless = vertex->loop.is_endless;
}

/* The vertex is followed by its operands, what it counts, and its keeps. */
static nd_vertex *copy_of(nd_graph *graph, const nd_vertex *model)
{
    const bool is_keep = model->kind == ND_KEEP;
    const bool is_modifier = is_keep || model->kind == ND_CAPPED || model->kind == ND_ENDLESS;
    size_t bytes = sizeof *model + model->operand_count * sizeof(nd_vertex *) +
                   (is_modifier ? sizeof(nd_condition) : 0);
    for (const nd_keep *step = is_keep ? model->keep.steps : NULL; step; step = step->next)
        bytes += sizeof *step;
    nd_vertex *vertex = take_bytes(graph, bytes);
    if (!vertex)
        return NULL;
    const nd_vertex **operands = (const nd_vertex **)(vertex + 1);
    for (size_t i = 0; i < model->operand_count; i++)
        operands[i] = model->operands[i];
    *vertex = *model;
    vertex->operands = operands;
    if (!is_modifier)
        return vertex;
    nd_condition *condition = (nd_condition *)(operands + model->operand_count);
    const nd_condition **counted = is_keep ? &vertex->keep.counted : &vertex->explosion.counted;
    if (*counted) {
        *condition = **counted;
        *counted = condition;
    }
    nd_keep *copy = (nd_keep *)(condition + 1);
    for (const nd_keep **step = &vertex->keep.steps; is_keep && *step; step = &copy++->next) {
        *copy = **step;
        *step = copy;
    }
    return vertex;
}

const nd_vertex *nd_graph_add(nd_graph *graph, const nd_vertex *model)
{
    for (size_t i = 0; i < model->operand_count; i++)
        if (!model->operands[i])
            return NULL;
    if (!make_room(graph))
        return NULL;
    const vertex_key key = key_of(model);
    const uint32_t hash = (uint32_t)hash_of(model, &key);
    size_t slot = hash & (graph->slot_count - 1);
    for (; graph->slots[slot]; slot = (slot + 1) & (graph->slot_count - 1)) {
        if (graph->hashes[slot] == hash && is_equal(graph->slots[slot], model, &key)) {
            graph->slots[slot]->is_shared = true;
            return graph->slots[slot];
        }
    }
    nd_vertex *vertex = copy_of(graph, model);
    if (!vertex)
        return NULL;
    vertex->index = graph->vertex_count++;
    vertex->is_shared = false;
    derive(vertex);
    graph->slots[slot] = vertex;
    graph->hashes[slot] = hash;
    return vertex;
}

const nd_vertex *nd_graph_add_unary(nd_graph *graph, nd_vertex model, const nd_vertex *operand)
{
    model.operands = &operand;
    model.operand_count = 1;
    return nd_graph_add(graph, &model);
}

const nd_vertex *nd_graph_add_binary(nd_graph *graph, nd_vertex model, const nd_vertex *first,
                                     const nd_vertex *second)
{
    const nd_vertex *const operands[] = {first, second};
    model.operands = operands;
    model.operand_count = 2;
    return nd_graph_add(graph, &model);
}

const nd_vertex *nd_graph_add_constant(nd_graph *graph, int64_t value, uint32_t offset)
{
    return nd_graph_add(graph, &(nd_vertex){ND_CONSTANT, offset, .constant = value});
}

const nd_vertex *nd_graph_add_extreme(nd_graph *graph, nd_vertex model,
                                      const nd_vertex *const *rolls, size_t count)
{
    if (count == 1)
        return rolls[0];
    const size_t half = count / 2;
    const nd_vertex *first = nd_graph_add_extreme(graph, model, rolls, half);
    return nd_graph_add_binary(graph, model, first,
                               nd_graph_add_extreme(graph, model, rolls + half, count - half));
}

bool nd_graph_mark_endless(nd_graph *graph, bool (*is_endless)(const nd_vertex *, const void *),
                           const void *data)
{
    nd_vertex **in_order = (nd_vertex **)nd_allocate(graph->vertex_count, sizeof(nd_vertex *));
    if (!in_order)
        return false;
    for (size_t slot = 0; slot < graph->slot_count; slot++)
        if (graph->slots[slot])
            in_order[graph->slots[slot]->index] = graph->slots[slot];
    for (size_t i = 0; i < graph->vertex_count && in_order[i]; i++) {
        if (in_order[i]->kind == ND_STEPS)
            in_order[i]->loop.is_endless = is_endless(in_order[i], data);
        derive(in_order[i]);
    }
    free((void *)in_order);
    return true;
}

void nd_graph_release(nd_graph *graph)
{
    while (graph->blocks) {
        struct nd_vertex_block *block = graph->blocks;
        graph->blocks = block->previous;
        free(block);
    }
    free((void *)graph->slots);
    *graph = (nd_graph){0};
}
