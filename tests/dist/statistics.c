#include "dist/statistics.h"

#include <stdlib.h>
#include <string.h>

#include <mpfr.h>

#include "reference/spelling.h"
#include "support/harness.h"

enum {
    ROOT_BITS = 2000
};

/* The mean of (X - centre)^order. */
static void moment(mpq_t out, const subject *roll, const mpq_t centre, unsigned long order)
{
    mpz_t sum, term;
    mpz_inits(sum, term, NULL);
    for (size_t i = 0; i < roll->table.size; i++) {
        mpz_mul_si(term, mpq_denref(centre), roll->table.rows[i].outcome);
        mpz_sub(term, term, mpq_numref(centre));
        mpz_pow_ui(term, term, order);
        mpz_addmul(sum, term, roll->table.rows[i].count);
    }
    mpz_pow_ui(term, mpq_denref(centre), order);
    mpz_mul(mpq_denref(out), term, roll->total);
    mpq_set_num(out, sum);
    mpq_canonicalize(out);
    mpz_clears(sum, term, NULL);
}

/* Replaces the value by its square root, and says whether that is exact. */
static bool take_root(mpq_t value)
{
    if (mpz_perfect_square_p(mpq_numref(value)) && mpz_perfect_square_p(mpq_denref(value))) {
        mpz_sqrt(mpq_numref(value), mpq_numref(value));
        mpz_sqrt(mpq_denref(value), mpq_denref(value));
        return true;
    }
    mpfr_t real;
    mpfr_init2(real, ROOT_BITS);
    mpfr_set_q(real, value, MPFR_RNDN);
    mpfr_sqrt(real, real, MPFR_RNDN);
    mpfr_get_q(value, real);
    mpfr_clear(real);
    return false;
}

/* A NULL value is undefined. */
static void expect(const subject *roll, ndice_stats *stats, ndice_statistic statistic,
                   mpq_srcptr value, bool is_exact)
{
    mpq_t got;
    mpq_init(got);
    const ndice_status status = ndice_stats_value(got, stats, statistic);
    if (is_exact ? status != NDICE_OK || !mpq_equal(got, value) : status != NDICE_ERROR_NO_VALUE)
        subject_fail(roll, "%s is %Qd (%s)", ndice_statistic_name(statistic), got,
                     ndice_status_text(status));
    const size_t places = (size_t)random_between(0, 40);
    const ndice_rounding rule = (ndice_rounding)random_between(0, NDICE_ROUND_UP);
    char *text = NULL;
    char *wanted =
        value ? reference_text(value, NDICE_COLUMN_DECIMAL, places, rule) : reference_print("nan");
    EXPECT(roll, ndice_format_statistic(&text, stats, statistic, places, rule) == NDICE_OK);
    if (strcmp(text, wanted) != 0)
        subject_fail(roll, "%s by rule %d is %s, not %s", ndice_statistic_name(statistic), rule,
                     text, wanted);
    ndice_text_free(text);
    free(wanted);
    mpq_clear(got);
}

static void compare_shape(const subject *roll, ndice_stats *stats, const mpq_t mean,
                          const mpq_t variance)
{
    mpq_t value;
    mpq_init(value);
    moment(value, roll, mean, 3);
    const bool leans_left = mpq_sgn(value) < 0;
    mpq_mul(value, value, value);
    for (int i = 0; i < 3; i++)
        mpq_div(value, value, variance);
    const bool is_rational = take_root(value);
    if (leans_left)
        mpq_neg(value, value);
    expect(roll, stats, NDICE_STATISTIC_SKEWNESS, value, is_rational);
    moment(value, roll, mean, 4);
    for (int i = 0; i < 2; i++)
        mpq_div(value, value, variance);
    mpz_submul_ui(mpq_numref(value), mpq_denref(value), 3);
    expect(roll, stats, NDICE_STATISTIC_KURTOSIS, value, true);
    mpq_clear(value);
}

static void compare_moments(const subject *roll, ndice_stats *stats)
{
    mpq_t mean, variance;
    mpq_inits(mean, variance, NULL);
    moment(mean, roll, mean, 1);
    moment(variance, roll, mean, 2);
    expect(roll, stats, NDICE_STATISTIC_MEAN, mean, true);
    expect(roll, stats, NDICE_STATISTIC_VARIANCE, variance, true);
    if (mpq_sgn(variance) == 0) {
        expect(roll, stats, NDICE_STATISTIC_SKEWNESS, NULL, false);
        expect(roll, stats, NDICE_STATISTIC_KURTOSIS, NULL, false);
    } else {
        compare_shape(roll, stats, mean, variance);
    }
    const bool is_rational = take_root(variance);
    expect(roll, stats, NDICE_STATISTIC_SD, variance, is_rational);
    mpq_clears(mean, variance, NULL);
}

static int64_t quantile(const subject *roll, const mpq_t q)
{
    mpz_t needed;
    mpz_init(needed);
    mpz_mul(needed, roll->total, mpq_numref(q));
    mpz_cdiv_q(needed, needed, mpq_denref(q));
    const reference_row *row = roll->table.rows;
    for (; mpz_cmp(row->count, needed) < 0; row++)
        mpz_sub(needed, needed, row->count);
    mpz_clear(needed);
    return row->outcome;
}

static void compare_places(const subject *roll, ndice_stats *stats)
{
    const reference_row *rows = roll->table.rows, *mode = rows;
    for (size_t i = 1; i < roll->table.size; i++)
        if (mpz_cmp(rows[i].count, mode->count) > 0)
            mode = &rows[i];
    mpq_t value;
    mpq_init(value);
    mpq_set_ui(value, 1, 2);
    const struct {
        ndice_statistic statistic;
        int64_t outcome;
    } places[] = {{NDICE_STATISTIC_MIN, rows[0].outcome},
                  {NDICE_STATISTIC_MAX, rows[roll->table.size - 1].outcome},
                  {NDICE_STATISTIC_MEDIAN, quantile(roll, value)},
                  {NDICE_STATISTIC_MODE, mode->outcome}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        mpq_set_si(value, places[i].outcome, 1);
        expect(roll, stats, places[i].statistic, value, true);
    }
    mpq_clear(value);
}

/* At a value of the cdf, or half a way to either side. P(X > x) <= 1 - q just if P(X <= x) >= q. */
static void compare_quantiles(const subject *roll, ndice_stats *stats)
{
    mpq_t q;
    mpq_init(q);
    mpz_ptr top = mpq_numref(q), bottom = mpq_denref(q);
    reference_count(top, &roll->table, INT64_MIN, subject_random_outcome(roll));
    const int64_t nudge = random_between(-mpz_sgn(top), mpz_cmp(top, roll->total) < 0);
    mpz_mul_2exp(top, top, 1);
    (nudge < 0 ? mpz_sub_ui : mpz_add_ui)(top, top, nudge != 0);
    mpz_mul_2exp(bottom, roll->total, 1);
    mpq_canonicalize(q);
    const int64_t wanted = quantile(roll, q);
    int64_t got = 0;
    if (ndice_stats_quantile(&got, stats, q) != NDICE_OK || got != wanted)
        subject_fail(roll, "the quantile at %Qd is %ld, not %ld", q, (long)got, (long)wanted);
    mpz_sub(top, bottom, top);
    if (ndice_stats_upper_quantile(&got, stats, q) != NDICE_OK || got != wanted)
        subject_fail(roll, "the upper quantile at %Qd is %ld, not %ld", q, (long)got, (long)wanted);
    mpq_clear(q);
}

void compare_statistics(const subject *roll)
{
    ndice_stats *stats = NULL;
    EXPECT(roll, ndice_stats_new(&stats, roll->expr, roll->ctx) == NDICE_OK);
    compare_moments(roll, stats);
    compare_places(roll, stats);
    for (int i = 0; i < 4; i++)
        compare_quantiles(roll, stats);
    ndice_stats_free(stats);
}
