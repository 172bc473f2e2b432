/* An event of a sum: by the routes for sums, or else by setting its widest term apart. */
#include <stdlib.h>

#include "base/memory.h"
#include "enclose/enclose.h"
#include "poly/event.h"
#include "push/event.h"

enum {
    PLANNING_STEPS = 8 /* to choose a route, for each kind of die; and one more for each run */
};

/* No enclosure is quicker than this. */
static const double MIN_ENCLOSED_NS = 2e6;

static ndice_status enclose(nd_chance *out, const nd_survey *survey, nd_stretch window,
                            nd_progress *progress)
{
    nd_encloser *encloser = nd_encloser_new(survey, false);
    if (!encloser)
        return NDICE_ERROR_MEMORY;
    nd_real chance = {0};
    const ndice_status status =
        nd_enclose(&chance, encloser, window, (nd_accuracy){out->precision, 0}, progress);
    if (status == NDICE_OK)
        nd_chance_set_real(out, &chance);
    nd_encloser_free(encloser);
    return status;
}

static ndice_status count_or_enclose(nd_chance *out, nd_push *push, const nd_survey *survey,
                                     nd_stretch window)
{
    nd_progress *progress = nd_push_progress(push);
    ndice_ctx *ctx = progress->ctx;
    for (size_t i = 0; i < survey->sum.factors.count; i++)
        ND_TRY(nd_push_steps(push, PLANNING_STEPS + survey->sum.factors.items[i].die.run_count));
    const nd_event_plan plan = nd_plan_event(survey, window, ctx);
    const double limbs = nd_limbs_for(survey->sum.bits);
    const nd_cost exact = nd_cost_plus(
        plan.cost, (nd_cost){nd_product_ns(limbs, limbs), ND_PRODUCT_PEAK * 8 * limbs});
    nd_cost enclosed = ND_IMPOSSIBLE;
    if (out->precision != ND_UNROUNDED && !ctx->check && survey->support.count > 0 &&
        !(exact.nanoseconds < MIN_ENCLOSED_NS))
        enclosed = nd_enclose_event_cost(survey, window, (nd_accuracy){out->precision, 0});
    const bool encloses = nd_is_cheaper(enclosed, exact, ctx);
    if (!encloses && !nd_is_possible(exact))
        return NDICE_ERROR_NO_METHOD;
    if (push->tally) {
        push->tally->encloses |= encloses;
        return nd_put_off(out, push, encloses ? enclosed : exact);
    }
    if (encloses) {
        ND_TRY(nd_admit_step(progress, enclosed));
        const ndice_status status = enclose(out, survey, window, progress);
        if (status != NDICE_ERROR_LIMIT || !nd_is_possible(exact))
            return status;
    }
    ND_TRY(nd_admit_step(progress, exact));
    ND_TRY(nd_admit_integer(survey->sum.bits, ctx));
    out->is_exact = true;
    nd_sum_total(out->total, &survey->sum);
    return nd_count_event(out->ways, survey, &plan, progress);
}

/* Its terms that are not dice are worked out as tables. */
static ndice_status as_sum_of_dice(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                   nd_window event)
{
    const nd_facts *facts = nd_costs_of(push, roll);
    if (push->tally && facts && !facts->survey && facts->has_operations &&
        facts->terms_cost.nanoseconds > 50 * ND_QUICK_NS)
        return nd_put_off(out, push, facts->terms_cost);
    const nd_survey *survey = NULL;
    ND_TRY(nd_survey_of(&survey, push, roll));
    nd_stretch window;
    const bool is_possible = nd_sum_window(&window.first, &window.last, &survey->sum,
                                           (int64_t)ND_MAX(event.low, INT64_MIN),
                                           (int64_t)ND_MIN(event.high, INT64_MAX)) &&
                             nd_support_next(&survey->support, window.first) <= window.last;
    if (is_possible && (window.first > 0 || window.last < survey->sum.degree))
        return count_or_enclose(out, push, survey, window);
    nd_chance_set_certain(out, is_possible);
    return NDICE_OK;
}

/* The terms of nested sums, in one list. */
typedef struct {
    const nd_vertex **items;
    size_t count;
    size_t capacity;
} term_list;

static bool list_terms(term_list *terms, const nd_vertex *roll)
{
    if (roll->kind == ND_SUM) {
        for (size_t i = 0; i < roll->operand_count; i++)
            if (!list_terms(terms, roll->operands[i]))
                return false;
        return true;
    }
    const nd_vertex **items = (const nd_vertex **)nd_grow((void *)terms->items, &terms->capacity,
                                                          terms->count + 1, sizeof(nd_vertex *));
    if (items) {
        terms->items = items;
        items[terms->count++] = roll;
    }
    return items != NULL;
}

/* Conditions on the sum of the other terms. */
static ndice_status apart_from_widest(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                      nd_window event)
{
    term_list terms = {0};
    const nd_vertex *pair[2] = {NULL, NULL};
    if (list_terms(&terms, roll) && terms.count > 0) {
        size_t widest = 0;
        nd_int128 width = 0;
        for (size_t i = 0; i < terms.count; i++) {
            const nd_hull hull = nd_hull_of(push, terms.items[i]);
            if (hull.high - hull.low > width) {
                widest = i;
                width = hull.high - hull.low;
            }
        }
        pair[0] = terms.items[widest];
        terms.items[widest] = terms.items[terms.count - 1];
        pair[1] = nd_add_sum(push, terms.items, terms.count - 1, roll->offset);
    }
    free((void *)terms.items);
    const nd_vertex *sum = nd_add_sum(push, pair, 2, roll->offset);
    return sum ? nd_arithmetic_rule(out, push, sum, event) : NDICE_ERROR_MEMORY;
}

ndice_status nd_sum_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    const nd_vertex *shrunk = nd_shrink(push, roll);
    if (shrunk != roll)
        return nd_event_chance(out, push, shrunk, event);
    if (nd_push_is_needed(push, roll)) {
        const nd_vertex *opposite = nd_negate(push, roll);
        if (!opposite || !nd_hull_of(push, opposite).falls)
            return nd_event_chance(out, push, opposite, (nd_window){-event.high, -event.low});
    }
    const nd_facts *facts = nd_costs_of(push, roll);
    if (!facts)
        return NDICE_ERROR_MEMORY;
    if (roll->kind != ND_SUM)
        return roll->has_endless ? NDICE_ERROR_NO_METHOD : as_sum_of_dice(out, push, roll, event);
    if (roll->has_endless || push->prefers_rules)
        return apart_from_widest(out, push, roll, event);
    return facts->survey || !facts->has_operations || facts->terms_cost.nanoseconds < ND_QUICK_NS
               ? as_sum_of_dice(out, push, roll, event)
               : nd_take_cheaper(out, apart_from_widest, as_sum_of_dice, facts->terms_cost, push,
                                 roll, event);
}
