/* Bounds on one term from logarithms of factorials, on a tail as a multiple of its first term, and
 * on any other window from two tails. Everything after the logarithms is rounded outward. */
#include "enclose/sampling.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"
#include "enclose/urn_tail.h"
#include "poly/sum.h"

enum {
    SPARE_BITS = 8,
    /* A tail that shrinks as it is walked loses leading bits, and is then found with these more. */
    WALKING_BITS = 56,
    /* A term's logarithm has under 32 roundings, each of a number below 2^magnitude. */
    ROUNDING_BITS = 6,
    /* Up to so many times the precision, a factorial is quicker than Stirling's series. */
    FACTORIAL_FACTOR = 4,
    LEAST_LOG_EXPONENT = 59
};

static const double STEP_NS = 250;
static const double LOG_FACTORIAL_NS = 1e4;
static const double LOG_FACTORIAL_PRODUCTS = 300;
static const double BERNOULLI_NS_PER_CUBED_BIT = 3e-5;
static const double BERNOULLI_BYTES_PER_SQUARED_BIT = 0.01;
static const double PEAK_NUMBERS = 200;

struct nd_sampling_encloser {
    nd_sampling sampling;
    size_t precision; /* that the rest is made for; 0 at first */
    size_t bits;      /* of a term or a tail that is found afresh */
    mpfr_t log_base;  /* log P(k) is this, plus k log_step, plus the factorials that depend on k */
    mpfr_t log_step;

    uint64_t k;
    bool has_term;
    bool has_tail;
    bool is_upper;
    nd_floats term; /* P(X = k) */
    nd_floats tail; /* P(X >= k) or P(X <= k) */

    mpz_t rise;
    mpz_t fall;
    nd_floats inside;
    nd_floats outside;
    nd_floats other;
    nd_interval bounds;
    nd_interval complement;
};

nd_sampling_encloser *nd_sampling_encloser_new(const nd_sampling *sampling)
{
    nd_sampling_encloser *self = nd_allocate(1, sizeof *self);
    if (!self)
        return NULL;
    self->sampling = *sampling;
    mpfr_inits2(MPFR_PREC_MIN, self->log_base, self->log_step, (mpfr_ptr)NULL);
    mpz_inits(self->rise, self->fall, NULL);
    nd_floats *floats[] = {&self->term, &self->tail, &self->inside, &self->outside, &self->other};
    for (size_t i = 0; i < ND_LENGTH(floats); i++)
        nd_floats_init(floats[i], MPFR_PREC_MIN);
    nd_interval_init(&self->bounds);
    nd_interval_init(&self->complement);
    return self;
}

void nd_sampling_encloser_free(nd_sampling_encloser *encloser)
{
    if (!encloser)
        return;
    mpfr_clears(encloser->log_base, encloser->log_step, (mpfr_ptr)NULL);
    mpz_clears(encloser->rise, encloser->fall, NULL);
    nd_floats *floats[] = {&encloser->term, &encloser->tail, &encloser->inside, &encloser->outside,
                           &encloser->other};
    for (size_t i = 0; i < ND_LENGTH(floats); i++)
        nd_floats_clear(floats[i]);
    nd_interval_clear(&encloser->bounds);
    nd_interval_clear(&encloser->complement);
    free(encloser);
}

/* ---- One term ---- */

/* Every number on the way to a term's logarithm is below 2 to this. For n < 2^64, log n! < 44 n. */
static size_t log_magnitude(const nd_sampling *sampling)
{
    const nd_urn *urn = &sampling->urn;
    if (!sampling->is_inverse)
        return (size_t)ilogb(256 * (double)(urn->marked + urn->unmarked + 1)) + 1;
    const int64_t weight_bits = ND_MAX(nd_bit_length(urn->success), nd_bit_length(urn->failure));
    return 64 + (size_t)ilogb(256 + 4 * (double)weight_bits) + 1;
}

/* Adds or subtracts log n!, with three roundings at most. */
static void add_log_factorial(mpfr_t sum, int sign, uint64_t n)
{
    const mpfr_prec_t precision = mpfr_get_prec(sum);
    mpfr_t value;
    mpfr_init2(value, ND_MAX(precision, 64));
    if (n <= FACTORIAL_FACTOR * (uint64_t)precision) {
        mpz_t factorial;
        mpz_init(factorial);
        mpz_fac_ui(factorial, n);
        mpfr_set_z(value, factorial, MPFR_RNDN);
        mpfr_log(value, value, MPFR_RNDN);
        mpz_clear(factorial);
    } else {
        mpfr_set_ui(value, n + 1, MPFR_RNDN);
        mpfr_lngamma(value, value, MPFR_RNDN);
    }
    (sign > 0 ? mpfr_add : mpfr_sub)(sum, sum, value, MPFR_RNDN);
    mpfr_clear(value);
}

static void set_log_share(mpfr_t out, const mpz_t part, const mpz_t whole)
{
    mpfr_set_z(out, part, MPFR_RNDN);
    mpfr_div_z(out, out, whole, MPFR_RNDN);
    mpfr_log(out, out, MPFR_RNDN);
}

static void find_base(nd_sampling_encloser *self)
{
    const nd_urn *urn = &self->sampling.urn;
    if (self->sampling.is_inverse) {
        mpz_add(self->fall, urn->success, urn->failure);
        set_log_share(self->log_step, urn->failure, self->fall);
        set_log_share(self->log_base, urn->success, self->fall);
        mpfr_mul_ui(self->log_base, self->log_base, urn->drawn, MPFR_RNDN);
        add_log_factorial(self->log_base, -1, urn->drawn - 1);
        return;
    }
    const uint64_t items = urn->marked + urn->unmarked;
    mpfr_set_zero(self->log_step, 1);
    mpfr_set_zero(self->log_base, 1);
    add_log_factorial(self->log_base, 1, urn->marked);
    add_log_factorial(self->log_base, 1, urn->unmarked);
    add_log_factorial(self->log_base, -1, items);
    add_log_factorial(self->log_base, 1, urn->drawn);
    add_log_factorial(self->log_base, 1, items - urn->drawn);
}

static double log_factorial_ns(size_t bits)
{
    const double limbs = nd_limbs_for((double)bits + 64);
    return LOG_FACTORIAL_NS +
           LOG_FACTORIAL_PRODUCTS * sqrt(limbs) * nd_product_ns(limbs, limbs) / 4;
}

static double term_ns(size_t bits)
{
    return 4 * log_factorial_ns(bits);
}

/* Forgets the term and the tail. */
static ndice_status set_bits(nd_sampling_encloser *self, size_t precision, size_t bits,
                             nd_progress *progress)
{
    self->precision = precision;
    self->bits = bits;
    self->has_term = self->has_tail = false;
    const mpfr_prec_t log_bits =
        (mpfr_prec_t)(bits + log_magnitude(&self->sampling) + ROUNDING_BITS);
    mpfr_set_prec(self->log_base, log_bits);
    mpfr_set_prec(self->log_step, log_bits);
    find_base(self);
    return nd_progress_add(progress, term_ns(bits));
}

static ndice_status set_precision(nd_sampling_encloser *self, size_t precision,
                                  nd_progress *progress)
{
    if (precision == self->precision)
        return NDICE_OK;
    nd_floats *floats[] = {&self->term, &self->tail, &self->inside, &self->outside, &self->other};
    const mpfr_prec_t float_bits = (mpfr_prec_t)(precision + 2 * (size_t)SPARE_BITS + WALKING_BITS);
    for (size_t i = 0; i < ND_LENGTH(floats); i++) {
        mpfr_set_prec(floats[i]->low, float_bits);
        mpfr_set_prec(floats[i]->high, float_bits);
    }
    return set_bits(self, precision, precision + SPARE_BITS, progress);
}

/* The logarithm is within 2^-(bits + 1), so the term is within a factor 1 +- 2^-bits. */
static ndice_status find_term(nd_sampling_encloser *self, uint64_t k, nd_progress *progress)
{
    const nd_urn *urn = &self->sampling.urn;
    nd_floats *term = &self->term;
    mpfr_t sum;
    mpfr_init2(sum, mpfr_get_prec(self->log_base));
    mpfr_mul_ui(sum, self->log_step, k, MPFR_RNDN);
    mpfr_add(sum, sum, self->log_base, MPFR_RNDN);
    add_log_factorial(sum, -1, k);
    if (self->sampling.is_inverse) {
        add_log_factorial(sum, 1, urn->drawn + k - 1);
    } else {
        add_log_factorial(sum, -1, urn->marked - k);
        add_log_factorial(sum, -1, urn->drawn - k);
        add_log_factorial(sum, -1, urn->unmarked - (urn->drawn - k));
    }
    const bool underflows = mpfr_cmp_si_2exp(sum, -1, LEAST_LOG_EXPONENT) < 0;
    if (underflows)
        mpfr_set_si_2exp(sum, -1, LEAST_LOG_EXPONENT, MPFR_RNDN);
    mpfr_exp(term->low, sum, MPFR_RNDD);
    mpfr_set(term->high, term->low, MPFR_RNDU);
    mpfr_nextabove(term->high);
    mpfr_div_2ui(sum, term->high, self->bits, MPFR_RNDU);
    mpfr_add(term->high, term->high, sum, MPFR_RNDU);
    mpfr_sub(term->low, term->low, sum, MPFR_RNDD);
    if (underflows)
        mpfr_set_zero(term->low, 1);
    mpfr_clear(sum);
    self->k = k;
    self->has_term = true;
    self->has_tail = false;
    return nd_progress_add(progress, term_ns(self->bits));
}

/* ---- Walking to a neighbour ---- */

static void scale(nd_floats *x, const mpz_t numerator, const mpz_t denominator)
{
    mpfr_mul_z(x->low, x->low, numerator, MPFR_RNDD);
    mpfr_div_z(x->low, x->low, denominator, MPFR_RNDD);
    mpfr_mul_z(x->high, x->high, numerator, MPFR_RNDU);
    mpfr_div_z(x->high, x->high, denominator, MPFR_RNDU);
}

static void add(nd_floats *x, const nd_floats *y)
{
    mpfr_add(x->low, x->low, y->low, MPFR_RNDD);
    mpfr_add(x->high, x->high, y->high, MPFR_RNDU);
}

static void subtract(nd_floats *x, const nd_floats *y)
{
    mpfr_sub(x->low, x->low, y->high, MPFR_RNDD);
    mpfr_sub(x->high, x->high, y->low, MPFR_RNDU);
}

static void set(nd_floats *x, const nd_floats *y)
{
    mpfr_set(x->low, y->low, MPFR_RNDD);
    mpfr_set(x->high, y->high, MPFR_RNDU);
}

static void set_complement(nd_floats *x, const nd_floats *y)
{
    mpfr_ui_sub(x->low, 1, y->high, MPFR_RNDD);
    mpfr_ui_sub(x->high, 1, y->low, MPFR_RNDU);
}

static void step(nd_sampling_encloser *self, bool up)
{
    if (self->has_tail && up == self->is_upper)
        subtract(&self->tail, &self->term);
    nd_sampling_ratio(self->rise, self->fall, &self->sampling, up ? self->k++ : --self->k);
    scale(&self->term, up ? self->rise : self->fall, up ? self->fall : self->rise);
    if (self->has_tail && up != self->is_upper)
        add(&self->tail, &self->term);
}

static bool is_narrow(const nd_floats *x, size_t bits)
{
    MPFR_DECL_INIT(width, 2);
    mpfr_sub(width, x->high, x->low, MPFR_RNDU);
    mpfr_mul_2ui(width, width, bits, MPFR_RNDU);
    return mpfr_cmp(width, x->low) <= 0;
}

static double step_ns(size_t bits)
{
    return STEP_NS + 20 * nd_limbs_for((double)bits);
}

static double distance_to(const nd_sampling_encloser *self, uint64_t k)
{
    return (double)(k > self->k ? k - self->k : self->k - k);
}

static ndice_status walk_to(nd_sampling_encloser *self, uint64_t k, nd_progress *progress)
{
    const double each_ns = step_ns(self->bits);
    while (self->k != k) {
        step(self, k > self->k);
        ND_TRY(nd_progress_add(progress, each_ns));
    }
    return NDICE_OK;
}

/* A term that has come a long way may have gathered too many roundings. */
static ndice_status need_term(nd_sampling_encloser *self, uint64_t k, nd_progress *progress)
{
    self->has_tail = false;
    if (self->has_term && distance_to(self, k) * step_ns(self->bits) < term_ns(self->bits)) {
        ND_TRY(walk_to(self, k, progress));
        if (is_narrow(&self->term, self->bits - 3))
            return NDICE_OK;
    }
    return find_term(self, k, progress);
}

/* ---- Tails ---- */

static ndice_status find_tail(nd_sampling_encloser *self, const nd_urn_tail *tail, uint64_t k,
                              bool upper, nd_progress *progress)
{
    ND_TRY(need_term(self, k, progress));
    ND_TRY(nd_bound_tail_ratio(&self->tail, tail, self->bits, progress));
    mpfr_mul(self->tail.low, self->tail.low, self->term.low, MPFR_RNDD);
    mpfr_mul(self->tail.high, self->tail.high, self->term.high, MPFR_RNDU);
    /* With inverse sampling, the urn's first term is P(k) / p or P(k) (r + k) / r. */
    const nd_urn *urn = &self->sampling.urn;
    if (self->sampling.is_inverse && upper) {
        mpz_add(self->rise, urn->success, urn->failure);
        scale(&self->tail, self->rise, urn->success);
    } else if (self->sampling.is_inverse) {
        mpz_set_ui(self->rise, urn->drawn + k);
        mpz_set_ui(self->fall, urn->drawn);
        scale(&self->tail, self->rise, self->fall);
    }
    self->has_tail = true;
    self->is_upper = upper;
    return NDICE_OK;
}

/* For a tail that is past the mean. */
static ndice_status need_tail(nd_sampling_encloser *self, const nd_urn_tail *tail, uint64_t k,
                              bool upper, nd_progress *progress)
{
    const double walk_ns = distance_to(self, k) * step_ns(self->bits);
    if (!self->has_tail || self->is_upper != upper ||
        (walk_ns > term_ns(self->bits) && walk_ns > nd_tail_ratio_ns(tail, self->bits)))
        return find_tail(self, tail, k, upper, progress);
    ND_TRY(walk_to(self, k, progress));
    if (is_narrow(&self->tail, self->precision))
        return NDICE_OK;
    const size_t bits = self->precision + SPARE_BITS + WALKING_BITS;
    if (self->bits < bits)
        ND_TRY(set_bits(self, self->precision, bits, progress));
    return find_tail(self, tail, k, upper, progress);
}

/* P(X >= k) or P(X <= k), which is not certain. If it starts before the mean, then it holds about
 * half the chance or more, and is 1 less the opposite tail, which is left in `tail`. */
static ndice_status bound_tail(nd_floats *out, nd_sampling_encloser *self, uint64_t k, bool upper,
                               nd_progress *progress)
{
    nd_urn_tail tail = nd_sampling_tail(&self->sampling, k, upper);
    const bool is_past = nd_is_past_mean(&tail);
    if (!is_past) {
        k = upper ? k - 1 : k + 1;
        upper = !upper;
        tail = nd_sampling_tail(&self->sampling, k, upper);
    }
    ND_TRY(need_tail(self, &tail, k, upper, progress));
    (is_past ? set : set_complement)(out, &self->tail);
    return NDICE_OK;
}

/* ---- Windows ---- */

static bool has_two_ends(const nd_sampling *sampling, nd_stretch window)
{
    const nd_stretch all = nd_sampling_outcomes(sampling);
    return all.first < window.first && window.first < window.last && window.last < all.last;
}

/* A window is at least about 1 / deviation of the nearer tail that holds it, and at least 2^-63 of
 * a lower one. */
static size_t working_precision(const nd_sampling *sampling, nd_stretch window, size_t precision)
{
    if (!has_two_ends(sampling, window))
        return precision;
    return precision + (size_t)log2(fmin(nd_sampling_moments(sampling).deviation, 0x1p63) + 1) + 4;
}

static ndice_status bound_inside(nd_sampling_encloser *self, nd_stretch window,
                                 nd_progress *progress)
{
    const nd_stretch all = nd_sampling_outcomes(&self->sampling);
    if (window.first == window.last) {
        ND_TRY(need_term(self, window.first, progress));
        set(&self->inside, &self->term);
        return NDICE_OK;
    }
    if (window.first == all.first)
        return bound_tail(&self->inside, self, window.last, false, progress);
    if (window.last == all.last)
        return bound_tail(&self->inside, self, window.first, true, progress);
    const nd_urn_tail through = nd_sampling_tail(&self->sampling, window.last, false);
    const bool upper = !nd_is_past_mean(&through);
    /* The outer tail comes first, so that a walk to the other only adds. */
    ND_TRY(bound_tail(&self->other, self, upper ? window.last + 1 : window.first - 1, upper,
                      progress));
    ND_TRY(bound_tail(&self->inside, self, upper ? window.first : window.last, upper, progress));
    subtract(&self->inside, &self->other);
    return NDICE_OK;
}

static ndice_status bound_outside(nd_sampling_encloser *self, nd_stretch window,
                                  nd_progress *progress)
{
    const nd_stretch all = nd_sampling_outcomes(&self->sampling);
    mpfr_set_zero(self->outside.low, 1);
    mpfr_set_zero(self->outside.high, 1);
    if (window.first > all.first)
        ND_TRY(bound_tail(&self->outside, self, window.first - 1, false, progress));
    if (window.last < all.last) {
        ND_TRY(bound_tail(&self->other, self, window.last + 1, true, progress));
        add(&self->outside, &self->other);
    }
    return NDICE_OK;
}

static ndice_status enclose(nd_real *chance, nd_sampling_encloser *self, nd_stretch window,
                            size_t precision, nd_progress *progress)
{
    ND_TRY(set_precision(self, working_precision(&self->sampling, window, precision), progress));
    ND_TRY(bound_inside(self, window, progress));
    *chance = (nd_real){.bounds = &self->bounds};
    if (mpfr_cmp_ui_2exp(self->inside.high, 7, -3) < 0) {
        nd_interval_set_floats(&self->bounds, &self->inside);
        return NDICE_OK;
    }
    ND_TRY(bound_outside(self, window, progress));
    nd_interval_set_floats(&self->complement, &self->outside);
    nd_interval_complement(&self->bounds, &self->complement, precision + SPARE_BITS);
    chance->complement = &self->complement;
    return NDICE_OK;
}

ndice_status nd_enclose_sampling(nd_real *chance, nd_sampling_encloser *encloser, nd_stretch window,
                                 size_t precision, nd_progress *progress)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    const ndice_status status = enclose(chance, encloser, window, precision, progress);
    nd_mpfr_restore(state);
    return status;
}

static double tail_ns(const nd_sampling *sampling, uint64_t k, bool upper, size_t bits)
{
    const nd_urn_tail tail = nd_sampling_tail(sampling, k, upper);
    return term_ns(bits) + nd_tail_ratio_ns(&tail, bits);
}

/* MPFR keeps the Bernoulli numbers of Stirling's series. */
nd_cost nd_enclose_sampling_cost(const nd_sampling *sampling, nd_stretch window, size_t precision)
{
    const nd_stretch all = nd_sampling_outcomes(sampling);
    const size_t bits = working_precision(sampling, window, precision) + SPARE_BITS;
    const double length = (double)(bits + log_magnitude(sampling));
    nd_cost cost = {2 * term_ns(bits) + BERNOULLI_NS_PER_CUBED_BIT * length * length * length,
                    PEAK_NUMBERS * nd_integer_bytes(length) +
                        BERNOULLI_BYTES_PER_SQUARED_BIT * length * length};
    if (window.first < window.last && window.first > all.first)
        cost.nanoseconds += tail_ns(sampling, window.first, true, bits);
    if (window.first < window.last && window.last < all.last)
        cost.nanoseconds += tail_ns(sampling, window.last, false, bits);
    return cost;
}

/* Far out, a shrinking tail is found afresh every few rows. */
double nd_enclose_sampling_row_ns(bool is_tail, size_t precision)
{
    return (is_tail ? 6 : 2) * step_ns(precision);
}
