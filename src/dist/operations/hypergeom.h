/* The arguments of a hypergeometric vertex. */
#ifndef ND_DIST_OPERATIONS_HYPERGEOM_H
#define ND_DIST_OPERATIONS_HYPERGEOM_H

#include "dist/evaluator.h"
#include "poly/urn.h"

/* NDICE_ERROR_INPUT, with the place, if there is no such urn. */
ndice_status nd_urn_of(nd_urn *urn, const nd_vertex *hypergeom, nd_evaluator *evaluator);

#endif
