/* Allocation with checked sizes. Everything here is released with free. */
#ifndef ND_BASE_MEMORY_H
#define ND_BASE_MEMORY_H

#include "ndice.h"

/* Zeroed. NULL only on failure, even for no elements. */
void *nd_allocate(size_t count, size_t size);

/* Returns `array` with room for `needed` elements, doubling *capacity as it must. On failure it
 * returns NULL, and `array` still stands. */
void *nd_grow(void *array, size_t *capacity, size_t needed, size_t size);

/* Not zeroed, aligned to a cache line, and on huge pages when large: the faults of small pages cost
 * more than computing the counts that fill them. */
mp_limb_t *nd_allocate_limbs(size_t count);

#endif
