/* The asides: titles, footers, and members beside the data. They are kept until the table is read,
 * and the file is refused if one could be a row of it. So no guess can hide a value from the judge.
 */
#include "verify/read/reader.h"

#include <math.h>
#include <stdlib.h>

/* "... 2 more items", "6 rows omitted", and R's "[ reached getOption("max.print") ...". */
bool nd_check_not_elided(nd_reader *r, nd_span line)
{
    for (const nd_token *t = line.begin; t + 1 < line.end; t++)
        if ((t->mark == '[' && nd_says(t + 1, "reached")) ||
            (t + 2 < line.end && nd_is_integer(t) && nd_says(t + 1, "more rows") &&
             nd_says(t + 2, "item items row rows element elements omitted")))
            return nd_refuse_elided(r, t->line);
    return true;
}

/* Between 0 and 1, or a percentage. */
static bool is_chance(const nd_token *t)
{
    if (t->kind != ND_TOKEN_NUMBER || !nd_has_digits(t) || nd_is_integer(t))
        return false;
    return t->is_percent || t->form == ND_VALUE_FRACTION || nd_is_among(*t->text, "0.") ||
           memchr(t->text + 1, '-', t->length - 1);
}

/* "Binomial(10, 0.3)", "n = 10, p = 0.3", "3 rows, 0.5 kB" and AnyDice's "name",3,0.7,2,4. */
static bool describes_roll(nd_span line, nd_span entry)
{
    return nd_is_call(line) || nd_counts_things(entry.begin, line) || line.begin->is_quoted ||
           (nd_names_summary(line.begin) && nd_count_kind(entry, ND_TOKEN_TEXT));
}

/* A table in another notation has outcomes that rise by equal steps, at every second, third or
 * fourth number. It takes four to show that, or k and k + 1 with a chance after each. */
static bool ends_progression(nd_reader *r, const nd_token *t)
{
    double *last = r->recent;
    int64_t value = 0;
    memmove(last + 1, last, sizeof r->recent - sizeof *last);
    *last = nd_whole_value(t, &value) ? (double)value + 0.5 : is_chance(t) ? INFINITY : NAN;
    for (size_t gap = 2; 3 * gap < ND_LENGTH(r->recent); gap++) {
        const double step = last[0] - last[gap];
        if ((is_chance(t) && isinf(last[gap]) && last[1] - last[gap + 1] == 1) ||
            (step > 0 && last[gap] - last[2 * gap] == step &&
             last[2 * gap] - last[3 * gap] == step && last[0] - last[1] != last[1] - last[2]))
            return true;
    }
    return false;
}

/* The third caption running that has a higher outcome than the last, and a number after it. */
static bool ends_rising_rows(nd_reader *r, nd_span line)
{
    const size_t rows = r->rising.line + 2 >= line.begin->line ? r->rising.rows : 0;
    int64_t outcome = 0, least = INT64_MAX, next = INT64_MAX;
    for (const nd_token *t = line.begin, *before = NULL; t < line.end; t++) {
        if (!nd_is_numeric(t))
            continue;
        if (before && nd_whole_value(before, &outcome) && nd_can_occur(r, outcome)) {
            least = ND_MIN(least, outcome);
            next = rows && outcome > r->rising.outcome ? ND_MIN(next, outcome) : next;
        }
        before = t;
    }
    r->rising.line = line.begin->line;
    r->rising.rows = next < INT64_MAX ? rows + 1 : least < INT64_MAX;
    r->rising.outcome = next < INT64_MAX ? next : least;
    return r->rising.rows > 2;
}

/* Tails and timings are no table. Where tables are counted, one outcome and its chance may be. */
static bool holds_table(nd_reader *r, nd_span line)
{
    const nd_token *outcome = NULL;
    if (nd_find_mark(line, "<>") || nd_is_timing(line))
        return false;
    for (const nd_token *t = line.begin; t < line.end; t++) {
        if ((nd_is_numeric(t) && ends_progression(r, t)) ||
            (r->table && outcome && is_chance(t) && !describes_roll(line, (nd_span){outcome, t})))
            return true;
        outcome = nd_is_integer(t) ? t : nd_has_digits(t) ? NULL : outcome;
    }
    return !nd_names_summary(line.begin) && ends_rising_rows(r, line);
}

/* Passes over a title or a footer, unless it holds a list or a table. */
bool nd_skip_caption(nd_reader *r, nd_span line)
{
    size_t run = 0, inexact = 0, chances = 0, most_chances = 2;
    const bool could_be_table = r->table && nd_find_mark(line, "[{");
    const size_t most_inexact = nd_count_kind(line, ND_TOKEN_TEXT) && !could_be_table ? 3 : 1;
    const bool has_digits = nd_count_digits(line) > 0;
    /* A list may be as short as the roll, or as any roll where tables are counted. But a title may
     * list the faces, and AnyDice's has four numbers. */
    const uint64_t shortest = ND_MAX(r->table ? 0 : r->hints->outcome_count, 4);
    const bool may_list = line.begin->is_quoted || r->wants_rows ||
                          nd_says(line.begin, "die dice faces sides weights");
    const size_t longest_run = may_list ? 8 : ND_MIN(shortest - 1, 8);
    for (const nd_token *t = line.begin; t < line.end; t++) {
        if (t->kind == ND_TOKEN_TEXT && !could_be_table)
            run = inexact = chances = 0;
        if (t->kind == ND_TOKEN_TEXT)
            most_chances = nd_says(t, "p pmf prob probability") ? 1 : 2;
        run += nd_has_digits(t);
        inexact += nd_has_digits(t) && !nd_is_integer(t);
        chances += is_chance(t);
        if ((inexact > most_inexact || chances > most_chances || run > longest_run) &&
            !nd_says(line.begin, "total sum"))
            return nd_refuse_stray(r, t->line);
    }
    if (!r->wants_rows && holds_table(r, line))
        return nd_refuse_stray(r, line.begin->line);
    if (has_digits)
        nd_note_skipped(r, line.begin->line);
    for (const nd_token *t = line.begin; has_digits && !r->wants_rows && t < line.end; t++) {
        if (!nd_push(r, &r->asides, t))
            return false;
        r->asides.at[r->asides.count - 1].starts_line = t == line.begin;
        r->asides.at[r->asides.count - 1].starts_row = false;
    }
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

/* Whether an outcome would extend the table's outcomes as one unbroken run. */
static bool adjoins(const nd_token *t, const nd_reading *table)
{
    const int64_t low = table->values->outcome, high = table->values[table->count - 1].outcome;
    int64_t outcome = 0;
    return nd_whole_value(t, &outcome) && (outcome < low || outcome > high) &&
           nd_distance(ND_MIN(outcome, low), ND_MAX(outcome, high)) == table->count;
}

/* An outcome that the table lacks makes a row if the line starts with it or as rows do, or ends in
 * a value. "n = 10, p = 0.3" and "3 dice" do neither. */
static bool gives_missing_outcome(const nd_reader *r, nd_span line, const nd_roles *role,
                                  const nd_reading *table)
{
    const nd_token *last = line.end - 1, *word = NULL;
    while (last > line.begin && last->mark)
        last--;
    const bool ends_in_value =
        nd_is_numeric(last) && (!nd_is_integer(last) || nd_says(last, "0 1"));
    const bool has_label = r->label.length && nd_same_text(line.begin, &r->label);
    const bool follows_label =
        (r->has_labels || r->label.mark || role->outcomes > (role->index == 0)) &&
        (!r->delimiter || !nd_names_summary(line.begin) ||
         nd_find_mark(line, (char[]){r->delimiter, 0}));
    const bool has_index = (role->index == 0 || r->has_labels) && nd_is_integer(line.begin);
    for (const nd_token *t = line.begin; t < line.end; t++) {
        const bool is_placed =
            has_label || has_index || t == line.begin ||
            (follows_label && t + 1 >= last && !nd_is_among(t[-1].mark, ":=") && adjoins(t, table));
        const bool is_next = (has_label || t == line.begin) && t + 1 < line.end &&
                             nd_is_integer(t) && adjoins(t, table);
        if ((is_next || is_missing_outcome(r, t, table)) &&
            ((is_placed && !nd_counts_things(t, line)) ||
             (ends_in_value && t < last && !nd_names_summary(word))))
            return true;
        word = t->mark ? word : t;
    }
    return false;
}

/* A missing outcome in its own column, with no more words after it than a row has cells: "miss 2
 * oops". The scratch holds the line's cells. */
static bool lacks_only_value(const nd_reader *r, nd_span line, const nd_roles *role,
                             const nd_reading *table)
{
    const size_t width = r->grid.width, count = r->scratch.count;
    const nd_token *outcome = r->scratch.at + role->outcomes;
    if (role->outcomes >= count || count > width || count + 1 < width ||
        !is_missing_outcome(r, outcome, table) ||
        (role->outcomes > 0 && (role->index == 0 || !(r->delimiter || r->has_labels))) ||
        (count < width && nd_names_summary(line.begin)))
        return false;
    size_t before = 0, after = 0;
    for (const nd_token *t = line.begin; t + 1 < line.end; t++) {
        if (t->text == outcome->text && nd_counts_things(t, line))
            return false;
        *(t->text < outcome->text ? &before : &after) += nd_gap_after(t) > 0;
    }
    return r->delimiter || (before < role->outcomes + 3 && role->outcomes + after < width);
}

/* Of the titles, only those count that no header or gap parts from the rows. A member's cells are
 * already in the table's columns. */
bool nd_check_captions(nd_reader *r, const nd_roles *role, size_t first_line,
                       const nd_reading *table)
{
    nd_span rest = nd_span_of(&r->asides);
    size_t titles = 0;
    for (const nd_token *t = rest.begin; t < rest.end && t->line < first_line; t++)
        titles += t->starts_line;
    for (nd_span line; nd_next_line(&rest, &line); titles -= titles ? 1 : 0) {
        const bool is_member = line.begin->starts_row;
        if (!is_member && !nd_split_line(r, line, r->delimiter))
            return false;
        const nd_span row = is_member ? line : nd_span_of(&r->scratch);
        const nd_token *cells = row.begin;
        int64_t outcome = 0;
        const bool fills_columns =
            ND_MAX(role->outcomes, role->values) < nd_span_length(row) &&
            (is_member || role->index != 0 || cells->kind != ND_TOKEN_TEXT) &&
            nd_whole_value(cells + role->outcomes, &outcome) && nd_can_occur(r, outcome) &&
            nd_is_numeric(cells + role->values);
        const bool is_remark = ((titles && line.begin->kind == ND_TOKEN_TEXT && nd_is_call(line)) ||
                                nd_is_timing(line) || nd_is_tail(line)) &&
                               (r->skips_remarks || !nd_same_text(line.begin, &r->label));
        const bool is_near =
            line.begin->line + titles + r->comments_above >= first_line && !is_remark;
        if (is_member) {
            if (fills_columns && is_missing_outcome(r, cells + role->outcomes, table))
                return nd_refuse(r, line.begin->line,
                                 "a member beside the table could be its row for %lld; move it "
                                 "into the table, or delete it",
                                 (long long)outcome);
        } else if ((is_near && (fills_columns || gives_missing_outcome(r, line, role, table))) ||
                   ((is_near || r->delimiter) && lacks_only_value(r, line, role, table))) {
            return nd_refuse(r, line.begin->line,
                             "this could be a damaged row; mend it, or start the line with #");
        }
    }
    return true;
}
