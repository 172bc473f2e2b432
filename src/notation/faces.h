/* Weighted faces, from their text to a settled die with whole weights. */
#ifndef ND_NOTATION_FACES_H
#define ND_NOTATION_FACES_H

#include "notation/lexer.h"
#include "notation/storage.h"

/* At a '{': whether every face and weight is written as a number, and not as an expression. */
bool nd_sees_plain_faces(const nd_lexer *lexer);

/* Reads what follows a face's colon. */
ndice_status nd_read_face_weight(mpq_t weight, nd_lexer *lexer, nd_allowance *allowance);

/* Multiplies the weights of the list that began at `start` by their least common denominator. */
ndice_status nd_make_whole(nd_weight *weights, nd_lexer *lexer, size_t start,
                           nd_allowance *allowance);

/* Each of the rest fills an empty die, which the caller releases even after a failure. */

/* Reads "{face, first..last:weight, ...}". */
ndice_status nd_read_faces(nd_die *die, nd_lexer *lexer, nd_allowance *allowance);

/* Reads a chance p, for the die {0: 1 - p, 1: p}. */
ndice_status nd_read_trial(nd_die *die, nd_lexer *lexer, nd_allowance *allowance);

#endif
