/* Chooses among the methods for the table of a sum, and runs the choice. */
#ifndef ND_POLY_TABLE_H
#define ND_POLY_TABLE_H

#include "base/progress.h"
#include "poly/survey.h"
#include "poly/tuning.h"

typedef enum {
    ND_TABLE_ENUMERATE,
    ND_TABLE_SLIDING_WINDOW,
    ND_TABLE_PLANES,
    ND_TABLE_PRODUCT_TREE,
    ND_TABLE_SLAB,
    ND_TABLE_CLOSED_FORM
} nd_table_route;

typedef struct {
    nd_table_route route;
    ndice_method method;
    nd_cost cost;  /* ND_IMPOSSIBLE if the context's method cannot do it */
    uint64_t last; /* the greatest k computed, from the end where it starts */
    double rows;   /* up to `last`, at most */
    bool from_top; /* whether it is the mirrored sum's table, read backwards */
    bool halved;   /* whether the rest is then filled in by symmetry */
} nd_table_plan;

/* The cheapest way, by the context's method and limits, to a table that covers the window and runs
 * on to one end. To be checked, it is whole. */
nd_table_plan nd_plan_table(const nd_survey *survey, nd_stretch window, ndice_ctx *ctx);

/* Its outcomes are k. */
ndice_status nd_build_table(nd_poly *out, const nd_survey *survey, const nd_table_plan *plan,
                            nd_progress *progress);

#endif
