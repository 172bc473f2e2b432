/* What may follow dice, in order: a reroll, an explosion, keeps and drops, a count. */
#include "notation/grammar.h"

#include <assert.h>

#include "base/integers.h"
#include "notation/habits.h"
#include "notation/names.h"
#include "notation/refusals.h"

static bool sees_strict(const nd_lexer *lexer)
{
    return nd_sees(lexer, "<") || nd_sees(lexer, ">");
}

/* A number that was written as an expression, and its length in the text. {0} is none. */
typedef struct {
    nd_operand operand;
    size_t length;
} expression;

/* Reads a modifier's number, from its bracket. A constant that is at least `least` is the value. */
static ndice_status read_bracketed(int64_t *value, expression *written, nd_parser *p, int64_t least)
{
    ND_TRY(nd_parse_fixed_bracket(&written->operand, p, "the number in a modifier"));
    const nd_node *node = written->operand.node;
    written->length = p->lexer.at - written->operand.start;
    *value = 0;
    if (node->kind == ND_NODE_CONSTANT && node->constant >= least) {
        *value = node->constant;
        *written = (expression){0};
    }
    return NDICE_OK;
}

/* Reads any relation but "!=", though a tree may hold no strict one. */
static ndice_status read_test(nd_condition *condition, expression *threshold, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    condition->relation = ND_EQUAL;
    const bool is_related =
        !nd_sees(lexer, "!=") && nd_accept_relation(&condition->relation, lexer);
    if (nd_sees(lexer, "("))
        return read_bracketed(&condition->value, threshold, p, INT64_MIN);
    const bool is_negative = nd_accept_sign(lexer);
    ND_TRY(nd_read_integer(&condition->value, lexer,
                           is_related ? "a number for each die to match, such as 5 or (t) (to "
                                        "compare a total, put it in brackets)"
                                      : "a condition, such as 1, ==1, <=2, >=5 or >=(t)"));
    condition->value = is_negative ? -condition->value : condition->value;
    return NDICE_OK;
}

static ndice_status read_condition(nd_condition *condition, expression *threshold, nd_parser *p,
                                   size_t start)
{
    const size_t at = p->lexer.at;
    const bool is_strict = sees_strict(&p->lexer);
    ND_TRY(read_test(condition, threshold, p));
    if (!is_strict)
        return NDICE_OK;
    return threshold->operand.node
               ? nd_refuse_strict_bracket(&p->lexer, start, at, threshold->operand.start)
               : nd_refuse_strict(&p->lexer, start, at, *condition);
}

/* Counts the expression toward the nesting of the dice that it modifies. */
static ndice_status include(nd_operand *dice, nd_parser *p, const expression *written)
{
    if (!written->operand.node || written->operand.nesting < dice->nesting)
        return NDICE_OK;
    dice->nesting = written->operand.nesting;
    return nd_deepen(&dice->nesting, p, written->operand.node->offset);
}

/* The first ND_NODE_COPIES or ND_NODE_DRAW of the dice; any others are its siblings. */
static nd_node *first_item(const nd_operand *dice)
{
    return dice->node->kind == ND_NODE_POOL ? nd_editable(dice->node->child) : dice->node;
}

static bool explodes_separately(const nd_node *die)
{
    return die->kind == ND_NODE_EXPLODE && die->explode.kind == ND_EXPLODE_SEPARATE;
}

/* A list item's own modifiers may be ones that cannot come before the list's. */
static bool is_out_of_order(const nd_node *die, nd_node_kind next)
{
    if (die->kind == ND_NODE_EXPLODE)
        return die->explode.kind != ND_EXPLODE_CAPPED;
    return die->kind == ND_NODE_REROLL && next == ND_NODE_REROLL;
}

/* Such a die is taken whole, as in pool(2,d6ro1)ro2. */
static ndice_status take_whole(nd_operand *die, nd_parser *p, uint32_t offset)
{
    if (explodes_separately(die->node))
        return ND_FAIL_AT_OFFSET(p, offset,
                                 "a die of this list already explodes into more dice; to modify "
                                 "its total, write its '!' as '!!'");
    const nd_operand whole = *die;
    ND_TRY(nd_make_constant(die, p, 1, whole.node->offset));
    return nd_join(die, &whole, p, ND_NODE_COPIES, whole.node->offset);
}

/* Puts a copy of the modifier above each item's die. They share the threshold. */
static ndice_status modify(nd_operand *dice, nd_parser *p, const nd_node *modifier,
                           const expression *threshold)
{
    ND_TRY(nd_separate_dice(dice, p));
    ND_TRY(include(dice, p, threshold));
    size_t added = 1;
    for (nd_node *item = first_item(dice); item; item = nd_editable(item->next)) {
        if (item->kind == ND_NODE_DRAW)
            return ND_FAIL_AT_OFFSET(p, modifier->offset,
                                     "drawn cards cannot be rerolled or explode; only keeps, drops "
                                     "and cs may follow a draw");
        p->shared_length += threshold->length;
        if (p->shared_length > NDICE_MAX_TEXT_BYTES)
            return ND_FAIL_AT(&p->lexer, threshold->operand.start, NDICE_ERROR_LIMIT,
                              "written out for each item of the list, this would be longer than "
                              "the limit of %d MiB; name it with let",
                              NDICE_MAX_TEXT_BYTES >> 20);
        nd_operand die = {.node = nd_editable(item->child->next)};
        assert(die.node); /* an item is a number and a die */
        ND_TRY(nd_refuse_given_again(die.node, p, modifier->offset));
        if (is_out_of_order(die.node, modifier->kind)) {
            ND_TRY(take_whole(&die, p, modifier->offset));
            item->is_bracketed = false;
            added = 2;
        }
        nd_node *child = die.node;
        child->next = threshold->operand.node;
        ND_TRY(nd_make_leaf(&die, p, modifier->kind, modifier->offset));
        *die.node = *modifier;
        die.node->has_dice = true;
        die.node->child = child;
        nd_editable(item->child)->next = die.node;
    }
    for (; added > 0; added--)
        ND_TRY(nd_deepen(&dice->nesting, p, modifier->offset));
    return NDICE_OK;
}

static nd_node modifier_at(nd_lexer *lexer, nd_node_kind kind)
{
    return (nd_node){.kind = kind, .offset = nd_token_offset(lexer) & INT32_MAX, .dice = {0}};
}

static ndice_status parse_reroll(nd_operand *dice, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    const size_t at = lexer->at;
    nd_node reroll = modifier_at(lexer, ND_NODE_REROLL);
    expression threshold = {0};
    if (nd_accept(lexer, "r")) {
        nd_condition meant;
        if (read_test(&meant, &threshold, p) != NDICE_OK || threshold.operand.node)
            meant = (nd_condition){ND_EQUAL, 1};
        return nd_refuse_reroll(lexer, dice->start, at, meant);
    }
    reroll.reroll.once = nd_accept_front(lexer, "ro");
    if (!reroll.reroll.once && !nd_accept_front(lexer, "rr"))
        return NDICE_OK;
    ND_TRY(read_condition(&reroll.reroll.condition, &threshold, p, dice->start));
    return modify(dice, p, &reroll, &threshold);
}

/* Whether the token is "!=" before a number that does not begin dice. */
static bool sees_unequal_number(int64_t *number, const nd_lexer *lexer)
{
    nd_lexer ahead = *lexer;
    ahead.ctx = NULL;
    if (!nd_accept(&ahead, "!="))
        return false;
    const bool negative = nd_accept(&ahead, "-");
    if (ahead.kind != ND_TOKEN_INTEGER || nd_read_whole(number, &ahead, "a number") != NDICE_OK)
        return false;
    if (negative)
        *number = -*number;
    return !nd_sees_die_letter(&ahead);
}

/* Moves past one mark of an explosion. The lexer takes the front of "!==3" for "!=". */
static ndice_status accept_mark(bool *accepted, nd_lexer *lexer, size_t start)
{
    int64_t number = 0;
    if (sees_unequal_number(&number, lexer))
        return nd_refuse_unequal(lexer, start, number);
    *accepted =
        nd_sees(lexer, "!") || (nd_sees(lexer, "!=") && lexer->folded[lexer->at + 2] == '=');
    if (*accepted)
        nd_lex_from(lexer, lexer->at + 1);
    return NDICE_OK;
}

static ndice_status parse_explosion(nd_operand *dice, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    const size_t at = lexer->at;
    nd_node explosion = modifier_at(lexer, ND_NODE_EXPLODE);
    bool explodes = false;
    bool compounds = false;
    ND_TRY(accept_mark(&explodes, lexer, dice->start));
    if (!explodes)
        return NDICE_OK;
    if (lexer->at == at + 1)
        ND_TRY(accept_mark(&compounds, lexer, dice->start));
    explosion.explode.kind = compounds ? ND_EXPLODE_COMPOUND : ND_EXPLODE_SEPARATE;
    explosion.explode.on_highest = lexer->kind != ND_TOKEN_INTEGER && !sees_strict(lexer) &&
                                   !nd_sees(lexer, "==") && !nd_sees(lexer, "<=") &&
                                   !nd_sees(lexer, ">=") && !nd_sees(lexer, "(");
    expression threshold = {0};
    if (!explosion.explode.on_highest)
        ND_TRY(read_condition(&explosion.explode.condition, &threshold, p, dice->start));
    return modify(dice, p, &explosion, &threshold);
}

static bool is_pool(const nd_node *node)
{
    return node->kind == ND_NODE_POOL || node->kind == ND_NODE_NAMED_POOL;
}

bool nd_holds_dice(const nd_operand *value, const nd_parser *p)
{
    const nd_node *node = value->node;
    if (value->form == ND_FORM_NAME && node->kind == ND_NODE_NAME)
        return p->names[node->name.depth].holds_dice;
    return (nd_is_bare_dice(value) || value->form == ND_FORM_NAME) &&
           !(is_pool(node) && node->pool.counted);
}

ndice_status nd_make_pool(nd_operand *dice, nd_parser *p)
{
    if (is_pool(dice->node))
        return NDICE_OK;
    if (dice->node->kind == ND_NODE_NAME) {
        ND_TRY(nd_look_at(dice->node, p));
        return nd_nest(dice, p, ND_NODE_NAMED_POOL, dice->node->offset);
    }
    ND_TRY(nd_separate_dice(dice, p));
    return nd_nest(dice, p, ND_NODE_POOL, dice->node->offset);
}

/* A lone K or D is taken for its likeliest meaning, and `doubt` says why it must be refused. */
static bool accept_keep(nd_keep_kind *kind, const char **doubt, nd_lexer *lexer)
{
    for (*kind = ND_KEEP_HIGHEST; *kind <= ND_DROP_LOWEST; ++*kind)
        if (nd_accept_front(lexer, nd_keep_word(*kind)))
            return true;
    if (nd_accept(lexer, "k")) {
        *kind = ND_KEEP_HIGHEST;
        *doubt = "'k' could keep the highest dice or those that match; for the highest";
    } else if (nd_accept(lexer, "d")) {
        *kind = ND_DROP_LOWEST;
        *doubt =
            "a second 'd' could drop dice or roll more (is a '+' missing?); to drop the lowest";
    }
    return *doubt != NULL;
}

/* Turns each "!" into "!!", for the rewrite. Returns whether there was one. */
static bool compound_explosions(const nd_operand *dice)
{
    bool found = false;
    for (const nd_node *item = dice->node->has_dice ? first_item(dice) : NULL; item;
         item = item->next) {
        if (explodes_separately(item->child->next)) {
            nd_editable(item->child->next)->explode.kind = ND_EXPLODE_COMPOUND;
            found = true;
        }
    }
    return found;
}

static ndice_status parse_keeps(nd_operand *dice, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    for (nd_keep *last = NULL;;) {
        const size_t at = lexer->at;
        nd_keep read = {.offset = nd_token_offset(lexer), .count = 1};
        expression number = {0};
        const char *doubt = NULL;
        if (!accept_keep(&read.kind, &doubt, lexer))
            return NDICE_OK;
        if (lexer->kind == ND_TOKEN_INTEGER)
            ND_TRY(nd_read_integer(&read.count, lexer, "a number of dice"));
        else if (nd_sees(lexer, "("))
            ND_TRY(read_bracketed(&read.count, &number, p, 0));
        read.number = number.operand.node;
        ND_TRY(nd_make_pool(dice, p));
        ND_TRY(include(dice, p, &number));
        nd_keep *keep = nd_new_keep(p->storage);
        if (!keep)
            return ND_OUT_OF_MEMORY(lexer->ctx);
        *keep = read;
        *(last ? &last->next : &dice->node->pool.keeps) = keep;
        if (!last && compound_explosions(dice) && !doubt)
            doubt =
                "the extra rolls of '!' could join the pool or their own die; for their own die";
        if (doubt)
            return nd_refuse_for_tree(lexer, at, doubt, dice->node);
        last = keep;
    }
}

static ndice_status parse_count(nd_operand *dice, nd_parser *p)
{
    if (!nd_accept_front(&p->lexer, "cs"))
        return NDICE_OK;
    nd_condition condition;
    expression threshold = {0};
    ND_TRY(read_condition(&condition, &threshold, p, dice->start));
    ND_TRY(nd_make_pool(dice, p));
    ND_TRY(include(dice, p, &threshold));
    dice->node->pool.threshold = threshold.operand.node;
    dice->node->pool.counted = nd_store_condition(p->storage, condition);
    return dice->node->pool.counted ? NDICE_OK : ND_OUT_OF_MEMORY(p->lexer.ctx);
}

static bool sees_modifier(const nd_lexer *lexer)
{
    return nd_sees(lexer, "!") || nd_sees(lexer, "ro") || nd_sees(lexer, "rr") ||
           nd_sees(lexer, "cs") || nd_sees(lexer, "kh") || nd_sees(lexer, "kl") ||
           nd_sees(lexer, "dh") || nd_sees(lexer, "dl");
}

ndice_status nd_parse_modifiers(nd_operand *value, nd_parser *p)
{
    const nd_form form = value->form;
    const char *fault = "a modifier must follow dice directly, as in 4d6kh3, or a pool, as in "
                        "[d6+1,d8]kh1 or pool(2,d6+1)kh1";
    const bool is_bare_dice = nd_is_bare_dice(value);
    if (is_bare_dice) {
        ND_TRY(parse_reroll(value, p));
        ND_TRY(parse_explosion(value, p));
        fault = "modifiers go in this order: one reroll, one explosion, keeps and drops, one count";
    } else if (form == ND_FORM_NAME) {
        fault = "a name's dice are already rolled, so it takes only keeps and drops, and then one "
                "count; reroll or explode them where the name is bound";
    }
    if (is_bare_dice || form == ND_FORM_NAME) {
        ND_TRY(parse_keeps(value, p));
        const size_t count_at = p->lexer.at;
        ND_TRY(parse_count(value, p));
        value->form = form;
        ND_TRY(nd_refuse_foreign_modifier(value, p, count_at));
    }
    if (nd_sees(&p->lexer, "["))
        return ND_FAIL_AT(&p->lexer, p->lexer.at, NDICE_ERROR_INPUT,
                          "an index follows only a bare name, as in let(p=4d6kh3, p[1])");
    if (sees_modifier(&p->lexer))
        return ND_FAIL_AT(&p->lexer, p->lexer.at, NDICE_ERROR_INPUT, "%s", fault);
    return NDICE_OK;
}
