/* From a file's bytes to a grid, and from the grid to values or cases. */
#include "verify/read/reader.h"

#include <stdio.h>
#include <stdlib.h>

static bool read_grid(nd_reader *r, const char *bytes, size_t length, nd_reading *out)
{
    if (length > NDICE_MAX_FILE_BYTES)
        return nd_refuse_past_limit(r, 0, "the file's size in bytes", NDICE_MAX_FILE_BYTES);
    r->held = length;
    if (length == 0 || nd_is_npy(bytes, length))
        return length == 0 || nd_read_npy(r, bytes, length, out);
    char *text = nd_reader_allocate(r, length + 2, 1);
    if (!text || !nd_clean(r, text + 1, &bytes, bytes + length, true, 1))
        return false;
    *text = '\n';
    nd_tokeniser tokeniser = {.at = text};
    for (nd_token t; nd_next_token(&tokeniser, &t);)
        if (!nd_push(r, &r->tokens, &t))
            return false;
    const bool is_read = nd_read_tokens(r);
    nd_tokens_release(r, &r->tokens);
    nd_tokens_release(r, &r->scratch);
    return is_read;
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
    nd_grid *g = &r->grid;
    const size_t keys = out->has_outcomes ? role->outcomes : role->index, count = nd_row_count(g);
    const bool has_keys = keys != ND_NO_COLUMN;
    const nd_token first = g->cells.at[role->values], first_key = g->cells.at[has_keys ? keys : 0];
    size_t bare_line = 0;
    for (size_t row = 0; row < count; row++) {
        const nd_token *cell = nd_grid_cell(g, row, role->values);
        const nd_token *key = has_keys ? nd_grid_cell(g, row, keys) : cell;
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
        r->is_binary32 |= cell->is_binary32;
        if (!bare_line && !cell->is_percent && nd_has_digits(cell) &&
            !(nd_whole_value(cell, &whole) && whole == 0))
            bare_line = cell->line;
        memcpy((char *)g->cells.at + row * sizeof value, &value, sizeof value);
    }
    out->values = (void *)g->cells.at;
    out->count = count;
    g->cells = (nd_tokens){0};
    if (out->marked_percent && bare_line)
        return nd_refuse(r, bare_line,
                         "this value has no %% sign, but others do; write them all alike");
    return !has_keys || sort_rows(r, out);
}

static void describe(const nd_reader *r, const nd_roles *role, nd_reading *out)
{
    const char *name = nd_column_name(&r->grid, role->values);
    (void)snprintf(out->shape, sizeof out->shape, "%s", out->has_outcomes ? "" : "a list");
    if (out->has_outcomes)
        ND_APPEND(out->shape, "outcomes in column %zu, values", role->outcomes + 1);
    if (r->grid.width > 1)
        ND_APPEND(out->shape, " in column %zu", role->values + 1);
    if (name && *name)
        ND_APPEND(out->shape, " (%s)", nd_abridge(name).text);
    if (r->has_decimal_commas)
        ND_APPEND(out->shape, ", decimal commas");
    if (r->skipped)
        ND_APPEND(out->shape, "; numbers on line %zu%s are not data", r->first_skipped,
                  r->skipped > 1 ? " and others" : "");
}

static bool take_table(nd_reader *r, nd_reading *out)
{
    nd_roles role;
    if (!nd_pair_within_list(r) || !nd_assign_roles(r, &role))
        return false;
    const size_t first_line = r->grid.cells.at->line;
    out->has_outcomes = role.outcomes != ND_NO_COLUMN;
    /* A list that may stop anywhere has no length to show that its last value is damaged. */
    if (!out->has_outcomes && r->last_word.line && r->hints->highest == INT64_MAX)
        return nd_refuse(r, r->last_word.line,
                         "this word could be a damaged value; mend it, or start the line with #");
    if (!take_values(r, &role, out) ||
        (out->has_outcomes && !nd_check_captions(r, &role, first_line, out)))
        return false;
    out->marked_percent |= nd_names_percent(nd_column_name(&r->grid, role.values));
    out->marked_counts |= nd_names_counts(nd_column_name(&r->grid, role.values));
    out->marked_binary32 = r->is_binary32;
    describe(r, &role, out);
    nd_reading_measure(out);
    return true;
}

static ndice_status read_values(nd_reader *r, const char *bytes, size_t length, nd_reading *out)
{
    nd_reading_release(out);
    *out = (nd_reading){.shape = "no numbers", .all_zero = true};
    if (read_grid(r, bytes, length, out) && r->grid.cells.count)
        (void)take_table(r, out);
    out->storage = r->storage;
    return nd_reader_finish(r);
}

/* An endless roll's table may stop anywhere, and the captions were checked for its next row. */
static bool is_whole(const nd_reader *r, const nd_reading *table)
{
    const nd_read_hints *hints = r->hints;
    if (hints->highest == INT64_MAX)
        return table->has_outcomes && !hints->partial && !r->skips_comments;
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++)
        count += !table->has_outcomes || nd_can_occur(r, table->values[i].outcome);
    return count == hints->outcome_count || count > nd_distance(hints->lowest, hints->highest);
}

/* Doubtful lines are rows, unless that spoils a table that is whole without them. The last reading
 * repeats the first, whose result or message then stands. */
ndice_status nd_read_values(nd_reading *out, const char *bytes, size_t length,
                            const nd_read_hints *hints, ndice_ctx *ctx)
{
    *out = (nd_reading){0};
    nd_reader r = {.hints = hints, .ctx = ctx};
    const ndice_status status = read_values(&r, bytes, length, out);
    if (!r.has_doubts || hints->table || (status == NDICE_OK && out->count <= hints->outcome_count))
        return status;
    for (int attempt = 0; attempt < (status == NDICE_OK ? 1 : 2); attempt++) {
        r = (nd_reader){hints, .ctx = ctx, .skips_remarks = true, .skips_comments = attempt > 0};
        if (read_values(&r, bytes, length, out) == NDICE_OK && is_whole(&r, out))
            return NDICE_OK;
    }
    return read_values(&(nd_reader){.hints = hints, .ctx = ctx}, bytes, length, out);
}

void nd_reading_release(nd_reading *reading)
{
    free(reading->values);
    nd_storage_release(reading->storage);
    *reading = (nd_reading){0};
}

void nd_reading_measure(nd_reading *reading)
{
    int64_t most_places = INT64_MIN;
    reading->most_digits = 0;
    for (size_t i = 0; i < reading->count; i++) {
        const char *text = reading->values[i].text;
        if (reading->values[i].form > ND_VALUE_DECIMAL || !text)
            continue;
        const char *end = text + strcspn(text, "e"), *point = strchr(text, '.');
        const char *lead = text + strspn(text, "-0.");
        const size_t digits = (size_t)(end - lead) - (point && point > lead);
        const int64_t places =
            (point ? end - point - 1 : 0) - (*end ? strtol(end + 1, NULL, 10) : 0);
        most_places = ND_MAX(places, most_places);
        reading->most_digits = ND_MAX(digits, reading->most_digits);
    }
    reading->most_places = most_places == INT64_MIN ? 0 : most_places;
    reading->all_zero = reading->most_digits == 0;
}

/* The scalars of a JSON object, which wait among the asides, follow the columns. */
static bool take_cases(nd_reader *r, nd_case_table *out)
{
    nd_grid *g = &r->grid;
    if (!g->names)
        return nd_refuse(r, g->cells.at->line,
                         "no header with a name for each column comes first; name the columns");
    const size_t own = g->width, width = own + r->asides.count / 2, rows = nd_row_count(g);
    if (!nd_admit_columns(r, g->cells.at->line, width))
        return false;
    if (!(out->names = (const char **)nd_reader_allocate(r, width, sizeof *out->names)) ||
        !(out->cells = nd_reader_allocate(r, rows * width, sizeof *out->cells)) ||
        !(out->percent_columns = nd_reader_allocate(r, 2 * width, sizeof(bool))))
        return false;
    out->count_columns = out->percent_columns + width;
    for (size_t column = 0; column < width; column++) {
        const nd_token *scalar = column < own ? NULL : r->asides.at + 2 * (column - own);
        const char *name = scalar ? nd_name_of(r, scalar) : g->names[column];
        for (size_t i = 0; scalar && name && i < own; i++)
            name = strcmp(name, out->names[i]) == 0 ? NULL : name;
        out->names[column] = name ? name : "";
        out->percent_columns[column] = nd_names_percent(name);
        out->count_columns[column] = nd_names_counts(name);
        for (size_t row = 0; row < rows && r->status == NDICE_OK; row++) {
            const nd_token *cell = scalar ? scalar + 1 : nd_grid_cell(g, row, column);
            out->percent_columns[column] |= cell->is_percent;
            (void)nd_take_value(
                r, cell->is_beyond || cell->relation ? &(nd_token){.line = cell->line} : cell,
                out->cells + row * width + column);
        }
    }
    g->names = out->names;
    g->width = width;
    const char *argument = r->hints->argument, *column = r->hints->column;
    if (r->status != NDICE_OK ||
        !nd_find_column(r, argument ? argument : "x", "--argument", &out->argument_column) ||
        !nd_find_column(r, column ? column : "value", "--column", &out->value_column))
        return false;
    for (size_t row = 0; row < rows; row++) {
        const nd_read_value *value = out->cells + row * width + out->value_column;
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
    if (read_grid(&r, bytes, length, &(nd_reading){0}) && r.grid.cells.count)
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
