/* Threads, progress, cancelling and checking, through the public header alone. */
#include <pthread.h>

#include "support/harness.h"

typedef enum {
    WHOLE_TABLE,
    ROW_BY_ROW,
    WRITTEN,
    ONE_EVENT,
    ROUTES
} route;

enum {
    MANY_THREADS = 3
};

/* Each is long enough to start threads and to report. */
static const char *const expressions[ROUTES] = {
    [WHOLE_TABLE] = "8000d6",
    [ROW_BY_ROW] = "10000d6",
    [WRITTEN] = "3000d6",
    [ONE_EVENT] = "200000d6",
};

/* These are so long that the caller's thread, however late it is scheduled, gets a share. */
static const char *const long_expressions[ROUTES] = {
    [WHOLE_TABLE] = "20000d6",
    [ROW_BY_ROW] = "50000d6",
    [WRITTEN] = "50000d6",
    [ONE_EVENT] = "1000000d6",
};

typedef struct {
    ndice_ctx *ctx;
    pthread_t caller;
    int patience; /* the call that cancels, or 0 for none */
    int calls;
    double done;
    bool orderly;
    uint64_t digest; /* of the answer, in order */
} observer;

static bool watch(double done, void *data)
{
    observer *seen = data;
    seen->orderly &= done >= seen->done && done <= 1 && pthread_equal(pthread_self(), seen->caller);
    seen->done = done;
    return ++seen->calls != seen->patience;
}

static void observe(observer *seen, unsigned threads)
{
    *seen = (observer){.ctx = ndice_ctx_new(), .caller = pthread_self(), .orderly = true};
    ASSERT_OK(ndice_ctx_set_threads(seen->ctx, threads));
    ndice_ctx_set_progress(seen->ctx, watch, seen);
}

static void absorb(observer *seen, uint64_t word)
{
    seen->digest = (seen->digest ^ word) * UINT64_C(1099511628211);
}

static void absorb_count(observer *seen, const mpz_t count)
{
    absorb(seen, mpz_fdiv_ui(count, (UINT64_C(1) << 61) - 1));
}

static bool absorb_text(const char *text, size_t length, void *data)
{
    for (size_t i = 0; i < length; i++)
        absorb(data, (unsigned char)text[i]);
    return true;
}

static ndice_status render(ndice_buffer *buffer, ndice_row *row, void *data)
{
    (void)data;
    const ndice_status status = ndice_buffer_append_column(buffer, row, NDICE_COLUMN_FRACTION);
    return status == NDICE_OK ? ndice_buffer_append(buffer, "\n", 1) : status;
}

static ndice_status absorb_table(observer *seen, const ndice_expr *expr, mpz_t count)
{
    ndice_dist *dist = NULL;
    ndice_status status = ndice_dist_new(&dist, expr, seen->ctx);
    ck_assert((dist != NULL) == (status == NDICE_OK));
    for (size_t row = 0; status == NDICE_OK && row < ndice_dist_size(dist); row++) {
        status = ndice_dist_count(count, dist, ndice_dist_outcome(dist, row));
        absorb_count(seen, count);
    }
    ndice_dist_free(dist);
    return status;
}

static ndice_status absorb_rows(observer *seen, const ndice_expr *expr, mpz_t count)
{
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_status status = ndice_rows_new(&rows, expr, NULL, seen->ctx);
    while (status == NDICE_OK && (status = ndice_rows_next(&row, rows)) == NDICE_OK && row) {
        status = ndice_row_count(count, row);
        absorb_count(seen, count);
    }
    ndice_rows_free(rows);
    return status;
}

static ndice_status write_fractions(const ndice_expr *expr, ndice_render_fn renderer,
                                    ndice_sink_fn sink, observer *seen)
{
    ndice_query *query = ndice_query_new();
    ASSERT_OK(ndice_query_set_columns(query, &(ndice_column){NDICE_COLUMN_FRACTION}, 1));
    ndice_rows *rows = NULL;
    ndice_status status = ndice_rows_new(&rows, expr, query, seen->ctx);
    if (status == NDICE_OK)
        status = ndice_rows_write(rows, renderer, sink, seen);
    ndice_rows_free(rows);
    ndice_query_free(query);
    return status;
}

static ndice_expr *parsed(const char *text)
{
    ndice_expr *expr = NULL;
    ASSERT_OK(ndice_expr_parse(&expr, text, NULL));
    return expr;
}

static ndice_status run(route way, const char *text, observer *seen)
{
    ndice_expr *expr = parsed(text);
    mpz_t count;
    mpz_init(count);
    ndice_status status = NDICE_OK;
    if (way == WHOLE_TABLE) {
        status = absorb_table(seen, expr, count);
    } else if (way == ROW_BY_ROW) {
        status = absorb_rows(seen, expr, count);
    } else if (way == WRITTEN) {
        status = write_fractions(expr, render, absorb_text, seen);
    } else {
        status = ndice_event_count(count, expr, 650000, 3400000, seen->ctx);
        absorb_count(seen, count);
    }
    mpz_clear(count);
    ndice_expr_free(expr);
    return status;
}

/* Every other run is checked, and all must agree. */
START_TEST(threads_give_the_checked_answer_and_report_in_order)
{
    static const unsigned threads[] = {1, 1, 2, MANY_THREADS, 8};
    uint64_t expected = 0;
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++) {
        observer seen;
        observe(&seen, threads[i]);
        ndice_ctx_set_check(seen.ctx, i % 2 != 0);
        ASSERT_OK(run((route)_i, expressions[_i], &seen));
        ck_assert(seen.orderly);
        if (i == 0) {
            ck_assert_double_gt(seen.done, 0.25);
            expected = seen.digest;
        }
        ck_assert_uint_eq(seen.digest, expected);
        ndice_ctx_free(seen.ctx);
    }
}
END_TEST

START_TEST(the_callback_cancels_and_the_context_lives_on)
{
    observer seen;
    observe(&seen, _i % 2 == 0 ? 1 : MANY_THREADS);
    seen.patience = 1;
    ck_assert_int_eq(run((route)(_i / 2), long_expressions[_i / 2], &seen), NDICE_ERROR_CANCELLED);
    ck_assert_int_eq(seen.calls, 1);
    ck_assert_str_eq(ndice_ctx_error(seen.ctx), "cancelled");

    mpz_t count;
    mpz_init(count);
    ASSERT_OK(ndice_count(count, 3, 6, 10, seen.ctx));
    ck_assert_uint_eq(mpz_get_ui(count), 27);
    mpz_clear(count);
    ndice_ctx_free(seen.ctx);
}
END_TEST

static bool take_until_impatient(const char *text, size_t length, void *data)
{
    (void)text;
    (void)length;
    observer *seen = data;
    return ++seen->calls != seen->patience;
}

static ndice_status fail_in_mid_table(ndice_buffer *buffer, ndice_row *row, void *data)
{
    return ndice_row_outcome(row) == 8000 ? NDICE_ERROR_NO_VALUE : render(buffer, row, data);
}

START_TEST(the_sink_and_the_renderer_stop_a_write)
{
    ndice_expr *expr = parsed(expressions[WRITTEN]);
    observer seen;
    observe(&seen, _i == 0 ? 1 : MANY_THREADS);
    ndice_ctx_set_progress(seen.ctx, NULL, NULL);
    seen.patience = 5;
    ck_assert_int_eq(write_fractions(expr, render, take_until_impatient, &seen),
                     NDICE_ERROR_CANCELLED);
    ck_assert_int_eq(seen.calls, seen.patience);
    ck_assert_int_eq(write_fractions(expr, fail_in_mid_table, absorb_text, &seen),
                     NDICE_ERROR_NO_VALUE);
    ndice_ctx_free(seen.ctx);
    ndice_expr_free(expr);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_give_the_checked_answer_and_report_in_order, 0, ROUTES);
    tcase_add_loop_test(tests, the_callback_cancels_and_the_context_lives_on, 0, 2 * ROUTES);
    tcase_add_loop_test(tests, the_sink_and_the_renderer_stop_a_write, 0, 2);
}
