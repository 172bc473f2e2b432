/* Runs the recurrence of poly/recurrence.h on words, in Montgomery's arithmetic.
 *
 * Step k divides by k. If the modulus p^e has p <= k, the run is modulo p^(e + log_p k) instead.
 * The equation for c[k] then still has a solution, any one will do, and all that the choices ever
 * spoil is those further digits (docs/algorithms.md).
 */
#include <stdlib.h>

#include "base/memory.h"
#include "poly/recurrence.h"
#include "poly/residues/methods.h"
#include "poly/tuning.h"

enum {
    /* So many k are inverted together, as interleaved products that each need one inverse. */
    BLOCK = 1024,
    CHAINS = 4
};

static const double STEP_NS = 5;
static const double TAP_NS = 1.2;
static const double BUILD_TAP_NS = 200;
static const double TAP_BYTES = 320; /* here and in the recurrence, with its integers */

/* An odd modulus, with R = 2^64. */
typedef struct {
    uint64_t value;
    uint64_t inverse; /* modulo R */
    uint64_t r;
} montgomery;

static montgomery montgomery_for(uint64_t odd)
{
    uint64_t inverse = odd;
    while (inverse * odd != 1)
        inverse *= 2 - inverse * odd;
    return (montgomery){odd, inverse, -odd % odd};
}

/* wide / R, for wide < R times the modulus. */
static inline uint64_t over_r(nd_uint128 wide, montgomery modulus)
{
    const uint64_t quotient = (uint64_t)wide * modulus.inverse;
    return nd_mod_subtract((uint64_t)(wide >> 64),
                           (uint64_t)((nd_uint128)quotient * modulus.value >> 64), modulus.value);
}

/* The last values of a series, at k & mask. */
typedef struct {
    uint64_t *values;
    uint64_t mask;
    size_t taps_end;
} word_series;

/* Its multiplier and slope are times R, and over the constant part of its equation's divisor. */
typedef struct {
    const uint64_t *values;
    uint64_t mask;
    uint64_t lag;
    uint64_t multiplier; /* at the next k */
    uint64_t slope;
} word_tap;

typedef struct {
    montgomery modulus;
    uint64_t prime;
    word_series *series;
    size_t series_count;
    word_tap *taps;
    uint64_t *history;
    uint64_t units[BLOCK];    /* k without its power of the prime */
    uint64_t powers[BLOCK];   /* that power */
    uint64_t inverses[BLOCK]; /* R / unit */
} word_run;

/* 0 if there is none that is odd and below 2^63. */
static uint64_t working_modulus(nd_modulus modulus, uint64_t last)
{
    nd_uint128 value = modulus.value;
    for (uint64_t rest = last; rest >= modulus.least_prime; rest /= modulus.least_prime)
        value *= modulus.least_prime;
    const bool suits = value == modulus.value || modulus.exponent > 0;
    return suits && value % 2 != 0 && value <= INT64_MAX ? (uint64_t)value : 0;
}

static bool lay_out(word_run *run, const nd_recurrence *recurrence)
{
    run->series_count = recurrence->series_count;
    run->series = nd_allocate(run->series_count, sizeof *run->series);
    run->taps = nd_allocate(recurrence->tap_count, sizeof *run->taps);
    if (!run->series || !run->taps)
        return false;
    for (size_t i = 0; i < recurrence->tap_count; i++) {
        const nd_tap *tap = &recurrence->taps[i];
        run->series[tap->target].taps_end = i + 1;
        while (run->series[tap->source].mask < tap->lag)
            run->series[tap->source].mask = 2 * run->series[tap->source].mask + 1;
    }
    size_t words = 0;
    for (size_t s = 0; s < run->series_count; s++)
        words += run->series[s].mask + 1;
    run->history = nd_allocate(words, sizeof *run->history);
    for (size_t s = run->series_count; run->history && s-- > 0;) {
        words -= run->series[s].mask + 1;
        run->series[s].values = run->history + words;
    }
    return run->history != NULL;
}

/* The divisor of the counts is a constant times k, and that of any other series a constant. */
static void reduce_taps(word_run *run, const nd_recurrence *recurrence)
{
    const uint64_t modulus = run->modulus.value;
    for (size_t s = 0, i = 0; s < run->series_count; s++) {
        const nd_linear *divisor = &recurrence->divisors[s];
        const uint64_t constant = mpz_fdiv_ui(s == 0 ? divisor->slope : divisor->constant, modulus);
        const uint64_t scale =
            nd_mod_multiply(run->modulus.r, nd_mod_inverse(constant, modulus), modulus);
        for (; i < run->series[s].taps_end; i++) {
            const nd_tap *tap = &recurrence->taps[i];
            run->taps[i] = (word_tap){
                run->series[tap->source].values, run->series[tap->source].mask, tap->lag,
                nd_mod_multiply(mpz_fdiv_ui(tap->multiplier.constant, modulus), scale, modulus),
                nd_mod_multiply(mpz_fdiv_ui(tap->multiplier.slope, modulus), scale, modulus)};
        }
    }
}

/* For `count` k from `first`, rounded up to whole chains. 0 and those past the count stand as 1. */
static void invert_block(word_run *run, uint64_t first, size_t count)
{
    const montgomery modulus = run->modulus;
    const size_t padded = (count + CHAINS - 1) / CHAINS * CHAINS;
    for (size_t i = 0; i < padded; i++) {
        run->units[i] = i < count && first + i > 0 ? first + i : 1;
        run->powers[i] = 1;
    }
    for (uint64_t i = (run->prime - first % run->prime) % run->prime; i < count; i += run->prime)
        for (; run->units[i] % run->prime == 0; run->units[i] /= run->prime)
            run->powers[i] *= run->prime;
    uint64_t chains[CHAINS] = {1, 1, 1, 1};
    for (size_t i = 0; i < padded; i += CHAINS) {
        for (size_t j = 0; j < CHAINS; j++) {
            run->inverses[i + j] = chains[j];
            chains[j] = over_r((nd_uint128)chains[j] * run->units[i + j], modulus);
        }
    }
    for (size_t j = 0; j < CHAINS; j++)
        chains[j] =
            nd_mod_multiply(modulus.r, nd_mod_inverse(chains[j], modulus.value), modulus.value);
    for (size_t i = padded; i > 0;) {
        i -= CHAINS;
        for (size_t j = 0; j < CHAINS; j++) {
            run->inverses[i + j] = over_r((nd_uint128)chains[j] * run->inverses[i + j], modulus);
            chains[j] = over_r((nd_uint128)chains[j] * run->units[i + j], modulus);
        }
    }
}

/* The right side of an equation at k. A product is below R / 2 times the modulus. */
static inline uint64_t add_taps(word_tap *tap, const word_tap *end, uint64_t k, montgomery modulus)
{
    uint64_t low = 0;
    uint64_t high = 0;
    for (; tap < end; tap++) {
        const nd_uint128 wide =
            (nd_uint128)tap->multiplier * tap->values[(k - tap->lag) & tap->mask] + low;
        low = (uint64_t)wide;
        high = nd_mod_add(high, (uint64_t)(wide >> 64), modulus.value);
        tap->multiplier = nd_mod_add(tap->multiplier, tap->slope, modulus.value);
    }
    return over_r((nd_uint128)high << 64 | low, modulus);
}

/* Leaves the counts in place of the inverses. */
static void run_block(word_run *run, uint64_t first, size_t count, uint64_t first_count)
{
    const montgomery modulus = run->modulus;
    const word_series *series = run->series;
    word_tap *taps = run->taps;
    for (size_t i = 0; i < count; i++) {
        const uint64_t k = first + i;
        uint64_t value = add_taps(taps, taps + series->taps_end, k, modulus);
        if (run->powers[i] > 1)
            value /= run->powers[i];
        value = k == 0 ? first_count : over_r((nd_uint128)value * run->inverses[i], modulus);
        series->values[k & series->mask] = run->inverses[i] = value;
        for (size_t s = 1; s < run->series_count; s++)
            series[s].values[k & series[s].mask] =
                add_taps(taps + series[s - 1].taps_end, taps + series[s].taps_end, k, modulus);
    }
}

static void run_to_end(nd_words out, word_run *run, const nd_residue_job *job, double step_ns,
                       nd_ring *ring)
{
    const nd_stretch window = job->window;
    const uint64_t modulus = run->modulus.value;
    const uint64_t first_count = nd_first_residue(job->sum, modulus);
    uint64_t value = 0;
    for (uint64_t first = 0; first <= window.last; first += BLOCK) {
        const size_t count = ND_MIN(window.last - first + 1, BLOCK);
        if (!nd_ring_work(ring, step_ns * (double)count))
            return;
        invert_block(run, first, count);
        run_block(run, first, count, first_count);
        for (size_t i = 0; i < count && (job->is_cumulative || first + count > window.first); i++) {
            value = nd_mod_add(job->is_cumulative ? value : 0, run->inverses[i], modulus);
            if (first + i >= window.first)
                out.at[first + i - window.first] =
                    modulus == ring->modulus.value ? value : value % ring->modulus.value;
        }
    }
}

static void count(nd_words out, const nd_residue_job *job, double step_ns, nd_ring *ring)
{
    nd_recurrence recurrence = {0};
    word_run *run = nd_allocate(1, sizeof *run);
    if (run &&
        nd_recurrence_of(&recurrence, job->sum, job->window.last, NDICE_QUANTITY_PMF) == NDICE_OK &&
        lay_out(run, &recurrence)) {
        run->modulus = montgomery_for(working_modulus(ring->modulus, job->window.last));
        run->prime = ring->modulus.least_prime;
        reduce_taps(run, &recurrence);
        run_to_end(out, run, job, step_ns, ring);
    } else {
        ring->status = NDICE_ERROR_MEMORY;
    }
    if (run) {
        free(run->history);
        free(run->taps);
        free(run->series);
    }
    free(run);
    nd_recurrence_release(&recurrence);
}

nd_words nd_residues_by_recurrence(nd_ring *ring, const nd_residue_job *job)
{
    const nd_stretch window = job->window;
    const uint64_t modulus = ring->modulus.value;
    if (working_modulus(ring->modulus, window.last) == 0 ||
        nd_gcd(nd_first_residue(job->sum, modulus), modulus) != 1)
        return nd_no_residues(ring);
    const nd_recurrence_size size = nd_recurrence_size_of(job->sum, window.last);
    const double step_ns = STEP_NS + TAP_NS * size.taps;
    const double bytes = sizeof(word_run) + 2 * sizeof(uint64_t) * size.numbers +
                         size.taps * (TAP_BYTES + 2 * nd_integer_bytes(size.multiplier_bits));
    const nd_words out = nd_words_new(ring, window.last - window.first + 1);
    (void)nd_ring_hold(ring, bytes);
    if (nd_ring_work(ring, BUILD_TAP_NS * (size.taps + CHAINS)))
        count(out, job, step_ns, ring);
    else
        (void)nd_ring_work(ring, step_ns * ((double)window.last + 1));
    (void)nd_ring_hold(ring, -bytes);
    return out;
}
