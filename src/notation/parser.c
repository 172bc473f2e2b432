/* Operators, and the choice among operands. grammar.h has the rules. */
#include "notation/parser.h"

#include <stdlib.h>

#include "notation/grammar.h"
#include "notation/habits.h"
#include "notation/names.h"
#include "notation/refusals.h"

/* For arithmetic on all the weights of one text, so that a refusal comes within a second. */
#define WEIGHT_NANOSECONDS 7e8

/* A constant changes sign in place, which halves the nodes of 1-1-1-... */
static ndice_status negate(nd_operand *value, nd_parser *p, uint32_t offset)
{
    if (value->node->kind != ND_NODE_CONSTANT)
        return nd_wrap(value, p, ND_NODE_NEGATE, offset);
    value->node->constant = -value->node->constant;
    return NDICE_OK;
}

ndice_status nd_parse_bracket(nd_operand *out, nd_parser *p)
{
    const size_t start = p->lexer.at;
    const uint32_t offset = nd_token_offset(&p->lexer);
    nd_siblings results = {0};
    ND_TRY(nd_open(p));
    do {
        ND_TRY(nd_parse_expression(out, p));
        nd_append(&results, out);
    } while (nd_accept(&p->lexer, ","));
    *out = results.first;
    if (out->node->next)
        ND_TRY(nd_nest(out, p, ND_NODE_TUPLE, offset));
    out->start = start;
    out->form = ND_FORM_OTHER;
    return nd_close(p, ")", "an operator or ')'");
}

static ndice_status parse_word(nd_operand *out, nd_parser *p, uint32_t offset)
{
    if (nd_sees_call(p))
        return nd_parse_call(out, p, offset);
    if (nd_sees_one_die(p))
        return nd_parse_dice(out, p, 1, offset);
    return nd_parse_name(out, p, offset);
}

static ndice_status parse_primary(nd_operand *out, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    const uint32_t offset = nd_token_offset(lexer);
    *out = (nd_operand){.start = lexer->at};
    if (nd_sees(lexer, "(")) {
        ND_TRY(nd_parse_bracket(out, p));
        return nd_sees_die_letter(lexer) ? nd_parse_dice(out, p, 1, offset) : NDICE_OK;
    }
    if (nd_sees(lexer, "["))
        return nd_parse_list(out, p, offset);
    if (nd_name_length(lexer) > 0)
        return parse_word(out, p, offset);
    int64_t number = 0;
    if (lexer->kind == ND_TOKEN_SYMBOL)
        ND_TRY(nd_refuse_opening(lexer));
    ND_TRY(nd_read_whole(&number, lexer, "dice or a number, such as 3d6"));
    if (nd_sees_die_letter(lexer))
        return nd_parse_dice(out, p, number, offset);
    out->form = ND_FORM_NUMBER;
    return nd_make_constant(out, p, number, offset);
}

/* Whether a modifier or a refused operator may begin here. A long sum skips those checks. */
static bool sees_suffix(const nd_lexer *lexer)
{
    const char first = lexer->folded[lexer->at];
    return lexer->kind == ND_TOKEN_WORD || first == '!' || first == '/' || first == ',' ||
           first == '[' || first == '&' || first == '|';
}

static ndice_status parse_unary(nd_operand *out, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    const size_t start = lexer->at;
    const uint32_t offset = nd_token_offset(lexer);
    size_t signs = 0;
    for (; nd_sees(lexer, "-"); nd_advance(lexer))
        ND_TRY(nd_deepen(&signs, p, nd_token_offset(lexer)));
    ND_TRY(parse_primary(out, p));
    if (sees_suffix(lexer)) {
        ND_TRY(nd_parse_modifiers(out, p));
        ND_TRY(nd_refuse_operator(lexer, start, out->form));
    }
    out->start = start;
    p->latest_start = start;
    for (; signs > 0; signs--) {
        ND_TRY(negate(out, p, offset));
        if (out->node->kind == ND_NODE_NEGATE)
            ND_TRY(nd_deepen(&out->nesting, p, offset));
    }
    return NDICE_OK;
}

static ndice_status parse_product(nd_operand *out, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    ND_TRY(parse_unary(out, p));
    while (nd_sees(lexer, "*") || nd_sees(lexer, "//") || nd_sees(lexer, "%")) {
        const nd_node_kind kind = nd_sees(lexer, "*")   ? ND_NODE_PRODUCT
                                  : nd_sees(lexer, "%") ? ND_NODE_MODULO
                                                        : ND_NODE_QUOTIENT;
        const uint32_t offset = nd_token_offset(lexer);
        nd_advance(lexer);
        nd_operand right;
        ND_TRY(parse_unary(&right, p));
        ND_TRY(nd_join(out, &right, p, kind, offset));
    }
    return NDICE_OK;
}

static ndice_status parse_sum(nd_operand *out, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    const uint32_t offset = nd_token_offset(lexer);
    nd_siblings terms = {0};
    ND_TRY(parse_product(out, p));
    nd_append(&terms, out);
    while (nd_sees(lexer, "+") || nd_sees(lexer, "-")) {
        const bool subtracts = nd_sees(lexer, "-");
        const uint32_t sign_offset = nd_token_offset(lexer);
        nd_advance(lexer);
        ND_TRY(parse_product(out, p));
        if (subtracts)
            ND_TRY(negate(out, p, sign_offset));
        nd_append(&terms, out);
    }
    *out = terms.first;
    return out->node->next ? nd_wrap(out, p, ND_NODE_SUM, offset) : NDICE_OK;
}

static ndice_status parse_comparison(nd_operand *out, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    ND_TRY(parse_sum(out, p));
    const size_t at = lexer->at;
    const uint32_t offset = nd_token_offset(lexer);
    nd_relation relation;
    if (!nd_accept_relation(&relation, lexer))
        return NDICE_OK;
    nd_operand right;
    ND_TRY(parse_sum(&right, p));
    ND_TRY(nd_refuse_comparison(lexer, out, at, relation, &right));
    ND_TRY(nd_join(out, &right, p, ND_NODE_COMPARE, offset));
    out->node->relation = relation;
    const size_t next_at = lexer->at;
    if (nd_accept_relation(&relation, lexer))
        return ND_FAIL_AT(lexer, next_at, NDICE_ERROR_INPUT,
                          "comparisons do not chain; for a range, name the roll, "
                          "as in let(r=d6, r>=2 and r<=4)");
    return NDICE_OK;
}

static ndice_status parse_negation(nd_operand *out, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    const size_t start = lexer->at;
    const uint32_t offset = nd_token_offset(lexer);
    size_t nots = 0;
    for (; nd_sees_unbound(p, "not"); nd_advance(lexer))
        ND_TRY(nd_deepen(&nots, p, nd_token_offset(lexer)));
    ND_TRY(parse_comparison(out, p));
    for (; nots > 0; nots--) {
        ND_TRY(nd_nest(out, p, ND_NODE_NOT, offset));
        out->start = start;
    }
    return NDICE_OK;
}

/* The operands of an "or" are those joined by "and", whose own are negations. */
static ndice_status parse_logic(nd_operand *out, nd_parser *p, nd_node_kind kind)
{
    const bool is_or = kind == ND_NODE_OR;
    ND_TRY(is_or ? parse_logic(out, p, ND_NODE_AND) : parse_negation(out, p));
    while (nd_sees(&p->lexer, is_or ? "or" : "and")) {
        const uint32_t offset = nd_token_offset(&p->lexer);
        nd_advance(&p->lexer);
        nd_operand right;
        ND_TRY(is_or ? parse_logic(&right, p, ND_NODE_AND) : parse_negation(&right, p));
        ND_TRY(nd_join(out, &right, p, kind, offset));
    }
    return NDICE_OK;
}

ndice_status nd_parse_expression(nd_operand *out, nd_parser *p)
{
    return parse_logic(out, p, ND_NODE_OR);
}

static ndice_status require_fixed(const nd_operand *value, nd_parser *p, const char *what)
{
    if (value->node->has_dice)
        return ND_FAIL_AT(&p->lexer, value->start, NDICE_ERROR_INPUT,
                          "%s cannot hold dice; roll them first with let, and use the name here",
                          what);
    return nd_require_one_result(value->node, p);
}

ndice_status nd_parse_fixed(nd_operand *out, nd_parser *p, const char *what)
{
    ND_TRY(nd_parse_expression(out, p));
    return require_fixed(out, p, what);
}

ndice_status nd_parse_fixed_bracket(nd_operand *out, nd_parser *p, const char *what)
{
    ND_TRY(nd_parse_bracket(out, p));
    return require_fixed(out, p, what);
}

static ndice_status parse_text(const nd_node **root, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    nd_lex_from(lexer, 0);
    nd_operand whole;
    ND_TRY(nd_parse_expression(&whole, p));
    if (nd_sees(lexer, ")") || nd_sees(lexer, "]"))
        return ND_FAIL_AT(lexer, lexer->at, NDICE_ERROR_INPUT, "this '%c' closes no bracket",
                          lexer->folded[lexer->at]);
    ND_TRY(nd_refuse_thousands(lexer, p->latest_start));
    if (lexer->kind != ND_TOKEN_END)
        return ND_EXPECTED(lexer, "an operator (such as +, * or ==)");
    *root = whole.node;
    return NDICE_OK;
}

ndice_status nd_parse(ndice_expr *expr, const char *text, size_t length, ndice_ctx *ctx)
{
    char *folded = nd_fold(text, length);
    if (!folded)
        return ND_OUT_OF_MEMORY(ctx);
    nd_parser p = {
        .lexer = {.typed = text, .folded = folded, .names_places = expr->text != NULL, .ctx = ctx},
        .storage = expr->storage,
        .allowance = {WEIGHT_NANOSECONDS},
    };
    const ndice_status status = parse_text(&expr->root, &p);
    free(folded);
    return status;
}
