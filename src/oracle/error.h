/* got - exact: an exact ratio when the exact value is one, and otherwise proved bounds. Every
 * function here needs MPFR's range widened. */
#ifndef ND_ORACLE_ERROR_H
#define ND_ORACLE_ERROR_H

#include "number/floats.h"

typedef struct {
    const nd_real *exact;
    nd_floats size;  /* of the exact value, its magnitude */
    nd_floats value; /* of the error */
    /* For an exact ratio a/b and got = c/d: cb - ad, and bd. */
    mpz_t numerator;
    mpz_t denominator;
    mpz_srcptr got_denominator;
} nd_error;

/* The exact value's complement, if it has one, is what it lacks of `whole`. */
void nd_error_init(nd_error *error, const mpq_t got, const nd_real *exact, unsigned whole,
                   size_t precision);
void nd_error_clear(nd_error *error);

/* Ordered so that the best of several answers is the greatest. */
typedef enum {
    ND_NO,
    ND_UNDECIDED, /* never for an exact ratio */
    ND_YES
} nd_answer;

/* Whether |got - exact| <= relative |exact| + absolute. */
nd_answer nd_error_is_within(const nd_error *error, const mpq_t relative, const mpq_t absolute);

/* The error as one float. False if its bounds give fewer than 40 bits of it; `out` is then the
 * bound of greater magnitude. */
bool nd_error_get(mpfr_t out, const nd_error *error);

#endif
