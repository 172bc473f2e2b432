/* Why a file failed, where its pattern shows it. A guess never changes a verdict. */
#ifndef ND_VERIFY_CAUSES_H
#define ND_VERIFY_CAUSES_H

#include "verify/report.h"

/* Fills in the report's guess, if a failed table looks like the answer to another question. */
void nd_guess_mistake(ndice_report *report, const nd_reading *values, const nd_subject *support);

typedef struct {
    const char *name; /* for programs; NULL if no cause shows */
    const char *text;
} nd_cause;

nd_cause nd_likely_cause(const ndice_report *report);

#endif
