/* Making random formulas, and writing their notation. */
#include <stdarg.h> /* before gmp.h, which then declares its va_list calls */

#include <stdlib.h>
#include <string.h>

#include "reference/formula.h"
#include "support/harness.h"

/* How deep a formula may still go, and how many names it may use. */
typedef struct {
    int depth;
    int64_t names;
    bool has_far_faces; /* not where a name is in play: the library estimates by its whole range */
    unsigned pools;     /* a bit for each name that holds dice */
    bool is_in_loop;
} scope;

static const char *const NAMES[FORMULA_MOST_NAMES] = {"r", "i", "m",  "hit", "n", "x", "k", "dmg",
                                                      "p", "q", "hp", "a",   "b", "t", "u", "v"};

static formula *any_formula(scope in);
static formula *without_dice(scope in);
static formula *binary(formula_kind kind, formula *left, formula *right);

static bool one_in(int64_t chances)
{
    return random_between(1, chances) == 1;
}

static formula *make(formula_kind kind, int64_t number, formula *first, formula *second)
{
    formula *made = malloc(sizeof *made);
    if (!made)
        abort();
    *made = (formula){.kind = kind, .number = number, .parts = {first, second}};
    return made;
}

void formula_free(formula *expression)
{
    if (!expression)
        return;
    for (size_t i = 0; i < FORMULA_MOST_PARTS; i++)
        formula_free(expression->parts[i]);
    for (size_t i = 0; i < expression->step_count; i++)
        formula_free(expression->steps[i].count);
    formula_free(expression->match.offset);
    formula_free(expression->success.offset);
    reference_table_clear(&expression->faces);
    free(expression->text);
    free(expression);
}

/* Replaces the text, which may itself be among the arguments. */
static formula *spell(formula *node, const char *format, ...)
{
    char *before = node->text;
    va_list arguments;
    va_start(arguments, format);
    gmp_vasprintf(&node->text, format, arguments);
    va_end(arguments);
    free(before);
    return node;
}

static formula *number(int64_t value)
{
    return spell(make(FORMULA_CONSTANT, value, NULL, NULL), "%ld", (long)value);
}

static formula *name(int64_t index)
{
    if (index < 0 || index >= FORMULA_MOST_NAMES)
        abort();
    return spell(make(FORMULA_NAME, index, NULL, NULL), "%s", NAMES[index]);
}

static formula *any_name(scope in)
{
    return name(random_between(0, in.names - 1));
}

/* A number in the range or, now and then, an expression that is as a rule in it. */
static formula *number_between(scope in, int64_t least, int64_t most)
{
    if (!one_in(in.names > 0 ? 3 : 20))
        return number(random_between(least, most));
    if (one_in(6))
        return without_dice(in);
    return binary(FORMULA_ADD, binary(FORMULA_MODULO, without_dice(in), number(most - least + 1)),
                  number(least));
}

static scope with_name(scope in, bool holds_dice)
{
    in.pools |= (unsigned)holds_dice << in.names++;
    in.has_far_faces = false;
    return in;
}

static void add_face(formula *die, int64_t face, int64_t weight)
{
    mpz_t ways;
    mpz_init_set_si(ways, weight);
    reference_add_ways(&die->faces, face, ways);
    mpz_clear(ways);
}

static formula *fair_die(int64_t first, int64_t last)
{
    formula *die = make(FORMULA_FACES, 0, NULL, NULL);
    for (int64_t face = first; face <= last; face++)
        add_face(die, face, 1);
    return spell(die, first == 1 ? "d%ld" : "dF", (long)last);
}

/* With no negative faces it is meant to explode, which a huge weight would make all but sure. */
static formula *listed_die(scope in, int64_t least)
{
    formula *die = make(FORMULA_FACES, 0, in.names > 0 && one_in(2) ? any_name(in) : NULL, NULL);
    spell(die, "d{%s", die->parts[0] ? die->parts[0]->text : "");
    if (die->parts[0] && one_in(2)) {
        die->parts[1] = number_between(in, 0, 3);
        spell(die, "%s:(%s)", die->text, die->parts[1]->text);
    }
    spell(die, die->parts[0] ? "%s," : "%s", die->text);
    for (int64_t left = random_between(1, 4); left-- > 0;) {
        const int64_t reach =
            in.has_far_faces && one_in(8) ? INT64_C(1) << random_between(5, 40) : 0;
        const int64_t face = random_between(least - reach, 6 + reach);
        const int64_t weight =
            one_in(2) ? 1 : random_between(1, least < 0 && one_in(8) ? INT64_C(1) << 40 : 4);
        add_face(die, face, weight);
        spell(die, "%s%ld:%ld%c", die->text, (long)face, (long)weight, left > 0 ? ',' : '}');
    }
    return die;
}

static formula *bare_die(scope in)
{
    if (in.names > 0 && one_in(4)) {
        formula *sides = any_name(in);
        return spell(make(FORMULA_SIDES, 0, sides, NULL), "d(%s)", sides->text);
    }
    if (one_in(3))
        return listed_die(in, -3);
    return one_in(8) ? fair_die(-1, 1) : fair_die(1, random_between(1, 6));
}

/* Appends the modifier with a random condition, whose number is an expression only among names. */
static formula_range add_condition(formula *node, const char *modifier, scope in)
{
    formula *offset = in.names > 0 && one_in(2) ? number_between(in, 1, 4) : NULL;
    int64_t value = 0;
    if (!offset)
        value = one_in(6) ? random_between(-2, 0) : random_between(1, 5);
    const int64_t choice = random_between(value < 0, 3);
    static const char *const signs[] = {"", "==", "<=", ">="};
    if (offset)
        spell(node, "%s%s%s(%s)", node->text, modifier, signs[choice], offset->text);
    else
        spell(node, "%s%s%s%ld", node->text, modifier, signs[choice], (long)value);
    return (formula_range){choice == 2 ? INT64_MIN : value, choice == 3 ? INT64_MAX : value,
                           offset};
}

static formula *perhaps_rerolled(formula *die, scope in)
{
    if (!one_in(4))
        return die;
    const bool once = one_in(2);
    formula *made = make(once ? FORMULA_REROLL_ONCE : FORMULA_REROLL, 0, die, NULL);
    made->match = add_condition(spell(made, "%s", die->text), once ? "ro" : "rr", in);
    return made;
}

static formula *copies(int64_t count, formula *die)
{
    formula *pool = make(FORMULA_COPIES, count, die, NULL);
    if (count == 1 && one_in(2))
        return spell(pool, "%s", die->text);
    return spell(pool, "%ld%s", (long)count, die->text);
}

static formula *add_steps(formula *pool, int64_t dice, int64_t steps, scope in)
{
    for (; steps > 0 && dice > 0; steps--) {
        const bool keeps = one_in(2);
        const int64_t most = dice - (!keeps && dice > 1);
        formula *count =
            in.names > 0 ? number_between(in, 1, most) : number(random_between(1, most));
        const formula_step step = {keeps, one_in(2), count};
        const bool is_number = count->kind == FORMULA_CONSTANT;
        pool->steps[pool->step_count++] = step;
        spell(pool, "%s%c%c", pool->text, keeps ? 'k' : 'd', step.from_highest ? 'h' : 'l');
        if (!is_number || count->number != 1 || one_in(2))
            spell(pool, is_number ? "%s%s" : "%s(%s)", pool->text, count->text);
        if (is_number)
            dice = keeps ? count->number : dice - count->number;
        else
            dice = keeps ? 1 : dice - most;
    }
    return pool;
}

static formula *add_count(formula *node, scope in)
{
    node->counts = true;
    node->success = add_condition(node, "cs", in);
    return node;
}

static formula *with_some_steps(formula *pool, int64_t dice, scope in)
{
    return add_steps(pool, dice,
                     one_in(4) ? 0 : random_between(1, one_in(2) ? 1 : FORMULA_MOST_STEPS), in);
}

static formula *modified(formula *pool, int64_t dice, scope in)
{
    with_some_steps(pool, dice, in);
    return one_in(4) ? add_count(pool, in) : pool;
}

static formula *plain_dice(scope in, int64_t most)
{
    return copies(one_in(30) ? 0 : random_between(1, most), perhaps_rerolled(bare_die(in), in));
}

/* Its `number` is the cards that it can be relied on to have. */
static formula *drawn_cards(scope in)
{
    in.has_far_faces = false;
    formula *deck = one_in(2) ? listed_die(in, 0) : fair_die(1, random_between(2, 8));
    formula *count = number_between(in, one_in(8) ? 0 : 1, deck->faces.size > 3 ? 4 : 2);
    formula *made =
        make(FORMULA_DRAW, count->kind == FORMULA_CONSTANT ? count->number : 1, deck, count);
    return spell(made, "draw(%s,%s)", count->text, deck->text);
}

static formula *named_distribution(scope in)
{
    formula *count = number_between(in, 0, 4);
    if (one_in(2)) {
        formula *made =
            make(FORMULA_HYPERGEOM, 0, number_between(in, 4, 9), number_between(in, 0, 5));
        made->parts[2] = count;
        return spell(made, "hypergeom(%s,%s,%s)", made->parts[0]->text, made->parts[1]->text,
                     count->text);
    }
    formula *trial = make(FORMULA_FACES, 0, NULL, NULL);
    const int64_t successes = random_between(1, 4);
    add_face(trial, 0, 5 - successes);
    add_face(trial, 1, successes);
    return spell(make(FORMULA_BINOM, 0, count, trial), "binom(%s,%ld/5)", count->text,
                 (long)successes);
}

static formula *capped_explosion(scope in)
{
    formula *made = make(FORMULA_EXPLODE, random_between(0, 3), bare_die(in), NULL);
    return spell(made, "explode(%s,%ld)", made->parts[0]->text, (long)made->number);
}

/* The copied formula takes the pool's text, so that a reroll is written after the bracket. */
static formula *pool_of(formula *copied, int64_t count, scope in)
{
    spell(copied, "pool(%ld,%s)", (long)count, copied->text);
    formula *die = perhaps_rerolled(copied, in);
    return spell(make(FORMULA_COPIES, count, die, NULL), "%s", die->text);
}

enum {
    BINDS_AS_OR,
    BINDS_AS_AND,
    BINDS_AS_NOT,
    BINDS_AS_COMPARISON,
    BINDS_AS_SUM,
    BINDS_AS_PRODUCT,
    BINDS_TIGHTEST
};

static int binding(const formula *node)
{
    switch (node->kind) {
    case FORMULA_OR:
        return BINDS_AS_OR;
    case FORMULA_AND:
        return BINDS_AS_AND;
    case FORMULA_NOT:
        return BINDS_AS_NOT;
    case FORMULA_ADD:
    case FORMULA_SUBTRACT:
        return BINDS_AS_SUM;
    case FORMULA_MULTIPLY:
    case FORMULA_DIVIDE:
    case FORMULA_MODULO:
        return BINDS_AS_PRODUCT;
    default:
        return node->kind >= FORMULA_EQUAL ? BINDS_AS_COMPARISON : BINDS_TIGHTEST;
    }
}

static formula *bracketed_below(formula *node, int level)
{
    return binding(node) < level ? spell(node, "(%s)", node->text) : node;
}

/* With no more brackets than precedence needs, but for the left of a comparison. */
static formula *binary(formula_kind kind, formula *left, formula *right)
{
    static const char *const signs[] = {" and ", " or ", NULL, "+",  "-", "*",  "//", "%",
                                        "max",   "min",  "==", "!=", "<", "<=", ">",  ">="};
    const char *sign = signs[kind - FORMULA_AND];
    formula *made = make(kind, 0, left, right);
    if (kind == FORMULA_MAX || kind == FORMULA_MIN)
        return spell(made, "%s(%s, %s)", sign, left->text, right->text);
    if (kind >= FORMULA_EQUAL && left->kind > FORMULA_NAME && left->kind != FORMULA_RANKED &&
        (left->kind != FORMULA_NAMED_POOL || one_in(2)))
        spell(left, one_in(2) ? "sum(%s)" : "(%s)", left->text);
    else
        bracketed_below(left, binding(made));
    return spell(made, "%s%s%s", left->text, sign, bracketed_below(right, binding(made) + 1)->text);
}

static formula *list_of(formula *first, formula *second, formula *third)
{
    formula *list = make(FORMULA_LIST, 0, first, second);
    list->parts[2] = third;
    spell(list, "[%s,%s%s%s]", first->text, second->text, third ? "," : "",
          third ? third->text : "");
    for (size_t i = 0; i < FORMULA_MOST_PARTS && list->parts[i]; i++)
        list->number +=
            list->parts[i]->kind == FORMULA_COPIES || list->parts[i]->kind == FORMULA_DRAW
                ? list->parts[i]->number
                : 1;
    return list;
}

static formula *list_item(scope in)
{
    if (one_in(8))
        return number(random_between(0, 5));
    if (one_in(6))
        return binary(FORMULA_SUBTRACT, any_formula(in), number(1));
    if (in.names > 0 && one_in(6))
        return any_name(in);
    if (one_in(6))
        return drawn_cards(in);
    return one_in(8) ? capped_explosion(in) : plain_dice(in, 2);
}

static formula *random_count(formula *count, formula *die)
{
    return spell(make(FORMULA_RANDOM_COUNT, 0, count, die), "(%s)%s", count->text, die->text);
}

static formula *choice_of(formula *condition, formula *yes, formula *no)
{
    formula *made = make(FORMULA_IF, 0, condition, yes);
    made->parts[2] = no;
    if (no->kind == FORMULA_IF && one_in(2))
        return spell(made, "if(%s,%s,%s", condition->text, yes->text, no->text + strlen("if("));
    return spell(made, "if(%s,%s,%s)", condition->text, yes->text, no->text);
}

static formula *let_of(formula_kind kind, int64_t index, formula *value, formula *body)
{
    const bool joins = (body->kind == FORMULA_LET || body->kind == FORMULA_LET_DICE) && one_in(2);
    return spell(make(kind, index, value, body), joins ? "let(%s=%s, %s" : "let(%s=%s, %s)",
                 NAMES[index], value->text, body->text + (joins ? strlen("let(") : 0));
}

static formula *indexed(scope in, formula *body)
{
    static const char *const words[] = {"sum", "max", "min"};
    const int64_t choice = one_in(2) ? 0 : random_between(1, 2), first = random_between(-1, 3);
    formula *made = make((formula_kind)(FORMULA_INDEXED + choice), in.names, body, NULL);
    formula *last = number_between(in, first - one_in(8), first + 3);
    made->match = (formula_range){first, 0, last};
    return spell(made, "%s(%s=%ld..%s, %s)", words[choice], NAMES[in.names], (long)first,
                 bracketed_below(last, BINDS_AS_SUM)->text, body->text);
}

/* The bare name, with a space for its modifiers to follow. */
static formula *named_pool(scope in)
{
    int64_t index = 0;
    do
        index = random_between(0, in.names - 1);
    while ((in.pools >> index & 1) == 0);
    return spell(make(FORMULA_NAMED_POOL, index, NULL, NULL), "%s ", NAMES[index]);
}

static formula *pattern_in(formula *pool)
{
    const bool is_set = one_in(2);
    return spell(make(is_set ? FORMULA_LARGEST_SET : FORMULA_LONGEST_STRAIGHT, 0, pool, NULL),
                 is_set ? "largest_set(%s)" : "longest_straight(%s)", pool->text);
}

static formula *look_at_name(scope in)
{
    formula *pool = named_pool(in);
    if (one_in(3)) {
        formula *rank = number_between(in, 1, one_in(2) ? 2 : 3);
        return spell(make(FORMULA_RANKED, 0, pool, rank), "%s[%s]", NAMES[pool->number],
                     rank->text);
    }
    add_steps(pool, 2, random_between(0, 1), in);
    if (one_in(4))
        return pattern_in(pool);
    return pool->step_count == 0 || one_in(3) ? add_count(pool, in) : pool;
}

static formula *without_dice(scope in)
{
    if (in.names == 0 || one_in(4))
        return binary((formula_kind)random_between(FORMULA_ADD, FORMULA_AT_LEAST),
                      in.names > 0 ? any_name(in) : number(random_between(0, 7)),
                      number(random_between(1, 4)));
    return in.pools != 0 && one_in(2) ? look_at_name(in) : any_name(in);
}

/* Its `number` is its dice. */
static formula *any_pool(scope in)
{
    switch (random_between(0, 3)) {
    case 0:
        return pool_of(any_formula(in), random_between(1, 3), in);
    case 3:
        return drawn_cards(in);
    default:
        return list_of(list_item(in), list_item(in), one_in(2) ? list_item(in) : NULL);
    }
}

/* Dice that can be looked at. */
static formula *any_hand(scope in)
{
    in.has_far_faces = false;
    if (in.pools != 0 && one_in(4))
        return add_steps(named_pool(in), 2, random_between(0, 1), in);
    formula *pool =
        one_in(2) ? any_pool(in) : copies(random_between(2, 4), perhaps_rerolled(bare_die(in), in));
    return one_in(3) ? with_some_steps(pool, pool->number, in) : pool;
}

static formula *several(scope in, size_t width);

/* The body has `width` results. */
static formula *any_let(scope in, size_t width)
{
    const bool holds_dice = one_in(2);
    in.has_far_faces = false;
    formula *value = NULL;
    if (!holds_dice)
        value = any_formula(in);
    else
        value = one_in(8) ? random_count(fair_die(1, 3), fair_die(1, 4)) : any_hand(in);
    return let_of(holds_dice ? FORMULA_LET_DICE : FORMULA_LET, in.names, value,
                  several(with_name(in, holds_dice), width));
}

/* In a loop it is an error, so there it is rare. */
static formula *perhaps_given(scope in, formula *value)
{
    if (in.is_in_loop && !one_in(20))
        return value;
    formula *condition = any_formula(in);
    if (one_in(2))
        condition = binary(FORMULA_MODULO, condition, number(random_between(2, 3)));
    return spell(make(FORMULA_GIVEN, 0, condition, value), "given(%s,%s)", condition->text,
                 value->text);
}

static formula *tuple_of(formula *first, formula *second, formula *third)
{
    formula *made = make(FORMULA_TUPLE, 0, first, second);
    made->parts[2] = third;
    return spell(made, "(%s, %s%s%s)", first->text, second->text, third ? ", " : "",
                 third ? third->text : "");
}

/* The next value of a loop's name. It stays in a small range, and it may go round in a cycle. */
static formula *next_value(scope in, int64_t index)
{
    formula *change = any_formula(in);
    if (one_in(2))
        return binary(FORMULA_MODULO, binary(FORMULA_ADD, name(index), change),
                      number(random_between(2, 5)));
    change = binary(FORMULA_ADD, binary(FORMULA_MODULO, change, number(3)), number(!one_in(4)));
    return binary(FORMULA_MAX, binary(FORMULA_SUBTRACT, name(index), change), number(0));
}

/* The state has one or two names, from `first`. */
static formula *any_step(scope in, int64_t first, bool is_pair)
{
    if (one_in(4)) {
        formula *shared = copies(1, fair_die(1, 3));
        return let_of(FORMULA_LET, in.names, shared,
                      any_step(with_name((scope){0, in.names, false, in.pools, true}, false), first,
                               is_pair));
    }
    formula *next = next_value(in, first);
    return is_pair ? tuple_of(next, next_value(in, first + 1), NULL) : next;
}

static formula *loop_of(formula_kind kind, int64_t first, formula *const *parts)
{
    formula *made = make(kind, first, NULL, NULL);
    memcpy((void *)made->parts, (const void *)parts, sizeof made->parts);
    spell(made, "%s(%s=%s, ", kind == FORMULA_WHILE ? "while" : "steps", NAMES[first],
          parts[3]->text);
    if (parts[4])
        spell(made, "%s%s=%s, ", made->text, NAMES[first + 1], parts[4]->text);
    return spell(made, kind == FORMULA_WHILE ? "%s%s, %s, %s)" : "%s%s, %s)", made->text,
                 parts[0]->text, parts[1]->text, parts[2]->text);
}

static formula *any_loop(scope in, size_t width)
{
    const int64_t first = in.names;
    const bool is_pair = one_in(3), counts = width == 1 && one_in(3);
    in.is_in_loop = true;
    formula *start = one_in(2) ? number(random_between(1, 5))
                               : binary(FORMULA_MODULO, any_formula(in), number(4));
    in = with_name(in, false);
    formula *second = is_pair ? binary(FORMULA_MODULO, any_formula(in), number(3)) : NULL;
    if (is_pair)
        in = with_name(in, false);
    formula *test = binary(FORMULA_GREATER, name(first), number_between(in, 0, 1));
    if (one_in(2))
        test = binary(one_in(4) ? FORMULA_OR : FORMULA_AND, test, without_dice(in));
    formula *const parts[] = {test, any_step(in, first, is_pair),
                              counts ? number(0) : several(in, width), start, second};
    return loop_of(counts ? FORMULA_STEPS : FORMULA_WHILE, first, parts);
}

static formula *several(scope in, size_t width)
{
    if (width == 1)
        return any_formula(in);
    in.has_far_faces = false;
    if (in.depth == 0 || one_in(6))
        return tuple_of(any_formula(in), any_formula(in), width > 2 ? any_formula(in) : NULL);
    in.depth--;
    switch (random_between(0, 4)) {
    case 0:
        return choice_of(any_formula(in), several(in, width), several(in, width));
    case 1:
        return perhaps_given(in, several(in, width));
    case 2:
        return any_loop(in, width);
    default:
        return any_let(in, width);
    }
}

static formula *leaf(scope in)
{
    if (in.pools != 0 && !one_in(4))
        return look_at_name(in);
    if (in.names > 0 && one_in(3))
        return one_in(4) ? random_count(any_name(in), fair_die(1, 4)) : any_name(in);
    if (one_in(6))
        return number(random_between(0, 7));
    if (one_in(8))
        return capped_explosion(in);
    if (one_in(10))
        return named_distribution(in);
    formula *dice = plain_dice(in, one_in(2) ? 2 : 5);
    return one_in(3) ? dice : modified(dice, dice->number, in);
}

static formula *unary(formula *operand)
{
    if (one_in(3))
        return spell(make(FORMULA_NOT, 0, operand, NULL), "not %s",
                     bracketed_below(operand, BINDS_AS_NOT)->text);
    if (one_in(2))
        return spell(make(FORMULA_ABS, 0, operand, NULL), "abs(%s)", operand->text);
    return spell(make(FORMULA_NEGATE, 0, operand, NULL), "-%s",
                 bracketed_below(operand, BINDS_TIGHTEST)->text);
}

static formula *extreme_of_three(scope in)
{
    formula *made = binary(one_in(2) ? FORMULA_MAX : FORMULA_MIN, any_formula(in), any_formula(in));
    made->parts[2] = any_formula(in);
    return spell(made, "%.*s,%s)", (int)strlen(made->text) - 1, made->text, made->parts[2]->text);
}

/* Now and then its die depends on its number, and may be faulty only when that is 0. */
static formula *rolled_pool(scope in)
{
    const bool is_named = one_in(3);
    formula *count = is_named ? name(in.names) : fair_die(1, 2);
    formula *die = any_formula(is_named ? with_name(in, false) : in);
    if (is_named)
        die = binary(FORMULA_DIVIDE, die, name(in.names));
    formula *pool = make(is_named ? FORMULA_BINOM : FORMULA_RANDOM_COUNT, 0, count, die);
    spell(pool, "pool(%s,%s)", count->text, die->text);
    return is_named ? let_of(FORMULA_LET, in.names,
                             binary(FORMULA_SUBTRACT, fair_die(1, 3), number(1)), pool)
                    : pool;
}

static formula *any_formula(scope in)
{
    if (in.depth == 0 || one_in(6))
        return leaf(in);
    in.depth--;
    formula *pool = NULL;
    switch (random_between(0, 19)) {
    case 0:
    case 1:
    case 2:
        pool = any_pool(in);
        return modified(pool, pool->number, in);
    case 3:
        if (one_in(2))
            return random_count(any_formula(in),
                                perhaps_rerolled(fair_die(1, random_between(1, 4)), in));
        in.has_far_faces = false;
        return rolled_pool(in);
    case 4:
        return choice_of(any_formula(in), any_formula(in), any_formula(in));
    case 5:
    case 6:
    case 7:
    case 8:
        return any_let(in, 1);
    case 9:
        return one_in(3) ? extreme_of_three(in) : unary(any_formula(in));
    case 10:
        return indexed(in, any_formula(with_name(in, false)));
    case 11:
        return perhaps_given(in, any_formula(in));
    case 12:
        return binary(one_in(2) ? FORMULA_AND : FORMULA_OR, any_formula(in), any_formula(in));
    case 13:
        return pattern_in(any_hand(in));
    case 14:
        return any_loop(in, 1);
    default:
        return binary(
            (formula_kind)random_between(FORMULA_ADD, one_in(2) ? FORMULA_MIN : FORMULA_AT_LEAST),
            any_formula(in), any_formula(in));
    }
}

formula *formula_random(int depth)
{
    return any_formula((scope){.depth = depth, .has_far_faces = true});
}

formula *formula_random_several(int depth, size_t width)
{
    return several((scope){.depth = depth}, width);
}

static const scope NO_NAMES = {0};

static formula *endless_die(const char *mark)
{
    formula *plain = one_in(4) ? listed_die(NO_NAMES, 1) : fair_die(1, random_between(2, 8));
    const int64_t highest = plain->faces.rows[plain->faces.size - 1].outcome;
    formula *die =
        make(FORMULA_ENDLESS, 0, one_in(3) ? plain : perhaps_rerolled(plain, NO_NAMES), NULL);
    spell(die, "%s", die->parts[0]->text);
    if (die->parts[0]->kind == FORMULA_REROLL || one_in(3)) {
        die->match = add_condition(die, mark, NO_NAMES);
        return die;
    }
    die->match = (formula_range){highest, highest, NULL};
    return spell(die, "%s%s", die->text, mark);
}

/* Each trial explodes on a failure, and the failures are counted. */
static formula *negative_binomial(int64_t successes)
{
    const int64_t in_five = random_between(2, 4);
    formula *die = make(FORMULA_ENDLESS, 0, make(FORMULA_FACES, 0, NULL, NULL), NULL);
    add_face(die->parts[0], 0, 5 - in_five);
    add_face(die->parts[0], 1, in_five);
    die->counts = true;
    return spell(make(FORMULA_COPIES, successes, die, NULL), "nbinom(%ld,%ld/5)", (long)successes,
                 (long)in_five);
}

/* A step may miss, or even lose ground. */
static formula *endless_steps(int64_t start)
{
    const int64_t index = FORMULA_MOST_NAMES - 1;
    formula *gain = binary(FORMULA_SUBTRACT, copies(1, fair_die(1, random_between(5, 6))),
                           number(random_between(1, 2)));
    formula *const parts[] = {
        binary(FORMULA_GREATER, name(index), number(0)),
        binary(FORMULA_MIN, binary(FORMULA_SUBTRACT, name(index), gain), number(4)), number(0),
        number(start), NULL};
    return loop_of(FORMULA_STEPS, index, parts);
}

static formula *endless_pool(void)
{
    const int64_t dice = random_between(1, 3);
    switch (random_between(0, 6)) {
    case 0:
        return copies(dice, add_count(endless_die("!"), NO_NAMES));
    case 1:
        return add_count(
            add_steps(copies(dice, endless_die("!!")), dice, random_between(0, 1), NO_NAMES),
            NO_NAMES);
    case 2:
        return add_steps(copies(dice, endless_die("!!")), dice, random_between(1, 2), NO_NAMES);
    case 3:
        return add_steps(list_of(copies(1, endless_die("!!")), copies(1, endless_die("!!")),
                                 one_in(2) ? copies(1, fair_die(1, 4)) : NULL),
                         2, 1, NO_NAMES);
    case 5:
        return negative_binomial(dice);
    case 6:
        return endless_steps(dice);
    default:
        return copies(dice, endless_die(one_in(2) ? "!" : "!!"));
    }
}

static formula *small_operand(void)
{
    return one_in(2) ? number(random_between(1, 9)) : copies(1, fair_die(1, random_between(2, 6)));
}

formula *formula_random_endless(int depth)
{
    static const formula_kind rising[] = {FORMULA_ADD, FORMULA_MAX, FORMULA_MIN};
    if (depth == 0)
        return endless_pool();
    formula *inner = formula_random_endless(depth - 1);
    switch (random_between(0, 7)) {
    case 0:
    case 1:
        return binary(rising[random_bits() % 3], inner, endless_pool());
    case 2:
        return binary(rising[random_bits() % 3], small_operand(), inner);
    case 3:
        return choice_of(binary(FORMULA_AT_LEAST, small_operand(), number(3)), inner,
                         small_operand());
    case 4:
        return let_of(FORMULA_LET, depth, small_operand(), binary(FORMULA_ADD, name(depth), inner));
    case 5:
        return binary((formula_kind)random_between(FORMULA_EQUAL, FORMULA_AT_LEAST), inner,
                      small_operand());
    default:
        return binary((formula_kind)random_between(FORMULA_ADD, FORMULA_DIVIDE), inner,
                      small_operand());
    }
}
