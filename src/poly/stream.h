/* The counts of a sum in ascending order, from its recurrence.
 *
 * A step is a few one-limb products and an exact division, so time is linear in the output. Memory
 * is one count for each unit of each kind of die's width.
 */
#ifndef ND_POLY_STREAM_H
#define ND_POLY_STREAM_H

#include "base/progress.h"
#include "number/limbs.h"
#include "poly/sum.h"
#include "poly/tuning.h"

typedef struct nd_stream nd_stream;

typedef struct {
    uint64_t first; /* where it starts */
    uint64_t last;  /* the greatest k that will be reached */
    ndice_quantity quantity;
    nd_radix radix; /* decimal only if nd_stream_fits_words */
} nd_stream_spec;

/* Whether every multiplier fits a word. */
bool nd_stream_fits_words(const nd_sum *sum, uint64_t last);

/* The new stream stands at the first k, having run there or been seeded by the closed form. */
ndice_status nd_stream_new(nd_stream **out, const nd_sum *sum, nd_stream_spec spec,
                           nd_progress *progress);
void nd_stream_free(nd_stream *stream);

/* Steps forward until it stands at k. */
ndice_status nd_stream_advance(nd_stream *stream, uint64_t k, nd_progress *progress);

/* The ways that K = k, and that the quantity's event happens. They last until the next step. */
const nd_limbs *nd_stream_count(const nd_stream *stream);
const nd_limbs *nd_stream_value(const nd_stream *stream);

/* From nothing to the last k. */
nd_cost nd_stream_cost(const nd_sum *sum, nd_stream_spec spec);

#endif
