/* The format for people.
 *
 * Widths and the scale of the bars come from a bounded look-ahead. The rows after it stream, in
 * the same widths, so a vast table starts at once and takes little memory.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "table_layout.h"

enum {
    LOOK_AHEAD_BYTES = 12 << 20, /* all of 1000d6 */
    LOOK_AHEAD_ROWS = 20000,
    PAGE_BYTES = 1 << 14,
    SPARE_DIGITS = 2 /* for the outcomes and exponents that were not seen */
};

/* The most estimated work that a pass to find the tallest bar may take. */
static const double MAX_SURVEY_SECONDS = 0.5;

static const char shortened_note[] = "Shortened to fit. To see every digit, add --format tsv.\n";

typedef struct {
    const job *work;
    ndice_rows *rows;
    bool is_finished;
    table_layout layout;
    double peak; /* the chance that fills a bar */

    /* The rows that are read and not yet printed. */
    ndice_buffer *cells;
    double *chances;
    size_t held;
} table;

static ndice_status add_cell(table *self, const char *text)
{
    return ndice_buffer_append(self->cells, text, strlen(text) + 1);
}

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
    return status == NDICE_OK ? add_cell(self, exponent) : status;
}

/* The sci column does not exist under --digits 0, so one digit comes from the exact chance. */
static ndice_status add_one_digit(table *self, ndice_row *row, int shift)
{
    mpq_t chance;
    mpq_init(chance);
    char *sci = NULL;
    ndice_status status = ndice_row_probability(chance, row);
    if (status == NDICE_OK)
        status = ndice_format_sci(&sci, chance, 1, self->work->asked.rounding);
    if (status == NDICE_OK)
        status = add_shifted(self, sci, shift);
    ndice_text_free(sci);
    mpq_clear(chance);
    return status;
}

/* A chance that rounds to 0 is given in sci notation instead. */
static ndice_status add_column(table *self, ndice_row *row, ndice_column column)
{
    const char *text = NULL;
    ndice_status status = ndice_row_text(&text, row, column);
    if (status != NDICE_OK)
        return status;
    if (column == NDICE_COLUMN_LOG || !reads_as_zero(text) || ndice_row_is_zero(row))
        return add_cell(self, text);
    const int shift = column == NDICE_COLUMN_PERCENT ? 2 : 0;
    if (self->work->asked.digits == 0)
        return add_one_digit(self, row, shift);
    status = ndice_row_text(&text, row, NDICE_COLUMN_SCI);
    return status == NDICE_OK ? add_shifted(self, text, shift) : status;
}

static ndice_status hold_next_row(table *self)
{
    const question *asked = &self->work->asked;
    ndice_row *row = NULL;
    ndice_status status = ndice_rows_next(&row, self->rows);
    self->is_finished = status != NDICE_OK || !row;
    if (self->is_finished)
        return status;
    double *chance = &self->chances[self->held++];
    *chance = 0;
    if (!asked->is_event) {
        char outcome[24];
        (void)snprintf(outcome, sizeof outcome, "%" PRId64, ndice_row_outcome(row));
        status = add_cell(self, outcome);
        if (status == NDICE_OK)
            status = ndice_row_double(chance, row);
    }
    for (size_t i = 0; i < asked->columns.count && status == NDICE_OK; i++)
        status = add_column(self, row, asked->columns.at[i]);
    return status;
}

/* The header is held as a row with no bar. */
static ndice_status hold_header(table *self)
{
    const column_list *columns = &self->work->asked.columns;
    ndice_status status = add_cell(self, "outcome");
    for (size_t i = 0; i < columns->count && status == NDICE_OK; i++)
        status = add_cell(self, ndice_column_name(columns->at[i]));
    self->chances[self->held++] = 0;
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

/* The greatest chance in the table if a quick pass can find it, and otherwise 1. */
static double survey_peak(const job *work)
{
    question doubles = work->asked;
    doubles.columns = (column_list){{NDICE_COLUMN_DOUBLE}, 1};
    ndice_ctx *ctx = options_context(work->chosen);
    ndice_estimate *estimate = NULL;
    ndice_rows *rows = NULL;
    bool is_known = question_estimate(&estimate, &doubles, work->expr, ctx) == NDICE_OK &&
                    ndice_estimate_work(estimate) <= MAX_SURVEY_SECONDS &&
                    question_rows(&rows, &doubles, work->expr, ctx) == NDICE_OK;
    double peak = 0;
    while (is_known) {
        ndice_row *row = NULL;
        is_known = ndice_rows_next(&row, rows) == NDICE_OK;
        if (!is_known || !row)
            break;
        double chance = 0;
        is_known = ndice_row_double(&chance, row) == NDICE_OK;
        peak = fmax(peak, chance);
    }
    ndice_rows_free(rows);
    ndice_estimate_free(estimate);
    ndice_ctx_free(ctx);
    return is_known ? peak : 1;
}

static void leave_room_for_unseen_rows(table *self)
{
    const column_list *columns = &self->work->asked.columns;
    size_t *widths = self->layout.widths;
    widths[0] += SPARE_DIGITS;
    /* The first numerators are short, and none is longer than its denominator. */
    for (size_t i = 0; i < columns->count; i++)
        widths[i + 1] += columns->at[i] == NDICE_COLUMN_FRACTION ? widths[i + 1] : SPARE_DIGITS;
    self->peak = survey_peak(self->work);
}

static void lay_out(table *self)
{
    const char *cells = ndice_buffer_text(self->cells);
    for (size_t i = 0; i < self->held; i++) {
        cells = layout_measure(&self->layout, cells);
        self->peak = fmax(self->peak, self->chances[i]);
    }
    if (!self->is_finished)
        leave_room_for_unseen_rows(self);
    layout_fit(&self->layout);
}

static ndice_status print_title(const table *self, FILE *page)
{
    static const char *const events[] = {
        [NDICE_QUANTITY_PMF] = "",
        [NDICE_QUANTITY_CDF] = ": this outcome or less",
        [NDICE_QUANTITY_SF] = ": more than this outcome",
        [NDICE_QUANTITY_AT_LEAST] = ": this outcome or more",
    };
    char *expression = NULL;
    const ndice_status status = ndice_format_expr(&expression, self->work->expr);
    if (status == NDICE_OK)
        layout_print_title(&self->layout, page, expression, events[self->work->asked.quantity]);
    ndice_text_free(expression);
    return status;
}

/* Prints the rows that are held, after the title if they are the first. */
static ndice_status print_page(table *self, bool is_first)
{
    char *text = NULL;
    size_t length = 0;
    FILE *page = open_memstream(&text, &length);
    if (!page)
        return NDICE_ERROR_MEMORY;
    ndice_status status =
        is_first && !self->work->asked.is_event ? print_title(self, page) : NDICE_OK;
    /* The note closes a short table, and opens one whose end may never be seen. */
    const bool is_noted = is_first && self->layout.is_narrowed;
    if (is_noted && !self->is_finished)
        (void)fputs(shortened_note, page);
    const char *cells = ndice_buffer_text(self->cells);
    for (size_t i = 0; i < self->held; i++)
        cells = layout_print_row(&self->layout, page, cells,
                                 self->peak > 0 ? self->chances[i] / self->peak : 0);
    if (is_noted && self->is_finished)
        (void)fputs(shortened_note, page);
    const bool is_whole = !ferror(page);
    if (fclose(page) != 0 || !is_whole)
        status = NDICE_ERROR_MEMORY;
    if (status == NDICE_OK && !output_write(self->work->out, text, length))
        status = NDICE_ERROR_CANCELLED;
    free(text);
    ndice_buffer_clear(self->cells);
    self->held = 0;
    return status;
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

ndice_status write_table(const job *work, ndice_rows *rows)
{
    table self = {
        .work = work,
        .rows = rows,
        .layout = {.screen = terminal_of(work->out->descriptor),
                   .count = work->asked.columns.count + !work->asked.is_event,
                   .may_shorten = work->chosen->show.count == 0,
                   .has_bars = !work->asked.is_event},
        .cells = ndice_buffer_new(),
        .chances = malloc(LOOK_AHEAD_ROWS * sizeof(double)),
    };
    const ndice_status status =
        self.cells && self.chances ? print_table(&self) : NDICE_ERROR_MEMORY;
    free(self.chances);
    ndice_buffer_free(self.cells);
    return status;
}
