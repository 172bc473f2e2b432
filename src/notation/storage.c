#include "notation/storage.h"

#include <stdlib.h>
#include <string.h>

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
    nd_weight weight;
    nd_keep keep;
    nd_condition condition;
    char *name;
} slot;

typedef struct block {
    struct block *previous;
    size_t used;
    size_t capacity;
    slot slots[];
} block;

struct nd_storage {
    block *nodes; /* with all else that needs no release */
    block *faces;
    block *weights;
    block *names;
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

static void free_blocks(block *last, void (*release)(slot *))
{
    while (last) {
        for (size_t i = 0; release && i < last->used; i++)
            release(&last->slots[i]);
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
    taken->node = (nd_node){.kind = kind, .offset = offset & INT32_MAX, .dice = {0}};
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

nd_weight *nd_new_weight(nd_storage *storage)
{
    slot *taken = take_slot(&storage->weights);
    if (!taken)
        return NULL;
    taken->weight.next = NULL;
    mpq_init(taken->weight.value);
    return &taken->weight;
}

nd_keep *nd_new_keep(nd_storage *storage)
{
    slot *taken = take_slot(&storage->nodes);
    if (!taken)
        return NULL;
    taken->keep = (nd_keep){0};
    return &taken->keep;
}

const nd_condition *nd_store_condition(nd_storage *storage, nd_condition condition)
{
    slot *taken = take_slot(&storage->nodes);
    if (!taken)
        return NULL;
    taken->condition = condition;
    return &taken->condition;
}

const char *nd_store_name(nd_storage *storage, const char *name, size_t length)
{
    slot *taken = take_slot(&storage->names);
    if (!taken)
        return NULL;
    taken->name = strndup(name, length);
    return taken->name;
}

/* With the allocator's own word, and its least size. */
static double allocation_bytes(size_t bytes)
{
    return (double)ND_MAX(bytes + 16, 32);
}

static double integer_bytes(const mpz_t integer)
{
    return allocation_bytes(mpz_size(integer) * sizeof(mp_limb_t));
}

static double faces_bytes(const slot *held)
{
    const nd_die *die = &held->faces.die;
    double bytes = allocation_bytes(die->capacity * sizeof *die->runs);
    for (size_t run = 0; run < die->run_count; run++)
        bytes += integer_bytes(die->runs[run].weight);
    return bytes;
}

static double weight_bytes(const slot *held)
{
    return integer_bytes(mpq_numref(held->weight.value)) +
           integer_bytes(mpq_denref(held->weight.value));
}

static double name_bytes(const slot *held)
{
    return held->name ? allocation_bytes(strlen(held->name)) : 0;
}

static double blocks_bytes(const block *last, double (*owned_bytes)(const slot *))
{
    double bytes = 0;
    for (; last; last = last->previous) {
        bytes += (double)(sizeof *last + last->capacity * sizeof(slot));
        for (size_t i = 0; owned_bytes && i < last->used; i++)
            bytes += owned_bytes(&last->slots[i]);
    }
    return bytes;
}

double nd_storage_bytes(const nd_storage *storage)
{
    if (!storage)
        return 0;
    return blocks_bytes(storage->nodes, NULL) + blocks_bytes(storage->faces, faces_bytes) +
           blocks_bytes(storage->weights, weight_bytes) + blocks_bytes(storage->names, name_bytes);
}

static void release_faces(slot *held)
{
    nd_die_release(&held->faces.die);
}

static void release_weight(slot *held)
{
    mpq_clear(held->weight.value);
}

static void release_name(slot *held)
{
    free(held->name);
}

void nd_storage_free(nd_storage *storage)
{
    if (!storage)
        return;
    free_blocks(storage->faces, release_faces);
    free_blocks(storage->weights, release_weight);
    free_blocks(storage->names, release_name);
    free_blocks(storage->nodes, NULL);
    free(storage);
}
