/* A draw as independent coins, one for each card, given that the right number land heads.
 *
 * Card c has the odds e^(bias - rate (c - pivot)). J counts the heads, and K adds up c - pivot over
 * them. The odds are chosen to make the event likely, so that a few values of the coins' generating
 * function on a torus give its chance. docs/algorithms.md proves the bounds.
 */
#ifndef ND_ENCLOSE_COINS_H
#define ND_ENCLOSE_COINS_H

#include "base/budget.h"
#include "poly/deck.h"

typedef struct {
    const nd_draw *draw;
    double bias, rate;
    int64_t pivot;
    double *variances; /* of the heads of each face */
    double heads_variance, sum_variance;
    double error; /* of any sum over the faces, relative to that of its terms' sizes */

    int64_t anchor;      /* the K of the event with the greatest e^(rate K) */
    int64_t first, last; /* the event's K, cut to the core */
    uint64_t heads_order, sum_order;
    size_t bits; /* the coins leave the core with a chance of at most 2^-bits */
} nd_coins;

/* For the event first <= k <= last. NDICE_ERROR_NO_METHOD if the deck is too large, or no odds
 * suit. `variances` must be freed even then. Time O(faces). */
ndice_status nd_coins_init(nd_coins *coins, const nd_draw *draw, int64_t first, int64_t last,
                           size_t precision);

/* The points of the torus that share one turn of K's circle. */
typedef struct {
    uint64_t first, count; /* the turns of J's circle that matter, modulo its order */
    uint64_t next;         /* no later turn of K's circle matters before this one */
} nd_meridian;

/* Time O(faces). */
nd_meridian nd_coins_meridian(const nd_coins *coins, uint64_t turn);
double nd_meridian_ns(const nd_die *deck);

#endif
