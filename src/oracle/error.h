/* got - exact: an exact ratio when the exact value is one, and otherwise proved bounds. Every
 * function here needs MPFR's range widened. */
#ifndef ND_ORACLE_ERROR_H
#define ND_ORACLE_ERROR_H

#include "number/floats.h"

/* value * 10^scale. The power is only ever built to settle a near tie, as it can have millions of
 * digits. */
typedef struct {
    mpq_srcptr value;
    int64_t scale;
} nd_scaled;

typedef struct {
    nd_scaled got;
    const nd_real *exact;
    nd_floats size;  /* of the exact value, its magnitude */
    nd_floats value; /* of the error */
} nd_error;

/* The exact value's complement, if it has one, is what it lacks of `whole`. */
void nd_error_init(nd_error *error, nd_scaled got, const nd_real *exact, unsigned whole,
                   size_t precision);
void nd_error_clear(nd_error *error);

/* Ordered so that the best of several answers is the greatest. */
typedef enum {
    ND_NO,
    ND_UNDECIDED, /* never for an exact ratio */
    ND_YES
} nd_answer;

typedef struct {
    mpq_t relative;
    mpq_t absolute;
    bool has_slack;
    int64_t slack_exponent;
} nd_tolerance;

/* Whether |got - exact| <= relative |exact| + absolute + 10^slack_exponent / 2. */
nd_answer nd_error_is_within(const nd_error *error, const nd_tolerance *tolerance);

/* The error as one float. False if its bounds give fewer than 40 bits of it; `out` is then the
 * bound of greater magnitude. */
bool nd_error_get(mpfr_t out, const nd_error *error);

#endif
