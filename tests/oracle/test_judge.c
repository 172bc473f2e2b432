/* Verdicts at the very edge of each rule, from plain rational arithmetic; the log column; seeking.
 */
#include <math.h>
#include <mpfr.h>
#include <stdlib.h>
#include <string.h>

#include "reference/model.h"
#include "reference/spelling.h"
#include "support/harness.h"

typedef struct {
    ndice_expr *expr;
    ndice_rows *rows;
    ndice_row *row;
} event;

static event open_event(const char *text, int64_t at_least, int64_t at_most)
{
    event out = {0};
    ndice_query *query = ndice_query_new();
    ndice_query_set_event(query, at_least, at_most);
    ASSERT_OK(ndice_query_set_columns(query, &(ndice_column){NDICE_COLUMN_DOUBLE}, 1));
    ASSERT_OK(ndice_query_set_digits(query, 20));
    ASSERT_OK(ndice_expr_parse(&out.expr, text, NULL));
    ASSERT_OK(ndice_rows_new(&out.rows, out.expr, query, NULL));
    ASSERT_OK(ndice_rows_next(&out.row, out.rows));
    ndice_query_free(query);
    return out;
}

static void close_event(event opened)
{
    ndice_rows_free(opened.rows);
    ndice_expr_free(opened.expr);
}

static bool passes_as_decimal(ndice_judge *judge, ndice_row *row, const mpq_t got)
{
    bool passed = false;
    ASSERT_OK(ndice_judge_decimal(&passed, judge, row, got));
    return passed;
}

static bool text_passes(ndice_judge *judge, ndice_row *row, const char *text)
{
    mpq_t got;
    mpq_init(got);
    ASSERT_OK(ndice_number_parse(got, text, NULL));
    const bool passed = passes_as_decimal(judge, row, got);
    mpq_clear(got);
    return passed;
}

static bool double_passes(ndice_judge *judge, ndice_row *row, double got)
{
    bool passed = false;
    ASSERT_OK(ndice_judge_double(&passed, judge, row, got));
    return passed;
}

/* The chance of k heads in n tosses of a coin that shows them 1 time in 3. */
static void coin_chance(mpq_t p, unsigned long n, unsigned long k)
{
    mpq_set_ui(p, 1, 1);
    mpz_bin_uiui(mpq_numref(p), n, k);
    reference_scale(p, 2, (long)(n - k));
    reference_scale(p, 3, -(long)n);
}

START_TEST(the_limit_passes_and_a_hair_beyond_fails)
{
    const bool narrow = _i % 2 != 0;
    const bool percent = _i >= 2;
    mpq_t exact, limit, term, got;
    mpq_inits(exact, limit, term, got, NULL);
    for (int trial = 0; trial < trials(40); trial++) {
        const int64_t n = random_between(1, 1500);
        const int64_t k = random_between(0, n);
        char *text = reference_print("binom(%ld,1/3)", n);
        const event opened = open_event(text, k, k);
        ndice_judge *judge = ndice_judge_new();
        ASSERT_OK(
            ndice_judge_set_type(judge, narrow ? NDICE_FLOAT_BINARY32 : NDICE_FLOAT_BINARY64));
        ASSERT_OK(ndice_judge_set_meaning(judge, percent ? NDICE_MEANING_PERCENT
                                                         : NDICE_MEANING_PROBABILITY));
        coin_chance(exact, (unsigned long)n, (unsigned long)k);
        reference_scale(exact, 10, percent ? 2 : 0);
        mpq_set(limit, exact);
        reference_scale(limit, 10, narrow ? -4 : -9);
        mpq_set_ui(term, 1, 1);
        reference_scale(term, 2, narrow ? -126 : -1022);
        mpq_add(limit, limit, term);
        reference_scale(term, 2, -4000);

        mpq_add(got, exact, limit);
        ck_assert(passes_as_decimal(judge, opened.row, got));
        mpq_add(got, got, term);
        ck_assert(!passes_as_decimal(judge, opened.row, got));
        mpq_sub(got, exact, limit);
        ck_assert(passes_as_decimal(judge, opened.row, got) == (mpq_sgn(got) >= 0));
        mpq_sub(got, got, term);
        ck_assert(!passes_as_decimal(judge, opened.row, got));
        ndice_judge_free(judge);
        close_event(opened);
        free(text);
    }
    mpq_clears(exact, limit, term, got, NULL);
}
END_TEST

START_TEST(slack_is_half_the_last_place)
{
    const event sixth = open_event("d6", 1, 1);
    ndice_judge *judge = ndice_judge_new();
    ck_assert(!text_passes(judge, sixth.row, "0.16667"));
    ASSERT_OK(ndice_judge_set_printed(judge, 5, 5));
    ck_assert(text_passes(judge, sixth.row, "0.16667"));
    ck_assert(!text_passes(judge, sixth.row, "0.16666"));
    ck_assert(!double_passes(judge, sixth.row, 0.16667));
    ASSERT_OK(ndice_judge_set_printed(judge, 30, 3));
    ck_assert(text_passes(judge, sixth.row, "0.1671666"));
    ck_assert(!text_passes(judge, sixth.row, "0.1671667"));
    ndice_judge_free(judge);
    close_event(sixth);
}
END_TEST

/* 1/3 is a third of a ULP above its double; 1/4 has the ULP of the binade that it starts. */
START_TEST(ulps_are_those_of_the_exact_value)
{
    const event third = open_event("d3", 1, 1);
    const event quarter = open_event("d4", 1, 1);
    ndice_judge *judge = ndice_judge_new();
    mpq_t limit;
    mpq_init(limit);
    mpq_set_ui(limit, 2, 3);
    ASSERT_OK(ndice_judge_allow(judge, NDICE_MEASURE_ULPS, limit));
    ck_assert(double_passes(judge, third.row, 1.0 / 3));
    ck_assert_double_eq_tol(ndice_judge_last_error(judge, NDICE_MEASURE_ULPS), -1.0 / 3, 1e-15);
    ck_assert(double_passes(judge, third.row, nextafter(1.0 / 3, 1)));
    ck_assert(!double_passes(judge, third.row, nextafter(1.0 / 3, 0)));
    ck_assert(double_passes(judge, quarter.row, nextafter(0.25, 0)));
    ck_assert(!double_passes(judge, quarter.row, nextafter(0.25, 1)));
    ck_assert_uint_eq(ndice_judge_tally(judge, NDICE_TALLY_CORRECTLY_ROUNDED), 1);
    ck_assert_uint_eq(ndice_judge_worst_index(judge, NDICE_MEASURE_ULPS), 2);
    ck_assert_int_eq(ndice_judge_worst_outcome(judge, NDICE_MEASURE_ULPS), 1);
    ck_assert_double_eq_tol(ndice_judge_mean_error(judge, NDICE_MEASURE_ULPS), -0.1, 1e-15);
    char *text = NULL;
    ASSERT_OK(ndice_format_worst_error(&text, judge, NDICE_MEASURE_ULPS));
    ck_assert_str_eq(text, "1.33e+00");
    ndice_text_free(text);
    mpq_clear(limit);
    ndice_judge_free(judge);
    close_event(third);
    close_event(quarter);
}
END_TEST

START_TEST(some_values_are_always_wrong)
{
    const event tiny = open_event("1000d6", 1000, 1000);
    const event never = open_event("d6", 7, 7);
    ndice_judge *judge = ndice_judge_new();
    ck_assert(double_passes(judge, tiny.row, 0.0));
    ck_assert(double_passes(judge, never.row, -0.0));
    ck_assert(!double_passes(judge, tiny.row, -5e-324));
    ck_assert(!double_passes(judge, tiny.row, NAN));
    ck_assert(!double_passes(judge, tiny.row, INFINITY));
    const uint64_t tallies[] = {5, 3, 2, 1, 1, 1, 0, 1, 0};
    for (ndice_tally tally = 0; tally <= NDICE_TALLY_UNCHECKED_ZEROS; tally++)
        ck_assert_uint_eq(ndice_judge_tally(judge, tally), tallies[tally]);
    ASSERT_OK(ndice_judge_set_meaning(judge, NDICE_MEANING_LOG));
    ck_assert(double_passes(judge, never.row, -INFINITY));
    ck_assert(!double_passes(judge, never.row, -1e300));
    ck_assert(!double_passes(judge, tiny.row, -INFINITY));
    ck_assert(double_passes(judge, tiny.row, -1000 * log(6) * (1 + 9e-10)));
    ck_assert(!double_passes(judge, tiny.row, -1000 * log(6) * (1 + 11e-10)));
    ndice_judge_free(judge);
    close_event(tiny);
    close_event(never);
}
END_TEST

/* log(1 - q) = -q to far more digits than are shown. */
START_TEST(a_logarithm_next_to_zero_keeps_its_digits)
{
    const event nearly = open_event("1000d6", 1001, INT64_MAX);
    mpq_t q;
    mpq_init(q);
    mpq_set_si(q, -1, 1);
    reference_scale(q, 6, -1000);
    char *expected = reference_text(q, NDICE_COLUMN_SCI, 20, NDICE_ROUND_EVEN);
    const char *text = NULL;
    ASSERT_OK(ndice_row_text(&text, nearly.row, NDICE_COLUMN_LOG));
    ck_assert_str_eq(text, expected);
    ndice_judge *judge = ndice_judge_new();
    ASSERT_OK(ndice_judge_set_meaning(judge, NDICE_MEANING_LOG));
    ck_assert(double_passes(judge, nearly.row, 9e-10));
    ck_assert(!double_passes(judge, nearly.row, -11e-10));
    ndice_judge_free(judge);
    free(expected);
    mpq_clear(q);
    close_event(nearly);
}
END_TEST

START_TEST(the_host_keeps_its_exponent_range)
{
    mpq_t value;
    mpq_init(value);
    mpq_set_ui(value, 1, 1);
    reference_scale(value, 2, -5000);
    ck_assert_int_eq(mpfr_set_emin(-100), 0);
    char *text = NULL;
    ASSERT_OK(ndice_format_log(&text, value, 12, NDICE_ROUND_DOWN));
    ck_assert_str_eq(text, "-3.46573590280e+03"); /* 5000 ln 2 = 3465.7359027997... */
    ck_assert_int_eq(mpfr_get_emin(), -100);
    ndice_text_free(text);
    mpq_clear(value);
}
END_TEST

typedef double (*faulty_fn)(const mpz_t count, const mpz_t total);

static double divide(double count, const mpz_t total)
{
    return count / (mpz_sizeinbase(total, 2) > 1024 ? INFINITY : mpz_get_d(total));
}

static double int_counts(const mpz_t count, const mpz_t total)
{
    return divide((int32_t)mpz_get_ui(count), total);
}

static double long_counts(const mpz_t count, const mpz_t total)
{
    return divide((double)(int64_t)mpz_get_ui(count), total);
}

static double int_total(const mpz_t count, const mpz_t total)
{
    return mpz_get_d(count) / (int32_t)mpz_get_ui(total);
}

static double long_total(const mpz_t count, const mpz_t total)
{
    return mpz_get_d(count) / (double)(int64_t)mpz_get_ui(total);
}

static double plain(const mpz_t count, const mpz_t total)
{
    return divide(mpz_get_d(count), total);
}

static double flushed(const mpz_t count, const mpz_t total)
{
    return plain(count, total) < 1e-200 ? 0 : plain(count, total);
}

static double noisy(const mpz_t count, const mpz_t total)
{
    return plain(count, total) + 3e-17;
}

static double single(const mpz_t count, const mpz_t total)
{
    return (float)plain(count, total);
}

static double doubled(const mpz_t count, const mpz_t total)
{
    return 2 * plain(count, total);
}

static const struct {
    int64_t dice;
    faulty_fn value;
    ndice_cause cause;
} faults[] = {{14, int_counts, NDICE_CAUSE_COUNTS_WRAP_32},
              {28, long_counts, NDICE_CAUSE_COUNTS_WRAP_64},
              {12, int_total, NDICE_CAUSE_TOTAL_WRAPS_32},
              {25, long_total, NDICE_CAUSE_TOTAL_WRAPS_64},
              {397, plain, NDICE_CAUSE_OVERFLOW},
              {300, flushed, NDICE_CAUSE_UNDERFLOW},
              {40, noisy, NDICE_CAUSE_NOISE},
              {10, single, NDICE_CAUSE_SINGLE_PRECISION},
              {10, doubled, NDICE_CAUSE_NONE},
              {396, plain, NDICE_CAUSE_NONE}};

START_TEST(an_array_shows_its_cause)
{
    static double values[2000];
    model *dice = model_fair(faults[_i].dice, 6);
    reference_table table = model_convolve(dice);
    mpz_t total;
    mpz_init(total);
    reference_count(total, &table, INT64_MIN, INT64_MAX);
    for (size_t row = 0; row < table.size; row++)
        values[row] = faults[_i].value(table.rows[row].count, total);
    ndice_expr *expr = NULL;
    ASSERT_OK(ndice_expr_parse(&expr, dice->text, NULL));
    ndice_judge *judge = ndice_judge_new();
    bool passed = false;
    ASSERT_OK(
        ndice_judge_array(&passed, judge, expr, NDICE_QUANTITY_PMF, values, table.size, NULL));
    ck_assert(passed == (faults[_i].dice == 396));
    ck_assert_int_eq(ndice_judge_cause(judge), faults[_i].cause);
    ck_assert_int_eq(
        ndice_judge_array(&passed, judge, expr, NDICE_QUANTITY_PMF, values, table.size - 1, NULL),
        NDICE_ERROR_INPUT);
    ndice_judge_free(judge);
    ndice_expr_free(expr);
    mpz_clear(total);
    reference_table_clear(&table);
    model_free(dice);
}
END_TEST

static void compare_seeks(const model *dice, const reference_table *table, ndice_quantity quantity,
                          ndice_method method)
{
    const int64_t lowest = table->rows[0].outcome;
    const int64_t highest = table->rows[table->size - 1].outcome;
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_query *query = ndice_query_new();
    ndice_expr *expr = NULL;
    ndice_rows *rows = NULL;
    ASSERT_OK(ndice_ctx_set_method(ctx, method));
    ASSERT_OK(ndice_query_set_quantity(query, quantity));
    ndice_query_set_range(query, random_between(lowest - 2, highest), highest + 2);
    ASSERT_OK(ndice_expr_parse(&expr, dice->text, ctx));
    ASSERT_OK(ndice_rows_new(&rows, expr, query, ctx));
    mpz_t got, expected;
    mpz_inits(got, expected, NULL);
    for (int64_t x = lowest - 3; x <= highest + 3;
         x += random_between(-1, 3 + (highest - lowest) / 20)) {
        const int64_t events[][2] = {{x, x}, {INT64_MIN, x}, {x + 1, INT64_MAX}, {x, INT64_MAX}};
        ndice_row *row = NULL;
        ASSERT_OK(ndice_rows_seek(&row, rows, x));
        ASSERT_OK(ndice_row_count(got, row));
        reference_count(expected, table, events[quantity][0], events[quantity][1]);
        ck_assert_msg(mpz_cmp(got, expected) == 0, "%s at %ld", dice->text, x);
        ck_assert(ndice_row_is_zero(row) == (mpz_sgn(expected) == 0));
    }
    mpz_clears(got, expected, NULL);
    ndice_rows_free(rows);
    ndice_expr_free(expr);
    ndice_query_free(query);
    ndice_ctx_free(ctx);
}

START_TEST(seeking_reaches_any_outcome)
{
    const ndice_method methods[] = {NDICE_METHOD_AUTO, NDICE_METHOD_CONVOLVE,
                                    NDICE_METHOD_RECURRENCE};
    for (int trial = 0; trial < trials(240); trial++) {
        model *dice = model_random((model_size){2, 1, 5, false, 8});
        reference_table table = model_convolve(dice);
        compare_seeks(dice, &table, (ndice_quantity)(trial % 4), methods[trial % 3]);
        reference_table_clear(&table);
        model_free(dice);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_limit_passes_and_a_hair_beyond_fails, 0, 4);
    tcase_add_test(tests, slack_is_half_the_last_place);
    tcase_add_test(tests, ulps_are_those_of_the_exact_value);
    tcase_add_test(tests, some_values_are_always_wrong);
    tcase_add_test(tests, a_logarithm_next_to_zero_keeps_its_digits);
    tcase_add_test(tests, the_host_keeps_its_exponent_range);
    tcase_add_loop_test(tests, an_array_shows_its_cause, 0, sizeof faults / sizeof *faults);
    tcase_add_test(tests, seeking_reaches_any_outcome);
}
