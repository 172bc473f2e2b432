/* Calls, such as max(A,B). Each parser reads what is between the brackets. */
#include <stdio.h>

#include "base/integers.h"
#include "notation/grammar.h"
#include "notation/names.h"

typedef struct call call;

typedef struct {
    const char *name;
    ndice_status (*parse)(nd_operand *out, nd_parser *p, const call *site);
    nd_node_kind kind;
    size_t arguments; /* for parse_arguments; 0 is any number */
    const char *example;
} function;

struct call {
    const function *callee;
    uint32_t offset;
};

static ndice_status expect_in(nd_parser *p, const char *token, const call *site)
{
    if (nd_accept(&p->lexer, token))
        return NDICE_OK;
    char what[64];
    (void)snprintf(what, sizeof what, "'%s', as in %s", token, site->callee->example);
    return nd_expect(p, token, what);
}

static ndice_status add_argument(nd_siblings *arguments, nd_parser *p)
{
    nd_operand argument;
    ND_TRY(nd_parse_expression(&argument, p));
    nd_append(arguments, &argument);
    return NDICE_OK;
}

static ndice_status parse_arguments(nd_operand *out, nd_parser *p, const call *site)
{
    const size_t wanted = site->callee->arguments;
    nd_siblings arguments = {0};
    ND_TRY(add_argument(&arguments, p));
    for (size_t count = 1; wanted > 0 ? count < wanted : nd_sees(&p->lexer, ","); count++) {
        ND_TRY(expect_in(p, ",", site));
        ND_TRY(add_argument(&arguments, p));
    }
    *out = arguments.first;
    return nd_nest(out, p, site->callee->kind, site->offset);
}

static ndice_status parse_explode(nd_operand *out, nd_parser *p, const call *site)
{
    ND_TRY(parse_arguments(out, p, site));
    ND_TRY(expect_in(p, ",", site));
    out->node->explode.kind = ND_EXPLODE_CAPPED;
    out->node->explode.on_highest = true;
    return nd_read_integer(&out->node->explode.cap, &p->lexer,
                           "the most extra rolls (a number, 0 or more)");
}

/* Reads ", body" with the name in scope, and makes the node that binds it. */
static ndice_status parse_body(nd_operand *out, nd_parser *p, const call *site, nd_name name,
                               nd_siblings *parts)
{
    ND_TRY(expect_in(p, ",", site));
    p->names[p->name_count++] = name;
    ND_TRY(add_argument(parts, p));
    p->name_count--;
    *out = parts->first;
    ND_TRY(nd_nest(out, p, site->callee->kind, site->offset));
    out->node->name.depth = p->name_count;
    out->node->name.text = name.text;
    return NDICE_OK;
}

static ndice_status parse_let(nd_operand *out, nd_parser *p, const call *site)
{
    nd_name name;
    nd_siblings parts = {0};
    ND_TRY(nd_read_new_name(&name, p));
    ND_TRY(add_argument(&parts, p));
    return parse_body(out, p, site, name, &parts);
}

static ndice_status add_index_end(nd_siblings *parts, nd_parser *p)
{
    nd_operand end;
    ND_TRY(nd_parse_fixed(&end, p, "the range of an index"));
    nd_append(parts, &end);
    return NDICE_OK;
}

static ndice_status parse_total(nd_operand *out, nd_parser *p, const call *site)
{
    nd_lexer ahead = p->lexer;
    nd_lex_from(&ahead, ahead.at + nd_name_length(&ahead));
    if (!nd_sees(&ahead, "="))
        return nd_parse_expression(out, p);
    nd_name name;
    nd_siblings parts = {0};
    ND_TRY(nd_read_new_name(&name, p));
    ND_TRY(add_index_end(&parts, p));
    ND_TRY(expect_in(p, "..", site));
    ND_TRY(add_index_end(&parts, p));
    return parse_body(out, p, site, name, &parts);
}

static ndice_status parse_binom(nd_operand *out, nd_parser *p, const call *site)
{
    return nd_parse_trials(out, p, site->offset);
}

static const function functions[] = {
    {"abs", parse_arguments, ND_NODE_ABS, 1, "abs(d6-d6)"},
    {"binom", parse_binom, ND_NODE_DICE, 0, "binom(10,0.3)"},
    {"explode", parse_explode, ND_NODE_EXPLODE, 1, "explode(d6,2)"},
    {"if", parse_arguments, ND_NODE_IF, 3, "if(d20>=11,2d6,0)"},
    {"let", parse_let, ND_NODE_LET, 0, "let(r=d20, r*r)"},
    {"max", parse_arguments, ND_NODE_MAX, 0, "max(d6,d8)"},
    {"min", parse_arguments, ND_NODE_MIN, 0, "min(d6,d8)"},
    {"pool", parse_arguments, ND_NODE_COPIES, 2, "pool(6,3d6)"},
    {"sum", parse_total, ND_NODE_INDEXED, 0, "sum(3d6) or sum(i=1..9, d(i))"},
};

static const function *function_at(const nd_lexer *lexer)
{
    for (size_t i = 0; i < ND_LENGTH(functions); i++)
        if (nd_sees(lexer, functions[i].name) && nd_name_length(lexer) == lexer->length)
            return &functions[i];
    return NULL;
}

bool nd_sees_function(const nd_lexer *lexer)
{
    return function_at(lexer) != NULL;
}

ndice_status nd_parse_call(nd_operand *out, nd_parser *p, uint32_t offset)
{
    const size_t start = p->lexer.at;
    const call site = {function_at(&p->lexer), offset};
    nd_advance(&p->lexer);
    if (!nd_sees(&p->lexer, "("))
        return expect_in(p, "(", &site);
    ND_TRY(nd_open(p));
    ND_TRY(site.callee->parse(out, p, &site));
    out->start = start;
    out->form = site.callee->kind == ND_NODE_COPIES ? ND_FORM_POOL : ND_FORM_OTHER;
    p->open_brackets--;
    return expect_in(p, ")", &site);
}
