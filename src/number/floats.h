/* Between the library's reals and MPFR's floats. */
#ifndef ND_NUMBER_FLOATS_H
#define ND_NUMBER_FLOATS_H

#include "base/mpfr_state.h"
#include "number/round.h"

/* low <= the value <= high. */
typedef struct {
    mpfr_t low;
    mpfr_t high;
} nd_floats;

void nd_floats_init(nd_floats *floats, size_t precision);
void nd_floats_clear(nd_floats *floats);
void nd_floats_negate(nd_floats *floats);

/* The denominator is positive. */
void nd_floats_set_ratio(nd_floats *out, const mpz_t numerator, const mpz_t denominator);
void nd_floats_set_interval(nd_floats *out, const nd_interval *bounds);
void nd_floats_set_real(nd_floats *out, const nd_real *value);

/* For a positive value; `low` may be 0 or less. The floats are spoilt. */
void nd_interval_set_floats(nd_interval *out, nd_floats *floats);

#endif
