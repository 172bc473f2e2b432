/* A stream's rows kept in one allocation, with no copy for the mirrored half of a symmetric table.
 * With threads, each takes a stretch of the table and seeks its own start. */
#ifndef ND_POLY_SLAB_TABLE_H
#define ND_POLY_SLAB_TABLE_H

#include "poly/stream.h"

/* The rows with k <= last, of which there are at most `rows`. */
ndice_status nd_slab_table(nd_poly *out, const nd_sum *sum, uint64_t last, double rows,
                           nd_progress *progress);
nd_cost nd_slab_table_cost(const nd_sum *sum, uint64_t last, double rows);

#endif
