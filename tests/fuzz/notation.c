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

static bool is_before(const int64_t *left, const int64_t *right, size_t width)
{
    size_t i = 0;
    while (i + 1 < width && left[i] == right[i])
        i++;
    return left[i] < right[i];
}

static void check_joint_rows(ndice_rows *rows, size_t width)
{
    mpq_t whole, chance;
    mpq_inits(whole, chance, NULL);
    int64_t *last = calloc(width, sizeof *last);
    REQUIRE(last != NULL);
    ndice_row *row = NULL;
    ndice_status status = NDICE_OK;
    while ((status = ndice_rows_next(&row, rows)) == NDICE_OK && row &&
           (status = ndice_row_probability(chance, row)) == NDICE_OK) {
        size_t count = 0;
        const int64_t *results = ndice_row_outcomes(row, &count);
        REQUIRE(count == width && mpq_sgn(chance) > 0);
        REQUIRE(mpq_sgn(whole) == 0 || is_before(last, results, width));
        memcpy(last, results, width * sizeof *last);
        mpq_add(whole, whole, chance);
    }
    REQUIRE(status == NDICE_OK ? mpq_cmp_ui(whole, 1, 1) == 0 : status == NDICE_ERROR_LIMIT);
    free(last);
    mpq_clears(whole, chance, NULL);
}

/* Under these limits, no allocation fails and no check does. */
static void evaluate(ndice_roll *roll, ndice_ctx *ctx)
{
    const size_t width = ndice_roll_width(roll);
    const ndice_dist *dist = NULL;
    ndice_rows *rows = NULL;
    const ndice_status status = width > 1 ? ndice_roll_joint_rows(&rows, roll, NULL, ctx)
                                          : ndice_roll_dist(&dist, roll, ctx);
    REQUIRE(status != NDICE_ERROR_MEMORY && status != NDICE_ERROR_CHECK);
    if (dist)
        check_table(dist);
    if (rows)
        check_joint_rows(rows, width);
    ndice_rows_free(rows);
}

static void evaluate_if_small(const ndice_expr *expr, ndice_ctx *ctx)
{
    ndice_estimate *estimate = NULL;
    ndice_roll *roll = NULL;
    if (ndice_roll_new(&roll, expr, ctx) == NDICE_OK &&
        ndice_roll_estimate(&estimate, roll, NULL, ctx) == NDICE_OK &&
        ndice_estimate_work_seconds(estimate) < MAX_SECONDS && ndice_estimate_rows(estimate) < 2000)
        evaluate(roll, ctx);
    ndice_roll_free(roll);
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
