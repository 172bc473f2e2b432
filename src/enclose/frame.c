#include "enclose/frame.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    /* A wave's error grows with the square of its steps, so after so many it starts afresh. */
    MAX_STEPS = 1 << 14,
    STEP_GUARD_BITS = 48,
    START_GUARD_BITS = 20,
    MAX_ROW_BITS = 32,
    MIN_ROW_BITS = 8,
    /* The waves of a sum of degree D, found in words, add up to about so many bits less log2 D. */
    WORD_BITS = 113,
    /* Callers ask for 16 bits or more beyond their need, and words are worth giving up these. */
    FORGONE_BITS = 12,
    /* Starting afresh costs about this many steps. */
    RESTART_STEPS = 256
};

/* x(s) is the real part of amplitude * w^(-js), so x(s + 1) + x(s - 1) = 2 cos(2 pi j / N) x(s). */
typedef struct {
    uint64_t j;
    nd_ball amplitude;
    mpz_t twice_cosine; /* times 2^cosine_bits */
    mpz_t now;          /* these two in units of 2^unit_exponent */
    mpz_t before;
} wave;

struct nd_frame {
    nd_frame_spec spec;
    nd_frame_plan plan;
    nd_stretch rows;
    nd_spectrum spectrum;
    wave *waves;
    size_t wave_count;
    size_t wave_capacity;
    mp_bitcnt_t cosine_bits;
    int64_t unit_exponent;
    mpz_t fixed_error;   /* in units: the mass outside the core, and the terms left out */
    nd_interval divisor; /* N times the total */
    nd_interval step_scale;

    uint64_t s;
    uint64_t steps; /* since the waves were started; MAX_STEPS if they never were */
    mpz_t start_error;
    nd_interval scale; /* t^-s over the divisor */
    mpz_t scratch;
};

nd_frame_plan nd_plan_frame(const nd_sum *sum, size_t precision, bool for_table)
{
    const int64_t range_bits = 64 - __builtin_clzl(sum->degree + 1);
    const int64_t spare = WORD_BITS + FORGONE_BITS - range_bits - (int64_t)precision;
    nd_frame_plan plan = {.in_words = spare >= (for_table ? MIN_ROW_BITS : 0)};
    if (for_table)
        plan.row_bits = plan.in_words
                            ? (size_t)ND_MIN(ND_MAX(spare - 8, MIN_ROW_BITS), MAX_ROW_BITS)
                            : MAX_ROW_BITS;
    plan.tail_bits = (double)(precision + plan.row_bits) + (double)range_bits / 2;
    plan.wave_bits = precision + plan.row_bits + (size_t)range_bits +
                     (for_table ? STEP_GUARD_BITS : START_GUARD_BITS);
    return plan;
}

/* Some tilts and totals on the real line, and a root or two to start each wave. */
double nd_frame_setup_ns(const nd_sum *sum, double waves)
{
    return 15 * nd_tilt_ns(sum) + 2 * ND_ROOT_NS * waves;
}

/* value / 2^exponent, rounded as asked; the value is spoilt. */
static void to_units(mpz_t out, mpfr_t value, int64_t exponent, mpfr_rnd_t rounding)
{
    mpfr_mul_2si(value, value, -exponent, rounding);
    mpfr_get_z(out, value, rounding);
}

static ndice_status add_wave(uint64_t j, nd_ball *value, void *data)
{
    nd_frame *frame = data;
    if (frame->wave_count == ND_MAX_WAVES)
        return NDICE_ERROR_LIMIT;
    wave *waves =
        nd_grow(frame->waves, &frame->wave_capacity, frame->wave_count + 1, sizeof *waves);
    if (!waves)
        return NDICE_ERROR_MEMORY;
    frame->waves = waves;
    wave *added = &waves[frame->wave_count++];
    added->j = j;
    mpz_inits(added->twice_cosine, added->now, added->before, NULL);
    nd_ball_init_like(&added->amplitude, value);
    nd_ball_set(&added->amplitude, value);
    if (j > 0) /* with its conjugate */
        nd_ball_add(&added->amplitude, &added->amplitude, &added->amplitude);
    if (frame->spec.direction != 0) {
        nd_ball_set_root(value, j, frame->spectrum.order);
        to_units(added->twice_cosine, value->real, -1 - (int64_t)frame->cosine_bits, MPFR_RNDN);
    }
    return NDICE_OK;
}

/* The tilt, and the rows that it serves. A frame for many rows lies ahead of the first. */
static nd_tilt choose_rows(nd_frame *frame)
{
    const nd_frame_spec spec = frame->spec;
    nd_tilt tilt = nd_tilt_down_to(spec.sum, spec.centre, (double)spec.s);
    frame->rows = (nd_stretch){spec.s, spec.s};
    if (spec.direction == 0)
        return tilt;
    const double bits = (double)frame->plan.row_bits;
    const nd_tilt ahead = nd_tilt_beyond(spec.sum, tilt, bits / 2, spec.direction > 0);
    if (ahead.mean >= 1)
        tilt = ahead.rate > 0 ? ahead : spec.centre;
    const double far = nd_tilt_beyond(spec.sum, tilt, bits, spec.direction > 0).mean;
    const uint64_t end = (uint64_t)fmin(fmax(far, 0), (double)spec.sum->degree);
    frame->rows = (nd_stretch){ND_MIN(spec.s, end), ND_MAX(spec.s, end)};
    return tilt;
}

/* Chooses the core, L and N, and sets `mass` to a bound on the tilted counts outside the core. */
static void choose_circle(nd_frame *frame, mpfr_t mass)
{
    const nd_sum *sum = frame->spec.sum;
    nd_spectrum *spectrum = &frame->spectrum;
    const double bits = frame->plan.tail_bits;
    spectrum->tilt = choose_rows(frame);
    mpfr_set_zero(mass, 1);
    const uint64_t low = nd_bound_tail(mass, sum, spectrum->tilt, bits, false);
    const uint64_t high = nd_bound_tail(mass, sum, spectrum->tilt, bits, true);
    spectrum->window =
        ND_MIN(frame->spec.length, frame->rows.last - ND_MIN(low, frame->rows.first) + 1);
    const int64_t start =
        ND_MIN((int64_t)low, (int64_t)frame->rows.first - (int64_t)spectrum->window + 1);
    spectrum->order = (nd_distance(start, (int64_t)ND_MAX(high, frame->rows.last)) + 1) | 1;
    spectrum->bits = ceil(bits + log2((double)spectrum->window));
}

/* A wave is at most 2 L 2^wave_bits units, so with these bits the cosine's own error adds less than
 * a unit to each step. */
static void choose_units(nd_frame *frame, mpfr_t mass)
{
    nd_spectrum *spectrum = &frame->spectrum;
    const size_t wave_bits = frame->plan.wave_bits;
    frame->cosine_bits = wave_bits + (size_t)log2((double)spectrum->window) + 4;
    spectrum->in_words = frame->plan.in_words;
    spectrum->precision =
        frame->cosine_bits + 16 +
        (spectrum->in_words ? 0 : (size_t)log2((double)spectrum->sum->degree + 2));
    nd_ball total;
    nd_ball_init(&total, spectrum->precision);
    nd_tilted_total(&total, spectrum->sum, spectrum->tilt.rate, true);
    MPFR_DECL_INIT(left_out, ND_RADIUS_BITS);
    nd_ball_upper(left_out, &total);
    frame->unit_exponent = mpfr_get_exp(left_out) - (int64_t)wave_bits;
    mpfr_mul_ui(left_out, left_out, spectrum->window, MPFR_RNDU);
    mpfr_mul_2si(left_out, left_out, -(long)spectrum->bits, MPFR_RNDU);
    mpfr_add(mass, mass, left_out, MPFR_RNDU);
    mpfr_mul_ui(mass, mass, spectrum->order, MPFR_RNDU);
    /* A bound above the total says nothing more, and could be too long to write out. */
    mpfr_set_ui_2exp(left_out, spectrum->order, frame->unit_exponent + (int64_t)wave_bits + 2,
                     MPFR_RNDU);
    mpfr_min(mass, mass, left_out, MPFR_RNDU);
    to_units(frame->fixed_error, mass, frame->unit_exponent, MPFR_RNDU);

    nd_tilted_total(&total, spectrum->sum, 0, spectrum->in_words);
    nd_ball_to_interval(&frame->divisor, &total);
    mpz_mul_ui(frame->divisor.low, frame->divisor.low, spectrum->order);
    mpz_mul_ui(frame->divisor.high, frame->divisor.high, spectrum->order);
    nd_ball_set_exp(&total, frame->spec.direction * spectrum->tilt.rate, 1);
    nd_ball_to_interval(&frame->step_scale, &total);
    nd_ball_clear(&total);
}

ndice_status nd_frame_new(nd_frame **out, nd_frame_spec spec, nd_progress *progress)
{
    *out = NULL;
    ND_TRY(nd_sum_poll(spec.sum, progress));
    nd_frame *frame = *out = nd_allocate(1, sizeof *frame);
    if (!frame)
        return NDICE_ERROR_MEMORY;
    *frame = (nd_frame){.spec = spec, .spectrum = {.sum = spec.sum}, .steps = MAX_STEPS};
    frame->plan = nd_plan_frame(spec.sum, spec.precision, spec.direction != 0);
    mpz_inits(frame->fixed_error, frame->start_error, frame->scratch, NULL);
    nd_interval_init(&frame->divisor);
    nd_interval_init(&frame->step_scale);
    nd_interval_init(&frame->scale);
    MPFR_DECL_INIT(mass, ND_RADIUS_BITS);
    choose_circle(frame, mass);
    choose_units(frame, mass);
    ndice_status status = nd_sum_poll(spec.sum, progress);
    if (status == NDICE_OK)
        status = nd_visit_spectrum(&frame->spectrum, add_wave, frame, progress);
    if (status == NDICE_OK)
        status = nd_progress_add(progress, nd_frame_setup_ns(spec.sum, (double)frame->wave_count));
    if (status != NDICE_OK) {
        nd_frame_free(frame);
        *out = NULL;
    }
    return status;
}

void nd_frame_free(nd_frame *frame)
{
    if (!frame)
        return;
    for (size_t i = 0; i < frame->wave_count; i++) {
        wave *old = &frame->waves[i];
        nd_ball_clear(&old->amplitude);
        mpz_clears(old->twice_cosine, old->now, old->before, NULL);
    }
    free(frame->waves);
    mpz_clears(frame->fixed_error, frame->start_error, frame->scratch, NULL);
    nd_interval_clear(&frame->divisor);
    nd_interval_clear(&frame->step_scale);
    nd_interval_clear(&frame->scale);
    free(frame);
}

bool nd_frame_serves(const nd_frame *frame, nd_frame_spec spec)
{
    return frame && frame->spec.length == spec.length && frame->spec.precision >= spec.precision &&
           spec.s >= frame->rows.first && spec.s <= frame->rows.last;
}

/* Sets x to the wave at s, and adds its error to the frame's. */
static void sample(mpz_t x, nd_frame *frame, const wave *sampled, int64_t s, nd_ball *point)
{
    const uint64_t order = frame->spectrum.order;
    const nd_int128 turn = -(nd_int128)sampled->j * s % order;
    nd_ball_set_root(point, (uint64_t)(turn < 0 ? turn + order : turn), order);
    nd_ball_multiply(point, point, &sampled->amplitude);
    to_units(x, point->real, frame->unit_exponent, MPFR_RNDN);
    to_units(frame->scratch, point->radius, frame->unit_exponent, MPFR_RNDU);
    mpz_add(frame->start_error, frame->start_error, frame->scratch);
    mpz_add_ui(frame->start_error, frame->start_error, 2);
}

static void start_waves(nd_frame *frame, uint64_t s)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    nd_ball point;
    nd_ball_init(&point, frame->spectrum.precision);
    mpz_set_ui(frame->start_error, 0);
    for (size_t i = 0; i < frame->wave_count; i++) {
        wave *started = &frame->waves[i];
        sample(started->now, frame, started, (int64_t)s, &point);
        if (frame->spec.direction != 0)
            sample(started->before, frame, started, (int64_t)s - frame->spec.direction, &point);
    }
    nd_ball_set_exp(&point, frame->spectrum.tilt.rate, s);
    nd_ball_to_interval(&frame->scale, &point);
    nd_interval_divide(&frame->scale, &frame->scale, &frame->divisor, frame->cosine_bits);
    nd_ball_clear(&point);
    nd_mpfr_restore(state);
    frame->s = s;
    frame->steps = 0;
}

static void step_waves(nd_frame *frame)
{
    for (size_t i = 0; i < frame->wave_count; i++) {
        wave *stepped = &frame->waves[i];
        mpz_mul(frame->scratch, stepped->twice_cosine, stepped->now);
        mpz_tdiv_q_2exp(frame->scratch, frame->scratch, frame->cosine_bits);
        mpz_sub(stepped->before, frame->scratch, stepped->before);
        mpz_swap(stepped->before, stepped->now);
    }
    if (frame->spectrum.tilt.rate > 0)
        nd_interval_multiply(&frame->scale, &frame->scale, &frame->step_scale, frame->cosine_bits);
    frame->s += (uint64_t)(int64_t)frame->spec.direction;
    frame->steps++;
}

void nd_frame_bounds(nd_interval *out, nd_frame *frame, uint64_t s)
{
    const uint64_t ahead = frame->spec.direction < 0 ? frame->s - s : s - frame->s;
    if (ahead > RESTART_STEPS || frame->steps + ahead >= MAX_STEPS)
        start_waves(frame, s);
    while (frame->s != s)
        step_waves(frame);

    mpz_set_ui(out->low, 0);
    for (size_t i = 0; i < frame->wave_count; i++)
        mpz_add(out->low, out->low, frame->waves[i].now);
    /* An error made m steps ago has grown at most m + 1 times. */
    mpz_mul_ui(frame->scratch, frame->start_error, (frame->steps + 1) * (frame->steps + 1));
    mpz_add(frame->scratch, frame->scratch, frame->fixed_error);
    mpz_add_ui(frame->scratch, frame->scratch, 1);
    mpz_add(out->high, out->low, frame->scratch);
    mpz_sub(out->low, out->low, frame->scratch);
    if (mpz_sgn(out->low) < 0)
        mpz_set_ui(out->low, 0);
    out->exponent = frame->unit_exponent;
    nd_interval_multiply(out, out, &frame->scale, frame->spec.precision + 8);
}
