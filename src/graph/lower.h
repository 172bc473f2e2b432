/* What the files that lower the tree share. Each call returns NULL if memory ran out. */
#ifndef ND_GRAPH_LOWER_H
#define ND_GRAPH_LOWER_H

#include "graph/graph.h"

const nd_vertex *nd_lower(nd_graph *graph, const nd_node *node);

/* A let that keeps its dice. */
const nd_vertex *nd_lower_pool_let(nd_graph *graph, const nd_node *let);

/* A name that holds dice, with or without modifiers; p[i]; a set or a straight; or an ND_NODE_POOL
 * with a draw among its groups. */
const nd_vertex *nd_lower_look(nd_graph *graph, const nd_node *node);

/* The cards of one ND_NODE_DRAW that the "cs" of its pool counts. */
const nd_vertex *nd_lower_counted_draw(nd_graph *graph, const nd_node *draw, const nd_node *pool);

/* An equal let, whose endless value is taken modulo a number if its body looks at no more of it. */
const nd_vertex *nd_graph_reduce_let(nd_graph *graph, const nd_vertex *let);

#endif
