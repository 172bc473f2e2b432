/* The formats for programs: tsv, csv, json and list. */
#include <string.h>

#include "headings.h"
#include "lineup.h"

enum {
    BLOCK_BYTES = 1 << 16
};

/* A length beside the text, because a table of one die can have billions of short rows. */
typedef struct {
    const char *text;
    size_t length;
} mark;

#define MARK(text)                                                                                 \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

typedef struct {
    mark between_rows, between_fields, row_end;
    const char *ending;
} punctuation;

static const punctuation punctuations[] = {
    [FORMAT_TSV] = {MARK(""), MARK("\t"), MARK("\n"), ""},
    [FORMAT_CSV] = {MARK(""), MARK(","), MARK("\r\n"), ""},
    [FORMAT_JSON] = {MARK(","), MARK(", "), MARK("}"), "\n  ]\n}\n"},
    [FORMAT_LIST] = {MARK(","), MARK(""), MARK(""), "]\n"},
};

typedef struct {
    const job *work;
    const punctuation *marks;
    bool has_outcome;
    bool is_open; /* rendering threads never touch this */
} writer;

/* Appends until the first failure, and keeps its status. */
typedef struct {
    ndice_buffer *buffer;
    ndice_row *row;
    ndice_status status;
} pen;

static void put_mark(pen *to, mark text)
{
    if (to->status == NDICE_OK && text.length > 0)
        to->status = ndice_buffer_append(to->buffer, text.text, text.length);
}

static void put_text(pen *to, const char *text)
{
    put_mark(to, (mark){text, strlen(text)});
}

static void put_outcome(pen *to)
{
    if (ndice_row_is_remainder(to->row))
        put_text(to, ">");
    if (to->status == NDICE_OK)
        to->status = ndice_buffer_append_integer(to->buffer, ndice_row_outcome(to->row));
}

static void put_column(pen *to, ndice_column column)
{
    if (to->status == NDICE_OK)
        to->status = ndice_buffer_append_column(to->buffer, to->row, column);
}

static void put_json_outcome(pen *to)
{
    const char *quote_mark =
        ndice_row_is_remainder(to->row) ? "\"" : json_integer_quote(ndice_row_outcome(to->row));
    put_text(to, "\"outcome\": ");
    put_text(to, quote_mark);
    put_outcome(to);
    put_text(to, quote_mark);
}

static void put_json_column(pen *to, ndice_column column)
{
    const bool is_infinite = column == NDICE_COLUMN_LOG && ndice_row_is_zero(to->row);
    const char *quote_mark =
        is_exact_column(column) || column == NDICE_COLUMN_HEX || is_infinite ? "\"" : "";
    put_text(to, "\"");
    put_text(to, ndice_column_name(column));
    put_text(to, "\": ");
    put_text(to, quote_mark);
    put_column(to, column);
    put_text(to, quote_mark);
}

/* One line: the lead's outcome, then the columns of each expression's row. */
static ndice_status render_line(const writer *self, ndice_buffer *buffer, ndice_row *lead,
                                ndice_row *const *rows, size_t count)
{
    const column_list *columns = &self->work->asked.columns;
    const bool is_json = self->work->format == FORMAT_JSON;
    pen to = {buffer, lead, NDICE_OK};
    put_mark(&to, self->marks->between_rows);
    if (is_json)
        put_text(&to, "\n    {");
    if (self->has_outcome)
        (is_json ? put_json_outcome : put_outcome)(&to);
    for (size_t roll = 0; roll < count; roll++) {
        to.row = rows[roll];
        if (is_json && roll > 0)
            put_text(&to, json_before_roll(roll));
        else if (roll > 0 || self->has_outcome)
            put_mark(&to, self->marks->between_fields);
        for (size_t i = 0; i < columns->count; i++) {
            if (i > 0)
                put_mark(&to, self->marks->between_fields);
            (is_json ? put_json_column : put_column)(&to, columns->at[i]);
        }
    }
    if (is_json)
        put_text(&to, json_after_rolls(count));
    put_mark(&to, self->marks->row_end);
    return to.status;
}

static ndice_status render_row(ndice_buffer *buffer, ndice_row *row, void *data)
{
    return render_line(data, buffer, row, &row, 1);
}

static void write_column_names(const writer *self)
{
    const column_list *columns = &self->work->asked.columns;
    const char *names[MAX_COLUMNS];
    for (size_t i = 0; i < columns->count; i++)
        names[i] = ndice_column_name(columns->at[i]);
    write_header(self->work, self->has_outcome ? "outcome" : NULL, names, columns->count);
}

static void write_json_bound(const job *work, const char *name, bound given)
{
    if (work->chosen->at.digits)
        given = work->chosen->at;
    const char *quote_mark = json_integer_quote(given.value);
    output_format_text(work->out, "  \"%s\": %s%s%s,\n", name, quote_mark,
                       given.digits ? given.digits : "null", quote_mark);
}

static void write_json_opening(const writer *self)
{
    const job *work = self->work;
    write_json_expressions(work);
    output_format_text(work->out, "  \"quantity\": \"%s\",\n",
                       work->asked.is_event ? "event" : quantity_name(work->asked.quantity));
    if (work->asked.is_event) {
        write_json_bound(work, "at_least", work->chosen->at_least);
        write_json_bound(work, "at_most", work->chosen->at_most);
    }
    output_text(work->out, "  \"rows\": [");
}

/* This waits for the first rows, so that the line of progress has the screen until then. */
static void write_opening(writer *self)
{
    const job *work = self->work;
    if (work->format == FORMAT_JSON)
        write_json_opening(self);
    else if (work->format == FORMAT_LIST)
        output_text(work->out, "[");
    else if ((work->format == FORMAT_CSV || work->chosen->header) && work->asked.piece.index <= 1)
        write_column_names(self);
    self->is_open = true;
}

static bool write_block(const char *text, size_t length, void *data)
{
    writer *self = data;
    size_t dropped = 0; /* the separator before the first row */
    if (!self->is_open && length > 0) {
        write_opening(self);
        dropped = self->marks->between_rows.length;
    }
    return output_write(self->work->out, text + dropped, length - dropped);
}

static ndice_status write_side_by_side(writer *self, lineup *source)
{
    ndice_buffer *block = ndice_buffer_new();
    ndice_status status = block ? NDICE_OK : NDICE_ERROR_MEMORY;
    for (bool has_more = true; has_more && status == NDICE_OK;) {
        ndice_row *lead = NULL;
        status = lineup_next(&lead, source);
        has_more = lead != NULL;
        if (status == NDICE_OK && has_more)
            status = render_line(self, block, lead, source->rows, self->work->rolls->count);
        if (status != NDICE_OK || (has_more && ndice_buffer_length(block) < BLOCK_BYTES))
            continue;
        if (!write_block(ndice_buffer_text(block), ndice_buffer_length(block), self))
            status = NDICE_ERROR_CANCELLED;
        ndice_buffer_clear(block);
    }
    ndice_buffer_free(block);
    return status;
}

ndice_status write_records(lineup *source)
{
    const job *work = source->work;
    writer self = {
        .work = work,
        .marks = &punctuations[work->format],
        .has_outcome = !work->asked.is_event && work->format != FORMAT_LIST,
    };
    const ndice_status status =
        work->rolls->count == 1
            ? ndice_rows_write(source->streams[0], render_row, write_block, &self)
            : write_side_by_side(&self, source);
    if (status == NDICE_OK && !self.is_open)
        write_opening(&self);
    if (status == NDICE_OK)
        output_text(work->out, self.marks->ending);
    return status;
}
