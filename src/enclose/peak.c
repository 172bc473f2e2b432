#include "enclose/peak.h"

#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"
#include "enclose/enclose.h"
#include "enclose/frame.h"

enum {
    DIGIT_BITS = 8, /* a root of unity is a product of one from a table for each digit */
    DIGITS = 7,
    SCAN_LEVEL = 8, /* 2^this rows are read one by one */
    SCAN_ROWS = 1 << SCAN_LEVEL,
    SCANNED_TOGETHER = 8
};

/* The relative error of one operation on doubles, in any rounding mode. */
static const double ROUNDING = 0x1p-52;

/* Covers the rounding of the bounds themselves. */
static const double MARGIN = 1 + 1e-6;

/* A weaker wave counts as an error. The strongest is above 1/2. */
static const double FAINT = 0x1p-64;

typedef struct {
    double real, imaginary;
} phasor;

typedef struct {
    uint64_t j;
    phasor amplitude;
    phasor step; /* w^-j */
} wave;

/* The waves' sum at a row, and an envelope over it that does not ripple. The waves come in bands of
 * consecutive j, and the envelope takes each band but the first at its modulus. */
typedef struct {
    double height, envelope;
} sample;

typedef struct {
    nd_stretch rows;
    double height; /* at least the waves' sum at any of them, but for the error */
} candidate;

/* The waves add up to N c[k] / 2^exponent, within `error`. */
typedef struct {
    nd_progress *progress;
    double deadline;
    bool gave_up;
    uint64_t order;
    int64_t exponent;
    double error;
    wave *waves;
    size_t wave_count, wave_capacity;
    phasor roots[DIGITS][1 << DIGIT_BITS];
    sample sags[64]; /* how far each can rise above its values 2^level apart, between them */
    uint64_t last;
    double best;
    candidate *candidates;
    size_t candidate_count, candidate_capacity;
} search;

static inline phasor times(phasor a, phasor b)
{
    return (phasor){a.real * b.real - a.imaginary * b.imaginary,
                    a.real * b.imaginary + a.imaginary * b.real};
}

static phasor midpoint(const nd_ball *ball)
{
    return (phasor){mpfr_get_d(ball->real, MPFR_RNDN), mpfr_get_d(ball->imaginary, MPFR_RNDN)};
}

static ndice_status spend(search *s, double nanoseconds)
{
    ND_TRY(nd_progress_add(s->progress, nanoseconds));
    s->gave_up = s->wave_count == ND_MAX_WAVES || nd_work_done(s->progress) > s->deadline;
    return s->gave_up ? NDICE_ERROR_LIMIT : NDICE_OK;
}

static ndice_status add_wave(uint64_t j, nd_ball *value, void *data)
{
    search *s = data;
    const long shift = (j > 0) - s->exponent; /* with its conjugate */
    mpfr_mul_2si(value->real, value->real, shift, MPFR_RNDN);
    mpfr_mul_2si(value->imaginary, value->imaginary, shift, MPFR_RNDN);
    mpfr_mul_2si(value->radius, value->radius, shift, MPFR_RNDU);
    s->error += mpfr_get_d(value->radius, MPFR_RNDU);
    const phasor amplitude = midpoint(value);
    const double size = fabs(amplitude.real) + fabs(amplitude.imaginary);
    if (size < FAINT) {
        s->error += size;
    } else {
        wave *waves = nd_grow(s->waves, &s->wave_capacity, s->wave_count + 1, sizeof *waves);
        if (!waves)
            return NDICE_ERROR_MEMORY;
        s->waves = waves;
        waves[s->wave_count++] = (wave){.j = j, .amplitude = amplitude};
    }
    return spend(s, 200);
}

static void fill_roots(search *s)
{
    nd_ball root;
    nd_ball_init(&root, 64);
    for (unsigned place = 0; place < DIGITS; place++) {
        const uint64_t unit = UINT64_C(1) << (DIGIT_BITS * place);
        for (uint64_t digit = 0; digit < 1 << DIGIT_BITS && digit * unit < s->order; digit++) {
            nd_ball_set_root(&root, (s->order - digit * unit) % s->order, s->order);
            s->roots[place][digit] = midpoint(&root);
        }
    }
    nd_ball_clear(&root);
}

/* w^(-jk), within 28 roundings. */
static phasor root_at(const search *s, uint64_t j, uint64_t k)
{
    uint64_t turn = (uint64_t)((nd_uint128)j * k % s->order);
    phasor root = s->roots[0][turn % (1 << DIGIT_BITS)];
    for (size_t place = 1; (turn >>= DIGIT_BITS) != 0; place++)
        root = times(root, s->roots[place][turn % (1 << DIGIT_BITS)]);
    return root;
}

/* Finds the waves, and the core outside which no chance exceeds the error. */
static ndice_status find_waves(nd_stretch *core, search *s, const nd_sum *sum)
{
    const nd_tilt centre = nd_tilt_at(sum, 0);
    const double bits = 48 + ceil(log2(sqrt(centre.variance) + 1));
    MPFR_DECL_INIT(bound, ND_RADIUS_BITS);
    nd_ball total;
    nd_ball_init(&total, ND_RADIUS_BITS);
    nd_tilted_total(&total, sum, 0, true);
    nd_ball_upper(bound, &total);
    nd_ball_clear(&total);
    s->exponent = mpfr_get_exp(bound);
    mpfr_set_zero(bound, 1);
    core->first = nd_bound_tail(bound, sum, centre, bits, false);
    core->last = nd_bound_tail(bound, sum, centre, bits, true);
    core->last = ND_MAX(core->first, core->last);
    s->order = (core->last - core->first + 1) | 1;
    mpfr_mul_2si(bound, bound, -s->exponent, MPFR_RNDU);
    s->error = (double)s->order * (mpfr_get_d(bound, MPFR_RNDU) + ldexp(1, -(int)bits));
    const nd_spectrum spectrum = {sum, centre, s->order, 1, bits, 64, true};
    ND_TRY(nd_visit_spectrum(&spectrum, add_wave, s, s->progress));
    fill_roots(s);
    return NDICE_OK;
}

static int compare_waves(const void *a, const void *b)
{
    return ND_COMPARE(((const wave *)a)->j, ((const wave *)b)->j);
}

static const wave *band_end(const search *s, const wave *first)
{
    const wave *end = first + 1;
    while (end < s->waves + s->wave_count && end->j == end[-1].j + 1)
        end++;
    return end;
}

static double modulus(phasor a)
{
    return sqrt(a.real * a.real + a.imaginary * a.imaginary);
}

/* A wave of size 1 and frequency theta strays from a chord of length h by at most (theta h)^2 / 8,
 * and by at most 2. */
static double sag(const search *s, double j, size_t level)
{
    const double angle = 2 * M_PI * j / (double)s->order * (double)(UINT64_C(1) << level);
    return fmin(angle * angle / 8, 2);
}

/* A band that reaches the half turn runs on into its conjugates. */
static bool is_at_half_turn(const search *s, const wave *first, const wave *end)
{
    return first->j > 0 && end[-1].j == s->order / 2;
}

static void bound_waves(search *s)
{
    qsort(s->waves, s->wave_count, sizeof *s->waves, compare_waves);
    for (size_t i = 0; i < s->wave_count; i++)
        s->waves[i].step = root_at(s, s->waves[i].j, 1);
    double sizes = 0;
    for (const wave *w = s->waves; w < s->waves + s->wave_count;) {
        const wave *end = band_end(s, w);
        const double centre = w->j == 0                    ? 0
                              : is_at_half_turn(s, w, end) ? (double)s->order / 2
                                                           : (double)(w->j + end[-1].j) / 2;
        for (; w < end; w++) {
            const double size = MARGIN * modulus(w->amplitude);
            sizes += size;
            for (size_t level = SCAN_LEVEL; level < ND_LENGTH(s->sags); level++) {
                s->sags[level].height += size * sag(s, (double)w->j, level);
                s->sags[level].envelope += size * sag(s, (double)w->j - centre, level);
            }
        }
    }
    const double roundings = 2 * (double)s->wave_count + 32 * (SCAN_ROWS + 2);
    s->error = MARGIN * s->error + sizes * ROUNDING * roundings;
}

static sample sample_at(search *s, uint64_t k)
{
    sample sum = {0, 0};
    for (const wave *first = s->waves, *end; first < s->waves + s->wave_count; first = end) {
        end = band_end(s, first);
        phasor band = {0, 0};
        for (const wave *w = first; w < end; w++) {
            const phasor term = times(w->amplitude, root_at(s, w->j, k));
            band = (phasor){band.real + term.real, band.imaginary + term.imaginary};
        }
        sum.height += band.real;
        sum.envelope += first->j == 0                    ? band.real
                        : is_at_half_turn(s, first, end) ? fabs(band.real)
                                                         : modulus(band);
    }
    if (k <= s->last)
        s->best = fmax(s->best, sum.height);
    return sum;
}

static bool may_win(const search *s, double height)
{
    return height + 2 * s->error >= s->best;
}

static ndice_status add_candidate(search *s, nd_stretch rows, double height)
{
    candidate *candidates =
        nd_grow(s->candidates, &s->candidate_capacity, s->candidate_count + 1, sizeof *candidates);
    if (!candidates)
        return NDICE_ERROR_MEMORY;
    s->candidates = candidates;
    candidates[s->candidate_count++] = (candidate){rows, height};
    return NDICE_OK;
}

/* Several waves at once, so that their rotations overlap and fill vectors. */
static void add_heights(double *heights, const search *s, size_t first_wave, uint64_t first_row)
{
    double x[SCANNED_TOGETHER] = {0}, y[SCANNED_TOGETHER] = {0};
    double cosine[SCANNED_TOGETHER] = {0}, sine[SCANNED_TOGETHER] = {0};
    for (size_t i = 0; i < SCANNED_TOGETHER && first_wave + i < s->wave_count; i++) {
        const wave *w = &s->waves[first_wave + i];
        const phasor start = times(w->amplitude, root_at(s, w->j, first_row));
        x[i] = start.real;
        y[i] = start.imaginary;
        cosine[i] = w->step.real;
        sine[i] = w->step.imaginary;
    }
    for (size_t row = 0; row < SCAN_ROWS; row++) {
        heights[row] += ((x[0] + x[2]) + (x[4] + x[6])) + ((x[1] + x[3]) + (x[5] + x[7]));
        for (size_t i = 0; i < SCANNED_TOGETHER; i++) {
            const phasor next = times((phasor){x[i], y[i]}, (phasor){cosine[i], sine[i]});
            x[i] = next.real;
            y[i] = next.imaginary;
        }
    }
}

static ndice_status scan(search *s, nd_stretch rows)
{
    double heights[SCAN_ROWS] = {0};
    for (size_t i = 0; i < s->wave_count; i += SCANNED_TOGETHER)
        add_heights(heights, s, i, rows.first);
    double top = -INFINITY;
    for (uint64_t k = rows.first; k <= rows.last; k++)
        top = fmax(top, heights[k - rows.first]);
    s->best = fmax(s->best, top);
    if (may_win(s, top)) {
        nd_stretch high = rows;
        while (!may_win(s, heights[high.first - rows.first]))
            high.first++;
        while (!may_win(s, heights[high.last - rows.first]))
            high.last--;
        ND_TRY(add_candidate(s, high, top));
    }
    return spend(s, 0.6 * SCAN_ROWS * (double)s->wave_count);
}

/* The 2^level rows from `first`, given the heights there and just after them. The higher half goes
 * first, as it is the likelier to rule the other out. */
static ndice_status search_rows(search *s, uint64_t first, unsigned level, sample left,
                                sample right)
{
    const double by_height = fmax(left.height, right.height) + s->sags[level].height;
    const double ceiling =
        fmin(by_height, fmax(left.envelope, right.envelope) + s->sags[level].envelope);
    if (first > s->last || !may_win(s, ceiling))
        return NDICE_OK;
    const nd_stretch rows = {first, ND_MIN(first + (UINT64_C(1) << level) - 1, s->last)};
    if (level <= SCAN_LEVEL)
        return scan(s, rows);
    if (64 * s->sags[level].height < s->error)
        return add_candidate(s, rows, ceiling);
    const uint64_t half = first + (UINT64_C(1) << (level - 1));
    const sample middle = sample_at(s, half);
    ND_TRY(spend(s, 15 * (double)s->wave_count));
    const bool left_first =
        ceiling < by_height ? left.envelope >= right.envelope : left.height >= right.height;
    if (left_first)
        ND_TRY(search_rows(s, first, level - 1, left, middle));
    ND_TRY(search_rows(s, half, level - 1, middle, right));
    return left_first ? NDICE_OK : search_rows(s, first, level - 1, left, middle);
}

static ndice_status narrow(nd_stretch *window, search *s, const nd_sum *sum)
{
    nd_stretch core = {0, 0};
    const nd_mpfr_state state = nd_mpfr_widen();
    const ndice_status status = find_waves(&core, s, sum);
    nd_mpfr_restore(state);
    ND_TRY(status);
    bound_waves(s);
    s->last = ND_MIN(core.last, window->last);
    const unsigned level = 64 - (unsigned)__builtin_clzl(s->order | SCAN_ROWS / 2);
    const sample left = sample_at(s, core.first);
    const sample right = sample_at(s, core.first + (UINT64_C(1) << level));
    ND_TRY(search_rows(s, core.first, level, left, right));
    nd_stretch found = {UINT64_MAX, 0};
    for (const candidate *c = s->candidates; c && c < s->candidates + s->candidate_count; c++)
        if (may_win(s, c->height))
            found =
                (nd_stretch){ND_MIN(found.first, c->rows.first), ND_MAX(found.last, c->rows.last)};
    if (!may_win(s, 0) && found.first <= found.last)
        *window = found;
    return NDICE_OK;
}

ndice_status nd_find_peak(nd_stretch *window, const nd_sum *sum, double most_ns,
                          nd_progress *progress)
{
    if (!nd_can_enclose(sum))
        return NDICE_OK;
    search *s = nd_allocate(1, sizeof *s);
    if (!s)
        return NDICE_ERROR_MEMORY;
    s->progress = progress;
    s->deadline = nd_work_done(progress) + most_ns;
    const ndice_status narrowed = narrow(window, s, sum);
    const ndice_status status = s->gave_up ? NDICE_OK : narrowed;
    free(s->waves);
    free(s->candidates);
    free(s);
    return status;
}
