/* What the stages of the reader share. Each line, or each innermost pair of brackets, becomes a row
 * of cells, and each run of like rows a block. One block is the table. Any other must be a caption
 * that could not be a row of it, or the file is refused. A stage returns false once it refuses. */
#ifndef ND_VERIFY_READ_READER_H
#define ND_VERIFY_READ_READER_H

#include "base/integers.h"
#include "base/text.h"
#include "verify/read/token.h"
#include "verify/wording.h"

#define ND_NO_COLUMN SIZE_MAX
#define ND_NOT_WHOLE INT64_MIN
#define ND_MAX_COLUMNS 1000
#define ND_MAX_NESTING 64
#define ND_STATISTICS                                                                              \
    "total totals sum all mean average avg variance var sd std stdev median mode time"
#define ND_IN_BRACKETS '[' /* in place of a delimiter */

typedef struct {
    nd_token *at;
    size_t count, capacity;
} nd_tokens;

/* What a row or a column is made of. */
typedef struct {
    nd_token first;                /* of the cells that are not empty */
    size_t cells, numbers, digits; /* `digits` leaves out NaN and its like */
    size_t inexact, words, nulls, quoted, ranges;
    int64_t start, least, most; /* the first number or ND_NOT_WHOLE; the rest if is_whole */
    bool is_whole, ascends;     /* of the numbers with digits */
    bool has_pair, holds_list;  /* two numbers side by side, or many */

    char delimiter;          /* of a row; 0 for spaces */
    uint64_t lead, template; /* hashes of what comes before its first number, and its second */
    bool has_marks;          /* a bracket or a sign, which no wrapped list has */
    bool is_vector;          /* R's */
    bool is_tabular;         /* it could stand under a header, and is no sentence */
    bool is_key;             /* "x: 2", whose value may be on the next line */
    bool is_tail;            /* "P(X >= 7)" */
    bool is_remark;          /* a tail, a timing, a count of things, or parameters */
    bool gives_value;        /* it ends in an integer and then a chance */
} nd_shape;

/* A run of like rows. */
typedef struct {
    nd_shape top, last;
    size_t begin, end; /* of its cells */
    size_t rows, numbers;
    size_t band;             /* the rows before Octave announces more columns, or 0 */
    size_t break_line;       /* of the first text since the block before, or 0 */
    size_t quoted_line;      /* of a string before it, such as "3 0.5"; or 0 */
    nd_tokeniser above[3];   /* before the two lines above, nearest first, and the last comment */
    uint64_t header;         /* the template of the line above, if that is indented text */
    nd_token lone_word;      /* where one more value would stand, if its line is not 0 */
    bool has_gap, has_blank; /* before it: a comment or a blank line; the latter */
    bool has_labels;         /* its rows start with words that differ */
    bool has_marks, has_ascent; /* in any row */
    bool has_names;             /* in its first row */
    bool is_wide, is_list;      /* by its brackets */
    bool is_indexed, is_keyed;  /* the first column is a row index, or the outcomes */
    bool is_binary32;
} nd_block;

typedef struct {
    const nd_read_hints *hints;
    ndice_ctx *ctx;
    bool wants_rows;  /* cases or samples, whose lines are never turned into columns */
    bool is_streamed; /* later rows are split by words alone, so no label may take in a number */
    ndice_status status;
    size_t held; /* bytes */
    nd_read_storage *storage;
    nd_tokens tokens, cells, scratch; /* the tokens are those of one line */

    nd_block *blocks, next; /* `next` gathers what has come since the last row */
    size_t block_count, block_capacity;
    bool joins_commas;            /* "0,05" has shown that a comma is no delimiter */
    nd_tokens suspects;           /* integers in captions that must not be missing outcomes */
    size_t stray_line;            /* of a caption with a number that could be a value; or 0 */
    nd_tokens scalars;            /* three tokens each: the key, the value and their object */
    size_t skipped, skipped_line; /* lines or members with numbers that are not data; the first */

    nd_block table;     /* once it is chosen, the cells are its own */
    size_t width, rows; /* once they are laid out; a list has width 1 */
    const char **names; /* of each column, each perhaps NULL; or NULL */
    bool has_decimal_commas;
} nd_reader;

/* reader.c */
__attribute__((format(printf, 3, 4))) bool nd_refuse(nd_reader *r, size_t line, const char *format,
                                                     ...);
bool nd_refuse_token(nd_reader *r, const nd_token *t);
bool nd_check_limit(nd_reader *r, size_t line, const char *what, size_t size, size_t limit);
void *nd_reader_allocate(nd_reader *r, size_t count, size_t size); /* zeroed, in the storage */
char *nd_reader_copy(nd_reader *r, const char *text, size_t length);
void *nd_reader_grow(nd_reader *r, void *items, size_t *capacity, size_t count, size_t size);
bool nd_push(nd_reader *r, nd_tokens *list, nd_token t);
bool nd_push_all(nd_reader *r, nd_tokens *list, nd_span tokens);
void nd_drop_front(nd_tokens *list, size_t count);
void nd_replace_cells(nd_reader *r); /* by the scratch */
void nd_note_skipped(nd_reader *r, size_t line);
ndice_status nd_reader_finish(nd_reader *r); /* leaves the storage */

/* clean.c. Writes at most as many bytes as it uses, and a NUL. Unless `is_last`, it leaves the last
 * few bytes, which may be part of a character. Returns the end of what it wrote, or NULL. */
char *nd_clean(nd_reader *r, char *to, const char **from, const char *end, bool is_last,
               size_t line);

/* names.c */
typedef enum {
    ND_NAMES_OUTCOMES = 1,
    ND_NAMES_VALUES = 2,
    ND_NAMES_KNOWN = ND_NAMES_OUTCOMES | ND_NAMES_VALUES,
    ND_NAMES_COUNTS = 4,
    ND_NAMES_PERCENT = 8,
    ND_NAMES_INDEX = 16,
    ND_NAMES_LABELS = 32,
    ND_NAMES_PARAMETER = 64 /* a list that describes the roll */
} nd_name_sense;

bool nd_names(const char *name, nd_name_sense sense);
bool nd_any_names(const char *const *names, size_t count, nd_name_sense sense);
char *nd_name_of(nd_reader *r, const nd_token *t);

/* cells.c, commas.c and shape.c: from the tokens of a line to its cells, in the scratch. */
bool nd_next_line(nd_reader *r, nd_tokeniser *s); /* false at the end too */
bool nd_check_not_elided(nd_reader *r, nd_span line);
bool nd_split_line(nd_reader *r, char delimiter);
bool nd_split_like(nd_reader *r, const nd_shape *before, nd_shape *out);
const nd_token *nd_join_commas(const nd_token *first, const nd_token *end, const nd_token **parted,
                               nd_token *cell);
const nd_token *nd_find_decimal_comma(nd_span line);
bool nd_settle_commas(nd_reader *r);
nd_shape nd_shape_of(nd_span cells, size_t stride);
bool nd_is_summary(const nd_shape *line);
void nd_study_line(nd_span line, nd_span cells, nd_shape *shape);

/* items.c and brackets.c */
typedef struct {
    const nd_token *key, *call; /* each perhaps NULL */
    const nd_token *token;      /* the value, or the opening bracket */
    nd_span inside;             /* of a group, or of R's range 3:18 */
    size_t numbers;             /* at any depth, but for keys */
} nd_item;

bool nd_is_bare(const nd_token *t, nd_span line);
bool nd_is_nested(nd_span line);
bool nd_check_brackets(nd_reader *r, nd_span line);
bool nd_next_item(nd_span *rest, nd_item *out);
bool nd_expand_range(nd_reader *r, nd_span range);
size_t nd_column_named(const nd_reader *r, const nd_block *block, const nd_token *key);
bool nd_read_brackets(nd_reader *r);

/* lines.c, blocks.c and choice.c */
bool nd_read_text(nd_reader *r, const char *text);
nd_block *nd_open_block(const nd_reader *r); /* the last, if no text has come since */
bool nd_add_row(nd_reader *r, const nd_shape *shape, bool is_alike); /* from the scratch */
bool nd_could_be_wide(const nd_block *block);
bool nd_completes_row(const nd_block *block, const nd_shape *line);
bool nd_continues(const nd_reader *r, const nd_block *block, const nd_shape *line);
bool nd_choose_table(nd_reader *r);

/* captions.c */
bool nd_pass_caption(nd_reader *r, const nd_block *caption, const nd_block *table);
bool nd_suspect(nd_reader *r, nd_span cells); /* of being a row that the table lacks */
bool nd_check_captions(nd_reader *r, const nd_reading *values); /* NULL for cases and samples */

/* layout.c, wide.c, labels.c and header.c */
bool nd_lay_out(nd_reader *r);
bool nd_turn_if_wide(nd_reader *r, bool has_integer_header); /* sets the width if it turns */
bool nd_line_up_words(nd_reader *r);
bool nd_name_columns(nd_reader *r, size_t width);

/* columns.c and numeral.c */
typedef struct {
    size_t index, outcomes, values;
} nd_roles;

nd_shape nd_column_shape(const nd_reader *r, size_t column);
bool nd_refuse_choice(nd_reader *r, const char *cause, const char *option);
bool nd_find_column(nd_reader *r, const char *request, const char *option, size_t *column);
bool nd_assign_roles(nd_reader *r, nd_roles *role);
bool nd_take_value(nd_reader *r, const nd_token *cell, nd_read_value *out);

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

static inline nd_span nd_span_of(const nd_tokens *list)
{
    return (nd_span){list->at, list->count ? list->at + list->count : list->at};
}

/* Whether a column of whole numbers spans 0..rows-1 or 1..rows. */
static inline bool nd_counts_rows(const nd_shape *column, size_t rows)
{
    return (column->least == 0 || column->least == 1) &&
           nd_distance(column->least, column->most) + 1 == rows;
}

static inline const char *nd_column_name(const nd_reader *r, size_t column)
{
    return r->names ? r->names[column] : NULL;
}

static inline bool nd_can_occur(const nd_reader *r, int64_t outcome)
{
    return outcome >= r->hints->lowest && outcome <= r->hints->highest;
}

#endif
