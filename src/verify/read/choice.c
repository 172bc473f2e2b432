/* Chooses the block that is the table, and accounts for the others. */
#include "verify/read/reader.h"

/* The table is a block of the highest standing in its file. */
typedef enum {
    NO_NUMBERS,
    ONE_NUMBER,
    CAPTION,
    DOUBTFUL,
    TABLE
} standing;

static standing standing_of(const nd_reader *r, const nd_block *block)
{
    const nd_shape *line = &block->last;
    const size_t rows = block->rows - block->has_names;
    const bool starts_with_value = nd_has_digits(&line->first) && !nd_is_integer(&line->first) &&
                                   !(line->first.has_commas && line->is_remark);
    if (!block->numbers)
        return NO_NUMBERS;
    if (line->delimiter == ND_IN_BRACKETS ? !line->is_remark || rows > 1
                                          : !line->words || line->holds_list || starts_with_value)
        return TABLE;
    if (rows > 1 && ((block->numbers > rows + 1 && !line->is_remark) ||
                     (rows > 2 && rows >= ND_MIN(r->hints->outcome_count, 9))))
        return TABLE;
    if (line->numbers < 2)
        return rows > 1 ? CAPTION : ONE_NUMBER;
    const bool is_row = line->is_tabular && (line->inexact || line->delimiter);
    return rows > 1 || line->gives_value || is_row ? DOUBTFUL : CAPTION;
}

/* A frame too wide for the terminal repeats its row labels under other names. */
static bool check_not_wrapped(nd_reader *r, const nd_block *first, const nd_block *second)
{
    return !first->header || !second->header || first->header == second->header ||
           (first->rows != second->rows && second->rows > 1) ||
           second->above[0].line > first->last.first.line ||
           !nd_same_text(r->cells.at + first->begin, r->cells.at + second->begin) ||
           nd_refuse(r, second->break_line,
                     "the frame's columns are wrapped; print each row on one line, or save CSV");
}

/* Two tables need --table, and something between them. */
static bool check_pair(nd_reader *r, const nd_block *first, const nd_block *second)
{
    const nd_token *one = r->cells.at + first->begin, *other = r->cells.at + second->begin;
    const nd_token *last = r->cells.at + first->end - 1;
    if (first->numbers == 1 && nd_says(last, "*"))
        return nd_refuse_token(r, last);
    return (r->hints->table && (first + 1 < second || second->has_gap || second->break_line)) ||
           nd_refuse(r, second->break_line ? second->break_line : other->line,
                     "the data from line %zu break off here; if a second table starts, "
                     "choose one with --table, or else mend the line or start it with #",
                     one->line);
}

bool nd_choose_table(nd_reader *r)
{
    const nd_block *table = NULL, *last = NULL;
    const nd_block *end = r->block_count ? r->blocks + r->block_count : r->blocks;
    standing highest = ONE_NUMBER;
    size_t tables = 0;
    for (const nd_block *block = r->blocks; block < end; block++)
        highest = ND_MAX(highest, standing_of(r, block));
    for (const nd_block *block = r->blocks; block < end; block++) {
        const standing own = standing_of(r, block);
        if (own == DOUBTFUL && own < highest && tables < r->hints->table)
            return nd_refuse(r, block->last.first.line,
                             "this could be a table or a remark, so the tables cannot be counted; "
                             "start the line with #");
        if (last && !check_not_wrapped(r, last, block))
            return false;
        if (own < highest)
            continue;
        if (last && !check_pair(r, last, block))
            return false;
        table = ++tables == ND_MAX(r->hints->table, 1) ? block : table;
        last = block;
    }
    r->cells.count = table ? table->end : 0;
    if (!table && r->next.quoted_line)
        return nd_refuse(r, r->next.quoted_line,
                         "the whole line is in quotes; print it without them");
    if (!table)
        return r->hints->table < 2 ||
               nd_refuse(r, 0, "--table %zu is past the last table, which is %zu", r->hints->table,
                         tables);
    for (const nd_block *block = r->blocks; block < end; block++) {
        if (!block->numbers || standing_of(r, block) == highest)
            continue;
        if (block->rows > 2 && block->numbers > table->numbers
                ? !check_pair(r, ND_MIN(table, block), ND_MAX(table, block))
                : !nd_pass_caption(r, block, table))
            return false;
    }
    r->table = *table;
    nd_drop_front(&r->cells, table->begin);
    return nd_lay_out(r);
}
