/* Gathers counts by outcome, in any order. Expected time O(1) for each look-up. */
#ifndef ND_POLY_TALLY_H
#define ND_POLY_TALLY_H

#include "poly/poly.h"

/* {0} is empty. */
typedef struct {
    nd_poly rows;  /* in order of arrival */
    size_t *slots; /* a hash table of row + 1, at most half full */
    unsigned slot_bits;
    bool failed;
} nd_tally;

/* Beyond the finished table, for each of its rows. */
#define ND_TALLY_ROW_BYTES 72.0

/* The outcome's count, 0 at first, to be added to before the next call. NULL if memory ran out,
 * which nd_tally_finish then reports. */
mpz_ptr nd_tally_at(nd_tally *tally, int64_t outcome);

/* Adds a * b to the outcome's count. */
void nd_tally_add_product(nd_tally *tally, int64_t outcome, const mpz_t a, const mpz_t b);

void nd_tally_release(nd_tally *tally);

/* Sorts the rows into `out`, without those of count 0, and leaves the tally empty. */
ndice_status nd_tally_finish(nd_poly *out, nd_tally *tally);

#endif
