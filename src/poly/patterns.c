/* Each counts the rolls with a pattern of at most each size, and takes differences. */
#include "poly/patterns.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"
#include "poly/tuning.h"

static mpz_t *new_integers(size_t count)
{
    mpz_t *all = nd_allocate(count, sizeof *all);
    for (size_t i = 0; all && i < count; i++)
        mpz_init(all[i]);
    return all;
}

static void free_integers(mpz_t *all, size_t count)
{
    for (size_t i = 0; all && i < count; i++)
        mpz_clear(all[i]);
    free(all);
}

/* Appends the ways beyond `before`, which then becomes `at_most`. */
static ndice_status append_difference(nd_poly *out, uint64_t size, mpz_t before,
                                      const mpz_t at_most)
{
    mpz_sub(before, at_most, before);
    ND_TRY(nd_poly_append(out, (int64_t)size, before));
    mpz_set(before, at_most);
    return NDICE_OK;
}

static double product_ns(const mpz_t a, const mpz_t b)
{
    return ND_CALL_NS * 2 + nd_product_ns((double)mpz_size(a) + 1, (double)mpz_size(b) + 1);
}

/* ---- Sets ---- */

/* Let a(t,k) count the rolls of k dice with t faces in which none shows more than m times. Die k+1
 * spoils such a roll just if its face has shown m times, so
 *     a(t,k+1) = t (a(t,k) - C(k,m) a(t-1,k-m)).
 * One face fewer is needed for m+1 dice fewer. Leaves a(s,n) in (*row)[n]. */
static ndice_status sets_of_at_most(mpz_t **row, mpz_t **fewer, mpz_t *choices, uint64_t n,
                                    uint64_t s, uint64_t m, nd_progress *progress)
{
    mpz_set_ui(choices[m], 1);
    for (uint64_t k = m + 1; k < n; k++) {
        mpz_mul_ui(choices[k], choices[k - 1], k);
        mpz_divexact_ui(choices[k], choices[k], k - m);
    }
    for (uint64_t spoilt = ND_MIN(n / (m + 1), s) + 1; spoilt-- > 0;) {
        mpz_t *a = *fewer;
        *fewer = *row;
        *row = a;
        const uint64_t faces = s - spoilt;
        const uint64_t dice = n - spoilt * (m + 1);
        const uint64_t free_dice = ND_MIN(m, dice);
        mpz_set_ui(a[0], 1);
        for (uint64_t k = 0; k < dice; k++) {
            if (k < free_dice || faces == 0) {
                mpz_mul_ui(a[k + 1], a[k], faces);
                ND_TRY(nd_progress_add(progress, ND_CALL_NS + (double)mpz_size(a[k])));
                continue;
            }
            mpz_mul(a[k + 1], choices[k], (*fewer)[k - m]);
            mpz_sub(a[k + 1], a[k], a[k + 1]);
            mpz_mul_ui(a[k + 1], a[k + 1], faces);
            ND_TRY(nd_progress_add(progress, product_ns(choices[k], (*fewer)[k - m]) +
                                                 (double)mpz_size(a[k])));
        }
    }
    return NDICE_OK;
}

ndice_status nd_largest_sets(nd_poly *out, uint64_t n, uint64_t s, nd_progress *progress)
{
    const size_t length = n + 1;
    mpz_t *all = new_integers(3 * length + 1);
    if (!all)
        return NDICE_ERROR_MEMORY;
    mpz_t *row = all;
    mpz_t *fewer = all + length;
    ndice_status status = NDICE_OK;
    for (uint64_t m = (n - 1) / s + 1; status == NDICE_OK && m <= n; m++) {
        status = sets_of_at_most(&row, &fewer, all + 2 * length, n, s, m, progress);
        if (status == NDICE_OK)
            status = append_difference(out, m, all[3 * length], row[n]);
    }
    free_integers(all, 3 * length + 1);
    return status;
}

nd_cost nd_largest_sets_cost(double n, double s)
{
    const double bits = n * log2(fmax(s, 2));
    const double limbs = nd_limbs_for(bits);
    const double each = 3 * ND_CALL_NS + limbs / 2 + nd_product_ns(limbs / 4, nd_limbs_for(n / 4));
    return (nd_cost){n * n * (1 + log(fmin(n, s) + 1)) / 2 * each,
                     nd_table_bytes(4 * n + 4 + ND_PRODUCT_PEAK, bits + log2(s + 1))};
}

/* ---- Straights ---- */

/* The ways for the dice to show just j given faces are the j-th difference of x^n at 0. */
static ndice_status count_onto(mpz_t *onto, uint64_t n, uint64_t most, nd_progress *progress)
{
    for (uint64_t j = 1; j <= most; j++) {
        mpz_ui_pow_ui(onto[j], j, n);
        ND_TRY(nd_progress_add(progress, product_ns(onto[j], onto[j]) / 2));
    }
    for (uint64_t order = 1; order <= most; order++) {
        for (uint64_t j = most; j >= order; j--) {
            mpz_sub(onto[j], onto[j], onto[j - 1]);
            ND_TRY(nd_progress_add(progress, ND_CALL_NS + (double)mpz_size(onto[j])));
        }
    }
    return NDICE_OK;
}

/* If j faces show, the others leave g = s-j+1 gaps for them. By inclusion and exclusion, the ways
 * to have at most L in each are the sum over i of (-1)^i C(g,i) C(g-1 + r, r), with r = j - i(L+1).
 * Adds the rolls of all such choices to at_most[L], for each L. */
static ndice_status add_straights(mpz_t *at_most, mpz_t *scratch, const mpz_t onto, uint64_t j,
                                  uint64_t s, uint64_t most, nd_progress *progress)
{
    const uint64_t gaps = s - j + 1;
    mpz_t *spreads = scratch;
    mpz_t *crowded = scratch + most + 1;
    mpz_ptr choices = scratch[2 * most + 2];
    mpz_set_ui(spreads[0], 1);
    mpz_set_ui(crowded[0], 1);
    for (uint64_t r = 1; r <= j; r++) {
        mpz_mul_ui(spreads[r], spreads[r - 1], gaps - 1 + r);
        mpz_divexact_ui(spreads[r], spreads[r], r);
        mpz_mul_si(crowded[r], crowded[r - 1], r <= gaps ? -(int64_t)(gaps - r + 1) : 0);
        mpz_divexact_ui(crowded[r], crowded[r], r);
    }
    for (uint64_t longest = 1; longest <= most; longest++) {
        double work = 0;
        mpz_set_ui(choices, 0);
        for (uint64_t i = 0; i <= gaps && i * (longest + 1) <= j; i++) {
            mpz_addmul(choices, crowded[i], spreads[j - i * (longest + 1)]);
            work += product_ns(crowded[i], spreads[j - i * (longest + 1)]);
        }
        mpz_addmul(at_most[longest], choices, onto);
        ND_TRY(nd_progress_add(progress, work + product_ns(choices, onto)));
    }
    return NDICE_OK;
}

ndice_status nd_longest_straights(nd_poly *out, uint64_t n, uint64_t s, nd_progress *progress)
{
    const uint64_t most = ND_MIN(n, s);
    const size_t length = most + 1;
    mpz_t *onto = new_integers(4 * length + 1);
    if (!onto)
        return NDICE_ERROR_MEMORY;
    mpz_t *at_most = onto + length;
    ndice_status status = count_onto(onto, n, most, progress);
    for (uint64_t j = 1; status == NDICE_OK && j <= most; j++)
        status = add_straights(at_most, at_most + length, onto[j], j, s, most, progress);
    for (uint64_t longest = 1; status == NDICE_OK && longest <= most; longest++)
        status = append_difference(out, longest, at_most[0], at_most[longest]);
    free_integers(onto, 4 * length + 1);
    return status;
}

nd_cost nd_longest_straights_cost(double n, double s)
{
    const double most = fmin(n, s);
    const double bits = n * log2(fmax(s, 2));
    const double limbs = nd_limbs_for(bits);
    const double short_limbs = nd_limbs_for(fmin(s, most * log2(3 * s / fmax(most, 1))));
    const double pair = (3 + log(most + 1) / 2) *
                            (2 * ND_CALL_NS + nd_product_ns(short_limbs / 2, short_limbs / 2)) +
                        limbs + nd_product_ns(limbs, short_limbs) / 2;
    return (nd_cost){most * (most * pair + nd_product_ns(limbs, limbs) / 2),
                     nd_table_bytes(3 * most + 3 + ND_PRODUCT_PEAK, bits + 64) +
                         nd_table_bytes(2 * most + 3, 128 * short_limbs)};
}
