/* A fixture: a header of names, then one case a row; or records in brackets. */
#include "reader.h"

#include <stdio.h>

/* The header is the last line of names before the first line of numbers; a comment will serve. */
static bool find_header(reader *r, span *header)
{
    const token *end = r->tokens + r->token_count;
    for (span line = line_at(r, r->tokens); line.begin < end; line = line_at(r, line.end)) {
        size_t numbers = line.begin->comment ? 0 : count_kind(line, TOKEN_NUMBER);
        bool words = count_kind(line, TOKEN_WORD) > 0;
        if (numbers && (!words || (header->begin && numbers > 1 &&
                                   delimiter_of(line) == delimiter_of(*header))))
            return header->begin ||
                   refuse(r, line.begin->line, "no header comes first; name the columns");
        if (words && !numbers && (!line.begin->comment || !header->begin || header->begin->comment))
            *header = line;
    }
    return header->begin || refuse(r, 1, "no header is here; name the columns");
}

static bool add_case(reader *r, span line, char delimiter)
{
    grid *g = &r->grid;
    size_t start = g->count;
    for (const token *t = line.begin; t < line.end; t++)
        if (t->kind == TOKEN_ELLIPSIS)
            return refuse_token(r, t);
    if (line.begin->comment || count_kind(line, TOKEN_MARK) == span_length(line))
        return true;
    if (!add_fields(r, line, delimiter))
        return false;
    while (delimiter && g->count - start < g->width)
        if (!grid_add(r, &(token){.line = line.begin->line}))
            return false;
    return g->count - start == g->width ||
           refuse(r, line.begin->line, "this row has %zu cells, but the header names %zu",
                  g->count - start, g->width);
}

static bool read_case_rows(reader *r)
{
    span header = {0};
    const token *end = r->tokens + r->token_count;
    if (!find_header(r, &header))
        return false;
    char delimiter = delimiter_of(header);
    if (!name_fields(r, header, delimiter, &r->grid.names, &r->grid.width))
        return false;
    for (span line = line_at(r, header.end); line.begin < end; line = line_at(r, line.end))
        if (!add_case(r, line, delimiter))
            return false;
    return true;
}

static bool read_grid(reader *r)
{
    span nest = {0};
    if (!r->token_count)
        return true;
    if (!(find_nest(r, &nest) ? read_nest(r, nest) : read_case_rows(r)))
        return false;
    return !r->grid.count || r->grid.names || refuse(r, 1, "the columns have no names; name them");
}

static bool take_cases(reader *r, case_table *out)
{
    const grid *g = &r->grid;
    out->cells = reader_allocate(r, g->count * sizeof *out->cells);
    out->percent_columns = reader_allocate(r, g->width * sizeof *out->percent_columns);
    out->count_columns = reader_allocate(r, g->width * sizeof *out->count_columns);
    if (!out->cells || !out->percent_columns || !out->count_columns)
        return false;
    out->names = g->names;
    out->column_count = g->names ? g->width : 0;
    out->row_count = out->column_count ? g->count / g->width : 0;
    for (size_t column = 0; column < out->column_count; column++) {
        out->percent_columns[column] = names_percent(g->names[column]);
        out->count_columns[column] = names_counts(g->names[column]);
        if (!g->names[column])
            g->names[column] = "";
    }
    for (size_t i = 0; i < out->row_count * out->column_count; i++) {
        out->cells[i] = value_of(g->cells + i);
        out->percent_columns[i % g->width] |= g->cells[i].percent;
    }
    (void)snprintf(out->shape, sizeof out->shape, "a table of cases with %zu columns%s",
                   out->column_count, r->commas == COMMA_IS_POINT ? ", decimal commas" : "");
    return true;
}

bool read_cases(case_table *out, const char *bytes, size_t length, reading_error *error)
{
    static const reading_hints no_hints = {.lowest = INT64_MIN, .highest = INT64_MAX};
    *out = (case_table){0};
    *error = (reading_error){0};
    reader r = {.hints = &no_hints, .error = error, .storage = &out->storage};
    if (length > READING_MAX_BYTES)
        return refuse_past_limit(&r, 0, "the file's size in bytes", READING_MAX_BYTES);
    bool read = tokenise(&r, bytes, length) && read_grid(&r) && take_cases(&r, out);
    reader_finish(&r);
    return read;
}

void case_table_release(case_table *table)
{
    storage_release(table->storage);
    *table = (case_table){0};
}
