/* UTF-8 text with one kind of line end, no terminal colours, and ASCII for typographic signs. */
#include "verify/read/reader.h"

enum {
    LONGEST_SEQUENCE = 32 /* of a colour */
};

static bool refuse_byte(nd_reader *r, const char *at, size_t line)
{
    if (line == 1 && strncmp(at, "\3\4", 2) == 0)
        return nd_refuse(r, 0,
                         "this is a zip archive, such as .npz or .xlsx; save one array as .npy, "
                         "or one sheet as CSV");
    if (line == 1 && strncmp(at, "\x1F\x8B", 2) == 0)
        return nd_refuse(r, 0, "this is compressed with gzip; unpack it, or save it as text");
    return nd_refuse(
        r, line, "byte 0x%02X is not UTF-8 text, or is a control; save the file as UTF-8 or .npy",
        (unsigned char)*at);
}

/* Returns the length of the character or colour at `at`, or 0 if it has no place in text. */
static size_t clean_sequence(char **to, const char *at)
{
    if (*at == '\r' || *at == '\f' || (*at == '\032' && !at[1])) {
        *(*to)++ = *at == '\r' ? '\n' : ' ';
        return at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    }
    if (at[0] == '\033' && at[1] == '[') {
        const size_t last = 2 + strspn(at + 2, "0123456789;");
        return nd_is_among(at[last], "mK") ? last + 1 : 0;
    }
    uint32_t code = 0;
    char ascii[ND_MAX_SPELLING + 1];
    const size_t length = nd_utf8_decode(&code, at);
    if (length == 1)
        return 0;
    *to = nd_ascii_spelling(ascii, code, ND_TEXT_DATA) ? stpcpy(*to, ascii)
                                                       : (char *)memcpy(*to, at, length) + length;
    return length;
}

char *nd_clean(nd_reader *r, char *to, const char **from, const char *end, bool is_last,
               size_t line)
{
    const char *at = *from;
    while (at < end) {
        if ((*at >= ' ' && *at <= '~') || *at == '\t' || *at == '\n') {
            line += *at == '\n';
            *to++ = *at++;
            continue;
        }
        char sequence[LONGEST_SEQUENCE + 1] = "";
        if (!is_last && end - at < LONGEST_SEQUENCE)
            break;
        memcpy(sequence, at, ND_MIN((size_t)(end - at), (size_t)LONGEST_SEQUENCE));
        const size_t length = clean_sequence(&to, sequence);
        if (length == 0) {
            refuse_byte(r, sequence, line);
            return NULL;
        }
        line += *at == '\r';
        at += length;
    }
    *from = at;
    *to = '\0';
    return to;
}
