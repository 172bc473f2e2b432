/* What may follow dice, in order: a reroll, an explosion, keeps and drops, a count. */
#include "notation/grammar.h"

#include <assert.h>

#include "notation/refusals.h"

static bool sees_strict(const nd_lexer *lexer)
{
    return nd_sees(lexer, "<") || nd_sees(lexer, ">");
}

/* Reads any relation but "!=", though a tree may hold no strict one. */
static ndice_status read_test(nd_condition *condition, nd_lexer *lexer)
{
    condition->relation = ND_EQUAL;
    if (!nd_sees(lexer, "!=") && nd_accept_relation(&condition->relation, lexer))
        return nd_read_signed(
            &condition->value, lexer,
            "a number for each die to match (to compare a total, put it in brackets)");
    return nd_read_signed(&condition->value, lexer, "a condition, such as 1, ==1, <=2 or >=5");
}

static ndice_status read_condition(nd_condition *condition, nd_lexer *lexer, size_t start)
{
    const size_t at = lexer->at;
    const bool is_strict = sees_strict(lexer);
    ND_TRY(read_test(condition, lexer));
    return is_strict ? nd_refuse_strict(lexer, start, at, *condition) : NDICE_OK;
}

/* The first ND_NODE_COPIES of the dice; any others are its siblings. */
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
    if (explodes_separately(die->node)) {
        nd_set_error(p->lexer.ctx, "a die of this list already explodes into more dice; to modify "
                                   "its total, write its '!' as '!!'");
        nd_point_at_offset(&p->lexer, offset);
        return NDICE_ERROR_INPUT;
    }
    const nd_operand whole = *die;
    ND_TRY(nd_make_constant(die, p, 1, whole.node->offset));
    return nd_join(die, &whole, p, ND_NODE_COPIES, whole.node->offset);
}

/* Puts a copy of the modifier above each item's die. */
static ndice_status modify(nd_operand *dice, nd_parser *p, const nd_node *modifier)
{
    ND_TRY(nd_separate_dice(dice, p));
    size_t added = 1;
    for (nd_node *item = first_item(dice); item; item = nd_editable(item->next)) {
        nd_operand die = {.node = nd_editable(item->child->next)};
        assert(die.node); /* an item is a number and a die */
        if (is_out_of_order(die.node, modifier->kind)) {
            ND_TRY(take_whole(&die, p, modifier->offset));
            item->is_bracketed = false;
            added = 2;
        }
        const nd_node *child = die.node;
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
    if (nd_accept(lexer, "r")) {
        nd_condition meant;
        if (read_test(&meant, lexer) != NDICE_OK)
            meant = (nd_condition){ND_EQUAL, 1};
        return nd_refuse_reroll(lexer, dice->start, at, meant);
    }
    reroll.reroll.once = nd_accept_front(lexer, "ro");
    if (!reroll.reroll.once && !nd_accept_front(lexer, "rr"))
        return NDICE_OK;
    ND_TRY(read_condition(&reroll.reroll.condition, lexer, dice->start));
    return modify(dice, p, &reroll);
}

/* Whether the token is "!=" before a number that does not begin dice. */
static bool sees_unequal_number(int64_t *number, const nd_lexer *lexer)
{
    nd_lexer ahead = *lexer;
    ahead.ctx = NULL;
    if (!nd_accept(&ahead, "!="))
        return false;
    const bool negative = nd_accept(&ahead, "-");
    if (ahead.kind != ND_TOKEN_INTEGER || nd_read_integer(number, &ahead, "a number") != NDICE_OK)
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
                                   !nd_sees(lexer, ">=");
    if (!explosion.explode.on_highest)
        ND_TRY(read_condition(&explosion.explode.condition, lexer, dice->start));
    return modify(dice, p, &explosion);
}

static ndice_status make_pool(nd_operand *dice, nd_parser *p)
{
    if (dice->node->kind == ND_NODE_POOL)
        return NDICE_OK;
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
    for (const nd_node *item = first_item(dice); item; item = item->next) {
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
        const char *doubt = NULL;
        if (!accept_keep(&read.kind, &doubt, lexer))
            return NDICE_OK;
        if (lexer->kind == ND_TOKEN_INTEGER)
            ND_TRY(nd_read_integer(&read.count, lexer, "a number of dice"));
        ND_TRY(make_pool(dice, p));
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
    ND_TRY(read_condition(&condition, &p->lexer, dice->start));
    ND_TRY(make_pool(dice, p));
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
    if (nd_is_bare_dice(value)) {
        ND_TRY(parse_reroll(value, p));
        ND_TRY(parse_explosion(value, p));
        ND_TRY(parse_keeps(value, p));
        ND_TRY(parse_count(value, p));
        value->form = form;
        fault = "modifiers go in this order: one reroll, one explosion, keeps and drops, one count";
    }
    if (sees_modifier(&p->lexer))
        return ND_FAIL_AT(&p->lexer, p->lexer.at, NDICE_ERROR_INPUT, "%s", fault);
    return NDICE_OK;
}
