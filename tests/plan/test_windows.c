/* Windows of exact rows: among countless gaps, checked, of the most dice, and as bounds. */
#include "support/harness.h"

#include "base/integers.h"
#include "reference/model.h"

static ndice_ctx *ctx;
static ndice_query *query;
static ndice_expr *expr;
static ndice_rows *rows;
static mpz_t got, wanted;

static void open_window(ndice_method method, ndice_quantity quantity, int64_t from, int64_t to)
{
    ndice_rows_free(rows);
    ASSERT_OK(ndice_ctx_set_method(ctx, method));
    ASSERT_OK(ndice_query_set_quantity(query, quantity));
    ndice_query_set_range(query, from, to);
    ck_assert_msg(ndice_rows_new(&rows, expr, query, ctx) == NDICE_OK, "%s", ndice_ctx_error(ctx));
}

static ndice_row *next_row(void)
{
    ndice_row *row = NULL;
    ck_assert_msg(ndice_rows_next(&row, rows) == NDICE_OK, "%s", ndice_ctx_error(ctx));
    return row;
}

static void expect_next(int64_t outcome, const mpz_t count)
{
    ndice_row *row = next_row();
    ck_assert_ptr_nonnull(row);
    ck_assert_int_eq(ndice_row_outcome(row), outcome);
    ASSERT_OK(ndice_row_count(got, row));
    ck_assert(mpz_cmp(got, count) == 0);
}

/* One way to roll each number from 4 to 1800002 that 3 does not divide. */
static const char GAPPED[] = "3*d600000+d2";

static const ndice_method METHODS[] = {NDICE_METHOD_AUTO, NDICE_METHOD_RECURRENCE,
                                       NDICE_METHOD_CONVOLVE};

START_TEST(rows_pass_over_gaps_too_many_to_list)
{
    const ndice_quantity quantity = _i % 2 == 0 ? NDICE_QUANTITY_PMF : NDICE_QUANTITY_CDF;
    ASSERT_OK(ndice_expr_parse(&expr, GAPPED, ctx));
    open_window(METHODS[_i / 2], quantity, 300, 330);
    for (int64_t x = 300; x <= 330; x++) {
        mpz_set_si(wanted, quantity == NDICE_QUANTITY_PMF ? 1 : x - x / 3 - 2);
        if (x % 3 != 0)
            expect_next(x, wanted);
    }
    ck_assert_ptr_null(next_row());
    ndice_row *row = NULL;
    ASSERT_OK(ndice_rows_seek(&row, rows, 303));
    ck_assert(ndice_row_is_zero(row) == (quantity == NDICE_QUANTITY_PMF));
}
END_TEST

START_TEST(outcomes_among_such_gaps_are_counted)
{
    int64_t lowest = 0, highest = 0;
    uint64_t count = 0;
    ASSERT_OK(ndice_expr_parse(&expr, GAPPED, ctx));
    ASSERT_OK(ndice_expr_support(&lowest, &highest, &count, expr, ctx));
    ck_assert_int_eq(lowest, 4);
    ck_assert_int_eq(highest, 1800002);
    ck_assert_uint_eq(count, 1200000);
}
END_TEST

START_TEST(checked_windows_match_convolution)
{
    ndice_ctx_set_check(ctx, true);
    model *dice = model_fair(60, 6);
    reference_table table = model_convolve(dice);
    ASSERT_OK(ndice_expr_parse(&expr, dice->text, ctx));
    for (int trial = 0; trial < trials(24); trial++) {
        const int64_t from = trial < 4 ? 60 : random_between(61, 360);
        const int64_t to = random_between(from, 360);
        open_window(NDICE_METHOD_RECURRENCE, (ndice_quantity)(trial % 4), from, to);
        for (int64_t x = from; x <= to; x++) {
            const int64_t events[][2] = {
                {x, x}, {INT64_MIN, x}, {x + 1, INT64_MAX}, {x, INT64_MAX}};
            reference_count(wanted, &table, events[trial % 4][0], events[trial % 4][1]);
            expect_next(x, wanted);
        }
        ck_assert_ptr_null(next_row());
    }
    reference_table_clear(&table);
    model_free(dice);
}
END_TEST

/* Here the recurrence's multipliers reach 2^63. Until a die could pass its highest face, there are
 * C(n + k - 1, k) ways to be k above the least sum. */
START_TEST(the_most_dice_start_with_binomial_coefficients)
{
    const int64_t n = NDICE_MAX_OUTCOME - 1;
    ASSERT_OK(ndice_expr_parse(&expr, "4611686018427387903d{-1..1}", ctx));
    ASSERT_OK(ndice_query_set_columns(query, &(ndice_column){NDICE_COLUMN_COUNT}, 1));
    open_window(NDICE_METHOD_RECURRENCE, NDICE_QUANTITY_PMF, INT64_MIN, 2 - n);
    for (int64_t k = 0; k <= 2; k++) {
        mpz_bin_uiui(wanted, (uint64_t)(n + k - 1), (uint64_t)k);
        expect_next(k - n, wanted);
    }
}
END_TEST

/* 3^5 is odd, so no chance here is a binary fraction, and each lies strictly within its bounds. */
START_TEST(bounds_from_a_count_hold_the_chance)
{
    static const unsigned long ways[] = {1, 5, 15, 30, 45, 51, 45, 30, 15, 5, 1};
    ASSERT_OK(ndice_expr_parse(&expr, "5d3", ctx));
    open_window(NDICE_METHOD_RECURRENCE, NDICE_QUANTITY_PMF, 5, 15);
    mpz_t low, high;
    mpz_inits(low, high, NULL);
    for (size_t i = 0; i < ND_LENGTH(ways); i++) {
        const size_t bits = 20 * i;
        int64_t exponent = 0;
        ASSERT_OK(ndice_row_bounds(low, high, &exponent, next_row(), bits));
        mpz_set_ui(wanted, ways[i]);
        mpz_mul_2exp(wanted, wanted, (mp_bitcnt_t)-exponent);
        mpz_fdiv_q_ui(wanted, wanted, 243);
        ck_assert(mpz_cmp(low, wanted) <= 0 && mpz_cmp(high, wanted) > 0);
        mpz_sub(high, high, low);
        mpz_mul_2exp(high, high, bits);
        ck_assert(mpz_cmp(high, low) <= 0);
    }
    mpz_clears(low, high, NULL);
}
END_TEST

static void set_up(void)
{
    ctx = ndice_ctx_new();
    query = ndice_query_new();
    rows = NULL;
    mpz_inits(got, wanted, NULL);
}

static void tear_down(void)
{
    mpz_clears(got, wanted, NULL);
    ndice_rows_free(rows);
    ndice_expr_free(expr);
    ndice_query_free(query);
    ndice_ctx_free(ctx);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, rows_pass_over_gaps_too_many_to_list, 0, 2 * ND_LENGTH(METHODS));
    tcase_add_test(tests, outcomes_among_such_gaps_are_counted);
    tcase_add_test(tests, checked_windows_match_convolution);
    tcase_add_test(tests, the_most_dice_start_with_binomial_coefficients);
    tcase_add_test(tests, bounds_from_a_count_hold_the_chance);
}
