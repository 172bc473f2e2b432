/* Events far out in the tail of endless dice, at a cost that hardly grows with the distance. */
#ifndef ND_PUSH_FAR_H
#define ND_PUSH_FAR_H

#include "push/event.h"

/* For an ND_ENDLESS of one die, which explodes on its highest face. */
nd_rule nd_one_explosion_rule;

/* Bounds of relative accuracy for a sum or a comparison of opposed endless dice, which has no error
 * and whose hull leaves the event open. NDICE_ERROR_NO_METHOD for any other roll. */
nd_rule nd_far_chance;

#endif
