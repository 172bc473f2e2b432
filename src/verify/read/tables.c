/* From runs of rows to one table: picks it, joins its wrapped parts, and lines up its columns. */
#include "verify/read/reader.h"

static nd_span row_of(const nd_reader *r, const nd_part *part, size_t row)
{
    return nd_grid_row(&r->grid, part->first_row + row);
}

static bool has_column_range(const nd_part *part)
{
    return part->header.begin && nd_is_column_range(part->header);
}

/* A frame too wide for the terminal repeats its row labels under new names. */
static bool continues(const nd_reader *r, const nd_part *part, const nd_part *first)
{
    if (has_column_range(part))
        return has_column_range(first) && !nd_says(part->header.begin + 1, "1");
    const nd_token *name = part->header.begin;
    if (r->delimiter || !name || !first->header.begin || part->rows != first->rows ||
        name->text[-1] != ' ' || name->line != part->break_line ||
        nd_same_text(name, first->header.begin))
        return false;
    for (size_t row = 0; row < part->rows; row++)
        if (!nd_same_text(row_of(r, part, row).begin, row_of(r, first, row).begin))
            return false;
    return true;
}

/* Keeps only the parts' rows. */
static void keep_rows(nd_grid *g, const nd_part *first, const nd_part *last)
{
    const size_t start = first->first_row ? g->ends[first->first_row - 1] : 0;
    g->rows = last->first_row + last->rows - first->first_row;
    for (size_t row = 0; row < g->rows; row++)
        g->ends[row] = g->ends[first->first_row + row] - start;
    g->cells.count = g->ends[g->rows - 1];
    memmove(g->cells.at, g->cells.at + start, g->cells.count * sizeof *g->cells.at);
}

/* The scratch holds the new cells, in rows of one width. */
static bool replace_cells(nd_reader *r, size_t rows)
{
    nd_grid *g = &r->grid;
    const nd_tokens old = g->cells;
    g->cells = r->scratch;
    r->scratch = old;
    g->rows = rows;
    for (size_t row = 0; row < rows; row++)
        g->ends[row] = (row + 1) * (g->cells.count / rows);
    return true;
}

static bool add_cells(nd_reader *r, nd_span cells)
{
    for (const nd_token *t = cells.begin; t < cells.end; t++)
        if (!nd_push(r, &r->scratch, t))
            return false;
    return true;
}

static bool refuse_misfit(nd_reader *r, nd_span row)
{
    for (const nd_token *t = row.begin; t < row.end; t++)
        if (t->kind == ND_TOKEN_MALFORMED)
            return nd_refuse_token(r, t);
    return nd_refuse(r, row.begin->line,
                     "these numbers could be data, but do not fit the rest; print one list or "
                     "table, or start the line with #");
}

static bool join_wrapped(nd_reader *r, const nd_part *parts, size_t count)
{
    nd_grid *g = &r->grid;
    const size_t labels = !has_column_range(parts);
    size_t width = labels;
    g->names = (const char **)nd_reader_allocate(r, g->cells.count + 1, sizeof *g->names);
    for (size_t i = 0; g->names && i < count; i++) {
        const size_t cells = nd_span_length(row_of(r, parts + i, 0));
        const char **names = NULL;
        size_t named = 0;
        int64_t start = 0;
        if ((i > 0 && !parts[i].is_wrapped) || parts[i].rows != parts->rows ||
            (!labels &&
             (!nd_whole_value(parts[i].header.begin + 1, &start) || (uint64_t)start != width + 1)))
            return nd_refuse(r, parts[i].first_line.begin->line,
                             "these columns do not follow those before; print all of them");
        if (labels && !nd_name_columns(r, parts + i, cells, &names, &named))
            return false;
        for (size_t column = labels; column < cells; column++)
            g->names[width++] = column < named ? names[column] : NULL;
    }
    r->scratch.count = 0;
    for (size_t row = 0; g->names && row < parts->rows; row++) {
        for (size_t i = 0; i < count; i++) {
            const nd_span cells = row_of(r, parts + i, row);
            if (nd_span_length(cells) != nd_span_length(row_of(r, parts + i, 0)))
                return refuse_misfit(r, cells);
            if (!add_cells(r, (nd_span){cells.begin + (i ? labels : 0), cells.end}))
                return false;
        }
    }
    g->is_indexed = labels;
    const bool is_joined = g->names != NULL;
    g->names = labels ? g->names : NULL;
    return is_joined && replace_cells(r, parts->rows);
}

/* Cuts or pads each row to the width. Only text and empty cells may be cut. */
static bool set_width(nd_reader *r, size_t width)
{
    nd_grid *g = &r->grid;
    size_t even = 0;
    while (even < g->rows && g->ends[even] == (even + 1) * width)
        even++;
    if (even == g->rows)
        return true;
    r->scratch.count = 0;
    for (size_t row = 0; row < g->rows; row++) {
        const nd_span cells = nd_grid_row(g, row);
        const nd_token empty = {.line = cells.begin->line};
        for (size_t i = 0; i < ND_MAX(width, nd_span_length(cells)); i++) {
            const nd_token *t = i < nd_span_length(cells) ? cells.begin + i : &empty;
            if (i >= width && nd_has_digits(t))
                return nd_refuse(r, t->line,
                                 "this row has %zu cells, but the table has %zu columns",
                                 nd_span_length(cells), width);
            if (i < width && !nd_push(r, &r->scratch, t))
                return false;
        }
    }
    return replace_cells(r, g->rows);
}

static size_t filled_length(nd_span row)
{
    while (row.end > row.begin + 1 && row.end[-1].kind == ND_TOKEN_EMPTY)
        row.end--;
    return nd_span_length(row);
}

static bool line_up_fields(nd_reader *r, const nd_part *part)
{
    nd_grid *g = &r->grid;
    size_t width = 0, reach = 0, shortest = SIZE_MAX, named = 0;
    for (size_t row = 0; row < g->rows; row++) {
        const nd_span cells = nd_grid_row(g, row);
        width = ND_MAX(width, filled_length(cells));
        shortest = ND_MIN(shortest, nd_span_length(cells));
        for (size_t i = reach; i < nd_span_length(cells); i++)
            reach = nd_has_digits(cells.begin + i) ? i + 1 : reach;
    }
    if (!nd_name_columns(r, part, ND_MIN(g->ends[0], width), &g->names, &named))
        return false;
    if (g->names || shortest >= reach)
        return set_width(r, g->names ? named : width);
    /* Perhaps a wrapped list, so only the delimiters at the ends of lines go. */
    g->cells.count = 0;
    for (size_t row = 0, start = 0; row < g->rows; row++) {
        const size_t length =
            filled_length((nd_span){g->cells.at + start, g->cells.at + g->ends[row]});
        memmove(g->cells.at + g->cells.count, g->cells.at + start, length * sizeof *g->cells.at);
        start = g->ends[row];
        g->ends[row] = g->cells.count += length;
    }
    return true;
}

static size_t numbers_from(const nd_token *t, size_t most, ptrdiff_t step)
{
    size_t count = 0;
    while (count < most && nd_is_numeric(t + (ptrdiff_t)count * step))
        count++;
    return count;
}

/* Between spaces, labels such as "1 or 2" and "None" give rows of differing patterns. If all rows
 * start, or all end, with two numbers, whatever lies between those runs is one cell of text. */
static bool merge_labels(nd_reader *r, size_t lead, size_t trail)
{
    nd_grid *g = &r->grid;
    r->scratch.count = 0;
    for (size_t row = 0; row < g->rows; row++) {
        const nd_span cells = nd_grid_row(g, row);
        if (nd_span_length(cells) < lead + trail)
            return refuse_misfit(r, cells);
        const nd_span middle = {cells.begin + lead, cells.end - trail};
        nd_token label = {.text = cells.begin->text, .line = cells.begin->line};
        for (const nd_token *t = middle.begin; t < middle.end; t++) {
            if (nd_has_digits(t) && !nd_is_integer(t))
                return refuse_misfit(r, cells);
            label = *t;
            label.kind = ND_TOKEN_TEXT;
        }
        if (!add_cells(r, (nd_span){cells.begin, middle.begin}) ||
            !nd_push(r, &r->scratch, &label) || !add_cells(r, (nd_span){middle.end, cells.end}))
            return false;
    }
    return replace_cells(r, g->rows);
}

/* "1 way" and "2 ways" are alike. */
static bool is_same_word(const nd_token *a, const nd_token *b)
{
    return a->kind == b->kind && a->length + 1 >= b->length && b->length + 1 >= a->length &&
           memcmp(a->text, b->text, ND_MIN(a->length, b->length)) == 0;
}

/* In lines such as "P(X=3) = 0.5", the text that every row repeats is no column, but names one. */
static bool drop_template(nd_reader *r)
{
    nd_grid *g = &r->grid;
    const size_t width = g->width = g->ends[0];
    const char **names = (const char **)nd_reader_allocate(r, width + 1, sizeof *names);
    bool *is_repeated = names ? nd_reader_allocate(r, width, sizeof *is_repeated) : NULL;
    size_t kept = 0;
    for (size_t column = 0; is_repeated && column < width; column++) {
        const nd_token *t = g->cells.at + column;
        is_repeated[column] = t->kind == ND_TOKEN_TEXT;
        for (size_t row = 1; row < g->rows && is_repeated[column]; row++)
            is_repeated[column] = is_same_word(t, nd_grid_cell(g, row, column));
        kept += !is_repeated[column];
        if (!is_repeated[column])
            continue;
        const char *name = nd_name_of(r, t), *word = name;
        if (!name)
            return false;
        for (const char *at = name; *at; at++)
            word = nd_is_letter(*at) || nd_is_digit(*at) ? word : at + 1;
        if (kept &&
            (nd_is_one_of(name, "way ways") || (column + 1 == width && nd_names_percent(name))))
            names[kept - 1] = name;
        else if (column + 1 < width && (kept || !t[1].is_nested))
            names[kept] = word;
    }
    r->scratch.count = 0;
    for (size_t row = 0; is_repeated && row < g->rows; row++)
        for (size_t column = 0; column < width; column++)
            if (!is_repeated[column] && !nd_push(r, &r->scratch, nd_grid_cell(g, row, column)))
                return false;
    g->names = kept < width ? names : NULL;
    return is_repeated && replace_cells(r, g->rows);
}

static bool line_up_words(nd_reader *r, const nd_part *part)
{
    nd_grid *g = &r->grid;
    if (nd_count_kind(nd_span_of(&g->cells), ND_TOKEN_TEXT) &&
        (!nd_join_aligned(r, part->header) || (r->scratch.count && !replace_cells(r, g->rows))))
        return false;
    const nd_span first = nd_grid_row(g, 0);
    size_t lead = SIZE_MAX, trail = SIZE_MAX, wordy = 0, only_labels = 0, named = 0;
    nd_span unlike = {0}, with_text = {0};
    size_t fewest = SIZE_MAX; /* numbers in a row */
    for (size_t row = 0; row < g->rows; row++) {
        const nd_span cells = nd_grid_row(g, row);
        const size_t length = nd_span_length(cells), texts = nd_count_kind(cells, ND_TOKEN_TEXT);
        lead = ND_MIN(lead, numbers_from(cells.begin, length, 1));
        trail = ND_MIN(trail, numbers_from(cells.end - 1, length, -1));
        wordy += texts > 0;
        fewest = ND_MIN(fewest, length - texts);
        with_text = texts ? cells : with_text;
        only_labels += texts == (cells.begin->kind == ND_TOKEN_TEXT);
        bool is_alike = length == g->ends[0];
        for (size_t i = 0; i < length && is_alike; i++)
            is_alike = nd_is_numeric(cells.begin + i) == nd_is_numeric(first.begin + i);
        unlike = is_alike || unlike.begin ? unlike : cells;
    }
    /* "pmf = 0.25 0.5", perhaps wrapped, is a list. */
    const nd_token *sign = nd_find_mark(part->first_line, ":=");
    if (wordy == 1 && only_labels == g->rows && first.begin->kind == ND_TOKEN_TEXT && sign &&
        (g->rows > 1 || g->ends[0] > 3 || g->ends[0] == r->hints->outcome_count + 1) &&
        sign->text < first.begin[1].text && !first.begin[1].is_nested) {
        memmove(g->cells.at, g->cells.at + 1, --g->cells.count * sizeof *g->cells.at);
        for (size_t row = 0; row < g->rows; row++)
            g->ends[row]--;
        return true;
    }
    if (wordy && only_labels == g->rows && !r->wants_rows && nd_is_wide(r))
        return true;
    if (wordy && unlike.begin && lead < 2 && trail < 2 && (lead + trail < 2 || fewest > 2))
        return refuse_misfit(r, wordy == 1 ? with_text : unlike);
    if (wordy && unlike.begin && !merge_labels(r, lead, trail))
        return false;
    if (!nd_name_columns(r, part, g->ends[0], &g->names, &named))
        return false;
    /* R's write.table quotes the numbers of the rows. */
    g->is_indexed |= g->ends[0] > 1 && g->cells.at->is_quoted && nd_says(g->cells.at, "1") &&
                     !g->cells.at[g->ends[0] - 1].is_quoted;
    return !wordy || g->names || r->wants_rows || drop_template(r);
}

/* Text between rows parts two tables. Without any, a gap does, unless the rows count on over it. */
static bool starts_table(const nd_reader *r, const nd_part *part, bool by_gaps)
{
    int64_t last = 0, next = 0;
    if (part->is_wrapped || part->break_line || !by_gaps)
        return !part->is_wrapped && part->break_line;
    return !nd_whole_value(nd_grid_row(&r->grid, part->first_row - 1).begin, &last) ||
           !nd_whole_value(row_of(r, part, 0).begin, &next) || next <= last || next - 1 != last;
}

bool nd_choose_table(nd_reader *r, nd_part *parts, size_t count, bool may_wrap)
{
    bool by_gaps = true;
    for (size_t i = 1, start = 0; i < count; i++) {
        parts[i].is_wrapped = continues(r, parts + i, parts + start);
        by_gaps &= !parts[i].break_line;
        start = parts[i].is_wrapped ? start : i;
    }
    const size_t wanted = ND_MAX(r->hints->table, 1);
    size_t tables = 0, first = 0, last = 0;
    for (size_t i = 0; i < count; i++) {
        const bool starts = i == 0 || starts_table(r, parts + i, by_gaps);
        tables += starts;
        if (tables > 1 && !r->hints->table)
            return nd_refuse(r, parts[i].break_line,
                             "this line interrupts the data; if a second table starts here, choose "
                             "one with --table, or else start the line with #");
        first = starts && tables == wanted ? i : first;
        last = tables == wanted ? i : last;
    }
    if (tables < wanted)
        return nd_refuse(r, 0, "--table %zu is past the last table, which is %zu", wanted, tables);
    r->asides.count = tables > 1 ? 0 : r->asides.count;
    if (parts[last].is_wrapped || has_column_range(parts + first))
        return join_wrapped(r, parts + first, last - first + 1) && nd_lay_out(r, false);
    keep_rows(&r->grid, parts + first, parts + last);
    parts[first].first_row = 0;
    /* uniq -c writes a count in seven columns, a space and the line. */
    const nd_token *cell = r->grid.cells.at;
    r->has_counts_first = r->grid.ends[0] == 2 && !r->delimiter && cell->length < 7 &&
                          nd_is_integer(cell) && nd_is_integer(cell + 1) &&
                          nd_column_of(cell + 1) == 8 && nd_column_of(cell) + cell->length == 7;
    return (r->delimiter ? line_up_fields : line_up_words)(r, parts + first) &&
           nd_lay_out(r, may_wrap);
}
