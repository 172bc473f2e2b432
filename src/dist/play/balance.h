/* Solves the balance of a set of states that lead to each other, exactly:
 *
 *     total[j] z[j] = inflow[j] + the sum of weight * z[i] over the edges from i to j.
 *
 * Then total[j] z[j] is the mean number of visits to j. Some weight must leave the set from some
 * state. The matrix is then an M-matrix: z is not negative, no pivot is 0, and the determinant is
 * at most the product of the totals.
 */
#ifndef ND_DIST_PLAY_BALANCE_H
#define ND_DIST_PLAY_BALANCE_H

#include "dist/play/chain.h"

/* The states are those of one component, which is order[first..first+size). On entry `values` is
 * their inflow, and on success z times `denominator`. */
ndice_status nd_solve_balance(mpz_t *values, mpz_t denominator, const nd_chain *chain, size_t first,
                              size_t size, nd_evaluator *evaluator);

/* At most what that takes for a short inflow, and the bits of the denominator. Time O(edges log
 * size). */
ndice_status nd_balance_cost(nd_cost *cost, double *bits, const nd_chain *chain, size_t first,
                             size_t size);

#endif
