/* Text that dice rollers read in different ways. It is refused, with a rewrite. */
#ifndef ND_NOTATION_REFUSALS_H
#define ND_NOTATION_REFUSALS_H

#include "notation/lexer.h"

typedef enum {
    ND_AFTER_INTEGER = 1,
    ND_AFTER_DICE = 2,
    ND_AFTER_BRACKET = 4
} nd_operand_end;

/* NDICE_ERROR_INPUT if the token is ambiguous after the operand that began at `start`. */
ndice_status nd_refuse_ambiguity(nd_lexer *lexer, size_t start, nd_operand_end after);

#endif
