/* A tilted sum's moments and the bounds on its tails, against its counts. In an enclosure, the
 * slack of the other bounds would hide a fault in these. */
#include <math.h>

#include "enclose/generating.h"
#include "support/harness.h"

enum {
    MAX_DICE = 60,
    MAX_SIDES = 6,
    CELLS = MAX_DICE * MAX_SIDES
};

typedef struct {
    nd_sum sum;
    nd_tilt tilt;
    long double counts[CELLS]; /* tilted, to about 12 digits */
} tilted;

static void open_random(tilted *out)
{
    const int64_t dice = random_between(1, MAX_DICE);
    const int64_t sides = random_between(2, MAX_SIDES);
    const double rate = (double)(random_bits() % 2) * (double)random_between(1, 3000) / 1001;
    *out = (tilted){.counts = {1}};
    ASSERT_OK(nd_sum_add_fair(&out->sum, sides, (uint64_t)dice, (nd_multiplier){.magnitude = 1}));
    nd_sum_settle(&out->sum, 0);
    out->tilt = nd_tilt_at(&out->sum, rate);
    for (int64_t die = 1; die <= dice; die++)
        for (int64_t k = die * (sides - 1); k > 0; k--)
            for (int64_t face = 1; face < sides && face <= k; face++)
                out->counts[k] += out->counts[k - face];
    for (uint64_t k = 0; k <= out->sum.degree; k++)
        out->counts[k] *= expl(-(long double)rate * (long double)k);
}

START_TEST(a_tail_is_within_its_bound)
{
    for (int trial = 0; trial < trials(300); trial++) {
        tilted dice;
        open_random(&dice);
        const bool upward = trial % 2;
        MPFR_DECL_INIT(bound, ND_RADIUS_BITS);
        mpfr_set_zero(bound, 1);
        const uint64_t edge =
            nd_bound_tail(bound, &dice.sum, dice.tilt, (double)random_between(1, 60), upward);
        long double tail = 0;
        for (uint64_t k = 0; k <= dice.sum.degree; k++)
            tail += (upward ? k > edge : k < edge) ? dice.counts[k] : 0;
        ck_assert_int_ge(mpfr_cmp_ld(bound, tail * (1 - 1e-12L)), 0);
        nd_sum_release(&dice.sum);
    }
}
END_TEST

START_TEST(a_tilt_has_the_moments_of_the_counts)
{
    for (int trial = 0; trial < trials(300); trial++) {
        tilted dice;
        open_random(&dice);
        long double powers[3] = {0};
        for (uint64_t k = 0; k <= dice.sum.degree; k++)
            for (int r = 0; r < 3; r++)
                powers[r] += dice.counts[k] * powl((long double)k, r);
        const long double mean = powers[1] / powers[0];
        ck_assert_ldouble_eq_tol(dice.tilt.log_total, logl(powers[0]), 1e-6);
        ck_assert_ldouble_eq_tol(dice.tilt.mean, mean, 1e-6);
        ck_assert_ldouble_eq_tol(dice.tilt.variance, powers[2] / powers[0] - mean * mean, 1e-4);
        nd_sum_release(&dice.sum);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_tail_is_within_its_bound);
    tcase_add_test(tests, a_tilt_has_the_moments_of_the_counts);
}
