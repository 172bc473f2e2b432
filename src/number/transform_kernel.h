/* The transform's inner loops, on residues held in doubles. They need AVX2 with FMA, and rounding
 * to nearest. */
#ifndef ND_NUMBER_TRANSFORM_KERNEL_H
#define ND_NUMBER_TRANSFORM_KERNEL_H

#include "number/transform.h"

enum {
    ND_MIN_LOG_POINTS = 6,
    ND_MAX_LOG_POINTS = 32,
    /* Each array of residues has so many doubles to spare at its end. */
    ND_RESIDUE_PADDING = 8
};

/* A prime p_i between 2^48.95 and 2^49. Its residues here are at most p_i / 2 in magnitude. With
 * P_j the product of the primes before p_j, a number is the sum of digits v_j < p_j times P_j. */
typedef struct {
    double value;
    double roots[ND_MAX_LOG_POINTS + 1];           /* of order 2^k, each the next one's square */
    double prefix_inverse;                         /* 1 / P_i */
    double digit_weights[ND_MAX_TRANSFORM_PRIMES]; /* -P_j / P_i, for j < i */
} nd_transform_prime;

typedef struct {
    size_t points;    /* a power of two, more than the product's degree */
    double *twiddles; /* points / 2 of them */
    double *scratch;  /* points if there are several factors, and twice that for a join */
    double *residues; /* points + ND_RESIDUE_PADDING for each prime of each result */
    const nd_transform_prime *primes;
    size_t prime_count;
} nd_transform_space;

typedef struct {
    /* Leaves the product modulo one prime among the residues, in an order and at a scale that only
     * `digits` knows. */
    void (*convolve)(const nd_transform_space *, size_t prime, const nd_packed_product *);
    void (*join)(const nd_transform_space *, size_t prime, const nd_packed_join *, size_t results);
    /* The digits v_i of `count` coefficients from `first`, at out[i * count...]. Both are multiples
     * of 4. It spoils their residues. */
    void (*digits)(uint64_t *out, const nd_transform_space *, size_t first, size_t count);
} nd_transform_kernel;

extern const nd_transform_kernel nd_avx2_transform;

#endif
