/* What the line above a table's rows says about its columns. */
#include "reader.h"

#include <string.h>

/* pandas numbers the columns that have no names: ",0", or "0 1" over rows of three. */
static bool has_numbered_header(const reader *r)
{
    const grid *g = &r->grid;
    if (g->rows < 2 || g->keyed)
        return false;
    span first = grid_row(g, 0), second = grid_row(g, 1);
    size_t width = span_length(second);
    first.begin += first.begin->kind == TOKEN_EMPTY;
    int64_t value = 0;
    for (const token *t = first.begin; t < first.end; t++)
        if (t->form != VALUE_INTEGER || !whole_value(t, &value) || value != t - first.begin)
            return false;
    return span_length(first) + 1 == width;
}

static void drop_first_row(grid *g)
{
    size_t length = g->ends[0];
    g->indexed = g->cells->kind == TOKEN_EMPTY || 2 * length < g->ends[1];
    g->count -= length;
    g->rows--;
    memmove(g->cells, g->cells + length, g->count * sizeof *g->cells);
    for (size_t row = 0; row < g->rows; row++)
        g->ends[row] = g->ends[row + 1] - length;
}

/* Names beyond the rows' cells are for empty columns, which must not be the only values. */
static bool name_wider_columns(reader *r, const char **names, size_t count)
{
    grid *g = &r->grid;
    bool known = false, has_values = false;
    for (size_t column = 0; column < g->ends[0]; column++) {
        has_values |= names_values(names[column]);
        known |= has_values || names_outcomes(names[column]);
    }
    for (size_t column = g->ends[0]; known && !has_values && column < count; column++)
        if (names_values(names[column]))
            return refuse(r, g->cells->line, "column '%.40s' is empty; write the values in it",
                          names[column]);
    if (known)
        g->names = names;
    return true;
}

/* A line of the wrong number of names is a title. With one name too few, an index comes first. */
static bool name_columns(reader *r, span header, char row_delimiter)
{
    grid *g = &r->grid;
    size_t width = g->ends[0], count = 0;
    char delimiter = delimiter_of(header);
    const char **names = NULL;
    if (!name_fields(r, header, delimiter, &names, &count))
        return false;
    bool all_text = !count_kind(header, TOKEN_NUMBER);
    if (delimiter && count > width && all_text)
        return name_wider_columns(r, names, count);
    const token *last = header.end - 1;
    if (count + 1 == width && delimiter &&
        (last->mark == delimiter || (last->text && !*last->text)))
        names[count++] = "";
    if (count == width && (delimiter || all_text || width == 1))
        g->names = names;
    if (count && count + 1 == width && delimiter == row_delimiter && all_text &&
        !header.begin->comment) {
        memmove((void *)(names + 1), (const void *)names, count * sizeof *names);
        names[0] = "";
        /* A lone word may be a title, unless it names the values. */
        if (count > 1 || names_values(names[1]))
            g->names = names;
    }
    return true;
}

/* With no index, pandas's header of "0,1" looks like a chance of 1 for the outcome 0. */
static bool starts_with_zero_one(const reader *r)
{
    const grid *g = &r->grid;
    const token *cells = g->cells;
    return g->rows > 1 && !g->keyed && g->ends[0] == 2 && !can_occur(r->hints, 0) &&
           is_one_of(cells[0].text, "0") && is_one_of(cells[1].text, "1") &&
           grid_row(g, 1).end[-1].form == VALUE_DECIMAL;
}

bool read_header(reader *r, span header, char row_delimiter)
{
    if (has_numbered_header(r))
        drop_first_row(&r->grid);
    else if (header.begin && !name_columns(r, header, row_delimiter))
        return false;
    if (!r->grid.names && !r->grid.indexed && starts_with_zero_one(r))
        return refuse(r, r->grid.cells->line,
                      "0 and 1 could be the columns' names or a row; name the columns");
    /* The footer of a pandas Series. */
    r->grid.indexed |= r->grid.ends[0] == 2 && strstr(r->text, "dtype: ");
    return true;
}
