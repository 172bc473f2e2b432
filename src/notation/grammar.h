/* Recursive descent, one function for each rule:
 *
 *   expression = sum [ relation sum ]
 *   sum        = product { ("+" | "-") product }
 *   product    = unary { ("*" | "//") unary }
 *   unary      = { "-" } primary
 *   primary    = integer | name | "(" expression ")" | call | pool modifiers
 *   pool       = [ integer | "(" expression ")" ] ("d" | "w") die
 *              | "pool(" expression "," expression ")" | "[" expression { "," expression } "]"
 *   die        = integer | "%" | "f" | "{" faces "}" | "(" expression ")"
 *   modifiers  = [ ("ro" | "rr") condition ] [ ("!" | "!!") [ condition ] ]
 *                { ("kh" | "kl" | "dh" | "dl") [ integer ] } [ "cs" condition ]
 *
 * Only brackets recurse. They nest at most NDICE_MAX_NESTING deep, and so do all operations other
 * than sums and subtractions, of which a bracket adds one each. So a tree has under 3 * (that + 2)
 * levels. */
#ifndef ND_NOTATION_GRAMMAR_H
#define ND_NOTATION_GRAMMAR_H

#include "notation/operand.h"

ndice_status nd_parse_expression(nd_operand *out, nd_parser *p);
ndice_status nd_parse_bracket(nd_operand *out, nd_parser *p);

/* An expression that may hold no dice. `what` names it in an error, as in "a face". */
ndice_status nd_parse_fixed(nd_operand *out, nd_parser *p, const char *what);

/* From the letter of the die. On entry, `dice` is their number if that was in brackets, and
 * otherwise has no node. */
ndice_status nd_parse_dice(nd_operand *dice, nd_parser *p, int64_t count, uint32_t offset);
ndice_status nd_parse_list(nd_operand *out, nd_parser *p, uint32_t offset);

/* The arguments of binom. */
ndice_status nd_parse_trials(nd_operand *out, nd_parser *p, uint32_t offset);

/* Turns ND_NODE_DICE into copies of one die. */
ndice_status nd_separate_dice(nd_operand *dice, nd_parser *p);

/* Applies the modifiers that follow bare dice. After anything else, a modifier is an error. */
ndice_status nd_parse_modifiers(nd_operand *value, nd_parser *p);

bool nd_sees_function(const nd_lexer *lexer);
ndice_status nd_parse_call(nd_operand *out, nd_parser *p, uint32_t offset);

#endif
