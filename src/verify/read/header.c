/* The names that the lines above a table's rows give to its columns, where they are not aligned. */
#include "verify/read/reader.h"

#include <strings.h>

/* names->at[-1] is left free, for the name of an index. */
static bool make_room(nd_reader *r, nd_span line, nd_names *names)
{
    const char **room =
        (const char **)nd_reader_allocate(r, nd_span_length(line) + 3, sizeof *room);
    *names = (nd_names){room ? room + 1 : NULL, 0};
    return room != NULL;
}

static bool add_name(nd_reader *r, nd_names *names, nd_token name)
{
    return (names->at[names->count++] = nd_name_of(r, &name)) != NULL;
}

/* Even where one space parts names, "P(X = k)" and "chance (%)" are each one. */
static bool ends_name(const nd_token *t, bool by_one_space)
{
    return nd_gap_after(t) > 1 || nd_is_among(t[1].mark, "|\t") ||
           (by_one_space && nd_gap_after(t) && !t[1].is_nested && !nd_is_among(t[1].mark, "(["));
}

static bool split_words(nd_reader *r, nd_span line, bool by_one_space, nd_names *names)
{
    if (!make_room(r, line, names))
        return false;
    for (const nd_token *t = line.begin; t < line.end; t++) {
        if (nd_is_among(t->mark, "|\t\\:=") || t->kind == ND_TOKEN_COMMENT)
            continue;
        const nd_token *first = t;
        while (t + 1 < line.end && !ends_name(t, by_one_space))
            t++;
        if (!add_name(r, names, nd_text_between(first, t)))
            return false;
    }
    return true;
}

/* With one name too few, an index comes first. A lone word is a title, unless it names values. */
static void add_missing_index(nd_names *names, nd_span line, size_t width)
{
    if (names->count + 1 != width || names->count == 0 ||
        (names->count == 1 && !nd_names_values(*names->at) && !line.begin->is_quoted))
        return;
    *--names->at = "";
    names->count++;
}

static bool read_fields(nd_reader *r, nd_span line, char delimiter, nd_span row, size_t width,
                        nd_names *names)
{
    if (!make_room(r, line, names) || !nd_split_line(r, line, delimiter))
        return false;
    for (size_t i = 0; i < r->scratch.count; i++)
        if (!add_name(r, names, r->scratch.at[i]))
            return false;
    while (names->count > width && !*names->at[names->count - 1])
        names->count--;
    /* The cell with no name is R's row number, or else a remark at the end. */
    const bool is_numbered = width > 3 && nd_says(row.begin, "1") && nd_is_integer(row.begin + 1) &&
                             !nd_has_known_name(names->at + names->count - 1, 1);
    if (r->delimiter && (row.begin->is_quoted || is_numbered ||
                         (nd_is_integer(row.begin) && nd_has_digits(row.begin + width - 1))))
        add_missing_index(names, line, width);
    if (names->count != width && names->count != nd_span_length(row) &&
        !(r->delimiter && (r->wants_rows || nd_has_known_name(names->at, names->count))))
        names->count = 0;
    return true;
}

/* A line that fits in no way is a title, and gives no names. */
static bool read_names(nd_reader *r, nd_span line, nd_span row, size_t width, nd_names *names)
{
    const nd_token *mark = nd_find_mark(line, r->delimiter ? (char[]){r->delimiter, 0} : ";,");
    if (mark && (r->delimiter || !mark->is_nested))
        return read_fields(r, line, mark->mark, row, width, names);
    for (int attempt = 0; attempt < (r->delimiter ? 2 : 4); attempt++) {
        const bool by_one_space = attempt % 2;
        if (!split_words(r, line, by_one_space, names))
            return false;
        if (attempt > 1)
            add_missing_index(names, line, width);
        bool is_prose =
            names->count < nd_span_length(line) &&
            (width == 1 ? !by_one_space : by_one_space && nd_count_kind(line, ND_TOKEN_NUMBER));
        for (const nd_token *t = line.begin + 1; by_one_space && t + 1 < line.end; t++)
            is_prose |= nd_counts_things(t, line) ||
                        (t->mark == '=' && !t->is_nested && nd_has_digits(t + 1)) ||
                        (!t->is_quoted && !t->is_nested && nd_says(t, "of for the"));
        if (names->count == width && !is_prose)
            return true;
    }
    names->count = 0;
    return true;
}

/* A comment is a header only if it holds nothing but familiar names, or names are needed. */
bool nd_is_header_comment(const nd_reader *r, nd_names names)
{
    size_t known = 0, percents = 0;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.at[i];
        if ((r->hints->column && !strcasecmp(name, r->hints->column)) ||
            (r->hints->argument && !strcasecmp(name, r->hints->argument)) ||
            (r->wants_rows && nd_is_one_of(name, "value")))
            return true;
        percents += nd_names_percent(name);
        known += !strchr(name, ' ') &&
                 (nd_has_known_name(&name, 1) || nd_names_labels(name) ||
                  nd_is_one_of(name, "total value n index") || (!*name && names.count > 2));
    }
    return known > 0 && known == names.count && percents < 2;
}

/* The row is the first one's cells. Only a delimited header may differ from the width. */
bool nd_name_columns(nd_reader *r, const nd_part *part, nd_span row, size_t width, nd_names *names)
{
    nd_names other = {0};
    *names = other;
    if (part->header.begin && !read_names(r, part->header, row, width, names))
        return false;
    if (nd_span_length(part->comment) > 1 && !nd_has_known_name(names->at, names->count)) {
        const nd_span words = {part->comment.begin + 1, part->comment.end};
        if (!read_names(r, words, row, width, &other))
            return false;
        if (!r->wants_rows &&
            (other.count < width ||
             (width > 2 && !**other.at && (part->rows == 2 || !nd_is_numeric(row.end - 1)))))
            other.count = 0;
        if (other.count && !**other.at && !words.begin->mark)
            *other.at = "#"; /* "#  Chance" is a whole header */
        *names = nd_is_header_comment(r, other) ? other : *names;
    }
    names->at = names->count ? names->at : NULL;
    return true;
}

/* How many names come before and after that of the labels: the one that is named as labels are, or
 * else the only unfamiliar one. Both are left alone if there is none. */
bool nd_place_label(nd_reader *r, nd_span header, size_t *before, size_t *after)
{
    nd_names names;
    if (!split_words(r, header, true, &names))
        return false;
    size_t labels = 0, unfamiliar = 0, place = 0;
    for (size_t i = 0; i < names.count; i++) {
        const bool is_label = nd_names_labels(names.at[i]);
        const bool is_unfamiliar = !nd_has_known_name(names.at + i, 1);
        place = is_label || (is_unfamiliar && !labels) ? i : place;
        labels += is_label;
        unfamiliar += is_unfamiliar;
    }
    if (names.count > 2 && (labels == 1 || unfamiliar == 1)) {
        *before = place;
        *after = names.count - 1 - place;
    }
    return true;
}
