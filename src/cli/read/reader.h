/* What the stages of the reader share. Bytes become clean text, then tokens; a shape (lines, nested
 * brackets or .npy) lays the numbers out in a grid; and the grid's columns become the reading. */
#ifndef CLI_READ_READER_H
#define CLI_READ_READER_H

#include "reading.h"

#define MAX_LINE_BYTES ((size_t)1 << 28)
#define MAX_NUMBER_BYTES ((size_t)1 << 22)
#define MAX_EXPONENT 10000000
#define MAX_NESTING 64
#define MAX_TOKENS ((size_t)1 << 25)
#define MAX_NAMED_COLUMNS 1000

#define NONE SIZE_MAX

typedef enum {
    TOKEN_EMPTY, /* a cell with nothing in it */
    TOKEN_NUMBER,
    TOKEN_WORD,      /* or quoted text */
    TOKEN_MALFORMED, /* starts as a number: "0.1+2j", ".125.125" */
    TOKEN_ELLIPSIS,
    TOKEN_MARK
} token_kind;

typedef struct {
    const char *text; /* NULL for a mark and for VALUE_BINARY */
    double binary;
    uint32_t line;
    unsigned kind : 3; /* a token_kind */
    unsigned form : 3; /* a value_form */
    bool percent : 1;
    bool beyond : 1; /* ">12" */
    bool comment : 1;
    char mark; /* 0 unless a mark; "=>" and "->" are ':' */
} token;

typedef struct {
    const token *begin, *end;
} span;

/* Rows of cells. A row ends where `ends` says, so that rows may differ in length until laid out. */
typedef struct {
    token *cells;
    size_t count, capacity;
    size_t *ends;
    size_t rows, row_capacity;
    size_t width;       /* once laid out */
    const char **names; /* of each column, or NULL */
    bool indexed;       /* the first column is a row index */
    bool keyed;         /* the first column is the outcomes */
} grid;

typedef enum {
    COMMA_SEPARATES,
    COMMA_IS_POINT,
    COMMA_GROUPS
} comma_role;

typedef struct {
    const reading_hints *hints;
    reading_error *error;
    struct reading_storage **storage;
    char *text;
    comma_role commas;
    token *tokens;
    size_t token_count, token_capacity;
    grid grid;
    size_t range_cells;            /* bounds what ranges such as 3:18 may expand to */
    size_t skipped, first_skipped; /* lines or members that hold numbers but are not data */
} reader;

/* reader.c. The two refusals return false; an allocation that fails has refused already. */
__attribute__((format(printf, 3, 4))) bool refuse(reader *r, size_t line, const char *format, ...);
bool refuse_past_limit(reader *r, size_t line, const char *what, size_t limit);
bool refuse_token(reader *r, const token *t);
void make_printable(char *text);
void *reader_allocate(reader *r, size_t bytes); /* zeroed; lives as long as the storage */
char *reader_copy(reader *r, const char *text, size_t length);
void *reader_grow(reader *r, void *items, size_t count, size_t *capacity, size_t size);
void reader_finish(reader *r);
void storage_release(struct reading_storage *storage);
void note_skipped(reader *r, size_t line);
bool grid_add(reader *r, const token *cell);
bool grid_end_row(reader *r);
span grid_row(const grid *g, size_t row);

/* clean.c, commas.c, tokens.c */
bool clean_text(reader *r, const char *bytes, size_t length);
bool find_comma_role(reader *r);
bool tokenise(reader *r, const char *bytes, size_t length);

/* numeral.c. Without a number at `at`, *end is `at`. */
bool scan_number(reader *r, const char *at, token *out, const char **end);
bool make_fraction(reader *r, token *numerator, const token *denominator);
bool whole_value(const token *t, int64_t *value);

/* names.c */
bool is_one_of(const char *word, const char *choices);
bool names_outcomes(const char *name);
bool names_values(const char *name);
bool names_counts(const char *name);
bool names_percent(const char *name);
bool names_index(const char *name);

/* lines.c */
span line_at(const reader *r, const token *first);
size_t count_kind(span s, token_kind kind);
char delimiter_of(span line);
bool add_fields(reader *r, span line, char delimiter);
bool name_fields(reader *r, span line, char delimiter, const char ***names, size_t *count);
bool skip_caption(reader *r, span line);

/* The shapes: each fills the grid. */
bool read_rows(reader *r);
bool find_nest(const reader *r, span *nest);
bool read_nest(reader *r, span nest);
bool is_npy(const char *bytes, size_t length);
bool read_npy(reader *r, const char *bytes, size_t length, reading *out);

/* header.c: the header is the last line of text before the rows, or empty. */
bool read_header(reader *r, span header, char row_delimiter);

/* layout.c: gives the grid its width. A list has width 1. */
bool lay_out(reader *r, bool may_wrap);
/* Makes a table of a list in which each value follows its outcome. */
bool pair_within_list(reader *r);

/* columns.c */
bool take_columns(reader *r, reading *out);
read_value value_of(const token *cell);

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Any byte of a character beyond ASCII counts as a letter. */
static inline bool is_letter(char c)
{
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || (unsigned char)c >= 0x80;
}

static inline bool opens(const token *t)
{
    return t->mark == '[' || t->mark == '{' || t->mark == '(';
}

static inline bool closes(const token *t)
{
    return t->mark == ']' || t->mark == '}' || t->mark == ')';
}

static inline size_t span_length(span s)
{
    return (size_t)(s.end - s.begin);
}

static inline bool can_occur(const reading_hints *hints, int64_t outcome)
{
    return outcome >= hints->lowest && outcome <= hints->highest;
}

#endif
