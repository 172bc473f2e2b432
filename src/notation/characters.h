/* Text as people type it, folded to the lower-case ASCII that the lexer reads. */
#ifndef ND_NOTATION_CHARACTERS_H
#define ND_NOTATION_CHARACTERS_H

#include "ndice.h"

/* Stands for a character that has no meaning, or a byte that is not UTF-8. */
#define ND_FOREIGN '\x7F'

/* Every kind of space, and a whole comment, becomes ' '. Release the result with free; NULL if
 * memory ran out. */
char *nd_fold(const char *text, size_t length);

/* One place, in both texts. {0} is the start. */
typedef struct {
    size_t typed;
    size_t folded;
    bool follows_text; /* and not a space, so that no comment can begin here */
} nd_place;

/* Moves to the typed character behind a folded one. Time O(distance) going forward. */
void nd_seek(nd_place *place, const char *typed, size_t folded);

/* Sets the error for the ND_FOREIGN character that begins `typed`, without repeating its bytes. */
void nd_explain_foreign(const char *typed, ndice_ctx *ctx);

#endif
