/* Any pool, by walking the faces from one end and deciding how many dice of each group show each.
 *
 * A state is how many dice of each group are placed so far. That fixes the ranks that the next ones
 * take, and so which of them are kept. Each state holds the polynomial of the kept sum. Once the
 * last kept rank is filled, the other dice only have to lie farther on, which is one power each.
 */
#include "poly/keep.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"
#include "poly/tally.h"

typedef struct {
    const nd_poly *die;
    uint64_t copies;
    uint64_t radix; /* of its digit in a state's code */
    uint64_t place; /* that digit's value */
    size_t faces_left;
    mpz_t beyond; /* the weight of its faces that the walk has not yet placed */
} walker;

typedef struct {
    const nd_pool *pool;
    bool descending;
    uint64_t first_kept; /* ranks from the starting end, from 0 */
    uint64_t end_kept;
    walker *groups;
    nd_tally *states;
    uint64_t *codes; /* of the states, ascending: only those that leave a kept rank open */
    size_t state_count;
    nd_tally result;
    mpz_t ways;
    mpz_t finishing;
    mpz_t power;
} walk;

static uint64_t placed_in(const walker *group, uint64_t code)
{
    return code / group->place % group->radix;
}

static uint64_t placed_in_all(const walk *w, uint64_t code)
{
    uint64_t placed = 0;
    for (size_t g = 0; g < w->pool->group_count; g++)
        placed += placed_in(&w->groups[g], code);
    return placed;
}

/* 0 after the last. */
static uint64_t next_code(const walk *w, uint64_t code)
{
    uint64_t placed = placed_in_all(w, code);
    for (const walker *group = w->groups; group < w->groups + w->pool->group_count; group++) {
        const uint64_t digit = placed_in(group, code);
        if (digit + 1 < group->radix && placed + 1 < w->end_kept)
            return code + group->place;
        code -= digit * group->place;
        placed -= digit;
    }
    return 0;
}

static bool list_states(walk *w)
{
    w->state_count = 1;
    for (uint64_t code = next_code(w, 0); code != 0; code = next_code(w, code))
        w->state_count++;
    w->states = nd_allocate(w->state_count, sizeof *w->states);
    w->codes = nd_allocate(w->state_count, sizeof *w->codes);
    for (size_t state = 1; w->codes && state < w->state_count; state++)
        w->codes[state] = next_code(w, w->codes[state - 1]);
    return w->states && w->codes;
}

static int compare_codes(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static nd_tally *state_of(const walk *w, uint64_t code)
{
    const uint64_t *found = bsearch(&code, w->codes, w->state_count, sizeof code, compare_codes);
    return &w->states[found - w->codes];
}

/* The outcome that the ranks first..end-1 add, if each shows the face. */
static int64_t gain(const walk *w, int64_t face, uint64_t first, uint64_t end)
{
    const nd_pool *pool = w->pool;
    const int64_t score =
        pool->counts_matches ? face >= pool->match_low && face <= pool->match_high : face;
    const uint64_t from = ND_MAX(first, w->first_kept);
    return end > from ? score * (int64_t)(end - from) : 0;
}

static void add_shifted(nd_tally *out, const nd_tally *from, int64_t shift, const mpz_t ways)
{
    for (size_t row = 0; mpz_sgn(ways) != 0 && row < from->rows.length; row++)
        nd_tally_add_product(out, from->rows.outcomes[row] + shift, from->rows.counts[row], ways);
    out->failed |= from->failed;
}

/* The group's unplaced dice that show the face: each number that leaves a kept rank open leads to
 * another state, and all the greater numbers together finish the roll. */
static uint64_t place_dice(walk *w, size_t state, const walker *group, int64_t face,
                           const mpz_t weight)
{
    const uint64_t code = w->codes[state];
    const uint64_t placed = placed_in_all(w, code);
    const uint64_t left = group->copies - placed_in(group, code);
    const uint64_t open = w->end_kept - placed;
    const nd_tally *from = &w->states[state];
    const bool can_finish = left >= open;
    mpz_set_ui(w->ways, 1);
    mpz_add(w->finishing, group->beyond, weight);
    mpz_pow_ui(w->finishing, w->finishing, can_finish ? left : 0);
    for (uint64_t c = 0; c <= left && c < open; c++) {
        if (c > 0)
            add_shifted(state_of(w, code + c * group->place), from,
                        gain(w, face, placed, placed + c), w->ways);
        if (can_finish) {
            mpz_pow_ui(w->power, group->beyond, left - c);
            mpz_submul(w->finishing, w->ways, w->power);
        }
        mpz_mul_ui(w->ways, w->ways, left - c);
        mpz_divexact_ui(w->ways, w->ways, c + 1);
        mpz_mul(w->ways, w->ways, weight);
    }
    for (const walker *other = w->groups; can_finish && other < w->groups + w->pool->group_count;
         other++) {
        mpz_pow_ui(w->power, other->beyond,
                   other == group ? 0 : other->copies - placed_in(other, code));
        mpz_mul(w->finishing, w->finishing, w->power);
    }
    if (can_finish)
        add_shifted(&w->result, from, gain(w, face, placed, w->end_kept), w->finishing);
    return ND_MIN(left, open);
}

static size_t next_row(const walk *w, const walker *group)
{
    return w->descending ? group->faces_left - 1 : group->die->length - group->faces_left;
}

/* The group whose next face comes first, or NULL. */
static walker *next_group(const walk *w)
{
    walker *first = NULL;
    for (walker *group = w->groups; group < w->groups + w->pool->group_count; group++)
        if (group->faces_left > 0 &&
            (!first || (group->die->outcomes[next_row(w, group)] >
                        first->die->outcomes[next_row(w, first)]) == w->descending))
            first = group;
    return first;
}

static ndice_status walk_faces(walk *w, nd_progress *progress)
{
    mpz_ptr start = nd_tally_at(w->states, 0);
    if (!start)
        return NDICE_ERROR_MEMORY;
    mpz_set_ui(start, 1);
    for (walker *group = next_group(w); group; group = next_group(w)) {
        const size_t row = next_row(w, group);
        group->faces_left--;
        mpz_sub(group->beyond, group->beyond, group->die->counts[row]);
        /* Dice lead only to later states, so from the last each is read before it is added to. */
        for (size_t state = w->state_count; state-- > 0;) {
            const nd_poly *rows = &w->states[state].rows;
            w->result.failed |= w->states[state].failed;
            if (rows->length == 0 || w->result.failed)
                continue;
            const uint64_t moves =
                place_dice(w, state, group, group->die->outcomes[row], group->die->counts[row]);
            ND_TRY(nd_progress_add(
                progress, (double)(moves * rows->length) *
                              (ND_TALLY_NS + nd_product_ns((double)mpz_size(*rows->counts), 2))));
        }
    }
    return NDICE_OK;
}

ndice_status nd_keep_ranked(nd_poly *out, const nd_pool *pool, nd_progress *progress)
{
    walk w = {.pool = pool, .descending = pool->drop_lowest >= pool->drop_highest};
    w.first_kept = ND_MIN(pool->drop_highest, pool->drop_lowest);
    w.end_kept = w.first_kept + nd_pool_kept(pool);
    w.groups = nd_allocate(pool->group_count, sizeof *w.groups);
    if (!w.groups)
        return NDICE_ERROR_MEMORY;
    uint64_t place = 1;
    for (size_t g = 0; g < pool->group_count; g++) {
        const nd_group *given = &pool->groups[g];
        w.groups[g] = (walker){.die = given->die,
                               .copies = given->copies,
                               .radix = ND_MIN(given->copies + 1, w.end_kept),
                               .place = place,
                               .faces_left = given->die->length};
        place *= w.groups[g].radix;
        mpz_init(w.groups[g].beyond);
        nd_poly_count_between(w.groups[g].beyond, given->die, INT64_MIN, INT64_MAX);
    }
    mpz_inits(w.ways, w.finishing, w.power, NULL);
    const ndice_status status = list_states(&w) ? walk_faces(&w, progress) : NDICE_ERROR_MEMORY;
    for (size_t state = 0; w.states && state < w.state_count; state++)
        nd_tally_release(&w.states[state]);
    for (size_t g = 0; g < pool->group_count; g++)
        mpz_clear(w.groups[g].beyond);
    mpz_clears(w.ways, w.finishing, w.power, NULL);
    free(w.states);
    free(w.codes);
    free(w.groups);
    const ndice_status finished = nd_tally_finish(out, &w.result);
    return status != NDICE_OK ? status : finished;
}

nd_cost nd_keep_ranked_cost(nd_pool_size size)
{
    const double ranks = size.dice - fmax(size.drop_highest, size.drop_lowest);
    const double slots = fmin(size.states, pow(ranks, size.groups));
    double states = 1; /* those with fewer than `ranks` dice placed */
    for (int g = 1; g <= size.groups && states < slots; g++)
        states *= (ranks - 1 + g) / g;
    states = slots < 0x1p63 ? fmin(states, slots) : slots; /* a code must fit in a word */
    const double moves = fmin(ranks / (size.groups + 1) + 1, size.dice / size.groups);
    const double limbs =
        nd_limbs_for(size.result.bits * ranks / size.dice + ranks * log2(size.dice / ranks));
    const double all_limbs = nd_limbs_for(size.result.bits);
    const double row_ns = moves * (ND_TALLY_NS + nd_product_ns(limbs / 2, limbs / 2)) +
                          nd_product_ns(all_limbs, limbs);
    const double rows = size.result.rows * (size.groups > 1 ? 0.8 : 0.5) + 1;
    return (nd_cost){
        size.die.rows * size.groups * states *
            (rows / 3 * row_ns + (moves + size.groups) * nd_product_ns(all_limbs, all_limbs)),
        states * (1500 + rows * ND_TALLY_ROW_BYTES + nd_table_bytes(rows, 64 * limbs)) +
            nd_table_bytes(size.result.rows, size.result.bits) +
            size.result.rows * ND_TALLY_ROW_BYTES};
}
