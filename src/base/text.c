/* The one UTF-8 decoder, the one table of typographic characters, and quoting for a terminal. */
#include "base/text.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "base/integers.h"

enum {
    FULL_WIDTH_FIRST = 0xFF01, /* these are '!' to '~' */
    FULL_WIDTH_LAST = 0xFF5E
};

/* The first line that holds a character counts. Unicode normalisation would not do in place of this
 * table: it turns a superscript 2 into a digit. */
static const struct {
    uint32_t first, last;
    const char *ascii[2]; /* for each nd_text_kind; NULL for none */
} spellings[] = {
    {0x00A0, 0x00A0, {" ", " "}},    /* no-break space */
    {0x00D7, 0x00D7, {"*", NULL}},   /* multiplication sign */
    {0x2000, 0x200A, {" ", " "}},    /* en, em, thin and other spaces */
    {0x200B, 0x200B, {" ", ""}},     /* zero-width space */
    {0x200C, 0x200F, {NULL, ""}},    /* joiners and direction marks */
    {0x2010, 0x2013, {"-", "-"}},    /* hyphens, figure dash, en dash */
    {0x2014, 0x2015, {NULL, "-"}},   /* longer dashes */
    {0x2018, 0x2019, {NULL, "'"}},   /* single quotation marks */
    {0x201C, 0x201D, {NULL, "\""}},  /* double quotation marks */
    {0x2026, 0x2026, {NULL, "..."}}, /* ellipsis */
    {0x2028, 0x2029, {" ", NULL}},   /* line and paragraph separators */
    {0x202F, 0x202F, {" ", " "}},    /* narrow no-break space */
    {0x2044, 0x2044, {NULL, "/"}},   /* fraction slash */
    {0x2192, 0x2192, {NULL, "->"}},  /* arrow */
    {0x21D2, 0x21D2, {NULL, "=>"}},  /* double arrow */
    {0x2212, 0x2212, {"-", "-"}},    /* minus sign */
    {0x221E, 0x221E, {NULL, "inf"}}, /* infinity */
    {0x2248, 0x2248, {NULL, "="}},   /* almost equal to */
    {0x2264, 0x2264, {"<=", "<="}},  /* less than or equal to */
    {0x2265, 0x2265, {">=", ">="}},  /* greater than or equal to */
    {0x22EE, 0x22F1, {NULL, "..."}}, /* vertical and diagonal ellipses */
    {0x2502, 0x2503, {NULL, "|"}},   /* the upright lines of a drawn table: plain, */
    {0x2506, 0x2506, {NULL, "|"}},   /* dashed */
    {0x2551, 0x2551, {NULL, "|"}},   /* and double */
    {0x2500, 0x259F, {NULL, " "}},   /* its other lines, and bars */
    {0x3000, 0x3000, {" ", " "}},    /* ideographic space */
    {0xFEFF, 0xFEFF, {" ", ""}},     /* byte-order mark */
};

size_t nd_utf8_decode(uint32_t *code, const char *text)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char lead = (unsigned char)*text;
    *code = lead < 0x80 ? lead : ND_NOT_UTF8;
    if (lead < 0xC0 || lead >= 0xF8)
        return 1;
    const size_t length = 2U + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t value = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!nd_utf8_is_continuation(text[i]))
            return 1;
        value = value << 6 | ((unsigned char)text[i] & 0x3FU);
    }
    if (value < least[length] || value >= ND_NOT_UTF8 || (value >= 0xD800 && value <= 0xDFFF))
        return 1;
    *code = value;
    return length;
}

size_t nd_utf8_mark_length(const char *text)
{
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool nd_ascii_spelling(char ascii[ND_MAX_SPELLING + 1], uint32_t code, nd_text_kind kind)
{
    if (code >= FULL_WIDTH_FIRST && code <= FULL_WIDTH_LAST) {
        ascii[0] = (char)(code - FULL_WIDTH_FIRST + '!');
        ascii[1] = '\0';
        return true;
    }
    for (size_t i = 0; code >= 0x80 && i < ND_LENGTH(spellings); i++) {
        const char *spelling = spellings[i].ascii[kind];
        if (spelling && code >= spellings[i].first && code <= spellings[i].last) {
            memcpy(ascii, spelling, strlen(spelling) + 1);
            return true;
        }
    }
    return false;
}

size_t nd_make_visible(char *text)
{
    /* Widths come from a locale of this thread's own, which leaves the caller's alone. */
    const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t before = uselocale(unicode);
    size_t columns = 0;
    char *to = text;
    while (*text) {
        uint32_t code = 0;
        const size_t length = nd_utf8_decode(&code, text);
        const int width = code == ND_NOT_UTF8 ? 0 : wcwidth((wchar_t)code);
        const bool is_kept = width > 0 || (width == 0 && columns > 0 && code != ND_NOT_UTF8 &&
                                           iswctype((wint_t)code, wctype("combining")));
        if (is_kept)
            memmove(to, text, length);
        else
            *to = code == '\t' ? ' ' : '?';
        to += is_kept ? length : 1;
        columns += is_kept ? (size_t)width : 1;
        text += length;
    }
    *to = '\0';
    uselocale(before);
    if (unicode)
        freelocale(unicode);
    return columns;
}

nd_quotation nd_quote(const char *text, size_t length)
{
    nd_quotation out;
    const size_t room = sizeof out.text - sizeof "'...'";
    size_t kept = strnlen(text, length <= room ? length : room + 1);
    const bool is_cut = kept > room;
    if (is_cut)
        for (kept = room; kept > 0 && nd_utf8_is_continuation(text[kept]);)
            kept--;
    (void)snprintf(out.text, sizeof out.text, "'%.*s%s'", (int)kept, text, is_cut ? "..." : "");
    (void)nd_make_visible(out.text);
    return out;
}
