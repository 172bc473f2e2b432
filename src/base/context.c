/* The context's options and its last error. */
#include "base/context.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/text.h"

static const ndice_ctx defaults = {.threads = 1, .error_offset = SIZE_MAX};

const char *ndice_version(void)
{
    return NDICE_VERSION;
}

const char *ndice_status_text(ndice_status status)
{
    static const char *const texts[] = {
        [NDICE_OK] = "no error",
        [NDICE_ERROR_INPUT] = "bad input",
        [NDICE_ERROR_NO_METHOD] = "no method for this",
        [NDICE_ERROR_LIMIT] = "past a limit",
        [NDICE_ERROR_MEMORY] = "out of memory",
        [NDICE_ERROR_NO_VALUE] = "value not known",
        [NDICE_ERROR_CANCELLED] = "cancelled",
        [NDICE_ERROR_CHECK] = "check failed",
    };
    return (size_t)status < ND_LENGTH(texts) ? texts[status] : "unknown status";
}

const char *ndice_method_name(ndice_method method)
{
    static const char *const names[] = {
        [NDICE_METHOD_AUTO] = "auto",
        [NDICE_METHOD_ENUMERATE] = "enumerate",
        [NDICE_METHOD_CONVOLVE] = "convolve",
        [NDICE_METHOD_RECURRENCE] = "recurrence",
        [NDICE_METHOD_CLOSED_FORM] = "closed-form",
        [NDICE_METHOD_ENCLOSE] = "enclose",
    };
    return (size_t)method < ND_LENGTH(names) ? names[method] : NULL;
}

ndice_ctx *ndice_ctx_new(void)
{
    ndice_ctx *ctx = malloc(sizeof *ctx);
    if (ctx)
        *ctx = defaults;
    return ctx;
}

void ndice_ctx_free(ndice_ctx *ctx)
{
    free(ctx);
}

const ndice_ctx *nd_settings(const ndice_ctx *ctx)
{
    return ctx ? ctx : &defaults;
}

ndice_ctx *nd_begin_job(ndice_ctx *ctx, ndice_ctx *fallback)
{
    if (!ctx) {
        *fallback = defaults;
        return fallback;
    }
    ctx->system_memory = 0;
    return ctx;
}

const char *ndice_ctx_error(const ndice_ctx *ctx)
{
    return nd_settings(ctx)->error;
}

size_t ndice_ctx_error_offset(const ndice_ctx *ctx)
{
    return nd_settings(ctx)->error_offset;
}

void ndice_ctx_set_max_memory(ndice_ctx *ctx, uint64_t bytes)
{
    ctx->max_memory = bytes;
}

void ndice_ctx_set_max_work(ndice_ctx *ctx, uint64_t seconds)
{
    ctx->max_work = seconds == UINT64_MAX ? INFINITY : (double)seconds;
}

ndice_status ndice_ctx_set_method(ndice_ctx *ctx, ndice_method method)
{
    if (!ndice_method_name(method))
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "there is no method %d", (int)method);
    ctx->method = method;
    return NDICE_OK;
}

ndice_status ndice_ctx_set_threads(ndice_ctx *ctx, unsigned threads)
{
    if (threads < 1 || threads > NDICE_MAX_THREADS)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "the number of threads must be from 1 to %d",
                       NDICE_MAX_THREADS);
    ctx->threads = threads;
    return NDICE_OK;
}

void ndice_ctx_set_check(ndice_ctx *ctx, bool check)
{
    ctx->check = check;
}

void ndice_ctx_set_progress(ndice_ctx *ctx, ndice_progress_fn progress, void *data)
{
    ctx->progress = progress;
    ctx->progress_data = data;
}

void nd_set_error(ndice_ctx *ctx, const char *format, ...)
{
    if (!ctx)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(ctx->error, sizeof ctx->error, format, arguments);
    va_end(arguments);
    ctx->error_offset = SIZE_MAX;
}

void nd_set_error_place(ndice_ctx *ctx, const char *text, size_t offset)
{
    if (!ctx || !text)
        return;
    size_t line = 1;
    size_t character = 1;
    for (size_t i = nd_utf8_mark_length(text); i < offset; i++) {
        if (text[i] == '\n') {
            line++;
            character = 1;
        } else if (!nd_utf8_is_continuation(text[i])) {
            character++;
        }
    }
    char cause[sizeof ctx->error];
    memcpy(cause, ctx->error, sizeof cause);
    if (line == 1)
        nd_set_error(ctx, "character %zu: %s", character, cause);
    else
        nd_set_error(ctx, "line %zu, character %zu: %s", line, character, cause);
    ctx->error_offset = offset;
}
