/* What a keep shares with the sum of endless dice. */
#ifndef ND_DIST_OPERATIONS_ENDLESS_H
#define ND_DIST_OPERATIONS_ENDLESS_H

#include "dist/split_die.h"

/* Where the sum of some of the dice that are rolled lies, but for a chance of 2^-cut_bits. */
nd_range nd_cut_range(const nd_split_bound *die, double rolled, nd_range kept,
                      const nd_estimator *estimator);

#endif
