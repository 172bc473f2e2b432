/* Whether rows are a table, a table turned on its side, or a list wrapped over lines. */
#include "verify/read/reader.h"

enum {
    MOST_WIDE_ROWS = 16
};

/* A table on its side: a row for each column, perhaps wrapped into blocks of `period` rows. */
typedef struct {
    size_t period, length;
    bool has_header;  /* each block starts with a row of integers that has no label */
    bool is_labelled; /* the other rows start with one */
} wide_table;

static bool has_known_names(const nd_grid *g)
{
    return nd_has_known_name(g->names, g->ends[0]);
}

static bool is_label(const nd_token *t)
{
    return t->kind == ND_TOKEN_TEXT || t->is_row_label;
}

static nd_span wide_row(const nd_grid *g, const wide_table *wide, size_t row)
{
    nd_span cells = nd_grid_row(g, row);
    const bool is_header = wide->has_header && row % wide->period == 0;
    cells.begin += is_header ? cells.begin->kind == ND_TOKEN_EMPTY : wide->is_labelled;
    return cells;
}

/* pandas and R head the columns of a frame with integers: ",0" or "3 4 5" over longer rows. A short
 * header that is not indented is a row that has lost its value. */
static bool has_integer_header(const nd_reader *r)
{
    const nd_grid *g = &r->grid;
    nd_span first = nd_grid_row(g, 0);
    first.begin += first.begin->kind == ND_TOKEN_EMPTY;
    for (const nd_token *t = first.begin; t < first.end; t++)
        if (!nd_is_integer(t))
            return false;
    if (g->rows < 2 || nd_span_length(first) + 1 != nd_span_length(nd_grid_row(g, 1)))
        return false;
    const nd_token *name = first.begin, *below = first.end;
    if (g->ends[0] > (r->delimiter ? 1U : 2U) || name == below || !nd_is_integer(below))
        return true;
    return !name->is_nested && !name->is_stored && !below->is_stored &&
           (nd_same_text(name, below) || (name->text[-1] == ' ' && name->text[-2] == ' '));
}

/* Whether the rows fall into blocks of this period, each with the first block's labels. */
static bool fits_period(const nd_grid *g, wide_table *wide)
{
    wide->length = 0;
    for (size_t row = 0; row < g->rows; row++) {
        const size_t within = row % wide->period;
        const nd_span cells = wide_row(g, wide, row);
        wide->length += within ? 0 : nd_span_length(cells);
        if (nd_span_length(cells) != nd_span_length(wide_row(g, wide, row - within)) ||
            (wide->is_labelled && (within || !wide->has_header) &&
             !nd_same_text(nd_grid_row(g, row).begin, nd_grid_row(g, within).begin)))
            return false;
    }
    return g->rows % wide->period == 0;
}

typedef struct {
    bool ascends, is_consecutive;
    bool spans_roll; /* one for each outcome, from the lowest to the highest */
    int64_t first;
} series;

static series series_of(const nd_reader *r, const wide_table *wide, size_t row)
{
    series out = {.is_consecutive = true};
    int64_t value = 0, previous = 0;
    for (size_t seen = 0; row < r->grid.rows; row += wide->period) {
        const nd_span cells = wide_row(&r->grid, wide, row);
        for (const nd_token *t = cells.begin; t < cells.end; t++, seen++, previous = value) {
            if (!nd_whole_value(t, &value) || (seen && value <= previous && !t->is_beyond))
                return (series){0};
            out.is_consecutive &= !seen || t->is_beyond || value - 1 == previous;
            out.first = seen ? out.first : value;
        }
    }
    out.spans_roll = wide->length == r->hints->outcome_count && out.first == r->hints->lowest &&
                     value == r->hints->highest;
    out.ascends = wide->length > 2 || out.spans_roll;
    return out;
}

/* Where the first value is damaged, it looks like a label, and so does its outcome above it. */
static bool hides_outcome(const nd_reader *r, const wide_table *wide, size_t row)
{
    nd_token label = *nd_grid_row(&r->grid, row).begin;
    const series rest = series_of(r, wide, row);
    int64_t outcome = 0;
    label.kind = label.is_in_label ? ND_TOKEN_NUMBER : label.kind;
    return wide->period > 1 && !wide->has_header && !r->grid.is_indexed && !label.is_row_label &&
           rest.ascends && nd_whole_value(&label, &outcome) && outcome < rest.first &&
           (nd_can_occur(r, outcome) || outcome + 1 == rest.first);
}

static bool reads_as_wide(nd_reader *r, const wide_table *wide)
{
    const nd_grid *g = &r->grid;
    const nd_read_hints *hints = r->hints;
    const series top = series_of(r, wide, 0);
    const bool is_full = wide->length == hints->outcome_count;
    int64_t below = 0;
    if (!wide->is_labelled && wide->period == 2 && g->ends[0] == 2)
        return top.spans_roll && !nd_whole_value(nd_grid_row(g, 1).begin, &below);
    if (!wide->is_labelled && wide->period == 2)
        return top.ascends &&
               (top.is_consecutive ||
                ((g->cells.count != hints->outcome_count || hints->partial) && !hints->column));
    if (!wide->is_labelled)
        return top.spans_roll && wide->period > 2 && wide->length > wide->period;
    for (size_t row = 0; row < wide->period; row++)
        if (hides_outcome(r, wide, row))
            return false;
    if (wide->period == 1)
        return g->rows == 1 && (is_full || (wide->length > 2 && !hints->column));
    for (size_t row = wide->has_header; row < wide->period; row++) {
        const nd_token *label = nd_grid_row(g, row).begin;
        if (row > wide->has_header && nd_same_text(label, nd_grid_row(g, row - 1).begin))
            return false;
        if (label->kind == ND_TOKEN_TEXT && nd_names_outcomes(nd_name_of(r, label)) &&
            series_of(r, wide, row).ascends)
            return true;
    }
    const bool is_wider = wide->length + is_label(nd_grid_row(g, 1).begin) > wide->period;
    if (wide->has_header)
        return (top.ascends && is_wider) || top.first > 0 ||
               (top.is_consecutive && is_full && is_label(nd_grid_row(g, 1).begin));
    return is_wider &&
           ((top.ascends && (top.is_consecutive || top.spans_roll ||
                             ((hints->partial || hints->highest == INT64_MAX) && g->rows == 2))) ||
            (g->rows == wide->period && is_full && wide->length > 4));
}

static bool find_wide(nd_reader *r, wide_table *wide)
{
    const nd_grid *g = &r->grid;
    if (g->is_keyed || has_known_names(g))
        return false;
    wide->has_header = has_integer_header(r);
    wide->is_labelled =
        wide->has_header || g->is_indexed || is_label(nd_grid_row(g, g->rows - 1).begin);
    for (wide->period = 1U + wide->has_header; wide->period <= ND_MIN(g->rows, MOST_WIDE_ROWS);
         wide->period++)
        if (fits_period(g, wide) && reads_as_wide(r, wide))
            return true;
    return false;
}

bool nd_is_wide(nd_reader *r)
{
    return find_wide(r, &(wide_table){0});
}

static bool turn_upright(nd_reader *r, const wide_table *wide)
{
    nd_grid *g = &r->grid;
    const char **names = (const char **)nd_reader_allocate(r, wide->period, sizeof *names);
    bool names_outcomes = false;
    for (size_t row = wide->has_header; names && wide->is_labelled && row < wide->period; row++) {
        const nd_token *label = nd_grid_row(g, row).begin;
        if (label->kind == ND_TOKEN_TEXT && !(names[row] = nd_name_of(r, label)))
            return false;
        names_outcomes |= nd_names_outcomes(names[row]);
    }
    r->scratch.count = 0;
    for (size_t block = 0; block < g->rows; block += wide->period)
        for (size_t i = 0; i < nd_span_length(wide_row(g, wide, block)); i++)
            for (size_t row = block; row < block + wide->period; row++)
                if (!nd_push(r, &r->scratch, wide_row(g, wide, row).begin + i))
                    return false;
    const int64_t first = series_of(r, wide, 0).first;
    g->is_indexed = wide->has_header && (names_outcomes || first == 0 || first == 1);
    g->is_keyed = !g->is_indexed && (wide->has_header || !wide->is_labelled);
    memcpy(g->cells.at, r->scratch.at, r->scratch.count * sizeof *g->cells.at);
    g->cells.count = r->scratch.count;
    g->names = names;
    g->width = wide->period;
    return names != NULL;
}

/* pandas numbers the columns that have no names. */
static void drop_numbered_header(nd_grid *g)
{
    const size_t length = g->ends[0], corner = g->cells.at->kind == ND_TOKEN_EMPTY;
    int64_t value = 0;
    for (size_t i = corner; i < length; i++)
        if (!nd_whole_value(g->cells.at + i, &value) || (uint64_t)value != i - corner)
            return;
    g->is_indexed = true;
    g->names = NULL;
    g->cells.count -= length;
    g->rows--;
    memmove(g->cells.at, g->cells.at + length, g->cells.count * sizeof *g->cells.at);
    for (size_t row = 0; row < g->rows; row++)
        g->ends[row] = g->ends[row + 1] - (uint32_t)length;
}

static bool column_is_whole(const nd_grid *g, bool last)
{
    int64_t value = 0, previous = 0;
    bool varies = false;
    for (size_t row = 0; row < g->rows; row++, previous = value) {
        const nd_span cells = nd_grid_row(g, row);
        if (!nd_whole_value(last ? cells.end - 1 : cells.begin, &value))
            return false;
        varies |= row && (value != previous || cells.begin->is_beyond);
    }
    return varies;
}

static bool is_list(const nd_reader *r, bool may_wrap, bool is_ragged)
{
    const nd_grid *g = &r->grid;
    const nd_read_hints *hints = r->hints;
    const bool is_full = g->cells.count == hints->outcome_count;
    const bool is_chosen = hints->column || hints->argument;
    int64_t first = 0;
    if (g->is_keyed || g->is_indexed || (has_known_names(g) && (g->rows > 1 || !is_full)) ||
        (g->ends[0] > 1 && nd_count_kind(nd_span_of(&g->cells), ND_TOKEN_TEXT) >= g->rows))
        return false;
    /* "3 0.5" is an outcome and its value unless a list of two is due. */
    if (g->rows == 1)
        return (!nd_whole_value(g->cells.at, &first) &&
                !(hints->partial && g->cells.at->is_null)) ||
               (!is_chosen &&
                (!hints->partial || (is_full && g->cells.at->form == ND_VALUE_DECIMAL)) &&
                (is_full || (g->cells.count > 2 && hints->outcome_count > 1)));
    if (!may_wrap || is_chosen || (!is_ragged && g->rows == hints->outcome_count))
        return false;
    const bool has_outcomes = column_is_whole(g, false) || (!is_ragged && column_is_whole(g, true));
    if (is_full && !hints->partial)
        return !has_outcomes || g->ends[0] > 3;
    return !has_outcomes && (g->ends[0] > 3 || (is_ragged && g->ends[0] > 2));
}

bool nd_lay_out(nd_reader *r, bool may_wrap)
{
    nd_grid *g = &r->grid;
    wide_table wide;
    g->width = 1;
    if (!g->cells.count || !nd_settle_commas(r))
        return r->status == NDICE_OK;
    if (!r->wants_rows && find_wide(r, &wide))
        return turn_upright(r, &wide);
    if (!g->is_keyed && has_integer_header(r) && !has_known_names(g))
        drop_numbered_header(g);
    g->is_indexed = (g->is_indexed || g->cells.at->is_row_label) && g->ends[0] > 1;
    size_t ragged = 1;
    while (ragged < g->rows && nd_span_length(nd_grid_row(g, ragged)) == g->ends[0])
        ragged++;
    if (r->wants_rows ? ragged < g->rows && !has_known_names(g) && !g->is_indexed
                      : g->cells.count > g->rows && is_list(r, may_wrap, ragged < g->rows)) {
        g->names = NULL;
        return true;
    }
    if (ragged < g->rows)
        return nd_refuse(
            r, nd_grid_row(g, ragged).begin->line,
            "this row has %zu cells, but line %zu has %zu; give every row the same columns",
            nd_span_length(nd_grid_row(g, ragged)), g->cells.at->line, (size_t)g->ends[0]);
    g->width = g->ends[0];
    /* With no index, pandas's header of "0,1" looks like a chance of 1 for the outcome 0. */
    return g->names || g->is_keyed || g->width != 2 || g->rows < 2 || nd_can_occur(r, 0) ||
           r->hints->starts_at_one || !nd_says(g->cells.at, "0") ||
           !nd_says(g->cells.at + 1, "1") || g->cells.at[3].form != ND_VALUE_DECIMAL ||
           nd_refuse(r, g->cells.at->line,
                     "0 and 1 could be the columns' names or a row; name the columns");
}

/* Whether one cell for each outcome, so far apart, runs from the lowest up to the highest. */
static bool lists_outcomes(const nd_reader *r, size_t step)
{
    int64_t value = 0, previous = 0;
    for (size_t i = 0; i < r->hints->outcome_count; i++, previous = value)
        if (!nd_whole_value(r->grid.cells.at + i * step, &value) ||
            (i ? value <= previous : value != r->hints->lowest))
            return false;
    return value == r->hints->highest;
}

/* Makes a table of a list in which each value follows its outcome. */
bool nd_pair_within_list(nd_reader *r)
{
    nd_grid *g = &r->grid;
    const size_t count = g->cells.count;
    if (g->width != 1 || count % 2 || count / 2 != r->hints->outcome_count || count < 4)
        return true;
    const bool outcomes_lead = lists_outcomes(r, 1);
    if (!outcomes_lead && !lists_outcomes(r, 2))
        return true;
    /* The values at every integer, or at every stride, may be just as many. */
    if (outcomes_lead || nd_distance(r->hints->lowest, r->hints->highest) % (count - 1) == 0)
        return nd_refuse(
            r, g->cells.at->line,
            "some of these numbers could be outcomes; print one outcome and value a line");
    g->names = NULL;
    g->is_keyed = true;
    g->width = 2;
    return true;
}
