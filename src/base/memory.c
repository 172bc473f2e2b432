/* Allocation with checked sizes. */
#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/integers.h"

enum {
    CACHE_LINE_BYTES = 64,
    HUGE_PAGE_BYTES = 2 << 20,
    /* So that the unused part of the last one is a small share. */
    MIN_HUGE_PAGES = 12
};

void *nd_allocate(size_t count, size_t size)
{
    return calloc(ND_MAX(count, 1), size);
}

void *nd_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity)
        return array;
    const size_t count = ND_MAX(needed, 2 * *capacity + 1);
    size_t bytes = 0;
    void *grown = __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(array, bytes);
    if (grown)
        *capacity = count;
    return grown;
}

mp_limb_t *nd_allocate_limbs(size_t count)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(ND_MAX(count, 1), sizeof(mp_limb_t), &bytes))
        return NULL;
    const bool large = bytes >= MIN_HUGE_PAGES * (size_t)HUGE_PAGE_BYTES;
    void *limbs = NULL;
    if (posix_memalign(&limbs, large ? HUGE_PAGE_BYTES : CACHE_LINE_BYTES, bytes) != 0)
        return NULL;
#ifdef ND_HAVE_HUGE_PAGES
    if (large)
        (void)madvise(limbs, bytes, MADV_HUGEPAGE);
#endif
    return limbs;
}
