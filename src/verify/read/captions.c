/* A block that is not the table is passed over only if it cannot be a row that the table lacks. */
#include "verify/read/reader.h"

#include <stdlib.h>

bool nd_suspect(nd_reader *r, nd_span cells)
{
    for (const nd_token *t = cells.begin; t < cells.end; t++)
        if (nd_is_integer(t) && !nd_push(r, &r->suspects, *t))
            return false;
    return true;
}

static size_t places_of(const nd_token *t)
{
    const char *point = t->form == ND_VALUE_DECIMAL ? memchr(t->text, '.', t->length) : NULL;
    return point ? strspn(point + 1, "0123456789") : 0;
}

static bool has_columns(const nd_shape *line, const nd_shape *row)
{
    return line->delimiter && line->delimiter == row->delimiter && line->cells == row->cells;
}

/* The number in a caption beside the table that is printed as the table's last value is, or NULL.
 * Shortest forms of 10 places or more are alike. */
static const nd_token *find_like_value(const nd_reader *r, const nd_block *caption,
                                       const nd_block *table)
{
    const nd_token *value = r->cells.at + table->end - 1;
    const nd_shape *line = caption < table ? &caption->last : &caption->top, *row = &table->last;
    const nd_block *lower = ND_MAX(caption, table);
    if (ND_MIN(caption, table) + 1 < lower || lower->has_blank || lower->break_line ||
        line->is_remark || row->delimiter == ND_IN_BRACKETS || line->delimiter == ND_IN_BRACKETS ||
        (line->first.kind == ND_TOKEN_TEXT && nd_match(line->first.text, ND_STATISTICS)))
        return NULL;

    while (!value->is_first && !places_of(value))
        value--;
    for (const nd_token *t = r->cells.at + caption->begin; t < r->cells.at + caption->end; t++)
        if (nd_has_digits(t) && places_of(t) && !t->is_nested &&
            t->is_percent == value->is_percent && (t->is_percent || *t->text == '0') &&
            (has_columns(line, row) ||
             (places_of(t) > 1 && ND_MIN(places_of(t), 10) == ND_MIN(places_of(value), 10))))
            return t;
    return NULL;
}

static bool share_a_name(const nd_reader *r, const nd_block *records, const nd_block *others)
{
    for (size_t i = 0; i < records->top.cells; i++)
        if (nd_column_named(r, others, r->cells.at + records->begin + i) < others->top.cells)
            return true;
    return false;
}

/* A caption is a damaged row if it names an outcome that the table lacks, and either starts as the
 * rows do or ends in a chance. Which outcomes the table lacks is known later. */
static bool could_be_row(const nd_reader *r, const nd_block *caption, const nd_block *table)
{
    const nd_shape *line = &caption->last, *row = &table->last;
    const nd_block *upper = ND_MIN(caption, table), *lower = ND_MAX(caption, table);
    const bool shares_header =
        upper->break_line && upper + 1 == lower && !lower->break_line && !lower->has_gap;
    const bool could_be_label =
        table->has_labels
            ? line->numbers > 1 || !nd_says(&line->first, "total")
            : shares_header && row->cells > 2 && row->is_tabular && !row->delimiter &&
                  (row->first.kind == ND_TOKEN_TEXT || row->first.is_range) && !nd_is_summary(line);
    const bool has_template = line->delimiter == row->delimiter && line->template == row->template;
    const bool is_total = !table->has_labels && nd_says(&line->first, "total") &&
                          nd_says(r->cells.at + caption->end - 1, "100% 100.0% 100.00%");
    const bool is_bracketed = line->delimiter == ND_IN_BRACKETS;
    const bool is_above_header = caption < table && table->break_line;
    if (is_above_header && !(has_template && line->gives_value && !is_bracketed))
        return false;
    if (is_bracketed || line->is_remark)
        return has_template && (!caption->has_names || table->is_wide || caption->is_wide ||
                                share_a_name(r, caption, table));
    return !is_total && (line->gives_value || (row->delimiter != ND_IN_BRACKETS &&
                                               (line->lead == row->lead || could_be_label)));
}

/* A table that may be short often has a footer such as "Coverage: 0.99". */
bool nd_pass_caption(nd_reader *r, const nd_block *caption, const nd_block *table)
{
    const nd_token *value = find_like_value(r, caption, table);
    const bool may_be_short = r->hints->partial || r->hints->highest == INT64_MAX;
    if (value && (!may_be_short || has_columns(&caption->top, &table->last) ||
                  nd_says(&caption->top.first,
                          "min max p(min) p(max) nat1 nat20 crit fumble rest other others")))
        r->stray_line = value->line;
    nd_note_skipped(r, r->cells.at[caption->begin].line);
    if (!could_be_row(r, caption, table) && !(value && r->hints->partial))
        return true;
    return nd_suspect(r, (nd_span){r->cells.at + caption->begin, r->cells.at + caption->end});
}

static int compare_to_outcome(const void *outcome, const void *value)
{
    return ND_COMPARE(*(const int64_t *)outcome, ((const nd_read_value *)value)->outcome);
}

static bool refuse_damaged(nd_reader *r, size_t line)
{
    return nd_refuse(r, line,
                     "this could be a damaged row; mend it, delete it, or quote its label");
}

/* A fixture may lack any case, and a sampler give any outcome. A lone word beside a list that is
 * short, or that may stop anywhere, could be a value. */
bool nd_check_captions(nd_reader *r, const nd_reading *values)
{
    const bool is_short =
        values && values->count < r->hints->outcome_count && !values->has_remainder;
    if (is_short && r->stray_line)
        return refuse_damaged(r, r->stray_line);
    if (values && !values->has_outcomes)
        return !is_short || !r->table.lone_word.line || nd_refuse_token(r, &r->table.lone_word);
    int64_t outcome = 0;
    for (size_t i = 0; i < r->suspects.count; i++)
        if (!values || r->hints->is_histogram ||
            (nd_whole_value(r->suspects.at + i, &outcome) && nd_can_occur(r, outcome) &&
             !bsearch(&outcome, values->values, values->count, sizeof *values->values,
                      compare_to_outcome)))
            return refuse_damaged(r, r->suspects.at[i].line);
    return true;
}
