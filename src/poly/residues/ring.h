/* Dense polynomials modulo a word.
 *
 * The same calls price a job and do it. A ring with no meter only adds up the cost, and its
 * polynomials have lengths but no words. After a failure every ring goes on in that way, so a
 * method checks the status once, at its end.
 */
#ifndef ND_POLY_RESIDUES_RING_H
#define ND_POLY_RESIDUES_RING_H

#include "base/progress.h"
#include "number/modular.h"
#include "poly/support.h"

/* Set the first three, and zero the rest. */
typedef struct {
    nd_modulus modulus;
    nd_progress *progress; /* NULL to price */
    double budget_ns;      /* pricing stops with NDICE_ERROR_LIMIT beyond this */
    ndice_status status;
    nd_cost cost;
    double bytes_held;
} nd_ring;

typedef struct {
    uint64_t *at; /* the coefficients, lowest first; all beyond the length are 0 */
    uint64_t length;
    double terms; /* at most so many are not 0 */
} nd_words;

/* Counts some work, and says whether it is really to be done. */
bool nd_ring_work(nd_ring *ring, double nanoseconds);

/* The same for memory, which is released by a negative figure. */
bool nd_ring_hold(nd_ring *ring, double bytes);

/* All 0, and at least one. */
nd_words nd_words_new(nd_ring *ring, uint64_t length);
void nd_words_free(nd_ring *ring, nd_words words);

/* Frees the polynomial, and puts another in its place. */
void nd_words_replace(nd_ring *ring, nd_words *words, nd_words replacement);

nd_words nd_words_one(nd_ring *ring);

/* The coefficients of the product from window.first, as far as window.last or its degree. */
nd_words nd_words_multiply(nd_ring *ring, nd_words a, nd_words b, nd_stretch window);

/* These go as far as t^last. The first has the die's weights, and the last is f(t^step). */
nd_words nd_words_of_die(nd_ring *ring, const nd_die *die, uint64_t last);
nd_words nd_words_power(nd_ring *ring, nd_words base, uint64_t exponent, uint64_t last);
nd_words nd_words_spread(nd_ring *ring, nd_words f, uint64_t step, uint64_t last);

/* Adds a multiple of a polynomial that is no longer. */
void nd_words_add_multiple(nd_ring *ring, nd_words *sum, nd_words term, uint64_t multiplier);

/* The product of `count` polynomials as far as t^last, by a balanced tree. */
typedef struct {
    nd_words (*make)(nd_ring *ring, size_t index, const void *data);
    const void *data;
    uint64_t last;
} nd_leaves;

nd_words nd_words_product(nd_ring *ring, const nd_leaves *leaves, size_t first, size_t count);

#endif
