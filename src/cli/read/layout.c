/* Whether rows of numbers are a table, a list wrapped over lines, or outcomes above values. */
#include "reader.h"

#include <string.h>

static size_t first_ragged_row(const grid *g)
{
    for (size_t row = 1; row < g->rows; row++)
        if (span_length(grid_row(g, row)) != g->ends[0])
            return row;
    return NONE;
}

static bool column_is_whole(const grid *g, bool last)
{
    int64_t value = 0, previous = 0;
    bool varies = g->rows == 1;
    for (size_t row = 0; row < g->rows; row++, previous = value) {
        span cells = grid_row(g, row);
        if (!whole_value(last ? cells.end - 1 : cells.begin, &value))
            return false;
        varies |= row && (value != previous || cells.begin->beyond);
    }
    return varies;
}

static bool has_known_names(const grid *g)
{
    for (size_t column = 0; g->names && column < g->ends[0]; column++)
        if (names_outcomes(g->names[column]) || names_values(g->names[column]))
            return true;
    return false;
}

/* Rows in pairs of equal length, the upper of each pair counting upwards. */
static bool outcomes_stand_above(const reader *r)
{
    const grid *g = &r->grid;
    if (g->rows % 2 || g->ends[0] < 3 || g->keyed || g->indexed || has_known_names(g))
        return false;
    int64_t value = 0, previous = 0;
    bool consecutive = true;
    for (size_t row = 0; row < g->rows; row += 2) {
        span upper = grid_row(g, row);
        if (span_length(upper) != span_length(grid_row(g, row + 1)))
            return false;
        for (const token *t = upper.begin; t < upper.end; t++, previous = value) {
            if (!whole_value(t, &value) || (t > g->cells && value <= previous))
                return false;
            consecutive &= t == g->cells || value - 1 == previous;
        }
    }
    return consecutive || (g->count != r->hints->outcome_count && !r->hints->column);
}

static bool pair_with_row_below(reader *r)
{
    grid *g = &r->grid;
    token *pairs = reader_allocate(r, g->count * sizeof *pairs);
    if (!pairs)
        return false;
    token *to = pairs;
    for (size_t row = 0; row < g->rows; row += 2) {
        span upper = grid_row(g, row);
        for (const token *t = upper.begin; t < upper.end; t++) {
            *to++ = *t;
            *to++ = t[span_length(upper)];
        }
    }
    memcpy(g->cells, pairs, g->count * sizeof *pairs);
    g->names = NULL;
    g->keyed = true;
    g->width = 2;
    return true;
}

/* Whether one cell for each outcome, so far apart, runs from the lowest up to the highest. */
static bool lists_outcomes(const reader *r, size_t step)
{
    int64_t value = 0, previous = 0;
    for (size_t i = 0; i < r->hints->outcome_count; i++, previous = value)
        if (!whole_value(r->grid.cells + i * step, &value) ||
            (i ? value <= previous : value != r->hints->lowest))
            return false;
    return value == r->hints->highest;
}

bool pair_within_list(reader *r)
{
    grid *g = &r->grid;
    size_t half = g->count / 2;
    if (g->width != 1 || g->count % 2 || half != r->hints->outcome_count || half < 2)
        return true;
    bool lead = lists_outcomes(r, 1);
    if (!lead && !lists_outcomes(r, 2))
        return true;
    uint64_t extent = (uint64_t)r->hints->highest - (uint64_t)r->hints->lowest;
    /* The values at every integer, or at every stride, may be just as many. */
    if (lead || extent % (g->count - 1) == 0)
        return refuse(
            r, g->cells->line,
            "some of these numbers could be outcomes; print one outcome and value a line");
    g->names = NULL;
    g->keyed = true;
    g->width = 2;
    return true;
}

/* "3 0.5" is an outcome and its value unless a list of two is due. */
static bool lone_row_is_list(const reader *r)
{
    const grid *g = &r->grid;
    const reading_hints *hints = r->hints;
    int64_t first = 0;
    if (!whole_value(g->cells, &first))
        return true;
    if (hints->column || hints->partial)
        return false;
    if (g->count == hints->outcome_count)
        return true;
    return g->count > 2 && hints->outcome_count > 1;
}

static bool is_list(const reader *r, bool may_wrap, bool ragged)
{
    const grid *g = &r->grid;
    if (g->keyed || g->indexed)
        return false;
    bool named = has_known_names(g);
    if (named && g->rows > 1)
        return false;
    if (g->rows == 1)
        return !(named && g->count != r->hints->outcome_count) && lone_row_is_list(r);
    if (!may_wrap || r->hints->column)
        return false;
    bool has_outcomes = column_is_whole(g, false) || (!ragged && column_is_whole(g, true));
    if (g->count == r->hints->outcome_count && !r->hints->partial)
        return !has_outcomes || g->ends[0] > 3;
    return !has_outcomes && (g->ends[0] > 3 || (ragged && g->ends[0] > 2));
}

bool lay_out(reader *r, bool may_wrap)
{
    grid *g = &r->grid;
    g->width = 1;
    if (!g->count)
        return true;
    size_t ragged = first_ragged_row(g);
    if (outcomes_stand_above(r))
        return pair_with_row_below(r);
    if (g->count > g->rows && is_list(r, may_wrap, ragged != NONE)) {
        g->names = NULL;
        return true;
    }
    if (ragged != NONE) {
        span row = grid_row(g, ragged);
        return refuse(
            r, row.begin->line,
            "this row has %zu cells, but line %u has %zu; give every row the same columns",
            span_length(row), g->cells->line, g->ends[0]);
    }
    g->width = g->ends[0];
    return true;
}
