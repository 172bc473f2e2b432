/* Expressions made from numbers and from other expressions. Each is written out and read back, so
 * that the parser alone enforces the limits. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "notation/printer.h"

/* Takes the text. The caller never saw it, so no message names a place in it. */
static ndice_status read_back(ndice_expr **out, ndice_buffer *text, ndice_ctx *ctx)
{
    const ndice_status status =
        text->failed ? ND_OUT_OF_MEMORY(ctx) : ndice_expr_parse(out, text->text, ctx);
    nd_buffer_release(text);
    if (status == NDICE_OK) {
        free((*out)->text);
        (*out)->text = NULL;
    } else if (ndice_ctx_error_offset(ctx) != SIZE_MAX) {
        const ndice_ctx placed = *ctx;
        nd_set_error(ctx, "%s", strchr(placed.error, ':') + 2);
    }
    return status;
}

static bool is_overlong(const ndice_buffer *text)
{
    return text->length > NDICE_MAX_TEXT_BYTES;
}

/* A number that is sure to be refused is not worth converting. */
static void add_ratio(ndice_buffer *text, const mpq_t value)
{
    if (mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10) >
        NDICE_MAX_TEXT_BYTES) {
        nd_buffer_add_repeated(text, '1', NDICE_MAX_TEXT_BYTES);
        return;
    }
    nd_buffer_add_mpz(text, mpq_numref(value));
    if (mpz_cmp_ui(mpq_denref(value), 1) != 0) {
        nd_buffer_add_text(text, "/");
        nd_buffer_add_mpz(text, mpq_denref(value));
    }
}

ndice_status ndice_expr_dice(ndice_expr **out, uint64_t n, uint64_t sides, ndice_ctx *ctx)
{
    *out = NULL;
    ndice_buffer text = {0};
    nd_buffer_add_format(&text, "%" PRIu64 "d%" PRIu64, n, sides);
    return read_back(out, &text, ctx);
}

ndice_status ndice_expr_die(ndice_expr **out, const int64_t *faces, mpq_t *weights, size_t count,
                            ndice_ctx *ctx)
{
    *out = NULL;
    if (count == 0 || !faces || !weights)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "a die needs at least one face and its weight");
    for (size_t i = 0; i < count; i++)
        if (mpq_sgn(weights[i]) < 0)
            return ND_FAIL(ctx, NDICE_ERROR_INPUT, "the weight of face %" PRId64 " is negative",
                           faces[i]);
    ndice_buffer text = {0};
    for (size_t i = 0; i < count && !is_overlong(&text); i++) {
        nd_buffer_add_text(&text, i == 0 ? "d{" : ",");
        nd_buffer_add_integer(&text, faces[i]);
        if (mpq_cmp_ui(weights[i], 1, 1) != 0) {
            nd_buffer_add_text(&text, ":");
            add_ratio(&text, weights[i]);
        }
    }
    nd_buffer_add_text(&text, "}");
    return read_back(out, &text, ctx);
}

static void add_trials(ndice_buffer *text, const char *opening, uint64_t count, const mpq_t p)
{
    nd_buffer_add_format(text, "%s%" PRIu64 ",", opening, count);
    add_ratio(text, p);
    nd_buffer_add_text(text, ")");
}

ndice_status ndice_expr_binom(ndice_expr **out, uint64_t n, const mpq_t p, ndice_ctx *ctx)
{
    *out = NULL;
    ndice_buffer text = {0};
    add_trials(&text, "binom(", n, p);
    return read_back(out, &text, ctx);
}

ndice_status ndice_expr_nbinom(ndice_expr **out, uint64_t r, const mpq_t p, ndice_ctx *ctx)
{
    *out = NULL;
    ndice_buffer text = {0};
    add_trials(&text, "nbinom(", r, p);
    return read_back(out, &text, ctx);
}

ndice_status ndice_expr_hypergeom(ndice_expr **out, uint64_t items, uint64_t marked, uint64_t drawn,
                                  ndice_ctx *ctx)
{
    *out = NULL;
    if (marked > items || drawn > items)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "more items are %s than there are",
                       marked > items ? "marked" : "drawn");
    ndice_buffer text = {0};
    nd_buffer_add_format(&text, "hypergeom(%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")", items, marked,
                         drawn);
    return read_back(out, &text, ctx);
}

ndice_status ndice_expr_poisson_binom(ndice_expr **out, mpq_t *chances, size_t count,
                                      ndice_ctx *ctx)
{
    *out = NULL;
    for (size_t i = 0; i < count; i++)
        if (!chances || mpq_sgn(chances[i]) < 0 || mpq_cmp_ui(chances[i], 1, 1) > 0)
            return ND_FAIL(ctx, NDICE_ERROR_INPUT, "the chance at index %zu must be from 0 to 1",
                           i);
    ndice_buffer text = {0};
    for (size_t i = 0; i < count && !is_overlong(&text); i++)
        add_trials(&text, i == 0 ? "binom(" : "+binom(", 1, chances[i]);
    if (count == 0)
        nd_buffer_add_text(&text, "0");
    return read_back(out, &text, ctx);
}

/* The left operand, if there is one, is already in the text. */
static ndice_status end_with(ndice_expr **out, ndice_buffer *text, const ndice_expr *operand,
                             const char *closing, ndice_ctx *ctx)
{
    *out = NULL;
    if (!operand) {
        nd_buffer_release(text);
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "an operand is NULL");
    }
    nd_print(text, operand->root, *closing ? ND_BINDS_AS_OR : ND_BINDS_AS_UNARY);
    nd_buffer_add_text(text, closing);
    return read_back(out, text, ctx);
}

static ndice_status operate(ndice_expr **out, const ndice_expr *left, const char *symbol,
                            const ndice_expr *right, ndice_ctx *ctx)
{
    ndice_buffer text = {0};
    if (left)
        nd_print(&text, left->root, ND_BINDS_AS_PRODUCT);
    nd_buffer_add_text(&text, symbol);
    return end_with(out, &text, left ? right : NULL, "", ctx);
}

ndice_status ndice_expr_multiply(ndice_expr **out, const ndice_expr *left, const ndice_expr *right,
                                 ndice_ctx *ctx)
{
    return operate(out, left, "*", right, ctx);
}

ndice_status ndice_expr_floor_divide(ndice_expr **out, const ndice_expr *left,
                                     const ndice_expr *right, ndice_ctx *ctx)
{
    return operate(out, left, "//", right, ctx);
}

ndice_status ndice_expr_modulo(ndice_expr **out, const ndice_expr *left, const ndice_expr *right,
                               ndice_ctx *ctx)
{
    return operate(out, left, "%", right, ctx);
}

ndice_status ndice_expr_negate(ndice_expr **out, const ndice_expr *operand, ndice_ctx *ctx)
{
    ndice_buffer text = {0};
    nd_buffer_add_text(&text, "-");
    return end_with(out, &text, operand, "", ctx);
}

ndice_status ndice_expr_copies(ndice_expr **out, uint64_t n, const ndice_expr *operand,
                               ndice_ctx *ctx)
{
    ndice_buffer text = {0};
    nd_buffer_add_format(&text, "pool(%" PRIu64 ",", n);
    return end_with(out, &text, operand, ")", ctx);
}
