/* The shapes of rerolls, explosions and pools. */
#include "dist/shape_nodes.h"

#include <math.h>

#include "poly/explosion.h"
#include "poly/keep.h"
#include "poly/multiply.h"

enum {
    MAX_MERGED_GROUPS = 32
};

nd_shape nd_shape_of_reroll(const nd_node *node, nd_scope *scope)
{
    const nd_shape die = nd_shape_of_part(node->child, scope);
    nd_shape result = {
        .range = die.range, .rows = die.rows, .bits = (node->reroll.once ? 2 : 1) * die.bits};
    nd_shape_include_table(&result, &die, 1);
    return nd_shape_as_one_die(result, nd_sweep_cost(die.rows, result.bits));
}

nd_shape nd_shape_of_explosion(const nd_node *node, nd_range count, bool counted, nd_scope *scope)
{
    const nd_shape die = nd_shape_of_part(node->child, scope);
    const nd_binding match =
        node->explode.on_highest ? (nd_binding){0} : nd_matching(node->explode.condition);
    const nd_range faces = node->explode.on_highest
                               ? nd_range_between(die.range.high, die.range.high)
                               : nd_range_between(ND_MAX(match.low, die.range.low),
                                                  ND_MIN(match.high, die.range.high));
    const double exploding = counted ? 1 : fmin(nd_range_span(faces) + 1, die.rows);
    const nd_int128 least = counted ? 1 : ND_MAX(faces.low, 1);
    const bool endless = nd_is_endless_die(node);
    const nd_int128 levels = endless ? (scope->reach + least - 1) / least : node->explode.cap;
    const nd_shape stops = nd_shape_copies(die, count);
    nd_shape result = {.has_endless = endless,
                       .is_unbounded = endless,
                       .bits = stops.bits + (double)levels * die.bits};
    nd_shape_include_table(&result, &stops, 1);
    result.range = endless ? nd_range_plus(counted ? nd_range_between(0, count.high) : stops.range,
                                           nd_range_between(0, scope->reach + least))
                           : nd_range_copies(die.range, nd_range_between(1, levels + 1));
    const double series_rows =
        exploding > 1 ? (double)levels * (double)faces.high : (double)levels + 1;
    result.rows = series_rows * stops.rows;
    nd_shape_cap_rows(&result);
    const nd_extent series = {fmin(series_rows, result.rows), nd_range_span(result.range),
                              (double)levels * die.bits};
    return nd_shape_as_one_die(
        result, nd_cost_plus(nd_explosion_cost(exploding, (double)levels, series.rows, series.bits),
                             nd_multiply_cost(series, nd_shape_extent(&stops), result.rows)));
}

/* An ND_NODE_COPIES, with its number's values in `count`; if `counted`, the dice that match. */
static nd_shape group_sum(const nd_node *die, nd_range count, bool counted, nd_scope *scope)
{
    if (nd_explodes_together(die, counted))
        return nd_shape_of_explosion(die, count, counted, scope);
    const nd_shape one = nd_shape_of_part(die, scope);
    if (!counted)
        return nd_shape_copies(one, count);
    nd_shape score = {.range = nd_range_between(0, 1), .rows = 2, .bits = one.bits};
    nd_shape_include_table(&score, &one, 1);
    score.is_unbounded = false;
    return nd_shape_copies(nd_shape_as_one_die(score, nd_sweep_cost(one.rows, one.bits)), count);
}

typedef struct {
    int64_t sides; /* of a plain fair die, or 0 */
    double dice;
} group_size;

/* Adds a group to the pool's size. Plain dice of the same sides are one group. */
static void add_group(nd_pool_size *size, group_size *seen, const nd_node *die, double dice)
{
    const int64_t sides =
        die->kind == ND_NODE_DICE && !die->dice.faces && die->dice.count == 1 ? die->dice.sides : 0;
    size->dice += dice;
    for (size_t i = 0; sides != 0 && i < MAX_MERGED_GROUPS; i++) {
        if (seen[i].sides != sides && seen[i].sides != 0)
            continue;
        size->groups += seen[i].sides == 0 ? 1 : 0;
        size->states *= (seen[i].dice + dice + 1) / (seen[i].dice + 1);
        seen[i] = (group_size){sides, seen[i].dice + dice};
        return;
    }
    size->groups++;
    size->states *= dice + 1;
}

/* A rolled number of dice is paid for once, by the mixture, and not again in each branch. */
static void include_count(nd_shape *whole, const nd_shape *count, const nd_node *group)
{
    if (!group->child->has_dice)
        nd_shape_include_table(whole, count, 1);
}

/* Also gives the last group's number of dice. */
static nd_shape kept_sum(nd_shape *count, const nd_node *node, nd_scope *scope)
{
    nd_shape result = {0};
    nd_pool_size size = {.states = 1, .counts_matches = node->pool.counted != NULL};
    group_size seen[MAX_MERGED_GROUPS] = {0};
    nd_range faces = {0};
    /* Whether it is a valid keep from a known number of like dice, each with known ends. */
    bool is_plain = !node->child->next && !node->child->child->has_dice && !size.counts_matches;
    for (const nd_node *group = node->child; group; group = group->next) {
        *count = nd_shape_of_part(group->child, scope);
        const nd_shape die = nd_shape_of_part(group->child->next, scope);
        const double dice = fmax((double)count->range.high, 0);
        include_count(&result, count, group);
        nd_shape_include_table(&result, &die, 1);
        add_group(&size, seen, group->child->next, dice);
        faces = group == node->child ? die.range : nd_range_either(faces, die.range);
        size.die = (nd_extent){fmin(size.die.rows + die.rows, nd_range_span(faces) + 1),
                               nd_range_span(faces), fmax(size.die.bits, die.bits)};
        result.bits += dice * die.bits;
        is_plain &= die.is_tight && count->is_tight && count->range.low >= 0 && dice < 0x1p53;
    }
    for (const nd_keep *keep = node->pool.keeps; keep; keep = keep->next) {
        const double left = size.dice - size.drop_highest - size.drop_lowest;
        const double named = fmin((double)keep->count, left);
        is_plain &= named == (double)keep->count;
        *(nd_keep_drops_highest(keep) ? &size.drop_highest : &size.drop_lowest) +=
            nd_keep_keeps(keep) ? left - named : named;
    }
    /* Beyond 2^53 dice these figures are rough, and the job is past every limit. */
    const nd_int128 kept =
        (nd_int128)fmin(size.dice - size.drop_highest - size.drop_lowest, 0x1p63);
    const nd_shape one = {.range = size.counts_matches ? nd_range_between(0, 1) : faces,
                          .rows = size.die.rows};
    const nd_shape sum = nd_shape_copies(one, nd_range_between(kept, kept));
    result.range =
        is_plain ? sum.range
                 : nd_range_either(sum.range, nd_range_copies(one.range, nd_range_between(0, 0)));
    result.rows = sum.rows;
    result.is_unbounded &= !size.counts_matches;
    size.result = (nd_extent){sum.rows, nd_range_span(sum.range), result.bits};
    result = nd_shape_as_one_die(result, kept > 0 ? nd_keep_cost(size, scope->progress->ctx)
                                                  : nd_sweep_cost(1, result.bits));
    result.is_tight = is_plain;
    return result;
}

nd_shape nd_shape_of_pool(const nd_node *node, nd_scope *scope)
{
    const bool is_pool = node->kind == ND_NODE_POOL;
    const nd_node *first = is_pool ? node->child : node;
    const bool has_rolled_count = first->child->has_dice;
    nd_shape whole = nd_shape_number(0, 0);
    nd_shape count = whole;
    if (is_pool && node->pool.keeps) {
        whole = kept_sum(&count, node, scope);
    } else {
        for (const nd_node *group = first; group; group = is_pool ? group->next : NULL) {
            count = nd_shape_of_part(group->child, scope);
            const nd_shape part =
                group_sum(group->child->next, count.range, is_pool && node->pool.counted, scope);
            nd_shape_add(&whole, &part);
            include_count(&whole, &count, group);
            whole.is_tight &= count.is_tight && count.range.low >= 0;
        }
    }
    if (!has_rolled_count)
        return whole;
    nd_shape mixed = nd_shape_mixture(&count, &whole, count.rows);
    mixed.is_tight = whole.is_tight;
    return mixed;
}
