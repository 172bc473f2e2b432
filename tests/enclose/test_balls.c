/* Balls of a few bits must hold the values that MPFR finds with a thousand. */
#include "enclose/ball.h"
#include "support/harness.h"

enum {
    TRUE_BITS = 1024
};

/* A ball, and a point that it should hold. */
typedef struct {
    nd_ball ball;
    mpfr_t x, y;
} pair;

static void pair_init(pair *p)
{
    nd_ball_init(&p->ball, (size_t)random_between(2, 24));
    mpfr_inits2(TRUE_BITS, p->x, p->y, (mpfr_ptr)NULL);
    mpfr_set_zero(p->x, 1);
    mpfr_set_zero(p->y, 1);
}

static void pair_clear(pair *p)
{
    nd_ball_clear(&p->ball);
    mpfr_clears(p->x, p->y, (mpfr_ptr)NULL);
}

static void assert_holds(const pair *p, const char *operation)
{
    MPFR_DECL_INIT(across, TRUE_BITS);
    MPFR_DECL_INIT(up, TRUE_BITS);
    MPFR_DECL_INIT(bound, 8);
    mpfr_sub(across, p->x, p->ball.real, MPFR_RNDZ);
    mpfr_sub(up, p->y, p->ball.imaginary, MPFR_RNDZ);
    mpfr_hypot(across, across, up, MPFR_RNDZ);
    bool holds = mpfr_lessequal_p(across, p->ball.radius);
    mpfr_hypot(across, p->x, p->y, MPFR_RNDZ);
    nd_ball_upper(bound, &p->ball);
    holds = holds && mpfr_lessequal_p(across, bound);
    nd_ball_lower(bound, &p->ball);
    if (!holds || !mpfr_lessequal_p(bound, p->x))
        ck_abort_msg("%s loses the true value", operation);
}

static void set_random_root(pair *p)
{
    const uint64_t order = (random_bits() >> random_between(12, 63)) + 1;
    const uint64_t turn = random_bits() % order;
    nd_ball_set_root(&p->ball, turn, order);
    MPFR_DECL_INIT(angle, TRUE_BITS);
    mpfr_const_pi(angle, MPFR_RNDN);
    mpfr_mul_ui(angle, angle, 2 * turn, MPFR_RNDN);
    mpfr_div_ui(angle, angle, order, MPFR_RNDN);
    mpfr_sin_cos(p->y, p->x, angle, MPFR_RNDN);
    assert_holds(p, "a root");
}

static void set_random_exp(pair *p)
{
    const double rate = (double)random_between(-1000, 1000) / 7001;
    const uint64_t count = (uint64_t)random_between(0, 20);
    nd_ball_set_exp(&p->ball, rate, count);
    mpfr_set_d(p->x, rate, MPFR_RNDN);
    mpfr_mul_ui(p->x, p->x, count, MPFR_RNDN);
    mpfr_exp(p->x, p->x, MPFR_RNDN);
    assert_holds(p, "an exponential");
}

static void set_random_integer(pair *p)
{
    mpz_t value;
    mpz_init(value);
    random_integer(value, 30);
    nd_ball_set_integer(&p->ball, value);
    mpfr_set_z(p->x, value, MPFR_RNDN);
    mpz_clear(value);
    assert_holds(p, "an integer");
}

/* The point lies on the rim, so that no slack in the operands hides a short radius. */
static void set_random_rim(pair *p)
{
    const long radius = random_between(0, 1) * random_between(0, 4000);
    mpfr_set_si_2exp(p->ball.real, random_between(-9999, 9999), -13, MPFR_RNDN);
    mpfr_set_si_2exp(p->ball.imaginary, random_between(0, 1) * random_between(-9999, 9999), -13,
                     MPFR_RNDN);
    mpfr_set_si_2exp(p->ball.radius, radius, -13, MPFR_RNDN);
    mpfr_set(p->x, p->ball.real, MPFR_RNDN);
    mpfr_set(p->y, p->ball.imaginary, MPFR_RNDN);
    mpfr_ptr moved = random_bits() % 2 ? p->x : p->y;
    (random_bits() % 2 ? mpfr_add : mpfr_sub)(moved, moved, p->ball.radius, MPFR_RNDN);
}

static void pair_init_random(pair *p)
{
    static void (*const setters[])(pair *) = {set_random_root, set_random_exp, set_random_integer,
                                              set_random_rim, set_random_rim};
    pair_init(p);
    setters[random_between(0, 4)](p);
}

static void multiply_point(pair *p, const pair *by)
{
    MPFR_DECL_INIT(x, TRUE_BITS);
    mpfr_fmms(x, p->x, by->x, p->y, by->y, MPFR_RNDN);
    mpfr_fmma(p->y, p->x, by->y, p->y, by->x, MPFR_RNDN);
    mpfr_set(p->x, x, MPFR_RNDN);
}

START_TEST(sums_and_products_hold_the_true_value)
{
    for (int trial = 0; trial < trials(4000); trial++) {
        pair a, b;
        pair_init_random(&a);
        pair_init_random(&b);
        if (trial % 3 == 0) {
            nd_ball_add(&a.ball, &a.ball, &b.ball);
            mpfr_add(a.x, a.x, b.x, MPFR_RNDN);
            mpfr_add(a.y, a.y, b.y, MPFR_RNDN);
            assert_holds(&a, "a sum");
        } else {
            const pair *by = trial % 3 == 1 ? &b : &a;
            nd_ball_multiply(&a.ball, &a.ball, &by->ball);
            multiply_point(&a, by);
            assert_holds(&a, "a product");
        }
        nd_ball_set(&b.ball, &a.ball);
        mpfr_set(b.x, a.x, MPFR_RNDN);
        mpfr_set(b.y, a.y, MPFR_RNDN);
        assert_holds(&b, "a copy");
        pair_clear(&a);
        pair_clear(&b);
    }
}
END_TEST

START_TEST(powers_and_geometric_sums_hold_the_true_value)
{
    for (int trial = 0; trial < trials(1000); trial++) {
        pair z, power, sum;
        pair_init_random(&z);
        pair_init(&power);
        pair_init(&sum);
        mpfr_set_ui(power.x, 1, MPFR_RNDN);
        for (uint64_t terms = 1; terms <= 20; terms++) {
            nd_ball_power(&power.ball, &z.ball, terms - 1);
            assert_holds(&power, "a power");
            mpfr_add(sum.x, sum.x, power.x, MPFR_RNDN);
            mpfr_add(sum.y, sum.y, power.y, MPFR_RNDN);
            nd_ball_geometric(&sum.ball, &z.ball, terms);
            assert_holds(&sum, "a geometric sum");
            multiply_point(&power, &z);
        }
        pair_clear(&z);
        pair_clear(&power);
        pair_clear(&sum);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sums_and_products_hold_the_true_value);
    tcase_add_test(tests, powers_and_geometric_sums_hold_the_true_value);
}
