/* Proved bounds on the chance of an event of a draw, from the generating function of its coins.
 *
 * Time is O(precision^2) values of that, each of O(faces) short products. A deck of few faces that
 * lie far apart needs more values.
 */
#ifndef ND_ENCLOSE_DRAW_H
#define ND_ENCLOSE_DRAW_H

#include "base/progress.h"
#include "enclose/coins.h"
#include "number/interval.h"

/* `total` is the number of hands. */
ndice_status nd_enclose_draw(nd_interval *chance, const nd_coins *coins, const mpz_t total,
                             nd_progress *progress);
nd_cost nd_enclose_draw_cost(const nd_coins *coins);

#endif
