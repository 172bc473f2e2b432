/* Forecasts the states of a walk: the ways to have dice left, times the ways in which the placed
 * dice can have changed the body, and at most the sorted rolls. */
#include "dist/pools/estimate.h"

#include "dist/mixture.h"
#include "dist/pools/pattern.h"

/* With its term, its key and its trail, in two layers with room to grow. */
static const double STATE_BYTES = 500;

static const double STEP_NS = 500;
static const double NARROW_ROWS = 1e5;
static const double FEW_ROLLS = 1e6;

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

enum {
    MOST_CUTS = 16
};

/* The pools of a walk, together. */
typedef struct {
    nd_names names; /* that hold their dice */
    double dice;    /* of the largest */
    double faces;
    nd_range range;

    /* What the body's looks show. */
    double depths[2]; /* the most dice that any reads, from the highest and from the lowest */
    double last;      /* the variety of a rank, which settles the body if it is read last */
    int64_t cuts[MOST_CUTS]; /* faces that a count tells from the one below */
    size_t cut_count;        /* MOST_CUTS if any face may be told from any other */
} survey;

/* The places of a vertex of dice, or more. */
static nd_places places_of(const nd_vertex *dice, int64_t all)
{
    if (dice->kind != ND_HAND || dice->hand.kind != ND_HAND_KEPT)
        return (nd_places){0, all};
    const nd_places before = places_of(dice->operands[0], all);
    const nd_vertex *number = dice->operands[1];
    return number->kind == ND_CONSTANT && number->constant >= 0 && number->constant <= before.take
               ? nd_places_keep(before, dice->hand.keep, number->constant)
               : before;
}

static void add_cut(survey *pools, int64_t face)
{
    bool is_new = face > pools->range.low && face <= pools->range.high;
    for (size_t i = 0; i < pools->cut_count; i++)
        is_new &= pools->cuts[i] != face;
    if (is_new && pools->cut_count < MOST_CUTS)
        pools->cuts[pools->cut_count++] = face;
}

static double variety_of_look(const nd_vertex *look, survey *pools)
{
    const nd_look_kind kind = look->look.kind;
    const nd_vertex *number = look->operands[look->operand_count - 1];
    const bool is_written = number->kind == ND_CONSTANT;
    nd_places places = places_of(look->operands[0], (int64_t)pools->dice);
    if (kind == ND_LOOK_RANK && is_written && number->constant >= 1)
        places = (nd_places){ND_MIN(number->constant, places.take) - 1, 1};
    const double dice = (double)places.take;
    pools->depths[0] = fmax(pools->depths[0], (double)places.skip + dice);
    pools->depths[1] = fmax(pools->depths[1], pools->dice - (double)places.skip);
    if (kind == ND_LOOK_COUNT && is_written) {
        if (look->look.relation != ND_AT_MOST)
            add_cut(pools, number->constant);
        if (look->look.relation != ND_AT_LEAST)
            add_cut(pools, number->constant + 1);
    } else {
        pools->cut_count = MOST_CUTS;
    }
    const double span = pools->range.overflowed ? 0 : nd_range_span(pools->range);
    if (kind == ND_LOOK_RANK)
        return pools->last = fmin(span + 1, pools->faces);
    if (kind == ND_LOOK_TOTAL)
        return fmin(dice * span + 1,
                    exp2(fmin(nd_log2_choose(dice, fmax(pools->faces - 1, 0)), 1000)));
    const double longest = fmin(dice, pools->faces);
    return kind == ND_LOOK_STRAIGHT ? longest * longest / 4 + 1 : dice + 1;
}

/* A comparison of one die, or of the count of one face with a number. */
static bool settles_at_once(const nd_vertex *comparison, const survey *pools)
{
    const nd_vertex *left = comparison->operands[0];
    return left->kind == ND_LOOK &&
           (left->look.kind == ND_LOOK_RANK ||
            (left->look.kind == ND_LOOK_COUNT && left->look.relation == ND_EQUAL &&
             !nd_names_meet(&comparison->operands[1]->free_names, &pools->names)));
}

/* About how many different terms a vertex leaves. Parts of a sum or of a maximum merge, so theirs
 * add. Those of other functions multiply, but a comparison or a condition mostly settles. */
static double variety_of(const nd_vertex *vertex, survey *pools)
{
    const nd_kind kind = vertex->kind;
    if (!nd_names_meet(&vertex->free_names, &pools->names))
        return 1;
    const double last = pools->last;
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
    if (kind == ND_COMPARISON || kind == ND_INDEXED || kind == ND_SUM)
        pools->last = kind == ND_SUM && sum == product ? pools->last : last;
    if (kind == ND_COMPARISON)
        return settles_at_once(vertex, pools) ? 2 : sum;
    if (kind == ND_INDEXED)
        return fmin(pools->dice, sum > 2 ? pools->faces : INFINITY) * (sum - 1) + 1;
    return kind == ND_SUM || kind == ND_GREATEST || kind == ND_LEAST || kind == ND_IF ? sum
                                                                                      : product;
}

static double groups_of(const nd_vertex *source)
{
    return source->hand.kind == ND_HAND_JOINED ? (double)source->operand_count : 1;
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
    survey pools = {.range = bounds->names[0].value.range, .last = 1};
    for (size_t i = 0; i < bounds->count; i++) {
        const nd_bound *hand = &bounds->names[i].value;
        nd_names_set(&pools.names, bounds->names[i].slot, true);
        pools.dice = fmax(pools.dice, hand->dice);
        pools.faces = fmax(pools.faces, hand->faces);
        pools.range = nd_range_either(pools.range, hand->range);
    }
    const double variety = variety_of(body, &pools);
    const bool only_counts = pools.cut_count < MOST_CUTS;
    const double faces = only_counts ? fmin((double)pools.cut_count + 1, pools.faces) : pools.faces;
    double left = 1;
    double moves = 0;
    double sorted_bits = 0;
    for (size_t i = 0; i < bounds->count; i++) {
        const double groups = groups_of(bounds->sources[i]);
        const double kept = bounds->names[i].value.dice;
        const double depth = fmin(fmin(pools.depths[0], pools.depths[1]), kept);
        left *=
            fmin(pow(bounds->dice[i] / groups + 1, groups), exp2(nd_log2_choose(depth, groups)));
        moves += groups * faces * (fmin(depth, bounds->dice[i] / groups) / 3 + 1);
        sorted_bits += groups * nd_log2_choose(bounds->dice[i] / groups, fmax(faces - 1, 0));
    }
    const double sorted = fmin(exp2(fmin(sorted_bits, 1000)), rolls->rows);
    const double classes = fmin(variety, sorted);
    const double states = fmin(left * fmax(classes / pools.last / 2, 1), sorted);
    const double limbs = nd_limbs_for(rolls->bits / 2);
    /* A sorted roll that is merged with none takes a few moves, and one for each face skipped. */
    moves = fmin(moves * states, sorted * (4 + faces / (pools.dice + 1)));
    *cost = (nd_cost){moves * (2 * ND_MOVE_NS + nd_product_ns(limbs, limbs / 2)) + faces * STEP_NS,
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
    pool_bounds pools = {.count = nd_pools_walked_together(let)};
    nd_bound rolls = {.rows = 1};
    const nd_vertex *body = let;
    for (size_t i = 0; i < pools.count; i++, body = body->operands[1]) {
        nd_bound hand = nd_bound_hand(body->operands[0], estimator);
        pools.dice[i] = all_dice(body->operands[0], &hand, estimator);
        pools.sources[i] = nd_hand_source(body->operands[0]);
        pools.names[i] = (nd_name_bound){.slot = body->slot,
                                         .value = hand,
                                         .is_rolled = true,
                                         .outer = i > 0 ? &pools.names[i - 1] : estimator->names};
        rolls.rows = fmin(rolls.rows * hand.rows, 0x1p1000);
        rolls.bits += hand.bits;
        hand.cost = nd_cost_plus(hand.terms_cost, (nd_cost){0, hand.held_bytes});
        hand.rows = 0;
        nd_bound_include(&rolls, &hand);
    }
    nd_cost walking;
    double classes = forecast(&walking, &pools, &rolls, body);
    const nd_vertex *pattern = nd_sole_pattern(let);
    if (pattern) {
        const nd_bound *hand = &pools.names[0].value;
        walking = nd_pattern_cost(pattern, hand->dice, hand->faces, hand->bits);
        classes = fmin(classes, hand->dice + 1);
    }
    estimator->has_walk |= !pattern;
    const double visits = estimator->visits;
    for (size_t i = 0; i < pools.count; i++)
        pools.names[i].values = visits * classes;
    estimator->names = &pools.names[pools.count - 1];
    estimator->visits *= classes;
    const nd_bound branch = nd_bound_table(body, estimator);
    estimator->names = pools.names[0].outer;
    estimator->visits = visits;

    rolls.cost = nd_cost_plus(rolls.terms_cost, (nd_cost){visits * walking.nanoseconds, 0});
    /* A narrow range or a small pool bounds the rows better than a forecast does. */
    const double outcomes = branch.range.overflowed ? INFINITY : nd_range_span(branch.range) + 1;
    const double branches = outcomes <= NARROW_ROWS || rolls.rows <= FEW_ROLLS ||
                                    (estimator->is_for_ceiling && !pattern)
                                ? fmax(classes, fmin(outcomes, rolls.rows))
                                : classes;
    rolls.rows = 0;
    nd_bound result = nd_bound_mixture(&rolls, &branch, branches, estimator);
    result.terms_cost.bytes += walking.bytes;
    return result;
}
