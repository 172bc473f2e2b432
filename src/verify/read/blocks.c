/* Runs of like rows. A row that is unlike those before it starts a block, so none is dropped. */
#include "verify/read/reader.h"

/* Its first row could be the outcomes of a table on its side. */
bool nd_could_be_wide(const nd_block *block)
{
    return block->top.ascends && block->top.numbers > 2;
}

nd_block *nd_open_block(const nd_reader *r)
{
    return r->block_count && !r->next.break_line ? r->blocks + r->block_count - 1 : NULL;
}

bool nd_add_row(nd_reader *r, const nd_shape *shape, bool is_alike)
{
    if (!is_alike) {
        nd_block *blocks =
            nd_reader_grow(r, r->blocks, &r->block_capacity, r->block_count, sizeof *blocks);
        if (!blocks)
            return false;
        r->blocks = blocks;
        r->next.top = r->next.last = *shape;
        r->next.begin = r->cells.count;
        blocks[r->block_count++] = r->next;
    }
    nd_block *block = r->blocks + r->block_count - 1;
    for (size_t i = 0; i < r->scratch.count; i++)
        r->scratch.at[i].is_first = i == 0;
    const bool has_blank_label =
        shape->numbers > 1 && !r->scratch.at->kind && (block->rows || shape->inexact);
    block->has_labels |= (has_blank_label || (shape->lead != block->last.lead &&
                                              (shape->words || block->last.words))) &&
                         !nd_could_be_wide(block);
    block->has_ascent |= shape->ascends && shape->digits > 1;
    block->has_marks |= shape->has_marks;
    block->last = *shape;
    block->rows++;
    block->numbers += shape->numbers;
    block->end = r->cells.count + r->scratch.count;
    r->next = (nd_block){0};
    return nd_push_all(r, &r->cells, nd_span_of(&r->scratch));
}

/* Between spaces, of a row with words and one without. A word for an outcome, or for a value that
 * stands first, damages a row, and a label may hold two numbers. */
static bool could_share_columns(const nd_shape *wordy, const nd_shape *bare)
{
    if (wordy->digits + 1 == bare->digits && wordy->cells == bare->cells &&
        wordy->first.kind == ND_TOKEN_TEXT &&
        (nd_is_digit(*wordy->first.text) ||
         (bare->start == ND_NOT_WHOLE && bare->inexact == 1 && !wordy->inexact && wordy->digits) ||
         nd_says(&wordy->first,
                 "zero one two three four five six seven eight nine ten eleven twelve")))
        return true;
    return wordy->is_tabular && bare->numbers > 1 && wordy->numbers + 2 >= bare->numbers &&
           bare->numbers + 2 >= wordy->numbers &&
           (wordy->has_pair || wordy->numbers + 1 == bare->numbers) &&
           (wordy->digits < wordy->numbers || wordy->inexact || !bare->inexact ||
            nd_is_numeric(&wordy->first));
}

/* Lines of bare numbers are alike, and so are those of one template, or of the same columns. */
static bool are_alike(const nd_shape *row, const nd_shape *line)
{
    const nd_shape *wordy = line->words ? line : row, *other = line->words ? row : line;
    if (!wordy->words ||
        (row->template == line->template &&
         (row->delimiter == line->delimiter || !wordy->is_remark)) ||
        (!other->words && wordy->holds_list && wordy->inexact))
        return true;
    const bool both_have_words = other->words || other->first.is_null;
    const bool is_labelled_row = (wordy->is_tabular && both_have_words) ||
                                 (wordy->numbers > 2 && wordy->numbers == other->numbers);
    if (row->delimiter != line->delimiter || (!is_labelled_row && nd_is_summary(wordy)))
        return false;
    if (row->delimiter)
        return row->cells == line->cells ||
               (row->is_tabular &&
                (nd_is_numeric(&line->first) || (both_have_words && line->is_tabular)));
    return both_have_words ? row->is_tabular && line->is_tabular
                           : could_share_columns(wordy, other);
}

static bool could_start_band(const nd_block *block, const nd_shape *line)
{
    return line->ascends && line->start > block->top.most;
}

/* The last band of a wrapped table may be narrow, under the labels of the first band. */
static bool ends_band(const nd_reader *r, const nd_block *block, const nd_shape *line)
{
    const nd_shape *top = &block->top;
    nd_span rest = {r->cells.at + block->begin,
                    r->cells.at + ND_MIN(block->end, block->begin + ND_MAX_COLUMNS)},
            row;
    for (size_t i = 0; i < 4 && top->ascends && top->numbers > 1 && nd_next_row(&rest, &row); i++)
        if (nd_same_text(row.begin, &line->first))
            return i ? block->last.numbers == line->numbers
                     : top->numbers > 2 && could_start_band(block, line) &&
                           line->has_marks == top->has_marks;
    return false;
}

/* "p: 0.25" after "x: 2", as in YAML. */
bool nd_completes_row(const nd_block *block, const nd_shape *line)
{
    return block->last.is_key && line->cells == 2 && line->first.kind == ND_TOKEN_TEXT &&
           !line->is_key;
}

static bool has_next_outcome(const nd_shape *last, const nd_shape *line)
{
    return last->start != ND_NOT_WHOLE && line->start > last->start &&
           line->start - 1 == last->start;
}

/* Where a table is asked for, a blank line parts two unless the outcomes run on over it. So does a
 * comment, unless they rise or a list without a comment of its own is unfinished. */
static bool spans_gap(const nd_reader *r, const nd_block *block, const nd_shape *line)
{
    const nd_shape *last = &block->last;
    if (nd_could_be_wide(block))
        return could_start_band(block, line) ||
               (!r->next.has_blank && line->numbers == last->numbers);
    if (r->next.has_blank)
        return has_next_outcome(last, line);
    return last->start != ND_NOT_WHOLE
               ? line->start > last->start
               : !block->above[2].at && block->numbers < r->hints->outcome_count;
}

/* Even a damaged line is a row if it has the next outcome and starts as the last row did, or if
 * both end in a chance. "P(X>3)" may follow "P(X=3)". Any sample may follow any other. */
static bool follows_on(const nd_reader *r, const nd_shape *last, const nd_shape *line)
{
    if (line->is_tail != last->is_tail)
        return (has_next_outcome(last, line) || (line->is_tail && line->start == last->start)) &&
               !r->next.has_gap && nd_can_occur(r, line->start) &&
               nd_same_text(&line->first, &last->first);
    if (line->is_remark || last->is_remark)
        return false;
    if (r->is_streamed && !line->lead && !last->lead && line->numbers == last->numbers)
        return true;
    const bool skips_outcomes = !line->lead && !last->lead && last->start != ND_NOT_WHOLE &&
                                line->start > last->start && nd_can_occur(r, line->start) &&
                                line->numbers == last->numbers && line->inexact && last->inexact;
    return (skips_outcomes || has_next_outcome(last, line)) && line->cells > 1 && last->cells > 1 &&
           (line->lead == last->lead || (line->gives_value && last->gives_value));
}

/* "Total" beside the sum of the outcomes is no row. */
bool nd_continues(const nd_reader *r, const nd_block *block, const nd_shape *line)
{
    const nd_shape *last = &block->last;
    const bool is_total = nd_says(&line->first, "total totals") && !nd_can_occur(r, line->start) &&
                          !nd_could_be_wide(block) && line->lead != block->top.lead;
    if (last->delimiter == ND_IN_BRACKETS || last->is_vector != line->is_vector || is_total ||
        (r->hints->table && r->next.has_gap && !spans_gap(r, block, line)))
        return false;
    return are_alike(last, line) || are_alike(&block->top, line) || follows_on(r, last, line) ||
           nd_completes_row(block, line) || ends_band(r, block, line);
}
