/* Bounds settle a column exactly when all the reals within them have the same text. */
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#include <mpfr.h>

#include "base/buffer.h"
#include "number/format.h"
#include "reference/spelling.h"

static nd_formatter formatter;
static nd_interval bounds;
static ndice_buffer buffer;

/* "" if the bounds do not settle it. */
static const char *text_of(bool negative, ndice_column column, size_t digits, ndice_rounding rule)
{
    const nd_real real = {.negative = negative, .bounds = &bounds};
    ndice_buffer_clear(&buffer);
    const bool is_settled =
        nd_format_rounded(&buffer, &formatter, &real, column, (nd_style){digits, rule});
    ck_assert(is_settled == (buffer.length > 0));
    return ndice_buffer_text(&buffer);
}

/* The text of a real that is nearer to one end than any boundary between two texts is. */
static char *text_inside(const mpz_t end, long inward, bool negative, ndice_column column,
                         nd_style style)
{
    mpq_t inside;
    mpq_init(inside);
    mpq_set_si(inside, inward, 1);
    mpq_div_2exp(inside, inside, 2000 + 2 * (mp_bitcnt_t)labs(bounds.exponent));
    mpz_addmul(mpq_numref(inside), end, mpq_denref(inside));
    reference_scale(inside, 2, bounds.exponent);
    if (negative)
        mpq_neg(inside, inside);
    char *text = reference_text(inside, column, style.digits, style.rule);
    mpq_clear(inside);
    return text;
}

static void assert_settled_as_the_ends_agree(ndice_column column, size_t digits)
{
    const nd_style style = {digits, (ndice_rounding)random_between(0, NDICE_ROUND_UP)};
    const bool negative = random_bits() % 4 == 0;
    char *lower = text_inside(bounds.low, 1, negative, column, style);
    char *upper = text_inside(bounds.high, -1, negative, column, style);
    ck_assert_str_eq(text_of(negative, column, digits, style.rule),
                     strcmp(lower, upper) == 0 ? lower : "");
    free(lower);
    free(upper);
}

/* Short ends often fall on a boundary. */
START_TEST(random_bounds_settle_when_they_can)
{
    for (int i = 0; i < trials(1200); i++) {
        const int64_t reach = i % 3 == 0 ? 3000 : i % 3 == 1 ? 200 : 12;
        const mp_bitcnt_t padding = (mp_bitcnt_t)random_between(0, 100);
        random_integer(bounds.low, i % 2 == 0 ? 8 : 100);
        mpz_mul_2exp(bounds.low, bounds.low, padding);
        mpz_add_ui(bounds.high, bounds.low, (unsigned long)random_between(1, 2));
        if (mpz_sgn(bounds.low) > 0 && random_bits() % 2 == 0) {
            mpz_sub_ui(bounds.low, bounds.low, 1);
            mpz_sub_ui(bounds.high, bounds.high, 1);
        }
        bounds.exponent = random_between(-reach, reach / 2) - (int64_t)padding;
        for (ndice_column column = NDICE_COLUMN_DECIMAL; column <= NDICE_COLUMN_HEX; column++)
            assert_settled_as_the_ends_agree(column, (size_t)random_between(1, 20));
    }
}
END_TEST

/* These need a closer enclosure of the power of ten than the first that is tried. */
START_TEST(bounds_beside_a_distant_power_of_ten)
{
    for (int i = 0; i < trials(200); i++) {
        nd_interval_set_power(&bounds, 10, random_between(-4000, 4000),
                              (size_t)random_between(100, 700));
        if (i % 2 == 0) {
            mpz_set(bounds.high, bounds.low);
            mpz_sub_ui(bounds.low, bounds.low, 1);
        }
        assert_settled_as_the_ends_agree(NDICE_COLUMN_SCI, (size_t)random_between(1, 60));
    }
}
END_TEST

START_TEST(vast_exponents_match_mpfr)
{
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
    MPFR_DECL_INIT(power, 500);
    for (int i = 0; i < trials(200); i++) {
        const int64_t reach = INT64_C(1) << random_between(20, 60);
        const int64_t exponent = random_between(-reach, reach / 8);
        const int digits = (int)random_between(1, 50);
        char wanted[100];
        mpfr_set_ui(power, 6, MPFR_RNDN);
        mpfr_pow_si(power, power, exponent, MPFR_RNDN);
        mpfr_snprintf(wanted, sizeof wanted, "%.*Re", digits - 1, power);
        nd_interval_set_power(&bounds, 6, exponent,
                              nd_column_precision(NDICE_COLUMN_SCI, (size_t)digits));
        ck_assert_str_eq(text_of(false, NDICE_COLUMN_SCI, (size_t)digits, NDICE_ROUND_EVEN),
                         wanted);
    }
    mpfr_free_cache();
}
END_TEST

START_TEST(a_vanishing_chance_settles_all_but_sci)
{
    bounds.exponent = -INT64_C(1000000000000000);
    ck_assert_str_eq(text_of(false, NDICE_COLUMN_DECIMAL, 5, NDICE_ROUND_EVEN), "0.00000");
    ck_assert_str_eq(text_of(false, NDICE_COLUMN_DECIMAL, 5, NDICE_ROUND_UP), "0.00001");
    ck_assert_str_eq(text_of(false, NDICE_COLUMN_PERCENT, 0, NDICE_ROUND_UP), "1");
    ck_assert_str_eq(text_of(false, NDICE_COLUMN_DOUBLE, 0, NDICE_ROUND_UP), "5e-324");
    ck_assert_str_eq(text_of(false, NDICE_COLUMN_SCI, 5, NDICE_ROUND_DOWN), "");

    const nd_real real = {.bounds = &bounds};
    double wide = 0;
    float narrow = 0;
    ck_assert(nd_round_binary64(&wide, &formatter, &real, NDICE_ROUND_UP) && wide == 0x1p-1074);
    ck_assert(nd_round_binary32(&narrow, &formatter, &real, NDICE_ROUND_UP) && narrow == 0x1p-149F);
    bounds.exponent = 0;
    ck_assert(!nd_round_binary64(&wide, &formatter, &real, NDICE_ROUND_EVEN));
    ck_assert(!nd_round_binary32(&narrow, &formatter, &real, NDICE_ROUND_EVEN));
}
END_TEST

static void set_up(void)
{
    nd_formatter_init(&formatter);
    nd_interval_init(&bounds);
}

static void tear_down(void)
{
    nd_formatter_clear(&formatter);
    nd_interval_clear(&bounds);
    nd_buffer_release(&buffer);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, random_bounds_settle_when_they_can);
    tcase_add_test(tests, bounds_beside_a_distant_power_of_ten);
    tcase_add_test(tests, vast_exponents_match_mpfr);
    tcase_add_test(tests, a_vanishing_chance_settles_all_but_sci);
}
