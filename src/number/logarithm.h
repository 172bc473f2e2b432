/* Proved bounds on a natural logarithm. */
#ifndef ND_NUMBER_LOGARITHM_H
#define ND_NUMBER_LOGARITHM_H

#include "number/round.h"

/* Takes the logarithm, and says whether that settled its question. It must for an exact 0. */
typedef bool (*nd_log_fn)(const nd_real *logarithm, void *question);

/* Offers the logarithm of a positive value, to `precision` bits. For an exact value it goes on to
 * ever more bits until the question is settled, which it will be, as the logarithm of a ratio is
 * irrational or 0. For bounds it returns whether they were enough. */
bool nd_settle_log(const nd_real *value, size_t precision, nd_log_fn ask, void *question);

#endif
