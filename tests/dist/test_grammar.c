/* Random expressions over the whole notation, against brute force. */
#include "support/harness.h"

#include <string.h>

#include "dist/statistics.h"
#include "reference/formula.h"

enum {
    DEPTHS = 5,
    MOST_ROLLS = 6000
};

static void compare_support(const subject *roll)
{
    int64_t lowest = 0, highest = 0;
    uint64_t count = 0;
    EXPECT(roll, ndice_expr_support(&lowest, &highest, &count, roll->expr, roll->ctx) == NDICE_OK);
    EXPECT(roll, count == roll->table.size && lowest == roll->table.rows[0].outcome);
    EXPECT(roll, highest == roll->table.rows[count - 1].outcome);
}

static void compare_routes(subject *roll)
{
    ndice_ctx_set_check(roll->ctx, random_bits() % 4 == 0);
    compare_table(roll);
    compare_support(roll);
    compare_random_event(roll);
    compare_random_rows(roll);
}

static void compare_read_back(subject *roll)
{
    char *printed = NULL, *again = NULL;
    EXPECT(roll, ndice_format_expr(&printed, roll->expr) == NDICE_OK);
    ndice_expr_free(roll->expr);
    if (ndice_expr_parse(&roll->expr, printed, roll->ctx) != NDICE_OK)
        subject_fail(roll, "it prints as %s, which cannot be read", printed);
    EXPECT(roll, ndice_format_expr(&again, roll->expr) == NDICE_OK);
    if (strcmp(printed, again) != 0)
        subject_fail(roll, "it prints as %s and then as %s", printed, again);
    compare_table(roll);
    ndice_text_free(printed);
    ndice_text_free(again);
}

static void compare_stats(subject *roll)
{
    compare_statistics(roll);
}

static void try_formulas(void (*compare)(subject *), int depth, size_t width, int count)
{
    for (int done = 0; done < trials(count);) {
        formula *source = width > 1 ? formula_random_several(depth, width) : formula_random(depth);
        const reference_table table = formula_table(source, (formula_cutoff){0}, MOST_ROLLS);
        if (table.size > 0) {
            const model named = {.text = source->text};
            subject roll;
            subject_open(&roll, &named, table);
            compare(&roll);
            subject_close(&roll);
            done++;
        }
        formula_free(source);
    }
}

START_TEST(tables_rows_and_events_match_brute_force)
{
    try_formulas(compare_routes, _i, 1, 400);
}
END_TEST

START_TEST(printed_expressions_read_back)
{
    try_formulas(compare_read_back, _i, 1, 200);
}
END_TEST

START_TEST(statistics_match_the_table)
{
    try_formulas(compare_stats, _i, 1, 200);
}
END_TEST

static ndice_status first_row_status(const char *text, ndice_ctx *ctx)
{
    ndice_expr *expr = NULL;
    ndice_roll *roll = NULL;
    ndice_rows *rows = NULL;
    ndice_status status = ndice_expr_parse(&expr, text, ctx);
    if (status == NDICE_OK)
        status = ndice_roll_new(&roll, expr, ctx);
    if (status == NDICE_OK)
        status = ndice_roll_joint_rows(&rows, roll, NULL, ctx);
    ndice_rows_free(rows);
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    return status;
}

/* An error may hide behind a vast part, which is then refused first. */
START_TEST(errors_that_are_reached_are_reported)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_ctx_set_max_work(ctx, 1);
    int limited = 0;
    for (int done = 0; done < trials(100);) {
        formula *source = done % 8 == 0 ? formula_random_several(_i, 2) : formula_random(_i);
        if (formula_is_error(source, MOST_ROLLS / 10)) {
            const ndice_status status = first_row_status(source->text, ctx);
            ck_assert_msg(status == NDICE_ERROR_INPUT || status == NDICE_ERROR_LIMIT, "%.1000s: %s",
                          source->text, ndice_status_text(status));
            limited += status == NDICE_ERROR_LIMIT;
            done++;
        }
        formula_free(source);
    }
    ck_assert_int_lt(limited, trials(10));
    ndice_ctx_free(ctx);
}
END_TEST

static void compare_joint_row(const subject *pair, ndice_row *row, reference_row expected)
{
    size_t width = 0;
    const int64_t *results = ndice_row_outcomes(row, &width);
    EXPECT(pair, width == ndice_expr_width(pair->expr));
    while (width-- > 0)
        EXPECT(pair, results[width] == formula_pop_result(&expected.outcome));
    EXPECT(pair, expected.outcome == 0);
    mpz_t ways;
    mpz_init(ways);
    EXPECT(pair, ndice_row_count(ways, row) == NDICE_OK && mpz_cmp(ways, expected.count) == 0);
    EXPECT(pair, ndice_row_total(ways, row) == NDICE_OK && mpz_cmp(ways, pair->total) == 0);
    mpz_clear(ways);
}

/* The rows are read in shards, from one roll. */
static void compare_joint_rows(subject *pair)
{
    ndice_roll *roll = NULL;
    ndice_estimate *estimate = NULL;
    ndice_query *query = ndice_query_new();
    ndice_ctx_set_check(pair->ctx, random_bits() % 4 == 0);
    EXPECT(pair, ndice_estimate_new(&estimate, pair->expr, query, pair->ctx) == NDICE_OK);
    EXPECT(pair, ndice_estimate_rows(estimate) + 0.01 >= (double)pair->table.size);
    EXPECT(pair, ndice_roll_new(&roll, pair->expr, pair->ctx) == NDICE_OK);
    size_t seen = 0;
    for (uint64_t shards = 1 + random_bits() % 3, shard = 1; shard <= shards; shard++) {
        ndice_rows *rows = NULL;
        ndice_row *row = NULL;
        EXPECT(pair, ndice_query_set_shard(query, shard, shards) == NDICE_OK);
        EXPECT(pair, ndice_roll_joint_rows(&rows, roll, query, pair->ctx) == NDICE_OK);
        while (ndice_rows_next(&row, rows) == NDICE_OK && row) {
            EXPECT(pair, seen < pair->table.size);
            compare_joint_row(pair, row, pair->table.rows[seen++]);
        }
        ndice_rows_free(rows);
    }
    EXPECT(pair, seen == pair->table.size);
    ndice_estimate_free(estimate);
    ndice_query_free(query);
    ndice_roll_free(roll);
}

START_TEST(several_results_match_brute_force)
{
    try_formulas(compare_joint_rows, _i, 2 + (size_t)_i % 2, 60);
}
END_TEST

START_TEST(calls_for_one_outcome_refuse_several)
{
    ndice_expr *pair = NULL, *one = NULL, *sum = NULL;
    ndice_dist *dist = NULL;
    ndice_rows *rows = NULL;
    ndice_stats *stats = NULL;
    int64_t end = 0;
    mpz_t ways;
    mpz_init(ways);
    ASSERT_OK(ndice_expr_parse(&pair, _i == 0 ? "(1,2)" : "let(a=d6, (a,d8))", NULL));
    ASSERT_OK(ndice_expr_parse(&one, "d6", NULL));
    const ndice_status statuses[] = {
        ndice_dist_new(&dist, pair, NULL),
        ndice_rows_new(&rows, pair, NULL, NULL),
        ndice_stats_new(&stats, pair, NULL),
        ndice_event_count(ways, pair, -9, -9, NULL),
        ndice_expr_support(&end, &end, &(uint64_t){0}, pair, NULL),
        ndice_expr_add(&sum, pair, one, NULL),
        ndice_expr_subtract(&sum, one, pair, NULL),
        ndice_expr_sum(&sum, &pair, 1, NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        ck_assert_msg(statuses[i] == NDICE_ERROR_INPUT, "call %zu", i);
    mpz_clear(ways);
    ndice_expr_free(pair);
    ndice_expr_free(one);
}
END_TEST

/* For chances alone, this urn is worked out over C(7,1) and not C(7,3). */
START_TEST(a_total_that_was_not_planned_is_still_whole)
{
    ndice_expr *expr = NULL;
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    const char *text = NULL;
    ndice_query *query = ndice_query_new();
    ASSERT_OK(ndice_query_set_columns(query, &(ndice_column){NDICE_COLUMN_FRACTION}, 1));
    ASSERT_OK(ndice_expr_parse(&expr, "hypergeom(7,1,3)", NULL));
    ASSERT_OK(ndice_rows_new(&rows, expr, query, NULL));
    ASSERT_OK(ndice_rows_next(&row, rows));
    ASSERT_OK(ndice_row_text(&text, row, NDICE_COLUMN_TOTAL));
    ck_assert_str_eq(text, "35");
    ndice_rows_free(rows);
    ndice_query_free(query);
    ndice_expr_free(expr);
}
END_TEST

START_TEST(statistics_of_sums_match_the_table)
{
    for (int i = 0; i < trials(300); i++) {
        model *source = model_random((model_size){i % 3, 0, i % 2 == 0 ? 3 : 12, i % 2 == 0, 70});
        subject sum;
        subject_open(&sum, source, model_convolve(source));
        compare_statistics(&sum);
        subject_close(&sum);
        model_free(source);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, tables_rows_and_events_match_brute_force, 0, DEPTHS);
    tcase_add_loop_test(tests, printed_expressions_read_back, 0, DEPTHS);
    tcase_add_loop_test(tests, statistics_match_the_table, 0, DEPTHS);
    tcase_add_loop_test(tests, errors_that_are_reached_are_reported, 1, DEPTHS - 1);
    tcase_add_loop_test(tests, several_results_match_brute_force, 0, DEPTHS - 1);
    tcase_add_loop_test(tests, calls_for_one_outcome_refuse_several, 0, 2);
    tcase_add_test(tests, a_total_that_was_not_planned_is_still_whole);
    tcase_add_test(tests, statistics_of_sums_match_the_table);
}
