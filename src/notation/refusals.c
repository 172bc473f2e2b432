#include "notation/refusals.h"

#include <stdio.h>
#include <string.h>

#include "base/integers.h"
#include "notation/names.h"
#include "notation/printer.h"

#define REFUSE(lexer, at, ...) ND_FAIL_AT(lexer, at, NDICE_ERROR_INPUT, __VA_ARGS__)

typedef struct {
    char text[ND_QUOTE_LENGTH + sizeof "..."];
} quotation;

/* Without the spaces around it, and if it is long without its middle. */
static quotation quote_text(const char *first, const char *end)
{
    enum {
        HALF = ND_QUOTE_LENGTH / 2
    };
    while (first < end && *first == ' ')
        first++;
    while (first < end && end[-1] == ' ')
        end--;
    quotation out;
    if (end - first <= ND_QUOTE_LENGTH)
        (void)snprintf(out.text, sizeof out.text, "%.*s", (int)(end - first), first);
    else
        (void)snprintf(out.text, sizeof out.text, "%.*s...%.*s", HALF, first, HALF, end - HALF);
    return out;
}

static quotation quote(const nd_lexer *lexer, size_t from, size_t to)
{
    return quote_text(lexer->folded + from, lexer->folded + to);
}

/* The operand that begins the text, judged by its characters alone; or else `example`. */
static quotation quote_operand(const char *text, const char *example)
{
    const char *end = text + strspn(text, " -");
    const char *const body = end;
    for (size_t depth = 0; *end != '\0' && *end != ND_FOREIGN; end++) {
        if (strchr("([{", *end))
            depth++;
        else if (depth > 0)
            depth -= strchr(")]}", *end) != NULL;
        else if (nd_is_letter(*end) ? *end == 'x' && nd_is_digit(end[-1])
                                    : !nd_is_digit(*end) && *end != '_' && *end != '%')
            break;
    }
    return end > body ? quote_text(text, end) : quote_text(example, strchr(example, '\0'));
}

/* A condition as a modifier takes it. A strict one either includes its number or does not. */
static quotation spell_condition(nd_condition condition, bool includes)
{
    if (condition.relation == ND_LESS)
        condition = (nd_condition){ND_AT_MOST, condition.value - !includes};
    else if (condition.relation == ND_GREATER)
        condition = (nd_condition){ND_AT_LEAST, condition.value + !includes};
    const bool is_alone = condition.relation == ND_EQUAL && condition.value >= 0;
    quotation out;
    (void)snprintf(out.text, sizeof out.text, "%s%lld",
                   is_alone ? "" : nd_relation_symbol(condition.relation),
                   (long long)condition.value);
    return out;
}

static ndice_status replace_letter(nd_lexer *lexer, size_t start, const char *readings,
                                   const char *replacement, const char *example)
{
    return REFUSE(lexer, lexer->at, "%s, write %s%s%s", readings,
                  quote(lexer, start, lexer->at).text, replacement,
                  quote_operand(lexer->folded + lexer->at + 1, example).text);
}

ndice_status nd_refuse_operator(nd_lexer *lexer, size_t start, nd_form form)
{
    if (nd_sees(lexer, "/"))
        return replace_letter(lexer, start,
                              "'/' could give a fraction, truncate or round down; to round down",
                              "//", "2");
    if (nd_sees(lexer, "x") || nd_sees(lexer, "xd") || nd_sees(lexer, "xdf"))
        return replace_letter(lexer, start, "'x' could multiply or explode; to multiply", "*", "2");
    if (form == ND_FORM_NUMBER && nd_sees(lexer, "k"))
        return replace_letter(lexer, start, "'k' could mean dice, or roll and keep; for dice", "d",
                              "6");
    /* Nobody writes an argument as 000 or 050. */
    if (nd_sees(lexer, ",") && lexer->folded[lexer->at + 1] == '0')
        return nd_refuse_thousands(lexer, start);
    return NDICE_OK;
}

static bool is_thousands_mark(const char *text)
{
    return *text == ',' && nd_is_digit(text[-1]) && nd_digits_length(text + 1, 10) == 3;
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
    return REFUSE(lexer, lexer->at,
                  "',' could mark thousands or a list; for one number, write %s%s%s",
                  quote(lexer, start, lexer->at).text, digits,
                  nd_is_letter(*rest) ? quote_operand(rest, "").text : "");
}

ndice_status nd_refuse_strict(nd_lexer *lexer, size_t start, size_t at, nd_condition strict)
{
    const quotation dice = quote(lexer, start, at);
    return REFUSE(
        lexer, at,
        "'%s' includes the number in some dice rollers and not in others; write %s%s or %s%s",
        nd_relation_symbol(strict.relation), dice.text, spell_condition(strict, true).text,
        dice.text, spell_condition(strict, false).text);
}

/* The rollers that reroll for ever are those in which a strict condition includes its number. */
ndice_status nd_refuse_reroll(nd_lexer *lexer, size_t start, size_t at, nd_condition condition)
{
    const quotation dice = quote(lexer, start, at);
    return REFUSE(lexer, at, "'r' could reroll for ever or only once; write %srr%s or %sro%s",
                  dice.text, spell_condition(condition, true).text, dice.text,
                  spell_condition(condition, false).text);
}

ndice_status nd_refuse_unequal(nd_lexer *lexer, size_t start, int64_t number)
{
    const quotation dice = quote(lexer, start, lexer->at);
    return REFUSE(
        lexer, lexer->at,
        "'!=' after dice could explode on the number or mean not equal; write %s!%s or (%s)!=%lld",
        dice.text, spell_condition((nd_condition){ND_EQUAL, number}, true).text, dice.text,
        (long long)number);
}

ndice_status nd_refuse_rolled_sides(nd_parser *p, size_t start, size_t at)
{
    nd_lexer *lexer = &p->lexer;
    char name[16] = "m";
    for (int i = 2; nd_find_name(p, (nd_name){name, strlen(name)}) < p->name_count; i++)
        (void)snprintf(name, sizeof name, "m%d", i);
    size_t closing = lexer->at - 1;
    while (lexer->folded[closing] != ')')
        closing--;
    return REFUSE(lexer, at,
                  "the sides could be rolled once for all the dice or once for each; for one roll, "
                  "write let(%s=%s, %s(%s))",
                  name, quote(lexer, at + 1, closing).text, quote(lexer, start, at).text, name);
}

ndice_status nd_refuse_for_tree(nd_lexer *lexer, size_t at, const char *readings,
                                const nd_node *rewrite)
{
    ndice_buffer text = {0};
    nd_print(&text, rewrite, ND_BINDS_AS_COMPARISON);
    ndice_status status = NDICE_ERROR_INPUT;
    if (text.failed)
        status = ND_OUT_OF_MEMORY(lexer->ctx);
    else
        (void)REFUSE(lexer, at, "%s, write %s", readings,
                     quote_text(text.text, text.text + text.length).text);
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
        is_known |= keeps;
    }
    return !is_known || count > 1;
}

static ndice_status refuse_several(nd_lexer *lexer, const nd_operand *left, size_t at,
                                   nd_relation relation, const nd_operand *right)
{
    const quotation dice = quote(lexer, left->start, at);
    const char *symbol = nd_relation_symbol(relation);
    char counts[2 * sizeof(quotation) + 64] = "";
    if (right->form == ND_FORM_NUMBER && relation != ND_NOT_EQUAL) {
        const nd_condition condition = {relation, right->node->constant};
        const int readings = relation == ND_LESS || relation == ND_GREATER ? 2 : 1;
        for (int i = 0; i < readings; i++)
            (void)snprintf(strchr(counts, '\0'), sizeof counts / 2, "%.63scs%.24s or ", dice.text,
                           spell_condition(condition, i == 0).text);
    }
    return REFUSE(lexer, at,
                  "'%s' after several dice could count those that match or compare their sum; "
                  "write %ssum(%s)%s%s",
                  symbol, counts, dice.text, symbol, quote(lexer, right->start, lexer->at).text);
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
