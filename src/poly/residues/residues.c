/* Chooses a method and an end to work from for each part of the modulus, and joins the parts by the
 * Chinese remainder theorem. */
#include "poly/residues/residues.h"

#include "poly/tuning.h"

enum {
    BLOCK = 512
};

static const double JOIN_NS = 3;

/* The likeliest winners come first, so that pricing the others can stop early. */
static const struct {
    nd_residue_method count;
    ndice_method method;
} methods[] = {{nd_residues_by_recurrence, NDICE_METHOD_RECURRENCE},
               {nd_residues_by_sliding, NDICE_METHOD_CONVOLVE},
               {nd_residues_by_products, NDICE_METHOD_CONVOLVE},
               {nd_residues_by_digits, NDICE_METHOD_CONVOLVE}};

static uint64_t total_of(const nd_factors *factors, uint64_t modulus)
{
    uint64_t product = 1;
    mpz_t total;
    mpz_init(total);
    for (size_t i = 0; i < factors->count; i++) {
        nd_die_total(total, &factors->items[i].die);
        product = nd_mod_multiply(
            product, nd_mod_power(mpz_fdiv_ui(total, modulus), factors->items[i].copies, modulus),
            modulus);
    }
    mpz_clear(total);
    return product;
}

uint64_t nd_total_residue(const nd_sum *sum, uint64_t modulus)
{
    return nd_mod_multiply(total_of(&sum->factors, modulus), total_of(&sum->scale, modulus),
                           modulus);
}

/* The mirror's count at end - k is the count at k. Its cumulative value is the total less ours. */
static uint64_t end_of(const nd_survey *survey, const nd_residue_plan *plan)
{
    return survey->sum.degree - plan->is_cumulative;
}

/* A symmetric sum is its own mirror, so it needs only the k up to the middle. */
static nd_residue_job job_of(const nd_survey *survey, const nd_residue_plan *plan, bool from_top)
{
    const uint64_t end = end_of(survey, plan);
    const nd_stretch own = plan->window;
    const nd_stretch mirrored = {end - own.last, end - own.first};
    const uint64_t last = ND_MIN(own.last, mirrored.last);
    const nd_stretch folded = {ND_MIN(own.first, mirrored.first), ND_MIN(last, end / 2)};
    if (from_top)
        return (nd_residue_job){&survey->mirror, mirrored, plan->is_cumulative};
    return (nd_residue_job){&survey->sum, nd_sum_is_symmetric(&survey->sum) ? folded : own,
                            plan->is_cumulative};
}

static double rows_of(const nd_residue_plan *plan)
{
    return (double)(plan->window.last - plan->window.first) + 1;
}

static nd_cost with_result(nd_cost cost, const nd_residue_plan *plan)
{
    return nd_cost_plus(cost, (nd_cost){JOIN_NS * rows_of(plan), sizeof(uint64_t) * rows_of(plan)});
}

/* The parts are worked one after the other. */
static void add_part(nd_residue_plan *plan, nd_modulus modulus, const nd_survey *survey,
                     double budget_ns, ndice_ctx *ctx)
{
    nd_residue_part *part = &plan->parts[plan->part_count++];
    nd_cost best = ND_IMPOSSIBLE;
    ndice_method method = NDICE_METHOD_AUTO;
    const int ends = nd_sum_is_symmetric(&survey->sum) ? 1 : 2;
    for (size_t i = 0; i < ND_LENGTH(methods); i++) {
        for (int from_top = 0; from_top < ends && nd_allows(ctx, methods[i].method); from_top++) {
            const nd_residue_job job = job_of(survey, plan, from_top);
            nd_ring ring = {.modulus = modulus, .budget_ns = budget_ns};
            nd_words_free(&ring, methods[i].count(&ring, &job));
            const nd_cost cost = with_result(ring.cost, plan);
            if (ring.status != NDICE_OK || !nd_is_cheaper(cost, best, ctx))
                continue;
            *part = (nd_residue_part){modulus, methods[i].count, from_top};
            best = cost;
            method = methods[i].method;
            if (nd_is_affordable(best, ctx))
                budget_ns = fmin(budget_ns, nd_price(best));
        }
    }
    if (best.nanoseconds > plan->cost.nanoseconds)
        plan->method = method;
    plan->cost =
        (nd_cost){plan->cost.nanoseconds + best.nanoseconds, fmax(plan->cost.bytes, best.bytes)};
}

nd_residue_plan nd_plan_residues(const nd_survey *survey, nd_stretch window, bool is_cumulative,
                                 uint64_t modulus, double budget_ns, ndice_ctx *ctx)
{
    nd_modulus powers[ND_MAX_PRIME_POWERS] = {{0}};
    const size_t count = nd_prime_powers(powers, modulus);
    nd_residue_plan split = {.modulus = modulus, .window = window, .is_cumulative = is_cumulative};
    nd_residue_plan whole = split;
    for (size_t i = 0; i < count && nd_is_possible(split.cost); i++)
        add_part(&split, powers[i], survey, budget_ns, ctx);
    if (count == 1)
        return split;
    add_part(&whole, (nd_modulus){modulus, powers->least_prime, 0}, survey, budget_ns, ctx);
    return nd_is_cheaper(split.cost, whole.cost, ctx) ? split : whole;
}

/* Adds the part's values, times the scale and the number that is 1 modulo the part and 0 modulo
 * the others. */
static void join(uint64_t *out, nd_words values, const nd_survey *survey,
                 const nd_residue_plan *plan, const nd_residue_part *part)
{
    const uint64_t own = part->modulus.value;
    const uint64_t others = plan->modulus / own;
    const uint64_t multiplier = others * nd_mod_multiply(nd_mod_inverse(others % own, own),
                                                         total_of(&survey->sum.scale, own), own);
    const uint64_t total = total_of(&survey->sum.factors, own);
    const uint64_t end = end_of(survey, plan);
    const uint64_t first = job_of(survey, plan, part->from_top).window.first;
    const uint64_t mirrored_from = part->from_top                      ? 0
                                   : nd_sum_is_symmetric(&survey->sum) ? end / 2 + 1
                                                                       : UINT64_MAX;
    uint64_t block[BLOCK];
    for (uint64_t start = plan->window.first; start <= plan->window.last; start += BLOCK) {
        const size_t count = ND_MIN(plan->window.last - start + 1, BLOCK);
        for (size_t i = 0; i < count; i++) {
            const uint64_t k = start + i;
            const uint64_t index = (k >= mirrored_from ? end - k : k) - first;
            block[i] = index < values.length ? values.at[index] : 0;
            if (plan->is_cumulative && k >= mirrored_from)
                block[i] = nd_mod_subtract(total, block[i], own);
        }
        nd_mod_add_multiple(out + (start - plan->window.first), block, count, multiplier,
                            plan->modulus);
    }
}

ndice_status nd_count_residues(uint64_t *out, const nd_survey *survey, const nd_residue_plan *plan,
                               nd_progress *progress)
{
    for (const nd_residue_part *part = plan->parts; part < plan->parts + plan->part_count; part++) {
        const nd_residue_job job = job_of(survey, plan, part->from_top);
        nd_ring ring = {.modulus = part->modulus, .progress = progress};
        const nd_words values = part->count(&ring, &job);
        if (nd_ring_work(&ring, JOIN_NS * rows_of(plan)))
            join(out, values, survey, plan, part);
        nd_words_free(&ring, values);
        ND_TRY(ring.status);
    }
    return NDICE_OK;
}
