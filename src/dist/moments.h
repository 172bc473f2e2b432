/* The first four cumulants: the mean, the variance, and the two behind skewness and kurtosis.
 *
 * Those of independent rolls add, so a sum needs no table. A random number of dice, and an endless
 * explosion, compose two generating functions. Only other terms are worked out as tables.
 */
#ifndef ND_DIST_MOMENTS_H
#define ND_DIST_MOMENTS_H

#include "dist/evaluator.h"

enum {
    ND_CUMULANTS = 4
};

/* The first four derivatives of a function at 0. */
typedef struct {
    mpq_t of[ND_CUMULANTS];
} nd_derivatives;

void nd_derivatives_init(nd_derivatives *derivatives);
void nd_derivatives_clear(nd_derivatives *derivatives);

/* Into zeros, for an expression whose bound was admitted. */
ndice_status nd_cumulants(nd_derivatives *out, const nd_vertex *vertex, nd_evaluator *evaluator);

#endif
