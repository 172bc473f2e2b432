/* Rolls that `given` throws out.
 *
 * A table is the distribution given that its roll survives, and the chance of that is kept beside
 * it. Independent rolls stay independent given that they all survive, so an operation works on such
 * tables as on any others, while the evaluator multiplies the chances of those that it lends. Only
 * a mixture needs more: it weights each branch by its chance of surviving.
 *
 * A vertex that never survives has no table. Its evaluation fails, and so does that of each vertex
 * around it, up to the nearest branch of a mixture. With no such branch, the failure is the error.
 */
#ifndef ND_DIST_SURVIVAL_H
#define ND_DIST_SURVIVAL_H

#include "dist/evaluator.h"

/* The failure of a vertex that never survives. */
ndice_status nd_throw_out(nd_evaluator *evaluator);

/* product *= chance^rolls, unless the product is NULL. */
ndice_status nd_multiply_survival(mpq_ptr product, const mpq_t chance, uint64_t rolls,
                                  nd_evaluator *evaluator);

#endif
