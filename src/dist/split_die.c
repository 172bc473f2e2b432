/* Splits an exploding die, and bounds the parts. */
#include "dist/split_die.h"

#include <float.h>

#include "dist/operation.h"

ndice_status nd_refuse_no_match(const nd_vertex *vertex, const char *action,
                                nd_evaluator *evaluator)
{
    return ND_FAIL_IN(
        evaluator, vertex->offset, NDICE_ERROR_INPUT,
        "no face matches, so nothing would %s; if a comparison was meant, put brackets "
        "round the roll, as in (d20+d6!)>=15",
        action);
}

/* In place: 1 where a face matches, and else 0. */
static ndice_status score(nd_poly *faces, nd_match match)
{
    mpz_t ways[2];
    mpz_inits(ways[0], ways[1], NULL);
    for (size_t row = 0; row < faces->length; row++) {
        mpz_ptr count = ways[nd_matches(match, faces->outcomes[row])];
        mpz_add(count, count, faces->counts[row]);
    }
    nd_poly_release(faces);
    ndice_status status = nd_poly_append(faces, 0, ways[0]);
    if (status == NDICE_OK)
        status = nd_poly_append(faces, 1, ways[1]);
    mpz_clears(ways[0], ways[1], NULL);
    return status;
}

static ndice_status split(nd_split_die *out, ndice_dist *die, const nd_vertex *vertex,
                          nd_evaluator *evaluator)
{
    const nd_explosion_rule *rule = &vertex->explosion;
    if (die->is_open)
        return ND_FAIL_ENDLESS(evaluator, vertex, "exploding an endless roll");
    const nd_match match = nd_matching(
        rule->on_highest ? (nd_condition){ND_EQUAL, nd_dist_highest(die)} : rule->condition);
    ND_TRY(nd_admit_work((nd_cost){0, nd_dist_bytes(die) + nd_dist_copy_bytes(die)}, evaluator));
    ND_TRY(nd_dist_normalise(die, evaluator->progress));
    nd_poly_own(&die->rows);
    mpz_set(out->total, die->total);
    for (size_t row = 0; row < die->rows.length; row++)
        ND_TRY(nd_poly_append(nd_matches(match, die->rows.outcomes[row]) ? &out->exploding
                                                                         : &out->stopping,
                              die->rows.outcomes[row], die->rows.counts[row]));
    if (out->exploding.length == 0)
        return nd_refuse_no_match(vertex, "explode", evaluator);
    if (out->stopping.length == 0 && (vertex->kind == ND_ENDLESS || rule->is_cut))
        return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_INPUT,
                          "every face explodes, so the rolls would never end");
    if (!rule->counted)
        return NDICE_OK;
    ND_TRY(score(&out->exploding, nd_matching(*rule->counted)));
    return score(&out->stopping, nd_matching(*rule->counted));
}

ndice_status nd_split_exploding(nd_split_die *out, const nd_vertex *explosion,
                                nd_evaluator *evaluator)
{
    *out = (nd_split_die){0};
    mpz_init(out->total);
    ndice_dist die;
    nd_dist_init(&die);
    ndice_status status = nd_evaluate_own(&die, explosion->operands[0], evaluator);
    if (status == NDICE_OK)
        status = split(out, &die, explosion, evaluator);
    nd_dist_clear(&die);
    return status;
}

void nd_split_die_clear(nd_split_die *die)
{
    nd_poly_release(&die->exploding);
    nd_poly_release(&die->stopping);
    mpz_clear(die->total);
}

/* The chance that a listed die shows a face in the range, short of certainty. */
static double share_of(const nd_die *die, nd_range faces)
{
    mpz_t total;
    mpz_init(total);
    nd_die_total(total, die);
    double share = 0;
    for (const nd_run *run = die->runs; run < die->runs + die->run_count; run++)
        share +=
            fmax((double)(ND_MIN(run->last, faces.high) - ND_MAX(run->first, faces.low) + 1), 0) *
            exp2(nd_log2(run->weight) - nd_log2(total));
    mpz_clear(total);
    return fmin(share, 1 - DBL_EPSILON);
}

nd_split_bound nd_bound_split(const nd_vertex *explosion, nd_estimator *estimator)
{
    const nd_explosion_rule *rule = &explosion->explosion;
    nd_split_bound out = {.roll = nd_bound_table(explosion->operands[0], estimator)};
    const nd_range all = out.roll.range;
    const nd_match match = nd_matching(rule->condition);
    out.exploding = rule->on_highest ? nd_range_between(all.high, all.high)
                                     : nd_range_between(ND_MAX(match.low, all.low),
                                                        ND_MIN(match.high, all.high));
    out.exploding_faces = fmin(nd_range_span(out.exploding) + 1, out.roll.rows);
    const nd_vertex *die = explosion->operands[0];
    out.exploding_share = die->kind == ND_DIE && die->die.faces
                              ? share_of(die->die.faces, out.exploding)
                              : out.exploding_faces / fmax(out.roll.rows, out.exploding_faces + 1);
    if (rule->counted) {
        out.roll.range = out.exploding = nd_range_between(0, 1);
        out.roll.rows = 2;
        out.exploding_faces = explosion->kind == ND_ENDLESS ? 1 : 2;
    }
    return out;
}
