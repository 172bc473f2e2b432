/* A number of like dice, where that number may be the remainder of an endless roll. */
#ifndef ND_DIST_OPERATIONS_COPIES_H
#define ND_DIST_OPERATIONS_COPIES_H

#include "dist/evaluator.h"

typedef struct {
    int64_t least;
    bool is_open; /* it may be any number from there up */
} nd_dice_count;

/* The second operand of the vertex, which is checked. */
ndice_status nd_count_dice(nd_dice_count *count, const nd_vertex *vertex, nd_evaluator *evaluator);

/* The sum of an open number of dice, each at least `lowest`, is all remainder. */
ndice_status nd_open_copies(ndice_dist *out, nd_dice_count count, int64_t lowest,
                            const nd_vertex *vertex, nd_evaluator *evaluator);

#endif
