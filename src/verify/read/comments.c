/* Comments that are not comments: a header such as "# x p", and a row with the label "#1". */
#include "verify/read/reader.h"

/* Into the scratch: the comment's marker, and then the tokens of what it says. */
bool nd_tokenise_comment(nd_reader *r, const nd_token *comment)
{
    const char *end = comment->text + (comment->text[1] == '*' ? 1 : comment->length);
    nd_token t = *comment;
    t.kind = ND_TOKEN_MARK;
    t.mark = '#';
    t.length = (uint32_t)strspn(comment->text, "#!%/");
    nd_tokeniser s = {.at = t.text + t.length, .line = t.line, .at_line_start = true};
    r->scratch.count = 0;
    while (nd_push(r, &r->scratch, &t)) {
        if (s.at + strspn(s.at, " ") >= end || !nd_next_token(&s, &t) || s.at > end)
            return true;
        t.starts_line = false;
    }
    return false;
}

bool nd_refuse_commented_row(nd_reader *r, size_t line)
{
    return nd_refuse(r, line, "this could be a comment or a row; delete it, or quote its label");
}

/* Up to 63. */
static size_t count_separators(nd_span line)
{
    size_t count = 0;
    for (const nd_token *t = line.begin; t < line.end; t++)
        count += nd_is_among(t->mark, ",;|\t:=");
    return ND_MIN(count, 63);
}

/* Two numbers with only marks between. */
static bool has_pair(nd_span line)
{
    bool after_number = false;
    for (const nd_token *t = line.begin; t < line.end; t++) {
        const bool is_number = nd_is_numeric(t) && !t->is_nested;
        if (is_number && after_number)
            return true;
        after_number = t->mark ? after_number : is_number;
    }
    return false;
}

static bool is_numbered(const nd_token *t)
{
    return t->kind == ND_TOKEN_COMMENT && nd_is_digit(t->text[1]);
}

typedef struct {
    size_t rows;           /* lines outside comments that have two numbers side by side */
    uint64_t separators;   /* bit k: one of those starts with a label, and has k separators */
    size_t first_labelled; /* the line of the first such, or 0 */
    size_t digits;         /* the numbers in the last such */
    size_t numbered;       /* comments that start as "#1" does, and go on with two numbers */
} survey;

/* The scratch holds a comment: its marker, a label attached to that, and two numbers. */
static bool holds_labelled_pair(const nd_reader *r)
{
    const nd_span inside = nd_span_of(&r->scratch);
    return r->scratch.count > 3 && nd_gap_after(inside.begin) == 0 &&
           has_pair((nd_span){inside.begin + 2, inside.end});
}

static bool survey_lines(nd_reader *r, survey *seen)
{
    for (nd_span rest = nd_span_of(&r->tokens), line; nd_next_line(&rest, &line);) {
        const nd_token *t = line.begin;
        if (is_numbered(t) && !nd_tokenise_comment(r, t))
            return false;
        seen->numbered += is_numbered(t) && holds_labelled_pair(r);
        if (!has_pair(line))
            continue;
        seen->rows++;
        if (t->kind != ND_TOKEN_POSITION &&
            (!nd_has_digits(t) || t[1].kind == ND_TOKEN_TEXT || nd_is_among(t[1].mark, "+-"))) {
            seen->first_labelled = seen->first_labelled ? seen->first_labelled : t->line;
            seen->separators |= (uint64_t)1 << count_separators(line);
            seen->digits = nd_count_digits(line);
        }
    }
    return true;
}

/* The scratch holds the comment. Beside one row such as "#1 2 0.5", even "#2 3" is another. */
static bool is_like_a_row(const nd_reader *r, const nd_token *comment, const survey *seen)
{
    const nd_span inside = nd_span_of(&r->scratch);
    const size_t separators = count_separators(inside);
    const bool fits = seen->separators >> separators & 1;
    if (nd_count_digits(inside) < 2)
        return false;
    if (is_numbered(comment) && seen->numbered)
        return fits || seen->numbered > seen->rows || (r->table && seen->numbered > 1);
    return fits && seen->rows > 1 && nd_count_digits(inside) + 1 >= seen->digits &&
           (holds_labelled_pair(r) ||
            (separators > 1 && nd_find_mark(inside, ",;|\t") &&
             (nd_gap_after(inside.begin) == 0 || nd_count_kind(inside, ND_TOKEN_TEXT))));
}

/* A header comes next, and no row has come before. */
static bool is_above_header(nd_span rest, const survey *seen)
{
    nd_span line;
    return nd_next_line(&rest, &line) && line.begin->kind != ND_TOKEN_COMMENT &&
           !nd_count_digits(line) &&
           (!seen->first_labelled || line.begin->line < seen->first_labelled);
}

/* Among rows that start with a label, "#1,12,0.9" is one more, and so it is where no other data
 * are. Its tokens take the comment's place. */
bool nd_open_labelled_rows(nd_reader *r)
{
    const nd_span all = nd_span_of(&r->tokens);
    survey seen = {0};
    if (r->skips_comments || !nd_count_kind(all, ND_TOKEN_COMMENT) || !survey_lines(r, &seen))
        return r->status == NDICE_OK;
    const nd_token *copied = all.begin;
    nd_tokens opened = {0};
    for (const nd_token *t = all.begin; t < all.end; t++) {
        if (t->kind != ND_TOKEN_COMMENT || !t->starts_line || t->is_nested)
            continue;
        if (!nd_tokenise_comment(r, t))
            break;
        if (!is_like_a_row(r, t, &seen) ||
            (!opened.count && is_above_header((nd_span){t + 1, all.end}, &seen)))
            continue;
        nd_token *marker = r->scratch.at, *label = marker + (nd_gap_after(marker) == 0);
        if (nd_is_among(*t->text, "#/") &&
            (label == marker || (!is_numbered(t) && !count_separators(nd_span_of(&r->scratch))))) {
            nd_refuse_commented_row(r, t->line);
            break;
        }
        label -= label->mark && label > marker;
        *label = nd_text_between(marker, label);
        label->starts_line = label->starts_row = true;
        if (!nd_push_all(r, &opened, (nd_span){copied, t}) ||
            !nd_push_all(r, &opened, (nd_span){label, marker + r->scratch.count}))
            break;
        copied = t + 1;
    }
    r->has_doubts |= opened.count > 0 || r->status != NDICE_OK;
    if (opened.count && r->status == NDICE_OK &&
        nd_push_all(r, &opened, (nd_span){copied, all.end})) {
        nd_tokens_release(r, &r->tokens);
        r->tokens = opened;
    } else {
        nd_tokens_release(r, &opened);
    }
    return r->status == NDICE_OK;
}
