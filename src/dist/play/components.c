/* Tarjan's search for strongly connected components, with a stack of its own. It finishes them last
 * first. One that no edge leaves, and in which the test holds, is never left. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "dist/play/chain.h"

enum {
    STATE_TEXT_BYTES = 240
};

static const double EDGE_NS = 10;

typedef struct {
    uint32_t state;
    uint32_t next_edge;
    uint32_t lowest; /* the least place in `open` that it is known to lead to */
} frame;

typedef struct {
    nd_chain *chain;
    uint32_t *component; /* 0 until it is finished */
    uint32_t *place;     /* in `open`, from 1; 0 until it is met */
    uint32_t *order;     /* `open` grows from its front, and the finished states from its back */
    size_t open_count;
    size_t finished_from;
    frame *path;
    size_t path_length;
    uint32_t trap; /* the nearest state that play never gets out from, or ND_ENDED */
} search;

static void meet(search *self, uint32_t state)
{
    self->order[self->open_count++] = state;
    self->place[state] = (uint32_t)self->open_count;
    self->path[self->path_length++] = (frame){state, 0, self->place[state]};
}

static int farthest_first(const void *a, const void *b)
{
    return ND_COMPARE(*(const uint32_t *)b, *(const uint32_t *)a);
}

/* Its states go in reverse order of distance, which keeps the factors of its matrix sparse. */
static void finish_component(search *self, size_t first)
{
    const size_t size = self->open_count - first;
    const uint32_t number = (uint32_t)self->finished_from;
    while (self->open_count > first) {
        const uint32_t state = self->order[--self->open_count];
        self->order[--self->finished_from] = state;
        self->component[state] = number;
    }
    uint32_t *states = self->order + self->finished_from;
    if (size > 1)
        qsort(states, size, sizeof *states, farthest_first);
    bool is_left = nd_has_ended(self->chain, states[0]);
    for (size_t i = 0; !is_left && i < size; i++) {
        const nd_edges edges = nd_edges_of(self->chain, states[i]);
        for (size_t edge = 0; edge < edges.count; edge++)
            is_left |= self->component[edges.targets[edge]] != number;
    }
    if (!is_left)
        self->trap = ND_MIN(self->trap, states[size - 1]);
}

static ndice_status search_from(search *self, uint32_t root, nd_progress *progress)
{
    meet(self, root);
    while (self->path_length > 0) {
        ND_TRY(nd_progress_add(progress, EDGE_NS));
        frame *top = &self->path[self->path_length - 1];
        const nd_edges edges = nd_edges_of(self->chain, top->state);
        if (top->next_edge < edges.count) {
            const uint32_t target = edges.targets[top->next_edge++];
            if (self->place[target] == 0)
                meet(self, target);
            else if (self->component[target] == 0)
                top->lowest = ND_MIN(top->lowest, self->place[target]);
            continue;
        }
        self->path_length--;
        if (top->lowest == self->place[top->state])
            finish_component(self, top->lowest - 1);
        else
            top[-1].lowest = ND_MIN(top[-1].lowest, top->lowest);
    }
    return NDICE_OK;
}

static ndice_status refuse_trap(const nd_chain *chain, uint32_t trap, nd_evaluator *evaluator)
{
    char text[STATE_TEXT_BYTES] = "";
    size_t length = 0;
    const nd_node *name = chain->loop->loop.names;
    for (size_t i = 0; i < chain->loop->loop.width && length < sizeof text; i++, name = name->next)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s=%" PRId64,
                                   i > 0 ? ", " : "", name->name.text,
                                   nd_tuple_values(&chain->values, trap)[i]);
    return ND_FAIL_IN(evaluator, chain->loop->offset, NDICE_ERROR_INPUT,
                      "play may never end: it can reach %s%s, and from there the test always holds",
                      text, length < sizeof text ? "" : "...");
}

ndice_status nd_find_components(nd_chain *chain, nd_evaluator *evaluator)
{
    const size_t count = chain->state_count;
    /* The two arrays that stay take the room that the states had to double in. */
    ND_TRY(nd_admit_work((nd_cost){0, (double)count * (sizeof(frame) + 3 * sizeof(uint32_t))},
                         evaluator));
    search self = {.chain = chain,
                   .component = nd_allocate(count, sizeof(uint32_t)),
                   .place = nd_allocate(count, sizeof(uint32_t)),
                   .order = nd_allocate(count, sizeof(uint32_t)),
                   .finished_from = count,
                   .path = nd_allocate(count, sizeof(frame)),
                   .trap = ND_ENDED};
    ndice_status status =
        self.component && self.place && self.order && self.path ? NDICE_OK : NDICE_ERROR_MEMORY;
    for (uint32_t root = 0; status == NDICE_OK && root < chain->start.rows.length; root++)
        if (self.place[root] == 0)
            status = search_from(&self, root, evaluator->progress);
    free(self.place);
    free(self.path);
    if (status == NDICE_OK && self.trap != ND_ENDED)
        status = refuse_trap(chain, self.trap, evaluator);
    if (status != NDICE_OK) {
        free(self.component);
        free(self.order);
        return status;
    }
    chain->component = self.component;
    chain->order = self.order;
    return NDICE_OK;
}
