/* The operations that are not sums, each on its node. */
#ifndef ND_DIST_OPERATIONS_H
#define ND_DIST_OPERATIONS_H

#include "dist/evaluate.h"

/* operations.c: products and quotients take a product for each pair of rows, and the others one or
 * two for each row. */
ndice_status nd_evaluate_pair(ndice_dist *out, const nd_node *node, nd_scope *scope);
ndice_status nd_evaluate_extreme(ndice_dist *out, const nd_node *node, nd_scope *scope);
ndice_status nd_evaluate_abs(ndice_dist *out, const nd_node *node, nd_scope *scope);

/* mixture.c: a branch is worked out for each row of the selector. */
typedef ndice_status (*nd_branch_fn)(ndice_dist *out, nd_binding value, const nd_node *node,
                                     nd_scope *scope);
ndice_status nd_mix(ndice_dist *out, const nd_node *selector, nd_branch_fn branch,
                    const nd_node *node, nd_scope *scope);
ndice_status nd_evaluate_if(ndice_dist *out, const nd_node *node, nd_scope *scope);
ndice_status nd_evaluate_let(ndice_dist *out, const nd_node *node, nd_scope *scope);

/* modifiers.c */
ndice_status nd_evaluate_reroll(ndice_dist *out, const nd_node *node, nd_scope *scope);
ndice_status nd_evaluate_capped(ndice_dist *out, const nd_node *node, nd_scope *scope);
/* The sum of some endless dice, or if `counted` is set the number of their rolls that match. */
ndice_status nd_evaluate_endless(ndice_dist *out, const nd_node *node, uint64_t dice,
                                 const nd_condition *counted, nd_scope *scope);
/* In place: 1 where the die matches, and else 0. */
ndice_status nd_count_matches(ndice_dist *die, nd_condition condition);

/* An exploding die's faces in two parts, each counted if `counted` is set. Either may be empty. */
typedef struct {
    nd_poly exploding;
    nd_poly stopping;
    mpz_t total;
} nd_split_die;

/* It must be cleared even after a failure. */
ndice_status nd_split_exploding(nd_split_die *out, const nd_node *node, const nd_condition *counted,
                                nd_scope *scope);
void nd_split_die_clear(nd_split_die *die);

/* pool.c: a pool with keeps, or a pool or copies with a random number of dice. */
ndice_status nd_evaluate_pool(ndice_dist *out, const nd_node *node, nd_scope *scope);

#endif
