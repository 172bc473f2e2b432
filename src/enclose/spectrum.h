/* The values of F at z = e^(-rate + 2 pi i j / order) that are not negligible.
 *
 * With phi one die's characteristic function, let G^2 be the sum over the dice of 1 - |phi|^2. Then
 * |F(z)| <= F(|z|) e^(-G^2 / 2), and G changes no faster than the standard deviation times the
 * angle. So one large G rules out a whole arc, and of billions of j only a few dozen are visited.
 */
#ifndef ND_ENCLOSE_SPECTRUM_H
#define ND_ENCLOSE_SPECTRUM_H

#include "base/progress.h"
#include "enclose/generating.h"

typedef struct {
    const nd_sum *sum;
    nd_tilt tilt;
    double deviation; /* at least that of the tilted K */
    uint64_t order;   /* odd */
    double bits;      /* a value left out is at most 2^-bits F(|z|) */
    size_t precision;
} nd_spectrum;

typedef ndice_status (*nd_spectrum_fn)(uint64_t j, const nd_ball *z, nd_ball *value, void *data);

/* For each such j from 0 to order / 2, ascending. The others are their conjugates. */
ndice_status nd_visit_spectrum(const nd_spectrum *spectrum, nd_spectrum_fn visit, void *data,
                               nd_progress *progress);

/* The time of one value. */
double nd_spectrum_value_ns(const nd_sum *sum, double precision);

#endif
