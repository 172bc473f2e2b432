/* The functions that bind names: let, those over an index, and the loops. */
#include "notation/call.h"
#include "notation/names.h"

bool nd_sees_binding(const nd_parser *p)
{
    const nd_lexer ahead = nd_after_name(&p->lexer);
    return nd_sees(&ahead, "=");
}

/* Makes the node that binds the next name to come into scope. */
static ndice_status bind(nd_operand *parts, nd_parser *p, nd_node_kind kind, uint32_t offset,
                         nd_name name)
{
    ND_TRY(nd_nest(parts, p, kind, offset));
    parts->node->name.depth = p->name_count;
    parts->node->name.text = name.text;
    parts->node->name.keeps_dice = name.is_looked_at;
    return NDICE_OK;
}

/* Each further name is a let of its own, in the body of the one before. */
ndice_status nd_parse_let(nd_operand *out, nd_parser *p, const nd_call *call)
{
    nd_name name;
    nd_siblings parts = {0};
    ND_TRY(nd_read_new_name(&name, p));
    ND_TRY(nd_add_argument(&parts, p));
    name.holds_dice = nd_holds_dice(&parts.first, p);
    ND_TRY(nd_expect_in(p, ",", call));
    p->names[p->name_count++] = name;
    nd_operand body;
    if (nd_sees_binding(p)) {
        nd_call rest = *call;
        rest.offset = nd_token_offset(&p->lexer);
        ND_TRY(nd_parse_let(&body, p, &rest));
        body.node->is_continued = true;
    } else {
        ND_TRY(nd_parse_expression(&body, p));
    }
    nd_append(&parts, &body);
    name = p->names[--p->name_count];
    if (name.is_looked_at && parts.first.node->kind == ND_NODE_NAME)
        ND_TRY(nd_look_at(parts.first.node, p));
    *out = parts.first;
    return bind(out, p, ND_NODE_LET, call->offset, name);
}

ndice_status nd_parse_indexed(nd_operand *out, nd_parser *p, const nd_call *call, nd_node_kind kind)
{
    nd_name name;
    nd_siblings parts = {0};
    ND_TRY(nd_read_new_name(&name, p));
    ND_TRY(nd_add_fixed(&parts, p, "the range of an index"));
    ND_TRY(nd_expect_in(p, "..", call));
    ND_TRY(nd_add_fixed(&parts, p, "the range of an index"));
    ND_TRY(nd_expect_in(p, ",", call));
    p->names[p->name_count++] = name;
    ND_TRY(nd_add_argument(&parts, p));
    p->name_count--;
    *out = parts.first;
    return bind(out, p, kind, call->offset, name);
}

static ndice_status add_start(nd_siblings *parts, nd_parser *p)
{
    const uint32_t offset = nd_token_offset(&p->lexer);
    nd_name name;
    nd_operand start;
    ND_TRY(nd_read_new_name(&name, p));
    ND_TRY(nd_parse_expression(&start, p));
    ND_TRY(bind(&start, p, ND_NODE_START, offset, name));
    nd_append(parts, &start);
    p->names[p->name_count++] = name;
    return NDICE_OK;
}

static const nd_node *find_given(const nd_node *node)
{
    while (node->kind != ND_NODE_GIVEN)
        for (node = node->child; !node->has_given;)
            node = node->next;
    return node;
}

ndice_status nd_parse_loop(nd_operand *out, nd_parser *p, const nd_call *call)
{
    const size_t outer_names = p->name_count;
    nd_siblings parts = {0};
    do {
        ND_TRY(add_start(&parts, p));
        ND_TRY(nd_expect_in(p, ",", call));
    } while (nd_sees_binding(p));
    ND_TRY(nd_add_fixed(&parts, p, "the test of a loop"));
    ND_TRY(nd_expect_in(p, ",", call));
    const size_t step_at = p->lexer.at;
    ND_TRY(nd_add_argument(&parts, p));
    const size_t names = p->name_count - outer_names;
    if (nd_node_width(parts.last) != names)
        return ND_FAIL_AT(&p->lexer, step_at, NDICE_ERROR_INPUT,
                          "a step must give one result for each of the loop's names, as (a-1,b) "
                          "does for two; this gives %zu for %zu",
                          nd_node_width(parts.last), names);
    if (call->kind == ND_NODE_WHILE) {
        ND_TRY(nd_expect_in(p, ",", call));
        ND_TRY(nd_add_argument(&parts, p));
    }
    p->name_count = outer_names;
    *out = parts.first;
    ND_TRY(nd_nest(out, p, call->kind, call->offset));
    if (out->node->has_given)
        return ND_FAIL_AT_OFFSET(p, find_given(out->node)->offset,
                                 "given throws out a whole roll, so it cannot stand inside while "
                                 "or steps; put it round the loop's value, with let");
    return NDICE_OK;
}
