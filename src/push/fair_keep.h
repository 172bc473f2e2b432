/* The kept sum of a few fair dice, with any number of sides and no table. */
#ifndef ND_PUSH_FAIR_KEEP_H
#define ND_PUSH_FAIR_KEEP_H

#include "base/budget.h"
#include "base/integers.h"
#include "base/progress.h"

/* Dice with the faces 0..top. In sorted order `below` are dropped, `kept` >= 1 are kept, and the
 * last `above` are dropped. */
typedef struct {
    uint64_t top;
    uint64_t below;
    uint64_t kept;
    uint64_t above;
} nd_fair_keep;

/* The ways that the kept sum is at most `bound`. */
ndice_status nd_fair_keep_ways(mpz_t ways, const nd_fair_keep *pool, nd_int128 bound,
                               nd_progress *progress);

/* O(n^2 kept^4) terms, for n dice. */
nd_cost nd_fair_keep_cost(const nd_fair_keep *pool);

#endif
