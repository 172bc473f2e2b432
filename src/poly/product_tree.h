/* The table of a sum as a balanced tree of products. A leaf is one kind of die, raised to its power
 * by squaring or in one transform; a subtree is handed to a simpler method wherever that is
 * estimated to be cheaper.
 *
 * Time O(M(size of the table) log(kinds)) for dense tables. With far-apart faces the cost follows
 * the rows.
 */
#ifndef ND_POLY_PRODUCT_TREE_H
#define ND_POLY_PRODUCT_TREE_H

#include "base/progress.h"
#include "poly/sum.h"
#include "poly/tuning.h"

typedef struct {
    double rows;       /* of the whole table, which bounds every subtree's */
    bool recurrences;  /* whether a leaf may use one */
    bool plain_leaves; /* whether a subtree may use the sliding window, or square beside them */
} nd_tree_spec;

ndice_status nd_product_tree(nd_poly *out, const nd_sum *sum, nd_tree_spec spec,
                             nd_progress *progress);
nd_cost nd_product_tree_cost(const nd_sum *sum, nd_tree_spec spec, ndice_ctx *ctx);

#endif
