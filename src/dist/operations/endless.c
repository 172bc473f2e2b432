/* The sum of some dice that explode without end. poly/explosion.h has the formula.
 *
 * Each roll of D explosions or more lies at least D times the least exploding face above the lowest
 * outcome, so the first D terms of the series make everything below that exact.
 */
#include "dist/operations/endless.h"

#include <float.h>
#include <inttypes.h>

#include "dist/operation.h"
#include "dist/operations/copies.h"
#include "poly/explosion.h"
#include "poly/multiply.h"

/* Of the series for D levels, up to `end`, and of its product with the dice that stop. */
static nd_cost series_cost(double levels, double end, double exploding_faces, double die_bits,
                           double dice, nd_extent stops, double *rows)
{
    const double bits = levels * die_bits + nd_log2_choose(dice - 1, levels);
    const nd_extent series = {
        exploding_faces > 1 ? fmin(end, exp2(nd_log2_choose(levels, exploding_faces))) : levels,
        end, bits};
    stops.rows = fmin(stops.rows, end);
    stops.span = fmin(stops.span, end);
    *rows = fmin(series.rows * stops.rows, end + 1);
    return nd_cost_plus(
        nd_explosion_cost(exploding_faces, levels, series.rows, bits),
        nd_multiply_cost(series, stops, fmin(series.rows * stops.rows, end + stops.span)));
}

/* Above their mean, n dice explode k times or more with a chance of at most
 * (n + k)^(n+k) / (n^n k^k) (1 - p)^n p^k, by Chernoff's bound. */
static double most_explosions(double n, double p, double bits)
{
    const double mean = n * p / (1 - p);
    for (int64_t excess = 1; p < 1 && excess < NDICE_MAX_OUTCOME; excess += excess / 20 + 1) {
        const double k = floor(mean) + (double)excess;
        if (n * (log1p(k / n) + log1p(-p)) + k * (log1p(n / k) + log(p)) <= -M_LN2 * bits)
            return fmin(k, 0x1p62);
    }
    return 0x1p62;
}

nd_range nd_cut_range(const nd_split_bound *die, double rolled, nd_range kept,
                      const nd_estimator *estimator)
{
    const double explosions =
        most_explosions(fmax(rolled, 1), die->exploding_share, estimator->cut_bits);
    const double beyond = fmin(explosions * (double)ND_MAX(die->exploding.high, 1), 0x1p62);
    return nd_range_plus(nd_bound_copies(die->roll, kept).range,
                         nd_range_between(0, (nd_int128)beyond));
}

/* A roll goes on with chance p, and then by its mean exploding face: mean / log2(1/p) for a bit. */
static nd_bound endless_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const nd_split_bound die = nd_bound_split(vertex, estimator);
    const nd_bound count = nd_bound_table(vertex->operands[1], estimator);
    if (estimator->cut_bits > 0)
        return nd_bound_finish((nd_bound){.range = nd_cut_range(&die, (double)count.range.high,
                                                                count.range, estimator),
                                          .rows = INFINITY},
                               (nd_cost){0, 0}, estimator);
    const double dice = fmax((double)count.range.high, 1);
    const nd_int128 least = ND_MAX(die.exploding.low, 1);
    const double share = die.exploding_share;
    const double mean = (double)(least + ND_MAX(die.exploding.high, 1)) / 2;
    /* What the explosions add on average, and two deviations beyond those of one die. */
    const double extra = mean * (dice * share + 2 * (sqrt(dice) - 1) * sqrt(share)) / (1 - share);

    nd_bound stops = nd_bound_copies(die.roll, count.range);
    stops.dice = dice;
    stops.held_bytes = 0;
    const nd_int128 levels = (ND_MAX(estimator->reach, 1) + least - 1) / least;
    const nd_int128 end = levels * least;
    nd_bound result = {.is_partial = true,
                       .is_unbounded = true,
                       .bits = stops.bits + (double)levels * die.roll.bits};
    /* The table ends `end` above its own lowest outcome, which is that of the faces that stop. */
    const bool lowest_stops = die.roll.is_tight && !vertex->explosion.counted &&
                              die.exploding.low > die.roll.range.low &&
                              count.range.low == count.range.high;
    const nd_int128 beyond = estimator->reach > 0 ? end + least : (nd_int128)fmin(extra, 0x1p62);
    result.range = nd_range_plus(lowest_stops && estimator->reach > 0
                                     ? nd_range_between(stops.range.low, stops.range.low)
                                     : stops.range,
                                 nd_range_between(0, beyond));
    const nd_cost multiplying =
        series_cost((double)levels, (double)end, die.exploding_faces, die.roll.bits, dice,
                    nd_bound_extent(&stops), &result.rows);
    stops.rows = fmin(stops.rows, (double)end + 1);
    nd_bound_include(&result, &die.roll);
    nd_bound_include(&result, &count);
    result.tail =
        nd_tail_either((nd_tail){mean / -log2(share), 1}, nd_tail_of_copies(&die.roll, &count));
    return nd_bound_finish(
        result, nd_cost_plus(nd_sum_table_cost(&stops, NULL, estimator), multiplying), estimator);
}

/* An exploding face that adds 0 is only a reroll. */
static ndice_status drop_zero_face(nd_split_die *die)
{
    nd_poly others = {0};
    ndice_status status = NDICE_OK;
    for (size_t row = 0; status == NDICE_OK && row < die->exploding.length; row++) {
        if (die->exploding.outcomes[row] == 0)
            mpz_sub(die->total, die->total, die->exploding.counts[row]);
        else
            status =
                nd_poly_append(&others, die->exploding.outcomes[row], die->exploding.counts[row]);
    }
    nd_poly_replace(&die->exploding, &others);
    return status;
}

static double reach_per_bit(const nd_split_die *die)
{
    const nd_poly *faces = &die->exploding;
    mpz_t ways;
    mpz_init(ways);
    nd_poly_count_between(ways, faces, INT64_MIN, INT64_MAX);
    const double bits = nd_log2(ways);
    mpz_clear(ways);
    double mean = 0;
    for (size_t row = 0; row < faces->length; row++)
        mean += (double)faces->outcomes[row] * exp2(nd_log2(faces->counts[row]) - bits);
    return mean / fmax(nd_log2(die->total) - bits, DBL_EPSILON);
}

static ndice_status admit(const ndice_dist *stops, const nd_explosion *explosion,
                          nd_evaluator *evaluator)
{
    const double levels = (double)explosion->levels;
    const double die_bits = nd_log2(explosion->total);
    double rows = 0;
    nd_cost cost = series_cost(levels, (double)explosion->end, (double)explosion->exploding->length,
                               die_bits, (double)explosion->dice, nd_dist_extent(stops), &rows);
    /* The powers of a lone face's weight are long too, unless it is 1. */
    const double power_limbs = nd_limbs_for(levels * nd_log2(explosion->exploding->counts[0]) / 2);
    cost.nanoseconds += levels * nd_product_ns(nd_limbs_for(levels * die_bits / 2), power_limbs);
    cost = nd_cost_plus(cost, nd_power_cost((levels + (double)explosion->dice) * die_bits));
    cost.bytes += nd_dist_bytes(stops);
    const double total_bits = (levels + (double)explosion->dice) * die_bits;
    ND_TRY(nd_admit_integer(total_bits, evaluator->progress->ctx));
    return nd_admit_work(nd_cost_plus(cost, nd_total_cost(total_bits)), evaluator);
}

static ndice_status explode(ndice_dist *out, nd_poly *series, const nd_split_die *die,
                            uint64_t dice, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    if (die->exploding.length == 0)
        return nd_evaluate_power(out, &die->stopping, dice, UINT64_MAX, vertex, evaluator);
    const int64_t least = die->exploding.outcomes[0];
    const int64_t levels = (nd_reach(evaluator) + least - 1) / least;
    const nd_explosion explosion = {&die->exploding, die->total, dice, (uint64_t)levels,
                                    levels * least};
    ND_TRY(
        nd_evaluate_power(out, &die->stopping, dice, (uint64_t)explosion.end, vertex, evaluator));
    const nd_int128 unknown_from = (nd_int128)nd_dist_lowest(out) + explosion.end;
    if (!nd_is_outcome(unknown_from) || !nd_is_outcome(explosion.end))
        return nd_refuse_outcomes(vertex, evaluator);
    nd_poly_truncate(&out->rows, nd_poly_find(&out->rows, (int64_t)unknown_from));
    ND_TRY(admit(out, &explosion, evaluator));
    evaluator->reached = ND_MIN(evaluator->reached, explosion.end);
    evaluator->reach_per_bit = fmax(evaluator->reach_per_bit, reach_per_bit(die));
    ND_TRY(nd_explosion_series(series, NULL, &explosion, evaluator->progress));
    nd_poly product = {0};
    const ndice_status status = nd_multiply(&product, &out->rows, series, evaluator->progress);
    nd_poly_replace(&out->rows, &product);
    ND_TRY(status);
    mpz_pow_ui(out->total, die->total, dice + (uint64_t)levels - 1);
    return nd_dist_fold(out, unknown_from);
}

static ndice_status roll_dice(ndice_dist *out, nd_poly *series, nd_split_die *die,
                              const nd_vertex *vertex, nd_evaluator *evaluator)
{
    nd_dice_count count = {0};
    const ndice_status status = nd_count_dice(&count, vertex, evaluator);
    if (vertex->explosion.is_nbinom &&
        (status == NDICE_OK ? count.least == 0 : status == NDICE_ERROR_INPUT && count.least < 0))
        return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_INPUT,
                          "the number of successes must be at least 1, and can be %" PRId64,
                          count.least);
    ND_TRY(status);
    if (count.least == 0)
        return nd_dist_set_constant(out, 0);
    if (die->exploding.outcomes[0] < 0)
        return ND_FAIL_ENDLESS(evaluator, vertex, "a die that explodes on a negative face");
    if (count.is_open)
        return nd_open_copies(out, count, die->stopping.outcomes[0], vertex, evaluator);
    ND_TRY(drop_zero_face(die));
    return explode(out, series, die, (uint64_t)count.least, vertex, evaluator);
}

static ndice_status evaluate_endless(ndice_dist *out, const nd_vertex *vertex,
                                     nd_evaluator *evaluator)
{
    nd_split_die die;
    nd_poly series = {0};
    ndice_status status = nd_split_exploding(&die, vertex, evaluator);
    if (status == NDICE_OK)
        status = roll_dice(out, &series, &die, vertex, evaluator);
    nd_poly_release(&series);
    nd_split_die_clear(&die);
    return status;
}

const nd_operation nd_endless = {.bound = endless_bound, .evaluate = evaluate_endless};
