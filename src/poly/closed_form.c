#include "poly/closed_form.h"

#include "poly/inclusion_exclusion.h"
#include "poly/series.h"
#include "poly/sliding_window.h"

static bool is_two_faced(const nd_sum *sum)
{
    return sum->factors.count == 1 && nd_factor_width(sum->factors.items) == 1;
}

/* The series needs more dice than sides, so that none of its factors passes 0. */
static bool has_fair_series(const nd_sum *sum)
{
    const nd_factor *factor = sum->factors.items;
    return sum->factors.count == 1 && nd_factor_is_fair(factor) &&
           factor->copies > nd_factor_width(factor) + 1;
}

static mpz_srcptr end_weight(const nd_sum *sum, bool top)
{
    const nd_die *die = &sum->factors.items->die;
    return die->runs[top ? die->run_count - 1 : 0].weight;
}

/* K = k or K <= k, for k < degree; from the top, with degree - K in place of K. */
typedef struct {
    uint64_t k;
    bool cumulative;
    bool from_top;
} question;

static nd_series series_for(const nd_sum *sum, question asked, size_t sums)
{
    const uint64_t n = sum->factors.items->copies;
    if (is_two_faced(sum))
        return (nd_series){.n = n,
                           .terms = asked.k + 1,
                           .sums = 1,
                           .failure = end_weight(sum, asked.from_top),
                           .success = end_weight(sum, !asked.from_top)};
    const uint64_t m = nd_factor_width(sum->factors.items) + 1;
    return (nd_series){.n = n,
                       .terms = asked.k / m + 1,
                       .sums = sums,
                       .sides = m,
                       .top = asked.k,
                       .order = asked.cumulative ? n : n - 1};
}

static double answer_bits(const nd_sum *sum, question asked)
{
    if (!is_two_faced(sum))
        return nd_log2_choose((double)sum->factors.items->copies, (double)asked.k) + 1;
    const double k = (double)asked.k;
    const double n = (double)sum->degree;
    return fmin(sum->bits, nd_log2_choose(n - k, k) + n * nd_log2(end_weight(sum, asked.from_top)) +
                               k * nd_log2(end_weight(sum, !asked.from_top)) + 1);
}

static nd_cost splitting_cost(const nd_sum *sum, question asked)
{
    if (!is_two_faced(sum) && !has_fair_series(sum))
        return ND_IMPOSSIBLE;
    const double bits = answer_bits(sum, asked);
    if (is_two_faced(sum) && !asked.cumulative)
        return (nd_cost){2 * nd_tree_ns(nd_limbs_for(bits)),
                         2 * ND_PRODUCT_PEAK * nd_integer_bytes(bits)};
    const nd_series series = series_for(sum, asked, 1);
    return nd_series_cost(&series, bits);
}

static bool prefers_splitting(const nd_sum *sum, question asked)
{
    if (is_two_faced(sum) || !has_fair_series(sum))
        return is_two_faced(sum);
    return splitting_cost(sum, asked).nanoseconds <
           nd_include_exclude_cost(sum, asked.k).nanoseconds;
}

/* C(n, k) failure^(n-k) success^k */
static void binomial_term(mpz_t count, const nd_series *series, uint64_t k)
{
    mpz_t power;
    mpz_init(power);
    mpz_bin_uiui(count, series->n, k);
    mpz_pow_ui(power, series->failure, series->n - k);
    mpz_mul(count, count, power);
    mpz_pow_ui(power, series->success, k);
    mpz_mul(count, count, power);
    mpz_clear(power);
}

/* Without the scale. Only a two-faced or a symmetric sum is asked from the top. */
static ndice_status answer(mpz_t *count, const nd_sum *sum, question asked, nd_progress *progress)
{
    if (!prefers_splitting(sum, asked))
        return nd_include_exclude(*count, sum, asked.k, asked.cumulative, progress);
    const nd_series series = series_for(sum, asked, 1);
    if (asked.cumulative || !is_two_faced(sum))
        return nd_sum_series(count, &series, progress);
    binomial_term(*count, &series, asked.k);
    return nd_progress_add(progress, splitting_cost(sum, asked).nanoseconds);
}

/* An event as up to two answers, each added or taken away, and perhaps the total. */
typedef struct {
    bool from_total;
    size_t count;
    question questions[2];
    bool subtracted[2];
} recipe;

static void include(recipe *parts, question asked, bool subtracted)
{
    parts->questions[parts->count] = asked;
    parts->subtracted[parts->count++] = subtracted;
}

/* The ways that K < k are added or taken away, counting from the nearer end where there is a
 * choice.
 */
static void include_below(recipe *parts, const nd_sum *sum, uint64_t k, bool reversible,
                          bool subtracted)
{
    if (k > sum->degree || (reversible && k > sum->degree / 2 + 1)) {
        parts->from_total = !parts->from_total;
        if (k <= sum->degree)
            include(parts, (question){sum->degree - k, true, true}, !subtracted);
    } else if (k > 0) {
        include(parts, (question){k - 1, true, false}, subtracted);
    }
}

static recipe recipe_for(const nd_sum *sum, uint64_t first, uint64_t last)
{
    const bool reversible = is_two_faced(sum) || nd_sum_is_symmetric(sum);
    recipe parts = {0};
    if (first == last && sum->degree > 0) {
        const bool from_top = reversible && first > sum->degree / 2;
        include(&parts, (question){from_top ? sum->degree - first : first, false, from_top}, false);
    } else {
        include_below(&parts, sum, last + 1, reversible, false);
        include_below(&parts, sum, first, reversible, true);
    }
    return parts;
}

static void apply_scale(mpz_t *counts, size_t length, const nd_sum *sum)
{
    if (sum->scale.count == 0)
        return;
    mpz_t scale;
    mpz_init(scale);
    nd_sum_scale(scale, sum);
    for (size_t i = 0; i < length; i++)
        mpz_mul(counts[i], counts[i], scale);
    mpz_clear(scale);
}

ndice_status nd_closed_form(mpz_t count, const nd_sum *sum, uint64_t first, uint64_t last,
                            nd_progress *progress)
{
    const recipe parts = recipe_for(sum, first, last);
    mpz_set_ui(count, 0);
    if (parts.from_total)
        nd_sum_total(count, sum);
    ndice_status status = NDICE_OK;
    mpz_t part;
    mpz_init(part);
    for (size_t i = 0; status == NDICE_OK && i < parts.count; i++) {
        status = answer(&part, sum, parts.questions[i], progress);
        apply_scale(&part, 1, sum);
        (parts.subtracted[i] ? mpz_sub : mpz_add)(count, count, part);
    }
    mpz_clear(part);
    return status;
}

static nd_cost total_cost(const nd_sum *sum)
{
    return (nd_cost){nd_tree_ns(nd_limbs_for(sum->bits)) / 4,
                     ND_PRODUCT_PEAK * nd_integer_bytes(sum->bits)};
}

nd_cost nd_closed_form_cost(const nd_sum *sum, uint64_t first, uint64_t last)
{
    const recipe parts = recipe_for(sum, first, last);
    nd_cost cost = parts.from_total || sum->scale.count > 0 ? total_cost(sum) : (nd_cost){0, 0};
    double peak = 0;
    for (size_t i = 0; i < parts.count; i++) {
        const question asked = parts.questions[i];
        const nd_cost part = prefers_splitting(sum, asked) ? splitting_cost(sum, asked)
                                                           : nd_include_exclude_cost(sum, asked.k);
        cost.nanoseconds += part.nanoseconds;
        peak = fmax(peak, part.bytes);
    }
    cost.bytes += peak;
    return cost;
}

/* One series gives the ways that K < first, K < first + 1, and so on: m values, from either end. */
static question seed_question(const nd_sum *sum, uint64_t first)
{
    const uint64_t top = first + nd_factor_width(sum->factors.items) - 1;
    return first > sum->degree / 2 ? (question){sum->degree - first, true, true}
                                   : (question){top, true, false};
}

/* k c[k] = sum over 0 < a < m of ((n + 1) a - k) c[k-a], to go on from m - 1 counts. */
static void extend_seeds(mpz_t *counts, const nd_factor *factor, nd_seed_spec spec, mpz_t scratch)
{
    const uint64_t width = nd_factor_width(factor);
    for (size_t i = width; i < spec.length; i++) {
        mpz_set_ui(counts[i], 0);
        for (uint64_t a = 1; a <= width; a++) {
            mpz_set_ui(scratch, (factor->copies + 1) * a);
            mpz_sub_ui(scratch, scratch, spec.first + i);
            mpz_addmul(counts[i], counts[i - a], scratch);
        }
        mpz_divexact_ui(counts[i], counts[i], spec.first + i);
    }
}

static ndice_status fair_seeds(mpz_t *counts, mpz_t below, const nd_sum *sum, nd_seed_spec spec,
                               nd_progress *progress)
{
    const size_t m = nd_factor_width(sum->factors.items) + 1;
    const question asked = seed_question(sum, spec.first);
    const nd_series series = series_for(sum, asked, m);
    mpz_t *tails = nd_cells_new(m);
    const ndice_status status =
        tails ? nd_sum_series(tails, &series, progress) : NDICE_ERROR_MEMORY;
    if (status == NDICE_OK) {
        apply_scale(tails, m, sum);
        for (size_t i = 0; i + 1 < m; i++) {
            const size_t outer = asked.from_top ? i : m - 2 - i;
            mpz_sub(counts[i], tails[outer], tails[outer + 1]);
        }
        if (asked.from_top) {
            nd_sum_total(below, sum);
            mpz_sub(below, below, tails[0]);
        } else {
            mpz_set(below, tails[m - 1]);
        }
        extend_seeds(counts, sum->factors.items, spec, tails[0]);
    }
    nd_cells_free(tails, m);
    return status;
}

ndice_status nd_closed_form_seeds(mpz_t *counts, mpz_t below, const nd_sum *sum, nd_seed_spec spec,
                                  nd_progress *progress)
{
    if (!is_two_faced(sum))
        return fair_seeds(counts, below, sum, spec, progress);
    for (size_t i = 0; i < spec.length; i++)
        ND_TRY(nd_closed_form(counts[i], sum, spec.first + i, spec.first + i, progress));
    return spec.cumulative ? nd_closed_form(below, sum, 0, spec.first - 1, progress) : NDICE_OK;
}

nd_cost nd_closed_form_seeds_cost(const nd_sum *sum, nd_seed_spec spec)
{
    if (is_two_faced(sum))
        return nd_cost_plus(
            nd_closed_form_cost(sum, spec.first, spec.first),
            nd_closed_form_cost(sum, spec.cumulative ? 0 : spec.first - 1, spec.first - 1));
    if (!has_fair_series(sum))
        return ND_IMPOSSIBLE;
    const question asked = seed_question(sum, spec.first);
    const nd_series series = series_for(sum, asked, nd_factor_width(sum->factors.items) + 1);
    return nd_cost_plus(nd_series_cost(&series, answer_bits(sum, asked)), total_cost(sum));
}
