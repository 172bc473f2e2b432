/* The methods for a sum's counts modulo a word. The formulas are in docs/algorithms.md.
 *
 * Each returns the values from window.first on, without the sum's scale, and may leave out 0s at
 * the end. One that cannot do the job sets the ring's status to NDICE_ERROR_NO_METHOD.
 */
#ifndef ND_POLY_RESIDUES_METHODS_H
#define ND_POLY_RESIDUES_METHODS_H

#include "poly/residues/ring.h"

typedef struct {
    const nd_sum *sum;
    nd_stretch window;
    bool is_cumulative; /* the value at k is the ways that K <= k */
} nd_residue_job;

typedef nd_words (*nd_residue_method)(nd_ring *ring, const nd_residue_job *job);

/* With k = window.last: */

/* Time O(k taps), and no table below the window. For an odd prime power, or primes all above k. */
nd_words nd_residues_by_recurrence(nd_ring *ring, const nd_residue_job *job);

/* Time O(log k) products of degree p e widths, beyond the window's own. For a prime power p^e. */
nd_words nd_residues_by_digits(nd_ring *ring, const nd_residue_job *job);

/* Time O(k log k) for each level of a tree of products. For any job. */
nd_words nd_residues_by_products(nd_ring *ring, const nd_residue_job *job);

/* Time O(k dice). For fair dice. */
nd_words nd_residues_by_sliding(nd_ring *ring, const nd_residue_job *job);

/* The count of K = 0, without the scale. */
uint64_t nd_first_residue(const nd_sum *sum, uint64_t modulus);

static inline nd_words nd_no_residues(nd_ring *ring)
{
    ring->status = NDICE_ERROR_NO_METHOD;
    return nd_words_new(ring, 1);
}

#endif
