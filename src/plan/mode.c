/* The least of the likeliest outcomes: by formula for fair and for two-faced dice, and otherwise by
 * comparing every count. */
#include "plan/stats.h"

/* A sum of fair dice rises strictly to its middle, unless its widest die is wider than all the
 * others together: it is then flat from their degree on. */
static bool fair_mode(uint64_t *k, const nd_sum *sum)
{
    uint64_t widest = 0;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        if (!nd_factor_is_fair(factor) || factor->step != 1)
            return false;
        widest = ND_MAX(widest, nd_factor_width(factor));
    }
    *k = ND_MIN(sum->degree / 2, sum->degree - widest);
    return true;
}

/* For n trials of chance p, it is ceil((n + 1) p) - 1. */
static bool binomial_mode(uint64_t *k, const nd_sum *sum)
{
    const nd_factor *factor = sum->factors.items;
    if (sum->factors.count != 1 || nd_factor_width(factor) != 1)
        return false;
    mpz_t total;
    mpz_t scaled;
    mpz_inits(total, scaled, NULL);
    nd_die_total(total, &factor->die);
    mpz_mul_ui(scaled, factor->die.runs[factor->die.run_count - 1].weight, factor->copies + 1);
    mpz_cdiv_q(scaled, scaled, total);
    *k = mpz_get_ui(scaled) - 1;
    mpz_clears(total, scaled, NULL);
    return true;
}

static ndice_status find_greatest(int64_t *mode, mpz_t greatest, ndice_rows *rows)
{
    for (;;) {
        ndice_row *row = NULL;
        ND_TRY(ndice_rows_next(&row, rows));
        if (!row || ndice_row_is_remainder(row))
            return NDICE_OK;
        mpz_t count;
        ND_TRY(nd_row_need_count(count, row));
        if (mpz_cmp(count, greatest) > 0) {
            mpz_set(greatest, count);
            *mode = ndice_row_outcome(row);
        }
    }
}

/* An endless roll's remainder is below 10^-9, and no table that fits in memory has a greatest
 * chance as small as that. */
ndice_status nd_stats_mode(int64_t *mode, ndice_stats *stats)
{
    ND_TRY(nd_stats_survey(stats, NULL));
    const nd_sum *sum = &stats->job.survey.sum;
    uint64_t k = 0;
    if (!nd_job_is_open(&stats->job) && (fair_mode(&k, sum) || binomial_mode(&k, sum))) {
        *mode = nd_sum_outcome(sum, k);
        return NDICE_OK;
    }
    ndice_rows rows;
    ND_TRY(nd_stats_plan(&rows, stats, &nd_default_query));
    mpz_t greatest;
    mpz_init(greatest);
    ndice_status status = nd_rows_open(&rows);
    if (status == NDICE_OK)
        status = find_greatest(mode, greatest, &rows);
    nd_rows_close(&rows);
    mpz_clear(greatest);
    return status;
}
