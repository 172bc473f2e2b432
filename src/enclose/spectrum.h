/* The values of F at z = e^(-rate + 2 pi i j / order) that are not negligible.
 *
 * With phi one die's characteristic function, let G^2 be the sum over some of the dice of
 * 1 - |phi|^2. Then |F(z)| <= F(|z|) e^(-G^2 / 2), and from each j to the next G changes by no more
 * than its value at j = 1. So one large G rules out a whole arc, and of billions of j only a few
 * dozen are visited.
 */
#ifndef ND_ENCLOSE_SPECTRUM_H
#define ND_ENCLOSE_SPECTRUM_H

#include "base/progress.h"
#include "enclose/generating.h"

typedef struct {
    const nd_sum *sum;
    nd_tilt tilt;
    uint64_t order;  /* odd */
    uint64_t window; /* each value is multiplied by 1 + z + ... + z^(window - 1) */
    double bits;     /* a value of F left out is at most 2^-bits F(|z|) */
    size_t precision;
    bool in_words; /* the values are then no better than a batch's, whatever the precision */
} nd_spectrum;

/* It may spoil the value. */
typedef ndice_status (*nd_spectrum_fn)(uint64_t j, nd_ball *value, void *data);

/* For each such j from 0 to order / 2, in no set order. The others are their conjugates. */
ndice_status nd_visit_spectrum(const nd_spectrum *spectrum, nd_spectrum_fn visit, void *data,
                               nd_progress *progress);

/* The narrowest dice rule out the longest arcs, so no more are used once G is so many times what
 * makes a value negligible. */
#define ND_ENOUGH_LOSS 1.25

/* The time of one root of unity. */
#define ND_ROOT_NS 3000.0

/* The time of one value in balls. */
double nd_spectrum_value_ns(const nd_sum *sum, double precision);

#endif
