/* Tokens, one at a time. Moving on cannot fail: the parser reports what it did not expect. A copy
 * of a lexer is a bookmark. */
#ifndef ND_NOTATION_LEXER_H
#define ND_NOTATION_LEXER_H

#include "base/context.h"
#include "notation/characters.h"
#include "notation/tree.h"
#include "number/parse.h"

typedef enum {
    ND_TOKEN_END,
    ND_TOKEN_INTEGER,
    ND_TOKEN_WORD,   /* all the letters in a row, such as the "dfkh" of 4dFkh2 */
    ND_TOKEN_SYMBOL, /* one character, or one of .. // == <= >= != */
    ND_TOKEN_FOREIGN
} nd_token_kind;

typedef struct {
    const char *typed;
    const char *folded;
    bool names_places; /* false for text that the user never saw */
    ndice_ctx *ctx;
    nd_place place; /* the last one looked up */
    /* The token at hand, in the folded text. */
    nd_token_kind kind;
    size_t at;
    size_t length;
} nd_lexer;

/* Takes up the first token at or after a position in the folded text. */
void nd_lex_from(nd_lexer *lexer, size_t at);
void nd_advance(nd_lexer *lexer);

/* Whether the token is this word or symbol. */
static inline bool nd_sees(const nd_lexer *lexer, const char *token)
{
    size_t i = 0;
    for (; token[i] != '\0'; i++)
        if (lexer->folded[lexer->at + i] != token[i])
            return false;
    return i == lexer->length;
}

/* Moves past the token if it is this one. */
static inline bool nd_accept(nd_lexer *lexer, const char *token)
{
    if (!nd_sees(lexer, token))
        return false;
    nd_advance(lexer);
    return true;
}

/* For letters glued together: moves past the front of a word, and the rest becomes the token. */
bool nd_accept_front(nd_lexer *lexer, const char *front);

static inline bool nd_is_letter(char c)
{
    return c >= 'a' && c <= 'z';
}

/* Of the name that begins at the token, which may span several tokens; 0 if none does. */
size_t nd_name_length(const nd_lexer *lexer);

/* The lexer as it would be after that name. */
nd_lexer nd_after_name(const nd_lexer *lexer);

/* Whether the token begins with the D or W of a die, which stands alone or before an F. */
bool nd_sees_die_letter(const nd_lexer *lexer);

/* Moves past a comparison's symbol. If there is none, the relation is ND_EQUAL. */
bool nd_accept_relation(nd_relation *relation, nd_lexer *lexer);

const char *nd_relation_symbol(nd_relation relation);
const char *nd_keep_word(nd_keep_kind kind);

/* The token's offset in the typed text. */
uint32_t nd_token_offset(nd_lexer *lexer);

/* Reads an integer token. `what` names it in an error, as in "a face". */
ndice_status nd_read_integer(int64_t *value, nd_lexer *lexer, const char *what);

/* Likewise, where a power of ten may follow the digits, as in 5e8 or 2.5e6. */
ndice_status nd_read_whole(int64_t *value, nd_lexer *lexer, const char *what);

/* Moves past a sign, and says whether it was a minus. */
static inline bool nd_accept_sign(nd_lexer *lexer)
{
    return !nd_accept(lexer, "+") && nd_accept(lexer, "-");
}

/* Reads any exact number that begins at the token. */
ndice_status nd_read_weight(mpq_t value, nd_lexer *lexer, nd_allowance *allowance);

/* Adds a position in the folded text to the last error. */
void nd_point_at(nd_lexer *lexer, size_t at);
/* Likewise, an offset in the typed text. */
void nd_point_at_offset(const nd_lexer *lexer, size_t offset);

/* Sets the error "expected WHAT, but found" the token. */
void nd_explain_expected(nd_lexer *lexer, const char *what);

#define ND_FAIL_AT(lexer, at, status, ...)                                                         \
    (nd_set_error((lexer)->ctx, __VA_ARGS__), nd_point_at(lexer, at), (status))
#define ND_EXPECTED(lexer, what) (nd_explain_expected(lexer, what), NDICE_ERROR_INPUT)

/* The most of the user's text that one quotation in a message repeats. */
#define ND_QUOTE_LENGTH 60

#endif
