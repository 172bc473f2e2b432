/* One line of tokens: its fields, their names, and whether it may be passed over. */
#include "reader.h"

#include <string.h>

span line_at(const reader *r, const token *first)
{
    span line = {first, first};
    while (line.end < r->tokens + r->token_count && line.end->line == first->line)
        line.end++;
    return line;
}

size_t count_kind(span s, token_kind kind)
{
    size_t count = 0;
    for (const token *t = s.begin; t < s.end; t++)
        count += t->kind == kind;
    return count;
}

/* 0 if spaces alone separate the fields. A mark that only ends the line is no delimiter. */
char delimiter_of(span line)
{
    for (const char *mark = "|;\t,"; *mark; mark++)
        for (const token *t = line.begin; t + 1 < line.end; t++)
            if (t->mark == *mark)
                return *mark;
    return 0;
}

/* Takes the next field from the rest of a line. Without a delimiter, marks belong to no field. */
static bool next_field(span *rest, char delimiter, span *field)
{
    while (!delimiter && rest->begin < rest->end && rest->begin->mark)
        rest->begin++;
    if (rest->begin == rest->end)
        return false;
    *field = (span){rest->begin, rest->begin + !delimiter};
    while (delimiter && field->end < rest->end && field->end->mark != delimiter)
        field->end++;
    rest->begin = field->end + (delimiter && field->end < rest->end);
    return true;
}

static span without_border(span line)
{
    line.begin += line.begin < line.end && line.begin->mark == '|';
    return line;
}

/* A field of numbers gives a cell for each. Any other gives one cell, of text or empty. */
static bool add_field(reader *r, span field, uint32_t line)
{
    size_t before = r->grid.count;
    for (const token *t = field.begin; t < field.end; t++)
        if (t->kind == TOKEN_WORD)
            return *t->text ? grid_add(r, t) : grid_add(r, &(token){.line = line});
    for (const token *t = field.begin; t < field.end; t++)
        if (!t->mark && !grid_add(r, t))
            return false;
    return r->grid.count > before || grid_add(r, &(token){.line = line});
}

/* Adds the line to the grid as a row, without the empty cells at its end. */
bool add_fields(reader *r, span line, char delimiter)
{
    grid *g = &r->grid;
    size_t start = g->count;
    span rest = without_border(line), field;
    while (next_field(&rest, delimiter, &field))
        if (!add_field(r, field, line.begin->line))
            return false;
    while (g->count > start + 1 && g->cells[g->count - 1].kind == TOKEN_EMPTY)
        g->count--;
    return grid_end_row(r);
}

static const char *join(reader *r, span field)
{
    size_t size = 1;
    for (const token *t = field.begin; t < field.end; t++)
        size += 1 + (t->text ? strlen(t->text) : 0);
    char *name = reader_allocate(r, size);
    char *to = name;
    for (const token *t = field.begin; name && t < field.end; t++) {
        if (t->text && t > field.begin && t[-1].text)
            *to++ = ' ';
        if (t->text)
            to = stpcpy(to, t->text);
        else if (t->mark > ' ')
            *to++ = t->mark;
    }
    return name;
}

/* Between spaces, "P(X=k)" and "chance (%)" are each one name, and so is a lone "%". */
static bool next_name(span *rest, span *name)
{
    while (rest->begin < rest->end && rest->begin->mark && rest->begin->mark != '%')
        rest->begin++;
    if (rest->begin == rest->end)
        return false;
    *name = (span){rest->begin, rest->begin + 1};
    if (name->end < rest->end && opens(name->end))
        while (name->end < rest->end && !closes(name->end++))
            ;
    rest->begin = name->end;
    return true;
}

bool name_fields(reader *r, span line, char delimiter, const char ***names, size_t *count)
{
    *count = 0;
    *names = reader_allocate(r, (span_length(line) + 1) * sizeof **names);
    if (!*names)
        return false;
    span rest = without_border(line), field;
    while (delimiter ? next_field(&rest, delimiter, &field) : next_name(&rest, &field))
        if (!((*names)[(*count)++] = join(r, field)))
            return false;
    while (*count && !*(*names)[*count - 1])
        --*count;
    return true;
}

/* "3 dice" is a title, but "3, 0.5 or so" and "0.5 oops" are damaged rows. */
static bool starts_like_data(span line)
{
    const token *first = line.begin;
    while (first < line.end && first->mark)
        first++;
    if (first == line.end || first->kind == TOKEN_WORD)
        return false;
    if (first->kind != TOKEN_NUMBER || (first->form != VALUE_INTEGER && first->text))
        return true;
    const token *next = first + 1;
    next += next < line.end && (next->mark == '-' || next->mark == 'x');
    return next == line.end || next->kind != TOKEN_WORD;
}

static bool holds_a_list(span line)
{
    size_t run = 0, inexact = 0;
    for (const token *t = line.begin; t < line.end; t++) {
        if (t->kind == TOKEN_WORD)
            run = inexact = 0;
        run += t->kind == TOKEN_NUMBER;
        inexact += t->kind == TOKEN_NUMBER && t->form != VALUE_INTEGER;
        if (inexact > 2 || run > 8)
            return true;
    }
    return false;
}

/* Passes over a title or a footer, unless its numbers could be data. */
bool skip_caption(reader *r, span line)
{
    if (line.begin == line.end || line.begin->comment)
        return true;
    bool total = is_one_of(line.begin->kind == TOKEN_WORD ? line.begin->text : NULL, "total sum");
    if (starts_like_data(line) || (!total && holds_a_list(line))) {
        for (const token *t = line.begin; t < line.end; t++)
            if (t->kind == TOKEN_MALFORMED || t->kind == TOKEN_ELLIPSIS)
                return refuse_token(r, t);
        return refuse(r, line.begin->line,
                      "these numbers could be data, but do not fit the rest; print one list or "
                      "table, or start the line with #");
    }
    if (count_kind(line, TOKEN_NUMBER))
        note_skipped(r, line.begin->line);
    return true;
}
