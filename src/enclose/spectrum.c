#include "enclose/spectrum.h"

#include <stdlib.h>

#include "base/memory.h"
#include "enclose/points.h"
#include "poly/tuning.h"

enum {
    DICE_BETWEEN_CHECKS = 16,
    /* A round halves the newest arcs, which are the shortest. So at most two batches of them wait
     * for each number of halvings, which is at most 51. */
    MAX_ARCS = 2 * ND_LANES * 52
};

/* Covers the rounding, in any mode, of the double operations on G, for up to 10^9 kinds of dice. */
static const double MARGIN = 1e-6;

typedef struct {
    const nd_spectrum *spectrum;
    nd_spectrum_fn visit;
    void *data;
    nd_progress *progress;
    double negligible; /* the G that makes a value so */
    double value_ns;   /* in balls */
    double *growth;    /* for each factor, at least G(1) of the dice up to it */
    nd_ball radius, z; /* as the points need them */
    nd_ball value;
    nd_points points;
    uint64_t wanted[ND_LANES - 1]; /* the j that wait for a full batch */
    size_t wanted_count;
    nd_stretch arcs[MAX_ARCS]; /* the j of which nothing is known */
    size_t arc_count;
} walk;

double nd_spectrum_value_ns(const nd_sum *sum, double precision)
{
    double products = 60;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const double runs = (double)factor->die.run_count;
        products += 1 + 1.5 * log2((double)factor->copies * (double)factor->step) +
                    runs * (0.5 + 2.5 * log2(fmax((double)nd_die_highest(&factor->die) / runs, 1)));
    }
    return products * (400 + 8 * nd_product_ns(nd_limbs_for(precision), nd_limbs_for(precision)));
}

static void set_points(walk *w, const uint64_t *turns, size_t count)
{
    nd_points_start(&w->points, &w->radius);
    for (size_t i = 0; i < count; i++) {
        nd_ball_set_root(&w->z, turns[i], w->spectrum->order);
        nd_ball_multiply(&w->z, &w->z, &w->radius);
        nd_batch_append(&w->points.z, &w->z);
    }
}

static ndice_status count_work(walk *w)
{
    const double lanes = (double)w->points.z.count;
    return nd_progress_add(w->progress,
                           nd_products_ns(w->points.products, lanes) + (lanes - 1) * ND_ROOT_NS);
}

static ndice_status visit_in_words(walk *w)
{
    const size_t count = w->wanted_count;
    w->wanted_count = 0;
    if (count == 0)
        return NDICE_OK;
    set_points(w, w->wanted, count);
    nd_batch values;
    nd_points_sum(&values, &w->points, w->spectrum->sum, w->spectrum->window);
    for (size_t i = 0; i < count; i++) {
        nd_batch_get(&w->value, &values, i + 1);
        ND_TRY(w->visit(w->wanted[i], &w->value, w->data));
    }
    return count_work(w);
}

static ndice_status visit_in_balls(walk *w, uint64_t j)
{
    nd_ball z, part;
    nd_ball_init_like(&z, &w->value);
    nd_ball_init_like(&part, &w->value);
    nd_ball_set_exp(&part, -w->spectrum->tilt.rate, 1);
    nd_ball_set_root(&z, j, w->spectrum->order);
    nd_ball_multiply(&z, &z, &part);
    nd_ball_geometric(&part, &z, w->spectrum->window);
    nd_sum_at(&w->value, w->spectrum->sum, &z);
    nd_ball_multiply(&w->value, &w->value, &part);
    nd_ball_clear(&z);
    nd_ball_clear(&part);
    ND_TRY(w->visit(j, &w->value, w->data));
    return nd_progress_add(w->progress, w->value_ns);
}

static ndice_status visit_arc(walk *w, nd_stretch arc)
{
    for (uint64_t j = arc.first; j <= arc.last; j++) {
        if (!w->spectrum->in_words) {
            ND_TRY(visit_in_balls(w, j));
            continue;
        }
        w->wanted[w->wanted_count++] = j;
        if (w->wanted_count == ND_LENGTH(w->wanted))
            ND_TRY(visit_in_words(w));
    }
    return NDICE_OK;
}

/* Adds a factor's part of G^2 at each point, and returns a bound on its error. */
static double add_losses(double *squares, walk *w, size_t index)
{
    const nd_factor *factor = &w->spectrum->sum->factors.items[index];
    nd_batch die;
    nd_points_die(&die, &w->points, factor);
    w->points.products += 0.7;
    return nd_batch_add_losses(squares, &die, (double)factor->copies);
}

static ndice_status measure_growth(walk *w)
{
    set_points(w, &(uint64_t){1 % w->spectrum->order}, 1);
    double squares[2] = {0};
    double error = 0;
    for (size_t i = 0; i < w->spectrum->sum->factors.count; i++) {
        error += add_losses(squares, w, i);
        w->growth[i] = sqrt(squares[1] + error) * (1 + MARGIN);
    }
    return count_work(w);
}

/* For the middle of each arc, how many j on either side are negligible with it. If it is not itself
 * negligible the result is negative, and about so many on either side are not. */
static ndice_status find_reaches(double *reaches, walk *w, const nd_stretch *arcs, size_t count)
{
    uint64_t middles[ND_LANES - 1] = {0};
    for (size_t i = 0; i < count; i++) {
        middles[i] = (arcs[i].first + arcs[i].last) / 2;
        reaches[i] = -1;
    }
    set_points(w, middles, count);
    const size_t factors = w->spectrum->sum->factors.count;
    double squares[ND_LANES] = {0};
    double error = 0;
    bool is_enough = false;
    for (size_t used = 1; used <= factors && !is_enough; used++) {
        error += add_losses(squares, w, used - 1);
        if (used % DICE_BETWEEN_CHECKS != 0 && used < factors)
            continue;
        is_enough = true;
        for (size_t i = 0; i < count; i++) {
            const double g = sqrt(fmax(squares[i + 1] * (1 - MARGIN) - 2 * error, 0));
            const double reach = (g - w->negligible) / w->growth[used - 1];
            reaches[i] = reaches[i] < 0 ? reach : fmax(reaches[i], reach);
            is_enough &= g >= ND_ENOUGH_LOSS * w->negligible ||
                         reaches[i] >= (double)(arcs[i].last - middles[i]);
        }
    }
    return count_work(w);
}

/* Settles the j of an arc that are within the reach of one of them, and keeps the others. */
static ndice_status settle_around(walk *w, nd_stretch arc, uint64_t j, double reach)
{
    const uint64_t span = (uint64_t)fmin(fabs(reach), 0x1p62);
    const nd_stretch settled = {j - ND_MIN(span, j - arc.first), j + ND_MIN(span, arc.last - j)};
    if (settled.last < arc.last)
        w->arcs[w->arc_count++] = (nd_stretch){settled.last + 1, arc.last};
    if (settled.first > arc.first)
        w->arcs[w->arc_count++] = (nd_stretch){arc.first, settled.first - 1};
    return reach < 0 ? visit_arc(w, settled) : NDICE_OK;
}

static ndice_status walk_circle(walk *w)
{
    ND_TRY(measure_growth(w));
    ND_TRY(settle_around(w, (nd_stretch){0, w->spectrum->order / 2}, 0,
                         -w->negligible / w->growth[w->spectrum->sum->factors.count - 1]));
    while (w->arc_count > 0) {
        nd_stretch arcs[ND_LANES - 1];
        double reaches[ND_LANES - 1];
        const size_t count = ND_MIN(w->arc_count, ND_LENGTH(arcs));
        w->arc_count -= count;
        for (size_t i = 0; i < count; i++)
            arcs[i] = w->arcs[w->arc_count + i];
        ND_TRY(find_reaches(reaches, w, arcs, count));
        for (size_t i = 0; i < count; i++)
            ND_TRY(settle_around(w, arcs[i], (arcs[i].first + arcs[i].last) / 2, reaches[i]));
    }
    return visit_in_words(w);
}

ndice_status nd_visit_spectrum(const nd_spectrum *spectrum, nd_spectrum_fn visit, void *data,
                               nd_progress *progress)
{
    walk *w = nd_allocate(1, sizeof *w);
    double *growth = nd_allocate(spectrum->sum->factors.count, sizeof *growth);
    ndice_status status = NDICE_ERROR_MEMORY;
    if (w && growth) {
        w->spectrum = spectrum;
        w->visit = visit;
        w->data = data;
        w->progress = progress;
        w->growth = growth;
        w->negligible = sqrt(2 * M_LN2 * spectrum->bits) * (1 + MARGIN);
        if (!spectrum->in_words)
            w->value_ns = nd_spectrum_value_ns(spectrum->sum, (double)spectrum->precision);
        nd_ball_init(&w->radius, ND_POINT_BITS);
        nd_ball_init(&w->z, ND_POINT_BITS);
        nd_ball_init(&w->value, spectrum->precision);
        nd_ball_set_exp(&w->radius, -spectrum->tilt.rate, 1);
        status = walk_circle(w);
        nd_ball_clear(&w->radius);
        nd_ball_clear(&w->z);
        nd_ball_clear(&w->value);
    }
    free(w);
    free(growth);
    return status;
}
