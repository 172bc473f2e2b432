/* What people bring from other dice rollers and libraries, and how it is written here. Each gives
 * NDICE_OK if it does not recognise the token at hand. */
#ifndef ND_NOTATION_HABITS_H
#define ND_NOTATION_HABITS_H

#include "notation/operand.h"

/* Where an operand should begin: {2,d4}kh1, and !x. */
ndice_status nd_refuse_opening(nd_lexer *lexer);

/* A name that is not in scope: floor(8d6/2), Binomial(9,0.5), and a "not" that lacks brackets. */
ndice_status nd_refuse_foreign_word(nd_lexer *lexer);

/* w%3, just after the '%'. Positions are in the folded text. */
ndice_status nd_refuse_percent_die(nd_lexer *lexer, size_t letter_at);

/* After dice or a name, and their modifiers: 3d6cs>=3f1, 8d6min2, 8d4kh4!, d6!p and 3d6e6. Any
 * count began at `count_at`, in the folded text. */
ndice_status nd_refuse_foreign_modifier(const nd_operand *dice, nd_parser *p, size_t count_at);

#endif
