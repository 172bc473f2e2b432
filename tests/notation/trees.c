#include <stdarg.h> /* before gmp.h, which then declares its va_list calls */

#include "notation/trees.h"

static const char *const relations[] = {"==", "!=", "<", "<=", ">", ">="};

static void add(ndice_buffer *out, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    gmp_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    nd_buffer_add_text(out, text);
}

static void add_condition(ndice_buffer *out, const char *before, nd_condition condition)
{
    add(out, "%s%s%ld", before, relations[condition.relation], condition.value);
}

static void describe_dice(ndice_buffer *out, const nd_node *node)
{
    add(out, node->dice.faces ? "%ldd" : "%ldd%ld", node->dice.count, node->dice.sides);
    for (size_t i = 0; node->dice.faces && i < node->dice.faces->die.run_count; i++) {
        const nd_run *run = &node->dice.faces->die.runs[i];
        add(out, "[%ld %ld %Zd]", run->first, run->last, run->weight);
    }
}

static void describe_explosion(ndice_buffer *out, const nd_node *node)
{
    const char *marks = node->explode.kind == ND_EXPLODE_COMPOUND ? "!!" : "!";
    if (node->explode.kind == ND_EXPLODE_CAPPED)
        add(out, "explode%ld", node->explode.cap);
    else if (node->explode.on_highest)
        add(out, "%s", marks);
    else
        add_condition(out, marks, node->explode.condition);
}

/* An expression that a node holds beside its children. */
static void describe_aside(ndice_buffer *out, const nd_node *node)
{
    if (!node)
        return;
    add(out, "{");
    describe_tree(out, node);
    add(out, "}");
}

static void describe_pool(ndice_buffer *out, const nd_node *node)
{
    static const char *const words[] = {"kh", "kl", "dh", "dl"};
    add(out, "pool");
    for (const nd_keep *keep = node->pool.keeps; keep; keep = keep->next) {
        add(out, " %s%ld", words[keep->kind], keep->count);
        describe_aside(out, keep->number);
    }
    if (node->pool.counted)
        add_condition(out, " cs", *node->pool.counted);
    describe_aside(out, node->pool.threshold);
}

static void describe_head(ndice_buffer *out, const nd_node *node)
{
    static const char *const labels[] = {
        [ND_NODE_SUM] = "+",
        [ND_NODE_NEGATE] = "-",
        [ND_NODE_PRODUCT] = "*",
        [ND_NODE_QUOTIENT] = "//",
        [ND_NODE_MAX] = "max",
        [ND_NODE_MIN] = "min",
        [ND_NODE_ABS] = "abs",
        [ND_NODE_IF] = "if",
        [ND_NODE_LET] = "let ",
        [ND_NODE_INDEXED] = "sum ",
        [ND_NODE_NAME] = "",
        [ND_NODE_SIDES] = "d",
        [ND_NODE_FACES] = "faces",
        [ND_NODE_MODULO] = "%",
        [ND_NODE_NOT] = "not",
        [ND_NODE_AND] = "and",
        [ND_NODE_OR] = "or",
        [ND_NODE_TUPLE] = "tuple",
        [ND_NODE_INDEXED_MAX] = "max ",
        [ND_NODE_INDEXED_MIN] = "min ",
        [ND_NODE_START] = "start ",
        [ND_NODE_RANKED] = "rank",
        [ND_NODE_LARGEST_SET] = "set",
        [ND_NODE_LONGEST_STRAIGHT] = "straight",
        [ND_NODE_BINOM] = "binom ",
        [ND_NODE_NBINOM] = "nbinom ",
        [ND_NODE_HYPERGEOM] = "hypergeom",
        [ND_NODE_DRAW] = "draw",
        [ND_NODE_GIVEN] = "given",
        [ND_NODE_WHILE] = "while",
        [ND_NODE_STEPS] = "steps",
    };
    switch (node->kind) {
    case ND_NODE_CONSTANT:
        add(out, "%ld", node->constant);
        break;
    case ND_NODE_DICE:
        describe_dice(out, node);
        break;
    case ND_NODE_BINOM:
    case ND_NODE_NBINOM:
        add(out, "%s", labels[node->kind]);
        describe_dice(out, node);
        break;
    case ND_NODE_COMPARE:
        add(out, "%s", relations[node->relation]);
        break;
    case ND_NODE_LET:
    case ND_NODE_INDEXED:
    case ND_NODE_INDEXED_MAX:
    case ND_NODE_INDEXED_MIN:
    case ND_NODE_START:
    case ND_NODE_NAME:
        add(out, "%s%s@%zu%s", labels[node->kind], node->name.text, node->name.depth,
            node->name.keeps_dice ? " dice" : "");
        break;
    case ND_NODE_RUN:
        add(out, ":%Zd", node->weight);
        describe_aside(out, node->factor);
        break;
    case ND_NODE_REROLL:
        add_condition(out, node->reroll.once ? "ro" : "rr", node->reroll.condition);
        break;
    case ND_NODE_EXPLODE:
        describe_explosion(out, node);
        break;
    case ND_NODE_COPIES:
        add(out, node->is_bracketed ? "(of)" : "of");
        break;
    case ND_NODE_POOL:
    case ND_NODE_NAMED_POOL:
        describe_pool(out, node);
        break;
    default:
        add(out, "%s", labels[node->kind]);
    }
}

void describe_tree(ndice_buffer *out, const nd_node *node)
{
    bool has_dice = node->kind >= ND_NODE_DICE;
    add(out, node->child ? "(" : "");
    describe_head(out, node);
    for (const nd_node *child = node->child; child; child = child->next) {
        add(out, " ");
        describe_tree(out, child);
        has_dice |= child->has_dice;
    }
    add(out, node->child ? ")" : "");
    if (has_dice != node->has_dice)
        ck_abort_msg("has_dice is wrong at the end of %s", out->text);
}

ndice_expr *parse(const char *text)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_expr *expr = NULL;
    const ndice_status status = ndice_expr_parse(&expr, text, ctx);
    ck_assert_msg(status == NDICE_OK, "%.200s: %s", text, ndice_ctx_error(ctx));
    ndice_ctx_free(ctx);
    return expr;
}

void assert_tree(const ndice_expr *expr, const char *expected)
{
    ndice_buffer tree = {0};
    describe_tree(&tree, expr->root);
    ck_assert_str_eq(tree.text, expected);
    nd_buffer_release(&tree);
}

void assert_prints(const ndice_expr *expr, const char *expected)
{
    char *text = NULL;
    ASSERT_OK(ndice_format_expr(&text, expr));
    ck_assert_str_eq(text, expected);
    ndice_text_free(text);
}
