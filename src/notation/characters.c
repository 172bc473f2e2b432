/* Folds typed text to lower-case ASCII, and finds its way back for the place of an error. */
#include "notation/characters.h"

#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/text.h"
#include "number/parse.h"

static char fold_ascii(char c)
{
    if (nd_is_space(c))
        return ' ';
    return (char)(c < ' ' ? ND_FOREIGN : nd_lower(c));
}

/* Writes the ASCII for a character past it, and returns its length. */
static size_t spell(char *out, uint32_t code)
{
    char ascii[ND_MAX_SPELLING + 1];
    if (!nd_ascii_spelling(ascii, code, ND_TEXT_NOTATION)) {
        *out = ND_FOREIGN;
        return 1;
    }
    size_t length = 0;
    for (; ascii[length]; length++)
        out[length] = fold_ascii(ascii[length]);
    return length;
}

static inline void step(nd_place *place, char *out, const char *typed)
{
    if ((unsigned char)typed[place->typed] < 0x80) {
        *out = fold_ascii(typed[place->typed++]);
        place->folded++;
    } else {
        uint32_t code = 0;
        place->typed += nd_utf8_decode(&code, typed + place->typed);
        place->folded += spell(out, code);
    }
    if (*out == '#' && !place->follows_text) {
        place->typed += strcspn(typed + place->typed, "\r\n");
        *out = ' ';
    }
    place->follows_text = *out != ' ';
}

char *nd_fold(const char *text, size_t length)
{
    char *folded = malloc(length + 1);
    if (!folded)
        return NULL;
    nd_place place = {0};
    while (place.typed < length)
        step(&place, folded + place.folded, text);
    folded[place.folded] = '\0';
    return folded;
}

void nd_seek(nd_place *place, const char *typed, size_t folded)
{
    if (folded < place->folded)
        *place = (nd_place){0};
    char ignored[ND_MAX_SPELLING] = {0};
    while (place->folded < folded)
        step(place, ignored, typed);
}

void nd_explain_foreign(const char *typed, ndice_ctx *ctx)
{
    uint32_t code = 0;
    (void)nd_utf8_decode(&code, typed);
    if (code == ND_NOT_UTF8)
        nd_set_error(ctx, "the byte 0x%02X is not valid UTF-8", (unsigned char)*typed);
    else
        nd_set_error(ctx, "the character U+%04X has no meaning in dice notation", code);
}
