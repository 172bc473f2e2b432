/* The dice of a pool that are left after dropping some from each end, added up. No method
 * visits rolls; docs/algorithms.md derives them. */
#ifndef ND_POLY_KEEP_H
#define ND_POLY_KEEP_H

#include "base/progress.h"
#include "poly/poly.h"
#include "poly/tuning.h"

typedef struct {
    const nd_poly *die;
    uint64_t copies;
} nd_group;

typedef struct {
    const nd_group *groups;
    size_t group_count;
    uint64_t dice; /* in all the groups */
    uint64_t drop_highest;
    uint64_t drop_lowest; /* together, fewer than the dice */
    bool counts_matches;  /* a kept die then adds 1 if it shows match_low..match_high, else 0 */
    int64_t match_low;
    int64_t match_high;
    uint64_t wanted_span; /* unless 0, rows this far above the least sum may be wrong or missing */
} nd_pool;

static inline uint64_t nd_pool_kept(const nd_pool *pool)
{
    return pool->dice - pool->drop_highest - pool->drop_lowest;
}

/* What an estimate knows of a pool. */
typedef struct {
    double groups;
    double states; /* the product of each group's dice plus one */
    double dice;
    double drop_highest;
    double drop_lowest;
    bool counts_matches;
    nd_extent die; /* of all the dice's faces together */
    nd_extent result;
    bool is_cut; /* only the first `die.span` steps of the result are wanted */
} nd_pool_size;

/* Like dice, dropped from one end, by Horner's rule. Time O(faces * kept^2 * span) additions. */
ndice_status nd_keep_horner(nd_poly *out, const nd_pool *pool, nd_progress *progress);
nd_cost nd_keep_horner_cost(nd_pool_size size); /* ND_IMPOSSIBLE for any other pool */

/* Any pool, by placing the dice in order of rank. Time O(faces * states * dice * rows) products,
 * with a state for each way to have placed some dice of each group. */
ndice_status nd_keep_ranked(nd_poly *out, const nd_pool *pool, nd_progress *progress);
nd_cost nd_keep_ranked_cost(nd_pool_size size);

/* Any pool, by conditioning on the values at the ends of the kept ranks. Time O(faces * dice *
 * rows) products for each rank dropped from one end, or kept if those are fewer; and with drops
 * from both ends, for each pair of faces and of dropped ranks. */
ndice_status nd_keep_threshold(nd_poly *out, const nd_pool *pool, nd_progress *progress);
nd_cost nd_keep_threshold_cost(nd_pool_size size);

typedef struct {
    ndice_status (*run)(nd_poly *out, const nd_pool *pool, nd_progress *progress);
    nd_cost (*cost)(nd_pool_size size);
} nd_keep_method;

/* Among those above, but for `excluded`, which may be NULL. */
const nd_keep_method *nd_keep_cheapest(nd_pool_size size, const nd_keep_method *excluded,
                                       ndice_ctx *ctx);

#endif
