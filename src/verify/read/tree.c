/* Finds the brackets that hold a file's data, and parses them, whatever the language. */
#include "verify/read/reader.h"

enum {
    MAX_NESTING = 64
};

static const nd_token LIST = {.kind = ND_TOKEN_MARK, .mark = '[', .line = 1};

typedef struct {
    nd_reader *r;
    const nd_token *at, *end;
    size_t range_cells; /* bounds what ranges such as 3:18 may expand to */
} parser;

static bool opens(const nd_token *t)
{
    return t->mark == '[' || t->mark == '{' || t->mark == '(';
}

static nd_item *append(parser *p, nd_item *group, nd_item *last)
{
    nd_item *child = nd_reader_allocate(p->r, 1, sizeof *child);
    *(last ? &last->next : &group->first) = child;
    group->length++;
    return child;
}

static bool at_key(const parser *p)
{
    return p->end - p->at > 2 && !p->at->mark && (p->at[1].mark == ':' || p->at[1].mark == '=');
}

/* R's sum = 3:18. No useful range is longer than the file's other columns. */
static bool parse_range(parser *p, nd_item *item)
{
    int64_t first = 0, last = 0;
    if (!nd_whole_value(p->at, &first) || !nd_whole_value(p->at + 2, &last) ||
        first < -(1LL << 53) || last > 1LL << 53 || last < first ||
        nd_distance(first, last) + p->range_cells > p->r->tokens.count)
        return nd_refuse_token(p->r, p->at + 1);
    p->range_cells += nd_distance(first, last) / 2;
    nd_item *child = NULL;
    for (int64_t value = first; value <= last; value++) {
        nd_token *t = nd_reader_allocate(p->r, 1, sizeof *t);
        if (!t || !(child = append(p, item, child)))
            return false;
        *t = (nd_token){.kind = ND_TOKEN_NUMBER, .form = ND_VALUE_BINARY, .is_stored = true};
        t->binary = (double)value;
        t->line = p->at->line;
        *child = (nd_item){.token = t, .numbers = 1};
    }
    item->token = &LIST;
    item->numbers = item->length;
    p->at += 3;
    return true;
}

static bool parse_value(parser *p, nd_item *item, size_t depth);

static bool parse_group(parser *p, nd_item *group, size_t depth, bool is_binary32)
{
    const nd_token *open = p->at++;
    if (depth >= MAX_NESTING)
        return nd_refuse_past_limit(p->r, open->line, "the depth of brackets", MAX_NESTING);
    *group = (nd_item){.key = group->key, .token = open};
    nd_item *child = NULL;
    while (p->at < p->end && !nd_is_among(p->at->mark, "]})")) {
        if (p->at->mark == ',' && p->at[-1].mark == ',')
            return nd_refuse_token(p->r, &(nd_token){.line = p->at->line});
        if (p->at->kind == ND_TOKEN_COMMENT || nd_is_among(p->at->mark, ",;\t")) {
            p->at++;
            continue;
        }
        if (!(child = append(p, group, child)))
            return false;
        if (at_key(p)) {
            child->key = p->at;
            for (p->at += 2; p->at + 1 < p->end && p->at->mark == '\t';)
                p->at++;
            is_binary32 |= open->mark == '(' && nd_says(child->key, "dtype") &&
                           nd_says(p->at, "float32 torch.float32");
        }
        if (!parse_value(p, child, depth + 1))
            return false;
        group->numbers += child->numbers;
    }
    if (p->at == p->end || p->at->mark != open->mark + (open->mark == '(' ? 1 : 2))
        return nd_refuse(p->r, open->line, "this '%c' is never closed; is the file cut short?",
                         open->mark);
    for (const nd_token *t = open; is_binary32 && t < p->at; t++)
        p->r->tokens.at[t - p->r->tokens.at].is_binary32 = true;
    p->at++;
    return true;
}

/* The name of a type or a call, as in array([...]) and Map(16) {...}, is a wrapper. */
static bool parse_value(parser *p, nd_item *item, size_t depth)
{
    if (!p->at->is_quoted &&
        (p->at->kind == ND_TOKEN_ELLIPSIS || p->at->kind == ND_TOKEN_MALFORMED))
        return nd_refuse_token(p->r, p->at);
    if (item->key && p->at->kind == ND_TOKEN_NUMBER && at_key(p))
        return parse_range(p, item);
    const bool is_call = p->at->kind == ND_TOKEN_TEXT && p->at + 1 < p->end && opens(p->at + 1);
    const bool is_binary32 = is_call && !p->at->is_quoted && nd_says(p->at, "float32array float32");
    p->at += is_call;
    if (!opens(p->at)) {
        item->token = p->at++;
        item->numbers = item->token->kind == ND_TOKEN_NUMBER;
        return true;
    }
    if (!parse_group(p, item, depth, is_binary32))
        return false;
    const bool is_size =
        is_call && item->length == 1 && !item->first->first && p->at < p->end && opens(p->at);
    return !is_size || parse_group(p, item, depth, is_binary32);
}

/* An outermost group, with the call, the size and the name that stand before it. */
typedef struct {
    nd_span tokens;
    const nd_token *name;
    size_t numbers;
    bool is_prose; /* "(3 dice)" */
} outer_group;

static bool next_group(nd_span *rest, outer_group *out)
{
    const nd_token *t = rest->begin, *floor = rest->begin;
    while (t < rest->end && !opens(t))
        t++;
    if (t == rest->end)
        return false;
    const bool is_call = t > floor && !t->starts_line && t[-1].kind == ND_TOKEN_TEXT &&
                         (!nd_gap_after(t - 1) || t->mark != '(');
    const nd_token *start = t - is_call;
    *out = (outer_group){.tokens = {start, t}};
    if (start - floor > 1 && nd_is_among(start[-1].mark, ":=") && start[-2].kind == ND_TOKEN_TEXT)
        out->name = start - 2;
    if (is_call && rest->end - t > 3 && t->mark == '(' && t[2].mark == ')' && opens(t + 3))
        t += 3;
    for (t++; t < rest->end && t->is_nested; t++) {
        out->numbers += nd_is_numeric(t);
        out->is_prose |= t->kind == ND_TOKEN_TEXT && !t->is_quoted && nd_is_numeric(t - 1);
    }
    rest->begin = out->tokens.end = t;
    return true;
}

static bool skip_captions(nd_reader *r, nd_span text)
{
    for (nd_span line; nd_next_line(&text, &line);) {
        const nd_token *first = line.begin;
        while (first + 1 < line.end && (first->mark || first->kind == ND_TOKEN_POSITION))
            first++;
        /* "3 dice" is a title, but a line of numbers is not. */
        if (first->kind == ND_TOKEN_ELLIPSIS && first + 1 == line.end)
            return nd_refuse_token(r, first);
        if (nd_has_digits(first) && (!nd_is_integer(first) || !nd_count_kind(line, ND_TOKEN_TEXT)))
            return nd_refuse(r, first->line,
                             "these numbers could be data, but are outside the brackets; print "
                             "one list or table, or start the line with #");
        if (!nd_skip_caption(r, line))
            return false;
    }
    return true;
}

/* The data are nested if groups hold most numbers and no line has numbers beside its group, or if
 * one group holds most, or is the only list beside a short title. */
bool nd_is_nested(nd_span all)
{
    size_t most = 0, outside = 0, inside = 0, lists = 0, rows = 0, beside = 0;
    char bracket = 0;
    outer_group group;
    for (nd_span rest = all; next_group(&rest, &group);) {
        inside += group.numbers;
        lists += group.numbers > 1 && !group.is_prose;
        if (group.numbers > most) {
            most = group.numbers;
            bracket = group.tokens.end[-1].mark;
        }
    }
    for (nd_span rest = all, line; nd_next_line(&rest, &line);) {
        size_t own = 0, nested = 0;
        for (const nd_token *t = line.begin; t < line.end; t++)
            *(t->is_nested ? &nested : &own) += nd_is_numeric(t);
        outside += own;
        rows += own && nd_has_digits(line.begin);
        beside += own && nested;
    }
    return 2 * most > inside + outside || (inside > outside && !beside && most > 1) ||
           (lists == 1 && !rows && inside + outside - most <= 6 && bracket != ')' && beside < 2);
}

/* Several groups make one list: JSON Lines, a tuple a line, or "x = [...]" above "p = [...]". */
bool nd_parse_brackets(nd_reader *r, const nd_item **root)
{
    const nd_span all = nd_span_of(&r->tokens);
    size_t most = 0;
    outer_group group;
    for (nd_span rest = all; next_group(&rest, &group);)
        most = ND_MAX(most, group.numbers);
    parser p = {.r = r, .at = all.begin};
    nd_item *list = nd_reader_allocate(r, 1, sizeof *list), *last = NULL;
    for (nd_span rest = all; list && next_group(&rest, &group);) {
        const nd_token *start = group.tokens.begin;
        const bool is_tail = !start->mark && rest.begin < all.end && !rest.begin->starts_line &&
                             nd_is_among(rest.begin->mark, ":=");
        while (rest.begin < all.end && rest.begin->kind == ND_TOKEN_COMMENT)
            rest.begin++;
        /* A call such as Binomial(10, 0.3), unless it is the first of several. */
        const bool is_title = !last && !start->mark && start[1].mark == '(' &&
                              rest.begin < all.end && !nd_same_text(start, rest.begin) &&
                              !nd_find_mark((nd_span){start + 2, group.tokens.end}, "[{(");
        const bool is_data =
            (group.numbers == most && !(is_title && nd_is_among(rest.begin->mark, "[{"))) ||
            (group.numbers && !group.is_prose && !is_title && start->starts_line) ||
            (group.numbers > 1 && !group.is_prose && 2 * group.numbers > most &&
             group.tokens.end[-1].mark != ')');
        if (!is_data || (is_tail && group.numbers < most))
            continue;
        if (!skip_captions(r, (nd_span){p.at, start}) || !(last = append(&p, list, last)))
            return false;
        p.at = start;
        p.end = group.tokens.end;
        if (!parse_value(&p, last, 0))
            return false;
        last->key = group.name;
        list->numbers += last->numbers;
    }
    if (!list || !last)
        return list != NULL;
    list->token = last->token;
    /* "pmf:" names nothing if it is the only name. */
    if (!list->first->next || !list->first->next->key)
        list->first->key = NULL;
    *root = list->length == 1 ? last : list;
    return skip_captions(r, (nd_span){p.at, all.end});
}
