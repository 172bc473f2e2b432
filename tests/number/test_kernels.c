/* Every kernel that this processor runs, in both radices, against mpz arithmetic. */
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "number/decimal.h"
#include "number/kernel.h"
#include "number/strip.h"
#include "support/harness.h"

enum {
    MAX_TERMS = 5,
    MAX_BITS = 40000
};

static nd_limbs limbs_of(const mpz_t value, nd_radix radix)
{
    nd_limbs out = {calloc(nd_limbs_capacity(radix, MAX_BITS + 256), sizeof(mp_limb_t)), 0};
    ASSERT_OK(nd_limbs_set(&out, radix, value));
    return out;
}

/* Some are next to a power of the radix, where carries run far. */
static void random_value(mpz_t out, nd_radix radix)
{
    const size_t bits = random_bits() % 2 == 0 ? 2000 : MAX_BITS;
    random_integer(out, bits);
    if (random_bits() % 3 == 0) {
        mpz_ui_pow_ui(out, radix == ND_BINARY ? 8 : 10, random_bits() % (bits / 4));
        mpz_sub_ui(out, out, random_bits() % 2);
    }
}

static int64_t random_word(int bits)
{
    const int64_t limit = INT64_C(1) << random_between(0, bits);
    return random_bits() % 4 == 0 ? limit : random_between(1, limit);
}

/* Random terms, and a last one of multiplier 1 or more that makes their sum divisor * quotient. */
static size_t random_terms(nd_term *terms, nd_limbs *numbers, mpz_t quotient, nd_radix radix,
                           uint64_t divisor, int bits)
{
    const size_t count = (size_t)random_between(1, MAX_TERMS);
    mpz_t value;
    mpz_t rest;
    mpz_inits(value, rest, NULL);
    random_value(quotient, radix);
    mpz_mul_ui(rest, quotient, divisor);
    for (size_t i = 0; i + 1 < count; i++) {
        random_value(value, radix);
        numbers[i] = limbs_of(value, radix);
        terms[i] = (nd_term){&numbers[i], random_word(bits) * (random_bits() % 2 == 0 ? 1 : -1)};
        mpz_mul_si(value, value, terms[i].multiplier);
        mpz_sub(rest, rest, value);
    }
    terms[count - 1] = (nd_term){&numbers[count - 1], mpz_sgn(rest) < 0 ? -1 : 1};
    mpz_abs(rest, rest);
    numbers[count - 1] = limbs_of(rest, radix);
    mpz_clears(value, rest, NULL);
    return count;
}

static int compare_kernels(const nd_combination *combination, const mpz_t quotient)
{
    int accepted = 0;
    nd_limbs expected = limbs_of(quotient, combination->radix);
    mp_limb_t *out = malloc(nd_limbs_padded(combination->size) * sizeof *out);
    for (size_t rank = 0; nd_kernel_of_rank(rank); rank++) {
        if (!nd_kernel_of_rank(rank)->accepts(combination))
            continue;
        accepted += rank == 0;
        memset(out, 0xA5, combination->size * sizeof *out);
        nd_kernel_of_rank(rank)->quotient(out, combination);
        ck_assert_msg(memcmp(out, expected.limbs, combination->size * sizeof *out) == 0,
                      "kernel %zu, radix %d", rank, (int)combination->radix);
    }
    free(out);
    free(expected.limbs);
    return accepted;
}

START_TEST(quotients_are_exact_in_any_rounding_mode)
{
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const nd_radix radix = _i % 2 == 0 ? ND_BINARY : ND_DECIMAL;
    ck_assert_int_eq(fesetround(modes[_i / 2]), 0);
    int fastest_ran = 0;
    mpz_t quotient;
    mpz_init(quotient);
    for (int trial = 0; trial < trials(600); trial++) {
        const int bits = trial % 4 == 0 ? 59 : trial % 4 == 1 ? 35 : 25;
        nd_term terms[MAX_TERMS];
        nd_limbs numbers[MAX_TERMS];
        nd_combination combination = {radix, terms, 0, (uint64_t)random_word(bits), 0};
        combination.term_count =
            random_terms(terms, numbers, quotient, radix, combination.divisor, bits);
        for (size_t i = 0; i < combination.term_count; i++)
            if (numbers[i].size + 2 > combination.size)
                combination.size = numbers[i].size + 2;
        fastest_ran += compare_kernels(&combination, quotient);
        for (size_t i = 0; i < combination.term_count; i++)
            free(numbers[i].limbs);
    }
    mpz_clear(quotient);
    ck_assert_int_gt(fastest_ran, 100);
}
END_TEST

/* The greatest digits meet the greatest multipliers of either sign, at each edge of a range:
 * (m a - (m - r) a) / d and m a / d, for a number a of all ones or nines, or just below it. */
START_TEST(the_greatest_columns_are_exact)
{
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const int64_t edges[] = {1,
                             2,
                             3,
                             15,
                             16,
                             17,
                             (1 << 19) - 1,
                             1 << 19,
                             22517998,
                             22517999,
                             INT32_MAX,
                             (INT64_C(1) << 34) - 1};
    const nd_radix radix = _i % 2 == 0 ? ND_BINARY : ND_DECIMAL;
    ck_assert_int_eq(fesetround(modes[_i / 2]), 0);
    mpz_t value, quotient;
    mpz_inits(value, quotient, NULL);
    for (size_t i = 0; i < ND_LENGTH(edges) * ND_LENGTH(edges); i++) {
        const int64_t multiplier = edges[i / ND_LENGTH(edges)];
        const uint64_t divisor = (uint64_t)edges[i % ND_LENGTH(edges)];
        mpz_ui_pow_ui(value, radix == ND_BINARY ? 16 : 10, 16 * (uint64_t)random_between(1, 600));
        mpz_sub_ui(value, value, 1);
        mpz_sub_ui(value, value, mpz_fdiv_ui(value, divisor));
        nd_limbs number = limbs_of(value, radix);
        const nd_term terms[] = {{&number, multiplier}, {&number, 1 - multiplier}};
        for (size_t count = 1; count <= 2; count++) {
            mpz_divexact_ui(quotient, value, divisor);
            mpz_mul_si(quotient, quotient, count == 1 ? multiplier : 1);
            const nd_combination combination = {radix, terms, count, divisor,
                                                number.size + (radix == ND_BINARY ? 1 : 2)};
            ck_assert(compare_kernels(&combination, quotient) || multiplier > INT32_MAX);
        }
        free(number.limbs);
    }
    mpz_clears(value, quotient, NULL);
}
END_TEST

START_TEST(remainders_match)
{
    mpz_t value;
    mpz_init(value);
    for (int trial = 0; trial < trials(600); trial++) {
        const nd_radix radix = trial % 2 == 0 ? ND_BINARY : ND_DECIMAL;
        const uint64_t divisor = (uint64_t)random_word(trial % 8 < 2 ? 62 : 35);
        random_value(value, radix);
        nd_limbs number = limbs_of(value, radix);
        const nd_combination combination = {radix, &(nd_term){&number, 1}, 1, divisor, number.size};
        ck_assert_uint_eq(nd_remainder(&number, radix, divisor), mpz_fdiv_ui(value, divisor));
        for (size_t rank = 0; nd_kernel_of_rank(rank); rank++)
            if (nd_kernel_of_rank(rank)->accepts(&combination))
                ck_assert_uint_eq(nd_kernel_of_rank(rank)->remainder(&combination),
                                  mpz_fdiv_ui(value, divisor));
        free(number.limbs);
    }
    mpz_clear(value);
}
END_TEST

/* A reciprocal falls furthest short on the multiples of a divisor just above a power of two. */
START_TEST(multiples_leave_no_remainder)
{
    for (int trial = 0; trial < trials(200000); trial++) {
        const uint64_t divisor = (UINT64_C(1) << 52) + random_bits() % (UINT64_C(1) << 34);
        const nd_uint128 multiple = (nd_uint128)divisor * (random_bits() % ND_DECIMAL_LIMB_BASE);
        mp_limb_t limbs[] = {nd_decimal_limb((uint64_t)(multiple % ND_DECIMAL_LIMB_BASE)),
                             nd_decimal_limb((uint64_t)(multiple / ND_DECIMAL_LIMB_BASE))};
        const nd_limbs number = {limbs, 2};
        const nd_combination combination = {ND_DECIMAL, &(nd_term){&number, 1}, 1, divisor, 2};
        if (nd_portable_kernel.remainder(&combination) != 0)
            ck_abort_msg("a multiple of %lu leaves a remainder", (unsigned long)divisor);
    }
}
END_TEST

START_TEST(figures_match_gmp)
{
    static char expected[MAX_BITS];
    static char text[MAX_BITS];
    mpz_t value;
    mpz_init(value);
    for (int trial = 0; trial < trials(300); trial++) {
        random_value(value, ND_DECIMAL);
        nd_limbs number = limbs_of(value, ND_DECIMAL);
        const size_t length = number.size * ND_DECIMAL_LIMB_FIGURES;
        gmp_snprintf(expected, sizeof expected, "%0*Zd", (int)length, value);
        for (size_t rank = 0; nd_kernel_of_rank(rank); rank++) {
            memset(text, 0, length);
            nd_kernel_of_rank(rank)->write_figures(text, number.limbs, number.size);
            ck_assert(memcmp(text, expected, length) == 0);
        }
        free(number.limbs);
    }
    mpz_clear(value);
}
END_TEST

START_TEST(leading_figures_bound_the_number)
{
    mpz_t value, unit;
    mpz_inits(value, unit, NULL);
    nd_interval bounds;
    nd_interval_init(&bounds);
    for (int trial = 0; trial < trials(300); trial++) {
        random_value(value, ND_DECIMAL);
        mpz_add_ui(value, value, 1);
        nd_limbs number = limbs_of(value, ND_DECIMAL);
        const size_t precision = (size_t)random_between(1, 3000);
        mpz_ui_pow_ui(unit, 10, (uint64_t)nd_decimal_leading(&bounds, &number, precision));
        ck_assert_uint_gt(mpz_sizeinbase(bounds.high, 2), precision);
        mpz_mul_2exp(value, value, (mp_bitcnt_t)-bounds.exponent);
        mpz_mul(bounds.low, bounds.low, unit);
        mpz_mul(bounds.high, bounds.high, unit);
        ck_assert(mpz_cmp(bounds.low, value) < 0 && mpz_cmp(value, bounds.high) < 0);
        free(number.limbs);
    }
    nd_interval_clear(&bounds);
    mpz_clears(value, unit, NULL);
}
END_TEST

static void assert_decimal_is_quotient(const nd_limbs *number, const mpz_t whole,
                                       const mpz_t divisor)
{
    mpz_t value;
    mpz_init(value);
    ASSERT_OK(nd_decimal_to_integer(value, number));
    mpz_mul(value, value, divisor);
    ck_assert(mpz_cmp(value, whole) == 0);
    mpz_clear(value);
}

START_TEST(stripping_finds_the_gcd)
{
    const uint64_t bases[] = {2, 6, 10, 7, 120, 30030, 65537, 4294967291};
    mpz_t base, total, count, expected, divisor;
    mpz_inits(base, total, count, expected, divisor, NULL);
    mpz_set_ui(base, bases[_i]);
    ck_assert(nd_stripper_suits(base));
    mpz_pow_ui(total, base, 90);
    nd_stripper *stripper = NULL;
    ASSERT_OK(nd_stripper_new(&stripper, total, base));
    for (int trial = 0; trial < trials(200); trial++) {
        mpz_set_ui(count, 1);
        mpz_ui_pow_ui(divisor, (uint64_t)random_between(2, 14), (uint64_t)random_between(0, 120));
        if (mpz_cmp(divisor, total) < 0) {
            random_integer(count, mpz_sizeinbase(total, 2));
            mpz_fdiv_q(expected, total, divisor);
            mpz_mod(count, count, expected);
            mpz_add_ui(count, count, 1);
            mpz_mul(count, count, divisor);
        }
        nd_limbs number = limbs_of(count, ND_DECIMAL);
        ck_assert(nd_strip(divisor, stripper, &number));
        mpz_gcd(expected, count, total);
        ck_assert(mpz_cmp(divisor, expected) == 0);
        assert_decimal_is_quotient(&stripper->numerator, count, divisor);
        assert_decimal_is_quotient(nd_stripped_total(stripper), total, divisor);
        free(number.limbs);
    }
    free(stripper);
    mpz_clears(base, total, count, expected, divisor, NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, quotients_are_exact_in_any_rounding_mode, 0, 8);
    tcase_add_loop_test(tests, the_greatest_columns_are_exact, 0, 8);
    tcase_add_test(tests, remainders_match);
    tcase_add_test(tests, multiples_leave_no_remainder);
    tcase_add_test(tests, leading_figures_bound_the_number);
    tcase_add_test(tests, figures_match_gmp);
    tcase_add_loop_test(tests, stripping_finds_the_gcd, 0, 8);
}
