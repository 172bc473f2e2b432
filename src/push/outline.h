/* Where the chances of a finite roll are polynomials in the outcome. docs/algorithms.md has why. */
#ifndef ND_PUSH_OUTLINE_H
#define ND_PUSH_OUTLINE_H

#include "push/facts.h"

enum {
    ND_FEW_OUTCOMES = 64 /* are all taken as knots */
};

/* Strictly between two neighbouring knots, and within a residue class modulo the period, the chance
 * of x is a polynomial in x. Beyond the outer knots it is 0. */
typedef struct {
    int64_t *knots; /* ascending */
    size_t count;
    size_t capacity;
    size_t terms; /* above each polynomial's degree; 0 if only knots can occur */
    uint64_t period;
} nd_outline;

/* Of a closed vertex that has no error. NDICE_ERROR_NO_METHOD, with no message, if none is known or
 * it is long. It must be released even then. */
ndice_status nd_outline_of(nd_outline *out, nd_push *push, const nd_vertex *roll);
void nd_outline_release(nd_outline *outline);

#endif
