/* Samples on lines. The first lines are read as any table is, to find the header and the column. */
#include "verify/samples/stream.h"

#include <stdio.h>

typedef struct {
    nd_stream *s;
    size_t first_line;    /* of the data */
    size_t column, width; /* without a delimiter, these count only numbers */
    size_t footer_line;   /* once one has come */
    bool is_labelled;     /* rows start with text */
} sample_table;

static bool take_sample(const sample_table *table, const nd_token *t)
{
    return nd_add_sample(table->s, t) &&
           (!table->footer_line || nd_refuse(&table->s->r, table->footer_line,
                                             "this line interrupts the samples; start it with #"));
}

/* Gathers the rest of the line that starts with `first`. */
static bool gather_line(nd_stream *s, nd_token first, nd_span *line)
{
    nd_reader *r = &s->r;
    r->tokens.count = 0;
    if (first.mark != ND_R_POSITION && !nd_push(r, &r->tokens, first))
        return false;
    for (nd_token t; !nd_at_line_end(s);)
        if (!nd_stream_token(s, &t, false) ||
            (t.kind != ND_TOKEN_EMPTY && !nd_push(r, &r->tokens, t)))
            return false;
    *line = nd_span_of(&r->tokens);
    return true;
}

static bool pass_footer(sample_table *table, nd_span line)
{
    nd_reader *r = &table->s->r;
    if (line.begin == line.end || nd_says(line.begin, "column columns"))
        return true;
    if (!table->footer_line && table->s->out->total)
        table->footer_line = line.begin->line;
    const nd_shape shape = nd_shape_of(line, 1);
    if (shape.digits)
        nd_note_skipped(r, line.begin->line);
    return nd_check_not_elided(r, line) &&
           ((!shape.holds_list && !shape.has_pair) ||
            nd_refuse(r, line.begin->line,
                      "these numbers could be samples; print one list, or start the line with #"));
}

/* A line that starts as a footer does, and not as the first row does. In a delimited table with
 * labels, "total" is one more. The scratch holds the line's cells. */
static bool is_summary(const sample_table *table, nd_span line, size_t cells)
{
    const nd_reader *r = &table->s->r;
    nd_shape shape = {0};
    if (nd_same_text(r->scratch.at, &r->table.top.first) ||
        (line.begin->mark != '[' &&
         !nd_says(line.begin, "name length dtype mean average total done elapsed time")))
        return false;
    nd_study_line(line, nd_span_of(&r->scratch), &shape);
    return shape.lead != r->table.top.lead &&
           !(r->table.top.delimiter && r->table.top.lead && cells >= table->width);
}

static bool take_row(sample_table *table, nd_span line)
{
    nd_reader *r = &table->s->r;
    const char delimiter = r->table.top.delimiter;
    if (!nd_split_line(r, delimiter))
        return false;
    const nd_token *sample = NULL;
    size_t cells = 0, numbers = 0;
    bool is_too_long = false;
    for (const nd_token *t = r->scratch.at; t < r->scratch.at + r->scratch.count; t++) {
        if (t->kind == ND_TOKEN_ELLIPSIS && !delimiter)
            return nd_refuse_token(r, t);
        numbers += nd_is_numeric(t);
        is_too_long |= nd_is_numeric(t) && cells >= table->width;
        if ((delimiter || nd_is_numeric(t)) && cells++ == table->column)
            sample = t;
    }
    const bool has_words = nd_count_kind(line, ND_TOKEN_TEXT) > 0;
    if (!numbers && !has_words)
        return true;
    if (numbers ? has_words && is_summary(table, line, cells) : !delimiter || cells < table->width)
        return pass_footer(table, line);
    if (!sample || is_too_long || (!delimiter && cells < table->width))
        return nd_refuse(r, line.begin->line, "this row has %zu cells, but the first has %zu",
                         cells, table->width);
    return take_sample(table, sample);
}

/* In a list, "3,,4" has lost a sample, and "4,067" is one number. */
static bool take_listed(const sample_table *table, const nd_token *t, size_t separators)
{
    nd_stream *s = table->s;
    if (separators > (s->rows.cells > 0))
        return nd_refuse_token(&s->r, &(nd_token){.line = t->line});
    if (separators && t->text[-1] == ',' && *t->text == '0' && t->length == 3 && nd_is_integer(t))
        return nd_refuse(&s->r, t->line, "a comma groups thousands; print samples without groups");
    return take_sample(table, t);
}

/* A column of a table, or with ND_NO_COLUMN every number on lines that start with one. */
static bool read_lines(sample_table *table)
{
    nd_stream *s = table->s;
    nd_token t;
    nd_span line;
    size_t separators = 0; /* since the last sample, on this line */
    while (nd_stream_token(s, &t, true) && t.kind != ND_TOKEN_EMPTY) {
        bool is_taken = true;
        if (t.kind == ND_TOKEN_COMMENT && table->is_labelled && t.length > 1 && t.text[1] != ' ' &&
            (nd_is_digit(t.text[1]) || memchr(t.text, s->r.table.top.delimiter, t.length)))
            return nd_refuse(&s->r, t.line,
                             "this could be a comment or a row; delete it, or quote its label");
        if (t.line < table->first_line || t.kind == ND_TOKEN_COMMENT)
            continue;
        if (t.is_first) {
            nd_end_sample_row(s);
            separators = 0;
        }
        if (table->column != ND_NO_COLUMN)
            is_taken = gather_line(s, t, &line) && take_row(table, line);
        else if (t.kind == ND_TOKEN_TEXT && t.line == table->first_line && !s->out->total)
            continue;
        else if (t.kind == ND_TOKEN_TEXT && t.is_first)
            is_taken = gather_line(s, t, &line) && pass_footer(table, line);
        else if (t.mark ? s->out->total && !strchr(",;|\t[]()/$\a", t.mark) : !t.is_r_index)
            is_taken = take_listed(table, &t, s->out->total ? separators : 0);
        if (!is_taken)
            return false;
        separators = t.mark ? separators + (t.mark == ',' || t.mark == ';') : 0;
    }
    return s->r.status == NDICE_OK;
}

/* Leaves ND_NO_COLUMN if every number is a sample. */
static bool find_column(nd_reader *r, const char *request, size_t *column)
{
    size_t count = 0, named = 0, last_named = 0;
    *column = ND_NO_COLUMN;
    if (request)
        return nd_find_column(r, request, "--column", column);
    if (r->width == 1 || (r->rows == 1 && !r->names && !r->table.is_indexed && !r->table.top.words))
        return true;
    for (size_t i = 0; i < r->width; i++) {
        const char *name = nd_column_name(r, i);
        const nd_shape cells = nd_column_shape(r, i);
        const bool counts_rows = cells.ascends && r->rows > 3 && nd_counts_rows(&cells, r->rows);
        if (nd_names_frequency(name) || (nd_is_one_of(name, "n") && r->width == 2 && i == 1))
            return nd_refuse(r, r->cells.at->line, "these are counts; give --as histogram");
        if (cells.digits <= cells.words || counts_rows || nd_names(name, ND_NAMES_LABELS) ||
            (i == 0 && (r->table.is_indexed || nd_names(name, ND_NAMES_INDEX))))
            continue;
        count++;
        *column = i;
        if (nd_names(name, ND_NAMES_OUTCOMES) || nd_is_one_of(name, "total")) {
            named++;
            last_named = i;
        }
    }
    if (count > 1 && named != 1 && (r->names || count < r->width || r->width == 2))
        return nd_refuse_choice(r, "more than one column could hold the samples", "--column");
    if (count > 1)
        *column = named ? last_named : ND_NO_COLUMN;
    return count || nd_refuse_choice(r, "no column holds samples", "--column");
}

bool nd_stream_rows(nd_stream *s, const char *end)
{
    nd_reader *r = &s->r;
    sample_table table = {.s = s};
    const char *surveyed = nd_reader_copy(r, s->tokeniser.at, (size_t)(end - s->tokeniser.at));
    if (!surveyed || !nd_read_text(r, surveyed) || !nd_check_captions(r, NULL) ||
        (r->cells.count && !find_column(r, s->request, &table.column)))
        return false;
    if (!r->cells.count || r->width <= 1)
        table.column = ND_NO_COLUMN;
    table.first_line = r->cells.count ? r->cells.at->line : 0;
    table.is_labelled = r->width > 1 && r->cells.at->kind == ND_TOKEN_TEXT;
    r->skipped = r->skipped && r->skipped_line < table.first_line;
    for (size_t i = 0, column = table.column; i < r->width && column != ND_NO_COLUMN; i++) {
        const bool is_counted = r->table.top.delimiter || nd_is_numeric(r->cells.at + i);
        table.width += is_counted;
        table.column -= !is_counted && i < column;
    }
    if (table.column != ND_NO_COLUMN)
        (void)snprintf(s->out->shape, sizeof s->out->shape, "samples in column %zu",
                       table.column + 1);
    return read_lines(&table);
}
