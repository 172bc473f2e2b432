/* The deck of a draw, and its sum in normal form. */
#ifndef ND_DIST_OPERATIONS_DRAW_H
#define ND_DIST_OPERATIONS_DRAW_H

#include "dist/evaluator.h"
#include "poly/draw.h"

/* NDICE_ERROR_INPUT, with the place, if the deck lacks the cards, and NDICE_ERROR_LIMIT if it or
 * its sums are too large. The deck of `draw` must be released even then. */
ndice_status nd_draw_of(nd_draw *draw, const nd_vertex *vertex, nd_evaluator *evaluator);

/* Admits and finds C(cards, drawn). */
ndice_status nd_draw_total(mpz_t total, const nd_draw *draw, nd_progress *progress);
nd_cost nd_draw_total_cost(const nd_draw *draw);

#endif
