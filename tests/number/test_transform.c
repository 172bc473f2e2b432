/* The transform, and the long products and quotients built on it, against GMP. */
#include <fenv.h>

#include "base/integers.h"
#include "number/kernel.h"
#include "number/product.h"
#include "support/harness.h"

static const int rounding_modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

static void set_ones(mpz_t out, size_t bits)
{
    mpz_set_ui(out, 0);
    mpz_setbit(out, bits);
    mpz_sub_ui(out, out, 1);
}

static void random_operand(mpz_t out, size_t limbs)
{
    random_integer(out, 64 * limbs);
    mpz_setbit(out, 64 * limbs - (size_t)random_between(1, 64));
    if (random_bits() % 3 == 0)
        set_ones(out, 64 * limbs);
}

START_TEST(products_and_quotients_match_gmp_in_any_rounding_mode)
{
    ck_assert_int_eq(fesetround(rounding_modes[_i]), 0);
    mpz_t a, b, expected, got;
    mpz_inits(a, b, expected, got, NULL);
    for (int trial = 0; trial < trials(40); trial++) {
        random_operand(a, (size_t)random_between(50, 500 << trial % 6));
        random_operand(b, (size_t)random_between(50, 500 << trial % 5));
        mpz_mul_2exp(b, b, trial % 3 == 0 ? random_bits() % 300 : 0);
        if (trial % 2 == 0)
            mpz_neg(a, a);
        mpz_mul(expected, a, b);
        ASSERT_OK(nd_product(got, b, a, &(nd_progress){0}));
        ck_assert(mpz_cmp(got, expected) == 0);
        ASSERT_OK(nd_exact_quotient(got, got, b, &(nd_progress){0}));
        ck_assert(mpz_cmp(got, a) == 0);
        mpz_mul(expected, a, a);
        ASSERT_OK(nd_product(a, a, a, &(nd_progress){0}));
        ck_assert(mpz_cmp(a, expected) == 0);
    }
    ck_assert_int_eq(fegetround(), rounding_modes[_i]);
    mpz_clears(a, b, expected, got, NULL);
}
END_TEST

/* All ones make the greatest coefficients. Near 2^18 limbs, three primes stop being enough for
 * coefficients of a limb. (2^n - 1)^2 = 2^2n - 2^(n+1) + 1. */
START_TEST(the_longest_sums_fit_their_primes)
{
    const size_t lengths[] = {4096, 229375, 262144, 360448};
    const size_t bits = 64 * lengths[_i];
    mpz_t ones, square;
    mpz_inits(ones, square, NULL);
    set_ones(ones, bits);
    ASSERT_OK(nd_product(square, ones, ones, &(nd_progress){0}));
    mpz_addmul_ui(square, ones, 2);
    set_ones(ones, 2 * bits);
    ck_assert(mpz_cmp(square, ones) == 0);
    mpz_clears(ones, square, NULL);
}
END_TEST

/* With one width throughout, the packed product is the product of the packed integers. */
static void assert_packed_product(mpz_t *bases, const uint64_t *exponents, size_t count,
                                  double bits, size_t width)
{
    nd_packed factors[3];
    mpz_t expected, got;
    mpz_init_set_ui(expected, 1);
    mpz_init(got);
    for (size_t i = 0; i < count; i++) {
        factors[i] = (nd_packed){mpz_limbs_read(bases[i]), mpz_size(bases[i]), width, exponents[i]};
        mpz_pow_ui(got, bases[i], exponents[i]);
        mpz_mul(expected, expected, got);
    }
    const size_t size = (size_t)random_between(1, 2 * (int64_t)mpz_size(expected) + 200);
    ASSERT_OK(nd_transform_product(mpz_limbs_write(got, (mp_size_t)size), size,
                                   &(nd_packed_product){factors, count, bits, width},
                                   &(nd_progress){0}));
    mpz_limbs_finish(got, (mp_size_t)size);
    ck_assert(mpz_congruent_2exp_p(got, expected, 64 * size));
    mpz_clears(expected, got, NULL);
}

static void pack_random(mpz_t out, size_t terms, size_t bits, size_t width)
{
    const bool full = random_bits() % 2 == 0;
    mpz_t coefficient;
    mpz_init(coefficient);
    mpz_set_ui(out, 0);
    for (size_t k = 0; k < terms; k++) {
        random_integer(coefficient, bits);
        if (full || k == 0)
            set_ones(coefficient, bits);
        mpz_mul_2exp(out, out, 8 * width);
        mpz_add(out, out, coefficient);
    }
    mpz_clear(coefficient);
}

/* Each number of primes is filled to its last bit by one factor, then shared by powers of three. */
START_TEST(every_prime_holds_its_share)
{
    ck_assert_int_eq(fesetround(rounding_modes[_i]), 0);
    mpz_t bases[3];
    mpz_inits(bases[0], bases[1], bases[2], NULL);
    for (size_t primes = 1; primes <= ND_MAX_TRANSFORM_PRIMES; primes++) {
        const size_t bits = (size_t)((double)primes * ND_TRANSFORM_PRIME_BITS - 0.01);
        const size_t width = random_bits() % 2 == 0 ? (bits / 64 + 1) * 8 : bits / 8 + 1;
        pack_random(bases[0], (size_t)random_between(1, 200), bits, width);
        assert_packed_product(bases, (uint64_t[]){1}, 1, (double)bits, width);
        uint64_t exponents[3];
        for (size_t i = 0; i < 3; i++) {
            exponents[i] = (uint64_t)random_between(1, (int64_t)ND_MIN(2 * primes, 7));
            pack_random(bases[i], (size_t)random_between(1, 16), bits / 3 / exponents[i] - 4,
                        width);
        }
        assert_packed_product(bases, exponents, 3, (double)bits, width);
    }
    mpz_clears(bases[0], bases[1], bases[2], NULL);
}
END_TEST

static void assert_low_limbs(const mpz_t got, mpz_t whole, size_t limbs)
{
    mpz_tdiv_r_2exp(whole, whole, GMP_NUMB_BITS * limbs);
    ck_assert_int_eq(mpz_cmp(got, whole), 0);
}

/* Every third trial has only ones, which makes the greatest coefficients. */
START_TEST(shared_transforms_match_gmp_in_any_rounding_mode)
{
    ck_assert_int_eq(fesetround(rounding_modes[_i]), 0);
    mpz_t x[9], whole;
    for (size_t i = 0; i < 9; i++)
        mpz_init(x[i]);
    mpz_init(whole);
    const nd_ratio_range left = {x[0], x[1], x[2]}, right = {x[3], x[4], x[5]},
                         out = {x[6], x[7], x[8]};
    int joined = 0;
    for (int trial = 0; trial < 40; trial++) {
        const int64_t longest = random_between(220, 3000);
        for (size_t i = 0; i < 6; i++) {
            if (trial % 3 == 0)
                set_ones(x[i], GMP_NUMB_BITS * (size_t)longest);
            else
                random_operand(x[i], (size_t)random_between(longest / 2, longest));
        }
        for (size_t i = 0; i < 6; i++)
            mpz_mul_si(x[i], x[i], random_bits() % 2 == 0 ? 1 : -1);
        if (trial % 5 == 0)
            mpz_set_ui(right.p, 0);
        if (!nd_can_join_ranges(left, right))
            mpz_neg(right.t, right.t);
        if (!nd_can_join_ranges(left, right))
            continue;
        joined++;
        const size_t limbs = (size_t)random_between(1, 4 * longest);
        ASSERT_OK(nd_join_ranges(out, left, right, limbs, &(nd_progress){0}));
        mpz_mul(whole, left.t, right.q);
        mpz_addmul(whole, left.p, right.t);
        assert_low_limbs(out.t, whole, limbs);
        mpz_mul(whole, left.q, right.q);
        assert_low_limbs(out.q, whole, limbs);
        mpz_mul(whole, left.p, right.p);
        assert_low_limbs(out.p, whole, limbs);
    }
    ck_assert_int_gt(joined, 20);
    for (size_t i = 0; i < 9; i++)
        mpz_clear(x[i]);
    mpz_clear(whole);
}
END_TEST

static bool stop_in_the_callers_mode(double share, void *mode)
{
    (void)share;
    *(int *)mode = fegetround();
    return false;
}

START_TEST(a_long_product_can_be_cancelled)
{
    int mode = FE_TONEAREST;
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_ctx_set_progress(ctx, stop_in_the_callers_mode, &mode);
    mpz_t ones;
    mpz_init(ones);
    set_ones(ones, 5000000);
    ck_assert_int_eq(fesetround(FE_UPWARD), 0);
    ck_assert_int_eq(nd_product(ones, ones, ones, &(nd_progress){.ctx = ctx}),
                     NDICE_ERROR_CANCELLED);
    ck_assert_int_eq(mode, FE_UPWARD);
    mpz_clear(ones);
    ndice_ctx_free(ctx);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, products_and_quotients_match_gmp_in_any_rounding_mode, 0, 4);
    tcase_add_test(tests, a_long_product_can_be_cancelled);
    if (!nd_fastest_kernel()->transform)
        return;
    tcase_add_loop_test(tests, the_longest_sums_fit_their_primes, 0, 4);
    tcase_add_loop_test(tests, shared_transforms_match_gmp_in_any_rounding_mode, 0, 4);
    tcase_add_loop_test(tests, every_prime_holds_its_share, 0, 4);
}
