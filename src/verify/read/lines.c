/* Walks through a text, line by line. Each line with a number goes into a block. */
#include "verify/read/reader.h"

typedef struct {
    nd_reader *r;
    nd_tokeniser start; /* of the line in hand */
    nd_shape before;    /* the last line that was no comment */
    uint64_t header;    /* the template of the line above the last block */
    size_t hashed_rows; /* comments that could be rows with a label, as "#1 2 0.5" could */
    bool takes_hashed_rows, has_only_comments;
    bool has_decimal_comma;
    bool awaits_band; /* Octave has announced more columns */
} walk;

/* "3: 0.25, 4: 0.5" is two rows. */
static bool take_row(nd_reader *r, nd_span line, const nd_shape *shape, bool is_alike)
{
    size_t pairs = 0;
    for (const nd_token *t = line.begin + 1; t + 1 < line.end; t++)
        pairs += nd_is_among(t->mark, ":=") && nd_is_numeric(t - 1) && nd_is_numeric(t + 1);
    while (r->scratch.at[r->scratch.count - 1].kind == ND_TOKEN_EMPTY)
        r->scratch.count--;
    const bool ends_row = is_alike && nd_completes_row(nd_open_block(r), shape);
    if (!nd_add_row(r, shape, is_alike))
        return false;
    nd_block *block = nd_open_block(r);
    r->cells.at[block->end - r->scratch.count].is_first = !ends_row;
    block->rows -= ends_row;
    if (2 * pairs == r->scratch.count && !r->wants_rows) {
        block->is_keyed = true;
        block->rows += pairs - 1;
        for (; pairs > 0; pairs--)
            r->cells.at[block->end - 2 * pairs].is_first = true;
    }
    return true;
}

/* Julia prints "3-element Vector{Float32}:" above a vector, and pandas "dtype: float32" below. */
static void note_type(nd_reader *r, nd_block *block, nd_span line)
{
    r->next.is_binary32 |= line.end[-2].mark == '}' && nd_says(line.end - 3, "float32");
    if (block && nd_says(line.end - 3, "dtype") && nd_says(line.begin, "dtype name length")) {
        block->is_binary32 |= nd_says(line.end - 1, "float32");
        block->is_indexed = true;
    }
}

/* Whether a line is no row, but leaves the block open: Octave's "Columns 7 through 12:", a repeated
 * header, or in a wide table a later band's header or a row of text. Should the table prove
 * upright, that could be a damaged row. */
static bool is_within_block(walk *w, nd_block *block, nd_span line, const nd_shape *shape)
{
    nd_block *next = &w->r->next;
    const bool names_band =
        line.end[-1].mark == ':' && shape->numbers && nd_says(line.begin, "column columns");
    w->awaits_band = names_band && block && shape->start > 1;
    if (block && w->awaits_band && !block->band)
        block->band = block->rows;
    if (names_band)
        next->has_gap = next->has_blank = !w->awaits_band;
    if (names_band ||
        (block && !shape->numbers && shape->template == w->header && !w->r->hints->table))
        return true;
    if (!block || w->r->wants_rows || !nd_could_be_wide(block) || next->has_gap || shape->inexact ||
        !shape->words)
        return false;
    size_t words = shape->numbers - shape->digits;
    for (const nd_token *t = line.begin; t < line.end; t++)
        words += t->kind == ND_TOKEN_TEXT || nd_is_among(t->mark, "#+-");
    if (words <= block->last.numbers)
        return block->header && !shape->numbers && line.begin->text[-1] == ' ';
    (void)nd_suspect(w->r, nd_span_of(&w->r->scratch));
    return true;
}

/* Text ends a block. But a lone word after one, or asterisks before, could stand for a value. */
static void take_text(nd_reader *r, nd_block *block, nd_span line, const nd_shape *shape)
{
    const nd_token word = nd_text_between(line.begin, line.end - 1);
    if (block && !r->next.has_gap && (line.begin + 1 == line.end || line.begin->mark == '*') &&
        !nd_says(&word, "done. done end finished ok"))
        block->lone_word = word;
    if (!r->block_count && line.begin + 1 == line.end && line.begin->is_quoted &&
        nd_is_digit(*word.text))
        r->next.quoted_line = word.line;
    r->next.lone_word = line.begin->mark == '*' ? word : (nd_token){0};
    r->next.header = word.text[-1] == ' ' && !shape->delimiter ? shape->template : 0;
    r->next.break_line = r->next.break_line ? r->next.break_line : word.line;
}

/* "You rolled NaN", or "hit," below a header. */
static bool is_failed_sample(const walk *w, const nd_shape *line)
{
    const bool is_below_header =
        line->delimiter && line->delimiter == w->before.delimiter && line->cells == w->before.cells;
    return w->r->is_streamed && line->words &&
           (line->numbers || (is_below_header && line->words < w->before.words));
}

/* Sets `is_apart` if the line is outside the block before it, so that it could be a header. */
static bool take_cells(walk *w, nd_block *block, nd_span line, bool *is_apart)
{
    nd_reader *r = w->r;
    nd_shape shape;
    if (!nd_split_like(r, &w->before, &shape) ||
        ((!shape.is_tabular || shape.numbers < 2) && !nd_check_not_elided(r, line)))
        return false;
    if (is_within_block(w, block, line, &shape))
        return r->status == NDICE_OK;
    const bool is_alike = block && shape.numbers && nd_continues(r, block, &shape);
    const bool is_row =
        is_alike || shape.digits || (shape.numbers && !shape.words) || is_failed_sample(w, &shape);
    w->has_decimal_comma |= r->tokens.count == 3 && nd_find_decimal_comma(line) == line.begin;
    w->header = is_alike || !shape.digits ? w->header : w->before.template;
    w->before = shape;
    *is_apart = !is_alike;
    if (!is_row)
        take_text(r, block, line, &shape);
    return !is_row || take_row(r, line, &shape, is_alike);
}

/* A line of marks alone is a rule, and makes no difference. */
static bool take_line(walk *w)
{
    nd_reader *r = w->r;
    const nd_span line = nd_span_of(&r->tokens);
    bool could_be_header = false;
    if (r->tokens.count > 1 && nd_count_kind(line, ND_TOKEN_MARK) == r->tokens.count &&
        !nd_find_mark(line, "%*"))
        return true;
    if (r->tokens.count > 2)
        note_type(r, nd_open_block(r), line);
    if (nd_is_nested(line)) {
        w->before = (nd_shape){0};
        could_be_header = nd_count_kind(line, ND_TOKEN_NUMBER) <= 4;
        if (!nd_check_not_elided(r, line) || !nd_check_brackets(r, line) || !nd_read_brackets(r))
            return false;
    } else if (!take_cells(w, nd_open_block(r), line, &could_be_header)) {
        return false;
    }
    if (could_be_header) {
        r->next.above[1] = r->next.above[0];
        r->next.above[0] = w->start;
    }
    return true;
}

/* A comment may be a header, or a tibble's note of rows left out. Among rows with labels, "#1" and
 * "!crit" are two more, and any other comment with a row's cells could be one. */
static bool take_comment(walk *w)
{
    nd_reader *r = w->r;
    nd_tokeniser inside = w->start;
    nd_shape shape;
    inside.opens_comments = true;
    r->next.above[2] = inside;
    if (!nd_next_line(r, &inside) || !nd_split_like(r, &w->before, &shape))
        return false;
    nd_token *marker = r->tokens.at;
    const nd_span line = nd_span_of(&r->tokens);
    const bool is_attached = r->tokens.count > 2 && !nd_gap_after(marker);
    const bool is_label = is_attached && shape.numbers &&
                          nd_count_kind(line, ND_TOKEN_NUMBER) > 1 &&
                          ((marker->mark == '#' && nd_is_integer(marker + 1)) ||
                           (shape.has_pair && (marker->mark == '!' || w->has_only_comments)));
    const bool is_first_row = shape.delimiter && !w->before.cells && shape.gives_value;
    const bool is_like_before =
        shape.delimiter == w->before.delimiter &&
        (shape.delimiter ? shape.cells == w->before.cells && (is_attached || !r->wants_rows)
                         : is_attached || (nd_is_among(marker->mark, "!%") && shape.gives_value));
    const bool could_be_row = shape.has_pair && (is_first_row || is_like_before);
    w->hashed_rows += is_label || could_be_row;
    if (is_label && w->takes_hashed_rows) {
        const size_t attached = !nd_is_among(marker[1].mark, ",;|\t");
        marker[attached] = nd_text_between(marker, marker + attached);
        nd_drop_front(&r->tokens, attached);
        return take_line(w);
    }
    if (could_be_row && w->takes_hashed_rows && !nd_suspect(r, nd_span_of(&r->scratch)))
        return false;
    r->next.has_gap = true;
    return !nd_open_block(r) || r->tokens.count < 4 || !nd_says(marker + 1, "\xE2\x84\xB9 i ...") ||
           nd_check_not_elided(r, line);
}

/* A name, which may be a number in quotes, and its statistics, above the header "#,%". */
static bool is_anydice_title(nd_span line, nd_tokeniser after)
{
    nd_token mark;
    return (line.begin->is_quoted || line.begin->kind == ND_TOKEN_TEXT) &&
           nd_find_mark(line, ",") && nd_next_token(&after, &mark) && mark.mark == '#' &&
           *after.at == ',' && !nd_is_digit(after.at[1]);
}

static bool take_lines(walk *w, const char *text)
{
    nd_reader *r = w->r;
    r->cells.count = r->block_count = r->scalars.count = r->suspects.count = r->skipped = 0;
    r->next = (nd_block){0};
    w->start = (nd_tokeniser){.at = text};
    for (nd_tokeniser at = w->start; nd_next_line(r, &at); w->start = at) {
        r->next.has_blank |= r->tokens.at->follows_blank && !at.is_element && !w->awaits_band;
        r->next.has_gap |= r->next.has_blank;
        if (is_anydice_title(nd_span_of(&r->tokens), at)) {
            r->next.break_line = r->tokens.at->line;
            nd_note_skipped(r, r->next.break_line);
        } else if (r->tokens.at->kind == ND_TOKEN_COMMENT ? !take_comment(w) : !take_line(w)) {
            return false;
        }
    }
    return r->status == NDICE_OK;
}

/* Two things show only in the file as a whole, which is then walked again: that its commas are
 * within numbers, and that "#1" is a label, since other rows have labels or there are no others. */
bool nd_read_text(nd_reader *r, const char *text)
{
    walk first = {.r = r}, second = first;
    bool has_labels = false, has_rows = false;
    if (!take_lines(&first, text))
        return false;
    for (size_t i = 0; i < r->block_count; i++) {
        const nd_block *block = r->blocks + i;
        has_rows |= block->rows > 1 || block->numbers > 3;
        const nd_shape *top = &block->top;
        const bool has_label =
            top->first.kind == ND_TOKEN_TEXT || (top->first.is_null && top->cells > 2) ||
            (top->words && top->has_pair && nd_is_numeric(r->cells.at + block->end - 1));
        has_labels |=
            block->has_labels || (has_label && top->is_tabular && !nd_could_be_wide(block));
    }
    second.takes_hashed_rows =
        has_labels ? first.hashed_rows > 0 : !has_rows && first.hashed_rows > 1;
    second.has_only_comments = !r->block_count;
    r->joins_commas = first.has_decimal_comma;
    return (!(r->joins_commas || second.takes_hashed_rows) || take_lines(&second, text)) &&
           nd_choose_table(r);
}
