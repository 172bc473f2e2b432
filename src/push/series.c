/* The algebra of moments and cumulants. */
#include "push/series.h"

#include <stdlib.h>

#include "base/context.h"
#include "base/integers.h"
#include "base/memory.h"

ndice_status nd_series_init(nd_series *series, size_t order)
{
    *series = (nd_series){order, nd_allocate(order + 1, sizeof(mpq_t))};
    for (size_t r = 0; series->of && r <= order; r++)
        mpq_init(series->of[r]);
    return series->of ? NDICE_OK : NDICE_ERROR_MEMORY;
}

void nd_series_clear(nd_series *series)
{
    for (size_t r = 0; series->of && r <= series->order; r++)
        mpq_clear(series->of[r]);
    free(series->of);
    *series = (nd_series){0};
}

static void set_to_zeros(nd_series *series)
{
    for (size_t r = 0; r <= series->order; r++)
        mpq_set_ui(series->of[r], 0, 1);
}

/* out[r] += term * base^r, for whole numbers. The term is spoilt. */
static void add_powers(nd_series *out, mpz_t term, int64_t base)
{
    for (size_t r = 0; r <= out->order; r++) {
        mpz_add(mpq_numref(out->of[r]), mpq_numref(out->of[r]), term);
        if (r < out->order)
            mpz_mul_si(term, term, base);
    }
}

void nd_series_of_rows(nd_series *out, const nd_poly *table, size_t rows)
{
    set_to_zeros(out);
    mpz_t term;
    mpz_init(term);
    for (size_t row = 0; row < rows; row++) {
        mpz_set(term, table->counts[row]);
        add_powers(out, term, table->outcomes[row]);
    }
    mpz_clear(term);
}

/* Over a run a..b, the sum of (x+1)^(r+1) - x^(r+1) is (b+1)^(r+1) - a^(r+1). It is also the sum
 * over j <= r of C(r+1, j) times the sum of x^j, which gives each sum of powers from those before
 * it. */
ndice_status nd_series_of_die(nd_series *out, const nd_die *die, int64_t low, int64_t high)
{
    nd_series ends;
    ND_TRY(nd_series_init(&ends, out->order + 1));
    mpz_t term;
    mpz_init(term);
    for (size_t i = 0; i < die->run_count; i++) {
        const nd_run *run = &die->runs[i];
        if (ND_MAX(run->first, low) > ND_MIN(run->last, high))
            continue;
        mpz_set(term, run->weight);
        add_powers(&ends, term, ND_MIN(run->last, high) + 1);
        mpz_neg(term, run->weight);
        add_powers(&ends, term, ND_MAX(run->first, low));
    }
    set_to_zeros(out);
    for (size_t r = 0; r <= out->order; r++) {
        mpz_ptr rest = mpq_numref(ends.of[r + 1]);
        for (size_t j = 0; j < r; j++) {
            mpz_bin_uiui(term, r + 1, j);
            mpz_submul(rest, term, mpq_numref(out->of[j]));
        }
        mpz_divexact_ui(mpq_numref(out->of[r]), rest, r + 1);
    }
    mpz_clear(term);
    nd_series_clear(&ends);
    return NDICE_OK;
}

void nd_series_normalise(nd_series *sums)
{
    for (size_t r = sums->order + 1; r-- > 0;)
        mpq_div(sums->of[r], sums->of[r], sums->of[0]);
}

/* out += the sum over j = 1..last of C(n - shift, j - shift) a[j] b[n - j]. */
static void add_convolution(mpq_t out, const nd_series *a, const nd_series *b, size_t n,
                            size_t last, size_t shift)
{
    mpq_t term;
    mpq_init(term);
    for (size_t j = 1; j <= last; j++) {
        mpq_set_ui(term, 1, 1);
        mpz_bin_uiui(mpq_numref(term), n - shift, j - shift);
        mpq_mul(term, term, a->of[j]);
        mpq_mul(term, term, b->of[n - j]);
        mpq_add(out, out, term);
    }
    mpq_clear(term);
}

/* Both come from M' = K' M, where M = e^K. */
void nd_cumulants_from_moments(nd_series *out, const nd_series *moments)
{
    set_to_zeros(out);
    for (size_t n = 1; n <= out->order; n++) {
        add_convolution(out->of[n], out, moments, n, n - 1, 1);
        mpq_sub(out->of[n], moments->of[n], out->of[n]);
    }
}

void nd_moments_from_cumulants(nd_series *out, const nd_series *cumulants)
{
    set_to_zeros(out);
    mpq_set_ui(out->of[0], 1, 1);
    for (size_t n = 1; n <= out->order; n++)
        add_convolution(out->of[n], cumulants, out, n, n, 1);
}

void nd_series_add(nd_series *out, const nd_series *from, const mpq_t weight, const mpz_t ratio)
{
    mpq_t term;
    mpq_init(term);
    for (size_t r = 0; r <= out->order; r++) {
        mpq_set_ui(term, 1, 1);
        mpz_pow_ui(mpq_numref(term), ratio, r);
        mpq_mul(term, term, weight);
        mpq_mul(term, term, from->of[r]);
        mpq_add(out->of[r], out->of[r], term);
    }
    mpq_clear(term);
}

/* W M = S + E M, where the total W is S[0] + E[0]. */
void nd_moments_of_explosion(nd_series *out, const nd_series *stopping, const nd_series *exploding)
{
    for (size_t n = 0; n <= out->order; n++) {
        mpq_set(out->of[n], stopping->of[n]);
        add_convolution(out->of[n], exploding, out, n, n, 0);
        mpq_div(out->of[n], out->of[n], stopping->of[0]);
    }
}

/* By Newton's divided differences: f is the sum over j of the j-th of them times the product of
 * X - x_i over i < j. `mixed[r]` holds the mean of X^r times that product. */
ndice_status nd_mean_of_polynomial(mpq_t mean, nd_series *values, int64_t first,
                                   const nd_series *moments)
{
    const size_t degree = moments->order;
    nd_series mixed;
    ND_TRY(nd_series_init(&mixed, degree));
    for (size_t r = 0; r <= degree; r++)
        mpq_set(mixed.of[r], moments->of[r]);
    mpq_t term;
    mpq_t factor;
    mpq_inits(term, factor, NULL);
    mpq_set_ui(mean, 0, 1);
    for (size_t j = 0; j <= degree; j++) {
        mpq_mul(term, values->of[0], mixed.of[0]);
        mpq_add(mean, mean, term);
        for (size_t r = 0; r + j < degree; r++) {
            mpq_set_si(factor, (int64_t)(j + 1), 1);
            mpq_sub(values->of[r], values->of[r + 1], values->of[r]);
            mpq_div(values->of[r], values->of[r], factor);
            mpq_set_si(factor, first + (int64_t)j, 1);
            mpq_mul(term, factor, mixed.of[r]);
            mpq_sub(mixed.of[r], mixed.of[r + 1], term);
        }
    }
    mpq_clears(term, factor, NULL);
    nd_series_clear(&mixed);
    return NDICE_OK;
}
