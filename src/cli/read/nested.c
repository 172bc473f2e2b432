/* Data in brackets: a list, a map from outcomes, rows, records, or columns, under any wrapping. */
#include "tree.h"

#include <string.h>
#include <strings.h>

static const char *name_of(const node *n)
{
    return n->key && n->key->kind == TOKEN_WORD ? n->key->text : NULL;
}

static bool has_number_key(const node *n)
{
    return n->key && n->key->kind == TOKEN_NUMBER;
}

/* A group of numbers, other than what NumPy and R say about an array. */
static bool holds_data(const node *n)
{
    return is_group(n) && n->numbers &&
           !is_one_of(name_of(n), "shape dim .dim row.names columns schema");
}

static bool is_record(const node *n)
{
    if (!is_group(n))
        return false;
    for (const node *member = n->first; member; member = member->next)
        if (!name_of(member) || holds_data(member))
            return false;
    return true;
}

/* The array inside array([...], dtype=float32). */
static const node *unwrap(const node *n)
{
    while (is_group(n) && n->token->mark == '(' && n->first && !n->first->key &&
           is_group(n->first) && (!n->first->next || name_of(n->first->next)) &&
           n->first->numbers > 0 && n->first->numbers + 2 >= n->numbers)
        n = n->first;
    return n;
}

static const node *member_named(const node *group, const char *name)
{
    for (const node *member = group->first; member; member = member->next)
        if (name_of(member) && !strcasecmp(name_of(member), name))
            return member;
    return NULL;
}

static bool refuse_irregular(reader *r, const node *n)
{
    if (!is_group(n) && n->token->kind != TOKEN_NUMBER)
        return refuse_token(r, n->token);
    return refuse(r, n->token->line,
                  "an item here is unlike the others; print one list, map or table");
}

static bool allocate_names(reader *r, const node *at, size_t count)
{
    if (count > MAX_NAMED_COLUMNS)
        return refuse_past_limit(r, at->token->line, "the number of columns", MAX_NAMED_COLUMNS);
    r->grid.names = reader_allocate(r, (count + 1) * sizeof *r->grid.names);
    return r->grid.names != NULL;
}

static bool add_leaf(reader *r, const node *n)
{
    if (is_group(n) || n->token->mark)
        return refuse_irregular(r, n);
    return grid_add(r, n->token);
}

/* A list, or a map from outcomes to values. */
static bool read_flat(reader *r, const node *group)
{
    bool keyed = group->first && group->first->key;
    for (const node *item = group->first; item; item = item->next) {
        if ((item->key != NULL) != keyed)
            return refuse_irregular(r, item);
        if ((keyed && !grid_add(r, item->key)) || !add_leaf(r, item))
            return false;
    }
    r->grid.keyed = keyed;
    r->grid.width = keyed ? 2 : 1;
    return true;
}

/* The members of every record go in the order of the first record's. */
static bool add_record(reader *r, const node *record, const node *model)
{
    if (!is_record(record) || record->length != model->length)
        return refuse_irregular(r, record);
    for (const node *wanted = model->first; wanted; wanted = wanted->next) {
        const node *member = member_named(record, name_of(wanted));
        if (!member || member_named(model, name_of(wanted)) != wanted)
            return refuse(r, record->token->line, "a record must have '%.40s' exactly once",
                          name_of(wanted));
        if (!grid_add(r, is_group(member) ? &(token){.line = member->token->line} : member->token))
            return false;
    }
    return true;
}

static bool name_by_record(reader *r, const node *model, bool indexed)
{
    if (!allocate_names(r, model, model->length))
        return false;
    r->grid.indexed = indexed;
    r->grid.width = indexed;
    for (const node *member = model->first; member; member = member->next)
        r->grid.names[r->grid.width++] = name_of(member);
    return true;
}

static bool add_items(reader *r, const node *row)
{
    if (!is_group(row) || !row->first)
        return refuse_irregular(r, row);
    for (const node *item = row->first; item; item = item->next)
        if ((has_number_key(item) && !grid_add(r, item->key)) || !add_leaf(r, item))
            return false;
    return true;
}

/* Each child is a row: a record or a list, perhaps under its index. */
static bool read_children(reader *r, const node *group)
{
    const node *model = unwrap(group->first);
    bool indexed = group->first->key != NULL, records = is_record(model) && model->length;
    if (records && !name_by_record(r, model, indexed))
        return false;
    r->grid.indexed = indexed;
    for (const node *row = group->first; row; row = row->next) {
        if ((row->key != NULL) != indexed)
            return refuse_irregular(r, row);
        if ((indexed && !grid_add(r, row->key)) ||
            !(records ? add_record(r, row, model) : add_items(r, unwrap(row))) || !grid_end_row(r))
            return false;
    }
    return records || lay_out(r, false);
}

static bool same_key(const node *a, const node *b)
{
    if (!a->key || !b->key)
        return a->key == b->key;
    return a->key->text && b->key->text && !strcmp(a->key->text, b->key->text);
}

static bool add_across(reader *r, const node **cursors, size_t count)
{
    const node *lead = cursors[0];
    if (r->grid.indexed != (lead->key != NULL))
        return refuse_irregular(r, lead);
    if (lead->key && !grid_add(r, lead->key))
        return false;
    for (size_t i = 0; i < count; cursors[i] = cursors[i]->next, i++)
        if (same_key(lead, cursors[i]) ? !add_leaf(r, cursors[i])
                                       : !refuse_irregular(r, cursors[i]))
            return false;
    return true;
}

static bool is_column(const node *n)
{
    return holds_data(n) && !is_record(n);
}

/* Members of one length are columns. A shorter one of unknown name, "dice": [6, 6], is not. */
static bool read_columns(reader *r, const node *group, size_t length)
{
    grid *g = &r->grid;
    const node **cursors = reader_allocate(r, group->length * sizeof(const node *));
    if (!cursors || !allocate_names(r, group, group->length))
        return false;
    size_t count = 0;
    for (const node *member = group->first; member; member = member->next) {
        const char *name = name_of(member);
        bool column = is_column(member), full = column && unwrap(member)->length == length;
        if (column && !full && (!name || names_outcomes(name) || names_values(name)))
            return refuse(r, member->token->line, "the lists differ in length; print only one");
        if (!full)
            continue;
        cursors[count] = unwrap(member)->first;
        g->indexed = cursors[0]->key != NULL;
        g->names[g->indexed + count++] = name;
    }
    g->width = g->indexed + count;
    while (cursors[0])
        if (!add_across(r, cursors, count))
            return false;
    return true;
}

/* pandas's "split": the names are in "columns", and the index is apart from the "data". */
static bool read_split(reader *r, const node *columns, const node *index, const node *data)
{
    grid *g = &r->grid;
    if (index && index->length != data->length)
        return refuse_irregular(r, index);
    if (!allocate_names(r, columns, columns->length))
        return false;
    g->width = g->indexed = index != NULL;
    for (const node *name = columns->first; name; name = name->next)
        g->names[g->width++] = name->token->text;
    const node *label = index ? index->first : NULL;
    for (const node *row = data->first; row; row = row->next, label = label ? label->next : NULL) {
        size_t before = g->count;
        if ((label && !add_leaf(r, label)) || !add_items(r, row))
            return false;
        if (g->count - before != g->width)
            return refuse_irregular(r, row);
    }
    return true;
}

static bool read_group(reader *r, const node *group);

/* A group of named members, or a call's arguments. Lone named numbers describe the data. */
static bool read_members(reader *r, const node *group)
{
    const node *columns = member_named(group, "columns"), *data = member_named(group, "data");
    if (columns && data && columns->length && data->length)
        return read_split(r, columns, member_named(group, "index"), data);
    const node *longest = NULL;
    size_t count = 0;
    for (const node *member = group->first; member; member = member->next) {
        if (!is_group(member) && member->numbers && !name_of(member))
            return refuse_irregular(r, member);
        if (member->numbers && !is_column(member) && !is_one_of(name_of(member), "shape"))
            note_skipped(r, member->token->line);
        if (!is_column(member))
            continue;
        count++;
        if (!longest || unwrap(member)->length > unwrap(longest)->length)
            longest = member;
    }
    if (!longest)
        return refuse(r, group->token->line, "no list or table is here; key values by outcome");
    if (count > 1 ||
        (name_of(longest) && !is_group(unwrap(longest)->first) && !unwrap(longest)->first->key))
        return read_columns(r, group, unwrap(longest)->length);
    if (!read_group(r, longest))
        return false;
    /* "percent": {"3": 0.46, ...} */
    if (r->grid.keyed && !r->grid.names) {
        if (!allocate_names(r, group, 2))
            return false;
        r->grid.names[1] = name_of(longest);
    }
    return true;
}

static bool read_group(reader *r, const node *group)
{
    size_t groups = 0, named = 0;
    for (const node *child = group->first; child; child = child->next) {
        groups += is_group(child);
        named += name_of(child) != NULL;
    }
    if (is_record(group))
        return name_by_record(r, group, false) && add_record(r, group, group);
    if (!groups)
        return read_flat(r, group);
    bool wrapper =
        group->length == 1 && !group->first->key && !is_record(group->first) &&
        (group->first->length != 2 || group->token->mark == '(' || is_group(group->first->first));
    if (wrapper)
        return read_group(r, group->first);
    return named || groups < group->length ? read_members(r, group) : read_children(r, group);
}

static bool skip_captions(reader *r, span text)
{
    while (text.begin < text.end) {
        span line = line_at(r, text.begin);
        line.end = line.end < text.end ? line.end : text.end;
        if (!skip_caption(r, line))
            return false;
        text.begin = line.end;
    }
    return true;
}

bool read_nest(reader *r, span nest)
{
    const node *root = parse_tree(r, nest);
    if (!root || !skip_captions(r, (span){r->tokens, nest.begin}) ||
        !skip_captions(r, (span){nest.end, r->tokens + r->token_count}))
        return false;
    return !root->numbers || read_group(r, root);
}
