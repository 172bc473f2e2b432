/* Makes endless dice finite, with a proved bound on what that changes. docs/algorithms.md has the
 * proofs. */
#ifndef ND_PUSH_CUT_H
#define ND_PUSH_CUT_H

#include "push/event.h"

/* A roll without endless dice, which can be coupled with this one so that they differ with a chance
 * below 2^-bits. Each of its outcomes is one of the roll's. */
ndice_status nd_cut(const nd_vertex **cut, nd_push *push, const nd_vertex *roll, size_t bits);

/* The bits of a cut that moves each of the first four cumulants by less than 2^-bits. */
ndice_status nd_bits_for_cumulants(size_t *cut_bits, nd_push *push, const nd_vertex *roll,
                                   size_t bits);

#endif
