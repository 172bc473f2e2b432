/* The parts of a finite roll that have few outcomes, a table past the limits, and long chances. */
#ifndef ND_PUSH_DEAR_H
#define ND_PUSH_DEAR_H

#include "push/event.h"

typedef enum {
    ND_BY_TABLE,
    ND_BY_EXACT_EVENTS,
    ND_BY_ROUNDED_EVENTS /* the roll is such a part */
} nd_moment_route;

/* The best way to all the chances of a closed vertex that has no error. */
ndice_status nd_choose_moment_route(nd_moment_route *route, nd_push *push, const nd_vertex *roll);

/* The roll with each such part made a die, so that its first four cumulants move by less than
 * 2^-bits. It is the roll itself if there is none. */
ndice_status nd_round_dear_parts(const nd_vertex **out, nd_push *push, const nd_vertex *roll,
                                 size_t bits);

#endif
