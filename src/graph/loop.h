/* The vertices of repeated play.
 *
 * A loop has `width` names, from `slot` on, and a state is their values. Its first operand gives
 * the first state, and all the others see the names. With several names, a state or a move is the
 * id of a tuple.
 */
#ifndef ND_GRAPH_LOOP_H
#define ND_GRAPH_LOOP_H

#include "graph/graph.h"

enum {
    ND_LOOP_START,
    ND_LOOP_TEST,
    ND_LOOP_MOVE,
    /* Then for each name a fixed base, to which the move's result adds. Then the fixed terms
     * through which alone the move sees the state. */
    ND_LOOP_BASES
};

static inline size_t nd_loop_first_term(const nd_vertex *loop)
{
    return ND_LOOP_BASES + loop->loop.width;
}

/* An ND_NODE_WHILE or ND_NODE_STEPS. NULL if memory ran out. */
const nd_vertex *nd_lower_loop(nd_graph *graph, const nd_node *node);

#endif
