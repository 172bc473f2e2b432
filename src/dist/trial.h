/* Bounds from the tree alone can be far too wide: a product of twenty d6 spans 6^20 and has a few
 * thousand rows. So before a job is called costly, its cheap parts are worked out and measured. */
#ifndef ND_DIST_TRIAL_H
#define ND_DIST_TRIAL_H

#include "dist/dist.h"
#include "dist/shape.h"

/* The most that one estimate spends on this. A job that costs less is left as it is. */
#define ND_TRIAL_NS 1e8

/* Gives the shape its true range and rows, if the node stands alone and the scope can pay. */
void nd_tighten_by_trial(nd_shape *shape, const nd_node *node, nd_scope *scope);

/* The table of a let's value, into a new distribution, if the scope can pay for it and for an
 * estimate of the body at each of its rows. */
bool nd_list_by_trial(ndice_dist *values, const nd_shape *value, const nd_node *let,
                      nd_scope *scope);

#endif
