/* Whatever is asked ends in an answer or a refusal, within the limits. The process may take little
 * more memory than its limit, so a step that was not admitted ends in GMP's abort. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/buffer.h"
#include "plan/rows.h"
#include "plan/stats.h"
#include "support/harness.h"

enum {
    MEMORY_LIMIT = 32 << 20,
    ALLOCATOR_SLACK = 8 << 20,
    HEAP_SLACK = 4 << 20 /* beyond an estimate, which for a large job has the slack in it */
};

static const double WORK_LIMIT_SECONDS = 0.01;
static const double MOST_OVERRUN = 4;

static ndice_ctx *ctx;
static ndice_query *query;

/* Linux gives the address space in use, in pages. */
static void confine(rlim_t more_bytes)
{
#ifdef __GLIBC__
    /* Or the heap would keep the large blocks that earlier jobs have freed. */
    (void)mallopt(M_MMAP_THRESHOLD, 128 << 10);
#endif
    char pages[32] = "";
    FILE *sizes = fopen("/proc/self/statm", "r");
    ck_assert(sizes && fgets(pages, sizeof pages, sizes) && fclose(sizes) == 0);
    struct rlimit space;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &space), 0);
    space.rlim_cur = strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + more_bytes;
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &space), 0);
}

/* From 1 to 10^9, and mostly small. */
static int64_t random_size(void)
{
    int64_t most = 8;
    while (most < 100000000 && random_bits() % 2 == 0)
        most *= random_bits() % 2 == 0 ? 10 : 100;
    return random_between(1, ND_MIN(most, 1000000000));
}

static void add_expression(ndice_buffer *out, int depth);

/* In a pattern, # is a size and @ an expression. */
static void add_pattern(ndice_buffer *out, const char *pattern, int depth)
{
    nd_buffer_add_text(out, "(");
    for (; *pattern; pattern++) {
        if (*pattern == '#')
            nd_buffer_add_integer(out, random_size());
        else if (*pattern == '@')
            add_expression(out, (int)random_between(0, ND_MAX(depth - 1, 0)));
        else
            nd_buffer_add(out, pattern, 1);
    }
    nd_buffer_add_text(out, ")");
}

static void add_expression(ndice_buffer *out, int depth)
{
    static const char *const dice[] = {"#d#",
                                       "d#",
                                       "#d6!",
                                       "d#!",
                                       "#d#kh#",
                                       "#d#dl1dh1",
                                       "#d10!!kh#",
                                       "#",
                                       "#d#ro1",
                                       "#d10cs>=8",
                                       "#d10!cs>=8",
                                       "#d{0,1,#}",
                                       "binom(#,0.3)",
                                       "explode(d#,#)",
                                       "d{0:#,1:#}",
                                       "hypergeom(#+#,#,#)",
                                       "nbinom(#,0.3)",
                                       "draw(#,d#)",
                                       "draw(#,d{0:#,1..#:#})",
                                       "#d#kh(#%3)",
                                       "#d#cs>=(#+1)",
                                       "d{0:(#*#),1..#}",
                                       "#d#%#",
                                       "steps(h=#,h>0,h-d#)",
                                       "steps(h=#,h>0,h-d#+1)",
                                       "steps(h=#,h>0,h+dF)",
                                       "while(h=#,h>0 and h<#,h+dF,h)",
                                       "while(g=#,h=#,g>0 and h>0,(g-d#+1,h-d2),g)",
                                       "largest_set(#d#)",
                                       "longest_straight(#d#)",
                                       "largest_set(draw(#,d{1..#:#}))",
                                       "draw(#,d{1..#:#})kh#",
                                       "let(p=#d#,p[1]+p cs(p[1]))",
                                       "let(p=#d#,q=#d#,sum(j=1..#,p[j]>q[j]))",
                                       "let(p=#d#,max(f=1..#,p cs(f)))",
                                       "let(p=(d#)d#,p kh1)"};
    static const char *const operations[] = {"@+@",
                                             "@-@",
                                             "@*@",
                                             "@//#",
                                             "@>=@",
                                             "@==@",
                                             "abs(@)",
                                             "max(@,@)",
                                             "min(@,@)",
                                             "if(@,@,@)",
                                             "(abs(@))d#",
                                             "pool(#,@)",
                                             "[@,@,@]kh2",
                                             "pool(#,@)kh#",
                                             "let(a=@,a*@+a)",
                                             "sum(i=1..#,@)",
                                             "d(abs(@)+1)",
                                             "@%#",
                                             "while(w=@,w%#>0,w%#+d#,w+@)",
                                             "steps(v=#,v>0,v-abs(@))",
                                             "largest_set(pool(#,@))",
                                             "longest_straight([@,@,#d#])",
                                             "let(s=pool(#,@),s kl1*s+@)",
                                             "@%@",
                                             "not @",
                                             "@ and @",
                                             "@ or @",
                                             "if(@,@,@,@,@)",
                                             "given(@,@)",
                                             "given(@>#,@)",
                                             "max(i=0..#%999,@+i)",
                                             "min(i=0..#%999,@*i)",
                                             "pool(#,given(@>1,@))",
                                             "let(a=@,b=@,given(a<b,a+b))",
                                             "let(a=@,#d#cs>=(a))",
                                             "let(a=abs(@),hypergeom(a+#,a,a//2))"};
    add_pattern(out,
                depth == 0 ? dice[random_bits() % ND_LENGTH(dice)]
                           : operations[random_bits() % ND_LENGTH(operations)],
                depth);
}

static void add_roll(ndice_buffer *out, int depth)
{
    static const char *const several[] = {"@,@", "@,@,@", "let(z=@,(z+@,z%#))",
                                          "if(@,(@,#),(#,@))"};
    if (random_bits() % 8 == 0)
        add_pattern(out, several[random_bits() % ND_LENGTH(several)], depth);
    else
        add_expression(out, depth);
}

static ndice_column random_column(void)
{
    return (ndice_column)random_between(NDICE_COLUMN_COUNT, NDICE_COLUMN_LOG);
}

static ndice_column random_query(const ndice_expr *expr)
{
    const ndice_column column = random_column();
    const int64_t from = random_size();
    *query = nd_default_query;
    ASSERT_OK(ndice_query_set_columns(query, &column, 1));
    if (ndice_expr_width(expr) == 1 && random_bits() % 2 == 0)
        ndice_query_set_event(query, from, random_bits() % 2 == 0 ? from : INT64_MAX);
    return column;
}

/* Every row in the query's column, and the first in another as well. It adds up what it reads. */
static ndice_status read_rows(nd_sizes *read, ndice_column column, ndice_column other,
                              ndice_roll *roll, nd_progress *progress)
{
    ndice_rows rows = {.progress = progress};
    ND_TRY(nd_job_plan(&rows.job, roll, query, progress));
    ndice_status status = nd_rows_open(&rows);
    ndice_row *row = NULL;
    const char *text = NULL;
    while (status == NDICE_OK) {
        status = ndice_rows_next(&row, &rows);
        if (!row)
            break;
        status = ndice_row_text(&text, row, column);
        read->output_bytes += status == NDICE_OK ? (double)strlen(text) + 2 : 0;
        if (++read->rows == 1 && status == NDICE_OK)
            status = ndice_row_text(&text, row, other);
    }
    nd_rows_close(&rows);
    return status;
}

static void assert_bounded(ndice_status status, const nd_progress *progress, const char *text)
{
    ck_assert_msg(status != NDICE_ERROR_MEMORY && status != NDICE_ERROR_CHECK &&
                      (status == NDICE_OK || *ndice_ctx_error(ctx) != '\0'),
                  "%s: %s", text, ndice_status_text(status));
    ck_assert_msg(nd_work_done(progress) <= MOST_OVERRUN * 1e9 * WORK_LIMIT_SECONDS,
                  "%s: counted %g s", text, 1e-9 * nd_work_done(progress));
}

static bool try_expression(const ndice_expr *expr, const char *text)
{
    ndice_roll *roll = NULL;
    if (ndice_roll_new(&roll, expr, ctx) != NDICE_OK)
        return false;
    nd_progress progress = nd_roll_meter(roll, ctx);
    const ndice_column column = random_query(expr);
    const ndice_status status = read_rows(&(nd_sizes){0}, column, random_column(), roll, &progress);
    assert_bounded(status, &progress, text);
    ndice_stats *stats = NULL;
    char *value = NULL;
    const ndice_statistic statistic = (ndice_statistic)random_between(0, NDICE_STATISTIC_MODE);
    if (ndice_roll_stats(&stats, roll, ctx) == NDICE_OK)
        assert_bounded(ndice_format_statistic(&value, stats, statistic, 5, NDICE_ROUND_EVEN),
                       &stats->progress, text);
    ndice_text_free(value);
    ndice_stats_free(stats);
    ndice_roll_free(roll);
    return status == NDICE_OK;
}

/* How many of so many random expressions the job answers, under the limits. */
static int count_answered(bool (*job)(const ndice_expr *expr, const char *text), int count)
{
    ctx->max_work = WORK_LIMIT_SECONDS;
    ndice_ctx_set_max_memory(ctx, MEMORY_LIMIT);
    const bool is_traced = getenv("NDICE_TEST_TRACE") != NULL;
    int answered = 0;
    for (int i = 0; i < count; i++) {
        ndice_buffer text = {0};
        ndice_expr *expr = NULL;
        add_roll(&text, i % 3);
        confine(MEMORY_LIMIT + ALLOCATOR_SLACK); /* afresh, since jobs leave holes in the heap */
        if (is_traced)
            (void)fprintf(stderr, "%s\n", text.text);
        if (ndice_expr_parse(&expr, text.text, ctx) == NDICE_OK)
            answered += job(expr, text.text);
        ndice_expr_free(expr);
        nd_buffer_release(&text);
    }
    return answered;
}

START_TEST(random_expressions_end_within_their_limits)
{
    const int count = trials(200);
    const int answered = count_answered(try_expression, count);
    ck_assert_int_gt(answered, count / 8);
    ck_assert_int_lt(answered, count);
}
END_TEST

/* The process may take little more than the estimate. Returns whether the job gave its answer. */
static bool keeps_to_estimate(const ndice_expr *expr, const char *text)
{
    const ndice_column column = random_query(expr);
    ndice_estimate *estimate = NULL;
    ndice_roll *roll = NULL;
    if (ndice_estimate_new(&estimate, expr, query, ctx) != NDICE_OK)
        return false;
    confine((rlim_t)fmin(ndice_estimate_memory_bytes(estimate) + HEAP_SLACK,
                         MEMORY_LIMIT + ALLOCATOR_SLACK));
    ASSERT_OK(ndice_roll_new(&roll, expr, ctx));
    nd_progress progress = nd_roll_meter(roll, ctx);
    nd_sizes read = {0};
    const ndice_status status = read_rows(&read, column, column, roll, &progress);
    assert_bounded(status, &progress, text);
    ck_assert_msg(read.rows <= ndice_estimate_rows(estimate) + 0.01 &&
                      read.output_bytes <= ndice_estimate_output_bytes(estimate),
                  "%s: %g rows of %g bytes", text, read.rows, read.output_bytes);
    ndice_roll_free(roll);
    ndice_estimate_free(estimate);
    return status == NDICE_OK;
}

START_TEST(random_expressions_keep_to_their_estimates)
{
    const int count = trials(200);
    const int answered = count_answered(keeps_to_estimate, count);
    ck_assert_int_gt(answered, count / 8);
}
END_TEST

/* The total takes 3.2 MB. Under the default limit it can be computed, but not printed. */
START_TEST(later_calls_on_a_row_are_admitted)
{
    const ndice_column sci = NDICE_COLUMN_SCI;
    ndice_expr *expr = NULL;
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    const char *text = NULL;
    mpq_t chance;
    mpq_init(chance);
    confine(20 << 20);
    ASSERT_OK(ndice_expr_parse(&expr, "10000000d6", ctx));
    ASSERT_OK(ndice_query_set_columns(query, &sci, 1));
    ndice_query_set_event(query, 10000001, 10000001);
    ASSERT_OK(ndice_rows_new(&rows, expr, query, ctx));
    ASSERT_OK(ndice_rows_next(&row, rows));
    for (ndice_column column = NDICE_COLUMN_TOTAL; nd_column_is_exact(column); column++)
        ck_assert_int_eq(ndice_row_text(&text, row, column), NDICE_ERROR_LIMIT);
    ck_assert_int_eq(ndice_row_probability(chance, row), NDICE_ERROR_LIMIT);
    ASSERT_OK(ndice_row_text(&text, row, NDICE_COLUMN_COUNT));
    ck_assert_str_eq(text, "10000000");
    ndice_rows_free(rows);
    ndice_expr_free(expr);
    mpq_clear(chance);
}
END_TEST

static void set_up(void)
{
    ctx = ndice_ctx_new();
    query = ndice_query_new();
}

static void tear_down(void)
{
    ndice_query_free(query);
    ndice_ctx_free(ctx);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, random_expressions_end_within_their_limits);
    tcase_add_test(tests, random_expressions_keep_to_their_estimates);
    tcase_add_test(tests, later_calls_on_a_row_are_admitted);
}
