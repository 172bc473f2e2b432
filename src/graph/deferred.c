/* Puts numbers into a modifier that was written with expressions in their place. */
#include <stdlib.h>

#include "base/memory.h"
#include "graph/graph.h"

bool nd_fill_in(nd_filled *out, const nd_vertex *deferred, const int64_t *numbers)
{
    *out = (nd_filled){.model = *deferred->pattern};
    nd_vertex *model = &out->model;
    model->operands = deferred->operands;
    model->offset = deferred->offset;
    const nd_condition **counted = NULL;
    if (model->kind == ND_REROLL) {
        model->reroll.condition.value = *numbers++;
    } else if (model->kind == ND_ENDLESS) {
        model->explosion.condition.value = *numbers++;
        counted = &model->explosion.counted;
    } else {
        out->steps = nd_allocate(nd_deferred_numbers(deferred), sizeof *out->steps);
        if (!out->steps)
            return false;
        nd_keep *copy = out->steps;
        for (const nd_keep *step = model->keep.steps; step; step = step->next, copy++)
            *copy =
                (nd_keep){step->kind, step->offset, *numbers++, NULL, step->next ? copy + 1 : NULL};
        model->keep.steps = out->steps;
        counted = &model->keep.counted;
    }
    if (counted && *counted) {
        out->counted = (nd_condition){(*counted)->relation, *numbers};
        *counted = &out->counted;
    }
    return true;
}

const nd_vertex *nd_graph_resolve(nd_graph *graph, const nd_vertex *deferred,
                                  const int64_t *numbers)
{
    nd_filled filled;
    if (!nd_fill_in(&filled, deferred, numbers))
        return NULL;
    bool is_valid = true;
    for (const nd_keep *step = filled.steps; step; step = step->next)
        is_valid &= step->count >= 0;
    const nd_vertex *vertex = is_valid ? nd_graph_add(graph, &filled.model) : deferred;
    free(filled.steps);
    return vertex;
}
