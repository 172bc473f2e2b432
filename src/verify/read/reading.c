/* From a file's bytes to the cells of its table, and from those to values or cases. */
#include "verify/read/reader.h"

#include <stdio.h>
#include <stdlib.h>

static bool read_cells(nd_reader *r, const char *bytes, size_t length, nd_reading *out)
{
    if (!nd_check_limit(r, 0, "the file's size in bytes", length, NDICE_MAX_FILE_BYTES))
        return false;
    r->held = length;
    if (length == 0 || nd_is_npy(bytes, length))
        return length == 0 || nd_read_npy(r, bytes, length, out);
    char *text = nd_reader_allocate(r, length + 2, 1);
    if (!text || !nd_clean(r, text + 1, &bytes, bytes + length, true, 1))
        return false;
    *text = '\n';
    return nd_read_text(r, text);
}

static int compare_outcomes(const void *a, const void *b)
{
    const nd_read_value *x = a, *y = b;
    return x->outcome != y->outcome ? ND_COMPARE(x->outcome, y->outcome)
                                    : ND_COMPARE(x->line, y->line);
}

static bool sort_rows(nd_reader *r, nd_reading *out)
{
    const nd_read_value *values = out->values;
    const size_t count = out->count - out->has_remainder;
    size_t sorted = 1;
    while (sorted < count && values[sorted - 1].outcome <= values[sorted].outcome)
        sorted++;
    if (sorted < count)
        qsort(out->values, count, sizeof *values, compare_outcomes);
    for (size_t i = 1; i < count; i++)
        if (values[i].outcome == values[i - 1].outcome)
            return nd_refuse(r, values[i].line,
                             "%s %lld is also on line %zu; give each once, or choose with "
                             "--argument or --table",
                             out->has_outcomes ? "outcome" : "index", (long long)values[i].outcome,
                             (size_t)values[i - 1].line);
    return !out->has_remainder || !count || values[count].outcome >= values[count - 1].outcome ||
           nd_refuse(r, values[count].line, "the remainder overlaps line %zu",
                     (size_t)values[count - 1].line);
}

/* "P(X<=3)" will do on every row, but "<0.001" on one row is a bound, and no value. */
static bool check_number(nd_reader *r, const nd_token *cell, const nd_token *first)
{
    if (cell->kind != ND_TOKEN_NUMBER)
        return nd_refuse_token(r, cell);
    return cell->relation == first->relation ||
           nd_refuse(r, (cell->relation ? cell : first)->line,
                     "this row has a < or > that others lack; print plain numbers");
}

static bool take_outcome(nd_reader *r, const nd_token *key, bool is_last, int64_t *outcome)
{
    if (key->is_range && r->hints->is_histogram && !key->is_beyond)
        return nd_refuse(r, key->line, "this is a range of outcomes; count each one apart");
    if (!nd_whole_value(key, outcome))
        return nd_refuse(r, key->line, "the outcome %.*s is not a whole number of 64 bits",
                         (int)ND_MIN(key->length, 40), key->is_stored ? "" : key->text);
    return !key->is_beyond || is_last ||
           nd_refuse(r, key->line, "a remainder must be the last row");
}

/* The values take the place of the cells, row by row. A zero, a NaN or an infinity is the same with
 * a percent sign and without. */
static bool take_values(nd_reader *r, const nd_roles *role, nd_reading *out)
{
    _Static_assert(sizeof(nd_read_value) <= sizeof(nd_token), "a value must fit in a cell");
    out->has_outcomes = role->outcomes != ND_NO_COLUMN;
    const size_t keys = out->has_outcomes ? role->outcomes : role->index, count = r->rows;
    const bool has_keys = keys != ND_NO_COLUMN;
    const nd_token first = r->cells.at[role->values], first_key = r->cells.at[has_keys ? keys : 0];
    size_t bare_line = 0;
    for (size_t row = 0; row < count; row++) {
        const nd_token *cell = r->cells.at + row * r->width + role->values;
        nd_token *key = r->cells.at + row * r->width + (has_keys ? keys : role->values);
        if (has_keys && key->relation == ND_SIGN_GREATER && !first_key.relation) {
            key->is_beyond = true;
            key->relation = 0;
        }
        nd_read_value value;
        int64_t whole = 0;
        if (cell->is_beyond)
            return nd_refuse_token(r, cell);
        if (!check_number(r, cell, &first) || !nd_take_value(r, cell, &value) ||
            (has_keys && (!check_number(r, key, &first_key) ||
                          !take_outcome(r, key, row + 1 == count, &value.outcome))))
            return false;
        out->has_remainder = key->is_beyond;
        out->marked_percent |= cell->is_percent;
        r->table.is_binary32 |= cell->is_binary32;
        if (!bare_line && !cell->is_percent && nd_has_digits(cell) &&
            !(nd_whole_value(cell, &whole) && whole == 0))
            bare_line = cell->line;
        memcpy((char *)r->cells.at + row * sizeof value, &value, sizeof value);
    }
    out->values = (void *)r->cells.at;
    out->count = count;
    r->cells = (nd_tokens){0};
    if (out->marked_percent && bare_line)
        return nd_refuse(r, bare_line,
                         "this value has no %% sign, but others do; write them all alike");
    return !has_keys || sort_rows(r, out);
}

static void describe(const nd_reader *r, const nd_roles *role, nd_reading *out)
{
    const char *name = nd_column_name(r, role->values);
    (void)snprintf(out->shape, sizeof out->shape, "%s", out->has_outcomes ? "" : "a list");
    if (out->has_outcomes)
        ND_APPEND(out->shape, "outcomes in column %zu, values", role->outcomes + 1);
    if (r->width > 1)
        ND_APPEND(out->shape, " in column %zu", role->values + 1);
    if (name && *name)
        ND_APPEND(out->shape, " (%s)", nd_abridge(name).text);
    if (r->has_decimal_commas)
        ND_APPEND(out->shape, ", decimal commas");
    if (r->skipped)
        ND_APPEND(out->shape, "; numbers on line %zu%s are not data", r->skipped_line,
                  r->skipped > 1 ? " and others" : "");
}

ndice_status nd_read_values(nd_reading *out, const char *bytes, size_t length,
                            const nd_read_hints *hints, ndice_ctx *ctx)
{
    *out = (nd_reading){.shape = "no numbers"};
    nd_reader r = {.hints = hints, .ctx = ctx};
    nd_roles role;
    if (read_cells(&r, bytes, length, out) && r.cells.count && nd_assign_roles(&r, &role) &&
        take_values(&r, &role, out) && nd_check_captions(&r, out)) {
        out->marked_percent |= nd_names(nd_column_name(&r, role.values), ND_NAMES_PERCENT);
        out->marked_counts |= nd_names(nd_column_name(&r, role.values), ND_NAMES_COUNTS);
        out->marked_binary32 = r.table.is_binary32;
        describe(&r, &role, out);
    }
    out->storage = r.storage;
    return nd_reader_finish(&r);
}

void nd_reading_release(nd_reading *reading)
{
    free(reading->values);
    nd_storage_release(reading->storage);
    *reading = (nd_reading){0};
}

/* The scalars of a JSON object follow the columns. */
static bool take_cases(nd_reader *r, nd_case_table *out)
{
    if (!r->names)
        return nd_refuse(r, r->cells.at->line,
                         "no header with a name for each column comes first; name the columns");
    if (!nd_check_captions(r, NULL))
        return false;
    const size_t own = r->width, width = own + r->scalars.count / 3, rows = r->rows;
    if (!nd_check_limit(r, r->cells.at->line, "the number of columns", width, ND_MAX_COLUMNS))
        return false;
    if (!(out->names = (const char **)nd_reader_allocate(r, width, sizeof *out->names)) ||
        !(out->cells = nd_reader_allocate(r, rows * width, sizeof *out->cells)) ||
        !(out->percent_columns = nd_reader_allocate(r, 2 * width, sizeof(bool))))
        return false;
    out->count_columns = out->percent_columns + width;
    for (size_t column = 0; column < width; column++) {
        const nd_token *scalar = column < own ? NULL : r->scalars.at + 3 * (column - own);
        const char *name = scalar ? nd_name_of(r, scalar) : r->names[column];
        const char *place = r->table.last.first.text;
        if (scalar && (place < scalar[2].text || place >= scalar[2].text + scalar[2].length))
            name = NULL;
        for (size_t i = 0; scalar && name && i < own; i++)
            name = strcmp(name, out->names[i]) == 0 ? NULL : name;
        out->names[column] = name ? name : "";
        out->percent_columns[column] = nd_names(name, ND_NAMES_PERCENT);
        out->count_columns[column] = nd_names(name, ND_NAMES_COUNTS);
        for (size_t row = 0; row < rows && r->status == NDICE_OK; row++) {
            const nd_token *cell = scalar ? scalar + 1 : r->cells.at + row * r->width + column;
            out->percent_columns[column] |= cell->is_percent;
            (void)nd_take_value(
                r, cell->is_beyond || cell->relation ? &(nd_token){.line = cell->line} : cell,
                out->cells + row * width + column);
        }
    }
    r->names = out->names;
    r->width = width;
    const char *argument = r->hints->argument, *column = r->hints->column;
    if (r->status != NDICE_OK ||
        !nd_find_column(r, argument ? argument : "x", "--argument", &out->argument_column) ||
        !nd_find_column(r, column ? column : "value", "--column", &out->value_column))
        return false;
    if (argument && out->argument_column == out->value_column)
        return nd_refuse_choice(r, "one column cannot hold both x and the values", "--argument");
    for (size_t row = 0; row < rows; row++) {
        const nd_read_value *value = out->cells + row * width + out->value_column;
        out->marked_binary32 |=
            r->table.is_binary32 ||
            (out->value_column < own && r->cells.at[row * own + out->value_column].is_binary32);
        if (value->form != ND_VALUE_BINARY && !value->text)
            return nd_refuse(r, value->line, "column %s does not hold a number",
                             nd_quote(out->names[out->value_column], SIZE_MAX).text);
    }
    out->column_count = width;
    out->row_count = rows;
    return true;
}

ndice_status nd_read_cases(nd_case_table *out, const char *bytes, size_t length,
                           const nd_read_hints *hints, ndice_ctx *ctx)
{
    nd_read_hints own = *hints;
    own.lowest = INT64_MIN;
    own.highest = INT64_MAX;
    own.outcome_count = 0;
    *out = (nd_case_table){0};
    nd_reader r = {.hints = &own, .ctx = ctx, .wants_rows = true};
    if (read_cells(&r, bytes, length, &(nd_reading){0}) && r.cells.count)
        (void)take_cases(&r, out);
    ND_APPEND(out->shape, "a table of cases with %zu columns%s", out->column_count,
              r.has_decimal_commas ? ", decimal commas" : "");
    out->storage = r.storage;
    return nd_reader_finish(&r);
}

void nd_case_table_release(nd_case_table *table)
{
    nd_storage_release(table->storage);
    *table = (nd_case_table){0};
}
