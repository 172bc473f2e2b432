#include "dist/trial.h"

#include <math.h>

#include "dist/evaluate.h"

enum {
    LEAST_SPAN = 1000 /* within a narrower range, loose bounds cost little */
};

/* The names from depth `bound` on are given their values within the part. */
static bool has_free_name(const nd_node *node, size_t bound)
{
    if (node->kind == ND_NODE_LET || node->kind == ND_NODE_INDEXED)
        bound = ND_MIN(bound, node->name.depth);
    bool found = node->kind == ND_NODE_NAME && node->name.depth < bound;
    for (const nd_node *child = node->child; child && !found; child = child->next)
        found = has_free_name(child, bound);
    return found;
}

/* It has a context of its own, as a failure is for the job itself to report. */
static void measure(nd_shape *shape, const nd_node *node, const ndice_expr *expr)
{
    ndice_ctx defaults = {.threads = 1};
    nd_progress progress = {.ctx = &defaults, .threads = 1};
    nd_scope alone = {.expr = expr, .progress = &progress};
    ndice_dist table;
    nd_dist_init(&table);
    if (nd_evaluate(&table, node, &alone) == NDICE_OK) {
        shape->range = (nd_range){nd_dist_lowest(&table), nd_dist_highest(&table),
                                  nd_poly_stride(&table.rows), false};
        shape->rows = (double)table.rows.length;
        shape->faces = fmin(shape->faces, shape->rows);
    }
    nd_dist_clear(&table);
}

void nd_tighten_by_trial(nd_shape *shape, const nd_node *node, nd_scope *scope)
{
    if (scope->trial_ns <= 0 || !shape->has_operations || shape->has_endless || shape->too_far ||
        shape->indexed_terms > NDICE_MAX_INDEXED_TERMS ||
        shape->range.high - shape->range.low < LEAST_SPAN)
        return;
    const double cost = nd_shape_table_cost(shape).nanoseconds;
    if (!(cost <= scope->trial_ns))
        return;
    scope->trial_ns -= cost;
    if (!has_free_name(node, SIZE_MAX))
        measure(shape, node, scope->expr);
}
