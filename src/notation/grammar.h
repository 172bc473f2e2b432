/* Recursive descent, one function for each rule:
 *
 *   expression = both { "or" both }
 *   both       = negation { "and" negation }
 *   negation   = { "not" } sum [ relation sum ]
 *   sum        = product { ("+" | "-") product }
 *   product    = unary { ("*" | "//" | "%") unary }
 *   unary      = { "-" } primary
 *   primary    = whole | "(" expression { "," expression } ")" | call | pool modifiers
 *              | name looks | name "[" expression "]"
 *   pool       = [ whole | "(" expression ")" ] ("d" | "w") die
 *              | ("pool(" | "draw(") expression "," expression ")"
 *              | "[" expression { "," expression } "]"
 *   die        = integer | "%" | "f" | "{" faces "}" | "(" expression ")"
 *   modifiers  = [ ("ro" | "rr") condition ] [ ("!" | "!!") [ condition ] ] looks
 *   looks      = { ("kh" | "kl" | "dh" | "dl") [ number ] } [ "cs" condition ]
 *   condition  = [ "==" | "<=" | ">=" ] number
 *   number     = integer | "(" expression ")"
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
/* The same in brackets, from the opening one. */
ndice_status nd_parse_fixed_bracket(nd_operand *out, nd_parser *p, const char *what);

/* From the letter of the die. On entry, `dice` is their number if that was in brackets, and
 * otherwise has no node. */
ndice_status nd_parse_dice(nd_operand *dice, nd_parser *p, int64_t count, uint32_t offset);
ndice_status nd_parse_list(nd_operand *out, nd_parser *p, uint32_t offset);

/* Reads a chance, as the faces of one trial. */
ndice_status nd_parse_trial(nd_node *node, nd_parser *p);

/* Turns ND_NODE_DICE into copies of one die. */
ndice_status nd_separate_dice(nd_operand *dice, nd_parser *p);

/* Makes bare dice an ND_NODE_POOL, and a name an ND_NODE_NAMED_POOL. */
ndice_status nd_make_pool(nd_operand *dice, nd_parser *p);

/* Applies the modifiers that follow bare dice or a name. After anything else, one is an error. */
ndice_status nd_parse_modifiers(nd_operand *value, nd_parser *p);

/* Whether the operand is bare dice, or a name that holds some, and has no count. */
bool nd_holds_dice(const nd_operand *value, const nd_parser *p);

/* Whether a call begins at the token; and whether its word can never be a name. */
bool nd_sees_call(const nd_parser *p);
bool nd_sees_reserved_word(const nd_lexer *lexer);
ndice_status nd_parse_call(nd_operand *out, nd_parser *p, uint32_t offset);

#endif
