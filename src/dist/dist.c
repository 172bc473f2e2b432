/* A table's own arithmetic, and the public calls that read one. */
#include "dist/dist.h"

#include <stdlib.h>

#include "base/context.h"
#include "number/reduce.h"
#include "poly/tuning.h"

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

void nd_dist_swap(ndice_dist *a, ndice_dist *b)
{
    const ndice_dist held = *a;
    *a = *b;
    *b = held;
}

ndice_status nd_dist_set_constant(ndice_dist *dist, int64_t outcome)
{
    mpz_t count;
    mpz_init_set(count, dist->total);
    const ndice_status status = nd_poly_append(&dist->rows, outcome, count);
    mpz_clear(count);
    return status;
}

ndice_status nd_dist_fold(ndice_dist *dist, nd_int128 unknown_from)
{
    dist->is_open = false;
    if (unknown_from > NDICE_MAX_OUTCOME)
        return NDICE_OK;
    nd_poly_truncate(&dist->rows, nd_poly_find(&dist->rows, (int64_t)unknown_from));
    nd_poly_own(&dist->rows);
    mpz_t rest;
    mpz_init(rest);
    nd_poly_count_between(rest, &dist->rows, INT64_MIN, INT64_MAX);
    mpz_sub(rest, dist->total, rest);
    dist->is_open = mpz_sgn(rest) != 0;
    const ndice_status status = nd_poly_append(&dist->rows, (int64_t)unknown_from, rest);
    mpz_clear(rest);
    return status;
}

ndice_status nd_dist_normalise(ndice_dist *dist, nd_progress *progress)
{
    const double limbs = (double)mpz_size(dist->total);
    ndice_status status = NDICE_OK;
    mpz_t divisor;
    mpz_init_set(divisor, dist->total);
    for (size_t row = 0;
         status == NDICE_OK && row < dist->rows.length && mpz_cmp_ui(divisor, 1) > 0; row++) {
        status = nd_progress_add(progress, nd_product_ns(limbs, (double)mpz_size(divisor)));
        mpz_gcd(divisor, divisor, dist->rows.counts[row]);
    }
    if (status == NDICE_OK && mpz_cmp_ui(divisor, 1) > 0) {
        nd_poly_own(&dist->rows);
        for (size_t row = 0; status == NDICE_OK && row < dist->rows.length; row++) {
            mpz_divexact(dist->rows.counts[row], dist->rows.counts[row], divisor);
            status = nd_progress_add(progress, nd_product_ns(limbs, (double)mpz_size(divisor)));
        }
        mpz_divexact(dist->total, dist->total, divisor);
    }
    mpz_clear(divisor);
    return status;
}

ndice_status nd_dist_from_tally(ndice_dist *dist, nd_tally *tally, nd_int128 unknown_from,
                                ndice_status status)
{
    if (status != NDICE_OK) {
        nd_tally_release(tally);
        return status;
    }
    ND_TRY(nd_tally_finish(&dist->rows, tally));
    return nd_dist_fold(dist, unknown_from);
}

ndice_status nd_dist_copy(ndice_dist *out, const ndice_dist *dist, uint64_t offset,
                          nd_multiplier multiplier)
{
    nd_poly *rows = &out->rows;
    ND_TRY(nd_poly_reserve(rows, dist->rows.length));
    for (; rows->length < dist->rows.length; rows->length++) {
        rows->outcomes[rows->length] = dist->rows.outcomes[rows->length];
        mpz_init_set(rows->counts[rows->length], dist->rows.counts[rows->length]);
    }
    if (multiplier.negative)
        nd_poly_reverse(rows, 0);
    nd_poly_place(rows, (int64_t)offset, multiplier.magnitude);
    mpz_set(out->total, dist->total);
    out->is_open = dist->is_open;
    return NDICE_OK;
}

static double limb_bytes(const ndice_dist *dist)
{
    size_t limbs = mpz_size(dist->total);
    for (size_t row = 0; row < dist->rows.length; row++)
        limbs += mpz_size(dist->rows.counts[row]);
    return (double)(limbs * sizeof(mp_limb_t));
}

double nd_dist_copy_bytes(const ndice_dist *dist)
{
    return limb_bytes(dist) + (double)dist->rows.length * (ND_ROW_BYTES + ND_ALLOCATION_BYTES);
}

double nd_dist_bytes(const ndice_dist *dist)
{
    const nd_poly *rows = &dist->rows;
    if (!rows->slab)
        return nd_dist_copy_bytes(dist);
    const bool is_mirrored = rows->length > 1 && mpz_limbs_read(rows->counts[0]) ==
                                                     mpz_limbs_read(rows->counts[rows->length - 1]);
    return limb_bytes(dist) / (is_mirrored ? 2 : 1) + (double)rows->length * ND_ROW_BYTES;
}

nd_extent nd_dist_extent(const ndice_dist *dist)
{
    const uint64_t stride = nd_poly_stride(&dist->rows);
    const uint64_t span =
        nd_distance(nd_dist_lowest(dist), nd_dist_highest(dist)) / ND_MAX(stride, 1);
    return (nd_extent){(double)dist->rows.length, (double)span, nd_log2(dist->total)};
}

void ndice_dist_free(ndice_dist *dist)
{
    if (dist)
        nd_dist_clear(dist);
    free(dist);
}

size_t ndice_dist_size(const ndice_dist *dist)
{
    return dist->rows.length - (dist->is_open ? 1 : 0);
}

int64_t ndice_dist_outcome(const ndice_dist *dist, size_t row)
{
    return row < ndice_dist_size(dist) ? dist->rows.outcomes[row] : INT64_MAX;
}

bool ndice_dist_has_remainder(const ndice_dist *dist)
{
    return dist->is_open;
}

ndice_status ndice_dist_total(mpz_t total, const ndice_dist *dist)
{
    if (dist->hides_counts)
        return NDICE_ERROR_NO_VALUE;
    mpz_set(total, dist->total);
    return NDICE_OK;
}

ndice_status ndice_dist_count(mpz_t count, const ndice_dist *dist, int64_t outcome)
{
    if (dist->hides_counts)
        return NDICE_ERROR_NO_VALUE;
    nd_poly_count_between(count, &dist->rows, outcome, outcome);
    return NDICE_OK;
}

static void chance_of_row(mpq_t p, const ndice_dist *dist, int64_t outcome)
{
    nd_poly_count_between(mpq_numref(p), &dist->rows, outcome, outcome);
    nd_reduce(p, mpq_numref(p), dist->total, dist->primes);
}

ndice_status ndice_dist_probability(mpq_t p, const ndice_dist *dist, int64_t outcome)
{
    if (dist->is_open && outcome >= nd_dist_highest(dist))
        return NDICE_ERROR_NO_VALUE;
    chance_of_row(p, dist, outcome);
    return NDICE_OK;
}

ndice_status ndice_dist_remainder(mpq_t p, const ndice_dist *dist)
{
    chance_of_row(p, dist, nd_dist_unknown_from(dist));
    return NDICE_OK;
}
