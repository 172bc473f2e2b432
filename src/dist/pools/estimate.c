/* Forecasts the states of a walk: the ways to have dice left, times the ways in which the placed
 * dice can have changed the body, and at most the sorted rolls. */
#include "dist/pools/estimate.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dist/mixture.h"
#include "dist/pools/walk.h"

/* With its term, its key and its trail, in two layers with room to grow. */
static const double STATE_BYTES = 500;

size_t nd_pools_walked_together(const nd_vertex *let)
{
    nd_names pools = {0};
    size_t count = 0;
    do {
        nd_names_set(&pools, let->slot, true);
        let = let->operands[1];
    } while (++count < ND_MOST_POOLS && let->kind == ND_POOL_LET && let->operands[0]->has_dice &&
             !nd_names_meet(&let->operands[0]->free_names, &pools));
    return count;
}

/* The pools of a walk, together. */
typedef struct {
    nd_names names; /* that hold their dice */
    double dice;    /* of the largest */
    double faces;
    double span;
    double depth; /* the most dice that any look reads from one end */
} survey;

/* The dice that a vertex of dice holds, and how far from the nearer end they reach. */
static double dice_in(double *depth, const nd_vertex *dice, double all)
{
    *depth = all;
    if (dice->kind != ND_HAND || dice->hand.kind != ND_HAND_KEPT)
        return all;
    const double before = dice_in(depth, dice->operands[0], all);
    if (dice->operands[1]->kind != ND_CONSTANT)
        return before;
    const double number = fmin(fmax((double)dice->operands[1]->constant, 0), before);
    const bool keeps = dice->hand.keep == ND_KEEP_HIGHEST || dice->hand.keep == ND_KEEP_LOWEST;
    *depth = keeps && before == all ? number : *depth;
    return keeps ? number : before - number;
}

static double variety_of_look(const nd_vertex *look, survey *pools)
{
    double depth = 0;
    const double dice = dice_in(&depth, look->operands[0], pools->dice);
    const nd_vertex *rank = look->look.kind == ND_LOOK_RANK ? look->operands[1] : NULL;
    if (rank && rank->kind == ND_CONSTANT)
        depth = fmin((double)rank->constant, pools->dice + 1 - (double)rank->constant);
    pools->depth = fmax(pools->depth, depth);
    if (rank || look->look.kind == ND_LOOK_TOTAL)
        return (rank ? 1 : dice) * pools->span + 1;
    const double longest = fmin(dice, pools->faces);
    return look->look.kind == ND_LOOK_STRAIGHT ? longest * longest / 4 + 1 : dice + 1;
}

/* About how many different terms a vertex leaves. Parts of a sum or of a maximum merge, so theirs
 * add. Those of other functions multiply, but a comparison or a condition mostly settles. */
static double variety_of(const nd_vertex *vertex, survey *pools)
{
    const nd_kind kind = vertex->kind;
    if (!nd_names_meet(&vertex->free_names, &pools->names))
        return 1;
    double sum = 1;
    double product = 1;
    for (size_t i = 0; i < vertex->operand_count; i++) {
        const bool renames = kind == ND_POOL_LET && i == 1 && !vertex->operands[0]->has_dice &&
                             nd_names_meet(&vertex->operands[0]->free_names, &pools->names);
        if (renames)
            nd_names_set(&pools->names, vertex->slot, true);
        const double one = variety_of(vertex->operands[i], pools);
        if (renames)
            nd_names_set(&pools->names, vertex->slot, false);
        sum += one - 1;
        product *= one;
    }
    if (kind == ND_LOOK)
        return product * variety_of_look(vertex, pools);
    if (kind == ND_COMPARISON)
        return vertex->operands[0]->kind == ND_LOOK &&
                       vertex->operands[0]->look.kind == ND_LOOK_RANK
                   ? 2
                   : sum;
    if (kind == ND_INDEXED)
        return fmin(pools->dice, sum > 2 ? pools->faces : INFINITY) * (sum - 1) + 1;
    return kind == ND_SUM || kind == ND_GREATEST || kind == ND_LEAST || kind == ND_IF ? sum
                                                                                      : product;
}

/* The ways for a pool to have dice left in its groups, once at most `depth` are placed. */
static double ways_to_be_left(const nd_vertex *source, double dice, double depth)
{
    const double groups = source->hand.kind == ND_HAND_JOINED ? (double)source->operand_count : 1;
    return fmin(pow(dice / groups + 1, groups), exp2(nd_log2_choose(depth, groups)));
}

typedef struct {
    nd_name_bound names[ND_MOST_POOLS];
    double dice[ND_MOST_POOLS]; /* before the keeps and drops */
    const nd_vertex *sources[ND_MOST_POOLS];
    size_t count;
} pool_bounds;

static double all_dice(const nd_vertex *dice, const nd_bound *kept, nd_estimator *estimator)
{
    const nd_vertex *source = nd_hand_source(dice);
    if (source == dice)
        return kept->dice;
    /* The dice of the groups are not bounded again, since they may hold pools themselves. */
    double count = 0;
    const bool is_joined = source->hand.kind == ND_HAND_JOINED;
    for (size_t i = 0; i < (is_joined ? source->operand_count : 1); i++) {
        const nd_vertex *group = is_joined ? source->operands[i] : source;
        count += fmax((double)nd_bound_table(group->operands[1], estimator).range.high, 0);
    }
    return count;
}

/* Returns the number of classes. */
static double forecast(nd_cost *cost, const pool_bounds *bounds, const nd_bound *rolls,
                       const nd_vertex *body)
{
    survey pools = {0};
    for (size_t i = 0; i < bounds->count; i++) {
        const nd_bound *hand = &bounds->names[i].value;
        nd_names_set(&pools.names, bounds->names[i].slot, true);
        pools.dice = fmax(pools.dice, hand->dice);
        pools.faces = fmax(pools.faces, hand->faces);
        pools.span = fmax(pools.span, hand->range.overflowed ? 0 : nd_range_span(hand->range));
    }
    const double classes = fmin(variety_of(body, &pools), rolls->rows);
    double left = 1;
    double moves = 0;
    for (size_t i = 0; i < bounds->count; i++) {
        const nd_bound *hand = &bounds->names[i].value;
        const double depth = fmin(fmax(pools.depth, 0), hand->dice);
        left *= ways_to_be_left(bounds->sources[i], bounds->dice[i], depth);
        moves += hand->faces * (depth / 3 + 1);
    }
    const double states = fmin(left * classes / 2 + 1, rolls->rows);
    const double limbs = nd_limbs_for(rolls->bits / 2);
    /* A sorted roll that is merged with none takes a few moves, and one for each face skipped. */
    moves = fmin(moves * states, rolls->rows * (4 + pools.faces / (pools.dice + 1)));
    *cost = (nd_cost){moves * (ND_MOVE_NS + nd_product_ns(limbs, limbs / 2)),
                      states * (STATE_BYTES + 2 * nd_integer_bytes(rolls->bits))};
    return classes;
}

static nd_bound bound_of_renaming(const nd_vertex *let, nd_estimator *estimator)
{
    nd_name_bound name = {.slot = let->slot,
                          .value = nd_bound_hand(let->operands[0], estimator),
                          .values = estimator->visits,
                          .is_rolled = true,
                          .outer = estimator->names};
    estimator->names = &name;
    const nd_bound body = nd_bound_table(let->operands[1], estimator);
    estimator->names = name.outer;
    name.value.cost = name.value.terms_cost;
    return nd_bound_mixture(&name.value, &body, 1, estimator);
}

nd_bound nd_bound_pool_let(const nd_vertex *let, nd_estimator *estimator)
{
    if (!let->operands[0]->has_dice)
        return bound_of_renaming(let, estimator);
    pool_bounds *pools = nd_allocate(1, sizeof *pools);
    if (!pools)
        return (nd_bound){.range.overflowed = true, .rows = 1, .has_operations = true};
    pools->count = nd_pools_walked_together(let);
    nd_bound rolls = {.rows = 1};
    const nd_vertex *body = let;
    for (size_t i = 0; i < pools->count; i++, body = body->operands[1]) {
        nd_bound hand = nd_bound_hand(body->operands[0], estimator);
        pools->dice[i] = all_dice(body->operands[0], &hand, estimator);
        pools->sources[i] = nd_hand_source(body->operands[0]);
        pools->names[i] = (nd_name_bound){.slot = body->slot,
                                          .value = hand,
                                          .is_rolled = true,
                                          .outer = i > 0 ? &pools->names[i - 1] : estimator->names};
        rolls.rows = fmin(rolls.rows * hand.rows, 0x1p1000);
        rolls.bits += hand.bits;
        hand.cost = nd_cost_plus(hand.terms_cost, (nd_cost){0, hand.held_bytes});
        hand.rows = 0;
        nd_bound_include(&rolls, &hand);
    }
    nd_cost walking;
    const double classes = forecast(&walking, pools, &rolls, body);
    const double visits = estimator->visits;
    for (size_t i = 0; i < pools->count; i++)
        pools->names[i].values = visits * classes;
    estimator->names = &pools->names[pools->count - 1];
    estimator->visits *= classes;
    const nd_bound branch = nd_bound_table(body, estimator);
    estimator->names = pools->names[0].outer;
    estimator->visits = visits;
    free(pools);

    rolls.cost = nd_cost_plus(rolls.terms_cost, (nd_cost){visits * walking.nanoseconds, 0});
    rolls.rows = 0;
    nd_bound result = nd_bound_mixture(&rolls, &branch, classes, estimator);
    result.terms_cost.bytes += walking.bytes;
    return result;
}
