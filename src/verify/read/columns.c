/* Which column of the grid holds the outcomes, and which the values or the samples. */
#include "verify/read/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    size_t digits, nans, nulls, texts, quoted; /* counts of cells */
    bool is_whole;                             /* and if so: */
    bool is_constant;
    bool is_possible; /* every number is an outcome that can occur */
    bool spans_roll;  /* it reaches the lowest outcome and the highest */
    bool counts_rows; /* it spans 0..rows-1 or 1..rows */
    bool is_data;     /* not labels, and not always null */
} column_facts;

static column_facts examine(const nd_reader *r, size_t column)
{
    const nd_grid *g = &r->grid;
    const size_t rows = nd_row_count(g);
    column_facts facts = {.is_whole = true};
    int64_t least = INT64_MAX, most = INT64_MIN, value = 0;
    for (size_t row = 0; row < rows; row++) {
        const nd_token *cell = nd_grid_cell(g, row, column);
        facts.digits += nd_has_digits(cell);
        facts.nulls += cell->is_null;
        facts.nans += nd_is_numeric(cell) && !nd_has_digits(cell) && !cell->is_null;
        facts.texts += cell->kind == ND_TOKEN_TEXT;
        facts.quoted += cell->is_quoted && nd_is_numeric(cell);
        facts.is_whole = facts.is_whole && nd_whole_value(cell, &value);
        least = ND_MIN(least, value);
        most = ND_MAX(most, value);
    }
    facts.is_constant = facts.is_whole && least == most && rows > 1 &&
                        !nd_grid_cell(g, rows - 1, column)->is_beyond;
    facts.is_possible = facts.is_whole && nd_can_occur(r, least) && nd_can_occur(r, most);
    facts.spans_roll = facts.is_whole && least <= r->hints->lowest && most >= r->hints->highest;
    facts.counts_rows =
        facts.is_whole && (least == 0 || least == 1) && nd_distance(least, most) + 1 == rows;
    return facts;
}

/* A column with some numbers may be damaged values, and to pass over it would judge another in its
 * place. So it is taken for labels only if it is mostly text, or is named as labels are, or is not
 * all numbers while a sound column is named as values are. */
static column_facts *examine_all(nd_reader *r)
{
    const nd_grid *g = &r->grid;
    if (!nd_admit_columns(r, g->cells.at->line, g->width))
        return NULL;
    column_facts *facts = nd_reader_allocate(r, g->width, sizeof *facts);
    size_t sound = 0;
    bool has_values = false, has_bare = false;
    for (size_t column = 0; facts && column < g->width; column++) {
        facts[column] = examine(r, column);
        const bool is_sound = facts[column].digits > 0 && !facts[column].texts;
        has_values |= is_sound && nd_names_values(nd_column_name(g, column));
        has_bare |= is_sound && !facts[column].quoted;
        sound += is_sound && !nd_names_labels(nd_column_name(g, column));
    }
    for (size_t column = 0; facts && column < g->width; column++) {
        column_facts *own = facts + column;
        const char *name = nd_column_name(g, column);
        const bool is_mixed = own->digits < nd_row_count(g) ||
                              (has_bare && own->is_whole && own->quoted == nd_row_count(g) &&
                               (column || !(g->is_indexed || nd_names_index(name))));
        if (nd_names_values(name))
            own->is_data = own->digits + own->nans + own->nulls > 0 || !has_values;
        else if (own->digits == 0)
            own->is_data = !own->texts && (own->nans ? !has_values : own->nulls && sound < 2);
        else
            own->is_data =
                own->digits > own->texts &&
                !(has_values && is_mixed && sound > !own->texts + 1U && !nd_names_outcomes(name));
        own->is_data &= !nd_names_labels(name) || sound < 2;
    }
    return facts;
}

/* An exact match comes before one that ignores case. */
static size_t count_named(const nd_grid *g, const char *name, size_t *column)
{
    size_t count = 0;
    for (int is_exact = 1; is_exact >= 0 && !count; is_exact--)
        for (size_t i = 0; g->names && i < g->width; i++)
            if (g->names[i] && (is_exact ? strcmp : strcasecmp)(g->names[i], name) == 0) {
                *column = i;
                count++;
            }
    return count;
}

static bool refuse_choice(nd_reader *r, const char *cause, const char *option)
{
    const nd_grid *g = &r->grid;
    char list[320] = "";
    for (size_t column = 0; column < ND_MIN(g->width, sizeof list); column++) {
        const char *name = nd_column_name(g, column);
        ND_APPEND(list, "%s%zu", column ? ", " : "", column + 1);
        if (name && *name)
            ND_APPEND(list, " %s", nd_quote(name, SIZE_MAX).text);
    }
    return nd_refuse(r, g->cells.at->line, "%s; choose one with %s (%s)", cause, option, list);
}

/* The request is cleaned as the file was, so that it matches a name with a typographic sign. */
bool nd_find_column(nd_reader *r, const char *request, const char *option, size_t *column)
{
    const char *from = request;
    char *end = NULL, cause[128] = "", *name = nd_reader_copy(r, request, strlen(request));
    const size_t number = strtoul(request, &end, 10);
    *column = number - 1;
    if (!*end && number >= 1 && number <= r->grid.width)
        return true;
    if (!name || !nd_clean(r, name, &from, from + strlen(from), true, 0))
        return false;
    size_t count = count_named(&r->grid, request, column);
    count = count ? count : count_named(&r->grid, name, column);
    /* A header that starts with # is read as a comment is, without it. */
    count = count ? count : count_named(&r->grid, name + strspn(name, "# "), column);
    if (count == 1)
        return true;
    ND_APPEND(cause, "the table has %s column %s", count ? "more than one" : "no",
              nd_quote(request, SIZE_MAX).text);
    return refuse_choice(r, cause, option);
}

static bool join_fractions(nd_reader *r, nd_roles *role)
{
    const nd_grid *g = &r->grid;
    size_t above = 0, below = 0;
    if (count_named(g, "numerator", &above) != 1 || count_named(g, "denominator", &below) != 1)
        return true;
    for (size_t row = 0; row < nd_row_count(g); row++) {
        nd_token *top = nd_grid_cell(g, row, above), *bottom = nd_grid_cell(g, row, below);
        if (!nd_is_integer(top) || !nd_is_integer(bottom) || *bottom->text == '-')
            return nd_refuse(r, top->line,
                             "a fraction needs a whole numerator and a positive whole denominator");
        char *text = nd_reader_allocate(r, (size_t)top->length + bottom->length + 2, 1);
        if (!text)
            return false;
        top->length = (uint32_t)sprintf(text, "%.*s/%.*s", (int)top->length, top->text,
                                        (int)bottom->length, bottom->text);
        top->text = text;
        top->form = ND_VALUE_FRACTION;
    }
    role->denominators = below;
    role->values = nd_is_one_of(r->hints->column, "fraction") ? above : ND_NO_COLUMN;
    return true;
}

static bool is_free(const column_facts *facts, const nd_roles *role, size_t column)
{
    return facts[column].is_data && column != role->index && column != role->outcomes &&
           column != role->values && column != role->denominators;
}

static size_t count_free(const nd_grid *g, const column_facts *facts, const nd_roles *role)
{
    size_t count = 0;
    for (size_t column = 0; column < g->width; column++)
        count += is_free(facts, role, column);
    return count;
}

static size_t find_index(const nd_grid *g, const column_facts *facts, const nd_roles *role)
{
    size_t first = 0, second = 1, unnamed = 0;
    while (first + 1 < g->width && !g->is_indexed && !facts[first].digits && !facts[first].texts)
        second = ++first + 1;
    while (second < g->width && !facts[second].is_data)
        second++;
    if (g->is_keyed || second >= g->width || !is_free(facts, role, first))
        return ND_NO_COLUMN;
    const char *name = nd_column_name(g, first), *next = nd_column_name(g, second);
    const bool has_spare = count_free(g, facts, role) > 1U + (role->values == ND_NO_COLUMN);
    if (g->is_indexed || nd_names_index(name) ||
        (has_spare && facts[first].counts_rows && (!nd_names_outcomes(name) || *name == '#') &&
         (nd_names_outcomes(next) || (!facts[first].is_possible && facts[second].is_possible &&
                                      !facts[second].is_constant && !nd_names_values(next)))))
        return first;
    return has_spare && count_named(g, "", &unnamed) == 1 && is_free(facts, role, unnamed) &&
                   facts[unnamed].counts_rows
               ? unnamed
               : ND_NO_COLUMN;
}

/* By name; else the first whole numbers, passing over a parameter that every row repeats. */
static size_t find_outcomes(const nd_grid *g, const column_facts *facts, const nd_roles *role)
{
    if (g->is_keyed && role->values != 0)
        return 0;
    if (count_free(g, facts, role) < 1U + (role->values == ND_NO_COLUMN))
        return ND_NO_COLUMN;
    size_t whole = ND_NO_COLUMN, constant = ND_NO_COLUMN, damaged = ND_NO_COLUMN;
    for (size_t column = 0; column < g->width; column++) {
        const char *name = nd_column_name(g, column);
        const column_facts *own = facts + column;
        if (!is_free(facts, role, column) || nd_names_values(name))
            continue;
        if (nd_names_outcomes(name) && own->is_whole && !own->is_constant)
            return column;
        if (own->is_constant)
            constant = ND_MIN(constant, column);
        else if (own->is_whole)
            whole = ND_MIN(whole, column);
        else if (nd_names_outcomes(name) ||
                 (whole == ND_NO_COLUMN && !name && nd_is_integer(nd_grid_cell(g, 0, column)) &&
                  own->texts))
            damaged = ND_MIN(damaged, column);
    }
    /* Two columns are never a parameter and outcomes: the outcome is repeated. */
    if (g->width == 2 && constant == 0)
        return 0;
    return damaged != ND_NO_COLUMN && (g->names || whole == ND_NO_COLUMN) ? damaged : whole;
}

static bool find_values(nd_reader *r, const column_facts *facts, nd_roles *role)
{
    const nd_grid *g = &r->grid;
    const bool has_outcomes = role->outcomes != ND_NO_COLUMN;
    const bool has_spare = count_free(g, facts, role) > 1;
    size_t found = ND_NO_COLUMN;
    for (size_t column = 0; column < g->width; column++) {
        const bool is_parameter = facts[column].is_constant && has_outcomes && has_spare &&
                                  column < role->outcomes &&
                                  !nd_names_values(nd_column_name(g, column));
        if (!is_free(facts, role, column) || is_parameter)
            continue;
        if (found != ND_NO_COLUMN)
            return refuse_choice(r,
                                 has_outcomes || role->index != ND_NO_COLUMN
                                     ? "more than one column could hold the values"
                                     : "no column holds whole outcomes, and more than one could "
                                       "hold the values",
                                 "--column");
        found = column;
    }
    role->values = found;
    return found != ND_NO_COLUMN || refuse_choice(r, "no column holds values", "--column");
}

/* An index that does not count the rows is all that tells them apart, so it must be outcomes. A
 * list beside labels is read only if they cannot be its outcomes, or its values, spoilt. */
static bool settle_list(nd_reader *r, const column_facts *facts, nd_roles *role)
{
    const nd_grid *g = &r->grid;
    for (size_t column = 0; column < g->width && !r->hints->column; column++)
        if (column != role->values && column != role->index &&
            (nd_names_outcomes(nd_column_name(g, column)) || facts[column].digits ||
             (facts[column].texts && facts[role->values].is_possible)))
            return refuse_choice(r, "only one column holds nothing but numbers", "--column");
    if (role->index == ND_NO_COLUMN)
        return true;
    const bool fits_roll = facts[role->index].is_possible || facts[role->index].spans_roll;
    if (fits_roll && !nd_grid_cell(g, 0, role->index)->is_row_label)
        role->outcomes = role->index;
    return fits_roll || facts[role->index].counts_rows ||
           nd_refuse(r, g->cells.at->line,
                     "the first column could be a row index or the outcomes; name it, leave it "
                     "out, or give --argument 1");
}

bool nd_assign_roles(nd_reader *r, nd_roles *role)
{
    const nd_grid *g = &r->grid;
    const nd_read_hints *hints = r->hints;
    *role = (nd_roles){ND_NO_COLUMN, ND_NO_COLUMN, ND_NO_COLUMN, ND_NO_COLUMN};
    const column_facts *facts = join_fractions(r, role) ? examine_all(r) : NULL;
    if (!facts ||
        (hints->column && role->values == ND_NO_COLUMN &&
         !nd_find_column(r, hints->column, "--column", &role->values)) ||
        (hints->argument && !nd_find_column(r, hints->argument, "--argument", &role->outcomes)))
        return false;
    if (g->width == 1)
        role->values = 0;
    if (hints->argument && role->outcomes == role->values)
        return refuse_choice(r, "one column cannot hold both outcomes and values", "--argument");
    role->index = find_index(g, facts, role);
    if (r->has_counts_first && hints->expects_counts && !g->names && !hints->argument &&
        !hints->column && g->width == 2)
        role->outcomes = 1;
    if (role->outcomes == ND_NO_COLUMN)
        role->outcomes = find_outcomes(g, facts, role);
    return (role->values != ND_NO_COLUMN || find_values(r, facts, role)) &&
           (role->outcomes != ND_NO_COLUMN || settle_list(r, facts, role));
}

bool nd_find_samples(nd_reader *r, size_t *column)
{
    const nd_grid *g = &r->grid;
    const char *request = r->hints->column ? r->hints->column : r->hints->argument;
    *column = ND_NO_COLUMN;
    if (request)
        return nd_find_column(r, request, "--column", column);
    if (g->width == 1 || (g->rows == 1 && !g->names && !g->is_indexed &&
                          !nd_count_kind(nd_span_of(&g->cells), ND_TOKEN_TEXT)))
        return true;
    const column_facts *facts = examine_all(r);
    size_t count = 0, named = 0, last_named = 0;
    for (size_t i = 0; facts && i < g->width; i++) {
        const char *name = nd_column_name(g, i);
        bool is_index = facts[i].counts_rows && g->rows > 3;
        int64_t value = 0, first = 0;
        for (size_t row = 0; is_index && row < g->rows; row++)
            is_index = nd_whole_value(nd_grid_cell(g, row, i), row ? &value : &first) &&
                       (!row || value - first == (int64_t)row);
        if (nd_names_counts(name) || nd_is_one_of(name, "freq frequency"))
            return nd_refuse(r, g->cells.at->line, "these are counts; give --as histogram");
        if (!facts[i].is_data || is_index || (i == 0 && (g->is_indexed || nd_names_index(name))))
            continue;
        count++;
        *column = i;
        if (nd_names_outcomes(name) || nd_is_one_of(name, "total")) {
            named++;
            last_named = i;
        }
    }
    if (facts && count > 1 && named != 1 && (g->names || count < g->width || g->width == 2))
        return refuse_choice(r, "more than one column could hold the samples", "--column");
    if (count > 1)
        *column = named ? last_named : ND_NO_COLUMN;
    return facts && (count || refuse_choice(r, "no column holds samples", "--column"));
}
