#include "notation/refusals.h"

#include <stdio.h>
#include <string.h>

#include "base/integers.h"
#include "notation/names.h"
#include "notation/printer.h"
#include "notation/quote.h"

/* A condition as a modifier takes it. A strict one either includes its number or does not. */
static nd_quotation spell_condition(nd_condition condition, bool includes)
{
    if (condition.relation == ND_LESS)
        condition = (nd_condition){ND_AT_MOST, condition.value - !includes};
    else if (condition.relation == ND_GREATER)
        condition = (nd_condition){ND_AT_LEAST, condition.value + !includes};
    const bool is_alone = condition.relation == ND_EQUAL && condition.value >= 0;
    nd_quotation out;
    (void)snprintf(out.text, sizeof out.text, "%s%lld",
                   is_alone ? "" : nd_relation_symbol(condition.relation),
                   (long long)condition.value);
    return out;
}

enum {
    MOST_THOUSANDS = 6 /* marks in a number up to 2^62 */
};

static bool is_thousands_mark(const char *text)
{
    return *text == ',' && nd_is_digit(text[-1]) && nd_digits_length(text + 1, 10) == 3;
}

static ndice_status replace_letter(nd_lexer *lexer, size_t start, const char *readings,
                                   const char *replacement, const char *example)
{
    return ND_REFUSE(lexer, lexer->at, "%s, write %s%s%s", readings,
                     nd_quote_span(lexer, start, lexer->at).text, replacement,
                     nd_quote_operand(lexer->folded + lexer->at + 1, example).text);
}

static ndice_status refuse_times(nd_lexer *lexer, size_t start, nd_form form)
{
    const nd_quotation right = nd_quote_operand(lexer->folded + lexer->at + 1, "2");
    if (form != ND_FORM_NUMBER || !strchr(right.text, 'd'))
        return replace_letter(lexer, start, "'x' could multiply or explode; to multiply", "*", "2");
    const nd_quotation left = nd_quote_span(lexer, start, lexer->at);
    return ND_REFUSE(lexer, lexer->at,
                     "'x' could repeat the roll or multiply one roll; write pool(%s,%s) or %s*%s",
                     left.text, right.text, left.text, right.text);
}

ndice_status nd_refuse_operator(nd_lexer *lexer, size_t start, nd_form form)
{
    if (nd_sees(lexer, "/"))
        return replace_letter(lexer, start,
                              "'/' could give a fraction, truncate or round down; to round down",
                              "//", "2");
    if (nd_sees(lexer, "x") || nd_sees(lexer, "xd") || nd_sees(lexer, "xdf"))
        return refuse_times(lexer, start, form);
    if (nd_sees(lexer, "&") || nd_sees(lexer, "|"))
        return ND_REFUSE(lexer, lexer->at,
                         "conditions are joined by words: write %s in place of %s",
                         nd_sees(lexer, "&") ? "and" : "or", nd_sees(lexer, "&") ? "&&" : "||");
    if (form == ND_FORM_NUMBER && nd_sees(lexer, "k"))
        return replace_letter(lexer, start, "'k' could mean dice, or roll and keep; for dice", "d",
                              "6");
    /* Nobody writes an argument as 000 or 050. */
    for (const char *mark = lexer->folded + lexer->at; is_thousands_mark(mark); mark += 4) {
        if (mark[1] == '0')
            return nd_refuse_thousands(lexer, start);
        if (mark > lexer->folded + lexer->at + 4 * MOST_THOUSANDS)
            break;
    }
    return NDICE_OK;
}

ndice_status nd_refuse_thousands(nd_lexer *lexer, size_t start)
{
    const char *rest = lexer->folded + lexer->at;
    if (!is_thousands_mark(rest))
        return NDICE_OK;
    char digits[ND_QUOTE_LENGTH + 1] = "";
    for (size_t length = 0; length + 3 < sizeof digits && is_thousands_mark(rest); length += 3) {
        memcpy(digits + length, rest + 1, 3);
        rest += 4;
    }
    return ND_REFUSE(lexer, lexer->at,
                     "',' could mark thousands or a list; for one number, write %s%s%s",
                     nd_quote_span(lexer, start, lexer->at).text, digits,
                     nd_is_letter(*rest) ? nd_quote_operand(rest, "").text : "");
}

ndice_status nd_refuse_strict(nd_lexer *lexer, size_t start, size_t at, nd_condition strict)
{
    const nd_quotation dice = nd_quote_span(lexer, start, at);
    return ND_REFUSE(
        lexer, at,
        "'%s' includes the number in some dice rollers and not in others; write %s%s or %s%s",
        nd_relation_symbol(strict.relation), dice.text, spell_condition(strict, true).text,
        dice.text, spell_condition(strict, false).text);
}

ndice_status nd_refuse_strict_bracket(nd_lexer *lexer, size_t start, size_t at, size_t bracket)
{
    const nd_quotation dice = nd_quote_span(lexer, start, at);
    const nd_quotation number = nd_quote_inside(lexer, bracket, lexer->at);
    const char symbol = lexer->folded[at];
    return ND_REFUSE(lexer, at,
                     "'%c' includes the number in some dice rollers and not in others; "
                     "write %s%c=(%s) or %s%c=((%s)%c1)",
                     symbol, dice.text, symbol, number.text, dice.text, symbol, number.text,
                     symbol == '<' ? '-' : '+');
}

ndice_status nd_refuse_given_again(const nd_node *die, nd_parser *p, uint32_t offset)
{
    return die->has_given ? ND_FAIL_AT_OFFSET(p, offset,
                                              "given throws out a whole roll, so it cannot stand "
                                              "under a reroll or an explosion")
                          : NDICE_OK;
}

/* The rollers that reroll for ever are those in which a strict condition includes its number. */
ndice_status nd_refuse_reroll(nd_lexer *lexer, size_t start, size_t at, nd_condition condition)
{
    const nd_quotation dice = nd_quote_span(lexer, start, at);
    return ND_REFUSE(lexer, at, "'r' could reroll for ever or only once; write %srr%s or %sro%s",
                     dice.text, spell_condition(condition, true).text, dice.text,
                     spell_condition(condition, false).text);
}

ndice_status nd_refuse_unequal(nd_lexer *lexer, size_t start, int64_t number)
{
    const nd_quotation dice = nd_quote_span(lexer, start, lexer->at);
    return ND_REFUSE(
        lexer, lexer->at,
        "'!=' after dice could explode on the number or mean not equal; write %s!%s or (%s)!=%lld",
        dice.text, spell_condition((nd_condition){ND_EQUAL, number}, true).text, dice.text,
        (long long)number);
}

ndice_status nd_refuse_rolled_sides(nd_parser *p, size_t start, size_t at)
{
    nd_lexer *lexer = &p->lexer;
    const nd_spare_name name = nd_find_spare_name(p, 'm');
    return ND_REFUSE(
        lexer, at,
        "the sides could be rolled once for all the dice or once for each; for one roll, "
        "write let(%s=%s, %s(%s))",
        name.text, nd_quote_inside(lexer, at, lexer->at).text, nd_quote_span(lexer, start, at).text,
        name.text);
}

ndice_status nd_refuse_for_tree(nd_lexer *lexer, size_t at, const char *readings,
                                const nd_node *rewrite)
{
    ndice_buffer text = {0};
    nd_print(&text, rewrite, ND_BINDS_AS_OR);
    ndice_status status = NDICE_ERROR_INPUT;
    if (text.failed)
        status = ND_OUT_OF_MEMORY(lexer->ctx);
    else
        (void)ND_REFUSE(lexer, at, "%s, write %s", readings,
                        nd_quote_text(text.text, text.text + text.length).text);
    nd_buffer_release(&text);
    return status;
}

/* Whether more than one die may be left after any keeps and drops. */
static bool has_several_dice(const nd_node *dice)
{
    if (dice->kind == ND_NODE_DICE)
        return dice->dice.count > 1;
    const bool is_pool = dice->kind == ND_NODE_POOL;
    bool is_known = true;
    nd_int128 count = 0;
    for (const nd_node *item = is_pool ? dice->child : dice; item; item = item->next) {
        is_known &= item->child->kind == ND_NODE_CONSTANT;
        count += is_known ? item->child->constant : 0;
    }
    for (const nd_keep *keep = is_pool ? dice->pool.keeps : NULL; keep; keep = keep->next) {
        const bool keeps = keep->kind == ND_KEEP_HIGHEST || keep->kind == ND_KEEP_LOWEST;
        count = keeps ? keep->count : count - keep->count;
        is_known = (is_known || keeps) && !keep->number;
    }
    return !is_known || count > 1;
}

static ndice_status refuse_several(nd_lexer *lexer, const nd_operand *left, size_t at,
                                   nd_relation relation, const nd_operand *right)
{
    const nd_quotation dice = nd_quote_span(lexer, left->start, at);
    const char *symbol = nd_relation_symbol(relation);
    char counts[2 * sizeof(nd_quotation) + 64] = "";
    if (right->form == ND_FORM_NUMBER && relation != ND_NOT_EQUAL) {
        const nd_condition condition = {relation, right->node->constant};
        const int readings = relation == ND_LESS || relation == ND_GREATER ? 2 : 1;
        for (int i = 0; i < readings; i++)
            (void)snprintf(strchr(counts, '\0'), sizeof counts / 2, "%.63scs%.24s or ", dice.text,
                           spell_condition(condition, i == 0).text);
    }
    return ND_REFUSE(lexer, at,
                     "'%s' after several dice could count those that match or compare their sum; "
                     "write %ssum(%s)%s%s",
                     symbol, counts, dice.text, symbol,
                     nd_quote_span(lexer, right->start, lexer->at).text);
}

ndice_status nd_refuse_comparison(nd_lexer *lexer, const nd_operand *left, size_t at,
                                  nd_relation relation, const nd_operand *right)
{
    if (!nd_is_bare_dice(left) || (left->node->kind == ND_NODE_POOL && left->node->pool.counted))
        return NDICE_OK;
    if (has_several_dice(left->node))
        return refuse_several(lexer, left, at, relation, right);
    if (left->form == ND_FORM_DICE && right->form == ND_FORM_NUMBER &&
        (relation == ND_LESS || relation == ND_GREATER))
        return nd_refuse_strict(lexer, left->start, at,
                                (nd_condition){relation, right->node->constant});
    return NDICE_OK;
}
