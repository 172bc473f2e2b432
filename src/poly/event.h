/* Chooses among the methods for one event of a sum, and runs the choice. */
#ifndef ND_POLY_EVENT_H
#define ND_POLY_EVENT_H

#include "poly/table.h"

/* The cheapest way, by the context's method and limits, to the ways that first <= K <= last. */
typedef struct {
    ndice_method method;
    nd_cost cost; /* ND_IMPOSSIBLE if the context's method cannot do it */
} nd_event_estimate;

nd_event_estimate nd_estimate_event(const nd_sum *sum, const nd_support *support, uint64_t first,
                                    uint64_t last, const ndice_ctx *ctx);

/* Those ways. The caller has admitted the estimate. */
ndice_status nd_count_event(mpz_t count, const nd_sum *sum, const nd_support *support,
                            uint64_t first, uint64_t last, nd_progress *progress);

#endif
