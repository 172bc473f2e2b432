/* A formula's exact table, straight from the definitions. */
#include <stdlib.h>

#include "reference/formula.h"

enum {
    MOST_DICE = 16
};

typedef struct {
    int64_t names[FORMULA_MOST_NAMES];
    formula_cutoff cutoff;
    long rolls_left;
    bool has_failed;
} scene;

typedef struct {
    const formula *rules;
    reference_table dice[MOST_DICE], result;
    int64_t shown[MOST_DICE];
    size_t size;
} pool;

static reference_table evaluate(const formula *node, scene *at);

static bool require(scene *at, bool condition)
{
    at->has_failed |= !condition;
    return !at->has_failed;
}

static bool matches(formula_range range, int64_t value)
{
    return range.low <= value && value <= range.high;
}

static void add_one_way(reference_table *table, int64_t outcome)
{
    mpz_t one;
    mpz_init_set_ui(one, 1);
    reference_add_ways(table, outcome, one);
    mpz_clear(one);
}

/* For a part that is not rolled. */
static void require_defined(const formula *node, scene *at)
{
    reference_table unused = evaluate(node, at);
    reference_table_clear(&unused);
}

static reference_table constant(int64_t value)
{
    reference_table table = {0};
    add_one_way(&table, value);
    return table;
}

static void replace(reference_table *table, reference_table next)
{
    reference_table_clear(table);
    *table = next;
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
        return require(at, b != 0) ? a / b - (a % b != 0 && (a < 0) != (b < 0)) : 0;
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

/* Rolls part 0, and then its sequel. `scale` is the product of the sequels' totals so far. */
static reference_table roll_then(const formula *node, sequel_fn sequel, scene *at)
{
    reference_table first = evaluate(node->parts[0], at), out = {0};
    mpz_t scale, total, ways;
    mpz_inits(total, ways, NULL);
    mpz_init_set_ui(scale, 1);
    for (size_t i = 0; i < first.size && require(at, first.size <= 400); i++) {
        reference_table next = sequel(node, first.rows[i].outcome, at);
        reference_count(total, &next, INT64_MIN, INT64_MAX);
        for (size_t k = 0; k < out.size && next.size > 0; k++)
            mpz_mul(out.rows[k].count, out.rows[k].count, total);
        for (size_t k = 0; k < next.size; k++) {
            mpz_mul(ways, first.rows[i].count, next.rows[k].count);
            mpz_mul(ways, ways, scale);
            reference_add_ways(&out, next.rows[k].outcome, ways);
        }
        mpz_mul(scale, scale, total);
        reference_table_clear(&next);
    }
    mpz_clears(scale, total, ways, NULL);
    reference_table_clear(&first);
    return as_die(out);
}

static reference_table after_first_roll(const formula *node, int64_t value, scene *at)
{
    return matches(node->match, value) ? evaluate(node->parts[0], at) : constant(value);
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
    if (value == 0)
        require_defined(node->parts[1], at);
    for (int64_t i = 0; require(at, value >= 0 && value <= MOST_DICE) && i < value; i++)
        sum = pair(FORMULA_ADD, sum, evaluate(node->parts[1], at), at);
    return sum;
}

static reference_table after_condition(const formula *node, int64_t value, scene *at)
{
    require_defined(node->parts[value != 0 ? 2 : 1], at);
    return evaluate(node->parts[value != 0 ? 1 : 2], at);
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
    for (size_t i = 0; i < die.size; i++)
        if (!matches(node->match, die.rows[i].outcome))
            reference_add_ways(&rest, die.rows[i].outcome, die.rows[i].count);
    require(at, rest.size < die.size && (rest.size > 0 || !needs_rest));
    reference_table_clear(&die);
    return rest;
}

static reference_table explode(const formula *node, scene *at)
{
    reference_table die = evaluate(node->parts[0], at);
    formula on_highest = *node;
    if (require(at, die.size > 1))
        on_highest.match = (formula_range){die.rows[die.size - 1].outcome, INT64_MAX};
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

static void gather(pool *into, const formula *node, scene *at)
{
    const bool is_list = node->kind == FORMULA_LIST;
    if (!is_list && node->number == 0)
        require_defined(node->parts[0], at);
    for (int64_t i = 0; i < (is_list ? FORMULA_MOST_PARTS : node->number); i++) {
        const formula *part = node->parts[is_list ? i : 0];
        if (part && is_list && part->kind == FORMULA_COPIES)
            gather(into, part, at);
        else if (part && require(at, into->size < MOST_DICE))
            into->dice[into->size++] = evaluate(part, at);
    }
}

static int64_t pool_value(const pool *rolled, scene *at)
{
    int64_t sorted[MOST_DICE] = {0}, value = 0, first = 0, end = (int64_t)rolled->size;
    for (size_t i = 0; i < rolled->size; i++) {
        size_t place = i;
        for (; place > 0 && sorted[place - 1] > rolled->shown[i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = rolled->shown[i];
    }
    for (size_t i = 0; i < rolled->rules->step_count; i++) {
        const formula_step step = rolled->rules->steps[i];
        if (!require(at, step.count <= end - first))
            return 0;
        const int64_t dropped = step.keeps ? end - first - step.count : step.count;
        if (step.keeps == step.from_highest)
            first += dropped;
        else
            end -= dropped;
    }
    for (int64_t i = first; i < end; i++)
        value += score(rolled->rules, sorted[i]);
    return value;
}

static void visit_rolls(pool *rolled, size_t die, const mpz_t ways, scene *at)
{
    if (die == rolled->size) {
        reference_add_ways(&rolled->result, pool_value(rolled, at), ways);
        return;
    }
    mpz_t next;
    mpz_init(next);
    for (size_t i = 0; i < rolled->dice[die].size && require(at, --at->rolls_left >= 0); i++) {
        rolled->shown[die] = rolled->dice[die].rows[i].outcome;
        mpz_mul(next, ways, rolled->dice[die].rows[i].count);
        visit_rolls(rolled, die + 1, next, at);
    }
    mpz_clear(next);
}

static reference_table roll_pool(const formula *node, scene *at)
{
    pool rolled = {.rules = node};
    gather(&rolled, node, at);
    mpz_t one;
    mpz_init_set_ui(one, 1);
    visit_rolls(&rolled, 0, one, at);
    mpz_clear(one);
    for (size_t i = 0; i < rolled.size; i++)
        reference_table_clear(&rolled.dice[i]);
    return rolled.result;
}

static reference_table list_faces(const formula *node, scene *at)
{
    reference_table die = {0};
    const int64_t named = node->parts[0] ? at->names[node->parts[0]->number] : 0;
    for (size_t i = 0; i < node->faces.size; i++)
        reference_add_ways(&die, node->faces.rows[i].outcome, node->faces.rows[i].count);
    if (node->kind == FORMULA_FACES && node->parts[0])
        add_one_way(&die, named);
    if (node->kind == FORMULA_SIDES && require(at, named >= 1 && named <= 30))
        for (int64_t face = 1; face <= named; face++)
            add_one_way(&die, face);
    return die;
}

static reference_table sum_over_index(const formula *node, scene *at)
{
    reference_table sum = constant(0);
    for (int64_t i = node->match.low; i <= node->match.high; i++) {
        at->names[node->number] = i;
        sum = pair(FORMULA_ADD, sum, evaluate(node->parts[0], at), at);
    }
    return sum;
}

static reference_table fold(const formula *node, scene *at)
{
    reference_table table = evaluate(node->parts[0], at);
    if (node->kind == FORMULA_NEGATE || node->kind == FORMULA_ABS)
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
    case FORMULA_COPIES:
    case FORMULA_LIST:
        return roll_pool(node, at);
    case FORMULA_RANDOM_COUNT:
        return roll_then(node, after_count, at);
    case FORMULA_IF:
        return roll_then(node, after_condition, at);
    case FORMULA_LET:
        return roll_then(node, after_naming, at);
    case FORMULA_INDEXED:
        return sum_over_index(node, at);
    default:
        return fold(node, at);
    }
}

reference_table formula_table(const formula *expression, formula_cutoff cutoff, long most_rolls)
{
    scene at = {.cutoff = cutoff, .rolls_left = most_rolls};
    reference_table table = evaluate(expression, &at);
    if (at.has_failed)
        reference_table_clear(&table);
    return table;
}
