/* With G(x, z) the product of 1 + x z^(c - pivot) over the cards, the ways are the mean over a
 * torus of G(x, z) x^-drawn (z^-first + ... + z^-last). */
#include "enclose/draw.h"

#include <math.h>

#include "enclose/points.h"
#include "enclose/spectrum.h"
#include "poly/tuning.h"

enum {
    /* Words are used for up to so many bits, less those of the roundings. Callers ask for more than
     * their need, and then for twice as many. */
    WORD_BITS = 144,
    GUARD_BITS = 16,
    SAMPLED_MERIDIANS = 64
};

static const double BALL_NS = 600;

typedef struct {
    const nd_coins *coins;
    nd_ball z_radius, y_radius; /* y is x z^-pivot, the odds of the card 0 */
    nd_ball z, y;               /* on this meridian, at turn 0 of x */
    nd_ball point, value;
    nd_ball meridian, sum;
} torus;

/* The coins' bits, and those that roundings take. */
static size_t ball_bits(const nd_coins *coins)
{
    const nd_draw *draw = coins->draw;
    return coins->bits + (size_t)log2((double)draw->cards * (double)nd_die_highest(&draw->deck));
}

static bool is_in_words(const nd_coins *coins)
{
    return ball_bits(coins) <= WORD_BITS + (size_t)log2((double)coins->sum_order);
}

static void set_root(nd_ball *out, nd_int128 turn, uint64_t order)
{
    nd_ball_set_root(out, (uint64_t)((turn % order + order) % order), order);
}

/* out *= e^(rate * count) */
static void scale(nd_ball *out, torus *self, double rate, int64_t count)
{
    nd_ball_set_exp(&self->point, count < 0 ? -rate : rate,
                    nd_distance(ND_MIN(count, 0), ND_MAX(count, 0)));
    nd_ball_multiply(out, out, &self->point);
}

static void product_in_balls(nd_ball *out, const nd_die *deck, const nd_ball *y, const nd_ball *z)
{
    nd_ball odds, factor;
    nd_ball_init_like(&odds, out);
    nd_ball_init_like(&factor, out);
    nd_ball_set(&odds, y);
    nd_ball_set_one(out);
    int64_t previous = 0;
    for (const nd_run *run = deck->runs; run < deck->runs + deck->run_count; run++) {
        for (int64_t face = run->first; face <= run->last; previous = face++) {
            nd_ball_power(&factor, z, (uint64_t)(face - previous));
            nd_ball_multiply(&odds, &odds, &factor);
            nd_ball_set_one(&factor);
            nd_ball_add(&factor, &factor, &odds);
            nd_ball_power(&factor, &factor, mpz_get_ui(run->weight));
            nd_ball_multiply(out, out, &factor);
        }
    }
    nd_ball_clear(&odds);
    nd_ball_clear(&factor);
}

/* out *= base^exponent, by squaring. */
static void multiply_by_power(nd_batch *out, const nd_batch *base, uint64_t exponent)
{
    nd_batch square;
    for (; exponent > 0; exponent >>= 1, base = &square) {
        if (exponent & 1)
            nd_batch_multiply(out, out, base);
        if (exponent > 1)
            nd_batch_multiply(&square, base, base);
    }
}

/* It spoils the odds, which start as y. */
static void product_in_words(nd_batch *out, const nd_die *deck, nd_batch *odds, const nd_batch *z)
{
    mpz_t one;
    const mp_limb_t limb = 1;
    mpz_roinit_n(one, &limb, 1);
    nd_batch_set_one(out, z->count);
    int64_t previous = 0;
    for (const nd_run *run = deck->runs; run < deck->runs + deck->run_count; run++) {
        for (int64_t face = run->first; face <= run->last; previous = face++) {
            nd_batch factor;
            multiply_by_power(odds, z, (uint64_t)(face - previous));
            nd_batch_add_integer(&factor, odds, one);
            multiply_by_power(out, &factor, mpz_get_ui(run->weight));
        }
    }
}

static double point_ns(const nd_coins *coins)
{
    const nd_die *deck = &coins->draw->deck;
    const double faces = (double)nd_die_face_count(deck);
    const double products =
        faces * (2.5 + 1.5 * log2((double)coins->draw->cards / faces *
                                  fmax((double)nd_die_highest(deck) / faces, 1)));
    const double limbs = nd_limbs_for((double)ball_bits(coins));
    const double ball_ns = BALL_NS + 8 * nd_product_ns(limbs, limbs);
    return 2 * ND_ROOT_NS + 8 * ball_ns +
           (is_in_words(coins) ? nd_products_ns(products, ND_LANES) / (ND_LANES - 8)
                               : 2 * products * ball_ns);
}

static void set_odds(torus *self, uint64_t turn)
{
    set_root(&self->point, turn, self->coins->heads_order);
    nd_ball_multiply(&self->point, &self->point, &self->y);
}

static void add_value(torus *self, uint64_t turn)
{
    set_root(&self->point, -(nd_int128)turn * self->coins->draw->drawn, self->coins->heads_order);
    nd_ball_multiply(&self->value, &self->value, &self->point);
    nd_ball_add(&self->meridian, &self->meridian, &self->value);
}

/* For fewer points than a batch has lanes, or for one in balls. */
static void add_points(torus *self, uint64_t first, uint64_t count)
{
    const nd_die *deck = &self->coins->draw->deck;
    if (!is_in_words(self->coins)) {
        set_odds(self, first);
        product_in_balls(&self->value, deck, &self->point, &self->z);
        add_value(self, first);
        return;
    }
    nd_batch odds, z, values;
    nd_batch_start(&odds, &self->y_radius);
    nd_batch_start(&z, &self->z_radius);
    for (uint64_t i = 0; i < count; i++) {
        set_odds(self, first + i);
        nd_batch_append(&odds, &self->point);
        nd_batch_append(&z, &self->z);
    }
    product_in_words(&values, deck, &odds, &z);
    for (uint64_t i = 0; i < count; i++) {
        nd_batch_get(&self->value, &values, i + 1);
        add_value(self, first + i);
    }
}

/* It leaves out the real factor e^(rate last - bias drawn). Each turn but 0 stands for its
 * conjugate too. */
static ndice_status add_meridian(torus *self, uint64_t turn, nd_meridian points,
                                 nd_progress *progress)
{
    const nd_coins *coins = self->coins;
    set_root(&self->z, turn, coins->sum_order);
    nd_ball_multiply(&self->z, &self->z, &self->z_radius);
    set_root(&self->y, -(nd_int128)turn * coins->pivot, coins->sum_order);
    nd_ball_multiply(&self->y, &self->y, &self->y_radius);
    mpz_t zero;
    nd_ball_set_integer(&self->meridian, mpz_roinit_n(zero, &(mp_limb_t){0}, 1));
    const uint64_t at_once = is_in_words(coins) ? ND_LANES - 1 : 1;
    for (uint64_t done = 0; done < points.count; done += at_once) {
        const uint64_t count = ND_MIN(at_once, points.count - done);
        add_points(self, points.first + done, count);
        ND_TRY(nd_progress_add(progress, (double)count * point_ns(coins)));
    }
    nd_ball_geometric(&self->value, &self->z, (uint64_t)(coins->last - coins->first + 1));
    nd_ball_multiply(&self->meridian, &self->meridian, &self->value);
    set_root(&self->value, -(nd_int128)turn * coins->last, coins->sum_order);
    nd_ball_multiply(&self->meridian, &self->meridian, &self->value);
    mpfr_set_zero(self->meridian.imaginary, 1);
    for (int copy = 0; copy < (turn == 0 ? 1 : 2); copy++)
        nd_ball_add(&self->sum, &self->sum, &self->meridian);
    return NDICE_OK;
}

/* What lies outside the core, and the points left out, are each at most 2^-bits G(|x|, |z|) at the
 * anchor's scale. */
static void finish(nd_interval *chance, torus *self, const mpz_t total)
{
    const nd_coins *coins = self->coins;
    MPFR_DECL_INIT(error, ND_RADIUS_BITS);
    product_in_balls(&self->value, &coins->draw->deck, &self->y_radius, &self->z_radius);
    scale(&self->value, self, coins->rate, coins->anchor - coins->last);
    nd_ball_upper(error, &self->value);
    mpfr_mul_ui(error, error, coins->heads_order, MPFR_RNDU);
    mpfr_mul_ui(error, error, coins->sum_order, MPFR_RNDU);
    mpfr_mul_2si(error, error, 1 - (long)coins->bits, MPFR_RNDU);
    mpfr_add(self->sum.radius, self->sum.radius, error, MPFR_RNDU);
    scale(&self->sum, self, coins->rate, coins->last);
    scale(&self->sum, self, -coins->bias, (int64_t)coins->draw->drawn);
    nd_interval divisor;
    nd_interval_init(&divisor);
    nd_interval_set_integer(&divisor, total, coins->bits);
    const mpz_ptr ends[] = {divisor.low, divisor.high};
    for (size_t i = 0; i < ND_LENGTH(ends); i++) {
        mpz_mul_ui(ends[i], ends[i], coins->heads_order);
        mpz_mul_ui(ends[i], ends[i], coins->sum_order);
    }
    nd_ball_to_interval(chance, &self->sum);
    nd_interval_divide(chance, chance, &divisor, coins->bits);
    nd_interval_clear(&divisor);
}

ndice_status nd_enclose_draw(nd_interval *chance, const nd_coins *coins, const mpz_t total,
                             nd_progress *progress)
{
    torus self = {.coins = coins};
    nd_ball *const balls[] = {&self.z_radius, &self.y_radius, &self.z,        &self.y,
                              &self.point,    &self.value,    &self.meridian, &self.sum};
    const nd_mpfr_state state = nd_mpfr_widen();
    for (size_t i = 0; i < ND_LENGTH(balls); i++)
        nd_ball_init(balls[i], is_in_words(coins) ? ND_POINT_BITS : ball_bits(coins) + GUARD_BITS);
    nd_ball_set_exp(&self.z_radius, -coins->rate, 1);
    nd_ball_set_exp(&self.y_radius, coins->bias, 1);
    scale(&self.y_radius, &self, coins->rate, coins->pivot);
    ndice_status status = NDICE_OK;
    for (uint64_t turn = 0; status == NDICE_OK && turn <= coins->sum_order / 2;) {
        const nd_meridian points = nd_coins_meridian(coins, turn);
        status = nd_progress_add(progress, nd_meridian_ns(&coins->draw->deck));
        if (status == NDICE_OK && points.count > 0)
            status = add_meridian(&self, turn, points, progress);
        turn = points.next;
    }
    if (status == NDICE_OK)
        finish(chance, &self, total);
    for (size_t i = 0; i < ND_LENGTH(balls); i++)
        nd_ball_clear(balls[i]);
    nd_mpfr_restore(state);
    return status;
}

/* The peak at turn 0 is an ellipse. A sample of the other turns stands for them all. */
nd_cost nd_enclose_draw_cost(const nd_coins *coins)
{
    const nd_die *deck = &coins->draw->deck;
    const double turns = (double)coins->sum_order / 2;
    const double loss = M_LN2 * (double)coins->bits + log(turns);
    const double peak = fmin(sqrt(2 * loss / coins->sum_variance) * turns / M_PI, turns);
    const double meridian_ns = nd_meridian_ns(deck);
    const double each_ns = point_ns(coins);
    double nanoseconds = peak * (meridian_ns + each_ns * (double)nd_coins_meridian(coins, 0).count);
    for (int i = 1; i <= SAMPLED_MERIDIANS; i++) {
        const uint64_t turn = (uint64_t)(peak + fmod(i * M_SQRT2, 1) * (turns - peak));
        const nd_meridian points = nd_coins_meridian(coins, turn);
        nanoseconds += (turns - peak) / SAMPLED_MERIDIANS / (double)(points.next - turn) *
                       (meridian_ns + each_ns * (double)points.count);
    }
    return (nd_cost){nanoseconds, sizeof(double) * (double)nd_die_face_count(deck)};
}
