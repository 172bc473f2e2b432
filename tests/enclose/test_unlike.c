/* Sums of many unlike dice: enclosures against counts in every rounding mode, and the work that
 * `auto` does against that of each method. */
#include <fenv.h>
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "plan/stats.h"
#include "support/harness.h"

static const int ROUNDING_MODES[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

/* With no text, so many trials with chances i / (trials + 1). */
typedef struct {
    const char *text;
    int trials;
    int64_t at_least, at_most;
} event;

static ndice_expr *expr_of(const event *asked)
{
    ndice_buffer text = {0};
    nd_buffer_add_text(&text, asked->text ? asked->text : "0");
    for (int i = 1; i <= asked->trials; i++)
        nd_buffer_add_format(&text, "+binom(1,%d/%d)", i, asked->trials + 1);
    char *whole = NULL;
    ASSERT_OK(nd_buffer_take(&whole, &text));
    ndice_expr *expr = NULL;
    ASSERT_OK(ndice_expr_parse(&expr, whole, NULL));
    ndice_text_free(whole);
    return expr;
}

/* Appends the event's chance, or with `as_rows` the pmf over its range. Returns the work that was
 * counted; or infinity, if the method cannot do it within so many seconds of work. */
static double answer(ndice_buffer *out, const ndice_expr *expr, const event *asked, bool as_rows,
                     ndice_method method, double seconds)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_query *query = ndice_query_new();
    ASSERT_OK(ndice_ctx_set_method(ctx, method));
    ctx->threads = 1;
    ctx->max_work = seconds;
    ASSERT_OK(ndice_query_set_columns(query, &(ndice_column){NDICE_COLUMN_SCI}, 1));
    ASSERT_OK(ndice_query_set_digits(query, 15));
    (as_rows ? ndice_query_set_range : ndice_query_set_event)(query, asked->at_least,
                                                              asked->at_most);
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_status status = ndice_rows_new(&rows, expr, query, ctx);
    while (status == NDICE_OK && (status = ndice_rows_next(&row, rows)) == NDICE_OK && row) {
        const char *text = NULL;
        status = ndice_row_text(&text, row, NDICE_COLUMN_SCI);
        nd_buffer_add_format(out, "%s\n", status == NDICE_OK ? text : "");
    }
    ck_assert(status == NDICE_OK || status == NDICE_ERROR_LIMIT || status == NDICE_ERROR_NO_METHOD);
    const double work = status == NDICE_OK ? nd_work_done(rows->progress) : INFINITY;
    ndice_rows_free(rows);
    ndice_query_free(query);
    ndice_ctx_free(ctx);
    return work;
}

static const event SMALL[] = {
    {NULL, 700, 420, INT64_MAX},
    {NULL, 700, 345, 352},
    {NULL, 300, 0, 300},
    {"sum(i=1..420,d{0,i})", 0, INT64_MIN, 42000},
    {"sum(i=1..260,d(i)-1)", 0, 16000, 16100},
    {"sum(i=1..250,d{0:9,1..2,i+2:300})+3*binom(500,f64(0.3))", 0, 1200, 1500},
};

START_TEST(digits_are_those_of_the_counts_in_every_rounding_mode)
{
    const event *asked = &SMALL[_i];
    ndice_expr *expr = expr_of(asked);
    const int forms = asked->at_least > INT64_MIN && asked->at_most < INT64_MAX ? 2 : 1;
    for (int as_rows = 0; as_rows < forms; as_rows++) {
        ndice_buffer exact = {0};
        ck_assert(isfinite(answer(&exact, expr, asked, as_rows, NDICE_METHOD_CONVOLVE, 100)));
        for (size_t mode = 0; mode < ND_LENGTH(ROUNDING_MODES); mode++) {
            ndice_buffer got = {0};
            fesetround(ROUNDING_MODES[mode]);
            answer(&got, expr, asked, as_rows, NDICE_METHOD_ENCLOSE, 100);
            ck_assert_int_eq(fegetround(), ROUNDING_MODES[mode]);
            fesetround(FE_TONEAREST);
            ck_assert_uint_eq(got.length, exact.length);
            ck_assert_mem_eq(got.text, exact.text, exact.length);
            nd_buffer_release(&got);
        }
        nd_buffer_release(&exact);
    }
    ndice_expr_free(expr);
}
END_TEST

static const event CONTESTED[] = {
    {NULL, 10000, 5500, INT64_MAX},
    {NULL, 1000, 550, INT64_MAX},
    {NULL, 100, 55, INT64_MAX},
    {"sum(i=1..1000,d(i)-1)", 0, INT64_MIN, 240000},
    {"sum(i=1..300,d(i)-1)", 0, INT64_MIN, 21000},
    {"sum(i=1..100,d(i)-1)", 0, INT64_MIN, 2400},
    {"sum(i=1..1000,d{0,i})", 0, INT64_MIN, 240000},
    {"sum(i=1..1000,d{0,i})", 0, INT64_MIN, 3000},
    {"sum(i=1..500,d{0,i})", 0, INT64_MIN, 60000},
    {"sum(i=1..200,d{0,i})", 0, INT64_MIN, 9000},
    {"binom(1000000,0.3)", 0, INT64_MIN, 299000},
    {"3000d6", 0, 10000, 10400},
};

/* A method that is refused within twice the work of `auto` could not have taken under half. */
START_TEST(auto_does_at_most_twice_the_work_of_the_best_method)
{
    const event *asked = &CONTESTED[_i];
    ndice_expr *expr = expr_of(asked);
    ndice_buffer texts = {0};
    const double work = answer(&texts, expr, asked, false, NDICE_METHOD_AUTO, 1);
    ck_assert(isfinite(work));
    for (ndice_method method = NDICE_METHOD_AUTO + 1; ndice_method_name(method); method++) {
        const double forced = answer(&texts, expr, asked, false, method, 2e-9 * work);
        ck_assert_msg(work <= 2 * forced, "auto counts %g, and %s %g", work,
                      ndice_method_name(method), forced);
    }
    nd_buffer_release(&texts);
    ndice_expr_free(expr);
}
END_TEST

static int64_t quantile_by(const ndice_expr *expr, ndice_method method, const char *chance)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ASSERT_OK(ndice_ctx_set_method(ctx, method));
    ndice_stats *stats = NULL;
    ASSERT_OK(ndice_stats_new(&stats, expr, ctx));
    mpq_t q;
    mpq_init(q);
    ck_assert_int_eq(mpq_set_str(q, chance, 10), 0);
    int64_t x = 0;
    ASSERT_OK(ndice_stats_quantile(&x, stats, q));
    mpq_clear(q);
    ndice_stats_free(stats);
    ndice_ctx_free(ctx);
    return x;
}

/* The second is far from normal, so that the first guess is poor. */
START_TEST(quantiles_are_those_of_the_counts)
{
    static const event sums[] = {{NULL, 400, 0, 0}, {"binom(900,1/3)+d{0:40,3000}", 0, 0, 0}};
    static const char *const chances[] = {"39/40", "1/2", "99/100", "1/1000000000000000000000000"};
    ndice_expr *expr = expr_of(&sums[_i]);
    for (size_t i = 0; i < ND_LENGTH(chances); i++) {
        fesetround(ROUNDING_MODES[i]);
        const int64_t enclosed = quantile_by(expr, NDICE_METHOD_ENCLOSE, chances[i]);
        fesetround(FE_TONEAREST);
        ck_assert_int_eq(enclosed, quantile_by(expr, NDICE_METHOD_CONVOLVE, chances[i]));
    }
    ndice_expr_free(expr);
}
END_TEST

/* The chance of k from n of d{0,1,far}, as a sum of trinomial terms over the rolls of `far`. */
static long double trinomial_chance(int64_t n, int64_t far, int64_t k)
{
    const int64_t usual = (k - n / 3) / far;
    long double chance = 0;
    for (int64_t fars = usual - 8; fars <= usual + 8; fars++) {
        const int64_t ones = k - fars * far;
        chance += expl(lgammal(n + 1) - lgammal(fars + 1) - lgammal(ones + 1) -
                       lgammal(n - fars - ones + 1) - n * logl(3));
    }
    return chance;
}

/* The chances ripple with a period of 1000, under an envelope that peaks near the mean. */
START_TEST(the_mode_of_a_rippling_sum_beats_the_rows_around_the_mean)
{
    const int64_t n = 1000000;
    int64_t expected = 0;
    long double greatest = 0;
    for (int64_t k = n * 1001 / 3 - 2500; k < n * 1001 / 3 + 2500; k++) {
        const long double chance = trinomial_chance(n, 1000, k);
        expected = chance > greatest ? k : expected;
        greatest = fmaxl(greatest, chance);
    }
    ndice_expr *expr = expr_of(&(event){.text = "1000000d{0,1,1000}"});
    ndice_stats *stats = NULL;
    ASSERT_OK(ndice_stats_new(&stats, expr, NULL));
    int64_t mode = 0;
    ASSERT_OK(nd_stats_mode(&mode, stats));
    ck_assert_int_eq(mode, expected);
    ndice_stats_free(stats);
    ndice_expr_free(expr);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_mode_of_a_rippling_sum_beats_the_rows_around_the_mean);
    tcase_add_loop_test(tests, digits_are_those_of_the_counts_in_every_rounding_mode, 0,
                        ND_LENGTH(SMALL));
    tcase_add_loop_test(tests, auto_does_at_most_twice_the_work_of_the_best_method, 0,
                        ND_LENGTH(CONTESTED));
    tcase_add_loop_test(tests, quantiles_are_those_of_the_counts, 0, 2);
}
