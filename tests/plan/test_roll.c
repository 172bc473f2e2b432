/* A prepared roll answers as brute force does, whatever it was asked before. */
#include "support/harness.h"

#include "plan/roll.h"
#include "reference/formula.h"
#include "reference/model.h"

static ndice_ctx *ctx;
static ndice_query *query;
static ndice_expr *expr;
static ndice_roll *roll;
static mpq_t got;
static mpq_t wanted;

static void prepare(const char *text)
{
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    ASSERT_OK(ndice_expr_parse(&expr, text, ctx));
    ASSERT_OK(ndice_roll_new(&roll, expr, ctx));
}

static void show(ndice_column column)
{
    ASSERT_OK(ndice_query_set_columns(query, &column, 1));
}

/* Into `got`. */
static ndice_status ask_event(int64_t at_least, int64_t at_most)
{
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_query_set_event(query, at_least, at_most);
    ndice_status status = ndice_roll_rows(&rows, roll, query, ctx);
    if (status == NDICE_OK)
        status = ndice_rows_next(&row, rows);
    if (status == NDICE_OK)
        status = ndice_row_probability(got, row);
    ndice_rows_free(rows);
    return status;
}

/* Into `wanted`. */
static void add_up(const reference_table *table, int64_t at_least, int64_t at_most)
{
    reference_count(mpq_numref(wanted), table, at_least, at_most);
    reference_count(mpq_denref(wanted), table, INT64_MIN, INT64_MAX);
    mpq_canonicalize(wanted);
}

static int64_t random_end(const reference_table *table, int64_t open_end)
{
    const int64_t outcome = table->rows[random_bits() % table->size].outcome;
    return random_bits() % 4 == 0 ? open_end : outcome + random_between(-1, 1);
}

static void check_events(const char *text, const reference_table *table, int count)
{
    static const ndice_column columns[] = {NDICE_COLUMN_COUNT, NDICE_COLUMN_FRACTION,
                                           NDICE_COLUMN_DOUBLE};
    for (int i = 0; i < count; i++) {
        const int64_t at_least = random_end(table, INT64_MIN);
        const int64_t at_most = random_end(table, INT64_MAX);
        show(columns[random_bits() % 3]);
        ndice_ctx_set_check(ctx, random_bits() % 8 == 0);
        ASSERT_OK(ask_event(at_least, at_most));
        add_up(table, at_least, at_most);
        ck_assert_msg(mpq_equal(got, wanted), "%s from %ld to %ld", text, at_least, at_most);
    }
    ndice_ctx_set_check(ctx, false);
}

static void check_whole(const char *text, const reference_table *table)
{
    const ndice_dist *dist = NULL;
    int64_t lowest = 0;
    int64_t highest = 0;
    uint64_t count = 0;
    ASSERT_OK(ndice_roll_support(&lowest, &highest, &count, roll, ctx));
    ck_assert_msg(lowest == table->rows[0].outcome && count == table->size &&
                      highest == table->rows[table->size - 1].outcome,
                  "%s", text);
    ASSERT_OK(ndice_roll_dist(&dist, roll, ctx));
    ck_assert_uint_eq(ndice_dist_size(dist), table->size);
    for (size_t i = 0; i < table->size; i++) {
        ASSERT_OK(ndice_dist_count(mpq_numref(got), dist, table->rows[i].outcome));
        ck_assert_msg(mpz_cmp(mpq_numref(got), table->rows[i].count) == 0, "%s", text);
    }
}

START_TEST(questions_in_any_order_agree_with_brute_force)
{
    for (int i = 0; i < trials(100); i++) {
        formula *source = formula_random(2);
        reference_table table = formula_table(source, (formula_cutoff){0, 0}, 20000);
        if (table.size > 0) {
            prepare(source->text);
            ck_assert(!ndice_roll_is_endless(roll));
            check_events(source->text, &table, i % 8);
            check_whole(source->text, &table);
            check_events(source->text, &table, 8);
        }
        reference_table_clear(&table);
        formula_free(source);
    }
}
END_TEST

START_TEST(a_sum_that_is_asked_often_keeps_its_table)
{
    model *source = model_fair(60, 6);
    reference_table table = model_convolve(source);
    prepare(source->text);
    check_events(source->text, &table, 1);
    ck_assert_ptr_null(roll->table);
    check_events(source->text, &table, 500);
    ck_assert_ptr_nonnull(roll->table);
    ck_assert_ptr_nonnull(roll->table->marks);
    reference_table_clear(&table);
    model_free(source);
}
END_TEST

/* d6! is above 6n with chance 6^-n. */
static void assert_power_of_a_sixth(unsigned long n)
{
    mpq_set_ui(wanted, 1, 1);
    mpz_ui_pow_ui(mpq_denref(wanted), 6, n);
    ck_assert(mpq_equal(got, wanted));
}

START_TEST(open_rows_and_tables_outlast_a_farther_question)
{
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    const ndice_dist *dist = NULL;
    prepare("d6!");
    ck_assert(ndice_roll_is_endless(roll));
    show(NDICE_COLUMN_FRACTION);
    ndice_query_set_range(query, 1, 12);
    ASSERT_OK(ndice_roll_rows(&rows, roll, query, ctx));
    ASSERT_OK(ndice_roll_dist(&dist, roll, ctx));
    for (unsigned long n = 0; n < 200; n += 7) {
        ASSERT_OK(ask_event(6 * (int64_t)n + 1, INT64_MAX));
        assert_power_of_a_sixth(n);
    }
    do
        ASSERT_OK(ndice_rows_next(&row, rows));
    while (!ndice_row_is_remainder(row));
    ASSERT_OK(ndice_row_probability(got, row));
    assert_power_of_a_sixth(2);
    ndice_rows_free(rows);
    /* 3 / 6^12 is above 10^-9, and 2 / 6^12 below. */
    ck_assert_int_eq(ndice_dist_outcome(dist, ndice_dist_size(dist) - 1), 70);
    ASSERT_OK(ndice_dist_remainder(got, dist));
    mpq_div_2exp(got, got, 1);
    assert_power_of_a_sixth(12);
}
END_TEST

static bool count_call(double done, void *calls)
{
    (void)done;
    ++*(int *)calls;
    return true;
}

static bool cancel(double done, void *data)
{
    (void)done;
    (void)data;
    return false;
}

static const char *const slow_pool = "400d6kh200";

/* The callback is called for each millisecond of counted work. */
START_TEST(a_pool_is_worked_out_once)
{
    int calls = 0;
    const ndice_dist *dist = NULL;
    ndice_stats *stats = NULL;
    ndice_rows *rows = NULL;
    prepare(slow_pool);
    ndice_ctx_set_progress(ctx, count_call, &calls);
    ASSERT_OK(ndice_roll_rows(&rows, roll, NULL, ctx));
    ndice_rows_free(rows);
    ck_assert_int_gt(calls, 0);
    calls = 0;
    ASSERT_OK(ask_event(1000, INT64_MAX));
    ASSERT_OK(ndice_roll_dist(&dist, roll, ctx));
    ASSERT_OK(ndice_roll_stats(&stats, roll, ctx));
    ASSERT_OK(ndice_stats_value(got, stats, NDICE_STATISTIC_MEDIAN));
    ASSERT_OK(ndice_stats_value(got, stats, NDICE_STATISTIC_MODE));
    ndice_stats_free(stats);
    ck_assert_int_eq(calls, 0);
}
END_TEST

static int calls_for_statistics(const char *text)
{
    int calls = 0;
    ndice_stats *stats = NULL;
    prepare(text);
    ndice_ctx_set_progress(ctx, count_call, &calls);
    ASSERT_OK(ndice_roll_stats(&stats, roll, ctx));
    for (ndice_statistic statistic = 0; ndice_statistic_name(statistic); statistic++) {
        char *written = NULL;
        ASSERT_OK(ndice_format_statistic(&written, stats, statistic, 5, NDICE_ROUND_EVEN));
        ndice_text_free(written);
    }
    ndice_stats_free(stats);
    ndice_ctx_set_progress(ctx, NULL, NULL);
    return calls;
}

START_TEST(a_pool_within_a_roll_is_worked_out_once)
{
    static const char *const rolls[] = {"[3d4,3d6,3d8,3d10,3d12]dl2dh2+d6",
                                        "if(d6>=3,[3d4,3d6,3d8,3d10,3d12]dl2dh2,0)",
                                        "[3d4,3d6,3d8,3d10,3d12]dl2dh2+d6!"};
    const int alone = calls_for_statistics("[3d4,3d6,3d8,3d10,3d12]dl2dh2");
    ck_assert_int_gt(alone, 5);
    for (size_t i = 0; i < sizeof rolls / sizeof *rolls; i++)
        ck_assert_msg(2 * calls_for_statistics(rolls[i]) < 3 * alone, "%s", rolls[i]);
}
END_TEST

/* The least outcome takes a 1 on every die. */
START_TEST(a_roll_outlives_a_failure)
{
    const ndice_dist *dist = NULL;
    prepare(slow_pool);
    ndice_ctx_set_progress(ctx, cancel, NULL);
    ck_assert_int_eq(ndice_roll_dist(&dist, roll, ctx), NDICE_ERROR_CANCELLED);
    ndice_ctx_set_progress(ctx, NULL, NULL);
    ndice_ctx_set_max_memory(ctx, 1000);
    ck_assert_int_eq(ndice_roll_dist(&dist, roll, ctx), NDICE_ERROR_LIMIT);
    ck_assert_ptr_null(dist);
    ndice_ctx_set_max_memory(ctx, 0);
    ASSERT_OK(ask_event(200, 200));
    assert_power_of_a_sixth(400);
}
END_TEST

/* The table of 2000d6 takes over 2 MB. */
START_TEST(what_is_kept_counts_against_the_limit)
{
    const ndice_dist *dist = NULL;
    prepare("2000d6");
    ndice_ctx_set_max_memory(ctx, 2000000);
    ASSERT_OK(ask_event(2000, 2000));
    ASSERT_OK(ndice_roll_dist(&dist, roll, NULL));
    ck_assert_int_eq(ask_event(2000, 2000), NDICE_ERROR_LIMIT);
    ndice_ctx_set_max_memory(ctx, 5000000);
    ASSERT_OK(ask_event(2000, 2000));
    assert_power_of_a_sixth(2000);
}
END_TEST

static void set_up(void)
{
    ctx = ndice_ctx_new();
    query = ndice_query_new();
    expr = NULL;
    roll = NULL;
    mpq_inits(got, wanted, NULL);
}

static void tear_down(void)
{
    mpq_clears(got, wanted, NULL);
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    ndice_query_free(query);
    ndice_ctx_free(ctx);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, questions_in_any_order_agree_with_brute_force);
    tcase_add_test(tests, a_sum_that_is_asked_often_keeps_its_table);
    tcase_add_test(tests, open_rows_and_tables_outlast_a_farther_question);
    tcase_add_test(tests, a_pool_is_worked_out_once);
    tcase_add_test(tests, a_pool_within_a_roll_is_worked_out_once);
    tcase_add_test(tests, a_roll_outlives_a_failure);
    tcase_add_test(tests, what_is_kept_counts_against_the_limit);
}
