#include "dist/dist.h"

#include <stdlib.h>

#include "base/context.h"
#include "number/reduce.h"

void nd_dist_init(ndice_dist *dist)
{
    *dist = (ndice_dist){0};
    mpz_init_set_ui(dist->total, 1);
    mpz_init_set_ui(dist->primes, 1);
}

void nd_dist_clear(ndice_dist *dist)
{
    nd_poly_release(&dist->rows);
    mpz_clears(dist->total, dist->primes, NULL);
}

void nd_dist_adopt_sum(ndice_dist *dist, const nd_sum *sum)
{
    nd_poly_place(&dist->rows, sum->offset, sum->stride);
    nd_sum_total(dist->total, sum);
    nd_sum_primes(dist->primes, sum);
}

void ndice_dist_free(ndice_dist *dist)
{
    if (dist)
        nd_dist_clear(dist);
    free(dist);
}

size_t ndice_dist_size(const ndice_dist *dist)
{
    return dist->rows.length;
}

int64_t ndice_dist_outcome(const ndice_dist *dist, size_t row)
{
    return row < dist->rows.length ? dist->rows.outcomes[row] : INT64_MAX;
}

ndice_status ndice_dist_total(mpz_t total, const ndice_dist *dist)
{
    mpz_set(total, dist->total);
    return NDICE_OK;
}

ndice_status ndice_dist_count(mpz_t count, const ndice_dist *dist, int64_t outcome)
{
    nd_poly_count_between(count, &dist->rows, outcome, outcome);
    return NDICE_OK;
}

ndice_status ndice_dist_probability(mpq_t p, const ndice_dist *dist, int64_t outcome)
{
    nd_poly_count_between(mpq_numref(p), &dist->rows, outcome, outcome);
    nd_reduce(p, mpq_numref(p), dist->total, dist->primes);
    return NDICE_OK;
}
