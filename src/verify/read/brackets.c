/* Data in brackets. Each innermost list, map or record is one row, and its key is the row's label,
 * so that a frame of columns is a table on its side. */
#include "verify/read/reader.h"

/* Rows of one table are of one kind, which serves as their template. */
enum {
    HAS_KEYS = 1,
    HAS_LABEL = 2,
    CALL = 4 /* times the length of its name */
};

typedef struct {
    nd_reader *r;
    nd_span *labels; /* for the rows to come, or NULL */
    bool is_binary32;
    bool is_frame; /* a member has the name of outcomes, so all are one table */
    bool is_inner; /* within a list, so that a short list is a row and no remark */
} place;

static bool is_named(const nd_item *item)
{
    return item->key && item->key->kind == ND_TOKEN_TEXT;
}

/* A group of numbers, other than what NumPy, R and pandas say about an array. */
static bool holds_data(const nd_item *item)
{
    return item->inside.begin && item->numbers &&
           !nd_says(item->key, "shape dim .dim row.names columns schema");
}

/* The place of a key among the names of a block of records, or their count. */
static size_t column_named(const nd_reader *r, const nd_block *block, const nd_token *key)
{
    size_t column = 0;
    while (column < block->top.cells && !nd_same_text(r->cells.at + block->begin + column, key))
        column++;
    return column;
}

/* "dice": [6, 6], or a record that has neither an outcome and a chance nor two of the rows' keys.
 */
static bool could_be_parameters(nd_reader *r, const nd_item *group)
{
    const char *name = is_named(group) ? nd_name_of(r, group->key) : NULL;
    const nd_block *last = r->block_count ? r->blocks + r->block_count - 1 : NULL;
    const bool follows_records = last && last->has_names && !last->is_wide && last->rows > 2;
    size_t named = 0, integers = 0, known = 0;
    nd_item item;
    for (nd_span rest = group->inside; nd_next_item(&rest, &item);) {
        named += is_named(&item) && !holds_data(&item) ? item.numbers : 0;
        known += nd_says(item.key, "x k sum outcome p pmf prob probability") ||
                 (follows_records && item.key && column_named(r, last, item.key) < last->top.cells);
        integers += !item.key && (nd_is_integer(item.token) || item.token->is_null);
    }
    return nd_names(name, ND_NAMES_PARAMETER) || (named == group->numbers && known < 2) ||
           (integers == group->numbers && integers < r->hints->outcome_count &&
            !nd_names(name, ND_NAMES_KNOWN));
}

/* Into the scratch: the label, if any, and the list's values or its keys. */
static bool take_cells(place at, const nd_token *label, const nd_item *list, bool wants_keys)
{
    nd_reader *r = at.r;
    nd_item item;
    r->scratch.count = 0;
    if (label && !nd_push(r, &r->scratch, wants_keys ? (nd_token){.line = label->line} : *label))
        return false;
    if (!list->token->mark)
        return nd_expand_range(r, list->inside);
    for (nd_span rest = list->inside; nd_next_item(&rest, &item);) {
        nd_token cell = wants_keys && item.key ? *item.key : *item.token;
        cell.is_binary32 |= at.is_binary32;
        if (!nd_push(r, &r->scratch, cell.mark ? (nd_token){.line = cell.line} : cell))
            return false;
    }
    return true;
}

/* Puts the values in the scratch in the order of the block's names, if each number has a place. A
 * map must have the same keys in the same order. */
static bool follows_names(nd_reader *r, const nd_block *block, const nd_item *record)
{
    const nd_token *names = r->cells.at + block->begin;
    const size_t width = block->top.cells, count = r->scratch.count;
    for (size_t i = 0; i < width; i++)
        if (!nd_push(r, &r->scratch, (nd_token){.line = record->token->line}))
            return false;
    nd_token *row = r->scratch.at + count;
    *row = block->is_indexed ? *r->scratch.at : *row;
    nd_item item;
    nd_span rest = record->inside;
    for (size_t i = block->is_indexed; nd_next_item(&rest, &item) && item.key; i++) {
        const size_t column = block->is_wide ? i : column_named(r, block, item.key);
        if (column < width && nd_same_text(names + column, item.key) && !row[column].kind)
            row[column] = r->scratch.at[i];
        else if (nd_has_digits(item.token) && !item.token->is_quoted)
            return false;
    }
    nd_drop_front(&r->scratch, count);
    return !item.token;
}

static bool is_short_row(const nd_shape *row)
{
    return row->numbers <= 4 && row->start != ND_NOT_WHOLE;
}

/* Where a table is asked for, a list starts one unless it pairs with outcomes, or is a short row
 * with a higher outcome than the last. */
static bool starts_table(place at, const nd_block *block, const nd_shape *row)
{
    if (!at.r->hints->table || at.is_frame || (block->has_names && !block->is_wide))
        return false;
    if (block->is_wide || !is_short_row(row))
        return block->has_ascent ? row->ascends && !at.is_inner
                                 : !row->ascends && !row->words && !block->top.words;
    return row->start <= block->last.start;
}

/* Starts a block with a row of names: a list's keys, or its text. */
static bool add_names(place at, const nd_token *label, const nd_item *list, uint64_t kind)
{
    nd_reader *r = at.r;
    r->next.has_names = true;
    r->next.is_indexed = label;
    return take_cells(at, label, list, true) &&
           nd_check_limit(r, list->token->line, "the number of columns",
                          r->next.is_wide ? 0 : r->scratch.count, ND_MAX_COLUMNS) &&
           nd_add_row(r,
                      &(nd_shape){
                          .cells = r->scratch.count, .delimiter = ND_IN_BRACKETS, .template = kind},
                      false);
}

/* A map with one key, as in [{3: 0.5}, {4: 0.25}], is a row of two cells. */
static bool add_row(place at, const nd_item *group)
{
    nd_reader *r = at.r;
    const nd_block *block = nd_open_block(r);
    nd_item first = {0}, other;
    nd_span rest = group->inside;
    const bool is_keyed = group->token->mark && nd_next_item(&rest, &first) && first.key;
    const bool is_pair = is_keyed && !is_named(&first) && !nd_next_item(&rest, &other);
    const bool has_keys = is_keyed && !is_pair;
    const bool has_index = at.labels && nd_next_item(at.labels, &other);
    const nd_token *label = is_pair ? first.key : has_index ? other.token : group->key;
    const uint64_t kind =
        (has_keys ? HAS_KEYS : 0) | (label         ? HAS_LABEL
                                     : group->call ? (uint64_t)group->call->length * CALL
                                                   : 0);
    if (!take_cells(at, label, group, false))
        return false;
    const bool is_alike =
        block && block->top.delimiter == ND_IN_BRACKETS && block->top.template == kind &&
        (has_keys ? follows_names(r, block, group) : r->scratch.count == block->top.cells);
    nd_shape shape = nd_shape_of(nd_span_of(&r->scratch), 1);
    const bool is_short_tuple =
        !label && !has_keys && group->token->mark == '(' && shape.numbers < 3;
    const bool is_element = at.is_inner && !is_named(group);
    shape.delimiter = ND_IN_BRACKETS;
    shape.template = kind;
    shape.has_marks = true;
    shape.gives_value = !is_short_tuple || !group->call;
    shape.is_remark = !is_pair && !is_element && (is_short_tuple || could_be_parameters(r, group));
    if (is_alike && !starts_table(at, block, &shape))
        return nd_add_row(r, &shape, true);
    r->next.is_wide = has_keys ? !is_named(&first) : is_named(group) && !has_index && !is_pair;
    r->next.is_list = !label && !at.is_inner && !is_short_tuple;
    r->next.is_keyed = is_pair;
    r->next.is_indexed = label && !is_pair;
    r->next.has_gap |= !is_element || !is_short_row(&shape);
    return (!has_keys ||
            (add_names(at, label, group, kind) && take_cells(at, label, group, false))) &&
           nd_add_row(r, &shape, has_keys);
}

/* A scalar beside the data describes it, and holds for every case of its object. The integers of a
 * list could be a row. */
static bool set_aside(nd_reader *r, const nd_item *member, nd_token object)
{
    nd_item item;
    nd_note_skipped(r, member->token->line);
    if (!member->inside.begin && !member->key)
        return r->wants_rows || nd_push(r, &r->suspects, *member->token);
    if (!member->inside.begin)
        return nd_push(r, &r->scalars, *member->key) && nd_push(r, &r->scalars, *member->token) &&
               nd_push(r, &r->scalars, object);
    for (nd_span rest = member->inside; nd_next_item(&rest, &item);)
        if (item.numbers &&
            (item.key || !nd_names(nd_name_of(r, member->key), ND_NAMES_PARAMETER)) &&
            !set_aside(r, &item, object))
            return false;
    return true;
}

/* [2 0.25; 3 0.5] is two rows. */
static bool read_innermost(place at, nd_item group)
{
    for (nd_span rest = group.inside; rest.begin < rest.end; rest.begin = group.inside.end + 1) {
        const nd_token *end = nd_find_mark(rest, ";");
        group.inside = (nd_span){rest.begin, end ? end : rest.end};
        group.key = end ? NULL : group.key;
        at.is_inner |= end != NULL;
        if (group.inside.begin < group.inside.end && !add_row(at, &group))
            return false;
    }
    return true;
}

static bool read_group(place at, nd_item group)
{
    nd_reader *r = at.r;
    size_t most = 0, lists = 0;
    nd_item item, columns = {0}, index = {0};
    at.is_binary32 |= nd_says(group.call, "float32array float32");
    for (nd_span rest = group.inside; group.token->mark && nd_next_item(&rest, &item);) {
        lists += holds_data(&item);
        most = holds_data(&item) ? ND_MAX(most, item.numbers) : most;
        at.is_binary32 |= group.token->mark == '(' && nd_says(item.key, "dtype") &&
                          nd_says(item.token, "float32 torch.float32");
        columns = nd_says(item.key, "columns") && item.inside.begin ? item : columns;
        at.is_frame |=
            item.inside.begin && nd_says(item.key, "x xs k sum outcome outcomes support");
        index = nd_says(item.key, "index") ? item : index;
    }
    if (!lists)
        return read_innermost(at, group);
    /* pandas's "split" has the names in "columns", and the "index" apart from the rows. */
    at.labels = columns.key && index.inside.begin ? &index.inside : at.labels;
    const bool is_wrapper = lists == 1 && group.token->mark == '(';
    at.is_inner |= !is_wrapper;
    for (nd_span rest = group.inside; nd_next_item(&rest, &item);) {
        const bool is_header =
            item.inside.begin && !item.numbers && item.token == group.inside.begin;
        if ((is_header || (columns.key && nd_says(item.key, "data"))) &&
            !add_names(at, at.labels ? item.token : NULL, is_header ? &item : &columns,
                       at.labels ? HAS_LABEL : 0))
            return false;
        if (!item.numbers || (item.inside.begin && !holds_data(&item)) ||
            (columns.key && item.token == index.token))
            continue;
        if (!item.inside.begin && !is_named(&item))
            return nd_refuse(r, item.token->line,
                             "an item here is unlike the others; print one list, map or table");
        const bool is_aside = !item.inside.begin || (item.numbers < most && is_named(&item) &&
                                                     could_be_parameters(r, &item));
        item.key = item.key || !is_wrapper ? item.key : group.key;
        if (is_aside ? !set_aside(r, &item, nd_text_between(group.token, group.inside.end))
                     : !read_group(at, item))
            return false;
    }
    r->next.break_line = is_wrapper ? r->next.break_line : group.inside.end->line;
    return true;
}

bool nd_read_brackets(nd_reader *r)
{
    nd_item item;
    if (!nd_check_brackets(r, nd_span_of(&r->tokens)))
        return false;
    for (nd_span rest = nd_span_of(&r->tokens); nd_next_item(&rest, &item);) {
        if (holds_data(&item) && !read_group((place){.r = r}, item))
            return false;
        if (!holds_data(&item) && item.numbers)
            nd_note_skipped(r, item.token->line);
    }
    return r->status == NDICE_OK;
}
