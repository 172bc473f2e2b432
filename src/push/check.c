/* Finds a roll's errors without its table. An error that does occur is then met by the evaluator,
 * on a small roll in the same place, so the messages stand once. */
#include "dist/operations/hypergeom.h"
#include "push/draw.h"
#include "push/event.h"
#include "push/loop.h"

enum {
    MAX_PIECES = 1 << 14 /* of one let's values */
};

static const double MAX_SILENT_NS = 1e7;

static ndice_status can_happen(bool *can, nd_rule *rule, nd_push *push, const nd_vertex *roll,
                               nd_window event)
{
    ndice_status status = NDICE_OK;
    bool is_known = false;
    const size_t precisions[] = {64, ND_UNROUNDED};
    for (size_t i = 0; status == NDICE_OK && !is_known && i < ND_LENGTH(precisions); i++) {
        nd_chance chance;
        nd_chance_init(&chance, precisions[i]);
        status = rule(&chance, push, roll, event);
        *can = nd_chance_is_positive(&chance);
        is_known = *can || chance.is_exact;
        nd_chance_clear(&chance);
    }
    return status;
}

static ndice_status evaluate(nd_push *push, const nd_vertex *roll)
{
    const ndice_dist *table = NULL;
    if (!roll)
        return NDICE_ERROR_MEMORY;
    const nd_int128 lowest = nd_hull_of(push, roll).low;
    return nd_table_of(&table, push, roll, nd_is_finite(lowest) ? lowest : 0);
}

static ndice_status check_quotient(nd_push *push, const nd_vertex *roll)
{
    bool can_be_zero = false;
    ND_TRY(can_happen(&can_be_zero, nd_push_chance, push, roll->operands[1], (nd_window){0, 0}));
    const nd_vertex *zero = nd_graph_add_constant(&push->evaluator->graph, 0, roll->offset);
    return can_be_zero
               ? evaluate(push, nd_graph_add_binary(&push->evaluator->graph, *roll, zero, zero))
               : NDICE_OK;
}

static ndice_status check_arms(nd_push *push, const nd_vertex *roll)
{
    for (size_t arm = 1; arm <= 2; arm++) {
        bool is_reached = false;
        if (nd_hull_of(push, roll->operands[arm]).may_fail)
            ND_TRY(can_happen(&is_reached, arm == 1 ? nd_push_chance_against : nd_push_chance, push,
                              roll->operands[0], (nd_window){0, 0}));
        if (is_reached)
            ND_TRY(nd_check_roll(push, roll->operands[arm]));
    }
    return NDICE_OK;
}

typedef struct {
    const nd_vertex *let;
    size_t pieces;
} let_check;

static ndice_status check_values(bool *is_taken, nd_push *push, nd_hull piece, void *data)
{
    let_check *check = data;
    const nd_vertex *let = check->let;
    if (++check->pieces > MAX_PIECES)
        return NDICE_ERROR_NO_METHOD;
    *is_taken = !nd_hull_given(push, let->operands[1], let->slot, piece).may_fail;
    const nd_vertex *body =
        *is_taken ? NULL : nd_specialise(push, let->operands[1], let->slot, piece);
    if (!body || !nd_is_closed(body))
        return body || *is_taken ? NDICE_OK : NDICE_ERROR_MEMORY;
    *is_taken = true;
    bool is_reached = false;
    ND_TRY(can_happen(&is_reached, nd_push_chance, push, let->operands[0],
                      (nd_window){piece.low, piece.high}));
    return is_reached ? nd_check_roll(push, body) : NDICE_OK;
}

/* Some face must match, and unless the rolls are limited, some face must not. */
static ndice_status check_modifier(nd_push *push, const nd_vertex *roll)
{
    const nd_vertex *die = roll->operands[0];
    const nd_window again = nd_rolls_again_on(push, roll);
    bool matches = false;
    bool ends = roll->kind == ND_CAPPED || (roll->kind == ND_REROLL && roll->reroll.once);
    if (again.low < ND_INFINITE)
        ND_TRY(can_happen(&matches, nd_push_chance, push, die, again));
    if (matches && !ends)
        ND_TRY(can_happen(&ends, nd_push_chance_against, push, die, again));
    const bool has_count = roll->kind != ND_ENDLESS ||
                           nd_hull_of(push, roll->operands[1]).low >= roll->explosion.is_nbinom;
    return matches && ends && has_count ? NDICE_OK : evaluate(push, roll);
}

static ndice_status check_counts(nd_push *push, const nd_vertex *roll)
{
    nd_int128 dice = 0;
    bool is_valid = true;
    for (size_t i = 1; i < roll->operand_count; i += 2) {
        is_valid &= nd_hull_of(push, roll->operands[i]).low >= 0;
        dice += nd_hull_of(push, roll->operands[i]).low;
    }
    uint64_t dropped[2];
    is_valid = is_valid && nd_is_outcome(dice) &&
               (roll->kind == ND_COPIES || nd_dropped(dropped, roll->keep.steps, (uint64_t)dice));
    return is_valid ? NDICE_OK : evaluate(push, roll);
}

/* Only the walk finds a missing die. A dear one is not taken for an estimate, which has no progress
 * and cannot be cancelled. */
static ndice_status check_hands(nd_push *push, const nd_vertex *let)
{
    nd_progress *progress = nd_push_progress(push);
    if (progress->is_silent && !let->has_endless &&
        !(nd_table_cost(push, let, ND_INFINITE).nanoseconds < MAX_SILENT_NS))
        return ND_FAIL(progress->ctx, NDICE_ERROR_LIMIT, "these dice are too many to estimate");
    return evaluate(push, let);
}

static ndice_status check_kind(nd_push *push, const nd_vertex *roll)
{
    const nd_kind kind = roll->kind;
    if (kind == ND_POOL_LET)
        return check_hands(push, roll);
    if (nd_is_loop(roll))
        return nd_check_loop(push, roll);
    const bool is_mixture = kind == ND_IF || kind == ND_LET;
    const size_t always_rolled = is_mixture ? 1 : nd_is_indexed(roll) ? 2 : roll->operand_count;
    for (size_t i = 0; i < always_rolled; i++)
        if (!nd_is_unrolled(roll, i))
            ND_TRY(nd_check_roll(push, roll->operands[i]));
    switch (kind) {
    case ND_DISCARD:
    case ND_SIDES:
    case ND_FACES:
        return evaluate(push, roll);
    case ND_HYPERGEOM:
        return nd_urn_of(&(nd_urn){0}, roll, push->evaluator);
    case ND_DRAW:
        return nd_total_of_draw(NULL, push, roll);
    case ND_COPIES:
    case ND_KEEP:
        return check_counts(push, roll);
    case ND_INDEXED:
    case ND_INDEXED_MAX:
    case ND_INDEXED_MIN:
    case ND_DEFERRED: {
        const nd_vertex *plain = nd_expand(push, roll);
        return plain ? nd_check_roll(push, plain) : evaluate(push, roll);
    }
    case ND_QUOTIENT:
    case ND_MODULO:
        return check_quotient(push, roll);
    case ND_IF:
        return check_arms(push, roll);
    case ND_LET:
        return nd_split(push, nd_hull_of(push, roll->operands[0]), check_values,
                        &(let_check){roll, 0});
    case ND_REROLL:
    case ND_CAPPED:
    case ND_ENDLESS:
        return check_modifier(push, roll);
    case ND_CONSTANT:
    case ND_NAME:
    case ND_DIE:
    case ND_SUM:
    case ND_MULTIPLE:
    case ND_PRODUCT:
    case ND_COMPARISON:
    case ND_GREATEST:
    case ND_LEAST:
    case ND_ABS:
    case ND_TUPLE:
    case ND_LAST_STATE:
    case ND_STEPS:
    case ND_PART:
    case ND_POOL_LET:
    case ND_HAND:
    case ND_LOOK:
        break;
    }
    return NDICE_OK;
}

ndice_status nd_check_roll(nd_push *push, const nd_vertex *roll)
{
    nd_facts *facts = roll ? nd_facts_of(push, roll) : NULL;
    if (!facts)
        return NDICE_ERROR_MEMORY;
    if (facts->is_checked || !nd_hull_of(push, roll).may_fail)
        return NDICE_OK;
    ndice_status status = check_kind(push, roll);
    if (status == NDICE_ERROR_NO_METHOD)
        status = roll->has_endless && roll->kind != ND_POOL_LET
                     ? ND_FAIL_PUSH(push, roll, "an endless roll that may divide by 0 or lack dice")
                     : evaluate(push, roll);
    facts->is_checked = status == NDICE_OK;
    return status;
}
