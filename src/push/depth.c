/* Passes "exact through this outcome" down the graph, to the explosions. Each rule inverts the one
 * by which its operation places a remainder. A kind with no rule leaves the depth unproved. */
#include "push/depth.h"

#include "dist/play/chain.h"
#include "push/facts.h"

typedef struct {
    nd_push *push;
    nd_names open;              /* the names that may stand for a remainder */
    nd_int128 wanted[ND_SLOTS]; /* through which each of those must be exact */
} search;

static double reach_through(search *self, const nd_vertex *roll, nd_int128 through);

static bool may_be_open(const search *self, const nd_vertex *roll)
{
    return roll->has_endless || nd_names_meet(&roll->free_names, &self->open);
}

static nd_hull operand_hull(const search *self, const nd_vertex *roll, size_t operand)
{
    return nd_hull_of(self->push, roll->operands[operand]);
}

static double each_operand(search *self, const nd_vertex *roll, size_t first, nd_int128 through)
{
    double reach = 0;
    for (size_t i = first; i < roll->operand_count; i++)
        reach = fmax(reach, reach_through(self, roll->operands[i], through));
    return reach;
}

/* A sum is exact as far above its least outcome as each of its terms is. */
static double of_sum(search *self, const nd_vertex *sum, nd_int128 through)
{
    for (size_t i = 0; i < sum->operand_count; i++) {
        const nd_int128 low = operand_hull(self, sum, i).low;
        if (!nd_is_finite(low))
            return INFINITY;
        through -= low;
    }
    double reach = 0;
    for (size_t i = 0; i < sum->operand_count; i++)
        reach = fmax(
            reach, reach_through(self, sum->operands[i], through + operand_hull(self, sum, i).low));
    return reach;
}

/* The remainder of one factor, or of a number of dice, is multiplied by at least `least`. */
static double of_factor(search *self, const nd_vertex *factor, nd_int128 least, nd_int128 through)
{
    if (least < 0 && may_be_open(self, factor))
        return INFINITY;
    return reach_through(self, factor, ND_MAX(through / ND_MAX(least, 1), 0));
}

/* The bound of a product ends its rows at the remainder times the other factor's least outcome, or
 * times 1. That holds only if no more than this is the least positive one. */
static bool has_known_least(const search *self, const nd_vertex *factor)
{
    const nd_hull hull = nd_hull_of(self->push, factor);
    return hull.high <= 1 || (nd_is_closed(factor) && hull.meets_low && hull.low >= 1 &&
                              hull.low == nd_bound_of(factor, self->push->evaluator).range.low);
}

static double of_product(search *self, const nd_vertex *product, nd_int128 through)
{
    double reach = 0;
    for (size_t i = 0; i < 2; i++) {
        const nd_vertex *factor = product->operands[i];
        const nd_vertex *other = product->operands[1 - i];
        if (product->kind == ND_PRODUCT && may_be_open(self, factor) &&
            !has_known_least(self, other))
            return INFINITY;
        reach = fmax(reach, of_factor(self, factor, nd_hull_of(self->push, other).low, through));
    }
    return reach;
}

static double of_copies(search *self, const nd_vertex *copies, nd_int128 through)
{
    const nd_hull die = operand_hull(self, copies, 0);
    const nd_hull count = operand_hull(self, copies, 1);
    if (die.low < 1 && may_be_open(self, copies->operands[1]))
        return INFINITY;
    const nd_int128 others = ND_MAX((die.low < 0 ? count.high : count.low) - 1, 0);
    if (!nd_is_finite(die.low) || !nd_is_finite(others))
        return INFINITY;
    return fmax(reach_through(self, copies->operands[0], through - others * die.low),
                of_factor(self, copies->operands[1], die.low, through));
}

/* Only of a listed die are the exploding faces and their chance known to the bounds. */
static double of_explosion(search *self, const nd_vertex *dice, nd_int128 through)
{
    const nd_int128 face = operand_hull(self, dice, 0).low;
    const nd_int128 least = nd_hull_of(self->push, dice).low;
    if (dice->operands[0]->kind != ND_DIE ||
        (may_be_open(self, dice->operands[1]) && (face < 1 || dice->explosion.counted)))
        return INFINITY;
    return fmax((double)(through - least + 1), of_factor(self, dice->operands[1], face, through));
}

/* The bounds know the size of a loop only if its states have all been visited. */
static double of_steps(const search *self, const nd_vertex *loop, nd_int128 through)
{
    const nd_play_facts facts = nd_play_facts_of(loop, &self->push->evaluator->loops);
    bool is_known = nd_is_closed(loop) && facts.is_seen && !facts.is_boundless && !facts.is_unknown;
    for (size_t i = 0; i < loop->operand_count; i++)
        is_known &= !loop->operands[i]->has_endless;
    return is_known ? (double)(through - facts.range.low + 1) : INFINITY;
}

static double of_quotient(search *self, const nd_vertex *quotient, nd_int128 through)
{
    const nd_hull divisor = operand_hull(self, quotient, 1);
    if (may_be_open(self, quotient->operands[1]) || divisor.low < 1 || !nd_is_finite(divisor.high))
        return INFINITY;
    return reach_through(self, quotient->operands[0], ND_MAX((through + 1) * divisor.high, 0));
}

/* One side must be whole, and the other exact through all of it. */
static double of_comparison(search *self, const nd_vertex *comparison)
{
    double reach = 0;
    for (size_t i = 0; i < 2; i++) {
        const nd_int128 high = operand_hull(self, comparison, i).high;
        reach = fmax(
            reach,
            reach_through(self, comparison->operands[i],
                          nd_is_finite(high) ? high : operand_hull(self, comparison, 1 - i).high));
    }
    return reach;
}

static double of_keep(search *self, const nd_vertex *keep, nd_int128 through)
{
    const nd_condition *counted = keep->keep.counted;
    double reach = 0;
    for (size_t i = 0; i < keep->operand_count; i += 2) {
        if (may_be_open(self, keep->operands[i + 1]) || operand_hull(self, keep, i).low < 0)
            return INFINITY;
        reach =
            fmax(reach, reach_through(self, keep->operands[i], counted ? counted->value : through));
    }
    return reach;
}

static double of_let(search *self, const nd_vertex *let, nd_int128 through)
{
    nd_push *push = self->push;
    const size_t slot = let->slot;
    const nd_named_hull name = {slot, operand_hull(self, let, 0), push->names};
    const nd_names open = self->open;
    const nd_int128 outer = self->wanted[slot];
    nd_names_set(&self->open, slot, may_be_open(self, let->operands[0]));
    self->wanted[slot] = -ND_INFINITE;
    push->names = &name;
    const double body = reach_through(self, let->operands[1], through);
    push->names = name.outer;
    const nd_int128 wanted = self->wanted[slot];
    self->wanted[slot] = outer;
    self->open = open;
    return fmax(body, reach_through(self, let->operands[0], wanted));
}

/* A table that is exact through its greatest outcome has no remainder. */
static double reach_through(search *self, const nd_vertex *roll, nd_int128 through)
{
    if (!may_be_open(self, roll))
        return 0;
    const nd_hull hull = nd_hull_of(self->push, roll);
    through = ND_MIN(ND_MAX(through, hull.low), hull.high);
    if (hull.falls || !nd_is_outcome(through))
        return INFINITY;
    switch (roll->kind) {
    case ND_NAME:
        self->wanted[roll->slot] = ND_MAX(self->wanted[roll->slot], through);
        return 0;
    case ND_SUM:
        return of_sum(self, roll, through);
    case ND_MULTIPLE:
    case ND_PRODUCT:
        return of_product(self, roll, through);
    case ND_COPIES:
        return of_copies(self, roll, through);
    case ND_ENDLESS:
        return of_explosion(self, roll, through);
    case ND_STEPS:
        return of_steps(self, roll, through);
    case ND_QUOTIENT:
        return of_quotient(self, roll, through);
    case ND_COMPARISON:
        return of_comparison(self, roll);
    case ND_GREATEST:
    case ND_LEAST:
    case ND_ABS:
        return each_operand(self, roll, 0, through);
    case ND_IF:
        return fmax(reach_through(self, roll->operands[0], 0),
                    each_operand(self, roll, 1, through));
    case ND_LET:
        return of_let(self, roll, through);
    case ND_KEEP:
        return of_keep(self, roll, through);
    case ND_REROLL:
        return each_operand(self, roll, 0, ND_MAX(through, roll->reroll.condition.value));
    case ND_CONSTANT:
    case ND_DIE:
    case ND_SIDES:
    case ND_FACES:
    case ND_INDEXED:
    case ND_HYPERGEOM:
    case ND_DRAW:
    case ND_MODULO:
    case ND_TUPLE:
    case ND_INDEXED_MAX:
    case ND_INDEXED_MIN:
    case ND_POOL_LET:
    case ND_HAND:
    case ND_LOOK:
    case ND_LAST_STATE:
    case ND_PART:
    case ND_DISCARD:
    case ND_DEFERRED:
    case ND_CAPPED:
        break;
    }
    return INFINITY;
}

nd_depth nd_depth_for_need(nd_push *push, const nd_vertex *roll, nd_need need)
{
    if (!roll->has_endless)
        return (nd_depth){0, ND_INFINITE};
    const nd_int128 asked = need.exact_through == INT64_MAX ? ND_INFINITE : need.exact_through;
    const nd_depth unproved = {INFINITY, need.remainder ? ND_INFINITE : asked};
    /* A given makes the tail likelier than the dice alone do. */
    if (roll->has_given)
        return unproved;
    const nd_int128 through =
        need.remainder ? ND_MAX(asked, nd_outcome_leaving(roll, need.remainder, push->evaluator))
                       : asked;
    const double reach = reach_through(&(search){.push = push}, roll, through);
    return reach <= ND_MOST_REACH ? (nd_depth){reach, through} : unproved;
}
