#include "poly/sum.h"

#include <stdlib.h>

#include "base/context.h"
#include "base/memory.h"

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
    nd_sum_measure(sum);
}

void nd_sum_take_scale(nd_sum *out, nd_sum *sum)
{
    out->scale = sum->scale;
    sum->scale = (nd_factors){0};
    nd_sum_measure(out);
    nd_sum_measure(sum);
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
    nd_sum_measure(&part);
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
