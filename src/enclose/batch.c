#include "enclose/batch.h"

#include <string.h>

enum {
    HALF_BITS = ND_BATCH_BITS / 2
};

#define ONE ((nd_int128)1 << (ND_BATCH_BITS - 1))

/* high 2^62 + low, with 0 <= low < 2^62, so that four products of halves add up within 128 bits. */
typedef struct {
    int64_t high, low;
} halves;

static inline halves split(nd_int128 x)
{
    return (halves){(int64_t)(x >> HALF_BITS), (int64_t)(x & (((int64_t)1 << HALF_BITS) - 1))};
}

static inline nd_int128 cross(halves a, halves b)
{
    return (nd_int128)a.high * b.low + (nd_int128)a.low * b.high;
}

/* a b / 2^124, too low by less than 2. */
static inline nd_int128 product(halves a, halves b)
{
    return (nd_int128)a.high * b.high + (cross(a, b) >> HALF_BITS);
}

/* (a b + c d) / 2^124, too low by less than 3. */
static inline nd_int128 sum_of_products(halves a, halves b, halves c, halves d)
{
    return (nd_int128)a.high * b.high + (nd_int128)c.high * d.high +
           ((cross(a, b) + cross(c, d)) >> HALF_BITS);
}

/* x / 2^places, rounded down. */
static inline nd_int128 shifted(nd_int128 x, int64_t places)
{
    return x >> ND_MIN(places, 127);
}

/* The leading 124 bits, which fall short by less than one rounding. */
static nd_int128 leading_bits(int64_t *exponent, const mpz_t positive)
{
    const mp_size_t size = (mp_size_t)mpz_size(positive);
    const mp_limb_t top = mpz_getlimbn(positive, size - 1);
    const int zeros = __builtin_clzl(top);
    nd_uint128 bits = ((nd_uint128)top << 64 | mpz_getlimbn(positive, size - 2)) << zeros;
    bits |= (nd_uint128)mpz_getlimbn(positive, size - 3) << zeros >> 64;
    *exponent = 64 * size - zeros - ND_BATCH_BITS;
    return (nd_int128)(bits >> (128 - ND_BATCH_BITS));
}

/* x / 2^exponent, rounded toward 0. */
static nd_int128 to_words(const mpfr_t x, int64_t exponent)
{
    MPFR_DECL_INIT(rest, ND_POINT_BITS);
    mpfr_mul_2si(rest, x, -exponent - HALF_BITS, MPFR_RNDZ);
    const long high = mpfr_get_si(rest, MPFR_RNDZ);
    mpfr_sub_si(rest, rest, high, MPFR_RNDZ);
    mpfr_mul_2si(rest, rest, HALF_BITS, MPFR_RNDZ);
    return high * ((nd_int128)1 << HALF_BITS) + mpfr_get_si(rest, MPFR_RNDZ);
}

static void from_words(mpfr_t out, nd_int128 x, int64_t exponent)
{
    const halves parts = split(x);
    mpfr_set_si_2exp(out, parts.high, HALF_BITS, MPFR_RNDN);
    mpfr_add_si(out, out, parts.low, MPFR_RNDN);
    mpfr_mul_2si(out, out, exponent, MPFR_RNDN);
}

void nd_batch_start(nd_batch *points, const nd_ball *radius)
{
    points->count = 0;
    points->exponent = mpfr_get_exp(radius->real) - ND_BATCH_BITS;
    points->roundings = 1;
    nd_batch_append(points, radius);
}

void nd_batch_append(nd_batch *points, const nd_ball *point)
{
    points->lanes[points->count++] = (nd_lane){to_words(point->real, points->exponent),
                                               to_words(point->imaginary, points->exponent)};
}

/* A rounding is at most 16 units, as lane 0 is below 2^124. */
void nd_batch_get(nd_ball *out, const nd_batch *batch, size_t lane)
{
    nd_ball exact;
    nd_ball_init(&exact, 128);
    from_words(exact.real, batch->lanes[lane].real, batch->exponent);
    from_words(exact.imaginary, batch->lanes[lane].imaginary, batch->exponent);
    mpfr_set_ui_2exp(exact.radius, batch->roundings + 1, batch->exponent + 4, MPFR_RNDU);
    nd_ball_set(out, &exact);
    nd_ball_clear(&exact);
}

void nd_batch_set(nd_batch *out, const nd_batch *from)
{
    memmove(out, from, offsetof(nd_batch, lanes) + from->count * sizeof(nd_lane));
}

static void set_header(nd_batch *out, size_t count, int64_t exponent, uint64_t roundings)
{
    out->count = count;
    out->exponent = exponent;
    out->roundings = roundings;
}

void nd_batch_set_one(nd_batch *out, size_t count)
{
    set_header(out, count, 1 - ND_BATCH_BITS, 0);
    for (size_t i = 0; i < count; i++)
        out->lanes[i] = (nd_lane){ONE, 0};
}

/* The exponent at which the sum of two lanes 0 has 124 bits. */
static int64_t sum_exponent(nd_int128 a, int64_t a_exponent, nd_int128 b, int64_t b_exponent)
{
    const int64_t exponent = ND_MAX(a_exponent, b_exponent);
    return exponent +
           (shifted(a, exponent - a_exponent) + shifted(b, exponent - b_exponent) >= 2 * ONE);
}

/* Halving the parts one by one can leave their sum a unit short of 124 bits. */
static void restore_leading_bit(nd_batch *out)
{
    out->lanes[0].real = ND_MAX(out->lanes[0].real, ONE);
}

void nd_batch_add(nd_batch *out, const nd_batch *a, const nd_batch *b)
{
    const int64_t exponent =
        sum_exponent(a->lanes[0].real, a->exponent, b->lanes[0].real, b->exponent);
    const int64_t a_places = exponent - a->exponent;
    const int64_t b_places = exponent - b->exponent;
    set_header(out, a->count, exponent, ND_MAX(a->roundings, b->roundings) + 1);
    for (size_t i = 0, count = a->count; i < count; i++) {
        const nd_lane x = a->lanes[i];
        const nd_lane y = b->lanes[i];
        out->lanes[i] = (nd_lane){shifted(x.real, a_places) + shifted(y.real, b_places),
                                  shifted(x.imaginary, a_places) + shifted(y.imaginary, b_places)};
    }
    restore_leading_bit(out);
}

void nd_batch_add_integer(nd_batch *out, const nd_batch *a, const mpz_t positive)
{
    int64_t own_exponent = 0;
    const nd_int128 bits = leading_bits(&own_exponent, positive);
    const int64_t exponent = sum_exponent(a->lanes[0].real, a->exponent, bits, own_exponent);
    const int64_t places = exponent - a->exponent;
    const nd_int128 added = shifted(bits, exponent - own_exponent);
    set_header(out, a->count, exponent, a->roundings + 1);
    for (size_t i = 0, count = a->count; i < count; i++)
        out->lanes[i] = (nd_lane){shifted(a->lanes[i].real, places) + added,
                                  shifted(a->lanes[i].imaginary, places)};
    restore_leading_bit(out);
}

/* A product of two lanes 0 has 123 or 124 bits, and in the first case every lane is doubled. */
static inline nd_int128 doubled_if(nd_int128 x, bool is_short)
{
    return is_short ? 2 * x : x;
}

void nd_batch_multiply(nd_batch *out, const nd_batch *a, const nd_batch *b)
{
    const bool is_short = product(split(a->lanes[0].real), split(b->lanes[0].real)) < ONE;
    set_header(out, a->count, a->exponent + b->exponent + ND_BATCH_BITS - is_short,
               a->roundings + b->roundings + 1);
    for (size_t i = 0, count = a->count; i < count; i++) {
        const halves p = split(a->lanes[i].real);
        const halves q = split(a->lanes[i].imaginary);
        const halves r = split(b->lanes[i].real);
        const halves s = split(b->lanes[i].imaginary);
        const halves minus_s = {-s.high, -s.low};
        out->lanes[i] = (nd_lane){doubled_if(sum_of_products(p, r, q, minus_s), is_short),
                                  doubled_if(sum_of_products(p, s, q, r), is_short)};
    }
}

void nd_batch_multiply_integer(nd_batch *out, const nd_batch *a, const mpz_t positive)
{
    int64_t exponent = 0;
    const halves factor = split(leading_bits(&exponent, positive));
    const bool is_short = product(split(a->lanes[0].real), factor) < ONE;
    set_header(out, a->count, a->exponent + exponent + ND_BATCH_BITS - is_short, a->roundings + 2);
    for (size_t i = 0, count = a->count; i < count; i++)
        out->lanes[i] =
            (nd_lane){doubled_if(product(split(a->lanes[i].real), factor), is_short),
                      doubled_if(product(split(a->lanes[i].imaginary), factor), is_short)};
}

static inline nd_int128 norm(const nd_lane *lane)
{
    const halves real = split(lane->real);
    const halves imaginary = split(lane->imaginary);
    return sum_of_products(real, real, imaginary, imaginary);
}

static inline double to_double(nd_int128 not_negative)
{
    const halves parts = split(not_negative);
    return (double)parts.high * 0x1p62 + (double)parts.low;
}

/* Each norm is off by less than 33 units for each rounding, and 3 more; that of lane 0 is at least
 * 2^122. */
double nd_batch_add_losses(double *sums, const nd_batch *batch, double weight)
{
    const nd_int128 whole = norm(&batch->lanes[0]);
    const double scale = weight / to_double(whole);
    for (size_t i = 1; i < batch->count; i++) {
        const nd_int128 loss = whole - norm(&batch->lanes[i]);
        sums[i] += scale * to_double(ND_MAX(loss, 0));
    }
    return weight * (double)(batch->roundings + 2) * 0x1p-115;
}
