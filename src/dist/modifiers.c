/* What acts on each die: rerolls, explosions, and counting a match. */
#include "dist/operations.h"

#include <float.h>

#include "poly/explosion.h"
#include "poly/multiply.h"

static bool matches(nd_binding range, int64_t outcome)
{
    return outcome >= range.low && outcome <= range.high;
}

static ndice_status score(nd_poly *faces, nd_condition condition)
{
    const nd_binding match = nd_matching(condition);
    mpz_t ways[2];
    mpz_inits(ways[0], ways[1], NULL);
    for (size_t row = 0; row < faces->length; row++) {
        mpz_ptr count = ways[matches(match, faces->outcomes[row])];
        mpz_add(count, count, faces->counts[row]);
    }
    nd_poly_release(faces);
    ndice_status status = nd_poly_append(faces, 0, ways[0]);
    if (status == NDICE_OK)
        status = nd_poly_append(faces, 1, ways[1]);
    mpz_clears(ways[0], ways[1], NULL);
    return status;
}

ndice_status nd_count_matches(ndice_dist *die, nd_condition condition)
{
    if (nd_dist_unknown_from(die) <= condition.value)
        return ND_REACH_FARTHER;
    die->is_open = false;
    return score(&die->rows, condition);
}

static ndice_status refuse_no_match(const nd_node *node, const char *action, nd_scope *scope)
{
    return ND_FAIL_IN(
        scope, node->offset, NDICE_ERROR_INPUT,
        "no face matches, so nothing would %s; if a comparison was meant, put brackets "
        "round the roll, as in (d20+d6!)>=15",
        action);
}

/* A face of weight w keeps w W if it does not match, and has w M from second rolls, where M is the
 * weight that matches. To reroll until it does not match only removes those faces. */
static ndice_status reweigh(ndice_dist *out, const ndice_dist *die, const nd_node *node,
                            mpz_t matched, mpz_t weight)
{
    const nd_binding match = nd_matching(node->reroll.condition);
    mpz_sub(out->total, die->total, matched);
    if (node->reroll.once)
        mpz_mul(out->total, die->total, die->total);
    for (size_t row = 0; row < die->rows.length; row++) {
        const bool stands = !matches(match, die->rows.outcomes[row]);
        mpz_set_ui(weight, stands ? 1 : 0);
        if (node->reroll.once) {
            mpz_mul(weight, weight, die->total);
            mpz_add(weight, weight, matched);
        }
        mpz_mul(weight, weight, die->rows.counts[row]);
        ND_TRY(nd_poly_append(&out->rows, die->rows.outcomes[row], weight));
    }
    nd_dist_normalise(out);
    return nd_dist_fold(out, nd_dist_unknown_from(die));
}

ndice_status nd_evaluate_reroll(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    const nd_binding match = nd_matching(node->reroll.condition);
    ndice_dist die;
    nd_dist_init(&die);
    mpz_t matched;
    mpz_t weight;
    mpz_inits(matched, weight, NULL);
    ndice_status status = nd_evaluate(&die, node->child, scope);
    if (status == NDICE_OK) {
        nd_poly_count_between(matched, &die.rows, match.low, match.high);
        if (nd_dist_unknown_from(&die) <= node->reroll.condition.value)
            status = ND_REACH_FARTHER;
        else if (mpz_sgn(matched) == 0)
            status = refuse_no_match(node, "be rerolled", scope);
        else if (!node->reroll.once && mpz_cmp(matched, die.total) == 0)
            status = ND_FAIL_IN(scope, node->offset, NDICE_ERROR_INPUT,
                                "every face matches, so the rerolls would never end");
        else
            status = reweigh(out, &die, node, matched, weight);
    }
    mpz_clears(matched, weight, NULL);
    nd_dist_clear(&die);
    return status;
}

static ndice_status split(nd_split_die *out, ndice_dist *die, const nd_node *node,
                          const nd_condition *counted, nd_scope *scope)
{
    if (die->is_open)
        return ND_FAIL_ENDLESS(scope, node, "exploding an endless roll");
    const nd_binding match =
        nd_matching(node->explode.on_highest ? (nd_condition){ND_EQUAL, nd_dist_highest(die)}
                                             : node->explode.condition);
    nd_dist_normalise(die);
    nd_poly_own(&die->rows);
    mpz_set(out->total, die->total);
    for (size_t row = 0; row < die->rows.length; row++)
        ND_TRY(nd_poly_append(matches(match, die->rows.outcomes[row]) ? &out->exploding
                                                                      : &out->stopping,
                              die->rows.outcomes[row], die->rows.counts[row]));
    if (out->exploding.length == 0)
        return refuse_no_match(node, "explode", scope);
    if (out->stopping.length == 0 && nd_is_endless_die(node))
        return ND_FAIL_IN(scope, node->offset, NDICE_ERROR_INPUT,
                          "every face explodes, so the rolls would never end");
    if (!counted)
        return NDICE_OK;
    ND_TRY(score(&out->exploding, *counted));
    return score(&out->stopping, *counted);
}

ndice_status nd_split_exploding(nd_split_die *out, const nd_node *node, const nd_condition *counted,
                                nd_scope *scope)
{
    *out = (nd_split_die){0};
    mpz_init(out->total);
    ndice_dist die;
    nd_dist_init(&die);
    ndice_status status = nd_evaluate(&die, node->child, scope);
    if (status == NDICE_OK)
        status = split(out, &die, node, counted, scope);
    nd_dist_clear(&die);
    return status;
}

void nd_split_die_clear(nd_split_die *die)
{
    nd_poly_release(&die->exploding);
    nd_poly_release(&die->stopping);
    mpz_clear(die->total);
}

static ndice_status tally_capped(nd_tally *tally, nd_poly *series, nd_poly *last_power,
                                 const nd_split_die *die, uint64_t cap, nd_progress *progress)
{
    ND_TRY(nd_explosion_series(series, last_power,
                               &(nd_explosion){&die->exploding, die->total, 1, cap, INT64_MAX},
                               progress));
    for (size_t row = 0; row < series->length; row++)
        mpz_mul(series->counts[row], series->counts[row], die->total);
    ND_TRY(nd_tally_pairs(tally, series, &die->stopping, nd_pair_sum, progress));
    ND_TRY(nd_tally_pairs(tally, last_power, &die->stopping, nd_pair_sum, progress));
    return nd_tally_pairs(tally, last_power, &die->exploding, nd_pair_sum, progress);
}

ndice_status nd_evaluate_capped(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    const uint64_t cap = (uint64_t)node->explode.cap;
    nd_split_die die;
    nd_poly series = {0};
    nd_poly last_power = {0};
    nd_tally tally = {0};
    ndice_status status = nd_split_exploding(&die, node, NULL, scope);
    if (status == NDICE_OK)
        status = tally_capped(&tally, &series, &last_power, &die, cap, scope->progress);
    const ndice_status finished = nd_tally_finish(&out->rows, &tally);
    if (status == NDICE_OK && finished == NDICE_OK) {
        mpz_pow_ui(out->total, die.total, cap + 1);
        nd_dist_normalise(out);
    }
    nd_poly_release(&series);
    nd_poly_release(&last_power);
    nd_split_die_clear(&die);
    return status != NDICE_OK ? status : finished;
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

/* A roll goes on with chance p, and then by its mean exploding face: mean / log2(1/p) for a bit. */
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

/* Each roll of D explosions or more lies at least D times the least exploding face above the lowest
 * outcome, so the first D terms of the series make everything below that exact. */
static ndice_status explode_endlessly(ndice_dist *out, nd_poly *series, const nd_split_die *die,
                                      uint64_t dice, nd_scope *scope)
{
    nd_progress *progress = scope->progress;
    ND_TRY(nd_evaluate_power(out, &die->stopping, dice, scope));
    if (die->exploding.length == 0)
        return NDICE_OK;
    const int64_t least = die->exploding.outcomes[0];
    const int64_t levels = (scope->reach + least - 1) / least;
    const int64_t end = levels * least;
    const double bits = (double)levels * nd_log2(die->total);
    const double faces = (double)die->exploding.length;
    const nd_extent extent = {
        faces > 1 ? fmin((double)end, exp2(nd_log2_choose((double)levels, faces))) : (double)levels,
        (double)end, bits};
    const nd_extent stops = nd_dist_extent(out);
    nd_cost cost = nd_cost_plus(
        nd_explosion_cost(faces, (double)levels, extent.rows, bits),
        nd_multiply_cost(extent, stops, fmin(extent.rows * stops.rows, (double)end + stops.span)));
    /* The powers of a lone face's weight are long too, unless it is 1. */
    const double power_limbs = nd_limbs_for((double)levels * nd_log2(die->exploding.counts[0]) / 2);
    cost.nanoseconds += (double)levels * nd_product_ns(nd_limbs_for(bits / 2), power_limbs);
    ND_TRY(nd_admit(cost, progress->ctx));
    scope->reached = ND_MIN(scope->reached, end);
    scope->reach_per_bit = fmax(scope->reach_per_bit, reach_per_bit(die));
    ND_TRY(nd_explosion_series(
        series, NULL, &(nd_explosion){&die->exploding, die->total, dice, (uint64_t)levels, end},
        progress));
    const int64_t unknown_from = nd_dist_lowest(out) + end;
    nd_poly_truncate(&out->rows, nd_poly_find(&out->rows, unknown_from));
    nd_poly product = {0};
    const ndice_status status = nd_multiply(&product, &out->rows, series, progress);
    nd_poly_replace(&out->rows, &product);
    ND_TRY(status);
    mpz_pow_ui(out->total, die->total, dice + (uint64_t)levels - 1);
    return nd_dist_fold(out, unknown_from);
}

ndice_status nd_evaluate_endless(ndice_dist *out, const nd_node *node, uint64_t dice,
                                 const nd_condition *counted, nd_scope *scope)
{
    nd_split_die die;
    nd_poly series = {0};
    ndice_status status = nd_split_exploding(&die, node, counted, scope);
    if (status == NDICE_OK && die.exploding.outcomes[0] < 0)
        status = ND_FAIL_ENDLESS(scope, node, "a die that explodes on a negative face");
    if (status == NDICE_OK)
        status = drop_zero_face(&die);
    if (status == NDICE_OK)
        status = explode_endlessly(out, &series, &die, dice, scope);
    nd_poly_release(&series);
    nd_split_die_clear(&die);
    return status;
}
