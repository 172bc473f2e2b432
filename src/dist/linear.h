/* Flattens an expression into a sum of dice. A term that is not one of the dice of a sum, such as a
 * pool or a product, is handed to a callback. Time O(terms log terms). */
#ifndef ND_DIST_LINEAR_H
#define ND_DIST_LINEAR_H

#include "dist/scope.h"
#include "poly/sum.h"

/* How a term enters the sum: as `copies` independent rolls, each times the multiplier. */
typedef struct {
    nd_multiplier multiplier;
    uint64_t copies;
    const nd_condition *counted; /* if set, a die adds 1 if it matches, and else 0 */
} nd_use;

#define ND_USE_ONCE ((nd_use){.multiplier = {.magnitude = 1}, .copies = 1})

typedef struct nd_terms nd_terms;
typedef ndice_status (*nd_other_term_fn)(nd_terms *terms, const nd_node *term, nd_use use);

struct nd_terms {
    nd_scope *scope;
    nd_other_term_fn add_other;
    void *data;
    nd_sum sum;
    uint64_t lowest; /* modulo 2^64, which is exact at the end, where it is an outcome */
    bool is_open;
    uint64_t exact_span; /* if open, the outcomes less than this above the lowest are exact */
};

/* For an expression whose shape was admitted. */
ndice_status nd_gather(nd_terms *terms, const nd_node *node, nd_use use);

ndice_status nd_terms_add_die(nd_terms *terms, const nd_die *die, nd_use use);

/* The value of an expression without dice. */
ndice_status nd_fixed_value(int64_t *value, const nd_node *node, nd_scope *scope);

/* NDICE_ERROR_INPUT, at the node, if it is negative. */
ndice_status nd_check_dice_count(int64_t count, const nd_node *node, nd_scope *scope);

#endif
