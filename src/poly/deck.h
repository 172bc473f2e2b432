/* Cards drawn without replacement. A deck is a settled die whose weights are the copies of each
 * card, and which has at most 2^62 cards. */
#ifndef ND_POLY_DECK_H
#define ND_POLY_DECK_H

#include "base/integers.h"
#include "poly/die.h"

uint64_t nd_deck_cards(const nd_die *deck);

/* The sum of so many of the lowest cards, or of the highest. Time O(runs). */
nd_int128 nd_deck_extreme(const nd_die *deck, uint64_t cards, bool highest);

static inline nd_int128 nd_deck_span(const nd_die *deck, uint64_t cards)
{
    return nd_deck_extreme(deck, cards, true) - nd_deck_extreme(deck, cards, false);
}

/* Gives two dice with no faces the lower and the upper half of a deck's faces. False if memory ran
 * out. */
bool nd_deck_split(nd_die halves[2], const nd_die *deck);

/* The sum of a draw in normal form: least + stride * k, where k is how far the sum of `drawn` cards
 * of `deck` lies above its own least. To draw n cards is to leave the others, so `drawn` is at most
 * half of the cards. */
typedef struct {
    nd_die deck; /* from 0, with no common gap; it has no faces if the sum is a constant */
    uint64_t cards;
    uint64_t drawn;
    nd_int128 least;
    uint64_t stride;
    nd_int128 span; /* the greatest k */
} nd_draw;

/* For drawn <= cards. The deck is left empty if the sums span 2^63 or more. False if memory ran
 * out. `deck` must be released even then. */
bool nd_draw_init(nd_draw *draw, const nd_die *deck, uint64_t drawn);

/* What an estimate knows of the hands of fewest..most cards. Each figure is an upper bound. */
typedef struct {
    double cards;
    double faces;
    double most;
    double span;    /* of the sums of any one size of hand */
    bool is_single; /* fewest = most */
} nd_hands_extent;

nd_hands_extent nd_hands_extent_of(const nd_die *deck, uint64_t fewest, uint64_t most);

/* At least log2 of the number of hands of any one size. */
double nd_hands_bits(nd_hands_extent hands);

/* At least the number of different sums of any one size of hand. */
double nd_hands_rows(nd_hands_extent hands);

#endif
