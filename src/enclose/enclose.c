#include "enclose/enclose.h"

#include <stdlib.h>

#include "base/memory.h"
#include "enclose/frame.h"
#include "poly/tuning.h"

/* An event counts as around the mean if it comes this near it. One outcome can then hold nearly all
 * the chance, whose digits are in its complement. */
static const double NEAR_MEAN = 0.01;

/* Every exponent is within a few times the degree times the longest weight. */
static const double MAX_EXPONENT = 0x1p56;

/* Fewer like dice than this cannot make a term negligible by themselves. */
static const double RARE_COPIES = 100;

/* The outcomes below the mean; or, on the mirrored sum, those above it. */
typedef struct {
    const nd_sum *sum;
    int direction;       /* of its k, as the rows ascend */
    nd_frame *frames[2]; /* for tails, and for the others */
    size_t floor_bits;   /* 0 until the next two are set */
    uint64_t floor_k;    /* the chance of all below it is within... */
    nd_interval floor;   /* ...these bounds */
} side;

struct nd_encloser {
    double mean;
    side sides[2];
    nd_interval bounds;
    nd_interval tails[2];
};

nd_encloser *nd_encloser_new(const nd_survey *survey, bool for_table)
{
    nd_encloser *encloser = nd_allocate(1, sizeof *encloser);
    if (!encloser)
        return NULL;
    encloser->mean = nd_tilt_at(&survey->sum, 0).mean;
    encloser->sides[0] = (side){.sum = &survey->sum, .direction = for_table ? 1 : 0};
    encloser->sides[1] = (side){.sum = &survey->mirror, .direction = for_table ? -1 : 0};
    nd_interval_init(&encloser->bounds);
    for (size_t i = 0; i < 2; i++) {
        nd_interval_init(&encloser->sides[i].floor);
        nd_interval_init(&encloser->tails[i]);
    }
    return encloser;
}

void nd_encloser_free(nd_encloser *encloser)
{
    if (!encloser)
        return;
    nd_interval_clear(&encloser->bounds);
    for (size_t i = 0; i < 2; i++) {
        nd_frame_free(encloser->sides[i].frames[0]);
        nd_frame_free(encloser->sides[i].frames[1]);
        nd_interval_clear(&encloser->sides[i].floor);
        nd_interval_clear(&encloser->tails[i]);
    }
    free(encloser);
}

static void find_floor(side *below, size_t bits)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    nd_floats chance;
    nd_floats_init(&chance, ND_RADIUS_BITS);
    mpfr_set_zero(chance.high, 1);
    below->floor_k =
        nd_bound_tail(chance.high, below->sum, nd_tilt_at(below->sum, 0), (double)bits, false);
    below->floor_bits = bits;
    if (below->floor_k > 0) {
        nd_ball total;
        nd_ball_init(&total, 2 * (size_t)ND_RADIUS_BITS);
        nd_tilted_total(&total, below->sum, 0);
        nd_ball_lower(chance.low, &total);
        mpfr_div(chance.high, chance.high, chance.low, MPFR_RNDU);
        below->floor.exponent = mpfr_get_exp(chance.high); /* so the bounds are (0, 2^exponent) */
        nd_ball_clear(&total);
    }
    nd_floats_clear(&chance);
    nd_mpfr_restore(state);
}

/* For a window of the side's own k. `bounds` is pointed at `storage`, or at the side's floor. */
static ndice_status enclose_below(const nd_interval **bounds, nd_interval *storage, side *below,
                                  nd_stretch window, nd_accuracy accuracy, nd_progress *progress)
{
    if (accuracy.floor_bits > below->floor_bits)
        find_floor(below, accuracy.floor_bits);
    *bounds = &below->floor;
    if (accuracy.floor_bits > 0 && window.last < below->floor_k)
        return NDICE_OK;
    const bool is_tail = window.first == 0;
    const nd_frame_spec spec = {below->sum, window.last,
                                is_tail ? ND_WHOLE_TAIL : window.last - window.first + 1,
                                accuracy.precision, below->direction};
    nd_frame **frame = &below->frames[is_tail ? 0 : 1];
    if (!nd_frame_serves(*frame, spec)) {
        nd_frame_free(*frame);
        const nd_mpfr_state state = nd_mpfr_widen();
        const ndice_status status = nd_frame_new(frame, spec, progress);
        nd_mpfr_restore(state);
        ND_TRY(status);
    }
    nd_frame_bounds(storage, *frame, window.last);
    nd_interval_cap_at_one(storage);
    *bounds = storage;
    return NDICE_OK;
}

/* 1 less the tails on either side, which cancel at most the bits of the standard deviation. */
static ndice_status enclose_middle(nd_real *chance, nd_encloser *encloser, nd_stretch window,
                                   nd_accuracy accuracy, nd_progress *progress)
{
    const uint64_t degree = encloser->sides[0].sum->degree;
    const uint64_t lengths[] = {window.first, degree - window.last};
    if (lengths[0] > 0 && lengths[1] > 0)
        accuracy.precision += (size_t)log2((double)degree);
    const nd_interval *outside = NULL;
    for (size_t i = 0; i < 2; i++) {
        if (lengths[i] == 0)
            continue;
        const nd_interval *tail = NULL;
        ND_TRY(enclose_below(&tail, &encloser->tails[i], &encloser->sides[i],
                             (nd_stretch){0, lengths[i] - 1}, accuracy, progress));
        if (outside)
            nd_interval_add(&encloser->tails[i], outside, tail, accuracy.precision + 8);
        outside = outside ? &encloser->tails[i] : tail;
    }
    if (outside)
        nd_interval_complement(&encloser->bounds, outside, accuracy.precision + 8);
    *chance = (nd_real){.bounds = &encloser->bounds, .complement = outside};
    return NDICE_OK;
}

ndice_status nd_enclose(nd_real *chance, nd_encloser *encloser, nd_stretch window,
                        nd_accuracy accuracy, nd_progress *progress)
{
    const uint64_t degree = encloser->sides[0].sum->degree;
    const bool is_below = (double)window.last + NEAR_MEAN < encloser->mean;
    if (!is_below && (double)window.first - NEAR_MEAN <= encloser->mean)
        return enclose_middle(chance, encloser, window, accuracy, progress);
    *chance = (nd_real){0};
    return enclose_below(&chance->bounds, &encloser->bounds, &encloser->sides[is_below ? 0 : 1],
                         is_below ? window
                                  : (nd_stretch){degree - window.last, degree - window.first},
                         accuracy, progress);
}

/* What the cost depends on, of the dice themselves. */
typedef struct {
    double dice;
    double weight_bits; /* of the longest */
    double gaps;        /* about how many peaks the spectrum can have */
} dice_summary;

static dice_summary summarise(const nd_sum *sum)
{
    dice_summary summary = {0, 0, INFINITY};
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        summary.dice += (double)factor->copies;
        for (size_t run = 0; run < factor->die.run_count; run++)
            summary.weight_bits =
                fmax(summary.weight_bits, (double)nd_bit_length(factor->die.runs[run].weight));
    }
    /* The peaks are those that every numerous kind of die shares. A rare wide die does not narrow
     * them, but it lengthens the circle, so that more terms fall within each. */
    double bulk = 1;
    double rare = 0;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const double copies = (double)factor->copies;
        const double width = (double)nd_factor_width(factor);
        if (copies * (double)sum->factors.count >= summary.dice / 2) {
            summary.gaps = fmin(summary.gaps, width / (double)nd_die_face_count(&factor->die));
            bulk += copies * width * width;
        } else if (copies < RARE_COPIES) {
            rare += copies * width;
        }
    }
    summary.gaps = fmax(summary.gaps, 1) * (1 + rare / (8 * sqrt(bulk)));
    return summary;
}

nd_cost nd_enclose_cost(const nd_survey *survey, nd_stretch rows, nd_accuracy accuracy)
{
    const nd_sum *sum = &survey->sum;
    const dice_summary dice = summarise(sum);
    const double degree = (double)sum->degree;
    if (sum->factors.count == 0 || degree * (dice.weight_bits + 128) > MAX_EXPONENT ||
        degree > 0x1p50)
        return ND_IMPOSSIBLE;
    const nd_tilt centre = nd_tilt_at(sum, 0);
    const double frame_rows = nd_tilt_beyond(sum, centre, ND_FRAME_BITS, true).mean -
                              nd_tilt_beyond(sum, centre, ND_FRAME_BITS, false).mean + 1;
    const double deviation = frame_rows / sqrt(8 * M_LN2 * ND_FRAME_BITS);
    const double bits = (double)(accuracy.precision + nd_frame_extra_bits(sum));
    const double negligible = sqrt(2 * M_LN2 * (bits - 40));
    const double half_circle = fmin(negligible * (deviation + 1), degree) + 1;
    /* G levels off near the square root of the number of dice. */
    const double headroom = 0.8 * sqrt(dice.dice) - negligible;
    const double waves = headroom > 1 ? fmin(0.4 * bits * dice.gaps, half_circle) : half_circle;
    if (waves > ND_MAX_WAVES)
        return ND_IMPOSSIBLE;
    const double skips = headroom > 1 ? fmin(M_PI * deviation / headroom + 20, half_circle) : 0;
    const double frame_ns = (waves + skips / 3 + 10) * nd_spectrum_value_ns(sum, 1.3 * bits);

    double first = (double)rows.first;
    double last = (double)rows.last;
    if (accuracy.floor_bits > 0) {
        first = fmax(first, nd_tilt_beyond(sum, centre, (double)accuracy.floor_bits, false).mean);
        last = fmin(last, nd_tilt_beyond(sum, centre, (double)accuracy.floor_bits, true).mean);
    }
    const double further_rows = fmax(last - first, 0);
    const double limbs = nd_limbs_for(bits);
    return (nd_cost){frame_ns * (2 + 2 * further_rows / frame_rows) +
                         further_rows * waves * (4 * ND_CALL_NS + nd_product_ns(limbs, limbs)),
                     4 * waves * (500 + 64 * limbs) +
                         (double)sum->factors.count * (200 + 40 * limbs)};
}
