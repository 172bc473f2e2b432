/* The meter of a running job, and what its callback sees. */
#include "support/harness.h"

#include <mpfr.h>
#include <string.h>

#include "base/workers.h"

static ndice_ctx *ctx;

enum {
    TASKS = 64,
    STEPS = 125
};

static ndice_status take_steps(size_t index, void *data, nd_progress *progress)
{
    const double *extra = data;
    for (int step = 0; step < STEPS; step++)
        ND_TRY(nd_progress_add(progress, 250000.5));
    return nd_progress_add(progress, index == 7 ? *extra : 0);
}

/* The tasks count exactly two seconds, which is as far as a limit of one lets a job run. */
START_TEST(the_work_limit_is_the_same_on_any_threads)
{
    double extra = 0;
    ndice_ctx_set_max_work(ctx, 1);
    nd_progress within = {.ctx = ctx, .threads = (unsigned)_i};
    ASSERT_OK(nd_for_each(TASKS, take_steps, &extra, &within));
    ck_assert(nd_work_done(&within) == 2e9);
    extra = 1;
    nd_progress past = {.ctx = ctx, .threads = (unsigned)_i};
    ck_assert_int_eq(nd_for_each(TASKS, take_steps, &extra, &past), NDICE_ERROR_LIMIT);
    ck_assert_ptr_nonnull(strstr(ndice_ctx_error(ctx), "work"));
}
END_TEST

START_TEST(a_step_is_admitted_beside_what_went_before)
{
    ndice_ctx_set_max_work(ctx, 1);
    ndice_ctx_set_max_memory(ctx, 1000);
    nd_progress progress = {.ctx = ctx};
    const nd_cost step = {9e8, 600};
    ASSERT_OK(nd_admit_step(&progress, step));
    nd_hold_bytes(&progress, 600);
    ck_assert_int_eq(nd_admit_step(&progress, step), NDICE_ERROR_LIMIT);
    nd_release_bytes(&progress, 600);
    ck_assert(nd_step_fits(&progress, step));
    ASSERT_OK(nd_progress_add(&progress, 1.5e9));
    ck_assert_int_eq(nd_admit_step(&progress, step), NDICE_ERROR_LIMIT);
    nd_progress_restart(&progress);
    ASSERT_OK(nd_admit_step(&progress, step));
}
END_TEST

typedef struct {
    int calls;
    double share;
} history;

enum {
    HOST_EXPONENT = 1000,
    ENOUGH_CALLS = 200
};

static bool watch(double done, void *data)
{
    history *seen = data;
    ck_assert(done >= seen->share && done <= 1);
    ck_assert_int_eq(mpfr_get_emax(), HOST_EXPONENT);
    ck_assert_int_eq(mpfr_get_emin(), -HOST_EXPONENT);
    seen->share = done;
    return ++seen->calls < ENOUGH_CALLS;
}

static const char *const watched[] = {"1000000d{0,1,1000}", "1000000000d{1,2,2,9}", "900d6kh450"};

START_TEST(the_callback_sees_a_rising_share_and_its_own_mpfr)
{
    history seen = {0};
    ndice_expr *expr = NULL;
    ndice_stats *stats = NULL;
    int64_t quantile = 0;
    mpq_t level;
    mpq_init(level);
    const mpfr_exp_t range[] = {mpfr_get_emin(), mpfr_get_emax()};
    ck_assert(mpfr_set_emin(-HOST_EXPONENT) == 0 && mpfr_set_emax(HOST_EXPONENT) == 0);
    ndice_ctx_set_progress(ctx, watch, &seen);
    ASSERT_OK(ndice_expr_parse(&expr, watched[_i], ctx));
    ASSERT_OK(ndice_stats_new(&stats, expr, ctx));
    for (unsigned long tenths = 1; tenths < 10 && seen.calls < ENOUGH_CALLS; tenths += 2) {
        mpq_set_ui(level, tenths, 11);
        const ndice_status status = ndice_stats_quantile(&quantile, stats, level);
        ck_assert_int_eq(status, seen.calls < ENOUGH_CALLS ? NDICE_OK : NDICE_ERROR_CANCELLED);
    }
    ck_assert_int_gt(seen.calls, 0);
    ck_assert_int_le(seen.calls, ENOUGH_CALLS);
    ck_assert_int_eq(mpfr_get_emax(), HOST_EXPONENT);
    ck_assert(mpfr_set_emin(range[0]) == 0 && mpfr_set_emax(range[1]) == 0);
    ndice_stats_free(stats);
    ndice_expr_free(expr);
    mpq_clear(level);
}
END_TEST

static atomic_long live_blocks;
static void *(*gmp_allocate)(size_t);
static void (*gmp_release)(void *, size_t);

static void *counting_allocate(size_t size)
{
    live_blocks++;
    return gmp_allocate(size);
}

static void counting_release(void *block, size_t size)
{
    live_blocks--;
    gmp_release(block, size);
}

static void *take_a_logarithm(void *status)
{
    char *text = NULL;
    mpq_t value;
    mpq_init(value);
    mpq_set_ui(value, 1, 6);
    *(ndice_status *)status = ndice_format_log(&text, value, 500, NDICE_ROUND_EVEN);
    ndice_text_free(text);
    mpq_clear(value);
    return NULL;
}

START_TEST(a_callers_thread_leaves_no_mpfr_cache)
{
    mp_get_memory_functions(&gmp_allocate, NULL, &gmp_release);
    mp_set_memory_functions(counting_allocate, NULL, counting_release);
    ndice_status status = NDICE_ERROR_INPUT;
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, take_a_logarithm, &status), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    mp_set_memory_functions(NULL, NULL, NULL);
    ASSERT_OK(status);
    ck_assert_int_eq(live_blocks, 0);
}
END_TEST

static void set_up(void)
{
    ctx = ndice_ctx_new();
}

static void tear_down(void)
{
    ndice_ctx_free(ctx);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, the_work_limit_is_the_same_on_any_threads, 1, 5);
    tcase_add_test(tests, a_step_is_admitted_beside_what_went_before);
    tcase_add_loop_test(tests, the_callback_sees_a_rising_share_and_its_own_mpfr, 0,
                        sizeof watched / sizeof *watched);
    tcase_add_test(tests, a_callers_thread_leaves_no_mpfr_cache);
}
