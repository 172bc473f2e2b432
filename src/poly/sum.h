/* A sum of independent dice in normal form: X = offset + stride * K, where the counts of
 * K = 0..degree are the coefficients of
 *
 *     scale * product over the factors of die(t^step)^copies.
 *
 * Every method for sums works on K.
 */
#ifndef ND_POLY_SUM_H
#define ND_POLY_SUM_H

#include "base/budget.h"
#include "base/integers.h"
#include "base/progress.h"
#include "poly/poly.h"

typedef struct {
    nd_die die; /* the lowest face is 0; the faces are coprime, and so are the weights */
    uint64_t step;
    uint64_t copies;
} nd_factor;

typedef struct {
    nd_factor *items;
    size_t count;
    size_t capacity;
} nd_factors;

/* Start from {0}, add to it, then settle it. */
typedef struct {
    nd_factors factors; /* unlike, each with two faces or more, narrowest first */
    nd_factors scale;   /* one-faced dice: the weights' common divisors, which alter no chance */
    int64_t offset;
    uint64_t stride;
    uint64_t degree;
    double bits;       /* at least log2 of the total */
    double first_bits; /* and of the lowest outcome's count */
    double die_totals; /* the sum of every die's total */
} nd_sum;

/* What a die's faces are multiplied by. The magnitude can be 2^63. */
typedef struct {
    uint64_t magnitude;
    bool negative;
    bool drops_scale; /* whether the die's weights count only as chances */
} nd_multiplier;

/* Adds `copies` rolls of a settled die. The caller has checked that the degree stays below 2^63. */
ndice_status nd_sum_add(nd_sum *sum, const nd_die *die, uint64_t copies, nd_multiplier multiplier);
ndice_status nd_sum_add_fair(nd_sum *sum, int64_t sides, uint64_t copies, nd_multiplier multiplier);
void nd_sum_settle(nd_sum *sum, int64_t lowest_outcome);

/* Sets its degree and its bits from its factors. */
void nd_sum_measure(nd_sum *sum);

/* Moves the scale into an empty sum. */
void nd_sum_take_scale(nd_sum *out, nd_sum *sum);

/* The sum with K replaced by degree - K, into an empty `out`. */
ndice_status nd_sum_mirror(nd_sum *out, const nd_sum *sum);

void nd_sum_release(nd_sum *sum);

/* Some of the factors as a sum that borrows them: never release it. It has no scale. */
nd_sum nd_sum_part(const nd_sum *sum, size_t first, size_t count);

static inline bool nd_factor_is_fair(const nd_factor *factor)
{
    return factor->die.run_count == 1;
}

/* The width of one die. */
static inline uint64_t nd_factor_width(const nd_factor *factor)
{
    return factor->step * (uint64_t)nd_die_highest(&factor->die);
}

static inline int64_t nd_sum_outcome(const nd_sum *sum, uint64_t k)
{
    return (int64_t)(sum->offset + (nd_int128)sum->stride * k);
}

/* The k whose outcomes lie in low..high; false if there are none. */
bool nd_sum_window(uint64_t *first, uint64_t *last, const nd_sum *sum, int64_t low, int64_t high);

bool nd_sum_is_symmetric(const nd_sum *sum);

void nd_sum_scale(mpz_t scale, const nd_sum *sum);
void nd_sum_total(mpz_t total, const nd_sum *sum);
/* The cost of that, or of any other product of powers with so many bits. */
nd_cost nd_total_cost(double bits);
/* The count of K = 0. */
void nd_sum_first_count(mpz_t count, const nd_sum *sum);
/* A small number that every prime of the total divides. */
void nd_sum_primes(mpz_t primes, const nd_sum *sum);

/* At least log2 of the ways that K <= last. */
double nd_sum_bits_up_to(const nd_sum *sum, uint64_t last);

/* Roughly the mean length of the counts first..last. */
double nd_sum_mean_limbs(const nd_sum *sum, uint64_t first, uint64_t last);

/* A bound on the number of outcomes, by counting multisets of faces. */
double nd_sum_row_bound(const nd_sum *sum);

double nd_log2(const mpz_t positive);
/* At least log2 C(a + b, b). */
double nd_log2_choose(double a, double b);

/* Between passes over the dice that count no work. With very many, the callback may stop the job.
 */
static inline ndice_status nd_sum_poll(const nd_sum *sum, nd_progress *progress)
{
    return sum->factors.count < 10000 ? NDICE_OK : nd_progress_poll(progress);
}

#endif
