/* UTF-8 text with one kind of line end, no terminal colours, and ASCII for typographic signs. */
#include "reader.h"

#include <stdlib.h>
#include <string.h>

/* No spelling is longer than its character, so the text never grows. */
static const struct {
    uint32_t first, last;
    const char *ascii;
} spellings[] = {
    {0x00A0, 0x00A0, " "},   {0x2000, 0x200A, " "},   {0x200B, 0x200F, ""},
    {0x2010, 0x2015, "-"},   {0x2018, 0x2019, "'"},   {0x201C, 0x201D, "\""},
    {0x2026, 0x2026, "..."}, {0x202F, 0x202F, " "},   {0x2044, 0x2044, "/"},
    {0x2192, 0x2192, "->"},  {0x21D2, 0x21D2, "=>"},  {0x2212, 0x2212, "-"},
    {0x221E, 0x221E, "inf"}, {0x2248, 0x2248, "="},   {0x2264, 0x2264, "<="},
    {0x2265, 0x2265, ">="},  {0x22EE, 0x22F1, "..."}, {0x2502, 0x2503, "|"},
    {0x2506, 0x2506, "|"},   {0x2551, 0x2551, "|"},   {0x2500, 0x259F, " "},
    {0xFEFF, 0xFEFF, ""},
};

/* The length of the character at `at`, or 0 if it is not UTF-8. */
static size_t decode(const char *at, uint32_t *code)
{
    unsigned char lead = (unsigned char)*at;
    if (lead < 0xC2 || lead > 0xF4)
        return 0;
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    *code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (uint32_t)(at[i] & 0x3F);
    }
    return length;
}

static char *spell(char *to, const char *at, size_t length, uint32_t code)
{
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (code >= spellings[i].first && code <= spellings[i].last)
            return stpcpy(to, spellings[i].ascii);
    if (code >= 0xFF01 && code <= 0xFF5E) { /* full-width ASCII */
        *to = (char)(code - 0xFF01 + '!');
        return to + 1;
    }
    memcpy(to, at, length);
    return to + length;
}

static size_t colour_length(const char *at)
{
    if (at[0] != '\033' || at[1] != '[')
        return 0;
    size_t last = 2 + strspn(at + 2, "0123456789;");
    return at[last] == 'm' || at[last] == 'K' ? last + 1 : 0;
}

static bool refuse_elision(reader *r)
{
    static const char *const phrases[] = {" more item", " more row", " more element", " omitted "};
    for (size_t i = 0; i < sizeof phrases / sizeof *phrases; i++) {
        const char *found = strstr(r->text, phrases[i]);
        if (!found)
            continue;
        token elision = {.kind = TOKEN_ELLIPSIS, .line = 1};
        for (const char *at = r->text; at < found; at++)
            elision.line += *at == '\n';
        return refuse_token(r, &elision);
    }
    return true;
}

bool clean_text(reader *r, const char *bytes, size_t length)
{
    char *to = r->text = calloc(length + 1, 1);
    if (!to)
        return refuse(r, 0, "not enough memory to read the file");
    size_t line = 1;
    const char *line_start = bytes;
    for (const char *at = bytes; at < bytes + length;) {
        uint32_t code = 0;
        size_t size = 1;
        if ((*at >= ' ' && *at <= '~') || *at == '\t') {
            *to++ = *at;
        } else if (*at == '\n' || *at == '\r') {
            size += at[0] == '\r' && at[1] == '\n';
            *to++ = '\n';
            line++;
            line_start = at + size;
        } else if (*at == '\f' || (*at == '\032' && at + 1 == bytes + length)) {
            *to++ = ' ';
        } else if ((size = decode(at, &code))) {
            to = spell(to, at, size, code);
        } else if (!(size = colour_length(at))) {
            return refuse(r, line, "byte 0x%02X is not UTF-8 text; save the file as UTF-8 or .npy",
                          (unsigned char)*at);
        }
        at += size;
        if ((size_t)(at - line_start) > MAX_LINE_BYTES)
            return refuse_past_limit(r, line, "the line's length in bytes", MAX_LINE_BYTES);
    }
    *to = 0;
    return refuse_elision(r);
}
