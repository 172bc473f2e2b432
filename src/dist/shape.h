/* What the tree alone tells of an expression: where its outcomes lie, and roughly what it costs.
 * Time O(nodes). The range is a sure bound. The cost serves to refuse a job at once, and each
 * operation checks its own again when it knows its operands. */
#ifndef ND_DIST_SHAPE_H
#define ND_DIST_SHAPE_H

#include "base/budget.h"
#include "dist/range.h"
#include "dist/scope.h"

typedef struct {
    nd_range range;         /* with an endless explosion, only as far as the scope's reach */
    const nd_node *too_far; /* the first part that leaves +-2^62, or NULL */
    bool is_tight;          /* both ends of the range can occur */
    bool has_endless;
    bool is_unbounded;   /* it may have no greatest outcome */
    bool has_operations; /* on dice, other than those of a sum */
    double rows;
    double bits; /* of the total */
    double indexed_terms;

    /* It is a sum of dice, some of which are operations that must be worked out first. */
    nd_cost terms_cost;
    double dice;
    double faces; /* of its kinds of dice, together */
} nd_shape;

nd_shape nd_shape_of(const nd_node *node, nd_scope *scope);

/* The cost of its whole table, the terms included. */
nd_cost nd_shape_table_cost(const nd_shape *shape);

/* NDICE_ERROR_LIMIT, with the place, if its outcomes or its terms are past their limits. */
ndice_status nd_shape_admit(const nd_shape *shape, const ndice_expr *expr, ndice_ctx *ctx);

#endif
