#include "enclose/enclose.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "enclose/frame.h"

/* An event counts as around the mean if it comes this near it. One outcome can then hold nearly all
 * the chance, whose digits are in its complement. */
static const double NEAR_MEAN = 0.01;

/* The outcomes below the mean; or, on the mirrored sum, those above it. */
typedef struct {
    const nd_sum *sum;
    nd_tilt centre;      /* at the rate 0 */
    int direction;       /* of its k, as the rows ascend */
    nd_frame *frames[2]; /* for tails, and for the others */
    size_t floor_bits;   /* 0 until the next two are set */
    uint64_t floor_k;    /* the chance of all below it is within... */
    nd_interval floor;   /* ...these bounds */
} side;

struct nd_encloser {
    side sides[2];
    nd_interval bounds;
    nd_interval tails[2];
};

nd_encloser *nd_encloser_new(const nd_survey *survey, bool for_table)
{
    nd_encloser *encloser = nd_allocate(1, sizeof *encloser);
    if (!encloser)
        return NULL;
    const nd_tilt centre = nd_tilt_at(&survey->sum, 0);
    encloser->sides[0] = (side){&survey->sum, centre, .direction = for_table ? 1 : 0};
    encloser->sides[1] =
        (side){&survey->mirror, nd_tilt_at(&survey->mirror, 0), .direction = for_table ? -1 : 0};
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
    below->floor_k = nd_bound_tail(chance.high, below->sum, below->centre, (double)bits, false);
    below->floor_bits = bits;
    if (below->floor_k > 0) {
        nd_ball total;
        nd_ball_init(&total, 2 * (size_t)ND_RADIUS_BITS);
        nd_tilted_total(&total, below->sum, 0, true);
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
    const nd_frame_spec spec = {
        below->sum,         below->centre,
        window.last,        is_tail ? ND_WHOLE_TAIL : window.last - window.first + 1,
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

/* 1 less the tails on either side. */
static ndice_status enclose_middle(nd_real *chance, nd_encloser *encloser, nd_stretch window,
                                   nd_accuracy accuracy, nd_progress *progress)
{
    const uint64_t degree = encloser->sides[0].sum->degree;
    const uint64_t lengths[] = {window.first, degree - window.last};
    if (lengths[0] > 0 && lengths[1] > 0)
        accuracy.precision += 3;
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
    const nd_tilt centre = encloser->sides[0].centre;
    const bool is_below = (double)window.last + NEAR_MEAN < centre.mean;
    *chance = (nd_real){0};
    if (!is_below && (double)window.first - NEAR_MEAN <= centre.mean) {
        /* The tails would cancel the leading bits of a small chance, so that is found by itself. */
        if (window.first > 0 && window.last < degree &&
            (double)(window.last - window.first + 1) < sqrt(centre.variance) / 2) {
            ND_TRY(enclose_below(&chance->bounds, &encloser->bounds, &encloser->sides[0], window,
                                 accuracy, progress));
            if (nd_bit_length(chance->bounds->high) + chance->bounds->exponent < 0)
                return NDICE_OK;
        }
        return enclose_middle(chance, encloser, window, accuracy, progress);
    }
    return enclose_below(&chance->bounds, &encloser->bounds, &encloser->sides[is_below ? 0 : 1],
                         is_below ? window
                                  : (nd_stretch){degree - window.last, degree - window.first},
                         accuracy, progress);
}
