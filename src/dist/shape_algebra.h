/* How the shapes of parts combine, whatever the nodes that they came from. */
#ifndef ND_DIST_SHAPE_ALGEBRA_H
#define ND_DIST_SHAPE_ALGEBRA_H

#include "dist/shape.h"
#include "poly/poly.h"

/* A value with no dice, somewhere in low..high. */
nd_shape nd_shape_number(nd_int128 low, nd_int128 high);

nd_extent nd_shape_extent(const nd_shape *shape);
void nd_shape_cap_rows(nd_shape *shape);

/* Adds what a part brings to the whole, whatever joins them; its cost is paid `times` times. */
void nd_shape_include(nd_shape *whole, const nd_shape *part, nd_cost cost, double times);
void nd_shape_include_table(nd_shape *whole, const nd_shape *part, double times);

void nd_shape_add(nd_shape *sum, const nd_shape *term);
nd_shape nd_shape_copies(nd_shape one, nd_range count);
nd_shape nd_shape_multiple(nd_shape shape, const nd_shape *factor);

/* A branch is worked out for each row of the selector, and the results are mixed. */
nd_shape nd_shape_mixture(const nd_shape *selector, const nd_shape *branch, double branches);

/* Completes an operation, whose table becomes one die of the sum around it. */
nd_shape nd_shape_as_one_die(nd_shape shape, nd_cost work);

/* One product for each row of a table. */
nd_cost nd_sweep_cost(double rows, double bits);

#endif
