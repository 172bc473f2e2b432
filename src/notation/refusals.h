/* Text that dice rollers read in different ways. It is refused, with the readings and a rewrite of
 * the operand that began at `start`. Positions are in the folded text, and `at` is the error's. */
#ifndef ND_NOTATION_REFUSALS_H
#define ND_NOTATION_REFUSALS_H

#include "notation/operand.h"

/* These give NDICE_OK if there is nothing to refuse. */

/* The token after an operand: d6/2, d6x10, 3k6, a&&b, and 1,000 even where a comma may stand. */
ndice_status nd_refuse_operator(nd_lexer *lexer, size_t start, nd_form form);

/* 1,500d6, where no comma may stand. */
ndice_status nd_refuse_thousands(nd_lexer *lexer, size_t start);

/* d20>15 and 10d10>=8, once the right side has been read. */
ndice_status nd_refuse_comparison(nd_lexer *lexer, const nd_operand *left, size_t at,
                                  nd_relation relation, const nd_operand *right);

/* explode(given(...),2), for the die of a reroll or an explosion at `offset` in the typed text. */
ndice_status nd_refuse_given_again(const nd_node *die, nd_parser *p, uint32_t offset);

/* These always fail. */

/* 2d6ro<2 */
ndice_status nd_refuse_strict(nd_lexer *lexer, size_t start, size_t at, nd_condition strict);

/* 2d6ro<(t), after the bracket that opened at `bracket`. */
ndice_status nd_refuse_strict_bracket(nd_lexer *lexer, size_t start, size_t at, size_t bracket);

/* d6r1 */
ndice_status nd_refuse_reroll(nd_lexer *lexer, size_t start, size_t at, nd_condition condition);

/* d6!=3, at the "!=". */
ndice_status nd_refuse_unequal(nd_lexer *lexer, size_t start, int64_t number);

/* 2d(d6), after the bracket that opened `at`. */
ndice_status nd_refuse_rolled_sides(nd_parser *p, size_t start, size_t at);

/* With a tree as the rewrite. */
ndice_status nd_refuse_for_tree(nd_lexer *lexer, size_t at, const char *readings,
                                const nd_node *rewrite);

#endif
