#include "poly/planes.h"

#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/memory.h"
#include "number/kernel.h"
#include "poly/tuning.h"

enum {
    /* Counts that pass through a pass's filters together, within the first-level cache. */
    TILE = 2048,
    LINE_WORDS = 8
};

struct nd_planes {
    unsigned digit_bits;
    size_t length;
    size_t used;    /* planes */
    size_t stride;  /* from one plane to the next */
    size_t *starts; /* where each plane's digits begin. Those before are 0, and not stored. */
    uint64_t *digits;
    uint32_t *carries; /* a stride for each round; all 0 between passes */
    uint64_t *window;
    size_t window_length;
    nd_plane_term *terms; /* a pass's, with offsets into the window */
};

static double plane_count(double bits, unsigned digit_bits)
{
    return floor(bits / digit_bits) + 2;
}

/* An odd number of cache lines, so that the digits of one count fall in different sets. */
static size_t stride_for(size_t length)
{
    return ((length / LINE_WORDS + 1) | 1) * LINE_WORDS;
}

static double window_length(double length, double reach, double terms)
{
    const double history = reach + LINE_WORDS * (terms + ND_MAX_ROUNDS);
    return history + fmin(length, history + 4 * TILE);
}

double nd_planes_bytes(double length, double bits, unsigned digit_bits, double reach, double terms)
{
    return 8 * ((plane_count(bits, digit_bits) + ND_MAX_ROUNDS / 2.0) *
                    (length + 2 * LINE_WORDS + 1) +
                window_length(length, reach, terms) + 2 * terms) +
           length * (nd_integer_bytes(bits + 64) + ND_ROW_BYTES) + sizeof(nd_planes);
}

nd_planes *nd_planes_new(nd_planes_size size, const mpz_t first_count)
{
    const size_t count = (size_t)plane_count(size.bits, size.digit_bits);
    nd_planes *planes = nd_allocate(1, sizeof *planes);
    if (!planes)
        return NULL;
    *planes = (nd_planes){.digit_bits = size.digit_bits,
                          .length = 1,
                          .stride = stride_for(size.length),
                          .window_length = (size_t)window_length(
                              (double)size.length, (double)size.reach, (double)size.terms)};
    planes->starts = nd_allocate(count, sizeof *planes->starts);
    planes->terms = nd_allocate(size.terms, sizeof *planes->terms);
    planes->carries = nd_allocate(ND_MAX_ROUNDS * planes->stride, sizeof *planes->carries);
    planes->digits = nd_allocate_limbs(count * planes->stride + planes->window_length);
    if (!planes->starts || !planes->terms || !planes->carries || !planes->digits) {
        nd_planes_free(planes);
        return NULL;
    }
    planes->window = planes->digits + count * planes->stride;
    for (size_t bit = 0; bit < (size_t)nd_bit_length(first_count); bit += size.digit_bits) {
        const mp_size_t limb = (mp_size_t)(bit / 64);
        const nd_uint128 pair =
            (nd_uint128)mpz_getlimbn(first_count, limb + 1) << 64 | mpz_getlimbn(first_count, limb);
        planes->digits[planes->used++ * planes->stride] =
            (uint64_t)(pair >> bit % 64) & ((UINT64_C(1) << size.digit_bits) - 1);
    }
    return planes;
}

void nd_planes_free(nd_planes *planes)
{
    if (!planes)
        return;
    free(planes->starts);
    free(planes->terms);
    free(planes->carries);
    free(planes->digits);
    free(planes);
}

/* A filter writes each result over the oldest value that it needs, so the plane slides down the
 * window by this much. It also spares the results that the filter before it will read again, and
 * keeps to whole cache lines, since a store across two is slow. */
static size_t slide_of(const nd_pass *pass, size_t index)
{
    const nd_filter *filter = &pass->filters[index];
    const size_t oldest = filter->term_count > 0 ? filter->terms[filter->term_count - 1].offset : 0;
    const size_t least = ND_MAX(oldest, index > 0 ? filter[-1].step : 0);
    return (least + LINE_WORDS - 1) / LINE_WORDS * LINE_WORDS;
}

/* Returns the length of the window that must be kept from one tile to the next. */
static size_t place_terms(nd_plane_term *placed, const nd_pass *pass)
{
    size_t history = 0;
    for (size_t i = 0; i < pass->filter_count; i++) {
        const nd_filter *filter = &pass->filters[i];
        const size_t slide = slide_of(pass, i);
        for (size_t t = 0; t < filter->term_count; t++)
            *placed++ =
                (nd_plane_term){slide - filter->terms[t].offset, filter->terms[t].multiplier};
        history += slide;
    }
    return history;
}

/* Stores the plane from `start`, and up to the pass's length. */
static void widen(nd_planes *planes, size_t plane, size_t start, const nd_pass *pass)
{
    uint64_t *digits = planes->digits + plane * planes->stride;
    const size_t stored = planes->starts[plane];
    memset(digits + start, 0, (stored - start) * sizeof *digits);
    for (size_t k = ND_MAX(planes->length, stored); k < pass->length; k++)
        digits[k] = k + stored <= pass->degree ? digits[pass->degree - k] : 0;
    planes->starts[plane] = start;
}

static ndice_status filter_plane(nd_planes *planes, size_t plane, const nd_pass *pass,
                                 size_t history, nd_progress *progress)
{
    const nd_plane_kernel *kernel = nd_fastest_kernel()->planes;
    uint64_t *digits = planes->digits + plane * planes->stride;
    uint64_t *window = planes->window;
    memset(window, 0, history * sizeof *window);
    size_t end = history;
    for (size_t k = planes->starts[plane]; k < pass->length; k += TILE) {
        const size_t length = ND_MIN(pass->length - k, TILE);
        if (end + length > planes->window_length) {
            memmove(window, window + end - history, history * sizeof *window);
            end = history;
        }
        uint64_t *tile = memcpy(window + end, digits + k, length * sizeof *window);
        end += length;
        const nd_plane_term *terms = planes->terms;
        uint32_t *carries = planes->carries + k;
        for (size_t i = 0; i < pass->filter_count; i++) {
            const nd_filter *filter = &pass->filters[i];
            const uint64_t *sums = tile;
            tile -= slide_of(pass, i);
            if (filter->term_count > 0) {
                kernel->filter(tile, length, terms, filter->term_count, filter->step);
                terms += filter->term_count;
            } else {
                kernel->carry(i + 1 < pass->filter_count ? tile : digits + k, carries, sums, length,
                              planes->digit_bits);
                carries += planes->stride;
            }
        }
        ND_TRY(nd_progress_add(progress, (double)length * pass->word_ns));
    }
    return NDICE_OK;
}

static bool has_carry(const nd_planes *planes, size_t k, size_t rounds)
{
    uint32_t any = 0;
    for (size_t i = 0; i < rounds; i++)
        any |= planes->carries[i * planes->stride + k];
    return any != 0;
}

ndice_status nd_planes_filter(nd_planes *planes, const nd_pass *pass, nd_progress *progress)
{
    const size_t history = place_terms(planes->terms, pass);
    size_t rounds = 0;
    for (size_t i = 0; i < pass->filter_count; i++)
        rounds += pass->filters[i].term_count == 0;
    /* A plane starts no earlier than the one below it, and no later than its first carry. */
    for (size_t plane = 0, start = 0;; plane++) {
        const size_t stored = plane < planes->used ? planes->starts[plane] : pass->length;
        while (start < stored && !has_carry(planes, start, rounds))
            start++;
        if (start == pass->length)
            break;
        start -= start % LINE_WORDS;
        planes->starts[plane] = stored;
        planes->used = ND_MAX(planes->used, plane + 1);
        widen(planes, plane, start, pass);
        ND_TRY(filter_plane(planes, plane, pass, history, progress));
    }
    planes->length = pass->length;
    return NDICE_OK;
}

/* Returns the number of limbs written, of which the last ones may be 0. */
static size_t gather_count(mp_limb_t *limbs, const uint64_t *digit, size_t digit_count,
                           const nd_planes *planes)
{
    const unsigned digit_bits = planes->digit_bits;
    const size_t stride = planes->stride;
    size_t size = 0;
    unsigned held = 0;
    uint64_t pending = 0;
    for (; digit_count > 0; digit_count--, digit += stride) {
        pending |= *digit << held;
        held += digit_bits;
        if (held >= 64) {
            limbs[size++] = pending;
            held -= 64;
            pending = *digit >> (digit_bits - held);
        }
    }
    limbs[size] = pending;
    return size + 1;
}

ndice_status nd_planes_to_poly(nd_poly *out, const nd_planes *planes, nd_progress *progress)
{
    ND_TRY(nd_poly_reserve(out, planes->length));
    size_t digits = 0;
    for (size_t plane = 0; plane < planes->used; plane++)
        digits += planes->length - planes->starts[plane];
    mp_limb_t *next = out->slab =
        nd_allocate_limbs(digits * planes->digit_bits / 64 + planes->length + 1);
    if (!next)
        return NDICE_ERROR_MEMORY;
    for (size_t k = 0, digit_count = 0; k < planes->length; k++) {
        while (digit_count < planes->used && planes->starts[digit_count] <= k)
            digit_count++;
        const size_t size = gather_count(next, planes->digits + k, digit_count, planes);
        mpz_srcptr count = mpz_roinit_n(out->counts[out->length], next, (mp_size_t)size);
        next += mpz_size(count);
        if (mpz_sgn(count) != 0)
            out->outcomes[out->length++] = (int64_t)k;
        ND_TRY(
            nd_progress_add(progress, ND_CALL_NS + (double)digit_count * ND_GATHER_NS_PER_DIGIT));
    }
    return NDICE_OK;
}
