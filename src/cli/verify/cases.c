/* A fixture: each row has its own parameters, its x and its value. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../expression.h"
#include "checks.h"
#include "input.h"
#include "template.h"

typedef struct {
    verdict *found;
    const char *pattern;
    const case_table *table;
    size_t x_column, value_column;
    const read_value *cells; /* of the current row */
} fixture;

/* How many columns have the name, and the last of them. */
static size_t match_columns(size_t *column, const case_table *table, const char *name,
                            size_t length)
{
    size_t matches = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (strncmp(table->names[i], name, length) == 0 && table->names[i][length] == '\0') {
            *column = i;
            matches++;
        }
    }
    return matches;
}

static exit_code find_column(size_t *column, const case_table *table, const char *name,
                             size_t length)
{
    const size_t matches = match_columns(column, table, name, length);
    if (matches == 1)
        return EXIT_DONE;
    char names[256] = "";
    for (size_t i = 0; i < table->column_count; i++)
        APPEND(names, "%s%s", i > 0 ? ", " : "", quote(table->names[i]).text);
    return fail(EXIT_BAD_INPUT, "the header has %s column '%.*s'; it names %s",
                matches == 0 ? "no" : "more than one", (int)length, name, names);
}

static exit_code find_value_column(fixture *self)
{
    const char *given = self->found->chosen->verify.column;
    const char *name = given ? given : "value";
    char *rest = NULL;
    const size_t number = strtoul(name, &rest, 10);
    if (*rest != '\0' || number < 1 || number > self->table->column_count)
        return find_column(&self->value_column, self->table, name, strlen(name));
    self->value_column = number - 1;
    return EXIT_DONE;
}

static exit_code reject_cell(const fixture *self, size_t column, const char *wanted)
{
    return fail(EXIT_BAD_INPUT, "line %zu: column %s does not hold %s", self->cells[column].line,
                quote(self->table->names[column]).text, wanted);
}

/* A finite cell exactly, with a percentage as its share of 1. */
static exit_code read_cell(mpq_t number, const fixture *self, size_t column)
{
    if (!self->cells[column].text)
        return reject_cell(self, column, "a finite number");
    ndice_ctx *ctx = self->found->ctx;
    const exit_code code =
        report_status(ndice_number_parse(number, self->cells[column].text, ctx), ctx);
    if (code == EXIT_DONE && self->table->percent_columns[column]) {
        mpz_mul_ui(mpq_denref(number), mpq_denref(number), 100);
        mpq_canonicalize(number);
    }
    return code;
}

/* A whole number goes in as an integer, because tables write a number of dice as 10.0 or 1e2. */
static exit_code append_cell(ndice_buffer *out, const fixture *self, size_t column)
{
    char *exact = NULL;
    mpq_t number;
    mpq_init(number);
    exit_code code = read_cell(number, self, column);
    if (code == EXIT_DONE &&
        (mpz_cmp_ui(mpq_denref(number), 1) == 0 || self->table->percent_columns[column]))
        code = report_status(ndice_format_fraction(&exact, number), NULL);
    const char *text = exact ? exact : self->cells[column].text;
    if (code == EXIT_DONE)
        code = append_bytes(out, text, strlen(text));
    ndice_text_free(exact);
    mpq_clear(number);
    return code;
}

/* Braces around anything but a name are the notation's own, as in d{1,2,3}. */
static exit_code replace_name(ndice_buffer *out, const char *braced, size_t length,
                              const void *data)
{
    const fixture *self = data;
    const char *name = braced + 1;
    const bool is_name =
        (isalpha((unsigned char)*name) || *name == '_') && strcspn(name, "(:,}") == length - 2;
    size_t column = 0;
    const bool is_column = length > 2 && !isdigit((unsigned char)*name) &&
                           match_columns(&column, self->table, name, length - 2) > 0;
    if (!is_name && !is_column)
        return append_bytes(out, braced, length);
    const exit_code code = find_column(&column, self->table, name, length - 2);
    return code == EXIT_DONE ? append_cell(out, self, column) : code;
}

static exit_code read_event(question *event, place *where, const fixture *self)
{
    const read_value *x = &self->cells[self->x_column];
    if (x->form == VALUE_BINARY && isinf(x->binary)) {
        const int64_t beyond = x->binary > 0 ? NDICE_MAX_OUTCOME + 1 : -NDICE_MAX_OUTCOME - 1;
        *event = verdict_event(self->found, beyond, beyond + 1);
        where->x = abridge(x->binary > 0 ? "inf" : "-inf");
        return EXIT_DONE;
    }
    mpq_t number;
    mpq_init(number);
    const exit_code code = read_cell(number, self, self->x_column);
    if (code == EXIT_DONE) {
        mpz_fdiv_q(mpq_numref(number), mpq_numref(number), mpq_denref(number));
        const int64_t below = clamp_outcome(mpq_numref(number));
        *event =
            verdict_event(self->found, below, below + (mpz_cmp_ui(mpq_denref(number), 1) != 0));
        where->x = abridge(x->text);
    }
    mpq_clear(number);
    return code;
}

static exit_code read_level(mpq_t level, place *where, const fixture *self)
{
    const exit_code code = read_cell(level, self, self->x_column);
    if (code != EXIT_DONE)
        return code;
    where->x = abridge(self->cells[self->x_column].text);
    const bool is_chance = mpq_sgn(level) >= 0 && mpq_cmp_ui(level, 1, 1) <= 0;
    return is_chance ? EXIT_DONE : reject_cell(self, self->x_column, "a number from 0 to 1");
}

/* It is "inf" if no outcome reaches the level. */
static ndice_status spell_quantile(excerpt *out, const ndice_expr *expr, const mpq_t level,
                                   ndice_ctx *ctx)
{
    ndice_stats *stats = NULL;
    int64_t quantile = 0;
    ndice_status status = ndice_stats_new(&stats, expr, ctx);
    if (status == NDICE_OK)
        status = ndice_stats_quantile(&quantile, stats, level);
    ndice_stats_free(stats);
    if (status == NDICE_ERROR_NO_VALUE && mpq_cmp_ui(level, 1, 1) == 0) {
        APPEND(out->text, "inf");
        return NDICE_OK;
    }
    APPEND(out->text, "%" PRId64, quantile);
    return status;
}

/* Compares exactly, since an outcome can have more digits than a double. */
static exit_code match_quantile(bool *is_equal, const fixture *self, const excerpt *expected)
{
    const read_value *value = &self->cells[self->value_column];
    if (value->form == VALUE_BINARY) {
        *is_equal = isinf(value->binary) && value->binary > 0 && strcmp(expected->text, "inf") == 0;
        return EXIT_DONE;
    }
    char *got = NULL;
    mpq_t number;
    mpq_init(number);
    exit_code code = read_cell(number, self, self->value_column);
    if (code == EXIT_DONE)
        code = report_status(ndice_format_fraction(&got, number), NULL);
    *is_equal = got && strcmp(got, expected->text) == 0;
    ndice_text_free(got);
    mpq_clear(number);
    return code;
}

static exit_code judge_quantile(const fixture *self, const ndice_expr *expr, const mpq_t level,
                                const place *where)
{
    ndice_ctx *ctx = self->found->ctx;
    excerpt expected = {""};
    bool is_equal = false;
    exit_code code = report_status(spell_quantile(&expected, expr, level, ctx), ctx);
    if (code == EXIT_DONE)
        code = match_quantile(&is_equal, self, &expected);
    if (code == EXIT_DONE && !is_equal)
        verdict_fail_quantile(self->found, &self->cells[self->value_column], where, expected);
    return code;
}

/* The level is scratch. */
static exit_code judge_case(const fixture *self, ndice_buffer *text, mpq_t level)
{
    const read_value *value = &self->cells[self->value_column];
    const bool is_quantile = self->found->chosen->verify.quantiles;
    ndice_ctx *ctx = self->found->ctx;
    place where = {.line = value->line};
    question event = {0};
    exit_code code =
        is_quantile ? read_level(level, &where, self) : read_event(&event, &where, self);
    if (code == EXIT_DONE)
        code = fill_template(text, self->pattern, replace_name, self);
    if (code != EXIT_DONE)
        return code;
    ndice_expr *expr = NULL;
    code = parse_expression(&expr, ndice_buffer_text(text), ctx);
    if (code == EXIT_DONE && is_quantile)
        code = judge_quantile(self, expr, level, &where);
    else if (code == EXIT_DONE)
        code = report_status(verdict_judge_event(self->found, &event, expr, value, &where), ctx);
    ndice_expr_free(expr);
    return code == EXIT_DONE ? code : fail(code, "in the case on line %zu", where.line);
}

static void select_row(fixture *self, size_t row)
{
    self->cells = &self->table->cells[row * self->table->column_count];
}

/* The column of values, as a file of its own, decides the meaning and the slack. */
static exit_code begin(fixture *self)
{
    const case_table *table = self->table;
    reading column = {
        .values = calloc(table->row_count, sizeof *column.values),
        .count = table->row_count,
        .marked_percent = table->percent_columns[self->value_column],
        .marked_counts = table->count_columns[self->value_column],
    };
    if (!column.values)
        return report_status(NDICE_ERROR_MEMORY, NULL);
    APPEND(column.shape, "%s", table->shape);
    exit_code code = EXIT_DONE;
    for (size_t row = 0; row < table->row_count && code == EXIT_DONE; row++) {
        select_row(self, row);
        column.values[row] = self->cells[self->value_column];
        if (column.values[row].form != VALUE_BINARY && !column.values[row].text)
            code = reject_cell(self, self->value_column, "a number");
    }
    if (code == EXIT_DONE) {
        reading_measure(&column);
        code = verdict_begin(self->found, &column);
    }
    free(column.values);
    return code;
}

static exit_code judge_cases(fixture *self)
{
    if (self->table->row_count == 0)
        return verdict_begin(self->found, &(reading){0});
    ndice_buffer *text = ndice_buffer_new();
    exit_code code = text ? find_column(&self->x_column, self->table, "x", 1)
                          : report_status(NDICE_ERROR_MEMORY, NULL);
    if (code == EXIT_DONE)
        code = find_value_column(self);
    if (code == EXIT_DONE)
        code = begin(self);
    mpq_t level;
    mpq_init(level);
    for (size_t row = 0; row < self->table->row_count && code == EXIT_DONE; row++) {
        select_row(self, row);
        code = judge_case(self, text, level);
    }
    mpq_clear(level);
    ndice_buffer_free(text);
    return code;
}

exit_code check_cases(verdict *found, const char *pattern, const ndice_buffer *bytes)
{
    case_table table;
    reading_error error;
    const exit_code code =
        read_cases(&table, ndice_buffer_text(bytes), ndice_buffer_length(bytes), &error)
            ? judge_cases(&(fixture){.found = found, .pattern = pattern, .table = &table})
            : report_unreadable(&error);
    case_table_release(&table);
    return code;
}
