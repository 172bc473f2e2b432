/* The sums of the hands of a deck, by their number of cards.
 *
 * Each table is moved down so that its least outcome is 0. Its span must fit int64_t.
 */
#ifndef ND_POLY_HANDS_H
#define ND_POLY_HANDS_H

#include "base/progress.h"
#include "poly/deck.h"
#include "poly/poly.h"
#include "poly/tuning.h"

/* out[j - fewest] is the coefficient of x^j in the product of (1 + x t^face)^copies, for j up to
 * most <= cards. It takes the cheaper of dense arrays and tallies. */
ndice_status nd_hands(nd_poly *out, const nd_die *deck, uint64_t fewest, uint64_t most,
                      nd_progress *progress);
nd_cost nd_hands_cost(nd_hands_extent hands);

/* The rows 0..last for n of the cards 0..n+m-1, one of each: the Gaussian binomial, which is the
 * product of (1 - t^(m+i)) / (1 - t^i) for i = 1..n. Time O(n last) additions. */
ndice_status nd_gaussian_binomial(nd_poly *out, uint64_t n, uint64_t m, uint64_t last,
                                  nd_progress *progress);
nd_cost nd_gaussian_binomial_cost(double n, double m, double last);

#endif
