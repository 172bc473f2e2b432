/* The shape of each kind of node. */
#ifndef ND_DIST_SHAPE_NODES_H
#define ND_DIST_SHAPE_NODES_H

#include "dist/shape_algebra.h"

/* shape.c: any node, within an estimate that has begun. */
nd_shape nd_shape_of_part(const nd_node *node, nd_scope *scope);

/* shape_functions.c */
nd_shape nd_shape_of_pair(const nd_node *node, nd_scope *scope);
nd_shape nd_shape_of_extreme(const nd_node *node, nd_scope *scope);
nd_shape nd_shape_of_abs(const nd_node *node, nd_scope *scope);
nd_shape nd_shape_of_if(const nd_node *node, nd_scope *scope);
nd_shape nd_shape_of_let(const nd_node *node, nd_scope *scope);
nd_shape nd_shape_of_indexed(const nd_node *node, nd_scope *scope);

/* shape_pools.c */
nd_shape nd_shape_of_reroll(const nd_node *node, nd_scope *scope);
/* The sum of `count` exploding dice. Only an endless explosion has more than one. */
nd_shape nd_shape_of_explosion(const nd_node *node, nd_range count, bool counted, nd_scope *scope);
/* An ND_NODE_COPIES or an ND_NODE_POOL. */
nd_shape nd_shape_of_pool(const nd_node *node, nd_scope *scope);

#endif
