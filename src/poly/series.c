#include "poly/series.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/workers.h"
#include "number/kernel.h"
#include "poly/primes.h"
#include "poly/sliding_window.h"
#include "poly/sum.h"

enum {
    /* A range with at most so many factors in P is summed term by term. */
    LEAF_FACTORS = 320,
    /* A prime divides both of two runs of u integers with chance (u / prime)^2, so primes beyond a
     * few times u are not worth the search. */
    PRIME_REACH = 2,
    MAX_PRIME = 1 << 28,
    /* Cancelling pays only through the joins above it. With one sum, it stops at this share of the
     * terms, if they have so many factors that a product's time is nearly linear. */
    LAST_CANCELLED_SHARE = 256,
    LINEAR_FACTORS = 16000,
    /* A thread is worth starting for so many factors. */
    PARALLEL_FACTORS = 8192
};

/* Finding the primes to cancel, for each factor at each level. */
static const double CANCEL_NS = 3;

typedef struct {
    const nd_series *series;
    nd_primes primes;
    size_t sum_limbs;  /* that no sum passes */
    size_t kept_limbs; /* of P, Q and T, in the joins that do not cancel */
} problem;

/* The terms first..end-1. */
typedef struct {
    const problem *whole;
    uint64_t first;
    uint64_t end;
    mpz_t p; /* 0 for a range that reaches the last term */
    mpz_t q;
    mpz_t *t;            /* one for each sum */
    uint64_t *cancelled; /* the exponent of each prime that P and Q have both lost */
    size_t prime_count;
} range;

static uint64_t factors_in(const nd_series *series, uint64_t terms)
{
    return terms * (series->sides + 1);
}

/* The most terms of a range whose halves are cancelled. */
static uint64_t cancelled_terms(const nd_series *series)
{
    if (series->sums > 1 || !nd_fastest_kernel()->transform)
        return series->terms;
    const uint64_t linear = LINEAR_FACTORS / (series->sides + 1);
    return ND_MIN(series->terms, ND_MAX(ND_MAX(linear, 2), series->terms / LAST_CANCELLED_SHARE));
}

/* out *= word * start * (start - 1) * ..., with `count` falling factors packed into words. */
static void multiply_falling(mpz_t out, uint64_t word, uint64_t start, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        uint64_t product = 0;
        if (__builtin_mul_overflow(word, start - i, &product)) {
            mpz_mul_ui(out, out, word);
            product = start - i;
        }
        word = product;
    }
    mpz_mul_ui(out, out, word);
}

/* p(j) = -(n - j) y (y - 1)... and q(j) = (j + 1) (y + order) (y + order - 1)..., with y = top - mj
 * and m factors each. Sum i's term is sum 0's times the first i of those ratios. */
static void add_term(range *leaf, uint64_t j, mpz_t q, mpz_t share)
{
    const nd_series *series = leaf->whole->series;
    const uint64_t m = series->sides;
    const uint64_t y = series->top - m * j;
    if (m > 0)
        mpz_set_ui(q, 1);
    else
        mpz_set(q, series->failure);
    multiply_falling(q, j + 1, y + series->order, m);
    mpz_mul(leaf->q, leaf->q, q);
    mpz_add(*leaf->t, *leaf->t, leaf->p);
    mpz_mul(*leaf->t, *leaf->t, q);
    if (series->sums > 1)
        mpz_mul(share, leaf->p, q);
    for (size_t i = 1; i < series->sums; i++) {
        mpz_mul_ui(share, share, y - (i - 1));
        mpz_divexact_ui(share, share, y + series->order - (i - 1));
        mpz_mul(leaf->t[i], leaf->t[i], q);
        mpz_add(leaf->t[i], leaf->t[i], share);
    }
    multiply_falling(leaf->p, series->n - j, y, m);
    if (m > 0)
        mpz_neg(leaf->p, leaf->p);
    else
        mpz_mul(leaf->p, leaf->p, series->success);
}

static void sum_leaf(range *leaf)
{
    mpz_t q;
    mpz_t share;
    mpz_inits(q, share, NULL);
    /* Room at the start saves growing them a limb at a time. */
    const nd_series *series = leaf->whole->series;
    const uint64_t largest = ND_MAX(series->top + series->order, series->n);
    const mp_bitcnt_t bits = factors_in(series, leaf->end - leaf->first + 1) *
                             (mp_bitcnt_t)(64 - __builtin_clzl(largest));
    mpz_realloc2(share, bits);
    mpz_realloc2(leaf->p, bits);
    mpz_realloc2(leaf->q, bits);
    for (size_t i = 0; i < series->sums; i++)
        mpz_realloc2(leaf->t[i], bits);
    mpz_set_ui(leaf->p, 1);
    mpz_set_ui(leaf->q, 1);
    for (uint64_t j = leaf->first; j < leaf->end; j++)
        add_term(leaf, j, q, share);
    if (leaf->end == series->terms)
        mpz_set_ui(leaf->p, 0);
    mpz_clears(q, share, NULL);
}

static uint64_t cancelled_in(const range *part, size_t prime_index)
{
    return prime_index < part->prime_count ? part->cancelled[prime_index] : 0;
}

/* The exponent of a prime in the gcd of the left P and the right Q. */
static uint64_t shared_exponent(const range *left, const range *right, size_t prime_index)
{
    const nd_series *series = left->whole->series;
    const uint64_t prime = left->whole->primes.values[prime_index];
    const uint64_t m = series->sides;
    const uint64_t y = series->top - m * right->first;
    const uint64_t in_p =
        nd_exponent_in_runs(prime, (nd_factor_run){y, series->top - m * left->first},
                            (nd_factor_run){series->n - left->end, series->n - left->first}) -
        cancelled_in(left, prime_index);
    const uint64_t in_q =
        nd_exponent_in_runs(
            prime, (nd_factor_run){series->top + series->order - m * right->end, y + series->order},
            (nd_factor_run){right->first, right->end}) -
        cancelled_in(right, prime_index);
    return ND_MIN(in_p, in_q);
}

typedef struct {
    range *joined;
    range halves[2];
    mpz_t common;
    size_t limbs;
} join;

static ndice_status find_common(join *step)
{
    range *joined = step->joined;
    const nd_primes *primes = &joined->whole->primes;
    const uint64_t factors = factors_in(joined->whole->series, (joined->end - joined->first) / 2);
    const size_t count = nd_primes_up_to(primes, PRIME_REACH * factors);
    joined->cancelled = nd_allocate(count, sizeof *joined->cancelled);
    if (!joined->cancelled)
        return NDICE_ERROR_MEMORY;
    joined->prime_count = count;
    for (size_t i = 0; i < count; i++)
        joined->cancelled[i] = shared_exponent(&step->halves[0], &step->halves[1], i);
    nd_multiply_prime_powers(step->common, primes->values, joined->cancelled, count);
    for (size_t i = 0; i < count; i++)
        joined->cancelled[i] +=
            cancelled_in(&step->halves[0], i) + cancelled_in(&step->halves[1], i);
    return NDICE_OK;
}

static ndice_status cancel_task(size_t half, void *data, nd_progress *progress)
{
    join *step = data;
    mpz_ptr number = half == 0 ? step->halves[0].p : step->halves[1].q;
    return nd_exact_quotient(number, number, step->common, progress);
}

/* Each sum takes two products, one into each half's T. Then come Q and P. */
static ndice_status product_task(size_t index, void *data, nd_progress *progress)
{
    join *step = data;
    range *left = &step->halves[0];
    range *right = &step->halves[1];
    const size_t sum = index / 2;
    if (sum < left->whole->series->sums && index % 2 == 0)
        return nd_low_product(left->t[sum], left->t[sum], right->q, step->limbs, progress);
    if (sum < left->whole->series->sums)
        return nd_low_product(right->t[sum], right->t[sum], left->p, step->limbs, progress);
    if (index % 2 == 0)
        return nd_low_product(step->joined->q, left->q, right->q, step->limbs, progress);
    return nd_low_product(step->joined->p, left->p, right->p, step->limbs, progress);
}

static nd_ratio_range numbers_of(range *part)
{
    return (nd_ratio_range){part->p, part->q, *part->t};
}

static ndice_status multiply_halves(join *step, nd_progress *progress)
{
    range *joined = step->joined;
    const nd_series *series = joined->whole->series;
    const nd_ratio_range left = numbers_of(&step->halves[0]);
    const nd_ratio_range right = numbers_of(&step->halves[1]);
    if (series->sums == 1 && progress->threads <= 1 && nd_can_join_ranges(left, right))
        return nd_join_ranges(numbers_of(joined), left, right, step->limbs, progress);
    ND_TRY(nd_for_each(2 * series->sums + 2, product_task, step, progress));
    for (size_t i = 0; i < series->sums; i++)
        mpz_add(joined->t[i], step->halves[0].t[i], step->halves[1].t[i]);
    return NDICE_OK;
}

/* The bits of P or of Q over so many terms, after cancelling: about those of a binomial. */
static double range_bits(const nd_series *series, double terms)
{
    const double factors = terms * ((double)series->sides + 1);
    const double largest = (double)ND_MAX(series->top + series->order, series->n);
    const double weights =
        series->sides > 0 ? 0 : fmax(nd_log2(series->failure), nd_log2(series->success));
    const uint64_t most = cancelled_terms(series);
    const double cancelled =
        most < series->terms ? fmin(factors, (double)factors_in(series, most) / 2) : factors;
    return factors * (log2(largest / cancelled + 1) + 3.5) + terms * weights;
}

static double join_ns(const nd_series *series, double terms, double kept_limbs)
{
    const double limbs = fmin(nd_limbs_for(range_bits(series, terms / 2)), kept_limbs);
    return (2 * (double)series->sums + 3.5) * nd_product_cost(limbs, limbs).nanoseconds +
           CANCEL_NS * terms * ((double)series->sides + 1);
}

static ndice_status open_range(range *part, const problem *whole, uint64_t first, uint64_t end)
{
    *part = (range){.whole = whole, .first = first, .end = end};
    mpz_inits(part->p, part->q, NULL);
    part->t = nd_cells_new(whole->series->sums);
    return part->t ? NDICE_OK : NDICE_ERROR_MEMORY;
}

static void close_range(range *part)
{
    mpz_clears(part->p, part->q, NULL);
    nd_cells_free(part->t, part->whole->series->sums);
    free(part->cancelled);
}

static ndice_status sum_range(range *part, nd_progress *progress);

static ndice_status half_task(size_t half, void *data, nd_progress *progress)
{
    return sum_range(&((join *)data)->halves[half], progress);
}

static ndice_status sum_halves(join *step, nd_progress *progress)
{
    range *joined = step->joined;
    const nd_series *series = joined->whole->series;
    ND_TRY(nd_for_each(2, half_task, step, progress));
    if (joined->end - joined->first <= cancelled_terms(series)) {
        ND_TRY(find_common(step));
        ND_TRY(nd_for_each(2, cancel_task, step, progress));
    } else {
        step->limbs = joined->whole->kept_limbs;
    }
    ND_TRY(multiply_halves(step, progress));
    return nd_progress_add(progress,
                           CANCEL_NS * (double)factors_in(series, joined->end - joined->first));
}

static ndice_status sum_range(range *part, nd_progress *progress)
{
    const uint64_t terms = part->end - part->first;
    const uint64_t factors = factors_in(part->whole->series, terms);
    if (terms == 1 || factors <= LEAF_FACTORS) {
        sum_leaf(part);
        return NDICE_OK;
    }
    const unsigned threads = progress->threads;
    progress->threads = factors >= PARALLEL_FACTORS ? threads : 1;
    join step = {.joined = part, .limbs = SIZE_MAX};
    mpz_init(step.common);
    /* With an even number of terms on the left, the two parts of T nearly always have one sign. */
    const uint64_t middle = part->first + (terms < 8 ? terms / 2 : (terms + 1) / 4 * 2);
    const ndice_status left = open_range(&step.halves[0], part->whole, part->first, middle);
    const ndice_status right = open_range(&step.halves[1], part->whole, middle, part->end);
    const ndice_status status =
        left == NDICE_OK && right == NDICE_OK ? sum_halves(&step, progress) : NDICE_ERROR_MEMORY;
    close_range(&step.halves[0]);
    close_range(&step.halves[1]);
    mpz_clear(step.common);
    progress->threads = threads;
    return status;
}

/* The sums are first * T / Q. */
typedef struct {
    mpz_t *sums;
    range all;
    mpz_t first_term;
} finale;

static ndice_status scale_task(size_t index, void *data, nd_progress *progress)
{
    finale *last = data;
    const problem *whole = last->all.whole;
    mpz_ptr sum = last->sums[index];
    ND_TRY(nd_low_product(sum, last->all.t[index], last->first_term, whole->kept_limbs, progress));
    if (whole->kept_limbs == SIZE_MAX)
        return nd_exact_quotient(sum, sum, last->all.q, progress);
    return nd_low_quotient(sum, sum, last->all.q, whole->sum_limbs, progress);
}

/* Sums of fair dice are far shorter than P, Q and T grow, so only low limbs are kept: those of a
 * sum, and room for the twos in Q. docs/algorithms.md bounds them. */
static problem problem_of(const nd_series *series)
{
    problem whole = {.series = series, .kept_limbs = SIZE_MAX};
    const uint64_t most = cancelled_terms(series);
    if (series->sides == 0 || most == series->terms)
        return whole;
    const double bits = fmin((double)series->n * log2((double)series->sides),
                             nd_log2_choose((double)series->order, (double)series->top));
    const uint64_t ranges = 3 * series->terms / most + 1;
    const uint64_t twos = ranges * (ND_MAX(LEAF_FACTORS, series->sides + 1) + 256);
    whole.sum_limbs = (size_t)nd_limbs_for(bits * (1 + 1e-6) + 64);
    whole.kept_limbs = whole.sum_limbs + twos / GMP_NUMB_BITS + 1;
    return whole;
}

ndice_status nd_sum_series(mpz_t *sums, const nd_series *series, nd_progress *progress)
{
    problem whole = problem_of(series);
    const uint64_t reach = PRIME_REACH * factors_in(series, cancelled_terms(series) / 2);
    ND_TRY(nd_primes_new(&whole.primes, ND_MIN(reach, MAX_PRIME)));
    finale last = {.sums = sums};
    mpz_init(last.first_term);
    ndice_status status = open_range(&last.all, &whole, 0, series->terms);
    if (status == NDICE_OK)
        status = sum_range(&last.all, progress);
    if (status == NDICE_OK) {
        if (series->sides > 0)
            mpz_bin_uiui(last.first_term, series->top + series->order, series->order);
        else
            mpz_pow_ui(last.first_term, series->failure, series->n);
        status = nd_for_each(series->sums, scale_task, &last, progress);
    }
    close_range(&last.all);
    mpz_clear(last.first_term);
    free(whole.primes.values);
    return status;
}

nd_cost nd_series_cost(const nd_series *series, double bits)
{
    const double sums = (double)series->sums;
    const double terms = (double)series->terms;
    const double factors = terms * ((double)series->sides + 1);
    const double limbs = nd_limbs_for(bits);
    const double kept_limbs = (double)problem_of(series).kept_limbs;
    const double whole_bits = range_bits(series, terms);
    const double root_bits = fmin(whole_bits, 2 * GMP_NUMB_BITS * kept_limbs);
    /* P, Q and T of a left half wait at each level that is cut short. */
    const double waiting_bytes = 3 * nd_integer_bytes(root_bits) * log2(whole_bits / root_bits);
    double nanoseconds =
        500 + terms * (100 + 70 * sums) + 6 * factors + nd_tree_ns(limbs) +
        3 * sums * nd_product_cost(limbs, fmin(nd_limbs_for(root_bits), kept_limbs)).nanoseconds;
    for (int level = 0; ldexp(factors, -level) > LEAF_FACTORS && ldexp(terms, -level) > 1; level++)
        nanoseconds += ldexp(join_ns(series, ldexp(terms, -level), kept_limbs), level);
    const double primes = fmin(1.5 * factors, MAX_PRIME);
    return (nd_cost){nanoseconds, 2.5 * sums * nd_integer_bytes(root_bits + bits) +
                                      2 * nd_product_cost(limbs, nd_limbs_for(root_bits)).bytes +
                                      1.5 * primes + waiting_bytes};
}
