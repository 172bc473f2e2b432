/* What the graph alone tells of a walk. */
#ifndef ND_DIST_POOLS_ESTIMATE_H
#define ND_DIST_POOLS_ESTIMATE_H

#include "dist/bound.h"

/* This ND_POOL_LET, and those in its body's place that roll new dice without looking at these. */
size_t nd_pools_walked_together(const nd_vertex *let);

/* The range is a bound. The states of a walk show only as it goes, so its cost is a forecast. */
nd_bound nd_bound_pool_let(const nd_vertex *let, nd_estimator *estimator);

#endif
