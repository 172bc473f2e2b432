/* The two methods that never divide, and so serve any modulus. Both hold all the counts from 0. */
#include "poly/residues/methods.h"

static const double ADD_NS = 0.5;

uint64_t nd_first_residue(const nd_sum *sum, uint64_t modulus)
{
    uint64_t count = 1;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const uint64_t weight = mpz_fdiv_ui(factor->die.runs->weight, modulus);
        count = nd_mod_multiply(count, nd_mod_power(weight, factor->copies, modulus), modulus);
    }
    return count;
}

/* Frees the counts, which may end early. */
static nd_words cut_window(nd_ring *ring, nd_words counts, const nd_residue_job *job)
{
    const nd_stretch window = job->window;
    const nd_words out = nd_words_new(ring, window.last - window.first + 1);
    if (nd_ring_work(ring, ADD_NS * (double)window.last) && counts.at) {
        uint64_t value = 0;
        for (uint64_t k = 0; k <= window.last; k++) {
            value = nd_mod_add(job->is_cumulative ? value : 0, k < counts.length ? counts.at[k] : 0,
                               ring->modulus.value);
            if (k >= window.first)
                out.at[k - window.first] = value;
        }
    }
    nd_words_free(ring, counts);
    return out;
}

static nd_words like_dice(nd_ring *ring, size_t index, const void *data)
{
    const nd_residue_job *job = data;
    const nd_factor *factor = &job->sum->factors.items[index];
    const uint64_t last = job->window.last / factor->step;
    nd_words f = nd_words_of_die(ring, &factor->die, last);
    if (factor->copies > 1)
        nd_words_replace(ring, &f, nd_words_power(ring, f, factor->copies, last));
    if (factor->step > 1)
        nd_words_replace(ring, &f, nd_words_spread(ring, f, factor->step, job->window.last));
    return f;
}

nd_words nd_residues_by_products(nd_ring *ring, const nd_residue_job *job)
{
    const nd_leaves leaves = {like_dice, job, job->window.last};
    return cut_window(ring, nd_words_product(ring, &leaves, 0, job->sum->factors.count), job);
}

/* A fair die is (1 - t^period) / (1 - t^step), or with two faces 1 + t^step. */
static void slide(uint64_t *counts, uint64_t last, const nd_factor *factor, uint64_t modulus)
{
    const uint64_t step = factor->step;
    const uint64_t period = nd_factor_width(factor) + step;
    if (period == 2 * step) {
        for (uint64_t k = last; k >= step; k--)
            counts[k] = nd_mod_add(counts[k], counts[k - step], modulus);
        return;
    }
    for (uint64_t k = last; k >= period; k--)
        counts[k] = nd_mod_subtract(counts[k], counts[k - period], modulus);
    for (uint64_t k = step; k <= last; k++)
        counts[k] = nd_mod_add(counts[k], counts[k - step], modulus);
}

nd_words nd_residues_by_sliding(nd_ring *ring, const nd_residue_job *job)
{
    const nd_factors *factors = &job->sum->factors;
    const uint64_t last = job->window.last;
    for (size_t i = 0; i < factors->count; i++)
        if (!nd_factor_is_fair(&factors->items[i]))
            return nd_no_residues(ring);
    const nd_words counts = nd_words_new(ring, last + 1);
    if (counts.at)
        counts.at[0] = 1;
    uint64_t degree = 0;
    for (size_t index = 0; index < factors->count; index++) {
        const nd_factor *factor = &factors->items[index];
        const uint64_t width = nd_factor_width(factor);
        const uint64_t reach = ND_MIN(degree + factor->copies * width, last);
        const double passes = width == factor->step ? 1 : 3;
        const double die_ns = passes * ADD_NS * (double)(reach - ND_MIN(factor->step, reach) + 1);
        if (!counts.at)
            (void)nd_ring_work(ring, die_ns * (double)factor->copies);
        for (uint64_t i = 1; counts.at && i <= factor->copies && nd_ring_work(ring, die_ns); i++)
            slide(counts.at, ND_MIN(degree + i * width, last), factor, ring->modulus.value);
        degree = reach;
    }
    return cut_window(ring, counts, job);
}
