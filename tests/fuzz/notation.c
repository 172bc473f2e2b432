/* Any text is refused with a clean message, or prints back as itself and has a sound table. */
#include "fuzz/target.h"

static const double MAX_SECONDS = 0.002;

static void check_table(const ndice_dist *dist)
{
    mpq_t whole, chance;
    mpq_inits(whole, chance, NULL);
    REQUIRE(ndice_dist_remainder(whole, dist) == NDICE_OK);
    for (size_t row = 0; row < ndice_dist_size(dist); row++) {
        REQUIRE(ndice_dist_outcome(dist, row) < ndice_dist_outcome(dist, row + 1));
        REQUIRE(ndice_dist_probability(chance, dist, ndice_dist_outcome(dist, row)) == NDICE_OK);
        REQUIRE(mpq_sgn(chance) > 0);
        mpq_add(whole, whole, chance);
    }
    REQUIRE(mpq_cmp_ui(whole, 1, 1) == 0);
    mpq_clears(whole, chance, NULL);
}

static void evaluate_if_small(const ndice_expr *expr, ndice_ctx *ctx)
{
    ndice_estimate *estimate = NULL;
    ndice_dist *dist = NULL;
    if (ndice_estimate_new(&estimate, expr, NULL, ctx) == NDICE_OK &&
        ndice_estimate_work_seconds(estimate) < MAX_SECONDS &&
        ndice_estimate_rows(estimate) < 2000 && ndice_dist_new(&dist, expr, ctx) == NDICE_OK)
        check_table(dist);
    ndice_dist_free(dist);
    ndice_estimate_free(estimate);
}

static void check_printing(const ndice_expr *expr)
{
    char *first = NULL;
    char *second = NULL;
    ndice_expr *again = NULL;
    REQUIRE(ndice_format_expr(&first, expr) == NDICE_OK);
    /* Written out in full, weights such as 1e-999999 can pass a limit. */
    const ndice_status status = ndice_expr_parse(&again, first, NULL);
    REQUIRE(status == NDICE_OK || (status == NDICE_ERROR_LIMIT && strlen(first) > 200));
    if (again) {
        REQUIRE(ndice_format_expr(&second, again) == NDICE_OK);
        REQUIRE(strcmp(first, second) == 0);
    }
    ndice_expr_free(again);
    ndice_text_free(first);
    ndice_text_free(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = terminated(data, size);
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_ctx_set_max_memory(ctx, 32 << 20);
    ndice_ctx_set_max_work(ctx, 1);
    ndice_expr *expr = NULL;
    if (ndice_expr_parse(&expr, text, ctx) == NDICE_OK) {
        check_printing(expr);
        evaluate_if_small(expr, ctx);
    }
    REQUIRE(is_printable(ndice_ctx_error(ctx)));
    REQUIRE(ndice_ctx_error_offset(ctx) <= size || ndice_ctx_error_offset(ctx) == SIZE_MAX);
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
    free(text);
    return 0;
}
