/* Recognises hypergeom and nbinom, and holds their rule. */
#include "push/sampling.h"

#include "dist/operations/hypergeom.h"
#include "push/event.h"

static bool is_failure(const nd_condition *condition)
{
    return condition && condition->relation == ND_EQUAL && condition->value == 0;
}

const nd_vertex *nd_only_term_with_dice(const nd_vertex *sum)
{
    const nd_vertex *found = NULL;
    for (size_t i = 0; i < sum->operand_count; i++) {
        if (found && sum->operands[i]->has_dice)
            return NULL;
        if (sum->operands[i]->has_dice)
            found = sum->operands[i];
    }
    return found;
}

/* nbinom is lowered to dice of faces 0 and 1 that explode on 0 and count it. */
bool nd_is_sampling(const nd_vertex *roll)
{
    if (roll->kind == ND_SUM) {
        const nd_vertex *term = nd_only_term_with_dice(roll);
        return term && nd_is_sampling(term);
    }
    if (roll->kind != ND_ENDLESS)
        return roll->kind == ND_HYPERGEOM;
    const nd_explosion_rule *rule = &roll->explosion;
    const nd_vertex *trial = roll->operands[0];
    return !rule->on_highest && is_failure(&rule->condition) && is_failure(rule->counted) &&
           !roll->operands[1]->has_dice && trial->kind == ND_DIE && trial->die.faces &&
           nd_die_lowest(trial->die.faces) == 0 && nd_die_highest(trial->die.faces) == 1;
}

/* Outcomes that are out of range are left for the evaluator to refuse. */
static ndice_status add_fixed_terms(nd_sampling *out, nd_push *push, const nd_vertex *sum)
{
    nd_int128 shift = out->shift;
    for (size_t i = 0; i < sum->operand_count; i++) {
        int64_t term = 0;
        if (!sum->operands[i]->has_dice)
            ND_TRY(nd_fixed_value(&term, sum->operands[i], push->evaluator));
        shift += term;
    }
    if (!nd_is_outcome(shift) ||
        (!out->is_inverse && !nd_is_outcome(shift + nd_urn_most(&out->urn))))
        return NDICE_ERROR_NO_METHOD;
    out->shift = (int64_t)shift;
    return NDICE_OK;
}

static ndice_status find_sampling(nd_sampling *out, nd_push *push, const nd_vertex *roll)
{
    *out = (nd_sampling){0};
    if (roll->kind == ND_SUM) {
        ND_TRY(find_sampling(out, push, nd_only_term_with_dice(roll)));
        return add_fixed_terms(out, push, roll);
    }
    if (roll->kind == ND_HYPERGEOM)
        return nd_urn_of(&out->urn, roll, push->evaluator);
    int64_t successes = 0;
    ND_TRY(nd_fixed_value(&successes, roll->operands[1], push->evaluator));
    const nd_die *trial = roll->operands[0]->die.faces;
    *out = (nd_sampling){.urn = {.drawn = (uint64_t)successes,
                                 .success = trial->runs[trial->run_count - 1].weight,
                                 .failure = trial->runs[0].weight},
                         .is_inverse = true};
    return successes >= 1 ? NDICE_OK : NDICE_ERROR_NO_METHOD;
}

ndice_status nd_sampling_facts(const nd_facts **out, nd_push *push, const nd_vertex *roll)
{
    const ndice_ctx *ctx = nd_push_progress(push)->ctx;
    if (!nd_is_sampling(roll) || ctx->check || !nd_allows(ctx, NDICE_METHOD_ENCLOSE))
        return NDICE_ERROR_NO_METHOD;
    nd_facts *facts = nd_facts_of(push, roll);
    if (facts && !facts->encloser) {
        const ndice_status status = find_sampling(&facts->sampling, push, roll);
        push->lacked_memory |= status == NDICE_ERROR_MEMORY;
        ND_TRY(status);
        facts->encloser = nd_sampling_encloser_new(&facts->sampling);
        push->lacked_memory |= !facts->encloser;
    }
    *out = facts;
    return facts && facts->encloser ? NDICE_OK : NDICE_ERROR_MEMORY;
}

static ndice_status count_or_enclose(nd_chance *out, nd_push *push, const nd_facts *facts,
                                     nd_stretch window)
{
    nd_progress *progress = nd_push_progress(push);
    const nd_sampling sampling = nd_sampling_shortest(&facts->sampling);
    const nd_cost total = nd_sampling_total_cost(&sampling, window);
    const nd_cost exact = nd_cost_plus(total, nd_sampling_count_cost(&sampling, window));
    const nd_cost enclosed = out->precision == ND_UNROUNDED
                                 ? ND_IMPOSSIBLE
                                 : nd_enclose_sampling_cost(&sampling, window, out->precision);
    const bool encloses = nd_is_cheaper(enclosed, exact, progress->ctx);
    if (push->tally) {
        push->tally->encloses |= encloses;
        return nd_put_off(out, push, encloses ? enclosed : exact);
    }
    ND_TRY(nd_admit_step(progress, encloses ? enclosed : exact));
    if (encloses) {
        nd_real chance = {0};
        ND_TRY(nd_enclose_sampling(&chance, facts->encloser, window, out->precision, progress));
        nd_chance_set_real(out, &chance);
        return NDICE_OK;
    }
    ND_TRY(nd_admit_integer(nd_sampling_bits(&sampling, window), progress->ctx));
    out->is_exact = true;
    nd_sampling_total(out->total, &sampling, window);
    ND_TRY(nd_progress_add(progress, total.nanoseconds));
    return nd_sampling_count(out->ways, &sampling, window, out->total, progress);
}

ndice_status nd_sampling_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    const nd_facts *facts = NULL;
    ND_TRY(nd_sampling_facts(&facts, push, roll));
    nd_stretch window;
    const bool is_possible = nd_sampling_window(
        &window, &facts->sampling, (int64_t)ND_MIN(ND_MAX(event.low, INT64_MIN), INT64_MAX),
        (int64_t)ND_MIN(ND_MAX(event.high, INT64_MIN), INT64_MAX));
    const bool is_half = is_possible && nd_sampling_is_half(&facts->sampling, window);
    if (is_possible && !is_half && !nd_sampling_is_certain(&facts->sampling, window))
        return count_or_enclose(out, push, facts, window);
    nd_chance_set_certain(out, is_possible);
    mpz_set_ui(out->total, is_half ? 2 : 1);
    return NDICE_OK;
}
