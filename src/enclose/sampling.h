/* Proved bounds on the chance of an event of hypergeom or nbinom, at any size.
 *
 * One outcome takes a few logarithms of factorials, and a tail a continued fraction more. An event
 * near the last one is reached from it, with a few short products for each outcome between them.
 */
#ifndef ND_ENCLOSE_SAMPLING_H
#define ND_ENCLOSE_SAMPLING_H

#include "number/round.h"
#include "poly/sampling.h"

/* Keeps what one event leaves for the next. One thread at a time. */
typedef struct nd_sampling_encloser nd_sampling_encloser;

/* It borrows the sampling's weights. NULL if memory ran out. */
nd_sampling_encloser *nd_sampling_encloser_new(const nd_sampling *sampling);
void nd_sampling_encloser_free(nd_sampling_encloser *encloser);

/* For a window that is neither impossible nor certain: bounds with a relative width of about
 * 2^-precision, which last until the next call. Below e^(-2^59) the lower one is 0. */
ndice_status nd_enclose_sampling(nd_real *chance, nd_sampling_encloser *encloser, nd_stretch window,
                                 size_t precision, nd_progress *progress);

/* Of one window from nothing, and of each row of a table after its first few. */
nd_cost nd_enclose_sampling_cost(const nd_sampling *sampling, nd_stretch window, size_t precision);
double nd_enclose_sampling_row_ns(bool is_tail, size_t precision);

#endif
