/* The arena that owns an expression's nodes and faces. */
#ifndef ND_NOTATION_STORAGE_H
#define ND_NOTATION_STORAGE_H

#include "notation/tree.h"

typedef struct nd_storage nd_storage;

/* Each gives NULL if memory ran out. Nodes and faces start zeroed, and last as long as the arena.
 */
nd_storage *nd_storage_new(void);
nd_node *nd_new_node(nd_storage *storage, nd_node_kind kind, uint32_t offset);
nd_faces *nd_new_faces(nd_storage *storage, nd_spelling spelling);

void nd_storage_free(nd_storage *storage);

#endif
