/* The public calls that write or round a rational. */
#include "support/harness.h"

#include <fenv.h>
#include <stdlib.h>

#include "base/integers.h"
#include "reference/spelling.h"

#define EVEN NDICE_ROUND_EVEN
#define HALF_UP NDICE_ROUND_HALF_UP
#define DOWN NDICE_ROUND_DOWN
#define UP NDICE_ROUND_UP

static mpq_t value;

static ndice_status format(char **text, ndice_column column, size_t digits, ndice_rounding rule)
{
    switch (column) {
    case NDICE_COLUMN_DECIMAL:
        return ndice_format_decimal(text, value, digits, rule);
    case NDICE_COLUMN_SCI:
        return ndice_format_sci(text, value, digits, rule);
    case NDICE_COLUMN_DOUBLE:
        return ndice_format_double(text, value, rule);
    case NDICE_COLUMN_FLOAT:
        return ndice_format_float(text, value, rule);
    case NDICE_COLUMN_HEX:
        return ndice_format_hex(text, value, rule);
    default:
        return ndice_format_fraction(text, value);
    }
}

static void assert_text(ndice_column column, size_t digits, ndice_rounding rule, const char *wanted)
{
    char *text = NULL;
    ASSERT_OK(format(&text, column, digits, rule));
    ck_assert_str_eq(text, wanted);
    ndice_text_free(text);
}

static void assert_column(ndice_column column, size_t digits)
{
    for (ndice_rounding rule = EVEN; rule <= UP; rule++) {
        char *wanted = reference_text(value, column, digits, rule);
        assert_text(column, digits, rule, wanted);
        free(wanted);
    }
}

static void assert_binary(void)
{
    for (ndice_column column = NDICE_COLUMN_DOUBLE; column <= NDICE_COLUMN_HEX; column++)
        assert_column(column, 0);
    for (ndice_rounding rule = EVEN; rule <= UP; rule++) {
        const double wanted_wide = reference_binary(value, false, rule);
        const float wanted_narrow = (float)reference_binary(value, true, rule);
        double wide = 0;
        float narrow = 0;
        ASSERT_OK(ndice_round_double(&wide, value, rule));
        ASSERT_OK(ndice_round_float(&narrow, value, rule));
        ck_assert_mem_eq(&wide, &wanted_wide, sizeof wide);
        ck_assert_mem_eq(&narrow, &wanted_narrow, sizeof narrow);
    }
}

static const struct {
    const char *fraction;
    unsigned long base; /* the value is the fraction times base^exponent */
    long exponent;
    ndice_column column;
    ndice_rounding rule;
    size_t digits;
    const char *text;
} spellings[] = {
    {"5/36", 1, 0, NDICE_COLUMN_FRACTION, EVEN, 0, "5/36"},
    {"-7", 1, 0, NDICE_COLUMN_FRACTION, EVEN, 0, "-7"},
    {"0", 1, 0, NDICE_COLUMN_FRACTION, EVEN, 0, "0"},
    {"5/36", 1, 0, NDICE_COLUMN_DECIMAL, EVEN, 5, "0.13889"},
    {"1/8", 1, 0, NDICE_COLUMN_DECIMAL, EVEN, 2, "0.12"},
    {"-1/8", 1, 0, NDICE_COLUMN_DECIMAL, HALF_UP, 2, "-0.13"},
    {"5/2", 1, 0, NDICE_COLUMN_DECIMAL, EVEN, 0, "2"},
    {"-1", 6, -50, NDICE_COLUMN_DECIMAL, UP, 3, "0.000"},
    {"-1", 6, -50, NDICE_COLUMN_DECIMAL, DOWN, 3, "-0.001"},
    {"5/36", 1, 0, NDICE_COLUMN_SCI, EVEN, 5, "1.3889e-01"},
    {"5/36", 1, 0, NDICE_COLUMN_SCI, EVEN, 1, "1e-01"},
    {"1", 6, -1000, NDICE_COLUMN_SCI, EVEN, 5, "7.0591e-779"},
    {"0", 1, 0, NDICE_COLUMN_SCI, UP, 5, "0.0000e+00"},
    {"999995", 1, 0, NDICE_COLUMN_SCI, EVEN, 5, "1.0000e+06"},
    {"5/36", 1, 0, NDICE_COLUMN_DOUBLE, EVEN, 0, "0.1388888888888889"},
    {"0", 1, 0, NDICE_COLUMN_DOUBLE, DOWN, 0, "0"},
    {"1", 1, 0, NDICE_COLUMN_DOUBLE, EVEN, 0, "1"},
    {"1", 10, -4, NDICE_COLUMN_DOUBLE, EVEN, 0, "0.0001"},
    {"1", 10, -5, NDICE_COLUMN_DOUBLE, EVEN, 0, "1e-05"},
    {"1", 10, 15, NDICE_COLUMN_DOUBLE, EVEN, 0, "1000000000000000"},
    {"1", 10, 16, NDICE_COLUMN_DOUBLE, EVEN, 0, "1e+16"},
    {"1", 10, 23, NDICE_COLUMN_DOUBLE, EVEN, 0, "1e+23"},
    {"1", 2, -1075, NDICE_COLUMN_DOUBLE, EVEN, 0, "0"},
    {"1", 2, -1075, NDICE_COLUMN_DOUBLE, HALF_UP, 0, "5e-324"},
    {"-1", 2, -1075, NDICE_COLUMN_DOUBLE, UP, 0, "-0"},
    {"1", 2, 1024, NDICE_COLUMN_DOUBLE, EVEN, 0, "inf"},
    {"1", 2, 1024, NDICE_COLUMN_DOUBLE, DOWN, 0, "1.7976931348623157e+308"},
    {"1/6", 1, 0, NDICE_COLUMN_FLOAT, EVEN, 0, "0.16666667"},
    {"1", 2, -149, NDICE_COLUMN_FLOAT, EVEN, 0, "1e-45"},
    {"0", 1, 0, NDICE_COLUMN_HEX, EVEN, 0, "0x0p+0"},
    {"1", 1, 0, NDICE_COLUMN_HEX, EVEN, 0, "0x1p+0"},
    {"-3/16", 1, 0, NDICE_COLUMN_HEX, EVEN, 0, "-0x1.8p-3"},
    {"1", 2, -1074, NDICE_COLUMN_HEX, EVEN, 0, "0x0.0000000000001p-1022"},
};

START_TEST(spelling_is_fixed_in_every_rounding_mode)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    mpq_set_str(value, spellings[_i].fraction, 10);
    reference_scale(value, spellings[_i].base, spellings[_i].exponent);
    for (size_t k = 0; k < ND_LENGTH(modes); k++) {
        fesetround(modes[k]);
        assert_text(spellings[_i].column, spellings[_i].digits, spellings[_i].rule,
                    spellings[_i].text);
    }
}
END_TEST

/* A number of half units of radix^exponent, or a hair to either side of it, of either sign. */
static void set_near_halves(const mpz_t halves, unsigned long radix, long exponent)
{
    mpq_set_si(value, random_between(-1, 1), 1);
    reference_scale(value, 3, -random_between(1, 200));
    mpz_addmul(mpq_numref(value), halves, mpq_denref(value));
    mpq_div_2exp(value, value, 1);
    reference_scale(value, radix, exponent);
    if (random_bits() % 2 == 0)
        mpq_neg(value, value);
}

START_TEST(random_ratios_match_the_reference)
{
    for (int i = 0; i < trials(400); i++) {
        const size_t bits = i % 4 == 0 ? 1300 : 70;
        random_integer(mpq_numref(value), bits);
        random_integer(mpq_denref(value), bits);
        mpz_add_ui(mpq_denref(value), mpq_denref(value), 1);
        mpq_canonicalize(value);
        if (i % 3 == 0)
            mpq_neg(value, value);
        assert_column(NDICE_COLUMN_FRACTION, 0);
        assert_column(NDICE_COLUMN_DECIMAL, (size_t)random_between(0, 90));
        assert_column(NDICE_COLUMN_SCI, (size_t)random_between(1, 90));
        assert_binary();
    }
}
END_TEST

/* Every third case is within a unit of a power of ten. */
START_TEST(decimal_ties_match_the_reference)
{
    mpz_t halves;
    mpz_init(halves);
    for (int i = 0; i < trials(2000); i++) {
        const size_t digits = (size_t)random_between(1, 25);
        mpz_ui_pow_ui(halves, 10, digits);
        mpz_mul_2exp(halves, halves, 1);
        mpz_sub_ui(halves, halves, random_bits() % (i % 3 == 0 ? 3 : mpz_get_ui(halves) / 2 + 1));
        set_near_halves(halves, 10, -(long)digits);
        assert_column(NDICE_COLUMN_DECIMAL, digits);
        reference_scale(value, 10, random_between(-800, 800));
        assert_column(NDICE_COLUMN_SCI, digits);
    }
    mpz_clear(halves);
}
END_TEST

/* At the least exponent, the greatest, and between, of each format. */
START_TEST(binary_ties_match_mpfr)
{
    const bool is_narrow = _i == 1;
    const size_t bits = is_narrow ? 24 : 53;
    const long least = is_narrow ? -149 : -1074, most = is_narrow ? 104 : 971;
    mpz_t halves;
    mpz_init(halves);
    for (int i = 0; i < trials(400); i++) {
        const long exponents[] = {least, most, random_between(least, most), random_between(-70, 9)};
        random_integer(halves, bits);
        if (i % 4 != 0 || i % 3 == 0)
            mpz_ui_sub(halves, UINT64_C(2) << bits, halves);
        set_near_halves(halves, 2, exponents[i % 4]);
        assert_binary();
    }
    mpz_clear(halves);
}
END_TEST

/* A power of two has a nearer neighbour below than above. */
START_TEST(every_power_is_written_shortest)
{
    const unsigned long radix = _i == 0 ? 2 : 10;
    const long reach = _i == 0 ? 1080 : 330;
    for (long exponent = -reach; exponent <= reach; exponent++) {
        mpq_set_ui(value, 1, 1);
        reference_scale(value, radix, exponent);
        assert_column(NDICE_COLUMN_DOUBLE, 0);
        assert_column(NDICE_COLUMN_FLOAT, 0);
        assert_column(NDICE_COLUMN_SCI, 3);
    }
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    const ndice_rounding bad_rule = (ndice_rounding)4;
    char unset = 0, *text = &unset;
    double wide = 0;
    float narrow = 0;
    ck_assert_int_eq(ndice_format_sci(&text, value, 0, EVEN), NDICE_ERROR_INPUT);
    ck_assert_ptr_null(text);
    ck_assert_int_eq(ndice_format_sci(&text, value, SIZE_MAX, EVEN), NDICE_ERROR_LIMIT);
    ck_assert_int_eq(ndice_format_decimal(&text, value, NDICE_MAX_DIGITS + 1, UP),
                     NDICE_ERROR_LIMIT);
    ck_assert_int_eq(ndice_format_hex(&text, value, bad_rule), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_round_double(&wide, value, bad_rule), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_round_float(&narrow, value, bad_rule), NDICE_ERROR_INPUT);
    mpz_set_ui(mpq_denref(value), 0);
    ck_assert_int_eq(ndice_format_double(&text, value, EVEN), NDICE_ERROR_INPUT);
}
END_TEST

START_TEST(columns_are_named)
{
    ck_assert_str_eq(ndice_column_name(NDICE_COLUMN_COUNT), "count");
    ck_assert_str_eq(ndice_column_name(NDICE_COLUMN_HEX), "hex");
    ck_assert_ptr_null(ndice_column_name(NDICE_COLUMN_LOG + 1));
}
END_TEST

static void set_up(void)
{
    mpq_init(value);
}

static void tear_down(void)
{
    mpq_clear(value);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, spelling_is_fixed_in_every_rounding_mode, 0, ND_LENGTH(spellings));
    tcase_add_test(tests, random_ratios_match_the_reference);
    tcase_add_test(tests, decimal_ties_match_the_reference);
    tcase_add_loop_test(tests, binary_ties_match_mpfr, 0, 2);
    tcase_add_loop_test(tests, every_power_is_written_shortest, 0, 2);
    tcase_add_test(tests, bad_arguments_are_refused);
    tcase_add_test(tests, columns_are_named);
}
