/* Products go term by term where one factor is short or sparse, and otherwise over the integers,
 * by the transform or by Kronecker substitution. */
#include "poly/residues/ring.h"

#include <stdlib.h>

#include "base/memory.h"
#include "number/transform.h"
#include "poly/tuning.h"

static const double NEW_WORD_NS = 1.5; /* mostly its page fault */
static const double COPY_NS = 0.5;
static const double TERM_NS = 0.8;
static const double REDUCE_NS_PER_LIMB = 3;
static const double CALL_NS = 30;

/* No product over the integers is quicker than this. */
static const double LEAST_LONG_NS = 500;

bool nd_ring_work(nd_ring *ring, double nanoseconds)
{
    ring->cost.nanoseconds += nanoseconds;
    if (ring->status == NDICE_OK && ring->progress)
        ring->status = nd_progress_add(ring->progress, nanoseconds);
    else if (ring->status == NDICE_OK && ring->cost.nanoseconds > ring->budget_ns)
        ring->status = NDICE_ERROR_LIMIT;
    return ring->status == NDICE_OK && ring->progress;
}

bool nd_ring_hold(nd_ring *ring, double bytes)
{
    ring->bytes_held += bytes;
    ring->cost.bytes = fmax(ring->cost.bytes, ring->bytes_held);
    return ring->status == NDICE_OK && ring->progress;
}

static double bytes_of(nd_words words)
{
    return sizeof(uint64_t) * (double)words.length + ND_ALLOCATION_BYTES;
}

nd_words nd_words_new(nd_ring *ring, uint64_t length)
{
    nd_words words = {NULL, ND_MAX(length, 1), (double)length};
    (void)nd_ring_hold(ring, bytes_of(words));
    if (nd_ring_work(ring, CALL_NS + NEW_WORD_NS * (double)length) &&
        (words.at = nd_allocate(words.length, sizeof *words.at)) == NULL)
        ring->status = NDICE_ERROR_MEMORY;
    return words;
}

void nd_words_free(nd_ring *ring, nd_words words)
{
    (void)nd_ring_hold(ring, -bytes_of(words));
    free(words.at);
}

void nd_words_replace(nd_ring *ring, nd_words *words, nd_words replacement)
{
    nd_words_free(ring, *words);
    *words = replacement;
}

nd_words nd_words_one(nd_ring *ring)
{
    const nd_words one = nd_words_new(ring, 1);
    if (one.at)
        one.at[0] = 1;
    return one;
}

static double by_terms_ns(nd_words sparse, nd_words other, uint64_t length)
{
    return COPY_NS * (double)sparse.length +
           sparse.terms * (ND_CALL_NS + TERM_NS * (double)ND_MIN(other.length, length));
}

static void multiply_by_terms(nd_ring *ring, nd_words out, uint64_t first, nd_words sparse,
                              nd_words other)
{
    const double term_ns = by_terms_ns(sparse, other, out.length) / sparse.terms;
    if (!out.at) {
        (void)nd_ring_work(ring, term_ns * sparse.terms);
        return;
    }
    for (uint64_t i = 0; i < sparse.length; i++) {
        const uint64_t from = ND_MAX(i, first);
        const uint64_t end = ND_MIN(i + other.length, first + out.length);
        if (sparse.at[i] != 0 && from < end && nd_ring_work(ring, term_ns))
            nd_mod_add_multiple(out.at + (from - first), other.at + (from - i), end - from,
                                sparse.at[i], ring->modulus.value);
    }
}

/* A product over the integers, whose coefficients have so many limbs each. */
typedef struct {
    double bits;
    size_t limbs;
    bool is_square;
    bool by_transform;
    nd_cost cost;
} long_product;

static long_product plan_long_product(const nd_ring *ring, nd_words a, nd_words b)
{
    const double terms = (double)a.length + (double)b.length;
    long_product plan = {.bits = 2 * log2((double)ring->modulus.value) +
                                 log2(fmin(a.terms, b.terms) + 1) + 0.01,
                         .is_square = a.at == b.at && a.length == b.length};
    const double limbs = nd_limbs_for(plan.bits);
    plan.limbs = (size_t)limbs;
    plan.cost =
        nd_transform_cost((nd_transform_size){terms, plan.bits, 8 * limbs, 2, 8 * terms, 0, 0});
    plan.by_transform = isfinite(plan.cost.nanoseconds);
    if (!plan.by_transform)
        plan.cost = nd_product_cost(limbs * (double)a.length, limbs * (double)b.length);
    plan.cost.bytes += 8 * limbs * terms;
    return plan;
}

static void pack(mpz_t out, nd_words words, size_t limbs)
{
    const mp_size_t size = (mp_size_t)(words.length * limbs);
    mp_limb_t *packed = mpz_limbs_write(out, size);
    mpn_zero(packed, size);
    for (size_t i = 0; i < words.length; i++)
        packed[i * limbs] = words.at[i];
    mpz_limbs_finish(out, size);
}

/* The lowest `size` limbs of the packed product. */
static ndice_status multiply_packed(mp_limb_t *out, size_t size, nd_words a, nd_words b,
                                    const long_product *plan, nd_progress *progress)
{
    if (plan->by_transform) {
        const nd_packed factors[] = {{a.at, a.length, sizeof *a.at, plan->is_square ? 2 : 1},
                                     {b.at, b.length, sizeof *b.at, 1}};
        const nd_packed_product product = {factors, plan->is_square ? 1 : 2, plan->bits,
                                           plan->limbs * sizeof *out};
        return nd_transform_product(out, size, &product, progress);
    }
    mpz_t product, other;
    mpz_inits(product, other, NULL);
    pack(product, a, plan->limbs);
    pack(other, b, plan->limbs);
    const ndice_status status = nd_product(product, product, other, progress);
    for (size_t i = 0; i < size; i++)
        out[i] = mpz_getlimbn(product, (mp_size_t)i);
    mpz_clears(product, other, NULL);
    return status;
}

static void multiply_long(nd_ring *ring, nd_words out, uint64_t first, nd_words a, nd_words b,
                          const long_product *plan)
{
    const size_t size = (first + out.length) * plan->limbs;
    mp_limb_t *product = NULL;
    if (nd_ring_hold(ring, plan->cost.bytes)) {
        product = nd_allocate_limbs(size);
        ring->status = product ? multiply_packed(product, size, a, b, plan, ring->progress)
                               : NDICE_ERROR_MEMORY;
    } else {
        (void)nd_ring_work(ring, plan->cost.nanoseconds);
    }
    if (nd_ring_work(ring, REDUCE_NS_PER_LIMB * (double)plan->limbs * (double)out.length) &&
        product && out.at) {
        for (size_t i = 0; i < out.length; i++) {
            const mp_limb_t *coefficient = product + (first + i) * plan->limbs;
            for (size_t j = plan->limbs; j-- > 0;)
                out.at[i] = (uint64_t)(((nd_uint128)out.at[i] << 64 | coefficient[j]) %
                                       ring->modulus.value);
        }
    }
    free(product);
    (void)nd_ring_hold(ring, -plan->cost.bytes);
}

nd_words nd_words_multiply(nd_ring *ring, nd_words a, nd_words b, nd_stretch window)
{
    a.length = ND_MIN(a.length, window.last + 1);
    b.length = ND_MIN(b.length, window.last + 1);
    const uint64_t last = ND_MIN(a.length - 1 + (b.length - 1), window.last);
    if (last < window.first)
        return nd_words_new(ring, 1);
    nd_words out = nd_words_new(ring, last - window.first + 1);
    out.terms = fmin(out.terms, a.terms * b.terms);
    const double by_a = by_terms_ns(a, b, out.length);
    const double by_b = by_terms_ns(b, a, out.length);
    const long_product plan = fmin(by_a, by_b) > LEAST_LONG_NS
                                  ? plan_long_product(ring, a, b)
                                  : (long_product){.cost = {INFINITY, INFINITY}};
    if (plan.cost.nanoseconds + plan.cost.bytes / 8 < fmin(by_a, by_b))
        multiply_long(ring, out, window.first, a, b, &plan);
    else
        multiply_by_terms(ring, out, window.first, by_a < by_b ? a : b, by_a < by_b ? b : a);
    return out;
}

nd_words nd_words_of_die(nd_ring *ring, const nd_die *die, uint64_t last)
{
    nd_words out = nd_words_new(ring, ND_MIN((uint64_t)nd_die_highest(die), last) + 1);
    out.terms = fmin(out.terms, (double)nd_die_face_count(die));
    if (!nd_ring_work(ring, COPY_NS * out.terms + ND_CALL_NS * (double)die->run_count) || !out.at)
        return out;
    for (const nd_run *run = die->runs; run < die->runs + die->run_count; run++) {
        const uint64_t weight = mpz_fdiv_ui(run->weight, ring->modulus.value);
        for (uint64_t face = (uint64_t)run->first; face <= ND_MIN((uint64_t)run->last, last);
             face++)
            out.at[face] = weight;
    }
    return out;
}

nd_words nd_words_power(nd_ring *ring, nd_words base, uint64_t exponent, uint64_t last)
{
    if (exponent <= 1)
        return exponent == 0 ? nd_words_one(ring) : nd_words_spread(ring, base, 1, last);
    const nd_stretch all = {0, last};
    nd_words power = nd_words_power(ring, base, exponent / 2, last);
    nd_words_replace(ring, &power, nd_words_multiply(ring, power, power, all));
    if (exponent % 2 != 0)
        nd_words_replace(ring, &power, nd_words_multiply(ring, power, base, all));
    return power;
}

nd_words nd_words_spread(nd_ring *ring, nd_words f, uint64_t step, uint64_t last)
{
    const uint64_t degree = ND_MIN(f.length - 1, last / step);
    nd_words out = nd_words_new(ring, degree * step + 1);
    out.terms = fmin(f.terms, (double)degree + 1);
    if (nd_ring_work(ring, COPY_NS * (double)degree) && out.at)
        for (uint64_t i = 0; i <= degree; i++)
            out.at[i * step] = f.at[i];
    return out;
}

void nd_words_add_multiple(nd_ring *ring, nd_words *sum, nd_words term, uint64_t multiplier)
{
    sum->terms = fmin(sum->terms + term.terms, (double)sum->length);
    if (nd_ring_work(ring, TERM_NS * (double)term.length))
        nd_mod_add_multiple(sum->at, term.at, term.length, multiplier, ring->modulus.value);
}

nd_words nd_words_product(nd_ring *ring, const nd_leaves *leaves, size_t first, size_t count)
{
    if (count == 0 || ring->status != NDICE_OK)
        return nd_words_one(ring);
    if (count == 1)
        return leaves->make(ring, first, leaves->data);
    nd_words low = nd_words_product(ring, leaves, first, count / 2);
    const nd_words high = nd_words_product(ring, leaves, first + count / 2, count - count / 2);
    nd_words_replace(ring, &low, nd_words_multiply(ring, low, high, (nd_stretch){0, leaves->last}));
    nd_words_free(ring, high);
    return low;
}
