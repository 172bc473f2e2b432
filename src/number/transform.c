/* The transform's primes, its memory, and the way from residues back to limbs. */
#include "number/transform.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/memory.h"
#include "number/kernel.h"

/* The greatest primes c 2^32 + 1 below 2^49 with c = 1 modulo 3. By reciprocity 3 is not a square
 * modulo them, so 3^c has order 2^32. */
static const uint32_t cofactors[ND_MAX_TRANSFORM_PRIMES] = {
    131068, 131047, 131041, 131023, 131005, 130966, 130948, 130906, 130885, 130858, 130852,
    130795, 130747, 130672, 130648, 130636, 130558, 130540, 130447, 130333, 130315, 130297,
    130243, 130225, 130213, 130207, 130195, 130141, 130081, 129991, 129937, 129910, 129886,
    129847, 129835, 129790, 129751, 129721, 129691, 129655, 129616, 129571, 129565, 129553,
    129385, 129361, 129325, 129310, 129292, 129187, 129145, 129142, 129133, 129010, 128998,
    128992, 128971, 128968, 128953, 128941, 128881, 128848, 128845, 128773,
};

enum {
    /* Coefficients put together at a time: a multiple of 8, so that they fill whole limbs. */
    BATCH = 64
};

/* For each prime: a point at one level of one transform, or one product of two points; a byte of a
 * factor; and a byte of the result. */
static const double LEVEL_NS = 0.11;
static const double POINT_PRODUCT_NS = 0.2;
static const double READ_NS = 0.07;
static const double WRITE_NS = 0.09;
static const double PRIME_NS = 300;

static nd_transform_prime primes[ND_MAX_TRANSFORM_PRIMES];

static uint64_t prime_at(size_t index)
{
    return ((uint64_t)cofactors[index] << ND_MAX_LOG_POINTS) + 1;
}

static uint64_t multiply(uint64_t a, uint64_t b, uint64_t p)
{
    return (uint64_t)((nd_uint128)a * b % p);
}

static uint64_t power(uint64_t base, uint64_t exponent, uint64_t p)
{
    uint64_t result = 1;
    for (; exponent > 0; exponent /= 2, base = multiply(base, base, p))
        result = exponent % 2 == 0 ? result : multiply(result, base, p);
    return result;
}

static double centred(uint64_t residue, uint64_t p)
{
    return (double)residue - (residue > p / 2 ? (double)p : 0);
}

static void prepare_primes(void)
{
    for (size_t i = 0; i < ND_MAX_TRANSFORM_PRIMES; i++) {
        const uint64_t p = prime_at(i);
        primes[i].value = (double)p;
        uint64_t root = power(3, cofactors[i], p);
        for (int order = ND_MAX_LOG_POINTS; order >= 0; order--, root = multiply(root, root, p))
            primes[i].roots[order] = centred(root, p);
        uint64_t prefix = 1;
        for (size_t j = 0; j < i; j++)
            prefix = multiply(prefix, prime_at(j), p);
        uint64_t weight = power(prefix, p - 2, p);
        primes[i].prefix_inverse = centred(weight, p);
        for (size_t j = 0; j < i; weight = multiply(weight, prime_at(j++), p))
            primes[i].digit_weights[j] = -centred(weight, p);
    }
}

static double primes_for(double bits)
{
    return floor(bits / ND_TRANSFORM_PRIME_BITS) + 1;
}

static int log_points_for(double terms)
{
    return terms <= 1 << ND_MIN_LOG_POINTS ? ND_MIN_LOG_POINTS : ilogb(ceil(terms) - 1) + 1;
}

/* A batch, and what its last coefficient carries beyond it. */
static double batch_limbs(double width, double prime_count)
{
    return BATCH * width / sizeof(mp_limb_t) + prime_count + 2;
}

static double scratch_arrays(nd_transform_size size)
{
    return size.more_results > 0 ? 2 : size.factors > 1;
}

static double space_words(nd_transform_size size)
{
    const double points = ldexp(1, log_points_for(size.terms));
    const double prime_count = primes_for(size.bits);
    return prime_count * ((1 + size.more_results) * (points + ND_RESIDUE_PADDING) + BATCH) +
           points * (0.5 + scratch_arrays(size)) + 3 * batch_limbs(size.width, prime_count);
}

/* For each prime. */
static double convolve_ns(nd_transform_size size)
{
    const int levels = log_points_for(size.terms);
    return PRIME_NS + size.factor_bytes * READ_NS +
           ldexp((size.factors + 1 + size.more_results) * levels * LEVEL_NS +
                     (size.factors + 1.5 * size.squarings) * POINT_PRODUCT_NS,
                 levels);
}

static bool stay_apart(nd_transform_size size)
{
    return size.bits < 8 * size.width && (size_t)size.width % sizeof(mp_limb_t) == 0;
}

static double coefficient_ns(nd_transform_size size)
{
    const double prime_count = primes_for(size.bits);
    return prime_count * ((prime_count / 2 + 4) * POINT_PRODUCT_NS +
                          size.width * WRITE_NS * (stay_apart(size) ? 0.5 : 1));
}

nd_cost nd_transform_cost(nd_transform_size size)
{
    if (!nd_fastest_kernel()->transform || !(primes_for(size.bits) <= ND_MAX_TRANSFORM_PRIMES) ||
        !(size.terms <= ldexp(1, ND_MAX_LOG_POINTS)))
        return (nd_cost){INFINITY, INFINITY};
    return (nd_cost){primes_for(size.bits) * convolve_ns(size) +
                         (1 + size.more_results) * size.terms * coefficient_ns(size),
                     sizeof(double) * space_words(size)};
}

static nd_transform_size size_of(const nd_packed_product *product)
{
    nd_transform_size size = {.terms = 1,
                              .bits = product->bits,
                              .width = (double)product->width,
                              .factors = (double)product->factor_count};
    for (size_t i = 0; i < product->factor_count; i++) {
        const nd_packed *factor = &product->factors[i];
        const size_t bytes = factor->size * sizeof(mp_limb_t);
        const size_t degree = (bytes - 1) / factor->width;
        size.terms += (double)factor->exponent * (double)degree;
        size.factor_bytes += (double)bytes;
        size.squarings += ilogb((double)factor->exponent);
    }
    return size;
}

typedef struct {
    const nd_transform_kernel *kernel;
    nd_transform_space space;
    size_t width;
    bool apart;
    uint64_t *digits;
    size_t sum_limbs;
    mp_limb_t *sum, *previous, *spare;
} assembly;

/* The kernel's bounds need rounding to nearest. The caller's mode is back before any callback. */
static int round_to_nearest(void)
{
    const int mode = fegetround();
    if (mode != FE_TONEAREST)
        (void)fesetround(FE_TONEAREST);
    return mode;
}

static void restore_rounding(int mode)
{
    if (mode != FE_TONEAREST)
        (void)fesetround(mode);
}

/* Where coefficients cannot carry, each is put together in its own limbs, at half the work. */
static void sum_apart(assembly *work)
{
    const size_t limbs = work->width / sizeof(mp_limb_t);
    memset(work->sum, 0, work->sum_limbs * sizeof *work->sum);
    for (size_t k = 0; k < BATCH; k++) {
        mp_limb_t *sum = work->sum + k * limbs;
        for (size_t i = work->space.prime_count, size = 0; i-- > 0;) {
            const uint64_t prime = prime_at(i);
            uint64_t carry = work->digits[i * BATCH + k];
            for (size_t j = 0; j < size; j++) {
                const nd_uint128 column = (nd_uint128)sum[j] * prime + carry;
                sum[j] = (uint64_t)column;
                carry = (uint64_t)(column >> 64);
            }
            if (carry != 0)
                sum[size++] = carry;
        }
    }
}

/* A coefficient is v_0 + p_0 (v_1 + p_1 (...)). That is linear, so the digits v_i of a whole batch
 * are packed into one number, and Horner's rule runs on those. */
static void sum_batch(assembly *work, size_t first)
{
    const int mode = round_to_nearest();
    work->kernel->digits(work->digits, &work->space, first, BATCH);
    restore_rounding(mode);
    if (work->apart) {
        sum_apart(work);
        return;
    }
    const size_t width = work->width;
    for (size_t i = work->space.prime_count; i-- > 0;) {
        mp_limb_t *packed = work->spare;
        const uint64_t *digits = work->digits + i * BATCH;
        memset(packed, 0, work->sum_limbs * sizeof *packed);
        for (size_t k = 0; k < BATCH; k++)
            memcpy((char *)packed + k * width, &digits[k], sizeof *digits);
        if (i + 1 < work->space.prime_count)
            mpn_addmul_1(packed, work->sum, (mp_size_t)work->sum_limbs, prime_at(i));
        work->spare = work->sum;
        work->sum = packed;
    }
}

static ndice_status assemble(mp_limb_t *out, size_t size, assembly *work, nd_transform_size whole,
                             nd_progress *progress)
{
    const size_t step = BATCH * work->width / sizeof *out;
    const double batch_ns = BATCH * coefficient_ns(whole);
    memset(work->previous, 0, work->sum_limbs * sizeof *out);
    for (size_t done = 0, first = 0; done < size; done += step, first += BATCH) {
        if ((double)first < whole.terms)
            sum_batch(work, first);
        else
            memset(work->sum, 0, work->sum_limbs * sizeof *out);
        mp_limb_t *sum = work->sum;
        mpn_add(sum, sum, (mp_size_t)work->sum_limbs, work->previous + step,
                (mp_size_t)(work->sum_limbs - step));
        memcpy(out + done, sum, ND_MIN(step, size - done) * sizeof *out);
        work->sum = work->previous;
        work->previous = sum;
        ND_TRY(nd_progress_add(progress, batch_ns));
    }
    return NDICE_OK;
}

static assembly lay_out(mp_limb_t *words, nd_transform_size size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_primes);
    const size_t results = 1 + (size_t)size.more_results;
    const size_t points = (size_t)1 << log_points_for(size.terms);
    const size_t prime_count = (size_t)primes_for(size.bits);
    assembly work = {.kernel = nd_fastest_kernel()->transform,
                     .space = {.points = points, .primes = primes, .prime_count = prime_count},
                     .width = (size_t)size.width,
                     .apart = stay_apart(size),
                     .sum_limbs = (size_t)batch_limbs(size.width, (double)prime_count)};
    work.space.residues = (double *)words;
    work.space.twiddles =
        work.space.residues + results * prime_count * (points + ND_RESIDUE_PADDING);
    work.space.scratch = work.space.twiddles + points / 2;
    work.digits = (uint64_t *)(work.space.scratch + (size_t)scratch_arrays(size) * points);
    work.sum = work.digits + prime_count * BATCH;
    work.previous = work.sum + work.sum_limbs;
    work.spare = work.previous + work.sum_limbs;
    return work;
}

ndice_status nd_transform_product(mp_limb_t *out, size_t size, const nd_packed_product *product,
                                  nd_progress *progress)
{
    const nd_transform_size whole = size_of(product);
    mp_limb_t *words = nd_allocate_limbs((size_t)space_words(whole));
    if (!words)
        return NDICE_ERROR_MEMORY;
    assembly work = lay_out(words, whole);
    ndice_status status = NDICE_OK;
    for (size_t i = 0; status == NDICE_OK && i < work.space.prime_count; i++) {
        const int mode = round_to_nearest();
        work.kernel->convolve(&work.space, i, product);
        restore_rounding(mode);
        status = nd_progress_add(progress, convolve_ns(whole));
    }
    if (status == NDICE_OK)
        status = assemble(out, size, &work, whole, progress);
    free(words);
    return status;
}

ndice_status nd_transform_join(mp_limb_t *const *results, size_t size, const nd_packed_join *join,
                               nd_transform_size bounds, nd_progress *progress)
{
    mp_limb_t *words = nd_allocate_limbs((size_t)space_words(bounds));
    if (!words)
        return NDICE_ERROR_MEMORY;
    assembly work = lay_out(words, bounds);
    const size_t count = 1 + (size_t)bounds.more_results;
    ndice_status status = NDICE_OK;
    for (size_t i = 0; status == NDICE_OK && i < work.space.prime_count; i++) {
        const int mode = round_to_nearest();
        work.kernel->join(&work.space, i, join, count);
        restore_rounding(mode);
        status = nd_progress_add(progress, convolve_ns(bounds));
    }
    for (size_t i = 0; status == NDICE_OK && i < count; i++) {
        status = assemble(results[i], size, &work, bounds, progress);
        work.space.residues += work.space.prime_count * (work.space.points + ND_RESIDUE_PADDING);
    }
    free(words);
    return status;
}
