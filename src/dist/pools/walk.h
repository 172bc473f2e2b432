/* Sorts the rolls of some pools into classes, on each of which a body is the same.
 *
 * The walk places dice face by face. Its state is the term that remains of the body, with the dice
 * that remain, and equal states are merged. If none are equal, it enumerates the sorted rolls.
 * Time O(faces * states * dice) products.
 */
#ifndef ND_DIST_POOLS_WALK_H
#define ND_DIST_POOLS_WALK_H

#include "dist/pools/term.h"

/* Like dice, or cards of one deck. */
typedef struct {
    const ndice_dist *die;
    int64_t count; /* positive, and at most the cards of a deck */
    bool is_deck;
    size_t pool;
} nd_walk_group;

typedef struct {
    size_t slot;
    int64_t dice; /* in its groups */
    nd_places kept;
} nd_walk_pool;

/* One roll of a class, with a hand for each pool, and the ways to roll any of the class. */
typedef ndice_status (*nd_class_fn)(void *data, const nd_hand *hands, const mpz_t ways);

typedef struct {
    const nd_walk_group *groups;
    size_t group_count;
    nd_walk_pool pools[ND_MOST_POOLS];
    size_t pool_count;
    const nd_vertex *body;
    double bits;    /* of the total */
    bool may_recur; /* with other values of the body's names */
    nd_class_fn visit;
    void *data;
} nd_walk_job;

/* It admits its own memory as it grows. The ways add up to the product of the groups' totals. */
ndice_status nd_walk_classes(const nd_walk_job *job, nd_evaluator *evaluator);

/* The ways to take so many dice from faces of that weight together, or so many cards. */
void nd_ways_to_take(mpz_t ways, const mpz_t weight, int64_t count, bool is_deck);

/* One way to go on from one state, apart from its product. */
#define ND_MOVE_NS 60.0

#endif
