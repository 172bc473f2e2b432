/* Large sums, where formulas and published values stand in for a reference table. Every context
 * here is NULL. */
#include "support/harness.h"

#include <stdlib.h>

#include "reference/model.h"
#include "reference/spelling.h"

static ndice_dist *table_of(const char *text)
{
    ndice_expr *expr = NULL;
    ndice_dist *dist = NULL;
    ASSERT_OK(ndice_expr_parse(&expr, text, NULL));
    ASSERT_OK(ndice_dist_new(&dist, expr, NULL));
    ndice_expr_free(expr);
    return dist;
}

static void assert_ratio(const mpz_t numerator, const mpz_t denominator, const char *wanted)
{
    mpq_t ratio;
    mpq_init(ratio);
    mpq_set_num(ratio, numerator);
    mpq_set_den(ratio, denominator);
    mpq_canonicalize(ratio);
    char *text = reference_print("%Qd", ratio);
    ck_assert_str_eq(text, wanted);
    free(text);
    mpq_clear(ratio);
}

/* One fair die has mean (m + 1) / 2 and variance (m^2 - 1) / 12, and both add up. */
static const struct {
    const char *text, *mean, *variance;
    bool is_symmetric;
} moments[] = {
    {"3000d6", "10500", "8750", true},
    {"2001d6", "14007/2", "23345/4", true},
    {"300d100", "15150", "249975", true},
    {"2d50000", "50001", "833333333/2", true},
    {"200d4+200d6+200d8-200d20+7", "7", "25600/3", true},
    {"3*600d6-2*900dF", "6300", "18150", true},
    {"binom(5000,0.3)", "1500", "1050", false},
    {"1000d{0:5,1:3,4:2}", "1100", "2290", false},
    {"500d6+binom(800,1/4)", "1950", "4825/3", false},
    {"90d{0,1,1000000000}", "30000000030", "19999999980000000020", false},
};

START_TEST(moments_match_their_formulas)
{
    ndice_dist *dist = table_of(moments[_i].text);
    const size_t size = ndice_dist_size(dist);
    const int64_t ends = ndice_dist_outcome(dist, 0) + ndice_dist_outcome(dist, size - 1);
    bool is_symmetric = true;
    mpz_t count, other, sums[3];
    mpz_inits(count, other, sums[0], sums[1], sums[2], NULL);
    for (size_t row = 0; row < size; row++) {
        const int64_t outcome = ndice_dist_outcome(dist, row);
        if (ndice_dist_count(count, dist, outcome) != NDICE_OK ||
            ndice_dist_count(other, dist, ends - outcome) != NDICE_OK)
            ck_abort_msg("no count in row %zu", row);
        is_symmetric = is_symmetric && mpz_cmp(count, other) == 0;
        for (size_t power = 0; power < 3; power++) {
            mpz_add(sums[power], sums[power], count);
            mpz_mul_si(count, count, outcome);
        }
    }
    ck_assert(is_symmetric == moments[_i].is_symmetric);
    ASSERT_OK(ndice_dist_total(other, dist));
    ck_assert_int_eq(mpz_cmp(sums[0], other), 0);
    assert_ratio(sums[1], sums[0], moments[_i].mean);
    mpz_mul(sums[2], sums[2], sums[0]);
    mpz_submul(sums[2], sums[1], sums[1]);
    mpz_mul(other, other, other);
    assert_ratio(sums[2], other, moments[_i].variance);
    mpz_clears(count, other, sums[0], sums[1], sums[2], NULL);
    ndice_dist_free(dist);
}
END_TEST

START_TEST(one_call_matches_convolution)
{
    mpz_t count;
    mpq_t chance, wanted;
    mpz_init(count);
    mpq_inits(chance, wanted, NULL);
    for (int i = 0; i < trials(60); i++) {
        const int64_t dice = random_between(0, i % 2 == 0 ? 4 : 60), sides = random_between(1, 12);
        model *source = model_fair(dice, sides);
        reference_table table = model_convolve(source);
        for (int k = 0; k < 12; k++) {
            const int64_t sum = random_between(dice - 2, dice * sides + 2);
            ASSERT_OK(ndice_count(count, (uint64_t)dice, (uint64_t)sides, sum, NULL));
            ASSERT_OK(ndice_probability(chance, (uint64_t)dice, (uint64_t)sides, sum, NULL));
            reference_count(mpq_numref(wanted), &table, sum, sum);
            ck_assert_msg(mpz_cmp(count, mpq_numref(wanted)) == 0, "%s at %ld", source->text,
                          (long)sum);
            mpz_ui_pow_ui(mpq_denref(wanted), (unsigned long)sides, (unsigned long)dice);
            mpq_canonicalize(wanted);
            ck_assert(mpq_equal(chance, wanted));
        }
        reference_table_clear(&table);
        model_free(source);
    }
    mpz_clear(count);
    mpq_clears(chance, wanted, NULL);
}
END_TEST

/* Coins give a binomial coefficient, and so does a sum too small for any die to reach its top. */
START_TEST(large_counts_are_binomial_coefficients)
{
    mpz_t count, wanted;
    mpz_inits(count, wanted, NULL);
    ASSERT_OK(ndice_count(count, 20000, 2, 29000, NULL));
    mpz_bin_uiui(wanted, 20000, 9000);
    ck_assert_int_eq(mpz_cmp(count, wanted), 0);
    ASSERT_OK(ndice_count(count, 1000, 1000000000000, 999999999999, NULL));
    mpz_bin_uiui(wanted, 999999999998, 999);
    ck_assert_int_eq(mpz_cmp(count, wanted), 0);
    mpz_clears(count, wanted, NULL);
}
END_TEST

static const struct {
    const char *text;
    int64_t at_least, at_most;
    ndice_column column;
    const char *answer;
} events[] = {
    {"26d6", 91, 91, NDICE_COLUMN_COUNT, "7766945604528200460"},               /* OEIS A063419 */
    {"24d6", 143, INT64_MAX, NDICE_COLUMN_FRACTION, "25/4738381338321616896"}, /* UVa 10759 */
    {"417d6", 425, 425, NDICE_COLUMN_HEX, "0x0.5a71ad8633b0dp-1022"}, /* wrong if rounded twice */
    {"1000d6", 1000, 1000, NDICE_COLUMN_SCI, "7.0591e-779"},          /* 6^-1000 */
    {"2001d6", INT64_MIN, 7003, NDICE_COLUMN_FRACTION, "1/2"},        /* by symmetry */
    {"6d2", 6, 6, NDICE_COLUMN_DECIMAL, "0.01562"},                   /* a tie: 1/64 */
    {"1000000000000d6", 5, 5, NDICE_COLUMN_FRACTION, "0"},            /* out of range */
    {"2*1000000000000d6", 7000000000001, 7000000000001, NDICE_COLUMN_COUNT, "0"}, /* odd */
};

START_TEST(events_have_their_known_values)
{
    ndice_expr *expr = NULL;
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    const char *text = NULL;
    ndice_query *query = ndice_query_new();
    ndice_query_set_event(query, events[_i].at_least, events[_i].at_most);
    ASSERT_OK(ndice_query_set_columns(query, &events[_i].column, 1));
    ASSERT_OK(ndice_expr_parse(&expr, events[_i].text, NULL));
    ASSERT_OK(ndice_rows_new(&rows, expr, query, NULL));
    ASSERT_OK(ndice_rows_next(&row, rows));
    ASSERT_OK(ndice_row_text(&text, row, events[_i].column));
    ck_assert_str_eq(text, events[_i].answer);
    ndice_rows_free(rows);
    ndice_expr_free(expr);
    ndice_query_free(query);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, moments_match_their_formulas, 0, sizeof moments / sizeof *moments);
    tcase_add_test(tests, one_call_matches_convolution);
    tcase_add_test(tests, large_counts_are_binomial_coefficients);
    tcase_add_loop_test(tests, events_have_their_known_values, 0, sizeof events / sizeof *events);
}
