/* The inner loops on limbs: a portable set, and a vector set for each width that x86-64 has. */
#ifndef ND_NUMBER_KERNEL_H
#define ND_NUMBER_KERNEL_H

#include "number/limbs.h"
#include "number/plane_kernel.h"
#include "number/transform_kernel.h"

#define ND_DECIMAL_DIGIT_BASE UINT64_C(100000000)
#define ND_DECIMAL_LIMB_BASE (ND_DECIMAL_DIGIT_BASE * ND_DECIMAL_DIGIT_BASE)
#define ND_DECIMAL_LIMB_FIGURES 16

static inline uint64_t nd_decimal_limb_value(mp_limb_t limb)
{
    return (limb >> 32) * ND_DECIMAL_DIGIT_BASE + (limb & UINT32_MAX);
}

static inline mp_limb_t nd_decimal_limb(uint64_t value)
{
    return value / ND_DECIMAL_DIGIT_BASE << 32 | value % ND_DECIMAL_DIGIT_BASE;
}

/* (sum of multiplier * number) / divisor, where the sum fits `size` limbs. A kernel may read the
 * terms, and write zeros to its result, up to the next multiple of 8 limbs. */
typedef struct {
    nd_radix radix;
    const nd_term *terms;
    size_t term_count;
    uint64_t divisor;
    size_t size;
} nd_combination;

typedef struct {
    const char *name;
    /* Whether the combination is within the range in which the next two are exact. */
    bool (*accepts)(const nd_combination *);
    void (*quotient)(mp_limb_t *out, const nd_combination *);
    /* For one term of multiplier 1. */
    uint64_t (*remainder)(const nd_combination *);
    /* 16 figures for each decimal limb, the last limb's first. */
    void (*write_figures)(char *text, const mp_limb_t *limbs, size_t size);
    const nd_plane_kernel *planes;
    const nd_transform_kernel *transform; /* NULL if GMP is to multiply */
} nd_kernel;

extern const nd_kernel nd_portable_kernel;
extern const nd_kernel nd_avx2_kernel;
extern const nd_kernel nd_avx512_kernel;

/* This processor's kernels, from the fastest at rank 0 to the portable one; then NULL. */
const nd_kernel *nd_kernel_of_rank(size_t rank);

/* The one in use: that of rank 0, unless the environment's NDICE_KERNEL names another of them. */
const nd_kernel *nd_fastest_kernel(void);

/* Overrides that choice for the whole process, between jobs. For tests. */
void nd_use_kernel(const nd_kernel *kernel);

#endif
