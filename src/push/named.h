/* The rolls that are one hypergeom, nbinom or draw, times a constant and plus another. */
#ifndef ND_PUSH_NAMED_H
#define ND_PUSH_NAMED_H

#include "push/facts.h"

/* Whether it has the form of one. Its arguments may still be wrong. */
bool nd_is_named(const nd_vertex *roll);

/* The others take such a roll, if it is closed and has no error. */

/* The least of the likeliest outcomes, or the greatest. It may lie beyond 2^62.
 * NDICE_ERROR_NO_METHOD, with no message, if no formula gives it. */
ndice_status nd_named_mode(nd_int128 *mode, nd_push *push, const nd_vertex *roll, bool greatest);

ndice_status nd_named_moments(nd_rough_moments *out, nd_push *push, const nd_vertex *roll);

/* About where the lower or the upper tail is `chance`. */
double nd_rough_quantile(nd_rough_moments moments, double chance, bool upper);

#endif
