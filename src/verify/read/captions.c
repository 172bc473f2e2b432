/* Titles and footers. They are kept until the table is read, and the file is refused if one of them
 * could be a row of it. So no guess about a line can hide a value from the judge. */
#include "verify/read/reader.h"

#include <stdlib.h>

/* "... 2 more items", "6 rows omitted", and R's "[ reached getOption("max.print") ...". */
bool nd_check_not_elided(nd_reader *r, nd_span line)
{
    for (const nd_token *t = line.begin; t + 1 < line.end; t++)
        if ((t->mark == '[' && nd_says(t + 1, "reached")) ||
            (t + 2 < line.end && nd_is_integer(t) && nd_says(t + 1, "more rows") &&
             nd_says(t + 2, "item items row rows element elements omitted")))
            return nd_refuse_token(r, &(nd_token){.kind = ND_TOKEN_ELLIPSIS, .line = t->line});
    return true;
}

/* Only where a language prints the type: pandas's "dtype: float32" at the end of a Series, and
 * Julia's "3-element Vector{Float32}". */
static void note_type(nd_reader *r, nd_span line)
{
    const nd_token *last = line.end - 1;
    if (nd_span_length(line) > 2 && nd_says(last - 2, "dtype") && last[-1].mark == ':' &&
        nd_says(line.begin, "dtype name length")) {
        r->is_binary32 |= nd_says(last, "float32");
        r->grid.is_indexed = r->grid.rows > 0;
    }
    for (const nd_token *t = line.begin + 1; t < last; t++)
        r->is_binary32 |= t->is_nested && t[1].mark == '}' && nd_says(t, "float32") &&
                          last->mark == ':' && !r->grid.rows;
}

/* Passes over a title or a footer, unless it holds a list. */
bool nd_skip_caption(nd_reader *r, nd_span line)
{
    size_t run = 0, inexact = 0;
    bool has_digits = false;
    for (const nd_token *t = line.begin; t < line.end; t++) {
        if (t->kind == ND_TOKEN_TEXT)
            run = inexact = 0;
        run += nd_has_digits(t);
        inexact += nd_has_digits(t) && !nd_is_integer(t);
        has_digits |= run > 0;
        if ((inexact > 3 || run > 8) && !nd_says(line.begin, "total sum"))
            return nd_refuse(r, t->line,
                             "these numbers could be data, but do not fit the rest; print one "
                             "list or table, or start the line with #");
    }
    if (has_digits)
        nd_note_skipped(r, line.begin->line);
    for (const nd_token *t = line.begin; has_digits && !r->wants_rows && t < line.end; t++) {
        if (!nd_push(r, &r->asides, t))
            return false;
        r->asides.at[r->asides.count - 1].starts_line = t == line.begin;
    }
    note_type(r, line);
    return nd_check_not_elided(r, line);
}

static int compare_to_outcome(const void *outcome, const void *value)
{
    return ND_COMPARE(*(const int64_t *)outcome, ((const nd_read_value *)value)->outcome);
}

static bool is_missing_outcome(const nd_reader *r, const nd_token *t, const nd_reading *table)
{
    int64_t outcome = 0;
    return nd_is_integer(t) && nd_whole_value(t, &outcome) && nd_can_occur(r, outcome) &&
           !bsearch(&outcome, table->values, table->count, sizeof *table->values,
                    compare_to_outcome);
}

/* An outcome that the table lacks makes a row if the line starts as rows do, or ends in a value.
 * "n = 10, p = 0.3" does neither. */
static bool gives_missing_outcome(const nd_reader *r, nd_span line, const nd_roles *role,
                                  const nd_reading *table)
{
    const nd_token *last = line.end - 1, *word = NULL;
    while (last > line.begin && last->mark)
        last--;
    const bool ends_in_value =
        nd_is_numeric(last) && (!nd_is_integer(last) || nd_says(last, "0 1"));
    const bool has_label = r->label.length && nd_same_text(line.begin, &r->label);
    const bool has_index = role->index == 0 && nd_is_integer(line.begin);
    for (const nd_token *t = line.begin; t < line.end; t++) {
        if (is_missing_outcome(r, t, table) &&
            (has_label || (has_index && t > line.begin) ||
             (t == line.begin && t + 1 < line.end && (t[1].mark || last == t + 1)) ||
             (ends_in_value && t < last && !nd_names_summary(word))))
            return true;
        word = t->mark ? word : t;
    }
    return false;
}

/* Of the titles, only those count that no header or gap parts from the rows. */
bool nd_check_captions(nd_reader *r, const nd_roles *role, const nd_reading *table)
{
    const nd_span all = nd_span_of(&r->asides);
    const size_t first_row = r->grid.cells.at->line;
    size_t titles = 0;
    for (const nd_token *t = all.begin; t < all.end && t->line < first_row; t++)
        titles += t->starts_line;
    for (nd_span line = nd_line_at(all.begin, all.end);
         line.begin<all.end; line = nd_line_at(line.end, all.end), titles -= titles> 0) {
        r->scratch.count = 0;
        if (!nd_split_line(r, line, r->delimiter, &r->scratch))
            return false;
        const nd_token *cells = r->scratch.at;
        int64_t outcome = 0;
        const bool fills_columns = ND_MAX(role->outcomes, role->values) < r->scratch.count &&
                                   nd_whole_value(cells + role->outcomes, &outcome) &&
                                   nd_can_occur(r, outcome) && nd_is_numeric(cells + role->values);
        if (line.begin->line + titles >= first_row &&
            (fills_columns || gives_missing_outcome(r, line, role, table)))
            return nd_refuse(r, line.begin->line,
                             "this could be a damaged row; mend it, or start the line with #");
    }
    return true;
}
