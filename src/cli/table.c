/* The format for people.
 *
 * Widths and the scale of the bars come from a bounded look-ahead. The rows after it stream, in
 * the same widths, so a vast table starts at once and takes little memory. Under --vs, an outcome
 * has a line for each expression, so that their bars lie together.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "curve.h"
#include "lineup.h"
#include "page.h"
#include "table_layout.h"

enum {
    LOOK_AHEAD_BYTES = 12 << 20, /* all of 1000d6 */
    LOOK_AHEAD_ROWS = 20000,
    PAGE_BYTES = 1 << 14,
    SPARE_DIGITS = 2 /* for the outcomes and exponents that were not seen */
};

/* The most estimated work that a variance may take, when it serves only to scale the bars. */
static const uint64_t MAX_VARIANCE_SECONDS = 1;

/* The outcomes of one expression that have been seen. */
typedef struct {
    bool is_seen;
    int64_t first;
    uint64_t stride;
} spacing;

typedef struct {
    const job *work;
    lineup *source;
    bool is_finished;
    table_layout layout;
    double peak; /* the chance that fills a bar */
    spacing spacings[MAX_EXPRESSIONS];
    ndice_rows *one_digit_rows[MAX_EXPRESSIONS]; /* opened at need */

    /* The lines that are read and not yet printed. Their bars are as long as their chances. */
    ndice_buffer *cells;
    bar *bars;
    size_t held;
} table;

static bool reads_as_zero(const char *text)
{
    const char after = text[strspn(text, "0.x")];
    return after == '\0' || after == 'e' || after == 'p';
}

/* Adds a number in sci notation, times 10^shift. */
static ndice_status add_shifted(table *self, const char *sci, int shift)
{
    const size_t mantissa = strcspn(sci, "e");
    char exponent[32];
    (void)snprintf(exponent, sizeof exponent, "e%+03lld",
                   strtoll(sci + mantissa + 1, NULL, 10) + shift);
    const ndice_status status = ndice_buffer_append(self->cells, sci, mantissa);
    return status == NDICE_OK ? add_cell(self->cells, exponent) : status;
}

/* The sci column does not exist under --digits 0, so the same row of another query stands in. */
static ndice_status find_one_digit_row(ndice_row **row, table *self, size_t roll)
{
    const int64_t outcome = ndice_row_outcome(*row);
    question asked = self->work->asked;
    asked.columns = (column_list){{NDICE_COLUMN_SCI}, 1};
    asked.digits = 1;
    asked.piece = (shard){0};
    if (self->source->is_ending || ndice_row_is_remainder(*row)) {
        asked.is_event = true;
        asked.low = outcome + ndice_row_is_remainder(*row);
        asked.high = INT64_MAX;
    }
    ndice_rows **rows = &self->one_digit_rows[roll];
    ndice_status status = NDICE_OK;
    if (!*rows || asked.is_event) {
        ndice_rows_free(*rows);
        status = question_rows(rows, &asked, self->work->rolls->at[roll], self->work->ctx);
    }
    if (status != NDICE_OK)
        return status;
    return asked.is_event ? ndice_rows_next(row, *rows) : ndice_rows_seek(row, *rows, outcome);
}

/* A chance that rounds to 0 is given in sci notation instead. */
static ndice_status add_column(table *self, size_t roll, ndice_column column)
{
    ndice_row *row = self->source->rows[roll];
    const char *text = NULL;
    ndice_status status = ndice_row_text(&text, row, column);
    if (status != NDICE_OK)
        return status;
    if (column == NDICE_COLUMN_LOG || !reads_as_zero(text) || ndice_row_is_zero(row))
        return add_cell(self->cells, text);
    const int shift = column == NDICE_COLUMN_PERCENT ? 2 : 0;
    if (self->work->asked.digits == 0)
        status = find_one_digit_row(&row, self, roll);
    if (status == NDICE_OK)
        status = ndice_row_text(&text, row, NDICE_COLUMN_SCI);
    return status == NDICE_OK ? add_shifted(self, text, shift) : status;
}

static ndice_status add_outcome(table *self, const ndice_row *lead)
{
    char outcome[24];
    (void)snprintf(outcome, sizeof outcome, "%s%" PRId64, ndice_row_is_remainder(lead) ? ">" : "",
                   ndice_row_outcome(lead));
    return add_cell(self->cells, outcome);
}

static void note_spacing(spacing *seen, int64_t outcome)
{
    if (!seen->is_seen)
        *seen = (spacing){true, outcome, 0};
    seen->stride = common_stride(seen->stride, seen->first, outcome);
}

static ndice_status hold_line(table *self, const ndice_row *lead, size_t roll)
{
    const question *asked = &self->work->asked;
    ndice_row *row = self->source->rows[roll];
    bar *drawn = &self->bars[self->held++];
    *drawn = (bar){0, roll};
    ndice_status status = NDICE_OK;
    if (!asked->is_event) {
        if (!ndice_row_is_zero(row))
            note_spacing(&self->spacings[roll], ndice_row_outcome(lead));
        status = roll == 0 ? add_outcome(self, lead) : add_cell(self->cells, "");
        if (status == NDICE_OK)
            status = ndice_row_double(&drawn->length, row);
    }
    if (status == NDICE_OK && self->work->rolls->count > 1)
        status = add_name_cell(self->cells, self->work->rolls->names[roll]);
    for (size_t i = 0; i < asked->columns.count && status == NDICE_OK; i++)
        status = add_column(self, roll, asked->columns.at[i]);
    return status;
}

static ndice_status hold_next_row(table *self)
{
    ndice_row *lead = NULL;
    ndice_status status = lineup_next(&lead, self->source);
    self->is_finished = status != NDICE_OK || !lead;
    for (size_t i = 0; i < self->work->rolls->count && status == NDICE_OK && lead; i++)
        status = hold_line(self, lead, i);
    return status;
}

/* The header is held as a line with no bar. */
static ndice_status hold_header(table *self)
{
    const column_list *columns = &self->work->asked.columns;
    ndice_status status = add_cell(self->cells, "outcome");
    if (status == NDICE_OK && self->work->rolls->count > 1)
        status = add_cell(self->cells, "roll");
    for (size_t i = 0; i < columns->count && status == NDICE_OK; i++)
        status = add_cell(self->cells, ndice_column_name(columns->at[i]));
    self->bars[self->held++] = (bar){0};
    return status;
}

static ndice_status hold_rows(table *self, size_t max_bytes)
{
    ndice_status status = NDICE_OK;
    while (status == NDICE_OK && !self->is_finished && self->held < LOOK_AHEAD_ROWS &&
           (ndice_buffer_length(self->cells) < max_bytes || self->work->asked.is_event))
        status = hold_next_row(self);
    return status;
}

/* stride / sqrt(2 pi variance), the top of the bell that fits; 0 if that is not quickly known. */
static double normal_peak(const ndice_expr *expr, uint64_t stride)
{
    ndice_ctx *ctx = ndice_ctx_new();
    if (!ctx)
        return 0;
    ndice_ctx_set_max_work(ctx, MAX_VARIANCE_SECONDS);
    ndice_stats *stats = NULL;
    mpq_t variance;
    mpq_init(variance);
    double peak = 0;
    if (ndice_stats_new(&stats, expr, ctx) == NDICE_OK &&
        ndice_stats_value(variance, stats, NDICE_STATISTIC_VARIANCE) == NDICE_OK)
        peak = fmin(1, fmax(1, (double)stride) / sqrt(2 * M_PI * mpq_get_d(variance)));
    mpq_clear(variance);
    ndice_stats_free(stats);
    ndice_ctx_free(ctx);
    return peak;
}

static void leave_room_for_unseen_rows(table *self)
{
    const job *work = self->work;
    const column_list *columns = &work->asked.columns;
    self->layout.widths[0] += SPARE_DIGITS;
    size_t *widths = self->layout.widths + self->layout.count - columns->count;
    /* The first numerators are short, and none is longer than its denominator. */
    for (size_t i = 0; i < columns->count; i++)
        widths[i] += columns->at[i] == NDICE_COLUMN_FRACTION ? widths[i] : SPARE_DIGITS;
    if (work->asked.quantity != NDICE_QUANTITY_PMF)
        self->peak = 1;
    for (size_t i = 0; i < work->rolls->count && self->peak < 1; i++)
        self->peak = fmax(self->peak, normal_peak(work->rolls->at[i], self->spacings[i].stride));
}

static void lay_out(table *self)
{
    const char *cells = ndice_buffer_text(self->cells);
    for (size_t i = 0; i < self->held; i++) {
        cells = layout_measure(&self->layout, cells);
        self->peak = fmax(self->peak, self->bars[i].length);
    }
    if (!self->is_finished)
        leave_room_for_unseen_rows(self);
    layout_fit(&self->layout);
}

static void print_title(const table *self, FILE *file)
{
    static const char *const events[] = {
        [NDICE_QUANTITY_PMF] = "",
        [NDICE_QUANTITY_CDF] = ": this outcome or less",
        [NDICE_QUANTITY_SF] = ": more than this outcome",
        [NDICE_QUANTITY_AT_LEAST] = ": this outcome or more",
    };
    const roll_list *rolls = self->work->rolls;
    layout_print_title(&self->layout, file, rolls->names, rolls->count,
                       events[self->work->asked.quantity]);
}

/* Prints the lines that are held, after the title if they are the first. */
static ndice_status print_page(table *self, bool is_first)
{
    page sheet;
    const ndice_status status = page_open(&sheet);
    if (status != NDICE_OK)
        return status;
    if (is_first && !self->work->asked.is_event)
        print_title(self, sheet.file);
    /* The note closes a short table, and opens one whose end may never be seen. */
    if (is_first && !self->is_finished)
        layout_print_note(&self->layout, sheet.file);
    const char *cells = ndice_buffer_text(self->cells);
    for (size_t i = 0; i < self->held; i++) {
        self->bars[i].length = self->peak > 0 ? self->bars[i].length / self->peak : 0;
        cells = layout_print_row(&self->layout, sheet.file, cells, self->bars[i]);
    }
    if (is_first && self->is_finished)
        layout_print_note(&self->layout, sheet.file);
    ndice_buffer_clear(self->cells);
    self->held = 0;
    return page_send(&sheet, self->work->out);
}

static ndice_status print_table(table *self)
{
    ndice_status status = self->work->asked.is_event ? NDICE_OK : hold_header(self);
    if (status == NDICE_OK)
        status = hold_rows(self, LOOK_AHEAD_BYTES);
    if (status != NDICE_OK)
        return status;
    lay_out(self);
    status = print_page(self, true);
    while (status == NDICE_OK && !self->is_finished) {
        status = hold_rows(self, PAGE_BYTES);
        if (status == NDICE_OK)
            status = print_page(self, false);
    }
    return status;
}

ndice_status write_table(lineup *source)
{
    const job *work = source->work;
    table self = {
        .work = work,
        .source = source,
        .layout = {.screen = terminal_of(work->out->descriptor),
                   .count =
                       work->asked.columns.count + !work->asked.is_event + (work->rolls->count > 1),
                   .may_shorten = work->chosen->show.count == 0,
                   .has_bars = !work->asked.is_event},
        .cells = ndice_buffer_new(),
        .bars = malloc((LOOK_AHEAD_ROWS + MAX_EXPRESSIONS) * sizeof(bar)),
    };
    const ndice_status status = self.cells && self.bars ? print_table(&self) : NDICE_ERROR_MEMORY;
    for (size_t i = 0; i < work->rolls->count; i++)
        ndice_rows_free(self.one_digit_rows[i]);
    free(self.bars);
    ndice_buffer_free(self.cells);
    return status;
}
