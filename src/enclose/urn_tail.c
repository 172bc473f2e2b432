/* With R(j) and F(j) the urn's rise and fall at the j-th term of the tail, F - R is D + E j, and
 *
 *     tail / first term = F(0) / (D + a(1) / (b(1) + a(2) / (b(2) + ...)))
 *     a(m) = m (E - (m - 1) q) R(m - 1),    b(m) = D + m (E + R(m - 1) - R(m)),
 *
 * where q is 0 if items are put back and else 1. Past the mean D >= 0, so every term is positive
 * and the value lies between any two successive convergents. docs/algorithms.md derives it.
 */
#include "enclose/urn_tail.h"

#include "base/integers.h"
#include "poly/sum.h"

enum {
    STEPS_PER_TEST = 8,
    /* Covers the roundings of more steps than any job has time for. */
    GUARD_BITS = 40
};

static const double STEP_NS = 120;

/* A numerator or a denominator of the last two convergents. */
typedef struct {
    mpz_t now;
    mpz_t before;
} continuant;

typedef struct {
    const nd_urn_tail *tail;
    uint64_t m;
    mpz_t d;
    mpz_t e;
    mpz_t rise; /* R(m) */
    mpz_t a;
    mpz_t b;
    continuant over;
    continuant under;
} fraction;

/* D is E times the distance of the tail from the mean. */
static void find_lead(mpz_t d, mpz_t rise, const nd_urn_tail *tail)
{
    nd_urn_rise(rise, &tail->urn, tail->first);
    nd_urn_fall(d, &tail->urn, tail->first);
    mpz_sub(d, d, rise);
}

bool nd_is_past_mean(const nd_urn_tail *tail)
{
    mpz_t d;
    mpz_t rise;
    mpz_inits(d, rise, NULL);
    find_lead(d, rise, tail);
    const bool is_past = mpz_sgn(d) >= 0;
    mpz_clears(d, rise, NULL);
    return is_past;
}

static void extend(continuant *x, const mpz_t a, const mpz_t b)
{
    mpz_mul(x->before, x->before, a);
    mpz_addmul(x->before, x->now, b);
    mpz_swap(x->before, x->now);
}

static void step(fraction *f)
{
    const nd_urn *urn = &f->tail->urn;
    mpz_sub_ui(f->a, f->e, urn->success ? 0 : f->m);
    mpz_mul_ui(f->a, f->a, ++f->m);
    mpz_mul(f->a, f->a, f->rise);
    mpz_add(f->b, f->e, f->rise);
    nd_urn_rise(f->rise, urn, f->tail->first + f->m);
    mpz_sub(f->b, f->b, f->rise);
    mpz_mul_ui(f->b, f->b, f->m);
    mpz_add(f->b, f->b, f->d);
    extend(&f->over, f->a, f->b);
    extend(&f->under, f->a, f->b);
}

/* Each of the four keeps more than `bits` bits, and so loses a share below 2^-bits. */
static void shorten(fraction *f, size_t bits)
{
    const size_t limbs = ND_MIN(mpz_size(f->over.before), mpz_size(f->under.before));
    const size_t kept = (bits + 63) / 64 + 1;
    if (limbs <= kept + 1)
        return;
    mpz_ptr parts[] = {f->over.now, f->over.before, f->under.now, f->under.before};
    for (size_t i = 0; i < ND_LENGTH(parts); i++)
        mpz_tdiv_q_2exp(parts[i], parts[i], 64 * (limbs - kept));
}

static bool has_converged(fraction *f, size_t bits)
{
    mpz_mul(f->a, f->over.now, f->under.before);
    const int64_t length = nd_bit_length(f->a);
    mpz_submul(f->a, f->over.before, f->under.now);
    return nd_bit_length(f->a) + (int64_t)bits < length;
}

static double step_ns(const nd_urn *urn, size_t bits)
{
    const double weight_limbs =
        urn->success ? (double)ND_MAX(mpz_size(urn->success), mpz_size(urn->failure)) : 1;
    return STEP_NS + 8 * ND_ADD_NS_PER_LIMB * (weight_limbs + 1) *
                         (nd_limbs_for((double)bits) + 2 * weight_limbs);
}

static ndice_status converge(fraction *f, size_t bits, nd_progress *progress)
{
    const double each_ns = step_ns(&f->tail->urn, bits);
    /* A test multiplies whole continuants, and a step multiplies them only by short numbers. */
    const size_t period = STEPS_PER_TEST + bits / 64;
    do {
        for (size_t i = 0; i < period && mpz_sgn(f->rise) != 0; i++) {
            step(f);
            shorten(f, bits + GUARD_BITS);
        }
        ND_TRY(nd_progress_add(progress, (double)period * each_ns));
    } while (mpz_sgn(f->rise) != 0 && !has_converged(f, bits));
    return NDICE_OK;
}

/* All operations are monotone, so a continuant lacks at most m 2^-bits of its true value. */
static void bound_value(nd_floats *out, fraction *f, size_t bits)
{
    nd_floats other;
    nd_floats_init(&other, (size_t)mpfr_get_prec(out->low));
    nd_floats_set_ratio(out, f->under.now, f->over.now);
    if (mpz_sgn(f->rise) != 0) {
        nd_floats_set_ratio(&other, f->under.before, f->over.before);
        mpfr_min(out->low, out->low, other.low, MPFR_RNDD);
        mpfr_max(out->high, out->high, other.high, MPFR_RNDU);
    }
    mpfr_set_ui_2exp(other.low, f->m, -(mpfr_exp_t)bits, MPFR_RNDU);
    mpfr_ui_sub(other.low, 1, other.low, MPFR_RNDD);
    mpfr_mul(out->low, out->low, other.low, MPFR_RNDD);
    mpfr_div(out->high, out->high, other.low, MPFR_RNDU);
    nd_urn_fall(f->a, &f->tail->urn, f->tail->first);
    mpfr_mul_z(out->low, out->low, f->a, MPFR_RNDD);
    mpfr_mul_z(out->high, out->high, f->a, MPFR_RNDU);
    nd_floats_clear(&other);
}

ndice_status nd_bound_tail_ratio(nd_floats *out, const nd_urn_tail *tail, size_t bits,
                                 nd_progress *progress)
{
    const nd_urn *urn = &tail->urn;
    fraction f = {.tail = tail};
    mpz_inits(f.d, f.e, f.rise, f.a, f.b, f.over.now, f.over.before, f.under.now, f.under.before,
              NULL);
    find_lead(f.d, f.rise, tail);
    if (urn->success)
        mpz_add(f.e, urn->success, urn->failure);
    else
        mpz_set_ui(f.e, urn->marked + urn->unmarked);
    mpz_set(f.over.now, f.d);
    mpz_set_ui(f.over.before, 1);
    mpz_set_ui(f.under.now, 1);
    const ndice_status status = converge(&f, bits, progress);
    if (status == NDICE_OK)
        bound_value(out, &f, bits + GUARD_BITS);
    mpz_clears(f.d, f.e, f.rise, f.a, f.b, f.over.now, f.over.before, f.under.now, f.under.before,
               NULL);
    return status;
}

/* After m steps, the error is about exp(-2 z m^(1/2) - 2 m^(3/2) / 3 s). */
double nd_tail_ratio_ns(const nd_urn_tail *tail, size_t bits)
{
    const nd_urn *urn = &tail->urn;
    const nd_rough_moments moments = nd_urn_moments(urn);
    const double distance = (double)tail->first - moments.mean;
    const double terms =
        (double)(distance < 0 ? tail->first - nd_urn_least(urn) : nd_urn_most(urn) - tail->first);
    const double nats = M_LN2 * (double)bits;
    const double far = nats * moments.deviation / (2 * fabs(distance) + 1);
    const double near = cbrt(1.5 * nats * moments.deviation);
    const double steps = fmin(far * far, near * near) + (double)bits / 4;
    return (fmin(steps, terms) + STEPS_PER_TEST) * step_ns(urn, bits);
}
