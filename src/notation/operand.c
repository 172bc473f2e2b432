#include "notation/operand.h"

#include "base/integers.h"
#include "notation/refusals.h"

static bool is_dice(nd_node_kind kind)
{
    return kind == ND_NODE_DICE || kind == ND_NODE_SIDES || kind == ND_NODE_FACES ||
           kind == ND_NODE_REROLL || kind == ND_NODE_EXPLODE || kind == ND_NODE_COPIES;
}

ndice_status nd_make_leaf(nd_operand *out, nd_parser *p, nd_node_kind kind, uint32_t offset)
{
    out->node = nd_new_node(p->storage, kind, offset);
    if (!out->node)
        return ND_OUT_OF_MEMORY(p->lexer.ctx);
    out->node->has_dice = is_dice(kind);
    return NDICE_OK;
}

ndice_status nd_make_constant(nd_operand *out, nd_parser *p, int64_t value, uint32_t offset)
{
    ND_TRY(nd_make_leaf(out, p, ND_NODE_CONSTANT, offset));
    out->node->constant = value;
    return NDICE_OK;
}

void nd_append(nd_siblings *siblings, const nd_operand *next)
{
    if (siblings->last)
        siblings->last->next = next->node;
    else
        siblings->first = *next;
    siblings->last = next->node;
    siblings->first.nesting = ND_MAX(siblings->first.nesting, next->nesting);
}

ndice_status nd_wrap(nd_operand *value, nd_parser *p, nd_node_kind kind, uint32_t offset)
{
    const nd_node *child = value->node;
    ND_TRY(nd_make_leaf(value, p, kind, offset));
    value->form = ND_FORM_OTHER;
    value->node->child = child;
    for (; child && !value->node->has_dice; child = child->next)
        value->node->has_dice = child->has_dice;
    return NDICE_OK;
}

ndice_status nd_nest(nd_operand *value, nd_parser *p, nd_node_kind kind, uint32_t offset)
{
    ND_TRY(nd_deepen(&value->nesting, p, offset));
    return nd_wrap(value, p, kind, offset);
}

ndice_status nd_join(nd_operand *left, const nd_operand *right, nd_parser *p, nd_node_kind kind,
                     uint32_t offset)
{
    left->node->next = right->node;
    left->nesting = ND_MAX(left->nesting, right->nesting);
    return nd_nest(left, p, kind, offset);
}

ndice_status nd_deepen(size_t *nesting, nd_parser *p, uint32_t offset)
{
    if (++*nesting <= NDICE_MAX_NESTING)
        return NDICE_OK;
    nd_set_error(p->lexer.ctx, "operations are nested more than %d deep", NDICE_MAX_NESTING);
    nd_point_at_offset(&p->lexer, offset);
    return NDICE_ERROR_LIMIT;
}

ndice_status nd_open(nd_parser *p)
{
    if (++p->open_brackets > NDICE_MAX_NESTING)
        return ND_FAIL_AT(&p->lexer, p->lexer.at, NDICE_ERROR_LIMIT,
                          "brackets are nested more than %d deep", NDICE_MAX_NESTING);
    nd_advance(&p->lexer);
    return NDICE_OK;
}

ndice_status nd_expect(nd_parser *p, const char *token, const char *what)
{
    if (nd_accept(&p->lexer, token))
        return NDICE_OK;
    ND_TRY(nd_refuse_thousands(&p->lexer, p->latest_start));
    return ND_EXPECTED(&p->lexer, what);
}

ndice_status nd_close(nd_parser *p, const char *bracket, const char *what)
{
    p->open_brackets--;
    return nd_expect(p, bracket, what);
}
