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
} scope;

static const char *const NAMES[FORMULA_MOST_NAMES] = {"r", "i", "m", "hit", "n", "x", "k", "dmg"};

static formula *any_formula(scope in);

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
    return spell(make(FORMULA_NAME, index, NULL, NULL), "%s", NAMES[index]);
}

static formula *any_name(scope in)
{
    return name(random_between(0, in.names - 1));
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
    spell(die, "d{%s%s", die->parts[0] ? die->parts[0]->text : "", die->parts[0] ? "," : "");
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

/* Appends the modifier with a random condition. */
static formula_range add_condition(formula *node, const char *modifier)
{
    const int64_t value = one_in(6) ? random_between(-2, 0) : random_between(1, 5);
    const int64_t choice = random_between(value < 0, 3);
    static const char *const signs[] = {"", "==", "<=", ">="};
    spell(node, "%s%s%s%ld", node->text, modifier, signs[choice], (long)value);
    return (formula_range){choice == 2 ? INT64_MIN : value, choice == 3 ? INT64_MAX : value};
}

static formula *perhaps_rerolled(formula *die)
{
    if (!one_in(4))
        return die;
    const bool once = one_in(2);
    formula *made = make(once ? FORMULA_REROLL_ONCE : FORMULA_REROLL, 0, die, NULL);
    made->match = add_condition(spell(made, "%s", die->text), once ? "ro" : "rr");
    return made;
}

static formula *copies(int64_t count, formula *die)
{
    formula *pool = make(FORMULA_COPIES, count, die, NULL);
    if (count == 1 && one_in(2))
        return spell(pool, "%s", die->text);
    return spell(pool, "%ld%s", (long)count, die->text);
}

static formula *add_steps(formula *pool, int64_t dice, int64_t steps)
{
    for (; steps > 0 && dice > 0; steps--) {
        const bool keeps = one_in(2);
        const formula_step step = {keeps, one_in(2),
                                   random_between(1, dice - (!keeps && dice > 1))};
        pool->steps[pool->step_count++] = step;
        spell(pool, step.count == 1 && one_in(2) ? "%s%c%c" : "%s%c%c%ld", pool->text,
              keeps ? 'k' : 'd', step.from_highest ? 'h' : 'l', (long)step.count);
        dice = keeps ? step.count : dice - step.count;
    }
    return pool;
}

static formula *add_count(formula *node)
{
    node->counts = true;
    node->success = add_condition(node, "cs");
    return node;
}

static formula *modified(formula *pool, int64_t dice)
{
    add_steps(pool, dice, one_in(4) ? 0 : random_between(1, one_in(2) ? 1 : FORMULA_MOST_STEPS));
    return one_in(4) ? add_count(pool) : pool;
}

static formula *plain_dice(scope in, int64_t most)
{
    return copies(one_in(30) ? 0 : random_between(1, most), perhaps_rerolled(bare_die(in)));
}

static formula *capped_explosion(scope in)
{
    formula *made = make(FORMULA_EXPLODE, random_between(0, 3), bare_die(in), NULL);
    return spell(made, "explode(%s,%ld)", made->parts[0]->text, (long)made->number);
}

/* The copied formula takes the pool's text, so that a reroll is written after the bracket. */
static formula *pool_of(formula *copied, int64_t count)
{
    spell(copied, "pool(%ld,%s)", (long)count, copied->text);
    formula *die = perhaps_rerolled(copied);
    return spell(make(FORMULA_COPIES, count, die, NULL), "%s", die->text);
}

static int binding(const formula *node)
{
    if (node->kind >= FORMULA_EQUAL)
        return 0;
    if (node->kind == FORMULA_ADD || node->kind == FORMULA_SUBTRACT)
        return 1;
    return node->kind == FORMULA_MULTIPLY || node->kind == FORMULA_DIVIDE ? 2 : 3;
}

static formula *bracketed_below(formula *node, int level)
{
    return binding(node) < level ? spell(node, "(%s)", node->text) : node;
}

/* With no more brackets than precedence needs, but for the left of a comparison. */
static formula *binary(formula_kind kind, formula *left, formula *right)
{
    static const char *const signs[] = {"+",  "-",  "*", "//", "max", "min",
                                        "==", "!=", "<", "<=", ">",   ">="};
    const char *sign = signs[kind - FORMULA_ADD];
    formula *made = make(kind, 0, left, right);
    if (kind == FORMULA_MAX || kind == FORMULA_MIN)
        return spell(made, "%s(%s, %s)", sign, left->text, right->text);
    if (kind >= FORMULA_EQUAL && left->kind > FORMULA_NAME)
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
        list->number += list->parts[i]->kind == FORMULA_COPIES ? list->parts[i]->number : 1;
    return list;
}

static formula *list_item(scope in)
{
    if (one_in(8))
        return number(random_between(0, 5));
    if (one_in(6))
        return binary(FORMULA_SUBTRACT, any_formula(in), number(1));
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
    return spell(made, "if(%s,%s,%s)", condition->text, yes->text, no->text);
}

static formula *let_of(int64_t index, formula *value, formula *body)
{
    return spell(make(FORMULA_LET, index, value, body), "let(%s=%s, %s)", NAMES[index], value->text,
                 body->text);
}

static formula *indexed_sum(int64_t index, formula *body)
{
    formula *made = make(FORMULA_INDEXED, index, body, NULL);
    const int64_t first = random_between(-1, 3);
    made->match = (formula_range){first, first + random_between(0, 3)};
    return spell(made, "sum(%s=%ld..%ld, %s)", NAMES[index], (long)first, (long)made->match.high,
                 body->text);
}

static formula *leaf(scope in)
{
    if (in.names > 0 && one_in(3))
        return one_in(4) ? random_count(any_name(in), fair_die(1, 4)) : any_name(in);
    if (one_in(6))
        return number(random_between(0, 7));
    if (one_in(8))
        return capped_explosion(in);
    formula *dice = plain_dice(in, one_in(2) ? 2 : 5);
    return one_in(3) ? dice : modified(dice, dice->number);
}

static formula *unary(formula *operand)
{
    if (one_in(2))
        return spell(make(FORMULA_ABS, 0, operand, NULL), "abs(%s)", operand->text);
    return spell(make(FORMULA_NEGATE, 0, operand, NULL), "-%s", bracketed_below(operand, 3)->text);
}

static formula *extreme_of_three(scope in)
{
    formula *made = binary(one_in(2) ? FORMULA_MAX : FORMULA_MIN, any_formula(in), any_formula(in));
    made->parts[2] = any_formula(in);
    return spell(made, "%.*s,%s)", (int)strlen(made->text) - 1, made->text, made->parts[2]->text);
}

static formula *any_formula(scope in)
{
    if (in.depth == 0 || one_in(6))
        return leaf(in);
    in.depth--;
    const scope named = {in.depth, in.names + 1, false};
    formula *pool = NULL;
    switch (random_between(0, 13)) {
    case 0:
        pool = pool_of(any_formula(in), random_between(1, 3));
        return modified(pool, pool->number);
    case 1:
    case 2:
        pool = list_of(list_item(in), list_item(in), one_in(2) ? list_item(in) : NULL);
        return modified(pool, pool->number);
    case 3:
        return random_count(any_formula(in), perhaps_rerolled(fair_die(1, random_between(1, 4))));
    case 4:
        return choice_of(any_formula(in), any_formula(in), any_formula(in));
    case 5:
    case 6:
        return let_of(in.names, any_formula((scope){in.depth, in.names, false}),
                      any_formula(named));
    case 7:
        return indexed_sum(in.names, any_formula(named));
    case 8:
        return one_in(3) ? extreme_of_three(in) : unary(any_formula(in));
    default:
        return binary(
            (formula_kind)random_between(FORMULA_ADD, one_in(2) ? FORMULA_MIN : FORMULA_AT_LEAST),
            any_formula(in), any_formula(in));
    }
}

formula *formula_random(int depth)
{
    return any_formula((scope){depth, 0, true});
}

static formula *endless_die(const char *mark)
{
    formula *plain = one_in(4) ? listed_die((scope){0}, 1) : fair_die(1, random_between(2, 8));
    const int64_t highest = plain->faces.rows[plain->faces.size - 1].outcome;
    formula *die = make(FORMULA_ENDLESS, 0, one_in(3) ? plain : perhaps_rerolled(plain), NULL);
    spell(die, "%s", die->parts[0]->text);
    if (die->parts[0]->kind == FORMULA_REROLL || one_in(3)) {
        die->match = add_condition(die, mark);
        return die;
    }
    die->match = (formula_range){highest, highest};
    return spell(die, "%s%s", die->text, mark);
}

static formula *endless_pool(void)
{
    const int64_t dice = random_between(1, 3);
    switch (random_between(0, 4)) {
    case 0:
        return copies(dice, add_count(endless_die("!")));
    case 1:
        return add_count(add_steps(copies(dice, endless_die("!!")), dice, random_between(0, 1)));
    case 2:
        return add_steps(copies(dice, endless_die("!!")), dice, random_between(1, 2));
    case 3:
        return add_steps(list_of(copies(1, endless_die("!!")), copies(1, endless_die("!!")),
                                 one_in(2) ? copies(1, fair_die(1, 4)) : NULL),
                         2, 1);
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
        return let_of(depth, small_operand(), binary(FORMULA_ADD, name(depth), inner));
    case 5:
        return binary((formula_kind)random_between(FORMULA_EQUAL, FORMULA_AT_LEAST), inner,
                      small_operand());
    default:
        return binary((formula_kind)random_between(FORMULA_ADD, FORMULA_DIVIDE), inner,
                      small_operand());
    }
}
