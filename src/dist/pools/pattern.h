/* A pool of like fair dice, of which only the largest set or only the longest straight is read. Its
 * classes are counted by formulas, with no walk. */
#ifndef ND_DIST_POOLS_PATTERN_H
#define ND_DIST_POOLS_PATTERN_H

#include "dist/pools/walk.h"

/* That one look, if an ND_POOL_LET is such; or NULL. */
const nd_vertex *nd_sole_pattern(const nd_vertex *let);

nd_cost nd_pattern_cost(const nd_vertex *look, double dice, double faces, double bits);

/* As nd_walk_classes, for the job of such a let, if it has any dice. */
ndice_status nd_pattern_classes(const nd_vertex *look, const nd_walk_job *job,
                                nd_evaluator *evaluator);

#endif
