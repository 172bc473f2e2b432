/* Why a file failed, where its pattern shows it. A guess never changes a verdict. */
#ifndef CLI_VERIFY_CAUSES_H
#define CLI_VERIFY_CAUSES_H

#include "verdict.h"

/* Fills in the verdict's guess, if a failed table looks like the answer to another question. */
void guess_mistake(verdict *found, const reading *values, const reading_hints *support);

typedef struct {
    const char *name; /* for programs; NULL if no cause shows */
    const char *text;
} cause;

cause likely_cause(const verdict *found);

#endif
