/* Flattens a vertex into a sum of dice. A term that is not one of the dice of a sum, such as a pool
 * or a product, is handed to a callback. Time O(terms log terms). */
#ifndef ND_DIST_GATHER_H
#define ND_DIST_GATHER_H

#include "dist/evaluator.h"

/* How a term enters the sum: as `copies` independent rolls, each times the multiplier. */
typedef struct {
    nd_multiplier multiplier;
    uint64_t copies;
} nd_use;

#define ND_USE_ONCE ((nd_use){.multiplier = {.magnitude = 1}, .copies = 1})

typedef struct nd_terms nd_terms;
typedef ndice_status (*nd_other_term_fn)(nd_terms *terms, const nd_vertex *term, nd_use use);

/* Set the first four, and release `sum` afterwards. */
struct nd_terms {
    nd_evaluator *evaluator;
    const nd_vertex *whole; /* for the place of an error */
    nd_other_term_fn add_other;
    void *data;
    nd_sum sum;
    nd_int128 lowest;
    nd_uint128 span;
};

ndice_status nd_gather(nd_terms *terms, const nd_vertex *vertex, nd_use use);

/* Adds the ends of a term's outcomes, but no die. */
ndice_status nd_terms_add_ends(nd_terms *terms, int64_t low, int64_t high, nd_use use);
ndice_status nd_terms_add_die(nd_terms *terms, const nd_die *die, nd_use use);

/* Settles `sum`, if its outcomes are within the limit. */
ndice_status nd_terms_settle(nd_terms *terms);

/* NDICE_ERROR_INPUT, at the vertex, if it is negative. */
ndice_status nd_check_dice_count(int64_t count, const nd_vertex *vertex, nd_evaluator *evaluator);

#endif
