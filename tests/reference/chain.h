/* A small Markov chain, as a dense matrix of fractions. Play starts in state 0, which no move leads
 * to, and ends in a state with no moves. */
#ifndef TESTS_REFERENCE_CHAIN_H
#define TESTS_REFERENCE_CHAIN_H

#include "reference/table.h"

enum {
    CHAIN_MOST_STATES = 32
};

typedef struct {
    size_t size;
    int64_t states[CHAIN_MOST_STATES];
    reference_table moves[CHAIN_MOST_STATES]; /* over the numbers of the states */
} chain;

/* Gives state `from` these moves, and adds the states that are new. False if they are too many. */
bool chain_set_moves(chain *play, size_t from, const reference_table *next);
void chain_clear(chain *play);

/* The state in which play ends. The table is empty if it may never end. */
reference_table chain_endings(const chain *play);

/* The number of moves after the first, with `stand_in` for every number above `cut`. */
reference_table chain_lengths(const chain *play, int64_t cut, int64_t stand_in);

#endif
