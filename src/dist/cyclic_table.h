/* The remainders of a sum, which may be vast or endless, without its table. */
#ifndef ND_DIST_CYCLIC_TABLE_H
#define ND_DIST_CYCLIC_TABLE_H

#include "dist/bound.h"

/* The table of the vertex modulo m >= 1, with the total of its own table if it is not endless. An
 * endless part must be a term of the sum, or have a greatest outcome. */
ndice_status nd_evaluate_cyclic(ndice_dist *out, const nd_vertex *vertex, int64_t m,
                                nd_evaluator *evaluator);

/* The bits of that total, and the cost of one visit beyond that of the terms. */
double nd_cyclic_table_bits(const nd_bound *terms, double m);
nd_cost nd_cyclic_table_cost(const nd_bound *terms, const nd_vertex *vertex, double m);

#endif
