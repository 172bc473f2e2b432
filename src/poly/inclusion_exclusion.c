#include "poly/inclusion_exclusion.h"

enum {
    /* The search recurses once for each term of each numerator. */
    MAX_EDGES = 128,
    /* For unlike dice the terms multiply. Beyond this it is no longer a closed form. */
    MAX_MIXED_TERMS = 20000
};

/* With a step, each face is a run by itself. */
static uint64_t edge_count(const nd_factor *factor)
{
    return 2 * (factor->step == 1 ? factor->die.run_count : nd_die_face_count(&factor->die));
}

/* Even edges start a run and add its weight; odd ones follow it and take the weight away. */
static uint64_t find_edge(mpz_srcptr *weight, const nd_factor *factor, uint64_t edge)
{
    const nd_run *run = factor->die.runs;
    uint64_t index = edge / 2;
    if (factor->step == 1) {
        run += index;
        index = edge % 2 == 0 ? 0 : nd_distance(run->first, run->last);
    } else {
        for (; index > nd_distance(run->first, run->last); run++)
            index -= nd_distance(run->first, run->last) + 1;
    }
    *weight = run->weight;
    return factor->step * ((uint64_t)run->first + index) + edge % 2;
}

typedef struct {
    const nd_sum *sum;
    uint64_t order;
    mpz_ptr count;
    double term_ns;
    nd_progress *progress;
} expansion;

/* The terms in which `dice` of the factor's dice take edges up to `edge`, with k left to spend. */
typedef struct {
    size_t factor;
    uint64_t edge;
    uint64_t dice;
    uint64_t k;
} branch;

static branch first_branch(const nd_sum *sum, size_t factor, uint64_t k)
{
    if (factor == sum->factors.count)
        return (branch){.factor = factor, .k = k};
    const nd_factor *dice = &sum->factors.items[factor];
    return (branch){factor, edge_count(dice) - 1, dice->copies, k};
}

static ndice_status expand(const expansion *whole, branch at, const mpz_t coefficient)
{
    ndice_status status = NDICE_OK;
    mpz_t term;
    mpz_init(term);
    mpz_srcptr weight = NULL;
    if (at.factor == whole->sum->factors.count) {
        mpz_bin_uiui(term, at.k + whole->order, whole->order);
        mpz_addmul(whole->count, term, coefficient);
        status = nd_progress_add(whole->progress, whole->term_ns);
    } else if (at.edge == 0) {
        find_edge(&weight, &whole->sum->factors.items[at.factor], 0);
        mpz_pow_ui(term, weight, at.dice);
        mpz_mul(term, term, coefficient);
        status = expand(whole, first_branch(whole->sum, at.factor + 1, at.k), term);
    } else {
        const uint64_t position =
            find_edge(&weight, &whole->sum->factors.items[at.factor], at.edge);
        const int64_t sign = at.edge % 2 == 0 ? 1 : -1;
        mpz_set(term, coefficient);
        at.edge--;
        for (uint64_t taken = 1;; taken++, at.dice--, at.k -= position) {
            status = expand(whole, at, term);
            if (status != NDICE_OK || at.dice == 0 || at.k < position)
                break;
            mpz_mul_si(term, term, sign * (int64_t)at.dice);
            mpz_divexact_ui(term, term, taken);
            mpz_mul(term, term, weight);
        }
    }
    mpz_clear(term);
    return status;
}

static uint64_t dice_in(const nd_sum *sum)
{
    uint64_t dice = 0;
    for (size_t i = 0; i < sum->factors.count; i++)
        dice += sum->factors.items[i].copies;
    return dice;
}

/* A term is at most its binomial, times the weights, times the number of ways to pick its edges. */
static double term_bits(const nd_sum *sum, uint64_t k)
{
    return nd_log2_choose((double)dice_in(sum), (double)k) + 2 * nd_sum_bits_up_to(sum, k);
}

static double term_ns(const nd_sum *sum, uint64_t k)
{
    return 3 * ND_CALL_NS * (double)sum->factors.count +
           nd_tree_ns(nd_limbs_for(0.5 * term_bits(sum, k)));
}

ndice_status nd_include_exclude(mpz_t count, const nd_sum *sum, uint64_t k, bool cumulative,
                                nd_progress *progress)
{
    const uint64_t dice = dice_in(sum);
    const double nanoseconds = dice < 64 ? 100 : term_ns(sum, k);
    const expansion whole = {sum, dice - (cumulative ? 0 : 1), count, nanoseconds, progress};
    const mp_limb_t one = 1;
    mpz_t view;
    mpz_set_ui(count, 0);
    return expand(&whole, first_branch(sum, 0, k), mpz_roinit_n(view, &one, 1));
}

nd_cost nd_include_exclude_cost(const nd_sum *sum, uint64_t k)
{
    double edges = 0;
    double terms = 1;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        edges += (double)edge_count(factor);
        if (edges > MAX_EDGES)
            return ND_IMPOSSIBLE;
        mpz_srcptr weight = NULL;
        const uint64_t most_taken = ND_MIN(factor->copies, k / find_edge(&weight, factor, 1));
        for (uint64_t edge = 1; edge < edge_count(factor); edge++)
            terms *= ((double)most_taken + (double)edge) / (double)edge;
    }
    if (edges > 2 && terms > MAX_MIXED_TERMS)
        return ND_IMPOSSIBLE;
    return (nd_cost){terms * term_ns(sum, k),
                     (edges + ND_PRODUCT_PEAK) * nd_integer_bytes(term_bits(sum, k))};
}
