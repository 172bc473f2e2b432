/* The format for people.
 *
 * Widths and the scale of the bars come from a bounded look-ahead. The rows after it stream, in
 * the same widths, so a vast table starts at once and takes little memory. Side by side, an outcome
 * has a line for each roll, so that their bars lie together.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/side_by_side.h"

enum {
    LOOK_AHEAD_BYTES = 12 << 20, /* all of 1000d6 */
    LOOK_AHEAD_LINES = 20000,
    PAGE_BYTES = 1 << 14,
    SPARE_DIGITS = 2 /* for the outcomes and exponents that were not seen */
};

/* The most estimated work that a variance may take, when it serves only to scale the bars. */
static const uint64_t MAX_VARIANCE_SECONDS = 1;

/* The outcomes of one roll that have been seen. */
typedef struct {
    bool is_seen;
    int64_t first;
    uint64_t stride;
} spacing;

/* One section's rows, while they are read. */
typedef struct {
    ndice_document *document;
    nd_side_by_side source;
    spacing spacings[NDICE_MAX_ROLLS];
    ndice_rows *one_digit_rows[NDICE_MAX_ROLLS]; /* opened at need */
} row_reader;

/* One event has no title, header or bar. */
static bool is_bare(const ndice_document *document)
{
    return document->content == ND_HOLDS_EVENTS && !nd_is_sweep(document);
}

static void end_line(ndice_document *document, nd_bar bar)
{
    nd_buffer_add(&document->held, (const char *)&bar, sizeof bar);
    document->table.held_lines++;
}

/* The header is held as a line with no bar. */
static void hold_header(ndice_document *document)
{
    nd_table_layout *layout = &document->table;
    const bool has_statistics = document->content == ND_HOLDS_STATISTICS;
    const size_t numbers = has_statistics ? 2 : document->column_count;
    layout->count = (size_t)nd_is_sweep(document) + nd_key_count(document) +
                    (document->roll_count > 1) + numbers;
    layout->may_shorten = (document->flags & NDICE_DOCUMENT_SHORTEN) && numbers >= 2;
    layout->has_bars = !has_statistics && !is_bare(document) && document->query.modulus == 0;
    if (is_bare(document))
        return;
    ndice_buffer *cells = &document->held;
    if (nd_is_sweep(document))
        nd_add_cell(cells, "n");
    for (size_t key = 0; key < nd_key_count(document); key++) {
        nd_add_key_name(cells, document, key);
        nd_add_cell(cells, "");
    }
    if (document->roll_count > 1)
        nd_add_cell(cells, "roll");
    if (has_statistics) {
        nd_add_cell(cells, "exact");
        nd_add_cell(cells, "decimal");
    }
    for (size_t i = 0; i < numbers && !has_statistics; i++)
        nd_add_cell(cells, ndice_column_name(document->columns[i]));
    end_line(document, (nd_bar){0});
}

/* The cells before the numbers. The key is a statistic's name, or else the lead's outcome. */
static void begin_line(ndice_document *document, size_t roll, const char *name,
                       const ndice_row *lead)
{
    ndice_buffer *cells = &document->held;
    if (nd_is_sweep(document)) {
        if (roll == 0)
            nd_buffer_add_integer(cells, document->n);
        nd_add_cell(cells, "");
    }
    for (size_t key = 0; key < nd_key_count(document); key++) {
        if (nd_key_count(document) > 1)
            nd_buffer_add_integer(cells, ndice_row_outcomes(lead, &(size_t){0})[key]);
        else if (roll == 0 && lead)
            nd_add_outcome(cells, lead);
        nd_add_cell(cells, roll == 0 ? name : "");
    }
    if (document->roll_count > 1)
        nd_add_name_cell(cells, document->names[roll]);
}

static void print_title(const ndice_document *document, ndice_buffer *page)
{
    static const char *const quantities[] = {
        [NDICE_QUANTITY_PMF] = "",
        [NDICE_QUANTITY_CDF] = ": this outcome or less",
        [NDICE_QUANTITY_SF] = ": more than this outcome",
        [NDICE_QUANTITY_AT_LEAST] = ": this outcome or more",
    };
    const char *lower = nd_bound_text(document->lower);
    const char *upper = nd_bound_text(document->upper);
    ndice_buffer note = {0};
    if (document->content == ND_HOLDS_TABLES)
        nd_buffer_add_text(&note, quantities[document->query.quantity]);
    else if (document->content == ND_HOLDS_EVENTS && lower && upper)
        nd_buffer_add_format(
            &note, strcmp(lower, upper) == 0 ? ": exactly %.30s%.0s" : ": from %.30s to %.30s",
            lower, upper);
    else if (document->content == ND_HOLDS_EVENTS && (lower || upper))
        nd_buffer_add_format(&note, ": %.30s or %s", lower ? lower : upper,
                             lower ? "more" : "less");
    if (document->query.modulus != 0)
        nd_buffer_add_format(&note, ", modulo %" PRIu64, document->query.modulus);
    nd_layout_print_title(&document->table, page, document->names, document->roll_count,
                          ndice_buffer_text(&note));
    page->failed |= note.failed;
    nd_buffer_release(&note);
}

/* Prints the lines that are held, after the title if they are the first. They must be measured. */
static ndice_status print_page(ndice_document *document)
{
    nd_table_layout *layout = &document->table;
    const bool is_first = !document->is_started;
    ndice_buffer page = {0};
    if (is_first)
        nd_layout_fit(layout);
    if (is_first && !is_bare(document))
        print_title(document, &page);
    /* The note closes a short table, and opens one whose end may never be seen. */
    if (is_first && !document->is_finished)
        nd_layout_print_note(layout, &page);
    nd_layout_print_lines(layout, &page, &document->held);
    if (is_first && document->is_finished)
        nd_layout_print_note(layout, &page);
    document->is_started = true;
    ndice_buffer_clear(&document->held);
    layout->held_lines = 0;
    return nd_document_send_buffer(document, &page);
}

static bool is_page_full(const ndice_document *document)
{
    const size_t lines = document->table.held_lines;
    const size_t bytes = document->held.length - lines * sizeof(nd_bar);
    return !is_bare(document) && (lines >= LOOK_AHEAD_LINES ||
                                  bytes >= (document->is_started ? PAGE_BYTES : LOOK_AHEAD_BYTES));
}

/* stride / sqrt(2 pi variance), the top of the bell that fits; 0 if that is not quickly known. */
static double normal_peak(ndice_roll *roll, uint64_t stride)
{
    ndice_ctx ctx = *nd_settings(NULL);
    ndice_ctx_set_max_work(&ctx, MAX_VARIANCE_SECONDS);
    ndice_stats *stats = NULL;
    mpq_t variance;
    mpq_init(variance);
    double peak = 0;
    if (ndice_roll_stats(&stats, roll, &ctx) == NDICE_OK &&
        ndice_stats_value(variance, stats, NDICE_STATISTIC_VARIANCE) == NDICE_OK)
        peak = fmin(1, fmax(1, (double)stride) / sqrt(2 * M_PI * mpq_get_d(variance)));
    mpq_clear(variance);
    ndice_stats_free(stats);
    return peak;
}

static void leave_room_for_unseen_rows(const row_reader *self)
{
    ndice_document *document = self->document;
    nd_table_layout *layout = &document->table;
    for (size_t i = 0; i < (size_t)nd_is_sweep(document) + nd_key_count(document); i++)
        layout->widths[i] += SPARE_DIGITS;
    size_t *widths = layout->widths + layout->count - document->column_count;
    /* The first numerators are short, and none is longer than its denominator. */
    for (size_t i = 0; i < document->column_count; i++)
        widths[i] += document->columns[i] == NDICE_COLUMN_FRACTION ? widths[i] : SPARE_DIGITS;
    if (!layout->has_bars || document->query.is_event ||
        document->query.quantity != NDICE_QUANTITY_PMF)
        layout->peak = 1;
    for (size_t i = 0; i < document->roll_count && layout->peak < 1; i++)
        layout->peak =
            fmax(layout->peak, normal_peak(document->rolls[i], self->spacings[i].stride));
}

static bool reads_as_zero(const char *text)
{
    const char after = text[strspn(text, "0.x")];
    return after == '\0' || after == 'e' || after == 'p';
}

/* The sci column does not exist with 0 digits, so the same row of another query stands in. */
static ndice_status find_one_digit_row(ndice_row **row, row_reader *self, size_t roll)
{
    const int64_t outcome = ndice_row_outcome(*row);
    ndice_query query = self->source.query;
    ND_TRY(ndice_query_set_columns(&query, &(ndice_column){NDICE_COLUMN_SCI}, 1));
    query.style.digits = 1;
    query.shard = query.shard_count = 1;
    if (self->source.is_ending || ndice_row_is_remainder(*row))
        ndice_query_set_event(&query, outcome + ndice_row_is_remainder(*row), INT64_MAX);
    ndice_rows **rows = &self->one_digit_rows[roll];
    if (!*rows || query.is_event) {
        ndice_rows_free(*rows);
        ND_TRY(
            ndice_roll_joint_rows(rows, self->document->rolls[roll], &query, self->document->ctx));
    }
    return query.is_event ? ndice_rows_next(row, *rows) : ndice_rows_seek(row, *rows, outcome);
}

/* A chance that rounds to 0 is given in sci notation instead. */
static ndice_status add_column(row_reader *self, size_t roll, ndice_column column)
{
    ndice_buffer *cells = &self->document->held;
    ndice_row *row = self->source.rows[roll];
    const char *text = NULL;
    ND_TRY(ndice_row_text(&text, row, column));
    if (column != NDICE_COLUMN_LOG && !nd_column_is_exact(column) && reads_as_zero(text) &&
        !ndice_row_is_zero(row)) {
        if (self->source.query.style.digits == 0)
            ND_TRY(find_one_digit_row(&row, self, roll));
        ND_TRY(ndice_row_text(&text, row, NDICE_COLUMN_SCI));
        const size_t mantissa = strcspn(text, "e");
        const int shift = column == NDICE_COLUMN_PERCENT ? 2 : 0;
        nd_buffer_add(cells, text, mantissa);
        nd_buffer_add_format(cells, "e%+03lld", strtoll(text + mantissa + 1, NULL, 10) + shift);
        text = "";
    }
    nd_add_cell(cells, text);
    return NDICE_OK;
}

static ndice_status hold_line(row_reader *self, size_t roll)
{
    ndice_document *document = self->document;
    ndice_row *row = self->source.rows[roll];
    nd_bar bar = {0, roll};
    if (document->table.has_bars)
        ND_TRY(ndice_row_double(&bar.chance, row));
    if (!ndice_row_is_zero(row)) {
        const int64_t outcome = ndice_row_outcome(self->source.lead);
        spacing *seen = &self->spacings[roll];
        if (!seen->is_seen)
            *seen = (spacing){true, outcome, 0};
        seen->stride = nd_common_stride(seen->stride, seen->first, outcome);
    }
    const size_t start = document->held.length;
    begin_line(document, roll, "", self->source.lead);
    for (size_t i = 0; i < document->column_count; i++) {
        const ndice_status status = add_column(self, roll, document->columns[i]);
        if (status != NDICE_OK) {
            document->held.length = start; /* the lines before it may still be printed */
            return status;
        }
    }
    end_line(document, bar);
    return nd_buffer_status(&document->held);
}

static ndice_status read_rows(row_reader *self)
{
    ndice_document *document = self->document;
    for (;;) {
        ND_TRY(nd_side_by_side_next(&self->source));
        if (!self->source.lead)
            return NDICE_OK;
        for (size_t i = 0; i < document->roll_count; i++)
            ND_TRY(hold_line(self, i));
        if (!is_page_full(document))
            continue;
        if (!document->is_started) {
            nd_layout_measure(&document->table, &document->held);
            leave_room_for_unseen_rows(self);
        }
        ND_TRY(print_page(document));
    }
}

static ndice_status add_rows(ndice_document *document)
{
    ndice_query query;
    ND_TRY(nd_shared_query(&query, document));
    if (document->table.count == 0)
        hold_header(document);
    row_reader self = {.document = document};
    ndice_status status = nd_side_by_side_open(&self.source, document, &query);
    if (status == NDICE_OK)
        status = read_rows(&self);
    nd_side_by_side_close(&self.source);
    for (size_t i = 0; i < document->roll_count; i++)
        ndice_rows_free(self.one_digit_rows[i]);
    return status;
}

static ndice_status add_statistic(ndice_document *document, const nd_statistic_line *line)
{
    if (document->table.count == 0)
        hold_header(document);
    for (size_t i = 0; i < document->roll_count; i++) {
        begin_line(document, i, line->name, NULL);
        nd_add_cell(&document->held, line->of[i].exact ? line->of[i].exact : "-");
        nd_add_cell(&document->held, line->of[i].decimal);
        end_line(document, (nd_bar){0});
    }
    return nd_buffer_status(&document->held);
}

/* The sections of a sweep share the look-ahead, so that their columns line up. */
static ndice_status end_section(ndice_document *document, bool is_last)
{
    ND_TRY(nd_buffer_status(&document->held));
    if (document->table.count == 0 ||
        (!is_last && !document->is_started && !is_page_full(document)))
        return NDICE_OK;
    if (!document->is_started)
        nd_layout_measure(&document->table, &document->held);
    return print_page(document);
}

const nd_format_calls nd_table_calls = {add_rows, add_statistic, end_section};
