/* Values in words against balls of far more bits, and the peak against a table. */
#include <fenv.h>
#include <math.h>

#include "enclose/generating.h"
#include "enclose/peak.h"
#include "enclose/points.h"
#include "poly/samples.h"

enum {
    TRUE_BITS = 320
};

static const int ROUNDING_MODES[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

/* Runs of any length, with gaps between them, and weights of up to four limbs. */
static nd_sum awkward_sum(void)
{
    nd_sum sum = {0};
    mpz_t weight;
    mpz_init(weight);
    const int64_t reach = random_bits() % 2 ? 4 : 3000;
    for (int64_t kinds = random_between(1, 12); kinds > 0; kinds--) {
        nd_die die = {0};
        int64_t face = 0;
        for (int64_t runs = random_between(1, 4); runs > 0; runs--) {
            random_integer(weight, random_bits() % 2 ? 1 : 250);
            mpz_add_ui(weight, weight, mpz_sgn(weight) == 0);
            const int64_t last = face + (random_bits() % 2 ? 0 : random_between(1, reach));
            ck_assert(nd_die_add(&die, face, last, weight));
            face = last + random_between(1, reach);
        }
        ck_assert(nd_die_settle(&die));
        const nd_multiplier multiplier = {(uint64_t)random_between(1, 3), false, true};
        ASSERT_OK(
            nd_sum_add(&sum, &die, 1 + random_bits() % 2 * (random_bits() % 1000), multiplier));
        nd_die_release(&die);
    }
    mpz_clear(weight);
    nd_sum_settle(&sum, 0);
    return sum;
}

static void set_point(nd_ball *z, double rate, uint64_t turn, uint64_t order)
{
    nd_ball radius;
    nd_ball_init_like(&radius, z);
    nd_ball_set_exp(&radius, -rate, 1);
    nd_ball_set_root(z, turn, order);
    nd_ball_multiply(z, z, &radius);
    nd_ball_clear(&radius);
}

static void assert_lane_holds(const nd_batch *values, size_t lane, const nd_ball *truth)
{
    nd_ball got;
    nd_ball_init(&got, TRUE_BITS);
    nd_batch_get(&got, values, lane);
    mpfr_sub(got.real, got.real, truth->real, MPFR_RNDN);
    mpfr_sub(got.imaginary, got.imaginary, truth->imaginary, MPFR_RNDN);
    mpfr_hypot(got.real, got.real, got.imaginary, MPFR_RNDU);
    ck_assert(mpfr_less_p(got.real, got.radius));
    nd_ball_clear(&got);
}

START_TEST(a_sum_in_words_is_within_its_bound)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    nd_ball z, truth, part;
    nd_ball_init(&z, TRUE_BITS);
    nd_ball_init(&truth, TRUE_BITS);
    nd_ball_init(&part, TRUE_BITS);
    for (int trial = 0; trial < trials(150); trial++) {
        nd_sum sum = awkward_sum();
        const double rate = ldexp((double)random_between(-9, 9), (int)random_between(-24, 4));
        const uint64_t order = 20 * sum.degree + 5;
        const uint64_t turns[] = {0, 1, 2, random_bits() % order};
        const uint64_t terms = 1 + random_bits() % 2 * (random_bits() % order);
        nd_points points;
        for (size_t i = 0; i < ND_LENGTH(turns); i++) {
            set_point(&z, rate, turns[i], order);
            if (i == 0)
                nd_points_start(&points, &z);
            else
                nd_batch_append(&points.z, &z);
        }
        nd_batch values;
        nd_points_sum(&values, &points, &sum, terms);
        ck_assert_uint_le(values.roundings, 10 * (sum.degree + terms));
        for (size_t i = 0; i < ND_LENGTH(turns); i++) {
            set_point(&z, rate, turns[i], order);
            nd_sum_at(&truth, &sum, &z);
            nd_ball_geometric(&part, &z, terms);
            nd_ball_multiply(&truth, &truth, &part);
            assert_lane_holds(&values, i, &truth);
        }
        nd_sum_release(&sum);
    }
    nd_ball_clear(&z);
    nd_ball_clear(&truth);
    nd_ball_clear(&part);
    nd_mpfr_restore(state);
}
END_TEST

START_TEST(the_peak_holds_the_first_greatest_count)
{
    ndice_ctx *ctx = ndice_ctx_new();
    int singled_out = 0;
    for (int trial = 0; trial < trials(12); trial++) {
        nd_sum sum = random_sum((sum_shape){.kinds = 3, .copies = 40, .gap = 1 + trial % 3 * 9});
        nd_poly table = table_by_window(&sum);
        size_t best = 0;
        for (size_t i = 1; i < table.length; i++)
            best = mpz_cmp(table.counts[i], table.counts[best]) > 0 ? i : best;
        const uint64_t mode = (uint64_t)table.outcomes[best];
        nd_stretch window = {0, nd_sum_is_symmetric(&sum) ? sum.degree / 2 : sum.degree};
        fesetround(ROUNDING_MODES[_i]);
        const ndice_status status = nd_find_peak(&window, &sum, 1e12, &(nd_progress){.ctx = ctx});
        fesetround(FE_TONEAREST);
        ASSERT_OK(status);
        ck_assert_uint_le(window.first, mode);
        ck_assert_uint_ge(window.last, mode);
        singled_out += window.first == window.last;
        nd_poly_release(&table);
        nd_sum_release(&sum);
    }
    ck_assert_int_ge(singled_out, trials(12) / 3);
    ndice_ctx_free(ctx);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_sum_in_words_is_within_its_bound);
    tcase_add_loop_test(tests, the_peak_holds_the_first_greatest_count, 0, 4);
}
