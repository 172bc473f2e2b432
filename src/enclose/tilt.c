#include "enclose/tilt.h"

#include <math.h>

enum {
    MAX_DOUBLINGS = 120,
    /* The mean must come within a standard deviation, which can be 2^-28 of the range. */
    MEAN_HALVINGS = 44,
    EDGE_HALVINGS = 7
};

/* So near an end, the mean stands for the end itself. */
static const double END_DISTANCE = 0.01;

/* For `length` faces from 0 with weights e^(-x face). */
static nd_tilt uniform_run(double length, double x)
{
    if (x < 0) {
        const nd_tilt mirrored = uniform_run(length, -x);
        return (nd_tilt){x, length - 1 - mirrored.mean, mirrored.log_total - x * (length - 1)};
    }
    const double log_total = x > 0 ? log(expm1(-x * length) / expm1(-x)) : log(length);
    if (x * length < 1e-3)
        return (nd_tilt){x, (length - 1) / 2 - x * (length * length - 1) / 12, log_total};
    return (nd_tilt){x, 1 / expm1(x) - length / expm1(x * length), log_total};
}

static nd_tilt tilt_die(const nd_die *die, double x)
{
    nd_tilt all = {x, 0, -INFINITY};
    for (size_t i = 0; i < die->run_count; i++) {
        const nd_run *run = &die->runs[i];
        nd_tilt part = uniform_run((double)(run->last - run->first) + 1, x);
        part.log_total += M_LN2 * nd_log2(run->weight) - x * (double)run->first;
        const double greater = fmax(all.log_total, part.log_total);
        const double before = exp(all.log_total - greater);
        const double added = exp(part.log_total - greater);
        all.mean =
            (all.mean * before + (part.mean + (double)run->first) * added) / (before + added);
        all.log_total = greater + log(before + added);
    }
    return all;
}

nd_tilt nd_tilt_at(const nd_sum *sum, double rate)
{
    nd_tilt tilt = {rate, 0, 0};
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const nd_tilt die = tilt_die(&factor->die, rate * (double)factor->step);
        tilt.mean += (double)factor->copies * (double)factor->step * die.mean;
        tilt.log_total += (double)factor->copies * die.log_total;
    }
    return tilt;
}

typedef struct {
    const nd_sum *sum;
    nd_tilt from;
    double goal;
} tilt_search;

typedef bool (*far_enough_fn)(const tilt_search *search, nd_tilt tilt);

/* Doubles the change of rate until it is enough, then halves the last step. */
static nd_tilt search_rate(const tilt_search *search, double sign, far_enough_fn enough,
                           int halvings)
{
    double change = 1 / ((double)search->sum->degree + 1);
    nd_tilt best = nd_tilt_at(search->sum, search->from.rate + sign * change);
    for (int i = 0; i < MAX_DOUBLINGS && !enough(search, best); i++) {
        change *= 4;
        best = nd_tilt_at(search->sum, search->from.rate + sign * change);
    }
    for (int i = 1; i <= halvings; i++) {
        const nd_tilt nearer = nd_tilt_at(search->sum, best.rate - sign * ldexp(change, -i));
        if (enough(search, nearer))
            best = nearer;
    }
    return best;
}

static bool has_come_down(const tilt_search *search, nd_tilt tilt)
{
    return tilt.mean <= search->goal;
}

nd_tilt nd_tilt_down_to(const nd_sum *sum, double k)
{
    const tilt_search search = {sum, nd_tilt_at(sum, 0), fmax(k, 0.25)};
    return has_come_down(&search, search.from)
               ? search.from
               : search_rate(&search, 1, has_come_down, MEAN_HALVINGS);
}

static bool leaves_little(const tilt_search *search, nd_tilt tilt)
{
    const double log_bound =
        tilt.log_total - search->from.log_total + (tilt.rate - search->from.rate) * tilt.mean;
    const double room =
        tilt.rate > search->from.rate ? tilt.mean : (double)search->sum->degree - tilt.mean;
    return log_bound <= -search->goal * M_LN2 || room < END_DISTANCE;
}

nd_tilt nd_tilt_beyond(const nd_sum *sum, nd_tilt from, double bits, bool upward)
{
    return search_rate(&(tilt_search){sum, from, bits}, upward ? -1 : 1, leaves_little,
                       EDGE_HALVINGS);
}
