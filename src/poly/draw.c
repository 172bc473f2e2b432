/* A deck of consecutive cards gives a Gaussian binomial. Any other has its table from its hands,
 * and one event from the hands of its two halves, which are far smaller. */
#include "poly/draw.h"

#include <stdlib.h>

static bool is_consecutive(const nd_draw *draw)
{
    return draw->deck.run_count == 1 && mpz_cmp_ui(draw->deck.runs[0].weight, 1) == 0;
}

static ndice_status gaussian(nd_poly *out, const nd_draw *draw, int64_t last, nd_progress *progress)
{
    return nd_gaussian_binomial(out, draw->drawn, draw->cards - draw->drawn, (uint64_t)last,
                                progress);
}

static nd_cost gaussian_cost(const nd_draw *draw, double last)
{
    return nd_gaussian_binomial_cost((double)draw->drawn, (double)(draw->cards - draw->drawn),
                                     last);
}

ndice_status nd_draw_table(nd_poly *out, const nd_draw *draw, nd_progress *progress)
{
    if (is_consecutive(draw)) {
        ND_TRY(gaussian(out, draw, (int64_t)(draw->span / 2), progress));
        ND_TRY(nd_poly_mirror(out, (uint64_t)draw->span));
    } else {
        ND_TRY(nd_hands(out, &draw->deck, draw->drawn, draw->drawn, progress));
    }
    nd_poly_place(out, (int64_t)draw->least, draw->stride);
    return NDICE_OK;
}

nd_cost nd_draw_table_cost(const nd_draw *draw)
{
    if (draw->deck.run_count == 0)
        return (nd_cost){0, 0};
    if (!is_consecutive(draw))
        return nd_hands_cost(nd_hands_extent_of(&draw->deck, draw->drawn, draw->drawn));
    const nd_cost half = gaussian_cost(draw, (double)draw->span / 2);
    return (nd_cost){half.nanoseconds, half.bytes + 2 * ND_ROW_BYTES * (double)draw->span};
}

/* ---- One event of consecutive cards ---- */

/* The ways for k <= x are those for k <= this, or else all but those. */
static int64_t nearer_end(const nd_draw *draw, int64_t x)
{
    return ND_MIN(x, (int64_t)draw->span - 1 - x);
}

static int64_t rows_needed(const nd_draw *draw, int64_t first, int64_t last)
{
    return ND_MAX(ND_MAX(nearer_end(draw, first - 1), nearer_end(draw, last)), 0);
}

static void count_at_most(mpz_t count, const nd_poly *rows, const nd_draw *draw, int64_t x,
                          const mpz_t total)
{
    nd_poly_count_between(count, rows, 0, nearer_end(draw, x));
    if (nearer_end(draw, x) != x)
        mpz_sub(count, total, count);
}

static ndice_status count_consecutive(mpz_t count, const nd_draw *draw, int64_t first, int64_t last,
                                      const mpz_t total, nd_progress *progress)
{
    nd_poly rows = {0};
    const ndice_status status = gaussian(&rows, draw, rows_needed(draw, first, last), progress);
    mpz_t below;
    mpz_init(below);
    count_at_most(below, &rows, draw, first - 1, total);
    count_at_most(count, &rows, draw, last, total);
    mpz_sub(count, count, below);
    mpz_clear(below);
    nd_poly_release(&rows);
    return status;
}

/* ---- One event of any deck ---- */

/* Half h gives fewest[h]..most[h] of the cards drawn. */
typedef struct {
    nd_die decks[2];
    uint64_t fewest[2];
    uint64_t most[2];
} halves;

static bool split(halves *out, const nd_draw *draw)
{
    *out = (halves){0};
    const bool has_memory = nd_deck_split(out->decks, &draw->deck);
    for (size_t h = 0; h < 2; h++) {
        out->most[h] = ND_MIN(draw->drawn, nd_deck_cards(&out->decks[h]));
        out->fewest[!h] = draw->drawn - out->most[h];
    }
    return has_memory;
}

static void release_halves(halves *parts)
{
    nd_die_release(&parts->decks[0]);
    nd_die_release(&parts->decks[1]);
}

/* Adds the ways for a + b to lie in first..last. As a falls, the window of b rises. */
static void add_pairs(mpz_t count, const nd_poly *a, const nd_poly *b, int64_t first, int64_t last)
{
    mpz_t window;
    mpz_init(window);
    size_t start = 0;
    size_t end = 0;
    for (size_t row = a->length; row-- > 0;) {
        for (; end < b->length && a->outcomes[row] + b->outcomes[end] <= last; end++)
            mpz_add(window, window, b->counts[end]);
        for (; start < end && a->outcomes[row] + b->outcomes[start] < first; start++)
            mpz_sub(window, window, b->counts[start]);
        mpz_addmul(count, a->counts[row], window);
    }
    mpz_clear(window);
}

static double pair_ns(double limbs)
{
    return ND_ROW_NS + nd_product_ns(limbs, limbs);
}

static ndice_status join_halves(mpz_t count, nd_poly *lower, nd_poly *upper, const halves *parts,
                                const nd_draw *draw, const int64_t event[2], nd_progress *progress)
{
    ND_TRY(nd_hands(lower, &parts->decks[0], parts->fewest[0], parts->most[0], progress));
    ND_TRY(nd_hands(upper, &parts->decks[1], parts->fewest[1], parts->most[1], progress));
    const nd_int128 least = nd_deck_extreme(&draw->deck, draw->drawn, false);
    mpz_set_ui(count, 0);
    for (uint64_t size = parts->fewest[0]; size <= parts->most[0]; size++) {
        const uint64_t rest = draw->drawn - size;
        const int64_t shift = (int64_t)(nd_deck_extreme(&parts->decks[0], size, false) +
                                        nd_deck_extreme(&parts->decks[1], rest, false) - least);
        const nd_poly *a = &lower[size - parts->fewest[0]];
        const nd_poly *b = &upper[rest - parts->fewest[1]];
        add_pairs(count, a, b, event[0] - shift, event[1] - shift);
        ND_TRY(nd_progress_add(progress, (double)(a->length + b->length) *
                                             pair_ns((double)mpz_size(count) / 2 + 1)));
    }
    return NDICE_OK;
}

ndice_status nd_draw_count(mpz_t count, const nd_draw *draw, int64_t first, int64_t last,
                           const mpz_t total, nd_progress *progress)
{
    if (is_consecutive(draw))
        return count_consecutive(count, draw, first, last, total, progress);
    halves parts;
    const bool has_memory = split(&parts, draw);
    const size_t sizes = parts.most[0] - parts.fewest[0] + 1;
    nd_poly *tables = has_memory ? calloc(2 * sizes, sizeof *tables) : NULL;
    const ndice_status status = tables ? join_halves(count, tables, tables + sizes, &parts, draw,
                                                     (const int64_t[]){first, last}, progress)
                                       : NDICE_ERROR_MEMORY;
    for (size_t i = 0; tables && i < 2 * sizes; i++)
        nd_poly_release(&tables[i]);
    free(tables);
    release_halves(&parts);
    return status;
}

nd_cost nd_draw_count_cost(const nd_draw *draw, int64_t first, int64_t last)
{
    if (is_consecutive(draw))
        return gaussian_cost(draw, (double)rows_needed(draw, first, last));
    halves parts;
    nd_cost cost = split(&parts, draw) ? (nd_cost){0, 0} : ND_IMPOSSIBLE;
    for (size_t h = 0; h < 2 && nd_is_possible(cost); h++) {
        const nd_hands_extent hands =
            nd_hands_extent_of(&parts.decks[h], parts.fewest[h], parts.most[h]);
        const nd_cost finding = nd_hands_cost(hands);
        const double sizes = (double)(parts.most[h] - parts.fewest[h] + 1);
        const double pairing =
            sizes * nd_hands_rows(hands) * pair_ns(nd_limbs_for(nd_hands_bits(hands)));
        cost.nanoseconds += finding.nanoseconds + fmin(pairing, finding.nanoseconds);
        cost.bytes += finding.bytes + sizes * sizeof(nd_poly);
    }
    release_halves(&parts);
    return cost;
}
