/* Data laid out in lines. The data are the lines of the commonest pattern: plain numbers, or a
 * template such as "P(X=3) = 0.5". Other lines may come only before and after them. */
#include "reader.h"

#include <stdlib.h>
#include <string.h>

/* Any other pattern is the hash of a template. */
enum {
    NO_NUMBERS,
    PLAIN,
    LABELLED /* "pmf: 0.25 0.5 0.25" */
};

static bool has_mark(span line, const char *marks)
{
    for (const token *t = line.begin; t < line.end; t++)
        if (t->mark && strchr(marks, t->mark))
            return true;
    return false;
}

/* Numbers alone, or delimited fields that start with a number and keep text apart from numbers. */
static bool is_plain(span line)
{
    if (has_mark(line, "<>"))
        return false;
    if (!count_kind(line, TOKEN_WORD))
        return true;
    char delimiter = delimiter_of(line);
    bool word = false, number = false;
    size_t numbers = 0;
    for (const token *t = line.begin; t < line.end; t++) {
        if (delimiter && t->mark == delimiter)
            word = number = false;
        word |= t->kind == TOKEN_WORD && *t->text;
        number |= t->kind == TOKEN_NUMBER;
        numbers += t->kind == TOKEN_NUMBER;
        if (word && (number || !numbers))
            return false;
    }
    return true;
}

/* FNV-1a over the words and the places of the numbers. "1 way" and "3 ways" are alike. */
static uint64_t hash_template(span line)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (const token *t = line.begin; t < line.end; t++) {
        const char *part = t->kind == TOKEN_WORD ? t->text
                           : !t->mark            ? "\n"
                           : t->mark == '<'      ? "<"
                           : t->mark == '>'      ? ">"
                                                 : "";
        for (; *part && !(*part == 's' && !part[1]); part++)
            hash = (hash ^ (unsigned char)*part) * 0x100000001B3;
    }
    return hash | 4;
}

static span after_label(span line)
{
    span rest = {line.end, line.end};
    while (rest.begin > line.begin && rest.begin[-1].kind != TOKEN_WORD)
        rest.begin--;
    for (const token *t = rest.begin; t < rest.end; t++)
        if (t->mark == ':' || t->mark == '=')
            return (span){t + 1, rest.end};
    rest.begin += rest.begin < rest.end && rest.begin->mark && !opens(rest.begin);
    return rest;
}

static uint64_t pattern_of(span line, bool labels)
{
    if (line.begin->comment || !count_kind(line, TOKEN_NUMBER))
        return NO_NUMBERS;
    if (is_plain(line))
        return PLAIN;
    return labels && count_kind(after_label(line), TOKEN_NUMBER) > 2 ? LABELLED
                                                                     : hash_template(line);
}

/* R starts each line with [1], or with the position of the line's first value. */
static bool has_position(span line, int64_t *position)
{
    return span_length(line) > 3 && line.begin->mark == '[' && line.begin[2].mark == ']' &&
           whole_value(line.begin + 1, position);
}

static bool drop_positions(reader *r)
{
    const token *end = r->tokens + r->token_count;
    size_t lines = 0, ones = 0;
    int64_t position = 0, next = 1;
    for (span line = line_at(r, r->tokens); line.begin < end; line = line_at(r, line.end)) {
        if (!has_position(line, &position))
            continue;
        if (position != 1 && (!lines || next == 2))
            return true; /* one value a line: these may be outcomes */
        if (position != 1 && position != next)
            return refuse(r, line.begin->line, "[%lld] should be [%lld]; print the whole vector",
                          (long long)position, (long long)next);
        if (position == 1 && lines > ones)
            return refuse(r, line.begin->line, "a second vector starts; print only one");
        lines++;
        ones += position == 1;
        next = position + (int64_t)span_length(line) - 3;
    }
    size_t kept = 0;
    for (span line = line_at(r, r->tokens); line.begin < end; line = line_at(r, line.end))
        for (const token *t = line.begin + (has_position(line, &position) ? 3 : 0); t < line.end;)
            r->tokens[kept++] = *t++;
    r->token_count = kept;
    return true;
}

static int compare_patterns(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Plain lines win a tie. A template that comes once loses to a labelled list. */
static bool choose_pattern(reader *r, uint64_t *chosen)
{
    const token *end = r->tokens + r->token_count;
    uint64_t *templates = reader_allocate(r, (end[-1].line + 1) * sizeof *templates);
    if (!templates)
        return false;
    size_t count = 0, most = 0;
    bool labelled = false;
    for (span line = line_at(r, r->tokens); line.begin < end; line = line_at(r, line.end)) {
        uint64_t pattern = pattern_of(line, false);
        most += pattern == PLAIN;
        if (pattern > PLAIN) {
            templates[count++] = pattern;
            labelled |= pattern_of(line, true) == LABELLED;
        }
    }
    *chosen = most ? PLAIN : NO_NUMBERS;
    qsort(templates, count, sizeof *templates, compare_patterns);
    for (size_t i = 0, run = 0; i < count; i++) {
        run = i && templates[i] == templates[i - 1] ? run + 1 : 1;
        if (run > most) {
            most = run;
            *chosen = templates[i];
        }
    }
    if (*chosen > PLAIN && most == 1 && labelled)
        *chosen = LABELLED;
    else if (*chosen > PLAIN && most == 1 && count > 1)
        return refuse(r, end[-1].line,
                      "no two lines with numbers are alike; print a list or table");
    return true;
}

/* Asterisks and hashes after an outcome and its value are a bar chart, not an overflow. */
static bool check_row(reader *r, span line, const token **last_bar)
{
    size_t numbers = count_kind(line, TOKEN_NUMBER);
    bool after_outcome = line.begin->kind != TOKEN_NUMBER || line.begin->form == VALUE_INTEGER;
    for (const token *t = line.begin; t < line.end; t++) {
        bool bar = t->mark == '*' || t->mark == '#';
        bool repeat = bar && t > line.begin && t + 1 < line.end && !t[-1].mark && !t[1].mark;
        if (bar)
            *last_bar = t;
        if (t->kind == TOKEN_ELLIPSIS || t->kind == TOKEN_MALFORMED || t->mark == '^' ||
            (bar && (numbers < 2 || !after_outcome || (repeat && numbers > 2))))
            return refuse_token(r, t);
    }
    return true;
}

/* Each number of a template is a column, named by the word before it. */
static bool add_template(reader *r, span line)
{
    grid *g = &r->grid;
    bool first = g->rows == 0;
    if (first && !(g->names = reader_allocate(r, span_length(line) * sizeof *g->names)))
        return false;
    const char *word = NULL;
    for (const token *t = line.begin; t < line.end; t++) {
        if (t->kind == TOKEN_WORD)
            word = t->text;
        if (t->kind != TOKEN_NUMBER)
            continue;
        bool unit = t + 1 < line.end && t[1].kind == TOKEN_WORD &&
                    (names_percent(t[1].text) || is_one_of(t[1].text, "way ways"));
        bool argument = t + 1 < line.end && closes(t + 1) && !g->count;
        if (first)
            g->names[g->count] = unit ? t[1].text : argument ? NULL : word;
        word = NULL;
        if (!grid_add(r, t))
            return false;
    }
    return grid_end_row(r);
}

/* "3: 0.25, 4: 0.5" is two rows. */
static bool is_pairs(span line)
{
    size_t pairs = 0;
    for (const token *t = line.begin + 1; t + 1 < line.end; t++)
        pairs += (t->mark == ':' || t->mark == '=') && t[-1].kind == TOKEN_NUMBER &&
                 t[1].kind == TOKEN_NUMBER;
    return pairs && 2 * pairs == count_kind(line, TOKEN_NUMBER);
}

/* A last column of remarks may be filled in only some rows. */
static span without_remark(span line, char delimiter)
{
    if (!delimiter || line.begin->form != VALUE_INTEGER || count_kind(line, TOKEN_NUMBER) < 2)
        return line;
    while (line.end[-1].kind == TOKEN_WORD || line.end[-1].mark == delimiter)
        line.end--;
    return line;
}

static bool add_plain(reader *r, span line)
{
    char delimiter = delimiter_of(line);
    if (!is_pairs(line))
        return add_fields(r, without_remark(line, delimiter), delimiter);
    r->grid.keyed = true;
    size_t added = 0;
    for (const token *t = line.begin; t < line.end; t++)
        if (t->kind == TOKEN_NUMBER && (!grid_add(r, t) || (++added % 2 == 0 && !grid_end_row(r))))
            return false;
    return true;
}

typedef struct {
    span header;      /* the last line of text before the data */
    span stray;       /* the first line of text since the last row */
    span stars;       /* a line of asterisks, if it was the line before */
    char delimiter;   /* of the first row */
    bool after_row;   /* the line before was a row */
    bool may_wrap;    /* no row has a bracket or a sign, so the rows could be one wrapped list */
    const token *bar; /* of a bar chart, which no list has */
} progress;

static bool pass_line(reader *r, span line, progress *p)
{
    bool text = count_kind(line, TOKEN_WORD) || count_kind(line, TOKEN_NUMBER) ||
                (has_mark(line, "%") && has_mark(line, "#"));
    bool stars = !text && has_mark(line, "*") && !line.begin->comment;
    if (stars && p->after_row)
        return refuse_token(r, &(token){.mark = '*', .kind = TOKEN_MARK, .line = line.begin->line});
    p->stars = stars ? line : (span){0};
    p->after_row = false;
    bool below_header =
        line.begin->comment && !delimiter_of(line) && p->header.begin && !p->header.begin->comment;
    if (text && !r->grid.rows && !below_header)
        p->header = line;
    bool repeats_header = p->header.begin && hash_template(line) == hash_template(p->header);
    if (text && r->grid.rows && !p->stray.begin && !line.begin->comment && !repeats_header)
        p->stray = line;
    return skip_caption(r, line);
}

static bool take_line(reader *r, span line, uint64_t pattern, progress *p)
{
    if (p->stars.begin)
        return check_row(r, p->stars, &p->bar);
    if (p->stray.begin)
        return refuse(r, p->stray.begin->line,
                      "this line interrupts the data; print one list or table, or start the line "
                      "with #");
    if (pattern == LABELLED)
        line = after_label(line);
    if (!r->grid.rows)
        p->delimiter = delimiter_of(line);
    p->after_row = true;
    p->may_wrap &= !has_mark(line, "[]{}()*#/:=+-");
    return check_row(r, line, &p->bar) &&
           (pattern > LABELLED ? add_template(r, line) : add_plain(r, line));
}

bool read_rows(reader *r)
{
    uint64_t pattern = NO_NUMBERS;
    if (!drop_positions(r) || !choose_pattern(r, &pattern))
        return false;
    progress p = {.may_wrap = true};
    const token *end = r->tokens + r->token_count;
    for (span line = line_at(r, r->tokens); line.begin < end; line = line_at(r, line.end)) {
        bool data = pattern != NO_NUMBERS && pattern_of(line, pattern == LABELLED) == pattern;
        if (!(data ? take_line(r, line, pattern, &p) : pass_line(r, line, &p)))
            return false;
    }
    if (pattern == PLAIN && !read_header(r, p.header, p.delimiter))
        return false;
    if (!lay_out(r, p.may_wrap && pattern <= LABELLED))
        return false;
    return !p.bar || r->grid.width > 1 || refuse_token(r, p.bar);
}
