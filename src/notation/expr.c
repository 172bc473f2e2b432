/* The public ways to make an expression. */
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/integers.h"
#include "base/memory.h"
#include "notation/parser.h"
#include "notation/printer.h"
#include "notation/rope.h"
#include "notation/storage.h"

bool ndice_expr_has_dice(const ndice_expr *expr)
{
    return expr->root->has_dice;
}

size_t ndice_expr_width(const ndice_expr *expr)
{
    return nd_node_width(expr->root);
}

double nd_expr_bytes(const ndice_expr *expr)
{
    return nd_storage_bytes(expr->storage) + nd_rope_memory(expr->rope) +
           (expr->text ? 3 * (double)strlen(expr->text) : 0);
}

void ndice_expr_free(ndice_expr *expr)
{
    if (!expr)
        return;
    nd_storage_free(expr->storage);
    nd_rope_drop(expr->rope);
    free(expr->text);
    free(expr);
}

static ndice_status start_expr(ndice_expr **out, ndice_ctx *ctx)
{
    *out = nd_allocate(1, sizeof **out);
    if (!*out)
        return ND_OUT_OF_MEMORY(ctx);
    (*out)->storage = nd_storage_new();
    return (*out)->storage ? NDICE_OK : ND_OUT_OF_MEMORY(ctx);
}

static ndice_status keep_if_ok(ndice_expr **out, ndice_status status)
{
    if (status != NDICE_OK) {
        ndice_expr_free(*out);
        *out = NULL;
    }
    return status;
}

static ndice_status check_length(size_t length, ndice_ctx *ctx)
{
    if (length > NDICE_MAX_TEXT_BYTES)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "the expression is longer than the limit of %d MiB",
                       NDICE_MAX_TEXT_BYTES >> 20);
    return NDICE_OK;
}

static ndice_status from_text(ndice_expr **out, const char *text, bool keep_text, ndice_ctx *ctx)
{
    if (!text)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "the text is NULL");
    const size_t length = strnlen(text, NDICE_MAX_TEXT_BYTES + 1);
    ND_TRY(check_length(length, ctx));
    ND_TRY(start_expr(out, ctx));
    if (keep_text) {
        (*out)->text = strdup(text);
        if (!(*out)->text)
            return ND_OUT_OF_MEMORY(ctx);
    }
    return nd_parse(*out, text, length, ctx);
}

ndice_status ndice_expr_parse(ndice_expr **out, const char *text, ndice_ctx *ctx)
{
    *out = NULL;
    return keep_if_ok(out, from_text(out, text, true, ctx));
}

static ndice_status fill_die(nd_die *die, const int64_t *faces, mpz_t *weights, size_t face_count,
                             ndice_ctx *ctx)
{
    if (face_count == 0 || !faces || !weights)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "a die needs at least one face and its weight");
    for (size_t i = 0; i < face_count; i++) {
        if (!nd_is_outcome(faces[i]))
            return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "faces[%zu] is beyond the limit of 2^62", i);
        if (mpz_sgn(weights[i]) < 0)
            return ND_FAIL(ctx, NDICE_ERROR_INPUT, "weights[%zu] is negative", i);
        if (!nd_die_add(die, faces[i], faces[i], weights[i]))
            return ND_OUT_OF_MEMORY(ctx);
    }
    if (!nd_die_settle(die))
        return ND_OUT_OF_MEMORY(ctx);
    if (die->run_count == 0)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "every weight is 0");
    return NDICE_OK;
}

/* Leaves the die for the caller to fill. */
static ndice_status start_dice(ndice_expr **out, nd_die **die, uint64_t n, ndice_ctx *ctx)
{
    if (n > NDICE_MAX_OUTCOME)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "the number of dice is beyond the limit of 2^62");
    ND_TRY(start_expr(out, ctx));
    nd_node *dice = nd_new_node((*out)->storage, ND_NODE_DICE, 0);
    nd_faces *faces = nd_new_faces((*out)->storage, ND_SPELLING_LISTED);
    if (!dice || !faces)
        return ND_OUT_OF_MEMORY(ctx);
    dice->has_dice = true;
    dice->dice.count = (int64_t)n;
    dice->dice.faces = faces;
    (*out)->root = dice;
    *die = &faces->die;
    return NDICE_OK;
}

ndice_status ndice_expr_from_weights(ndice_expr **out, uint64_t n, const int64_t *faces,
                                     mpz_t *weights, size_t face_count, ndice_ctx *ctx)
{
    *out = NULL;
    nd_die *die = NULL;
    ND_TRY(keep_if_ok(out, start_dice(out, &die, n, ctx)));
    return keep_if_ok(out, fill_die(die, faces, weights, face_count, ctx));
}

/* Expressions are copied by way of text, so that the parser alone enforces the limits. */
static ndice_status from_buffer(ndice_expr **out, ndice_buffer *buffer, ndice_ctx *ctx)
{
    char *text = NULL;
    if (nd_buffer_take(&text, buffer) != NDICE_OK)
        return ND_OUT_OF_MEMORY(ctx);
    const ndice_status status = from_text(out, text, false, ctx);
    free(text);
    return keep_if_ok(out, status);
}

static ndice_status require_one_result(const ndice_expr *term, ndice_ctx *ctx)
{
    return term->root->is_several
               ? ND_FAIL(ctx, NDICE_ERROR_INPUT, "a roll of several results cannot be a term")
               : NDICE_OK;
}

ndice_status ndice_expr_sum(ndice_expr **out, ndice_expr *const *terms, size_t count,
                            ndice_ctx *ctx)
{
    *out = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!terms || !terms[i])
            return ND_FAIL(ctx, NDICE_ERROR_INPUT, "terms[%zu] is NULL", i);
        ND_TRY(require_one_result(terms[i], ctx));
    }
    ndice_buffer all = {0};
    for (size_t i = 0; i < count && all.length <= NDICE_MAX_TEXT_BYTES; i++) {
        if (i > 0)
            nd_buffer_add_text(&all, "+");
        nd_print(&all, terms[i]->root, ND_BINDS_AS_SUM);
    }
    if (count == 0)
        nd_buffer_add_text(&all, "0");
    return from_buffer(out, &all, ctx);
}

/* The operand's terms: shared if they are a rope already, and otherwise copied from after a 0. */
static ndice_status as_rope(nd_rope **out, const ndice_expr *operand, bool subtracts,
                            ndice_ctx *ctx)
{
    if (operand->rope && !subtracts) {
        *out = nd_rope_share(operand->rope);
        return NDICE_OK;
    }
    ND_TRY(require_one_result(operand, ctx));
    ndice_buffer text = {0};
    nd_buffer_add_text(&text, subtracts ? "0-" : "0+");
    nd_print(&text, operand->root, subtracts ? ND_BINDS_AS_PRODUCT : ND_BINDS_AS_SUM);
    const size_t bytes = text.length - 1;
    ndice_expr *copy = NULL;
    ND_TRY(from_buffer(&copy, &text, ctx));
    *out = nd_rope_new(copy->root->child->next, bytes, copy->storage);
    free(copy);
    return *out ? NDICE_OK : ND_OUT_OF_MEMORY(ctx);
}

static ndice_status from_rope(ndice_expr **out, nd_rope *rope, ndice_ctx *ctx)
{
    *out = rope ? nd_allocate(1, sizeof **out) : NULL;
    if (!*out) {
        nd_rope_drop(rope);
        return ND_OUT_OF_MEMORY(ctx);
    }
    **out = (ndice_expr){.root = nd_rope_root(rope), .rope = rope};
    return keep_if_ok(out, check_length(nd_rope_bytes(rope) - 1, ctx));
}

static ndice_status combine(ndice_expr **out, const ndice_expr *left, const ndice_expr *right,
                            bool subtracts, ndice_ctx *ctx)
{
    *out = NULL;
    if (!left || !right)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "an operand is NULL");
    nd_rope *before = NULL;
    nd_rope *after = NULL;
    ND_TRY(as_rope(&before, left, false, ctx));
    const ndice_status status = as_rope(&after, right, subtracts, ctx);
    if (status == NDICE_OK)
        return from_rope(out, nd_rope_join(before, after), ctx);
    nd_rope_drop(before);
    return status;
}

ndice_status ndice_expr_add(ndice_expr **out, const ndice_expr *left, const ndice_expr *right,
                            ndice_ctx *ctx)
{
    return combine(out, left, right, false, ctx);
}

ndice_status ndice_expr_subtract(ndice_expr **out, const ndice_expr *left, const ndice_expr *right,
                                 ndice_ctx *ctx)
{
    return combine(out, left, right, true, ctx);
}
