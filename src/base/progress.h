/* How far a job has come, in the nanoseconds of its estimate. */
#ifndef ND_BASE_PROGRESS_H
#define ND_BASE_PROGRESS_H

#include "base/context.h"

typedef struct {
    ndice_ctx *ctx; /* or NULL */
    double expected;
    double done;
} nd_progress;

/* Records some work. The job must stop if this fails. */
static inline ndice_status nd_progress_add(nd_progress *progress, double nanoseconds)
{
    progress->done += nanoseconds;
    return NDICE_OK;
}

#endif
