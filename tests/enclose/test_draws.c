/* A draw's tables, counts and bounds, against a table that takes the cards one at a time. */
#include <stdlib.h>

#include "enclose/draw.h"
#include "poly/draw.h"
#include "poly/sliding_window.h"
#include "support/harness.h"

typedef struct {
    nd_draw draw;
    mpz_t *cells; /* by the size of the hand, and then by its sum */
    size_t sums;
    mpz_t *counts; /* by k */
    mpz_t total;
} sample;

static void add_card(sample *self, size_t face)
{
    for (size_t size = self->draw.drawn; size > 0; size--)
        for (size_t sum = face; sum < self->sums; sum++)
            mpz_add(self->cells[size * self->sums + sum], self->cells[size * self->sums + sum],
                    self->cells[(size - 1) * self->sums + sum - face]);
}

static void tabulate(sample *self)
{
    const nd_die *deck = &self->draw.deck;
    const size_t drawn = self->draw.drawn;
    self->sums = drawn * (size_t)nd_die_highest(deck) + 1;
    self->cells = nd_cells_new((drawn + 1) * self->sums);
    ck_assert_ptr_nonnull(self->cells);
    mpz_set_ui(self->cells[0], 1);
    for (const nd_run *run = deck->runs; run < deck->runs + deck->run_count; run++)
        for (int64_t face = run->first; face <= run->last; face++)
            for (uint64_t copy = 0; copy < mpz_get_ui(run->weight); copy++)
                add_card(self, (size_t)face);
    self->counts = self->cells + drawn * self->sums;
    while (mpz_sgn(self->counts[0]) == 0)
        self->counts++;
    mpz_init(self->total);
    mpz_bin_uiui(self->total, self->draw.cards, drawn);
}

/* One run of cards, or a few with gaps between them. */
static void start_sample(sample *self, int64_t faces, int64_t copies)
{
    nd_die deck = {0};
    mpz_t weight;
    mpz_init(weight);
    const int64_t runs = random_between(1, 4);
    for (int64_t run = 0, first = -9; run < runs; run++) {
        const int64_t last = first + random_between(runs == 1, faces / runs);
        mpz_set_si(weight, random_between(1, copies));
        ck_assert(nd_die_add(&deck, first, last, weight));
        first = last + random_between(1, 6);
    }
    ck_assert(nd_die_settle(&deck));
    const int64_t drawn = random_between(1, (int64_t)nd_deck_cards(&deck) - 1);
    ck_assert(nd_draw_init(&self->draw, &deck, (uint64_t)drawn));
    nd_die_release(&deck);
    mpz_clear(weight);
    tabulate(self);
}

static void end_sample(sample *self)
{
    nd_cells_free(self->cells, (self->draw.drawn + 1) * self->sums);
    nd_die_release(&self->draw.deck);
    mpz_clear(self->total);
}

/* A tail, one outcome or any window. */
static void pick_event(mpz_t ways, int64_t event[2], const sample *self)
{
    const int64_t span = (int64_t)self->draw.span;
    const int64_t k = random_between(0, span);
    const int64_t other = (const int64_t[]){0, span, k, random_between(0, span)}[random_bits() % 4];
    event[0] = ND_MIN(k, other);
    event[1] = ND_MAX(k, other);
    mpz_set_ui(ways, 0);
    for (int64_t i = event[0]; i <= event[1]; i++)
        mpz_add(ways, ways, self->counts[i]);
}

START_TEST(tables_and_events_match_card_by_card)
{
    mpz_t expected, got;
    mpz_inits(expected, got, NULL);
    for (int trial = 0; trial < trials(60); trial++) {
        sample self;
        start_sample(&self, trial % 2 ? 70 : 4, trial % 2 ? 1 : 30);
        int64_t event[2];
        pick_event(expected, event, &self);
        ASSERT_OK(
            nd_draw_count(got, &self.draw, event[0], event[1], self.total, &(nd_progress){0}));
        ck_assert(mpz_cmp(got, expected) == 0);
        nd_poly table = {0};
        self.draw.least = 0;
        self.draw.stride = 1;
        ASSERT_OK(nd_draw_table(&table, &self.draw, &(nd_progress){0}));
        mpz_set_ui(got, 0);
        for (size_t row = 0; row < table.length; row++) {
            ck_assert(mpz_cmp(table.counts[row], self.counts[table.outcomes[row]]) == 0);
            mpz_add(got, got, table.counts[row]);
        }
        ck_assert(mpz_cmp(got, self.total) == 0);
        nd_poly_release(&table);
        end_sample(&self);
    }
    mpz_clears(expected, got, NULL);
}
END_TEST

/* Whether the bounds are within 2^-bits of each other. */
static bool assert_enclosed(const nd_coins *coins, const mpz_t ways, const mpz_t total, size_t bits)
{
    nd_interval bounds;
    nd_interval_init(&bounds);
    ASSERT_OK(nd_enclose_draw(&bounds, coins, total, &(nd_progress){0}));
    ck_assert_int_le(bounds.exponent, 0);
    mpz_t scaled;
    mpz_init(scaled);
    mpz_mul_2exp(scaled, ways, (mp_bitcnt_t)-bounds.exponent);
    mpz_mul(bounds.low, bounds.low, total);
    mpz_mul(bounds.high, bounds.high, total);
    ck_assert(mpz_cmp(bounds.low, scaled) <= 0 && mpz_cmp(scaled, bounds.high) <= 0);
    mpz_sub(bounds.high, bounds.high, bounds.low);
    mpz_mul_2exp(bounds.high, bounds.high, bits);
    const bool is_tight = mpz_cmp(bounds.high, scaled) < 0;
    mpz_clear(scaled);
    nd_interval_clear(&bounds);
    return is_tight;
}

/* Few bits make the core and the skipping matter. The first trial is in balls. */
START_TEST(bounds_hold_the_chance_and_are_tight)
{
    mpz_t ways;
    mpz_init(ways);
    int tight = 0;
    for (int trial = 0; trial < trials(12); trial++) {
        sample self;
        start_sample(&self, trial % 2 ? 60 : 1, trial == 0 ? 3 : trial % 2 ? 2 : 80);
        int64_t event[2];
        pick_event(ways, event, &self);
        const size_t precision = trial == 0 ? 150 : (size_t)random_between(7, 30);
        nd_coins coins;
        if (nd_coins_init(&coins, &self.draw, event[0], event[1], precision) == NDICE_OK)
            tight += assert_enclosed(&coins, ways, self.total, precision - 4);
        free(coins.variances);
        end_sample(&self);
    }
    ck_assert_int_gt(tight, trials(12) / 3);
    mpz_clear(ways);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, tables_and_events_match_card_by_card);
    tcase_add_test(tests, bounds_hold_the_chance_and_are_tight);
}
