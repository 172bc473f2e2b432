/* Verifying arrays of arguments and values through the public calls. */
#include <math.h>
#include <string.h>

#include "support/harness.h"

static ndice_verifier *verifier;
static char last_report[2048];

static void set_up(void)
{
    verifier = ndice_verifier_new();
    ck_assert_ptr_nonnull(verifier);
}

static void tear_down(void)
{
    ndice_verifier_free(verifier);
}

static void choose(const char *name, const char *value)
{
    ASSERT_OK(ndice_verifier_set(verifier, name, value, NULL));
}

static bool typed_passes(const char *text, const void *x, ndice_element x_type, const void *values,
                         ndice_element type, size_t count)
{
    ndice_expr *expr = NULL;
    ndice_roll *roll = NULL;
    ndice_report *report = NULL;
    char *said = NULL;
    ASSERT_OK(ndice_expr_parse(&expr, text, NULL));
    ASSERT_OK(ndice_roll_new(&roll, expr, NULL));
    ASSERT_OK(ndice_verify_arrays(&report, verifier, roll, x, x_type, values, type, count, NULL));
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    ASSERT_OK(ndice_format_report(&said, report, NDICE_REPORT_TEXT));
    strncpy(last_report, said, sizeof last_report - 1);
    const bool passed = ndice_report_passed(report);
    ndice_text_free(said);
    ndice_report_free(report);
    return passed;
}

static bool passes(const char *text, const double *x, const double *values, size_t count)
{
    return typed_passes(text, x, NDICE_ELEMENT_DOUBLE, values, NDICE_ELEMENT_DOUBLE, count);
}

/* Of the better of two dice, less 3, by looking at all 36 rolls. */
static double chance_at(int quantity, double x)
{
    int ways = 0;
    for (int roll = 0; roll < 36; roll++) {
        const double outcome = fmax(roll % 6, floor(roll / 6.0)) - 2;
        const bool holds[] = {outcome == x, outcome <= x, outcome > x, outcome >= x};
        ways += holds[quantity];
    }
    return isnan(x) ? x : ways / 36.0;
}

START_TEST(arguments_come_in_any_order_and_one_wrong_value_fails)
{
    enum {
        COUNT = 30
    };
    static const char *const quantities[] = {"pmf", "cdf", "sf", "at-least"};
    static const double odd[] = {INFINITY, -INFINITY, NAN, 1e300, -1e300, 5e-324, -5e-324};
    const bool is_log = _i >= 4;
    choose("quantity", quantities[_i % 4]);
    choose("as", is_log ? "log" : "probability");
    for (int trial = 0; trial < trials(10); trial++) {
        double x[COUNT];
        double values[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            x[i] = random_bits() % 5 ? (double)random_between(-8, 8) / 2 : odd[random_bits() % 7];
            values[i] = is_log ? log(chance_at(_i % 4, x[i])) : chance_at(_i % 4, x[i]);
        }
        ck_assert_msg(passes("2d6kh1-3", x, values, COUNT), "%s", last_report);
        const size_t spoilt = random_bits() % COUNT;
        values[spoilt] = isfinite(values[spoilt]) ? values[spoilt] + 1e-7 : 0.5;
        ck_assert(!passes("2d6kh1-3", x, values, COUNT));
        ck_assert_ptr_nonnull(strstr(last_report, "1 of 30 values wrong"));
    }
}
END_TEST

START_TEST(an_array_has_its_own_type_and_no_slack)
{
    const float narrow[] = {1.0F / 3, 1.0F / 3, 1.0F / 3};
    const double widened[] = {narrow[0], narrow[1], narrow[2]};
    ck_assert(typed_passes("d3", NULL, NDICE_ELEMENT_DOUBLE, narrow, NDICE_ELEMENT_FLOAT, 3));
    ck_assert(!passes("d3", NULL, widened, 3));
    ck_assert_ptr_nonnull(strstr(last_report, "single precision"));
    ck_assert(!passes("d3", NULL, (const double[]){0.33333, 0.33333, 0.33333}, 3));
    ck_assert_ptr_null(strstr(last_report, "single precision"));
    ck_assert(!passes("2d2", NULL, (const double[]){1, 2, 1}, 3));
    ck_assert(!passes("2d2", NULL, (const double[]){0.25, 0.5}, 2));
    ck_assert(!passes("2d2", widened, widened, 0));
    const int64_t beyond_doubles[] = {INT64_C(9007199254740993), INT64_C(9007199254740992)};
    ck_assert(typed_passes("d{0,9007199254740993}", beyond_doubles, NDICE_ELEMENT_INT64,
                           (const double[]){0.5, 0}, NDICE_ELEMENT_DOUBLE, 2));
}
END_TEST

/* The floats nearest to thirds and to fifths lie on both sides of them. */
START_TEST(a_quantile_may_be_that_of_any_chance_with_the_same_float)
{
    const bool upper = _i == 1;
    choose("quantity", upper ? "upper-quantile" : "quantile");
    for (int k = 1; k < 15; k++) {
        const double level = (upper ? 15 - k : k) / 15.0;
        const float narrow = (float)level;
        for (int64_t got = 2 * k - 2; got <= 2 * k + 4; got++) {
            const bool is_right = got == 2 * k || got == 2 * k + 2;
            const double value = (double)got;
            ck_assert_int_eq(passes("2*d15", &level, &value, 1), is_right);
            ck_assert_int_eq(
                typed_passes("2*d15", &narrow, NDICE_ELEMENT_FLOAT, &got, NDICE_ELEMENT_INT64, 1),
                is_right);
        }
        const double past = nextafter(level, upper ? 0 : 1);
        ck_assert(!passes("2*d15", &past, (const double[]){2 * k}, 1));
        const double short_of = nextafter(level, upper ? 1 : 0);
        ck_assert(!passes("2*d15", &short_of, (const double[]){2 * k + 2}, 1));
    }
    ck_assert(passes("3d6", (const double[]){0.5}, (const double[]){10}, 1));
    ck_assert(!passes("3d6", (const double[]){0.5}, (const double[]){11}, 1));
    const double ends[] = {upper ? 1 : 0, upper ? 0 : 1, 1.5, NAN};
    ck_assert(passes("d6!", ends, (const double[]){1, INFINITY, NAN, NAN}, 4));
    ck_assert(!passes("d6!", ends, (const double[]){0}, 1));
    ck_assert(!passes("d6!", ends + 1, (const double[]){7}, 1));
    ck_assert(!passes("d6", ends + 1, (const double[]){INFINITY}, 1));
    ck_assert(!passes("d6", ends + 2, (const double[]){6}, 1));
}
END_TEST

START_TEST(bad_options_are_refused)
{
    static const char *const options[][2] = {
        {"quantity", "pdf"}, {"rel", "-1"},  {"rel", NULL},      {"false-alarm", "1"},
        {"table", "0"},      {"column", ""}, {"partial", "yes"}, {"sweep", "1..2"},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        ck_assert_int_eq(ndice_verifier_set(verifier, options[i][0], options[i][1], NULL),
                         NDICE_ERROR_INPUT);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, arguments_come_in_any_order_and_one_wrong_value_fails, 0, 8);
    tcase_add_test(tests, an_array_has_its_own_type_and_no_slack);
    tcase_add_loop_test(tests, a_quantile_may_be_that_of_any_chance_with_the_same_float, 0, 2);
    tcase_add_test(tests, bad_options_are_refused);
}
