/* The context, and how a failure is reported in it. Every function accepts a NULL context. */
#ifndef ND_BASE_CONTEXT_H
#define ND_BASE_CONTEXT_H

#include "ndice.h"

/* A job that an estimate tries for a moment, on one thread. All the meters on its context report
 * here, and once it is given up they say that it is cancelled. */
typedef struct {
    double most_nanoseconds;
    double nanoseconds; /* done, and of the step that it had no time for */
    double peak_bytes;  /* the most that a step was admitted with */
    bool is_given_up;
} nd_trial;

struct ndice_ctx {
    uint64_t max_memory; /* 0: the default */
    double max_work;     /* 0: the default */
    ndice_method method;
    unsigned threads;
    bool check;
    bool heeds_system;       /* even a chosen max_memory yields to what the system has */
    bool wants_likely_sizes; /* from an estimate, which then spends nothing on bounding them */
    nd_trial *trial;         /* or NULL */
    ndice_progress_fn progress;
    void *progress_data;
    double system_memory; /* 0 until this job has had to ask the system */
    size_t error_offset;
    char error[512];
};

/* The context, or the defaults for NULL. */
const ndice_ctx *nd_settings(const ndice_ctx *ctx);

static inline bool nd_asks_system(const ndice_ctx *ctx)
{
    return nd_settings(ctx)->max_memory == 0 || ctx->heeds_system;
}

/* The context for a new job: the caller's, or for NULL the defaults in `fallback`. */
ndice_ctx *nd_begin_job(ndice_ctx *ctx, ndice_ctx *fallback);

/* For the exact methods. Bounds that do not settle a value may fall back on any. */
static inline bool nd_allows(const ndice_ctx *ctx, ndice_method method)
{
    const ndice_method wanted = nd_settings(ctx)->method;
    return wanted == NDICE_METHOD_AUTO || wanted == NDICE_METHOD_ENCLOSE || wanted == method;
}

__attribute__((format(printf, 2, 3))) void nd_set_error(ndice_ctx *ctx, const char *format, ...);

/* Adds to the last message the line and character of `offset` in the UTF-8 `text`. */
void nd_set_error_place(ndice_ctx *ctx, const char *text, size_t offset);

/* Macros, so that a static analyser sees which status comes back. */
#define ND_FAIL(ctx, status, ...) (nd_set_error(ctx, __VA_ARGS__), (ndice_status)(status))
#define ND_OUT_OF_MEMORY(ctx) ND_FAIL(ctx, NDICE_ERROR_MEMORY, "out of memory")

/* Gives a message to the one failure that the lower layers report without one. */
static inline ndice_status nd_explain(ndice_status status, ndice_ctx *ctx)
{
    return status == NDICE_ERROR_MEMORY ? ND_OUT_OF_MEMORY(ctx) : status;
}

/* Returns from the caller if the call fails. Only for code that holds nothing to release. */
#define ND_TRY(call)                                                                               \
    do {                                                                                           \
        const ndice_status tried = (call);                                                         \
        if (tried != NDICE_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

#endif
