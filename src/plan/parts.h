/* A call that asks many questions of a roll, while its caller sees one job. */
#ifndef ND_PLAN_PARTS_H
#define ND_PLAN_PARTS_H

#include "base/context.h"

/* It must not move once it is initialised. */
typedef struct {
    ndice_ctx ctx; /* for the questions */
    ndice_ctx *caller;
    size_t count; /* of the items that they answer */
    size_t first; /* the question at hand answers first..end-1 */
    size_t end;
    size_t questions;
    double told;
    double work; /* of the questions so far, in nanoseconds */
} nd_parts;

void nd_parts_init(nd_parts *parts, size_t count, ndice_ctx *ctx);

/* Before each question. Many short ones would never call back by themselves, so this may. As in
 * one job, it stops them once their work is well past the limit. */
ndice_status nd_parts_begin(nd_parts *parts, size_t first, size_t end);

/* Hands a failure's message, if there is one, to the caller's context. */
ndice_status nd_parts_finish(nd_parts *parts, ndice_status status);

#endif
