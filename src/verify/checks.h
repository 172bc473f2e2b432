/* The ways to fill in a report. Each succeeds if it reached a verdict, pass or fail. The subject's
 * support must be known for a table and for a sampler. */
#ifndef ND_VERIFY_CHECKS_H
#define ND_VERIFY_CHECKS_H

#include "verify/report.h"
#include "verify/samples/histogram.h"

/* Values for the outcomes: all of them, or with --partial some. */
ndice_status nd_verify_table(ndice_report *report, nd_subject *subject, const nd_reading *values);

/* Values at any outcomes, which ascend and may repeat, in a report that has begun. */
ndice_status nd_verify_outcomes(ndice_report *report, nd_subject *subject,
                                const nd_reading *values);

/* A fixture, whose rows fill in the pattern. */
ndice_status nd_verify_cases(ndice_report *report, const char *pattern, const nd_case_table *table);

typedef struct {
    const void *elements; /* or NULL */
    ndice_element type;
} nd_array;

ndice_status nd_verify_arrays(ndice_report *report, nd_subject *subject, nd_array arguments,
                              nd_array values, size_t count);

/* Ranks in the histogram become outcomes. */
ndice_status nd_verify_sampler(ndice_report *report, nd_subject *subject, nd_histogram *histogram);

#endif
