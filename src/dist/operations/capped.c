/* A die that explodes at most so many times. poly/explosion.h has the formula. */
#include "dist/operation.h"
#include "dist/split_die.h"
#include "poly/explosion.h"
#include "poly/multiply.h"

static nd_bound capped_step(const nd_split_bound *die, int64_t cap)
{
    const double levels = (double)cap;
    nd_bound result = {.range =
                           nd_range_plus(die->roll.range,
                                         nd_range_copies(die->exploding, nd_range_between(0, cap))),
                       .is_partial = die->roll.is_partial,
                       .is_unbounded = die->roll.is_unbounded,
                       .bits = (levels + 1) * die->roll.bits};
    const double span = nd_range_span(result.range);
    const nd_extent series = {
        die->exploding_faces > 1
            ? fmin(span + 1, exp2(nd_log2_choose(levels, die->exploding_faces)))
            : levels + 1,
        span, levels * die->roll.bits};
    result.rows = fmin(series.rows * die->roll.rows, span + 1);
    result.cost =
        nd_cost_plus(nd_explosion_cost(die->exploding_faces, levels, series.rows, series.bits),
                     nd_pairs_cost(series, nd_bound_extent(&die->roll), result.rows));
    return result;
}

static nd_bound capped_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    nd_split_bound die = nd_bound_split(vertex, estimator);
    /* Unless the die's range is tight, its highest face could be any of them. */
    if (!die.roll.is_tight && vertex->explosion.on_highest)
        die.exploding = die.roll.range;
    nd_bound result = capped_step(&die, vertex->explosion.cap);
    nd_bound_include(&result, &die.roll);
    return nd_bound_finish(result, result.cost, estimator);
}

static nd_range range_of(const nd_poly *faces)
{
    return (nd_range){faces->outcomes[0], faces->outcomes[faces->length - 1], nd_poly_stride(faces),
                      false};
}

static ndice_status admit(const nd_split_die *die, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const nd_range exploding = range_of(&die->exploding);
    const nd_split_bound real = {
        .roll = {.range = die->stopping.length > 0
                              ? nd_range_either(exploding, range_of(&die->stopping))
                              : exploding,
                 .rows = (double)(die->exploding.length + die->stopping.length),
                 .bits = nd_log2(die->total)},
        .exploding = exploding,
        .exploding_faces = (double)die->exploding.length};
    const nd_bound step = capped_step(&real, vertex->explosion.cap);
    if (!nd_range_is_within_limit(step.range))
        return nd_refuse_outcomes(vertex, evaluator);
    ND_TRY(nd_admit_integer(step.bits, evaluator->progress->ctx));
    return nd_admit_work(step.cost, evaluator);
}

static ndice_status add_rolls(nd_tally *tally, nd_poly *series, nd_poly *last_power,
                              const nd_split_die *die, const nd_explosion_rule *rule,
                              nd_progress *progress)
{
    ND_TRY(nd_explosion_series(
        series, last_power,
        &(nd_explosion){&die->exploding, die->total, 1, (uint64_t)rule->cap, INT64_MAX}, progress));
    for (size_t row = 0; row < series->length; row++)
        mpz_mul(series->counts[row], series->counts[row], die->total);
    ND_TRY(nd_tally_pairs(tally, series, &die->stopping, nd_pair_sum, progress));
    ND_TRY(nd_tally_pairs(tally, last_power, &die->stopping, nd_pair_sum, progress));
    return rule->is_cut ? NDICE_OK
                        : nd_tally_pairs(tally, last_power, &die->exploding, nd_pair_sum, progress);
}

/* W^(c+1), less the rolls that are cut. */
static void set_total(mpz_t total, const nd_split_die *die, const nd_explosion_rule *rule)
{
    mpz_t cut;
    mpz_init(cut);
    if (rule->is_cut)
        nd_poly_count_between(cut, &die->exploding, INT64_MIN, INT64_MAX);
    mpz_pow_ui(cut, cut, (uint64_t)rule->cap + 1);
    mpz_pow_ui(total, die->total, (uint64_t)rule->cap + 1);
    mpz_sub(total, total, cut);
    mpz_clear(cut);
}

static ndice_status evaluate_capped(ndice_dist *out, const nd_vertex *vertex,
                                    nd_evaluator *evaluator)
{
    nd_split_die die;
    nd_poly series = {0};
    nd_poly last_power = {0};
    nd_tally tally = {0};
    ndice_status status = nd_split_exploding(&die, vertex, evaluator);
    if (status == NDICE_OK)
        status = admit(&die, vertex, evaluator);
    if (status == NDICE_OK)
        status =
            add_rolls(&tally, &series, &last_power, &die, &vertex->explosion, evaluator->progress);
    if (status == NDICE_OK)
        set_total(out->total, &die, &vertex->explosion);
    nd_poly_release(&series);
    nd_poly_release(&last_power);
    nd_split_die_clear(&die);
    ND_TRY(nd_dist_from_tally(out, &tally, INT64_MAX, status));
    return nd_dist_normalise(out, evaluator->progress);
}

const nd_operation nd_capped = {.bound = capped_bound, .evaluate = evaluate_capped};
