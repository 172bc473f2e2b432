/* The term of a body, before any die is placed. */
#ifndef ND_DIST_POOLS_TRANSLATE_H
#define ND_DIST_POOLS_TRANSLATE_H

#include "dist/pools/term.h"

/* The names in `slots` hold those terms of dice, and the body's other names have their values in
 * the evaluator. The result keeps only what tells rolls apart, so bodies that differ in a constant
 * or in their other dice tend to have one term. It is meaningless if it leaves the store full. */
nd_walk_term nd_term_of_body(nd_term_store *store, const nd_vertex *body, const size_t *slots,
                             const nd_walk_term *dice, size_t count, const nd_evaluator *evaluator);

#endif
