#include "dist/trial.h"

#include <math.h>

#include "dist/evaluate.h"

enum {
    LEAST_SPAN = 1000, /* within a narrower range, loose bounds cost little */
    MOST_VALUES = 100
};

/* The estimate of one node. */
static const double NODE_NS = 500;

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

static double count_nodes(const nd_node *node)
{
    double nodes = 1;
    for (const nd_node *child = node->child; child; child = child->next)
        nodes += count_nodes(child);
    return nodes;
}

static bool pay(nd_scope *scope, double nanoseconds)
{
    if (!(nanoseconds <= scope->trial_ns))
        return false;
    scope->trial_ns -= nanoseconds;
    return true;
}

/* It has a context of its own, as a failure is for the job itself to report. */
static bool try_table(ndice_dist *table, const nd_shape *shape, const nd_node *node,
                      nd_scope *scope)
{
    if (shape->has_endless || shape->too_far || shape->indexed_terms > NDICE_MAX_INDEXED_TERMS ||
        !pay(scope, nd_shape_table_cost(shape).nanoseconds) || has_free_name(node, SIZE_MAX))
        return false;
    ndice_ctx defaults = {.threads = 1};
    nd_progress progress = {.ctx = &defaults, .threads = 1};
    nd_scope alone = {.expr = scope->expr, .progress = &progress};
    return nd_evaluate(table, node, &alone) == NDICE_OK;
}

void nd_tighten_by_trial(nd_shape *shape, const nd_node *node, nd_scope *scope)
{
    if (scope->trial_ns <= 0 || !shape->has_operations ||
        shape->range.high - shape->range.low < LEAST_SPAN)
        return;
    ndice_dist table;
    nd_dist_init(&table);
    if (try_table(&table, shape, node, scope)) {
        shape->range = (nd_range){nd_dist_lowest(&table), nd_dist_highest(&table),
                                  nd_poly_stride(&table.rows), false};
        shape->rows = (double)table.rows.length;
        shape->faces = fmin(shape->faces, shape->rows);
    }
    nd_dist_clear(&table);
}

bool nd_list_by_trial(ndice_dist *values, const nd_shape *value, const nd_node *let,
                      nd_scope *scope)
{
    if (scope->trial_ns <= 0 || value->rows > MOST_VALUES)
        return false;
    const double body_ns = count_nodes(let->child->next) * NODE_NS;
    /* Counting the nodes is paid for even if nothing comes of it. */
    scope->trial_ns -= body_ns;
    return pay(scope, value->rows * body_ns) && try_table(values, value, let->child, scope);
}
