/* Numbers each distinct tuple of integers, from 0 in order of arrival. Expected time O(width) for
 * each look-up. */
#ifndef ND_DIST_TUPLES_H
#define ND_DIST_TUPLES_H

#include "ndice.h"

/* {0} is empty. Tuples of different widths may stand together. */
typedef struct {
    int64_t *values; /* of them all, end to end */
    size_t value_capacity;
    size_t *starts; /* in `values`, of each tuple and of the next to come */
    size_t start_capacity;
    size_t count;
    size_t *slots; /* a hash table of id + 1, at most half full */
    size_t slot_count;
} nd_tuples;

/* The id of the tuple, which is added if it is new. `values` is not one of their own. */
ndice_status nd_tuples_intern(int64_t *id, nd_tuples *tuples, const int64_t *values, size_t width);

/* Its id, or -1. */
int64_t nd_tuples_find(const nd_tuples *tuples, const int64_t *values, size_t width);

/* It stands until the next tuple is added. */
static inline const int64_t *nd_tuple_values(const nd_tuples *tuples, int64_t id)
{
    return tuples->values + tuples->starts[id];
}

static inline size_t nd_tuple_width(const nd_tuples *tuples, int64_t id)
{
    return tuples->starts[id + 1] - tuples->starts[id];
}

/* The most memory that so many of them take, even as they grow. A whole number. */
static inline double nd_tuples_bytes(double count, size_t width)
{
    return count * (double)sizeof(int64_t) * (3 * (double)width + 7);
}

/* The memory that it holds now. */
static inline double nd_tuples_held_bytes(const nd_tuples *tuples)
{
    return (double)(tuples->value_capacity * sizeof *tuples->values +
                    (tuples->start_capacity + tuples->slot_count) * sizeof(size_t));
}

/* Forgets them all, and keeps the memory. */
void nd_tuples_clear(nd_tuples *tuples);

void nd_tuples_release(nd_tuples *tuples);

#endif
