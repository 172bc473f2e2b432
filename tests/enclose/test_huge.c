/* Sums far past any exact method, against the gamma function and against symmetry. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "number/floats.h"
#include "support/harness.h"

enum {
    TRUE_BITS = 512
};

typedef struct {
    ndice_ctx *ctx;
    ndice_expr *expr;
    ndice_rows *rows;
    ndice_row *row;
} question;

/* The first row of the pmf from `from` on, or of the event if `to` is not that. */
static question ask(const char *text, int64_t from, int64_t to, ndice_column column,
                    ndice_rounding rule)
{
    question asked = {.ctx = ndice_ctx_new()};
    ndice_query *query = ndice_query_new();
    ASSERT_OK(ndice_expr_parse(&asked.expr, text, asked.ctx));
    ASSERT_OK(ndice_query_set_columns(query, &column, 1));
    ASSERT_OK(ndice_query_set_rounding(query, rule));
    if (from == to)
        ndice_query_set_range(query, from, from + 100000);
    else
        ndice_query_set_event(query, from, to);
    ASSERT_OK(ndice_rows_new(&asked.rows, asked.expr, query, asked.ctx));
    ASSERT_OK(ndice_rows_next(&asked.row, asked.rows));
    ndice_query_free(query);
    return asked;
}

static void finish(question *asked)
{
    ndice_rows_free(asked->rows);
    ndice_expr_free(asked->expr);
    ndice_ctx_free(asked->ctx);
}

/* log += sign * log(weight^k / k!) */
static void add_log_term(mpfr_t log, int sign, unsigned long weight, uint64_t k)
{
    MPFR_DECL_INIT(power, TRUE_BITS);
    MPFR_DECL_INIT(factorial, TRUE_BITS);
    mpfr_log_ui(power, weight, MPFR_RNDN);
    mpfr_mul_ui(power, power, k, MPFR_RNDN);
    mpfr_set_ui(factorial, k + 1, MPFR_RNDN);
    mpfr_lngamma(factorial, factorial, MPFR_RNDN);
    mpfr_sub(power, power, factorial, MPFR_RNDN);
    (sign > 0 ? mpfr_add : mpfr_sub)(log, log, power, MPFR_RNDN);
}

/* For n trials with chance 3/10. */
static void expect_binomial(ndice_row *row, uint64_t n, size_t bits)
{
    const uint64_t k = (uint64_t)ndice_row_outcome(row);
    mpz_t low, high;
    mpz_inits(low, high, NULL);
    int64_t exponent = 0;
    ASSERT_OK(ndice_row_bounds(low, high, &exponent, row, bits));
    const nd_mpfr_state state = nd_mpfr_widen();
    MPFR_DECL_INIT(chance, TRUE_BITS);
    mpfr_set_zero(chance, 1);
    add_log_term(chance, 1, 3, k);
    add_log_term(chance, 1, 7, n - k);
    add_log_term(chance, -1, 10, n);
    mpfr_exp(chance, chance, MPFR_RNDN);
    mpfr_mul_2si(chance, chance, -exponent, MPFR_RNDN);
    ck_assert_msg(mpfr_cmp_z(chance, low) > 0 && mpfr_cmp_z(chance, high) < 0,
                  "%" PRIu64 " of %" PRIu64 " is outside its bounds", k, n);
    nd_mpfr_restore(state);
    mpz_clears(low, high, NULL);
}

/* The longest walk outlasts a wave, which then starts afresh. */
START_TEST(binomial_bounds_hold_the_gamma_function)
{
    for (int trial = 0; trial < trials(8); trial++) {
        const int64_t n = random_between(1000000000, 900000000000);
        const int64_t places[] = {n * 3 / 10 - 50, random_between(0, 9), n - 200,
                                  random_between(0, n - 200)};
        const size_t bits = (size_t)random_between(0, 150);
        char text[64];
        (void)snprintf(text, sizeof text, "binom(%" PRId64 ",0.3)", n);
        question asked =
            ask(text, places[trial % 4], places[trial % 4], NDICE_COLUMN_SCI, NDICE_ROUND_EVEN);
        for (int i = 0; i < (trial == 0 ? 20000 : 200); i++) {
            if (i % 25 == 0)
                expect_binomial(asked.row, (uint64_t)n, bits);
            ASSERT_OK(ndice_rows_next(&asked.row, asked.rows));
        }
        finish(&asked);
    }
}
END_TEST

START_TEST(half_of_a_symmetric_sum_is_exact_under_every_rule)
{
    question asked =
        ask("1000000001d6", INT64_MIN, 3500000003, NDICE_COLUMN_DECIMAL, (ndice_rounding)_i);
    const char *text = NULL;
    ASSERT_OK(ndice_row_text(&text, asked.row, NDICE_COLUMN_DECIMAL));
    ck_assert_str_eq(text, "0.50000");
    finish(&asked);
}
END_TEST

/* No success at all has chance exactly 10^-n, and no bounds can tell on which side of it they lie.
 * To nearest, the side does not matter. */
START_TEST(a_tie_that_cannot_be_proved_is_refused)
{
    const ndice_rounding rule = (ndice_rounding)_i;
    question asked = ask("binom(1000000000000,0.9)", INT64_MIN, 0, NDICE_COLUMN_SCI, rule);
    const char *text = NULL;
    const ndice_status status = ndice_row_text(&text, asked.row, NDICE_COLUMN_SCI);
    if (rule == NDICE_ROUND_DOWN || rule == NDICE_ROUND_UP) {
        ck_assert_int_eq(status, NDICE_ERROR_LIMIT);
        ck_assert_ptr_nonnull(strstr(ndice_ctx_error(asked.ctx), "rounding boundary"));
    } else {
        ASSERT_OK(status);
        ck_assert_str_eq(text, "1.0000e-1000000000000");
    }
    finish(&asked);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, binomial_bounds_hold_the_gamma_function);
    tcase_add_loop_test(tests, half_of_a_symmetric_sum_is_exact_under_every_rule, 0, 4);
    tcase_add_loop_test(tests, a_tie_that_cannot_be_proved_is_refused, 0, 4);
}
