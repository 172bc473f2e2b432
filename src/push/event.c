/* Chooses between a vertex's table and its rule, and holds the rules that only move the event. */
#include "push/event.h"

#include "push/far.h"
#include "push/loop.h"
#include "push/sampling.h"

#include "push/draw.h"

enum {
    MAX_ESTIMATE_STEPS = 1 << 17
};

static const double STEP_NS = 2000;

static double weight_of(nd_cost cost)
{
    return cost.nanoseconds + ND_NS_PER_BYTE_HELD * cost.bytes;
}

static ndice_status add_cost(nd_push_tally *tally, nd_cost cost)
{
    tally->cost.nanoseconds += cost.nanoseconds;
    tally->cost.bytes = fmax(tally->cost.bytes, cost.bytes);
    return weight_of(tally->cost) > weight_of(tally->budget) ? NDICE_ERROR_LIMIT : NDICE_OK;
}

ndice_status nd_put_off(nd_chance *out, nd_push *push, nd_cost cost)
{
    nd_chance_set_certain(out, true);
    mpz_set_ui(out->total, 2);
    return add_cost(push->tally, cost);
}

ndice_status nd_push_steps(nd_push *push, size_t steps)
{
    const nd_cost cost = {STEP_NS * (double)steps, 0};
    ND_TRY(nd_progress_add(nd_push_progress(push), cost.nanoseconds));
    if (!push->tally)
        return NDICE_OK;
    push->steps += steps;
    return push->steps > MAX_ESTIMATE_STEPS ? NDICE_ERROR_NO_METHOD : add_cost(push->tally, cost);
}

ndice_status nd_cost_rule(nd_push_tally *tally, nd_rule *rule, size_t precision, nd_push *push,
                          const nd_vertex *roll, nd_window event)
{
    nd_push_tally *outer = push->tally;
    if (!outer) {
        push->steps = 0;
        push->estimates++;
    }
    nd_chance made_up;
    nd_chance_init(&made_up, precision);
    push->tally = tally;
    const ndice_status status = rule(&made_up, push, roll, event);
    push->tally = outer;
    nd_chance_clear(&made_up);
    return status;
}

ndice_status nd_take_cheaper(nd_chance *out, nd_rule *rule, nd_rule *other, nd_cost other_cost,
                             nd_push *push, const nd_vertex *roll, nd_window event)
{
    const bool has_other = nd_is_possible(other_cost);
    nd_push_tally tally = {.budget = has_other ? other_cost : (nd_cost){INFINITY, 0}};
    nd_facts *facts = nd_facts_of(push, roll);
    if (!facts)
        return NDICE_ERROR_MEMORY;
    /* What the other way works out is kept, so many events repay it. */
    if (has_other && facts->ruled_ns > 0 && push->bytes < ND_SPARE_TABLES_BYTES &&
        nd_is_affordable(nd_cost_plus(other_cost, (nd_cost){0, push->bytes}),
                         nd_push_progress(push)->ctx))
        tally.budget.nanoseconds -= facts->ruled_ns;
    const double left =
        push->tally ? weight_of(push->tally->budget) - push->tally->cost.nanoseconds : INFINITY;
    if (left < weight_of(tally.budget))
        tally.budget = (nd_cost){left, 0};
    const ndice_status status = nd_cost_rule(&tally, rule, out->precision, push, roll, event);
    if (status == NDICE_OK)
        facts->ruled_ns += tally.cost.nanoseconds;
    if (status == NDICE_OK && push->tally) {
        push->tally->encloses |= tally.encloses;
        push->tally->kept_bytes += tally.kept_bytes;
        return nd_put_off(out, push, tally.cost);
    }
    if (status == NDICE_OK)
        return rule(out, push, roll, event);
    return has_other && (status == NDICE_ERROR_LIMIT || status == NDICE_ERROR_NO_METHOD)
               ? other(out, push, roll, event)
               : status;
}

static int64_t as_word(nd_int128 end)
{
    return (int64_t)ND_MAX(ND_MIN(end, INT64_MAX), INT64_MIN);
}

/* The greatest outcome whose own chance matters to the event. */
static nd_int128 last_needed(nd_window event)
{
    return nd_is_finite(event.high) ? event.high : event.low - 1;
}

/* An estimate pays once for a table, which is then kept. */
static ndice_status by_table(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    const nd_cost cost = nd_table_cost(push, roll, last_needed(event));
    nd_facts *facts = nd_costs_of(push, roll);
    if (push->tally && facts && !nd_is_quick(push, cost)) {
        const bool is_paid = facts->costed_in == push->estimates;
        facts->costed_in = push->estimates;
        if (!is_paid)
            push->tally->kept_bytes += fmin(cost.bytes, facts->table_bytes);
        return nd_put_off(out, push, is_paid ? (nd_cost){ND_ROW_NS * facts->rows, 0} : cost);
    }
    const ndice_dist *table = NULL;
    ND_TRY(nd_table_of(&table, push, roll, last_needed(event)));
    out->is_exact = true;
    mpz_set(out->total, table->total);
    nd_poly_count_between(out->ways, &table->rows, as_word(event.low), as_word(event.high));
    const double rows = fmin((double)table->rows.length, (double)(event.high - event.low + 1));
    return nd_progress_add(nd_push_progress(push),
                           rows * (ND_CALL_NS + ND_ADD_NS_PER_LIMB * (double)mpz_size(out->total)));
}

static ndice_status die_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    out->is_exact = true;
    ND_TRY(nd_weight_below(out->ways, push, roll, event.high + 1));
    ND_TRY(nd_weight_below(out->total, push, roll, event.low));
    mpz_sub(out->ways, out->ways, out->total);
    return nd_weight_below(out->total, push, roll, ND_INFINITE);
}

/* The chance of either of two events that do not meet. */
static ndice_status add_events(nd_chance *out, nd_push *push, const nd_vertex *roll,
                               nd_window first, nd_window second)
{
    nd_chance other;
    nd_chance_init(&other, out->precision);
    ndice_status status = nd_event_chance(out, push, roll, first);
    if (status == NDICE_OK)
        status = nd_event_chance(&other, push, roll, second);
    if (status == NDICE_OK)
        status = nd_chance_add(out, &other, nd_push_progress(push));
    nd_chance_clear(&other);
    return status;
}

ndice_status nd_event_chance_against(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                     nd_window event)
{
    if (out->precision != ND_UNROUNDED && event.low <= event.high)
        return add_events(out, push, roll, nd_window_beside(event, false),
                          nd_window_beside(event, true));
    ND_TRY(nd_event_chance(out, push, roll, event));
    nd_chance_complement(out);
    return NDICE_OK;
}

static ndice_status comparison_rule(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                    nd_window event)
{
    const nd_hull left = nd_hull_of(push, roll->operands[0]);
    const nd_hull right = nd_hull_of(push, roll->operands[1]);
    const nd_vertex *asked = roll->operands[0];
    nd_window holds = nd_window_where(roll->relation, nd_hull_is_point(right) ? right.low : 0);
    if (!nd_hull_is_point(right) && nd_hull_is_point(left)) {
        asked = roll->operands[1];
        holds = (nd_window){nd_is_finite(holds.high) ? left.low - holds.high : -ND_INFINITE,
                            nd_is_finite(holds.low) ? left.low - holds.low : ND_INFINITE};
    } else if (!nd_hull_is_point(right)) {
        const nd_vertex *terms[] = {asked, nd_negate(push, roll->operands[1])};
        asked = nd_add_sum(push, terms, 2, roll->offset);
    }
    const bool is_inside = (event.high >= 1) == (roll->relation != ND_NOT_EQUAL);
    return (is_inside ? nd_event_chance : nd_event_chance_against)(out, push, asked, holds);
}

static ndice_status abs_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    if (event.low <= 0)
        return nd_event_chance(out, push, roll->operands[0], (nd_window){-event.high, event.high});
    return add_events(out, push, roll->operands[0], event, (nd_window){-event.high, -event.low});
}

/* With M the faces that match, one reroll gives P(E but not M) + P(M) P(E), and rerolling to the
 * end P(E but not M) / P(not M). */
static ndice_status reroll_rule(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                nd_window event)
{
    const nd_vertex *die = roll->operands[0];
    const nd_window again = nd_rolls_again_on(push, roll);
    nd_chance matched;
    nd_chance second;
    nd_chance_init(&matched, ND_UNROUNDED);
    nd_chance_init(&second, out->precision);
    ndice_status status =
        add_events(out, push, die, nd_window_meet(event, nd_window_beside(again, false)),
                   nd_window_meet(event, nd_window_beside(again, true)));
    if (status == NDICE_OK)
        status = nd_event_chance(&matched, push, die, again);
    if (status == NDICE_OK && roll->reroll.once) {
        status = nd_event_chance(&second, push, die, event);
        if (status == NDICE_OK)
            status = nd_chance_multiply(&second, &matched, nd_push_progress(push));
        if (status == NDICE_OK)
            status = nd_chance_add(out, &second, nd_push_progress(push));
    } else if (status == NDICE_OK && !push->tally) {
        nd_chance_complement(&matched);
        mpz_swap(matched.ways, matched.total);
        status = nd_chance_multiply(out, &matched, nd_push_progress(push));
    }
    nd_chance_clear(&matched);
    nd_chance_clear(&second);
    return status;
}

static ndice_status by_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    switch (roll->kind) {
    case ND_SIDES:
    case ND_FACES:
    case ND_SUM:
    case ND_COPIES:
    case ND_INDEXED:
        return nd_sum_rule(out, push, roll, event);
    case ND_MULTIPLE:
    case ND_PRODUCT:
    case ND_QUOTIENT:
        return nd_arithmetic_rule(out, push, roll, event);
    case ND_COMPARISON:
        return comparison_rule(out, push, roll, event);
    case ND_GREATEST:
    case ND_LEAST:
        return nd_extreme_rule(out, push, roll, event);
    case ND_ABS:
        return abs_rule(out, push, roll, event);
    case ND_IF:
        return nd_if_rule(out, push, roll, event);
    case ND_LET:
        return nd_let_rule(out, push, roll, event);
    case ND_INDEXED_MAX:
    case ND_INDEXED_MIN:
    case ND_DEFERRED:
        ND_TRY(nd_admit_expansion(push, roll));
        return nd_event_chance(out, push, nd_expand(push, roll), event);
    case ND_DRAW:
        return nd_draw_rule(out, push, roll, event);
    case ND_REROLL:
        return reroll_rule(out, push, roll, event);
    case ND_STEPS:
        return nd_steps_rule(out, push, roll, event);
    case ND_KEEP:
        return nd_keep_rule(out, push, roll, event);
    case ND_HYPERGEOM:
    case ND_ENDLESS:
        return (nd_is_sampling(roll) ? nd_sampling_rule : nd_one_explosion_rule)(out, push, roll,
                                                                                 event);
    case ND_POOL_LET:
    case ND_HAND:
    case ND_LOOK:
    case ND_TUPLE:
    case ND_LAST_STATE:
    case ND_PART:
    case ND_CONSTANT:
    case ND_NAME:
    case ND_DIE:
    case ND_MODULO:
    case ND_DISCARD:
    case ND_CAPPED:
        break;
    }
    return NDICE_ERROR_NO_METHOD;
}

ndice_status nd_event_chance(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    if (!roll)
        return NDICE_ERROR_MEMORY;
    ND_TRY(nd_push_steps(push, 1));
    const nd_hull hull = nd_hull_of(push, roll);
    const nd_hull part = nd_hull_clip(hull, event);
    if (nd_hull_is_empty(part) || (part.low == hull.low && part.high == hull.high)) {
        nd_chance_set_certain(out, !nd_hull_is_empty(part));
        return NDICE_OK;
    }
    event = (nd_window){part.low == hull.low ? -ND_INFINITE : part.low,
                        part.high == hull.high ? ND_INFINITE : part.high};
    if (roll->kind == ND_DIE)
        return die_rule(out, push, roll, event);
    /* A let makes many of these, which can all share the table of one operand. */
    if (roll->kind == ND_COMPARISON &&
        (roll->operands[0]->kind == ND_CONSTANT || roll->operands[1]->kind == ND_CONSTANT))
        return comparison_rule(out, push, roll, event);
    nd_cost table_cost = nd_table_cost(push, roll, last_needed(event));
    if (nd_is_quick(push, table_cost) && !push->prefers_rules) {
        const ndice_status status = by_table(out, push, roll, event);
        if (status != NDICE_ERROR_NO_METHOD)
            return status;
        table_cost = ND_IMPOSSIBLE;
    }
    const nd_vertex *shorter = nd_shorten(push, roll, last_needed(event));
    if (shorter != roll)
        return nd_event_chance(out, push, shorter, event);
    if (push->prefers_rules && nd_is_possible(table_cost))
        table_cost.nanoseconds += ND_QUICK_NS;
    const ndice_status status =
        nd_take_cheaper(out, by_rule, by_table, table_cost, push, roll, event);
    /* Only an attempt shows that the evaluator has no table for some endless rolls. */
    const bool was_refused = status == NDICE_ERROR_NO_METHOD && nd_is_possible(table_cost) &&
                             !nd_is_possible(nd_table_cost(push, roll, last_needed(event)));
    return was_refused ? nd_event_chance(out, push, roll, event) : status;
}
