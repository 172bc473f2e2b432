/* The definition: visit every roll. Time is the product of the dice's numbers of faces. */
#ifndef ND_POLY_ENUMERATE_H
#define ND_POLY_ENUMERATE_H

#include "base/progress.h"
#include "poly/sum.h"
#include "poly/tuning.h"

ndice_status nd_enumerate(nd_poly *out, const nd_sum *sum, nd_progress *progress);
nd_cost nd_enumerate_cost(const nd_sum *sum, double rows);

#endif
