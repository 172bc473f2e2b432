#include "number/product.h"

#include "base/integers.h"
#include "number/kernel.h"

enum {
    /* Below these lengths of the shorter operand, GMP is as fast. */
    MIN_TRANSFORM_LIMBS = 180,
    MIN_JOIN_LIMBS = 100,
    MIN_NEWTON_LIMBS = 350,
    /* The ways to cut an integer that are tried. Between them they fill a power of two closely. */
    FEWEST_PRIMES = 3,
    MOST_PRIMES = 6
};

/* The most that any of those ways holds, over the size of the product, with the operands. */
static const double TRANSFORM_PEAK = 9;

typedef enum {
    SQUARE,
    PRODUCT,
    JOIN_WITHOUT_P,
    JOIN
} product_kind;

/* The integers as polynomials in 2^(8 width), with the widest coefficients that the primes allow: a
 * coefficient of the product sums fewer products than the shorter has limbs, times 8 / width. A
 * join adds two such. */
static nd_transform_size cut_for(int primes, double shorter, double longer, product_kind kind)
{
    static const double factors[] = {[SQUARE] = 1, [PRODUCT] = 2, [JOIN_WITHOUT_P] = 5, [JOIN] = 6};
    const double sum_bits = logb(shorter * 8 / 7 + 1) + (kind > PRODUCT ? 2 : 1);
    const double width = floor((primes * ND_TRANSFORM_PRIME_BITS - sum_bits) / 16);
    return (nd_transform_size){.terms = ceil(8 * shorter / width) + ceil(8 * longer / width) - 1,
                               .bits = 16 * width + sum_bits,
                               .width = width,
                               .factors = factors[kind],
                               .factor_bytes = 4 * factors[kind] * (shorter + longer),
                               .squarings = kind == SQUARE,
                               .more_results = kind > PRODUCT ? factors[kind] - 4 : 0};
}

/* Returns the time, which is infinite if GMP is to do it. */
static double choose_cut(nd_transform_size *best, double limbs, double other_limbs,
                         product_kind kind)
{
    const double shorter = fmin(limbs, other_limbs);
    const bool is_join = kind > PRODUCT;
    const double most_bytes = (is_join ? 2 : 1) * (TRANSFORM_PEAK - 2) * 8 * (limbs + other_limbs);
    double least = INFINITY;
    if (shorter < (is_join ? MIN_JOIN_LIMBS : MIN_TRANSFORM_LIMBS))
        return least;
    for (int primes = FEWEST_PRIMES; primes <= MOST_PRIMES; primes++) {
        const nd_transform_size cut = cut_for(primes, shorter, fmax(limbs, other_limbs), kind);
        const nd_cost cost = nd_transform_cost(cut);
        if (cut.width >= 7 && cost.nanoseconds < least && cost.bytes <= most_bytes) {
            least = cost.nanoseconds;
            *best = cut;
        }
    }
    return least;
}

nd_cost nd_product_cost(double limbs, double other_limbs)
{
    nd_transform_size cut;
    const double transform_ns = choose_cut(&cut, limbs, other_limbs, PRODUCT);
    const bool may_transform =
        nd_fastest_kernel()->transform && fmin(limbs, other_limbs) >= MIN_TRANSFORM_LIMBS;
    return (nd_cost){isfinite(transform_ns) ? transform_ns : nd_product_ns(limbs, other_limbs),
                     (may_transform ? TRANSFORM_PEAK : ND_PRODUCT_PEAK) * 8 *
                         (limbs + other_limbs)};
}

/* A view of some of the limbs. */
static mpz_srcptr limbs_of(mpz_t view, const mpz_t natural, size_t first, size_t count)
{
    first = ND_MIN(first, mpz_size(natural));
    return mpz_roinit_n(view, mpz_limbs_read(natural) + first,
                        (mp_size_t)ND_MIN(mpz_size(natural) - first, count));
}

static nd_packed packed(const mpz_t number, nd_transform_size cut)
{
    return (nd_packed){mpz_limbs_read(number), mpz_size(number), (size_t)cut.width, 1};
}

/* The product, of which only the lowest limbs need be right. */
static ndice_status multiply(mpz_t out, const mpz_t a, const mpz_t b, size_t limbs,
                             nd_progress *progress)
{
    const double a_limbs = (double)mpz_size(a);
    const double b_limbs = (double)mpz_size(b);
    nd_transform_size cut;
    if (!isfinite(choose_cut(&cut, a_limbs, b_limbs, a == b ? SQUARE : PRODUCT))) {
        mpz_mul(out, a, b);
        return nd_progress_add(progress, nd_product_ns(a_limbs, b_limbs));
    }
    nd_packed factors[] = {packed(a, cut), packed(b, cut)};
    factors[0].exponent = a == b ? 2 : 1;
    const mp_size_t size = (mp_size_t)ND_MIN(mpz_size(a) + mpz_size(b), limbs);
    mpz_t result;
    mpz_init(result);
    const ndice_status status = nd_transform_product(
        mpz_limbs_write(result, size), (size_t)size,
        &(nd_packed_product){factors, a == b ? 1 : 2, cut.bits, factors->width}, progress);
    if (status == NDICE_OK) {
        mpz_limbs_finish(result, mpz_sgn(a) == mpz_sgn(b) ? size : -size);
        mpz_swap(out, result);
    }
    mpz_clear(result);
    return status;
}

ndice_status nd_product(mpz_t out, const mpz_t a, const mpz_t b, nd_progress *progress)
{
    return multiply(out, a, b, SIZE_MAX, progress);
}

ndice_status nd_low_product(mpz_t out, const mpz_t a, const mpz_t b, size_t limbs,
                            nd_progress *progress)
{
    if (mpz_size(a) + mpz_size(b) <= limbs)
        return nd_product(out, a, b, progress);
    const bool negative = mpz_sgn(a) != mpz_sgn(b);
    mpz_t a_view, b_view, result;
    mpz_init(result);
    const ndice_status status = multiply(result, limbs_of(a_view, a, 0, limbs),
                                         limbs_of(b_view, b, 0, limbs), limbs, progress);
    mpz_tdiv_r_2exp(out, result, GMP_NUMB_BITS * limbs);
    if (negative)
        mpz_neg(out, out);
    mpz_clear(result);
    return status;
}

/* The limbs of the longer of q2 and p1, one of which is in every product, and of the rest. */
static size_t shared_limbs(nd_ratio_range left, nd_ratio_range right)
{
    return ND_MAX(mpz_size(right.q), mpz_size(left.p));
}

static size_t unshared_limbs(nd_ratio_range left, nd_ratio_range right)
{
    return ND_MAX(ND_MAX(mpz_size(left.t), mpz_size(right.t)),
                  ND_MAX(mpz_size(left.q), mpz_size(right.p)));
}

static bool choose_join(nd_transform_size *cut, nd_ratio_range left, nd_ratio_range right)
{
    return isfinite(choose_cut(cut, (double)shared_limbs(left, right),
                               (double)unshared_limbs(left, right),
                               mpz_sgn(right.p) != 0 ? JOIN : JOIN_WITHOUT_P));
}

/* The transform takes only natural numbers, so the two parts of t need one sign. */
bool nd_can_join_ranges(nd_ratio_range left, nd_ratio_range right)
{
    const int sign = mpz_sgn(left.t) * mpz_sgn(right.q);
    nd_transform_size cut;
    return sign != 0 && sign == mpz_sgn(left.p) * mpz_sgn(right.t) && mpz_sgn(left.q) != 0 &&
           choose_join(&cut, left, right);
}

ndice_status nd_join_ranges(nd_ratio_range out, nd_ratio_range left, nd_ratio_range right,
                            size_t limbs, nd_progress *progress)
{
    nd_transform_size cut = {0};
    choose_join(&cut, left, right);
    const size_t count = cut.more_results > 1 ? 3 : 2;
    const nd_packed_join parts = {packed(left.p, cut),  packed(left.q, cut),  packed(left.t, cut),
                                  packed(right.p, cut), packed(right.q, cut), packed(right.t, cut)};
    const mpz_ptr results[] = {out.t, out.q, out.p};
    const int signs[] = {mpz_sgn(left.t) * mpz_sgn(right.q), mpz_sgn(left.q) * mpz_sgn(right.q),
                         mpz_sgn(left.p) * mpz_sgn(right.p)};
    const size_t size = ND_MIN(shared_limbs(left, right) + unshared_limbs(left, right) + 1, limbs);
    mp_limb_t *places[ND_LENGTH(results)];
    for (size_t i = 0; i < count; i++)
        places[i] = mpz_limbs_write(results[i], (mp_size_t)size);
    const ndice_status status = nd_transform_join(places, size, &parts, cut, progress);
    for (size_t i = 0; i < count; i++)
        mpz_limbs_finish(results[i], status == NDICE_OK ? signs[i] * (mp_size_t)size : 0);
    if (count == 2)
        mpz_set_ui(out.p, 0);
    return status;
}

/* Hensel's division, a block of limbs at a time: a / d modulo B^limbs for an odd d, where B = 2^64,
 * from 1 / d modulo B^block. The quotient may be the inverse.
 * What has been taken from a, beyond the limbs that are done, is the borrow. */
static ndice_status divide_by_blocks(mpz_t quotient, const mpz_t a, const mpz_t d,
                                     const mpz_t inverse, size_t block, size_t limbs,
                                     nd_progress *progress)
{
    mpz_t result, borrow, part, view;
    mpz_inits(result, borrow, part, NULL);
    mp_limb_t *out = mpz_limbs_write(result, (mp_size_t)limbs);
    mpn_zero(out, (mp_size_t)limbs);
    ndice_status status = NDICE_OK;
    for (size_t done = 0; status == NDICE_OK && done < limbs; done += block) {
        const size_t length = ND_MIN(block, limbs - done);
        mpz_sub(borrow, borrow, limbs_of(view, a, done, length));
        mpz_neg(part, borrow);
        mpz_fdiv_r_2exp(part, part, GMP_NUMB_BITS * length);
        status = nd_low_product(part, part, inverse, length, progress);
        mpn_copyi(out + done, mpz_limbs_read(part), (mp_size_t)mpz_size(part));
        if (status == NDICE_OK && done + block < limbs) {
            status = nd_low_product(part, part, d, limbs - done, progress);
            mpz_add(borrow, borrow, part);
            mpz_tdiv_q_2exp(borrow, borrow, GMP_NUMB_BITS * block);
        }
    }
    mpz_limbs_finish(result, (mp_size_t)limbs);
    mpz_swap(quotient, result);
    mpz_clears(result, borrow, part, NULL);
    return status;
}

static ndice_status invert(mpz_t inverse, const mpz_t odd, size_t limbs, nd_progress *progress)
{
    if (limbs == 1) {
        /* An odd number is its own inverse modulo 8, and each step doubles the right bits. */
        const mp_limb_t d = mpz_getlimbn(odd, 0);
        mp_limb_t x = d;
        while (x * d != 1)
            x *= 2 - x * d;
        mpz_set_ui(inverse, x);
        return NDICE_OK;
    }
    const size_t half = (limbs + 1) / 2;
    const mp_limb_t one_limb = 1;
    mpz_t one;
    ND_TRY(invert(inverse, odd, half, progress));
    return divide_by_blocks(inverse, mpz_roinit_n(one, &one_limb, 1), odd, inverse, half, limbs,
                            progress);
}

ndice_status nd_low_quotient(mpz_t out, const mpz_t dividend, const mpz_t divisor, size_t limbs,
                             nd_progress *progress)
{
    const bool negative = mpz_sgn(dividend) < 0;
    const mp_bitcnt_t twos = mpz_scan1(divisor, 0);
    /* Longer blocks than the divisor would gain less than their inverse costs. */
    const size_t blocks = ND_MAX(2, (limbs + mpz_size(divisor) / 2) / mpz_size(divisor));
    const size_t block = (limbs + blocks - 1) / blocks;
    mpz_t a, d, inverse;
    mpz_inits(a, d, inverse, NULL);
    mpz_tdiv_q_2exp(a, dividend, twos);
    mpz_tdiv_q_2exp(d, divisor, twos);
    ndice_status status = invert(inverse, d, block, progress);
    if (status == NDICE_OK)
        status = divide_by_blocks(out, a, d, inverse, block, limbs, progress);
    if (negative) {
        mpz_neg(out, out);
        mpz_fdiv_r_2exp(out, out, GMP_NUMB_BITS * limbs);
    }
    mpz_clears(a, d, inverse, NULL);
    return status;
}

ndice_status nd_exact_quotient(mpz_t out, const mpz_t dividend, const mpz_t divisor,
                               nd_progress *progress)
{
    const size_t limbs = mpz_size(dividend) + 1 - ND_MIN(mpz_size(divisor), mpz_size(dividend));
    if (!nd_fastest_kernel()->transform || ND_MIN(limbs, mpz_size(divisor)) < MIN_NEWTON_LIMBS) {
        const double nanoseconds =
            nd_product_ns((double)limbs, (double)ND_MIN(limbs, mpz_size(divisor)));
        mpz_divexact(out, dividend, divisor);
        return nd_progress_add(progress, nanoseconds);
    }
    const bool negative = mpz_sgn(dividend) < 0;
    mpz_t magnitude;
    const ndice_status status =
        nd_low_quotient(out, limbs_of(magnitude, dividend, 0, SIZE_MAX), divisor, limbs, progress);
    if (negative)
        mpz_neg(out, out);
    return status;
}
