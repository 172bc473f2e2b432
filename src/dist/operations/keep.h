/* Which ranks of a pool are left after its keeps and drops. */
#ifndef ND_DIST_OPERATIONS_KEEP_H
#define ND_DIST_OPERATIONS_KEEP_H

#include "notation/tree.h"

typedef struct {
    uint64_t drop_highest;
    uint64_t drop_lowest;
    uint64_t kept;
    const nd_keep *too_many; /* the first step that names more dice than are left, or NULL */
    uint64_t left_then;
} nd_ranks;

/* A step that names too many takes all that there are. */
nd_ranks nd_rank_pool(uint64_t dice, const nd_keep *steps);

#endif
