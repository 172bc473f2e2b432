/* One value at one argument: a chance at a real x, or the quantile of a chance x. */
#ifndef ND_VERIFY_CASE_H
#define ND_VERIFY_CASE_H

#include "verify/report.h"

typedef struct {
    const nd_read_value *x;
    bool is_percent;
    ndice_float_type type; /* to which the program rounded x */
    const nd_read_value *value;
} nd_case;

/* Whether x is a number, and for a quantile one from 0 to 1. */
ndice_status nd_case_is_valid(bool *is_valid, const ndice_report *report, nd_case one);

/* For a valid case. */
ndice_status nd_judge_case(ndice_report *report, nd_subject *subject, nd_case one);

/* Where the question has no answer, the only right value is NaN. */
void nd_judge_invalid_case(ndice_report *report, nd_case one);

/* A finite number exactly, with a percentage as its share of 1. */
ndice_status nd_read_exactly(mpq_t out, const nd_read_value *number, bool is_percent,
                             ndice_ctx *ctx);

#endif
