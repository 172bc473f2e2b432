/* Confirms counts by a route that shares nothing with the methods: the dice's own polynomials,
 * evaluated modulo a prime.
 *
 * The counts c[k] of a window, as the sum of c[k] r^k at a random point r, are compared with the
 * same sum from the dice. For the whole table that is the product of their polynomials at r. For
 * part of it, an exact Fourier sum over the roots of unity picks the window out, in time
 * O(degree) on words. Wrong counts pass with a chance of about degree / 2^62.
 */
#ifndef ND_POLY_CHECK_H
#define ND_POLY_CHECK_H

#include "base/progress.h"
#include "number/limbs.h"
#include "poly/support.h"
#include "poly/tuning.h"

#define ND_CHECK_PRIME (29 * (UINT64_C(1) << 57) + 1)

typedef struct {
    uint64_t point;
    uint64_t k;     /* of the last count */
    uint64_t power; /* point^k */
    uint64_t value;
} nd_fingerprint;

/* Of no counts yet, at a fresh point. */
nd_fingerprint nd_fingerprint_start(void);

/* In ascending k. */
void nd_fingerprint_add(nd_fingerprint *print, uint64_t k, uint64_t count_residue);

/* The sum of c[k] point^k over the window, from the dice. */
ndice_status nd_window_residue(uint64_t *out, const nd_sum *sum, nd_stretch window, uint64_t point,
                               nd_progress *progress);
nd_cost nd_window_residue_cost(const nd_sum *sum, nd_stretch window);

/* NDICE_ERROR_CHECK unless the two agree. */
ndice_status nd_check_residues(uint64_t found, uint64_t expected, ndice_ctx *ctx);

/* For the counts of the window, all in the fingerprint. */
ndice_status nd_check_window(const nd_fingerprint *print, const nd_sum *sum, nd_stretch window,
                             nd_progress *progress);

/* For a whole table by k. */
ndice_status nd_check_table(const nd_poly *table, const nd_sum *sum, nd_progress *progress);

static inline uint64_t nd_residue(const mpz_t value)
{
    return mpz_fdiv_ui(value, ND_CHECK_PRIME);
}

static inline uint64_t nd_residue_add(uint64_t a, uint64_t b)
{
    return a + b >= ND_CHECK_PRIME ? a + b - ND_CHECK_PRIME : a + b;
}

static inline uint64_t nd_residue_subtract(uint64_t a, uint64_t b)
{
    return a >= b ? a - b : a + ND_CHECK_PRIME - b;
}

static inline uint64_t nd_residue_multiply(uint64_t a, uint64_t b)
{
    return (uint64_t)((nd_uint128)a * b % ND_CHECK_PRIME);
}

uint64_t nd_residue_power(uint64_t base, uint64_t exponent);

#endif
