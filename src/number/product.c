#include "number/product.h"

#include "base/integers.h"
#include "number/kernel.h"

enum {
    /* Below these lengths of the shorter operand, GMP is as fast. */
    MIN_TRANSFORM_LIMBS = 180,
    MIN_NEWTON_LIMBS = 350,
    /* The ways to cut an integer that are tried. Between them they fill a power of two closely. */
    FEWEST_PRIMES = 3,
    MOST_PRIMES = 6
};

/* The most that any of those ways holds, over the size of the product, with the operands. */
static const double TRANSFORM_PEAK = 9;

/* The integers as polynomials in 2^(8 width), with the widest coefficients that the primes allow: a
 * coefficient of the product sums fewer products than the shorter has limbs, times 8 / width. */
static nd_transform_size cut_for(int primes, double shorter, double longer, bool squaring)
{
    const double sum_bits = logb(shorter * 8 / 7 + 1) + 1;
    const double width = floor((primes * ND_TRANSFORM_PRIME_BITS - sum_bits) / 16);
    return (nd_transform_size){.terms = ceil(8 * shorter / width) + ceil(8 * longer / width) - 1,
                               .bits = 16 * width + sum_bits,
                               .width = width,
                               .factors = squaring ? 1 : 2,
                               .factor_bytes = 8 * (squaring ? longer : shorter + longer),
                               .squarings = squaring ? 1 : 0};
}

/* Returns the time, which is infinite if GMP is to do it. */
static double choose_cut(nd_transform_size *best, double limbs, double other_limbs, bool squaring)
{
    const double shorter = fmin(limbs, other_limbs);
    double least = INFINITY;
    for (int primes = FEWEST_PRIMES; shorter >= MIN_TRANSFORM_LIMBS && primes <= MOST_PRIMES;
         primes++) {
        const nd_transform_size cut = cut_for(primes, shorter, fmax(limbs, other_limbs), squaring);
        const nd_cost cost = nd_transform_cost(cut);
        if (cut.width >= 7 && cost.nanoseconds < least &&
            cost.bytes <= (TRANSFORM_PEAK - 2) * 8 * (limbs + other_limbs)) {
            least = cost.nanoseconds;
            *best = cut;
        }
    }
    return least;
}

nd_cost nd_product_cost(double limbs, double other_limbs)
{
    nd_transform_size cut;
    const double transform_ns = choose_cut(&cut, limbs, other_limbs, false);
    const bool may_transform =
        nd_fastest_kernel()->transform && fmin(limbs, other_limbs) >= MIN_TRANSFORM_LIMBS;
    return (nd_cost){isfinite(transform_ns) ? transform_ns : nd_product_ns(limbs, other_limbs),
                     (may_transform ? TRANSFORM_PEAK : ND_PRODUCT_PEAK) * 8 *
                         (limbs + other_limbs)};
}

/* The product, of which only the lowest limbs need be right. */
static ndice_status low_product(mpz_t out, const mpz_t a, const mpz_t b, size_t limbs,
                                nd_progress *progress)
{
    const double a_limbs = (double)mpz_size(a);
    const double b_limbs = (double)mpz_size(b);
    nd_transform_size cut;
    if (!isfinite(choose_cut(&cut, a_limbs, b_limbs, a == b))) {
        mpz_mul(out, a, b);
        return nd_progress_add(progress, nd_product_ns(a_limbs, b_limbs));
    }
    const size_t width = (size_t)cut.width;
    const nd_packed factors[] = {{mpz_limbs_read(a), mpz_size(a), width, a == b ? 2 : 1},
                                 {mpz_limbs_read(b), mpz_size(b), width, 1}};
    const mp_size_t size = (mp_size_t)ND_MIN(mpz_size(a) + mpz_size(b), limbs);
    mpz_t result;
    mpz_init(result);
    const ndice_status status = nd_transform_product(
        mpz_limbs_write(result, size), (size_t)size,
        &(nd_packed_product){factors, a == b ? 1 : 2, cut.bits, width}, progress);
    if (status == NDICE_OK) {
        mpz_limbs_finish(result, mpz_sgn(a) == mpz_sgn(b) ? size : -size);
        mpz_swap(out, result);
    }
    mpz_clear(result);
    return status;
}

ndice_status nd_product(mpz_t out, const mpz_t a, const mpz_t b, nd_progress *progress)
{
    return low_product(out, a, b, SIZE_MAX, progress);
}

/* A view of some of the limbs. */
static mpz_srcptr limbs_of(mpz_t view, const mpz_t natural, size_t first, size_t count)
{
    first = ND_MIN(first, mpz_size(natural));
    return mpz_roinit_n(view, mpz_limbs_read(natural) + first,
                        (mp_size_t)ND_MIN(mpz_size(natural) - first, count));
}

/* a b modulo 2^(64 limbs), for natural numbers. */
static ndice_status wrapped_product(mpz_t out, const mpz_t a, const mpz_t b, size_t limbs,
                                    nd_progress *progress)
{
    mpz_t a_view, b_view, result;
    mpz_init(result);
    const ndice_status status = low_product(result, limbs_of(a_view, a, 0, limbs),
                                            limbs_of(b_view, b, 0, limbs), limbs, progress);
    mpz_tdiv_r_2exp(out, result, GMP_NUMB_BITS * limbs);
    mpz_clear(result);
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
        status = wrapped_product(part, part, inverse, length, progress);
        mpn_copyi(out + done, mpz_limbs_read(part), (mp_size_t)mpz_size(part));
        if (status == NDICE_OK && done + block < limbs) {
            status = wrapped_product(part, part, d, limbs - done, progress);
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
    const mp_bitcnt_t twos = mpz_scan1(divisor, 0);
    /* Longer blocks than the divisor would gain less than their inverse costs. */
    const size_t blocks = ND_MAX(2, (limbs + mpz_size(divisor) / 2) / mpz_size(divisor));
    const size_t block = (limbs + blocks - 1) / blocks;
    mpz_t a, d, inverse;
    mpz_inits(a, d, inverse, NULL);
    mpz_tdiv_q_2exp(a, dividend, twos);
    mpz_abs(a, a);
    mpz_tdiv_q_2exp(d, divisor, twos);
    ndice_status status = invert(inverse, d, block, progress);
    if (status == NDICE_OK)
        status = divide_by_blocks(out, a, d, inverse, block, limbs, progress);
    if (negative)
        mpz_neg(out, out);
    mpz_clears(a, d, inverse, NULL);
    return status;
}
