/* Finds the brackets that hold a file's data, and parses them. */
#include "tree.h"

#include <string.h>

/* To the end of the file if the bracket is never closed. */
static span group_at(const token *open, const token *end)
{
    size_t depth = 0;
    for (const token *t = open; t < end; t++) {
        if (t->comment)
            continue;
        depth += opens(t);
        if (closes(t) && --depth == 0)
            return (span){open, t + 1};
    }
    return (span){open, end};
}

/* The data are nested if one group holds most numbers, or is the only list beside a short title. */
bool find_nest(const reader *r, span *nest)
{
    const token *end = r->tokens + r->token_count;
    size_t total = 0, most = 0, lists = 0, rows = 0;
    for (const token *t = r->tokens; t < end; t++) {
        if (t->comment)
            continue;
        total += t->kind == TOKEN_NUMBER;
        rows += t->kind == TOKEN_NUMBER && (t == r->tokens || t[-1].line != t->line);
        if (!opens(t))
            continue;
        span group = group_at(t, end);
        size_t numbers = count_kind(group, TOKEN_NUMBER);
        total += numbers;
        lists += numbers > 1;
        if (numbers > most) {
            most = numbers;
            *nest = group;
        }
        t = group.end - 1;
    }
    return 2 * most > total ||
           (lists == 1 && !rows && total - most <= 6 && nest->begin->mark != '(');
}

typedef struct {
    reader *r;
    const token *at, *end;
} parser;

static bool parse_value(parser *p, node *n, size_t depth);

static node *append(parser *p, node *group, node *last)
{
    node *child = reader_allocate(p->r, sizeof *child);
    *(last ? &last->next : &group->first) = child;
    group->length++;
    return child;
}

static bool at_key(const parser *p)
{
    return p->end - p->at > 2 && !p->at->mark && (p->at[1].mark == ':' || p->at[1].mark == '=');
}

/* R's sum = 3:18. No useful range is longer than the file's other columns. */
static bool parse_range(parser *p, node *n)
{
    static const token open = {.kind = TOKEN_MARK, .mark = '('};
    int64_t first = 0, last = 0, steps = 0;
    if (!whole_value(p->at, &first) || !whole_value(p->at + 2, &last) || first < -(1LL << 53) ||
        last > 1LL << 53 || last < first || __builtin_sub_overflow(last, first, &steps) ||
        (uint64_t)steps + p->r->range_cells > p->r->token_count)
        return refuse_token(p->r, p->at + 1);
    p->r->range_cells += (size_t)steps / 2;
    node *child = NULL;
    for (int64_t value = first; value <= last; value++) {
        token *t = reader_allocate(p->r, sizeof *t);
        if (!t || !(child = append(p, n, child)))
            return false;
        *t = (token){.kind = TOKEN_NUMBER,
                     .form = VALUE_BINARY,
                     .binary = (double)value,
                     .line = p->at->line};
        *child = (node){.token = t, .numbers = 1};
    }
    n->token = &open;
    n->numbers = n->length;
    p->at += 3;
    return true;
}

static bool parse_group(parser *p, node *n, size_t depth)
{
    const token *open = p->at++;
    if (depth >= MAX_NESTING)
        return refuse_past_limit(p->r, open->line, "the depth of brackets", MAX_NESTING);
    *n = (node){.key = n->key, .token = open, .next = n->next};
    node *child = NULL;
    while (p->at < p->end && (p->at->comment || !closes(p->at))) {
        if (p->at->mark == ',' && p->at[-1].mark == ',')
            return refuse_token(p->r, &(token){.line = p->at->line});
        if (p->at->comment || (p->at->mark && strchr(",;\t", p->at->mark))) {
            p->at++;
            continue;
        }
        if (!(child = append(p, n, child)))
            return false;
        if (at_key(p)) {
            child->key = p->at;
            for (p->at += 2; p->at + 1 < p->end && p->at->mark == '\t';)
                p->at++;
        }
        if (!parse_value(p, child, depth + 1))
            return false;
        n->numbers += child->numbers;
    }
    if (p->at == p->end || p->at->mark != open->mark + (open->mark == '(' ? 1 : 2))
        return refuse(p->r, open->line, "this '%c' is never closed; is the file cut short?",
                      open->mark);
    p->at++;
    return true;
}

/* The name of a type or a call, as in array([...]) and Map(16) {...}, is passed over. */
static bool parse_value(parser *p, node *n, size_t depth)
{
    if (p->at->kind == TOKEN_ELLIPSIS || p->at->kind == TOKEN_MALFORMED)
        return refuse_token(p->r, p->at);
    if (n->key && p->at->kind == TOKEN_NUMBER && at_key(p))
        return parse_range(p, n);
    bool call = p->at->kind == TOKEN_WORD && p->at + 1 < p->end && opens(p->at + 1);
    p->at += call;
    if (!opens(p->at)) {
        n->token = p->at++;
        n->numbers = n->token->kind == TOKEN_NUMBER;
        return true;
    }
    if (!parse_group(p, n, depth))
        return false;
    bool sized = call && n->length == 1 && !is_group(n->first) && p->at < p->end && opens(p->at);
    return !sized || parse_group(p, n, depth);
}

node *parse_tree(reader *r, span nest)
{
    parser p = {r, nest.begin, nest.end};
    node *root = reader_allocate(r, sizeof *root);
    return root && parse_group(&p, root, 0) ? root : NULL;
}
