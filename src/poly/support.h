/* The k that a sum can reach, found without any counts. */
#ifndef ND_POLY_SUPPORT_H
#define ND_POLY_SUPPORT_H

#include "poly/sum.h"

typedef struct {
    uint64_t first;
    uint64_t last;
} nd_stretch;

/* Ascending stretches with gaps between them. With none, the support is not known. */
typedef struct {
    nd_stretch *stretches;
    size_t count;
} nd_support;

/* Gives up, leaving the support unknown, after a fixed number of steps that take about 0.1 s. The
 * same sum therefore has the same fate on every machine. */
ndice_status nd_support_of(nd_support *out, const nd_sum *sum);
void nd_support_release(nd_support *support);

/* These treat an unknown support as every k. */

/* The least reachable k >= from, or UINT64_MAX. Time O(log count). */
uint64_t nd_support_next(const nd_support *support, uint64_t from);
/* The number of reachable k in first..last. */
uint64_t nd_support_size(const nd_support *support, uint64_t first, uint64_t last);
/* The reachable k that has `rank` others between `from` and itself. */
uint64_t nd_support_select(const nd_support *support, uint64_t from, uint64_t rank);

#endif
