/* Which lines are rows. A model row is chosen, and a line is passed over as a title or a footer
 * only if it is plainly unlike the model. A doubtful line is a row, so it is read or refused. */
#include "verify/read/reader.h"

#include <stdlib.h>

typedef struct {
    nd_span tokens;
    size_t cells;                  /* up to the last that is not empty */
    size_t width;                  /* with the empty ones */
    size_t numbers, digits, texts; /* `digits` leaves out NaN and its like */
    uint64_t pattern;              /* a hash of the order of numbers and texts */
    nd_token first, last_text;
    bool has_pair;    /* two numbers side by side */
    bool has_inexact; /* a number that is not an integer */
    bool has_series;  /* three ascending whole numbers side by side */
} line_facts;

typedef struct {
    nd_reader *r;
    line_facts model, previous;
    nd_part *parts, next;
    size_t count, capacity;
    bool after_row, after_gap;
    size_t labelled;     /* lines with text, or nothing, before two numbers */
    size_t parted;       /* lines with text between two numbers */
    bool may_wrap;       /* no row has a bracket or a sign, so the rows could be one wrapped list */
    const nd_token *bar; /* of a bar chart, which no list has */
    const nd_token *stars;
} walk;

/* Leaves the line's cells in the scratch. */
static bool examine(nd_reader *r, nd_span line, line_facts *out)
{
    *out = (line_facts){.tokens = line};
    r->scratch.count = 0;
    if (!nd_split_line(r, line, r->delimiter, &r->scratch))
        return false;
    int64_t value = 0, previous = 0;
    size_t run = 0;
    out->width = r->scratch.count;
    for (size_t i = 0; i < r->scratch.count; i++, previous = value) {
        const nd_token *t = r->scratch.at + i;
        if (t->kind == ND_TOKEN_EMPTY)
            continue;
        out->first = out->cells ? out->first : *t;
        out->cells = i + 1;
        out->numbers += nd_is_numeric(t);
        out->digits += nd_has_digits(t);
        out->texts += t->kind == ND_TOKEN_TEXT;
        out->last_text = t->kind == ND_TOKEN_TEXT ? *t : out->last_text;
        out->pattern = out->pattern * 31 + 1 + nd_is_numeric(t);
        out->has_pair |= i > 0 && nd_is_numeric(t) && nd_is_numeric(t - 1) &&
                         (r->delimiter || !t->is_nested || t[-1].is_nested || !t->is_percent);
        out->has_inexact |= nd_has_digits(t) && !nd_is_integer(t);
        run = !nd_whole_value(t, &value) ? 0 : value > previous ? run + 1 : 1;
        out->has_series |= run > 2;
    }
    return true;
}

/* The middle of the run of like lines with the most numbers. Those without text count double. */
static bool choose_model(walk *w)
{
    nd_reader *r = w->r;
    const nd_span all = nd_span_of(&r->tokens);
    line_facts line, before = {0};
    size_t weight = 0, most = 0, length = 0;
    for (nd_span at = nd_line_at(all.begin, all.end); at.begin < all.end && length < 100;
         at = nd_line_at(at.end, all.end)) {
        if (!examine(r, at, &line))
            return false;
        if (!line.digits || nd_is_column_range(at))
            continue;
        w->labelled += line.has_pair && !nd_has_digits(r->scratch.at);
        w->parted += line.digits > 1 && !line.has_pair;
        length = line.pattern == before.pattern ? length + 1 : 1;
        weight = (length > 1 ? weight : 0) + line.digits * (line.texts ? 2 : 5);
        if (weight >= most)
            w->model = length > 2 ? before : line;
        most = ND_MAX(most, weight);
        before = line;
    }
    return true;
}

static bool is_summary(const line_facts *line)
{
    const nd_token *word = line->tokens.begin;
    while (word + 1 < line->tokens.end && word->mark)
        word++;
    return nd_names_summary(word) || nd_says(word, "x k outcome roll");
}

/* The last block of a wrapped frame may have one number beside each label. */
static bool repeats_wide_label(const walk *w, const line_facts *line)
{
    const nd_grid *g = &w->r->grid;
    const nd_token *header =
        w->after_row ? w->parts[w->count - 1].header.begin : w->next.header.begin;
    const size_t least =
        header && header->text[-1] == ' ' && (w->count > 1 || !w->after_row) ? 3 : 5;
    for (size_t row = 0; row < ND_MIN(g->rows, 4); row++) {
        const nd_span cells = nd_grid_row(g, row);
        if (nd_span_length(cells) >= least && line->texts == 1 &&
            line->first.kind == ND_TOKEN_TEXT && nd_same_text(cells.begin, &line->first))
            return true;
    }
    return false;
}

/* "Total" beside the sum of the outcomes. The scratch holds the line's cells. */
static bool is_total(const walk *w, const line_facts *line)
{
    int64_t value = 0;
    for (size_t i = 0; i < line->width && nd_says(&line->first, "total totals"); i++)
        if (nd_whole_value(w->r->scratch.at + i, &value))
            return !nd_can_occur(w->r, value) && !nd_same_text(&line->first, &w->model.first);
    return false;
}

/* "Binomial(10, 0.3)" */
static bool is_call(const line_facts *line)
{
    const nd_token *t = line->tokens.begin;
    while (t < line->tokens.end && (t->is_nested || !nd_is_numeric(t)))
        t++;
    return t == line->tokens.end && t[-1].mark == ')';
}

static bool is_row(const walk *w, const line_facts *line)
{
    const line_facts *model = &w->model;
    const bool is_delimited = w->r->delimiter, is_alike = line->pattern == model->pattern;
    const bool is_as_wide = line->cells == model->cells;
    const bool could_hold_value = line->has_inexact || !model->has_inexact;
    const bool is_keyed = nd_find_mark(line->tokens, ":=");
    const bool has_same_label = nd_same_text(&line->first, &model->first);
    if (!line->numbers || !line->texts || line->has_series ||
        (line->digits > 4 && line->digits == model->digits) || repeats_wide_label(w, line))
        return line->numbers > 0;

    if (!line->digits)
        return is_alike && (has_same_label || w->after_row);
    if (w->after_row ? is_total(w, line) : is_call(line) && !is_call(model))
        return false;
    if (is_delimited && w->labelled > 1 && line->width == model->width && !is_summary(line))
        return true;
    /* "3 dice" is a title, but "0.5 oops" is a damaged row. */
    if (nd_has_digits(&line->first))
        return is_delimited || is_alike || line->has_pair || !nd_is_integer(&line->first) ||
               (line->has_inexact && model->digits > 1 &&
                (line->texts < 2 || line->tokens.end[-1].kind != ND_TOKEN_TEXT)) ||
               (w->parted > 1 && line->digits > 1 && nd_is_numeric(line->tokens.end - 1)) ||
               (w->after_row && line->tokens.begin->kind == ND_TOKEN_NUMBER && line->cells == 2 &&
                nd_count_kind(line->tokens, ND_TOKEN_TEXT) == 1 && model->digits > 1);
    if (nd_has_digits(&model->first) && is_summary(line))
        return line->has_pair && ((is_as_wide && w->r->wants_rows) || w->labelled > 3);
    if (nd_has_digits(&model->first))
        return line->has_pair
                   ? is_delimited || is_as_wide || could_hold_value || w->labelled > 1
                   : is_as_wide && could_hold_value && model->digits > 1 &&
                         line->numbers + 1 >= model->numbers &&
                         (w->after_row || line->has_inexact) && (is_delimited || !is_keyed);
    if (is_summary(line))
        return line->digits >= model->digits &&
               (has_same_label || (is_delimited && w->r->wants_rows && is_alike) ||
                (line->digits > 1 &&
                 (is_delimited || (line->has_pair && !nd_says(&line->first, "range")) ||
                  nd_same_text(&line->last_text, &model->last_text))));
    if (is_delimited)
        return line->has_pair || is_as_wide || w->after_row || line->digits > 1;
    if (model->digits == 1)
        return line->has_pair || (is_alike && (has_same_label || could_hold_value));
    return is_alike || has_same_label ||
           (line->has_pair && (w->after_row || could_hold_value || w->labelled > 1)) ||
           (line->digits > 1 && line->has_inexact && line->texts <= model->texts + 1 &&
            line->tokens.end[-1].mark != ')') ||
           (w->after_row && model->has_pair && !is_keyed && nd_span_length(line->tokens) > 1 &&
            nd_is_integer(line->tokens.begin + 1));
}

/* A line that starts with text and is unlike the rows is a title if a header follows it. AnyDice
 * puts a name, a mean and a range above each header. */
static bool is_above_header(const walk *w, const line_facts *line, bool *is_above)
{
    const nd_token *end = nd_span_of(&w->r->tokens).end;
    const char delimiter = w->r->delimiter;
    line_facts next, after;
    if ((line->first.kind != ND_TOKEN_TEXT && !line->first.is_quoted) || !line->digits ||
        line->cells == w->previous.cells || line->numbers == w->previous.numbers ||
        (!delimiter && (w->count || line->digits > 2 ||
                        (line->has_inexact && line->pattern == w->model.pattern))))
        return true;
    if (!examine(w->r, nd_line_at(line->tokens.end, end), &next) ||
        !examine(w->r, nd_line_at(next.tokens.end, end), &after))
        return false;
    *is_above |= !next.numbers && after.digits &&
                 (delimiter ? next.texts > 1 && (next.cells != line->cells ||
                                                 (!w->count && line->pattern != w->model.pattern))
                            : next.texts > 0);
    return examine(w->r, line->tokens, &next); /* puts its cells back in the scratch */
}

/* Octave's "Columns 1 through 6:", "Columns 25 and 26:" and "Column 27:". */
bool nd_is_column_range(nd_span line)
{
    const size_t length = nd_span_length(line) - (line.end[-1].mark == ':');
    return (length == 2 && nd_says(line.begin, "column") && nd_is_integer(line.begin + 1)) ||
           (length == 4 && nd_says(line.begin, "columns") &&
            nd_says(line.begin + 2, "through and"));
}

/* The line of types under the header of a data frame. */
static bool lists_types(nd_span line)
{
    for (const nd_token *t = line.begin; t < line.end; t++)
        if (t->kind == ND_TOKEN_TEXT &&
            !nd_says(t, "int dbl num chr char fct fctr lgl i32 i64 u32 f32 f64 str cat bool int64 "
                        "float64 float32 string any bigint"))
            return false;
    return !nd_find_mark(line, "%");
}

static bool pass_caption(walk *w, const line_facts *line)
{
    nd_reader *r = w->r;
    const nd_span header = w->count ? w->parts[w->count - 1].header : (nd_span){0};
    bool repeats_header = nd_span_length(header) == nd_span_length(line->tokens);
    for (size_t i = 0; repeats_header && header.begin + i < header.end; i++)
        repeats_header = nd_same_text(header.begin + i, line->tokens.begin + i);
    if (w->count && !repeats_header && !w->next.break_line)
        w->next.break_line = line->tokens.begin->line;
    if (!w->next.header.begin || !lists_types(line->tokens)) {
        w->next.above = w->next.header;
        w->next.header = line->tokens;
    }
    w->after_gap = true;
    w->after_row = false;
    return nd_is_column_range(line->tokens) || nd_skip_caption(r, line->tokens);
}

/* Asterisks and hashes after an outcome and its value are a bar chart, not an overflow. */
static bool check_marks(walk *w, const line_facts *line)
{
    const nd_span all = line->tokens;
    for (const nd_token *t = all.begin; t < all.end && !w->r->delimiter; t++) {
        const bool is_bar = t->mark == '*' || (t->mark == '#' && !line->texts);
        const bool is_repeat =
            t->mark == '*' && t > all.begin && t + 1 < all.end && !t[-1].mark && !t[1].mark;
        w->bar = is_bar ? t : w->bar;
        if (t->kind == ND_TOKEN_ELLIPSIS || t->mark == '^' ||
            (is_bar && !line->texts &&
             (line->numbers < 2 || !nd_is_integer(&line->first) ||
              (is_repeat && line->numbers > 2))) ||
            (is_bar && line->numbers < w->model.numbers))
            return nd_refuse_token(w->r, t);
    }
    w->may_wrap &= !nd_find_mark(all, "[]{}()*#/+-");
    return !w->stars || nd_refuse_token(w->r, w->stars);
}

/* "3: 0.25, 4: 0.5" is two rows. */
static bool is_pairs(const line_facts *line)
{
    size_t pairs = 0;
    for (const nd_token *t = line->tokens.begin + 1; t + 1 < line->tokens.end; t++)
        pairs += (t->mark == ':' || t->mark == '=') && nd_is_numeric(t - 1) && nd_is_numeric(t + 1);
    return !line->texts && 2 * pairs == line->numbers;
}

static bool start_part(walk *w, nd_span line)
{
    if (w->count == w->capacity) {
        nd_part *moved = nd_reader_grow(w->r, w->parts, &w->capacity, sizeof *moved);
        if (!moved)
            return false;
        w->parts = moved;
    }
    /* Among labelled rows, "miss 2 oops" must not take the place of the header above it. */
    const nd_span last = w->next.header, above = w->next.above;
    if (w->labelled > 1 && !w->r->delimiter && above.begin &&
        !nd_count_kind(above, ND_TOKEN_NUMBER) && nd_span_length(last) > 1 &&
        nd_is_integer(last.begin + 1) && !nd_is_column_range(last) &&
        last.begin->line == above.begin->line + 1)
        return nd_refuse(w->r, last.begin->line,
                         "this could be a damaged row; mend it, or start the line with #");
    w->next.first_line = line;
    w->next.first_row = w->r->grid.rows;
    w->parts[w->count++] = w->next;
    return true;
}

/* The scratch holds the line's cells. A mere gap starts a part only if a table is asked for. */
static bool take_row(walk *w, const line_facts *line)
{
    nd_reader *r = w->r;
    nd_grid *g = &r->grid;
    const bool after_gap =
        w->after_gap || line->tokens.begin->line > line->tokens.begin[-(w->count > 0)].line + 1;
    if (!check_marks(w, line) ||
        ((!w->count || w->next.break_line || (after_gap && r->hints->table)) &&
         !start_part(w, line->tokens)))
        return false;
    const bool has_pairs = !r->delimiter && !r->wants_rows && is_pairs(line);
    g->is_keyed |= has_pairs;
    for (size_t i = 0; i < r->scratch.count; i++) {
        const bool ends_row = i + 1 == r->scratch.count || (has_pairs && i % 2);
        if (!nd_push(r, &g->cells, r->scratch.at + i) || (ends_row && !nd_end_row(r)))
            return false;
    }
    w->parts[w->count - 1].rows = g->rows - w->parts[w->count - 1].first_row;
    w->next = (nd_part){0};
    w->after_row = true;
    w->after_gap = false;
    return true;
}

/* Among rows that start with a label, "#1,12,0.9" is one more. A tibble says in a comment that it
 * has left rows out. */
static bool pass_comment(walk *w, const nd_token *comment)
{
    nd_reader *r = w->r;
    const nd_token *end = nd_span_of(&r->tokens).end;

    nd_span inside;
    line_facts line, next;
    if (!nd_tokenise_comment(r, comment, &inside) || !examine(r, inside, &line) ||
        !examine(r, nd_line_at(comment + 1, end), &next))
        return false;
    if (w->after_row && nd_says(inside.begin, "\xE2\x84\xB9 i ...") &&
        !nd_check_not_elided(r, inside))
        return false;
    const bool is_in_table = w->after_row || next.digits || next.tokens.begin == end ||
                             next.tokens.begin->kind == ND_TOKEN_COMMENT;
    const bool is_attached = inside.begin < inside.end && inside.begin->text[-1] == '\n';
    if (is_in_table && line.digits > 1 && line.cells > 2 && line.cells >= w->model.cells &&
        (r->delimiter ? line.cells == w->model.cells && (line.texts || is_attached)
                      : is_attached && line.has_pair) &&
        (w->labelled > 1 || (is_attached && !nd_has_digits(&w->model.first) &&
                             (!w->model.digits || nd_is_digit(comment->text[1]))))) {
        if (!is_attached && nd_is_among(*comment->text, "#/"))
            return nd_refuse(r, comment->line,
                             "this could be a comment or a row; delete it, or quote its label");
        if (!examine(r, inside, &line))
            return false;
        r->scratch.at[0].kind = ND_TOKEN_TEXT;
        line.texts++;
        line.tokens = (nd_span){comment, comment + 1};
        return take_row(w, &line);
    }
    w->next.comment = comment;
    w->after_gap = true;
    return true;
}

static bool take_line(walk *w, nd_span tokens)
{
    nd_reader *r = w->r;
    line_facts line;
    bool is_title = nd_is_column_range(tokens);
    if (tokens.begin->kind == ND_TOKEN_COMMENT && nd_span_length(tokens) == 1)
        return pass_comment(w, tokens.begin);
    const size_t marks = nd_count_kind(tokens, ND_TOKEN_MARK);
    const size_t ellipses = nd_count_kind(tokens, ND_TOKEN_ELLIPSIS);
    if (marks + ellipses == nd_span_length(tokens) && !nd_find_mark(tokens, "%")) {
        w->stars = nd_find_mark(tokens, "*");
        if (ellipses && w->count)
            return nd_refuse_token(
                r, &(nd_token){.kind = ND_TOKEN_ELLIPSIS, .line = tokens.begin->line});
        return !w->stars || !w->after_row || nd_refuse_token(r, w->stars);
    }
    if (!examine(r, tokens, &line) || !is_above_header(w, &line, &is_title))
        return false;
    const bool is_data = !is_title && is_row(w, &line);
    w->previous = line;
    w->stars = is_data ? w->stars : NULL;
    return is_data ? take_row(w, &line) : pass_caption(w, &line);
}

/* R starts each line with the position of its first value. With one value a line, and not all [1],
 * the positions are outcomes. */
static bool drop_positions(nd_reader *r)
{
    const nd_span all = nd_span_of(&r->tokens);
    int64_t position = 0, next = 0;
    bool are_outcomes = false, has_wrapped = false;
    for (nd_span line = nd_line_at(all.begin, all.end); line.begin < all.end && !are_outcomes;
         line = nd_line_at(line.end, all.end)) {
        if (line.begin->kind != ND_TOKEN_POSITION)
            continue;
        position = strtoll(line.begin->text, NULL, 10);
        are_outcomes = position != 1 && next <= 2;
        if (position != 1 && position != next && !are_outcomes)
            return nd_refuse(r, line.begin->line, "[%lld] should be [%lld]; print the whole vector",
                             (long long)position, (long long)next);
        if (position == 1 && has_wrapped && !r->hints->table)
            return nd_refuse(r, line.begin->line,
                             "a second vector starts; print only one, or choose with --table");
        has_wrapped |= position != 1;
        next = are_outcomes ? 0 : position + (int64_t)nd_span_length(line) - 1;
    }
    r->tokens.count = 0;
    for (nd_token *t = r->tokens.at; t < all.end; t++) {
        if (t->kind == ND_TOKEN_POSITION && are_outcomes)
            t->kind = ND_TOKEN_NUMBER;
        if (t->kind != ND_TOKEN_POSITION)
            r->tokens.at[r->tokens.count++] = *t;
        else if (t + 1 < all.end)
            t[1].starts_line = true;
    }
    r->grid.is_keyed = are_outcomes;
    return true;
}

bool nd_read_lines(nd_reader *r)
{
    walk w = {.r = r, .may_wrap = true};
    bool is_read = drop_positions(r) && nd_choose_delimiter(r) && choose_model(&w);
    if (w.model.first.kind == ND_TOKEN_TEXT)
        r->label = *w.model.tokens.begin;
    const nd_span all = nd_span_of(&r->tokens);
    for (nd_span line = nd_line_at(all.begin, all.end); is_read && line.begin < all.end;
         line = nd_line_at(line.end, all.end))
        is_read = take_line(&w, line);
    is_read = is_read && (!w.count || nd_choose_table(r, w.parts, w.count, w.may_wrap));
    free(w.parts);
    return is_read && (!w.bar || r->grid.width > 1 || nd_refuse_token(r, w.bar));
}
