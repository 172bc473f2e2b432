/* A client of the shared library that calls every released function. Arguments of one type differ,
 * so a change in their order shows too. Add to it, and never edit a call.
 *
 * The values come from the 36 rolls of 2d6 and the geometric series of d2!.
 */
#include <math.h>
#include <ndice.h>
#include <string.h>

#include "support/harness.h"

#define OK(call) ck_assert_int_eq(call, NDICE_OK)

/* Each makes a call that sets `text`, `ways` or `p`, and compares the result. */
#define TEXT_IS(call, expected)                                                                    \
    (expect_ok(call, __LINE__), expect_text(text, expected), ndice_text_free(text))
#define WAYS_ARE(call, expected) (expect_ok(call, __LINE__), expect_ways(expected))
#define CHANCE_IS(call, expected) (expect_ok(call, __LINE__), expect_chance(expected))

static ndice_ctx *ctx;
static ndice_expr *two_dice, *endless;
static ndice_query *query;
static char *text;
static mpz_t ways;
static mpq_t p;

static void expect_ok(ndice_status status, int line)
{
    ck_assert_msg(status == NDICE_OK, "line %d: %s", line, ndice_status_text(status));
}

static void expect_text(const char *actual, const char *expected)
{
    ck_assert_str_eq(actual, expected);
}

static void expect_ways(long expected)
{
    ck_assert_int_eq(mpz_get_si(ways), expected);
}

static void expect_chance(const char *expected)
{
    char actual[64];
    gmp_snprintf(actual, sizeof actual, "%Qd", p);
    expect_text(actual, expected);
}

static void set_up(void)
{
    ctx = ndice_ctx_new();
    query = ndice_query_new();
    ck_assert(ctx && query);
    OK(ndice_expr_parse(&two_dice, "2d6", ctx));
    OK(ndice_expr_parse(&endless, "d2!", NULL));
    mpz_init(ways);
    mpq_init(p);
}

static void tear_down(void)
{
    mpq_clear(p);
    mpz_clear(ways);
    ndice_expr_free(endless);
    ndice_expr_free(two_dice);
    ndice_query_free(query);
    ndice_ctx_free(ctx);
}

static bool stop(double done, void *share)
{
    *(double *)share = done;
    return false;
}

START_TEST(context)
{
    ck_assert_int_eq(strncmp(ndice_version(), "1.", 2), 0);
    expect_text(ndice_method_name(NDICE_METHOD_CLOSED_FORM), "closed-form");
    ndice_expr *bad = NULL;
    ck_assert_int_eq(ndice_expr_parse(&bad, "2d6+?", ctx), NDICE_ERROR_INPUT);
    ck_assert_str_ne(ndice_ctx_error(ctx), "");
    ck_assert_uint_eq(ndice_ctx_error_offset(ctx), 4);

    OK(ndice_ctx_set_threads(ctx, 2));
    ndice_ctx_set_check(ctx, true);
    WAYS_ARE(ndice_count(ways, 2, 6, 8, ctx), 5);
    ndice_ctx_set_check(ctx, false);

    double share = -1;
    ndice_ctx_set_progress(ctx, stop, &share);
    ck_assert_int_eq(ndice_count(ways, 1000000, 6, 3500000, ctx), NDICE_ERROR_CANCELLED);
    ck_assert(share >= 0 && share <= 1);
    ndice_ctx_set_max_memory(ctx, 1);
    ck_assert_int_eq(ndice_count(ways, 1000000, 6, 3500000, ctx), NDICE_ERROR_LIMIT);
}
END_TEST

START_TEST(numbers)
{
    CHANCE_IS(ndice_probability(p, 2, 6, 8, NULL), "5/36");
    TEXT_IS(ndice_format_fraction(&text, p), "5/36");
    TEXT_IS(ndice_format_decimal(&text, p, 3, NDICE_ROUND_DOWN), "0.138");
    TEXT_IS(ndice_format_sci(&text, p, 3, NDICE_ROUND_UP), "1.39e-01");
    TEXT_IS(ndice_format_log(&text, p, 3, NDICE_ROUND_HALF_UP), "-1.97e+00");
    TEXT_IS(ndice_format_double(&text, p, NDICE_ROUND_EVEN), "0.1388888888888889");
    TEXT_IS(ndice_format_float(&text, p, NDICE_ROUND_EVEN), "0.1388889");
    TEXT_IS(ndice_format_hex(&text, p, NDICE_ROUND_EVEN), "0x1.1c71c71c71c72p-3");
    double wide = 0;
    float narrow = 0;
    OK(ndice_round_double(&wide, p, NDICE_ROUND_EVEN));
    OK(ndice_round_float(&narrow, p, NDICE_ROUND_EVEN));
    ck_assert(wide == 5.0 / 36 && narrow == 5.0F / 36);
    CHANCE_IS(ndice_number_parse(p, "0.75", ctx), "3/4");
}
END_TEST

START_TEST(expressions_and_events)
{
    TEXT_IS(ndice_format_expr(&text, two_dice), "2d6");
    WAYS_ARE(ndice_event_count(ways, two_dice, 3, 5, ctx), 9);
    CHANCE_IS(ndice_event_probability(p, two_dice, 11, INT64_MAX, ctx), "1/12");

    const int64_t faces[] = {0, 100};
    mpz_t weights[2];
    mpz_init_set_ui(weights[0], 1);
    mpz_init_set_ui(weights[1], 2);
    ndice_expr *coins = NULL, *sum = NULL, *difference = NULL;
    OK(ndice_expr_from_weights(&coins, 3, faces, weights, 2, ctx));
    OK(ndice_expr_add(&sum, coins, two_dice, ctx));
    OK(ndice_expr_subtract(&difference, coins, two_dice, ctx));
    WAYS_ARE(ndice_event_count(ways, sum, 312, 312, ctx), 8);
    int64_t lowest = 0, highest = 0;
    uint64_t outcomes = 0;
    OK(ndice_expr_support(&lowest, &highest, &outcomes, difference, ctx));
    ck_assert(lowest == -12 && highest == 298 && outcomes == 44);
    ndice_expr *all = NULL;
    OK(ndice_expr_sum(&all, (ndice_expr *[]){coins, two_dice, two_dice}, 3, ctx));
    WAYS_ARE(ndice_event_count(ways, all, 324, 324, ctx), 8);
    ndice_expr_free(all);
    ndice_expr_free(difference);
    ndice_expr_free(sum);
    ndice_expr_free(coins);
    mpz_clears(weights[0], weights[1], NULL);
}
END_TEST

START_TEST(whole_tables)
{
    ndice_dist *dist = NULL;
    OK(ndice_dist_new(&dist, two_dice, ctx));
    ck_assert_uint_eq(ndice_dist_size(dist), 11);
    ck_assert_int_eq(ndice_dist_outcome(dist, 1), 3);
    WAYS_ARE(ndice_dist_total(ways, dist), 36);
    WAYS_ARE(ndice_dist_count(ways, dist, 4), 3);
    CHANCE_IS(ndice_dist_probability(p, dist, 4), "1/12");
    ndice_dist_free(dist);

    OK(ndice_dist_new(&dist, endless, ctx));
    ck_assert(ndice_dist_has_remainder(dist));
    CHANCE_IS(ndice_dist_remainder(p, dist), "1/1073741824"); /* 2^-30, the first below 10^-9 */
    ck_assert_int_eq(ndice_dist_total(ways, dist), NDICE_ERROR_NO_VALUE);
    ndice_dist_free(dist);
}
END_TEST

START_TEST(estimates)
{
    ndice_expr *many = NULL;
    ndice_estimate *estimate = NULL;
    const ndice_column column = NDICE_COLUMN_COUNT;
    OK(ndice_query_set_columns(query, &column, 1));
    OK(ndice_expr_parse(&many, "1000000d6", ctx));
    OK(ndice_ctx_set_method(ctx, NDICE_METHOD_RECURRENCE));
    OK(ndice_estimate_new(&estimate, many, query, ctx));
    ck_assert_int_eq(ndice_estimate_method(estimate), NDICE_METHOD_RECURRENCE);
    ck_assert_double_ge(ndice_estimate_rows(estimate), 5000001);
    ck_assert_double_gt(ndice_estimate_output_bytes(estimate), 1e12);
    ck_assert_double_gt(ndice_estimate_memory_bytes(estimate), 3e5); /* one count */
    ck_assert_double_gt(ndice_estimate_work_seconds(estimate), 1);
    ndice_ctx_set_max_work(ctx, 1);
    ck_assert_int_eq(ndice_estimate_admit(estimate, ctx), NDICE_ERROR_LIMIT);
    ndice_estimate_free(estimate);
    ndice_expr_free(many);
}
END_TEST

START_TEST(rows_in_turn)
{
    OK(ndice_query_set_quantity(query, NDICE_QUANTITY_CDF));
    OK(ndice_query_set_digits(query, 2));
    OK(ndice_query_set_rounding(query, NDICE_ROUND_UP));
    ndice_query_set_range(query, 3, 5);
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    OK(ndice_rows_new(&rows, two_dice, query, ctx));
    OK(ndice_rows_next(&row, rows));
    ck_assert_int_eq(ndice_row_outcome(row), 3);
    ck_assert(!ndice_row_is_remainder(row) && !ndice_row_is_zero(row));
    WAYS_ARE(ndice_row_count(ways, row), 3);
    WAYS_ARE(ndice_row_total(ways, row), 36);
    CHANCE_IS(ndice_row_probability(p, row), "1/12");
    const char *column = NULL;
    OK(ndice_row_text(&column, row, NDICE_COLUMN_DECIMAL));
    expect_text(column, "0.09");
    expect_text(ndice_column_name(NDICE_COLUMN_DECIMAL), "decimal");

    int64_t next = 0;
    OK(ndice_rows_peek(&next, rows));
    ck_assert_int_eq(next, 4);
    OK(ndice_rows_seek(&row, rows, 5));
    CHANCE_IS(ndice_row_probability(p, row), "5/18");
    OK(ndice_rows_next(&row, rows));
    ck_assert_ptr_null(row);
    ndice_rows_free(rows);
}
END_TEST

START_TEST(one_event_as_a_row)
{
    ndice_query_set_event(query, 7, 8);
    OK(ndice_query_set_shard(query, 1, 2));
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    OK(ndice_rows_new(&rows, two_dice, query, ctx));
    OK(ndice_rows_next(&row, rows));
    double chance = 0;
    OK(ndice_row_double(&chance, row));
    ck_assert(chance == 11.0 / 36);

    mpz_t low, high;
    mpz_inits(low, high, NULL);
    int64_t exponent = 0;
    OK(ndice_row_bounds(low, high, &exponent, row, 40));
    ck_assert_int_lt(mpz_cmp(low, high), 0);
    ck_assert_double_eq_tol(ldexp(mpz_get_d(low), (int)exponent), chance, 0x1p-40);
    ndice_rows_free(rows);

    ck_assert_int_eq(ndice_query_set_modulus(query, 1), NDICE_ERROR_INPUT);
    OK(ndice_query_set_modulus(query, 7));
    OK(ndice_rows_new(&rows, two_dice, query, ctx));
    OK(ndice_rows_next(&row, rows));
    OK(ndice_row_count(low, row));
    OK(ndice_row_total(high, row));
    ck_assert(mpz_cmp_ui(low, 11 % 7) == 0 && mpz_cmp_ui(high, 36 % 7) == 0);
    ck_assert_int_eq(ndice_row_double(&chance, row), NDICE_ERROR_NO_VALUE);
    mpz_clears(low, high, NULL);
    ndice_rows_free(rows);
}
END_TEST

static ndice_status render(ndice_buffer *buffer, ndice_row *row, void *data)
{
    (void)data;
    const bool failed = ndice_buffer_append_integer(buffer, ndice_row_outcome(row)) ||
                        ndice_buffer_append(buffer, ndice_row_is_remainder(row) ? "<" : "=", 1) ||
                        ndice_buffer_append_column(buffer, row, NDICE_COLUMN_FRACTION) ||
                        ndice_buffer_append(buffer, " ", 1);
    return failed ? NDICE_ERROR_MEMORY : NDICE_OK;
}

static bool collect(const char *block, size_t length, void *buffer)
{
    return ndice_buffer_append(buffer, block, length) == NDICE_OK;
}

START_TEST(several_results)
{
    ndice_expr *pair = NULL;
    ndice_roll *roll = NULL;
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    size_t width = 0;
    OK(ndice_expr_parse(&pair, "(2d6, -d2)", ctx));
    OK(ndice_roll_new(&roll, pair, ctx));
    ck_assert(ndice_expr_width(two_dice) == 1 && ndice_expr_width(pair) == 2 &&
              ndice_roll_width(roll) == 2);
    ck_assert_int_eq(ndice_roll_rows(&rows, roll, NULL, ctx), NDICE_ERROR_INPUT);
    OK(ndice_roll_joint_rows(&rows, roll, query, ctx));
    OK(ndice_rows_seek(&row, rows, 3));
    OK(ndice_rows_next(&row, rows));
    const int64_t *results = ndice_row_outcomes(row, &width);
    ck_assert(width == 2 && results[0] == 4 && results[1] == -2 && ndice_row_outcome(row) == 4);
    CHANCE_IS(ndice_row_probability(p, row), "1/24");
    ndice_rows_free(rows);
    ndice_roll_free(roll);
    ndice_expr_free(pair);
}
END_TEST

START_TEST(writing)
{
    ndice_buffer *all = ndice_buffer_new();
    ck_assert_ptr_nonnull(all);
    ndice_rows *rows = NULL;
    ndice_query_set_range(query, INT64_MIN, 3);
    OK(ndice_rows_new(&rows, endless, query, ctx));
    OK(ndice_rows_write(rows, render, collect, all));
    expect_text(ndice_buffer_text(all), "1=1/2 3=1/4 3<1/4 ");
    ck_assert_uint_eq(ndice_buffer_length(all), 18);
    ndice_buffer_clear(all);
    expect_text(ndice_buffer_text(all), "");
    ndice_rows_free(rows);
    ndice_buffer_free(all);
}
END_TEST

START_TEST(statistics)
{
    ndice_stats *stats = NULL;
    OK(ndice_stats_new(&stats, two_dice, ctx));
    expect_text(ndice_statistic_name(NDICE_STATISTIC_SD), "sd");
    CHANCE_IS(ndice_stats_value(p, stats, NDICE_STATISTIC_VARIANCE), "35/6");
    TEXT_IS(ndice_format_statistic(&text, stats, NDICE_STATISTIC_SD, 3, NDICE_ROUND_UP), "2.416");
    int64_t lower = 0, upper = 0;
    mpq_set_ui(p, 1, 10);
    OK(ndice_stats_quantile(&lower, stats, p));
    OK(ndice_stats_upper_quantile(&upper, stats, p));
    ck_assert(lower == 4 && upper == 10);
    ndice_stats_free(stats);
}
END_TEST

/* The counts of 2d6, with 8 for the 4 at outcome 5. */
START_TEST(judging_an_array)
{
    static const double counts[] = {1, 2, 3, 8, 5, 6, 5, 4, 3, 2, 1};
    const ndice_measure absolute = NDICE_MEASURE_ABSOLUTE;
    ndice_judge *judge = ndice_judge_new();
    ck_assert_ptr_nonnull(judge);
    bool passed = true;
    OK(ndice_judge_set_meaning(judge, NDICE_MEANING_COUNT));
    OK(ndice_judge_array(&passed, judge, two_dice, NDICE_QUANTITY_PMF, counts, 11, ctx));
    ck_assert(!passed);
    ck_assert_uint_eq(ndice_judge_tally(judge, NDICE_TALLY_FAILED), 1);
    ck_assert_double_eq(ndice_judge_last_error(judge, absolute), 0);
    ck_assert_double_eq(ndice_judge_worst_error(judge, absolute), 4);
    ck_assert_double_eq_tol(ndice_judge_mean_error(judge, absolute), 4.0 / 11, 1e-9);
    ck_assert_int_eq(ndice_judge_worst_outcome(judge, absolute), 5);
    ck_assert_uint_eq(ndice_judge_worst_index(judge, absolute), 3);
    TEXT_IS(ndice_format_worst_error(&text, judge, absolute), "4.00e+00");
    TEXT_IS(ndice_format_mean_error(&text, judge, absolute), "3.64e-01");
    ck_assert_int_eq(ndice_judge_cause(judge), NDICE_CAUSE_NONE);
    ndice_judge_free(judge);
}
END_TEST

START_TEST(judging_one_value)
{
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_judge *judge = ndice_judge_new();
    ck_assert_ptr_nonnull(judge);
    OK(ndice_rows_new(&rows, two_dice, NULL, ctx));
    OK(ndice_rows_seek(&row, rows, 2));
    bool passed = false;
    mpq_set_ui(p, 7, 250); /* 1/36 to three places and two digits */
    OK(ndice_judge_set_printed(judge, 3, 2));
    OK(ndice_judge_decimal(&passed, judge, row, p));
    ck_assert(passed);
    OK(ndice_judge_fraction(&passed, judge, row, p));
    ck_assert(!passed);

    OK(ndice_judge_set_type(judge, NDICE_FLOAT_BINARY32));
    ndice_judge_allow_correctly_rounded(judge);
    OK(ndice_judge_double(&passed, judge, row, 1.0F / 36));
    ck_assert(passed);
    OK(ndice_judge_allow(judge, NDICE_MEASURE_ABSOLUTE, p));
    OK(ndice_judge_double(&passed, judge, row, 0.05));
    ck_assert(passed);
    ndice_judge_free(judge);
    ndice_rows_free(rows);
}
END_TEST

static ptrdiff_t give_text(void *rest, char *bytes, size_t size)
{
    const char **at = rest;
    const size_t length = strlen(*at) < size ? strlen(*at) : size;
    memcpy(bytes, *at, length);
    *at += length;
    return (ptrdiff_t)length;
}

/* Releases the report. */
static void expect_report(ndice_report *report, bool passed, const char *in_json)
{
    char *json = NULL;
    ck_assert(ndice_report_passed(report) == passed);
    OK(ndice_format_report(&json, report, NDICE_REPORT_JSON));
    ck_assert_msg(strstr(json, in_json), "%s", json);
    ndice_text_free(json);
    ndice_report_free(report);
}

START_TEST(verifying)
{
    ndice_roll *roll = NULL;
    ndice_report *report = NULL;
    ndice_verifier *verifier = ndice_verifier_new();
    OK(ndice_roll_new(&roll, two_dice, ctx));
    const char *file = "2,1/36\n7,1/6\n";
    OK(ndice_verify_text(&report, NULL, roll, file, strlen(file), ctx));
    expect_report(report, false, "\"wrong-number\"");
    ck_assert_int_eq(ndice_verify_text(&report, NULL, roll, "[1, 2", 5, ctx), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_verifier_set(verifier, "as", "odds", ctx), NDICE_ERROR_INPUT);
    OK(ndice_verifier_set(verifier, "partial", NULL, ctx));
    OK(ndice_verify_stream(&report, verifier, roll, give_text, (void *)&file, ctx));
    expect_report(report, true, "\"pass\"");
    file = "n,x,value\n1,2,0.5\n2,2,0.25\n";
    OK(ndice_verify_cases(&report, NULL, "{n}d2", give_text, (void *)&file, ctx));
    expect_report(report, true, "\"pass\"");

    const int64_t outcomes[] = {7, 2};
    const double chances[] = {1.0 / 6, 1.0 / 36};
    OK(ndice_verify_arrays(&report, NULL, roll, outcomes, NDICE_ELEMENT_INT64, chances,
                           NDICE_ELEMENT_DOUBLE, 2, ctx));
    expect_report(report, true, "\"binary64\"");
    OK(ndice_verify_samples(&report, NULL, roll, outcomes, NULL, 2, ctx));
    expect_report(report, true, "\"samples\"");
    OK(ndice_verify_samples(&report, NULL, roll, outcomes, (uint64_t[]){500, 500}, 2, ctx));
    expect_report(report, false, "\"histogram\"");

    OK(ndice_report_new_fault(&report, NULL, roll, "crash", "it crashed", ctx));
    ndice_report_set_sweep(report, 1, 99, 2, 2);
    expect_report(report, false, "\"crash\"");
    ndice_verifier_free(verifier);
    ndice_roll_free(roll);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, context);
    tcase_add_test(tests, numbers);
    tcase_add_test(tests, expressions_and_events);
    tcase_add_test(tests, whole_tables);
    tcase_add_test(tests, estimates);
    tcase_add_test(tests, rows_in_turn);
    tcase_add_test(tests, one_event_as_a_row);
    tcase_add_test(tests, several_results);
    tcase_add_test(tests, writing);
    tcase_add_test(tests, statistics);
    tcase_add_test(tests, judging_an_array);
    tcase_add_test(tests, judging_one_value);
    tcase_add_test(tests, verifying);
}
