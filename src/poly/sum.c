#include "poly/sum.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/memory.h"
#include "poly/tuning.h"

static int compare_factors(const void *left, const void *right)
{
    const nd_factor *a = left;
    const nd_factor *b = right;
    int order = ND_COMPARE(nd_factor_width(a), nd_factor_width(b));
    if (order == 0)
        order = ND_COMPARE(a->step, b->step);
    return order != 0 ? order : nd_die_compare(&a->die, &b->die);
}

static void merge_like_factors(nd_factors *factors)
{
    if (factors->count < 2)
        return;
    qsort(factors->items, factors->count, sizeof *factors->items, compare_factors);
    size_t kept = 1;
    for (size_t i = 1; i < factors->count; i++) {
        nd_factor *like = &factors->items[kept - 1];
        nd_factor *factor = &factors->items[i];
        if (compare_factors(like, factor) == 0 && like->copies + factor->copies > like->copies) {
            like->copies += factor->copies;
            nd_die_release(&factor->die);
        } else {
            factors->items[kept++] = *factor;
        }
    }
    factors->count = kept;
}

/* Takes the factor's die. Merging before each growth keeps "d6+d6+..." in constant memory. */
static ndice_status push(nd_factors *factors, nd_factor factor, bool die_is_whole)
{
    size_t needed = factors->count + 1;
    if (needed > factors->capacity) {
        merge_like_factors(factors);
        needed = 2 * factors->count + 1;
    }
    nd_factor *items =
        die_is_whole ? nd_grow(factors->items, &factors->capacity, needed, sizeof *items) : NULL;
    if (!items) {
        nd_die_release(&factor.die);
        return NDICE_ERROR_MEMORY;
    }
    factors->items = items;
    items[factors->count++] = factor;
    return NDICE_OK;
}

static ndice_status add_scale(nd_sum *sum, const mpz_t weight, uint64_t copies)
{
    if (mpz_cmp_ui(weight, 1) == 0)
        return NDICE_OK;
    nd_factor factor = {.step = 1, .copies = copies};
    const bool whole = nd_die_add(&factor.die, 0, 0, weight);
    return push(&sum->scale, factor, whole);
}

/* Copies the die with its faces counted from one end in units of `spacing`. */
static bool copy_from_end(nd_die *out, const nd_die *die, bool from_top, uint64_t spacing,
                          const mpz_t divisor)
{
    bool whole = true;
    mpz_t weight;
    mpz_init(weight);
    for (size_t i = 0; whole && i < die->run_count; i++) {
        const nd_run *run = &die->runs[from_top ? die->run_count - 1 - i : i];
        const uint64_t first = (from_top ? nd_distance(run->last, nd_die_highest(die))
                                         : nd_distance(nd_die_lowest(die), run->first)) /
                               spacing;
        mpz_divexact(weight, run->weight, divisor);
        whole = nd_die_add(out, (int64_t)first,
                           (int64_t)(first + nd_distance(run->first, run->last)), weight);
    }
    mpz_clear(weight);
    return whole;
}

ndice_status nd_sum_add(nd_sum *sum, const nd_die *die, uint64_t copies, nd_multiplier multiplier)
{
    if (copies == 0)
        return NDICE_OK;
    const uint64_t spacing = multiplier.magnitude != 0 ? nd_die_spacing(die) : 0;
    ndice_status status = NDICE_OK;
    mpz_t divisor;
    mpz_init(divisor);
    if (spacing == 0) {
        nd_die_total(divisor, die);
    } else {
        for (size_t i = 0; i < die->run_count && mpz_cmp_ui(divisor, 1) != 0; i++)
            mpz_gcd(divisor, divisor, die->runs[i].weight);
        nd_factor factor = {.step = spacing * multiplier.magnitude, .copies = copies};
        const bool whole = copy_from_end(&factor.die, die, multiplier.negative, spacing, divisor);
        status = push(&sum->factors, factor, whole);
    }
    if (status == NDICE_OK && !multiplier.drops_scale)
        status = add_scale(sum, divisor, copies);
    mpz_clear(divisor);
    return status;
}

ndice_status nd_sum_add_fair(nd_sum *sum, int64_t sides, uint64_t copies, nd_multiplier multiplier)
{
    const mp_limb_t one = 1;
    nd_run run = {.first = 1, .last = sides};
    mpz_roinit_n(run.weight, &one, 1);
    return nd_sum_add(sum, &(nd_die){.runs = &run, .run_count = 1}, copies, multiplier);
}

double nd_log2(const mpz_t positive)
{
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, positive);
    return (double)exponent + log2(mantissa);
}

/* Gives the one number of each die whose powers are multiplied. */
typedef void (*die_measure)(mpz_t out, const nd_die *die);

static void first_weight(mpz_t out, const nd_die *die)
{
    mpz_set(out, die->runs[0].weight);
}

static double bits_of_product(const nd_factors *factors, die_measure measure)
{
    double bits = 0;
    mpz_t base;
    mpz_init(base);
    for (size_t i = 0; i < factors->count; i++) {
        measure(base, &factors->items[i].die);
        bits += (double)factors->items[i].copies * nd_log2(base);
    }
    mpz_clear(base);
    return bits * (1 + 1e-9);
}

/* By halves, so that many unlike dice cost a product tree and not a quadratic chain. */
static void multiply_powers(mpz_t product, const nd_factor *factors, size_t count,
                            die_measure measure)
{
    mpz_t part;
    mpz_init_set_ui(part, 1);
    if (count == 1) {
        measure(part, &factors->die);
        mpz_pow_ui(part, part, factors->copies);
    } else if (count > 1) {
        multiply_powers(part, factors, count / 2, measure);
        multiply_powers(part, factors + count / 2, count - count / 2, measure);
    }
    mpz_mul(product, product, part);
    mpz_clear(part);
}

static void measure_sum(nd_sum *sum)
{
    sum->degree = 0;
    for (size_t i = 0; i < sum->factors.count; i++)
        sum->degree += sum->factors.items[i].copies * nd_factor_width(&sum->factors.items[i]);
    sum->bits =
        bits_of_product(&sum->factors, nd_die_total) + bits_of_product(&sum->scale, nd_die_total);
}

void nd_sum_settle(nd_sum *sum, int64_t lowest_outcome)
{
    sum->offset = lowest_outcome;
    merge_like_factors(&sum->factors);
    merge_like_factors(&sum->scale);
    uint64_t stride = 0;
    for (size_t i = 0; i < sum->factors.count; i++)
        stride = nd_gcd(sum->factors.items[i].step, stride);
    sum->stride = ND_MAX(stride, 1);
    for (size_t i = 0; i < sum->factors.count; i++)
        sum->factors.items[i].step /= sum->stride;
    measure_sum(sum);
}

void nd_sum_take_scale(nd_sum *out, nd_sum *sum)
{
    out->scale = sum->scale;
    sum->scale = (nd_factors){0};
    measure_sum(out);
    measure_sum(sum);
}

ndice_status nd_sum_mirror(nd_sum *out, const nd_sum *sum)
{
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        ND_TRY(nd_sum_add(out, &factor->die, factor->copies,
                          (nd_multiplier){.magnitude = factor->step, .negative = true}));
    }
    for (size_t i = 0; i < sum->scale.count; i++)
        ND_TRY(nd_sum_add(out, &sum->scale.items[i].die, sum->scale.items[i].copies,
                          (nd_multiplier){0}));
    nd_sum_settle(out, 0);
    return NDICE_OK;
}

static void release_factors(nd_factors *factors)
{
    for (size_t i = 0; i < factors->count; i++)
        nd_die_release(&factors->items[i].die);
    free(factors->items);
}

void nd_sum_release(nd_sum *sum)
{
    release_factors(&sum->factors);
    release_factors(&sum->scale);
    *sum = (nd_sum){0};
}

nd_sum nd_sum_part(const nd_sum *sum, size_t first, size_t count)
{
    nd_sum part = {.factors = {.count = count}, .offset = sum->offset, .stride = sum->stride};
    if (count > 0)
        part.factors.items = sum->factors.items + first;
    measure_sum(&part);
    return part;
}

bool nd_sum_window(uint64_t *first, uint64_t *last, const nd_sum *sum, int64_t low, int64_t high)
{
    nd_int128 from = (nd_int128)low - sum->offset;
    nd_int128 to = (nd_int128)high - sum->offset;
    if (sum->stride > 1) {
        from = -nd_floor_divide(-from, sum->stride);
        to = nd_floor_divide(to, sum->stride);
    }
    from = ND_MAX(from, 0);
    to = ND_MIN(to, sum->degree);
    *first = (uint64_t)from;
    *last = (uint64_t)to;
    return from <= to;
}

bool nd_sum_is_symmetric(const nd_sum *sum)
{
    for (size_t i = 0; i < sum->factors.count; i++)
        if (!nd_die_is_symmetric(&sum->factors.items[i].die))
            return false;
    return true;
}

void nd_sum_scale(mpz_t scale, const nd_sum *sum)
{
    mpz_set_ui(scale, 1);
    multiply_powers(scale, sum->scale.items, sum->scale.count, nd_die_total);
}

void nd_sum_total(mpz_t total, const nd_sum *sum)
{
    nd_sum_scale(total, sum);
    multiply_powers(total, sum->factors.items, sum->factors.count, nd_die_total);
}

void nd_sum_first_count(mpz_t count, const nd_sum *sum)
{
    nd_sum_scale(count, sum);
    multiply_powers(count, sum->factors.items, sum->factors.count, first_weight);
}

void nd_sum_primes(mpz_t primes, const nd_sum *sum)
{
    const nd_factors *lists[] = {&sum->factors, &sum->scale};
    mpz_t total;
    mpz_init(total);
    mpz_set_ui(primes, 1);
    for (size_t list = 0; list < ND_LENGTH(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            nd_die_total(total, &lists[list]->items[i].die);
            mpz_lcm(primes, primes, total);
        }
    }
    mpz_clear(total);
}

/* From C(n, b) <= (e n / b)^b. */
double nd_log2_choose(double a, double b)
{
    const double fewer = fmin(a, b);
    return fewer > 0 ? fewer * log2(M_E * (a + b) / fewer) : 0;
}

/* With S the sum of all the dice's totals, each die is at most w[0] / (1 - t)^total term by term,
 * so the ways that K <= k are at most c[0] C(S + k, k). */
double nd_sum_bits_up_to(const nd_sum *sum, uint64_t last)
{
    double totals = 0;
    mpz_t total;
    mpz_init(total);
    for (size_t i = 0; i < sum->factors.count; i++) {
        nd_die_total(total, &sum->factors.items[i].die);
        totals += (double)sum->factors.items[i].copies * exp2(nd_log2(total));
    }
    mpz_clear(total);
    return fmin(sum->bits, bits_of_product(&sum->factors, first_weight) +
                               bits_of_product(&sum->scale, first_weight) +
                               nd_log2_choose(totals, (double)last) + 1);
}

/* The length of a count at u = k / degree is close to 2 sqrt(u (1 - u)) of the total's, for fair
 * dice. The ends of weighted dice raise the whole curve. */
double nd_sum_mean_limbs(const nd_sum *sum, uint64_t first, uint64_t last)
{
    const double floor_bits = nd_sum_bits_up_to(sum, 0);
    double share = 0;
    for (int sample = 1; sample < 8; sample += 2) {
        const double u =
            ((double)first + (double)(last - first) * sample / 8) / ((double)sum->degree + 1);
        share += sqrt(u * (1 - u)) / 2;
    }
    return nd_limbs_for(
        fmin(floor_bits + share * (sum->bits - floor_bits), nd_sum_bits_up_to(sum, last)));
}

double nd_sum_row_bound(const nd_sum *sum)
{
    double rows = 1;
    double degree = 0;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const double copies = (double)factor->copies;
        const double dense = copies * (double)nd_die_highest(&factor->die) + 1;
        const double other_faces = (double)(nd_die_face_count(&factor->die) - 1);
        double multisets = 1;
        for (int j = 1; j <= fmin(copies, other_faces) && multisets < dense; j++)
            multisets *= (fmax(copies, other_faces) + j) / j;
        degree += copies * (double)nd_factor_width(factor);
        rows = fmin(rows * fmin(ceil(multisets), dense), degree + 1);
    }
    return rows;
}
