/* Tokens, and the cells that are made of them. */
#ifndef ND_VERIFY_READ_TOKEN_H
#define ND_VERIFY_READ_TOKEN_H

#include <string.h>

#include "number/parse.h"
#include "verify/read/reading.h"

#define ND_R_POSITION '\a' /* the mark of R's [7] at the start of a line */

typedef enum {
    ND_TOKEN_EMPTY, /* a cell with nothing in it, or the end of the text */
    ND_TOKEN_NUMBER,
    ND_TOKEN_MALFORMED, /* starts as a number: "0.1+2j", ".125.125" */
    ND_TOKEN_TEXT,      /* a word, a string, or a cell of text */
    ND_TOKEN_ELLIPSIS,
    ND_TOKEN_MARK,
    ND_TOKEN_COMMENT
} nd_token_kind;

/* The signs before a number, as bits: "<=" is ND_SIGN_LESS | ND_SIGN_OR_EQUAL. */
enum {
    ND_SIGN_LESS = 1,
    ND_SIGN_GREATER = 2,
    ND_SIGN_OR_EQUAL = 4
};

/* NaN, null and the infinities are numbers of the form ND_VALUE_BINARY. */
typedef struct {
    union {
        const char *text; /* without quotes, and not terminated */
        double binary;    /* if is_stored */
    };
    size_t line;
    uint32_t length;
    char mark;             /* 0 unless a mark; "=>" and "->" are ':' */
    unsigned kind : 3;     /* an nd_token_kind */
    unsigned form : 3;     /* an nd_value_form */
    unsigned relation : 3; /* ND_SIGN bits */
    bool is_first : 1;     /* of its line or row */
    bool follows_blank : 1, is_nested : 1, is_quoted : 1, is_stored : 1;
    bool is_percent : 1, is_binary32 : 1, is_null : 1;
    bool is_beyond : 1;  /* ">12" */
    bool is_r_index : 1; /* "[2,]" or "[,2]" */
    bool has_commas : 1; /* "0,25" or "1,000", not yet settled */
    bool is_range : 1;   /* "10+", "6-" or "<3" */
} nd_token;

typedef struct {
    const nd_token *begin, *end;
} nd_span;

/* The text is clean, and at[-1] can be read. {.at = "\n..."} is a new tokeniser. */
typedef struct {
    const char *at;
    size_t line, depth;
    size_t due;              /* the position of the next value in R's vector, or 0 */
    bool has_numbered_lines; /* R's positions are outcomes */
    bool is_element;         /* the line starts with R's $x or [[1]] */
    bool in_message;         /* R's [1] "...", whose quotes mean nothing */
    bool at_line_start, line_has_number, after_value;
    bool line_has_value;   /* a number that is no integer */
    bool in_cell;          /* a delimiter has come on this line, and no ':' or '=' since */
    bool closes_with_line; /* the outermost bracket is part of a label, as in "miss :(" */
    bool opens_comments;   /* one that fills a line gives the tokens that it holds */
} nd_tokeniser;

bool nd_next_token(nd_tokeniser *s, nd_token *t); /* false at the end */

/* numeral.c. Returns the number's end, or `at` if there is none. */
const char *nd_scan_number(const char *at, bool with_commas, nd_token *out);
bool nd_whole_value(const nd_token *t, int64_t *value);

/* names.c. The choices are parted by spaces, and case is ignored. A token or a word may be NULL. */
size_t nd_match(const char *at, const char *choices);
bool nd_is_one_of(const char *word, const char *choices);
bool nd_says(const nd_token *t, const char *choices);

/* cells.c */
bool nd_next_row(nd_span *rest, nd_span *row);
size_t nd_count_kind(nd_span tokens, nd_token_kind kind);
const nd_token *nd_find_mark(nd_span tokens, const char *marks);
nd_span nd_after_words(nd_span cells); /* and after any brackets among them */
nd_token nd_text_between(const nd_token *first, const nd_token *last);
size_t nd_indent_of(const nd_token *t); /* the characters before it on its line */

static inline size_t nd_span_length(nd_span s)
{
    return (size_t)(s.end - s.begin);
}

/* Any byte of a character beyond ASCII counts as a letter. */
static inline bool nd_is_letter(char c)
{
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || (unsigned char)c >= 0x80;
}

static inline bool nd_is_among(char c, const char *characters)
{
    return c && strchr(characters, c);
}

/* A number or a damaged one. */
static inline bool nd_is_numeric(const nd_token *t)
{
    return t->kind == ND_TOKEN_NUMBER || t->kind == ND_TOKEN_MALFORMED;
}

/* Not spelled as a word, as NaN and None are. */
static inline bool nd_has_digits(const nd_token *t)
{
    return nd_is_numeric(t) && (t->form != ND_VALUE_BINARY || t->is_stored);
}

static inline bool nd_is_integer(const nd_token *t)
{
    return t->kind == ND_TOKEN_NUMBER && t->form == ND_VALUE_INTEGER && !t->is_percent &&
           !t->has_commas;
}

/* In bytes. */
static inline ptrdiff_t nd_gap_after(const nd_token *t)
{
    return t[1].text - (t->text + t->length);
}

static inline bool nd_same_text(const nd_token *a, const nd_token *b)
{
    return a->length == b->length && (!a->length || memcmp(a->text, b->text, a->length) == 0);
}

#endif
