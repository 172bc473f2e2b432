/* The counts of the sum of a draw that has a deck, and outcomes within the limit. */
#ifndef ND_POLY_DRAW_H
#define ND_POLY_DRAW_H

#include "poly/hands.h"

ndice_status nd_draw_table(nd_poly *out, const nd_draw *draw, nd_progress *progress);
nd_cost nd_draw_table_cost(const nd_draw *draw);

/* The ways for k to lie in first..last, within 0..span, given the total. */
ndice_status nd_draw_count(mpz_t count, const nd_draw *draw, int64_t first, int64_t last,
                           const mpz_t total, nd_progress *progress);
nd_cost nd_draw_count_cost(const nd_draw *draw, int64_t first, int64_t last);

#endif
