/* Events far out in the tail of endless dice. docs/algorithms.md has the proofs. */
#include "push/far.h"

#include "push/cut.h"

enum {
    SPARE_BITS = 16,
    MOST_CUT_BITS = 8192
};

/* out *= base^power. The base is spoilt. */
static ndice_status multiply_by_power(nd_chance *out, nd_chance *base, uint64_t power,
                                      nd_push *push)
{
    nd_progress *progress = nd_push_progress(push);
    if (push->tally) {
        const double bits = out->precision == ND_UNROUNDED ? (double)power * nd_log2(base->total)
                                                           : 64 * (double)out->precision;
        const double limbs = nd_limbs_for(bits);
        return nd_put_off(out, push,
                          (nd_cost){ND_QUICK_NS / 50 + 4 * nd_product_ns(limbs, limbs),
                                    2 * ND_PRODUCT_PEAK * nd_integer_bytes(bits)});
    }
    for (; power > 0; power /= 2) {
        if (power % 2 == 1)
            ND_TRY(nd_chance_multiply(out, base, progress));
        if (power > 1)
            ND_TRY(nd_chance_multiply(base, base, progress));
    }
    return NDICE_OK;
}

/* A roll of at least the highest face began with that face, and went on as a new roll. */
ndice_status nd_one_explosion_rule(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                   nd_window event)
{
    const nd_hull die = nd_hull_of(push, roll->operands[0]);
    const nd_hull count = nd_hull_of(push, roll->operands[1]);
    const nd_window again = nd_rolls_again_on(push, roll);
    const nd_int128 from = nd_is_finite(event.low) ? event.low : event.high + 1;
    if (count.low != 1 || count.high != 1 || roll->explosion.counted || !die.meets_high ||
        die.high < 1 || from < die.high || again.low != die.high || again.high < die.high ||
        roll->operands[0]->has_endless)
        return NDICE_ERROR_NO_METHOD;
    if (!nd_is_finite(event.low)) {
        ND_TRY(nd_one_explosion_rule(out, push, roll, (nd_window){from, ND_INFINITE}));
        nd_chance_complement(out);
        return NDICE_OK;
    }
    const nd_int128 rolls = from / die.high;
    const nd_int128 gained = rolls * die.high;
    nd_chance explodes;
    nd_chance_init(&explodes, out->precision);
    ndice_status status = nd_event_chance(&explodes, push, roll->operands[0], again);
    if (status == NDICE_OK)
        status = nd_event_chance(out, push, roll,
                                 (nd_window){from - gained, nd_is_finite(event.high)
                                                                ? event.high - gained
                                                                : event.high});
    if (status == NDICE_OK && !nd_chance_is_zero(out))
        status = multiply_by_power(out, &explodes, (uint64_t)rolls, push);
    nd_chance_clear(&explodes);
    return status;
}

/* Adds each term to parts[1] if it falls, and else to parts[0]. */
static void sort_terms(const nd_vertex *parts[2], nd_push *push, const nd_vertex *roll)
{
    const bool falls = nd_hull_of(push, roll).falls;
    if (falls && roll->kind == ND_SUM) {
        for (size_t i = 0; i < roll->operand_count; i++)
            sort_terms(parts, push, roll->operands[i]);
        return;
    }
    const nd_vertex *terms[] = {parts[falls], roll};
    parts[falls] = parts[falls] && parts[falls]->kind == ND_CONSTANT && parts[falls]->constant == 0
                       ? roll
                       : nd_add_sum(push, terms, 2, roll->offset);
}

static ndice_status uncut_chance(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                 nd_window event)
{
    if (push->tally)
        return nd_event_chance(out, push, roll, event);
    nd_push_tally tally = {.budget = {INFINITY, 0}};
    ND_TRY(nd_cost_rule(&tally, nd_event_chance, out->precision, push, roll, event));
    ND_TRY(nd_admit_step(nd_push_progress(push), tally.cost));
    return nd_event_chance(out, push, roll, event);
}

/* The chance is below 2 to this power. */
static int64_t ceiling_of(const nd_chance *chance)
{
    nd_interval bounds;
    nd_interval_init(&bounds);
    nd_chance_to_interval(&bounds, chance);
    const int64_t ceiling = nd_bit_length(bounds.high) + bounds.exponent;
    nd_interval_clear(&bounds);
    return ceiling;
}

/* The cut of the falling part matters only on rolls where the rising part is high enough for the
 * event, and the two are independent. */
static ndice_status rising_and_cut(nd_chance *out, nd_push *push, const nd_vertex *const parts[2],
                                   nd_window event)
{
    const nd_int128 most = nd_hull_of(push, parts[1]).high;
    if (!nd_is_finite(most) || !parts[0]->has_endless || !parts[1]->has_endless)
        return NDICE_ERROR_NO_METHOD;
    ND_TRY(uncut_chance(out, push, parts[0], (nd_window){event.low - most, ND_INFINITE}));
    if (nd_chance_is_zero(out))
        return NDICE_OK;
    const int64_t high_enough = ceiling_of(out);
    for (int64_t bits = (int64_t)out->precision + SPARE_BITS; bits <= MOST_CUT_BITS;) {
        const nd_vertex *terms[] = {parts[0], NULL};
        nd_push_tally *tally = push->tally;
        push->tally = NULL;
        const ndice_status status = nd_cut(&terms[1], push, parts[1], (size_t)bits);
        push->tally = tally;
        ND_TRY(status);
        ND_TRY(uncut_chance(out, push, nd_add_sum(push, terms, 2, parts[0]->offset), event));
        const int64_t wanted = nd_chance_is_positive(out)
                                   ? (int64_t)out->precision + high_enough - ceiling_of(out)
                                   : 2 * bits;
        if (wanted <= bits || tally) {
            nd_chance_blur(out, high_enough - bits);
            return NDICE_OK;
        }
        bits = wanted + SPARE_BITS;
    }
    return NDICE_ERROR_NO_METHOD;
}

ndice_status nd_far_chance(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    if (roll->kind == ND_COMPARISON) {
        const bool is_inside = (event.high >= 1) == (roll->relation != ND_NOT_EQUAL);
        const nd_vertex *terms[] = {roll->operands[0], nd_negate(push, roll->operands[1])};
        event = nd_window_where(roll->relation, 0);
        if (!is_inside && event.low == event.high)
            return NDICE_ERROR_NO_METHOD;
        event = is_inside ? event : nd_window_beside(event, nd_is_finite(event.high));
        roll = nd_add_sum(push, terms, 2, roll->offset);
    }
    if (roll && (!nd_is_finite(event.low) || (nd_is_finite(event.high) && event.high < 0))) {
        roll = nd_negate(push, roll);
        event = (nd_window){-event.high, -event.low};
    }
    if (!roll)
        return NDICE_ERROR_MEMORY;
    const nd_vertex *zero = nd_graph_add_constant(&push->evaluator->graph, 0, roll->offset);
    const nd_vertex *parts[] = {zero, zero};
    sort_terms(parts, push, roll);
    if (!parts[0] || !parts[1])
        return NDICE_ERROR_MEMORY;
    return nd_is_finite(event.low) ? rising_and_cut(out, push, parts, event)
                                   : NDICE_ERROR_NO_METHOD;
}
