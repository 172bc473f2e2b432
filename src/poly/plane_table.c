#include "poly/plane_table.h"

#include <stdlib.h>

#include "base/memory.h"
#include "number/kernel.h"
#include "poly/planes.h"

enum {
    /* Of a word, for the growth of a digit within a round. Every die at least doubles it,
     * so this also bounds the dice of a round. */
    MAX_SPARE_BITS = 32,
    /* A pass with so many dice starts no more rounds: it has paid for fetching the plane. */
    PASS_DICE = 12
};

/* For each word of a plane: a term that is added or subtracted, one that is multiplied, a running
 * sum with a short step, a round's carrying, and a pass's fetching. */
static const double ADD_NS = 0.06;
static const double MULTIPLY_NS = 0.16;
static const double RUNNING_SUM_NS = 0.3;
static const double ROUND_NS = 0.2;
static const double PASS_NS = 0.7;
/* For each tile, or each plane however short. */
static const double FILTER_NS = 25;

/* 0 if it is too great. */
static uint64_t total_of(const nd_die *die)
{
    const uint64_t limit = UINT64_C(1) << MAX_SPARE_BITS;
    nd_uint128 total = 0;
    for (size_t i = 0; i < die->run_count && total < limit; i++) {
        const nd_run *run = &die->runs[i];
        if (mpz_size(run->weight) > 1)
            return 0;
        total += (nd_uint128)mpz_get_ui(run->weight) * (nd_distance(run->first, run->last) + 1);
    }
    return total < limit ? (uint64_t)total : 0;
}

static bool is_differenced(const nd_die *die)
{
    return nd_die_face_count(die) > 2 * die->run_count + 1;
}

static size_t term_bound(const nd_die *die)
{
    return is_differenced(die) ? 2 * die->run_count : nd_die_face_count(die);
}

static double word_ns(const nd_factor *factor)
{
    const nd_die *die = &factor->die;
    const bool differenced = is_differenced(die);
    double nanoseconds = PASS_NS / PASS_DICE;
    if (differenced)
        nanoseconds += die->run_count == 1 && factor->step == 1 ? ADD_NS : RUNNING_SUM_NS;
    for (size_t i = 0; i < die->run_count; i++) {
        const nd_run *run = &die->runs[i];
        nanoseconds += (differenced ? 2 : (double)(run->last - run->first + 1)) *
                       (mpz_cmp_ui(run->weight, 1) == 0 ? ADD_NS : MULTIPLY_NS);
    }
    return nd_fastest_kernel()->planes == &nd_portable_planes ? 1.5 * nanoseconds : nanoseconds;
}

/* The terms past `last` cannot matter, and are left out. The first is never one of them. */
static nd_filter filter_of(nd_plane_term *terms, const nd_factor *factor, uint64_t last)
{
    const nd_die *die = &factor->die;
    const bool differenced = is_differenced(die);
    size_t count = 0;
    for (size_t i = 0; i < die->run_count; i++) {
        const nd_run *run = &die->runs[i];
        const uint64_t weight = mpz_get_ui(run->weight);
        for (int64_t face = run->first; face <= (differenced ? run->first : run->last); face++)
            terms[count++] = (nd_plane_term){factor->step * (uint64_t)face, weight};
        if (differenced)
            terms[count++] = (nd_plane_term){factor->step * ((uint64_t)run->last + 1), -weight};
    }
    while (count > 1 && terms[count - 1].offset > last)
        count--;
    return (nd_filter){terms, count, differenced && factor->step <= last ? factor->step : 0};
}

typedef struct {
    unsigned spare_bits; /* 0 if a die is too heavy */
    double round_bits;   /* that a round gains, on average */
    double reach;
    double terms; /* of one pass */
} layout;

/* Spare bits cost more planes, and save rounds. */
static layout layout_of(const nd_sum *sum, uint64_t last)
{
    double dice = 0, bits = 0, work = 0, most_bits = 1, fewest_bits = MAX_SPARE_BITS;
    layout out = {0};
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const uint64_t total = total_of(&factor->die);
        if (total == 0)
            return (layout){0};
        const double copies = (double)factor->copies;
        const double die_bits = log2((double)total);
        dice += copies;
        bits += copies * die_bits;
        work += copies * word_ns(factor);
        most_bits = fmax(most_bits, 64 - __builtin_clzl(total - 1));
        fewest_bits = fmin(fewest_bits, 63 - __builtin_clzl(total));
        out.reach = fmax(out.reach, fmin((double)nd_factor_width(factor) + 2 * (double)factor->step,
                                         2 * (double)last));
        out.terms = fmax(out.terms, (double)term_bound(&factor->die));
    }
    const double mean_bits = dice > 0 ? bits / dice : 1;
    double least = INFINITY;
    for (unsigned spare = (unsigned)most_bits; spare <= MAX_SPARE_BITS; spare++) {
        const double round_bits =
            mean_bits * fmax(floor(spare / fmin(1.1 * mean_bits, most_bits)), 1);
        const double cost = (work + ROUND_NS * bits / round_bits) / (64 - spare);
        if (cost < least) {
            least = cost;
            out.spare_bits = spare;
            out.round_bits = round_bits;
        }
    }
    const double pass_dice = fmin(dice, PASS_DICE - 1 + floor(out.spare_bits / fewest_bits));
    out.reach *= pass_dice;
    out.terms *= pass_dice;
    return out;
}

/* The dice that are on the planes, and those gathered for the next pass. */
typedef struct {
    nd_planes *planes;
    nd_plane_term *terms;
    size_t term_count;
    nd_filter filters[PASS_DICE + MAX_SPARE_BITS + ND_MAX_ROUNDS];
    nd_pass pass;
    size_t rounds;   /* finished in this pass */
    uint64_t growth; /* in this round */
    uint64_t degree;
    bool symmetric;
} schedule;

static ndice_status finish_round(schedule *state, bool is_final, uint64_t last,
                                 nd_progress *progress)
{
    nd_pass *pass = &state->pass;
    state->filters[pass->filter_count++] = (nd_filter){0};
    pass->word_ns += ROUND_NS;
    state->growth = 1;
    state->rounds++;
    if (!is_final && state->rounds < ND_MAX_ROUNDS &&
        pass->filter_count - state->rounds < PASS_DICE)
        return NDICE_OK;
    pass->filters = state->filters;
    pass->length = ND_MIN(state->symmetric ? state->degree / 2 : state->degree, last) + 1;
    ND_TRY(nd_planes_filter(state->planes, pass, progress));
    *pass = (nd_pass){.degree = state->degree};
    state->term_count = 0;
    state->rounds = 0;
    return NDICE_OK;
}

static ndice_status add_dice(schedule *state, const nd_sum *sum, uint64_t last, unsigned spare_bits,
                             nd_progress *progress)
{
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const uint64_t total = total_of(&factor->die);
        const bool symmetric = nd_die_is_symmetric(&factor->die);
        for (uint64_t copy = 0; copy < factor->copies; copy++) {
            if (state->growth * total > UINT64_C(1) << spare_bits)
                ND_TRY(finish_round(state, false, last, progress));
            const nd_filter filter = filter_of(state->terms + state->term_count, factor, last);
            state->filters[state->pass.filter_count++] = filter;
            state->term_count += filter.term_count;
            state->pass.word_ns += word_ns(factor);
            state->growth *= total;
            state->degree += nd_factor_width(factor);
            state->symmetric = state->symmetric && symmetric;
        }
    }
    return state->pass.filter_count > 0 ? finish_round(state, true, last, progress) : NDICE_OK;
}

ndice_status nd_plane_table(nd_poly *out, const nd_sum *sum, uint64_t last, nd_progress *progress)
{
    const bool mirrored = last > sum->degree / 2 && nd_sum_is_symmetric(sum);
    const layout shape = layout_of(sum, last);
    const uint64_t end = mirrored ? sum->degree / 2 : last;
    mpz_t scale;
    mpz_init(scale);
    nd_sum_scale(scale, sum);
    const nd_planes_size size = {end + 1, nd_sum_bits_up_to(sum, last), 64 - shape.spare_bits,
                                 (size_t)shape.reach, (size_t)shape.terms};
    schedule state = {.planes = nd_planes_new(size, scale),
                      .terms = nd_allocate(size.terms, sizeof *state.terms),
                      .growth = 1,
                      .symmetric = true};
    mpz_clear(scale);
    ndice_status status = state.planes && state.terms
                              ? add_dice(&state, sum, end, shape.spare_bits, progress)
                              : NDICE_ERROR_MEMORY;
    if (status == NDICE_OK)
        status = nd_planes_to_poly(out, state.planes, progress);
    nd_planes_free(state.planes);
    free(state.terms);
    if (status == NDICE_OK && mirrored) {
        ND_TRY(nd_poly_mirror(out, sum->degree));
        nd_poly_truncate(out, nd_poly_find(out, (int64_t)last + 1));
    }
    return status;
}

nd_cost nd_plane_table_cost(const nd_sum *sum, uint64_t last)
{
    const layout shape = layout_of(sum, last);
    if (shape.spare_bits == 0)
        return ND_IMPOSSIBLE;
    const unsigned digit_bits = 64 - shape.spare_bits;
    const double most_bits = nd_sum_bits_up_to(sum, last);
    const double share = nd_sum_is_symmetric(sum) ? 0.5 : 1;
    const double cells = fmin((double)last, ceil(share * (double)sum->degree)) + 1;
    double nanoseconds =
        500 + cells * (ND_CALL_NS + (most_bits / digit_bits + 1) * ND_GATHER_NS_PER_DIGIT);
    double degree = 0;
    double bits = nd_sum_bits_up_to(sum, 0) * (sum->scale.count > 0);
    for (size_t i = 0; i < sum->factors.count; i++) {
        /* Cells and bits both grow along a factor, so its mean die is the one at about 0.58. */
        const nd_factor *factor = &sum->factors.items[i];
        const double copies = (double)factor->copies;
        const double die_bits = log2((double)total_of(&factor->die));
        const double width = (double)nd_factor_width(factor);
        const double mean_cells = fmin(share * (degree + (0.58 * copies + 0.42) * width), cells);
        const double planes = fmin(bits + 0.58 * copies * die_bits, most_bits) / digit_bits + 1;
        nanoseconds +=
            copies * planes *
            (FILTER_NS + mean_cells * (word_ns(factor) + ROUND_NS * die_bits / shape.round_bits));
        degree += copies * width;
        bits += copies * die_bits;
    }
    const double mirrored_rows = (double)last >= cells ? 3 * cells : 0;
    return (nd_cost){nanoseconds,
                     nd_planes_bytes(cells, most_bits, digit_bits, shape.reach, shape.terms) +
                         shape.terms * sizeof(nd_plane_term) + mirrored_rows * ND_ROW_BYTES +
                         ND_PRODUCT_PEAK * nd_integer_bytes(most_bits)};
}
