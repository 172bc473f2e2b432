/* Any pool, however many kinds of dice it has, by conditioning on the least kept value v and the
 * greatest u.
 *
 * With l dice dropped from below, the least kept is v when at most l dice are below v, but not at
 * most l are at or below it. The second event lies within the first, so the ways are a difference
 * of two counts of the form "at most l dice are marked", and the same holds at the top. Clamp every
 * die to v..u: the dropped ones then show v or u, which is taken off. So each count is a product
 * over the dice of their clamped faces, with a state for each number of marked dice at either end.
 *
 * If dice are dropped from one end only, the other needs no threshold. And if fewer are then kept
 * than dropped, it is cheaper to mark the dice on the kept side of v: with k kept, fewer than k are
 * above v, but not fewer than k are at or above it.
 */
#include "poly/keep.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"
#include "poly/tally.h"

/* A die is marked if it lies beyond the value in this direction, or with `marks_ties` on it. */
typedef struct {
    int direction; /* 0 if no die is ever marked */
    int64_t value;
    bool marks_ties;
    size_t states; /* fewer dice than this may be marked */
} threshold;

typedef struct {
    const nd_pool *pool;
    threshold ends[2]; /* at the least kept value, and at the greatest */
    nd_tally *states;  /* by the dice marked at each end */
    nd_tally result;
    nd_progress *progress;
} conditioning;

enum {
    MARKINGS = 4, /* of one die: at neither end, at the first, at the second, at both */
    LEAST_RUN = 4 /* that repays a sliding window */
};

static threshold threshold_for(uint64_t dropped, uint64_t dropped_opposite, uint64_t kept,
                               int outward)
{
    if (dropped == 0)
        return (threshold){0, outward * INT64_MAX, false, 1};
    return dropped_opposite == 0 && kept <= dropped ? (threshold){-outward, 0, false, kept}
                                                    : (threshold){outward, 0, false, dropped + 1};
}

static size_t is_marked(const threshold *end, int64_t face)
{
    const int order = ND_COMPARE(face, end->value);
    return end->direction != 0 && (order == end->direction || (order == 0 && end->marks_ties));
}

static int64_t score_of(const nd_pool *pool, int64_t face)
{
    return pool->counts_matches ? face >= pool->match_low && face <= pool->match_high : face;
}

/* Sums are formed modulo 2^64, since the dropped dice are taken off only at the end. */
static int64_t wrapping_sum(int64_t a, uint64_t b)
{
    return (int64_t)((uint64_t)a + b);
}

/* Whether its rows are many consecutive outcomes, in order and of one weight. */
static bool is_level_run(const nd_poly *faces)
{
    bool is_level = faces->length >= LEAST_RUN;
    for (size_t j = 1; is_level && j < faces->length; j++)
        is_level = faces->outcomes[j] == faces->outcomes[j - 1] + 1 &&
                   mpz_cmp(faces->counts[j], faces->counts[0]) == 0;
    return is_level;
}

/* The product with such a run, by a sliding window over the `span` outcomes from `lowest` on. */
static ndice_status add_windows(nd_tally *out, const nd_poly *a, int64_t lowest, size_t span,
                                const nd_poly *run, nd_progress *progress)
{
    mpz_srcptr *counts = (mpz_srcptr *)nd_allocate(span + run->length, sizeof(mpz_srcptr));
    if (!counts)
        return NDICE_ERROR_MEMORY;
    for (size_t i = 0; i < a->length; i++)
        counts[nd_distance(lowest, a->outcomes[i])] = a->counts[i];
    mpz_t window;
    mpz_init(window);
    for (size_t k = 0; k + 1 < span + run->length; k++) {
        if (counts[k])
            mpz_add(window, window, counts[k]);
        if (k >= run->length && counts[k - run->length])
            mpz_sub(window, window, counts[k - run->length]);
        if (mpz_sgn(window) != 0)
            nd_tally_add_product(out, wrapping_sum(lowest, (uint64_t)run->outcomes[0] + k), window,
                                 run->counts[0]);
    }
    mpz_clear(window);
    free((void *)counts);
    const double row_ns = 2 * (ND_TALLY_NS + nd_product_ns((double)mpz_size(a->counts[0]),
                                                           (double)mpz_size(run->counts[0])));
    ND_TRY(nd_progress_add(progress, (double)(span + run->length) * row_ns));
    return out->failed ? NDICE_ERROR_MEMORY : NDICE_OK;
}

static ndice_status add_product(nd_tally *out, const nd_poly *a, const nd_poly *b,
                                nd_progress *progress)
{
    if (a->length >= LEAST_RUN && is_level_run(b)) {
        int64_t lowest = INT64_MAX;
        int64_t highest = INT64_MIN;
        for (size_t i = 0; i < a->length; i++) {
            lowest = ND_MIN(lowest, a->outcomes[i]);
            highest = ND_MAX(highest, a->outcomes[i]);
        }
        if (nd_distance(lowest, highest) < 2 * a->length)
            return add_windows(out, a, lowest, nd_distance(lowest, highest) + 1, b, progress);
    }
    for (size_t j = 0; a->length > 0 && j < b->length; j++) {
        for (size_t i = 0; i < a->length; i++)
            nd_tally_add_product(out, wrapping_sum(a->outcomes[i], (uint64_t)b->outcomes[j]),
                                 a->counts[i], b->counts[j]);
        const double pair_ns = ND_TALLY_NS + nd_product_ns((double)mpz_size(a->counts[0]),
                                                           (double)mpz_size(b->counts[j]));
        ND_TRY(nd_progress_add(progress, (double)a->length * pair_ns));
    }
    return out->failed ? NDICE_ERROR_MEMORY : NDICE_OK;
}

/* Marks only lead to later states, so from the last each is read before it is replaced. */
static ndice_status add_die(conditioning *c, const nd_tally faces[MARKINGS])
{
    const size_t width = c->ends[0].states;
    for (size_t state = width * c->ends[1].states; state-- > 0;) {
        nd_tally next = {0};
        ndice_status status = NDICE_OK;
        for (size_t marks = 0; status == NDICE_OK && marks < MARKINGS; marks++)
            if (state % width >= marks % 2 && state / width >= marks / 2)
                status = add_product(&next, &c->states[state - marks % 2 - marks / 2 * width].rows,
                                     &faces[marks].rows, c->progress);
        nd_tally_release(&c->states[state]);
        c->states[state] = next;
        ND_TRY(status);
    }
    return NDICE_OK;
}

static ndice_status add_group(conditioning *c, const nd_group *group)
{
    nd_tally faces[MARKINGS] = {0};
    ndice_status status = nd_progress_add(c->progress, (double)group->die->length * ND_TALLY_NS);
    for (size_t row = 0; status == NDICE_OK && row < group->die->length; row++) {
        const int64_t face = group->die->outcomes[row];
        const int64_t clamped = ND_MIN(ND_MAX(face, c->ends[0].value), c->ends[1].value);
        mpz_ptr weight =
            nd_tally_at(&faces[is_marked(&c->ends[0], face) + 2 * is_marked(&c->ends[1], face)],
                        score_of(c->pool, clamped));
        if (weight)
            mpz_add(weight, weight, group->die->counts[row]);
        else
            status = NDICE_ERROR_MEMORY;
    }
    for (uint64_t copy = 0; status == NDICE_OK && copy < group->copies; copy++)
        status = add_die(c, faces);
    for (size_t marks = 0; marks < MARKINGS; marks++)
        nd_tally_release(&faces[marks]);
    return status;
}

/* One count of the difference, at the present thresholds. */
static ndice_status add_count(conditioning *c)
{
    const nd_pool *pool = c->pool;
    const uint64_t dropped = pool->drop_lowest * (uint64_t)score_of(pool, c->ends[0].value) +
                             pool->drop_highest * (uint64_t)score_of(pool, c->ends[1].value);
    mpz_ptr start = nd_tally_at(c->states, wrapping_sum(0, -dropped));
    if (!start)
        return NDICE_ERROR_MEMORY;
    mpz_set_si(start, c->ends[0].marks_ties == c->ends[1].marks_ties ? 1 : -1);
    for (size_t g = 0; g < pool->group_count; g++)
        ND_TRY(add_group(c, &pool->groups[g]));
    for (size_t state = 0; state < c->ends[0].states * c->ends[1].states; state++) {
        const nd_poly *rows = &c->states[state].rows;
        for (size_t row = 0; row < rows->length; row++) {
            mpz_ptr count = nd_tally_at(&c->result, rows->outcomes[row]);
            if (count)
                mpz_add(count, count, rows->counts[row]);
        }
        nd_tally_release(&c->states[state]);
    }
    return NDICE_OK;
}

/* The least face of any die above this, or INT64_MAX. */
static int64_t next_face(const nd_pool *pool, int64_t face)
{
    int64_t next = INT64_MAX;
    for (size_t g = 0; g < pool->group_count; g++) {
        const nd_poly *die = pool->groups[g].die;
        const size_t row = nd_poly_find(die, face + 1);
        next = row < die->length ? ND_MIN(next, die->outcomes[row]) : next;
    }
    return next;
}

/* Each value from `least` up for this end, and within it the next end's. */
static ndice_status add_thresholds(conditioning *c, size_t index, int64_t least)
{
    if (index == ND_LENGTH(c->ends))
        return add_count(c);
    threshold *end = &c->ends[index];
    if (end->direction == 0)
        return add_thresholds(c, index + 1, least);
    for (end->value = next_face(c->pool, least - 1); end->value < INT64_MAX;
         end->value = next_face(c->pool, end->value)) {
        for (int ties = 0; ties <= 1; ties++) {
            end->marks_ties = ties != 0;
            ND_TRY(add_thresholds(c, index + 1, end->value));
        }
    }
    return NDICE_OK;
}

ndice_status nd_keep_threshold(nd_poly *out, const nd_pool *pool, nd_progress *progress)
{
    const uint64_t kept = nd_pool_kept(pool);
    conditioning c = {pool,
                      {threshold_for(pool->drop_lowest, pool->drop_highest, kept, -1),
                       threshold_for(pool->drop_highest, pool->drop_lowest, kept, 1)},
                      .progress = progress};
    const size_t states = c.ends[0].states * c.ends[1].states;
    c.states = nd_allocate(states, sizeof *c.states);
    const ndice_status status =
        c.states ? add_thresholds(&c, 0, -NDICE_MAX_OUTCOME) : NDICE_ERROR_MEMORY;
    for (size_t state = 0; c.states && state < states; state++)
        nd_tally_release(&c.states[state]);
    free(c.states);
    const ndice_status finished = nd_tally_finish(out, &c.result);
    return status != NDICE_OK ? status : finished;
}

nd_cost nd_keep_threshold_cost(nd_pool_size size)
{
    const double kept = size.dice - size.drop_highest - size.drop_lowest;
    const double faces = size.die.rows;
    const bool has_two_ends = size.drop_highest > 0 && size.drop_lowest > 0;
    const double states = has_two_ends ? (size.drop_highest + 1) * (size.drop_lowest + 1)
                                       : fmin(kept, size.dice - kept + 1);
    const double counts = has_two_ends ? 2 * faces * (faces + 1) : 2 * faces;
    /* With two ends the clamp leaves a third of a die on average, and with one a half. */
    const double share = has_two_ends ? 1.0 / 3 : 1.0 / 2;
    const double rows = size.result.rows + 1;
    const double scores = size.counts_matches ? 3 : share * faces + 2;
    const double pair_ns = ND_TALLY_NS + nd_product_ns(nd_limbs_for(size.result.bits / 2),
                                                       nd_limbs_for(size.die.bits));
    const double state_ns = ND_VISIT_NS + (share * rows / 2 + 1) * (scores * pair_ns + ND_ROW_NS);
    return (nd_cost){counts * (size.dice * states * state_ns + size.groups * faces * ND_ROW_NS),
                     (states + 2 + MARKINGS) * (1500 + (rows + faces) * ND_TALLY_ROW_BYTES +
                                                nd_table_bytes(rows + faces, size.result.bits))};
}
