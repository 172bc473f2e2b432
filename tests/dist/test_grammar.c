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

static void try_formulas(void (*compare)(subject *), int depth, int count)
{
    for (int done = 0; done < trials(count);) {
        formula *source = formula_random(depth);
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
    try_formulas(compare_routes, _i, 400);
}
END_TEST

START_TEST(printed_expressions_read_back)
{
    try_formulas(compare_read_back, _i, 200);
}
END_TEST

START_TEST(statistics_match_the_table)
{
    try_formulas(compare_stats, _i, 200);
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
    tcase_add_test(tests, statistics_of_sums_match_the_table);
}
