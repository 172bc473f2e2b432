/* The formats for programs: tsv, csv, json and list.
 *
 * A record is the sweep's n, then a key (the outcomes, a statistic's name or nothing), then the
 * fields of each roll. */
#include <inttypes.h>
#include <string.h>

#include "render/side_by_side.h"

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

/* Every record begins with `between_rows`, which the first loses on its way to the sink. */
static const struct {
    mark between_rows, between_fields, row_end, ending;
} punctuation[] = {
    [NDICE_FORMAT_TSV] = {MARK(""), MARK("\t"), MARK("\n"), MARK("")},
    [NDICE_FORMAT_CSV] = {MARK(""), MARK(","), MARK("\r\n"), MARK("")},
    [NDICE_FORMAT_JSON] = {MARK(","), MARK(", "), MARK("}"), MARK("\n  ]\n}\n")},
    [NDICE_FORMAT_LIST] = {MARK(","), MARK(""), MARK(""), MARK("]\n")},
};

#define ADD_MARK(to, document, name) add_mark(to, punctuation[(document)->format].name)

/* Most marks are one character, for which a call of memcpy would be most of the cost. */
static inline void add_mark(ndice_buffer *to, mark text)
{
    if (text.length == 1 && to->length + 1 < to->capacity) {
        to->text[to->length++] = *text.text;
        to->text[to->length] = '\0';
    } else if (text.length > 0) {
        nd_buffer_add(to, text.text, text.length);
    }
}

static bool is_json(const ndice_document *document)
{
    return document->format == NDICE_FORMAT_JSON;
}

static bool has_outcomes(const ndice_document *document)
{
    return document->content == ND_HOLDS_TABLES && document->format != NDICE_FORMAT_LIST;
}

static void add_json_name(ndice_buffer *to, const char *name)
{
    add_mark(to, (mark)MARK("\""));
    nd_buffer_add_text(to, name);
    nd_buffer_add(to, "\": ", 3);
}

/* A member whose value may be NULL. */
static void add_json_member(ndice_buffer *to, const char *name, const char *value, bool is_string)
{
    const char *quote = value && is_string ? "\"" : "";
    nd_buffer_add_format(to, "\"%s\": %s%s%s", name, quote, value ? value : "null", quote);
}

/* The bound's own digits may be longer than the query's clamped value. */
static void add_json_bound(ndice_buffer *to, const ndice_document *document, bool is_upper,
                           const char *text)
{
    static const char *const names[2][2] = {{"from", "to"}, {"at_least", "at_most"}};
    char *end = NULL;
    const bool is_string = text && (!nd_json_holds(strtoimax(text, &end, 10)) || *end != '\0');
    add_json_member(to, names[document->query.is_event][is_upper], text, is_string);
}

static void add_json_integer(ndice_buffer *to, const char *name, int64_t value)
{
    const char *quote = nd_json_holds(value) ? "" : "\"";
    nd_buffer_add_format(to, "\"%s\": %s%" PRId64 "%s", name, quote, value, quote);
}

/* All that comes before the key. */
static void begin_record(ndice_buffer *to, const ndice_document *document)
{
    ADD_MARK(to, document, between_rows);
    if (is_json(document))
        nd_buffer_add_text(to, "\n    {");
    if (!nd_is_sweep(document))
        return;
    if (is_json(document))
        add_json_integer(to, "n", document->n);
    else
        nd_buffer_add_integer(to, document->n);
    ADD_MARK(to, document, between_fields);
    for (int is_upper = 0; is_upper < 2 && is_json(document); is_upper++) {
        const nd_written_bound *bound = is_upper ? &document->upper : &document->lower;
        if (bound->formula) {
            add_json_bound(to, document, is_upper, bound->digits);
            ADD_MARK(to, document, between_fields);
        }
    }
}

/* In JSON, the rolls after the first are the objects of an array "vs". */
static inline void begin_roll(ndice_buffer *to, const ndice_document *document, size_t roll,
                              bool has_key)
{
    if (is_json(document) && roll > 0)
        nd_buffer_add_text(to, roll == 1 ? ", \"vs\": [{" : "}, {");
    else if (roll > 0 || has_key)
        ADD_MARK(to, document, between_fields);
}

static inline ndice_status end_record(ndice_buffer *to, const ndice_document *document)
{
    if (is_json(document) && document->roll_count > 1)
        nd_buffer_add_text(to, "}]");
    ADD_MARK(to, document, row_end);
    return nd_buffer_status(to);
}

static void add_json_outcome(ndice_buffer *to, const ndice_row *row)
{
    const bool is_string = ndice_row_is_remainder(row) || !nd_json_holds(ndice_row_outcome(row));
    add_json_name(to, "outcome");
    add_mark(to, (mark){"\"", is_string});
    nd_add_outcome(to, row);
    add_mark(to, (mark){"\"", is_string});
}

static void add_results(ndice_buffer *to, const ndice_document *document, const ndice_row *row)
{
    size_t width = 0;
    const int64_t *results = ndice_row_outcomes(row, &width);
    if (is_json(document))
        nd_buffer_add_text(to, "\"outcome\": [");
    for (size_t i = 0; i < width; i++) {
        const mark quote = {"\"", is_json(document) && !nd_json_holds(results[i])};
        if (i > 0)
            ADD_MARK(to, document, between_fields);
        add_mark(to, quote);
        nd_buffer_add_integer(to, results[i]);
        add_mark(to, quote);
    }
    add_mark(to, (mark){"]", is_json(document)});
}

static ndice_status add_json_column(ndice_buffer *to, ndice_row *row, ndice_column column)
{
    const bool is_string = nd_column_has(column, ND_IS_JSON_STRING) ||
                           (column == NDICE_COLUMN_LOG && ndice_row_is_zero(row));
    add_json_name(to, ndice_column_name(column));
    add_mark(to, (mark){"\"", is_string});
    ND_TRY(ndice_buffer_append_column(to, row, column));
    add_mark(to, (mark){"\"", is_string});
    return NDICE_OK;
}

/* What the rows of one section share. Rendering threads only read it. */
typedef struct {
    ndice_document *document;
    mark start; /* of every record */
} row_writer;

static ndice_status add_row_record(ndice_buffer *to, const row_writer *writer,
                                   const ndice_row *lead, ndice_row *const *rows, size_t count)
{
    const ndice_document *document = writer->document;
    const bool has_key = has_outcomes(document);
    add_mark(to, writer->start);
    if (document->result_count > 1)
        add_results(to, document, lead);
    else if (has_key)
        (is_json(document) ? add_json_outcome : nd_add_outcome)(to, lead);
    for (size_t roll = 0; roll < count; roll++) {
        begin_roll(to, document, roll, has_key);
        for (size_t i = 0; i < document->column_count; i++) {
            if (i > 0)
                ADD_MARK(to, document, between_fields);
            ND_TRY((is_json(document) ? add_json_column : ndice_buffer_append_column)(
                to, rows[roll], document->columns[i]));
        }
    }
    return end_record(to, document);
}

static ndice_status add_statistic(ndice_document *document, const nd_statistic_line *line)
{
    ndice_buffer *to = &document->held;
    begin_record(to, document);
    nd_buffer_add_format(to, is_json(document) ? "\"name\": \"%s\"" : "%s", line->name);
    if (is_json(document) && line->level)
        nd_buffer_add_format(to, ", \"q\": \"%s\"", line->level);
    for (size_t roll = 0; roll < document->roll_count; roll++) {
        const char *exact = line->of[roll].exact;
        const char *decimal = line->of[roll].decimal;
        begin_roll(to, document, roll, true);
        if (is_json(document)) {
            add_json_member(to, "exact", exact, true);
            ADD_MARK(to, document, between_fields);
            add_json_member(to, "decimal", decimal, !strpbrk(decimal, "0123456789"));
        } else if (document->format == NDICE_FORMAT_CSV) {
            /* A spreadsheet would take 7/2 for a date, and a lone minus for a formula's start. */
            exact = exact ? exact : "/";
            const size_t top = strcspn(exact, "/");
            nd_buffer_add(to, exact, top);
            nd_buffer_add_format(to, ",%s,%s", exact[top] ? exact + top + 1 : "1", decimal);
        } else {
            nd_buffer_add_format(to, "%s\t%s", exact ? exact : "-", decimal);
        }
    }
    return end_record(to, document);
}

/* The name of one of a roll's fields; NULL past the last. */
static const char *field_name(const ndice_document *document, size_t index)
{
    static const char *const whole[] = {"exact", "decimal", NULL};
    static const char *const split[] = {"numerator", "denominator", "decimal", NULL};
    if (document->content == ND_HOLDS_STATISTICS)
        return (document->format == NDICE_FORMAT_CSV ? split : whole)[index];
    return index < document->column_count ? ndice_column_name(document->columns[index]) : NULL;
}

/* Side by side, fields are named as in "decimal(3d6)", which no spreadsheet takes for a formula. */
static void add_header(ndice_buffer *to, const ndice_document *document)
{
    const char *between = punctuation[document->format].between_fields.text;
    const char *quote = document->format == NDICE_FORMAT_CSV ? "\"" : "";
    if (nd_is_sweep(document))
        nd_buffer_add_format(to, "n%s", between);
    for (size_t key = 0; key < nd_key_count(document); key++) {
        nd_add_key_name(to, document, key);
        nd_buffer_add_text(to, between);
    }
    for (size_t roll = 0; roll < document->roll_count; roll++) {
        for (size_t i = 0; field_name(document, i); i++) {
            nd_buffer_add_text(to, roll + i > 0 ? between : "");
            if (document->roll_count == 1)
                nd_buffer_add_text(to, field_name(document, i));
            else
                nd_buffer_add_format(to, "%s%s(%s)%s", quote, field_name(document, i),
                                     document->names[roll], quote);
        }
    }
    ADD_MARK(to, document, row_end);
}

static void add_json_opening(ndice_buffer *to, const ndice_document *document)
{
    static const char *const quantities[] = {
        [NDICE_QUANTITY_PMF] = "pmf",
        [NDICE_QUANTITY_CDF] = "cdf",
        [NDICE_QUANTITY_SF] = "sf",
        [NDICE_QUANTITY_AT_LEAST] = "at-least",
    };
    nd_buffer_add_format(to, "{\n  \"expression\": \"%s\",\n  ", document->names[0]);
    for (size_t i = 1; i < document->roll_count; i++)
        nd_buffer_add_format(to, "%s\"%s\"%s", i == 1 ? "\"vs\": [" : "", document->names[i],
                             i + 1 < document->roll_count ? ", " : "],\n  ");
    const bool is_event = document->content == ND_HOLDS_EVENTS;
    if (document->content != ND_HOLDS_STATISTICS)
        nd_buffer_add_format(to, "\"quantity\": \"%s\",\n  ",
                             is_event ? "event" : quantities[document->query.quantity]);
    for (int is_upper = 0; is_upper < 2 && is_event; is_upper++) {
        add_json_bound(to, document, is_upper,
                       nd_bound_text(is_upper ? document->upper : document->lower));
        nd_buffer_add_text(to, ",\n  ");
    }
    if (document->query.modulus != 0)
        nd_buffer_add_format(to, "\"modulus\": \"%" PRIu64 "\",\n  ", document->query.modulus);
    nd_buffer_add_text(to, "\"rows\": [");
}

static ndice_status send_opening(ndice_document *document)
{
    ndice_buffer opening = {0};
    const bool has_header =
        document->format == NDICE_FORMAT_CSV || (document->flags & NDICE_DOCUMENT_HEADER);
    if (is_json(document))
        add_json_opening(&opening, document);
    else if (document->format == NDICE_FORMAT_LIST)
        nd_buffer_add_text(&opening, "[");
    else if (has_header && document->query.shard == 1)
        add_header(&opening, document);
    document->is_started = true;
    return nd_document_send_buffer(document, &opening);
}

/* The opening waits for the first records, so that a refused job writes nothing. */
static ndice_status send_records(ndice_document *document, const char *text, size_t length)
{
    if (document->is_started || length == 0)
        return nd_document_send(document, text, length);
    ND_TRY(send_opening(document));
    const size_t dropped = punctuation[document->format].between_rows.length;
    return nd_document_send(document, text + dropped, length - dropped);
}

static ndice_status send_held(ndice_document *document)
{
    ndice_buffer *held = &document->held;
    ND_TRY(nd_buffer_status(held));
    const ndice_status status = send_records(document, held->text, held->length);
    ndice_buffer_clear(held);
    return status;
}

static ndice_status render_row(ndice_buffer *to, ndice_row *row, void *writer)
{
    return add_row_record(to, writer, row, &row, 1);
}

/* It may run on any thread, so it leaves the context alone. */
static bool send_block(const char *text, size_t length, void *writer)
{
    ndice_document *document = ((row_writer *)writer)->document;
    if (!document->is_started)
        return send_records(document, text, length) == NDICE_OK;
    return length == 0 || document->sink(text, length, document->sink_data);
}

static ndice_status write_side_by_side(const row_writer *writer, nd_side_by_side *source)
{
    ndice_document *document = writer->document;
    for (;;) {
        ND_TRY(nd_side_by_side_next(source));
        if (!source->lead)
            return send_held(document);
        ND_TRY(add_row_record(&document->held, writer, source->lead, source->rows,
                              document->roll_count));
        if (document->held.length >= BLOCK_BYTES)
            ND_TRY(send_held(document));
    }
}

static ndice_status add_rows(ndice_document *document)
{
    ndice_query query;
    ND_TRY(nd_shared_query(&query, document));
    ndice_buffer start = {0};
    begin_record(&start, document);
    row_writer writer = {document, {start.text, start.length}};
    nd_side_by_side source;
    ndice_status status = nd_side_by_side_open(&source, document, &query);
    if (status == NDICE_OK)
        status = nd_buffer_status(&start);
    if (status == NDICE_OK)
        status = document->roll_count == 1
                     ? ndice_rows_write(source.streams[0], render_row, send_block, &writer)
                     : write_side_by_side(&writer, &source);
    nd_side_by_side_close(&source);
    nd_buffer_release(&start);
    ndice_buffer_clear(&document->held); /* which may end in half a record after a failure */
    return status;
}

static ndice_status end_section(ndice_document *document, bool is_last)
{
    ND_TRY(send_held(document));
    if (!is_last)
        return NDICE_OK;
    if (!document->is_started)
        ND_TRY(send_opening(document));
    const mark ending = punctuation[document->format].ending;
    return nd_document_send(document, ending.text, ending.length);
}

const nd_format_calls nd_record_calls = {add_rows, add_statistic, end_section};
