/* The estimated cost of an enclosure, from the tilt at which it will work. */
#include "enclose/enclose.h"
#include "enclose/frame.h"
#include "enclose/points.h"
#include "poly/tuning.h"

/* Every exponent is within a few times the degree times the longest weight. */
static const double MAX_EXPONENT = 0x1p56;

/* Fewer like dice than this cannot make a term negligible by themselves. */
static const double RARE_COPIES = 100;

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

bool nd_can_enclose(const nd_sum *sum)
{
    const double degree = (double)sum->degree;
    return sum->factors.count > 0 && degree <= 0x1p50 &&
           degree * (summarise(sum).weight_bits + 128) <= MAX_EXPONENT;
}

/* The dice that rule arcs out: the narrowest ones that suffice. */
typedef struct {
    double loss; /* G, away from its peaks */
    double deviation;
    double products;
} screen;

static screen choose_screen(const nd_sum *sum, double rate, double negligible)
{
    const double enough = 1.1 * ND_ENOUGH_LOSS * ND_ENOUGH_LOSS * negligible * negligible;
    double unlike = 0;
    double variance = 0;
    double products = 0;
    for (size_t i = 0; i < sum->factors.count && (unlike < enough || i < 16); i++) {
        const nd_tilt part = nd_tilt_factor(&sum->factors.items[i], rate);
        unlike += part.unlike;
        variance += part.variance;
        products += nd_factor_products(sum, i);
    }
    return (screen){sqrt(unlike), sqrt(variance), products};
}

typedef struct {
    double waves;
    double nanoseconds;
} frame_size;

static frame_size size_frame(const nd_sum *sum, nd_tilt tilt, nd_frame_plan plan)
{
    const double deviation = sqrt(tilt.variance);
    const double bits = plan.tail_bits + log2(10 * deviation + 2);
    const double negligible = sqrt(2 * M_LN2 * bits);
    const double half_circle = fmin(negligible * (deviation + 1), (double)sum->degree / 2) + 1;
    const screen used = choose_screen(sum, tilt.rate, negligible);
    const double headroom = used.loss - negligible;
    double waves = half_circle;
    double probes = 0;
    if (headroom > 0.5) {
        waves = fmin(0.42 * bits * summarise(sum).gaps, half_circle);
        probes = fmin(0.8 * M_PI * used.deviation / headroom + 10, half_circle - waves);
    }
    double products = 2 * log2(half_circle);
    for (size_t i = 0; i < sum->factors.count; i++)
        products += nd_factor_products(sum, i);
    const double lane_ns = nd_products_ns(1, ND_LANES) / (ND_LANES - 1);
    const double value_ns = plan.in_words ? products * lane_ns
                                          : nd_spectrum_value_ns(sum, 1.3 * (double)plan.wave_bits);
    return (frame_size){waves, waves * (value_ns + ND_ROOT_NS) +
                                   probes * (used.products * lane_ns + ND_ROOT_NS) +
                                   nd_frame_setup_ns(sum, waves)};
}

/* The tilt of the frame for the row of a window that is nearest the mean. */
static nd_tilt nearest_tilt(const nd_sum **side, const nd_survey *survey, nd_tilt centre,
                            nd_stretch rows)
{
    *side = (double)rows.first > centre.mean ? &survey->mirror : &survey->sum;
    if (*side == &survey->sum)
        return nd_tilt_down_to(*side, centre, (double)rows.last);
    return nd_tilt_down_to(*side, nd_tilt_at(*side, 0), (double)(survey->sum.degree - rows.first));
}

nd_cost nd_enclose_rows_cost(const nd_survey *survey, nd_stretch rows, nd_accuracy accuracy)
{
    const nd_sum *sum = &survey->sum;
    if (!nd_can_enclose(sum))
        return ND_IMPOSSIBLE;
    const nd_tilt centre = nd_tilt_at(sum, 0);
    double first = (double)rows.first;
    double last = (double)rows.last;
    if (accuracy.floor_bits > 0) {
        const double bits = (double)accuracy.floor_bits;
        if (first < centre.mean)
            first = fmax(first, nd_tilt_beyond(sum, centre, bits, false).mean);
        if (last > centre.mean)
            last = fmin(last, nd_tilt_beyond(sum, centre, bits, true).mean);
    }
    const nd_frame_plan plan = nd_plan_frame(sum, accuracy.precision, rows.first < rows.last);
    const nd_sum *side = NULL;
    const nd_tilt tilt = first <= last ? nearest_tilt(&side, survey, centre, rows) : centre;
    const frame_size frame = size_frame(side ? side : sum, tilt, plan);
    if (frame.waves > ND_MAX_WAVES)
        return ND_IMPOSSIBLE;
    const double further_rows = fmax(last - first, 0);
    const double frame_rows = sqrt(4 * M_LN2 * (double)plan.row_bits * tilt.variance) + 1;
    const double limbs = nd_limbs_for((double)plan.wave_bits);
    return (nd_cost){frame.nanoseconds * (1 + 1.5 * further_rows / frame_rows) +
                         further_rows * frame.waves *
                             (4 * ND_CALL_NS + nd_product_ns(limbs, limbs)),
                     4 * frame.waves * (500 + 64 * limbs) + 16 * (double)sum->factors.count + 1e5};
}

/* A tail costs as much as the row at its edge. Any other event has at worst two edges. */
nd_cost nd_enclose_event_cost(const nd_survey *survey, nd_stretch window, nd_accuracy accuracy)
{
    const uint64_t edge = window.last < survey->sum.degree ? window.last : window.first;
    nd_cost cost = nd_enclose_rows_cost(survey, (nd_stretch){edge, edge}, accuracy);
    if (window.first > 0 && window.first < edge)
        cost = nd_cost_plus(
            cost, nd_enclose_rows_cost(survey, (nd_stretch){window.first, window.first}, accuracy));
    return cost;
}
