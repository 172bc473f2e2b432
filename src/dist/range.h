/* Where an expression's outcomes lie, from its tree alone. Time O(nodes). */
#ifndef ND_DIST_RANGE_H
#define ND_DIST_RANGE_H

#include "base/integers.h"
#include "notation/tree.h"

/* Every outcome is low + stride * k for some k >= 0, and at most high. */
typedef struct {
    nd_int128 low;
    nd_int128 high;
    nd_int128 stride;       /* 0 if low = high */
    const nd_node *too_far; /* the first part that leaves +-2^62, or NULL */
    bool overflowed;        /* the figures above are then meaningless */
} nd_range;

nd_range nd_range_of(const nd_node *node);

/* Whether an outcome could lie in at_least..at_most. */
bool nd_range_meets(nd_range range, int64_t at_least, int64_t at_most);

/* NDICE_ERROR_LIMIT, with the place, if the outcomes are past the limit. */
ndice_status nd_range_admit(nd_range range, const ndice_expr *expr, ndice_ctx *ctx);

#endif
