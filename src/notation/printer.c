#include "notation/printer.h"

static void print_listed(ndice_buffer *out, const nd_die *die)
{
    for (size_t i = 0; i < die->run_count; i++) {
        const nd_run *run = &die->runs[i];
        nd_buffer_add_text(out, i == 0 ? "{" : ",");
        nd_buffer_add_integer(out, run->first);
        if (run->last != run->first) {
            nd_buffer_add_text(out, "..");
            nd_buffer_add_integer(out, run->last);
        }
        if (mpz_cmp_ui(run->weight, 1) != 0) {
            nd_buffer_add_text(out, ":");
            nd_buffer_add_mpz(out, run->weight);
        }
    }
    nd_buffer_add_text(out, "}");
}

static void print_chance(ndice_buffer *out, const nd_die *die)
{
    if (nd_die_lowest(die) == nd_die_highest(die)) {
        nd_buffer_add_integer(out, nd_die_lowest(die));
        return;
    }
    mpz_t total;
    mpz_init(total);
    nd_die_total(total, die);
    nd_buffer_add_mpz(out, die->runs[die->run_count - 1].weight);
    nd_buffer_add_text(out, "/");
    nd_buffer_add_mpz(out, total);
    mpz_clear(total);
}

static void print_dice(ndice_buffer *out, const nd_node *node)
{
    const nd_faces *faces = node->dice.faces;
    if (faces && faces->spelling == ND_SPELLING_BINOM) {
        nd_buffer_add_text(out, "binom(");
        nd_buffer_add_integer(out, node->dice.count);
        nd_buffer_add_text(out, ",");
        print_chance(out, &faces->die);
        nd_buffer_add_text(out, ")");
        return;
    }
    if (node->dice.count != 1)
        nd_buffer_add_integer(out, node->dice.count);
    nd_buffer_add_text(out, "d");
    if (!faces)
        nd_buffer_add_integer(out, node->dice.sides);
    else if (faces->spelling == ND_SPELLING_FUDGE)
        nd_buffer_add_text(out, "F");
    else
        print_listed(out, &faces->die);
}

static void print_sum(ndice_buffer *out, const nd_node *first)
{
    nd_print(out, first, ND_BINDS_AS_PRODUCT);
    for (const nd_node *term = first->next; term; term = term->next) {
        const bool subtracts = term->kind == ND_NODE_NEGATE;
        if (term->kind != ND_NODE_CONSTANT || term->constant >= 0)
            nd_buffer_add_text(out, subtracts ? "-" : "+");
        nd_print(out, subtracts ? term->child : term, ND_BINDS_AS_PRODUCT);
    }
}

static nd_binding binding_of(const nd_node *node)
{
    if (node->kind == ND_NODE_SUM)
        return ND_BINDS_AS_SUM;
    return node->kind == ND_NODE_PRODUCT ? ND_BINDS_AS_PRODUCT : ND_BINDS_AS_UNARY;
}

void nd_print(ndice_buffer *out, const nd_node *node, nd_binding needed)
{
    const bool bracketed = binding_of(node) < needed;
    if (bracketed)
        nd_buffer_add_text(out, "(");
    switch (node->kind) {
    case ND_NODE_CONSTANT:
        nd_buffer_add_integer(out, node->constant);
        break;
    case ND_NODE_DICE:
        print_dice(out, node);
        break;
    case ND_NODE_SUM:
        print_sum(out, node->child);
        break;
    case ND_NODE_NEGATE:
        nd_buffer_add_text(out, "-");
        nd_print(out, node->child, ND_BINDS_AS_UNARY);
        break;
    case ND_NODE_PRODUCT:
        nd_print(out, node->child, ND_BINDS_AS_PRODUCT);
        nd_buffer_add_text(out, "*");
        nd_print(out, node->child->next, ND_BINDS_AS_UNARY);
        break;
    }
    if (bracketed)
        nd_buffer_add_text(out, ")");
}

ndice_status ndice_format_expr(char **text, const ndice_expr *expr)
{
    *text = NULL;
    if (!expr)
        return NDICE_ERROR_INPUT;
    ndice_buffer out = {0};
    nd_print(&out, expr->root, ND_BINDS_AS_SUM);
    return nd_buffer_take(text, &out);
}
