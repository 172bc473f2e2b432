/* A call that cannot be answered gives the status that the header promises, and says why. */
#include "support/harness.h"

#include <string.h>

static ndice_ctx *ctx;
static ndice_query *query;
static ndice_expr *expr;
static ndice_rows *rows;
static mpq_t number;

#define ASSERT_REFUSED(call, status, words)                                                        \
    do {                                                                                           \
        ck_assert_int_eq((call), (status));                                                        \
        ck_assert_msg(strstr(ndice_ctx_error(ctx), (words)), "%s", ndice_ctx_error(ctx));          \
    } while (0)

static void open_rows(const char *text)
{
    ASSERT_OK(ndice_expr_parse(&expr, text, ctx));
    ASSERT_OK(ndice_rows_new(&rows, expr, query, ctx));
}

START_TEST(each_status_has_its_own_words)
{
    for (int status = NDICE_OK; status <= NDICE_ERROR_CHECK + 1; status++)
        for (int earlier = NDICE_OK; earlier < status; earlier++)
            ck_assert_str_ne(ndice_status_text((ndice_status)status),
                             ndice_status_text((ndice_status)earlier));
}
END_TEST

START_TEST(missing_or_bad_parts_make_no_expression)
{
    const int64_t face = NDICE_MAX_OUTCOME + 1;
    mpz_t weight;
    mpz_init_set_ui(weight, 1);
    ASSERT_REFUSED(ndice_expr_parse(&expr, NULL, ctx), NDICE_ERROR_INPUT, "NULL");
    ASSERT_REFUSED(ndice_expr_add(&expr, NULL, NULL, ctx), NDICE_ERROR_INPUT, "operand");
    ASSERT_REFUSED(ndice_expr_from_weights(&expr, 1, &face, &weight, 0, ctx), NDICE_ERROR_INPUT,
                   "at least one face");
    ASSERT_REFUSED(ndice_expr_from_weights(&expr, 1, &face, &weight, 1, ctx), NDICE_ERROR_LIMIT,
                   "faces[0]");
    ck_assert_ptr_null(expr);
    ASSERT_REFUSED(ndice_number_parse(number, NULL, ctx), NDICE_ERROR_INPUT, "NULL");
    ASSERT_REFUSED(ndice_number_parse(number, "f64 0.1", ctx), NDICE_ERROR_INPUT, "'('");
    ASSERT_REFUSED(ndice_ctx_set_threads(ctx, 0), NDICE_ERROR_INPUT, "threads");
    mpz_clear(weight);
}
END_TEST

START_TEST(statistics_and_judges_check_their_questions)
{
    ndice_stats *stats = NULL;
    int64_t x = 0;
    ASSERT_OK(ndice_expr_parse(&expr, "d2", ctx));
    ASSERT_OK(ndice_stats_new(&stats, expr, ctx));
    ASSERT_REFUSED(ndice_stats_value(number, stats, (ndice_statistic)99), NDICE_ERROR_INPUT, "99");
    mpq_set_si(number, -1, 2);
    ASSERT_REFUSED(ndice_stats_quantile(&x, stats, number), NDICE_ERROR_INPUT, "0 to 1");
    mpq_set_si(number, 3, 2);
    ASSERT_REFUSED(ndice_stats_upper_quantile(&x, stats, number), NDICE_ERROR_INPUT, "0 to 1");
    ndice_stats_free(stats);

    ndice_judge *judge = ndice_judge_new();
    bool passed = false;
    const double values[] = {0.5, 0.5};
    ASSERT_REFUSED(ndice_judge_array(&passed, judge, expr, (ndice_quantity)77, values, 2, ctx),
                   NDICE_ERROR_INPUT, "77");
    ndice_judge_free(judge);
}
END_TEST

START_TEST(an_event_cannot_seek_or_give_endless_bits)
{
    ndice_row *row = NULL;
    int64_t exponent = 0;
    ndice_query_set_event(query, 3, 5);
    open_rows("2d6");
    ASSERT_REFUSED(ndice_rows_seek(&row, rows, 4), NDICE_ERROR_INPUT, "seek");
    ASSERT_OK(ndice_rows_next(&row, rows));
    ASSERT_REFUSED(
        ndice_row_bounds(mpq_numref(number), mpq_denref(number), &exponent, row, SIZE_MAX),
        NDICE_ERROR_LIMIT, "bits");
}
END_TEST

START_TEST(an_enclosed_row_refuses_what_bounds_cannot_give)
{
    ndice_row *row = NULL;
    int64_t exponent = 0;
    ndice_query_set_event(query, 3500000000000, 3500000000000);
    ASSERT_OK(ndice_query_set_columns(query, &(ndice_column){NDICE_COLUMN_SCI}, 1));
    open_rows("1000000000000d6");
    ASSERT_OK(ndice_rows_next(&row, rows));
    ASSERT_REFUSED(
        ndice_row_bounds(mpq_numref(number), mpq_denref(number), &exponent, row, 10000000),
        NDICE_ERROR_LIMIT, "this needs");
    ASSERT_REFUSED(ndice_row_count(mpq_numref(number), row), NDICE_ERROR_LIMIT, "this needs");
}
END_TEST

START_TEST(a_row_within_the_remainder_has_no_value)
{
    ndice_row *row = NULL;
    ndice_query_set_range(query, 1, 10);
    open_rows("d6!");
    ASSERT_REFUSED(ndice_rows_seek(&row, rows, 1000001), NDICE_ERROR_NO_VALUE, "remainder");
}
END_TEST

START_TEST(methods_for_sums_decline_a_pool)
{
    ASSERT_OK(ndice_expr_parse(&expr, "4d6kh3", ctx));
    ASSERT_OK(ndice_ctx_set_method(ctx, NDICE_METHOD_RECURRENCE));
    ASSERT_REFUSED(ndice_rows_new(&rows, expr, query, ctx), NDICE_ERROR_NO_METHOD, "recurrence");
}
END_TEST

START_TEST(enclosures_decline_to_give_counts)
{
    ASSERT_OK(ndice_expr_parse(&expr, "4d6", ctx));
    ASSERT_OK(ndice_ctx_set_method(ctx, NDICE_METHOD_ENCLOSE));
    ASSERT_OK(ndice_query_set_columns(query, &(ndice_column){NDICE_COLUMN_COUNT}, 1));
    ASSERT_REFUSED(ndice_rows_new(&rows, expr, query, ctx), NDICE_ERROR_NO_METHOD, "rounded");
}
END_TEST

static void set_up(void)
{
    ctx = ndice_ctx_new();
    query = ndice_query_new();
    expr = NULL;
    rows = NULL;
    mpq_init(number);
}

static void tear_down(void)
{
    mpq_clear(number);
    ndice_rows_free(rows);
    ndice_expr_free(expr);
    ndice_query_free(query);
    ndice_ctx_free(ctx);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, each_status_has_its_own_words);
    tcase_add_test(tests, missing_or_bad_parts_make_no_expression);
    tcase_add_test(tests, statistics_and_judges_check_their_questions);
    tcase_add_test(tests, an_event_cannot_seek_or_give_endless_bits);
    tcase_add_test(tests, an_enclosed_row_refuses_what_bounds_cannot_give);
    tcase_add_test(tests, a_row_within_the_remainder_has_no_value);
    tcase_add_test(tests, methods_for_sums_decline_a_pool);
    tcase_add_test(tests, enclosures_decline_to_give_counts);
}
