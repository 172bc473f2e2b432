/* What a draw has without its table: its ends, its events, its total and its first cumulants. */
#ifndef ND_PUSH_DRAW_H
#define ND_PUSH_DRAW_H

#include "push/event.h"

nd_hull nd_hull_of_draw(nd_push *push, const nd_vertex *roll, nd_hull card, nd_hull drawn);

/* The others take a closed vertex. */

nd_rule nd_draw_rule;

/* With a NULL total, it only finds the draw's errors. */
ndice_status nd_total_of_draw(mpz_t total, nd_push *push, const nd_vertex *roll);

/* From those of one card, in place, up to an order of at most this. */
enum {
    ND_DRAW_CUMULANTS = 4
};
ndice_status nd_cumulants_of_draw(nd_series *cumulants, nd_push *push, const nd_vertex *roll);

#endif
