/* Looks at the dice of a name, once it is bound to a hand. Time O(faces in the hand) for each. */
#include "dist/pools/hand.h"

#include <inttypes.h>

static bool is_keep(const nd_vertex *dice)
{
    return dice->kind == ND_HAND && dice->hand.kind == ND_HAND_KEPT;
}

const nd_vertex *nd_hand_source(const nd_vertex *dice)
{
    while (is_keep(dice))
        dice = dice->operands[0];
    return dice;
}

ndice_status nd_apply_keeps(nd_places *places, const nd_vertex *dice, nd_evaluator *evaluator)
{
    if (!is_keep(dice))
        return NDICE_OK;
    ND_TRY(nd_apply_keeps(places, dice->operands[0], evaluator));
    int64_t number = 0;
    ND_TRY(nd_fixed_value(&number, dice->operands[1], evaluator));
    const nd_keep_kind kind = dice->hand.keep;
    if (number < 0)
        return ND_FAIL_IN(evaluator, dice->offset, NDICE_ERROR_INPUT,
                          "this would keep or drop a negative number of dice");
    if (number > places->take)
        return ND_FAIL_IN(evaluator, dice->offset, NDICE_ERROR_INPUT,
                          "this would %s %" PRId64 " of only %" PRId64 " dice",
                          kind == ND_KEEP_HIGHEST || kind == ND_KEEP_LOWEST ? "keep" : "drop",
                          number, places->take);
    *places = nd_places_keep(*places, kind, number);
    return NDICE_OK;
}

ndice_status nd_find_hand(nd_hand *hand, const nd_vertex *dice, nd_evaluator *evaluator)
{
    *hand = *evaluator->hands[nd_hand_source(dice)->slot];
    return nd_apply_keeps(&hand->kept, dice, evaluator);
}

nd_hand_binding nd_bind_hand(nd_evaluator *evaluator, size_t slot, const nd_hand *hand)
{
    const nd_hand_binding former = {
        nd_bind(evaluator, (nd_binding){slot, ++evaluator->hands_bound, false, true}),
        evaluator->hands[slot]};
    evaluator->hands[slot] = hand;
    return former;
}

void nd_unbind_hand(nd_evaluator *evaluator, nd_hand_binding former)
{
    (void)nd_bind(evaluator, former.name);
    evaluator->hands[former.name.slot] = former.hand;
}

static ndice_status look_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    nd_hand hand;
    int64_t number = 0;
    ND_TRY(nd_find_hand(&hand, vertex->operands[0], evaluator));
    if (vertex->operand_count > 1)
        ND_TRY(nd_fixed_value(&number, vertex->operands[1], evaluator));
    nd_reading reading = {.kind = vertex->look.kind,
                          .match = nd_matching((nd_condition){vertex->look.relation, number})};
    if (reading.kind == ND_LOOK_RANK) {
        if (number < 1)
            return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_INPUT,
                              "dice are numbered from 1, and this index can be %" PRId64, number);
        if (number > hand.kept.take)
            return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_INPUT,
                              "this would look at die %" PRId64 " of only %" PRId64, number,
                              hand.kept.take);
        hand.kept = (nd_places){hand.kept.skip + number - 1, 1};
        reading.kind = ND_LOOK_TOTAL;
    }
    for (size_t i = 0; i < hand.run_count; i++)
        nd_read_dice(&reading, hand.runs[i].face, nd_places_pass(&hand.kept, hand.runs[i].count));
    *value = (int64_t)reading.value;
    return nd_is_outcome(reading.value) ? NDICE_OK : nd_refuse_outcomes(vertex, evaluator);
}

/* Its numbers depend on a remainder, which may or may not settle them. */
static ndice_status evaluate_look(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    int64_t value = 0;
    ND_TRY(look_value(&value, vertex, evaluator));
    return nd_dist_set_constant(out, value);
}

static nd_bound bound_of_name(size_t slot, const nd_estimator *estimator)
{
    const nd_name_bound *name = nd_name_bound_of(slot, estimator);
    if (name)
        return (nd_bound){.range = name->value.range,
                          .is_partial = name->value.is_partial,
                          .rows = 1,
                          .dice = name->value.dice,
                          .faces = name->value.faces};
    const nd_hand *hand = estimator->evaluator->hands[slot];
    if (!hand || hand->run_count == 0)
        return nd_bound_number(0, 0);
    nd_bound bound = nd_bound_number(hand->runs[hand->run_count - 1].face, hand->runs[0].face);
    bound.dice = (double)hand->kept.take;
    bound.faces = (double)hand->run_count;
    return bound;
}

static double dice_within_limit(nd_range range, nd_int128 end)
{
    return range.overflowed ? (double)NDICE_MAX_OUTCOME
                            : (double)ND_MIN(ND_MAX(end, 0), (nd_int128)NDICE_MAX_OUTCOME);
}

static nd_bound bound_of_group(const nd_vertex *group, nd_estimator *estimator)
{
    const nd_bound die = nd_bound_table(group->operands[0], estimator);
    const nd_bound count = nd_bound_table(group->operands[1], estimator);
    nd_bound hand = {.range = die.range,
                     .is_partial = die.is_partial || count.is_partial,
                     .dice = dice_within_limit(count.range, count.range.high),
                     .faces = die.rows};
    hand.rows = exp2(fmin(nd_log2_choose(hand.dice, fmax(die.rows - 1, 0)), 1000));
    hand.bits = hand.dice * die.bits;
    if (group->hand.kind == ND_HAND_DRAWN) {
        hand.bits = fmin(hand.bits, exp2(die.bits));
        hand.rows = fmin(hand.rows, exp2(hand.bits));
    }
    nd_bound_include(&hand, &die);
    nd_bound_include(&hand, &count);
    return hand;
}

nd_bound nd_bound_hand(const nd_vertex *dice, nd_estimator *estimator)
{
    if (dice->kind == ND_NAME)
        return bound_of_name(dice->slot, estimator);
    if (dice->hand.kind == ND_HAND_ROLLED || dice->hand.kind == ND_HAND_DRAWN)
        return bound_of_group(dice, estimator);
    nd_bound hand = nd_bound_hand(dice->operands[0], estimator);
    if (is_keep(dice)) {
        const nd_bound number = nd_bound_table(dice->operands[1], estimator);
        const double most = dice_within_limit(number.range, number.range.high);
        const double least = number.range.overflowed ? 0 : fmax((double)number.range.low, 0);
        if (dice->hand.keep == ND_DROP_HIGHEST || dice->hand.keep == ND_DROP_LOWEST)
            hand.dice = fmax(hand.dice - least, 0);
        else if (!number.is_partial)
            hand.dice = fmin(hand.dice, most);
        nd_bound_include(&hand, &number);
        return hand;
    }
    for (size_t i = 1; i < dice->operand_count; i++) {
        nd_bound group = nd_bound_hand(dice->operands[i], estimator);
        hand.range = nd_range_either(hand.range, group.range);
        hand.is_partial |= group.is_partial;
        hand.dice = fmin(hand.dice + group.dice, (double)NDICE_MAX_OUTCOME);
        hand.faces = fmin(hand.faces + group.faces, nd_range_span(hand.range) + 1);
        hand.rows = fmin(hand.rows * group.rows,
                         exp2(fmin(nd_log2_choose(hand.dice, fmax(hand.faces - 1, 0)), 1000)));
        hand.bits += group.bits;
        group.cost = group.terms_cost;
        group.cost.bytes += group.held_bytes;
        group.rows = group.faces;
        nd_bound_include(&hand, &group);
    }
    return hand;
}

static nd_bound look_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const nd_bound hand = nd_bound_hand(vertex->operands[0], estimator);
    const nd_look_kind kind = vertex->look.kind;
    const double most = kind == ND_LOOK_STRAIGHT ? fmin(hand.dice, hand.faces) : hand.dice;
    /* Beyond 2^53, the count of the dice may have been rounded down. */
    const nd_range counts = nd_range_between(0, most > 0x1p52 ? (nd_int128)NDICE_MAX_OUTCOME
                                                              : (nd_int128)fmax(ceil(most), 1));
    nd_bound look = {.range = counts, .is_partial = hand.is_partial, .rows = 1};
    if (kind == ND_LOOK_TOTAL || kind == ND_LOOK_RANK)
        look.range = kind == ND_LOOK_RANK ? hand.range : nd_range_copies(hand.range, counts);
    look.terms_cost = hand.terms_cost;
    look.terms_cost.nanoseconds += estimator->visits * (ND_VALUE_NS + fmin(hand.dice, hand.faces));
    look.too_far = hand.too_far;
    look.indexed_terms = hand.indexed_terms;
    if (vertex->operand_count > 1) {
        const nd_bound number = nd_bound_table(vertex->operands[1], estimator);
        nd_bound_include(&look, &number);
    }
    return look;
}

const nd_operation nd_look = {.bound = look_bound, .evaluate = evaluate_look, .value = look_value};

/* Dice that are not yet looked at are no number, so no route can afford their table. */
static nd_bound bound_without_table(const nd_vertex *vertex, nd_estimator *estimator)
{
    (void)estimator;
    return (nd_bound){.range.overflowed = true, .too_far = vertex, .has_operations = true};
}

static ndice_status refuse_table(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    (void)out;
    return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_NO_METHOD,
                      "these dice have no table of their own");
}

const nd_operation nd_hand_of_dice = {.bound = bound_without_table, .evaluate = refuse_table};
