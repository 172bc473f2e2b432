/* For each method, the estimate is at least the measured peak and at most three times it. Check
 * runs each test in a process of its own, so the peak is that job's. */
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "support/harness.h"

typedef enum {
    WHOLE_TABLE,
    FIRST_ROWS,
    FIRST_RESIDUES,
    ONE_EVENT
} job_kind;

static const struct {
    const char *text;
    ndice_method method;
    job_kind kind;
    int64_t at_most;
} jobs[] = {
    {"d{1..700000}+d2", NDICE_METHOD_ENUMERATE, WHOLE_TABLE, 0},
    {"30d20000", NDICE_METHOD_CONVOLVE, WHOLE_TABLE, 0},
    {"5200d{1,2,2,3,3,3}", NDICE_METHOD_CONVOLVE, WHOLE_TABLE, 0},
    {"d{1..800}*1000000007+d{1..800}", NDICE_METHOD_CONVOLVE, WHOLE_TABLE, 0},
    {"sum(i=1..1100,d{0,i})", NDICE_METHOD_CONVOLVE, WHOLE_TABLE, 0},
    {"1200d{0:999983,1:17}+1200d{0:999979,1:999961}", NDICE_METHOD_CONVOLVE, WHOLE_TABLE, 0},
    {"10000d6", NDICE_METHOD_RECURRENCE, WHOLE_TABLE, 0},
    {"binom(4000,f64(0.3))", NDICE_METHOD_RECURRENCE, WHOLE_TABLE, 0},
    {"900d{0,1,1000000000}", NDICE_METHOD_RECURRENCE, WHOLE_TABLE, 0},
    {"2000d20000", NDICE_METHOD_RECURRENCE, FIRST_ROWS, 0},
    {"3d340000", NDICE_METHOD_CLOSED_FORM, WHOLE_TABLE, 0},
    {"binom(850000,f64(0.3))", NDICE_METHOD_CLOSED_FORM, ONE_EVENT, 255000},
    {"10000d6//2", NDICE_METHOD_AUTO, WHOLE_TABLE, 0},
    {"d1500*d1500", NDICE_METHOD_CONVOLVE, ONE_EVENT, 1000},
    {"270000d6kh100", NDICE_METHOD_AUTO, WHOLE_TABLE, 0},
    {"while(x=0,x<700000,x+1,x)", NDICE_METHOD_AUTO, WHOLE_TABLE, 0},
    {"draw(10,d150000)", NDICE_METHOD_AUTO, WHOLE_TABLE, 0},
    {"hypergeom(44000,22000,22000)", NDICE_METHOD_AUTO, WHOLE_TABLE, 0},
    {"1000000d6", NDICE_METHOD_AUTO, FIRST_RESIDUES, 0},
};

static void run(const ndice_expr *expr, const ndice_query *query, ndice_ctx *ctx)
{
    ndice_dist *dist = NULL;
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ASSERT_OK(query ? ndice_rows_new(&rows, expr, query, ctx) : ndice_dist_new(&dist, expr, ctx));
    if (rows)
        ASSERT_OK(ndice_rows_next(&row, rows));
    ndice_rows_free(rows);
    ndice_dist_free(dist);
}

static double peak_bytes(void)
{
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return 1024 * (double)usage.ru_maxrss;
}

START_TEST(the_estimate_brackets_the_peak)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_query *query = jobs[_i].kind == WHOLE_TABLE ? NULL : ndice_query_new();
    if (jobs[_i].kind == ONE_EVENT)
        ndice_query_set_event(query, INT64_MIN, jobs[_i].at_most);
    if (jobs[_i].kind == FIRST_RESIDUES)
        ASSERT_OK(ndice_query_set_modulus(query, 998244353));
    ndice_expr *expr = NULL;
    ndice_estimate *estimate = NULL;
    ASSERT_OK(ndice_ctx_set_method(ctx, jobs[_i].method));
    ASSERT_OK(ndice_expr_parse(&expr, jobs[_i].text, ctx));
    ASSERT_OK(ndice_estimate_new(&estimate, expr, query, ctx));
    run(expr, query, ctx);

    const double peak = peak_bytes();
    const double estimated = ndice_estimate_memory_bytes(estimate);
    printf("%s: peak %.0f MB, estimate %.2f times that\n", jobs[_i].text, peak / 1e6,
           estimated / peak);
    (void)fflush(stdout);
    ck_assert_double_gt(peak, 50e6);
    ck_assert_double_ge(estimated, peak);
    ck_assert_double_le(estimated, 3 * peak);
    ndice_estimate_free(estimate);
    ndice_expr_free(expr);
    ndice_query_free(query);
    ndice_ctx_free(ctx);
}
END_TEST

enum {
    LIMIT_BYTES = 1 << 30,
    PROGRAM_BYTES = 3 << 20, /* its code and stacks, as they are first touched */
    ALL_ROWS = 0
};

/* Jobs whose size shows only as they go: the depth of a table, of a cut, or the states of a walk.
 */
static const struct {
    const char *text;
    int64_t at_least;
    ndice_column column;
    bool has_own_bound; /* far below the limit */
} deepening[] = {
    {"(219d100ro1)>(d6!)", ALL_ROWS, NDICE_COLUMN_SCI, false},
    {"(d6!)>(binom(5058,0.3))", ALL_ROWS, NDICE_COLUMN_SCI, true},
    {"(abs((d3!)d100-190))+(d12)", 35, NDICE_COLUMN_FRACTION, true},
    {"abs((d7!)d6-98)", 148, NDICE_COLUMN_FRACTION, true},
    {"abs(d6!-488)", 2610, NDICE_COLUMN_FRACTION, true},
    {"(53d20!!kh3)-(31d4!!kh2)", 387, NDICE_COLUMN_DECIMAL, true},
    {"abs(5d20!!kh3-37)", 871, NDICE_COLUMN_SCI, true},
    {"max((21d20cs>=3)+(168d6!),max(d6!,573d20cs>=3))", 578, NDICE_COLUMN_DECIMAL, true},
    {"1000d6!", ALL_ROWS, NDICE_COLUMN_DECIMAL, true},
    {"steps(h=500,h>0,h-d6+1)", ALL_ROWS, NDICE_COLUMN_FRACTION, true},
    {"min(let(a=let(a=(d2)d10!,(a-19)*(a-3)),a*a),11)", ALL_ROWS, NDICE_COLUMN_SCI, false},
    {"(d8!)*19+d6!", ALL_ROWS, NDICE_COLUMN_SCI, true},
    {"let(a=d6!-3,a*a)+d6!", ALL_ROWS, NDICE_COLUMN_SCI, false},
    {"let(p=18d20,p[1]+p cs(p[1]))", ALL_ROWS, NDICE_COLUMN_FRACTION, true},
    {"let(p=5d20,p cs(p[1])+p cs(p[5]))", ALL_ROWS, NDICE_COLUMN_FRACTION, true},
    {"let(p=6d20,p cs(p[1])+p cs(p[6]))", ALL_ROWS, NDICE_COLUMN_FRACTION, false},
};

START_TEST(the_estimate_bounds_a_job_that_deepens)
{
    const double before = peak_bytes();
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_query *query = ndice_query_new();
    ndice_ctx_set_max_memory(ctx, LIMIT_BYTES);
    ASSERT_OK(ndice_query_set_columns(query, &deepening[_i].column, 1));
    if (deepening[_i].at_least != ALL_ROWS)
        ndice_query_set_event(query, deepening[_i].at_least, INT64_MAX);
    ndice_expr *expr = NULL;
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    size_t row_count = 0;
    double output_bytes = 0;
    ASSERT_OK(ndice_expr_parse(&expr, deepening[_i].text, ctx));
    ASSERT_OK(ndice_rows_new(&rows, expr, query, ctx));
    ASSERT_OK(ndice_rows_next(&row, rows));
    for (; row; row_count++) {
        const char *text = NULL;
        ASSERT_OK(ndice_row_text(&text, row, deepening[_i].column));
        output_bytes += (double)strlen(text) + 2;
        ASSERT_OK(ndice_rows_next(&row, rows));
    }
    ndice_rows_free(rows);
    const double peak = peak_bytes() - before;

    ndice_estimate *estimate = NULL;
    ASSERT_OK(ndice_estimate_new(&estimate, expr, query, ctx));
    const double estimated = ndice_estimate_memory_bytes(estimate);
    printf("%s: peak %.0f MB, estimate %.0f MB\n", deepening[_i].text, peak / 1e6, estimated / 1e6);
    (void)fflush(stdout);
    ck_assert_double_ge(ndice_estimate_rows(estimate), (double)row_count);
    ck_assert_double_ge(ndice_estimate_output_bytes(estimate), output_bytes);
    ck_assert_double_ge(estimated + PROGRAM_BYTES, peak);
    ck_assert_double_le(estimated,
                        deepening[_i].has_own_bound ? 10 * (peak + PROGRAM_BYTES) : LIMIT_BYTES);
    ASSERT_OK(ndice_estimate_admit(estimate, ctx));
    ndice_estimate_free(estimate);
    ndice_expr_free(expr);
    ndice_query_free(query);
    ndice_ctx_free(ctx);
}
END_TEST

START_TEST(the_estimate_counts_a_long_expression)
{
    static char text[1 << 20];
    for (size_t i = 0, length = 0; i < 70000; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "+d{1,%zu}", i + 2);
    const double before = peak_bytes();
    ndice_query *query = ndice_query_new();
    ndice_expr *expr = NULL;
    ndice_estimate *estimate = NULL;
    ndice_query_set_event(query, INT64_MIN, 0);
    ASSERT_OK(ndice_expr_parse(&expr, text + 1, NULL));
    run(expr, query, NULL);
    const double peak = peak_bytes() - before;
    ASSERT_OK(ndice_estimate_new(&estimate, expr, query, NULL));
    ck_assert_double_ge(ndice_estimate_memory_bytes(estimate) + PROGRAM_BYTES, peak);
    ndice_estimate_free(estimate);
    ndice_expr_free(expr);
    ndice_query_free(query);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_estimate_brackets_the_peak, 0, sizeof jobs / sizeof *jobs);
    tcase_add_loop_test(tests, the_estimate_bounds_a_job_that_deepens, 0,
                        sizeof deepening / sizeof *deepening);
    tcase_add_test(tests, the_estimate_counts_a_long_expression);
}
