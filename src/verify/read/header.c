/* The names that the lines above a table's rows give to its columns. */
#include "verify/read/reader.h"

#include <strings.h>

/* Into the scratch. Even where one space parts names, "P(X = k)" and "chance (%)" are each one. */
static bool split_names(nd_reader *r, ptrdiff_t least_gap)
{
    const nd_span line = nd_span_of(&r->tokens);
    r->scratch.count = 0;
    for (const nd_token *t = line.begin; t < line.end; t++) {
        const nd_token *first = t;
        if (nd_is_among(t->mark, "|\t\\:="))
            continue;
        while (t + 1 < line.end && !nd_is_among(t[1].mark, "|\t") &&
               nd_gap_after(t) < (t[1].is_nested || nd_is_among(t[1].mark, "([") ? 2 : least_gap))
            t++;
        if (!nd_push(r, &r->scratch, nd_text_between(first, t)))
            return false;
    }
    return true;
}

/* A header may have integers within its names, but not if one space parts them. */
static bool could_be_header(nd_span line, bool by_one_space)
{
    for (const nd_token *t = line.begin; t < line.end; t++)
        if (!t->is_nested && !t->is_quoted &&
            (nd_has_digits(t) ? by_one_space || t == line.begin || !nd_is_integer(t)
                              : by_one_space && nd_says(t, "of for the")))
            return false;
    return true;
}

/* Whether the names in the scratch, which are one too few, leave out that of a row index. A lone
 * word, or a line above two rows of which the first ascends, is more likely a title. */
static bool lacks_index(nd_reader *r, nd_span row)
{
    const nd_shape *top = &r->table.top;
    const nd_token *name = r->tokens.at;
    if (top->delimiter == ND_IN_BRACKETS)
        return false;
    if (name->is_quoted || row.begin->is_r_index)
        return row.begin->is_quoted || nd_is_integer(row.begin);
    for (size_t i = 0; i < r->scratch.count && i + 1 < nd_span_length(row); i++)
        if (row.begin[i + 1].kind == ND_TOKEN_TEXT &&
            (nd_says(r->scratch.at + i, "value") ||
             nd_names(nd_name_of(r, r->scratch.at + i), ND_NAMES_KNOWN)))
            return false;
    if (!nd_is_integer(row.begin))
        return false;
    if (!top->delimiter && nd_indent_of(name) >= nd_indent_of(row.begin) + row.begin->length)
        return true;
    if (r->scratch.count == 1 ? !nd_names(nd_name_of(r, r->scratch.at), ND_NAMES_VALUES)
                              : r->table.rows == 2 && top->ascends)
        return false;
    return !top->words || (top->delimiter && nd_has_digits(row.end - 1)) ||
           (nd_says(row.begin, "0 1") && nd_is_integer(row.begin + 1) && top->cells > 3);
}

/* Sets `names` if the line in the tokens fits the width: by a delimiter, or else by two spaces or
 * by one, and then by those again with an index. */
static bool read_names(nd_reader *r, size_t width, bool is_comment, const char ***names)
{
    const nd_span line = nd_span_of(&r->tokens);
    const char delimiter = r->table.top.delimiter;
    const nd_token *mark = nd_find_mark(line, delimiter ? (char[]){delimiter, 0} : ";,");
    nd_span rest = nd_span_of(&r->cells), row;
    (void)nd_next_row(&rest, &row);
    mark = mark && (delimiter || !mark->is_nested) ? mark : NULL;
    for (int way = 0; way < 4; way++) {
        const bool by_one_space = !mark && way % 2;
        if (mark ? !nd_split_line(r, mark->mark) : !split_names(r, by_one_space ? 1 : 2))
            return false;
        while (r->scratch.count > width && !r->scratch.at[r->scratch.count - 1].length)
            r->scratch.count--;
        const size_t skip = way > 1;
        if (!r->scratch.count || r->scratch.count + skip != width ||
            !could_be_header(line, by_one_space || (!mark && r->scratch.count == 1)) ||
            (skip && (is_comment || !lacks_index(r, row))))
            continue;
        *names = (const char **)nd_reader_allocate(r, width, sizeof **names);
        for (size_t i = 0; *names && i < width && r->status == NDICE_OK; i++)
            (*names)[i] = i < skip ? "" : nd_name_of(r, r->scratch.at + i - skip);
        break;
    }
    return r->status == NDICE_OK;
}

/* 3 if a name is one that was asked for, and 2 if one is familiar. A comment must have no other. */
static int merit_of(const nd_reader *r, const char **names, size_t width, bool is_comment)
{
    size_t known = 0, percents = 0;
    for (const char **name = names; name < names + width; name++) {
        if ((r->hints->column && !strcasecmp(*name, r->hints->column)) ||
            (r->hints->argument && !strcasecmp(*name, r->hints->argument)) ||
            (r->wants_rows && nd_is_one_of(*name, "value")))
            return 3;
        percents += nd_names(*name, ND_NAMES_PERCENT);
        known += !strchr(*name, ' ') && (nd_names(*name, ND_NAMES_KNOWN | ND_NAMES_LABELS) ||
                                         nd_is_one_of(*name, "total value n index"));
    }
    if (is_comment)
        return known == width && percents < 2 ? 2 : 0;
    return 1 + nd_any_names(names, width, ND_NAMES_KNOWN);
}

/* The header is the line above, or the one above that where types or an index's name come between.
 * Or it is a comment, whose marker may be the first of two names, as in "#  %". */
bool nd_name_columns(nd_reader *r, size_t width)
{
    const char *index_name = NULL;
    int best = 0;
    r->names = NULL;
    for (size_t i = 0; i < (width == 2 ? 4U : 3U) && width <= ND_MAX_COLUMNS; i++) {
        nd_tokeniser at = r->table.above[ND_MIN(i, 2)];
        const char **names = NULL;
        if (!at.at || !nd_next_line(r, &at))
            continue;
        if (i == 2)
            nd_drop_front(&r->tokens,
                          ND_MIN(strspn(r->tokens.at->text, "#/!%"), r->tokens.count - 1));
        if (!read_names(r, width, i > 1, &names))
            return false;
        if (i == 0 && r->tokens.count == 1)
            index_name = nd_name_of(r, r->tokens.at);
        if (i == 1 && names && !**names && index_name)
            *names = index_name;
        const int merit = names ? merit_of(r, names, width, i > 1) : 0;
        if (merit > ND_MAX(best, i == 1)) {
            r->names = names;
            best = merit;
        }
    }
    return r->status == NDICE_OK;
}
