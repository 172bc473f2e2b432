#include "notation/operand.h"

#include "base/integers.h"
#include "notation/refusals.h"

ndice_status nd_make_leaf(nd_operand *out, nd_parser *p, nd_node_kind kind, uint32_t offset)
{
    out->node = nd_new_node(p->storage, kind, offset);
    if (!out->node)
        return ND_OUT_OF_MEMORY(p->lexer.ctx);
    out->node->has_dice = kind >= ND_NODE_DICE;
    out->node->has_given = kind == ND_NODE_GIVEN;
    out->node->is_several = kind == ND_NODE_TUPLE;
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

size_t nd_node_width(const nd_node *node)
{
    if (!node->is_several)
        return 1;
    size_t count = 1;
    for (const nd_node *last = node->child;; last = last->next, count++)
        if (!last->next)
            return node->kind == ND_NODE_TUPLE ? count : nd_node_width(last);
}

ndice_status nd_require_one_result(const nd_node *node, nd_parser *p)
{
    return node->is_several
               ? ND_FAIL_AT_OFFSET(p, node->offset,
                                   "one number is needed here; several results can only be the "
                                   "value of the whole expression, or a step")
               : NDICE_OK;
}

/* A loop's step may have several results too, but they are not the loop's. */
static bool may_be_several(const nd_node *parent, const nd_node *child)
{
    if (parent->kind == ND_NODE_WHILE || parent->kind == ND_NODE_STEPS)
        return true;
    return child != parent->child && (parent->kind == ND_NODE_IF || parent->kind == ND_NODE_LET ||
                                      parent->kind == ND_NODE_GIVEN);
}

ndice_status nd_wrap(nd_operand *value, nd_parser *p, nd_node_kind kind, uint32_t offset)
{
    const nd_node *child = value->node;
    ND_TRY(nd_make_leaf(value, p, kind, offset));
    value->form = ND_FORM_OTHER;
    nd_node *node = value->node;
    node->child = child;
    for (; child; child = child->next) {
        node->has_dice |= child->has_dice;
        node->has_given |= child->has_given;
        if (child->is_several && !may_be_several(node, child))
            return nd_require_one_result(child, p);
        node->is_several |= child->is_several && !child->next && kind != ND_NODE_STEPS;
    }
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
