/* Counting a running job's work, and admitting its steps. */
#include "base/progress.h"

#include <math.h>

#include "base/mpfr_state.h"

enum {
    REPORT_EVERY_NS = 1000000
};

/* The work counted can pass a fair estimate, and a job that was admitted should finish. So a job is
 * stopped only at this multiple of its limit. */
static const double OVERRUN = 2;

static double most_work(const nd_progress *progress)
{
    return OVERRUN * 1e9 * nd_max_seconds(progress->ctx);
}

/* The work since the last call takes its part of the share that was left. So the share never falls,
 * however the expected work grows. */
static void tell_callback(nd_progress *root, int64_t done)
{
    const ndice_ctx *ctx = nd_settings(root->ctx);
    const double since = (double)(done - root->told_at);
    const double to_come = root->expected - (double)done;
    if (root->is_silent || !ctx->progress || root->stopped)
        return;
    if (to_come > 0)
        root->share_told += (1 - root->share_told) * since / (since + to_come);
    root->told_at = done;
    const nd_mpfr_state ours = nd_mpfr_suspend();
    if (!ctx->progress(fmin(root->share_told, 1), ctx->progress_data))
        root->stopped = true;
    nd_mpfr_resume(ours);
}

/* Gives a trial up if it has no time for the step, which as in any job may overrun. */
static ndice_status tell_trial(ndice_ctx *ctx, double done, nd_cost step)
{
    nd_trial *trial = nd_settings(ctx)->trial;
    if (!trial)
        return NDICE_OK;
    if (!trial->is_given_up) {
        trial->nanoseconds += done;
        trial->peak_bytes = fmax(trial->peak_bytes, step.bytes);
        trial->is_given_up =
            trial->nanoseconds + step.nanoseconds / OVERRUN > trial->most_nanoseconds;
        trial->nanoseconds += trial->is_given_up ? step.nanoseconds : 0;
    }
    return trial->is_given_up ? ND_FAIL(ctx, NDICE_ERROR_CANCELLED, "cancelled") : NDICE_OK;
}

static ndice_status report(nd_progress *progress, int64_t least_untold)
{
    nd_progress *root = nd_progress_root(progress);
    const int64_t since = progress->unreported;
    const int64_t done = atomic_fetch_add(&root->done, since) + since;
    const double left = most_work(progress) - (double)done;
    progress->unreported = 0;
    /* The very addition that passes the limit reports, so where reports fall changes no verdict. */
    progress->report_at = (int64_t)fmax(fmin(left, REPORT_EVERY_NS), 0);
    if (left < 0)
        return nd_refuse_more_work(progress->ctx);
    ND_TRY(tell_trial(progress->ctx, (double)since, (nd_cost){0, 0}));
    if (progress == root && done - root->told_at >= least_untold)
        tell_callback(root, done);
    return root->stopped ? ND_FAIL(progress->ctx, NDICE_ERROR_CANCELLED, "cancelled") : NDICE_OK;
}

ndice_status nd_progress_report(nd_progress *progress)
{
    return report(progress, REPORT_EVERY_NS);
}

ndice_status nd_progress_poll(nd_progress *progress)
{
    return report(progress, 0);
}

void nd_progress_expect(nd_progress *progress, double nanoseconds)
{
    progress->expected = fmax(progress->expected, nd_work_done(progress)) + nanoseconds;
}

void nd_progress_restart(nd_progress *progress)
{
    progress->expected -= (double)progress->done;
    progress->told_at -= progress->done;
    progress->done = 0;
    progress->stopped = false;
}

static nd_cost beside_held(nd_progress *progress, nd_cost step)
{
    return (nd_cost){step.nanoseconds, step.bytes + nd_progress_root(progress)->bytes_held};
}

/* Other threads' work is known only roughly, so there the count alone stops a job. */
static bool has_time_for(const nd_progress *progress, nd_cost step)
{
    return progress->root || nd_work_done(progress) + step.nanoseconds <= most_work(progress);
}

ndice_status nd_admit_step(nd_progress *progress, nd_cost step)
{
    ND_TRY(nd_admit(beside_held(progress, step), progress->ctx));
    ND_TRY(nd_admit_allocation(step.bytes, progress->ctx));
    if (!has_time_for(progress, step))
        return nd_refuse_more_work(progress->ctx);
    return tell_trial(progress->ctx, 0, beside_held(progress, step));
}

bool nd_step_fits(nd_progress *progress, nd_cost step)
{
    return nd_is_affordable(beside_held(progress, step), progress->ctx) &&
           has_time_for(progress, step) &&
           (step.bytes < ND_SMALL_STEP_BYTES || !nd_asks_system(progress->ctx) ||
            step.bytes <= nd_address_space_left());
}
