/* Pieces of the user's text, short enough for the rewrite in a refusal. Positions are in the folded
 * text, which holds no control characters but ND_FOREIGN. */
#ifndef ND_NOTATION_QUOTE_H
#define ND_NOTATION_QUOTE_H

#include "notation/lexer.h"

#define ND_REFUSE(lexer, at, ...) ND_FAIL_AT(lexer, at, NDICE_ERROR_INPUT, __VA_ARGS__)

typedef struct {
    char text[ND_QUOTE_LENGTH + sizeof "..."];
} nd_quotation;

/* Without the spaces around it, and if it is long without its middle. */
nd_quotation nd_quote_text(const char *first, const char *end);
nd_quotation nd_quote_span(const nd_lexer *lexer, size_t from, size_t to);

/* What is inside the brackets that open at `from` and close last before `to`. */
nd_quotation nd_quote_inside(const nd_lexer *lexer, size_t from, size_t to);

/* The end of the operand that begins the text, judged by its characters alone. */
const char *nd_operand_end(const char *text);

/* That operand, or if there is none `example`. */
nd_quotation nd_quote_operand(const char *text, const char *example);

#endif
