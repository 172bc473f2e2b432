/* A merge of two sorted tables, with running sums. */
#include "dist/sweep.h"

#include "poly/tuning.h"

ndice_status nd_sweep_tables(const ndice_dist *const tables[2], bool descending, nd_sweep_fn visit,
                             void *data, nd_progress *progress)
{
    const double row_ns = ND_ROW_NS + nd_product_ns((double)mpz_size(tables[0]->total),
                                                    (double)mpz_size(tables[1]->total));
    const int64_t sign = descending ? -1 : 1;
    size_t passed[2] = {0, 0};
    nd_sweep sweep;
    mpz_t zero;
    mpz_inits(sweep.before[0], sweep.before[1], zero, NULL);
    ndice_status status = NDICE_OK;
    while (status == NDICE_OK) {
        size_t rows[2];
        int64_t keys[2];
        for (size_t i = 0; i < 2; i++) {
            const nd_poly *table = &tables[i]->rows;
            rows[i] = descending ? table->length - 1 - passed[i] : passed[i];
            keys[i] = passed[i] < table->length ? sign * table->outcomes[rows[i]] : INT64_MAX;
        }
        const int64_t next = ND_MIN(keys[0], keys[1]);
        if (next == INT64_MAX)
            break;
        sweep.outcome = sign * next;
        for (size_t i = 0; i < 2; i++) {
            sweep.at[i] = keys[i] == next ? tables[i]->rows.counts[rows[i]] : zero;
            passed[i] += keys[i] == next;
        }
        status = visit(data, &sweep);
        for (size_t i = 0; i < 2; i++)
            mpz_add(sweep.before[i], sweep.before[i], sweep.at[i]);
        if (status == NDICE_OK)
            status = nd_progress_add(progress, row_ns);
    }
    mpz_clears(sweep.before[0], sweep.before[1], zero, NULL);
    return status;
}
