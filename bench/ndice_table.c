/* The library's whole table. Usage: ndice-table DICE [THREADS] */
#include <stdio.h>
#include <stdlib.h>

#include "ndice.h"

#include "clock.h"
#include "contender.h"

/* The dice in ndice's notation, to be freed. */
static char *spell(const char *name)
{
    pool dice = read_pool(name);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        give_up("out of memory");
    for (size_t i = 0; i < dice.term_count; i++) {
        const term *like = &dice.terms[i];
        fprintf(out, "%s%ldd", i > 0 ? "+" : "", like->dice);
        long total = 0;
        for (long face = 0; face < like->sides; face++)
            total += like->weights[face];
        if (like->step == 1 && total == like->sides) {
            fprintf(out, "%ld", like->sides);
            continue;
        }
        for (long face = 0; face < like->sides; face++)
            fprintf(out, "%c%ld:%ld", face > 0 ? ',' : '{', face * like->step, like->weights[face]);
        fprintf(out, "}");
    }
    if (fclose(out) != 0)
        give_up("out of memory");
    free_pool(&dice);
    return text;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3)
        give_up("usage: ndice-table DICE [THREADS]");
    ndice_ctx *ctx = ndice_ctx_new();
    if (!ctx)
        give_up("out of memory");
    if (argc == 3 && ndice_ctx_set_threads(ctx, (unsigned)strtoul(argv[2], NULL, 10)) != NDICE_OK)
        give_up("a bad number of threads");

    char *text = spell(argv[1]);

    const double start = seconds_now();
    ndice_expr *expr = NULL;
    ndice_dist *dist = NULL;
    if (ndice_expr_parse(&expr, text, ctx) != NDICE_OK ||
        ndice_dist_new(&dist, expr, ctx) != NDICE_OK)
        give_up(ndice_ctx_error(ctx));
    const double seconds = seconds_now() - start;

    summary table = {0};
    mpz_t count;
    mpz_init(count);
    for (size_t row = 0; row < ndice_dist_size(dist); row++) {
        const ndice_status status = ndice_dist_count(count, dist, ndice_dist_outcome(dist, row));
        if (status != NDICE_OK)
            give_up(ndice_status_text(status));
        summary_add(&table, count);
    }
    summary_print(&table, seconds);

    free(text);
    mpz_clear(count);
    ndice_dist_free(dist);
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
    return 0;
}
