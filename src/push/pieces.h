/* What a few events tell of a finite roll that has an outline: all its chances, without a table.
 * Each call takes a closed vertex that has no error, and may give NDICE_ERROR_NO_METHOD. */
#ifndef ND_PUSH_PIECES_H
#define ND_PUSH_PIECES_H

#include "push/event.h"

/* What the events cost, at that precision. NDICE_ERROR_LIMIT past the tally's budget. */
ndice_status nd_cost_pieces(nd_push_tally *tally, nd_push *push, const nd_vertex *roll,
                            size_t precision);

/* Adds the roll's moments to `sums`. */
ndice_status nd_moments_by_pieces(nd_series *sums, nd_push *push, const nd_vertex *roll);

/* The least of the likeliest outcomes. */
ndice_status nd_mode_by_pieces(int64_t *mode, nd_push *push, const nd_vertex *roll);

/* A die with the roll's chances, if those are level between the knots and the events fit the
 * budget; or else the roll. NULL if memory ran out. */
const nd_vertex *nd_die_by_pieces(nd_push *push, const nd_vertex *roll, double budget_ns);

/* For a roll of few outcomes: a die that can be coupled with it so that they differ with a chance
 * below 2^-bits. Each of its faces is one of the roll's outcomes. */
ndice_status nd_rounded_die(const nd_vertex **die, nd_push *push, const nd_vertex *roll,
                            size_t bits);

#endif
