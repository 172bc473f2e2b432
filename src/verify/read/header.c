/* The names that the lines above a table's rows give to its columns. */
#include "verify/read/reader.h"

#include <strings.h>

enum {
    LONGEST_ALIGNED = 1000 /* bytes in a line, whose columns take quadratic time to count */
};

typedef struct {
    const char **at; /* at[-1] is free, for the name of an index */
    size_t count;
} name_list;

/* In characters, from 0. */
size_t nd_column_of(const nd_token *t)
{
    size_t column = 0;
    for (const char *at = t->text - t->is_quoted; at[-1] != '\n'; at--)
        column += !nd_utf8_is_continuation(at[-1]);
    return column;
}

static bool add_name(nd_reader *r, name_list *names, const nd_token *first, const nd_token *last)
{
    nd_token name = *first;
    name.length = (uint32_t)(last->text + last->length - first->text);
    return (names->at[names->count++] = nd_name_of(r, &name)) != NULL;
}

static bool split_fields(nd_reader *r, nd_span line, char delimiter, name_list *names)
{
    r->scratch.count = names->count = 0;
    if (!nd_split_line(r, line, delimiter, &r->scratch))
        return false;
    for (size_t i = 0; i < r->scratch.count; i++)
        if (!(names->at[names->count++] = nd_name_of(r, r->scratch.at + i)))
            return false;
    return true;
}

typedef enum {
    BY_ALIGNMENT, /* each name ends where the cell below it does */
    BY_WIDE_GAPS,
    BY_SPACES /* but "P(X = k)" and "chance (%)" are each one name */
} split_rule;

static size_t end_column(const nd_token *t)
{
    size_t column = nd_column_of(t) + (t->is_quoted ? 2 : 0) + (t->is_row_label ? 2 : 0);
    for (size_t i = 0; i < t->length; i++)
        column += !nd_utf8_is_continuation(t->text[i]);
    return column;
}

/* Whether the cell, with any marks after it, ends under the end of a name or before the first. */
static bool ends_column(const nd_token *cell, nd_span header)
{
    const size_t end = end_column(cell) + strcspn(cell->text + cell->length, " \n");
    const nd_token *t = header.begin;
    while (t + 1 < header.end && end_column(t) < end)
        t++;
    return end <= nd_column_of(header.begin) || end_column(t) == end;
}

/* pandas and R set each column flush right under its name, so that a label such as "tier 2" is one
 * cell. Leaves the rows in the scratch, or nothing if they are not all set so, or if a label would
 * take in more than words and whole numbers a space apart. */
bool nd_join_aligned(nd_reader *r, nd_span header)
{
    const nd_grid *g = &r->grid;
    bool fits = header.begin && header.end[-1].text - header.begin->text < LONGEST_ALIGNED;
    r->scratch.count = 0;
    for (size_t row = 0, width = 0; fits && row < g->rows; row++) {
        const nd_span cells = nd_grid_row(g, row);
        fits = cells.end[-1].text - cells.begin->text < LONGEST_ALIGNED;
        size_t numbers = 0; /* with fewer than two, "roll 2" is an outcome */
        for (const nd_token *t = cells.begin; fits && t < cells.end; t++) {
            nd_token cell = *t;
            for (; fits && (t->is_quoted || !ends_column(t, header)); t++) {
                fits = t + 1 < cells.end && !t->is_quoted && t[1].text - t->text <= t->length + 2 &&
                       t[1].text[-2] != ' ' && (t->kind == ND_TOKEN_TEXT || nd_is_integer(t)) &&
                       (t[1].kind == ND_TOKEN_TEXT ||
                        (cell.kind == ND_TOKEN_TEXT && nd_is_integer(t + 1)));
                cell.length = fits ? (uint32_t)(t[1].text + t[1].length - cell.text) : 0;
                cell.kind = ND_TOKEN_TEXT;
            }
            numbers += nd_is_numeric(&cell) && end_column(&cell) > nd_column_of(header.begin);
            if (!nd_push(r, &r->scratch, &cell))
                return false;
        }
        width = row ? width : r->scratch.count;
        fits &= numbers > 1 && r->scratch.count == (row + 1) * width;
    }
    r->scratch.count = fits ? r->scratch.count : 0;
    return true;
}

static bool ends_name(const nd_token *t, split_rule rule, const nd_token *cell)
{
    const ptrdiff_t gap = t[1].text - (t->text + t->length);
    if (rule == BY_ALIGNMENT)
        return nd_column_of(t + 1) >= end_column(cell);
    return gap > 1 || nd_is_among(t[1].mark, "|\t") ||
           (rule == BY_SPACES && gap > 0 && !t[1].is_nested && !nd_is_among(t[1].mark, "(["));
}

/* Gives no names if the alignment fails. */
static bool split_words(nd_reader *r, nd_span line, split_rule rule, nd_span row, name_list *names)
{
    names->count = 0;
    if (rule == BY_ALIGNMENT && nd_column_of(line.begin) >= end_column(row.begin))
        names->at[names->count++] = "";
    for (const nd_token *t = line.begin; t < line.end; t++) {
        if (nd_is_among(t->mark, "|\t\\:=") || t->kind == ND_TOKEN_COMMENT)
            continue;
        const nd_token *first = t, *cell = row.begin + names->count;
        if (rule == BY_ALIGNMENT && cell >= row.end)
            break;
        while (t + 1 < line.end && !ends_name(t, rule, cell))
            t++;
        if (rule == BY_ALIGNMENT && nd_is_numeric(cell) && end_column(t) != end_column(cell))
            break;
        if (!add_name(r, names, first, t))
            return false;
        if (t + 1 == line.end || t[1].mark == '\\')
            return true;
    }
    names->count = rule == BY_ALIGNMENT ? 0 : names->count;
    return true;
}

static void add_index(name_list *names, const char *name)
{
    *--names->at = name;
    names->count++;
}

/* With one name too few, an index comes first. A lone word is a title, unless it names values. */
static bool lacks_only_index(const name_list *names, nd_span line, size_t width)
{
    return names->count + 1 == width && names->count > 0 &&
           (names->count > 1 || nd_names_values(*names->at) || line.begin->is_quoted);
}

/* A line that fits in no way is a title, and gives no names. */
static bool read_names(nd_reader *r, nd_span line, nd_span row, size_t width, name_list *names)
{
    const char **room =
        (const char **)nd_reader_allocate(r, nd_span_length(line) + 3, sizeof *room);
    if (!room)
        return false;
    *names = (name_list){room + 1, 0};
    const nd_token *mark = nd_find_mark(line, r->delimiter ? (char[]){r->delimiter, 0} : ";,");
    if (mark && (r->delimiter || !mark->is_nested)) {
        if (!split_fields(r, line, mark->mark, names))
            return false;
        while (names->count > width && !*names->at[names->count - 1])
            names->count--;
        if (r->delimiter && lacks_only_index(names, line, width) &&
            (row.begin->is_quoted ||
             (nd_is_integer(row.begin) && nd_has_digits(row.begin + width - 1))))
            add_index(names, "");
        const bool is_known = r->delimiter && nd_has_known_name(names->at, names->count);
        const bool fits = names->count == width || names->count == nd_span_length(row);
        names->count = fits || is_known || (r->delimiter && r->wants_rows) ? names->count : 0;
        return true;
    }
    const bool may_align = width > 1 && !r->delimiter && !line.begin->is_quoted &&
                           line.end[-1].text - line.begin->text < LONGEST_ALIGNED &&
                           width < LONGEST_ALIGNED &&
                           row.end[-1].text - row.begin->text < LONGEST_ALIGNED;
    for (int attempt = may_align ? 0 : 1; attempt < 5; attempt++) {
        const split_rule rule = attempt == 0  ? BY_ALIGNMENT
                                : attempt % 2 ? BY_WIDE_GAPS
                                              : BY_SPACES;
        if (!split_words(r, line, rule, row, names))
            return false;
        if (attempt > 2 && !r->delimiter && lacks_only_index(names, line, width))
            add_index(names, "");
        const bool is_prose =
            rule != BY_ALIGNMENT && names->count < nd_span_length(line) &&
            (width == 1 ? rule == BY_WIDE_GAPS
                        : nd_count_kind(line, ND_TOKEN_NUMBER) > 0 && rule == BY_SPACES);
        if (names->count == width && !is_prose)
            return true;
        names->at = room + 1;
    }
    names->count = 0;
    return true;
}

/* A comment is a header only if it holds nothing but familiar names, or names are needed. */
static bool is_header_comment(const nd_reader *r, const name_list *names)
{
    size_t known = 0, percents = 0;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->at[i];
        if ((r->hints->column && !strcasecmp(name, r->hints->column)) ||
            (r->hints->argument && !strcasecmp(name, r->hints->argument)) ||
            (r->wants_rows && nd_is_one_of(name, "value")))
            return true;
        percents += nd_names_percent(name);
        known += !strchr(name, ' ') && (nd_has_known_name(&name, 1) || nd_names_labels(name) ||
                                        nd_is_one_of(name, "total value n index"));
    }
    return known > 0 && known == names->count && percents < 2;
}

/* Leaves *names NULL without a header. Only a delimited one may differ from the width. */
bool nd_name_columns(nd_reader *r, const nd_part *part, size_t width, const char ***names,
                     size_t *count)
{
    const nd_span row = nd_grid_row(&r->grid, part->first_row);
    name_list found = {0}, other = {0};
    nd_span inside = {0};
    if (part->header.begin && !read_names(r, part->header, row, width, &found))
        return false;
    /* pandas prints the name of an index on a line of its own. */
    if (part->above.begin && part->header.begin && !r->delimiter &&
        nd_column_of(part->header.begin) == 0 && nd_column_of(part->above.begin) > 0 &&
        (!found.count || !**found.at) && part->above.begin->line + 1 == part->header.begin->line) {
        if (!read_names(r, part->above, row, width, &other))
            return false;
        found = other.count ? other : found;
        if (other.count && !**other.at && !(*other.at = nd_name_of(r, part->header.begin)))
            return false;
    }
    if (part->comment && !nd_has_known_name(found.at, found.count)) {
        if (!nd_tokenise_comment(r, part->comment, &inside) ||
            (inside.begin < inside.end && !read_names(r, inside, row, width, &other)))
            return false;
        if (inside.begin < inside.end && other.count && !**other.at && inside.begin->mark == 0)
            *other.at = "#"; /* "#  Chance" is a whole header */
        found = inside.begin < inside.end && is_header_comment(r, &other) ? other : found;
    }
    *names = found.count ? found.at : NULL;
    *count = found.count;
    return true;
}
