/* The counts of an urn: one by one, summed over a stretch, and as a table. */
#include "poly/urn.h"

#include "base/integers.h"
#include "poly/sum.h"

enum {
    LEAF_TERMS = 16,
    /* With fewer than this share chosen, GMP's binomial of two words takes quadratic time. */
    SIEVED_SHARE = 16,
    SHORT_BINOMIAL = 1000
};

uint64_t nd_urn_least(const nd_urn *urn)
{
    return urn->success ? 0 : urn->drawn - ND_MIN(urn->drawn, urn->unmarked);
}

uint64_t nd_urn_most(const nd_urn *urn)
{
    return urn->success ? urn->drawn : ND_MIN(urn->drawn, urn->marked);
}

/* rise(k) <= fall(k+1) just when k + 1 >= (n + 1) p, where p is (K + 1) / (N + 2) if the items are
 * not put back. */
uint64_t nd_urn_mode(const nd_urn *urn)
{
    mpz_t share;
    mpz_t whole;
    mpz_init_set_ui(share, urn->marked + 1);
    mpz_init_set_ui(whole, urn->marked + urn->unmarked + 2);
    if (urn->success) {
        mpz_set(share, urn->success);
        mpz_add(whole, urn->success, urn->failure);
    }
    mpz_mul_ui(share, share, urn->drawn + 1);
    mpz_cdiv_q(share, share, whole);
    const uint64_t mode = mpz_get_ui(share) - 1;
    mpz_clears(share, whole, NULL);
    return mode;
}

nd_rough_moments nd_urn_moments(const nd_urn *urn)
{
    const double drawn = (double)urn->drawn;
    const double items = urn->success ? INFINITY : (double)(urn->marked + urn->unmarked);
    const double odds = urn->success ? exp2(nd_log2(urn->success) - nd_log2(urn->failure))
                                     : (double)urn->marked / (double)urn->unmarked;
    const double p = 1 / (1 + 1 / odds);
    const double q = 1 / (1 + odds);
    return (nd_rough_moments){drawn * p, sqrt(drawn * p * q * (1 - drawn / items)),
                              (q - p) * (1 - 2 * drawn / items)};
}

void nd_urn_rise(mpz_t out, const nd_urn *urn, uint64_t k)
{
    if (urn->success)
        mpz_set(out, urn->success);
    else
        mpz_set_ui(out, urn->marked - k);
    mpz_mul_ui(out, out, urn->drawn - k);
}

void nd_urn_fall(mpz_t out, const nd_urn *urn, uint64_t k)
{
    const nd_urn mirror = nd_urn_mirror(urn);
    nd_urn_rise(out, &mirror, urn->drawn - k);
}

/* log2 of the greater weight, or of the number of items: one bit short of any sum of the two. */
static double item_bits(const nd_urn *urn)
{
    return urn->success ? fmax(nd_log2(urn->success), nd_log2(urn->failure))
                        : log2((double)ND_MAX(urn->marked, urn->unmarked) + 1);
}

double nd_urn_bits(const nd_urn *urn)
{
    if (urn->success)
        return (double)urn->drawn * (item_bits(urn) + 1);
    return nd_log2_choose((double)(urn->marked + urn->unmarked - urn->drawn), (double)urn->drawn);
}

static void choose(mpz_t out, uint64_t n, uint64_t k)
{
    k = ND_MIN(k, n - k);
    if (k < SHORT_BINOMIAL || k > n / SIEVED_SHARE) {
        mpz_bin_uiui(out, n, k);
        return;
    }
    const mp_limb_t limb = n;
    mpz_t view;
    mpz_bin_ui(out, mpz_roinit_n(view, &limb, 1), k);
}

void nd_urn_total(mpz_t total, const nd_urn *urn)
{
    if (!urn->success) {
        choose(total, urn->marked + urn->unmarked, urn->drawn);
        return;
    }
    mpz_add(total, urn->success, urn->failure);
    mpz_pow_ui(total, total, urn->drawn);
}

static void find_term(mpz_t count, const nd_urn *urn, uint64_t k)
{
    mpz_t factor;
    mpz_init(factor);
    choose(count, urn->success ? urn->drawn : urn->marked, k);
    if (urn->success) {
        mpz_pow_ui(factor, urn->success, k);
        mpz_mul(count, count, factor);
        mpz_pow_ui(factor, urn->failure, urn->drawn - k);
    } else {
        choose(factor, urn->unmarked, urn->drawn - k);
    }
    mpz_mul(count, count, factor);
    mpz_clear(factor);
}

/* A binomial that is not sieved is a falling factorial, several times its length, over k!. */
nd_cost nd_urn_term_cost(const nd_urn *urn)
{
    const uint64_t items = urn->marked + urn->unmarked;
    const uint64_t unsieved = ND_MAX(items / SIEVED_SHARE, SHORT_BINOMIAL);
    const double fewer = (double)ND_MIN(ND_MIN(urn->drawn, items - urn->drawn), unsieved);
    const double bits = nd_urn_bits(urn) + (urn->success ? 0 : fewer * log2(fewer + 1));
    return (nd_cost){ND_VISIT_NS + nd_tree_ns(nd_limbs_for(bits)),
                     2 * ND_PRODUCT_PEAK * nd_integer_bytes(bits)};
}

/* The counts after c[first], up to c[last]: P / Q is the last and T / Q their sum, over c[first].
 */
typedef struct {
    mpz_t p;
    mpz_t q;
    mpz_t t;
} range;

static double factor_bits(const nd_urn *urn)
{
    return item_bits(urn) + log2((double)urn->drawn + 1);
}

static ndice_status sum_leaf(range *out, const nd_urn *urn, uint64_t first, uint64_t last,
                             nd_progress *progress)
{
    mpz_t factor;
    mpz_init(factor);
    mpz_set_ui(out->p, 1);
    mpz_set_ui(out->q, 1);
    for (uint64_t k = first; k < last; k++) {
        nd_urn_rise(factor, urn, k);
        mpz_mul(out->p, out->p, factor);
        nd_urn_fall(factor, urn, k + 1);
        mpz_mul(out->q, out->q, factor);
        mpz_mul(out->t, out->t, factor);
        mpz_add(out->t, out->t, out->p);
    }
    mpz_clear(factor);
    return nd_progress_add(progress, ND_ROW_NS * (double)(last - first));
}

static ndice_status join(range *left, range *right, nd_progress *progress)
{
    ND_TRY(nd_product(left->t, left->t, right->q, progress));
    ND_TRY(nd_product(right->t, right->t, left->p, progress));
    mpz_add(left->t, left->t, right->t);
    ND_TRY(nd_product(left->p, left->p, right->p, progress));
    return nd_product(left->q, left->q, right->q, progress);
}

static ndice_status sum_range(range *out, const nd_urn *urn, uint64_t first, uint64_t last,
                              nd_progress *progress)
{
    if (last - first <= LEAF_TERMS)
        return sum_leaf(out, urn, first, last, progress);
    const uint64_t middle = first + (last - first) / 2;
    ND_TRY(sum_range(out, urn, first, middle, progress));
    range right;
    mpz_inits(right.p, right.q, right.t, NULL);
    ndice_status status = sum_range(&right, urn, middle, last, progress);
    if (status == NDICE_OK)
        status = join(out, &right, progress);
    mpz_clears(right.p, right.q, right.t, NULL);
    return status;
}

static ndice_status sum_terms(mpz_t sum, const nd_urn *urn, uint64_t first, uint64_t last,
                              nd_progress *progress)
{
    find_term(sum, urn, first);
    ND_TRY(nd_progress_add(progress, nd_urn_term_cost(urn).nanoseconds));
    range all;
    mpz_inits(all.p, all.q, all.t, NULL);
    ndice_status status = sum_range(&all, urn, first, last, progress);
    mpz_add(all.t, all.t, all.q);
    if (status == NDICE_OK)
        status = nd_product(sum, sum, all.t, progress);
    if (status == NDICE_OK)
        status = nd_exact_quotient(sum, sum, all.q, progress);
    mpz_clears(all.p, all.q, all.t, NULL);
    return status;
}

static uint64_t terms_outside(const nd_urn *urn, uint64_t first, uint64_t last)
{
    return first - nd_urn_least(urn) + nd_urn_most(urn) - last;
}

ndice_status nd_urn_count(mpz_t count, const nd_urn *urn, uint64_t first, uint64_t last,
                          const mpz_t total, nd_progress *progress)
{
    if (last - first <= terms_outside(urn, first, last))
        return sum_terms(count, urn, first, last, progress);
    mpz_t above;
    mpz_init(above);
    mpz_set_ui(count, 0);
    ndice_status status = NDICE_OK;
    if (first > nd_urn_least(urn))
        status = sum_terms(count, urn, nd_urn_least(urn), first - 1, progress);
    if (status == NDICE_OK && last < nd_urn_most(urn))
        status = sum_terms(above, urn, last + 1, nd_urn_most(urn), progress);
    mpz_add(count, count, above);
    mpz_sub(count, total, count);
    mpz_clear(above);
    return status;
}

nd_cost nd_urn_count_cost(const nd_urn *urn, uint64_t first, uint64_t last)
{
    const double terms = (double)ND_MIN(last - first, terms_outside(urn, first, last));
    const double limbs = nd_limbs_for(terms * factor_bits(urn));
    const double longest = limbs + nd_limbs_for(nd_urn_bits(urn));
    nd_cost cost = nd_urn_term_cost(urn);
    cost.nanoseconds += ND_ROW_NS * terms + 3 * nd_product_cost(longest, limbs).nanoseconds;
    for (int level = 1; ldexp(terms, 1 - level) > LEAF_TERMS; level++)
        cost.nanoseconds += ldexp(
            2 * nd_product_cost(ldexp(limbs, -level), ldexp(limbs, -level)).nanoseconds, level);
    cost.bytes =
        fmax(cost.bytes, nd_product_cost(longest, limbs).bytes) + 4 * sizeof(mp_limb_t) * longest;
    return cost;
}

static double row_ns(double bits)
{
    return 2 * ND_ROW_NS +
           (2 * ND_ADD_NS_PER_LIMB + 2 * ND_DIVIDE_NS_PER_LIMB) * nd_limbs_for(bits);
}

ndice_status nd_urn_table(nd_poly *out, const nd_urn *urn, nd_progress *progress)
{
    const uint64_t least = nd_urn_least(urn);
    const uint64_t most = nd_urn_most(urn);
    ND_TRY(nd_poly_reserve(out, most - least + 1));
    mpz_t count;
    mpz_t factor;
    mpz_inits(count, factor, NULL);
    find_term(count, urn, least);
    ndice_status status = nd_poly_append(out, (int64_t)least, count);
    const double each_ns = row_ns(nd_urn_bits(urn));
    for (uint64_t k = least; status == NDICE_OK && k < most; k++) {
        nd_urn_rise(factor, urn, k);
        mpz_mul(count, out->counts[k - least], factor);
        nd_urn_fall(factor, urn, k + 1);
        mpz_divexact(count, count, factor);
        status = nd_poly_append(out, (int64_t)k + 1, count);
        if (status == NDICE_OK)
            status = nd_progress_add(progress, each_ns);
    }
    mpz_clears(count, factor, NULL);
    return status;
}

nd_cost nd_urn_table_cost(double rows, double bits)
{
    return (nd_cost){rows * row_ns(bits) + 2 * nd_tree_ns(nd_limbs_for(bits)),
                     nd_table_bytes(rows + 2 * ND_PRODUCT_PEAK, bits)};
}
