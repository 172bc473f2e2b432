/* A table of counts as planes of digits: plane p holds digit p of every count, one to a word.
 *
 * Multiplying by a polynomial is linear, so each plane can take it alone, with no carries, for as
 * long as its words have bits to spare. That is a round, and it ends by carrying into the next
 * plane. A pass takes a few rounds on one plane, a tile at a time, before it turns to the next.
 */
#ifndef ND_POLY_PLANES_H
#define ND_POLY_PLANES_H

#include "base/progress.h"
#include "number/plane_kernel.h"
#include "poly/poly.h"

enum {
    ND_MAX_ROUNDS = 6 /* in a pass */
};

/* (the sum of multiplier * t^offset) / (1 - t^step), where a step of 0 is no divisor. The offsets
 * ascend. A filter with no terms ends a round.
 *
 * The product of a round's filters is a polynomial with a constant term and no negative
 * coefficient, whose total is at most 2^(64 - digit_bits). Each filter alone may be anything. */
typedef struct {
    const nd_plane_term *terms;
    size_t term_count;
    size_t step;
} nd_filter;

typedef struct {
    const nd_filter *filters; /* whole rounds */
    size_t filter_count;
    size_t length;   /* of the table afterwards, at least as before */
    uint64_t degree; /* before: past its length, a table is its mirror image up to here, then 0 */
    double word_ns;  /* to be reported for each word of each plane */
} nd_pass;

typedef struct nd_planes nd_planes;

typedef struct {
    size_t length;       /* the most counts */
    double bits;         /* that none of them passes */
    unsigned digit_bits; /* 32 to 63 */
    size_t reach;        /* no pass's last offsets and steps add up to more */
    size_t terms;        /* the most in one pass */
} nd_planes_size;

/* The table starts as one count, which is positive. NULL if memory ran out. */
nd_planes *nd_planes_new(nd_planes_size size, const mpz_t first_count);
void nd_planes_free(nd_planes *planes);

ndice_status nd_planes_filter(nd_planes *planes, const nd_pass *pass, nd_progress *progress);

/* The counts that are not 0, by k, in a slab. */
ndice_status nd_planes_to_poly(nd_poly *out, const nd_planes *planes, nd_progress *progress);

/* For the planes and the table made from them. */
double nd_planes_bytes(double length, double bits, unsigned digit_bits, double reach, double terms);

#endif
