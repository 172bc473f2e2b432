/* From a tree to its distribution. Whatever is a sum takes the cheapest route for sums, with the
 * tables of its other terms as dice.
 *
 * Here and in the operations, `out` is a new distribution, to be cleared even after a failure; the
 * shape was admitted; and the status may be ND_REACH_FARTHER.
 */
#ifndef ND_DIST_EVALUATE_H
#define ND_DIST_EVALUATE_H

#include "dist/dist.h"
#include "dist/linear.h"

ndice_status nd_evaluate(ndice_dist *out, const nd_node *node, nd_scope *scope);

/* The sum of the rolls that `use` describes. */
ndice_status nd_evaluate_use(ndice_dist *out, const nd_node *node, nd_use use, nd_scope *scope);

/* The sum of some copies of a polynomial with rows, whose total is left for the caller to set. */
ndice_status nd_evaluate_power(ndice_dist *out, const nd_poly *base, uint64_t copies,
                               nd_scope *scope);

/* Terms whose callback works each out as a table. Release their sum afterwards. */
nd_terms nd_evaluated_terms(nd_scope *scope);

/* Adds a table to them as a die. */
ndice_status nd_terms_add_table(nd_terms *terms, const nd_poly *table, nd_use use);

#endif
