/* A hand is one roll of a pool, sorted. A name that keeps its dice is bound to one. */
#ifndef ND_DIST_POOLS_HAND_H
#define ND_DIST_POOLS_HAND_H

#include "dist/operation.h"

typedef struct {
    int64_t face;
    int64_t count;
} nd_like_dice;

/* The `take` dice that come after the first `skip`. */
typedef struct {
    int64_t skip;
    int64_t take;
} nd_places;

typedef struct nd_hand {
    const nd_like_dice *runs; /* from the highest face down */
    size_t run_count;
    nd_places kept;
} nd_hand;

/* Moves the places past so many dice, and returns how many of those were taken. */
static inline int64_t nd_places_pass(nd_places *places, int64_t dice)
{
    const int64_t skipped = ND_MIN(dice, places->skip);
    const int64_t taken = ND_MIN(dice - skipped, places->take);
    *places = (nd_places){places->skip - skipped, places->take - taken};
    return taken;
}

/* What a keep or a drop leaves of places that count from the highest die, for number <= take. */
static inline nd_places nd_places_keep(nd_places places, nd_keep_kind kind, int64_t number)
{
    const bool names_the_kept = kind == ND_KEEP_HIGHEST || kind == ND_KEEP_LOWEST;
    const int64_t dropped = names_the_kept ? places.take - number : number;
    const bool from_top = kind == ND_KEEP_LOWEST || kind == ND_DROP_HIGHEST;
    return (nd_places){places.skip + (from_top ? dropped : 0), places.take - dropped};
}

/* A look at dice that come in order of face, from either end. Set the first two. */
typedef struct {
    nd_look_kind kind; /* a total, a count, a set or a straight */
    nd_match match;    /* of a count */
    nd_int128 value;
    int64_t length; /* of the set or the straight that ends at `last`; 0 if there is none */
    int64_t last;
} nd_reading;

static inline void nd_read_dice(nd_reading *reading, int64_t face, int64_t count)
{
    if (count == 0)
        return;
    if (reading->kind == ND_LOOK_TOTAL) {
        reading->value += (nd_int128)face * count;
    } else if (reading->kind == ND_LOOK_COUNT) {
        reading->value += nd_matches(reading->match, face) ? count : 0;
    } else {
        const uint64_t gap = nd_distance(ND_MIN(face, reading->last), ND_MAX(face, reading->last));
        if (reading->kind == ND_LOOK_SET)
            reading->length = (gap == 0 ? reading->length : 0) + count;
        else
            reading->length = gap > 1 || reading->length == 0 ? 1 : reading->length + (gap == 1);
        reading->last = face;
        reading->value = ND_MAX(reading->value, reading->length);
    }
}

/* The ND_NAME or the ND_HAND of new dice that a vertex of dice takes its keeps and drops from. */
const nd_vertex *nd_hand_source(const nd_vertex *dice);

/* Applies those keeps and drops to the places of the source. */
ndice_status nd_apply_keeps(nd_places *places, const nd_vertex *dice, nd_evaluator *evaluator);

/* The hand of a vertex of dice whose source is a name. */
ndice_status nd_find_hand(nd_hand *hand, const nd_vertex *dice, nd_evaluator *evaluator);

typedef struct {
    nd_binding name;
    const nd_hand *hand;
} nd_hand_binding;

/* Each binding gives the name a new value, so nothing remembered of another hand is used. Returns
 * the former binding, for nd_unbind_hand. */
nd_hand_binding nd_bind_hand(nd_evaluator *evaluator, size_t slot, const nd_hand *hand);
void nd_unbind_hand(nd_evaluator *evaluator, nd_hand_binding former);

/* The bound of a vertex of dice. `range` is that of one die, `faces` at least the faces of them
 * all, and `dice` the most that are kept. `rows` is at least the number of hands. */
nd_bound nd_bound_hand(const nd_vertex *dice, nd_estimator *estimator);

#endif
