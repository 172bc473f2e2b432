/* Rewritings of the graph. Each returns NULL if memory ran out, and passes on a NULL that it gets.
 */
#ifndef ND_PUSH_REWRITE_H
#define ND_PUSH_REWRITE_H

#include "push/facts.h"

/* The vertex with each operand replaced. */
typedef const nd_vertex *(*nd_rewrite_fn)(nd_push *push, const nd_vertex *parent, size_t operand,
                                          void *data);
const nd_vertex *nd_rewrite(nd_push *push, const nd_vertex *vertex, nd_rewrite_fn replace,
                            void *data);

const nd_vertex *nd_substitute(nd_push *push, const nd_vertex *vertex, size_t slot, int64_t value);

/* An equal roll for the values of the name that lie in the hull. Each part that those values
 * settle is replaced, so the name may be gone. */
const nd_vertex *nd_specialise(nd_push *push, const nd_vertex *vertex, size_t slot, nd_hull values);

/* A closed indexed vertex with its terms written out, or a deferred one with its numbers. Also NULL
 * if it has too many terms, or numbers that are unknown or wrong. */
const nd_vertex *nd_expand(nd_push *push, const nd_vertex *vertex);

/* Whether the operand is a die whose number is the constant 0. */
static inline bool nd_is_unrolled(const nd_vertex *parent, size_t operand)
{
    if ((parent->kind != ND_COPIES && parent->kind != ND_KEEP) || operand % 2 != 0)
        return false;
    const nd_vertex *count = parent->operands[operand + 1];
    return count->kind == ND_CONSTANT && count->constant == 0;
}

/* -roll, with the sign moved in to the terms of a sum. */
const nd_vertex *nd_negate(nd_push *push, const nd_vertex *roll);

/* The sum of the terms, which is the term itself if there is one. */
const nd_vertex *nd_add_sum(nd_push *push, const nd_vertex *const *terms, size_t count,
                            uint32_t offset);

/* A roll with the same chance of each outcome up to `last`, in which an explosion goes only
 * as deep as those outcomes need. */
const nd_vertex *nd_shorten(nd_push *push, const nd_vertex *roll, nd_int128 last);

#endif
