/* The calls for many outcomes and many levels, the answers as doubles, and the builders. */
#include "support/harness.h"

#include <math.h>
#include <string.h>

static ndice_ctx *ctx;
static ndice_expr *expr;
static ndice_roll *roll;

static void prepare(const char *text)
{
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    ASSERT_OK(ndice_expr_parse(&expr, text, ctx));
    ASSERT_OK(ndice_roll_new(&roll, expr, ctx));
}

static ndice_status keep_double(size_t index, ndice_row *row, void *out)
{
    return ndice_row_double((double *)out + index, row);
}

static ndice_status keep_log(size_t index, ndice_row *row, void *out)
{
    return ndice_row_log((double *)out + index, row);
}

static ndice_status visit(double *out, ndice_visit_fn keep, ndice_quantity quantity,
                          const int64_t *outcomes, size_t count)
{
    const ndice_column column = NDICE_COLUMN_DOUBLE;
    ndice_query *query = ndice_query_new();
    ASSERT_OK(ndice_query_set_columns(query, &column, 1));
    ASSERT_OK(ndice_query_set_quantity(query, quantity));
    const ndice_status status = ndice_roll_visit(roll, query, outcomes, count, keep, out, ctx);
    ndice_query_free(query);
    return status;
}

static bool never_falls(double done, void *last)
{
    ck_assert(done >= *(double *)last && done <= 1);
    *(double *)last = done;
    return true;
}

START_TEST(near_and_far_outcomes_are_visited)
{
    enum {
        COUNT = 200
    };
    int64_t outcomes[COUNT] = {INT64_MIN, 0};
    for (size_t i = 2; i < COUNT; i++)
        outcomes[i] = outcomes[i - 1] + random_between(0, i < COUNT / 2 ? 2 : 1000000000);
    outcomes[COUNT - 1] = INT64_MAX;
    double got[COUNT];
    double done = 0;
    ndice_ctx_set_progress(ctx, never_falls, &done);
    prepare("d1000000000000");
    ASSERT_OK(visit(got, keep_double, NDICE_QUANTITY_CDF, outcomes, COUNT));
    for (size_t i = 0; i < COUNT; i++)
        ck_assert(got[i] == fmin(fmax((double)outcomes[i] / 1e12, 0), 1));
    ck_assert(done > 0);
    ck_assert_int_eq(visit(got, keep_double, NDICE_QUANTITY_CDF, (int64_t[]){2, 1}, 2),
                     NDICE_ERROR_INPUT);
}
END_TEST

START_TEST(logarithms_are_rounded_once)
{
    double got[3];
    prepare("binom(1024,1/2)");
    ASSERT_OK(visit(got, keep_log, NDICE_QUANTITY_SF, (int64_t[]){0, 1023, 1024}, 3));
    ck_assert(got[0] == -0x1p-1024 && got[1] == -1024 * M_LN2 && got[2] == -INFINITY);
}
END_TEST

/* Above 1/2 the doubles are 128 outcomes apart, and a tie goes to the even one. */
START_TEST(quantiles_follow_the_rounded_tail)
{
    const int64_t base = INT64_C(3) << 58;
    const double levels[] = {0, 0.75, 0.75, 0.75 + 0x1p-53, 1};
    int64_t x[5];
    prepare("d1152921504606846976");
    ASSERT_OK(ndice_roll_rounded_quantiles(x, roll, levels, 5, false, ctx));
    ck_assert(x[0] == 1 && x[1] == base - 64 && x[2] == x[1] && x[3] == base + 65);
    ASSERT_OK(ndice_roll_rounded_quantiles(x, roll, levels, 5, true, ctx));
    ck_assert(x[4] == 1 && x[1] == base / 3 - 64 && x[3] == base / 3 - 191);
    prepare("d6!");
    ASSERT_OK(ndice_roll_rounded_quantiles(x, roll, levels, 5, false, ctx));
    ck_assert(x[1] == 5 && x[4] == INT64_MAX);
    ck_assert_int_eq(ndice_roll_rounded_quantiles(x, roll, &(double){NAN}, 1, false, ctx),
                     NDICE_ERROR_INPUT);
}
END_TEST

static double statistic(const char *text, ndice_statistic which)
{
    ndice_stats *stats = NULL;
    double value = 0;
    prepare(text);
    ASSERT_OK(ndice_roll_stats(&stats, roll, ctx));
    ASSERT_OK(ndice_stats_double(&value, stats, which, NDICE_ROUND_EVEN));
    ndice_stats_free(stats);
    return value;
}

START_TEST(statistics_as_doubles)
{
    ck_assert(statistic("d6", NDICE_STATISTIC_VARIANCE) == 35.0 / 12);
    ck_assert(statistic("8d2", NDICE_STATISTIC_SD) == sqrt(2));
    ck_assert(statistic("binom(1,1e-400)", NDICE_STATISTIC_SD) == 1e-200);
    ck_assert(statistic("-max(d{0,1}!,d{0,1}!)", NDICE_STATISTIC_MEAN) == -5.0 / 3);
    ck_assert(statistic("-d6!", NDICE_STATISTIC_MIN) == -INFINITY);
    ck_assert(isnan(statistic("d1", NDICE_STATISTIC_SKEWNESS)));
}
END_TEST

static ndice_expr *built;

static void expect(ndice_status status, const char *wanted)
{
    char *text = NULL;
    ASSERT_OK(status);
    ASSERT_OK(ndice_format_expr(&text, built));
    ck_assert_str_eq(text, wanted);
    ndice_text_free(text);
    ndice_expr_free(built);
}

START_TEST(builders_give_the_notation)
{
    mpq_t p[2];
    mpq_inits(p[0], p[1], NULL);
    mpq_set_ui(p[0], 1, 3);
    mpq_set_ui(p[1], 1, 2);
    prepare("d4+1");
    expect(ndice_expr_multiply(&built, expr, expr, ctx), "(d4+1)*(d4+1)");
    expect(ndice_expr_floor_divide(&built, expr, expr, ctx), "(d4+1)//(d4+1)");
    expect(ndice_expr_modulo(&built, expr, expr, ctx), "(d4+1)%(d4+1)");
    expect(ndice_expr_negate(&built, expr, ctx), "-(d4+1)");
    expect(ndice_expr_copies(&built, 3, expr, ctx), "pool(3,d4+1)");
    expect(ndice_expr_dice(&built, 3, 6, ctx), "3d6");
    expect(ndice_expr_die(&built, (int64_t[]){5, -1}, p, 2, ctx), "d{-1:3,5:2}");
    expect(ndice_expr_binom(&built, 9, p[0], ctx), "binom(9,1/3)");
    expect(ndice_expr_nbinom(&built, 9, p[0], ctx), "nbinom(9,1/3)");
    expect(ndice_expr_hypergeom(&built, 52, 4, 5, ctx), "hypergeom(52,4,5)");
    expect(ndice_expr_poisson_binom(&built, p, 2, ctx), "binom(1,1/3)+binom(1,1/2)");
    ck_assert_int_eq(ndice_expr_multiply(&built, NULL, expr, NULL), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_expr_dice(&built, 1, 0, NULL), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_expr_dice(&built, UINT64_MAX, 6, ctx), NDICE_ERROR_LIMIT);
    ck_assert(!built && ndice_ctx_error_offset(ctx) == SIZE_MAX);
    ck_assert_ptr_null(strstr(ndice_ctx_error(ctx), "character"));
    mpq_clears(p[0], p[1], NULL);
}
END_TEST

static void set_up(void)
{
    ctx = ndice_ctx_new();
    expr = NULL;
    roll = NULL;
}

static void tear_down(void)
{
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, near_and_far_outcomes_are_visited);
    tcase_add_test(tests, logarithms_are_rounded_once);
    tcase_add_test(tests, quantiles_follow_the_rounded_tail);
    tcase_add_test(tests, statistics_as_doubles);
    tcase_add_test(tests, builders_give_the_notation);
}
