/* Chooses among the methods for the table of a sum, and runs the choice. */
#ifndef ND_POLY_TABLE_H
#define ND_POLY_TABLE_H

#include "base/progress.h"
#include "poly/support.h"
#include "poly/tuning.h"

typedef enum {
    ND_TABLE_ENUMERATE,
    ND_TABLE_SLIDING_WINDOW,
    ND_TABLE_PRODUCT_TREE,
    ND_TABLE_SLAB,
    ND_TABLE_CLOSED_FORM
} nd_table_route;

typedef struct {
    nd_table_route route;
    ndice_method method;
    nd_cost cost;     /* ND_IMPOSSIBLE if the context's method cannot do it */
    uint64_t last;    /* the greatest k computed */
    bool mirrored;    /* whether the rest is then filled in by symmetry */
    double rows;      /* up to `last`, at most */
    double all_rows;  /* of the whole table, at most */
    bool recurrences; /* whether a product tree may use them */
} nd_table_plan;

/* The most rows that the sum has in first..last. */
double nd_rows_between(const nd_sum *sum, const nd_support *support, uint64_t first, uint64_t last);

/* The cheapest way, by the context's method and limits, to a table that reaches at least `last`. */
nd_table_plan nd_plan_table(const nd_sum *sum, const nd_support *support, uint64_t last,
                            const ndice_ctx *ctx);

/* Its outcomes are k. */
ndice_status nd_build_table(nd_poly *out, const nd_sum *sum, const nd_table_plan *plan,
                            nd_progress *progress);

#endif
