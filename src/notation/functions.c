/* The table of functions, and the parsers of those that bind no name. */
#include <stdio.h>
#include <string.h>

#include "base/integers.h"
#include "notation/call.h"
#include "notation/names.h"
#include "notation/refusals.h"

ndice_status nd_expect_in(nd_parser *p, const char *token, const nd_call *call)
{
    if (nd_accept(&p->lexer, token))
        return NDICE_OK;
    char what[96];
    (void)snprintf(what, sizeof what, "'%s', as in %s", token, call->example);
    return nd_expect(p, token, what);
}

ndice_status nd_add_argument(nd_siblings *arguments, nd_parser *p)
{
    nd_operand argument;
    ND_TRY(nd_parse_expression(&argument, p));
    nd_append(arguments, &argument);
    return NDICE_OK;
}

ndice_status nd_add_fixed(nd_siblings *arguments, nd_parser *p, const char *what)
{
    nd_operand argument;
    ND_TRY(nd_parse_fixed(&argument, p, what));
    nd_append(arguments, &argument);
    return NDICE_OK;
}

static ndice_status parse_arguments(nd_operand *out, nd_parser *p, const nd_call *call)
{
    const size_t wanted = call->arguments;
    nd_siblings arguments = {0};
    ND_TRY(nd_add_argument(&arguments, p));
    for (size_t count = 1; wanted > 0 ? count < wanted : nd_sees(&p->lexer, ","); count++) {
        ND_TRY(nd_expect_in(p, ",", call));
        ND_TRY(nd_add_argument(&arguments, p));
    }
    *out = arguments.first;
    return nd_nest(out, p, call->kind, call->offset);
}

static ndice_status parse_explode(nd_operand *out, nd_parser *p, const nd_call *call)
{
    ND_TRY(parse_arguments(out, p, call));
    ND_TRY(nd_refuse_given_again(out->node, p, call->offset));
    ND_TRY(nd_expect_in(p, ",", call));
    out->node->explode.kind = ND_EXPLODE_CAPPED;
    out->node->explode.on_highest = true;
    return nd_read_whole(&out->node->explode.cap, &p->lexer,
                         "the most extra rolls (a number, 0 or more)");
}

/* `out` is a condition. Each further one is an if of its own, in the else of the one before. It
 * counts as a bracket, which bounds the recursion. */
static ndice_status parse_arms(nd_operand *out, nd_parser *p, const nd_call *call)
{
    nd_siblings parts = {0};
    nd_append(&parts, out);
    ND_TRY(nd_expect_in(p, ",", call));
    ND_TRY(nd_add_argument(&parts, p));
    ND_TRY(nd_expect_in(p, ",", call));
    nd_call rest = *call;
    rest.offset = nd_token_offset(&p->lexer);
    nd_operand other;
    ND_TRY(nd_parse_expression(&other, p));
    if (nd_sees(&p->lexer, ",")) {
        ND_TRY(nd_deepen(&p->open_brackets, p, rest.offset));
        ND_TRY(parse_arms(&other, p, &rest));
        p->open_brackets--;
        other.node->is_continued = true;
    }
    if (nd_node_width(other.node) != nd_node_width(parts.last))
        return ND_FAIL_AT_OFFSET(p, rest.offset,
                                 "every arm must have as many results: %zu before, but %zu here",
                                 nd_node_width(parts.last), nd_node_width(other.node));
    nd_append(&parts, &other);
    *out = parts.first;
    return nd_nest(out, p, ND_NODE_IF, call->offset);
}

static ndice_status parse_if(nd_operand *out, nd_parser *p, const nd_call *call)
{
    ND_TRY(nd_parse_expression(out, p));
    return parse_arms(out, p, call);
}

static ndice_status parse_total(nd_operand *out, nd_parser *p, const nd_call *call)
{
    if (nd_sees_binding(p))
        return nd_parse_indexed(out, p, call, ND_NODE_INDEXED);
    ND_TRY(nd_parse_expression(out, p));
    return nd_require_one_result(out->node, p);
}

static ndice_status parse_extreme(nd_operand *out, nd_parser *p, const nd_call *call)
{
    if (!nd_sees_binding(p))
        return parse_arguments(out, p, call);
    return nd_parse_indexed(out, p, call,
                            call->kind == ND_NODE_MAX ? ND_NODE_INDEXED_MAX : ND_NODE_INDEXED_MIN);
}

/* A lone integer is read by itself, since the chance after it may look like thousands: 001/3. */
static ndice_status parse_trial_count(nd_operand *out, nd_parser *p, const char *what)
{
    if (p->lexer.kind != ND_TOKEN_INTEGER || p->lexer.folded[p->lexer.at + p->lexer.length] != ',')
        return nd_parse_fixed(out, p, what);
    const uint32_t offset = nd_token_offset(&p->lexer);
    int64_t count = 0;
    *out = (nd_operand){.start = p->lexer.at};
    ND_TRY(nd_read_integer(&count, &p->lexer, what));
    return nd_make_constant(out, p, count, offset);
}

/* binom and nbinom. A constant number of trials makes plain dice. */
static ndice_status parse_trials(nd_operand *out, nd_parser *p, const nd_call *call)
{
    const bool is_binom = call->kind == ND_NODE_BINOM;
    ND_TRY(
        parse_trial_count(out, p, is_binom ? "the number of trials" : "the number of successes"));
    const int64_t number = out->node->kind == ND_NODE_CONSTANT ? out->node->constant : 1;
    if (number < (is_binom ? 0 : 1))
        return ND_FAIL_AT(&p->lexer, out->start, NDICE_ERROR_INPUT, "the number of %s",
                          is_binom ? "trials cannot be negative" : "successes must be at least 1");
    if (is_binom && out->node->kind == ND_NODE_CONSTANT) {
        ND_TRY(nd_make_leaf(out, p, ND_NODE_DICE, call->offset));
        out->node->dice.count = number;
    } else {
        ND_TRY(nd_nest(out, p, call->kind, call->offset));
    }
    ND_TRY(nd_expect_in(p, ",", call));
    const size_t chance_at = p->lexer.at;
    ND_TRY(nd_parse_trial(out->node, p));
    if (!is_binom && nd_die_highest(&out->node->dice.faces->die) == 0)
        return ND_FAIL_AT(&p->lexer, chance_at, NDICE_ERROR_INPUT,
                          "with a chance of 0, no success would ever come");
    return NDICE_OK;
}

static ndice_status parse_hypergeom(nd_operand *out, nd_parser *p, const nd_call *call)
{
    nd_siblings arguments = {0};
    for (size_t i = 0; i < call->arguments; i++) {
        if (i > 0)
            ND_TRY(nd_expect_in(p, ",", call));
        ND_TRY(nd_add_fixed(&arguments, p, "an argument of hypergeom"));
    }
    *out = arguments.first;
    return nd_nest(out, p, call->kind, call->offset);
}

/* The die that the operand is one unmodified roll of, or NULL. */
static const nd_node *sole_die(const nd_operand *dice)
{
    const nd_node *node = dice->node;
    if (dice->form != ND_FORM_DICE)
        return NULL;
    if (node->kind == ND_NODE_COPIES && node->child->kind == ND_NODE_CONSTANT &&
        node->child->constant == 1)
        node = node->child->next;
    return node->kind == ND_NODE_SIDES || node->kind == ND_NODE_FACES ||
                   (node->kind == ND_NODE_DICE && node->dice.count == 1)
               ? node
               : NULL;
}

static ndice_status parse_draw(nd_operand *out, nd_parser *p, const nd_call *call)
{
    nd_operand deck;
    ND_TRY(nd_parse_fixed(out, p, "the number of cards"));
    ND_TRY(nd_expect_in(p, ",", call));
    ND_TRY(nd_parse_expression(&deck, p));
    deck.node = nd_editable(sole_die(&deck));
    if (!deck.node)
        return ND_FAIL_AT(&p->lexer, deck.start, NDICE_ERROR_INPUT,
                          "a deck is one unmodified die, whose weights are the copies of each "
                          "card, as in %s",
                          call->example);
    return nd_join(out, &deck, p, ND_NODE_DRAW, call->offset);
}

/* largest_set and longest_straight. */
static ndice_status parse_pattern(nd_operand *out, nd_parser *p, const nd_call *call)
{
    ND_TRY(nd_parse_expression(out, p));
    if (!nd_holds_dice(out, p))
        return ND_FAIL_AT(&p->lexer, out->start, NDICE_ERROR_INPUT,
                          "this is a number, so it has no dice to look at; give dice, a pool, a "
                          "list, a draw or a name that is bound to one, as in %s",
                          call->example);
    ND_TRY(nd_make_pool(out, p));
    return nd_nest(out, p, call->kind, call->offset);
}

typedef struct {
    const char *name;
    ndice_status (*parse)(nd_operand *out, nd_parser *p, const nd_call *call);
    size_t arguments;
    const char *example;
    nd_node_kind kind;
    bool is_reserved; /* the others may be bound, and are then names */
} function;

static const function functions[] = {
    {"abs", parse_arguments, 1, "abs(d6-d6)", ND_NODE_ABS, true},
    {"binom", parse_trials, 2, "binom(10,0.3)", ND_NODE_BINOM, true},
    {"draw", parse_draw, 2, "draw(5,d{1..13:4})", ND_NODE_DRAW, false},
    {"explode", parse_explode, 1, "explode(d6,2)", ND_NODE_EXPLODE, true},
    {"given", parse_arguments, 2, "let(r=d6, given(r>=3,r))", ND_NODE_GIVEN, false},
    {"hypergeom", parse_hypergeom, 3, "hypergeom(52,4,5)", ND_NODE_HYPERGEOM, false},
    {"if", parse_if, 0, "if(d20>=11,2d6,0)", ND_NODE_IF, true},
    {"largest_set", parse_pattern, 1, "largest_set(5d6)", ND_NODE_LARGEST_SET, false},
    {"let", nd_parse_let, 0, "let(r=d20, r*r)", ND_NODE_LET, true},
    {"longest_straight", parse_pattern, 1, "longest_straight(5d6)", ND_NODE_LONGEST_STRAIGHT,
     false},
    {"max", parse_extreme, 0, "max(d6,d8)", ND_NODE_MAX, true},
    {"min", parse_extreme, 0, "min(d6,d8)", ND_NODE_MIN, true},
    {"nbinom", parse_trials, 2, "nbinom(3,0.3)", ND_NODE_NBINOM, false},
    {"pool", parse_arguments, 2, "pool(6,3d6)", ND_NODE_COPIES, true},
    {"steps", nd_parse_loop, 0, "steps(hp=30, hp>0, hp-d8)", ND_NODE_STEPS, false},
    {"sum", parse_total, 0, "sum(3d6) or sum(i=1..9, d(i))", ND_NODE_INDEXED, true},
    {"while", nd_parse_loop, 0, "while(x=0, x<9, x+d6, x)", ND_NODE_WHILE, false},
};

static const function *function_at(const nd_lexer *lexer)
{
    const size_t length = nd_name_length(lexer);
    for (size_t i = 0; length > 1 && i < ND_LENGTH(functions); i++)
        if (functions[i].name[1] == lexer->folded[lexer->at + 1] &&
            strncmp(functions[i].name, lexer->folded + lexer->at, length) == 0 &&
            functions[i].name[length] == '\0')
            return &functions[i];
    return NULL;
}

bool nd_sees_reserved_word(const nd_lexer *lexer)
{
    const function *callee = function_at(lexer);
    return callee && callee->is_reserved;
}

bool nd_sees_call(const nd_parser *p)
{
    const function *callee = function_at(&p->lexer);
    return callee && nd_find_name(p, (nd_name){.text = callee->name,
                                               .length = strlen(callee->name)}) == p->name_count;
}

ndice_status nd_parse_call(nd_operand *out, nd_parser *p, uint32_t offset)
{
    const size_t start = p->lexer.at;
    const function *callee = function_at(&p->lexer);
    const nd_call call = {callee->kind, callee->arguments, callee->example, offset};
    p->lexer = nd_after_name(&p->lexer);
    if (!nd_sees(&p->lexer, "("))
        return nd_expect_in(p, "(", &call);
    ND_TRY(nd_open(p));
    ND_TRY(callee->parse(out, p, &call));
    out->start = start;
    out->form =
        call.kind == ND_NODE_COPIES || call.kind == ND_NODE_DRAW ? ND_FORM_POOL : ND_FORM_OTHER;
    p->open_brackets--;
    return nd_expect_in(p, ")", &call);
}
