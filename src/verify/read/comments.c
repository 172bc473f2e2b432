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

/* The lines outside comments, and the comments that start as "#1" does. */
typedef struct {
    size_t labelled;           /* lines with a label before two numbers */
    size_t digits, separators; /* of those: the numbers in all, and the separators in the last */
    size_t first_line;
    size_t bare, outside, numbered; /* numbers: on lines with no label, on any, in those comments */
} survey;

static size_t count_separators(nd_span line)
{
    size_t count = 0;
    for (const nd_token *t = line.begin; t < line.end; t++)
        count += nd_is_among(t->mark, ",;|\t");
    return count;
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

static bool survey_lines(nd_reader *r, survey *seen)
{
    for (nd_span rest = nd_span_of(&r->tokens), line; nd_next_line(&rest, &line);) {
        const size_t digits = nd_count_digits(line);
        seen->outside += digits;
        if (is_numbered(line.begin)) {
            if (!nd_tokenise_comment(r, line.begin))
                return false;
            seen->numbered += nd_count_digits(nd_span_of(&r->scratch));
        } else if (!nd_has_digits(line.begin) && line.begin->kind != ND_TOKEN_POSITION &&
                   has_pair(line)) {
            seen->first_line = seen->labelled++ ? seen->first_line : line.begin->line;
            seen->digits += digits;
            seen->separators = count_separators(line);
        } else if (line.begin->kind != ND_TOKEN_TEXT) {
            seen->bare += digits;
        }
    }
    return true;
}

static bool is_like_a_row(nd_span inside, const nd_token *comment, const survey *seen,
                          bool has_sections)
{
    const size_t digits = nd_count_digits(inside), separators = count_separators(inside);
    const bool is_attached = nd_gap_after(inside.begin) == 0;
    const bool is_one_of_many = digits > 1 && is_numbered(comment) && seen->numbered > digits + 2;
    if (is_one_of_many && has_sections)
        return true;
    if (digits < 2 || (seen->labelled && separators != seen->separators))
        return false;
    if (seen->labelled < 2 &&
        (!is_numbered(comment) || seen->bare > 2 ||
         (seen->labelled ? seen->digits > digits : seen->numbered <= seen->outside)))
        return false;
    if (is_one_of_many)
        return true;
    if (separators > 1)
        return is_attached || nd_count_kind(inside, ND_TOKEN_TEXT);
    return is_attached && has_pair(inside) && nd_span_length(inside) > 3 + separators &&
           (!seen->labelled || digits >= seen->digits / seen->labelled);
}

/* A header comes next, and no row has come before. */
static bool is_above_header(nd_span rest, const survey *seen)
{
    nd_span line;
    return nd_next_line(&rest, &line) && line.begin->kind != ND_TOKEN_COMMENT &&
           !nd_count_digits(line) && (!seen->labelled || line.begin->line < seen->first_line);
}

/* Among rows that start with a label, "#1,12,0.9" is one more, and so it is where no other data
 * are. Its tokens take the comment's place. */
bool nd_open_labelled_rows(nd_reader *r)
{
    const nd_span all = nd_span_of(&r->tokens);
    survey seen = {0};
    if (!nd_count_kind(all, ND_TOKEN_COMMENT) || !survey_lines(r, &seen))
        return r->status == NDICE_OK;
    const nd_token *copied = all.begin;
    nd_tokens opened = {0};
    for (const nd_token *t = all.begin; t < all.end; t++) {
        if (t->kind != ND_TOKEN_COMMENT || !t->starts_line || t->is_nested)
            continue;
        if (!nd_tokenise_comment(r, t))
            break;
        if (r->scratch.count < 3 ||
            !is_like_a_row(nd_span_of(&r->scratch), t, &seen, r->table > 0) ||
            (!opened.count && is_above_header((nd_span){t + 1, all.end}, &seen)))
            continue;
        nd_token *marker = r->scratch.at, *label = marker + (nd_gap_after(marker) == 0);
        if (label == marker && nd_is_among(*t->text, "#/")) {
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
    if (opened.count && r->status == NDICE_OK &&
        nd_push_all(r, &opened, (nd_span){copied, all.end})) {
        nd_tokens_release(r, &r->tokens);
        r->tokens = opened;
    } else {
        nd_tokens_release(r, &opened);
    }
    return r->status == NDICE_OK;
}
