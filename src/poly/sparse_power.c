#include "poly/sparse_power.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"

typedef struct {
    nd_poly *power;
    const nd_poly *base;
    uint64_t exponent;
    size_t *next_row; /* for each face, the first row of the power that it has not yet met */
    mpz_t multiplier;
    mpz_t count;
} face_merge;

/* The k that a face reaches next, or UINT64_MAX. */
static uint64_t reach(const face_merge *merge, size_t face)
{
    const size_t row = merge->next_row[face];
    if (row == merge->power->length)
        return UINT64_MAX;
    return (uint64_t)merge->power->outcomes[row] + (uint64_t)merge->base->outcomes[face];
}

/* k w[0] c[k] = sum over faces a > 0 of ((n + 1) a - k) w[a] c[k - a] */
static void count_at(face_merge *merge, uint64_t k)
{
    const nd_poly *base = merge->base;
    for (size_t face = 1; face < base->length; face++) {
        if (reach(merge, face) != k)
            continue;
        mpz_set_ui(merge->multiplier, (merge->exponent + 1) * (uint64_t)base->outcomes[face]);
        mpz_sub_ui(merge->multiplier, merge->multiplier, k);
        mpz_mul(merge->multiplier, merge->multiplier, base->counts[face]);
        mpz_addmul(merge->count, merge->multiplier, merge->power->counts[merge->next_row[face]++]);
    }
    mpz_mul_ui(merge->multiplier, base->counts[0], k);
    mpz_divexact(merge->count, merge->count, merge->multiplier);
}

static double row_ns(double faces, double weight_limbs, double count_limbs)
{
    return ND_ROW_NS + (faces + 2) * (4 * ND_CALL_NS + nd_product_ns(count_limbs, weight_limbs));
}

ndice_status nd_sparse_power(nd_poly *out, const nd_poly *base, uint64_t exponent,
                             nd_progress *progress)
{
    face_merge merge = {.power = out, .base = base, .exponent = exponent};
    merge.next_row = nd_allocate(base->length, sizeof *merge.next_row);
    if (!merge.next_row)
        return NDICE_ERROR_MEMORY;
    mpz_inits(merge.multiplier, merge.count, NULL);
    mpz_pow_ui(merge.count, base->counts[0], exponent);
    ndice_status status = nd_poly_append(out, 0, merge.count);

    const uint64_t degree = exponent * (uint64_t)base->outcomes[base->length - 1];
    for (uint64_t k = 0; status == NDICE_OK && k < degree;) {
        k = UINT64_MAX;
        for (size_t face = 1; face < base->length; face++)
            k = ND_MIN(k, reach(&merge, face));
        count_at(&merge, k);
        status = nd_progress_add(progress,
                                 row_ns((double)base->length, 1, (double)mpz_size(merge.count)));
        if (status == NDICE_OK)
            status = nd_poly_append(out, (int64_t)k, merge.count);
    }
    mpz_clears(merge.multiplier, merge.count, NULL);
    free(merge.next_row);
    return status;
}

nd_cost nd_sparse_power_cost(nd_extent base, nd_extent power)
{
    /* Some k are visited and found empty: at most a face's worth for each row. */
    const double visits = fmin(power.rows * base.rows, power.span + 1);
    return (nd_cost){visits * row_ns(base.rows, nd_limbs_for(base.bits), nd_limbs_for(power.bits)),
                     nd_table_bytes(power.rows, power.bits + base.bits + 64) +
                         power.rows * ND_ROW_BYTES};
}
