/* A fixture: each row has its own parameters, its x and its value. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "verify/case.h"
#include "verify/checks.h"

typedef struct {
    ndice_report *report;
    const char *pattern;
    const nd_case_table *table;
    const nd_read_value *cells; /* of the current row */

    /* The roll is kept while rows repeat its text. */
    ndice_buffer text, next_text;
    ndice_expr *expr;
    nd_subject subject;

    bool has_valid_roll;
    char first_refusal[sizeof((ndice_ctx){0}).error];
} fixture;

static bool is_named(const nd_case_table *table, size_t column, const char *name, size_t length)
{
    return strncmp(table->names[column], name, length) == 0 && table->names[column][length] == '\0';
}

/* The column that stands in a pair of braces, or SIZE_MAX where they are the notation's own, as in
 * d{1,2,3}. */
static ndice_status find_column(size_t *column, const fixture *self, const char *name,
                                size_t length)
{
    const nd_case_table *table = self->table;
    *column = SIZE_MAX;
    if (length == 0 || isdigit((unsigned char)*name))
        return NDICE_OK;
    size_t matches = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (is_named(table, i, name, length)) {
            *column = i;
            matches++;
        }
    }
    const bool is_word =
        (isalpha((unsigned char)*name) || *name == '_') && strcspn(name, "(:,}") == length;
    if (matches == 1 || (matches == 0 && !is_word))
        return NDICE_OK;
    char names[256] = "";
    for (size_t i = 0; i < table->column_count; i++)
        ND_APPEND(names, "%s%s", i > 0 ? ", " : "", nd_quote(table->names[i], SIZE_MAX).text);
    nd_make_visible(names);
    return ND_FAIL(self->report->ctx, NDICE_ERROR_INPUT, "the header has %s column %s; it names %s",
                   matches == 0 ? "no" : "more than one", nd_quote(name, length).text, names);
}

static ndice_status reject_cell(const fixture *self, size_t column, const char *wanted)
{
    return ND_FAIL(self->report->ctx, NDICE_ERROR_INPUT, "line %zu: column %s does not hold %s",
                   (size_t)self->cells[column].line,
                   nd_quote(self->table->names[column], SIZE_MAX).text, wanted);
}

/* A whole number goes in as an integer, because tables write a number of dice as 10.0 or 1e2. NaN
 * and the infinities go in as a sign that no expression takes. */
static ndice_status add_cell(ndice_buffer *out, const fixture *self, size_t column)
{
    const nd_read_value *cell = &self->cells[column];
    if (cell->form == ND_VALUE_BINARY) {
        nd_buffer_add_text(out, "?");
        return NDICE_OK;
    }
    if (!cell->text)
        return reject_cell(self, column, "a finite number");
    const bool is_percent = self->table->percent_columns[column];
    char *exact = NULL;
    mpq_t number;
    mpq_init(number);
    int64_t scale = 0;
    ndice_status status = nd_read_scaled(number, &scale, cell, self->report->ctx);
    if (llabs(scale) > ND_QUICK_DECADES)
        status = ND_FAIL(self->report->ctx, NDICE_ERROR_LIMIT,
                         "line %zu: a parameter's exponent is past the limit of %d",
                         (size_t)cell->line, ND_QUICK_DECADES);
    if (status == NDICE_OK)
        status = nd_read_exactly(number, cell, is_percent, self->report->ctx);
    if (status == NDICE_OK && (mpz_cmp_ui(mpq_denref(number), 1) == 0 || is_percent))
        status = ndice_format_fraction(&exact, number);
    nd_buffer_add_text(out, exact ? exact : cell->text);
    ndice_text_free(exact);
    mpq_clear(number);
    return status;
}

/* Sets next_text to the pattern with the row's numbers in it, or with `stand_in` for each. As on
 * the command line, a bare number is so many d6. */
static ndice_status fill_pattern(fixture *self, const char *stand_in)
{
    ndice_buffer *out = &self->next_text;
    ndice_buffer_clear(out);
    for (const char *rest = self->pattern; *rest;) {
        size_t length = 1 + strcspn(rest + 1, "{}");
        size_t column = SIZE_MAX;
        if (rest[0] == '{' && rest[length] == '}')
            ND_TRY(find_column(&column, self, rest + 1, length++ - 1));
        if (column == SIZE_MAX)
            nd_buffer_add(out, rest, length);
        else if (stand_in)
            nd_buffer_add_text(out, stand_in);
        else
            ND_TRY(add_cell(out, self, column));
        rest += length;
    }
    const char *text = ndice_buffer_text(out);
    if (strpbrk(text, "0123456789") && text[strspn(text, "0123456789_ \t\r\n")] == '\0') {
        out->length = strcspn(text + strspn(text, " \t\r\n"), " \t\r\n") + strspn(text, " \t\r\n");
        nd_buffer_add_text(out, "d6");
    }
    return nd_buffer_status(out);
}

static void forget_roll(fixture *self)
{
    ndice_roll *roll = self->subject.roll;
    nd_subject_close(&self->subject);
    ndice_roll_free(roll);
    ndice_expr_free(self->expr);
    self->expr = NULL;
}

static ndice_status open_roll(fixture *self)
{
    if (self->expr &&
        strcmp(ndice_buffer_text(&self->text), ndice_buffer_text(&self->next_text)) == 0)
        return NDICE_OK;
    forget_roll(self);
    const ndice_buffer spare = self->text;
    self->text = self->next_text;
    self->next_text = spare;
    ND_TRY(ndice_expr_parse(&self->expr, ndice_buffer_text(&self->text), self->report->ctx));
    self->subject.ctx = self->report->ctx;
    ND_TRY(ndice_roll_new(&self->subject.roll, self->expr, self->report->ctx));
    return nd_require_verifiable(self->subject.roll, self->report->ctx);
}

/* Adds the row to the last message. */
static void name_case(const fixture *self, size_t line)
{
    ndice_ctx *ctx = self->report->ctx;
    const ndice_ctx before = *ctx;
    nd_set_error(ctx, "the case on line %zu, %s: %s", line,
                 nd_quote(ndice_buffer_text(&self->text), SIZE_MAX).text, before.error);
}

static ndice_status judge_case(fixture *self)
{
    ndice_report *report = self->report;
    const size_t x_column = self->table->argument_column;
    const nd_case one = {&self->cells[x_column], self->table->percent_columns[x_column],
                         report->how.type, &self->cells[self->table->value_column]};
    bool has_valid_x = false;
    ND_TRY(nd_case_is_valid(&has_valid_x, report, one));
    if (!has_valid_x && !nd_is_nan(one.value))
        return reject_cell(self, x_column,
                           report->chosen->quantiles ? "a number from 0 to 1" : "a finite number");
    ND_TRY(fill_pattern(self, NULL));
    ndice_status status = open_roll(self);
    if (status == NDICE_OK && has_valid_x)
        status = nd_judge_case(report, &self->subject, one);
    self->has_valid_roll |= status == NDICE_OK;
    if (status != NDICE_OK) {
        name_case(self, one.value->line);
        forget_roll(self);
    }
    if (status != NDICE_OK && status != NDICE_ERROR_INPUT)
        return status;
    if (status != NDICE_OK && !*self->first_refusal)
        ND_APPEND(self->first_refusal, "%s", report->ctx->error);
    if (status != NDICE_OK || !has_valid_x)
        nd_judge_invalid_case(report, one);
    return NDICE_OK;
}

/* If no row made a roll, the fault may be the pattern's. It is the rows' if other numbers work. */
static ndice_status require_sound_pattern(fixture *self)
{
    static const char *const stand_ins[] = {"1", "100", "0"};
    for (size_t i = 0; i < ND_LENGTH(stand_ins) && !self->has_valid_roll; i++) {
        ND_TRY(fill_pattern(self, stand_ins[i]));
        ndice_status status = open_roll(self);
        if (status == NDICE_OK)
            status = nd_subject_find_support(&self->subject);
        forget_roll(self);
        if (status == NDICE_ERROR_MEMORY || status == NDICE_ERROR_CANCELLED)
            return status;
        self->has_valid_roll = status != NDICE_ERROR_INPUT;
    }
    if (self->has_valid_roll)
        return NDICE_OK;
    return ND_FAIL(self->report->ctx, NDICE_ERROR_INPUT, "%s", self->first_refusal);
}

/* The column of values, as a file of its own, decides the meaning and the slack. */
static ndice_status begin(ndice_report *report, const nd_case_table *table)
{
    if (table->row_count == 0)
        return nd_report_begin(report, &(nd_reading){0});
    nd_reading column = {
        .values = nd_allocate(table->row_count, sizeof *column.values),
        .count = table->row_count,
        .marked_percent = table->percent_columns[table->value_column],
        .marked_counts = table->count_columns[table->value_column],
        .marked_binary32 = table->marked_binary32,
    };
    if (!column.values)
        return NDICE_ERROR_MEMORY;
    ND_APPEND(column.shape, "%s", table->shape);
    for (size_t row = 0; row < table->row_count; row++)
        column.values[row] = table->cells[row * table->column_count + table->value_column];

    const ndice_status status = nd_report_begin(report, &column);
    free(column.values);
    return status;
}

ndice_status nd_verify_cases(ndice_report *report, const char *pattern, const nd_case_table *table)
{
    fixture self = {.report = report, .pattern = pattern, .table = table};
    ndice_status status = begin(report, table);
    for (size_t row = 0; row < table->row_count && status == NDICE_OK; row++) {
        self.cells = &table->cells[row * table->column_count];
        status = judge_case(&self);
    }
    if (status == NDICE_OK && table->row_count > 0)
        status = require_sound_pattern(&self);
    forget_roll(&self);
    nd_buffer_release(&self.text);
    nd_buffer_release(&self.next_text);
    return status;
}
