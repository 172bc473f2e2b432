/* A formula's exact table, straight from the definitions.
 *
 * A part's table is that of the rolls which no `given` throws out, and the scene keeps their
 * chance. A pool's kept dice, its hand, travel as one outcome: 1, then a digit for each die. */
#include <stdlib.h>

#include "reference/chain.h"
#include "reference/formula.h"

enum {
    MOST_DICE = 16,
    MOST_IN_HAND = 8,
    HAND_BASE = 128,
    EMPTY_HAND = 1
};

typedef struct {
    int64_t names[FORMULA_MOST_NAMES], hands[FORMULA_MOST_NAMES];
    formula_cutoff cutoff;
    long rolls_left;
    mpq_t survival;
    bool is_unreached; /* this part is only read */
    bool is_doubtful;  /* it follows a part that throws every roll out */
    bool has_failed, is_error;
} scene;

/* Ascending, once it is sorted. */
typedef struct {
    int64_t dice[MOST_DICE];
    size_t size;
} hand;

/* A card's table has a row of count 1 for each card, so its outcomes may repeat. */
typedef struct {
    const formula *rules;
    bool wants_hand;
    int64_t step_counts[FORMULA_MOST_STEPS];
    formula_range success;
    reference_table dice[MOST_DICE], result;
    bool follows[MOST_DICE]; /* it is a card that lies after the one before it in their deck */
    hand shown;
} pool;

static reference_table evaluate(const formula *node, scene *at);

/* Otherwise there is no verdict. */
static bool require(scene *at, bool condition)
{
    at->has_failed |= !condition;
    return !at->has_failed;
}

/* Otherwise it is an error, which the text alone may show. */
static bool demand(scene *at, bool condition)
{
    at->is_error |= !condition && !at->has_failed && !at->is_unreached && !at->is_doubtful &&
                    mpq_sgn(at->survival) != 0;
    return require(at, condition);
}

/* Otherwise it is an error, but only where it is reached. */
static bool demand_if_reached(scene *at, bool condition)
{
    return at->is_unreached ? condition : demand(at, condition);
}

/* For a rule on this part's value. The text alone shows whether a number breaks it. */
static bool demand_of(const formula *part, scene *at, bool condition)
{
    return (part->kind == FORMULA_CONSTANT ? demand : demand_if_reached)(at, condition);
}

static bool matches(formula_range range, int64_t value)
{
    return range.low <= value && value <= range.high;
}

static void add_weight(reference_table *table, int64_t outcome, int64_t weight)
{
    mpz_t ways;
    mpz_init_set_si(ways, weight);
    reference_add_ways(table, outcome, ways);
    mpz_clear(ways);
}

static reference_table constant(int64_t value)
{
    reference_table table = {0};
    add_weight(&table, value, 1);
    return table;
}

static void replace(reference_table *table, reference_table next)
{
    reference_table_clear(table);
    *table = next;
}

/* Of a part without dice. */
static int64_t value_of(const formula *node, scene *at)
{
    reference_table table = evaluate(node, at);
    const int64_t value = table.size > 0 ? table.rows[0].outcome : 0;
    reference_table_clear(&table);
    return value;
}

static formula_range resolved(formula_range range, scene *at)
{
    const int64_t offset = range.offset ? value_of(range.offset, at) : 0;
    return (formula_range){range.low + (range.low > INT64_MIN ? offset : 0),
                           range.high + (range.high < INT64_MAX ? offset : 0), NULL};
}

static bool has_given(const formula *node)
{
    bool found = node->kind == FORMULA_GIVEN;
    for (size_t i = 0; i < FORMULA_MOST_PARTS && node->parts[i]; i++)
        found |= has_given(node->parts[i]);
    return found;
}

int64_t formula_pop_result(int64_t *outcome)
{
    const int64_t half = FORMULA_TUPLE_BASE / 2;
    const int64_t last = ((*outcome + half) & (FORMULA_TUPLE_BASE - 1)) - half;
    *outcome = (*outcome - last) / FORMULA_TUPLE_BASE;
    return last;
}

static int64_t operate(formula_kind kind, int64_t a, int64_t b, scene *at)
{
    if (!require(at, labs(a) < INT64_C(1) << 50 && labs(b) < INT64_C(1) << 50))
        return 0;
    switch (kind) {
    case FORMULA_ADD:
        return a + b;
    case FORMULA_SUBTRACT:
        return a - b;
    case FORMULA_MULTIPLY:
        return require(at, (double)labs(a) * (double)labs(b) < 0x1p50) ? a * b : 0;
    case FORMULA_DIVIDE:
        demand_if_reached(at, b != 0);
        return b != 0 ? a / b - (a % b != 0 && (a < 0) != (b < 0)) : 0;
    case FORMULA_MODULO:
        return a - b * operate(FORMULA_DIVIDE, a, b, at);
    case FORMULA_TUPLE:
        return require(at, labs(a) < INT32_MAX && labs(b) < FORMULA_TUPLE_BASE / 2)
                   ? a * FORMULA_TUPLE_BASE + b
                   : 0;
    case FORMULA_NOT:
        return a == 0;
    case FORMULA_MAX:
        return a > b ? a : b;
    case FORMULA_MIN:
        return a < b ? a : b;
    case FORMULA_NEGATE:
        return -a;
    case FORMULA_ABS:
        return labs(a);
    default: {
        const bool holds[] = {a == b, a != b, (a < b), a <= b, (a > b), a >= b};
        return holds[kind - FORMULA_EQUAL];
    }
    }
}

/* Every pair of rows. Both tables are released. */
static reference_table pair(formula_kind kind, reference_table a, reference_table b, scene *at)
{
    reference_table out = {0};
    mpz_t ways;
    mpz_init(ways);
    at->rolls_left -= (long)(a.size * b.size);
    for (size_t i = 0; i < a.size && require(at, at->rolls_left >= 0); i++) {
        for (size_t k = 0; k < b.size; k++) {
            mpz_mul(ways, a.rows[i].count, b.rows[k].count);
            reference_add_ways(&out, operate(kind, a.rows[i].outcome, b.rows[k].outcome, at), ways);
        }
    }
    mpz_clear(ways);
    reference_table_clear(&a);
    reference_table_clear(&b);
    return out;
}

/* The table as one die: its chances times their least common denominator. */
static reference_table as_die(reference_table table)
{
    mpz_t common;
    mpz_init(common);
    for (size_t i = 0; i < table.size; i++)
        mpz_gcd(common, common, table.rows[i].count);
    for (size_t i = 0; i < table.size; i++)
        mpz_divexact(table.rows[i].count, table.rows[i].count, common);
    mpz_clear(common);
    return table;
}

/* What follows when part 0 of the node shows `value`. */
typedef reference_table (*sequel_fn)(const formula *node, int64_t value, scene *at);

/* For a part that is not rolled: it must still be well written. */
static void only_read(const formula *node, int64_t value, sequel_fn sequel, scene *at)
{
    const bool was_unreached = at->is_unreached;
    mpq_t survival;
    mpq_init(survival);
    mpq_set(survival, at->survival);
    at->is_unreached = true;
    reference_table unused = sequel ? sequel(node, value, at) : evaluate(node, at);
    reference_table_clear(&unused);
    at->is_unreached = was_unreached;
    mpq_swap(survival, at->survival);
    mpq_clear(survival);
}

static void require_defined(const formula *node, scene *at)
{
    only_read(node, 0, NULL, at);
}

/* A die whose number is written as 0 may or may not show its faults. */
static void require_sound(const formula *die, scene *at)
{
    const bool was_doubtful = at->is_doubtful;
    mpq_t survival;
    mpq_init(survival);
    mpq_set(survival, at->survival);
    at->is_doubtful = true;
    reference_table unused = evaluate(die, at);
    reference_table_clear(&unused);
    at->is_doubtful = was_doubtful;
    mpq_swap(survival, at->survival);
    mpq_clear(survival);
}

/* Adds `next`, times `ways` and the chance that it survives. `scale` is the product of the
 * denominators so far. */
static void add_sequel(reference_table *out, mpz_t scale, const reference_table *next,
                       const mpz_t ways, const mpq_t survival)
{
    mpz_t total, term;
    mpz_inits(total, term, NULL);
    reference_count(total, next, INT64_MIN, INT64_MAX);
    mpz_mul(total, total, mpq_denref(survival));
    for (size_t k = 0; k < out->size; k++)
        mpz_mul(out->rows[k].count, out->rows[k].count, total);
    for (size_t k = 0; k < next->size; k++) {
        mpz_mul(term, ways, next->rows[k].count);
        mpz_mul(term, term, scale);
        mpz_mul(term, term, mpq_numref(survival));
        reference_add_ways(out, next->rows[k].outcome, term);
    }
    mpz_mul(scale, scale, total);
    mpz_clears(total, term, NULL);
}

/* The sequel of each row of `first`, which is released. */
static reference_table follow(reference_table first, const formula *node, sequel_fn sequel,
                              scene *at)
{
    if (first.size == 0) {
        only_read(node, EMPTY_HAND, sequel, at);
        return first;
    }
    reference_table out = {0};
    const bool was_doubtful = at->is_doubtful;
    at->is_doubtful |= mpq_sgn(at->survival) == 0;
    mpq_t before;
    mpz_t scale;
    mpq_init(before);
    mpq_set(before, at->survival);
    mpz_init_set_ui(scale, 1);
    for (size_t i = 0; i < first.size && require(at, first.size <= 400); i++) {
        mpq_set_ui(at->survival, 1, 1);
        reference_table next = sequel(node, first.rows[i].outcome, at);
        if (next.size > 0)
            add_sequel(&out, scale, &next, first.rows[i].count, at->survival);
        reference_table_clear(&next);
    }
    reference_count(mpq_numref(at->survival), &out, INT64_MIN, INT64_MAX);
    reference_count(mpq_denref(at->survival), &first, INT64_MIN, INT64_MAX);
    mpz_mul(mpq_denref(at->survival), mpq_denref(at->survival), scale);
    mpq_canonicalize(at->survival);
    mpq_mul(at->survival, at->survival, before);
    at->is_doubtful = was_doubtful;
    mpq_clear(before);
    mpz_clear(scale);
    reference_table_clear(&first);
    return as_die(out);
}

static reference_table roll_then(const formula *node, sequel_fn sequel, scene *at)
{
    return follow(evaluate(node->parts[0], at), node, sequel, at);
}

static reference_table after_first_roll(const formula *node, int64_t value, scene *at)
{
    return matches(resolved(node->match, at), value) ? evaluate(node->parts[0], at)
                                                     : constant(value);
}

/* The node's match is the highest face. */
static reference_table after_exploding_roll(const formula *node, int64_t value, scene *at)
{
    if (node->number == 0 || !matches(node->match, value))
        return constant(value);
    formula rest = *node;
    rest.number--;
    return pair(FORMULA_ADD, constant(value), roll_then(&rest, after_exploding_roll, at), at);
}

static reference_table after_count(const formula *node, int64_t value, scene *at)
{
    reference_table sum = constant(0);
    if (!demand_of(node->parts[0], at, value >= 0) || value == 0)
        require_defined(node->parts[1], at);
    for (int64_t i = 0; require(at, value <= MOST_DICE) && i < value; i++)
        sum = pair(FORMULA_ADD, sum, evaluate(node->parts[1], at), at);
    return sum;
}

static reference_table after_condition(const formula *node, int64_t value, scene *at)
{
    require_defined(node->parts[value != 0 ? 2 : 1], at);
    return evaluate(node->parts[value != 0 ? 1 : 2], at);
}

static reference_table after_given(const formula *node, int64_t value, scene *at)
{
    if (value != 0)
        return evaluate(node->parts[1], at);
    require_defined(node->parts[1], at);
    return (reference_table){0};
}

static reference_table after_left_side(const formula *node, int64_t value, scene *at)
{
    if ((value != 0) == (node->kind == FORMULA_AND))
        return pair(FORMULA_UNEQUAL, evaluate(node->parts[1], at), constant(0), at);
    require_defined(node->parts[1], at);
    return constant(value != 0);
}

static reference_table after_naming(const formula *node, int64_t value, scene *at)
{
    at->names[node->number] = value;
    return evaluate(node->parts[1], at);
}

/* The faces that do not match. Some must, and if `needs_rest`, some must not. */
static reference_table unmatched(const formula *node, bool needs_rest, scene *at)
{
    reference_table die = evaluate(node->parts[0], at), rest = {0};
    const formula_range match = resolved(node->match, at);
    for (size_t i = 0; i < die.size; i++)
        if (!matches(match, die.rows[i].outcome))
            reference_add_ways(&rest, die.rows[i].outcome, die.rows[i].count);
    demand(at, !has_given(node) && (rest.size > 0 || !needs_rest));
    require(at, rest.size < die.size);
    reference_table_clear(&die);
    return rest;
}

static reference_table explode(const formula *node, scene *at)
{
    reference_table die = evaluate(node->parts[0], at);
    formula on_highest = *node;
    if (require(at, die.size > 1))
        on_highest.match = (formula_range){die.rows[die.size - 1].outcome, INT64_MAX, NULL};
    replace(&die, roll_then(&on_highest, after_exploding_roll, at));
    return die;
}

static int64_t score(const formula *node, int64_t face)
{
    return node->counts ? matches(node->success, face) : face;
}

/* By the first roll, with weights w that sum to W, and scores s that are not negative:
 *   W p(x) = sum of w over the last faces with s = x, plus sum of w p(x - s) over the others.
 * The weights are scaled by a power of W, less the loops of score 0, that makes every p whole. */
static reference_table endless(const formula *node, scene *at)
{
    reference_table out = unmatched(node, true, at), die = evaluate(node->parts[0], at);
    reference_table_clear(&out);
    mpz_t divisor, whole, left, ways, earlier;
    mpz_inits(divisor, whole, left, ways, earlier, NULL);
    for (size_t i = 0; i < die.size; i++)
        if (!matches(node->match, die.rows[i].outcome) || score(node, die.rows[i].outcome) != 0)
            mpz_add(divisor, divisor, die.rows[i].count);
    mpz_pow_ui(whole, divisor, (unsigned long)at->cutoff.cut + 2);
    mpz_set(left, whole);
    for (int64_t x = 0; x <= at->cutoff.cut && !at->has_failed; x++) {
        mpz_set_ui(ways, 0);
        for (size_t i = 0; i < die.size; i++) {
            const int64_t rest = x - score(node, die.rows[i].outcome);
            if (matches(node->match, die.rows[i].outcome))
                reference_count(earlier, &out, rest, rest);
            else
                mpz_mul_ui(earlier, whole, rest == 0);
            mpz_addmul(ways, earlier, die.rows[i].count);
        }
        mpz_divexact(ways, ways, divisor);
        mpz_sub(left, left, ways);
        reference_add_ways(&out, x, ways);
    }
    reference_add_ways(&out, at->cutoff.stand_in, left);
    mpz_clears(divisor, whole, left, ways, earlier, NULL);
    reference_table_clear(&die);
    return as_die(out);
}

static hand unpacked(int64_t outcome)
{
    hand out = {0};
    for (; outcome > EMPTY_HAND; outcome /= HAND_BASE)
        out.dice[out.size++] = outcome % HAND_BASE - HAND_BASE / 2;
    return out;
}

static int64_t packed(const int64_t *dice, int64_t size, scene *at)
{
    int64_t outcome = EMPTY_HAND;
    while (size-- > 0 && require(at, size < MOST_IN_HAND && labs(dice[size]) < HAND_BASE / 2))
        outcome = outcome * HAND_BASE + dice[size] + HAND_BASE / 2;
    return outcome;
}

static void add_die(pool *into, reference_table die, bool follows, scene *at)
{
    if (require(at, into->shown.size < MOST_DICE)) {
        into->follows[into->shown.size] = follows;
        into->dice[into->shown.size++] = die;
    } else {
        reference_table_clear(&die);
    }
}

static void add_cards(pool *into, const reference_table *deck, int64_t drawn, scene *at)
{
    mpz_t cards;
    mpz_init(cards);
    reference_count(cards, deck, INT64_MIN, INT64_MAX);
    for (int64_t i = 0; require(at, mpz_cmp_ui(cards, 64) <= 0) && i < drawn; i++) {
        reference_table card = {calloc(mpz_get_ui(cards) + 1, sizeof *card.rows), 0};
        if (!card.rows)
            abort();
        for (size_t k = 0; k < deck->size; k++) {
            for (unsigned long copy = 0; copy < mpz_get_ui(deck->rows[k].count); copy++) {
                card.rows[card.size].outcome = deck->rows[k].outcome;
                mpz_init_set_ui(card.rows[card.size++].count, 1);
            }
        }
        add_die(into, card, i > 0, at);
    }
    mpz_clear(cards);
}

static void gather_draw(pool *into, const formula *node, scene *at)
{
    const int64_t drawn = value_of(node->parts[1], at);
    reference_table deck = evaluate(node->parts[0], at);
    mpz_t cards;
    mpz_init(cards);
    reference_count(cards, &deck, INT64_MIN, INT64_MAX);
    if (demand_of(node->parts[1], at, drawn >= 0 && mpz_cmp_si(cards, drawn) >= 0))
        add_cards(into, &deck, drawn, at);
    mpz_clear(cards);
    reference_table_clear(&deck);
}

static void gather(pool *into, const formula *node, scene *at)
{
    if (node->kind == FORMULA_DRAW) {
        gather_draw(into, node, at);
    } else if (node->kind == FORMULA_NAMED_POOL) {
        const hand named = unpacked(at->hands[node->number]);
        for (size_t i = 0; i < named.size; i++)
            add_die(into, constant(named.dice[i]), false, at);
    } else if (node->kind == FORMULA_COPIES) {
        if (node->number == 0)
            require_sound(node->parts[0], at);
        for (int64_t i = 0; i < node->number && !at->has_failed; i++)
            add_die(into, evaluate(node->parts[0], at), false, at);
    } else {
        for (size_t i = 0; i < FORMULA_MOST_PARTS && node->parts[i]; i++) {
            const formula *item = node->parts[i];
            if (item->kind == FORMULA_COPIES || item->kind == FORMULA_DRAW)
                gather(into, item, at);
            else
                add_die(into, evaluate(item, at), false, at);
        }
    }
}

static int64_t pool_value(const pool *rolled, scene *at)
{
    int64_t sorted[MOST_DICE] = {0}, value = 0, first = 0, end = (int64_t)rolled->shown.size;
    for (size_t i = 0; i < rolled->shown.size; i++) {
        size_t place = i;
        for (; place > 0 && sorted[place - 1] > rolled->shown.dice[i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = rolled->shown.dice[i];
    }
    for (size_t i = 0; i < rolled->rules->step_count; i++) {
        const formula_step step = rolled->rules->steps[i];
        const int64_t count = rolled->step_counts[i];
        const int64_t dropped = step.keeps ? end - first - count : count;
        if (step.keeps == step.from_highest)
            first += dropped;
        else
            end -= dropped;
    }
    for (int64_t i = first; i < end; i++)
        value += rolled->rules->counts ? matches(rolled->success, sorted[i]) : sorted[i];
    return rolled->wants_hand ? packed(sorted + first, end - first, at) : value;
}

static void visit_rolls(pool *rolled, size_t die, size_t last_row, const mpz_t ways, scene *at)
{
    if (die == rolled->shown.size) {
        reference_add_ways(&rolled->result, pool_value(rolled, at), ways);
        return;
    }
    mpz_t next;
    mpz_init(next);
    for (size_t i = rolled->follows[die] ? last_row + 1 : 0;
         i < rolled->dice[die].size && require(at, --at->rolls_left >= 0); i++) {
        rolled->shown.dice[die] = rolled->dice[die].rows[i].outcome;
        mpz_mul(next, ways, rolled->dice[die].rows[i].count);
        visit_rolls(rolled, die + 1, i, next, at);
    }
    mpz_clear(next);
}

/* Whether each step has the dice that it keeps or drops. */
static bool count_steps(pool *rolled, scene *at)
{
    int64_t left = (int64_t)rolled->shown.size;
    for (size_t i = 0; i < rolled->rules->step_count; i++) {
        const formula_step step = rolled->rules->steps[i];
        const int64_t count = rolled->step_counts[i] = value_of(step.count, at);
        if (!demand_of(step.count, at, count >= 0 && count <= left))
            return false;
        left = step.keeps ? count : left - count;
    }
    return true;
}

static reference_table visit_pool(pool *rolled, scene *at)
{
    mpz_t one;
    mpz_init_set_ui(one, 1);
    rolled->success = resolved(rolled->rules->success, at);
    if (count_steps(rolled, at))
        visit_rolls(rolled, 0, 0, one, at);
    else
        rolled->result = constant(EMPTY_HAND);
    mpz_clear(one);
    for (size_t i = 0; i < rolled->shown.size; i++)
        reference_table_clear(&rolled->dice[i]);
    return rolled->result;
}

static reference_table roll_pool(const formula *node, bool wants_hand, scene *at)
{
    pool rolled = {.rules = node, .wants_hand = wants_hand};
    gather(&rolled, node, at);
    return visit_pool(&rolled, at);
}

static reference_table hands_after_count(const formula *node, int64_t value, scene *at)
{
    const bool is_count = demand_of(node->parts[0], at, value >= 0);
    const formula copies = {FORMULA_COPIES, is_count ? value : 0, .parts = {node->parts[1]}};
    return roll_pool(&copies, true, at);
}

static reference_table roll_hands(const formula *node, scene *at)
{
    return node->kind == FORMULA_RANDOM_COUNT ? roll_then(node, hands_after_count, at)
                                              : roll_pool(node, true, at);
}

static reference_table after_naming_dice(const formula *node, int64_t value, scene *at)
{
    const hand named = unpacked(value);
    int64_t total = 0;
    for (size_t i = 0; i < named.size; i++)
        total += named.dice[i];
    at->hands[node->number] = value;
    return after_naming(node, total, at);
}

static int64_t look_at(const formula *node, hand shown, scene *at)
{
    if (node->kind == FORMULA_RANKED) {
        const int64_t rank = value_of(node->parts[1], at);
        return demand_of(node->parts[1], at, rank >= 1) &&
                       demand_if_reached(at, rank <= (int64_t)shown.size)
                   ? shown.dice[(int64_t)shown.size - rank]
                   : 1;
    }
    const int64_t rise = node->kind == FORMULA_LONGEST_STRAIGHT;
    int64_t best = 0;
    for (size_t first = 0; first < shown.size; first++) {
        int64_t length = 1;
        for (size_t i = first + 1; i < shown.size; i++)
            length += shown.dice[i] == shown.dice[first] + rise * length;
        best = length > best ? length : best;
    }
    return best;
}

static reference_table look_at_hands(const formula *node, scene *at)
{
    reference_table hands = roll_hands(node->parts[0], at), out = {0};
    for (size_t i = 0; i < hands.size; i++)
        reference_add_ways(&out, look_at(node, unpacked(hands.rows[i].outcome), at),
                           hands.rows[i].count);
    reference_table_clear(&hands);
    return out;
}

static reference_table hypergeom(const formula *node, scene *at)
{
    const int64_t items = value_of(node->parts[0], at), marked = value_of(node->parts[1], at),
                  drawn = value_of(node->parts[2], at);
    if (!demand_of(node->parts[0], at, items >= 0) ||
        !demand_of(node->parts[1], at, marked >= 0 && marked <= items) ||
        !demand_of(node->parts[2], at, drawn >= 0 && drawn <= items))
        return constant(0);
    reference_table deck = {0};
    add_weight(&deck, 1, marked);
    add_weight(&deck, 0, items - marked);
    pool rolled = {.rules = node};
    add_cards(&rolled, &deck, drawn, at);
    reference_table_clear(&deck);
    return visit_pool(&rolled, at);
}

static reference_table list_faces(const formula *node, scene *at)
{
    reference_table die = {0};
    const int64_t named = node->parts[0] ? value_of(node->parts[0], at) : 0;
    const int64_t weight = node->parts[1] ? value_of(node->parts[1], at) : 1;
    for (size_t i = 0; i < node->faces.size; i++)
        reference_add_ways(&die, node->faces.rows[i].outcome, node->faces.rows[i].count);
    if (node->parts[1] && !demand_of(node->parts[1], at, weight >= 0))
        return die;
    if (node->kind == FORMULA_FACES && node->parts[0])
        add_weight(&die, named, weight);
    if (node->kind != FORMULA_SIDES || !require(at, named <= 30))
        return die;
    for (int64_t face = demand_of(node->parts[0], at, named >= 1) ? named : 1; face >= 1; face--)
        add_weight(&die, face, 1);
    return die;
}

static reference_table fold_over_index(const formula *node, formula_kind kind, scene *at)
{
    const int64_t first = node->match.low, last = resolved(node->match, at).high;
    reference_table out = constant(0);
    if (last < first) {
        at->names[node->number] = first;
        require_defined(node->parts[0], at);
        demand_of(node->match.offset, at, kind == FORMULA_ADD);
    }
    for (int64_t i = first; i <= last && require(at, last - first < MOST_DICE); i++) {
        at->names[node->number] = i;
        if (i == first)
            replace(&out, evaluate(node->parts[0], at));
        else
            out = pair(kind, out, evaluate(node->parts[0], at), at);
    }
    return out;
}

enum {
    LOOP_TEST,
    LOOP_STEP,
    LOOP_RESULT,
    LOOP_START,
    LOOP_SECOND_START
};

static void enter_state(const formula *node, int64_t state, scene *at)
{
    if (node->parts[LOOP_SECOND_START])
        at->names[node->number + 1] = formula_pop_result(&state);
    at->names[node->number] = state;
}

static reference_table after_first_start(const formula *node, int64_t value, scene *at)
{
    at->names[node->number] = value;
    const formula *second = node->parts[LOOP_SECOND_START];
    return second ? pair(FORMULA_TUPLE, constant(value), evaluate(second, at), at)
                  : constant(value);
}

static reference_table after_loop(const formula *node, int64_t state, scene *at)
{
    enter_state(node, state, at);
    return evaluate(node->parts[LOOP_RESULT], at);
}

static void explore(chain *play, const formula *node, scene *at)
{
    reference_table next =
        follow(evaluate(node->parts[LOOP_START], at), node, after_first_start, at);
    require(at, chain_set_moves(play, 0, &next));
    for (size_t i = 1; i < play->size && !at->has_failed; i++) {
        enter_state(node, play->states[i], at);
        if (value_of(node->parts[LOOP_TEST], at) == 0)
            continue;
        replace(&next, evaluate(node->parts[LOOP_STEP], at));
        require(at, chain_set_moves(play, i, &next));
    }
    require_defined(node->parts[LOOP_STEP], at);
    at->rolls_left -= (long)(play->size * play->size);
    reference_table_clear(&next);
}

/* Without a cycle, play is over before it has made a move for each state. */
static reference_table count_steps_of_play(const chain *play, scene *at)
{
    const int64_t most = (int64_t)play->size;
    reference_table lengths = chain_lengths(play, most, most);
    if (lengths.rows[lengths.size - 1].outcome == most && require(at, at->cutoff.stand_in > 0))
        replace(&lengths, chain_lengths(play, at->cutoff.cut, at->cutoff.stand_in));
    return as_die(lengths);
}

static reference_table play_out(const formula *node, scene *at)
{
    chain play = {.size = 1};
    reference_table out = {0};
    if (demand(at, !has_given(node)))
        explore(&play, node, at);
    if (!at->has_failed)
        out = chain_endings(&play);
    if (!demand_if_reached(at, out.size > 0)) {
        require_defined(node->parts[LOOP_RESULT], at);
        replace(&out, constant(0));
    } else if (node->kind == FORMULA_STEPS) {
        replace(&out, count_steps_of_play(&play, at));
    } else {
        out = follow(out, node, after_loop, at);
    }
    chain_clear(&play);
    return out;
}

static reference_table fold(const formula *node, scene *at)
{
    reference_table table = evaluate(node->parts[0], at);
    if (!node->parts[1])
        return pair(node->kind, table, constant(0), at);
    for (size_t i = 1; i < FORMULA_MOST_PARTS && node->parts[i]; i++)
        table = pair(node->kind, table, evaluate(node->parts[i], at), at);
    return table;
}

static reference_table reroll_once(const formula *node, scene *at)
{
    reference_table table = unmatched(node, false, at);
    replace(&table, roll_then(node, after_first_roll, at));
    return table;
}

static reference_table evaluate(const formula *node, scene *at)
{
    if (!require(at, --at->rolls_left >= 0))
        return (reference_table){0};
    switch (node->kind) {
    case FORMULA_CONSTANT:
        return constant(node->number);
    case FORMULA_NAME:
        return constant(at->names[node->number]);
    case FORMULA_FACES:
    case FORMULA_SIDES:
        return list_faces(node, at);
    case FORMULA_REROLL_ONCE:
        return reroll_once(node, at);
    case FORMULA_REROLL:
        return as_die(unmatched(node, true, at));
    case FORMULA_EXPLODE:
        return explode(node, at);
    case FORMULA_ENDLESS:
        return endless(node, at);
    case FORMULA_HYPERGEOM:
        return hypergeom(node, at);
    case FORMULA_BINOM:
        return after_count(node, value_of(node->parts[0], at), at);
    case FORMULA_COPIES:
    case FORMULA_DRAW:
    case FORMULA_LIST:
    case FORMULA_NAMED_POOL:
        return roll_pool(node, false, at);
    case FORMULA_RANKED:
    case FORMULA_LARGEST_SET:
    case FORMULA_LONGEST_STRAIGHT:
        return look_at_hands(node, at);
    case FORMULA_RANDOM_COUNT:
        return roll_then(node, after_count, at);
    case FORMULA_IF:
        return roll_then(node, after_condition, at);
    case FORMULA_LET:
        return roll_then(node, after_naming, at);
    case FORMULA_LET_DICE:
        return follow(roll_hands(node->parts[0], at), node, after_naming_dice, at);
    case FORMULA_GIVEN:
        return roll_then(node, after_given, at);
    case FORMULA_AND:
    case FORMULA_OR:
        return roll_then(node, after_left_side, at);
    case FORMULA_INDEXED:
        return fold_over_index(node, FORMULA_ADD, at);
    case FORMULA_INDEXED_MAX:
        return fold_over_index(node, FORMULA_MAX, at);
    case FORMULA_INDEXED_MIN:
        return fold_over_index(node, FORMULA_MIN, at);
    case FORMULA_WHILE:
    case FORMULA_STEPS:
        return play_out(node, at);
    default:
        return fold(node, at);
    }
}

static reference_table judge(const formula *expression, scene *at)
{
    mpq_init(at->survival);
    mpq_set_ui(at->survival, 1, 1);
    reference_table table = evaluate(expression, at);
    at->is_error |= !at->has_failed && table.size == 0;
    if (at->has_failed)
        reference_table_clear(&table);
    mpq_clear(at->survival);
    return table;
}

reference_table formula_table(const formula *expression, formula_cutoff cutoff, long most_rolls)
{
    return judge(expression, &(scene){.cutoff = cutoff, .rolls_left = most_rolls});
}

bool formula_is_error(const formula *expression, long most_rolls)
{
    scene at = {.rolls_left = most_rolls};
    reference_table table = judge(expression, &at);
    reference_table_clear(&table);
    return at.is_error;
}
