#include "notation/characters.h"

#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/integers.h"
#include "number/parse.h"

enum {
    NOT_UTF8 = 0x110000,
    FULL_WIDTH_FIRST = 0xFF01,
    FULL_WIDTH_LAST = 0xFF5E
};

/* Unicode normalisation would not do: it turns a superscript 2 into a digit. No spelling is longer
 * than the UTF-8 that it replaces. */
static const struct {
    uint32_t first;
    uint32_t last;
    char ascii[3];
} spellings[] = {
    {0x00A0, 0x00A0, " "},  /* no-break space */
    {0x00D7, 0x00D7, "*"},  /* multiplication sign */
    {0x2000, 0x200B, " "},  /* en, em, thin and other spaces */
    {0x2010, 0x2013, "-"},  /* hyphens, figure dash, en dash */
    {0x2028, 0x2029, " "},  /* line and paragraph separators */
    {0x202F, 0x202F, " "},  /* narrow no-break space */
    {0x2212, 0x2212, "-"},  /* minus sign */
    {0x2264, 0x2264, "<="}, /* less than or equal to */
    {0x2265, 0x2265, ">="}, /* greater than or equal to */
    {0x3000, 0x3000, " "},  /* ideographic space */
    {0xFEFF, 0xFEFF, " "},  /* byte-order mark */
};

/* Returns the bytes used. Overlong forms and surrogates are NOT_UTF8. */
static size_t decode(uint32_t *code, const char *text)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0] < 0x80 ? bytes[0] : NOT_UTF8;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return 1;
    const size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t value = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 1;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < least[length] || value >= NOT_UTF8 || (value >= 0xD800 && value <= 0xDFFF))
        return 1;
    *code = value;
    return length;
}

static char fold_ascii(char c)
{
    if (nd_is_space(c))
        return ' ';
    return (char)(c < ' ' ? ND_FOREIGN : nd_lower(c));
}

/* Writes one or two characters, and returns how many. */
static size_t spell(char *out, uint32_t code)
{
    if (code >= FULL_WIDTH_FIRST && code <= FULL_WIDTH_LAST)
        code = code - FULL_WIDTH_FIRST + '!';
    if (code < 0x80) {
        *out = fold_ascii((char)code);
        return 1;
    }
    for (size_t i = 0; i < ND_LENGTH(spellings); i++) {
        if (code >= spellings[i].first && code <= spellings[i].last) {
            const size_t length = strlen(spellings[i].ascii);
            memcpy(out, spellings[i].ascii, length);
            return length;
        }
    }
    *out = ND_FOREIGN;
    return 1;
}

static inline void step(nd_place *place, char *out, const char *typed)
{
    if ((unsigned char)typed[place->typed] < 0x80) {
        *out = fold_ascii(typed[place->typed++]);
        place->folded++;
        return;
    }
    uint32_t code = 0;
    place->typed += decode(&code, typed + place->typed);
    place->folded += spell(out, code);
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
    char ignored[2];
    while (place->folded < folded)
        step(place, ignored, typed);
}

void nd_explain_foreign(const char *typed, ndice_ctx *ctx)
{
    uint32_t code = 0;
    (void)decode(&code, typed);
    if (code == NOT_UTF8)
        nd_set_error(ctx, "the byte 0x%02X is not valid UTF-8", (unsigned char)*typed);
    else
        nd_set_error(ctx, "the character U+%04X has no meaning in dice notation", code);
}
