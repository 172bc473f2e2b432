#include "plan/parts.h"

#include <math.h>

#include "base/budget.h"

enum {
    /* A question that does not call back takes under a millisecond. */
    QUESTIONS_UNTOLD = 16
};

static bool tell_caller(double done, void *data)
{
    nd_parts *parts = data;
    const double items = (double)parts->first + done * (double)(parts->end - parts->first);
    parts->told = fmax(parts->told, items / (double)parts->count);
    return parts->caller->progress(parts->told, parts->caller->progress_data);
}

void nd_parts_init(nd_parts *parts, size_t count, ndice_ctx *ctx)
{
    *parts = (nd_parts){.ctx = *nd_settings(ctx), .caller = ctx, .count = count, .end = count};
    if (parts->ctx.progress)
        ndice_ctx_set_progress(&parts->ctx, tell_caller, parts);
}

ndice_status nd_parts_begin(nd_parts *parts, size_t first, size_t end)
{
    parts->first = first;
    parts->end = end;
    if (parts->work > 2e9 * nd_max_seconds(&parts->ctx))
        return nd_refuse_more_work(&parts->ctx);
    if (parts->ctx.progress && ++parts->questions % QUESTIONS_UNTOLD == 0 && !tell_caller(0, parts))
        return ND_FAIL(&parts->ctx, NDICE_ERROR_CANCELLED, "cancelled");
    return NDICE_OK;
}

ndice_status nd_parts_finish(nd_parts *parts, ndice_status status)
{
    if (status != NDICE_OK && parts->caller && *parts->ctx.error) {
        nd_set_error(parts->caller, "%s", parts->ctx.error);
        parts->caller->error_offset = parts->ctx.error_offset;
    }
    return status;
}
