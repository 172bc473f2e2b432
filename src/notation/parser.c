/* Recursive descent, one function for each rule:
 *
 *   sum     = product { ("+" | "-") product }
 *   product = unary { "*" unary }
 *   unary   = { "-" } primary
 *   primary = integer | [integer] ("d" | "w") die | "(" sum ")" | "binom(" integer "," chance ")"
 *   die     = integer | "%" | "f" | "{" faces "}"
 *
 * Only brackets recurse. They nest at most NDICE_MAX_NESTING deep, and so do signs and products
 * together. A bracket adds at most a sum and a subtraction, so a tree has under 3 * (that + 2)
 * levels. */
#include "notation/parser.h"

#include <stdlib.h>

#include "base/integers.h"
#include "notation/faces.h"
#include "notation/refusals.h"
#include "notation/storage.h"

/* For arithmetic on all the weights of one text, so that a refusal comes within a second. */
#define WEIGHT_NANOSECONDS 7e8

typedef struct {
    nd_lexer lexer;
    nd_storage *storage;
    nd_allowance allowance;
    size_t open_brackets;
    const nd_faces *fudge; /* shared by every dF */
} parser;

typedef struct {
    nd_node *node;
    size_t nesting; /* the most signs and products on any path down */
    bool has_dice;
} operand;

static ndice_status parse_sum(operand *out, parser *p);

static ndice_status make_node(nd_node **node, parser *p, nd_node_kind kind, uint32_t offset)
{
    *node = nd_new_node(p->storage, kind, offset);
    return *node ? NDICE_OK : ND_OUT_OF_MEMORY(p->lexer.ctx);
}

/* Makes the operand the first child of a new node, which takes its place. */
static ndice_status wrap(operand *value, parser *p, nd_node_kind kind, uint32_t offset)
{
    const nd_node *child = value->node;
    ND_TRY(make_node(&value->node, p, kind, offset));
    value->node->child = child;
    return NDICE_OK;
}

/* A constant changes sign in place, which halves the nodes of 1-1-1-... */
static ndice_status negate(operand *value, parser *p, uint32_t offset)
{
    if (value->node->kind != ND_NODE_CONSTANT)
        return wrap(value, p, ND_NODE_NEGATE, offset);
    value->node->constant = -value->node->constant;
    return NDICE_OK;
}

static void absorb(operand *whole, const operand *part)
{
    whole->nesting = ND_MAX(whole->nesting, part->nesting);
    whole->has_dice |= part->has_dice;
}

static ndice_status deepen(size_t *depth, parser *p, size_t at, const char *what)
{
    if (++*depth > NDICE_MAX_NESTING)
        return ND_FAIL_AT(&p->lexer, at, NDICE_ERROR_LIMIT, "%s are nested more than %d deep", what,
                          NDICE_MAX_NESTING);
    return NDICE_OK;
}

static ndice_status expect(parser *p, const char *token, const char *what)
{
    return nd_accept(&p->lexer, token) ? NDICE_OK : ND_EXPECTED(&p->lexer, what);
}

static ndice_status parse_weighted(nd_node *dice, parser *p, nd_spelling spelling)
{
    nd_faces *faces = nd_new_faces(p->storage, spelling);
    if (!faces)
        return ND_OUT_OF_MEMORY(p->lexer.ctx);
    dice->dice.faces = faces;
    return spelling == ND_SPELLING_BINOM ? nd_read_trial(&faces->die, &p->lexer, &p->allowance)
                                         : nd_read_faces(&faces->die, &p->lexer, &p->allowance);
}

static ndice_status use_fudge(nd_node *dice, parser *p)
{
    if (!p->fudge) {
        mp_limb_t limb = 1;
        const mpz_t one = MPZ_ROINIT_N(&limb, 1);
        nd_faces *faces = nd_new_faces(p->storage, ND_SPELLING_FUDGE);
        if (!faces || !nd_die_add(&faces->die, -1, 1, one))
            return ND_OUT_OF_MEMORY(p->lexer.ctx);
        p->fudge = faces;
    }
    dice->dice.faces = p->fudge;
    return NDICE_OK;
}

static ndice_status parse_die(nd_node *dice, parser *p)
{
    nd_lexer *lexer = &p->lexer;
    if (nd_sees(lexer, "{"))
        return parse_weighted(dice, p, ND_SPELLING_LISTED);
    if (nd_accept_front(lexer, "f"))
        return use_fudge(dice, p);
    if (nd_accept(lexer, "%")) {
        dice->dice.sides = 100;
        return NDICE_OK;
    }
    const size_t start = lexer->at;
    ND_TRY(nd_read_integer(&dice->dice.sides, lexer, "the sides of a die, as in d6 or d{1,2,3}"));
    if (dice->dice.sides == 0)
        return ND_FAIL_AT(lexer, start, NDICE_ERROR_INPUT,
                          "a die needs at least one side; for one that shows 0, write d{0}");
    return NDICE_OK;
}

/* The letter of a die stands alone or before an F. Any other word is a name. */
static bool accept_die_letter(nd_lexer *lexer)
{
    if (lexer->kind != ND_TOKEN_WORD || (lexer->length > 1 && lexer->folded[lexer->at + 1] != 'f'))
        return false;
    return nd_accept_front(lexer, "d") || nd_accept_front(lexer, "w");
}

static ndice_status make_dice(operand *out, parser *p, int64_t count, uint32_t offset)
{
    ND_TRY(make_node(&out->node, p, ND_NODE_DICE, offset));
    out->node->dice.count = count;
    out->has_dice = true;
    return NDICE_OK;
}

static ndice_status parse_binom(operand *out, parser *p, uint32_t offset)
{
    int64_t trials = 0;
    ND_TRY(expect(p, "(", "'(', as in binom(10,0.3)"));
    ND_TRY(nd_read_integer(&trials, &p->lexer, "the number of trials"));
    ND_TRY(expect(p, ",", "',' and a chance, as in binom(10,0.3)"));
    ND_TRY(make_dice(out, p, trials, offset));
    ND_TRY(parse_weighted(out->node, p, ND_SPELLING_BINOM));
    return expect(p, ")", "')' after the chance");
}

static ndice_status parse_bracket(operand *out, parser *p)
{
    ND_TRY(deepen(&p->open_brackets, p, p->lexer.at, "brackets"));
    nd_advance(&p->lexer);
    ND_TRY(parse_sum(out, p));
    p->open_brackets--;
    return expect(p, ")", "an operator or ')'");
}

static ndice_status parse_primary(operand *out, nd_operand_end *end, parser *p)
{
    nd_lexer *lexer = &p->lexer;
    const uint32_t offset = nd_token_offset(lexer);
    *out = (operand){0};
    *end = ND_AFTER_BRACKET;
    if (nd_sees(lexer, "("))
        return parse_bracket(out, p);
    if (nd_accept(lexer, "binom"))
        return parse_binom(out, p, offset);

    const bool has_number = lexer->kind == ND_TOKEN_INTEGER;
    int64_t number = 1;
    if (has_number)
        ND_TRY(nd_read_integer(&number, lexer, "a number"));
    if (accept_die_letter(lexer)) {
        *end = ND_AFTER_DICE;
        ND_TRY(make_dice(out, p, number, offset));
        return parse_die(out->node, p);
    }
    if (!has_number)
        return ND_EXPECTED(lexer, "dice or a number, such as 3d6");
    *end = ND_AFTER_INTEGER;
    ND_TRY(make_node(&out->node, p, ND_NODE_CONSTANT, offset));
    out->node->constant = number;
    return NDICE_OK;
}

static ndice_status parse_unary(operand *out, parser *p)
{
    nd_lexer *lexer = &p->lexer;
    const size_t start = lexer->at;
    const uint32_t offset = nd_token_offset(lexer);
    size_t signs = 0;
    for (; nd_sees(lexer, "-"); nd_advance(lexer))
        ND_TRY(deepen(&signs, p, lexer->at, "signs and products"));
    nd_operand_end end;
    ND_TRY(parse_primary(out, &end, p));
    ND_TRY(nd_refuse_ambiguity(lexer, start, end));
    for (; signs > 0; signs--) {
        ND_TRY(negate(out, p, offset));
        if (out->node->kind == ND_NODE_NEGATE)
            ND_TRY(deepen(&out->nesting, p, start, "signs and products"));
    }
    return NDICE_OK;
}

static ndice_status parse_product(operand *out, parser *p)
{
    nd_lexer *lexer = &p->lexer;
    ND_TRY(parse_unary(out, p));
    while (nd_sees(lexer, "*")) {
        const size_t at = lexer->at;
        const uint32_t offset = nd_token_offset(lexer);
        nd_advance(lexer);
        operand right;
        ND_TRY(parse_unary(&right, p));
        if (out->has_dice && right.has_dice)
            return ND_FAIL_AT(lexer, at, NDICE_ERROR_INPUT,
                              "dice can be multiplied only by a number, not by other dice");
        out->node->next = right.node;
        absorb(out, &right);
        ND_TRY(deepen(&out->nesting, p, at, "signs and products"));
        ND_TRY(wrap(out, p, ND_NODE_PRODUCT, offset));
    }
    return NDICE_OK;
}

static ndice_status parse_sum(operand *out, parser *p)
{
    nd_lexer *lexer = &p->lexer;
    const uint32_t offset = nd_token_offset(lexer);
    ND_TRY(parse_product(out, p));
    nd_node *last = out->node;
    while (nd_sees(lexer, "+") || nd_sees(lexer, "-")) {
        const bool subtracts = nd_sees(lexer, "-");
        const uint32_t sign_offset = nd_token_offset(lexer);
        nd_advance(lexer);
        operand term;
        ND_TRY(parse_product(&term, p));
        if (subtracts)
            ND_TRY(negate(&term, p, sign_offset));
        absorb(out, &term);
        last->next = term.node;
        last = term.node;
    }
    return last == out->node ? NDICE_OK : wrap(out, p, ND_NODE_SUM, offset);
}

static ndice_status parse_text(const nd_node **root, parser *p)
{
    nd_lexer *lexer = &p->lexer;
    nd_lex_from(lexer, 0);
    operand whole;
    ND_TRY(parse_sum(&whole, p));
    if (nd_sees(lexer, ")"))
        return ND_FAIL_AT(lexer, lexer->at, NDICE_ERROR_INPUT, "this ')' closes no bracket");
    if (lexer->kind != ND_TOKEN_END)
        return ND_EXPECTED(lexer, "an operator (+, - or *)");
    *root = whole.node;
    return NDICE_OK;
}

ndice_status nd_parse(ndice_expr *expr, const char *text, size_t length, ndice_ctx *ctx)
{
    char *folded = nd_fold(text, length);
    if (!folded)
        return ND_OUT_OF_MEMORY(ctx);
    parser p = {
        .lexer = {.typed = text, .folded = folded, .names_places = expr->text != NULL, .ctx = ctx},
        .storage = expr->storage,
        .allowance = {WEIGHT_NANOSECONDS},
    };
    const ndice_status status = parse_text(&expr->root, &p);
    free(folded);
    return status;
}
