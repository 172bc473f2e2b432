/* The inner loops on a plane: one digit of each of many counts, in words that wrap round. */
#ifndef ND_NUMBER_PLANE_KERNEL_H
#define ND_NUMBER_PLANE_KERNEL_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t offset;
    uint64_t multiplier; /* modulo 2^64 */
} nd_plane_term;

typedef struct {
    /* For i < length in ascending order, x[i] becomes the sum of multiplier * x[i + offset], plus
     * the new x[i - step] unless the step is 0. */
    void (*filter)(uint64_t *x, size_t length, const nd_plane_term *terms, size_t term_count,
                   size_t step);
    /* Splits each sum plus its carry into a digit of 32 bits or more, and the next plane's carry.
     * The digits may overlap the sums from below. */
    void (*carry)(uint64_t *digits, uint32_t *carries, const uint64_t *sums, size_t length,
                  unsigned bits);
} nd_plane_kernel;

extern const nd_plane_kernel nd_portable_planes;
extern const nd_plane_kernel nd_avx2_planes;

#endif
