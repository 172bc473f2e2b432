#include "enclose/tilt.h"

#include <math.h>

enum {
    NEWTON_STEPS = 8, /* after which every other step is one that cannot stall */
    MAX_STEPS = 300
};

/* So near an end, the mean stands for the end itself. */
static const double END_DISTANCE = 0.01;

/* Some faces of a die, tilted. Their weights add up to mass * e^scale. */
typedef struct {
    double scale, mass;
    double squares; /* the sum of the squares of the weights, over e^(2 scale) */
    double mean, variance;
} faces;

/* For `length` faces from 0 with weights e^(-x face). */
static faces uniform_run(double length, double x)
{
    const double y = fabs(x);
    faces run = {0, length, length, (length - 1) / 2, (length * length - 1) / 12};
    if (length == 1 || y < 1e-100)
        return run;
    const double a = 1 / expm1(y);
    const double b = 1 / expm1(y * length);
    run.mass = (1 + a) / (1 + b);
    run.squares = run.mass * run.mass * (1 + 2 * b) / (1 + 2 * a);
    if (y * length < 1e-3) {
        run.mean -= y * run.variance;
    } else {
        run.mean = a - length * b;
        run.variance = a * (1 + a) - length * length * b * (1 + b);
    }
    if (x < 0) {
        run.scale = y * (length - 1);
        run.mean = length - 1 - run.mean;
    }
    return run;
}

static faces tilt_run(const nd_run *run, double x)
{
    faces part = uniform_run((double)(run->last - run->first) + 1, x);
    long exponent = 0;
    const double weight = mpz_size(run->weight) == 1 ? (double)mpz_get_ui(run->weight)
                                                     : mpz_get_d_2exp(&exponent, run->weight);
    part.scale += M_LN2 * (double)exponent - x * (double)run->first;
    part.mass *= weight;
    part.squares *= weight * weight;
    part.mean += (double)run->first;
    return part;
}

/* The scale of `minor` is not the greater. */
static faces join(faces major, faces minor)
{
    const double ratio = minor.scale < major.scale ? exp(minor.scale - major.scale) : 1;
    const double mass = major.mass + ratio * minor.mass;
    const double p = major.mass / mass;
    const double q = ratio * minor.mass / mass;
    const double apart = minor.mean - major.mean;
    return (faces){major.scale, mass, major.squares + ratio * ratio * minor.squares,
                   p * major.mean + q * minor.mean,
                   p * major.variance + q * minor.variance + p * q * apart * apart};
}

nd_tilt nd_tilt_factor(const nd_factor *factor, double rate)
{
    const double step = (double)factor->step;
    const double copies = (double)factor->copies;
    faces all = tilt_run(factor->die.runs, rate * step);
    for (size_t i = 1; i < factor->die.run_count; i++) {
        const faces part = tilt_run(&factor->die.runs[i], rate * step);
        all = part.scale > all.scale ? join(part, all) : join(all, part);
    }
    return (nd_tilt){rate, copies * step * all.mean, copies * step * step * all.variance,
                     copies * (all.scale + log(all.mass)),
                     copies * (1 - all.squares / (all.mass * all.mass))};
}

nd_tilt nd_tilt_at(const nd_sum *sum, double rate)
{
    nd_tilt tilt = {.rate = rate};
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_tilt part = nd_tilt_factor(&sum->factors.items[i], rate);
        tilt.mean += part.mean;
        tilt.variance += part.variance;
        tilt.log_total += part.log_total;
        tilt.unlike += part.unlike;
    }
    return tilt;
}

double nd_tilt_ns(const nd_sum *sum)
{
    double runs = 0;
    for (size_t i = 0; i < sum->factors.count; i++)
        runs += (double)sum->factors.items[i].die.run_count;
    return 15 * (runs + (double)sum->factors.count);
}

typedef struct {
    const nd_sum *sum;
    nd_tilt from;
    double goal;
} tilt_search;

typedef struct {
    bool is_enough;
    bool is_close;
    double step; /* Newton's, away from the start */
} verdict;

typedef verdict (*judge_fn)(const tilt_search *search, nd_tilt tilt);

/* Newton's method on the change of rate, kept between the greatest change known to be too little
 * and the least known to be enough. It stops early once those agree to `resolution`. */
static nd_tilt search_rate(const tilt_search *search, double sign, judge_fn judge,
                           double resolution)
{
    const double least = 1 / ((double)search->sum->degree + 1);
    double low = 0;
    double high = INFINITY;
    double change = 0;
    nd_tilt tilt = search->from;
    nd_tilt best = tilt;
    for (int i = 0; i < MAX_STEPS; i++) {
        const verdict found = judge(search, tilt);
        if (found.is_close)
            return tilt;
        *(found.is_enough ? &high : &low) = change;
        if (found.is_enough || isinf(high))
            best = tilt;
        if (low >= high * (1 - resolution))
            break;
        change = fmin(change + found.step, 4 * change + 2);
        if (!(change > low && change < high) || (i >= NEWTON_STEPS && i % 2 == 0))
            change = isinf(high) ? 4 * low + least : (low + high) / 2;
        tilt = nd_tilt_at(search->sum, search->from.rate + sign * change);
    }
    return best;
}

/* The logarithm of the mean is nearer to a line than the mean is. */
static verdict judge_mean(const tilt_search *search, nd_tilt tilt)
{
    return (verdict){tilt.mean <= search->goal,
                     fabs(tilt.mean - search->goal) < 0.05 + 1e-12 * search->goal,
                     tilt.mean * log(tilt.mean / search->goal) / tilt.variance};
}

nd_tilt nd_tilt_down_to(const nd_sum *sum, nd_tilt centre, double k)
{
    return search_rate(&(tilt_search){sum, centre, fmax(k, 0.25)}, 1, judge_mean, 0x1p-44);
}

/* Chernoff's bound on the mass beyond the tilt's mean is e^(-score^2 / 2). */
static double chernoff_score(const tilt_search *search, nd_tilt tilt)
{
    const double log_bound =
        tilt.log_total - search->from.log_total + (tilt.rate - search->from.rate) * tilt.mean;
    return sqrt(fmax(-2 * log_bound, 0));
}

static double score_slope(const tilt_search *search, nd_tilt tilt, double score)
{
    return score > 0.01 ? fabs(tilt.rate - search->from.rate) * tilt.variance / score
                        : sqrt(tilt.variance);
}

static bool is_at_end(const tilt_search *search, nd_tilt tilt)
{
    const double degree = (double)search->sum->degree;
    return tilt.rate != search->from.rate &&
           (tilt.rate > search->from.rate ? tilt.mean : degree - tilt.mean) < END_DISTANCE;
}

static verdict judge_chernoff(const tilt_search *search, nd_tilt tilt)
{
    const double score = chernoff_score(search, tilt);
    const bool is_enough = score >= search->goal || is_at_end(search, tilt);
    return (verdict){is_enough, is_enough && score < 1.04 * search->goal,
                     (1.02 * search->goal - score) / score_slope(search, tilt, score)};
}

nd_tilt nd_tilt_beyond(const nd_sum *sum, nd_tilt from, double bits, bool upward)
{
    return search_rate(&(tilt_search){sum, from, sqrt(2 * M_LN2 * bits)}, upward ? -1 : 1,
                       judge_chernoff, 0x1p-8);
}

/* Barndorff-Nielsen's correction makes the score nearly that of a normal tail. On a lattice the
 * tail is that of the k below the tilted mean less a half. */
static verdict judge_tail(const tilt_search *search, nd_tilt tilt)
{
    const double plain = chernoff_score(search, tilt);
    const double spread = 2 * sinh(tilt.rate / 2) * sqrt(tilt.variance);
    const double score = plain > 0.1 ? plain + log(spread / plain) / plain : plain;
    const double step = (search->goal - score) / score_slope(search, tilt, plain);
    const bool at_end = tilt.mean < 0.5 && !(score > search->goal);
    return (verdict){score >= search->goal, at_end || fabs(step * tilt.variance) < 0.05, step};
}

/* The z >= 0 beyond which a normal tail has that chance. */
static double normal_score(double log_chance)
{
    double z = sqrt(-2 * log_chance);
    for (int i = 0; i < 8; i++) {
        const double log_density = -z * z / 2 - log(2 * M_PI) / 2;
        const double mills = z < 30 ? erfc(z / M_SQRT2) / 2 / exp(log_density) : z / (z * z + 1);
        z += (log_density + log(mills) - log_chance) * mills;
    }
    return fmax(z, 0);
}

uint64_t nd_guess_quantile(const nd_sum *sum, double log_chance)
{
    const tilt_search search = {sum, nd_tilt_at(sum, 0), normal_score(log_chance)};
    const double k = ceil(search_rate(&search, 1, judge_tail, 0x1p-44).mean - 0.5);
    return ND_MIN((uint64_t)fmin(fmax(k, 0), 0x1p63), sum->degree);
}
