/* Notes on text that is accepted, but that a player may have meant otherwise. */
#include "notation/printer.h"

static bool is_one(const nd_node *count)
{
    return count->kind == ND_NODE_CONSTANT && count->constant == 1;
}

static bool keeps_one(const nd_node *pool)
{
    const nd_keep *last = pool->pool.keeps;
    while (last && last->next)
        last = last->next;
    return last && last->count == 1 &&
           (last->kind == ND_KEEP_HIGHEST || last->kind == ND_KEEP_LOWEST);
}

static bool is_total_of_several(const nd_node *node)
{
    if (node->kind == ND_NODE_DICE)
        return node->dice.count > 1;
    if (node->kind == ND_NODE_COPIES || node->kind == ND_NODE_DRAW)
        return !is_one(node->child);
    return node->kind == ND_NODE_POOL && !node->pool.counted && !keeps_one(node);
}

static bool note_extreme(ndice_buffer *note, const nd_node *node)
{
    const bool is_max = node->kind == ND_NODE_MAX;
    if ((!is_max && node->kind != ND_NODE_MIN) || node->child->next ||
        !is_total_of_several(node->child))
        return false;
    nd_buffer_add_format(note, "%s of one roll is its total, not its %s die; for that, write ",
                         is_max ? "max" : "min", is_max ? "best" : "worst");
    if (node->child->kind == ND_NODE_DICE && !node->child->dice.faces)
        nd_print(note, node->child, ND_BINDS_AS_UNARY);
    else
        nd_buffer_add_text(note, "a keep, as in 4d6");
    nd_buffer_add_text(note, is_max ? "kh1" : "kl1");
    return true;
}

/* Nobody marks the criticals of a pool, or of a die that explodes. */
static bool note_count(ndice_buffer *note, const nd_node *node)
{
    if (node->kind != ND_NODE_POOL || !node->pool.counted)
        return false;
    const nd_node *item = node->child;
    if (item->kind != ND_NODE_COPIES || item->next || item->child->next->kind != ND_NODE_DICE ||
        !(is_one(item->child) || keeps_one(node)))
        return false;
    nd_buffer_add_text(note, "cs counts a success, 1 or 0, where Roll20 only colours the roll; "
                             "for the roll itself, leave it out");
    return true;
}

/* In a pool or an indexed sum, a count of one die is plainly meant as a count. */
static bool find_note(ndice_buffer *note, const nd_node *node, bool is_repeated)
{
    if (note_extreme(note, node) || (!is_repeated && note_count(note, node)))
        return true;
    is_repeated |= node->kind == ND_NODE_COPIES || node->kind == ND_NODE_INDEXED ||
                   node->kind == ND_NODE_INDEXED_MAX || node->kind == ND_NODE_INDEXED_MIN;
    for (const nd_node *child = node->child; child; child = child->next)
        if (find_note(note, child, is_repeated))
            return true;
    return false;
}

ndice_status ndice_format_note(char **text, const ndice_expr *expr)
{
    ndice_buffer note = {0};
    (void)find_note(&note, expr->root, false);
    return nd_buffer_take(text, &note);
}
