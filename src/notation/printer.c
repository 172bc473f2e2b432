#include "notation/printer.h"

#include <string.h>

#include "notation/lexer.h"

static void print_weight(ndice_buffer *out, const mpz_t weight)
{
    if (mpz_cmp_ui(weight, 1) != 0) {
        nd_buffer_add_text(out, ":");
        nd_buffer_add_mpz(out, weight);
    }
}

static void print_listed(ndice_buffer *out, const nd_die *die)
{
    for (size_t i = 0; i < die->run_count; i++) {
        const nd_run *run = &die->runs[i];
        nd_buffer_add_text(out, i == 0 ? "{" : ",");
        nd_buffer_add_integer(out, run->first);
        if (run->last != run->first) {
            nd_buffer_add_text(out, "..");
            nd_buffer_add_integer(out, run->last);
        }
        print_weight(out, run->weight);
    }
    nd_buffer_add_text(out, "}");
}

static void print_chance(ndice_buffer *out, const nd_die *die)
{
    if (nd_die_lowest(die) == nd_die_highest(die)) {
        nd_buffer_add_integer(out, nd_die_lowest(die));
        return;
    }
    mpz_t total;
    mpz_init(total);
    nd_die_total(total, die);
    nd_buffer_add_mpz(out, die->runs[die->run_count - 1].weight);
    nd_buffer_add_text(out, "/");
    nd_buffer_add_mpz(out, total);
    mpz_clear(total);
}

/* Whether the node is dice written with a D and numbers alone. */
static bool is_lettered(const nd_node *node)
{
    return node->kind == ND_NODE_DICE &&
           (!node->dice.faces || node->dice.faces->spelling != ND_SPELLING_BINOM);
}

/* `opening`, the node, and `closing`, for a place that takes any expression. */
static void print_between(ndice_buffer *out, const char *opening, const nd_node *node,
                          const char *closing)
{
    nd_buffer_add_text(out, opening);
    nd_print(out, node, ND_BINDS_AS_OR);
    nd_buffer_add_text(out, closing);
}

static void print_call(ndice_buffer *out, const char *opening, const nd_node *first)
{
    for (const nd_node *argument = first; argument; argument = argument->next)
        print_between(out, argument == first ? opening : "", argument, argument->next ? "," : ")");
}

static void print_dice(ndice_buffer *out, const nd_node *node)
{
    const nd_faces *faces = node->dice.faces;
    if (!is_lettered(node)) {
        nd_buffer_add_text(out, "binom(");
        nd_buffer_add_integer(out, node->dice.count);
        nd_buffer_add_text(out, ",");
        print_chance(out, &faces->die);
        nd_buffer_add_text(out, ")");
        return;
    }
    if (node->dice.count != 1)
        nd_buffer_add_integer(out, node->dice.count);
    nd_buffer_add_text(out, "d");
    if (!faces)
        nd_buffer_add_integer(out, node->dice.sides);
    else if (faces->spelling == ND_SPELLING_FUDGE)
        nd_buffer_add_text(out, "F");
    else
        print_listed(out, &faces->die);
}

static void print_terms(ndice_buffer *out, const nd_node *first, bool follows)
{
    for (const nd_node *term = first; term; term = term->next, follows = true) {
        if (term->kind == ND_NODE_SUM && term->is_joined) {
            print_terms(out, term->child, follows);
            continue;
        }
        const bool subtracts = follows && term->kind == ND_NODE_NEGATE;
        if (follows && (term->kind != ND_NODE_CONSTANT || term->constant >= 0))
            nd_buffer_add_text(out, subtracts ? "-" : "+");
        nd_print(out, subtracts ? term->child : term, ND_BINDS_AS_PRODUCT);
    }
}

/* Beside a weight in brackets, which cannot be scaled, the others are fractions again. */
static void print_share(ndice_buffer *out, const mpz_t weight, mpz_srcptr unit)
{
    if (!unit || mpz_cmp_ui(unit, 1) == 0) {
        print_weight(out, weight);
        return;
    }
    nd_buffer_add_text(out, ":");
    nd_buffer_add_mpz(out, weight);
    nd_buffer_add_text(out, "/");
    nd_buffer_add_mpz(out, unit);
}

static void print_runs(ndice_buffer *out, const nd_node *first)
{
    /* Numbers alone would be read as ND_NODE_DICE, so then one face goes in brackets. */
    bool is_plain = true;
    for (const nd_node *run = first; run; run = run->next)
        is_plain &= run->child->kind == ND_NODE_CONSTANT && !run->factor &&
                    (!run->child->next || run->child->next->kind == ND_NODE_CONSTANT);
    mpz_srcptr unit = NULL;
    for (const nd_node *run = first; run; run = run->next)
        unit = run->factor ? run->weight : unit;
    nd_buffer_add_text(out, "d{");
    for (const nd_node *run = first; run; run = run->next) {
        const bool is_marked = is_plain && run == first;
        print_between(out, is_marked ? "(" : "", run->child, is_marked ? ")" : "");
        if (run->child->next)
            print_between(out, "..", run->child->next, "");
        if (run->factor)
            print_between(out, ":(", run->factor, ")");
        else
            print_share(out, run->weight, unit);
        nd_buffer_add_text(out, run->next ? "," : "}");
    }
}

static void print_condition(ndice_buffer *out, const char *modifier, nd_condition condition,
                            const nd_node *threshold)
{
    nd_buffer_add_text(out, modifier);
    if (condition.relation != ND_EQUAL || condition.value < 0)
        nd_buffer_add_text(out, nd_relation_symbol(condition.relation));
    if (threshold)
        print_between(out, "(", threshold, ")");
    else
        nd_buffer_add_integer(out, condition.value);
}

static bool is_modifier(const nd_node *node)
{
    return node->kind == ND_NODE_REROLL ||
           (node->kind == ND_NODE_EXPLODE && node->explode.kind != ND_EXPLODE_CAPPED);
}

static void print_modifiers(ndice_buffer *out, const nd_node *die)
{
    if (!is_modifier(die))
        return;
    print_modifiers(out, die->child);
    if (die->kind == ND_NODE_REROLL) {
        print_condition(out, die->reroll.once ? "ro" : "rr", die->reroll.condition,
                        die->child->next);
        return;
    }
    const char *marks = die->explode.kind == ND_EXPLODE_COMPOUND ? "!!" : "!";
    if (die->explode.on_highest)
        nd_buffer_add_text(out, marks);
    else
        print_condition(out, marks, die->explode.condition, die->child->next);
}

static bool is_one_die(const nd_node *node)
{
    return node->kind == ND_NODE_SIDES || node->kind == ND_NODE_FACES ||
           (is_lettered(node) && node->dice.count == 1);
}

static bool is_one(const nd_node *node)
{
    return node->kind == ND_NODE_CONSTANT && node->constant == 1;
}

/* Outside a pool, 3d6 with no modifier would be read as ND_NODE_DICE. */
static void print_copies(ndice_buffer *out, const nd_node *copies, bool in_pool)
{
    const nd_node *number = copies->child;
    if (copies->kind == ND_NODE_DRAW) {
        print_between(out, "draw(", number, ",");
        print_between(out, "", number->next, ")");
        return;
    }
    const nd_node *die = number->next;
    while (is_modifier(die))
        die = die->child;
    if (copies->is_bracketed) {
        print_between(out, "(", number, ")");
        print_between(out, "", die, "");
    } else if (number->kind == ND_NODE_CONSTANT && number->constant >= 0 && is_one_die(die) &&
               (in_pool || number->next->kind != ND_NODE_DICE)) {
        if (!is_one(number))
            nd_buffer_add_integer(out, number->constant);
        print_between(out, "", die, "");
    } else {
        print_between(out, "pool(", number, ",");
        print_between(out, "", die, ")");
    }
    print_modifiers(out, number->next);
}

static void print_item(ndice_buffer *out, const nd_node *copies)
{
    const nd_node *die = copies->child->next;
    if (copies->kind == ND_NODE_DRAW || copies->is_bracketed || !is_one(copies->child) ||
        is_modifier(die) || is_one_die(die))
        print_copies(out, copies, true);
    else if (is_lettered(die) || die->kind == ND_NODE_COPIES || die->kind == ND_NODE_DRAW)
        print_between(out, "sum(", die, ")");
    else
        print_between(out, "", die, "");
}

/* Where only a pool can stand, one item needs no list round it. */
static void print_pool(ndice_buffer *out, const nd_node *pool, bool must_be_pool)
{
    const bool is_modified = pool->pool.keeps || pool->pool.counted;
    if (pool->kind == ND_NODE_NAMED_POOL) {
        print_between(out, "", pool->child, is_modified ? " " : "");
    } else if (!pool->child->next && (is_modified || must_be_pool)) {
        print_copies(out, pool->child, true);
    } else {
        for (const nd_node *item = pool->child; item; item = item->next) {
            nd_buffer_add_text(out, item == pool->child ? "[" : ",");
            print_item(out, item);
        }
        nd_buffer_add_text(out, "]");
    }
    for (const nd_keep *keep = pool->pool.keeps; keep; keep = keep->next) {
        nd_buffer_add_text(out, nd_keep_word(keep->kind));
        if (keep->number)
            print_between(out, "(", keep->number, ")");
        else
            nd_buffer_add_integer(out, keep->count);
    }
    if (pool->pool.counted)
        print_condition(out, "cs", *pool->pool.counted, pool->pool.threshold);
}

/* The operators. */
static const struct {
    const char *text;
    nd_binding binding;
} spellings[ND_NODE_STEPS + 1] = {
    [ND_NODE_OR] = {" or ", ND_BINDS_AS_OR},
    [ND_NODE_AND] = {" and ", ND_BINDS_AS_AND},
    [ND_NODE_NOT] = {"not ", ND_BINDS_AS_NOT},
    [ND_NODE_COMPARE] = {"", ND_BINDS_AS_COMPARISON},
    [ND_NODE_SUM] = {"", ND_BINDS_AS_SUM},
    [ND_NODE_PRODUCT] = {"*", ND_BINDS_AS_PRODUCT},
    [ND_NODE_QUOTIENT] = {"//", ND_BINDS_AS_PRODUCT},
    [ND_NODE_MODULO] = {"%", ND_BINDS_AS_PRODUCT},
    [ND_NODE_NEGATE] = {"-", ND_BINDS_AS_UNARY},
};

static const char *const openings[ND_NODE_STEPS + 1] = {
    [ND_NODE_MAX] = "max(",
    [ND_NODE_MIN] = "min(",
    [ND_NODE_ABS] = "abs(",
    [ND_NODE_IF] = "if(",
    [ND_NODE_TUPLE] = "(",
    [ND_NODE_LET] = "let(",
    [ND_NODE_INDEXED] = "sum(",
    [ND_NODE_INDEXED_MAX] = "max(",
    [ND_NODE_INDEXED_MIN] = "min(",
    [ND_NODE_LARGEST_SET] = "largest_set(",
    [ND_NODE_LONGEST_STRAIGHT] = "longest_straight(",
    [ND_NODE_SIDES] = "d(",
    [ND_NODE_BINOM] = "binom(",
    [ND_NODE_NBINOM] = "nbinom(",
    [ND_NODE_HYPERGEOM] = "hypergeom(",
    [ND_NODE_GIVEN] = "given(",
    [ND_NODE_WHILE] = "while(",
    [ND_NODE_STEPS] = "steps(",
};

static nd_binding binding_of(const nd_node *node)
{
    return spellings[node->kind].text ? spellings[node->kind].binding : ND_BINDS_AS_UNARY;
}

/* The operand with which the node's text ends. */
static const nd_node *last_operand(const nd_node *node)
{
    while (binding_of(node) != ND_BINDS_AS_UNARY || node->kind == ND_NODE_NEGATE) {
        node = node->child;
        while (node->next)
            node = node->next;
    }
    return node;
}

/* Dice just before the symbol could take it for a modifier, or be refused. */
static void print_comparison(ndice_buffer *out, const nd_node *node)
{
    const nd_node *left = node->child;
    const nd_node *last = last_operand(left);
    const bool is_strict = node->relation == ND_LESS || node->relation == ND_GREATER;
    const bool is_doubtful =
        node->relation == ND_NOT_EQUAL ||
        (last == left &&
         (!is_one_die(left) || (is_strict && left->next->kind == ND_NODE_CONSTANT)));
    if (last->kind == ND_NODE_COPIES || last->kind == ND_NODE_POOL || last->kind == ND_NODE_DRAW ||
        (is_lettered(last) && is_doubtful))
        print_between(out, last == left && !is_one_die(left) ? "sum(" : "(", left, ")");
    else
        nd_print(out, left, ND_BINDS_AS_SUM);
    nd_buffer_add_text(out, nd_relation_symbol(node->relation));
    nd_print(out, left->next, ND_BINDS_AS_SUM);
}

/* "w%" would be a die. */
static void print_operator(ndice_buffer *out, const nd_node *node)
{
    const nd_node *left = node->child;
    const nd_node *last = last_operand(left);
    if (node->kind == ND_NODE_MODULO && last->kind == ND_NODE_NAME &&
        strcmp(last->name.text, "w") == 0)
        print_between(out, "(", left, ")");
    else
        nd_print(out, left, binding_of(node));
    nd_buffer_add_text(out, spellings[node->kind].text);
    nd_print(out, left->next, binding_of(node) + 1);
}

static void print_name(ndice_buffer *out, const nd_node *node, const char *after)
{
    nd_buffer_add_text(out, node->name.text);
    nd_buffer_add_text(out, after);
}

/* A let or an if, with those that continue it. */
static void print_chain(ndice_buffer *out, const nd_node *node)
{
    nd_buffer_add_text(out, openings[node->kind]);
    do {
        if (node->kind == ND_NODE_LET)
            print_name(out, node, "=");
        for (node = node->child; node->next; node = node->next)
            print_between(out, "", node, ",");
    } while (node->is_continued);
    print_between(out, "", node, ")");
}

static void print_bare(ndice_buffer *out, const nd_node *node)
{
    const char *opening = openings[node->kind];
    switch (node->kind) {
    case ND_NODE_CONSTANT:
        nd_buffer_add_integer(out, node->constant);
        break;
    case ND_NODE_DICE:
        print_dice(out, node);
        break;
    case ND_NODE_SUM:
        print_terms(out, node->child, false);
        break;
    case ND_NODE_NEGATE:
    case ND_NODE_NOT:
        nd_buffer_add_text(out, spellings[node->kind].text);
        nd_print(out, node->child, binding_of(node));
        break;
    case ND_NODE_PRODUCT:
    case ND_NODE_QUOTIENT:
    case ND_NODE_MODULO:
    case ND_NODE_AND:
    case ND_NODE_OR:
        print_operator(out, node);
        break;
    case ND_NODE_COMPARE:
        print_comparison(out, node);
        break;
    case ND_NODE_MAX:
    case ND_NODE_MIN:
    case ND_NODE_ABS:
    case ND_NODE_TUPLE:
    case ND_NODE_SIDES:
    case ND_NODE_HYPERGEOM:
    case ND_NODE_GIVEN:
    case ND_NODE_WHILE:
    case ND_NODE_STEPS:
        print_call(out, opening, node->child);
        break;
    case ND_NODE_IF:
    case ND_NODE_LET:
        print_chain(out, node);
        break;
    case ND_NODE_INDEXED:
    case ND_NODE_INDEXED_MAX:
    case ND_NODE_INDEXED_MIN:
        nd_buffer_add_text(out, opening);
        print_name(out, node, "=");
        print_between(out, "", node->child, "");
        print_call(out, "..", node->child->next);
        break;
    case ND_NODE_START:
        print_name(out, node, "=");
        print_between(out, "", node->child, "");
        break;
    case ND_NODE_NAME:
        print_name(out, node, "");
        break;
    case ND_NODE_RANKED:
        print_name(out, node->child, "[");
        print_between(out, "", node->child->next, "]");
        break;
    case ND_NODE_LARGEST_SET:
    case ND_NODE_LONGEST_STRAIGHT:
        nd_buffer_add_text(out, opening);
        print_pool(out, node->child, true);
        nd_buffer_add_text(out, ")");
        break;
    case ND_NODE_BINOM:
    case ND_NODE_NBINOM:
        print_between(out, opening, node->child, ",");
        print_chance(out, &node->dice.faces->die);
        nd_buffer_add_text(out, ")");
        break;
    case ND_NODE_FACES:
        print_runs(out, node->child);
        break;
    case ND_NODE_EXPLODE:
        print_between(out, "explode(", node->child, ",");
        nd_buffer_add_integer(out, node->explode.cap);
        nd_buffer_add_text(out, ")");
        break;
    case ND_NODE_COPIES:
    case ND_NODE_DRAW:
        print_copies(out, node, false);
        break;
    case ND_NODE_POOL:
    case ND_NODE_NAMED_POOL:
        print_pool(out, node, false);
        break;
    case ND_NODE_RUN:
    case ND_NODE_REROLL:
        break; /* printed by the die or the copies above, as endless explosions are */
    }
}

void nd_print(ndice_buffer *out, const nd_node *node, nd_binding needed)
{
    if (binding_of(node) < needed)
        print_between(out, "(", node, ")");
    else
        print_bare(out, node);
}

ndice_status ndice_format_expr(char **text, const ndice_expr *expr)
{
    *text = NULL;
    if (!expr)
        return NDICE_ERROR_INPUT;
    ndice_buffer out = {0};
    nd_print(&out, expr->root, ND_BINDS_AS_OR);
    return nd_buffer_take(text, &out);
}
