/* The statistics that are outcomes, for a roll whose table is out of reach. Each is proved, or else
 * refused. */
#ifndef ND_PUSH_OUTCOMES_H
#define ND_PUSH_OUTCOMES_H

#include "push/push.h"

/* The least or the greatest outcome, or an infinite end. */
ndice_status nd_push_end(nd_int128 *end, nd_push *push, const nd_vertex *roll, bool greatest);

/* The least x with P(X <= x) >= limit; or if `upper`, with P(X > x) <= limit. 0 < limit < 1. */
ndice_status nd_push_quantile(int64_t *x, nd_push *push, const nd_vertex *roll, const mpq_t limit,
                              bool upper);

/* The least x with P(X > x) < remainder, where an endless roll's rows end. */
ndice_status nd_push_last_row(int64_t *x, nd_push *push, const nd_vertex *roll,
                              const mpq_t remainder);

/* The least of the likeliest outcomes of a roll with endless dice, or with few outcomes. */
ndice_status nd_push_mode(int64_t *mode, nd_push *push, const nd_vertex *roll);

#endif
