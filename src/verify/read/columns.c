/* Which column holds the outcomes, and which the values. */
#include "verify/read/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    nd_shape shape;
    const char *name;
    bool names_values;
    bool is_free;  /* it holds data, and has no role yet */
    bool is_whole; /* in every row; and if so: */
    bool is_constant, is_possible, counts_rows;
} column_facts;

/* "10+" is a label, unless the column is all of rising numbers. */
nd_shape nd_column_shape(const nd_reader *r, size_t column)
{
    nd_shape shape =
        nd_shape_of((nd_span){r->cells.at + column, nd_span_of(&r->cells).end}, r->width);
    if (shape.words || shape.nulls || !shape.ascends) {
        shape.words += shape.ranges;
        shape.digits -= shape.ranges;
    }
    return shape;
}

/* A column with some numbers may be damaged values, and to pass over it would judge another in its
 * place. So it is taken for labels only if it is mostly text, or is named as labels are, or is not
 * all numbers while a sound column is named as values are. */
static void examine(const nd_reader *r, column_facts *columns)
{
    size_t sound = 0;
    bool has_values = false, has_bare = false;
    for (size_t i = 0; i < r->width; i++) {
        column_facts *c = columns + i;
        *c = (column_facts){.shape = nd_column_shape(r, i), .name = nd_column_name(r, i)};
        const int64_t least = c->shape.least, most = c->shape.most;
        c->is_whole = c->shape.is_whole && c->shape.digits == r->rows;
        c->is_constant = c->is_whole && least == most && !c->shape.ascends;
        c->is_possible = c->is_whole && nd_can_occur(r, least) && nd_can_occur(r, most);
        c->counts_rows = c->is_whole && nd_counts_rows(&c->shape, r->rows);
        const bool is_sound = c->shape.digits && !c->shape.words;
        c->names_values =
            nd_names(c->name, ND_NAMES_VALUES) || (!c->is_whole && nd_is_one_of(c->name, "value"));
        has_values |= is_sound && c->names_values;
        has_bare |= is_sound && !c->shape.quoted && !c->counts_rows;
        sound += is_sound && !nd_names(c->name, ND_NAMES_LABELS);
    }
    for (column_facts *c = columns; c < columns + r->width; c++) {
        const nd_shape *own = &c->shape;
        const bool is_mixed = own->digits < r->rows || (has_bare && c->is_whole &&
                                                        own->quoted == r->rows && !c->counts_rows);
        if (c->names_values)
            c->is_free = own->numbers || !has_values;
        else if (!own->digits)
            c->is_free = !own->words && own->numbers && !has_values &&
                         (own->numbers > own->nulls || sound < 2);
        else
            c->is_free =
                own->digits > own->words && !(has_values && is_mixed && sound > !own->words + 1U &&
                                              !nd_names(c->name, ND_NAMES_OUTCOMES));
        c->is_free &= !nd_names(c->name, ND_NAMES_LABELS) || sound < 2;
    }
}

/* An exact match comes before one that ignores case. */
static size_t count_named(const nd_reader *r, const char *name, size_t *place)
{
    size_t count = 0;
    for (int is_exact = 1; is_exact >= 0 && !count; is_exact--)
        for (size_t i = 0; r->names && i < r->width; i++)
            if (r->names[i] && (is_exact ? strcmp : strcasecmp)(r->names[i], name) == 0) {
                *place = i;
                count++;
            }
    return count;
}

bool nd_refuse_choice(nd_reader *r, const char *cause, const char *option)
{
    char list[320] = "";
    for (size_t i = 0; i < ND_MIN(r->width, sizeof list); i++) {
        const char *name = nd_column_name(r, i);
        ND_APPEND(list, "%s%zu", i ? ", " : "", i + 1);
        if (name && *name)
            ND_APPEND(list, " %s", nd_quote(name, SIZE_MAX).text);
    }
    return nd_refuse(r, r->cells.at->line, "%s; choose one with %s (%s)", cause, option, list);
}

/* The request is cleaned as the file was, so that it matches a name with a typographic sign. A
 * header that starts with # is read as a comment is, without it. */
bool nd_find_column(nd_reader *r, const char *request, const char *option, size_t *column)
{
    char *end = NULL, cause[128] = "", *name = nd_reader_copy(r, request, strlen(request));
    const char *const spellings[] = {request, name, name ? name + strspn(name, "# ") : NULL};
    size_t count = 0;
    *column = strtoul(request, &end, 10) - 1;
    if (!*end && *column < r->width)
        return true;
    if (!name || !nd_clean(r, name, &(const char *){request}, request + strlen(request), true, 0))
        return false;
    for (size_t i = 0; i < ND_LENGTH(spellings) && !count; i++)
        count = count_named(r, spellings[i], column);
    ND_APPEND(cause, "the table has %s column %s", count ? "more than one" : "no",
              nd_quote(request, SIZE_MAX).text);
    return count == 1 || nd_refuse_choice(r, cause, option);
}

static bool join_fractions(nd_reader *r, size_t above, size_t below)
{
    for (nd_token *row = r->cells.at; row < nd_span_of(&r->cells).end; row += r->width) {
        nd_token *top = row + above, *bottom = row + below;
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
    return true;
}

/* The first column if the file says so, or if it counts the rows and the next looks like outcomes.
 * `spare` columns are free beside one for the values. */
static size_t find_index(const nd_reader *r, const column_facts *columns, size_t spare)
{
    const column_facts *next = columns + 1;
    size_t unnamed = 0;
    while (next < columns + r->width && !next->shape.digits && !next->is_free)
        next++;
    if (r->table.is_keyed || next == columns + r->width)
        return ND_NO_COLUMN;
    if (columns->is_free &&
        (r->table.is_indexed || nd_names(columns->name, ND_NAMES_INDEX) ||
         (spare > 1 && columns->counts_rows && !columns->names_values &&
          (!nd_names(columns->name, ND_NAMES_OUTCOMES) || *columns->name == '#') &&
          ((next->is_whole && nd_names(next->name, ND_NAMES_OUTCOMES)) ||
           (!columns->is_possible && next->is_possible && !next->is_constant &&
            !next->names_values)))))
        return 0;
    const bool is_elsewhere = spare > 1 && count_named(r, "", &unnamed) == 1 &&
                              columns[unnamed].is_free && columns[unnamed].counts_rows;
    return is_elsewhere ? unnamed : ND_NO_COLUMN;
}

/* How well a column would do as the outcomes: by its name, by its whole numbers, or as a damaged
 * one of those. A constant is a parameter, unless there is only one other column. The names may be
 * a title, as "Attack roll" and "Probability table" are. */
static int merit_as_outcomes(const nd_reader *r, const column_facts *c, bool is_first)
{
    const bool is_title =
        !is_first && r->width == 2 && !c->is_possible && c[-1].is_possible && c[-1].shape.ascends;
    if (!c->is_free || c->names_values)
        return c->is_free && is_first && r->width == 2 && c->is_possible && c->shape.ascends &&
               !c[1].shape.is_whole && !nd_names(c[1].name, ND_NAMES_PERCENT | ND_NAMES_COUNTS);
    if (c->is_constant)
        return is_first && r->width == 2 ? 2 : 0;
    if (nd_names(c->name, ND_NAMES_OUTCOMES))
        return is_title ? 1 : 3 + c->is_whole;
    return c->is_whole ? 2 : !c->name && c->shape.words && nd_is_integer(&c->shape.first);
}

/* uniq -c writes a count in at least seven columns, a space and the line. */
static bool is_from_uniq(const nd_reader *r, const column_facts *columns)
{
    const nd_token *count = r->cells.at;
    return r->hints->expects_counts && r->width == 2 && !r->names && !r->table.top.delimiter &&
           nd_is_integer(count) && nd_is_integer(count + 1) && nd_gap_after(count) == 1 &&
           nd_indent_of(count + 1) == ND_MAX(count->length, 7) + 1 &&
           (count->length < 7 ||
            (columns->shape.least > r->hints->highest && columns[1].is_possible));
}

/* Counts are whole too, but to swap the columns for that could hide an impossible outcome. */
static bool check_not_swapped(nd_reader *r, const column_facts *outcomes,
                              const column_facts *counts)
{
    const nd_read_hints *hints = r->hints;
    const bool are_roles_given = hints->argument || hints->column || r->table.is_keyed ||
                                 nd_names(outcomes->name, ND_NAMES_OUTCOMES) ||
                                 counts->names_values;
    const bool could_be_swapped = r->rows > 2 && !outcomes->is_possible && counts->is_possible &&
                                  !counts->is_constant &&
                                  (outcomes->shape.least > hints->highest ||
                                   (counts->shape.ascends && !outcomes->shape.ascends));
    return !hints->is_histogram || are_roles_given || !could_be_swapped ||
           nd_refuse_choice(r, "either column could hold the outcomes", "--argument");
}

static size_t find_outcomes(const nd_reader *r, const column_facts *columns)
{
    size_t found = ND_NO_COLUMN;
    int best = 0;
    for (size_t i = 0; i < r->width; i++) {
        const int merit = merit_as_outcomes(r, columns + i, i == 0);
        found = merit > best ? i : found;
        best = ND_MAX(best, merit);
    }
    return found;
}

/* A constant before the outcomes is a parameter, unless it is all that there is. */
static bool find_values(nd_reader *r, const column_facts *columns, nd_roles *role)
{
    size_t count = 0;
    for (size_t i = r->width; i-- > 0;) {
        const column_facts *c = columns + i;
        if (c->is_free && !(count && c->is_constant && role->outcomes < r->width &&
                            i < role->outcomes && !c->names_values)) {
            role->values = i;
            count++;
        }
    }
    const char *several = role->outcomes < r->width || role->index < r->width
                              ? "more than one column could hold the values"
                              : "no column holds whole outcomes, and more than one could "
                                "hold the values";
    return count == 1 ||
           nd_refuse_choice(r, count ? several : "no column holds values", "--column");
}

/* An index that does not count the rows is all that tells them apart, so it must be outcomes. A
 * list beside labels is read only if they cannot be its outcomes, or its values, spoilt. */
static bool settle_list(nd_reader *r, const column_facts *columns, nd_roles *role)
{
    const column_facts *values = columns + role->values;
    const bool could_be_outcomes = values->is_possible && !values->names_values;
    for (size_t i = 0; i < r->width && !r->hints->column; i++)
        if (i != role->values && i != role->index &&
            !nd_is_one_of(columns[i].name, "denominator") &&
            (nd_names(columns[i].name, ND_NAMES_OUTCOMES) || columns[i].shape.digits ||
             (columns[i].shape.words && could_be_outcomes)))
            return nd_refuse_choice(r, "only one column holds nothing but numbers", "--column");
    if (role->index == ND_NO_COLUMN)
        return true;
    const column_facts *index = columns + role->index;
    const bool fits_roll =
        index->is_possible || (index->is_whole && index->shape.least <= r->hints->lowest &&
                               index->shape.most >= r->hints->highest);
    if (fits_roll && !index->shape.first.is_r_index)
        role->outcomes = role->index;
    return fits_roll ||
           (index->counts_rows && (!r->hints->is_histogram || index->shape.first.is_r_index)) ||
           nd_refuse(r, r->cells.at->line,
                     "the first column could be a row index or the outcomes; name it, leave it "
                     "out, or give --argument 1");
}

bool nd_assign_roles(nd_reader *r, nd_roles *role)
{
    const nd_read_hints *hints = r->hints;
    size_t above = 0, below = ND_NO_COLUMN, spare = 0;
    const bool has_fractions =
        count_named(r, "numerator", &above) == 1 && count_named(r, "denominator", &below) == 1;
    *role = (nd_roles){ND_NO_COLUMN, ND_NO_COLUMN, r->width == 1 ? 0 : ND_NO_COLUMN};
    column_facts *columns = NULL;
    if (!nd_check_limit(r, r->cells.at->line, "the number of columns", r->width, ND_MAX_COLUMNS) ||
        !(columns = nd_reader_allocate(r, r->width, sizeof *columns)) ||
        (has_fractions && !join_fractions(r, above, below)))
        return false;
    if (has_fractions && nd_is_one_of(hints->column, "fraction"))
        role->values = above;
    else if (hints->column && !nd_find_column(r, hints->column, "--column", &role->values))
        return false;
    if (hints->argument && !nd_find_column(r, hints->argument, "--argument", &role->outcomes))
        return false;
    if (hints->argument && role->outcomes == role->values)
        return nd_refuse_choice(r, "one column cannot hold both outcomes and values", "--argument");
    examine(r, columns);
    if (!hints->argument && !hints->column && is_from_uniq(r, columns)) {
        *role = (nd_roles){ND_NO_COLUMN, .outcomes = 1, .values = 0};
        return check_not_swapped(r, columns + 1, columns);
    }
    for (size_t i = 0; i < r->width; i++) {
        columns[i].is_free &= i != role->values && i != role->outcomes && i != below;
        spare += columns[i].is_free;
    }
    spare -= spare && role->values == ND_NO_COLUMN;
    if ((role->index = find_index(r, columns, spare)) != ND_NO_COLUMN) {
        columns[role->index].is_free = false;
        spare -= spare > 0;
    }
    if (!hints->argument && r->table.is_keyed && role->values != 0)
        role->outcomes = 0;
    else if (!hints->argument && spare)
        role->outcomes = find_outcomes(r, columns);
    if (role->outcomes != ND_NO_COLUMN)
        columns[role->outcomes].is_free = false;
    return (role->values != ND_NO_COLUMN || find_values(r, columns, role)) &&
           (role->outcomes == ND_NO_COLUMN
                ? settle_list(r, columns, role)
                : check_not_swapped(r, columns + role->outcomes, columns + role->values));
}
