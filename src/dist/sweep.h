/* Walks the outcomes of two tables together, from either end. */
#ifndef ND_DIST_SWEEP_H
#define ND_DIST_SWEEP_H

#include "base/progress.h"
#include "dist/dist.h"

typedef struct {
    int64_t outcome;
    mpz_srcptr at[2]; /* each table's ways to roll the outcome */
    mpz_t before[2];  /* and to roll those that the walk has passed */
} nd_sweep;

typedef ndice_status (*nd_sweep_fn)(void *data, const nd_sweep *sweep);

/* Counts the work of a product for each outcome. */
ndice_status nd_sweep_tables(const ndice_dist *const tables[2], bool descending, nd_sweep_fn visit,
                             void *data, nd_progress *progress);

#endif
