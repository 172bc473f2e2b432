#include "poly/multiply.h"

#include <string.h>

#include "base/integers.h"
#include "base/memory.h"
#include "number/transform.h"
#include "poly/sum.h"

/* Packing or unpacking, with its share of a fresh page. */
static const double COPY_NS_PER_LIMB = 1;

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
                              nd_log2(total) * (1 + 1e-9)};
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

/* The rows by position. */
static ndice_status unpack(nd_poly *out, const mpz_t packed, size_t slot_limbs,
                           nd_progress *progress)
{
    mpz_t count;
    mpz_t slot;
    mpz_init(count);
    ndice_status status = NDICE_OK;
    const size_t size = mpz_size(packed);
    for (size_t k = 0; status == NDICE_OK && k * slot_limbs < size; k++) {
        const size_t length = ND_MIN(slot_limbs, size - k * slot_limbs);
        mpz_set(count,
                mpz_roinit_n(slot, mpz_limbs_read(packed) + k * slot_limbs, (mp_size_t)length));
        status = nd_poly_append(out, (int64_t)k, count);
        if (status == NDICE_OK)
            status = nd_progress_add(progress, ND_ROW_NS + (double)length * COPY_NS_PER_LIMB);
    }
    mpz_clear(count);
    return status;
}

ndice_status nd_multiply_kronecker(nd_poly *out, const nd_poly *a, const nd_poly *b,
                                   nd_progress *progress)
{
    /* No count of the product passes the product of the totals, so slots never overlap. */
    const uint64_t stride = common_stride(a, b);
    const size_t slot_limbs =
        (size_t)nd_limbs_for(extent_of(a, stride).bits + extent_of(b, stride).bits);
    mpz_t product;
    mpz_t operand;
    mpz_inits(product, operand, NULL);
    pack(product, a, stride, slot_limbs);
    if (a != b)
        pack(operand, b, stride, slot_limbs);
    ndice_status status = nd_product(product, product, a != b ? operand : product, progress);
    mpz_clear(operand);
    if (status == NDICE_OK)
        status = unpack(out, product, slot_limbs, progress);
    nd_poly_place(out, a->outcomes[0] + b->outcomes[0], stride);
    mpz_clear(product);
    return status;
}

ndice_status nd_multiply_powers(nd_poly *out, const nd_power *powers, size_t count,
                                nd_progress *progress)
{
    uint64_t stride = 0;
    for (size_t i = 0; i < count; i++)
        stride = nd_gcd(nd_poly_stride(powers[i].base), stride);
    stride = ND_MAX(stride, 1);
    mpz_t bases[ND_MAX_POWERS];
    nd_packed factors[ND_MAX_POWERS];
    nd_packed_product whole = {.factors = factors, .factor_count = count};
    uint64_t lowest = 0;
    size_t slots = 1;
    for (size_t i = 0; i < count; i++) {
        const nd_power power = powers[i];
        const nd_extent extent = extent_of(power.base, stride);
        const size_t limbs = (size_t)nd_limbs_for(extent.bits);
        mpz_init(bases[i]);
        pack(bases[i], power.base, stride, limbs);
        factors[i] = (nd_packed){mpz_limbs_read(bases[i]), mpz_size(bases[i]),
                                 limbs * sizeof(mp_limb_t), power.exponent};
        whole.bits += (double)power.exponent * extent.bits;
        lowest += power.exponent * (uint64_t)power.base->outcomes[0];
        slots += power.exponent * (size_t)extent.span;
    }
    const size_t slot_limbs = (size_t)nd_limbs_for(whole.bits);
    const size_t size = slots * slot_limbs;
    whole.width = slot_limbs * sizeof(mp_limb_t);
    out->slab = nd_allocate_limbs(size);
    const ndice_status status =
        out->slab ? nd_transform_product(out->slab, size, &whole, progress) : NDICE_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++)
        mpz_clear(bases[i]);
    ND_TRY(status);
    ND_TRY(nd_poly_reserve(out, slots));
    for (size_t k = 0; k < slots; k++) {
        mpz_srcptr row = mpz_roinit_n(out->counts[out->length], out->slab + k * slot_limbs,
                                      (mp_size_t)slot_limbs);
        if (mpz_sgn(row) != 0)
            out->outcomes[out->length++] = (int64_t)(lowest + stride * k);
    }
    return NDICE_OK;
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

/* Adds the packing and the unpacking to the cost of a packed product. */
static nd_cost with_packing(nd_cost product, double slots, double bits, double rows)
{
    const double limbs = slots * nd_limbs_for(bits);
    if (64 * limbs > ND_MAX_INTEGER_BITS)
        return (nd_cost){INFINITY, INFINITY};
    return (nd_cost){
        product.nanoseconds + slots * ND_ROW_NS + 2 * limbs * COPY_NS_PER_LIMB,
        fmax(product.bytes, 8 * limbs + nd_table_bytes(rows, bits) + slots * ND_ROW_BYTES)};
}

static nd_cost kronecker_cost(nd_extent a, nd_extent b, double product_rows)
{
    const double bits = a.bits + b.bits + 2;
    const double slot_limbs = nd_limbs_for(bits);
    return with_packing(nd_product_cost((a.span + 1) * slot_limbs, (b.span + 1) * slot_limbs),
                        a.span + b.span + 2, bits, product_rows);
}

nd_cost nd_multiply_powers_cost(const nd_power_extent *powers, size_t count, double product_rows)
{
    /* The spare bit covers the margins on logarithms. */
    nd_transform_size size = {.terms = 1, .bits = 1, .factors = (double)count};
    for (size_t i = 0; i < count; i++) {
        const nd_power_extent power = powers[i];
        size.terms += power.exponent * power.base.span;
        size.bits += power.exponent * power.base.bits;
        size.factor_bytes += (power.base.span + 1) * nd_integer_bytes(power.base.bits + 1);
        size.squarings += ilogb(power.exponent);
    }
    size.width = nd_integer_bytes(size.bits);
    nd_cost cost = nd_transform_cost(size);
    cost.bytes += size.factor_bytes + size.terms * size.width;
    return with_packing(cost, size.terms, size.bits, product_rows);
}

typedef enum {
    BY_PAIRS,
    BY_KRONECKER,
    BY_TRANSFORM,
    METHOD_COUNT
} product_method;

/* Memory counts as time here. With no context, it counts against no limit. */
static product_method choose(nd_cost *cost, nd_extent a, nd_extent b, double product_rows,
                             ndice_ctx *ctx)
{
    const nd_cost costs[METHOD_COUNT] = {[BY_PAIRS] = nd_pairs_cost(a, b, product_rows),
                                         [BY_KRONECKER] = kronecker_cost(a, b, product_rows),
                                         [BY_TRANSFORM] = nd_multiply_powers_cost(
                                             (nd_power_extent[]){{a, 1}, {b, 1}}, 2, product_rows)};
    product_method best = BY_PAIRS;
    for (product_method method = BY_KRONECKER; method < METHOD_COUNT; method++)
        if (isfinite(costs[method].nanoseconds) &&
            (ctx ? nd_is_cheaper(costs[method], costs[best], ctx)
                 : nd_price(costs[method]) < nd_price(costs[best])))
            best = method;
    *cost = costs[best];
    return best;
}

nd_cost nd_multiply_cost(nd_extent a, nd_extent b, double product_rows)
{
    nd_cost cost;
    choose(&cost, a, b, product_rows, NULL);
    return cost;
}

ndice_status nd_multiply(nd_poly *out, const nd_poly *a, const nd_poly *b, nd_progress *progress)
{
    const uint64_t stride = common_stride(a, b);
    const nd_extent left = extent_of(a, stride);
    const nd_extent right = extent_of(b, stride);
    const double rows = fmin(left.rows * right.rows, left.span + right.span + 1);
    /* The job was admitted on bounds. The true sizes may favour another method, which must fit. */
    nd_cost cost;
    const product_method method = choose(&cost, left, right, rows, progress->ctx);
    if (method == BY_PAIRS || !nd_is_affordable(cost, progress->ctx))
        return nd_multiply_pairs(out, a, b, progress);
    if (method == BY_KRONECKER)
        return nd_multiply_kronecker(out, a, b, progress);
    const nd_power powers[] = {{a, a == b ? 2 : 1}, {b, 1}};
    ND_TRY(nd_multiply_powers(out, powers, a == b ? 1 : 2, progress));
    nd_poly_own(out);
    return NDICE_OK;
}
