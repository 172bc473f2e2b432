/* Weighted faces, from their text to a settled die with whole weights. */
#ifndef ND_NOTATION_FACES_H
#define ND_NOTATION_FACES_H

#include "notation/lexer.h"
#include "poly/die.h"

/* Each fills an empty die, which the caller releases even after a failure. */

/* Reads "{face, first..last:weight, ...}". */
ndice_status nd_read_faces(nd_die *die, nd_lexer *lexer, nd_allowance *allowance);

/* Reads a chance p, for the die {0: 1 - p, 1: p}. */
ndice_status nd_read_trial(nd_die *die, nd_lexer *lexer, nd_allowance *allowance);

#endif
