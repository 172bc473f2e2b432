/* From a line of tokens to its cells, and the choice of the delimiter that parts them. */
#include "verify/read/reader.h"

enum {
    LINES_SURVEYED = 1000
};

bool nd_next_line(nd_span *rest, nd_span *line)
{
    *line = (nd_span){rest->begin, rest->begin};
    while (line->end < rest->end && (line->end == line->begin || !line->end->starts_line))
        line->end++;
    rest->begin = line->end;
    return line->begin < line->end;
}

bool nd_next_row(nd_span *rest, nd_span *line)
{
    while (nd_next_line(rest, line)) {
        line->end -= line->end[-1].kind == ND_TOKEN_COMMENT;
        if (line->begin->starts_row)
            return true;
    }
    return false;
}

/* The token before may be a string with line breaks. */
bool nd_follows_blank(const nd_token *t)
{
    size_t line = t[-1].line;
    for (size_t i = 0; i < t[-1].length; i++)
        line += t[-1].text[i] == '\n';
    return t->line > line + 1;
}

/* "Binomial(10, 0.3)" */
bool nd_is_call(nd_span line)
{
    const nd_token *t = line.begin;
    while (t < line.end && (t->is_nested || !nd_is_numeric(t)))
        t++;
    return t == line.end && t[-1].mark == ')';
}

size_t nd_count_digits(nd_span tokens)
{
    size_t count = 0;
    for (const nd_token *t = tokens.begin; t < tokens.end; t++)
        count += nd_has_digits(t);
    return count;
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

nd_token nd_text_between(const nd_token *first, const nd_token *last)
{
    return (nd_token){.kind = ND_TOKEN_TEXT,
                      .text = first->text,
                      .length = (uint32_t)(last->text + last->length - first->text),
                      .line = first->line};
}

/* A number may wear brackets, a spreadsheet's = or ', or the > of a remainder. All else is text. */
nd_token nd_cell_of(nd_span field, size_t line)
{
    if (field.begin == field.end || (field.begin + 1 == field.end && !field.begin->length))
        return (nd_token){.line = line};
    if (field.begin + 1 == field.end && !field.begin->mark)
        return *field.begin;
    const bool is_beyond = field.begin->mark == '>';
    const nd_token *number = NULL;
    for (const nd_token *t = field.begin + is_beyond; t < field.end; t++) {
        if (!number && nd_is_numeric(t))
            number = t;
        else if (!nd_is_among(t->mark, "()[]{}:='\"`$~\t\\"))
            return nd_text_between(field.begin, field.end - 1);
    }
    nd_token cell = number ? *number : nd_text_between(field.begin, field.end - 1);
    cell.is_beyond |= is_beyond && number;
    return cell;
}

static bool split_fields(nd_reader *r, nd_span line, char delimiter)
{
    const size_t number = line.begin->line;
    if (delimiter == '|' && line.begin->mark == '|' &&
        (line.end[-1].mark == '|' || line.begin->text[1] == ' ')) {
        line.begin++;
        line.end -= line.begin < line.end && line.end[-1].mark == '|';
    }
    for (nd_span field = {line.begin, line.begin};; field.begin = ++field.end) {
        while (field.end < line.end && field.end->mark != delimiter)
            field.end++;
        const nd_token cell = nd_cell_of(field, number);
        if (!nd_push(r, &r->scratch, &cell))
            return false;
        if (field.end == line.end)
            return true;
    }
}

/* The digits of "7-9", "10+", "tier-2" and "#2", but not of "roll #2". */
static bool is_in_label(const nd_token *t, nd_span line)
{
    const bool is_attached = t > line.begin + 1 && !nd_gap_after(t - 1);
    return nd_is_integer(t) && !t->is_quoted &&
           ((t + 1 < line.end && nd_is_among(t[1].mark, "+-") && !nd_gap_after(t)) ||
            (is_attached && t[-1].mark == '-' && !nd_gap_after(t - 2)) ||
            (is_attached && t[-1].mark == '#' && nd_is_numeric(t - 2)));
}

/* Without a delimiter, each number is a cell, and so are all the words between two numbers. */
static bool split_words(nd_reader *r, nd_span line)
{
    nd_tokens *cells = &r->scratch;
    const bool has_numbers_to_spare = nd_count_kind(line, ND_TOKEN_NUMBER) > 2;
    bool in_text = false;
    unsigned relation = 0;
    for (const nd_token *t = line.begin; t < line.end; t++) {
        if (nd_is_among(t->mark, ",;") && t > line.begin && t[-1].mark == t->mark &&
            t + 1 < line.end && nd_is_numeric(t + 1) && !in_text &&
            !nd_push(r, cells, &(nd_token){.text = t->text, .line = t->line}))
            return false;
        if (t->mark) {
            relation |= t->mark == '<' ? 1U : t->mark == '>' ? 2U : 0U;
            relation |= t->mark == '=' && relation ? 4U : 0U;
            continue;
        }
        nd_token cell = *t;
        cell.relation = relation & 7;
        relation = 0;
        if (has_numbers_to_spare && is_in_label(t, line))
            cell = nd_text_between(t, t);
        const bool is_word = cell.kind == ND_TOKEN_TEXT && !cell.is_quoted;
        if (is_word && in_text)
            cells->at[cells->count - 1] = nd_text_between(cells->at + cells->count - 1, t);
        else if (!nd_push(r, cells, &cell))
            return false;
        in_text = is_word;
    }
    return true;
}

bool nd_split_line(nd_reader *r, nd_span line, char delimiter)
{
    r->scratch.count = 0;
    line.end -= line.begin < line.end && line.end[-1].kind == ND_TOKEN_COMMENT;
    return line.begin == line.end ||
           (delimiter ? split_fields(r, line, delimiter) : split_words(r, line));
}

/* "pmf: 0.25, 0.5" has a value in what would be its first cell. */
static bool starts_with_label(nd_span line, const nd_token *delimiter)
{
    const nd_token *last = delimiter - 1;
    return delimiter - line.begin > 1 && line.begin->kind == ND_TOKEN_TEXT && nd_is_numeric(last) &&
           (!nd_is_integer(last) || nd_is_among(last[-1].mark, ":="));
}

/* The count of the cells that are numbers, or 0 if most lines are not rows with this delimiter. */
static bool weigh_delimiter(nd_reader *r, nd_span rest, char delimiter, size_t *weight)
{
    size_t lines = 0, rows = 0, wordy = 0;
    bool has_header = false, is_labelled = false;
    for (nd_span line; lines < LINES_SURVEYED && nd_next_line(&rest, &line);) {
        const nd_token *mark = nd_find_mark(line, (char[]){delimiter, 0});
        size_t numbers = 0, inexact = 0, cells = 0;
        for (const nd_token *t = line.begin; t < line.end; t++) {
            numbers += nd_has_digits(t);
            inexact += nd_has_digits(t) && !nd_is_integer(t);
        }
        lines += numbers > 0;
        r->scratch.count = 0;
        if (mark && !nd_split_line(r, line, delimiter))
            return false;
        for (size_t i = 0; i < r->scratch.count; i++) {
            const nd_token *cell = r->scratch.at + i;
            cells += nd_is_numeric(cell);
            inexact -= nd_has_digits(cell) && !nd_is_integer(cell);
        }
        has_header |= mark && !cells && !rows && line.begin->kind != ND_TOKEN_NUMBER &&
                      (delimiter != '|' || mark == line.begin);
        if (!numbers || !cells)
            continue;
        is_labelled |= starts_with_label(line, mark);
        wordy += nd_count_kind(line, ND_TOKEN_TEXT) > 0;
        rows += cells > 1 || cells >= numbers || (has_header && !inexact);
        *weight += cells;
    }
    if (2 * rows < lines || (!has_header && (rows == 1 || (is_labelled && wordy <= 2))))
        *weight = 0;
    return true;
}

bool nd_choose_delimiter(nd_reader *r, nd_span lines, char *delimiter)
{
    size_t most = 0;
    *delimiter = 0;
    for (const char *choice = "|;\t,"; *choice; choice++) {
        size_t weight = 0;
        if (!weigh_delimiter(r, lines, *choice, &weight))
            return false;
        if (weight > most)
            *delimiter = *choice;
        most = ND_MAX(most, weight);
    }
    return true;
}
