/* The convolution DP on planes of digits, for dice whose weights add up to less than 2^32.
 *
 * A die is a filter: its faces, or if they fall in few runs, the runs' ends over 1 - t^step. While
 * the dice are symmetric, only the lower half is computed.
 *
 * Time O(dice * degree * bits) in vector additions, memory a little over two tables.
 */
#ifndef ND_POLY_PLANE_TABLE_H
#define ND_POLY_PLANE_TABLE_H

#include "base/progress.h"
#include "poly/sum.h"
#include "poly/tuning.h"

/* The rows with k <= last, in a slab. The cost must be possible. */
ndice_status nd_plane_table(nd_poly *out, const nd_sum *sum, uint64_t last, nd_progress *progress);
nd_cost nd_plane_table_cost(const nd_sum *sum, uint64_t last);

#endif
