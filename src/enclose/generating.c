#include "enclose/generating.h"

#include <math.h>

#include "enclose/points.h"

/* Enough for a bound of a few bits, after raising to powers of up to 2^62. */
enum {
    ROUGH_BITS = 128
};

static void die_at(nd_ball *out, const nd_factor *factor, const nd_ball *z)
{
    nd_ball step, part, other;
    nd_ball_init_like(&step, out);
    nd_ball_init_like(&part, out);
    nd_ball_init_like(&other, out);
    nd_ball_power(&step, z, factor->step);
    /* Horner's rule over the runs, from the highest. */
    const nd_run *runs = factor->die.runs;
    for (size_t i = factor->die.run_count; i-- > 0;) {
        nd_ball_set_integer(&part, runs[i].weight);
        if (runs[i].last > runs[i].first) {
            nd_ball_geometric(&other, &step, nd_distance(runs[i].first, runs[i].last) + 1);
            nd_ball_multiply(&part, &part, &other);
        }
        if (i + 1 < factor->die.run_count) {
            nd_ball_power(&other, &step, nd_distance(runs[i].first, runs[i + 1].first));
            nd_ball_multiply(out, out, &other);
            nd_ball_add(&part, &part, out);
        }
        nd_ball_set(out, &part);
    }
    nd_ball_clear(&step);
    nd_ball_clear(&part);
    nd_ball_clear(&other);
}

void nd_sum_at(nd_ball *out, const nd_sum *sum, const nd_ball *z)
{
    nd_ball die;
    nd_ball_init_like(&die, out);
    nd_ball_set_one(out);
    for (size_t i = 0; i < sum->factors.count; i++) {
        die_at(&die, &sum->factors.items[i], z);
        nd_ball_power(&die, &die, sum->factors.items[i].copies);
        nd_ball_multiply(out, out, &die);
    }
    nd_ball_clear(&die);
}

void nd_tilted_total(nd_ball *out, const nd_sum *sum, double rate, bool in_words)
{
    nd_ball z;
    nd_ball_init(&z, in_words ? ND_POINT_BITS : (size_t)mpfr_get_prec(out->real));
    nd_ball_set_exp(&z, -rate, 1);
    if (in_words) {
        nd_points points;
        nd_batch total;
        nd_points_start(&points, &z);
        nd_points_sum(&total, &points, sum, 1);
        nd_batch_get(out, &total, 0);
    } else {
        nd_sum_at(out, sum, &z);
    }
    nd_ball_clear(&z);
}

/* At least the sum of c[k] e^(-rate k) e^((rate - other)(k - centre)). */
static void retilted_upper(mpfr_t out, const nd_sum *sum, double rate, double other,
                           uint64_t centre)
{
    nd_ball total, factor;
    nd_ball_init(&total, ROUGH_BITS);
    nd_ball_init(&factor, ROUGH_BITS);
    nd_tilted_total(&total, sum, other, true);
    nd_ball_set_exp(&factor, other, centre);
    nd_ball_multiply(&total, &total, &factor);
    nd_ball_set_exp(&factor, -rate, centre);
    nd_ball_multiply(&total, &total, &factor);
    nd_ball_upper(out, &total);
    nd_ball_clear(&total);
    nd_ball_clear(&factor);
}

/* Chernoff's bound: the extra weight is at least 1 from the centre on, in the direction of the
 * tail.
 */
uint64_t nd_bound_tail(mpfr_t mass, const nd_sum *sum, nd_tilt tilt, double bits, bool upward)
{
    const nd_tilt edge = nd_tilt_beyond(sum, tilt, bits, upward);
    if (upward ? !(edge.mean + 1 < (double)sum->degree) : !(edge.mean >= 1))
        return upward ? sum->degree : 0;
    const uint64_t last = (uint64_t)(upward ? floor(edge.mean) : ceil(edge.mean));
    MPFR_DECL_INIT(bound, ND_RADIUS_BITS);
    /* The bound needs the second rate on this side of the first, whatever the search found. */
    const double other = upward ? fmin(edge.rate, tilt.rate) : fmax(edge.rate, tilt.rate);
    retilted_upper(bound, sum, tilt.rate, other, upward ? last + 1 : last - 1);
    mpfr_add(mass, mass, bound, MPFR_RNDU);
    return last;
}
