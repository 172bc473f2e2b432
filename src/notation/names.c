#include "notation/names.h"

#include <stdio.h>
#include <string.h>

#include "base/integers.h"
#include "notation/grammar.h"
#include "notation/habits.h"

static nd_name name_at(const nd_lexer *lexer)
{
    return (nd_name){.text = lexer->folded + lexer->at, .length = nd_name_length(lexer)};
}

static ndice_status refuse_name(nd_lexer *lexer, const char *fault)
{
    const nd_name name = name_at(lexer);
    return ND_FAIL_AT(lexer, lexer->at, NDICE_ERROR_INPUT, "the name '%.*s%s' %s",
                      (int)ND_MIN(name.length, ND_QUOTE_LENGTH), name.text,
                      name.length > ND_QUOTE_LENGTH ? "..." : "", fault);
}

size_t nd_find_name(const nd_parser *p, nd_name name)
{
    for (size_t depth = 0; depth < p->name_count; depth++)
        if (p->names[depth].length == name.length &&
            memcmp(p->names[depth].text, name.text, name.length) == 0)
            return depth;
    return p->name_count;
}

bool nd_sees_unbound(const nd_parser *p, const char *word)
{
    return nd_sees(&p->lexer, word) && nd_name_length(&p->lexer) == p->lexer.length &&
           nd_find_name(p, name_at(&p->lexer)) == p->name_count;
}

nd_spare_name nd_find_spare_name(const nd_parser *p, char letter)
{
    nd_spare_name name = {{letter}};
    for (int i = 2;
         nd_find_name(p, (nd_name){.text = name.text, .length = strlen(name.text)}) < p->name_count;
         i++)
        (void)snprintf(name.text, sizeof name.text, "%c%d", letter, i);
    return name;
}

/* Of the number or modifier, refused ones too, that begins the text; 0 if none does. */
static size_t modifier_length(const char *text)
{
    static const char words[][3] = {"ro", "rr", "kh", "kl", "dh", "dl", "cs", "r", "k", "d", "x"};
    for (size_t i = 0; i < ND_LENGTH(words); i++)
        if (strncmp(text, words[i], strlen(words[i])) == 0)
            return strlen(words[i]);
    return nd_digits_length(text, 10);
}

/* As d, d6, wf and d20kh1 do, but not w, dfoo or d20roll. */
static bool reads_as_dice(nd_name name)
{
    if (name.length == 1)
        return name.text[0] == 'd';
    if ((name.text[0] != 'd' && name.text[0] != 'w') ||
        (name.text[1] != 'f' && !nd_is_digit(name.text[1])))
        return false;
    size_t at = name.text[1] == 'f' ? 2 : 1;
    for (size_t step = 1; at < name.length && step > 0; at += step)
        step = modifier_length(name.text + at);
    return at == name.length;
}

bool nd_sees_one_die(const nd_parser *p)
{
    if (!nd_sees_die_letter(&p->lexer))
        return false;
    const nd_name name = name_at(&p->lexer);
    if (name.length > 1)
        return nd_is_digit(name.text[1]) ? nd_find_name(p, name) == p->name_count
                                         : reads_as_dice(name);
    nd_lexer ahead = p->lexer;
    nd_advance(&ahead);
    const char next = ahead.folded[ahead.at];
    return name.text[0] == 'd' || nd_is_digit(next) || (next != '\0' && strchr("%f{(", next));
}

ndice_status nd_look_at(const nd_node *name, nd_parser *p)
{
    nd_name *binding = &p->names[name->name.depth];
    binding->is_looked_at = true;
    if (binding->holds_dice)
        return NDICE_OK;
    return ND_FAIL_AT_OFFSET(p, name->offset,
                             "the name '%.*s' holds a number, so it has no dice to look at; only a "
                             "let of dice, a pool, a list or a draw keeps them, as in "
                             "let(p=4d6, p[1]) or let(p=pool(4,explode(d6,2)), p[1])",
                             ND_QUOTE_LENGTH, name->name.text);
}

static ndice_status parse_rank(nd_operand *name, nd_parser *p)
{
    const uint32_t offset = nd_token_offset(&p->lexer);
    nd_operand rank;
    ND_TRY(nd_look_at(name->node, p));
    ND_TRY(nd_open(p));
    ND_TRY(nd_parse_fixed(&rank, p, "an index"));
    ND_TRY(nd_close(p, "]", "an operator or ']'"));
    return nd_join(name, &rank, p, ND_NODE_RANKED, offset);
}

ndice_status nd_parse_name(nd_operand *out, nd_parser *p, uint32_t offset)
{
    nd_lexer *lexer = &p->lexer;
    const nd_name name = name_at(lexer);
    const size_t depth = nd_find_name(p, name);
    if (depth == p->name_count) {
        ND_TRY(nd_refuse_foreign_word(lexer));
        return refuse_name(lexer,
                           p->name_count == 0
                               ? "is unknown; expected dice such as 3d6, a number or a function"
                               : "is unknown here; as the sides or number of dice, a name "
                                 "goes in brackets, as in (n)d(m)");
    }
    ND_TRY(nd_make_leaf(out, p, ND_NODE_NAME, offset));
    out->node->name.depth = depth;
    out->node->name.text = p->names[depth].text;
    out->form = ND_FORM_NAME;
    nd_lex_from(lexer, lexer->at + name.length);
    return nd_sees(lexer, "[") ? parse_rank(out, p) : NDICE_OK;
}

static bool is_float_format(nd_name name)
{
    return name.length == 3 &&
           (memcmp(name.text, "f32", 3) == 0 || memcmp(name.text, "f64", 3) == 0);
}

ndice_status nd_read_new_name(nd_name *name, nd_parser *p)
{
    nd_lexer *lexer = &p->lexer;
    *name = name_at(lexer);
    if (name->length == 0)
        return ND_EXPECTED(lexer, "a name, as in let(r=d20, r*r)");
    if (reads_as_dice(*name))
        return refuse_name(lexer, "would read as dice; choose another");
    if (nd_sees_reserved_word(lexer) || is_float_format(*name))
        return refuse_name(lexer, "belongs to a function; choose another");
    if (nd_find_name(p, *name) < p->name_count)
        return refuse_name(lexer, "is already in use; choose another");
    size_t depth = p->name_count;
    ND_TRY(nd_deepen(&depth, p, nd_token_offset(lexer)));
    name->text = nd_store_name(p->storage, name->text, name->length);
    if (!name->text)
        return ND_OUT_OF_MEMORY(lexer->ctx);
    nd_lex_from(lexer, lexer->at + name->length);
    return nd_expect(p, "=", "'=' after the name");
}
