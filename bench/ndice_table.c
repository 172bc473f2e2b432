/* The library's whole table. Usage: ndice-table DICE [THREADS] */
#include <stdlib.h>

#include "ndice.h"

#include "clock.h"
#include "contender.h"

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3)
        give_up("usage: ndice-table DICE [THREADS]");
    ndice_ctx *ctx = ndice_ctx_new();
    if (!ctx)
        give_up("out of memory");
    if (argc == 3 && ndice_ctx_set_threads(ctx, (unsigned)strtoul(argv[2], NULL, 10)) != NDICE_OK)
        give_up("a bad number of threads");

    const double start = seconds_now();
    ndice_expr *expr = NULL;
    ndice_dist *dist = NULL;
    if (ndice_expr_parse(&expr, argv[1], ctx) != NDICE_OK ||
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

    mpz_clear(count);
    ndice_dist_free(dist);
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
    return 0;
}
