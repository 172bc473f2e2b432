/* Lowers while and steps.
 *
 * A step as a rule adds to each name something that depends on little of the state: a round of Risk
 * takes the same armies from 30 as from 4. So a name that every arm adds to is taken out of the
 * step, which leaves a move that many states share.
 */
#include "graph/loop.h"

#include <stdlib.h>

#include "base/memory.h"
#include "graph/lower.h"

typedef struct {
    nd_graph *graph;
    nd_vertex model;
    nd_names names;
    nd_names visible; /* its names, and those around it */
    const nd_vertex **operands;
    size_t count;
    size_t capacity;
    bool failed;
} builder;

static void append(builder *self, const nd_vertex *vertex)
{
    const nd_vertex **operands = (const nd_vertex **)nd_grow(
        (void *)self->operands, &self->capacity, self->count + 1, sizeof(nd_vertex *));
    self->failed |= !operands || !vertex;
    if (operands) {
        self->operands = operands;
        operands[self->count++] = vertex;
    }
}

static const nd_vertex *name_at(const builder *self, size_t slot)
{
    return nd_graph_add(self->graph, &(nd_vertex){ND_NAME, self->model.offset, .slot = slot});
}

static const nd_vertex *let(const builder *self, size_t slot, const nd_vertex *value,
                            const nd_vertex *body)
{
    return nd_graph_add_binary(self->graph, (nd_vertex){ND_LET, self->model.offset, .slot = slot},
                               value, body);
}

/* The first state, given the names before this one. */
static const nd_vertex *lower_start(const builder *self, const nd_node *start)
{
    const size_t width = self->model.loop.width;
    if (width == 1)
        return nd_lower(self->graph, start->child);
    if (start->kind == ND_NODE_START) {
        const nd_vertex *value = nd_lower(self->graph, start->child);
        return let(self, start->name.depth, value, lower_start(self, start->next));
    }
    const nd_vertex *names[ND_SLOTS];
    for (size_t i = 0; i < width; i++)
        names[i] = name_at(self, self->model.loop.slot + i);
    return nd_graph_add(self->graph,
                        &(nd_vertex){ND_TUPLE, self->model.offset, width, names, .constant = 0});
}

/* The first of the operands that pass their value on as that of the vertex. */
static size_t first_arm(const nd_vertex *vertex)
{
    if (vertex->kind == ND_IF)
        return 1;
    return vertex->operand_count - (nd_binds_last(vertex) && !nd_is_indexed(vertex));
}

/* Whether the result of that index is always the name plus something. */
static bool adds_to(const nd_vertex *step, size_t index, size_t slot)
{
    if (!nd_names_have(&step->free_names, slot) || step->kind == ND_NAME)
        return nd_names_have(&step->free_names, slot);
    if (step->kind == ND_TUPLE)
        return adds_to(step->operands[index], index, slot);
    const bool is_sum = step->kind == ND_SUM;
    for (size_t i = is_sum ? 0 : first_arm(step); i < step->operand_count; i++)
        if (adds_to(step->operands[i], index, slot) == is_sum)
            return is_sum;
    return !is_sum && first_arm(step) < step->operand_count;
}

/* That something. */
static const nd_vertex *without_name(nd_graph *graph, const nd_vertex *step, size_t index,
                                     size_t slot)
{
    if (step->kind == ND_NAME)
        return nd_graph_add_constant(graph, 0, step->offset);
    const nd_vertex **operands =
        (const nd_vertex **)nd_allocate(step->operand_count, sizeof(nd_vertex *));
    if (!operands)
        return NULL;
    bool is_taken = false;
    for (size_t i = 0; i < step->operand_count; i++) {
        const nd_vertex *operand = step->operands[i];
        const bool holds_name = step->kind == ND_TUPLE ? i == index
                                : step->kind == ND_SUM ? !is_taken && adds_to(operand, index, slot)
                                                       : i >= first_arm(step);
        operands[i] = holds_name ? without_name(graph, operand, index, slot) : operand;
        is_taken |= holds_name;
    }
    nd_vertex model = *step;
    model.operands = operands;
    const nd_vertex *rest = nd_graph_add(graph, &model);
    free((void *)operands);
    return rest;
}

/* The greatest fixed parts that use the state, and no name that is bound within the step. */
static void append_terms(builder *self, const nd_vertex *part)
{
    if (!nd_names_meet(&part->free_names, &self->names))
        return;
    if (part->has_dice || part->kind == ND_HAND ||
        !nd_names_include(&self->visible, &part->free_names)) {
        for (size_t i = 0; i < part->operand_count; i++)
            append_terms(self, part->operands[i]);
        return;
    }
    size_t known = nd_loop_first_term(&self->model);
    while (known < self->count && self->operands[known] != part)
        known++;
    if (known == self->count)
        append(self, part);
}

static void append_move(builder *self, const nd_vertex *move)
{
    append(self, move);
    for (size_t i = 0; !self->failed && i < self->model.loop.width; i++) {
        const size_t slot = self->model.loop.slot + i;
        const bool adds = adds_to(move, i, slot);
        append(self, adds ? name_at(self, slot)
                          : nd_graph_add_constant(self->graph, 0, self->model.offset));
        move = adds ? without_name(self->graph, move, i, slot) : move;
        self->failed |= !move;
    }
    if (!self->failed) {
        self->operands[ND_LOOP_MOVE] = move;
        append_terms(self, move);
    }
}

/* The last name's slot holds the whole state until that name is bound. */
static const nd_vertex *with_last_state(const builder *self, const nd_vertex *loop,
                                        const nd_vertex *result)
{
    const size_t width = loop->loop.width;
    const size_t last = loop->loop.slot + width - 1;
    for (size_t i = width; width > 1 && i-- > 0;) {
        const nd_vertex part = {ND_PART, loop->offset,
                                .loop = {.slot = i, .width = width, .id = loop->loop.id}};
        result = let(self, loop->loop.slot + i,
                     nd_graph_add_unary(self->graph, part, name_at(self, last)), result);
    }
    return let(self, last, loop, result);
}

const nd_vertex *nd_lower_loop(nd_graph *graph, const nd_node *node)
{
    const nd_kind kind = node->kind == ND_NODE_STEPS ? ND_STEPS : ND_LAST_STATE;
    builder self = {.graph = graph,
                    .model = {kind, node->offset,
                              .loop = {.slot = node->child->name.depth, .names = node->child}}};
    const nd_node *test = node->child;
    for (; test->kind == ND_NODE_START; test = test->next, self.model.loop.width++)
        nd_names_set(&self.names, test->name.depth, true);
    for (size_t slot = 0; slot < self.model.loop.slot + self.model.loop.width; slot++)
        nd_names_set(&self.visible, slot, true);
    append(&self, lower_start(&self, node->child));
    append(&self, nd_lower(graph, test));
    append_move(&self, nd_lower(graph, test->next));
    self.model.operands = self.operands;
    self.model.operand_count = self.count;
    /* It is added once with no id, so that equal loops get the same one. */
    const nd_vertex *loop = self.failed ? NULL : nd_graph_add(graph, &self.model);
    if (loop) {
        self.model.loop.id = loop->index + 1;
        loop = nd_graph_add(graph, &self.model);
    }
    free((void *)self.operands);
    graph->has_loops = true;
    return !loop || kind == ND_STEPS
               ? loop
               : with_last_state(&self, loop, nd_lower(graph, test->next->next));
}
