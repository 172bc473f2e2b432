#include "poly/closed_form.h"

static double term_ns(const nd_sum *sum)
{
    return 2 * nd_tree_ns(nd_limbs_for(1.5 * sum->bits));
}

/* The alternating sum with C(k - mj + order, order) as its second binomial. */
static ndice_status alternate(mpz_t count, const nd_sum *sum, uint64_t k, uint64_t order,
                              nd_progress *progress)
{
    const uint64_t n = sum->factors.items->copies;
    const uint64_t m = nd_factor_width(sum->factors.items) + 1;
    mpz_t choices;
    mpz_t ways;
    mpz_inits(choices, ways, NULL);
    mpz_set_ui(count, 0);
    ndice_status status = NDICE_OK;
    for (uint64_t j = 0; status == NDICE_OK && j <= k / m; j++) {
        mpz_bin_uiui(choices, n, j);
        mpz_bin_uiui(ways, k - m * j + order, order);
        (j % 2 == 0 ? mpz_addmul : mpz_submul)(count, choices, ways);
        status = nd_progress_add(progress, term_ns(sum));
    }
    mpz_clears(choices, ways, NULL);
    return status;
}

/* The ways that K < k. */
static ndice_status count_below(mpz_t count, const nd_sum *sum, uint64_t k, nd_progress *progress)
{
    mpz_set_ui(count, 0);
    return k == 0 ? NDICE_OK : alternate(count, sum, k - 1, sum->factors.items->copies, progress);
}

ndice_status nd_closed_form(mpz_t count, const nd_sum *sum, uint64_t first, uint64_t last,
                            nd_progress *progress)
{
    if (sum->factors.count == 0) {
        nd_sum_scale(count, sum);
        return NDICE_OK;
    }
    if (first + last > sum->degree)
        return nd_closed_form(count, sum, sum->degree - last, sum->degree - first, progress);
    mpz_t other;
    mpz_init(other);
    ndice_status status = NDICE_OK;
    if (first == last) {
        status = alternate(count, sum, first, sum->factors.items->copies - 1, progress);
    } else {
        status = count_below(count, sum, last + 1, progress);
        if (status == NDICE_OK)
            status = count_below(other, sum, first, progress);
        mpz_sub(count, count, other);
    }
    nd_sum_scale(other, sum);
    mpz_mul(count, count, other);
    mpz_clear(other);
    return status;
}

nd_cost nd_closed_form_cost(const nd_sum *sum, uint64_t first, uint64_t last)
{
    if (sum->factors.count > 1 ||
        (sum->factors.count == 1 && !nd_factor_is_fair(sum->factors.items)))
        return ND_IMPOSSIBLE;
    const double m = sum->factors.count == 1 ? (double)nd_factor_width(sum->factors.items) + 1 : 1;
    const double terms = 2 * ((double)ND_MIN(last, sum->degree - first) / m + 1);
    return (nd_cost){terms * term_ns(sum), 4 * ND_PRODUCT_PEAK * nd_integer_bytes(sum->bits)};
}
