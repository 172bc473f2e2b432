/* For k > np the terms of a binomial's upper tail fall at least as fast as a geometric series with
 * the ratio r = (n - k) p / ((k + 1)(1 - p)), so P(count >= k) <= C(n, k) p^k (1 - p)^(n - k) /
 * (1 - r). Five deviations out, that is within 4% of the tail. A lower tail is the upper tail of
 * the event's complement. */
#include "oracle/binomial.h"

#include <float.h>
#include <math.h>

#include "number/floats.h"

enum {
    /* No term of the bound's logarithm passes 2^126, and 1 - r is above 2^-64, so that at this
     * precision their roundings add up to far less than the margin, 2^MARGIN_EXPONENT. */
    PRECISION = 256,
    MARGIN_EXPONENT = -64
};

static void set_log_factorial(mpfr_t out, uint64_t n)
{
    mpfr_set_ui(out, n + 1, MPFR_RNDN);
    mpfr_lngamma(out, out, MPFR_RNDN);
}

/* The logarithm of the bound, for np < k <= n. */
static void bound_log_tail(mpfr_t out, uint64_t n, uint64_t k, const mpfr_t p)
{
    MPFR_DECL_INIT(term, PRECISION);
    MPFR_DECL_INIT(q, PRECISION);
    set_log_factorial(out, n);
    set_log_factorial(term, k);
    mpfr_sub(out, out, term, MPFR_RNDN);
    set_log_factorial(term, n - k);
    mpfr_sub(out, out, term, MPFR_RNDN);

    mpfr_log(term, p, MPFR_RNDN);
    mpfr_mul_ui(term, term, k, MPFR_RNDN);
    mpfr_add(out, out, term, MPFR_RNDN);
    mpfr_ui_sub(q, 1, p, MPFR_RNDN);
    mpfr_log(term, q, MPFR_RNDN);
    mpfr_mul_ui(term, term, n - k, MPFR_RNDN);
    mpfr_add(out, out, term, MPFR_RNDN);

    mpfr_div(term, p, q, MPFR_RNDN);
    mpfr_mul_ui(term, term, n - k, MPFR_RNDN);
    mpfr_div_ui(term, term, k + 1, MPFR_RNDN);
    mpfr_neg(term, term, MPFR_RNDN);
    mpfr_log1p(term, term, MPFR_RNDN);
    mpfr_sub(out, out, term, MPFR_RNDN);

    mpfr_set_ui_2exp(term, 1, MARGIN_EXPONENT, MPFR_RNDN);
    mpfr_add(out, out, term, MPFR_RNDU);
}

/* An upper tail grows with the chance, so an upper bound on the chance will do for p. */
static bool is_too_high(uint64_t n, uint64_t k, const mpfr_t p, const mpfr_t log_level)
{
    MPFR_DECL_INIT(figure, PRECISION);
    mpfr_mul_ui(figure, p, n, MPFR_RNDU);
    if (mpfr_cmp_ui(figure, k) >= 0)
        return false;
    bound_log_tail(figure, n, k, p);
    return mpfr_lessequal_p(figure, log_level);
}

bool nd_binomial_rejects(const nd_binomial_test *test, uint64_t count)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    nd_floats chance;
    nd_floats_init(&chance, PRECISION);
    nd_floats_set_interval(&chance, test->chance);
    MPFR_DECL_INIT(log_level, PRECISION);
    mpfr_set_q(log_level, test->level, MPFR_RNDD);
    if (test->level_follows_chance)
        mpfr_mul(log_level, log_level, chance.low, MPFR_RNDD);
    mpfr_log(log_level, log_level, MPFR_RNDD);
    MPFR_DECL_INIT(complement, PRECISION);
    mpfr_ui_sub(complement, 1, chance.low, MPFR_RNDU);
    const bool rejected = is_too_high(test->trials, count, chance.high, log_level) ||
                          is_too_high(test->trials, test->trials - count, complement, log_level);
    nd_floats_clear(&chance);
    nd_mpfr_restore(state);
    return rejected;
}

/* The floor of the mean. */
static uint64_t central_count(const nd_binomial_test *test)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    nd_floats chance;
    nd_floats_init(&chance, PRECISION);
    nd_floats_set_interval(&chance, test->chance);
    mpfr_mul_ui(chance.low, chance.low, test->trials, MPFR_RNDD);
    const uint64_t count = mpfr_get_ui(chance.low, MPFR_RNDD);
    nd_floats_clear(&chance);
    nd_mpfr_restore(state);
    return count;
}

uint64_t nd_binomial_last_passing(const nd_binomial_test *test, bool above)
{
    const uint64_t centre = central_count(test);
    uint64_t reach = 0;
    for (uint64_t most = above ? test->trials - centre : centre; reach < most;) {
        const uint64_t middle = most - (most - reach) / 2;
        if (nd_binomial_rejects(test, above ? centre + middle : centre - middle))
            most = middle - 1;
        else
            reach = middle;
    }
    return above ? centre + reach : centre - reach;
}

/* count log(count / mean) - count + mean, which does not cancel near the mean. */
static double deviance(double count, double mean)
{
    if (count == 0)
        return mean;
    const double excess = count - mean;
    return count * (fabs(excess) < mean / 2 ? log1p(excess / mean) : log(count) - log(mean)) -
           excess;
}

/* By Stirling's formula. */
static double estimate_upper_tail(double hits, double misses, double p, double q)
{
    const double n = hits + misses;
    const double exponent = deviance(hits, n * p) + deviance(misses, n * q);
    const double width = misses > 0 ? 2 * M_PI * hits * misses / n : 1;
    const double ratio = misses * p / ((hits + 1) * q);
    return fmin(0, -exponent - log(width) / 2 - log1p(-ratio));
}

double nd_binomial_log_tail(uint64_t trials, uint64_t count, double chance)
{
    const double p = fmax(chance, DBL_MIN);
    const double q = fmax(1 - chance, DBL_EPSILON / 2);
    const double seen = (double)count;
    const double unseen = (double)(trials - count);
    return seen * q > unseen * p ? estimate_upper_tail(seen, unseen, p, q)
                                 : estimate_upper_tail(unseen, seen, q, p);
}
