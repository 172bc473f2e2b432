/* The items between brackets, whatever the language. */
#include "verify/read/reader.h"

static bool opens(const nd_token *t)
{
    return t->mark == '[' || t->mark == '{' || t->mark == '(';
}

/* Moves past the group that opens the rest. Returns what is inside it. */
static nd_span pass_group(nd_span *rest)
{
    const nd_token *open = rest->begin++;
    for (size_t depth = 1; depth && rest->begin < rest->end; rest->begin++)
        depth = depth + opens(rest->begin) - nd_is_among(rest->begin->mark, "]})");
    return (nd_span){open + 1, ND_MAX(rest->begin - 1, open + 1)};
}

static bool at_key(nd_span rest)
{
    return nd_span_length(rest) > 2 && !rest.begin->mark && nd_is_among(rest.begin[1].mark, ":=");
}

/* The name of a type or a call, as in array([...]) and Map(16) {...}, is a wrapper. */
bool nd_next_item(nd_span *rest, nd_item *out)
{
    while (rest->begin < rest->end && nd_is_among(rest->begin->mark, ",;\t"))
        rest->begin++;
    *out = (nd_item){.key = at_key(*rest) ? rest->begin : NULL};
    if (rest->begin == rest->end)
        return false;
    for (rest->begin += out->key ? 2 : 0; rest->begin + 1 < rest->end && rest->begin->mark == '\t';)
        rest->begin++;
    const nd_token *t = rest->begin;
    if (t->kind == ND_TOKEN_TEXT && !t->is_quoted && t + 1 < rest->end && opens(t + 1))
        out->call = rest->begin++;
    if (out->call && rest->end - t > 4 && t[1].mark == '(' && t[3].mark == ')' && opens(t + 4))
        rest->begin += 3;
    out->token = t = rest->begin;
    if (opens(t))
        out->inside = pass_group(rest);
    else if (out->key && nd_is_integer(t) && at_key(*rest) && nd_is_integer(t + 2))
        out->inside = (nd_span){t, rest->begin += 3};
    else
        rest->begin++;
    for (; t < rest->begin; t++)
        out->numbers += nd_is_numeric(t) && (t + 1 == rest->begin || !nd_is_among(t[1].mark, ":="));
    return true;
}

/* A number that no word explains, as one does in "n = 3" and "3 dice". */
bool nd_is_bare(const nd_token *t, nd_span line)
{
    return nd_is_numeric(t) &&
           (t == line.begin || (t[-1].kind != ND_TOKEN_TEXT && !nd_is_among(t[-1].mark, ":="))) &&
           (t + 1 == line.end || (t[1].kind != ND_TOKEN_TEXT && !nd_is_among(t[1].mark, ":=")));
}

/* No number stands outside brackets, or few stand beside a list. "P(3, 6, 7) = 0.5" is a row, and
 * so is "3, 0.5, (1, 1, 1)". */
bool nd_is_nested(nd_span line)
{
    size_t most = 0, outside = 0, bare = 0;
    bool is_key = false;
    for (nd_span rest = line; rest.begin < rest.end;) {
        const nd_token *first = rest.begin;
        if (!opens(first)) {
            bare += nd_is_bare(first, line);
            outside += nd_is_numeric(rest.begin++);
            continue;
        }
        (void)pass_group(&rest);
        const size_t numbers = nd_count_kind((nd_span){first, rest.begin}, ND_TOKEN_NUMBER);
        if (numbers > most)
            is_key = rest.begin < rest.end && nd_is_among(rest.begin->mark, ":=");
        most = ND_MAX(most, numbers);
    }
    return outside ? most > ND_MAX(outside, 2) && !is_key && bare < 2 : most > !opens(line.begin);
}

bool nd_check_brackets(nd_reader *r, nd_span line)
{
    const nd_token *open[ND_MAX_NESTING], *comma = nd_find_decimal_comma(line);
    size_t depth = 0;
    if (comma && nd_says(comma, "0"))
        return nd_refuse_token(
            r, &(nd_token){.kind = ND_TOKEN_TEXT, .line = comma->line, .has_commas = true});
    for (const nd_token *t = line.begin; t < line.end; t++) {
        if (!nd_check_limit(r, t->line, "the depth of brackets", depth + opens(t), ND_MAX_NESTING))
            return false;
        if (opens(t))
            open[depth++] = t;
        else if (depth && t->mark == open[depth - 1]->mark + (open[depth - 1]->mark == '(' ? 1 : 2))
            depth--;
        else if (depth && t->mark == ',' && t[-1].mark == ',')
            return nd_refuse_token(r, &(nd_token){.line = t->line});
        else if (depth && t->kind == ND_TOKEN_ELLIPSIS && !t->is_quoted)
            return nd_refuse_token(r, t);
    }
    return !depth ||
           nd_refuse(r, open[depth - 1]->line, "this '%c' is never closed; is the file cut short?",
                     open[depth - 1]->mark);
}

/* R's sum = 3:18, onto the scratch. No useful range is longer than the line's other columns. */
bool nd_expand_range(nd_reader *r, nd_span range)
{
    int64_t first = 0, last = 0;
    if (!nd_whole_value(range.begin, &first) || !nd_whole_value(range.begin + 2, &last) ||
        first < -(1LL << 53) || last > 1LL << 53 || last < first ||
        nd_distance(first, last) > r->tokens.count)
        return nd_refuse_token(r, range.begin + 1);
    nd_token cell = {.line = range.begin->line,
                     .kind = ND_TOKEN_NUMBER,
                     .form = ND_VALUE_BINARY,
                     .is_stored = true};
    for (; first <= last && r->status == NDICE_OK; first++) {
        cell.binary = (double)first;
        (void)nd_push(r, &r->scratch, cell);
    }
    return r->status == NDICE_OK;
}
