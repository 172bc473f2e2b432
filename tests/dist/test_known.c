/* Identities among pools too large for brute force, moments in closed form, and refusals. */
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#include "reference/spelling.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

static ndice_expr *parse(const char *text, ndice_ctx *ctx)
{
    ndice_expr *expr = NULL;
    ck_assert_msg(ndice_expr_parse(&expr, text, ctx) == NDICE_OK, "%s: %s", text,
                  ndice_ctx_error(ctx));
    return expr;
}

static ndice_dist *table_of(const char *text)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_expr *expr = parse(text, ctx);
    ndice_dist *dist = NULL;
    ck_assert_msg(ndice_dist_new(&dist, expr, ctx) == NDICE_OK, "%s: %s", text,
                  ndice_ctx_error(ctx));
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
    return dist;
}

static void expect_same_chances(const char *one, const char *other)
{
    ndice_dist *a = table_of(one), *b = table_of(other);
    mpq_t p, q;
    mpq_inits(p, q, NULL);
    bool agree = ndice_dist_size(a) == ndice_dist_size(b);
    for (size_t row = 0; agree && row < ndice_dist_size(a); row++)
        agree = ndice_dist_probability(p, a, ndice_dist_outcome(a, row)) == NDICE_OK &&
                ndice_dist_probability(q, b, ndice_dist_outcome(a, row)) == NDICE_OK &&
                mpq_equal(p, q);
    ck_assert_msg(agree, "%s differs from %s", one, other);
    mpq_clears(p, q, NULL);
    ndice_dist_free(a);
    ndice_dist_free(b);
}

static const char *const TWINS[][2] = {
    {"60d20kh25", "525-60d20kl25"},
    {"40d12dh7dl12", "273-40d12dl7dh12"},
    {"30d10kh20kl5", "30d10dl10dh15"},
    {"[15d6,15d8,10d10]kh12", "-[15d{-6..-1},15d{-8..-1},10d{-10..-1}]kl12"},
    {"[20d8,15d{1..8:3}]dh4dl9", "35d8dh4dl9"},
    {"30d{0,1000000000:2,2000000000}kh11", "1000000000*30d{0,1:2,2}kh11"},
    {"50d2kh20", "20+min(20,binom(50,1/2))"},
    {"40d10cs>=8", "binom(40,0.3)"},
    {"40d10kh9cs>=8", "min(9,binom(40,0.3))"},
    {"[20d6,20d10]dh5cs>=5", "max(0,binom(20,1/3)+binom(20,0.6)-5)"},
    {"30d6rr<=2", "30d4+60"},
    {"25d6ro1kh10", "25d{1,2..6:7}kh10"},
    {"pool(6,5d20kh1)kh1", "30d20kh1"},
    {"(binom(40,1/3))d{0,1}", "binom(40,1/6)"},
    {"sum(i=1..30, d{0,i})", "465-sum(i=1..30, i*(d2-1))"},
    {"let(r=20d6, r+r-r)", "20d6"},
    {"let(r=d6, if(r>1, 60//(r-1), 0))", "d{0,60,30,20,15,12}"},
    {"let(r=d4-1, if(r, d(r), 0))", "d{0:6,1:11,2:5,3:2}"},
    {"d6*d6*d6*d6*d6*d6*d6*d6*d6*d6*d6*d6*d6*d6*d6*d6",
     "(d6*d6*d6*d6*d6*d6*d6*d6)*(d6*d6*d6*d6*d6*d6*d6*d6)"},
    {"([d{1,1000000000},d1]kl1)d6", "d6"},
    {"[d2,d3,d4,d5,d6,d7,d8,d9,d10,d11,d12,d13,d14,d15,d16,d17,d18,d19,d20,d21,d22,d23,d24,d25,"
     "d26,d27,d28,d29,d30,d31,d32,d33,d34]kl2cs1",
     "min(2,sum(i=2..34, d(i)cs1))"},
    {"if(1,d6,1000000000d1000)", "d6"},
    {"if(max(abs(-7//2),1)<4,1000000000d1000,d6)", "d6"},
    {"let(r=d{1,1000000000}, if(r==1,(r)d6,0))", "d{0:6,1..6}"},
    {"let(r=min(d2!,99), if(r>=90, 1, 0))", "(d2!)>=90"},
    {"4611686018427387904//-1", "-4611686018427387904"},
    {"60//d6!", "60//explode(d6,10)"},
    {"min((d6!)d4,20)", "min((explode(d6,4))d4,20)"},
    {"min(d6!*d6!,60)", "min(explode(d6,10)*explode(d6,10),60)"},
    {"min((d6!-3)*d{0,2,5},60)", "min((explode(d6,10)-3)*d{0,2,5},60)"},
    {"20d6!", "12d6!!+8d6!"},
    {"10d6!", "6*10d6!cs6+10d5"},
    {"12d10!!kh1", "max(5d10!!kh1,7d10!!kh1)"},
    {"min(d6!,18)", "min(explode(d6,2),18)"},
    {"min(8d10!!kh3,30)", "min(pool(8,explode(d10,3))kh3,30)"},
};

START_TEST(equal_rolls_have_equal_tables)
{
    expect_same_chances(TWINS[_i][0], TWINS[_i][1]);
}
END_TEST

START_TEST(nested_numbers_of_dice_cost_no_more_than_their_sum)
{
    char *text = reference_print("d6");
    for (int depth = 0; depth < 60; depth++) {
        char *inner = text;
        text = reference_print(_i == 0 ? "(%s)d1" : "(%s)d6kh1cs<=6*d6", inner);
        free(inner);
    }
    expect_same_chances(text, "d6");
    free(text);
}
END_TEST

/* The k-th highest die reaches x just if at least k dice do. */
START_TEST(order_statistics_are_binomial_tails)
{
    for (int i = 0; i < trials(30); i++) {
        const long n = random_between(10, 60), m = random_between(1, 30);
        const long k = random_between(1, n + m), x = random_between(1, 8);
        char *ranked = reference_print("sum([%ldd8,%ldd12]kh%ldkl1)>=%ld", n, m, k, x);
        char *counted =
            reference_print("binom(%ld,%ld/8)+binom(%ld,%ld/12)>=%ld", n, 9 - x, m, 13 - x, k);
        expect_same_chances(ranked, counted);
        free(ranked);
        free(counted);
    }
}
END_TEST

/* An exploding m-sided die is m G + d(m-1), with G geometric: its first four cumulants are 1/(m-1),
 * m/(m-1)^2, m(m+1)/(m-1)^3 and m(m^2+4m+1)/(m-1)^4. A sum of N dice X has mean EN EX and variance
 * EN Var X + Var N (EX)^2. NULL stands for no rational value. */
static const struct {
    const char *text;
    ndice_statistic statistic;
    const char *exact, *decimal;
} MOMENTS[] = {
    {"d6!", NDICE_STATISTIC_MEAN, "21/5", "4.20000"},
    {"d6!", NDICE_STATISTIC_VARIANCE, "266/25", "10.64000"},
    {"d6!", NDICE_STATISTIC_SD, NULL, "3.26190"},
    {"d6!", NDICE_STATISTIC_MIN, "1", "1.00000"},
    {"d6!", NDICE_STATISTIC_MAX, NULL, "inf"},
    {"d6!", NDICE_STATISTIC_MEDIAN, "3", "3.00000"},
    {"d6!", NDICE_STATISTIC_MODE, "1", "1.00000"},
    {"d2!", NDICE_STATISTIC_SKEWNESS, NULL, "2.12132"},
    {"2d2!", NDICE_STATISTIC_SKEWNESS, "3/2", "1.50000"},
    {"d2!", NDICE_STATISTIC_KURTOSIS, "13/2", "6.50000"},
    {"1000000000d6!", NDICE_STATISTIC_MEAN, "4200000000", "4200000000.00000"},
    {"d6!-d6!", NDICE_STATISTIC_VARIANCE, "532/25", "21.28000"},
    {"3*d6!+d4", NDICE_STATISTIC_MEAN, "151/10", "15.10000"},
    {"d10!>=9", NDICE_STATISTIC_MEAN, "55/8", "6.87500"},
    {"7d10!cs>=8", NDICE_STATISTIC_MEAN, "7/3", "2.33333"},
    {"-d6!", NDICE_STATISTIC_MIN, NULL, "-inf"},
    {"-d6!", NDICE_STATISTIC_MAX, "-1", "-1.00000"},
    {"d4-3*2d6!", NDICE_STATISTIC_MAX, "-2", "-2.00000"},
    {"d6!-d6!", NDICE_STATISTIC_MAX, NULL, "inf"},
    {"d6!*d6!", NDICE_STATISTIC_MEDIAN, "10", "10.00000"},
    {"1000000d1000kh500000", NDICE_STATISTIC_MIN, "500000", "500000.00000"},
    {"1000000d1000kh500000", NDICE_STATISTIC_MAX, "500000000", "500000000.00000"},
    /* These are binom(2n,1/2) + n, and binom(2n,1/3), whose mode is floor((2n + 1) / 3). */
    {"1000000d{1,2,2,3}", NDICE_STATISTIC_MODE, "2000000", "2000000.00000"},
    {"1000000000001d{0:4,1:4,2:1}", NDICE_STATISTIC_MODE, "666666666667", "666666666667.00000"},
    /* Where 3 divides 2n + 1, the outcome below ties with that one. */
    {"100000d{0:4,1:4,2:1}", NDICE_STATISTIC_MODE, "66666", "66666.00000"},
    /* All but 2 binom(n,1/3): each odd outcome is a trough, so no climb would find the peak. */
    {"100000d{0:2e9,1:1,2:1e9}", NDICE_STATISTIC_MODE, "66666", "66666.00000"},
    {"(d4)d6", NDICE_STATISTIC_VARIANCE, "1085/48", "22.60417"},
    {"(1000000d6)d6", NDICE_STATISTIC_MEAN, "12250000", "12250000.00000"},
    {"(1000000d6)d6", NDICE_STATISTIC_VARIANCE, "45937500", "45937500.00000"},
    {"(d6!)d6!", NDICE_STATISTIC_MEAN, "441/25", "17.64000"},
    {"sum(i=1..1000, d{0,i})", NDICE_STATISTIC_VARIANCE, "83458375", "83458375.00000"},
};

START_TEST(moments_match_closed_forms)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_expr *expr = parse(MOMENTS[_i].text, ctx);
    ndice_stats *stats = NULL;
    ASSERT_OK(ndice_stats_new(&stats, expr, ctx));
    mpq_t value;
    mpq_init(value);
    ck_assert_int_eq(ndice_stats_value(value, stats, MOMENTS[_i].statistic),
                     MOMENTS[_i].exact ? NDICE_OK : NDICE_ERROR_NO_VALUE);
    char *exact = reference_print("%Qd", value), *decimal = NULL;
    if (MOMENTS[_i].exact)
        ck_assert_str_eq(exact, MOMENTS[_i].exact);
    ASSERT_OK(ndice_format_statistic(&decimal, stats, MOMENTS[_i].statistic, 5, NDICE_ROUND_EVEN));
    ck_assert_str_eq(decimal, MOMENTS[_i].decimal);
    free(exact);
    ndice_text_free(decimal);
    mpq_clear(value);
    ndice_stats_free(stats);
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
}
END_TEST

/* Log-concave or not, symmetric or not, and with a tie that symmetry does not explain. */
static const char *const PEAKED[] = {"9000d{0:3,1:4,2:1}+d2", "9001d{0:1,1..2:3,3:1}",
                                     "9000d{0:5,1:1,2:3}",    "9001d{0:3,1:1,2:1,3:3}",
                                     "9000d{0:90,1:1,2:70}",  "10000d{0:4,1:4,2:1}",
                                     "9000d{0,1,3}+d{0,500}"};

START_TEST(modes_from_bounds_match_the_whole_table)
{
    ndice_dist *dist = table_of(PEAKED[_i]);
    mpz_t count, greatest;
    mpz_inits(count, greatest, NULL);
    int64_t wanted = 0;
    for (size_t row = 0; row < ndice_dist_size(dist); row++) {
        ASSERT_OK(ndice_dist_count(count, dist, ndice_dist_outcome(dist, row)));
        if (mpz_cmp(count, greatest) > 0) {
            mpz_swap(count, greatest);
            wanted = ndice_dist_outcome(dist, row);
        }
    }
    ndice_expr *expr = parse(PEAKED[_i], NULL);
    ndice_stats *stats = NULL;
    mpq_t mode;
    mpq_init(mode);
    ASSERT_OK(ndice_stats_new(&stats, expr, NULL));
    ASSERT_OK(ndice_stats_value(mode, stats, NDICE_STATISTIC_MODE));
    ck_assert_int_eq(mpz_get_si(mpq_numref(mode)), wanted);
    mpq_clear(mode);
    mpz_clears(count, greatest, NULL);
    ndice_stats_free(stats);
    ndice_expr_free(expr);
    ndice_dist_free(dist);
}
END_TEST

static const struct {
    const char *text;
    ndice_status status;
    const char *advice;
} REFUSALS[] = {
    {"4d6kh5", NDICE_ERROR_INPUT, ""},
    {"4d6dl2kh3", NDICE_ERROR_INPUT, ""},
    {"d1!", NDICE_ERROR_INPUT, ""},
    {"d6rr<=6", NDICE_ERROR_INPUT, ""},
    {"d6ro7", NDICE_ERROR_INPUT, ""},
    {"d20+d6!>=15", NDICE_ERROR_INPUT, "bracket"},
    {"d6//(d3-2)", NDICE_ERROR_INPUT, ""},
    {"(d4-2)d6", NDICE_ERROR_INPUT, ""},
    {"let(m=d4-1, d(m))", NDICE_ERROR_INPUT, ""},
    {"sum(i=0..3, d(i))", NDICE_ERROR_INPUT, ""},
    {"let(r=d6, s)", NDICE_ERROR_INPUT, ""},
    {"let(r=d6, let(r=d4, r))", NDICE_ERROR_INPUT, ""},
    {"d6!-d6!", NDICE_ERROR_NO_METHOD, "explode"},
    {"(d6!)*d{-1,1}", NDICE_ERROR_NO_METHOD, "times one that can be negative"},
    {"(d6!)//d6!", NDICE_ERROR_NO_METHOD, "over an endless"},
    {"(d6!)>(d4!)", NDICE_ERROR_NO_METHOD, "comparing two"},
    {"(d6!)d6kh1", NDICE_ERROR_NO_METHOD, "keeping from"},
    {"(d6!)d{0,1}", NDICE_ERROR_NO_METHOD, "can add nothing"},
    {"explode(d6!,2)", NDICE_ERROR_NO_METHOD, "exploding an endless"},
    {"d{-3,1}!<=0", NDICE_ERROR_NO_METHOD, "negative face"},
    {"let(r=d6!, d(r))", NDICE_ERROR_NO_METHOD, "depend on"},
    {"let(r=d3, d{r..2})", NDICE_ERROR_INPUT, "3..2 is empty"},
    {"pool(4000000000,4000000000d{0,1})", NDICE_ERROR_LIMIT, "2^62"},
    {"d{1,4000000000000000000}*d{1,4000000000000000000}*d{1,4000000000000000000}//d2",
     NDICE_ERROR_LIMIT, "2^62"},
    {"1000000d1000kh500000", NDICE_ERROR_LIMIT, ""},
    {"d{1:1,2:1000000000}!", NDICE_ERROR_LIMIT, ""},
    {"3d{1:1,2:1000000000}!", NDICE_ERROR_LIMIT, ""},
    {"d1000!>=2", NDICE_ERROR_LIMIT, ""},
    {"sum(i=1..1000000000000, d6*i)", NDICE_ERROR_LIMIT, ""},
    {"d{1,4000000000}*d{1,4000000000}", NDICE_ERROR_LIMIT, ""},
    {"pool(5,d{0,4000000000000000000})kh3", NDICE_ERROR_LIMIT, ""},
    {"explode(d6,1000000000000)", NDICE_ERROR_LIMIT, ""},
    {"(1000000d6)d1000", NDICE_ERROR_LIMIT, ""},
    {"let(a=d1000,let(b=d1000,let(c=d1000,let(e=d1000,let(g=d1000,a*b+c*e+g)))))",
     NDICE_ERROR_LIMIT, ""},
};

START_TEST(bad_or_huge_tables_are_refused)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_expr *expr = NULL;
    ndice_dist *dist = NULL;
    ndice_status status = ndice_expr_parse(&expr, REFUSALS[_i].text, ctx);
    if (status == NDICE_OK)
        status = ndice_dist_new(&dist, expr, ctx);
    const char *message = ndice_ctx_error(ctx);
    ck_assert_msg(status == REFUSALS[_i].status && *message && strstr(message, REFUSALS[_i].advice),
                  "%s: %s: %s", REFUSALS[_i].text, ndice_status_text(status), message);
    ck_assert_ptr_null(dist);
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, equal_rolls_have_equal_tables, 0, LENGTH(TWINS));
    tcase_add_loop_test(tests, nested_numbers_of_dice_cost_no_more_than_their_sum, 0, 2);
    tcase_add_test(tests, order_statistics_are_binomial_tails);
    tcase_add_loop_test(tests, moments_match_closed_forms, 0, LENGTH(MOMENTS));
    tcase_add_loop_test(tests, modes_from_bounds_match_the_whole_table, 0, LENGTH(PEAKED));
    tcase_add_loop_test(tests, bad_or_huge_tables_are_refused, 0, LENGTH(REFUSALS));
}
