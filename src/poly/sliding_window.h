/* The convolution DP: add one die at a time, in place, on one mpz_t array.
 *
 * A run of faces a..b of weight w is w (t^a - t^(b+1)) / (1 - t), so a fair die costs two additions
 * a cell whatever its sides. While the dice are symmetric, only the lower half is computed.
 *
 * Time O(dice * degree) additions, memory degree + 1 counts.
 */
#ifndef ND_POLY_SLIDING_WINDOW_H
#define ND_POLY_SLIDING_WINDOW_H

#include "base/progress.h"
#include "poly/sum.h"
#include "poly/tuning.h"

/* The rows with k <= last. */
ndice_status nd_sliding_window(nd_poly *out, const nd_sum *sum, uint64_t last,
                               nd_progress *progress);
nd_cost nd_sliding_window_cost(const nd_sum *sum, uint64_t last);

/* The DP's step: multiplies cells[0..length) by one die of the factor, dropping what passes the
 * end. The die's lowest face need not be 0. */
void nd_slide_die(mpz_t *cells, size_t length, const nd_factor *factor, mpz_t scratch);

/* The additions that this step makes for each cell. */
double nd_slide_additions(const nd_die *die);

/* Zeroed cells, or NULL; and their release. */
mpz_t *nd_cells_new(size_t length);
void nd_cells_free(mpz_t *cells, size_t length);

#endif
