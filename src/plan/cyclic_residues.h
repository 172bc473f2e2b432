/* The counts of A%m modulo a word, for a sum A whose own counts may be too long to hold. */
#ifndef ND_PLAN_CYCLIC_RESIDUES_H
#define ND_PLAN_CYCLIC_RESIDUES_H

#include "plan/roll.h"

/* Whether the roll is such a one, and its residues are quick while its table is not. It leaves no
 * message. */
bool nd_has_cyclic_residues(ndice_roll *roll, const ndice_ctx *ctx);

/* Sets its `residues`: a table with its outcomes, whose counts and total are positive and are
 * congruent to its own. */
ndice_status nd_need_cyclic_residues(ndice_roll *roll, uint64_t modulus, nd_progress *progress);

#endif
