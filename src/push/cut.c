/* Bounds how large a roll is and how many endless dice it takes, and cuts each of those dice. */
#include "push/cut.h"

#include "push/loop.h"

enum {
    MAX_BINDINGS = 4096,      /* of the names in one exploding die */
    MAX_TABULATED_DICE = 2000 /* more are cut one by one, and reach the routes for sums */
};

/* A bound on the p-norm, (E |X|^p)^(1/p) <= 2^bits p^power, for every p >= 1. */
typedef struct {
    double bits;
    double power;
} norm;

/* By Minkowski's inequality. */
static norm plus(norm a, norm b)
{
    return (norm){fmax(a.bits, b.bits) + log2(1 + exp2(-fabs(a.bits - b.bits))),
                  fmax(a.power, b.power)};
}

/* By Hoelder's, from the norms of order 2p, so the factors need not be independent. */
static norm times(norm a, norm b)
{
    const double power = a.power + b.power;
    return (norm){a.bits + b.bits + (a.power > 0 && b.power > 0 ? power : 0), power};
}

/* Both hold for the roll and for any cut of it, and neither is below 1. */
typedef struct {
    norm size;
    norm dice; /* the mean number of endless dice that it takes, given its free names */
} growth;

typedef struct named_size {
    size_t slot;
    norm size;
    const struct named_size *outer;
} named_size;

/* The greatest chance that a die is rolled again, over the values that its names can take. */
static ndice_status find_worst_chance(double *worst, nd_push *push, const nd_vertex *modifier,
                                      const nd_vertex *die, size_t *bindings)
{
    if (!die)
        return NDICE_ERROR_MEMORY;
    const size_t slot = nd_names_next(&die->free_names, 0);
    if (slot < ND_SLOTS) {
        const nd_vertex name = {ND_NAME, .slot = slot, .free_names = die->free_names};
        const nd_hull values = nd_hull_of(push, &name);
        if (values.high - values.low >= MAX_BINDINGS || ++*bindings > MAX_BINDINGS)
            return NDICE_ERROR_NO_METHOD;
        for (nd_int128 x = values.low; x <= values.high; x += ND_MAX(values.stride, 1))
            ND_TRY(find_worst_chance(worst, push, modifier,
                                     nd_substitute(push, die, slot, (int64_t)x), bindings));
        return NDICE_OK;
    }
    const nd_hull hull = nd_hull_of(push, die);
    const bool on_highest = modifier->kind != ND_REROLL && modifier->explosion.on_highest;
    if (on_highest && !hull.meets_high)
        return NDICE_ERROR_NO_METHOD;
    nd_chance chance;
    nd_chance_init(&chance, 64);
    const ndice_status status = nd_push_chance(&chance, push, die,
                                               on_highest ? nd_window_where(ND_AT_LEAST, hull.high)
                                                          : nd_rolls_again_on(push, modifier));
    /* The roll has no error, so values of the names that would give one do not occur. */
    if (status == NDICE_OK && !nd_chance_is_one(&chance))
        *worst = fmax(*worst, nd_chance_estimate(&chance));
    nd_chance_clear(&chance);
    return status == NDICE_ERROR_INPUT ? NDICE_OK : status;
}

static ndice_status chance_of_going_on(double *chance, nd_push *push, const nd_vertex *modifier)
{
    const nd_vertex *die = modifier->operands[0];
    size_t bindings = 0;
    *chance = 0x1p-1000;
    if (modifier->kind == ND_ENDLESS && modifier->explosion.on_highest && die->kind == ND_SIDES) {
        *chance = 1 / fmax((double)nd_hull_of(push, die->operands[0]).low, 2);
        return NDICE_OK;
    }
    ND_TRY(find_worst_chance(chance, push, modifier, die, &bindings));
    return *chance < 1 - 0x1p-30 ? NDICE_OK : NDICE_ERROR_NO_METHOD;
}

static ndice_status growth_of(growth *out, nd_push *push, const nd_vertex *roll,
                              const named_size *names);

/* The hull of the name that a let or an indexed sum binds. */
static nd_named_hull binding_of(nd_push *push, const nd_vertex *binder)
{
    nd_hull value = nd_hull_of(push, binder->operands[0]);
    if (nd_is_indexed(binder))
        value = nd_hull_between(value.low,
                                ND_MAX(nd_hull_of(push, binder->operands[1]).high, value.low));
    return (nd_named_hull){binder->slot, value, push->names};
}

/* `out` comes in as the growth of the other operands together, which bounds the name. */
static ndice_status add_body(growth *out, nd_push *push, const nd_vertex *binder,
                             const named_size *names)
{
    const nd_named_hull name = binding_of(push, binder);
    growth body;
    push->names = &name;
    const ndice_status status = growth_of(&body, push, binder->operands[binder->operand_count - 1],
                                          &(named_size){binder->slot, out->size, names});
    push->names = name.outer;
    ND_TRY(status);
    const norm terms = binder->kind == ND_LET ? (norm){0, 0} : plus(out->size, (norm){0, 0});
    *out = (growth){times(terms, body.size), plus(out->dice, times(terms, body.dice))};
    return NDICE_OK;
}

/* For each die: a bound on the number of its rolls. */
static ndice_status rolls_of(norm *rolls, nd_push *push, const nd_vertex *roll)
{
    const bool die_is_endless = roll->operands[0]->has_endless;
    double again = 0;
    if (roll->kind == ND_REROLL && (roll->reroll.once || !die_is_endless)) {
        *rolls = (norm){1, 0};
        return NDICE_OK;
    }
    if (roll->kind != ND_REROLL && die_is_endless)
        return ND_FAIL_PUSH(push, roll, "exploding an endless roll");
    if (roll->kind != ND_CAPPED)
        ND_TRY(chance_of_going_on(&again, push, roll));
    *rolls = roll->kind == ND_CAPPED ? (norm){log2((double)roll->explosion.cap + 1), 0}
                                     : (norm){1 - log2(1 - again), roll->kind == ND_ENDLESS};
    return NDICE_OK;
}

static ndice_status growth_of(growth *out, nd_push *push, const nd_vertex *roll,
                              const named_size *names)
{
    const nd_hull hull = nd_hull_of(push, roll);
    const nd_int128 largest = ND_MAX(ND_MAX(hull.high, -hull.low), 1);
    const nd_kind kind = roll->kind;
    *out = (growth){{0, 0}, {0, 0}};
    ND_TRY(nd_push_steps(push, 1));
    if (kind == ND_STEPS && roll->has_endless) {
        out->size.power = 1;
        return nd_steps_norm_bits(&out->size.bits, push, roll);
    }
    if (kind == ND_NAME) {
        while (names && names->slot != roll->slot)
            names = names->outer;
        out->size = names ? names->size : out->size;
    }
    const bool binds = nd_binds_last(roll);
    const bool has_counts = kind == ND_COPIES || kind == ND_ENDLESS || kind == ND_KEEP;
    const bool is_bounded = nd_is_finite(largest) && !roll->has_endless;
    if ((kind == ND_DEFERRED || kind == ND_HAND) && !is_bounded)
        return NDICE_ERROR_NO_METHOD;
    for (size_t i = 0; !is_bounded && i + binds < roll->operand_count; i += has_counts ? 2 : 1) {
        growth part;
        growth count = {{0, 0}, {0, 0}};
        ND_TRY(growth_of(&part, push, roll->operands[i], names));
        if (has_counts)
            ND_TRY(growth_of(&count, push, roll->operands[i + 1], names));
        const bool multiplies = kind == ND_PRODUCT || kind == ND_MULTIPLE;
        out->size = (multiplies ? times : plus)(out->size, times(part.size, count.size));
        out->dice = plus(out->dice, times(part.dice, count.size));
    }
    if (binds && !is_bounded)
        ND_TRY(add_body(out, push, roll, names));
    if (!is_bounded && (kind == ND_REROLL || kind == ND_CAPPED || kind == ND_ENDLESS)) {
        norm rolls;
        ND_TRY(rolls_of(&rolls, push, roll));
        out->size = times(out->size, rolls);
        out->dice = kind == ND_REROLL ? times(out->dice, rolls) : out->dice;
    }
    if (nd_is_finite(largest))
        out->size = (norm){log2((double)largest), 0};
    return NDICE_OK;
}

typedef struct {
    double bits; /* each endless die may lose a chance of 2^-bits */
    ndice_status status;
} cutter;

/* Like dice together, given that their sum is below the remainder of its table. */
static const nd_vertex *cut_table(nd_push *push, const nd_vertex *dice, cutter *self)
{
    mpq_t remainder;
    mpq_init(remainder);
    mpq_set_ui(remainder, 1, 1);
    mpq_div_2exp(remainder, remainder, (mp_bitcnt_t)ceil(self->bits));
    ndice_dist table;
    nd_dist_init(&table);
    self->status = nd_find_table(&table, dice, (nd_need){(int64_t)-ND_FARTHEST, remainder, 0},
                                 push->evaluator);
    const nd_vertex *die =
        self->status == NDICE_OK
            ? nd_add_die(push, &table.rows, table.rows.length - table.is_open, dice->offset)
            : NULL;
    nd_dist_clear(&table);
    mpq_clear(remainder);
    return die;
}

static const nd_vertex *cut_dice(nd_push *push, const nd_vertex *dice, cutter *self)
{
    const nd_hull count = nd_hull_of(push, dice->operands[1]);
    const nd_hull hull = nd_hull_of(push, dice);
    if (nd_is_closed(dice) && !hull.falls && !hull.may_fail && count.low > 1 &&
        count.low <= MAX_TABULATED_DICE)
        return cut_table(push, dice, self);
    double again = 0;
    self->status = chance_of_going_on(&again, push, dice);
    if (self->status != NDICE_OK)
        return NULL;
    nd_graph *graph = &push->evaluator->graph;
    nd_vertex one = {ND_CAPPED, dice->offset, .explosion = dice->explosion};
    one.explosion.is_cut = true;
    one.explosion.cap = (int64_t)(self->bits / -log2(again));
    const nd_vertex *die = nd_graph_add_unary(graph, one, dice->operands[0]);
    const ndice_dist *table = NULL;
    if (die && nd_is_closed(die) && !nd_hull_of(push, die).may_fail) {
        /* As a plain die it is worked out only once. */
        self->status = nd_table_of(&table, push, die, ND_INFINITE);
        die = table ? nd_add_die(push, &table->rows, table->rows.length, dice->offset) : NULL;
    }
    return count.low == 1 && count.high == 1
               ? die
               : nd_graph_add_binary(graph, (nd_vertex){.kind = ND_COPIES, dice->offset}, die,
                                     dice->operands[1]);
}

static const nd_vertex *cut_operand(nd_push *push, const nd_vertex *parent, size_t operand,
                                    void *data);

static const nd_vertex *cut_roll(nd_push *push, const nd_vertex *roll, cutter *self)
{
    if (self->status != NDICE_OK || !roll->has_endless)
        return roll;
    if (roll->kind == ND_STEPS)
        return cut_table(push, roll, self);
    return roll->kind == ND_ENDLESS ? cut_dice(push, roll, self)
                                    : nd_rewrite(push, roll, cut_operand, self);
}

static const nd_vertex *cut_operand(nd_push *push, const nd_vertex *parent, size_t operand,
                                    void *data)
{
    if (!nd_binds_last(parent) || operand + 1 < parent->operand_count)
        return cut_roll(push, parent->operands[operand], data);
    const nd_named_hull name = binding_of(push, parent);
    push->names = &name;
    const nd_vertex *cut = cut_roll(push, parent->operands[operand], data);
    push->names = name.outer;
    return cut;
}

static ndice_status explain(ndice_status status, nd_push *push, const nd_vertex *roll)
{
    if (status == NDICE_ERROR_NO_METHOD && push->evaluator->loops.boundless)
        return nd_refuse_boundless(push->evaluator);
    return status == NDICE_ERROR_NO_METHOD
               ? ND_FAIL_PUSH(push, roll, "these endless dice, and no bound on their tail")
               : status;
}

/* One more bit covers the rounding of the doubles, here and below. */
ndice_status nd_cut(const nd_vertex **cut, nd_push *push, const nd_vertex *roll, size_t bits)
{
    if (push->uncut != roll || push->cut_bits != bits) {
        const nd_vertex *shrunk = nd_shrink(push, roll);
        growth whole;
        ND_TRY(explain(shrunk ? growth_of(&whole, push, shrunk, NULL) : NDICE_ERROR_MEMORY, push,
                       roll));
        cutter self = {(double)bits + whole.dice.bits + 1, NDICE_OK};
        const nd_vertex *found = cut_roll(push, shrunk, &self);
        ND_TRY(explain(self.status, push, roll));
        ND_TRY(found ? NDICE_OK : NDICE_ERROR_MEMORY);
        push->uncut = roll;
        push->cut_bits = bits;
        push->cut = found;
    }
    *cut = push->cut;
    return NDICE_OK;
}

/* With B the bound on the norms of order 4s, a cut that loses a chance e moves each cumulant by
 * less than 2^8 B^4 e^(1 - 1/s). */
ndice_status nd_bits_for_cumulants(size_t *cut_bits, nd_push *push, const nd_vertex *roll,
                                   size_t bits)
{
    const double s = 8;
    const nd_vertex *shrunk = nd_shrink(push, roll);
    growth whole;
    ND_TRY(
        explain(shrunk ? growth_of(&whole, push, shrunk, NULL) : NDICE_ERROR_MEMORY, push, roll));
    const double norm_bits = whole.size.bits + whole.size.power * log2(4 * s);
    *cut_bits = (size_t)fmin(ceil(((double)bits + 9 + 4 * norm_bits) * s / (s - 1)), 0x1p60);
    return NDICE_OK;
}
