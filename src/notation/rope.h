/* The terms of a sum that was built by joining others, as a balanced tree whose parts are shared
 * among expressions. A rope never changes, and its holders may be on different threads. */
#ifndef ND_NOTATION_ROPE_H
#define ND_NOTATION_ROPE_H

#include "notation/storage.h"

typedef struct nd_rope nd_rope;

/* A term and its later siblings, whose text with a sign before each has so many bytes. It takes the
 * storage, even if memory runs out and it gives NULL. */
nd_rope *nd_rope_new(const nd_node *first, size_t bytes, nd_storage *storage);

/* Takes over the caller's hold on both. NULL if memory ran out. Time O(log terms). */
nd_rope *nd_rope_join(nd_rope *left, nd_rope *right);

/* One more hold, and one fewer. */
nd_rope *nd_rope_share(nd_rope *rope);
void nd_rope_drop(nd_rope *rope);

const nd_node *nd_rope_root(const nd_rope *rope);
size_t nd_rope_bytes(const nd_rope *rope);

/* Its memory, for NULL too. A part that it has twice counts twice. */
double nd_rope_memory(const nd_rope *rope);

#endif
