/* Text from users: its UTF-8, the ASCII for its typographic signs, and how to quote it safely. */
#ifndef ND_BASE_TEXT_H
#define ND_BASE_TEXT_H

#include "ndice.h"

enum {
    ND_NOT_UTF8 = 0x110000, /* in place of a code point */
    ND_MAX_SPELLING = 3
};

static inline bool nd_utf8_is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Reads one character of a NUL-terminated text, and returns its length in bytes. A stray byte, an
 * overlong form or a surrogate is one byte of ND_NOT_UTF8. */
size_t nd_utf8_decode(uint32_t *code, const char *text);

/* The length of the byte-order mark that opens a text: 3 or 0. */
size_t nd_utf8_mark_length(const char *text);

typedef enum {
    ND_TEXT_NOTATION, /* an expression, where an invisible character still parts two words */
    ND_TEXT_DATA      /* a file of numbers, which may have been drawn as a table */
} nd_text_kind;

/* Writes the ASCII that a character past ASCII stands for, with a NUL, or returns false if there is
 * none. It may be empty, and is never longer than the character's UTF-8. */
bool nd_ascii_spelling(char ascii[ND_MAX_SPELLING + 1], uint32_t code, nd_text_kind kind);

/* Makes text safe for a terminal, in place: '?' stands for whatever is invalid, invisible or a
 * control, and a space for a tab. Combining marks stay. Returns its width in columns. */
size_t nd_make_visible(char *text);

/* Enough of a text to recognise it in a message: visible, and between single quotation marks. */
typedef struct {
    char text[64];
} nd_quotation;

/* Stops at `length` bytes or at a NUL, so SIZE_MAX quotes a whole string. */
nd_quotation nd_quote(const char *text, size_t length);

#endif
