/* The transform on four lanes of doubles, modulo a prime p below 2^49.
 *
 * A fused multiply-add gives the rounding error of a product exactly, so a product modulo p takes
 * six operations. Residues have either sign and are reduced lazily: between passes none is above
 * 1.8 p in magnitude, and no twiddle above p/2 + 1. docs/algorithms.md has the bounds.
 *
 * Block j of a level holds a polynomial modulo x^(2m) - w[j]^2, and splits into blocks 2j and
 * 2j + 1, modulo x^m - w[j] and x^m + w[j]. The way back is the transpose of that, which needs the
 * same twiddles w, and leaves coefficient k at place -k, times the number of points.
 */
#include "number/transform_kernel.h"

#include <immintrin.h>
#include <string.h>

#include "base/integers.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    LANES = 4,
    MIN_POINTS = 1 << ND_MIN_LOG_POINTS,
    /* A block this small is finished level by level, within the first-level cache. */
    LEAF_POINTS = 1024,
    /* Coefficients are read in digits of 48 bits, which are below 0.52 p. */
    DIGIT_BYTES = 6,
    /* So many products can be added up before a sum nears 2^53. */
    TERMS_PER_REDUCTION = 16
};

/* Added to a number below 2^51 in magnitude, this rounds it to an integer in the low bits. */
static const double INTEGER_SHIFT = 0x1.8p52;

typedef double reals __attribute__((vector_size(32)));

typedef struct {
    reals value;
    reals inverse;
} modulus;

INLINE reals all(double value)
{
    return _mm256_set1_pd(value);
}

INLINE reals load(const double *from)
{
    return _mm256_loadu_pd(from);
}

INLINE void store(double *to, reals value)
{
    _mm256_storeu_pd(to, value);
}

INLINE modulus modulus_of(const nd_transform_prime *prime)
{
    return (modulus){all(prime->value), all(1 / prime->value)};
}

/* For |x| < 2^51 p. The result is within p/2 + 2^-53 |x| of 0. */
INLINE reals reduce(reals x, modulus p)
{
    const reals quotient = _mm256_fmadd_pd(x, p.inverse, all(INTEGER_SHIFT)) - all(INTEGER_SHIFT);
    return _mm256_fnmadd_pd(quotient, p.value, x);
}

/* For |a b| < 3.9 p^2. The result is within p/2 + |a b| / 8p of 0. */
INLINE reals multiply(reals a, reals b, modulus p)
{
    const reals rounded = a * b;
    return reduce(rounded, p) + _mm256_fmsub_pd(a, b, rounded);
}

static void fill_twiddles(double *w, size_t count, const nd_transform_prime *prime, modulus p)
{
    const double *roots = prime->roots;
    store(w,
          reduce(multiply((reals){1, roots[2], 1, roots[2]}, (reals){1, 1, roots[3], roots[3]}, p),
                 p));
    for (size_t done = LANES, order = 4; done < count; done *= 2, order++) {
        const reals root = all(roots[order]);
        for (size_t j = 0; j < done; j += LANES)
            store(w + done + j, reduce(multiply(load(w + j), root, p), p));
    }
}

typedef struct {
    reals x0, x1, x2, x3;
} quad;

/* Those of a block, and of its two halves. */
typedef struct {
    reals whole, low, high;
} twiddles;

INLINE quad split(quad in, twiddles w, modulus p)
{
    const reals x0 = reduce(in.x0, p);
    const reals x2 = multiply(in.x2, w.whole, p);
    const reals x3 = multiply(in.x3, w.whole, p);
    const reals low = multiply(in.x1 + x3, w.low, p);
    const reals high = multiply(in.x1 - x3, w.high, p);
    return (quad){x0 + x2 + low, x0 + x2 - low, x0 - x2 + high, x0 - x2 - high};
}

INLINE quad merge(quad in, twiddles w, modulus p)
{
    const reals low = multiply(in.x0 - in.x1, w.low, p);
    const reals high = multiply(in.x2 - in.x3, w.high, p);
    const reals low_sum = in.x0 + in.x1;
    const reals high_sum = in.x2 + in.x3;
    return (quad){reduce(low_sum + high_sum, p), low + high,
                  multiply(low_sum - high_sum, w.whole, p), multiply(low - high, w.whole, p)};
}

INLINE quad load_quad(const double *x, size_t gap)
{
    return (quad){load(x), load(x + gap), load(x + 2 * gap), load(x + 3 * gap)};
}

INLINE void store_quad(double *x, size_t gap, quad values)
{
    store(x, values.x0);
    store(x + gap, values.x1);
    store(x + 2 * gap, values.x2);
    store(x + 3 * gap, values.x3);
}

INLINE quad transpose(quad in)
{
    const reals a = _mm256_unpacklo_pd(in.x0, in.x1);
    const reals b = _mm256_unpackhi_pd(in.x0, in.x1);
    const reals c = _mm256_unpacklo_pd(in.x2, in.x3);
    const reals d = _mm256_unpackhi_pd(in.x2, in.x3);
    return (quad){_mm256_permute2f128_pd(a, c, 0x20), _mm256_permute2f128_pd(b, d, 0x20),
                  _mm256_permute2f128_pd(a, c, 0x31), _mm256_permute2f128_pd(b, d, 0x31)};
}

/* Some blocks of one level, side by side. */
typedef struct {
    double *x;
    size_t points; /* in each */
    size_t first;
    size_t count;
} blocks;

/* Two levels at once, for blocks of 16 points or more. */
INLINE void radix_4(blocks level, const double *w, modulus p, bool forward)
{
    const size_t gap = level.points / 4;
    double *x = level.x;
    for (size_t j = level.first; j < level.first + level.count; j++, x += 3 * gap) {
        const twiddles own = {all(w[j]), all(w[2 * j]), all(w[2 * j + 1])};
        for (const double *end = x + gap; x < end; x += LANES) {
            const quad in = load_quad(x, gap);
            store_quad(x, gap, forward ? split(in, own, p) : merge(in, own, p));
        }
    }
}

/* The last two levels, with a block of 4 points in each lane. The values stay transposed. */
INLINE void radix_4_in_lanes(blocks level, const double *w, modulus p, bool forward)
{
    double *x = level.x;
    for (size_t j = level.first; j < level.first + level.count;
         j += LANES, x += 4 * (size_t)LANES) {
        const reals first = load(w + 2 * j);
        const reals second = load(w + 2 * j + LANES);
        const twiddles own = {load(w + j),
                              _mm256_permute4x64_pd(_mm256_unpacklo_pd(first, second), 0xD8),
                              _mm256_permute4x64_pd(_mm256_unpackhi_pd(first, second), 0xD8)};
        const quad in = load_quad(x, LANES);
        store_quad(x, LANES, forward ? split(transpose(in), own, p) : transpose(merge(in, own, p)));
    }
}

INLINE void radix_2(double *x, size_t half, reals w, modulus p, bool forward)
{
    for (size_t i = 0; i < half; i += LANES) {
        const reals low = forward ? reduce(load(x + i), p) : load(x + i);
        const reals high = forward ? multiply(load(x + half + i), w, p) : load(x + half + i);
        store(x + i, forward ? low + high : reduce(low + high, p));
        store(x + half + i, forward ? low - high : multiply(low - high, w, p));
    }
}

static bool is_power_of_4(size_t power_of_2)
{
    return __builtin_ctzl(power_of_2) % 2 == 0;
}

static blocks level_of(double *x, size_t points, size_t block, size_t points_each)
{
    const size_t count = points >> __builtin_ctzl(points_each);
    return (blocks){x, points_each, block * count, count};
}

/* Only the first `filled` points are set, a power of two, and the rest stand for zeros. */
static void evaluate(double *x, size_t points, size_t filled, size_t block, const double *w,
                     const modulus *prime)
{
    const modulus p = *prime;
    size_t parts = 2;
    if (filled < points) {
        memcpy(x + points / 2, x, filled * sizeof *x);
    } else if (!is_power_of_4(points)) {
        radix_2(x, points / 2, all(w[block]), p, true);
    } else if (points > LEAF_POINTS) {
        radix_4(level_of(x, points, block, points), w, p, true);
        parts = 4;
    } else {
        for (size_t each = points; each > LANES; each /= 4)
            radix_4(level_of(x, points, block, each), w, p, true);
        radix_4_in_lanes(level_of(x, points, block, LANES), w, p, true);
        return;
    }
    const size_t each = points / parts;
    for (size_t i = 0; i < parts; i++)
        evaluate(x + i * each, each, ND_MIN(filled, each), parts * block + i, w, prime);
}

static void interpolate(double *x, size_t points, size_t block, const double *w,
                        const modulus *prime)
{
    const modulus p = *prime;
    const size_t parts = is_power_of_4(points) ? 4 : 2;
    if (parts == 4 && points <= LEAF_POINTS) {
        radix_4_in_lanes(level_of(x, points, block, LANES), w, p, false);
        for (size_t each = 4 * (size_t)LANES; each <= points; each *= 4)
            radix_4(level_of(x, points, block, each), w, p, false);
        return;
    }
    for (size_t i = 0; i < parts; i++)
        interpolate(x + i * (points / parts), points / parts, parts * block + i, w, prime);
    if (parts == 4)
        radix_4(level_of(x, points, block, points), w, p, false);
    else
        radix_2(x, points / 2, all(w[block]), p, false);
}

/* The word at a place among `size` bytes, which zeros follow. */
INLINE int64_t word_at(const char *bytes, size_t size, size_t place, bool near_end)
{
    int64_t word = 0;
    if (!near_end)
        memcpy(&word, bytes + place, sizeof word);
    else if (place < size)
        memcpy(&word, bytes + place, ND_MIN(size - place, sizeof word));
    return word;
}

/* Four coefficients modulo p, by Horner's rule on their digits. */
INLINE reals read_coefficients(const nd_packed *factor, size_t first, size_t top_digit, reals base,
                               modulus p, bool near_end)
{
    const char *bytes = (const char *)factor->limbs;
    const size_t size = factor->size * sizeof(mp_limb_t);
    const size_t width = factor->width;
    __m256i mask = _mm256_set1_epi64x((long long)(UINT64_MAX >> (64 - 8 * (width - top_digit))));
    reals sum = all(0);
    for (size_t digit = top_digit;; digit -= DIGIT_BYTES) {
        const size_t place = first * width + digit;
        const __m256i words = {word_at(bytes, size, place, near_end),
                               word_at(bytes, size, place + width, near_end),
                               word_at(bytes, size, place + 2 * width, near_end),
                               word_at(bytes, size, place + 3 * width, near_end)};
        sum += (reals)((words & mask) | (__m256i)all(INTEGER_SHIFT)) - all(INTEGER_SHIFT);
        if (digit == 0)
            return sum;
        sum = multiply(sum, base, p);
        mask = _mm256_set1_epi64x((INT64_C(1) << 8 * DIGIT_BYTES) - 1);
    }
}

/* Returns the number of points filled. */
static size_t read_factor(double *x, nd_packed factor, modulus p)
{
    const size_t size = factor.size * sizeof(mp_limb_t);
    const size_t terms = (size + factor.width - 1) / factor.width;
    const size_t clear_of_end = (size - sizeof(mp_limb_t)) / factor.width;
    const size_t top_digit = (factor.width - 1) / DIGIT_BYTES * DIGIT_BYTES;
    const reals base = reduce(all(0x1p48), p);
    size_t done = 0;
    for (; done + LANES <= clear_of_end; done += LANES)
        store(x + done, read_coefficients(&factor, done, top_digit, base, p, false));
    for (; done < terms; done += LANES)
        store(x + done, read_coefficients(&factor, done, top_digit, base, p, true));
    size_t filled = MIN_POINTS;
    while (filled < done)
        filled *= 2;
    memset(x + done, 0, (filled - done) * sizeof *x);
    return filled;
}

static void multiply_points(double *x, const double *by, size_t points, modulus p)
{
    for (size_t i = 0; i < points; i += LANES)
        store(x + i, multiply(load(x + i), load(by + i), p));
}

static void raise_points(double *x, size_t points, uint64_t exponent, modulus p)
{
    double base[MIN_POINTS];
    for (; exponent > 1 && points > 0; points -= MIN_POINTS, x += MIN_POINTS) {
        memcpy(base, x, sizeof base);
        for (int bit = 62 - __builtin_clzl(exponent); bit >= 0; bit--) {
            multiply_points(x, x, MIN_POINTS, p);
            if ((exponent >> bit & 1) != 0)
                multiply_points(x, base, MIN_POINTS, p);
        }
    }
}

static double *residues_of(const nd_transform_space *space, size_t prime)
{
    return space->residues + prime * (space->points + ND_RESIDUE_PADDING);
}

static void transform_factor(double *x, nd_packed factor, const nd_transform_space *space,
                             const modulus *p)
{
    evaluate(x, space->points, read_factor(x, factor, *p), 0, space->twiddles, p);
}

static void transform_back(double *x, const nd_transform_space *space, const modulus *p)
{
    interpolate(x, space->points, 0, space->twiddles, p);
    x[space->points] = x[0];
}

static void convolve(const nd_transform_space *space, size_t prime,
                     const nd_packed_product *product)
{
    const modulus p = modulus_of(&space->primes[prime]);
    const size_t points = space->points;
    double *result = residues_of(space, prime);
    fill_twiddles(space->twiddles, points / 2, &space->primes[prime], p);
    for (size_t i = 0; i < product->factor_count; i++) {
        double *x = i == 0 ? result : space->scratch;
        transform_factor(x, product->factors[i], space, &p);
        raise_points(x, points, product->factors[i].exponent, p);
        if (i > 0)
            multiply_points(result, x, points, p);
    }
    transform_back(result, space, &p);
}

static void join(const nd_transform_space *space, size_t prime, const nd_packed_join *parts,
                 size_t results)
{
    const modulus p = modulus_of(&space->primes[prime]);
    const size_t points = space->points;
    double *t = residues_of(space, prime);
    double *shared = space->scratch;
    double *other = shared + points;
    fill_twiddles(space->twiddles, points / 2, &space->primes[prime], p);
    for (size_t side = 0; side < 2; side++) {
        transform_factor(shared, side == 0 ? parts->q2 : parts->p1, space, &p);
        if (side == 0) {
            transform_factor(t, parts->t1, space, &p);
            multiply_points(t, shared, points, p);
        } else {
            transform_factor(other, parts->t2, space, &p);
            for (size_t i = 0; i < points; i += LANES)
                store(t + i,
                      reduce(load(t + i), p) + multiply(load(other + i), load(shared + i), p));
            transform_back(t, space, &p);
        }
        if (side + 1 < results) {
            double *x = residues_of(space, (side + 1) * space->prime_count + prime);
            transform_factor(x, side == 0 ? parts->q1 : parts->p2, space, &p);
            multiply_points(x, shared, points, p);
            transform_back(x, space, &p);
        }
    }
}

/* Garner's rule: v_i = (x - the sum over j < i of v_j P_j) / P_i, modulo p_i. Each digit takes the
 * place of its residue. */
static void digits(uint64_t *out, const nd_transform_space *space, size_t first, size_t count)
{
    const size_t top = space->points - first - (LANES - 1);
    for (size_t i = 0; i < space->prime_count; i++, out += count) {
        const nd_transform_prime *prime = &space->primes[i];
        const modulus p = modulus_of(prime);
        const reals points_inverse = all((1 - prime->value) / (double)space->points);
        const reals scale = reduce(multiply(points_inverse, all(prime->prefix_inverse), p), p);
        double *own = residues_of(space, i) + top;
        for (size_t k = 0; k < count; k += LANES) {
            reals sum = multiply(load(own - k), scale, p);
            for (size_t j = 0; j < i; j++) {
                sum += multiply(load(residues_of(space, j) + top - k), all(prime->digit_weights[j]),
                                p);
                if ((j + 1) % TERMS_PER_REDUCTION == 0)
                    sum = reduce(sum, p);
            }
            sum = reduce(sum, p);
            sum += _mm256_and_pd(_mm256_cmp_pd(sum, all(0), _CMP_LT_OQ), p.value);
            store(own - k, sum);
            const __m256i words = (__m256i)(sum + all(INTEGER_SHIFT)) - (__m256i)all(INTEGER_SHIFT);
            _mm256_storeu_si256((__m256i *)(out + k), _mm256_permute4x64_epi64(words, 0x1B));
        }
    }
}

const nd_transform_kernel nd_avx2_transform = {convolve, join, digits};
