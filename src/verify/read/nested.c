/* Data in brackets: a list, a map from outcomes, rows, records, or columns, under any wrapping. */
#include "verify/read/reader.h"

static bool is_group(const nd_item *item)
{
    return nd_is_among(item->token->mark, "[{(");
}

static bool is_named(const nd_item *item)
{
    return item->key && item->key->kind == ND_TOKEN_TEXT;
}

/* A group of numbers, other than what NumPy, R and pandas say about an array. */
static bool holds_data(const nd_item *item)
{
    return is_group(item) && item->numbers &&
           !nd_says(item->key, "shape dim .dim row.names columns schema");
}

static bool is_record(const nd_item *item)
{
    for (const nd_item *member = item->first; member; member = member->next)
        if (!is_named(member) || holds_data(member))
            return false;
    return is_group(item);
}

/* The array inside array([...], dtype=float32). */
static const nd_item *unwrap(const nd_item *item)
{
    while (item->token->mark == '(' && item->first && !item->first->key && is_group(item->first) &&
           item->first->numbers > 0) {
        for (const nd_item *other = item->first->next; other; other = other->next)
            if (!is_named(other) || holds_data(other))
                return item;
        item = item->first;
    }
    return item;
}

static const nd_item *member_named(const nd_item *group, const char *choices)
{
    const nd_item *member = group->first;
    while (member && !nd_says(member->key, choices))
        member = member->next;
    return member;
}

static bool refuse_irregular(nd_reader *r, const nd_item *item)
{
    if (!is_group(item) && item->token->kind != ND_TOKEN_NUMBER)
        return nd_refuse_token(r, item->token);
    return nd_refuse(r, item->token->line,
                     "an item here is unlike the others; print one list, map or table");
}

/* Starts a table of at most `count` columns beside its index. */
static bool begin_table(nd_reader *r, const nd_item *at, size_t count, bool is_indexed)
{
    if (!nd_admit_columns(r, at->token->line, count))
        return false;
    r->grid.width = r->grid.is_indexed = is_indexed;
    r->grid.names = (const char **)nd_reader_allocate(r, count + 1, sizeof *r->grid.names);
    return r->grid.names != NULL;
}

static bool add_column(nd_reader *r, const nd_token *name)
{
    const size_t column = r->grid.width++;
    return !name || name->is_stored || (r->grid.names[column] = nd_name_of(r, name));
}

static bool add_cell(nd_reader *r, const nd_token *cell)
{
    return nd_push(r, &r->grid.cells, cell);
}

static bool add_leaf(nd_reader *r, const nd_item *item)
{
    return item->token->mark ? refuse_irregular(r, item) : add_cell(r, item->token);
}

/* A list, a map from outcomes to values, or a matrix such as [2 0.25; 3 0.5]. */
static bool read_flat(nd_reader *r, const nd_item *group)
{
    const bool is_keyed = group->first && group->first->key;
    for (const nd_item *item = group->first; item; item = item->next) {
        if ((item->key != NULL) != is_keyed)
            return refuse_irregular(r, item);
        const bool ends_row =
            !item->next || (!item->token->is_stored && item->token[1].mark == ';');
        if ((is_keyed && !add_cell(r, item->key)) || !add_leaf(r, item) ||
            (ends_row && !nd_end_row(r)))
            return false;
    }
    r->grid.is_keyed = is_keyed;
    r->grid.width = is_keyed ? 2 : 1;
    return is_keyed || r->grid.rows < 2 || nd_lay_out(r, true);
}

/* Members go in the model's order. One that the model lacks may be a remark, but not a number. */
static bool add_record(nd_reader *r, const nd_item *record, const nd_item *model)
{
    const size_t start = r->grid.cells.count;
    if (!is_record(record))
        return refuse_irregular(r, record);
    for (size_t i = 0; i < model->length; i++)
        if (!add_cell(r, &(nd_token){.line = record->token->line}))
            return false;
    for (const nd_item *member = record->first; member; member = member->next) {
        nd_token *cell = r->grid.cells.at + start;
        const nd_item *wanted = model->first;
        for (; wanted && !nd_same_text(wanted->key, member->key); wanted = wanted->next)
            cell++;
        if (wanted ? cell->kind != ND_TOKEN_EMPTY
                   : nd_has_digits(member->token) && !member->token->is_quoted)
            return nd_refuse(r, member->token->line, "each record must have %s exactly once",
                             nd_quote(member->key->text, member->key->length).text);
        if (wanted && !is_group(member))
            *cell = *member->token;
    }
    return true;
}

/* By the keys of a record, or by the items of a list. */
static bool name_columns(nd_reader *r, const nd_item *model, bool is_indexed)
{
    bool is_named = begin_table(r, model, model->length, is_indexed);
    for (const nd_item *member = model->first; member && is_named; member = member->next)
        is_named = add_column(r, member->key ? member->key : member->token);
    return is_named;
}

static bool add_items(nd_reader *r, const nd_item *row)
{
    for (const nd_item *item = row->first; item; item = item->next)
        if ((item->key && !is_named(item) && !add_cell(r, item->key)) || !add_leaf(r, item))
            return false;
    return row->first || refuse_irregular(r, row);
}

/* Records like the model or, without one, lists. An index is in their keys, or in the labels. */
static bool read_rows(nd_reader *r, const nd_item *row, const nd_item *model, const nd_item *label)
{
    for (; row; row = row->next, label = label ? label->next : NULL) {
        const bool has_key = label || row->key;
        const nd_token *key = label ? label->token : row->key;
        if (has_key != r->grid.is_indexed || (has_key && key->mark))
            return refuse_irregular(r, row);
        if ((has_key && !add_cell(r, key)) ||
            !(model ? add_record(r, row, model) : add_items(r, unwrap(row))) || !nd_end_row(r))
            return false;
        if (r->grid.names && r->grid.cells.count != r->grid.rows * r->grid.width)
            return refuse_irregular(r, row);
    }
    return true;
}

/* Each child is a row. A first list may be a header. */
static bool read_children(nd_reader *r, const nd_item *group)
{
    const nd_item *row = group->first, *model = unwrap(row);
    const bool is_indexed = r->grid.is_indexed = row->key != NULL;
    if (is_record(model) && model->length)
        return name_columns(r, model, is_indexed) && read_rows(r, row, model, NULL);
    const bool has_header = !is_indexed && !model->numbers && model->length && row->next &&
                            row->next->length == model->length;
    return (!has_header || name_columns(r, model, false)) &&
           read_rows(r, has_header ? row->next : row, NULL, NULL) && nd_lay_out(r, false);
}

static bool add_across(nd_reader *r, const nd_item **cursors, size_t count)
{
    const nd_item *lead = cursors[0];
    if (lead->key && !add_cell(r, lead->key))
        return false;
    for (size_t i = 0; i < count; cursors[i] = cursors[i]->next, i++) {
        const nd_token *key = cursors[i]->key;
        if ((key != NULL) != r->grid.is_indexed ||
            (key && lead->key && !nd_same_text(key, lead->key)))
            return refuse_irregular(r, cursors[i]);
        if (!add_leaf(r, cursors[i]))
            return false;
    }
    return true;
}

static bool is_column(const nd_item *item)
{
    return holds_data(item) && !is_record(item);
}

/* "dice": [6, 6] describes the data. A list that could be values or outcomes does not. */
static bool is_parameter_list(nd_reader *r, const nd_item *member)
{
    const char *name = is_named(member) ? nd_name_of(r, member->key) : NULL;
    for (const nd_item *item = unwrap(member)->first; item && !nd_names_parameter(name);
         item = item->next)
        if (item->numbers && (item->key || (!nd_is_integer(item->token) && !item->token->is_null)))
            return false;
    return name && !nd_has_known_name(&name, 1);
}

/* Members of one length are columns. */
static bool read_columns(nd_reader *r, const nd_item *group, const nd_item *longest)
{
    const nd_item **cursors =
        (const nd_item **)nd_reader_allocate(r, group->length, sizeof(void *));
    if (!cursors || !begin_table(r, group, group->length, longest->first->key != NULL))
        return false;
    size_t count = 0;
    for (const nd_item *member = group->first; member; member = member->next) {
        if (!is_column(member))
            continue;
        if (unwrap(member)->length == longest->length) {
            cursors[count++] = unwrap(member)->first;
            if (!add_column(r, member->key))
                return false;
        } else if (!is_parameter_list(r, member)) {
            return nd_refuse(r, member->token->line,
                             "the lists differ in length; print one table, or choose with --table");
        }
    }
    while (cursors[0])
        if (!add_across(r, cursors, count))
            return false;
    return true;
}

/* A scalar beside the data describes it, and in a fixture it holds for every case. The key and the
 * value wait among the asides. */
static bool pass_scalars(nd_reader *r, const nd_item *member)
{
    if (!member->numbers || is_column(member) || (is_group(member) && !holds_data(member)))
        return true;
    if (!is_named(member) || (is_group(member) && member_named(member, "p pmf prob probability") &&
                              member_named(member, "x k sum outcome")))
        return refuse_irregular(r, member);
    for (const nd_item *inner = member->first; inner; inner = inner->next)
        if (!pass_scalars(r, inner))
            return false;
    nd_note_skipped(r, member->token->line);
    return !r->wants_rows || is_group(member) ||
           (nd_push(r, &r->asides, member->key) && nd_push(r, &r->asides, member->token));
}

/* The item that a list or a record would have in a column. A short list lacks the index. */
static const nd_item *item_in_column(const nd_grid *g, const nd_item *row, size_t column)
{
    const char *name = nd_column_name(g, column);
    const nd_token key = {.text = name, .length = name ? (uint32_t)strlen(name) : 0};
    size_t place = g->is_indexed && row->length < g->width;
    const nd_item *item = row->first;
    while (item && !(item->key ? name && nd_same_text(item->key, &key) : place++ == column))
        item = item->next;
    return item;
}

/* A list or a record beside the table could be one more of its rows, so it waits among the asides
 * as one. */
static bool set_aside(nd_reader *r, const nd_item *member)
{
    nd_note_skipped(r, member->token->line);
    if (r->wants_rows || (is_named(member) && nd_names_parameter(nd_name_of(r, member->key))))
        return r->status == NDICE_OK;
    const nd_item *row = unwrap(member);
    for (size_t column = 0; column < ND_MIN(r->grid.width, (size_t)ND_MAX_COLUMNS); column++) {
        const nd_item *item = item_in_column(&r->grid, row, column);
        nd_token cell = item ? *item->token : (nd_token){0};
        cell.line = member->token->line;
        cell.starts_line = cell.starts_row = column == 0;
        if (!nd_push(r, &r->asides, &cell))
            return false;
    }
    return true;
}

static bool read_group(nd_reader *r, const nd_item *group);

/* The one table that the group's longest member is. */
static bool read_longest(nd_reader *r, const nd_item *group, const nd_item *longest)
{
    if (!read_group(r, longest))
        return false;
    /* "percent": {"3": 0.46, ...} */
    if (!r->grid.is_keyed || r->grid.names || !is_named(longest))
        return true;
    const bool is_begun = begin_table(r, group, 2, false);
    r->grid.width = 1;
    return is_begun && add_column(r, longest->key);
}

/* A group of named members, or a call's arguments. */
static bool read_members(nd_reader *r, const nd_item *group)
{
    const nd_item *columns = member_named(group, "columns"), *data = member_named(group, "data");
    const nd_item *longest = NULL, *index = member_named(group, "index");
    size_t count = 0;
    for (const nd_item *member = group->first; member; member = member->next) {
        if (!pass_scalars(r, member))
            return false;
        count += is_column(member);
        if (is_column(member) && (!longest || member->numbers > longest->numbers))
            longest = member;
    }
    /* pandas's "split": the names are in "columns", and the index is apart from the "data". */
    if (columns && data && columns->length && data->length && count <= 1U + (index != NULL))
        return index && index->length != data->length
                   ? refuse_irregular(r, index)
                   : name_columns(r, columns, index != NULL) &&
                         read_rows(r, data->first, NULL, index ? index->first : NULL);
    if (!longest)
        return nd_refuse(r, group->token->line, "no list or table is here; key values by outcome");
    const nd_item *first = unwrap(longest)->first;
    for (const nd_item *other = group->first; other && is_group(first); other = other->next)
        if (other != longest && is_column(other) && !is_parameter_list(r, other))
            return nd_refuse(r, other->token->line,
                             "more than one table is here; choose one with --table");
    const bool has_columns = !is_group(first) && (count > 1 || (is_named(longest) && !first->key));
    if (has_columns ? !read_columns(r, group, unwrap(longest)) : !read_longest(r, group, longest))
        return false;
    for (const nd_item *other = group->first; other; other = other->next)
        if (other != longest && holds_data(other) &&
            !(has_columns && is_column(other) &&
              unwrap(other)->length == unwrap(longest)->length) &&
            !set_aside(r, other))
            return false;
    return true;
}

static bool read_group(nd_reader *r, const nd_item *group)
{
    size_t groups = 0, named = 0, records = 0;
    for (const nd_item *child = group->first; child; child = child->next) {
        groups += is_group(child);
        named += is_named(child);
        records += is_record(child) && child->numbers;
    }
    if (is_record(group))
        return name_columns(r, group, false) && add_record(r, group, group);
    if (!groups)
        return read_flat(r, group);
    const nd_item *only = group->length == 1 && !group->first->key ? group->first : NULL;
    if (only && !is_record(only) &&
        (only->length != 2 || group->token->mark == '(' || is_group(only->first)))
        return read_group(r, only);
    return (named && records < group->length) || groups < group->length ? read_members(r, group)
                                                                        : read_children(r, group);
}

/* Whether the item is a whole number above the last, which it then becomes. */
static bool ascends(const nd_item *item, int64_t *last)
{
    const int64_t before = *last;
    return item && nd_whole_value(item->token, last) && *last > before;
}

/* Lists of one length are one table if the outcomes run along one of them, or down them all. */
static bool is_one_table(const nd_item *parent)
{
    const nd_item *model = NULL;
    size_t lists = 0;
    bool has_outcomes = false;
    for (const nd_item *child = parent->first; child; child = child->next) {
        if (!is_column(child))
            continue;
        const nd_item *item = unwrap(child)->first;
        for (int64_t last = INT64_MIN; ascends(item, &last);)
            item = item->next;
        has_outcomes |= !item && unwrap(child)->length > 1;
        model = model ? model : unwrap(child);
        if (unwrap(child)->length != model->length)
            return false;
        lists++;
    }
    for (size_t place = 0; lists > 1 && !parent->first->key && place < 4 && !has_outcomes;
         place++) {
        const nd_item *row = parent->first;
        row = row->numbers ? row : row->next;
        for (int64_t last = INT64_MIN;
             row && ascends(item_in_column(&(nd_grid){0}, unwrap(row), place), &last);)
            row = row->next;
        has_outcomes = !row;
    }
    return lists > 1 && has_outcomes;
}

/* A child is a table of its own unless it is a row, or a column beside the outcomes. */
static bool is_table(const nd_item *child)
{
    const nd_item *first = is_column(child) ? unwrap(child)->first : NULL;
    int64_t outcome = 0;
    return first && (first->key || is_group(first) || unwrap(child)->length > 2 || child->key ||
                     (nd_has_digits(first->token) && !nd_whole_value(first->token, &outcome)));
}

bool nd_read_nested(nd_reader *r, const nd_item *root)
{
    size_t tables = 1;
    for (const nd_item *parent = root; r->table && tables == 1;) {
        const nd_item *only = NULL;
        tables = 0;
        if (is_one_table(parent) ||
            member_named(parent, "x xs k sum outcome outcomes support index"))
            break;
        for (const nd_item *child = parent->first; child; child = child->next) {
            only = is_table(child) ? child : only;
            if (only == child && ++tables == r->table && (tables > 1 || child->next))
                root = child;
        }
        parent = only ? only : parent;
    }
    return !root->numbers || !nd_reaches_table(r, ND_MAX(tables, 1)) ||
           (read_group(r, root) && nd_settle_commas(r));
}
