/* An exploding die's faces in two parts: those that roll again, and those that stop. */
#ifndef ND_DIST_SPLIT_DIE_H
#define ND_DIST_SPLIT_DIE_H

#include "dist/bound.h"

/* The faces are scores if the explosion is counted. `stopping` may be empty if it is capped. */
typedef struct {
    nd_poly exploding;
    nd_poly stopping;
    mpz_t total;
} nd_split_die;

/* For an ND_CAPPED or an ND_ENDLESS. It must be cleared even after a failure. */
ndice_status nd_split_exploding(nd_split_die *out, const nd_vertex *explosion,
                                nd_evaluator *evaluator);
void nd_split_die_clear(nd_split_die *die);

/* The bound of what one roll of the die adds, and of what one that explodes does. */
typedef struct {
    nd_bound roll;
    nd_range exploding;
    double exploding_faces;
    double exploding_share; /* the chance, or a guess by the number of faces */
} nd_split_bound;

nd_split_bound nd_bound_split(const nd_vertex *explosion, nd_estimator *estimator);

/* For a reroll or an explosion that nothing sets off. */
ndice_status nd_refuse_no_match(const nd_vertex *vertex, const char *action,
                                nd_evaluator *evaluator);

#endif
