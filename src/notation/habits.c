/* Spellings from other dice rollers and libraries. Each is refused with ours. */
#include "notation/habits.h"

#include <assert.h>
#include <string.h>

#include "base/integers.h"
#include "notation/grammar.h"
#include "notation/names.h"
#include "notation/quote.h"
#include "notation/refusals.h"

/* The first of some characters that is outside any bracket opened in the text, or else its end. */
static const char *find_outside(const char *text, const char *wanted)
{
    for (size_t depth = 0; *text && *text != ND_FOREIGN && (depth > 0 || !strchr(wanted, *text));
         text++) {
        depth += strchr("([{", *text) != NULL;
        depth -= depth > 0 && strchr(")]}", *text);
    }
    return text;
}

ndice_status nd_refuse_opening(nd_lexer *lexer)
{
    const char *text = lexer->folded + lexer->at;
    if (*text == '!')
        return ND_REFUSE(lexer, lexer->at,
                         "'!' explodes the dice before it; to negate a condition, "
                         "write not %s",
                         nd_quote_operand(text + 1, "a").text);
    const char *closing = *text == '{' ? find_outside(text + 1, "}") : "";
    if (*closing != '}')
        return NDICE_OK;
    const nd_quotation items = nd_quote_text(text + 1, closing);
    const nd_quotation modifiers = nd_quote_text(closing + 1, nd_operand_end(closing + 1));
    if (!modifiers.text[0] && !strchr(items.text, 'd'))
        return ND_REFUSE(lexer, lexer->at, "faces in braces follow a 'd'; write d{%s}", items.text);
    return ND_REFUSE(lexer, lexer->at, "a list of dice takes square brackets; write [%s]%s",
                     items.text, modifiers.text);
}

static ndice_status refuse_rounding(nd_lexer *lexer, const char *arguments)
{
    const char *slash = find_outside(arguments, "/)");
    const char *after = slash + strspn(slash, "/");
    const nd_quotation a = *slash == '/' ? nd_quote_text(arguments, slash) : (nd_quotation){"a"};
    const nd_quotation b =
        *slash == '/' ? nd_quote_text(after, find_outside(after, ")")) : (nd_quotation){"b"};
    if (nd_sees(lexer, "floor"))
        return ND_REFUSE(lexer, lexer->at, "'//' divides and rounds down; write %s//%s", a.text,
                         b.text);
    return ND_REFUSE(lexer, lexer->at,
                     "'//' divides and rounds down; to round up, write -(-(%s)//%s)", a.text,
                     b.text);
}

ndice_status nd_refuse_foreign_word(nd_lexer *lexer)
{
    static const struct {
        const char *spellings; /* each between spaces */
        const char *message;
    } words[] = {
        {" not ", "'not' binds more loosely than this operator; put it in brackets: (not A)"},
        {" binomial bin bernoulli dbinom pbinom ",
         "the binomial distribution is binom(n,p); write binom(10,0.3)"},
        {" negativebinomial negative_binomial negbinom negbin nbin dnbinom pnbinom pascal ",
         "the failures before the r-th success are nbinom(r,p); write nbinom(3,0.3)"},
        {" geometric geom dgeom pgeom ",
         "the failures before the first success are nbinom(1,p); write nbinom(1,0.3)"},
        {" hypergeometric hyper dhyper phyper ",
         "the marked items among n drawn from N, of which K are marked, are hypergeom(N,K,n); "
         "write hypergeom(52,4,5)"},
        {" poisson pois dpois ppois ",
         "there is no Poisson distribution here, because its chances are not fractions; "
         "binom(n,p) comes close for a large n with n*p the mean, as binom(1e9,3e-9) does for 3"},
    };
    const nd_lexer after = nd_after_name(lexer);
    const bool is_call = nd_sees(&after, "(");
    if (is_call && (nd_sees(lexer, "floor") || nd_sees(lexer, "ceil")))
        return refuse_rounding(lexer, after.folded + after.at + 1);
    char word[32] = " ";
    const size_t length = nd_name_length(lexer);
    if (length > sizeof word - 3 ||
        !(is_call || nd_sees(lexer, "not") || nd_sees(lexer, "poisson")))
        return NDICE_OK;
    memcpy(word + 1, lexer->folded + lexer->at, length);
    word[length + 1] = ' ';
    for (size_t i = 0; i < ND_LENGTH(words); i++)
        if (strstr(words[i].spellings, word))
            return ND_REFUSE(lexer, lexer->at, "%s", words[i].message);
    return NDICE_OK;
}

ndice_status nd_refuse_percent_die(nd_lexer *lexer, size_t letter_at)
{
    const bool is_name = nd_name_length(lexer) == 1 && !strchr("dkrxe", lexer->folded[lexer->at]);
    if (lexer->kind != ND_TOKEN_INTEGER && !nd_sees(lexer, "(") && !is_name)
        return NDICE_OK;
    return ND_REFUSE(lexer, letter_at, "'%c%%' is always a d100; for a remainder, write %s%%%s",
                     lexer->folded[letter_at], lexer->folded[letter_at] == 'w' ? "(w)" : "d100",
                     nd_quote_operand(lexer->folded + lexer->at, "3").text);
}

/* The condition that follows the token, such as "1" or "<=2"; or else `example`. */
static nd_quotation quote_condition(const nd_lexer *lexer, const char *example)
{
    const char *first = lexer->folded + lexer->at + lexer->length;
    const char *digits = first + strspn(first, "<=>- ");
    const size_t length = nd_digits_length(digits, 10);
    return length > 0 ? nd_quote_text(first, digits + length)
                      : nd_quote_text(example, strchr(example, '\0'));
}

/* Roll20's failures, which come off the successes of the same roll. There "f<2" includes the 2. */
static ndice_status refuse_failures(const nd_operand *dice, nd_parser *p, size_t count_at)
{
    nd_lexer *lexer = &p->lexer;
    const nd_quotation rolled = nd_quote_span(lexer, dice->start, count_at);
    const nd_quotation count = nd_quote_span(lexer, count_at, lexer->at);
    const nd_quotation failure = quote_condition(lexer, "1");
    const int strict = strchr("<>", failure.text[0]) && failure.text[1] != '=';
    const char *number =
        failure.text + (strict || (failure.text[0] == '=' && failure.text[1] != '='));
    const nd_spare_name name = nd_find_spare_name(p, 'p');
    return ND_REFUSE(lexer, lexer->at,
                     "to take failures off the successes of one roll, name it; "
                     "write let(%s=%s, %s %s - %s cs%.*s%.*s%s)",
                     name.text, rolled.text, name.text, count.text, name.text, strict, failure.text,
                     strict, "=", number);
}

/* 8d6min2 raises each die to 2. The rewrite is made in the tree, which is then thrown away. */
static ndice_status refuse_clamp(const nd_operand *dice, nd_parser *p, nd_node_kind kind)
{
    const size_t at = p->lexer.at;
    nd_advance(&p->lexer);
    int64_t limit = 2;
    if (p->lexer.kind == ND_TOKEN_INTEGER)
        ND_TRY(nd_read_integer(&limit, &p->lexer, "a number"));
    nd_operand whole = *dice;
    ND_TRY(nd_separate_dice(&whole, p));
    const nd_node *item = whole.node->kind == ND_NODE_POOL ? whole.node->child : whole.node;
    for (; item; item = item->next) {
        nd_operand die = {.node = nd_editable(item->child->next)};
        assert(die.node);
        nd_operand bound = {0};
        ND_TRY(nd_make_constant(&bound, p, 1, 0));
        if (die.node->kind != ND_NODE_DICE) { /* a modifier is printed by its copies */
            ND_TRY(nd_join(&bound, &die, p, ND_NODE_COPIES, 0));
            die = bound;
        }
        ND_TRY(nd_make_constant(&bound, p, limit, 0));
        ND_TRY(nd_join(&die, &bound, p, kind, 0));
        nd_editable(item->child)->next = die.node;
        nd_editable(item)->is_bracketed = false;
    }
    return nd_refuse_for_tree(&p->lexer, at, "to put a limit on each die", whole.node);
}

/* The sides of a plain fair die, or 0. */
static long long sides_of(const nd_node *die)
{
    return die->kind == ND_NODE_DICE && !die->dice.faces ? die->dice.sides : 0;
}

/* A penetrating die takes 1 off each extra roll: so every roll is 0 to m-1, and one gets 1 back. */
static ndice_status refuse_penetration(const nd_node *copies, nd_lexer *lexer)
{
    const nd_node *die = copies->child->next;
    const bool is_plain = copies->child->kind == ND_NODE_CONSTANT && die->explode.on_highest &&
                          sides_of(die->child) > 1;
    const long long count = is_plain ? copies->child->constant : 3;
    return ND_REFUSE(lexer, lexer->at,
                     "a penetrating die loses 1 on each extra roll; for %lldd%lld, "
                     "write %lldd{0..%lld}!+%lld",
                     count, is_plain ? sides_of(die->child) : 6, count,
                     is_plain ? sides_of(die->child) - 1 : 5, count);
}

static ndice_status refuse_late_explosion(const nd_operand *dice, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    const nd_node *pool = dice->node;
    const long long sides = pool->child->next ? 0 : sides_of(pool->child->child->next);
    if (sides < 2 || dice->form != ND_FORM_DICE || pool->pool.counted)
        return NDICE_OK;
    nd_place place = {0};
    while (place.typed < pool->pool.keeps->offset)
        nd_seek(&place, lexer->typed, place.folded + 1);
    const nd_quotation rolled = nd_quote_span(lexer, dice->start, place.folded);
    const nd_quotation keeps = nd_quote_span(lexer, place.folded, lexer->at);
    const nd_spare_name name = nd_find_spare_name(p, 'p');
    return ND_REFUSE(lexer, lexer->at,
                     "the dice could explode before they are kept, or only the kept ones; "
                     "write %s!!%s or let(%s=%s%s, %s+(%s cs%lld)d%lld!)",
                     rolled.text, keeps.text, name.text, rolled.text, keeps.text, name.text,
                     name.text, sides, sides);
}

ndice_status nd_refuse_foreign_modifier(const nd_operand *dice, nd_parser *p, size_t count_at)
{
    nd_lexer *lexer = &p->lexer;
    const nd_node *node = dice->node;
    if (count_at < lexer->at && (nd_sees(lexer, "f") || nd_sees(lexer, "cf")))
        return refuse_failures(dice, p, count_at);
    if (!nd_is_bare_dice(dice) || node->kind == ND_NODE_DRAW)
        return NDICE_OK;
    if (nd_sees(lexer, "e"))
        return ND_REFUSE(lexer, lexer->at,
                         "'e' after dice could explode them or be a power of ten, which goes in "
                         "brackets, as in d(1e6); to explode, write %s!%s",
                         nd_quote_span(lexer, dice->start, lexer->at).text,
                         quote_condition(lexer, "").text);
    if (nd_sees(lexer, "min") || nd_sees(lexer, "mi"))
        return refuse_clamp(dice, p, ND_NODE_MAX);
    if (nd_sees(lexer, "max") || nd_sees(lexer, "ma"))
        return refuse_clamp(dice, p, ND_NODE_MIN);
    if (nd_sees(lexer, "p") && node->kind == ND_NODE_COPIES &&
        node->child->next->kind == ND_NODE_EXPLODE)
        return refuse_penetration(node, lexer);
    if (nd_sees(lexer, "!") && node->kind == ND_NODE_POOL && node->pool.keeps)
        return refuse_late_explosion(dice, p);
    return NDICE_OK;
}
