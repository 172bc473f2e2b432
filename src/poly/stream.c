#include "poly/stream.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "poly/recurrence.h"
#include "poly/sliding_window.h"
#include "poly/stream_plan.h"

/* A tap or a divisor in words, when its multiplier fits one. */
typedef struct {
    int64_t constant;
    int64_t slope;
} word_linear;

/* The latest values of one series: that for k is in slot k mod depth. */
typedef struct {
    nd_limbs *slots;
    uint64_t depth;
    uint64_t position;
    size_t tap_count;
    word_linear divisor;
} series_ring;

struct nd_stream {
    nd_recurrence recurrence;
    nd_radix radix;
    uint64_t k;
    series_ring *rings;
    nd_limbs *slots; /* the first is spare: a step writes there, then swaps it into its ring */
    mp_limb_t *storage;
    word_linear *multipliers;
    nd_term *terms;
    bool fits_words;
    double step_ns;
    mpz_t multiplier; /* scratch, for multipliers past a word */
    mpz_t value;
};

static word_linear in_words(const nd_linear *linear)
{
    return (word_linear){mpz_get_si(linear->constant), mpz_get_si(linear->slope)};
}

static int64_t word_at(word_linear linear, uint64_t k)
{
    return linear.constant + linear.slope * (int64_t)k;
}

static mpz_srcptr integer_at(mpz_t out, const nd_linear *linear, uint64_t k)
{
    mpz_set(out, linear->constant);
    mpz_addmul_ui(out, linear->slope, k);
    return out;
}

static nd_limbs *slot_at(const series_ring *ring, uint64_t lag)
{
    return &ring->slots[ring->position >= lag ? ring->position - lag
                                              : ring->position + ring->depth - lag];
}

static void combine_integers(nd_stream *stream, size_t series, size_t first_tap)
{
    const nd_recurrence *recurrence = &stream->recurrence;
    mpz_t view;
    mpz_set_ui(stream->value, 0);
    for (size_t i = first_tap; i < first_tap + stream->rings[series].tap_count; i++)
        mpz_addmul(stream->value, nd_limbs_view(view, stream->terms[i].number),
                   integer_at(stream->multiplier, &recurrence->taps[i].multiplier, stream->k));
    mpz_divexact(stream->value, stream->value,
                 integer_at(stream->multiplier, &recurrence->divisors[series], stream->k));
    (void)nd_limbs_set(stream->slots, ND_BINARY, stream->value);
}

static void solve(nd_stream *stream, size_t series, size_t first_tap)
{
    const series_ring *target = &stream->rings[series];
    for (size_t i = first_tap; i < first_tap + target->tap_count; i++) {
        const nd_tap *tap = &stream->recurrence.taps[i];
        stream->terms[i].number = slot_at(&stream->rings[tap->source], tap->lag);
        if (stream->fits_words)
            stream->terms[i].multiplier = word_at(stream->multipliers[i], stream->k);
    }
    if (stream->fits_words)
        nd_combine(stream->slots, stream->radix, stream->terms + first_tap, target->tap_count,
                   (uint64_t)word_at(target->divisor, stream->k));
    else
        combine_integers(stream, series, first_tap);
    const nd_limbs solved = *stream->slots;
    *stream->slots = *slot_at(target, 0);
    *slot_at(target, 0) = solved;
}

static void solve_from(nd_stream *stream, size_t first_series)
{
    size_t first_tap = 0;
    for (size_t series = 0; series < stream->recurrence.series_count; series++) {
        if (series >= first_series)
            solve(stream, series, first_tap);
        first_tap += stream->rings[series].tap_count;
    }
}

ndice_status nd_stream_advance(nd_stream *stream, uint64_t k, nd_progress *progress)
{
    while (stream->k < k) {
        stream->k++;
        for (size_t series = 0; series < stream->recurrence.series_count; series++) {
            series_ring *ring = &stream->rings[series];
            ring->position = ring->position + 1 < ring->depth ? ring->position + 1 : 0;
        }
        solve_from(stream, 0);
        ND_TRY(nd_progress_add(progress, stream->step_ns));
    }
    return NDICE_OK;
}

static const series_ring *value_ring(const nd_stream *stream)
{
    return &stream->rings[stream->recurrence.value_series];
}

const nd_limbs *nd_stream_count(const nd_stream *stream)
{
    return slot_at(stream->rings, 0);
}

const nd_limbs *nd_stream_value(const nd_stream *stream)
{
    return slot_at(value_ring(stream), 0);
}

/* Returns the number of slots in all. A series solved earlier in the step has already overwritten
 * its oldest slot, so a later one that reads it needs one more. */
static size_t measure_rings(nd_stream *stream)
{
    const nd_recurrence *recurrence = &stream->recurrence;
    for (size_t i = 0; i < recurrence->tap_count; i++) {
        const nd_tap *tap = &recurrence->taps[i];
        series_ring *source = &stream->rings[tap->source];
        source->depth = ND_MAX(source->depth, tap->lag + (tap->source < tap->target ? 1 : 0));
        stream->rings[tap->target].tap_count++;
        stream->multipliers[i] = in_words(&tap->multiplier);
    }
    size_t slot_count = 1;
    for (size_t series = 0; series < recurrence->series_count; series++) {
        series_ring *ring = &stream->rings[series];
        ring->depth = ND_MAX(ring->depth, 1);
        ring->divisor = in_words(&recurrence->divisors[series]);
        slot_count += ring->depth;
    }
    return slot_count;
}

static ndice_status allocate_rings(nd_stream *stream, size_t capacity)
{
    const nd_recurrence *recurrence = &stream->recurrence;
    stream->rings = nd_allocate(recurrence->series_count, sizeof *stream->rings);
    stream->multipliers = nd_allocate(recurrence->tap_count, sizeof *stream->multipliers);
    stream->terms = nd_allocate(recurrence->tap_count, sizeof *stream->terms);
    if (!stream->rings || !stream->multipliers || !stream->terms)
        return NDICE_ERROR_MEMORY;
    const size_t slot_count = measure_rings(stream);
    stream->slots = nd_allocate(slot_count, sizeof *stream->slots);
    stream->storage = nd_allocate_limbs(slot_count * capacity);
    if (!stream->slots || !stream->storage)
        return NDICE_ERROR_MEMORY;
    memset(stream->storage, 0, slot_count * capacity * sizeof(mp_limb_t));
    for (size_t i = 0; i < slot_count; i++)
        stream->slots[i].limbs = stream->storage + i * capacity;
    for (size_t series = 0, next = 1; series < recurrence->series_count; series++) {
        stream->rings[series].slots = stream->slots + next;
        next += stream->rings[series].depth;
    }
    return NDICE_OK;
}

static ndice_status remember(nd_stream *stream, const series_ring *ring, uint64_t lag,
                             const mpz_t value)
{
    return nd_limbs_set(slot_at(ring, lag), stream->radix, value);
}

static ndice_status start_at_zero(nd_stream *stream, const nd_sum *sum, ndice_quantity quantity)
{
    if (nd_counts_down_from_total(quantity)) {
        nd_sum_total(stream->value, sum);
        ND_TRY(remember(stream, value_ring(stream), 1, stream->value));
    }
    nd_sum_first_count(stream->value, sum);
    ND_TRY(remember(stream, stream->rings, 0, stream->value));
    solve_from(stream, 1);
    return NDICE_OK;
}

static ndice_status plant(nd_stream *stream, mpz_t *counts, const nd_sum *sum, nd_stream_spec spec,
                          nd_progress *progress)
{
    const nd_seed_spec seeds = nd_stream_seeds(sum, spec);
    ND_TRY(nd_closed_form_seeds(counts, stream->value, sum, seeds, progress));
    stream->k = spec.first;
    for (uint64_t lag = 0; lag < stream->rings->depth; lag++)
        ND_TRY(remember(stream, stream->rings, lag, counts[seeds.length - 1 - lag]));
    if (spec.quantity == NDICE_QUANTITY_PMF)
        return NDICE_OK;
    for (size_t i = 0; i < seeds.length - (spec.quantity == NDICE_QUANTITY_AT_LEAST ? 1 : 0); i++)
        mpz_add(stream->value, stream->value, counts[i]);
    if (nd_counts_down_from_total(spec.quantity)) {
        nd_sum_total(stream->multiplier, sum);
        mpz_sub(stream->value, stream->multiplier, stream->value);
    }
    return remember(stream, value_ring(stream), 0, stream->value);
}

static ndice_status start_at_seeds(nd_stream *stream, const nd_sum *sum, nd_stream_spec spec,
                                   nd_progress *progress)
{
    spec.first--;
    const size_t length = nd_stream_seeds(sum, spec).length;
    mpz_t *counts = nd_cells_new(length);
    const ndice_status status =
        counts ? plant(stream, counts, sum, spec, progress) : NDICE_ERROR_MEMORY;
    nd_cells_free(counts, length);
    return status;
}

static ndice_status start(nd_stream *stream, const nd_sum *sum, nd_stream_spec spec,
                          nd_progress *progress)
{
    stream->radix = spec.radix;
    stream->fits_words = nd_stream_fits_words(sum, spec.last);
    ND_TRY(nd_recurrence_of(&stream->recurrence, sum, spec.last, spec.quantity));
    ND_TRY(allocate_rings(stream, nd_limbs_capacity(spec.radix, nd_stream_bits(sum, spec))));
    bool seeded = false;
    nd_stream_seek_cost(&seeded, sum, spec);
    ND_TRY(seeded ? start_at_seeds(stream, sum, spec, progress)
                  : start_at_zero(stream, sum, spec.quantity));
    stream->step_ns = nd_stream_step_ns(sum, spec, 0, spec.first);
    ND_TRY(nd_stream_advance(stream, spec.first, progress));
    stream->step_ns = nd_stream_step_ns(sum, spec, spec.first, spec.last);
    return NDICE_OK;
}

ndice_status nd_stream_new(nd_stream **out, const nd_sum *sum, nd_stream_spec spec,
                           nd_progress *progress)
{
    nd_stream *stream = *out = nd_allocate(1, sizeof *stream);
    if (!stream)
        return NDICE_ERROR_MEMORY;
    mpz_inits(stream->multiplier, stream->value, NULL);
    const ndice_status status = start(stream, sum, spec, progress);
    if (status != NDICE_OK) {
        nd_stream_free(stream);
        *out = NULL;
    }
    return status;
}

void nd_stream_free(nd_stream *stream)
{
    if (!stream)
        return;
    nd_recurrence_release(&stream->recurrence);
    mpz_clears(stream->multiplier, stream->value, NULL);
    free(stream->rings);
    free(stream->slots);
    free(stream->storage);
    free(stream->multipliers);
    free(stream->terms);
    free(stream);
}
