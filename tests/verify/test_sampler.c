/* The test of a sampler: that its chance of a false alarm is as promised, and what it catches. */
#include <stdlib.h>
#include <string.h>

#include "oracle/binomial.h"
#include "support/harness.h"

static char last_report[2048];

static bool passes(const char *text, const char *false_alarm, const int64_t *outcomes,
                   const uint64_t *times, size_t count)
{
    ndice_expr *expr = NULL;
    ndice_roll *roll = NULL;
    ndice_report *report = NULL;
    char *said = NULL;
    ndice_verifier *verifier = ndice_verifier_new();
    ASSERT_OK(ndice_expr_parse(&expr, text, NULL));
    ASSERT_OK(ndice_roll_new(&roll, expr, NULL));
    if (false_alarm)
        ASSERT_OK(ndice_verifier_set(verifier, "false-alarm", false_alarm, NULL));
    ASSERT_OK(ndice_verify_samples(&report, verifier, roll, outcomes, times, count, NULL));
    ASSERT_OK(ndice_format_report(&said, report, NDICE_REPORT_TEXT));
    strncpy(last_report, said, sizeof last_report - 1);
    const bool passed = ndice_report_passed(report);
    ndice_text_free(said);
    ndice_report_free(report);
    ndice_verifier_free(verifier);
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    return passed;
}

static bool sampler_passes(const char *text, int64_t (*draw)(void), size_t count)
{
    int64_t *samples = calloc(count, sizeof *samples);
    ck_assert_ptr_nonnull(samples);
    for (size_t i = 0; i < count; i++)
        samples[i] = draw();
    const bool passed = passes(text, NULL, samples, NULL, count);
    free(samples);
    return passed;
}

/* The chance of from..to hits in n trials of chance a / 2^bits, term by term. */
static void binomial_range(mpq_t out, uint64_t n, uint64_t from, uint64_t to, uint64_t a,
                           unsigned bits)
{
    mpz_t term;
    mpz_t power;
    mpz_inits(term, power, NULL);
    mpq_set_ui(out, 0, 1);
    for (uint64_t k = from; k <= to; k++) {
        mpz_bin_uiui(term, n, k);
        mpz_ui_pow_ui(power, a, k);
        mpz_mul(term, term, power);
        mpz_ui_pow_ui(power, (UINT64_C(1) << bits) - a, n - k);
        mpz_addmul(mpq_numref(out), term, power);
    }
    mpq_div_2exp(out, out, bits * n);
    mpz_clears(term, power, NULL);
}

START_TEST(rejected_tails_are_within_the_level_and_near_it)
{
    mpq_t level;
    mpq_t tail;
    mpq_inits(level, tail, NULL);
    nd_interval chance;
    nd_interval_init(&chance);
    for (int trial = 0; trial < trials(150); trial++) {
        const uint64_t n = (uint64_t)random_between(1, 300);
        const unsigned bits = (unsigned)random_between(1, 20);
        const uint64_t a = (uint64_t)random_between(1, (INT64_C(1) << bits) - 1);
        mpz_set_ui(chance.low, a);
        mpz_set_ui(chance.high, a);
        chance.exponent = -(int64_t)bits;
        mpq_set_ui(level, 1, UINT64_C(1) << random_between(6, 40));
        const nd_binomial_test test = {n, &chance, level, false};
        const uint64_t least = nd_binomial_last_passing(&test, false);
        const uint64_t most = nd_binomial_last_passing(&test, true);
        binomial_range(tail, n, most + 1, n, a, bits);
        ck_assert_int_le(mpq_cmp(tail, level), 0);
        if (least > 0) {
            binomial_range(tail, n, 0, least - 1, a, bits);
            ck_assert_int_le(mpq_cmp(tail, level), 0);
        }
        mpq_div_2exp(level, level, 1);
        binomial_range(tail, n, most, n, a, bits);
        ck_assert_int_gt(mpq_cmp(tail, level), 0);
        binomial_range(tail, n, 0, least, a, bits);
        ck_assert_int_gt(mpq_cmp(tail, level), 0);
    }
    nd_interval_clear(&chance);
    mpq_clears(level, tail, NULL);
}
END_TEST

/* Every histogram of a die with three faces, weighed by its multinomial chance. */
START_TEST(false_alarms_add_up_to_less_than_promised)
{
    static const uint64_t sizes[] = {1, 2, 7, 24};
    const uint64_t n = sizes[_i];
    double failing = 0;
    double first = 1; /* C(n, a) */
    for (uint64_t a = 0; a <= n; a++) {
        double second = 1; /* C(n - a, b) */
        for (uint64_t b = 0; a + b <= n; b++) {
            const uint64_t times[] = {a, b, n - a - b};
            double chance = first * second;
            for (uint64_t i = 0; i < n; i++)
                chance *= i < a ? 0.01 : i < a + b ? 0.29 : 0.7;
            if (!passes("d{0:1,1:29,5:70}", "0.2", (const int64_t[]){0, 1, 5}, times, 3))
                failing += chance;
            second = second * (double)(n - a - b) / (double)(b + 1);
        }
        first = first * (double)(n - a) / (double)(a + 1);
    }
    ck_assert_double_le(failing, 0.2);
    ck_assert_double_gt(failing, 0.001);
}
END_TEST

static int64_t three_dice(void)
{
    return random_between(1, 6) + random_between(1, 6) + random_between(1, 6);
}

static int64_t exploding_die(void)
{
    int64_t sum = 0;
    do
        sum += random_between(1, 6);
    while (sum % 6 == 0);
    return sum;
}

static int64_t vast_die(void)
{
    return random_between(1, 1000000000);
}

static int64_t vast_die_from_31_bits(void)
{
    return random_between(0, INT32_MAX) % 1000000000 + 1;
}

static int64_t vast_die_from_15_bits(void)
{
    return random_between(0, 32767) * 30517 + 1;
}

START_TEST(right_samplers_pass)
{
    for (size_t count = 1; count <= 100000; count *= 10) {
        ck_assert_msg(sampler_passes("3d6", three_dice, count), "%s", last_report);
        ck_assert_msg(sampler_passes("d6!", exploding_die, count), "%s", last_report);
        ck_assert_msg(sampler_passes("d1000000000", vast_die, count), "%s", last_report);
    }
    const uint64_t half = UINT64_C(1) << 61;
    ck_assert(passes("d2", NULL, (const int64_t[]){1, 2},
                     (const uint64_t[]){half + (1U << 31), half - (1U << 31)}, 2));
    ck_assert(passes("(4)", NULL, (const int64_t[]){4, 4}, NULL, 2));
}
END_TEST

static int64_t next_of_3_to_18(void)
{
    static int64_t turn;
    return 3 + turn++ % 16;
}

START_TEST(wrong_samplers_fail)
{
    ck_assert(!sampler_passes("3d6", next_of_3_to_18, 300));
    ck_assert(!sampler_passes("4d6kh3", three_dice, 1000));
    ck_assert(!sampler_passes("d1000000000", vast_die_from_31_bits, 100000));
    ck_assert(!sampler_passes("d1000000000", vast_die_from_15_bits, 100000));
    /* A byte modulo 6: four faces have 43 of the 256 values, and two have 42. */
    ck_assert(!passes("d6", NULL, (const int64_t[]){1, 2, 3, 4, 5, 6},
                      (const uint64_t[]){503906, 503906, 503906, 503906, 492188, 492188}, 6));
    const uint64_t half = UINT64_C(1) << 61;
    const uint64_t excess = UINT64_C(1) << 33;
    ck_assert(!passes("d2", NULL, (const int64_t[]){1, 2},
                      (const uint64_t[]){half + excess, half - excess}, 2));
}
END_TEST

START_TEST(one_missing_face_of_many_is_named)
{
    enum {
        FACES = 40000
    };
    static int64_t faces[FACES];
    static uint64_t times[FACES];
    for (size_t i = 0; i < FACES; i++) {
        faces[i] = (int64_t)i + 1;
        times[i] = 40;
    }
    ck_assert(passes("d40000", NULL, faces, times, FACES));
    times[33332] = 0;
    ck_assert(!passes("d40000", NULL, faces, times, FACES));
    ck_assert_ptr_nonnull(strstr(last_report, "outcome 33333: seen 0, expected 39.999,"));
}
END_TEST

START_TEST(one_bad_sample_is_enough)
{
    ck_assert(!passes("d6!", NULL, (const int64_t[]){1, 6, 7}, NULL, 3));
    ck_assert_ptr_nonnull(strstr(last_report, "outcome 6 is impossible"));
    ck_assert(!passes("3d6", NULL, (const int64_t[]){10, 19}, NULL, 2));
    ck_assert_ptr_nonnull(strstr(last_report, "outcome 19 is impossible"));
    ck_assert(!passes("1000d6", NULL, (const int64_t[]){3500, 1000, 3480}, NULL, 3));
    ck_assert(!passes("d6!", NULL, (const int64_t[]){1, 2, INT64_C(6000000000000001)}, NULL, 3));
    ck_assert(!passes("d6", NULL, NULL, NULL, 0));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, rejected_tails_are_within_the_level_and_near_it);
    tcase_add_loop_test(tests, false_alarms_add_up_to_less_than_promised, 0, 4);
    tcase_add_test(tests, right_samplers_pass);
    tcase_add_test(tests, wrong_samplers_fail);
    tcase_add_test(tests, one_missing_face_of_many_is_named);
    tcase_add_test(tests, one_bad_sample_is_enough);
}
