/* The vertices that are a hypergeom or an nbinom, perhaps plus a constant. They need no table. */
#ifndef ND_PUSH_SAMPLING_H
#define ND_PUSH_SAMPLING_H

#include "push/facts.h"

/* NULL if there is none, or more than one. */
const nd_vertex *nd_only_term_with_dice(const nd_vertex *sum);

/* Whether it has the form of one. Its arguments may still be wrong. */
bool nd_is_sampling(const nd_vertex *roll);

/* Its facts, with `sampling` and `encloser` set. NDICE_ERROR_NO_METHOD, with no message, if it is
 * no such roll, or if the context asks for a table or its check. */
ndice_status nd_sampling_facts(const nd_facts **out, nd_push *push, const nd_vertex *roll);

/* Any event of such a roll, by counts or by bounds. */
ndice_status nd_sampling_rule(nd_chance *out, nd_push *push, const nd_vertex *roll,
                              nd_window event);

#endif
