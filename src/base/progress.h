/* What a running job carries into every loop: its context, how far it has come, and its threads. */
#ifndef ND_BASE_PROGRESS_H
#define ND_BASE_PROGRESS_H

#include <stdatomic.h>

#include "base/context.h"

/* Work is counted in the nanoseconds of the estimates. Each thread has one of these, and the
 * caller's thread has the root. */
typedef struct nd_progress {
    ndice_ctx *ctx;
    unsigned threads; /* that this part of the job may use */
    double unreported;
    struct nd_progress *root; /* NULL in the root itself */

    bool is_silent; /* the callback is not told */
    double expected;
    double share_reported;
    atomic_uint_fast64_t microseconds_done;
    atomic_bool stopped;
} nd_progress;

/* Adds the unreported work to the root's, and on the caller's thread tells the callback. */
ndice_status nd_progress_report(nd_progress *progress);

#define ND_REPORT_EVERY_NS 1e6

/* Records some work. The job must stop if this fails. */
static inline ndice_status nd_progress_add(nd_progress *progress, double nanoseconds)
{
    progress->unreported += nanoseconds;
    return progress->unreported < ND_REPORT_EVERY_NS ? NDICE_OK : nd_progress_report(progress);
}

/* For work that was not foreseen when the job began. Only on the caller's thread. */
static inline void nd_progress_expect(nd_progress *progress, double nanoseconds)
{
    progress->expected += nanoseconds;
}

static inline nd_progress *nd_progress_root(nd_progress *progress)
{
    return progress->root ? progress->root : progress;
}

#endif
