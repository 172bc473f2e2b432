/* With f the product of the dice's polynomials, t f'/f is a sum of simple fractions, one or two for
 * each kind of die. Comparing the coefficients of t^k gives each formula (docs/algorithms.md). */
#include "poly/recurrence.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    COUNTS = 0,
    /* Up to here Miller's recurrence has fewer terms than the three of fair dice. */
    MILLER_MAX_FAIR_SIDES = 3
};

static const mp_limb_t one_limb = 1;

static mpz_srcptr one(mpz_t view)
{
    return mpz_roinit_n(view, &one_limb, 1);
}

/* weight * (constant + slope * k) */
static void init_linear(nd_linear *linear, const mpz_t weight, nd_int128 constant, int slope)
{
    mpz_init_set_si(linear->constant, (int64_t)(constant >> 64));
    mpz_mul_2exp(linear->constant, linear->constant, 64);
    mpz_add_ui(linear->constant, linear->constant, (uint64_t)constant);
    mpz_mul(linear->constant, linear->constant, weight);
    mpz_init(linear->slope);
    mpz_mul_si(linear->slope, weight, slope);
}

typedef struct {
    nd_recurrence *recurrence;
    uint64_t last;
} tap_builder;

static size_t add_series(const tap_builder *builder, const mpz_t weight, int constant, int slope)
{
    nd_recurrence *out = builder->recurrence;
    nd_linear *divisors =
        nd_grow(out->divisors, &out->series_capacity, out->series_count + 1, sizeof *divisors);
    out->failed |= !divisors;
    if (!divisors)
        return COUNTS;
    out->divisors = divisors;
    init_linear(&divisors[out->series_count], weight, constant, slope);
    return out->series_count++;
}

typedef struct {
    size_t target;
    size_t source;
    uint64_t lag;
    nd_int128 constant;
    int slope;
    mpz_srcptr weight; /* NULL for 1 */
} tap_spec;

static void add_tap(const tap_builder *builder, tap_spec spec)
{
    nd_recurrence *out = builder->recurrence;
    if (spec.lag > builder->last + 1)
        return;
    nd_tap *taps = nd_grow(out->taps, &out->tap_capacity, out->tap_count + 1, sizeof *taps);
    out->failed |= !taps;
    if (!taps)
        return;
    out->taps = taps;
    nd_tap *tap = &taps[out->tap_count++];
    *tap = (nd_tap){.target = spec.target, .source = spec.source, .lag = spec.lag};
    mpz_t view;
    init_linear(&tap->multiplier, spec.weight ? spec.weight : one(view), spec.constant, spec.slope);
}

/* For each face a > 0 of weight w, a tap of lag a and multiplier w (per_face a + constant + slope
 * k).
 */
static void add_face_taps(const tap_builder *builder, const nd_factor *factor, nd_int128 per_face,
                          tap_spec spec)
{
    const nd_int128 constant = spec.constant;
    for (size_t i = 0; i < factor->die.run_count; i++) {
        const nd_run *run = &factor->die.runs[i];
        spec.weight = run->weight;
        for (int64_t face = ND_MAX(run->first, 1); face <= run->last; face++) {
            spec.lag = factor->step * (uint64_t)face;
            if (spec.lag > builder->last)
                return;
            spec.constant = per_face * spec.lag + constant;
            add_tap(builder, spec);
        }
    }
}

/* n fair dice of m sides:
 *     k c[k] = (n - 1 + k) c[k-1] + (k - nm - m) c[k-m] + (nm - n + m + 1 - k) c[k-m-1] */
static void fair_dice(const tap_builder *builder, const nd_factor *factor)
{
    const nd_int128 n = factor->copies;
    const uint64_t m = nd_factor_width(factor) + 1;
    mpz_t view;
    add_series(builder, one(view), 0, 1);
    add_tap(builder, (tap_spec){.lag = 1, .constant = n - 1, .slope = 1});
    add_tap(builder, (tap_spec){.lag = m, .constant = -(n + 1) * m, .slope = 1});
    add_tap(builder, (tap_spec){.lag = m + 1, .constant = (n + 1) * m - n + 1, .slope = -1});
}

/* n like dice (J. C. P. Miller):
 *     k w[0] c[k] = sum over a > 0 of ((n + 1) a - k) w[a] c[k-a] */
static void weighted_dice(const tap_builder *builder, const nd_factor *factor)
{
    add_series(builder, factor->die.runs->weight, 0, 1);
    add_face_taps(builder, factor, (nd_int128)factor->copies + 1, (tap_spec){.slope = -1});
}

/* A factor (1 - t^a)^-e adds e a r[k-a] to k c[k], where r[k] = c[k] + r[k-a]. */
static void add_running_sum(const tap_builder *builder, uint64_t a, nd_int128 e)
{
    if (a > builder->last || e == 0)
        return;
    mpz_t view;
    const size_t r = add_series(builder, one(view), 1, 0);
    add_tap(builder, (tap_spec){.target = COUNTS, .source = r, .lag = a, .constant = e * a});
    add_tap(builder, (tap_spec){.target = r, .source = r, .lag = a, .constant = 1});
    add_tap(builder, (tap_spec){.target = r, .source = COUNTS, .constant = 1});
}

/* A factor P^n adds n times the sum of a w[a] g[k-a] to k c[k], where g = f / P:
 *     w[0] g[k] = c[k] - sum over a > 0 of w[a] g[k-a] */
static void add_quotient(const tap_builder *builder, const nd_factor *factor)
{
    const size_t g = add_series(builder, factor->die.runs->weight, 1, 0);
    add_face_taps(builder, factor, factor->copies, (tap_spec){.target = COUNTS, .source = g});
    add_face_taps(builder, factor, 0, (tap_spec){.target = g, .source = g, .constant = -1});
    add_tap(builder, (tap_spec){.target = g, .source = COUNTS, .constant = 1});
}

static uint64_t period(const nd_factor *fair)
{
    return nd_factor_width(fair) + fair->step;
}

/* A fair die is (1 - t^period) / (1 - t^step). Those of step 1 share their denominator. */
static void mixed_dice(const tap_builder *builder, const nd_factors *factors)
{
    mpz_t view;
    add_series(builder, one(view), 0, 1);
    nd_int128 unit_step_dice = 0;
    for (size_t i = 0; i < factors->count; i++) {
        const nd_factor *factor = &factors->items[i];
        if (!nd_factor_is_fair(factor)) {
            add_quotient(builder, factor);
            continue;
        }
        add_running_sum(builder, period(factor), -(nd_int128)factor->copies);
        if (factor->step == 1)
            unit_step_dice += factor->copies;
        else
            add_running_sum(builder, factor->step, factor->copies);
    }
    add_running_sum(builder, 1, unit_step_dice);
}

static void add_cumulative(const tap_builder *builder, ndice_quantity quantity)
{
    mpz_t view;
    const size_t s = add_series(builder, one(view), 1, 0);
    builder->recurrence->value_series = s;
    add_tap(builder, (tap_spec){.target = s, .source = s, .lag = 1, .constant = 1});
    add_tap(builder, (tap_spec){.target = s,
                                .source = COUNTS,
                                .lag = quantity == NDICE_QUANTITY_AT_LEAST ? 1 : 0,
                                .constant = quantity == NDICE_QUANTITY_CDF ? 1 : -1});
}

static bool has_three_terms(const nd_factors *factors)
{
    return factors->count == 1 && nd_factor_is_fair(factors->items) &&
           period(factors->items) > MILLER_MAX_FAIR_SIDES;
}

static int compare_targets(const void *a, const void *b)
{
    return ND_COMPARE(((const nd_tap *)a)->target, ((const nd_tap *)b)->target);
}

ndice_status nd_recurrence_of(nd_recurrence *out, const nd_sum *sum, uint64_t last,
                              ndice_quantity quantity)
{
    const tap_builder builder = {out, last};
    if (has_three_terms(&sum->factors))
        fair_dice(&builder, sum->factors.items);
    else if (sum->factors.count == 1)
        weighted_dice(&builder, sum->factors.items);
    else
        mixed_dice(&builder, &sum->factors);
    if (quantity != NDICE_QUANTITY_PMF)
        add_cumulative(&builder, quantity);
    if (out->tap_count > 0)
        qsort(out->taps, out->tap_count, sizeof *out->taps, compare_targets);
    return out->failed ? NDICE_ERROR_MEMORY : NDICE_OK;
}

void nd_recurrence_release(nd_recurrence *recurrence)
{
    for (size_t i = 0; i < recurrence->series_count; i++)
        mpz_clears(recurrence->divisors[i].constant, recurrence->divisors[i].slope, NULL);
    for (size_t i = 0; i < recurrence->tap_count; i++)
        mpz_clears(recurrence->taps[i].multiplier.constant, recurrence->taps[i].multiplier.slope,
                   NULL);
    free(recurrence->divisors);
    free(recurrence->taps);
    *recurrence = (nd_recurrence){0};
}

/* No multiplier passes a weight times twice the degree, and the weights of a die add up to its
 * total. A fair die's few multipliers have weight 1. */
nd_recurrence_size nd_recurrence_size_of(const nd_sum *sum, uint64_t last)
{
    const bool mixed = sum->factors.count > 1;
    const double reach = (double)last + 1;
    nd_recurrence_size size = {.taps = mixed ? 3 : 0, .divisions = 1, .numbers = 6};
    mpz_t total;
    mpz_init(total);
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const double width = (double)nd_factor_width(factor);
        const double step = (double)factor->step;
        const double faces = fmin((double)nd_die_face_count(&factor->die) - 1, reach / step);
        if (!nd_factor_is_fair(factor)) {
            nd_die_total(total, &factor->die);
            size.multiplier_bits = fmax(size.multiplier_bits, nd_log2(total));
            size.taps += mixed ? 2 * faces + 1 : faces;
            size.divisions += mixed ? 1 : 0;
            size.numbers += fmin(width, reach) + 1;
            continue;
        }
        if (width + step <= reach) {
            size.taps += mixed ? 3 : fmin(faces, 3);
            size.numbers += width + step;
        }
        if (step > 1 && step <= reach) {
            size.taps += 3;
            size.numbers += step;
        }
    }
    mpz_clear(total);
    size.taps = fmax(size.taps, 1);
    size.multiplier_bits += log2(8 * ((double)sum->degree + 2));
    return size;
}
