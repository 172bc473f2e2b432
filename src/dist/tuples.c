/* The hash table behind the ids of tuples. */
#include "dist/tuples.h"

#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/memory.h"
#include "graph/graph.h"

enum {
    FIRST_SLOTS = 16
};

static size_t *find_slot(const nd_tuples *tuples, const int64_t *values, size_t width)
{
    uint64_t hash = width;
    for (size_t i = 0; i < width; i++)
        hash = nd_hash(hash, (uint64_t)values[i]);
    const size_t mask = tuples->slot_count - 1;
    size_t slot = hash & mask;
    for (; tuples->slots[slot] != 0; slot = (slot + 1) & mask) {
        const int64_t id = (int64_t)tuples->slots[slot] - 1;
        const int64_t *known = nd_tuple_values(tuples, id);
        if (nd_tuple_width(tuples, id) != width)
            continue;
        size_t same = 0;
        while (same < width && known[same] == values[same])
            same++;
        if (same == width)
            break;
    }
    return &tuples->slots[slot];
}

static bool make_room(nd_tuples *tuples)
{
    if (2 * tuples->count < tuples->slot_count)
        return true;
    const size_t count = ND_MAX(2 * tuples->slot_count, FIRST_SLOTS);
    size_t *slots = nd_allocate(count, sizeof *slots);
    if (!slots)
        return false;
    free(tuples->slots);
    tuples->slots = slots;
    tuples->slot_count = count;
    for (int64_t id = 0; id < (int64_t)tuples->count; id++)
        *find_slot(tuples, nd_tuple_values(tuples, id), nd_tuple_width(tuples, id)) =
            (size_t)id + 1;
    return true;
}

static bool append(nd_tuples *tuples, const int64_t *values, size_t width)
{
    const size_t start = tuples->count > 0 ? tuples->starts[tuples->count] : 0;
    int64_t *all = nd_grow(tuples->values, &tuples->value_capacity, start + width, sizeof *all);
    if (!all)
        return false;
    tuples->values = all;
    size_t *starts =
        nd_grow(tuples->starts, &tuples->start_capacity, tuples->count + 2, sizeof *starts);
    if (!starts)
        return false;
    tuples->starts = starts;
    memcpy(all + start, values, width * sizeof *values);
    starts[tuples->count] = start;
    starts[++tuples->count] = start + width;
    return true;
}

ndice_status nd_tuples_intern(int64_t *id, nd_tuples *tuples, const int64_t *values, size_t width)
{
    if (!make_room(tuples))
        return NDICE_ERROR_MEMORY;
    size_t *slot = find_slot(tuples, values, width);
    if (*slot == 0 && !append(tuples, values, width))
        return NDICE_ERROR_MEMORY;
    if (*slot == 0)
        *slot = tuples->count;
    *id = (int64_t)*slot - 1;
    return NDICE_OK;
}

int64_t nd_tuples_find(const nd_tuples *tuples, const int64_t *values, size_t width)
{
    return tuples->count > 0 ? (int64_t)*find_slot(tuples, values, width) - 1 : -1;
}

void nd_tuples_clear(nd_tuples *tuples)
{
    if (tuples->count > 0)
        memset(tuples->slots, 0, tuples->slot_count * sizeof *tuples->slots);
    tuples->count = 0;
}

void nd_tuples_release(nd_tuples *tuples)
{
    free(tuples->values);
    free(tuples->starts);
    free(tuples->slots);
    *tuples = (nd_tuples){0};
}
