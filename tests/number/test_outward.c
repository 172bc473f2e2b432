/* Each step between ratios, floats and intervals rounds outward. At a few bits, and against exact
 * rationals, no guard bit hides a step that does not. */
#include "number/floats.h"
#include "reference/spelling.h"
#include "support/harness.h"

static nd_interval first, second;
static mpq_t least, most, term;

static size_t few_bits(void)
{
    return (size_t)random_between(2, 16);
}

static void set_end(mpq_t out, const mpz_t end, const nd_interval *interval)
{
    mpq_set_z(out, end);
    reference_scale(out, 2, interval->exponent);
}

/* Within (0, 1]. */
static void set_random(nd_interval *out)
{
    const int64_t bits = random_between(1, 24);
    const int64_t high = random_between(1, INT64_C(1) << bits);
    mpz_set_si(out->high, high);
    mpz_set_si(out->low, random_between(0, high - 1));
    out->exponent = -bits - random_between(0, 8);
}

/* The interval covers least..most, with at most `spare` units over at either end. */
static void assert_covers(const nd_interval *interval, unsigned long spare)
{
    mpq_t gaps[2];
    mpq_inits(gaps[0], gaps[1], NULL);
    set_end(gaps[0], interval->low, interval);
    mpq_sub(gaps[0], least, gaps[0]);
    set_end(gaps[1], interval->high, interval);
    mpq_sub(gaps[1], gaps[1], most);
    for (size_t i = 0; i < 2; i++) {
        reference_scale(gaps[i], 2, -interval->exponent);
        ck_assert(mpq_sgn(gaps[i]) >= 0 && mpq_cmp_ui(gaps[i], spare, 1) <= 0);
    }
    mpq_clears(gaps[0], gaps[1], NULL);
}

START_TEST(a_sum_covers_the_sums_of_the_ends)
{
    for (int i = 0; i < trials(1000); i++) {
        set_random(&first);
        set_random(&second);
        set_end(least, first.low, &first);
        set_end(term, second.low, &second);
        mpq_add(least, least, term);
        set_end(most, first.high, &first);
        set_end(term, second.high, &second);
        mpq_add(most, most, term);
        nd_interval *out = i % 2 == 0 ? &first : &second;
        nd_interval_add(out, &first, &second, few_bits());
        assert_covers(out, 2);
    }
}
END_TEST

START_TEST(a_complement_covers_one_less_the_ends)
{
    mpq_set_ui(term, 1, 1);
    for (int i = 0; i < trials(1000); i++) {
        set_random(&first);
        set_end(least, first.high, &first);
        mpq_sub(least, term, least);
        set_end(most, first.low, &first);
        mpq_sub(most, term, most);
        nd_interval *out = i % 2 == 0 ? &first : &second;
        nd_interval_complement(out, &first, few_bits());
        assert_covers(out, 1);
    }
}
END_TEST

START_TEST(floats_hold_a_ratio_of_either_sign)
{
    for (int i = 0; i < trials(2000); i++) {
        mpq_set_si(term, random_between(-99999, 99999), (unsigned long)random_between(1, 99999));
        mpq_canonicalize(term);
        nd_floats floats;
        nd_floats_init(&floats, few_bits());
        mpz_t magnitude;
        const nd_real real = nd_real_of(magnitude, term);
        if (i % 2 == 0)
            nd_floats_set_ratio(&floats, mpq_numref(term), mpq_denref(term));
        else
            nd_floats_set_real(&floats, &real);
        ck_assert(mpfr_cmp_q(floats.low, term) <= 0 && mpfr_cmp_q(floats.high, term) >= 0);
        nd_floats_clear(&floats);
    }
}
END_TEST

START_TEST(an_interval_survives_a_trip_through_floats)
{
    for (int i = 0; i < trials(1000); i++) {
        set_random(&first);
        set_end(least, first.low, &first);
        set_end(most, first.high, &first);
        nd_floats floats;
        nd_floats_init(&floats, few_bits());
        nd_floats_set_interval(&floats, &first);
        ck_assert(mpfr_cmp_q(floats.low, least) <= 0 && mpfr_cmp_q(floats.high, most) >= 0);
        nd_interval_set_floats(&second, &floats);
        assert_covers(&second, 2);
        nd_floats_clear(&floats);
    }
}
END_TEST

static void set_up(void)
{
    nd_interval_init(&first);
    nd_interval_init(&second);
    mpq_inits(least, most, term, NULL);
}

static void tear_down(void)
{
    nd_interval_clear(&first);
    nd_interval_clear(&second);
    mpq_clears(least, most, term, NULL);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_sum_covers_the_sums_of_the_ends);
    tcase_add_test(tests, a_complement_covers_one_less_the_ends);
    tcase_add_test(tests, floats_hold_a_ratio_of_either_sign);
    tcase_add_test(tests, an_interval_survives_a_trip_through_floats);
}
