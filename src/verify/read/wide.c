/* A table on its side has a row for each column, and may be wrapped into bands of such rows. */
#include "verify/read/reader.h"

enum {
    MOST_ROWS = 16 /* in a band, unless the notation shows the bands */
};

typedef struct {
    size_t rows;    /* in a band */
    bool is_headed; /* the top row has no label, but those below may: pandas's "3 4 5" */
    bool is_labelled;
} bands;

/* Into the scratch, upright, after one row of the labels. False if a band's rows differ in length,
 * or in their labels from the first band's, or if a label is only a template. */
static bool turn(nd_reader *r, const bands *b)
{
    nd_tokens *upright = &r->scratch;
    size_t i = 0, start = b->rows;
    upright->count = 0;
    for (nd_span rest = nd_span_of(&r->cells), row; nd_next_row(&rest, &row); i++) {
        const size_t column = i % b->rows;
        const bool has_label = b->is_headed && !column ? !row.begin->kind : b->is_labelled;
        const nd_token label = has_label ? *row.begin++ : (nd_token){0};
        row = label.kind == ND_TOKEN_TEXT && !r->table.top.delimiter ? nd_after_words(row) : row;
        start = column || !i ? start : upright->count;
        const size_t end = start + nd_span_length(row) * b->rows;
        if (end > r->cells.count + b->rows || (column && end != upright->count))
            return false;
        while (upright->count < end)
            if (!nd_push(r, upright, label))
                return false;
        if (i >= b->rows
                ? !nd_same_text(&label, upright->at + column)
                : i && label.kind == ND_TOKEN_TEXT && nd_same_text(&label, upright->at + i - 1))
            return false;
        upright->at[column] = label;
        for (size_t at = start + column; at < end; at += b->rows)
            upright->at[at] = *row.begin++;
    }
    return i % b->rows == 0 && upright->count > b->rows;
}

static bool names_outcomes(nd_reader *r, const nd_token *label)
{
    return label->kind == ND_TOKEN_TEXT && nd_names(nd_name_of(r, label), ND_NAMES_OUTCOMES);
}

static bool ascends(const nd_reader *r, const bands *b, size_t column)
{
    const nd_span cells = {r->scratch.at + b->rows + column, nd_span_of(&r->scratch).end};
    const nd_shape shape = nd_shape_of(cells, b->rows);
    return shape.ascends && shape.digits == shape.cells;
}

/* The outcomes run along a row, or else each row has a label and a value for every outcome. */
static bool reads_as_wide(nd_reader *r, const bands *b)
{
    const nd_block *table = &r->table;
    const size_t length = r->scratch.count / b->rows - 1;
    const bool is_full = length == r->hints->outcome_count;
    const nd_token *first = r->scratch.at + b->rows; /* of each row */
    for (size_t i = 0; i < b->rows && length > 1; i++)
        if (names_outcomes(r, r->scratch.at + i) && ascends(r, b, i))
            return true;
    if (!ascends(r, b, 0))
        return b->is_labelled && is_full && b->rows == table->rows && length > ND_MAX(b->rows, 4);
    const bool may_lack_outcomes =
        r->hints->partial || (r->hints->is_histogram && nd_can_occur(r, table->top.least) &&
                              nd_can_occur(r, table->top.most));
    if (!b->is_labelled && r->cells.count == r->hints->outcome_count && !may_lack_outcomes)
        return false;
    if (b->is_headed && table->top.start != r->cells.at->is_r_index)
        return true;
    if (table->top.numbers > 2 || (b->is_headed && b->rows < table->rows))
        return (length > b->rows || !nd_shape_of((nd_span){first, first + b->rows}, 1).is_whole) &&
               (b->is_labelled || b->rows == 2 || is_full);
    /* Two rows of two are wide if they cannot be upright. */
    const nd_shape values = nd_shape_of((nd_span){first + 1, nd_span_of(&r->scratch).end}, 2);
    return table->rows == 2 && length == 2 &&
           (values.start == ND_NOT_WHOLE
                ? values.inexact == 2
                : !nd_can_occur(r, values.start) && nd_can_occur(r, table->top.start) &&
                      nd_can_occur(r, table->top.most));
}

/* The labels become the first row, as names. A header that counts from 0 or 1 may be an index. */
bool nd_turn_if_wide(nd_reader *r, bool has_integer_header)
{
    nd_block *table = &r->table;
    const bool is_shown = table->is_wide || table->band;
    bands b = {.rows = table->band ? table->band
                       : is_shown  ? table->rows
                                   : 2,
               .is_headed = has_integer_header || table->has_names};
    b.is_labelled = has_integer_header || table->is_indexed || r->cells.at->is_r_index ||
                    (!nd_is_numeric(r->cells.at) && !table->is_wide);
    if (is_shown && !turn(r, &b))
        return r->status == NDICE_OK &&
               nd_refuse(r, r->cells.at->line, "these columns do not join up; print all of them");
    if (!is_shown && !b.is_labelled &&
        (!table->top.ascends || table->top.numbers < (table->rows == 2 ? 2U : 3U)))
        return true;
    while (!is_shown && !(turn(r, &b) && reads_as_wide(r, &b)))
        if (r->status != NDICE_OK || ++b.rows > ND_MIN(table->rows, MOST_ROWS))
            return r->status == NDICE_OK;
    nd_replace_cells(r);
    bool is_index = nd_says(r->cells.at + b.rows, "0 1");
    for (const nd_token *label = r->cells.at; label < r->cells.at + b.rows; label++)
        is_index |= names_outcomes(r, label);
    table->is_indexed = b.is_headed && is_index && b.rows > 1U + table->is_wide;
    table->is_keyed = !table->is_indexed && b.rows > 1 && (b.is_headed || !b.is_labelled);
    table->has_names = true;
    r->suspects.count = table->is_wide ? r->suspects.count : 0; /* none is a column */
    r->width = b.rows;
    return r->status == NDICE_OK;
}
