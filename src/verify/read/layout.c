/* Gives the table's cells their width and their names, as a table or as a list. */
#include "verify/read/reader.h"

/* pandas and R head the columns of a frame with integers: ",0" or "3 4 5" over longer rows. A short
 * first row that is not indented, or ends in an empty cell, has lost its value. */
static bool has_integer_header(const nd_reader *r, nd_span header, nd_span rest)
{
    const nd_shape *top = &r->table.top;
    nd_span below;
    if (!top->ascends || top->inexact || top->words || top->digits < top->numbers ||
        top->delimiter == ND_IN_BRACKETS || !nd_next_row(&rest, &below))
        return false;
    if (top->delimiter && header.begin->kind && top->cells == r->table.last.cells)
        return false;
    if (top->first.is_r_index)
        return top->first.text[-1] == ',';
    const size_t values = below.begin->kind == ND_TOKEN_TEXT && !top->delimiter
                              ? nd_span_length(nd_after_words(below))
                              : nd_span_length(below) - 1;
    return below.begin->kind && values == top->numbers &&
           nd_span_length(header) == values + !header.begin->kind &&
           (top->numbers > 2 || !nd_is_numeric(below.begin) ||
            nd_same_text(header.begin, below.begin) ||
            (top->delimiter
                 ? top->numbers > 1 || !header.begin->kind
                 : nd_indent_of(header.begin) > nd_indent_of(below.begin) + below.begin->length));
}

static bool could_be_outcomes(const nd_reader *r, bool is_last_column)
{
    int64_t value = 0, first = 0;
    bool varies = false;
    for (nd_span rest = nd_span_of(&r->cells), row; nd_next_row(&rest, &row);) {
        if (!nd_whole_value(is_last_column ? row.end - 1 : row.begin, &value))
            return false;
        first = row.begin == r->cells.at ? value : first;
        varies |= value != first || row.begin->is_beyond;
    }
    return varies;
}

/* Whether rows, the first of this width, are one list wrapped over lines. */
static bool is_list(const nd_reader *r, size_t width)
{
    const nd_read_hints *hints = r->hints;
    const nd_block *table = &r->table;
    const bool is_full = r->cells.count == hints->outcome_count;
    const bool is_ragged = r->cells.count != width * table->rows;
    const bool is_chosen = hints->column || hints->argument;
    const bool is_named = nd_any_names(r->names, width, ND_NAMES_KNOWN);
    const size_t words = nd_count_kind(nd_span_of(&r->cells), ND_TOKEN_TEXT);
    if (r->wants_rows)
        return r->is_streamed && is_ragged && !is_named && !words;
    if (table->is_keyed || table->is_indexed || (is_named && (table->rows > 1 || !is_full)) ||
        (words >= ND_MIN(table->rows, 2) &&
         !(r->cells.count >= hints->outcome_count && table->rows == 1 && !hints->partial &&
           nd_is_numeric(r->cells.at))))
        return false;
    /* "3 0.5" is an outcome and its value unless a list of two is due. */
    if (table->rows == 1)
        return table->is_list ||
               (!nd_whole_value(r->cells.at, &(int64_t){0}) &&
                !(hints->partial && r->cells.at->is_null)) ||
               (!is_chosen &&
                (!hints->partial || (is_full && r->cells.at->form == ND_VALUE_DECIMAL)) &&
                (is_full || (width > 2 && hints->outcome_count > 1)));
    if (table->has_marks || is_chosen || (!is_ragged && table->rows == hints->outcome_count))
        return false;
    const bool has_outcomes =
        could_be_outcomes(r, false) || (!is_ragged && could_be_outcomes(r, true));
    if (is_full && !hints->partial)
        return !has_outcomes || width > 3;
    return !has_outcomes && (width > 3 || (is_ragged && width > 2));
}

/* In "pmf of 2 dice: 0.25 0.5 0.25", perhaps wrapped, the list starts after the last word. Returns
 * the cells before it, or 0 if there is no such list. */
static size_t label_of_list(const nd_reader *r, nd_span top, nd_span rest)
{
    const nd_token *start = nd_after_words(top).begin;
    const nd_shape list = nd_shape_of((nd_span){start, top.end}, 1);
    const bool is_list = rest.begin == rest.end
                             ? !r->hints->column && !r->names &&
                                   ((list.numbers > 2 && list.inexact != 1) ||
                                    list.numbers == r->hints->outcome_count)
                             : list.inexact > 2 && !nd_count_kind(rest, ND_TOKEN_TEXT);
    return is_list && r->table.top.delimiter != ND_IN_BRACKETS ? (size_t)(start - top.begin) : 0;
}

/* Whether one cell for each outcome, so far apart, runs from the lowest up to the highest. */
static bool lists_outcomes(const nd_reader *r, size_t step)
{
    const size_t count = r->cells.count / 2;
    const nd_shape shape = nd_shape_of((nd_span){r->cells.at, r->cells.at + count * step}, step);
    return shape.ascends && shape.digits == count && shape.least == r->hints->lowest &&
           shape.most == r->hints->highest;
}

/* Each value may follow its outcome. But the values at every integer, or at every stride, may be
 * just as many. */
static bool lay_out_list(nd_reader *r)
{
    const size_t count = r->cells.count;
    r->width = 1;
    const nd_span cells = nd_span_of(&r->cells);
    const nd_shape even = nd_shape_of(cells, 2);
    const bool is_paired =
        count >= 6 && even.ascends && !even.inexact && even.digits == even.cells &&
        nd_shape_of((nd_span){cells.begin + 1, cells.end}, 2).inexact == even.cells;
    if (!is_paired && (count % 2 || count / 2 != r->hints->outcome_count || count < 4 ||
                       (!lists_outcomes(r, 1) && !lists_outcomes(r, 2))))
        return true;
    r->names = NULL;
    r->table.is_keyed = true;
    r->width = 2;
    return is_paired ||
           (!lists_outcomes(r, 1) &&
            nd_distance(r->hints->lowest, r->hints->highest) % (count - 1)) ||
           nd_refuse(r, r->cells.at->line,
                     "some of these numbers could be outcomes; print one outcome and value a line");
}

/* A delimited row may leave out empty cells at its end, and may have a remark there. */
static bool even_out(nd_reader *r, bool is_delimited)
{
    bool is_even = true;
    for (nd_span rest = nd_span_of(&r->cells), row; is_even && nd_next_row(&rest, &row);)
        is_even = nd_span_length(row) == r->width;
    if (is_even)
        return true;
    r->scratch.count = 0;
    for (nd_span rest = nd_span_of(&r->cells), row; nd_next_row(&rest, &row);) {
        const size_t length = nd_span_length(row), kept = ND_MIN(length, r->width);
        if (length != r->width &&
            (!is_delimited || nd_shape_of((nd_span){row.begin + kept, row.end}, 1).digits))
            return nd_refuse(
                r, row.begin->line,
                "this row has %zu cells, but line %zu has %zu; give every row the same columns",
                length, r->cells.at->line, r->width);
        for (size_t i = 0; i < r->width; i++)
            if (!nd_push(r, &r->scratch,
                         i < kept ? row.begin[i] : (nd_token){.line = row.begin->line}))
                return false;
    }
    nd_replace_cells(r);
    return true;
}

static bool take_names(nd_reader *r)
{
    r->names = (const char **)nd_reader_allocate(r, r->width, sizeof *r->names);
    for (size_t i = 0; r->names && i < r->width; i++)
        if (r->cells.at[i].kind == ND_TOKEN_TEXT)
            r->names[i] = nd_name_of(r, r->cells.at + i);
    nd_drop_front(&r->cells, r->width);
    return r->status == NDICE_OK && (r->width > 1 || lay_out_list(r));
}

/* With no index, pandas's header of "0,1" looks like a chance of 1 for the outcome 0. */
static bool check_first_row(nd_reader *r)
{
    return r->names || r->table.is_keyed || r->width != 2 || r->table.rows < 2 ||
           nd_can_occur(r, 0) || r->hints->starts_at_one || !nd_says(r->cells.at, "0") ||
           !nd_says(r->cells.at + 1, "1") || r->cells.at[3].form != ND_VALUE_DECIMAL ||
           nd_refuse(r, r->cells.at->line,
                     "0 and 1 could be the columns' names or a row; name the columns");
}

static bool find_width(nd_reader *r)
{
    nd_block *table = &r->table;
    const bool is_delimited = table->top.delimiter && table->top.delimiter != ND_IN_BRACKETS;
    nd_span rest = nd_span_of(&r->cells), top;
    (void)nd_next_row(&rest, &top);
    const size_t length = nd_span_length(top), width = is_delimited ? table->top.cells : length;
    if (table->top.words == 1 && nd_says(top.begin, "(index)")) { /* Node's corner */
        *r->cells.at = (nd_token){.line = top.begin->line, .is_first = true};
        table->top.words = 0;
    }
    const bool is_headed = !table->is_keyed && has_integer_header(r, top, rest);
    if (!table->has_names && !table->is_wide && !nd_name_columns(r, width))
        return false;
    table->is_indexed |= width > 1 && r->names && !**r->names;
    const bool could_be_wide = !r->wants_rows && !table->is_keyed && !table->has_names &&
                               table->rows > 1 && !nd_any_names(r->names, width, ND_NAMES_KNOWN);
    if ((table->is_wide || table->band || could_be_wide) && !nd_turn_if_wide(r, is_headed))
        return false;
    if (table->has_names) {
        r->width = r->width ? r->width : length;
        return take_names(r);
    }
    if (is_headed && table->top.start == top.begin->is_r_index &&
        nd_distance(table->top.start, table->top.most) + 1 == table->top.numbers) {
        table->is_indexed = true;
        r->width = table->top.numbers + 1;
        r->names = NULL;
        nd_drop_front(&r->cells, length);
        return even_out(r, is_delimited);
    }
    /* R's write.table quotes the numbers of the rows. */
    table->is_indexed |=
        width > 1 && (top.begin->is_r_index ||
                      (top.begin->is_quoted && nd_says(top.begin, "1") && !top.end[-1].is_quoted));
    const size_t label = label_of_list(r, top, rest);
    if (label || (r->cells.count > table->rows && is_list(r, length))) {
        nd_drop_front(&r->cells, label);
        r->names = NULL;
        return lay_out_list(r);
    }
    r->width = r->names ? width : length;
    const bool has_words =
        !table->top.delimiter && nd_count_kind(nd_span_of(&r->cells), ND_TOKEN_TEXT);
    return (has_words ? nd_line_up_words(r) : even_out(r, is_delimited)) &&
           (r->width == 1 ? lay_out_list(r) : check_first_row(r));
}

bool nd_lay_out(nd_reader *r)
{
    if (!nd_settle_commas(r) || !find_width(r))
        return false;
    r->rows = r->width ? r->cells.count / r->width : 0;
    return true;
}
