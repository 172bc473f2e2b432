/* Proved bounds on the chance of an event of a sum, at any number of dice.
 *
 * Time is O(precision) values of the generating function for an event, whatever n is, and
 * O(precision) short products for each further row of a table. Memory is O(precision^2).
 */
#ifndef ND_ENCLOSE_ENCLOSE_H
#define ND_ENCLOSE_ENCLOSE_H

#include "base/budget.h"
#include "base/progress.h"
#include "number/round.h"
#include "poly/survey.h"

/* Bounds are good enough with `precision` bits of relative accuracy, or, if `floor_bits` is not 0,
 * when they put the chance or its complement below 2^-floor_bits. */
typedef struct {
    size_t precision;
    size_t floor_bits;
} nd_accuracy;

/* Keeps what neighbouring rows share. One thread at a time. */
typedef struct nd_encloser nd_encloser;

/* For a sum with no scale and a cost that is possible. NULL if memory ran out. */
nd_encloser *nd_encloser_new(const nd_survey *survey, bool for_table);
void nd_encloser_free(nd_encloser *encloser);

/* For an event that is neither impossible nor certain. The bounds last until the next call. The
 * status is NDICE_ERROR_LIMIT, with no message, if the sum turns out too lumpy. */
ndice_status nd_enclose(nd_real *chance, nd_encloser *encloser, nd_stretch window,
                        nd_accuracy accuracy, nd_progress *progress);

/* Whether the exponents of its bounds stay in range. */
bool nd_can_enclose(const nd_sum *sum);

/* For the rows of a window, and for one event. ND_IMPOSSIBLE where exponents would overflow, or
 * there would be too many terms. */
nd_cost nd_enclose_rows_cost(const nd_survey *survey, nd_stretch rows, nd_accuracy accuracy);
nd_cost nd_enclose_event_cost(const nd_survey *survey, nd_stretch window, nd_accuracy accuracy);

#endif
