/* The ways for n >= 1 fair dice, with s consecutive faces, to have each size of largest set, or
 * each length of longest straight. docs/algorithms.md derives them. */
#ifndef ND_POLY_PATTERNS_H
#define ND_POLY_PATTERNS_H

#include "base/progress.h"
#include "poly/poly.h"

/* Time O(n^2 log min(n, s)) products. */
ndice_status nd_largest_sets(nd_poly *out, uint64_t n, uint64_t s, nd_progress *progress);
nd_cost nd_largest_sets_cost(double n, double s);

/* Time O(m^2 log m) products and m powers, for m = min(n, s). */
ndice_status nd_longest_straights(nd_poly *out, uint64_t n, uint64_t s, nd_progress *progress);
nd_cost nd_longest_straights_cost(double n, double s);

#endif
