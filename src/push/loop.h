/* What the passes ask of repeated play. */
#ifndef ND_PUSH_LOOP_H
#define ND_PUSH_LOOP_H

#include "dist/play/chain.h"
#include "push/event.h"

/* Of an ND_LAST_STATE or an ND_STEPS; and of an ND_PART, given that of its state. */
nd_hull nd_loop_hull(nd_push *push, const nd_vertex *loop);
nd_hull nd_part_hull(nd_push *push, const nd_vertex *part, nd_hull state);

/* A loop's own errors, with no table. */
ndice_status nd_check_loop(nd_push *push, const nd_vertex *loop);

/* An event far out, of an ND_STEPS with few states. */
nd_rule nd_steps_rule;

/* A closed let of few values, whose name reaches endless steps, as one in which it does not: only
 * closed steps can be cut. Any other roll is left as it is. NULL if memory ran out. */
const nd_vertex *nd_close_steps(nd_push *push, const nd_vertex *roll);

/* Those of an ND_STEPS. `spare` is a series of zeros, of the same order. */
ndice_status nd_steps_moments(nd_series *out, nd_series *spare, nd_push *push,
                              const nd_vertex *steps);

/* A C with (E T^p)^(1/p) <= 2^bits p, for every p >= 1. */
ndice_status nd_steps_norm_bits(double *bits, nd_push *push, const nd_vertex *steps);

/* Forgets what it has learnt of any vertex, once a survey has changed what is known of the loops.
 */
void nd_push_forget_loops(nd_push *push);

#endif
