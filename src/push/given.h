/* The other passes know nothing of rolls that are thrown out, so this one comes before them. */
#ifndef ND_PUSH_GIVEN_H
#define ND_PUSH_GIVEN_H

#include "push/push.h"

/* A roll with no given and the same chances, though not the same total. NDICE_ERROR_NO_METHOD if
 * the chance that some part survives is not known exactly. `out` is set only on success. */
ndice_status nd_without_given(const nd_vertex **out, nd_push *push, const nd_vertex *roll);

#endif
