#include "notation/storage.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"

/* Blocks double between these sizes, so 3d6 stays small and a long sum wastes little. */
enum {
    FIRST_BLOCK_SLOTS = 8,
    LARGEST_BLOCK_SLOTS = 1 << 18
};

typedef union {
    nd_node node;
    nd_faces faces;
} slot;

typedef struct block {
    struct block *previous;
    size_t used;
    size_t capacity;
    slot slots[];
} block;

struct nd_storage {
    block *nodes;
    block *faces;
};

static slot *take_slot(block **newest)
{
    block *last = *newest;
    if (!last || last->used == last->capacity) {
        const size_t capacity =
            last ? ND_MIN(2 * last->capacity, LARGEST_BLOCK_SLOTS) : FIRST_BLOCK_SLOTS;
        /* For its huge pages: page faults would be most of the time to read a long sum. */
        last = (block *)nd_allocate_limbs((sizeof *last + capacity * sizeof(slot)) /
                                          sizeof(mp_limb_t));
        if (!last)
            return NULL;
        *last = (block){.previous = *newest, .capacity = capacity};
        *newest = last;
    }
    return &last->slots[last->used++];
}

static void free_blocks(block *last)
{
    while (last) {
        block *previous = last->previous;
        free(last);
        last = previous;
    }
}

nd_storage *nd_storage_new(void)
{
    return nd_allocate(1, sizeof(nd_storage));
}

nd_node *nd_new_node(nd_storage *storage, nd_node_kind kind, uint32_t offset)
{
    slot *taken = take_slot(&storage->nodes);
    if (!taken)
        return NULL;
    taken->node = (nd_node){.kind = kind, .offset = offset, .dice = {0}};
    return &taken->node;
}

nd_faces *nd_new_faces(nd_storage *storage, nd_spelling spelling)
{
    slot *taken = take_slot(&storage->faces);
    if (!taken)
        return NULL;
    taken->faces = (nd_faces){.spelling = spelling};
    return &taken->faces;
}

void nd_storage_free(nd_storage *storage)
{
    if (!storage)
        return;
    for (block *faces = storage->faces; faces; faces = faces->previous)
        for (size_t i = 0; i < faces->used; i++)
            nd_die_release(&faces->slots[i].faces.die);
    free_blocks(storage->faces);
    free_blocks(storage->nodes);
    free(storage);
}
