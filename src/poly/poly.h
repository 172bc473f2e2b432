/* Counts as a polynomial: the ways to roll x are the coefficient of t^x.
 *
 * Only the outcomes that occur are stored, so gaps cost nothing. Throughout this folder, a function
 * that builds a polynomial takes an empty one, and leaves it to be released even after a failure.
 */
#ifndef ND_POLY_POLY_H
#define ND_POLY_POLY_H

#include "poly/die.h"

/* {0} is empty. */
typedef struct {
    size_t length;
    size_t capacity;
    int64_t *outcomes; /* ascending */
    mpz_t *counts;     /* positive */
    mp_limb_t *slab;   /* if set, the counts are read-only views into it, and may share limbs */
} nd_poly;

/* What an estimate knows of a polynomial. Each figure is an upper bound. */
typedef struct {
    double rows;
    double span; /* from the least outcome to the greatest, in strides */
    double bits; /* of the sum of the counts */
} nd_extent;

ndice_status nd_poly_reserve(nd_poly *poly, size_t length);

/* Adds a last row, unless the count is 0. Its limbs are taken, and the count is left 0. */
ndice_status nd_poly_append(nd_poly *poly, int64_t outcome, mpz_t count);

/* One row for each face, at step * face. */
ndice_status nd_poly_from_die(nd_poly *out, const nd_die *die, uint64_t step);

/* The outcomes from 0, for counts that lie `width` limbs apart. It takes the slab, even if it
 * fails.
 */
ndice_status nd_poly_from_slab(nd_poly *out, mp_limb_t *slab, size_t rows, size_t width);

/* The reverse of nd_poly_from_die, with step 1, into a die with no faces. */
ndice_status nd_die_from_poly(nd_die *out, const nd_poly *poly);

/* Drops the rows from this one on. */
void nd_poly_truncate(nd_poly *poly, size_t length);

/* Gives each count limbs of its own, so that it can be changed. */
void nd_poly_own(nd_poly *poly);

void nd_poly_release(nd_poly *poly);

/* Releases `poly`, and moves `replacement` into it. */
void nd_poly_replace(nd_poly *poly, nd_poly *replacement);

/* The first row whose outcome is at least this, or the length. Time O(log length). */
size_t nd_poly_find(const nd_poly *poly, int64_t outcome);

/* The sum of the counts of the outcomes low..high. */
void nd_poly_count_between(mpz_t count, const nd_poly *poly, int64_t low, int64_t high);

/* The gcd of the gaps between outcomes; 0 for a single row. */
uint64_t nd_poly_stride(const nd_poly *poly);

/* Moves each outcome k >= 0 to offset + stride * k. */
void nd_poly_place(nd_poly *poly, int64_t offset, uint64_t stride);

/* Moves each outcome k to degree - k. */
void nd_poly_reverse(nd_poly *poly, int64_t degree);

/* Completes a table that is symmetric about degree / 2, from its rows up to there. */
ndice_status nd_poly_mirror(nd_poly *poly, uint64_t degree);

#endif
