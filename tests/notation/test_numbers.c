#include <stdio.h>
#include <string.h>

#include "base/integers.h"
#include "support/harness.h"

static const char *const values[][2] = {
    {"3", "3"},
    {" -2 / 6 ", "-1/3"},
    {"+0.250", "1/4"},
    {".5", "1/2"},
    {"010", "10"},
    {"1_000.5", "2001/2"},
    {"12.5E-3", "1/80"},
    {"1.5e3", "1500"},
    {"0e999999999999999999999999", "0"},
    {"0.5/1.5", "1/3"},
    {"0x1.8p-3", "3/16"},
    {"0XfE", "254"},
    {"f64(0.1)", "3602879701896397/36028797018963968"},
    {"-F32( 0.1 )", "-13421773/134217728"},
    {"f32(-1/3)", "-11184811/33554432"},
    {"f64(9007199254740993)", "9007199254740992"},
    {"f64(1e-400)", "0"},
};

static const struct {
    const char *text;
    ndice_status status;
    size_t offset;
} faults[] = {
    {"", NDICE_ERROR_INPUT, 0},
    {".", NDICE_ERROR_INPUT, 0},
    {"--1", NDICE_ERROR_INPUT, 1},
    {"1 2", NDICE_ERROR_INPUT, 2},
    {"1_", NDICE_ERROR_INPUT, 1},
    {"1e", NDICE_ERROR_INPUT, 2},
    {"0x", NDICE_ERROR_INPUT, 2},
    {"1/0", NDICE_ERROR_INPUT, 2},
    {"nan", NDICE_ERROR_INPUT, 0},
    {"f64(1", NDICE_ERROR_INPUT, 5},
    {"f64(f64(1))", NDICE_ERROR_INPUT, 4},
    {"f64(1e309)", NDICE_ERROR_INPUT, 4},
    {"f32(1e39)", NDICE_ERROR_INPUT, 4},
    {"1e10000000", NDICE_ERROR_LIMIT, 0},
    {"1e-10000000", NDICE_ERROR_LIMIT, 0},
    {"1e-999999999999", NDICE_ERROR_LIMIT, 0},
    {"0x1p99999999999999999999999", NDICE_ERROR_LIMIT, 0},
};

START_TEST(numbers_are_read_exactly)
{
    mpq_t value;
    mpq_init(value);
    ASSERT_OK(ndice_number_parse(value, values[_i][0], NULL));
    char text[64];
    gmp_snprintf(text, sizeof text, "%Qd", value);
    ck_assert_str_eq(text, values[_i][1]);
    mpq_clear(value);
}
END_TEST

START_TEST(faults_have_a_place_and_leave_the_value)
{
    ndice_ctx *ctx = ndice_ctx_new();
    mpq_t value;
    mpq_init(value);
    mpq_set_ui(value, 7, 1);
    ck_assert_int_eq(ndice_number_parse(value, faults[_i].text, ctx), faults[_i].status);
    ck_assert_uint_eq(ndice_ctx_error_offset(ctx), faults[_i].offset);
    ck_assert_int_eq(mpq_cmp_ui(value, 7, 1), 0);
    mpq_clear(value);
    ndice_ctx_free(ctx);
}
END_TEST

START_TEST(doubles_printed_by_the_c_library_read_back)
{
    mpq_t value;
    mpq_t expected;
    mpq_inits(value, expected, NULL);
    for (int trial = 0; trial < trials(2000); trial++) {
        const uint64_t finite_bits = random_bits() % (UINT64_C(0x7FF) << 52);
        double number;
        memcpy(&number, &finite_bits, sizeof number);
        char text[64];
        (void)snprintf(text, sizeof text, trial % 2 ? "%a" : "f64(%.17g)", number);
        ASSERT_OK(ndice_number_parse(value, text, NULL));
        mpq_set_d(expected, number);
        ck_assert_msg(mpq_equal(value, expected), "%s", text);
    }
    mpq_clears(value, expected, NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, numbers_are_read_exactly, 0, ND_LENGTH(values));
    tcase_add_loop_test(tests, faults_have_a_place_and_leave_the_value, 0, ND_LENGTH(faults));
    tcase_add_test(tests, doubles_printed_by_the_c_library_read_back);
}
