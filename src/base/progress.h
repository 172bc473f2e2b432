/* The meter that a running job carries into every loop. It counts the work done and the memory
 * held, admits each step against the context's limits, and tells the progress callback.
 *
 * Work is counted in the nanoseconds of the estimates, never by a clock, and in whole numbers. So a
 * job counts the same on every machine and on any number of threads.
 */
#ifndef ND_BASE_PROGRESS_H
#define ND_BASE_PROGRESS_H

#include <stdatomic.h>

#include "base/budget.h"
#include "base/context.h"

/* Start from {.ctx = ctx}. Each thread has one, and the caller's thread has the root. */
typedef struct nd_progress {
    ndice_ctx *ctx;
    unsigned threads; /* that this part of the job may use */
    int64_t unreported;
    int64_t report_at;
    struct nd_progress *root; /* NULL in the root itself */

    /* Only in the root. */
    atomic_int_fast64_t done;
    atomic_bool stopped;
    double bytes_held;
    bool is_silent;  /* the callback is not told */
    double expected; /* the work that will have been done at the end */
    int64_t told_at; /* the work done when the callback was last told */
    double share_told;
} nd_progress;

static inline nd_progress *nd_progress_root(nd_progress *progress)
{
    return progress->root ? progress->root : progress;
}

/* ---- Work ---- */

/* Adds the unreported work to the root's, and on the caller's thread tells the callback. */
ndice_status nd_progress_report(nd_progress *progress);

/* Counts some work. The job must stop if this fails: it was cancelled, or is past its limit. Call
 * it between any two long GMP operations. */
static inline ndice_status nd_progress_add(nd_progress *progress, double nanoseconds)
{
    progress->unreported += (int64_t)(nanoseconds < 0x1p56 ? nanoseconds : 0x1p56);
    return progress->unreported < progress->report_at ? NDICE_OK : nd_progress_report(progress);
}

/* Counts nothing, but lets the callback stop the job. For use after a long operation whose work was
 * counted beforehand. */
ndice_status nd_progress_poll(nd_progress *progress);

/* The work counted so far. Only on the caller's thread. */
static inline double nd_work_done(const nd_progress *progress)
{
    return (double)(progress->done + progress->unreported);
}

/* Work that is to come, for the callback's share. Only on the caller's thread. */
void nd_progress_expect(nd_progress *progress, double nanoseconds);

/* For a handle's next question, which gets the whole work limit. The memory held and the share
 * that the callback was told both stand. */
void nd_progress_restart(nd_progress *progress);

/* ---- Steps and memory ---- */

/* Before a step allocates: NDICE_ERROR_LIMIT, with the figures, unless its peak fits beside the
 * memory held, and its work beside the work done. It counts nothing. */
ndice_status nd_admit_step(nd_progress *progress, nd_cost step);

/* The same verdict, with no message. */
bool nd_step_fits(nd_progress *progress, nd_cost step);

/* A result that outlives its step is held, and released with the same figure when it is freed. Only
 * on the caller's thread. */
static inline void nd_hold_bytes(nd_progress *progress, double bytes)
{
    progress->bytes_held += bytes;
}

static inline void nd_release_bytes(nd_progress *progress, double bytes)
{
    progress->bytes_held -= bytes;
}

#endif
