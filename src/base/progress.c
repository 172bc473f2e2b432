#include "base/progress.h"

#include <math.h>

ndice_status nd_progress_report(nd_progress *progress)
{
    nd_progress *root = nd_progress_root(progress);
    const uint64_t microseconds = (uint64_t)fmin(progress->unreported / 1000, 1e15);
    const double done =
        1000 * (double)(atomic_fetch_add(&root->microseconds_done, microseconds) + microseconds);
    progress->unreported = 0;
    const ndice_ctx *ctx = nd_settings(progress->ctx);
    if (progress == root && !root->is_silent && ctx->progress && !root->stopped) {
        root->share_reported = fmax(root->share_reported, done / fmax(root->expected, done + 1));
        if (!ctx->progress(root->share_reported, ctx->progress_data))
            root->stopped = true;
    }
    return root->stopped ? ND_FAIL(progress->ctx, NDICE_ERROR_CANCELLED, "cancelled") : NDICE_OK;
}
