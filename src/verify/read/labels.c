/* Lines up rows that spaces part and that hold words: a label becomes one cell, whatever numbers
 * it holds, and the words of a template become names. */
#include "verify/read/reader.h"

enum {
    MOST_IN_LABEL = 4 /* numbers that a header can show to be part of every label */
};

/* How many cells stand before a row's label, and after it. */
typedef struct {
    size_t before, after;
} margins;

static size_t numbers_from(const nd_token *t, size_t most, ptrdiff_t step)
{
    size_t count = 0;
    while (count < most && nd_is_numeric(t + (ptrdiff_t)count * step))
        count++;
    return count;
}

/* Finds the numbers that every row starts with, and ends with. Sets `unlike` to the first row whose
 * numbers are not where the top row's are. Such rows must hold an outcome and a value outside the
 * label, and if the label is between them, some row must hold no more. */
static bool find_margins(nd_reader *r, margins *m, const nd_token **unlike)
{
    size_t fewest = SIZE_MAX;
    *m = (margins){SIZE_MAX, SIZE_MAX};
    for (nd_span rest = nd_span_of(&r->cells), row; nd_next_row(&rest, &row);) {
        const size_t length = nd_span_length(row);
        m->before = ND_MIN(m->before, numbers_from(row.begin, length, 1));
        m->after = ND_MIN(m->after, numbers_from(row.end - 1, length, -1));
        fewest = ND_MIN(fewest, length - nd_count_kind(row, ND_TOKEN_TEXT));
        for (size_t i = 0; i < length && !*unlike; i++)
            if (length != r->width ||
                nd_is_numeric(row.begin + i) != nd_is_numeric(r->cells.at + i))
                *unlike = row.begin;
    }
    if (!*unlike || m->before > 1 || m->after > 1 || (m->before && m->after && fewest == 2))
        return true;
    const nd_token *word = r->cells.at;
    while (word->kind != ND_TOKEN_TEXT)
        word++;
    return nd_count_kind(nd_span_of(&r->cells), ND_TOKEN_TEXT) == 1
               ? nd_refuse_token(r, word)
               : nd_refuse(r, (*unlike)->line,
                           "this row is unlike line %zu; give every row the same columns",
                           r->cells.at->line);
}

/* The first cell that stops what lies within the margins from being a label. Under a name of its
 * own, a label may start as "1/2 damage" or "1.5x" does. */
static const nd_token *find_obstacle(const nd_reader *r, margins m, bool is_named)
{
    for (nd_span rest = nd_span_of(&r->cells), row; nd_next_row(&rest, &row);) {
        if (nd_span_length(row) < m.before + m.after)
            return row.begin;
        for (const nd_token *t = row.begin + m.before; t < row.end - m.after; t++)
            if (!t->is_quoted && nd_has_digits(t) && !nd_is_integer(t) &&
                !(is_named &&
                  (t->kind == ND_TOKEN_MALFORMED ||
                   (t + 1 < row.end && t[1].kind == ND_TOKEN_TEXT && nd_gap_after(t) == 1))))
                return t;
    }
    return NULL;
}

static bool merge_labels(nd_reader *r, margins m, bool is_named)
{
    const nd_token *obstacle = find_obstacle(r, m, is_named);
    if (obstacle)
        return nd_refuse(
            r, obstacle->line,
            "%s could be a value or part of a label; mend the row, or quote the labels",
            nd_quote(obstacle->text, obstacle->length).text);
    r->scratch.count = 0;
    for (nd_span rest = nd_span_of(&r->cells), row; nd_next_row(&rest, &row);) {
        const nd_token *first = row.begin + m.before, *end = row.end - m.after;
        if (!nd_push_all(r, &r->scratch, (nd_span){row.begin, first}) ||
            !nd_push(r, &r->scratch,
                     first < end && first->kind ? nd_text_between(first, first)
                                                : (nd_token){.line = row.begin->line}) ||
            !nd_push_all(r, &r->scratch, (nd_span){end, row.end}))
            return false;
    }
    nd_replace_cells(r);
    r->width = m.before + 1 + m.after;
    return true;
}

/* "result" may name labels, if another column has a name of outcomes. */
static bool could_name_labels(const char **names, size_t count, size_t i)
{
    return *names[i] && !nd_names(names[i], ND_NAMES_VALUES) &&
           (!nd_names(names[i], ND_NAMES_OUTCOMES) || nd_any_names(names, i, ND_NAMES_OUTCOMES) ||
            nd_any_names(names + i + 1, count - i - 1, ND_NAMES_OUTCOMES));
}

/* A header with fewer names shows that every label holds numbers, as "tier 2" does. The margins
 * shrink if just one name could be the label's. Sets the count of the names. */
static bool fit_header(nd_reader *r, margins *m, size_t *named)
{
    const margins widest = *m;
    size_t places = 0;
    r->names = NULL;
    const size_t most = m->before + 1 + m->after;
    for (size_t width = most; width > 2 && width + MOST_IN_LABEL >= most && !r->names; width--) {
        *named = width;
        if (!nd_name_columns(r, width))
            return false;
        for (size_t i = 0; r->names && i < width; i++) {
            const margins own = {i, width - 1 - i};
            if (own.before <= widest.before && own.after <= widest.after &&
                could_name_labels(r->names, width, i) && !find_obstacle(r, own, false))
                *m = places++ ? widest : own;
        }
    }
    return true;
}

/* "1 way" and "2 ways" are alike. */
static bool is_repeated(const nd_reader *r, size_t column)
{
    const nd_token *top = r->cells.at + column;
    for (size_t i = column; i < r->cells.count; i += r->width) {
        const nd_token *t = r->cells.at + i;
        if (t->kind != ND_TOKEN_TEXT || t->length > top->length + 1 ||
            top->length > t->length + 1 ||
            memcmp(t->text, top->text, ND_MIN(t->length, top->length)) != 0)
            return false;
    }
    return true;
}

/* In lines such as "P(X=3) = 0.5", the text that every row repeats is no column. Its last word
 * names the next, unless it is a unit. */
static bool drop_template(nd_reader *r)
{
    const size_t width = r->width, count = r->cells.count;
    const char **names = (const char **)nd_reader_allocate(r, width + 1, sizeof *names);
    bool *is_dropped = names ? nd_reader_allocate(r, width, sizeof *is_dropped) : NULL;
    size_t kept = 0;
    if (!is_dropped)
        return false;
    for (size_t column = 0; column < width; column++) {
        const nd_token *t = r->cells.at + column;
        is_dropped[column] = is_repeated(r, column);
        kept += !is_dropped[column];
        const char *name = is_dropped[column] ? nd_name_of(r, t) : NULL, *word = name;
        for (const char *at = name; at && *at; at++)
            word = nd_is_letter(*at) || nd_is_digit(*at) ? word : at + 1;
        if (kept && (nd_is_one_of(name, "way ways") ||
                     (column + 1 == width && nd_names(name, ND_NAMES_PERCENT))))
            names[kept - 1] = name;
        else if (name && column + 1 < width && (kept || !t[1].is_nested))
            names[kept] = word;
    }
    r->cells.count = 0;
    for (size_t row = 0; row < count; row += width)
        for (size_t i = 0; i < width; i++)
            if (!is_dropped[i])
                r->cells.at[r->cells.count++] = r->cells.at[row + i];
    r->names = kept < width ? names : NULL;
    r->width = kept;
    return r->status == NDICE_OK;
}

/* The width is that of the top row, and the names are those that fit it. */
bool nd_line_up_words(nd_reader *r)
{
    const nd_token *unlike = NULL;
    margins widest, m;
    size_t named = r->width;
    if (!find_margins(r, &widest, &unlike))
        return false;
    m = widest;
    if ((unlike || !r->names) && !r->is_streamed && !fit_header(r, &m, &named))
        return false;
    if ((unlike || m.before != widest.before || m.after != widest.after) &&
        !merge_labels(r, m, r->names && named == m.before + 1 + m.after))
        return false;
    r->names = named == r->width ? r->names : NULL;
    return r->names || r->wants_rows || drop_template(r);
}
