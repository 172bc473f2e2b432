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
           !nd_says(item->key, "shape dim .dim dimnames row.names columns schema");
}

/* The place of a key among the names of a block of records, or their count. */
size_t nd_column_named(const nd_reader *r, const nd_block *block, const nd_token *key)
{
    size_t column = 0;
    while (column < block->top.cells && !nd_same_text(r->cells.at + block->begin + column, key))
        column++;
    return column;
}

typedef enum {
    DATA,
    RECORD,    /* with an outcome and a chance, or with two of the rows' keys */
    PARAMETERS /* any other record, or a short list of integers with a name: "dice": [6, 6] */
} content;

static content content_of(nd_reader *r, const nd_item *group)
{
    const char *name = is_named(group) ? nd_name_of(r, group->key) : NULL;
    const nd_block *last = r->block_count ? r->blocks + r->block_count - 1 : NULL;
    const bool follows_records = last && last->has_names && !last->is_wide && last->rows > 2;
    size_t named = 0, integers = 0, known = 0;
    nd_item item;
    for (nd_span rest = group->inside; nd_next_item(&rest, &item);) {
        named += is_named(&item) && !holds_data(&item) ? item.numbers : 0;
        known +=
            nd_says(item.key, "x k sum outcome p pmf prob probability value") ||
            (follows_records && item.key && nd_column_named(r, last, item.key) < last->top.cells);
        integers += !item.key && (nd_is_integer(item.token) || item.token->is_null);
    }
    if (named == group->numbers)
        return known < 2 ? PARAMETERS : RECORD;
    const bool is_short =
        integers == group->numbers && integers < (r->hints->table ? 2 : r->hints->outcome_count);
    const bool has_name = name ? !nd_names(name, ND_NAMES_KNOWN)
                               : group->call || group->token->mark == '(' || integers == 1 ||
                                     nd_count_kind(group->inside, ND_TOKEN_TEXT) > 1;
    return nd_names(name, ND_NAMES_PARAMETER) || (is_short && has_name) ? PARAMETERS : DATA;
}

static bool refuse_unlike(nd_reader *r, const nd_item *item)
{
    return nd_refuse(r, item->token->line,
                     "an item here is unlike the others; print one list, map or table");
}

/* Into the scratch: the label, if any, and the list's values or its keys. */
static bool take_cells(place at, const nd_token *label, const nd_item *list, bool wants_keys)
{
    nd_reader *r = at.r;
    nd_item item;
    bool has_keys = false, has_bare = false;
    r->scratch.count = 0;
    if (label && !nd_push(r, &r->scratch, wants_keys ? (nd_token){.line = label->line} : *label))
        return false;
    if (!list->token->mark)
        return nd_expand_range(r, list->inside);
    for (nd_span rest = list->inside; nd_next_item(&rest, &item);) {
        has_keys |= item.key != NULL;
        has_bare |= !item.key;
        if (item.numbers &&
            (item.key ? has_bare && !is_named(&item) : has_keys && list->token->mark == '{'))
            return refuse_unlike(r, &item);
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
        const size_t column = block->is_wide ? i : nd_column_named(r, block, item.key);
        if (column < width && nd_same_text(names + column, item.key) && !row[column].kind)
            row[column] = r->scratch.at[i];
        else if (column < width ? block->is_wide || item.numbers
                                : nd_has_digits(item.token) && !item.token->is_quoted)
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
                                 : !row->ascends && row->words <= block->is_indexed &&
                                       block->last.words <= block->is_indexed;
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
    shape.is_remark =
        !is_pair && !is_element &&
        ((is_short_tuple && (group->call || !shape.inexact)) || content_of(r, group) == PARAMETERS);
    if (is_alike && !starts_table(at, block, &shape))
        return nd_add_row(r, &shape, true);
    if (!group->numbers && block)
        return refuse_unlike(r, group);
    r->next.is_wide = has_keys ? !is_named(&first) : is_named(group) && !has_index && !is_pair;
    r->next.is_list = !label && !at.is_inner && !is_short_tuple;
    r->next.is_keyed = is_pair;
    r->next.is_indexed = label && !is_pair;
    r->next.has_gap |= !is_element || !is_short_row(&shape);
    return (!has_keys ||
            (add_names(at, label, group, kind) && take_cells(at, label, group, false))) &&
           nd_add_row(r, &shape, has_keys);
}

/* A scalar beside the data describes it, and holds for every case of its object. */
static bool keep_scalars(nd_reader *r, const nd_item *member, nd_token object)
{
    nd_item item;
    for (nd_span rest = member->inside; nd_next_item(&rest, &item);)
        if (item.numbers && item.key && !keep_scalars(r, &item, object))
            return false;
    return member->inside.begin ||
           (nd_push(r, &r->scalars, *member->key) && nd_push(r, &r->scalars, *member->token) &&
            nd_push(r, &r->scalars, object));
}

/* A record like the rows, or a list with an unfamiliar name, could be one more of them. */
static bool set_aside(nd_reader *r, const nd_item *member, const nd_item *group)
{
    nd_note_skipped(r, member->token->line);
    const bool could_be_row =
        member->inside.begin && (nd_find_mark(member->inside, ":=")
                                     ? content_of(r, member) == RECORD
                                     : !nd_names(nd_name_of(r, member->key), ND_NAMES_PARAMETER));
    return could_be_row ? nd_suspect(r, member->inside)
                        : keep_scalars(r, member, nd_text_between(group->token, group->inside.end));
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

typedef struct {
    size_t lists, scalars; /* with numbers; the scalars have names */
    size_t most;           /* numbers in a list that is not one of parameters */
    bool has_named_list;
    nd_item columns, index; /* pandas's "split" has the names and the index apart from the rows */
} members;

static members survey_members(place *at, const nd_item *group)
{
    members seen = {0};
    nd_item item;
    at->is_binary32 |= nd_says(group->call, "float32array float32");
    for (nd_span rest = group->inside; group->token->mark && nd_next_item(&rest, &item);) {
        seen.lists += holds_data(&item);
        seen.scalars += is_named(&item) && !item.inside.begin && item.numbers;
        seen.has_named_list |= holds_data(&item) && is_named(&item);
        if (holds_data(&item) && !(is_named(&item) && content_of(at->r, &item) == PARAMETERS))
            seen.most = ND_MAX(seen.most, item.numbers);
        seen.columns = item.inside.begin && nd_says(item.key, "columns") ? item : seen.columns;
        seen.index = item.inside.begin && nd_says(item.key, "index") ? item : seen.index;
        at->is_frame |=
            item.inside.begin && nd_says(item.key, "x xs k sum outcome outcomes support");
        at->is_binary32 |= group->token->mark == '(' && nd_says(item.key, "dtype") &&
                           nd_says(item.token, "float32 torch.float32");
    }
    return seen;
}

static bool read_group(place at, nd_item group);

/* In a call such as array([...], dtype=float32), the one list takes the call's place. Elsewhere an
 * item without a name is a row, even if it has lost its numbers. */
static bool read_member(place at, nd_item item, const nd_item *group, const members *seen)
{
    nd_reader *r = at.r;
    const bool is_argument = group->token->mark == '(';
    const bool is_first = item.token == group->inside.begin;
    if (seen->columns.key && nd_says(item.key, "data") &&
        !add_names(at, at.labels ? item.token : NULL, &seen->columns, at.labels ? HAS_LABEL : 0))
        return false;
    if (is_named(&item) && (!holds_data(&item) || (at.labels && item.token == seen->index.token)))
        return item.inside.begin || !item.numbers || set_aside(r, &item, group);
    const content own = is_named(&item) && seen->most ? content_of(r, &item) : DATA;
    const bool could_be_column = item.numbers == seen->most &&
                                 (own != PARAMETERS || item.inside.begin->kind != ND_TOKEN_TEXT);
    if (own != DATA && !could_be_column)
        return set_aside(r, &item, group);
    if (!item.numbers && is_first && item.inside.begin && !nd_find_mark(item.inside, ":="))
        return add_names(at, NULL, &item, 0);
    if (!item.numbers && (is_argument || (is_first && !item.token->mark)))
        return true;
    if (item.inside.begin == item.inside.end)
        return refuse_unlike(r, &item);
    if (is_argument && !item.key)
        item.key = seen->lists == 1 ? group->key : seen->has_named_list ? group->call : NULL;
    return read_group(at, item);
}

/* A group of scalars is a record even if some parameters stand among them. */
static bool read_group(place at, nd_item group)
{
    members seen = survey_members(&at, &group);
    nd_item item;
    if (!seen.lists || (!seen.most && seen.scalars > 1))
        return read_innermost(at, group);
    const bool is_wrapper = seen.lists == 1 && group.token->mark == '(';
    const bool is_split = seen.columns.key && seen.index.key;
    at.labels = is_split ? &seen.index.inside : at.labels;
    at.is_inner |= !is_wrapper;
    for (nd_span rest = group.inside; nd_next_item(&rest, &item);)
        if (!read_member(at, item, &group, &seen))
            return false;
    at.r->next.break_line = is_wrapper ? at.r->next.break_line : group.inside.end->line;
    return !is_split || !nd_next_item(&seen.index.inside, &item) || refuse_unlike(at.r, &item);
}

static bool is_wording(nd_span tokens)
{
    const nd_shape shape = nd_shape_of(tokens, 1);
    return shape.words && !shape.inexact;
}

/* Beside a line's longest list, one number or words in brackets describe it: "strides=[1]". */
bool nd_read_brackets(nd_reader *r)
{
    const nd_span line = nd_span_of(&r->tokens);
    size_t most = 0;
    nd_item item;
    for (nd_span rest = line; nd_next_item(&rest, &item);)
        most = ND_MAX(most, item.numbers);
    for (nd_span rest = line; r->status == NDICE_OK && nd_next_item(&rest, &item);) {
        const bool is_remark =
            item.numbers < most && most > 2 && (item.numbers == 1 || is_wording(item.inside));
        if (nd_is_bare(item.token, line))
            return nd_refuse(r, item.token->line,
                             "a number stands outside the brackets; print one list or table");
        if (holds_data(&item) && !is_remark)
            (void)read_group((place){.r = r}, item);
        else if (item.numbers)
            nd_note_skipped(r, item.token->line);
    }
    return r->status == NDICE_OK;
}
