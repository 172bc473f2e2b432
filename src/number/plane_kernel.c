/* The loops on planes, in the compiler's own vectors. This file is compiled once for any processor,
 * and once for AVX2. */
#include "number/plane_kernel.h"

#include <stdbool.h>
#include <string.h>

#ifdef ND_AVX2_KERNEL
#include <immintrin.h>
#define PLANE_KERNEL nd_avx2_planes
#define VECTOR_BYTES 32
#else
#define PLANE_KERNEL nd_portable_planes
#define VECTOR_BYTES 16
#endif

typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));

enum {
    LANES = VECTOR_BYTES / sizeof(uint64_t),
    VECTORS = 4,
    BLOCK = VECTORS * LANES,
    /* A vector that straddles two recent stores waits for both to reach the cache. */
    MIN_VECTOR_STEP = 48
};

static inline words load(const uint64_t *from)
{
    words value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store(uint64_t *to, words value)
{
    memcpy(to, &value, sizeof value);
}

static inline void combine_one(uint64_t *x, const nd_plane_term *terms, size_t term_count)
{
    uint64_t sum = 0;
    for (size_t t = 0; t < term_count; t++)
        sum += terms[t].multiplier * x[terms[t].offset];
    *x = sum;
}

static inline void combine_block(uint64_t *x, const nd_plane_term *terms, size_t term_count)
{
    words sums[VECTORS] = {{0}};
    for (size_t t = 0; t < term_count; t++) {
        const uint64_t *from = x + terms[t].offset;
        const uint64_t multiplier = terms[t].multiplier;
#pragma GCC unroll 4
        for (size_t v = 0; v < VECTORS; v++) {
            const words term = load(from + v * LANES);
            if (multiplier == 1)
                sums[v] += term;
            else if (multiplier == UINT64_MAX)
                sums[v] -= term;
            else
                sums[v] += term * multiplier;
        }
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < VECTORS; v++)
        store(x + v * LANES, sums[v]);
}

static inline __attribute__((always_inline)) void
combine(uint64_t *x, size_t length, const nd_plane_term *terms, size_t term_count)
{
    size_t i = 0;
    for (; i + BLOCK <= length; i += BLOCK)
        combine_block(x + i, terms, term_count);
    for (; i < length; i++)
        combine_one(x + i, terms, term_count);
}

static void accumulate(uint64_t *x, size_t length, size_t step)
{
    const uint64_t *before = x - step;
    size_t i = 0;
    for (; step >= MIN_VECTOR_STEP && i + LANES <= length; i += LANES)
        store(x + i, load(x + i) + load(before + i));
    if (step >= MIN_VECTOR_STEP) {
        for (; i < length; i++)
            x[i] += before[i];
        return;
    }
    for (size_t first = 0; first < step; first++) {
        uint64_t sum = before[first];
#pragma GCC unroll 4
        for (i = first; i < length; i += step)
            x[i] = sum += x[i];
    }
}

/* x[i] = x[i - 1] + entering[i] - leaving[i]. In vectors, x[i] is x[i - 4] plus the last four
 * differences, which are summed in pairs. */
static void slide_window(uint64_t *x, size_t length, const uint64_t *entering,
                         const uint64_t *leaving)
{
    size_t i = 0;
#ifdef ND_AVX2_KERNEL
    words sums = (words){0} + x[-1];
    __m256i last_ones = {0};
    __m256i last_pairs = {0};
#pragma GCC unroll 2
    for (; i + LANES <= length; i += LANES) {
        const __m256i ones = (__m256i)(load(entering + i) - load(leaving + i));
        const __m256i pairs = _mm256_add_epi64(
            ones, _mm256_alignr_epi8(ones, _mm256_permute2x128_si256(last_ones, ones, 0x21), 8));
        sums += (words)_mm256_add_epi64(pairs, _mm256_permute2x128_si256(last_pairs, pairs, 0x21));
        store(x + i, sums);
        last_ones = ones;
        last_pairs = pairs;
    }
#endif
    for (uint64_t sum = (x + i)[-1]; i < length; i++)
        x[i] = sum += entering[i] - leaving[i];
}

/* The two commonest dice, a coin and a fair die of step 1, have loops of their own. */
static void filter(uint64_t *x, size_t length, const nd_plane_term *terms, size_t term_count,
                   size_t step)
{
    const bool is_pair = term_count == 2 && terms[0].multiplier == 1;
    if (is_pair && terms[1].multiplier == UINT64_MAX && step == 1) {
        slide_window(x, length, x + terms[0].offset, x + terms[1].offset);
        return;
    }
    if (is_pair && terms[1].multiplier == 1)
        combine(x, length, (nd_plane_term[]){{terms[0].offset, 1}, {terms[1].offset, 1}}, 2);
    else
        combine(x, length, terms, term_count);
    if (step > 0)
        accumulate(x, length, step);
}

static void carry(uint64_t *digits, uint32_t *carries, const uint64_t *sums, size_t length,
                  unsigned bits)
{
    const uint64_t mask = (UINT64_C(1) << bits) - 1;
    size_t i = 0;
#ifdef ND_AVX2_KERNEL
    const __m256i low_halves = _mm256_setr_epi32(0, 2, 4, 6, 0, 2, 4, 6);
    for (; i + LANES <= length; i += LANES) {
        __m128i *packed = (__m128i *)(carries + i);
        const words sum = load(sums + i) + (words)_mm256_cvtepu32_epi64(_mm_loadu_si128(packed));
        store(digits + i, sum & mask);
        _mm_storeu_si128(packed, _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(
                                     (__m256i)(sum >> bits), low_halves)));
    }
#endif
    for (; i < length; i++) {
        const uint64_t sum = sums[i] + carries[i];
        digits[i] = sum & mask;
        carries[i] = (uint32_t)(sum >> bits);
    }
}

const nd_plane_kernel PLANE_KERNEL = {filter, carry};
