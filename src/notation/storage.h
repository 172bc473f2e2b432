/* The arena that owns an expression's nodes and all that they point to. */
#ifndef ND_NOTATION_STORAGE_H
#define ND_NOTATION_STORAGE_H

#include "notation/tree.h"

typedef struct nd_storage nd_storage;

typedef struct nd_weight {
    mpq_t value;
    struct nd_weight *next; /* of the same die */
} nd_weight;

/* Each gives NULL if memory ran out. What they give starts at 0, and lasts as long as the arena. */
nd_storage *nd_storage_new(void);
nd_node *nd_new_node(nd_storage *storage, nd_node_kind kind, uint32_t offset);
nd_faces *nd_new_faces(nd_storage *storage, nd_spelling spelling);
nd_weight *nd_new_weight(nd_storage *storage);
nd_keep *nd_new_keep(nd_storage *storage);

/* Copies, which are NULL likewise. */
const nd_condition *nd_store_condition(nd_storage *storage, nd_condition condition);
const char *nd_store_name(nd_storage *storage, const char *name, size_t length);

/* Its memory, for NULL too. Time O(listed faces, weights and names). */
double nd_storage_bytes(const nd_storage *storage);

void nd_storage_free(nd_storage *storage);

#endif
