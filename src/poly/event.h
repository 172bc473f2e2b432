/* Chooses among the methods for one event of a sum, and runs the choice. */
#ifndef ND_POLY_EVENT_H
#define ND_POLY_EVENT_H

#include "poly/table.h"

typedef enum {
    ND_EVENT_BY_TABLE,
    ND_EVENT_BY_STREAM,
    ND_EVENT_FROM_TOP,   /* a stream of the mirrored sum */
    ND_EVENT_COMPLEMENT, /* the total, less a stream from each end */
    ND_EVENT_CLOSED_FORM
} nd_event_route;

typedef struct {
    nd_stretch window;
    nd_event_route route;
    ndice_method method;
    nd_cost cost; /* ND_IMPOSSIBLE if the context's method cannot do it */
    nd_table_plan table;
} nd_event_plan;

/* The cheapest way, by the context's method and limits, to the ways that K is in the window. */
nd_event_plan nd_plan_event(const nd_survey *survey, nd_stretch window, ndice_ctx *ctx);

ndice_status nd_count_event(mpz_t count, const nd_survey *survey, const nd_event_plan *plan,
                            nd_progress *progress);

#endif
