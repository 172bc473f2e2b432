/* What the stages of the reader share. Bytes become tokens, and only the tokeniser looks at text.
 * Lines, brackets or a .npy file then fill a grid, whose columns make the result. Every number ends
 * in the grid, in a comment, or among the asides, which are checked against the finished table. */
#ifndef ND_VERIFY_READ_READER_H
#define ND_VERIFY_READ_READER_H

#include <string.h>

#include "base/integers.h"
#include "base/text.h"
#include "verify/read/reading.h"
#include "verify/wording.h"

#define ND_NO_COLUMN SIZE_MAX
#define ND_MAX_COLUMNS 1000

typedef enum {
    ND_TOKEN_EMPTY, /* a cell with nothing in it, or the end of the text */
    ND_TOKEN_NUMBER,
    ND_TOKEN_MALFORMED, /* starts as a number: "0.1+2j", ".125.125" */
    ND_TOKEN_TEXT,      /* a word or a string; in a grid, a whole cell */
    ND_TOKEN_ELLIPSIS,
    ND_TOKEN_MARK,
    ND_TOKEN_COMMENT,
    ND_TOKEN_POSITION /* R's [7] at the start of a line */
} nd_token_kind;

/* A token, or a cell made of tokens. NaN, null and the infinities are ND_VALUE_BINARY. */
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
    unsigned relation : 3; /* the signs before a number: 1 for <, 2 for >, and 4 more with = */
    bool starts_line : 1, is_nested : 1, is_quoted : 1, is_stored : 1;
    bool is_percent : 1, is_binary32 : 1, is_null : 1;
    bool is_beyond : 1;    /* ">12" */
    bool is_row_label : 1; /* R's [2,] */
    bool has_commas : 1;   /* "0,25" or "1,000", not yet settled */
    bool is_in_label : 1;  /* a number that was made text */
    bool starts_row : 1;   /* its line is known to be a row */
} nd_token;

typedef struct {
    const nd_token *begin, *end;
} nd_span;

typedef struct {
    nd_token *at;
    size_t count, capacity;
} nd_tokens;

/* Rows of cells. A row ends where `ends` says, so that rows may differ in length until laid out. */
typedef struct {
    nd_tokens cells;
    uint32_t *ends;
    size_t rows, row_capacity;
    size_t width;       /* once laid out */
    const char **names; /* of each column, each perhaps NULL; or NULL */
    bool is_indexed;    /* the first column is a row index */
    bool is_keyed;      /* the first column is the outcomes */
} nd_grid;

typedef struct {
    const nd_read_hints *hints;
    bool wants_rows;  /* cases or samples: the rows as they stand, never a list or turned round */
    bool is_streamed; /* later rows are split by words alone, so no label may take in a number */
    bool has_doubts;  /* a comment or a caption was taken for a row, since it could be one */
    bool skips_remarks, skips_comments; /* the doubtful ones: "error 1e-16" and "#old,12,0.9" */
    ndice_ctx *ctx;
    ndice_status status;
    size_t held; /* bytes */
    nd_read_storage *storage;
    nd_tokens tokens, scratch;
    nd_tokens asides; /* captions and members that hold numbers or, for cases, the scalars */
    nd_token label;   /* the word that a typical row starts with, if any */
    size_t table;     /* which of the tables still to come is wanted, from 1; or 0 */
    nd_grid grid;
    char delimiter;     /* 0 for spaces */
    bool has_labels;    /* rows start with text before two numbers */
    bool has_sections;  /* in several notations */
    nd_token last_word; /* a lone word where one more value would stand, if its line is not 0 */
    bool has_decimal_commas, is_binary32, has_counts_first;
    double recent[13]; /* the last numbers in captions: k + 1/2 for a whole k, so that 0 is none */
    struct {
        size_t line, rows;
        int64_t outcome;
    } rising;                      /* the latest captions that could be rows of another table */
    size_t comments_above;         /* the lines of them that touch the first row */
    size_t skipped, first_skipped; /* lines or members that hold numbers but are not data */
} nd_reader;

/* reader.c. The refusals return false; an allocation that fails has refused already. */
__attribute__((format(printf, 3, 4))) bool nd_refuse(nd_reader *r, size_t line, const char *format,
                                                     ...);
bool nd_refuse_past_limit(nd_reader *r, size_t line, const char *what, size_t limit);
bool nd_refuse_token(nd_reader *r, const nd_token *t);
bool nd_refuse_elided(nd_reader *r, size_t line);
bool nd_refuse_stray(nd_reader *r, size_t line);
bool nd_admit_columns(nd_reader *r, size_t line, size_t count);
void *nd_reader_allocate(nd_reader *r, size_t count, size_t size); /* zeroed, in the storage */
char *nd_reader_copy(nd_reader *r, const char *text, size_t length);
void *nd_reader_grow(nd_reader *r, void *items, size_t *capacity, size_t size);
bool nd_push_all(nd_reader *r, nd_tokens *list, nd_span tokens);
bool nd_keep_scratch(nd_reader *r, nd_span *out); /* copies its tokens to the storage */
void nd_tokens_release(nd_reader *r, nd_tokens *list);
ndice_status nd_reader_finish(nd_reader *r); /* leaves the storage */
void nd_storage_release(nd_read_storage *storage);
void nd_note_skipped(nd_reader *r, size_t line);
bool nd_end_row(nd_reader *r);
bool nd_replace_cells(nd_reader *r, size_t rows); /* by the scratch, in rows of one width */

/* clean.c. Writes at most as many bytes as it uses, and a NUL. Unless `is_last`, it leaves the last
 * few bytes, which may be part of a character. Returns the end of what it wrote, or NULL. */
char *nd_clean(nd_reader *r, char *to, const char **from, const char *end, bool is_last,
               size_t line);

/* tokens.c. The text is clean, and at[-1] can be read. {.at = "\n..."} is a new tokeniser. */
typedef struct {
    const char *at;
    size_t line, depth;
    bool at_line_start, line_has_number, after_value;
    bool in_cell;          /* a delimiter has come on this line, and no ':' or '=' since */
    bool closes_with_line; /* the outermost bracket is part of a label, as in "miss :(" */
    bool in_message;       /* R's [1] "...", whose quotes mean nothing */
} nd_tokeniser;

bool nd_next_token(nd_tokeniser *s, nd_token *t); /* false at the end */

/* comments.c */
bool nd_tokenise_comment(nd_reader *r, const nd_token *comment);
bool nd_open_labelled_rows(nd_reader *r);
bool nd_refuse_commented_row(nd_reader *r, size_t line);

/* sections.c: from the tokens to the grid. */
bool nd_read_tokens(nd_reader *r);
bool nd_reaches_table(nd_reader *r, size_t tables);

/* numeral.c. Returns the number's end, or `at` if there is none. */
const char *nd_scan_number(const char *at, bool with_commas, nd_token *out);
bool nd_whole_value(const nd_token *t, int64_t *value);
bool nd_take_value(nd_reader *r, const nd_token *cell, nd_read_value *out);

/* commas.c */
void nd_join_commas(nd_reader *r);
bool nd_settle_commas(nd_reader *r);

/* names.c */
bool nd_is_one_of(const char *word, const char *choices);
bool nd_says(const nd_token *t, const char *choices);
bool nd_names_outcomes(const char *name);
bool nd_names_values(const char *name);
bool nd_names_counts(const char *name);
bool nd_names_percent(const char *name);
bool nd_names_index(const char *name);
bool nd_names_labels(const char *name);
bool nd_counts_things(const nd_token *t, nd_span line);
bool nd_is_timing(nd_span line);
bool nd_is_tail(nd_span line);
bool nd_names_summary(const nd_token *word);
bool nd_names_parameter(const char *name);
bool nd_has_known_name(const char *const *names, size_t count);
char *nd_name_of(nd_reader *r, const nd_token *t);

/* cells.c */
bool nd_next_line(nd_span *rest, nd_span *line); /* false, and an empty line, at the end */
bool nd_next_row(nd_span *rest, nd_span *line);  /* skips other lines, and a last comment */
bool nd_follows_blank(const nd_token *t);
bool nd_is_call(nd_span line);
size_t nd_count_kind(nd_span tokens, nd_token_kind kind);
size_t nd_count_digits(nd_span tokens);
const nd_token *nd_find_mark(nd_span tokens, const char *marks);
nd_token nd_text_between(const nd_token *first, const nd_token *last);
nd_token nd_cell_of(nd_span field, size_t line);
bool nd_split_line(nd_reader *r, nd_span line, char delimiter); /* into the scratch */
bool nd_choose_delimiter(nd_reader *r, nd_span lines, char *delimiter);

/* lines.c, tables.c and header.c: data in lines. A part is a run of rows under one header. */
typedef struct {
    nd_span header, above; /* the last two lines of text before the rows */
    nd_span comment;       /* the last before the rows, as the tokens that it holds */
    nd_span lines;         /* from the first row to the last */
    nd_token damage;       /* a token with no place among numbers, if its line is not 0 */
    size_t rows;
    size_t break_line; /* of the text that ends the part before; 0 if only a gap does */
} nd_part;

typedef struct {
    const char **at; /* NULL without a header */
    size_t count;
} nd_names;

bool nd_read_lines(nd_reader *r);
bool nd_drop_r_labels(nd_reader *r); /* r_labels.c */
bool nd_is_column_range(nd_span line);
bool nd_choose_table(nd_reader *r, nd_part *parts, size_t count, bool may_wrap);
bool nd_name_columns(nd_reader *r, const nd_part *part, nd_span row, size_t width, nd_names *names);
bool nd_is_header_comment(const nd_reader *r, nd_names names);
bool nd_place_label(nd_reader *r, nd_span header, size_t *before, size_t *after);

/* aligned.c: columns that blank gutters part. */
typedef struct {
    nd_names names;
    size_t *starts; /* of each column, in characters */
} nd_alignment;

size_t nd_column_of(const nd_token *t);
bool nd_find_alignment(nd_reader *r, const nd_part *part, nd_alignment *out); /* perhaps no names */
bool nd_split_aligned(nd_reader *r, nd_span line, const nd_alignment *columns);

/* nested.c and tree.c: data in brackets. */
typedef struct nd_item {
    const nd_token *key;   /* or NULL */
    const nd_token *token; /* a leaf's own, or a group's opening bracket */
    struct nd_item *first, *next;
    uint32_t length, numbers; /* of a group; numbers at any depth */
} nd_item;

bool nd_is_nested(nd_span tokens);
bool nd_parse_brackets(nd_reader *r, const nd_item **root); /* perhaps NULL */
bool nd_read_nested(nd_reader *r, const nd_item *root);

/* npy.c */
typedef struct {
    bool is_big_endian, is_by_columns;
    char kind;
    size_t size, rows, columns;
    size_t start; /* of the elements */
} nd_npy;

bool nd_is_npy(const char *bytes, size_t length);
bool nd_npy_header(nd_reader *r, const char *bytes, size_t length, nd_npy *array);
nd_token nd_npy_element(const nd_npy *array, const char *bytes, char text[24]);
bool nd_read_npy(nd_reader *r, const char *bytes, size_t length, nd_reading *out);

/* layout.c: gives the grid its width. A list has width 1. */
bool nd_lay_out(nd_reader *r, bool may_wrap);
bool nd_is_wide(nd_reader *r); /* whether it will be turned upright */
bool nd_pair_within_list(nd_reader *r);

/* columns.c */
typedef struct {
    size_t index, outcomes, values, denominators;
} nd_roles;

bool nd_find_column(nd_reader *r, const char *request, const char *option, size_t *column);
bool nd_assign_roles(nd_reader *r, nd_roles *role);
bool nd_find_samples(nd_reader *r, size_t *column); /* ND_NO_COLUMN if every number is one */

/* captions.c */
bool nd_skip_caption(nd_reader *r, nd_span line);
bool nd_check_not_elided(nd_reader *r, nd_span line);
bool nd_check_captions(nd_reader *r, const nd_roles *role, size_t first_line,
                       const nd_reading *table);

static inline bool nd_push(nd_reader *r, nd_tokens *list, const nd_token *t)
{
    if (list->count == list->capacity) {
        nd_token *moved = nd_reader_grow(r, list->at, &list->capacity, sizeof *moved);
        if (!moved)
            return false;
        list->at = moved;
    }
    list->at[list->count++] = *t;
    return true;
}

static inline nd_span nd_span_of(const nd_tokens *list)
{
    return (nd_span){list->at, list->count ? list->at + list->count : list->at};
}

static inline size_t nd_span_length(nd_span s)
{
    return (size_t)(s.end - s.begin);
}

/* Once it is laid out. */
static inline size_t nd_row_count(const nd_grid *g)
{
    return g->cells.count / g->width;
}

static inline nd_span nd_grid_row(const nd_grid *g, size_t row)
{
    return (nd_span){g->cells.at + (row ? g->ends[row - 1] : 0), g->cells.at + g->ends[row]};
}

static inline nd_token *nd_grid_cell(const nd_grid *g, size_t row, size_t column)
{
    return g->cells.at + row * g->width + column;
}

static inline const char *nd_column_name(const nd_grid *g, size_t column)
{
    return g->names ? g->names[column] : NULL;
}

static inline bool nd_is_digit(char c)
{
    return c >= '0' && c <= '9';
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

static inline bool nd_is_integer(const nd_token *t)
{
    return t->kind == ND_TOKEN_NUMBER && t->form == ND_VALUE_INTEGER && !t->is_percent;
}

/* Not spelled as a word, as NaN and None are. */
static inline bool nd_has_digits(const nd_token *t)
{
    return nd_is_numeric(t) && (t->form != ND_VALUE_BINARY || t->is_stored);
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

static inline bool nd_can_occur(const nd_reader *r, int64_t outcome)
{
    return outcome >= r->hints->lowest && outcome <= r->hints->highest;
}

#endif
