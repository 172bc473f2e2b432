/* Events that condition on one roll, the selector. Its outcomes are halved into stretches until the
 * hulls settle the event on each, so a monotone function of a huge roll takes few steps. */
#include "push/event.h"

ndice_status nd_split(nd_push *push, nd_hull whole, nd_piece_fn take, void *data)
{
    if (nd_hull_is_empty(whole))
        return NDICE_OK;
    ND_TRY(nd_push_steps(push, 1));
    bool is_taken = false;
    ND_TRY(take(&is_taken, push, whole, data));
    if (is_taken)
        return NDICE_OK;
    /* An endless stretch is cut ever farther out, and its far part goes first: if that is never
     * taken, no time is spent on the rest. */
    nd_int128 middle = nd_floor_divide(whole.low + whole.high, 2);
    if (nd_is_finite(whole.low) && !nd_is_finite(whole.high))
        middle = ND_MAX(2 * whole.low, 0) + 8;
    else if (nd_is_finite(whole.high) && !nd_is_finite(whole.low))
        middle = ND_MIN(2 * whole.high, 0) - 8;
    if (!nd_is_outcome(middle) || nd_hull_is_point(whole))
        return NDICE_ERROR_NO_METHOD;
    const nd_window lower = {-ND_INFINITE, middle};
    const nd_hull halves[] = {nd_hull_clip(whole, lower),
                              nd_hull_clip(whole, nd_window_beside(lower, true))};
    const bool upper_first = !nd_is_finite(whole.high);
    ND_TRY(nd_split(push, halves[upper_first], take, data));
    return nd_split(push, halves[!upper_first], take, data);
}

typedef struct {
    nd_chance *sum;
    const nd_vertex *roll;
    const nd_vertex *selector;
    const nd_vertex *other;
    nd_window event;
} mixture;

/* Adds the chance of the selector's outcomes, times that of an event of the branch that they
 * select. With no branch, the event is certain. A branch that is never selected may have errors. */
static ndice_status add_branch(const mixture *mix, nd_push *push, nd_rule *select,
                               nd_window outcomes, const nd_vertex *branch, nd_window event)
{
    nd_chance weight;
    nd_chance chance;
    nd_chance_init(&weight, mix->sum->precision);
    nd_chance_init(&chance, mix->sum->precision);
    ndice_status status = select(&weight, push, mix->selector, outcomes);
    if (status == NDICE_OK && branch && !nd_chance_is_zero(&weight)) {
        status = nd_chance_is_positive(&weight) || !nd_hull_of(push, branch).may_fail
                     ? nd_event_chance(&chance, push, branch, event)
                     : NDICE_ERROR_NO_METHOD;
        if (status == NDICE_OK)
            status = nd_chance_multiply(&weight, &chance, nd_push_progress(push));
    }
    if (status == NDICE_OK)
        status = nd_chance_add(mix->sum, &weight, nd_push_progress(push));
    nd_chance_clear(&weight);
    nd_chance_clear(&chance);
    return status;
}

/* Takes a piece of the selector if the hull of the results lies on one side of the event's edge. */
static ndice_status take_if_settled(bool *is_taken, const mixture *mix, nd_push *push,
                                    nd_hull piece, nd_hull results)
{
    const bool is_inside = results.low >= mix->event.low && results.high <= mix->event.high;
    *is_taken = is_inside || nd_hull_is_empty(nd_hull_clip(results, mix->event));
    return is_inside ? add_branch(mix, push, nd_event_chance, (nd_window){piece.low, piece.high},
                                  NULL, mix->event)
                     : NDICE_OK;
}

/* The least x for which x + c, x * c or x // c is at least this, where c > 0 unless it is added. */
static nd_int128 first_reaching(nd_kind kind, nd_int128 c, nd_int128 result)
{
    if (kind == ND_SUM)
        return result - c;
    return kind == ND_QUOTIENT ? ND_MAX(ND_MIN(result * c, ND_FARTHEST), -ND_FARTHEST)
                               : -nd_floor_divide(-result, c);
}

/* The x that the operation with c takes into the event. For a negative c, x * c = (-x) * (-c), and
 * likewise for the quotient. */
static nd_window preimage(nd_kind kind, nd_int128 c, nd_window event)
{
    if (kind != ND_SUM && c < 0) {
        const nd_window opposite = preimage(kind, -c, event);
        return (nd_window){-opposite.high, -opposite.low};
    }
    return (nd_window){nd_is_finite(event.low) ? first_reaching(kind, c, event.low) : event.low,
                       nd_is_finite(event.high) ? first_reaching(kind, c, event.high + 1) - 1
                                                : event.high};
}

static ndice_status take_operand(bool *is_taken, nd_push *push, nd_hull piece, void *data)
{
    const mixture *mix = data;
    const nd_kind kind = mix->roll->kind;
    const nd_hull other = nd_hull_of(push, mix->other);
    if (kind == ND_QUOTIENT && piece.low <= 0 && piece.high >= 0) {
        *is_taken = piece.low == piece.high;
        return NDICE_OK;
    }
    ND_TRY(take_if_settled(is_taken, mix, push, piece,
                           kind == ND_SUM        ? nd_hull_plus(other, piece)
                           : kind == ND_QUOTIENT ? nd_hull_quotient(other, piece)
                                                 : nd_hull_times(other, piece)));
    if (*is_taken || !nd_hull_is_point(piece))
        return NDICE_OK;
    *is_taken = true;
    return add_branch(mix, push, nd_event_chance, (nd_window){piece.low, piece.low}, mix->other,
                      preimage(kind, piece.low, mix->event));
}

ndice_status nd_arithmetic_rule(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                nd_window event)
{
    const nd_hull left = nd_hull_of(push, roll->operands[0]);
    const nd_hull right = nd_hull_of(push, roll->operands[1]);
    const bool selects_right =
        roll->kind == ND_QUOTIENT || right.high - right.low <= left.high - left.low;
    mixture mix = {out, roll, roll->operands[selects_right], roll->operands[!selects_right], event};
    nd_chance_set_certain(out, false);
    return nd_split(push, selects_right ? right : left, take_operand, &mix);
}

ndice_status nd_if_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    const mixture mix = {out, roll, roll->operands[0], NULL, event};
    const nd_window zero = {0, 0};
    nd_chance_set_certain(out, false);
    ND_TRY(add_branch(&mix, push, nd_event_chance_against, zero, roll->operands[1], event));
    return add_branch(&mix, push, nd_event_chance, zero, roll->operands[2], event);
}

static ndice_status take_values(bool *is_taken, nd_push *push, nd_hull piece, void *data)
{
    const mixture *mix = data;
    const size_t slot = mix->roll->slot;
    ND_TRY(
        take_if_settled(is_taken, mix, push, piece, nd_hull_given(push, mix->other, slot, piece)));
    if (*is_taken)
        return NDICE_OK;
    const nd_vertex *body = nd_specialise(push, mix->other, slot, piece);
    if (!body)
        return NDICE_ERROR_MEMORY;
    *is_taken = nd_is_closed(body);
    return *is_taken ? add_branch(mix, push, nd_event_chance, (nd_window){piece.low, piece.high},
                                  body, mix->event)
                     : NDICE_OK;
}

ndice_status nd_let_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    mixture mix = {out, roll, roll->operands[0], roll->operands[1], event};
    nd_chance_set_certain(out, false);
    return nd_split(push, nd_hull_of(push, mix.selector), take_values, &mix);
}
