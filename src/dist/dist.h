/* A whole distribution.
 *
 * That of an endless explosion is open: its last row is the remainder, the ways to roll that
 * outcome or any above it. An operation treats it as a row like the others, works out the least
 * result that it could have made wrong, and folds everything from there into the new remainder.
 */
#ifndef ND_DIST_DIST_H
#define ND_DIST_DIST_H

#include "base/progress.h"
#include "poly/sum.h"
#include "poly/tally.h"

struct ndice_dist {
    nd_poly rows;
    mpz_t total;
    bool is_open;
    /* Only in a finished table: */
    bool hides_counts;
    mpz_t primes; /* every prime of the total divides it */
};

/* No rows, and a total of 1. */
void nd_dist_init(ndice_dist *dist);
void nd_dist_clear(ndice_dist *dist);
void nd_dist_swap(ndice_dist *a, ndice_dist *b);

/* Gives a distribution with no rows a single one, of all its total. */
ndice_status nd_dist_set_constant(ndice_dist *dist, int64_t outcome);

static inline int64_t nd_dist_lowest(const ndice_dist *dist)
{
    return dist->rows.outcomes[0];
}

static inline int64_t nd_dist_highest(const ndice_dist *dist)
{
    return dist->rows.outcomes[dist->rows.length - 1];
}

/* The least outcome whose ways are not known; INT64_MAX if all are. */
static inline int64_t nd_dist_unknown_from(const ndice_dist *dist)
{
    return dist->is_open ? nd_dist_highest(dist) : INT64_MAX;
}

/* Makes all that the rows below `unknown_from` lack of the total a remainder. With nothing lacking,
 * the distribution is closed. The rows from there on may be missing or wrong. */
ndice_status nd_dist_fold(ndice_dist *dist, nd_int128 unknown_from);

/* Divides the counts and the total by their gcd. */
ndice_status nd_dist_normalise(ndice_dist *dist, nd_progress *progress);

/* Takes the tally's rows and folds them, unless `status` is a failure. It releases the tally. */
ndice_status nd_dist_from_tally(ndice_dist *dist, nd_tally *tally, nd_int128 unknown_from,
                                ndice_status status);

/* Into a new distribution, with each outcome times the multiplier, plus the offset modulo 2^64. */
ndice_status nd_dist_copy(ndice_dist *out, const ndice_dist *dist, uint64_t offset,
                          nd_multiplier multiplier);

/* The memory that it holds, and that a copy would. Both are whole numbers. */
double nd_dist_bytes(const ndice_dist *dist);
double nd_dist_copy_bytes(const ndice_dist *dist);

nd_extent nd_dist_extent(const ndice_dist *dist);

#endif
