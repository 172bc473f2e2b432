/* Which column of the grid holds the outcomes and which the values, and the reading they make. */
#include "reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    bool has_numbers;
    bool whole; /* and if so: */
    bool constant;
    bool possible;    /* every number is an outcome that can occur */
    bool counts_rows; /* it spans 0..rows-1 or 1..rows */
} column_facts;

typedef struct {
    size_t index, outcomes, values, denominators;
} roles;

static size_t row_count(const grid *g)
{
    return g->count / g->width;
}

static token *cell_at(const grid *g, size_t row, size_t column)
{
    return g->cells + row * g->width + column;
}

static const char *name_of(const grid *g, size_t column)
{
    return g->names ? g->names[column] : NULL;
}

static column_facts examine(const reader *r, size_t column)
{
    const grid *g = &r->grid;
    column_facts facts = {.whole = true};
    int64_t least = INT64_MAX, most = INT64_MIN, value = 0;
    for (size_t row = 0; row < row_count(g); row++) {
        const token *cell = cell_at(g, row, column);
        facts.has_numbers |= cell->kind == TOKEN_NUMBER;
        facts.whole = facts.whole && whole_value(cell, &value);
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    facts.constant = facts.whole && least == most && row_count(g) > 1 &&
                     !cell_at(g, row_count(g) - 1, column)->beyond;
    facts.possible = facts.whole && can_occur(r->hints, least) && can_occur(r->hints, most);
    facts.counts_rows =
        facts.whole && (least == 0 || least == 1) && (uint64_t)(most - least) + 1 == row_count(g);
    return facts;
}

static size_t column_named(const grid *g, const char *name)
{
    size_t found = NONE;
    for (size_t column = 0; g->names && column < g->width; column++) {
        if (!g->names[column] || strcasecmp(g->names[column], name) != 0)
            continue;
        if (found != NONE)
            return NONE;
        found = column;
    }
    return found;
}

static bool refuse_choice(reader *r, const char *cause)
{
    const grid *g = &r->grid;
    char list[160] = "";
    size_t used = 0;
    for (size_t column = 0; column < g->width && used < sizeof list; column++) {
        const char *name = name_of(g, column);
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%zu%s%.24s", used ? ", " : "",
                                 column + 1, name && *name ? " " : "", name ? name : "");
    }
    return refuse(r, g->cells->line, "%s; choose one with --column (%s)", cause, list);
}

static bool join_fractions(reader *r, roles *role)
{
    grid *g = &r->grid;
    size_t numerators = column_named(g, "numerator"), denominators = column_named(g, "denominator");
    if (numerators == NONE || denominators == NONE)
        return true;
    for (size_t row = 0; row < row_count(g); row++)
        if (!make_fraction(r, cell_at(g, row, numerators), cell_at(g, row, denominators)))
            return false;
    role->denominators = denominators;
    if (is_one_of(r->hints->column, "fraction"))
        role->values = numerators;
    return true;
}

static bool find_requested(reader *r, roles *role)
{
    const char *request = r->hints->column;
    if (!request || role->values != NONE)
        return true;
    char *end = NULL;
    unsigned long number = strtoul(request, &end, 10);
    bool numbered = !*end && number >= 1 && number <= r->grid.width;
    role->values = numbered ? number - 1 : column_named(&r->grid, request);
    return role->values != NONE || refuse_choice(r, "no one column has that name or number");
}

static bool is_free(const roles *role, size_t column)
{
    return column != role->index && column != role->outcomes && column != role->values &&
           column != role->denominators;
}

static size_t count_free(const reader *r, const roles *role)
{
    size_t count = 0;
    for (size_t column = 0; column < r->grid.width; column++)
        count += is_free(role, column) && examine(r, column).has_numbers;
    return count;
}

static bool has_index(const reader *r)
{
    const grid *g = &r->grid;
    if (g->width < 2 || g->keyed)
        return false;
    if (g->indexed || names_index(name_of(g, 0)))
        return true;
    column_facts first = examine(r, 0);
    return g->width > 2 && !g->names && first.counts_rows && !first.possible &&
           examine(r, 1).possible && !examine(r, 1).constant;
}

/* By name; else the first whole numbers, passing over a parameter that every row repeats. */
static size_t find_outcomes(const reader *r, const roles *role)
{
    const grid *g = &r->grid;
    if (count_free(r, role) < (role->values == NONE ? 2U : 1U))
        return NONE;
    if (g->keyed && is_free(role, 0))
        return 0;
    size_t first = NONE, constant = NONE;
    for (size_t column = 0; column < g->width; column++) {
        if (!is_free(role, column) || names_values(name_of(g, column)))
            continue;
        column_facts facts = examine(r, column);
        if (names_outcomes(name_of(g, column)) && facts.has_numbers && !facts.constant)
            return column;
        if (facts.constant && constant == NONE)
            constant = column;
        if (facts.whole && !facts.constant && first == NONE)
            first = column;
    }
    /* Two columns are never a parameter and outcomes: the outcome is repeated. */
    return g->width == 2 && constant == 0 ? constant : first;
}

static bool find_values(reader *r, roles *role)
{
    if (role->values != NONE)
        return true;
    size_t found = NONE;
    for (size_t column = 0; column < r->grid.width; column++) {
        column_facts facts = examine(r, column);
        bool parameter = facts.constant && role->outcomes != NONE && column < role->outcomes &&
                         count_free(r, role) > 1 && !names_values(name_of(&r->grid, column));
        if (!is_free(role, column) || !facts.has_numbers || parameter)
            continue;
        if (found != NONE)
            return refuse_choice(r, role->outcomes == NONE
                                        ? "no column holds whole outcomes, and more than one could "
                                          "hold the values"
                                        : "more than one column could hold the values");
        found = column;
    }
    role->values = found;
    return found != NONE || refuse_choice(r, "no column holds values");
}

/* An index that does not count the rows is all that tells them apart, so it must be outcomes. */
static bool settle_index(reader *r, roles *role)
{
    if (role->index == NONE || role->outcomes != NONE)
        return true;
    column_facts facts = examine(r, role->index);
    if (facts.possible)
        role->outcomes = role->index;
    return facts.possible || facts.counts_rows ||
           refuse(
               r, r->grid.cells->line,
               "the first column could be a row index or the outcomes; name it, or leave it out");
}

static bool assign_roles(reader *r, roles *role)
{
    *role = (roles){NONE, NONE, NONE, NONE};
    if (r->grid.width > MAX_NAMED_COLUMNS)
        return refuse_past_limit(r, r->grid.cells->line, "the number of columns",
                                 MAX_NAMED_COLUMNS);
    if (!join_fractions(r, role) || !find_requested(r, role))
        return false;
    if (role->values != 0 && has_index(r))
        role->index = 0;
    size_t unnamed = column_named(&r->grid, "");
    if (role->index == NONE && unnamed != NONE && unnamed != role->values &&
        count_free(r, role) > 2 && examine(r, unnamed).counts_rows)
        role->index = unnamed;
    role->outcomes = find_outcomes(r, role);
    if (r->grid.width == 1)
        role->values = 0;
    if (!find_values(r, role))
        return false;
    if (role->outcomes == NONE && role->index == NONE && r->grid.width > 1 && !r->hints->column)
        return refuse_choice(r, "only one column holds numbers");
    return settle_index(r, role);
}

read_value value_of(const token *cell)
{
    if (cell->kind != TOKEN_NUMBER)
        return (read_value){.form = VALUE_INTEGER, .line = cell->line};
    return (read_value){
        .form = cell->form, .text = cell->text, .binary = cell->binary, .line = cell->line};
}

static int compare_outcomes(const void *a, const void *b)
{
    const read_value *x = a, *y = b;
    if (x->outcome != y->outcome)
        return x->outcome < y->outcome ? -1 : 1;
    return (x->line > y->line) - (x->line < y->line);
}

static bool sort_rows(reader *r, reading *out)
{
    read_value *values = out->values;
    size_t count = out->count - out->has_remainder;
    qsort(values, count, sizeof *values, compare_outcomes);
    for (size_t i = 1; i < count; i++)
        if (values[i].outcome == values[i - 1].outcome)
            return refuse(r, values[i].line, "%s %lld is also on line %zu; give each once",
                          out->has_outcomes ? "outcome" : "index", (long long)values[i].outcome,
                          values[i - 1].line);
    if (out->has_remainder && count && values[count].outcome < values[count - 1].outcome)
        return refuse(r, values[count].line, "the remainder overlaps line %zu",
                      values[count - 1].line);
    return true;
}

static bool take_key(reader *r, const token *key, size_t row, reading *out)
{
    if (key->kind != TOKEN_NUMBER)
        return refuse_token(r, key);
    if (!whole_value(key, &out->values[row].outcome))
        return refuse(r, key->line, "the outcome %.40s is not a whole number of 64 bits",
                      key->text ? key->text : "here");
    out->has_remainder = key->beyond;
    return !key->beyond || row + 1 == out->count ||
           refuse(r, key->line, "a remainder such as >%.40s must be the last row", key->text);
}

/* A zero, a NaN or an infinity is the same with a percent sign and without. */
static bool check_percent_signs(reader *r, size_t column, reading *out)
{
    const token *bare = NULL;
    int64_t value = 0;
    for (size_t row = 0; row < out->count; row++) {
        const token *cell = cell_at(&r->grid, row, column);
        out->marked_percent |= cell->percent;
        if (!bare && !cell->percent && cell->text && !(whole_value(cell, &value) && !value))
            bare = cell;
    }
    return !out->marked_percent || !bare ||
           refuse(r, bare->line, "this value has no %% sign, but others do; write them all alike");
}

static void describe(const reader *r, const roles *role, reading *out)
{
    char text[80] = "a list";
    if (r->grid.width > 1 && out->has_outcomes)
        (void)snprintf(text, sizeof text, "outcomes in column %zu, values in column %zu",
                       role->outcomes + 1, role->values + 1);
    else if (r->grid.width > 1)
        (void)snprintf(text, sizeof text, "a list in column %zu", role->values + 1);
    const char *name = name_of(&r->grid, role->values);
    char named[32] = "", skipped[64] = "";
    if (name && *name)
        (void)snprintf(named, sizeof named, " (%.20s)", name);
    if (r->skipped)
        (void)snprintf(skipped, sizeof skipped, "; numbers on line %zu%s are not data",
                       r->first_skipped, r->skipped > 1 ? " and others" : "");
    (void)snprintf(out->shape, sizeof out->shape, "%.60s%.23s%s%.55s", text, named,
                   r->commas == COMMA_IS_POINT ? ", decimal commas" : "", skipped);
    make_printable(out->shape);
}

bool take_columns(reader *r, reading *out)
{
    const grid *g = &r->grid;
    roles role;
    if (!assign_roles(r, &role))
        return false;
    out->has_outcomes = role.outcomes != NONE;
    out->values = reader_allocate(r, row_count(g) * sizeof *out->values);
    if (!out->values)
        return false;
    out->count = row_count(g);
    size_t keys = out->has_outcomes ? role.outcomes : role.index;
    for (size_t row = 0; row < out->count; row++) {
        const token *cell = cell_at(g, row, role.values);
        if (cell->kind != TOKEN_NUMBER || cell->beyond)
            return refuse_token(r, cell);
        out->values[row] = value_of(cell);
        if (keys != NONE && !take_key(r, cell_at(g, row, keys), row, out))
            return false;
    }
    if ((keys != NONE && !sort_rows(r, out)) || !check_percent_signs(r, role.values, out))
        return false;
    out->marked_percent |= names_percent(name_of(g, role.values));
    out->marked_counts |= names_counts(name_of(g, role.values));
    describe(r, &role, out);
    return true;
}
