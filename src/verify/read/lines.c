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
    line_facts top[4], last; /* the first rows, and the latest */
    const nd_token *comment;
    nd_part *parts, next;
    size_t count, capacity, rows;
    bool after_row, after_gap;
    size_t labelled; /* lines with text, or nothing, before two numbers */
    size_t parted;   /* lines with text between two numbers */
    bool may_wrap;   /* no row has a bracket or a sign, so the rows could be one wrapped list */
    nd_token bar;    /* of a bar chart, which no list has */
    const nd_token *stars;
} walk;

/* Leaves the line's cells in the scratch. */
static bool examine(nd_reader *r, nd_span line, line_facts *out)
{
    *out = (line_facts){.tokens = line, .pattern = nd_is_tail(line)};
    if (!nd_split_line(r, line, r->delimiter))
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
    line_facts line, before = {0};
    size_t weight = 0, most = 0, length = 0;
    for (nd_span rest = nd_span_of(&r->tokens), at; length < 100 && nd_next_line(&rest, &at);) {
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

/* The first row is of ascending whole numbers, as in a wide table. */
static bool starts_with_series(const walk *w)
{
    return w->top->has_series && !w->top->has_inexact;
}

/* A later block of a wrapped frame repeats the labels, perhaps with one number beside each. */
static bool is_wide_row(const walk *w, const line_facts *line)
{
    if (line->texts != 1 || line->first.kind != ND_TOKEN_TEXT || !w->rows ||
        !nd_find_mark(line->tokens, ":=") != !nd_find_mark(w->last.tokens, ":="))
        return false;
    const line_facts *heading = w->top;
    const bool is_headed = !heading->texts && !heading->has_inexact && heading->numbers > 1;
    const nd_token *header =
        w->after_row ? w->parts[w->count - 1].header.begin : w->next.header.begin;
    const bool is_indented = header && header->text[-1] == ' ' && (w->count > 1 || !w->after_row);
    const bool is_block =
        is_headed && w->top[1].numbers == heading->numbers && line->numbers == w->last.numbers;
    for (size_t row = 0; row < ND_MIN(w->rows, ND_LENGTH(w->top)); row++)
        if (w->top[row].width >= (is_indented || is_block ? 3 : 5) &&
            nd_same_text(&w->top[row].first, &line->first))
            return true;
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

static bool is_row(const walk *w, const line_facts *line)
{
    const line_facts *model = &w->model;
    const bool is_delimited = w->r->delimiter, is_alike = line->pattern == model->pattern;
    const bool is_as_wide = line->cells == model->cells;
    const bool could_hold_value = line->has_inexact || !model->has_inexact;
    const bool is_keyed = nd_find_mark(line->tokens, ":=");
    const bool has_same_label = nd_same_text(&line->first, &model->first);
    if (!line->numbers || !line->texts || line->has_series ||
        (line->digits > (starts_with_series(w) ? 2U : 4U) && line->digits == model->digits) ||
        is_wide_row(w, line))
        return line->numbers > 0;

    if (!line->digits)
        return is_alike && (has_same_label || w->after_row);
    if ((!is_alike && nd_is_timing(line->tokens)) ||
        (!has_same_label && nd_is_tail(line->tokens) && !nd_is_tail(model->tokens)))
        return false;
    if ((w->after_row && is_total(w, line)) ||
        ((!w->after_row || nd_follows_blank(line->tokens.begin)) && nd_is_call(line->tokens) &&
         !nd_is_call(model->tokens)))
        return false;
    /* No count of outcomes shows that a fixture has lost its last row, such as "max 4 error". */
    if (w->r->wants_rows && !w->r->is_streamed && w->after_row &&
        (line->has_pair || nd_has_digits(line->tokens.begin) ||
         (line->cells >= model->cells && !nd_follows_blank(line->tokens.begin) &&
          !nd_says(&line->first, "total totals mean") &&
          !nd_says(line->tokens.begin + 2 < line->tokens.end ? line->tokens.begin + 2 : NULL,
                   "tests cases rows"))))
        return true;
    if (is_delimited && w->labelled > 1 && line->width == model->width && !is_summary(line))
        return true;
    /* "3 dice" is a title, but "0.5 oops" is a damaged row. */
    if (nd_has_digits(&line->first))
        return is_delimited || is_alike || line->has_pair || !nd_is_integer(&line->first) ||
               (line->has_inexact && model->digits > 1 &&
                (line->texts < 2 || line->tokens.end[-1].kind != ND_TOKEN_TEXT)) ||
               (w->parted > 1 && line->digits > 1 && nd_is_numeric(line->tokens.end - 1)) ||
               (w->after_row && line->cells == 2 && model->digits > 1 &&
                line->tokens.begin->kind == ND_TOKEN_NUMBER &&
                nd_count_kind(line->tokens, ND_TOKEN_TEXT) == 1 &&
                !nd_counts_things(line->tokens.begin, line->tokens));
    if (nd_has_digits(&model->first) && is_summary(line))
        return line->has_pair && w->labelled > 3;
    if (nd_has_digits(&model->first))
        return line->has_pair
                   ? is_delimited || is_as_wide || could_hold_value || w->labelled > 1
                   : is_as_wide && could_hold_value && model->digits > 1 &&
                         line->numbers + 1 >= model->numbers &&
                         (w->after_row || line->has_inexact) && (is_delimited || !is_keyed);
    if (is_summary(line))
        return (line->digits >= model->digits || (is_alike && has_same_label)) &&
               (has_same_label || (is_delimited && w->r->wants_rows && is_alike) ||
                (line->digits > 1 &&
                 (is_delimited || (line->has_pair && !nd_says(&line->first, "range")) ||
                  (nd_same_text(&line->last_text, &model->last_text) &&
                   line->tokens.begin[1].mark != '='))));
    if (is_delimited)
        return line->has_pair || is_as_wide || w->after_row || line->digits > 1;
    if (model->digits == 1)
        return line->has_pair || (is_alike && (has_same_label || could_hold_value));
    return is_alike || has_same_label ||
           (line->has_pair && (w->after_row || could_hold_value || w->labelled > 1)) ||
           (line->digits > 1 && line->has_inexact && line->texts <= model->texts + 1 &&
            line->tokens.end[-1].mark != ')');
}

/* Of a line that could be a row: whether it could as well be a remark, such as "error 1e-16". It
 * starts with words, is not written as the model is, and has no outcome right before a value. */
static bool is_doubtful(const walk *w, const line_facts *line)
{
    const line_facts *model = &w->model;
    const nd_token *start = line->tokens.begin;
    if (line->first.kind != ND_TOKEN_TEXT || line->has_series || is_wide_row(w, line) ||
        (w->r->delimiter && line->cells > 1))
        return false;
    if (nd_is_tail(line->tokens))
        return !nd_is_tail(model->tokens);
    const bool is_alike = line->pattern == model->pattern && line->has_pair == model->has_pair &&
                          start->mark == model->tokens.begin->mark &&
                          (line->texts == 1 || nd_same_text(&line->last_text, &model->last_text));
    return !is_alike &&
           !(line->has_pair && (line->has_inexact || (w->labelled > 1 && !start->mark))) &&
           (line->digits < model->digits || !nd_same_text(&line->first, &model->first));
}

/* A line that starts with text and is unlike the rows is a title if a header follows it. AnyDice
 * puts a name, a mean and a range above each header. */
static bool is_above_header(const walk *w, const line_facts *line, bool *is_above)
{
    nd_span rest = {line->tokens.end, nd_span_of(&w->r->tokens).end}, tokens;
    const char delimiter = w->r->delimiter;
    line_facts next, after;
    if ((line->first.kind != ND_TOKEN_TEXT && !line->first.is_quoted) || !line->digits ||
        line->cells == w->previous.cells || line->numbers == w->previous.numbers ||
        (!delimiter && (w->count || line->digits > 2 ||
                        (line->has_inexact && line->pattern == w->model.pattern))))
        return true;
    (void)nd_next_line(&rest, &tokens);
    if (!examine(w->r, tokens, &next))
        return false;
    (void)nd_next_line(&rest, &tokens);
    if (!examine(w->r, tokens, &after))
        return false;
    *is_above |= !next.numbers && after.digits &&
                 (delimiter ? next.texts > 1 && (next.cells != line->cells ||
                                                 (!w->count && line->pattern != w->model.pattern))
                            : next.texts > 0);
    return true;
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
static void note_marks(walk *w, const line_facts *line, nd_part *part)
{
    const nd_span all = line->tokens;
    for (const nd_token *t = all.begin; t < all.end && !w->r->delimiter; t++) {
        const bool is_bar = t->mark == '*' || (t->mark == '#' && !line->texts);
        const bool is_damage = (t->kind == ND_TOKEN_ELLIPSIS && !t->is_quoted) || t->mark == '^' ||
                               (is_bar && line->numbers < w->model.numbers) ||
                               (is_bar && !line->texts && !nd_is_integer(&line->first));
        w->bar = is_bar ? *t : w->bar;
        part->damage = is_damage && !part->damage.line ? *t : part->damage;
    }
    w->may_wrap &= !nd_find_mark(all, "[]{}()*#/+-");
}

static bool start_part(walk *w, nd_span line)
{
    if (w->count == w->capacity) {
        nd_part *moved = nd_reader_grow(w->r, w->parts, &w->capacity, sizeof *moved);
        if (!moved)
            return false;
        w->parts = moved;
    }
    w->next.lines = line;
    w->parts[w->count++] = w->next;
    return !w->comment || (nd_tokenise_comment(w->r, w->comment) &&
                           nd_keep_scratch(w->r, &w->parts[w->count - 1].comment));
}

/* A mere gap starts a part only if a table is asked for, and the rows do not count on over it. */
static bool take_row(walk *w, const line_facts *line)
{
    nd_reader *r = w->r;
    const nd_token *first = line->tokens.begin;
    int64_t last = 0, next = 0;
    const bool is_parted =
        r->table && w->count && (w->after_gap || nd_follows_blank(first)) &&
        !(nd_whole_value(&w->last.first, &last) && nd_whole_value(&line->first, &next) &&
          next > last && next - 1 == last);
    if (w->stars)
        return nd_refuse_token(r, w->stars);
    if ((!w->count || w->next.break_line || is_parted) && !start_part(w, line->tokens))
        return false;
    nd_part *part = w->parts + w->count - 1;
    note_marks(w, line, part);
    r->tokens.at[first - r->tokens.at].starts_row = true;
    part->lines.end = line->tokens.end;
    part->rows++;
    if (w->rows < ND_LENGTH(w->top))
        w->top[w->rows] = *line;
    w->rows++;
    w->last = *line;
    w->next = (nd_part){0};
    w->comment = NULL;
    memset(r->recent, 0, sizeof r->recent);
    w->after_row = true;
    w->after_gap = false;
    return true;
}

/* A tibble says in a comment that it has left rows out. */
static bool pass_comment(walk *w, const nd_token *comment)
{
    nd_reader *r = w->r;
    w->comment = comment;
    w->after_gap = true;
    return !w->after_row ||
           (nd_tokenise_comment(r, comment) &&
            (r->scratch.count < 2 || !nd_says(r->scratch.at + 1, "\xE2\x84\xB9 i ...") ||
             nd_check_not_elided(r, nd_span_of(&r->scratch))));
}

static bool is_bare(nd_span line)
{
    return nd_count_digits(line) > 1 && !nd_count_kind(line, ND_TOKEN_TEXT);
}

static bool take_line(walk *w, nd_span tokens)
{
    nd_reader *r = w->r;
    line_facts line;
    if (tokens.begin->kind == ND_TOKEN_COMMENT && nd_span_length(tokens) == 1)
        return pass_comment(w, tokens.begin);
    const size_t marks = nd_count_kind(tokens, ND_TOKEN_MARK);
    const size_t ellipses = nd_count_kind(tokens, ND_TOKEN_ELLIPSIS);
    if (marks + ellipses == nd_span_length(tokens) && !nd_find_mark(tokens, "%")) {
        w->stars = nd_find_mark(tokens, "*");
        if (ellipses && w->count)
            return nd_refuse_elided(r, tokens.begin->line);
        return !w->stars || !w->after_row || nd_refuse_token(r, w->stars);
    }
    if (!examine(r, tokens, &line))
        return false;
    /* A row of text in a wide table is passed over, as a column of text is. */
    const size_t words = ND_MAX(line.texts, nd_count_kind(tokens, ND_TOKEN_TEXT));
    if (w->after_row && !line.digits && starts_with_series(w) && !nd_follows_blank(tokens.begin) &&
        words > 1 && words + line.numbers > w->top->numbers)
        return nd_check_not_elided(r, tokens);
    bool is_title = nd_is_column_range(tokens) || !is_row(w, &line);
    if (!is_title && !is_above_header(w, &line, &is_title))
        return false;
    if (!is_title && is_doubtful(w, &line)) {
        r->has_doubts = true;
        is_title = r->skips_remarks;
    }
    const bool is_data = !is_title || tokens.begin->starts_row;
    /* Lines of bare numbers that are no rows are a table in another notation. */
    if (w->previous.tokens.begin && !w->after_row && !is_data && is_bare(tokens) &&
        is_bare(w->previous.tokens))
        return nd_refuse_stray(r, w->previous.tokens.begin->line);
    w->previous = line;
    w->stars = is_data ? w->stars : NULL;
    return is_data ? take_row(w, &line) : pass_caption(w, &line);
}

bool nd_read_lines(nd_reader *r)
{
    walk w = {.r = r, .may_wrap = true};
    if (!nd_drop_r_labels(r))
        return false;
    nd_span rest = nd_span_of(&r->tokens);
    bool is_read = nd_choose_delimiter(r, rest, &r->delimiter) && choose_model(&w);
    r->has_labels = w.labelled > 0;
    if (w.model.first.kind == ND_TOKEN_TEXT ||
        (w.model.digits && !r->delimiter && w.model.tokens.begin->mark))
        r->label = *w.model.tokens.begin;
    for (nd_span line; is_read && nd_next_line(&rest, &line);)
        is_read = take_line(&w, line);
    is_read = is_read && (!w.count || nd_choose_table(r, w.parts, w.count, w.may_wrap));
    free(w.parts);
    return is_read && (!w.bar.line || r->grid.width != 1 || nd_refuse_token(r, &w.bar));
}
