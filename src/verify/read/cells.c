/* From a line of tokens to its cells, by the delimiter that suits it, and to its shape. */
#include "verify/read/reader.h"

bool nd_next_row(nd_span *rest, nd_span *row)
{
    *row = (nd_span){rest->begin, rest->begin};
    while (row->end < rest->end && (row->end == row->begin || !row->end->is_first))
        row->end++;
    rest->begin = row->end;
    return row->begin < row->end;
}

size_t nd_count_kind(nd_span tokens, nd_token_kind kind)
{
    size_t count = 0;
    for (const nd_token *t = tokens.begin; t < tokens.end; t++)
        count += t->kind == kind;
    return count;
}

const nd_token *nd_find_mark(nd_span tokens, const char *marks)
{
    for (const nd_token *t = tokens.begin; t < tokens.end; t++)
        if (nd_is_among(t->mark, marks))
            return t;
    return NULL;
}

nd_span nd_after_words(nd_span cells)
{
    const nd_token *start = cells.end;
    while (start > cells.begin && start[-1].kind != ND_TOKEN_TEXT &&
           start[-1].is_nested == cells.end[-1].is_nested)
        start--;
    return (nd_span){start, cells.end};
}

nd_token nd_text_between(const nd_token *first, const nd_token *last)
{
    return (nd_token){.kind = ND_TOKEN_TEXT,
                      .text = first->text,
                      .length = (uint32_t)(last->text + last->length - first->text),
                      .line = first->line};
}

size_t nd_indent_of(const nd_token *t)
{
    size_t characters = 0;
    for (const char *at = t->text; at[-1] != '\n'; at--)
        characters += !nd_utf8_is_continuation(at[-1]);
    return characters;
}

/* A line goes on while a bracket is open, and from the name of R's vector to its end. Only a
 * comment that fills the line is kept. */
bool nd_next_line(nd_reader *r, nd_tokeniser *s)
{
    r->tokens.count = 0;
    nd_token t;
    for (nd_tokeniser ahead = *s; nd_next_token(&ahead, &t) && !(t.is_first && r->tokens.count);
         *s = ahead)
        if ((t.kind != ND_TOKEN_COMMENT || !r->tokens.count) && !nd_push(r, &r->tokens, t))
            return false;
    return r->tokens.count > 0;
}

/* Makes a cell of the number at t, with what the marks just before it and after it say. */
static const nd_token *take_number(const nd_token *t, nd_span line, const nd_token **parted,
                                   nd_token *cell)
{
    const nd_token *last = nd_join_commas(t, line.end, parted, cell);
    unsigned relation = 0;
    for (const nd_token *before = t; before > line.begin && before[-1].mark; before--) {
        const char mark = before[-1].mark;
        relation |= mark == '<' ? ND_SIGN_LESS : mark == '>' ? ND_SIGN_GREATER : 0U;
        relation |= nd_is_among(mark, "<>") && before->mark == '=' ? ND_SIGN_OR_EQUAL : 0U;
    }
    cell->relation = relation & 7;
    cell->is_range = nd_is_integer(cell) &&
                     (relation || (last + 1 < line.end && nd_is_among(last[1].mark, "+-") &&
                                   !nd_gap_after(last)));
    if (t > line.begin && t[-1].mark == '#' && (t - 1 == line.begin || nd_is_numeric(t - 2)) &&
        !nd_gap_after(t - 1))
        *cell = nd_text_between(t - 1, last);
    return last;
}

/* A field is a number if it holds one, and otherwise only marks that are no sign. All else is text.
 */
static nd_token cell_of(nd_span field, size_t line)
{
    if (field.begin == field.end || (field.begin + 1 == field.end && !field.begin->length))
        return (nd_token){.line = line};
    if (field.begin + 1 == field.end && !field.begin->mark)
        return *field.begin;
    nd_token cell = {0};
    const nd_token *parted = field.begin;
    for (const nd_token *t = field.begin; t < field.end; t++) {
        if (t->mark ? t->mark == '-' && !cell.is_range : cell.line || !nd_is_numeric(t))
            return nd_text_between(field.begin, field.end - 1);
        t = t->mark ? t : take_number(t, field, &parted, &cell);
    }
    cell.is_beyond |= cell.relation == ND_SIGN_GREATER;
    cell.relation = cell.is_beyond ? 0 : cell.relation;
    return cell.line ? cell : nd_text_between(field.begin, field.end - 1);
}

/* Whether a field is no cell, but a sign that its line has another delimiter: "3 0" of "3 0,25",
 * or "pmf: 0.25" of "pmf: 0.25, 0.5". */
static bool spoils_split(nd_span field, nd_span line)
{
    const nd_token *last = field.end - 1;
    if (last->kind != ND_TOKEN_NUMBER)
        return false;
    if (!nd_count_kind(field, ND_TOKEN_TEXT))
        return nd_count_kind(field, ND_TOKEN_NUMBER) > 1 &&
               (nd_gap_after(last - 1) || nd_shape_of(field, 1).inexact);
    const bool precedes_outcome = line.end - field.end > 1 && nd_is_integer(field.end + 1);
    return field.begin == line.begin &&
           (nd_is_among(last[-1].mark, ":=") || (!nd_is_integer(last) && !precedes_outcome));
}

typedef struct {
    size_t cells; /* that are due, or 0 */
    bool hides_numbers, is_spoilt;
    bool has_padding; /* two tabs in a row */
} split;

/* A line between bars has a border, unless its empty end fields make up the cells that are due. */
static bool has_border(nd_span line, size_t due)
{
    if (line.begin->mark != '|')
        return false;
    size_t fields = 1;
    for (const nd_token *t = line.begin; t < line.end; t++)
        fields += t->mark == '|';
    return (line.end[-1].mark == '|' && fields != due) || line.begin->text[1] == ' ';
}

static bool split_fields(nd_reader *r, nd_span line, char delimiter, split *seen)
{
    if (delimiter == '|' && has_border(line, seen->cells)) {
        line.begin++;
        line.end -= line.begin < line.end && line.end[-1].mark == '|';
    }
    for (nd_span field = {line.begin, line.begin};; field.begin = ++field.end) {
        while (field.end < line.end && field.end->mark != delimiter)
            field.end++;
        const nd_token cell = cell_of(field, r->tokens.at->line);
        if (cell.kind == ND_TOKEN_TEXT && nd_count_kind(field, ND_TOKEN_NUMBER)) {
            seen->hides_numbers = true;
            seen->is_spoilt |= spoils_split(field, line);
        }
        seen->has_padding |= delimiter == '\t' && field.begin == field.end &&
                             field.begin > line.begin && field.end + 1 < line.end &&
                             !field.end[1].mark;
        if (!nd_push(r, &r->scratch, cell))
            return false;
        if (field.end == line.end)
            return true;
    }
}

/* An asterisk of "**4**" or "4*", or one that flags a row: "* 4: 0.25". */
static bool is_emphasis(const nd_token *t, nd_span line)
{
    for (ptrdiff_t away = 1; away <= 2; away++)
        if ((line.end - t > away && nd_is_integer(t + away) && t[away].text - t->text == away) ||
            (t - line.begin >= away && nd_is_integer(t - away) && nd_gap_after(t - away) == 0 &&
             t->text - t[1 - away].text == away - 1))
            return true;
    return t == line.begin && line.end - t > 2 && nd_is_integer(t + 1) && !nd_is_integer(t + 2);
}

/* Each number is a cell, and so are all the words between two numbers. Asterisks count as words,
 * since they may stand for a value. */
static bool split_words(nd_reader *r, nd_span line)
{
    nd_tokens *cells = &r->scratch;
    const nd_token *parted = line.begin;
    bool in_text = false;
    for (const nd_token *t = line.begin; t < line.end; t++) {
        const bool is_dash = nd_is_among(t->mark, "-?") && t->text[-1] <= ' ' && t->text[1] <= ' ';
        const bool closes_word = in_text && nd_is_among(t->mark, "])") && !nd_gap_after(t - 1);
        nd_token cell = (t->mark == '*' && !is_emphasis(t, line)) || is_dash || closes_word
                            ? nd_text_between(t, t)
                            : *t;
        if (nd_is_numeric(t))
            t = take_number(t, line, &parted, &cell);
        if (cell.mark)
            continue;
        const bool is_word = cell.kind == ND_TOKEN_TEXT && !cell.is_quoted;
        if (is_word && in_text)
            cells->at[cells->count - 1] = nd_text_between(cells->at + cells->count - 1, t);
        else if (!nd_push(r, cells, cell))
            return false;
        in_text = is_word;
    }
    return true;
}

bool nd_split_line(nd_reader *r, char delimiter)
{
    const nd_span line = nd_span_of(&r->tokens);
    r->scratch.count = 0;
    return delimiter ? split_fields(r, line, delimiter, &(split){0}) : split_words(r, line);
}

/* A delimiter suits a line if it gives as many cells as the line before has, or leaves no number
 * in a cell of text, or gives a row with no field that spoils it. Otherwise spaces part it. */
bool nd_split_like(nd_reader *r, const nd_shape *before, nd_shape *out)
{
    const nd_span line = nd_span_of(&r->tokens);
    const char choices[] = {before->delimiter, '|', ';', '\t', r->joins_commas ? 0 : ',', 0};
    for (size_t i = 0; i < sizeof choices; i++) {
        const char delimiter = choices[i];
        split seen = {.cells = i == 0 ? before->cells : 0};
        r->scratch.count = 0;
        if (i + 1 < sizeof choices && (!delimiter || !nd_find_mark(line, (char[]){delimiter, 0})))
            continue;
        if (delimiter ? !split_fields(r, line, delimiter, &seen) : !split_words(r, line))
            return false;
        *out = nd_shape_of(nd_span_of(&r->scratch), 1);
        out->delimiter = delimiter;
        if (delimiter == ',' && nd_find_decimal_comma(line) == line.begin && out->cells == 2 &&
            out->words)
            continue; /* "1,000 rolls" */
        if (i == 0 ? out->numbers && out->cells == before->cells
                   : !seen.has_padding &&
                         (!seen.hides_numbers ||
                          (!seen.is_spoilt && out->numbers && out->numbers + out->cells > 3)))
            break;
    }
    if (r->scratch.count)
        nd_study_line(line, nd_span_of(&r->scratch), out);
    return true;
}

/* A line of dots, "... 2 more items", "6 rows omitted", or R's "[ reached getOption(...". */
bool nd_check_not_elided(nd_reader *r, nd_span line)
{
    const bool is_dots = r->block_count && nd_count_kind(line, ND_TOKEN_ELLIPSIS) &&
                         !nd_count_kind(line, ND_TOKEN_TEXT) &&
                         !nd_count_kind(line, ND_TOKEN_NUMBER);
    for (const nd_token *t = line.begin; t < line.end; t++)
        if ((is_dots && t->kind == ND_TOKEN_ELLIPSIS) ||
            (t + 2 < line.end &&
             (t->mark == '[' ? nd_says(t + 1, "reached")
                             : nd_is_integer(t) && *t->text != '0' && nd_says(t + 1, "more rows") &&
                                   nd_says(t + 2, "item items row rows element elements omitted"))))
            return nd_refuse_token(r, &(nd_token){.kind = ND_TOKEN_ELLIPSIS, .line = t->line});
    return true;
}
