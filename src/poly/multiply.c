#include "poly/multiply.h"

#include <string.h>

#include "base/integers.h"

static uint64_t common_stride(const nd_poly *a, const nd_poly *b)
{
    const uint64_t stride = nd_gcd(nd_poly_stride(a), nd_poly_stride(b));
    return ND_MAX(stride, 1);
}

static uint64_t position(const nd_poly *poly, size_t row, uint64_t stride)
{
    return nd_distance(poly->outcomes[0], poly->outcomes[row]) / stride;
}

static nd_extent extent_of(const nd_poly *poly, uint64_t stride)
{
    mpz_t total;
    mpz_init(total);
    nd_poly_count_between(total, poly, INT64_MIN, INT64_MAX);
    const nd_extent extent = {(double)poly->length,
                              (double)position(poly, poly->length - 1, stride),
                              (double)nd_bit_length(total)};
    mpz_clear(total);
    return extent;
}

static void pack(mpz_t packed, const nd_poly *poly, uint64_t stride, size_t slot_limbs)
{
    const size_t size = (position(poly, poly->length - 1, stride) + 1) * slot_limbs;
    mp_limb_t *limbs = mpz_limbs_write(packed, (mp_size_t)size);
    memset(limbs, 0, size * sizeof *limbs);
    for (size_t row = 0; row < poly->length; row++)
        memcpy(limbs + position(poly, row, stride) * slot_limbs, mpz_limbs_read(poly->counts[row]),
               mpz_size(poly->counts[row]) * sizeof *limbs);
    mpz_limbs_finish(packed, (mp_size_t)size);
}

ndice_status nd_multiply_kronecker(nd_poly *out, const nd_poly *a, const nd_poly *b)
{
    /* No count of the product passes the product of the totals, so slots never overlap. */
    const uint64_t stride = common_stride(a, b);
    const size_t slot_limbs =
        (size_t)ceil((extent_of(a, stride).bits + extent_of(b, stride).bits) / 64);
    mpz_t product;
    mpz_t operand;
    mpz_inits(product, operand, NULL);
    pack(product, a, stride, slot_limbs);
    if (a != b)
        pack(operand, b, stride, slot_limbs);
    mpz_mul(product, product, a != b ? operand : product);
    mpz_clear(operand);

    mpz_t count;
    mpz_t slot;
    mpz_init(count);
    ndice_status status = NDICE_OK;
    const size_t size = mpz_size(product);
    for (size_t k = 0; status == NDICE_OK && k * slot_limbs < size; k++) {
        const size_t length = ND_MIN(slot_limbs, size - k * slot_limbs);
        mpz_set(count,
                mpz_roinit_n(slot, mpz_limbs_read(product) + k * slot_limbs, (mp_size_t)length));
        status = nd_poly_append(out, (int64_t)k, count);
    }
    nd_poly_place(out, a->outcomes[0] + b->outcomes[0], stride);
    mpz_clears(product, count, NULL);
    return status;
}

ndice_status nd_tally_pairs(nd_tally *tally, const nd_poly *a, const nd_poly *b, nd_pair_fn combine,
                            nd_progress *progress)
{
    for (size_t i = 0; i < a->length && b->length > 0; i++) {
        for (size_t j = 0; j < b->length; j++)
            nd_tally_add_product(tally, combine(a->outcomes[i], b->outcomes[j]), a->counts[i],
                                 b->counts[j]);
        const double pair_ns = ND_TALLY_NS + nd_product_ns((double)mpz_size(a->counts[i]),
                                                           (double)mpz_size(b->counts[0]));
        ND_TRY(nd_progress_add(progress, (double)b->length * pair_ns));
    }
    return NDICE_OK;
}

ndice_status nd_multiply_pairs(nd_poly *out, const nd_poly *a, const nd_poly *b,
                               nd_progress *progress)
{
    nd_tally tally = {0};
    const ndice_status status = nd_tally_pairs(&tally, a, b, nd_pair_sum, progress);
    const ndice_status finished = nd_tally_finish(out, &tally);
    return status != NDICE_OK ? status : finished;
}

nd_cost nd_pairs_cost(nd_extent a, nd_extent b, double result_rows)
{
    const double pair_ns = ND_TALLY_NS + nd_product_ns(nd_limbs_for(a.bits), nd_limbs_for(b.bits));
    return (nd_cost){a.rows * b.rows * pair_ns + result_rows * 3 * ND_ROW_NS,
                     nd_table_bytes(result_rows, a.bits + b.bits) +
                         result_rows * ND_TALLY_ROW_BYTES};
}

static nd_cost kronecker_cost(nd_extent a, nd_extent b, double product_rows)
{
    const double slot_limbs = nd_limbs_for(a.bits + b.bits + 2);
    const double packed_bytes = nd_integer_bytes((a.span + b.span + 2) * slot_limbs * 64);
    return (nd_cost){nd_product_ns((a.span + 1) * slot_limbs, (b.span + 1) * slot_limbs) +
                         product_rows * ND_ROW_NS,
                     fmax(ND_PRODUCT_PEAK * packed_bytes,
                          packed_bytes + nd_table_bytes(product_rows, a.bits + b.bits) +
                              product_rows * ND_ROW_BYTES)};
}

/* Memory counts as time here, not against a limit, so the estimate and the work choose alike. */
static bool prefers_kronecker(nd_extent a, nd_extent b, double product_rows)
{
    if ((a.span + b.span + 2) * (a.bits + b.bits + 66) > ND_MAX_INTEGER_BITS)
        return false;
    const nd_cost packed = kronecker_cost(a, b, product_rows);
    const nd_cost pairs = nd_pairs_cost(a, b, product_rows);
    return packed.nanoseconds + ND_NS_PER_BYTE_HELD * packed.bytes <
           pairs.nanoseconds + ND_NS_PER_BYTE_HELD * pairs.bytes;
}

nd_cost nd_multiply_cost(nd_extent a, nd_extent b, double product_rows)
{
    return (prefers_kronecker(a, b, product_rows) ? kronecker_cost : nd_pairs_cost)(a, b,
                                                                                    product_rows);
}

ndice_status nd_multiply(nd_poly *out, const nd_poly *a, const nd_poly *b, nd_progress *progress)
{
    const uint64_t stride = common_stride(a, b);
    const nd_extent left = extent_of(a, stride);
    const nd_extent right = extent_of(b, stride);
    const double rows = fmin(left.rows * right.rows, left.span + right.span + 1);
    const nd_cost packed = kronecker_cost(left, right, rows);
    /* The job was admitted on bounds. If the true sizes favour packing but it does not fit, the
     * estimate was that of the pairs. */
    if (!prefers_kronecker(left, right, rows) || !nd_is_affordable(packed, progress->ctx))
        return nd_multiply_pairs(out, a, b, progress);
    ND_TRY(nd_multiply_kronecker(out, a, b));
    return nd_progress_add(progress, packed.nanoseconds);
}
