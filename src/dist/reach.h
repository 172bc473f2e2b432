/* Works an expression out far enough for a question: its endless explosions are followed ever
 * farther until the answer is exact. */
#ifndef ND_DIST_REACH_H
#define ND_DIST_REACH_H

#include "dist/evaluate.h"

typedef struct {
    int64_t exact_through; /* every outcome up to this; INT64_MAX for a closed table */
    mpq_srcptr remainder;  /* if set, less than this chance may be left, which is positive */
} nd_need;

/* A scope at the reach that is tried first. */
void nd_scope_init(nd_scope *scope, const ndice_expr *expr, nd_progress *progress);

/* Admits each attempt before it is made. */
ndice_status nd_evaluate_enough(ndice_dist *out, const nd_node *node, nd_use use, nd_need need,
                                nd_scope *scope);

/* The first outcome beyond which less than that chance remains, in a table that meets the need. */
int64_t nd_dist_last_before(const ndice_dist *dist, const mpq_t remainder);

#endif
