/* Limits, estimates, bad arguments and callbacks that stop. */
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

#include "reference/model.h"

static ndice_ctx *ctx;
static ndice_query *query;
static ndice_expr *expr;

static void parse(const char *text)
{
    ndice_expr_free(expr);
    ASSERT_OK(ndice_expr_parse(&expr, text, ctx));
}

static ndice_status try_table(void)
{
    ndice_dist *dist = NULL;
    const ndice_status status = ndice_dist_new(&dist, expr, ctx);
    ck_assert((dist != NULL) == (status == NDICE_OK));
    ndice_dist_free(dist);
    return status;
}

/* The estimate must give the same verdict as the job. */
static void assert_table_verdict(ndice_status wanted)
{
    ck_assert_int_eq(try_table(), wanted);
    ck_assert(wanted == NDICE_OK || strlen(ndice_ctx_error(ctx)) > 0);
    ndice_estimate *estimate = NULL;
    ASSERT_OK(ndice_estimate_new(&estimate, expr, NULL, ctx));
    ck_assert_int_eq(ndice_estimate_admit(estimate, ctx), wanted);
    ndice_estimate_free(estimate);
}

static const char *const vast[] = {
    "1000000000000d6",         "binom(1000000000000,0.3)",  "100000000d{0:5,1:3,7:2}",
    "100000000d6+100000000d8", "10000000d{0,1,1000000000}",
};

START_TEST(vast_tables_are_refused)
{
    ndice_rows *rows = NULL;
    parse(vast[_i]);
    assert_table_verdict(NDICE_ERROR_LIMIT);
    ck_assert_int_eq(ndice_rows_new(&rows, expr, NULL, NULL), NDICE_ERROR_LIMIT);
    ck_assert_ptr_null(rows);
}
END_TEST

START_TEST(limits_can_be_set_and_restored)
{
    parse("1000d6");
    ndice_ctx_set_max_memory(ctx, 100000);
    assert_table_verdict(NDICE_ERROR_LIMIT);
    ndice_ctx_set_max_memory(ctx, 0);
    assert_table_verdict(NDICE_OK);

    ASSERT_OK(ndice_ctx_set_method(ctx, NDICE_METHOD_ENUMERATE));
    parse("40d6");
    assert_table_verdict(NDICE_ERROR_LIMIT);
    parse("14d6");
    ndice_ctx_set_max_work(ctx, 1);
    assert_table_verdict(NDICE_ERROR_LIMIT);
}
END_TEST

START_TEST(lifting_the_work_limit_admits_long_jobs)
{
    ndice_estimate *estimate = NULL;
    ASSERT_OK(ndice_ctx_set_method(ctx, NDICE_METHOD_ENUMERATE));
    parse("40d6");
    ASSERT_OK(ndice_estimate_new(&estimate, expr, NULL, ctx));
    ck_assert_int_eq(ndice_estimate_method(estimate), NDICE_METHOD_ENUMERATE);
    ck_assert(ndice_estimate_work_seconds(estimate) > 1e15);
    ndice_ctx_set_max_work(ctx, UINT64_MAX);
    ASSERT_OK(ndice_estimate_admit(estimate, ctx));
    ndice_estimate_free(estimate);
}
END_TEST

static ndice_status render_count(ndice_buffer *buffer, ndice_row *row, void *data)
{
    (void)data;
    return ndice_buffer_append_column(buffer, row, NDICE_COLUMN_COUNT);
}

static bool add_length(const char *text, size_t length, void *data)
{
    (void)text;
    *(size_t *)data += length;
    return true;
}

static ndice_status write_rows(ndice_render_fn render, ndice_sink_fn sink, size_t *length)
{
    ndice_rows *rows = NULL;
    ASSERT_OK(ndice_rows_new(&rows, expr, query, ctx));
    const ndice_status status = ndice_rows_write(rows, render, sink, length);
    ndice_rows_free(rows);
    return status;
}

START_TEST(estimates_are_upper_bounds)
{
    const ndice_column column = NDICE_COLUMN_COUNT;
    ASSERT_OK(ndice_query_set_columns(query, &column, 1));
    for (int i = 0; i < trials(200); i++) {
        model *source = model_random((model_size){i % 2, 0, i % 4 < 2 ? 5 : 30, i % 4 < 2, 70});
        reference_table table = model_convolve(source);
        ndice_estimate *estimate = NULL;
        size_t length = 0;
        parse(source->text);
        ASSERT_OK(ndice_estimate_new(&estimate, expr, query, ctx));
        ASSERT_OK(write_rows(render_count, add_length, &length));
        ck_assert_msg(ndice_estimate_rows(estimate) >= (double)table.size, "%s", source->text);
        ck_assert_msg(ndice_estimate_output_bytes(estimate) >= (double)length, "%s", source->text);
        ck_assert_int_ne(ndice_estimate_method(estimate), NDICE_METHOD_AUTO);
        ndice_estimate_free(estimate);
        reference_table_clear(&table);
        model_free(source);
    }
}
END_TEST

START_TEST(estimates_follow_the_tails_of_endless_rolls)
{
    static const char *const texts[] = {"d6!*d10",
                                        "36d6!//4",
                                        "12d4!!kh3",
                                        "52d6!!kh2",
                                        "pool(10,d4!)",
                                        "(d6!)d6",
                                        "100*d6!",
                                        "d6!*d6!",
                                        "let(a=d20!,a*d20)",
                                        "if(d20>=9,d8!*d4,d6!//2)",
                                        "if(d20>=9,let(a=16d6!!kh2,pool(14,a)),65d6!+d6!)",
                                        "min(abs(3d6!-13),(130d10cs>=3)//2)",
                                        "d100*d10!"};
    const ndice_column column = NDICE_COLUMN_DOUBLE;
    ASSERT_OK(ndice_query_set_columns(query, &column, 1));
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        ndice_estimate *estimate = NULL;
        ndice_dist *dist = NULL;
        parse(texts[i]);
        ASSERT_OK(ndice_estimate_new(&estimate, expr, query, ctx));
        ASSERT_OK(ndice_dist_new(&dist, expr, ctx));
        const double rows = (double)ndice_dist_size(dist) + ndice_dist_has_remainder(dist);
        ck_assert_msg(ndice_estimate_rows(estimate) >= rows, "%s", texts[i]);
        ck_assert_msg(ndice_estimate_rows(estimate) <= 8 * rows, "%s", texts[i]);
        ndice_dist_free(dist);
        ndice_estimate_free(estimate);
    }
}
END_TEST

/* The walk holds a few megabytes, and its forecast is gigabytes. */
START_TEST(a_forecast_of_memory_refuses_no_small_walk)
{
    ndice_roll *roll = NULL;
    ndice_rows *rows = NULL;
    parse("let(p=1200d6,(p cs>=5,p cs1>600))");
    ndice_ctx_set_max_memory(ctx, 64 << 20);
    ASSERT_OK(ndice_roll_new(&roll, expr, ctx));
    ASSERT_OK(ndice_roll_joint_rows(&rows, roll, query, ctx));
    ndice_rows_free(rows);
    ndice_roll_free(roll);
}
END_TEST

/* Its graph has about 7 MB. */
START_TEST(a_long_expression_is_admitted)
{
    static char text[1 << 19];
    for (size_t i = 0, length = 0; i < 20000; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "+abs(%zu-d2)", i);
    parse(text + 1);
    ndice_roll *roll = NULL;
    ndice_ctx_set_max_memory(ctx, 2 << 20);
    ck_assert_int_eq(ndice_roll_new(&roll, expr, ctx), NDICE_ERROR_LIMIT);
    ndice_ctx_set_max_memory(ctx, 16 << 20);
    ASSERT_OK(ndice_roll_new(&roll, expr, ctx));
    ndice_roll_free(roll);
}
END_TEST

START_TEST(threads_that_cannot_help_add_no_memory)
{
    ndice_estimate *estimate = NULL;
    ASSERT_OK(ndice_ctx_set_threads(ctx, 4));
    parse("draw(3,d1000000000)");
    ndice_query_set_event(query, INT64_MIN, 1000000000);
    ASSERT_OK(ndice_estimate_new(&estimate, expr, query, ctx));
    ck_assert_double_lt(ndice_estimate_memory_bytes(estimate), 1e15);
    ndice_estimate_free(estimate);
}
END_TEST

/* The table of 2000d6 has 10,001 counts of up to 646 bytes. */
START_TEST(rows_stream_where_the_table_does_not_fit)
{
    size_t length = 0;
    parse("2000d6");
    ndice_ctx_set_max_memory(ctx, 2000000);
    ck_assert_int_eq(try_table(), NDICE_ERROR_LIMIT);
    ASSERT_OK(write_rows(render_count, add_length, &length));
    ck_assert_uint_gt(length, 10000000);
}
END_TEST

static ndice_status render_nothing(ndice_buffer *buffer, ndice_row *row, void *data)
{
    (void)buffer;
    (void)row;
    (void)data;
    return NDICE_ERROR_NO_VALUE;
}

static bool refuse_text(const char *text, size_t length, void *data)
{
    (void)text;
    (void)length;
    ++*(size_t *)data;
    return false;
}

START_TEST(callbacks_stop_the_writing)
{
    size_t calls = 0;
    parse("1000d6");
    ck_assert_int_eq(write_rows(render_count, refuse_text, &calls), NDICE_ERROR_CANCELLED);
    ck_assert_uint_eq(calls, 1);
    ck_assert_int_eq(write_rows(render_nothing, add_length, &calls), NDICE_ERROR_NO_VALUE);
}
END_TEST

START_TEST(bad_settings_are_refused)
{
    const ndice_column columns[] = {NDICE_COLUMN_COUNT, (ndice_column)99};
    ck_assert_int_eq(ndice_ctx_set_method(ctx, (ndice_method)99), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_query_set_quantity(query, (ndice_quantity)99), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_query_set_rounding(query, (ndice_rounding)99), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_query_set_columns(query, columns, 2), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_query_set_digits(query, NDICE_MAX_DIGITS + 1), NDICE_ERROR_LIMIT);
}
END_TEST

START_TEST(bad_columns_are_refused)
{
    const ndice_column sci = NDICE_COLUMN_SCI;
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    const char *text = NULL;
    parse("2d6");
    ASSERT_OK(ndice_query_set_digits(query, 0));
    ASSERT_OK(ndice_rows_new(&rows, expr, query, ctx));
    ASSERT_OK(ndice_rows_next(&row, rows));
    ck_assert_int_eq(ndice_row_text(&text, row, (ndice_column)99), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_row_text(&text, row, sci), NDICE_ERROR_INPUT);
    ASSERT_OK(ndice_row_text(&text, row, NDICE_COLUMN_PERCENT));
    ck_assert_str_eq(text, "3");
    ndice_rows_free(rows);
    ASSERT_OK(ndice_query_set_columns(query, &sci, 1));
    ck_assert_int_eq(ndice_rows_new(&rows, expr, query, ctx), NDICE_ERROR_INPUT);
    ck_assert_ptr_null(rows);
}
END_TEST

START_TEST(one_call_checks_its_arguments)
{
    mpz_t count;
    mpz_init(count);
    ck_assert_int_eq(ndice_count(count, 3, 0, 3, NULL), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_count(count, 2, UINT64_MAX, 3, ctx), NDICE_ERROR_LIMIT);
    ck_assert_int_eq(ndice_count(count, 1000000000000, 6, 3500000000000, ctx), NDICE_ERROR_LIMIT);
    mpz_set_ui(count, 1);
    ASSERT_OK(ndice_count(count, UINT64_MAX, 6, 3, ctx));
    ck_assert_int_eq(mpz_sgn(count), 0);
    mpz_clear(count);
}
END_TEST

START_TEST(outcomes_reach_the_limit_and_no_further)
{
    ndice_dist *dist = NULL;
    parse("2d{-2305843009213693952,2305843009213693952}");
    ASSERT_OK(ndice_dist_new(&dist, expr, ctx));
    ck_assert_uint_eq(ndice_dist_size(dist), 3);
    for (size_t row = 0; row < 3; row++)
        ck_assert_int_eq(ndice_dist_outcome(dist, row), ((int64_t)row - 1) * NDICE_MAX_OUTCOME);
    ndice_dist_free(dist);

    ndice_expr_free(expr);
    const ndice_status status = ndice_expr_parse(&expr, "2d{0,2305843009213693952}+1", ctx);
    ck_assert_int_eq(status == NDICE_OK ? try_table() : status, NDICE_ERROR_LIMIT);
}
END_TEST

static void set_up(void)
{
    ctx = ndice_ctx_new();
    query = ndice_query_new();
    expr = NULL;
}

static void tear_down(void)
{
    ndice_expr_free(expr);
    ndice_query_free(query);
    ndice_ctx_free(ctx);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, vast_tables_are_refused, 0, sizeof vast / sizeof *vast);
    tcase_add_test(tests, limits_can_be_set_and_restored);
    tcase_add_test(tests, lifting_the_work_limit_admits_long_jobs);
    tcase_add_test(tests, estimates_are_upper_bounds);
    tcase_add_test(tests, estimates_follow_the_tails_of_endless_rolls);
    tcase_add_test(tests, a_forecast_of_memory_refuses_no_small_walk);
    tcase_add_test(tests, a_long_expression_is_admitted);
    tcase_add_test(tests, threads_that_cannot_help_add_no_memory);
    tcase_add_test(tests, rows_stream_where_the_table_does_not_fit);
    tcase_add_test(tests, callbacks_stop_the_writing);
    tcase_add_test(tests, bad_settings_are_refused);
    tcase_add_test(tests, bad_columns_are_refused);
    tcase_add_test(tests, one_call_checks_its_arguments);
    tcase_add_test(tests, outcomes_reach_the_limit_and_no_further);
}
