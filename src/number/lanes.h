/* The few vector operations that differ between AVX-512 and AVX2. kernel_vector.c is compiled once
 * for each. */
#ifndef ND_NUMBER_LANES_H
#define ND_NUMBER_LANES_H

#include <immintrin.h>
#include <stdbool.h>

#ifdef __AVX512BW__

#define VECTOR_KERNEL nd_avx512_kernel
#define KERNEL_NAME "avx512"
#define LANES 8
#define SIMD(operation) _mm512_##operation
#define ALL_WORDS _mm512_set1_epi64
#define ROUND(x, mode) _mm512_roundscale_pd(x, (mode) | _MM_FROUND_NO_EXC)
typedef __m512d reals;
typedef __m512i words;

/* Each lane moves up one, and the top lane of `below` comes in. */
static inline reals shift_up(reals x, reals below)
{
    return (reals)_mm512_alignr_epi64((words)x, (words)below, LANES - 1);
}

/* Each lane moves down one, and the bottom lane of `above` comes in. */
static inline reals shift_down(reals x, reals above)
{
    return (reals)_mm512_alignr_epi64((words)above, (words)x, 1);
}

static inline bool any_negative(words x)
{
    return _mm512_cmplt_epi64_mask(x, _mm512_setzero_si512()) != 0;
}

static inline reals add_where_negative(reals x, reals addend)
{
    return _mm512_mask_add_pd(x, _mm512_cmp_pd_mask(x, _mm512_setzero_pd(), _CMP_LT_OQ), x, addend);
}

static inline bool any_outside(reals x, reals limit)
{
    return !_mm512_kortestz(_mm512_cmp_pd_mask(x, _mm512_setzero_pd(), _CMP_LT_OQ),
                            _mm512_cmp_pd_mask(x, limit, _CMP_GE_OQ));
}

/* LANES digits of 32 bits, one to a lane, the last first. */
static inline words load_digits_reversed(const void *digits)
{
    return _mm512_maskz_permutexvar_epi32(0x5555, _mm512_set_epi64(0, 1, 2, 3, 4, 5, 6, 7),
                                          _mm512_castsi256_si512(_mm256_loadu_si256(digits)));
}

#else

#define VECTOR_KERNEL nd_avx2_kernel
#define KERNEL_NAME "avx2"
#define LANES 4
#define SIMD(operation) _mm256_##operation
#define ALL_WORDS _mm256_set1_epi64x
#define ROUND(x, mode) _mm256_round_pd(x, (mode) | _MM_FROUND_NO_EXC)
typedef __m256d reals;
typedef __m256i words;

static inline reals shift_up(reals x, reals below)
{
    return _mm256_shuffle_pd(_mm256_permute2f128_pd(below, x, 0x21), x, 0x5);
}

static inline reals shift_down(reals x, reals above)
{
    return _mm256_shuffle_pd(x, _mm256_permute2f128_pd(x, above, 0x21), 0x5);
}

static inline bool any_negative(words x)
{
    return _mm256_movemask_pd((reals)x) != 0;
}

static inline reals add_where_negative(reals x, reals addend)
{
    return x + _mm256_and_pd(_mm256_cmp_pd(x, _mm256_setzero_pd(), _CMP_LT_OQ), addend);
}

static inline bool any_outside(reals x, reals limit)
{
    return _mm256_movemask_pd(_mm256_or_pd(_mm256_cmp_pd(x, _mm256_setzero_pd(), _CMP_LT_OQ),
                                           _mm256_cmp_pd(x, limit, _CMP_GE_OQ))) != 0;
}

static inline words load_digits_reversed(const void *digits)
{
    return _mm256_cvtepu32_epi64(_mm_shuffle_epi32(_mm_loadu_si128(digits), 0x1B));
}

#endif

#endif
