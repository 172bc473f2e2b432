/* The ends of a draw, its normal form, and the sizes of its tables. */
#include "poly/deck.h"

#include <math.h>

#include "poly/sum.h"

static uint64_t faces_in(const nd_run *run)
{
    return nd_distance(run->first, run->last) + 1;
}

uint64_t nd_deck_cards(const nd_die *deck)
{
    uint64_t cards = 0;
    for (size_t i = 0; i < deck->run_count; i++)
        cards += faces_in(&deck->runs[i]) * mpz_get_ui(deck->runs[i].weight);
    return cards;
}

nd_int128 nd_deck_extreme(const nd_die *deck, uint64_t cards, bool highest)
{
    nd_int128 sum = 0;
    for (size_t i = 0; cards > 0; i++) {
        const nd_run *run = &deck->runs[highest ? deck->run_count - 1 - i : i];
        const uint64_t copies = mpz_limbs_read(run->weight)[0];
        const uint64_t taken = ND_MIN(cards, faces_in(run) * copies);
        const nd_int128 whole = taken / copies;
        const nd_int128 inward = whole * (whole - 1) / 2 * copies + whole * (taken % copies);
        sum += highest ? (nd_int128)taken * run->last - inward
                       : (nd_int128)taken * run->first + inward;
        cards -= taken;
    }
    return sum;
}

bool nd_deck_split(nd_die halves[2], const nd_die *deck)
{
    uint64_t left = nd_die_face_count(deck) / 2;
    for (const nd_run *run = deck->runs; run < deck->runs + deck->run_count; run++) {
        const uint64_t lower = ND_MIN(left, faces_in(run));
        const int64_t last = run->first + ((int64_t)lower - 1);
        if ((lower > 0 && !nd_die_add(&halves[0], run->first, last, run->weight)) ||
            (last < run->last && !nd_die_add(&halves[1], last + 1, run->last, run->weight)))
            return false;
        left -= lower;
    }
    return true;
}

bool nd_draw_init(nd_draw *draw, const nd_die *deck, uint64_t drawn)
{
    const uint64_t cards = nd_deck_cards(deck);
    const uint64_t stride = ND_MAX(nd_die_spacing(deck), 1);
    const nd_int128 span = nd_deck_span(deck, drawn);
    *draw = (nd_draw){.cards = cards,
                      .drawn = ND_MIN(drawn, cards - drawn),
                      .least = nd_deck_extreme(deck, drawn, false),
                      .stride = stride,
                      .span = span / stride};
    if (span == 0 || span > INT64_MAX)
        return true;
    const bool leaves = draw->drawn < drawn;
    for (const nd_run *run = deck->runs; run < deck->runs + deck->run_count; run++) {
        const uint64_t distance = leaves ? nd_distance(run->last, nd_die_highest(deck))
                                         : nd_distance(nd_die_lowest(deck), run->first);
        const int64_t first = (int64_t)(distance / stride);
        if (!nd_die_add(&draw->deck, first, first + (run->last - run->first), run->weight))
            return false;
    }
    return nd_die_settle(&draw->deck);
}

/* Both the span and the number of hands are greatest for half of the cards. */
nd_hands_extent nd_hands_extent_of(const nd_die *deck, uint64_t fewest, uint64_t most)
{
    const uint64_t cards = nd_deck_cards(deck);
    return (nd_hands_extent){.cards = (double)cards,
                             .faces = (double)nd_die_face_count(deck),
                             .most = (double)most,
                             .span = (double)nd_deck_span(deck, ND_MIN(most, cards / 2)),
                             .is_single = fewest == most};
}

double nd_hands_bits(nd_hands_extent hands)
{
    const double size = fmin(hands.most, ceil(hands.cards / 2));
    return nd_log2_choose(hands.cards - size, size);
}

double nd_hands_rows(nd_hands_extent hands)
{
    const double multisets = exp2(nd_log2_choose(hands.most, hands.faces - 1));
    return ceil(fmin(hands.span + 1, fmin(multisets, exp2(nd_hands_bits(hands)))));
}
