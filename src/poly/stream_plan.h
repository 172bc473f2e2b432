/* What a stream holds, how it reaches its first k, and what that costs. */
#ifndef ND_POLY_STREAM_PLAN_H
#define ND_POLY_STREAM_PLAN_H

#include "poly/closed_form.h"
#include "poly/stream.h"

static inline bool nd_counts_down_from_total(ndice_quantity quantity)
{
    return quantity == NDICE_QUANTITY_SF || quantity == NDICE_QUANTITY_AT_LEAST;
}

/* No series passes the ways that K <= last, unless it starts from the total. */
double nd_stream_bits(const nd_sum *sum, nd_stream_spec spec);

/* The mean over the steps first..last. */
double nd_stream_step_ns(const nd_sum *sum, nd_stream_spec spec, uint64_t first, uint64_t last);

/* The counts that a seeded stream remembers, ending at its first k. They cover either recurrence
 * for like dice. */
nd_seed_spec nd_stream_seeds(const nd_sum *sum, nd_stream_spec spec);

/* The cost of reaching the first k, and whether seeding is the cheaper way there. */
nd_cost nd_stream_seek_cost(bool *seeded, const nd_sum *sum, nd_stream_spec spec);

#endif
