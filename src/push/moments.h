/* The cumulants of a roll: the mean, the variance, and those behind skewness and kurtosis.
 *
 * Sums, products, mixtures and explosions have them from those of their operands. Only other
 * operations are worked out, by a few events or as tables.
 */
#ifndef ND_PUSH_MOMENTS_H
#define ND_PUSH_MOMENTS_H

#include "push/push.h"
#include "push/series.h"

/* Up to the order of `out`. With ND_UNROUNDED, NDICE_ERROR_NO_METHOD if they depend on the tail of
 * endless dice, or on chances that only bounds can give quickly. Otherwise the order is at most 4,
 * and each is within 2^-bits of the truth. */
ndice_status nd_push_cumulants(nd_series *out, nd_push *push, const nd_vertex *roll, size_t bits);

/* Those of a settled sum, into a series of zeros. */
ndice_status nd_sum_cumulants(nd_series *out, nd_push *push, const nd_sum *sum);

/* The same for a roll that is known to be a finite sum of dice, without first pricing its table. */
ndice_status nd_plain_cumulants(nd_series *out, nd_push *push, const nd_vertex *roll);

#endif
