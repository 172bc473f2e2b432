/* Sampling from an urn: hypergeom, which counts the marked items in a fixed number of draws, and
 * nbinom, which is inverse sampling. That puts items back, stops at the r-th marked one and counts
 * the others, so it is at most k just when r + k draws hold r marked items or more.
 *
 * In both, the chances of neighbouring outcomes have a ratio of short integers.
 */
#ifndef ND_POLY_SAMPLING_H
#define ND_POLY_SAMPLING_H

#include "poly/support.h"
#include "poly/urn.h"

typedef struct {
    nd_urn urn;
    bool is_inverse; /* then `urn.drawn` is r, which is at least 1 */
    int64_t shift;   /* the roll is this plus k; at most 2^62 either way */
} nd_sampling;

/* The last k of inverse sampling, and of its upper tails. Any other is below 2^64 - r. */
#define ND_NO_END UINT64_MAX

nd_stretch nd_sampling_outcomes(const nd_sampling *sampling);
/* The roll's outcome, or INT64_MAX if that is greater. */
int64_t nd_sampling_outcome(const nd_sampling *sampling, uint64_t k);
/* The k of the outcomes at_least..at_most, where INT64_MAX stands for no end. False if none. */
bool nd_sampling_window(nd_stretch *window, const nd_sampling *sampling, int64_t at_least,
                        int64_t at_most);
bool nd_sampling_is_certain(const nd_sampling *sampling, nd_stretch window);
/* Whether symmetry gives the window a chance of 1/2. */
bool nd_sampling_is_half(const nd_sampling *sampling, nd_stretch window);
/* The least of the likeliest outcomes, or ND_NO_END if that is past a word. */
uint64_t nd_sampling_mode(const nd_sampling *sampling);

/* For a sampling with two outcomes or more. Its members may be infinite. */
nd_rough_moments nd_sampling_moments(const nd_sampling *sampling);

/* The same chances over the shortest total: the marked items and the drawn ones can swap roles. */
nd_sampling nd_sampling_shortest(const nd_sampling *sampling);

/* A tail as one of an urn: the chance that it gives `first` or more. */
typedef struct {
    nd_urn urn;
    uint64_t first;
} nd_urn_tail;

/* For X >= k if `upper`, and else for X <= k. It must be neither impossible nor certain. */
nd_urn_tail nd_sampling_tail(const nd_sampling *sampling, uint64_t k, bool upper);

/* P(k + 1) / P(k) = rise / fall, for two outcomes that can occur. */
void nd_sampling_ratio(mpz_t rise, mpz_t fall, const nd_sampling *sampling, uint64_t k);

/* ---- Counts. Those of inverse sampling are over a total that grows with the window. ---- */

/* At least log2 of the window's total. */
double nd_sampling_bits(const nd_sampling *sampling, nd_stretch window);
void nd_sampling_total(mpz_t total, const nd_sampling *sampling, nd_stretch window);
nd_cost nd_sampling_total_cost(const nd_sampling *sampling, nd_stretch window);

/* For a window that is neither impossible nor certain, given its total. */
ndice_status nd_sampling_count(mpz_t count, const nd_sampling *sampling, nd_stretch window,
                               const mpz_t total, nd_progress *progress);
nd_cost nd_sampling_count_cost(const nd_sampling *sampling, nd_stretch window);

/* The counts of X = k, X <= k or X > k, for one k after another. Each step takes time O(L). */
typedef struct {
    ndice_quantity quantity; /* any but NDICE_QUANTITY_AT_LEAST */
    uint64_t k;
    mpz_t term;
    mpz_t tail;
    mpz_t factor;
} nd_sampling_stream;

void nd_sampling_stream_init(nd_sampling_stream *stream, ndice_quantity quantity);
void nd_sampling_stream_clear(nd_sampling_stream *stream);

/* A tail is seeded at any outcome but the last. `k` is ND_NO_END until then. */
ndice_status nd_sampling_seed(nd_sampling_stream *stream, const nd_sampling *sampling, uint64_t k,
                              nd_progress *progress);
nd_cost nd_sampling_seed_cost(const nd_sampling *sampling, ndice_quantity quantity, uint64_t k);
void nd_sampling_step(nd_sampling_stream *stream, const nd_sampling *sampling);
double nd_sampling_step_ns(const nd_sampling *sampling, uint64_t k);

static inline mpz_srcptr nd_sampling_stream_count(const nd_sampling_stream *stream)
{
    return stream->quantity == NDICE_QUANTITY_PMF ? stream->term : stream->tail;
}

#endif
