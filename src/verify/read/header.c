/* The names that the lines above a table's rows give to its columns. */
#include "verify/read/reader.h"

#include <strings.h>

enum {
    LONGEST_PRINTED = 400 /* characters in a line whose columns may be aligned */
};

/* The ways to part names, from the surest. */
typedef enum {
    BY_TWO_SPACES,
    BY_RIGHT_EDGES, /* also where a word ends above the end of a cell */
    BY_ONE_SPACE
} parting;

static size_t right_edge(const nd_token *t)
{
    return nd_indent_of(&(nd_token){.text = t->text + t->length});
}

static bool is_short(nd_span line)
{
    return ND_MAX(nd_span_length(line), right_edge(line.end - 1)) < LONGEST_PRINTED;
}

static bool ends_name(const nd_token *t, parting way, nd_span row)
{
    if (nd_gap_after(t) != 1 || nd_is_among(t[1].mark, "|\t"))
        return nd_gap_after(t) > 1 || nd_is_among(t[1].mark, "|\t");
    for (const nd_token *cell = row.begin; way == BY_RIGHT_EDGES && cell < row.end; cell++)
        if (right_edge(cell) == right_edge(t))
            return true;
    return way == BY_ONE_SPACE && !t[1].is_nested && !nd_is_among(t[1].mark, "([");
}

/* Into the scratch. Even where one space parts names, "P(X = k)" and "chance (%)" are each one. */
static bool split_names(nd_reader *r, parting way, nd_span row)
{
    const nd_span line = nd_span_of(&r->tokens);
    r->scratch.count = 0;
    for (const nd_token *t = line.begin; t < line.end; t++) {
        const nd_token *first = t;
        if (nd_is_among(t->mark, "|\t\\:="))
            continue;
        while (t + 1 < line.end && !ends_name(t, way, row))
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
static bool lacks_index(nd_reader *r, nd_span row, bool is_indented)
{
    const nd_shape *top = &r->table.top;
    const nd_token *name = r->tokens.at;
    if (top->delimiter == ND_IN_BRACKETS || !nd_is_integer(row.begin))
        return name->is_quoted && row.begin->is_quoted;
    if (name->is_quoted || row.begin->is_r_index || is_indented)
        return true;
    for (size_t i = 0; i < r->scratch.count && i + 1 < nd_span_length(row); i++)
        if (row.begin[i + 1].kind == ND_TOKEN_TEXT &&
            (nd_says(r->scratch.at + i, "value") ||
             nd_names(nd_name_of(r, r->scratch.at + i), ND_NAMES_KNOWN)))
            return false;
    if (r->scratch.count == 1 ? !nd_names(nd_name_of(r, r->scratch.at), ND_NAMES_VALUES)
                              : r->table.rows == 2 && top->ascends)
        return false;
    return !top->words || (top->delimiter && nd_has_digits(row.end - 1)) ||
           (nd_says(row.begin, "0 1") && nd_is_integer(row.begin + 1) && top->cells > 3);
}

/* Drops names from the end, down to `count`, if they are empty or are printed beyond a cell. */
static void drop_spare_names(nd_tokens *names, size_t count, const nd_token *cell)
{
    for (; names->count > count; names->count--) {
        const nd_token *last = names->at + names->count - 1;
        if (last->length && !(cell && names->count > 2 && nd_indent_of(last) > right_edge(cell)))
            return;
    }
}

/* Sets `names` if the line in the tokens fits the width in some way, by itself or with an index.
 * The index is tried first if the names start beyond the first cell. */
static bool read_names(nd_reader *r, size_t width, bool is_comment, const char ***names)
{
    const nd_span line = nd_span_of(&r->tokens);
    const char delimiter = r->table.top.delimiter;
    const nd_token *mark = nd_find_mark(line, delimiter ? (char[]){delimiter, 0} : ";,");
    nd_span rest = nd_span_of(&r->cells), row;
    (void)nd_next_row(&rest, &row);
    mark = mark && (delimiter || !mark->is_nested) ? mark : NULL;
    const bool is_printed = !delimiter && !mark && is_short(line) && is_short(row);
    const bool is_indented = is_printed && nd_indent_of(line.begin) >= right_edge(row.begin);
    for (unsigned attempt = 0; attempt < 6; attempt++) {
        const parting way = (parting)(attempt % 3);
        const size_t skip = (attempt < 3) == is_indented;
        if (way == BY_RIGHT_EDGES ? !is_printed : mark && way == BY_ONE_SPACE)
            continue;
        if (mark ? !nd_split_line(r, mark->mark) : !split_names(r, way, row))
            return false;
        drop_spare_names(&r->scratch, width - skip,
                         is_printed && way == BY_TWO_SPACES ? row.end - 1 : NULL);
        if (!r->scratch.count || r->scratch.count + skip != width ||
            !could_be_header(line, way == BY_ONE_SPACE || (!mark && r->scratch.count == 1)) ||
            (skip && (is_comment || !lacks_index(r, row, is_indented))))
            continue;
        *names = (const char **)nd_reader_allocate(r, width, sizeof **names);
        for (size_t i = 0; *names && i < width && r->status == NDICE_OK; i++)
            (*names)[i] = i < skip ? "" : nd_name_of(r, r->scratch.at + i - skip);
        break;
    }
    return r->status == NDICE_OK;
}

/* More than "Chance (%)" or "of hits" is. */
static bool is_prose(const char *name)
{
    return nd_match(name, "# no not") || strpbrk(name, "0123456789") ||
           strchr(name, ' ') != strrchr(name, ' ');
}

/* 3 if a name is one that was asked for, and 2 if one is familiar. A comment must have no other,
 * unless it is no prose, and has the delimiter of the rows or ends in "percent". */
static int merit_of(const nd_reader *r, const char **names, size_t width, bool is_comment)
{
    size_t known = 0, percents = 0, prose = 0;
    for (const char **name = names; name < names + width; name++) {
        if ((r->hints->column && !strcasecmp(*name, r->hints->column)) ||
            (r->hints->argument && !strcasecmp(*name, r->hints->argument)) ||
            (r->wants_rows && nd_is_one_of(*name, "value")))
            return 3;
        percents += nd_names(*name, ND_NAMES_PERCENT);
        prose += is_prose(*name);
        known += !strchr(*name, ' ') && (nd_names(*name, ND_NAMES_KNOWN | ND_NAMES_LABELS) ||
                                         nd_is_one_of(*name, "total value n index"));
    }
    const bool is_delimited =
        nd_find_mark(nd_span_of(&r->tokens), (char[]){r->table.top.delimiter, 0});
    const bool is_likely =
        width > 1 && !prose &&
        ((known && is_delimited) || nd_names(names[width - 1], ND_NAMES_PERCENT));
    if (is_comment)
        return percents < 2 && (known == width || is_likely) ? 2 : 0;
    return 1 + nd_any_names(names, width, ND_NAMES_KNOWN);
}

/* The header is the line above, or the one above that where types or an index's name come between.
 * Or it is a comment, whose marker may be the first of two names, as in "#  %". */
bool nd_name_columns(nd_reader *r, size_t width)
{
    nd_token lower = {0}; /* the line below the one in hand */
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
        const nd_span line = nd_span_of(&r->tokens);
        const bool names_index = i == 1 && names && !**names && lower.line &&
                                 right_edge(&lower) <= nd_indent_of(line.begin);
        if (names_index && !(*names = nd_name_of(r, &lower)))
            return false;
        lower = nd_text_between(line.begin, line.end - 1);
        const int merit = names_index ? 3 : names ? merit_of(r, names, width, i > 1) : 0;
        if (merit > ND_MAX(best, i == 1)) {
            r->names = names;
            best = merit;
        }
    }
    return r->status == NDICE_OK;
}
