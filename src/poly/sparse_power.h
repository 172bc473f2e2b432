/* A power of a polynomial with far-apart outcomes, by Miller's recurrence on only the k that are
 * one face away from a row already found. Time O(rows * faces) small products.
 */
#ifndef ND_POLY_SPARSE_POWER_H
#define ND_POLY_SPARSE_POWER_H

#include "base/progress.h"
#include "poly/poly.h"
#include "poly/tuning.h"

/* The base has two rows or more, the first at outcome 0. The power's outcomes are below 2^63. */
ndice_status nd_sparse_power(nd_poly *out, const nd_poly *base, uint64_t exponent,
                             nd_progress *progress);
nd_cost nd_sparse_power_cost(nd_extent base, nd_extent power);

#endif
