/* Fails each of the library's own allocations in turn: the call gives a status, and nothing leaks.
 * The linker sends this program's calls of the allocator here. */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <mpfr.h>

#include "support/harness.h"

static atomic_long until_failure = -1;
static atomic_long live_blocks;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
void __real_free(void *block);

static bool must_fail(void)
{
    return until_failure-- == 0;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

void *__wrap_malloc(size_t size)
{
    return must_fail() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (!block)
        return __wrap_malloc(size);
    return must_fail() ? NULL : __real_realloc(block, size);
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    const int error = must_fail() ? ENOMEM : __real_posix_memalign(block, alignment, size);
    live_blocks += error == 0;
    return error;
}

char *__wrap_strndup(const char *text, size_t most)
{
    const size_t length = strnlen(text, most);
    char *copy = __wrap_calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *__wrap_strdup(const char *text)
{
    return __wrap_strndup(text, strlen(text));
}

void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}

/* GMP's allocations are counted, but cannot be made to fail. */
static void *gmp_allocate(size_t size)
{
    return counted(__real_malloc(size));
}

static void *gmp_reallocate(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    return __real_realloc(block, size);
}

static void gmp_release(void *block, size_t size)
{
    (void)size;
    __wrap_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

typedef struct job job;
typedef ndice_status (*job_fn)(const job *, const ndice_expr *, ndice_ctx *);

struct job {
    const char *text;
    job_fn run;
    ndice_method method;
    ndice_column column;
    int64_t from;
    int64_t to;
    unsigned threads;
    uint64_t modulus;
};

static ndice_status whole_table(const job *asked, const ndice_expr *expr, ndice_ctx *ctx)
{
    (void)asked;
    ndice_dist *dist = NULL;
    ndice_estimate *estimate = NULL;
    ndice_status status = ndice_estimate_new(&estimate, expr, NULL, ctx);
    if (status == NDICE_OK)
        status = ndice_dist_new(&dist, expr, ctx);
    ndice_dist_free(dist);
    ndice_estimate_free(estimate);
    return status;
}

static ndice_status render(ndice_buffer *buffer, ndice_row *row, void *data)
{
    return ndice_buffer_append_column(buffer, row, *(const ndice_column *)data);
}

static bool discard(const char *text, size_t length, void *data)
{
    (void)text;
    (void)data;
    return length > 0;
}

static ndice_status write_query(const job *asked, bool is_event, const ndice_expr *expr,
                                ndice_ctx *ctx)
{
    ndice_query *query = ndice_query_new();
    if (!query)
        return NDICE_ERROR_MEMORY;
    ndice_column column = asked->column;
    (is_event ? ndice_query_set_event : ndice_query_set_range)(query, asked->from, asked->to);
    ndice_rows *rows = NULL;
    ndice_status status = ndice_query_set_columns(query, &column, 1);
    if (status == NDICE_OK)
        status = ndice_query_set_modulus(query, asked->modulus);
    if (status == NDICE_OK)
        status = ndice_rows_new(&rows, expr, query, ctx);
    if (status == NDICE_OK)
        status = ndice_rows_write(rows, render, discard, &column);
    ndice_rows_free(rows);
    ndice_query_free(query);
    return status;
}

static ndice_status rows(const job *asked, const ndice_expr *expr, ndice_ctx *ctx)
{
    return write_query(asked, false, expr, ctx);
}

static ndice_status event(const job *asked, const ndice_expr *expr, ndice_ctx *ctx)
{
    return write_query(asked, true, expr, ctx);
}

static ndice_status statistics(const job *asked, const ndice_expr *expr, ndice_ctx *ctx)
{
    (void)asked;
    ndice_stats *stats = NULL;
    ndice_status status = ndice_stats_new(&stats, expr, ctx);
    for (ndice_statistic which = 0; status == NDICE_OK && ndice_statistic_name(which); which++) {
        char *text = NULL;
        status = ndice_format_statistic(&text, stats, which, 5, NDICE_ROUND_EVEN);
        ndice_text_free(text);
    }
    ndice_stats_free(stats);
    return status;
}

/* One roll is asked the same event often, and then for its table. */
static ndice_status prepared(const job *asked, const ndice_expr *expr, ndice_ctx *ctx)
{
    ndice_query *query = ndice_query_new();
    if (!query)
        return NDICE_ERROR_MEMORY;
    ndice_query_set_event(query, asked->from, asked->to);
    ndice_roll *roll = NULL;
    const ndice_dist *dist = NULL;
    ndice_status status = ndice_roll_new(&roll, expr, ctx);
    for (int i = 0; i < 8 && status == NDICE_OK; i++) {
        ndice_rows *answer = NULL;
        ndice_ctx_set_check(ctx, i == 0);
        status = ndice_roll_rows(&answer, roll, query, ctx);
        ndice_rows_free(answer);
    }
    if (status == NDICE_OK)
        status = ndice_roll_dist(&dist, roll, ctx);
    ndice_roll_free(roll);
    ndice_query_free(query);
    return status;
}

static ndice_status judging(const job *asked, const ndice_expr *expr, ndice_ctx *ctx)
{
    (void)asked;
    const double values[] = {0.25, 0.4, 0.25};
    ndice_judge *judge = ndice_judge_new();
    bool passed = false;
    char *text = NULL;
    ndice_status status =
        judge ? ndice_judge_array(&passed, judge, expr, NDICE_QUANTITY_PMF, values, 3, ctx)
              : NDICE_ERROR_MEMORY;
    if (status == NDICE_OK)
        status = ndice_format_worst_error(&text, judge, NDICE_MEASURE_ULPS);
    ndice_text_free(text);
    ndice_judge_free(judge);
    return status;
}

static ndice_status building(const job *asked, const ndice_expr *expr, ndice_ctx *ctx)
{
    (void)asked;
    const int64_t faces[] = {3, 1, 3};
    mpz_t weights[3];
    for (size_t i = 0; i < 3; i++)
        mpz_init_set_ui(weights[i], i + 1);
    ndice_expr *die = NULL;
    ndice_expr *sum = NULL;
    char *text = NULL;
    ndice_status status = ndice_expr_from_weights(&die, 2, faces, weights, 3, ctx);
    if (status == NDICE_OK)
        status = ndice_expr_subtract(&sum, expr, die, ctx);
    for (int i = 0; i < 5 && status == NDICE_OK; i++) {
        ndice_expr *shorter = sum;
        status = i < 4 ? ndice_expr_add(&sum, shorter, die, ctx)
                       : ndice_expr_sum(&sum, (ndice_expr *[]){shorter, die}, 2, ctx);
        ndice_expr_free(shorter);
    }
    if (status == NDICE_OK)
        status = ndice_format_expr(&text, sum);
    ndice_text_free(text);
    ndice_expr_free(sum);
    ndice_expr_free(die);
    mpz_clears(weights[0], weights[1], weights[2], NULL);
    return status;
}

#define ALL_ROWS .from = INT64_MIN, .to = INT64_MAX

static const job jobs[] = {
    {"2d{0:0.5,3..4:1/3,1:f64(0.1)}-binom(2,0.3)+dF", .run = whole_table,
     .method = NDICE_METHOD_ENUMERATE},
    {"9d{1,2,2,7}+3d{2:2,4:2}", .run = whole_table, .method = NDICE_METHOD_CONVOLVE},
    {"5d{0,1,1000000000}+2d{0,7000000}", .run = whole_table},
    {"300d{1,2,2}+200d{1,1,4}", .run = whole_table, .method = NDICE_METHOD_CONVOLVE},
    {"20d6+9d{1,2,2}", .run = whole_table, .method = NDICE_METHOD_RECURRENCE},
    {"3000d6", .run = whole_table, .threads = 3},
    {"2d6+d8", .run = whole_table, .method = NDICE_METHOD_CLOSED_FORM},
    {"4d6ro1kh3+[2d6,d8]dh1dl1+explode(d4,2)+3d10cs>=8", .run = whole_table},
    {"let(r=d3,if(r>1,(r)d4,abs(d4-d2)*d3//d2))+sum(i=1..2,d{0,i}+d(i))+(d2)d3kh1",
     .run = whole_table},
    {"let(n=d2,a=[2d3,draw(2,d3)]dl1,b=2d2,n+sum(i=1..2,a[i]>b[i])+a cs(b[1])+largest_set(a))",
     .run = whole_table},
    {"largest_set(4d3)+longest_straight(3d4)", .run = whole_table},
    {"max(2d6!,min(d4,d8))+2d4!!kh1+2d6!cs>=5", .run = rows, .column = NDICE_COLUMN_FRACTION,
     ALL_ROWS},
    {"200d6", .run = rows, .method = NDICE_METHOD_RECURRENCE, .column = NDICE_COLUMN_FRACTION,
     .from = 690, .to = 700},
    {"3000d6", .run = rows, .column = NDICE_COLUMN_COUNT, .from = 17900, .to = 17950},
    {"2500d6", .run = rows, .column = NDICE_COLUMN_COUNT, ALL_ROWS, .threads = 3},
    {"500d6", .run = event, .method = NDICE_METHOD_CLOSED_FORM, .column = NDICE_COLUMN_FRACTION,
     .from = 1700, .to = 1800},
    {"50d{1,2,2,5}", .run = event, .method = NDICE_METHOD_RECURRENCE, .column = NDICE_COLUMN_LOG,
     .from = 55, .to = 245},
    {"1000000d6", .run = event, .column = NDICE_COLUMN_SCI, .from = 3499000, .to = 3502000},
    {"hypergeom(1e9,4e8,1e8)", .run = event, .column = NDICE_COLUMN_SCI, .from = 40010000,
     .to = 40020000},
    {"nbinom(1e6,0.7)", .run = rows, .column = NDICE_COLUMN_SCI, .from = 420000, .to = 420009},
    {"nbinom(3,1/3)+3", .run = rows, .column = NDICE_COLUMN_FRACTION, ALL_ROWS},
    {"hypergeom(52,13,5)", .run = statistics},
    {"3d6!+(d3)d{1,2,2}", .run = statistics},
    {"9d{1,2,2,5}+4d6kh3", .run = statistics},
    {"while(a=d2,b=0,a>0 and a<3,(a+dF,1-b),a+b)+let(n=d2,steps(x=n,x>0,x-d2))",
     .run = whole_table},
    {"steps(x=0,x<2,d3-1)", .run = statistics},
    {"20d6", .run = prepared, .from = 30, .to = 90},
    {"d6!", .run = prepared, .from = 30, .to = 90},
    {"900d6+d8", .run = rows, .column = NDICE_COLUMN_COUNT, ALL_ROWS, .modulus = 4 * 998244353UL},
    {"3000d6", .run = event, .method = NDICE_METHOD_CONVOLVE, .column = NDICE_COLUMN_COUNT,
     .from = 3500, .to = 4000, .modulus = 1000003},
    {"(1e12d6+2d4kh)%5", .run = rows, .column = NDICE_COLUMN_COUNT, ALL_ROWS, .modulus = 10007},
    {"(20d6+d3!+(d2)d4!>=3)%d{-2,5}", .run = whole_table},
    {"2d2", .run = judging},
    {"d6>=d4", .run = building},
};

static ndice_status attempt(const job *asked)
{
    ndice_ctx *ctx = ndice_ctx_new();
    if (!ctx)
        return NDICE_ERROR_MEMORY;
    ndice_expr *expr = NULL;
    ndice_status status = ndice_ctx_set_method(ctx, asked->method);
    if (status == NDICE_OK && asked->threads > 0)
        status = ndice_ctx_set_threads(ctx, asked->threads);
    if (status == NDICE_OK)
        status = ndice_expr_parse(&expr, asked->text, ctx);
    if (status == NDICE_OK)
        status = asked->run(asked, expr, ctx);
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
    mpfr_free_cache();
    return status;
}

START_TEST(each_failure_gives_a_status_and_no_leak)
{
    mp_set_memory_functions(gmp_allocate, gmp_reallocate, gmp_release);
    long failures = 0;
    for (bool failed = true; failed; failures += failed) {
        const long before = live_blocks;
        until_failure = failures;
        const ndice_status status = attempt(&jobs[_i]);
        failed = until_failure < 0;
        until_failure = -1;
        const long leaked = live_blocks - before;
        /* Threads that cannot be started leave their share to the others. */
        const bool right = status == (failed ? NDICE_ERROR_MEMORY : NDICE_OK) ||
                           (status == NDICE_OK && jobs[_i].threads > 1);
        ck_assert_msg(right && leaked == 0, "%s: allocation %ld gave '%s' and leaked %ld",
                      jobs[_i].text, failures, ndice_status_text(status), leaked);
    }
    ck_assert_int_gt(failures, 5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_failure_gives_a_status_and_no_leak, 0,
                        sizeof jobs / sizeof *jobs);
}
