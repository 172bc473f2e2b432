/* From a tree to the normal form of its sum. Time O(nodes log nodes). */
#ifndef ND_DIST_LINEAR_H
#define ND_DIST_LINEAR_H

#include "notation/tree.h"
#include "poly/sum.h"

/* Into an empty sum, for a tree whose range was admitted. */
ndice_status nd_linearise(nd_sum *out, const nd_node *root, int64_t lowest_outcome);

#endif
