/* The public calls on a document: they check their arguments, and hand over to its format. */
#include "render/document.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "plan/joint.h"

enum {
    DEFAULT_WIDTH = 80,
    KNOWN_FLAGS = 2 * NDICE_DOCUMENT_ESTIMATE - 1
};

#define MISUSE(document, ...) ND_FAIL((document)->ctx, NDICE_ERROR_INPUT, __VA_ARGS__)

static const nd_format_calls *calls_for(ndice_format format, unsigned flags)
{
    if (flags & NDICE_DOCUMENT_ESTIMATE)
        return &nd_estimate_calls;
    if (format == NDICE_FORMAT_SVG)
        return &nd_chart_calls;
    return format == NDICE_FORMAT_TABLE ? &nd_table_calls : &nd_record_calls;
}

ndice_status ndice_document_new(ndice_document **out, ndice_format format, unsigned flags,
                                size_t width, ndice_sink_fn sink, void *data, ndice_ctx *ctx)
{
    *out = NULL;
    if ((unsigned)format > NDICE_FORMAT_SVG || flags > KNOWN_FLAGS)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT, "there is no such format or flag");
    ndice_document *document = *out = calloc(1, sizeof *document);
    if (!document)
        return ND_OUT_OF_MEMORY(ctx);
    document->format = format;
    document->calls = calls_for(format, flags);
    document->flags = flags;
    document->sink = sink;
    document->sink_data = data;
    document->ctx = ctx;
    document->table = (nd_table_layout){.width = width > 0 ? width : DEFAULT_WIDTH, .flags = flags};
    return NDICE_OK;
}

static void clear_bound(nd_written_bound *bound)
{
    free(bound->digits);
    free(bound->formula);
    *bound = (nd_written_bound){0};
}

static void clear_section(ndice_document *document)
{
    for (size_t i = 0; i < document->roll_count; i++) {
        ndice_stats_free(document->stats[i]);
        document->stats[i] = NULL;
    }
    clear_bound(&document->lower);
    clear_bound(&document->upper);
}

void ndice_document_free(ndice_document *document)
{
    if (!document)
        return;
    clear_section(document);
    for (size_t i = 0; i < NDICE_MAX_ROLLS; i++)
        free(document->names[i]);
    nd_chart_clear(&document->chart);
    nd_buffer_release(&document->held);
    free(document);
}

/* A buffer's failure comes with no message. */
static ndice_status explained(const ndice_document *document, ndice_status status)
{
    return status == NDICE_ERROR_MEMORY ? ND_OUT_OF_MEMORY(document->ctx) : status;
}

/* Copies notation as it was typed into one line that is safe in every format, without comments. */
static ndice_status copy_name(char **name, const char *text)
{
    ndice_buffer out = {0};
    bool is_after_space = true;
    while (*text) {
        uint32_t code = 0;
        text += nd_utf8_decode(&code, text);
        char ascii[ND_MAX_SPELLING + 1] = {(char)(code < 0x7F ? code : '?')};
        (void)nd_ascii_spelling(ascii, code, ND_TEXT_NOTATION);
        if (*ascii == '#' && is_after_space) {
            text += strcspn(text, "\r\n");
        } else if (*ascii > ' ') {
            nd_buffer_add_text(&out, is_after_space && out.length > 0 ? " " : "");
            nd_buffer_add_text(&out, strchr("\"\\", *ascii) ? "?" : ascii);
        }
        is_after_space = *ascii <= ' ' || (*ascii == '#' && is_after_space);
    }
    return nd_buffer_take(name, &out);
}

static ndice_status name_rolls(ndice_document *document, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(document->names[i]);
        ND_TRY(copy_name(&document->names[i], names[i]));
    }
    document->roll_count = count;
    return NDICE_OK;
}

static ndice_status write_bound(nd_written_bound *bound, int64_t value)
{
    if (value == INT64_MIN || value == INT64_MAX)
        return NDICE_OK;
    ndice_buffer digits = {0};
    nd_buffer_add_integer(&digits, value);
    return nd_buffer_take(&bound->digits, &digits);
}

static ndice_status begin_section(ndice_document *document, ndice_roll *const *rolls,
                                  const char *const *names, size_t count, const ndice_query *query)
{
    const bool is_first = document->roll_count == 0;
    clear_section(document); /* even on failure, so that the last rolls may go */
    if (count < 1 || count > NDICE_MAX_ROLLS)
        return MISUSE(document, "a document takes from 1 to %d rolls", NDICE_MAX_ROLLS);
    if (document->is_finished ||
        (!is_first && (!nd_is_sweep(document) || count != document->roll_count)))
        return MISUSE(document, "only an unfinished sweep takes another section, of as many rolls");
    if (document->content != ND_HOLDS_NOTHING)
        ND_TRY(document->calls->end_section(document, false));
    for (size_t i = 0; i < count; i++)
        document->rolls[i] = rolls[i];
    document->query = *query;
    const nd_event ends = query->is_event ? query->event : query->range;
    ND_TRY(write_bound(&document->lower, ends.at_least));
    ND_TRY(write_bound(&document->upper, ends.at_most));
    return is_first ? name_rolls(document, names, count) : NDICE_OK;
}

ndice_status ndice_document_begin(ndice_document *document, int64_t n, ndice_roll *const *rolls,
                                  const char *const *names, size_t count, const ndice_query *query)
{
    const ndice_status status =
        begin_section(document, rolls, names, count, query ? query : &nd_default_query);
    document->n = n;
    return explained(document, status);
}

ndice_status ndice_document_name_bound(ndice_document *document, bool is_upper, const mpz_t value,
                                       const char *formula)
{
    nd_written_bound *bound = is_upper ? &document->upper : &document->lower;
    clear_bound(bound);
    ndice_buffer digits = {0};
    nd_buffer_add_mpz(&digits, value);
    ndice_status status = nd_buffer_take(&bound->digits, &digits);
    if (status == NDICE_OK && formula)
        status = copy_name(&bound->formula, formula);
    return explained(document, status);
}

ndice_status nd_document_hold(ndice_document *document, nd_content content)
{
    if (document->roll_count == 0 || document->is_finished)
        return MISUSE(document, "the document has no open section");
    if (document->content != ND_HOLDS_NOTHING && document->content != content)
        return MISUSE(document, "a document holds tables, events or statistics, and only one kind");
    if (content == ND_HOLDS_STATISTICS &&
        (document->format == NDICE_FORMAT_LIST || !document->calls->add_statistic))
        return MISUSE(document, "statistics have no list and no estimate");
    if (document->query.modulus != 0 &&
        (content == ND_HOLDS_STATISTICS || document->format == NDICE_FORMAT_SVG))
        return MISUSE(document, "statistics and charts need chances, so they take no modulus");
    document->content = content;
    return NDICE_OK;
}

/* A chart reads doubles, and a spreadsheet would take 1/6 for a date. */
static ndice_status choose_columns(ndice_document *document, const ndice_column *asked,
                                   size_t asked_count)
{
    if (document->format == NDICE_FORMAT_SVG) {
        static const ndice_column doubles = NDICE_COLUMN_DOUBLE;
        asked = &doubles;
        asked_count = 1;
    }
    if (asked_count < 1 || asked_count > ND_MAX_COLUMNS / 2)
        return MISUSE(document, "a row takes from 1 to %d columns", ND_MAX_COLUMNS / 2);
    if (document->format == NDICE_FORMAT_LIST &&
        (asked_count > 1 || document->roll_count > 1 || nd_is_sweep(document)))
        return MISUSE(document, "a list takes one column of one roll");
    ndice_column columns[ND_MAX_COLUMNS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < asked_count; i++) {
        const bool splits =
            document->format == NDICE_FORMAT_CSV && asked[i] == NDICE_COLUMN_FRACTION;
        if (splits)
            columns[count++] = NDICE_COLUMN_NUMERATOR;
        columns[count++] = splits ? NDICE_COLUMN_DENOMINATOR : asked[i];
    }
    if (ndice_query_set_columns(&document->query, columns, count) != NDICE_OK)
        return MISUSE(document, "there is no such column");
    if (document->column_count > 0 && (count != document->column_count ||
                                       memcmp(columns, document->columns, sizeof columns) != 0))
        return MISUSE(document, "every section of a document has the same columns");
    memcpy(document->columns, columns, sizeof columns);
    document->column_count = count;
    return NDICE_OK;
}

/* The header names the results, so every section has as many. */
static ndice_status choose_width(ndice_document *document)
{
    const ndice_roll *roll = document->rolls[0];
    for (size_t i = 0; i < document->roll_count && document->roll_count > 1; i++)
        ND_TRY(nd_require_one_outcome(
            document->rolls[i], "rolls side by side share one outcome column", document->ctx));
    if (document->format == NDICE_FORMAT_LIST)
        ND_TRY(nd_require_one_outcome(roll, "a list would not show whose each number is; try json",
                                      document->ctx));
    if (document->format == NDICE_FORMAT_SVG)
        ND_TRY(nd_require_one_outcome(roll, "a chart has an axis for one", document->ctx));
    const size_t width = ndice_roll_width(roll);
    if (document->calls == &nd_table_calls && width > ND_MAX_RESULT_CELLS)
        return MISUSE(document, "a table for reading holds at most %d results; try tsv",
                      ND_MAX_RESULT_CELLS);
    if (document->result_count > 0 && width != document->result_count)
        return MISUSE(document, "every section of a document has the same number of results");
    document->result_count = width;
    return NDICE_OK;
}

ndice_status ndice_document_add_rows(ndice_document *document, const ndice_column *columns,
                                     size_t count)
{
    if (document->roll_count > 1 && document->query.shard_count > 1)
        return MISUSE(document, "a shard divides one roll, and not several side by side");
    ND_TRY(choose_columns(document, columns, count));
    ND_TRY(document->roll_count > 0 ? choose_width(document) : NDICE_OK);
    ND_TRY(
        nd_document_hold(document, document->query.is_event ? ND_HOLDS_EVENTS : ND_HOLDS_TABLES));
    return explained(document, document->calls->add_rows(document));
}

ndice_status ndice_document_finish(ndice_document *document)
{
    if (document->content == ND_HOLDS_NOTHING || document->is_finished)
        return MISUSE(document, "the document is empty, or already finished");
    document->is_finished = true;
    return explained(document, document->calls->end_section(document, true));
}

ndice_status nd_document_send(const ndice_document *document, const char *text, size_t length)
{
    return length == 0 || document->sink(text, length, document->sink_data)
               ? NDICE_OK
               : ND_FAIL(document->ctx, NDICE_ERROR_CANCELLED, "the sink asked to stop");
}

ndice_status nd_document_send_buffer(const ndice_document *document, ndice_buffer *text)
{
    const ndice_status status =
        text->failed ? NDICE_ERROR_MEMORY : nd_document_send(document, text->text, text->length);
    nd_buffer_release(text);
    return status;
}
