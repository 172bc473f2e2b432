/* Rolled outcomes, from a stream. The first lines are read as any table is, to find the header and
 * the column. The rest pass through a window, and only the histogram is kept. */
#include "verify/samples/histogram.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/context.h"
#include "verify/read/reader.h"

enum {
    LOOKAHEAD = 1 << 16, /* bytes: the longest token, or row of a table */
    SURVEYED_TOKENS = 8192,
    MOST_IN_FOOTERS = 3 /* numbers after samples in brackets */
};

typedef struct {
    nd_reader r;
    nd_histogram *out;
    nd_read_fn read;
    void *data;
    bool has_ended;
    size_t raw_count;
    char *text_end;
    nd_tokeniser tokeniser;
    size_t first_line;    /* of the data */
    size_t column, width; /* without a delimiter, these count only numbers */
    size_t footer_line;   /* once one has come */
    bool is_labelled;     /* rows start with text */
    char raw[2 * LOOKAHEAD], text[4 * LOOKAHEAD];
} stream;

static bool fill_raw(stream *s)
{
    while (!s->has_ended && s->raw_count < sizeof s->raw) {
        const ptrdiff_t count =
            s->read(s->data, s->raw + s->raw_count, sizeof s->raw - s->raw_count);
        if (count < 0)
            return nd_refuse(&s->r, 0, "cannot read the samples: %s", strerror(errno));
        s->raw_count += (size_t)count;
        s->has_ended = count == 0;
    }
    return true;
}

static void use_raw(stream *s, const char *rest)
{
    s->raw_count -= (size_t)(rest - s->raw);
    memmove(s->raw, rest, s->raw_count);
}

/* Makes sure of the lookahead. Tokens that were taken before it are void. */
static bool fill_text(stream *s)
{
    nd_tokeniser *t = &s->tokeniser;
    while (s->text_end - t->at < LOOKAHEAD && (!s->has_ended || s->raw_count)) {
        const size_t kept = (size_t)(s->text_end - t->at);
        memmove(s->text, t->at - 1, kept + 1);
        t->at = s->text + 1;
        size_t line = t->line;
        for (size_t i = 0; i < kept; i++)
            line += t->at[i] == '\n';
        const char *from = s->raw;
        if (!fill_raw(s) || !(s->text_end = nd_clean(&s->r, s->text + 1 + kept, &from,
                                                     s->raw + s->raw_count, s->has_ended, line)))
            return false;
        use_raw(s, from);
    }
    return true;
}

static bool is_cut_by_window(const stream *s, const char *at)
{
    return at == s->text_end && (!s->has_ended || s->raw_count);
}

static bool add_sample(stream *s, const nd_token *t)
{
    int64_t outcome = 0;
    if (t->kind != ND_TOKEN_NUMBER)
        return nd_refuse_token(&s->r, t);
    if (t->is_beyond || t->relation || !nd_whole_value(t, &outcome))
        return nd_refuse(&s->r, t->line, "%s is not a whole number of 64 bits, as a sample must be",
                         t->is_stored ? "a value" : nd_quote(t->text, t->length).text);
    if (s->footer_line)
        return nd_refuse(&s->r, s->footer_line,
                         "this line interrupts the samples; start it with #");
    s->r.status = nd_histogram_add(s->out, outcome, 1, s->r.ctx);
    return s->r.status == NDICE_OK;
}

static const char *request_of(const nd_reader *r)
{
    return r->hints->column ? r->hints->column : r->hints->argument;
}

static bool read_npy(stream *s)
{
    nd_reader *r = &s->r;
    nd_npy array = {0};
    if (!nd_npy_header(r, s->raw, s->raw_count, &array))
        return false;

    const size_t wanted = request_of(r) ? strtoul(request_of(r), NULL, 10) : 0;
    if (request_of(r) && (wanted < 1 || wanted > array.columns))
        return nd_refuse(r, 0, "the .npy array has columns 1 to %zu", array.columns);
    const char *at = s->raw + array.start;
    size_t i = 0;
    for (; i < array.rows * array.columns; i++, at += array.size) {
        if (at + array.size > s->raw + s->raw_count) {
            use_raw(s, at);
            at = s->raw;
            if (!fill_raw(s) || s->raw_count < array.size)
                break;
        }
        char text[24];
        nd_token cell = nd_npy_element(&array, at, text);
        cell.line = i + 1;
        if ((!wanted || wanted - 1 == (array.is_by_columns ? i / array.rows : i % array.columns)) &&
            !add_sample(s, &cell))
            return false;
    }
    use_raw(s, at);
    return r->status == NDICE_OK && fill_raw(s) &&
           ((i == array.rows * array.columns && !s->raw_count) ||
            nd_refuse(r, 0, "the .npy file's length does not match its shape"));
}

/* The next token, or ND_TOKEN_EMPTY at the end. */
static bool next_token(stream *s, nd_token *t, bool may_move)
{
    for (;;) {
        if (may_move && !fill_text(s))
            return false;
        const bool has_token = nd_next_token(&s->tokeniser, t);
        if (!is_cut_by_window(s, s->tokeniser.at))
            return true;
        if (has_token || !may_move)
            return nd_check_limit(&s->r, t->line, "the length of a row or a word in bytes",
                                  SIZE_MAX, LOOKAHEAD);
    }
}

/* Whether the next token is on a new line, or there is none. */
static bool at_line_end(const stream *s)
{
    const char *at = s->tokeniser.at;
    while (*at == ' ')
        at++;
    return *at == '\n' || (!*at && !is_cut_by_window(s, at));
}

/* Gathers the rest of the line that starts with `first`. */
static bool gather_line(stream *s, nd_token first, nd_span *line)
{
    nd_reader *r = &s->r;
    r->tokens.count = 0;
    if (first.mark != ND_R_POSITION && !nd_push(r, &r->tokens, first))
        return false;
    for (nd_token t; !at_line_end(s);)
        if (!next_token(s, &t, false) || (t.kind != ND_TOKEN_EMPTY && !nd_push(r, &r->tokens, t)))
            return false;
    *line = nd_span_of(&r->tokens);
    return true;
}

static bool pass_footer(stream *s, nd_span line)
{
    if (line.begin == line.end || nd_says(line.begin, "column columns"))
        return true;
    if (!s->footer_line && s->out->total)
        s->footer_line = line.begin->line;
    const nd_shape shape = nd_shape_of(line, 1);
    if (shape.digits)
        nd_note_skipped(&s->r, line.begin->line);
    return nd_check_not_elided(&s->r, line) &&
           ((!shape.holds_list && !shape.has_pair) ||
            nd_refuse(&s->r, line.begin->line,
                      "these numbers could be samples; print one list, or start the line with #"));
}

/* The scratch holds the line's cells. */
static uint64_t lead_of(const nd_reader *r, nd_span line)
{
    nd_shape shape = {0};
    nd_study_line(line, nd_span_of(&r->scratch), &shape);
    return shape.lead;
}

static bool take_row(stream *s, nd_span line)
{
    nd_reader *r = &s->r;
    if (!nd_split_line(r, r->table.top.delimiter))
        return false;
    const nd_token *sample = NULL;
    size_t cells = 0, numbers = 0;
    for (const nd_token *t = r->scratch.at; t < r->scratch.at + r->scratch.count; t++) {
        if (t->kind == ND_TOKEN_ELLIPSIS && !r->table.top.delimiter)
            return nd_refuse_token(r, t);
        numbers += nd_is_numeric(t);
        if ((r->table.top.delimiter || nd_is_numeric(t)) && cells++ == s->column)
            sample = t;
    }
    const bool has_words = nd_count_kind(line, ND_TOKEN_TEXT) > 0;
    if (!numbers && !has_words)
        return true;
    const bool is_footer =
        !numbers ||
        (has_words &&
         (line.begin->mark == '[' || nd_says(line.begin, "name length dtype mean total")) &&
         lead_of(r, line) != r->table.top.lead);
    if (is_footer && !(r->table.top.delimiter && cells >= s->width))
        return pass_footer(s, line);
    if (!sample || (!r->table.top.delimiter && cells != s->width))
        return nd_refuse(r, line.begin->line, "this row has %zu cells, but the first has %zu",
                         cells, s->width);
    return add_sample(s, sample);
}

/* A column of a table, or with ND_NO_COLUMN every number on lines that start with one. */
static bool read_lines(stream *s)
{
    nd_token t;
    nd_span line;
    while (next_token(s, &t, true) && t.kind != ND_TOKEN_EMPTY) {
        bool is_taken = true;
        if (t.kind == ND_TOKEN_COMMENT && s->is_labelled && t.length > 1 && t.text[1] != ' ' &&
            (nd_is_digit(t.text[1]) || memchr(t.text, s->r.table.top.delimiter, t.length)))
            return nd_refuse(&s->r, t.line,
                             "this could be a comment or a row; delete it, or quote its label");
        if (t.line < s->first_line || t.kind == ND_TOKEN_COMMENT)
            continue;
        if (s->column != ND_NO_COLUMN)
            is_taken = gather_line(s, t, &line) && take_row(s, line);
        else if (t.kind == ND_TOKEN_TEXT && t.line == s->first_line && !s->out->total)
            continue;
        else if (t.kind == ND_TOKEN_TEXT && t.is_first)
            is_taken = gather_line(s, t, &line) && pass_footer(s, line);
        else if (t.mark ? s->out->total && !strchr(",;|\t[]()/$\a", t.mark) : !t.is_r_index)
            is_taken = add_sample(s, &t);
        if (!is_taken)
            return false;
    }
    return s->r.status == NDICE_OK;
}

/* In brackets, samples come from one source: lists, or a member of records, under one key. */
typedef struct {
    char key[64], source[64];
    bool is_scalar; /* the next value follows the key at once */
    bool has_source;
} keys;

static bool is_wanted(const stream *s, const keys *k)
{
    const char *wanted = request_of(&s->r);
    if (wanted)
        return strcmp(k->key, wanted) == 0;
    return k->is_scalar ? nd_is_one_of(k->key, "x k roll result outcome sample sum total value")
                        : !nd_names(k->key, ND_NAMES_PARAMETER);
}

/* Of text. Before the first sample, "roll": "2d6" is a title. */
static bool stands_for_sample(const stream *s, const keys *k, const nd_token *text)
{
    if (k->has_source)
        return strcmp(k->key, k->source) == 0;
    return text->is_quoted && is_wanted(s, k) &&
           (k->is_scalar ? !nd_is_digit(*text->text) && *text->text != 'd' : !*k->key);
}

static bool take_nested(stream *s, keys *k, const nd_token *t)
{
    if (k->has_source && !k->is_scalar && strcmp(k->key, k->source) == 0)
        return add_sample(s, t);
    if (!is_wanted(s, k)) {
        nd_note_skipped(&s->r, t->line);
        return true;
    }
    if (k->has_source && strcmp(k->key, k->source) != 0)
        return nd_refuse(&s->r, t->line,
                         "%s and %s could both hold the samples; choose one with --column",
                         nd_quote(k->source, SIZE_MAX).text, nd_quote(k->key, SIZE_MAX).text);
    memcpy(k->source, k->key, sizeof k->key);
    k->has_source = true;
    return add_sample(s, t);
}

static bool read_nested(stream *s)
{
    keys k = {0};
    nd_token t = {0};
    bool is_prose = false;
    size_t outside = 0;
    while (next_token(s, &t, true) && t.kind != ND_TOKEN_EMPTY) {
        const char *next = s->tokeniser.at + (*s->tokeniser.at == ' ');
        is_prose = (is_prose && !t.is_first) || (t.kind == ND_TOKEN_TEXT && !t.is_nested);
        if (t.mark || t.kind == ND_TOKEN_COMMENT) {
            k.is_scalar &= !nd_is_among(t.mark, "[(");
        } else if (!t.is_nested) {
            outside += nd_has_digits(&t) && s->out->total;
            if (outside > MOST_IN_FOOTERS || (nd_has_digits(&t) && !is_prose && at_line_end(s)))
                return nd_refuse(&s->r, t.line, "this number is outside the brackets");
            if (nd_has_digits(&t))
                nd_note_skipped(&s->r, t.line);
        } else if (*next == ':' || *next == '=') {
            if (t.kind != ND_TOKEN_TEXT)
                return nd_refuse(&s->r, t.line,
                                 "these numbers have keys; print a list, or give --as histogram");
            (void)snprintf(k.key, sizeof k.key, "%.*s", (int)ND_MIN(t.length, 63), t.text);
            k.is_scalar = true;
        } else if (t.text[-1] == '(' && *next == ')' &&
                   nd_is_among(next[1 + (next[1] == ' ')], "[{")) {
            continue; /* the size in Int32Array(100) [ */
        } else if ((t.kind != ND_TOKEN_TEXT || (*next != '(' && stands_for_sample(s, &k, &t))) &&
                   !take_nested(s, &k, &t)) {
            return false;
        }
    }
    if (s->r.status == NDICE_OK && s->tokeniser.depth > 0)
        return nd_refuse(&s->r, t.line, "a bracket is never closed; is the file cut short?");
    return s->r.status == NDICE_OK &&
           (k.has_source || !s->r.skipped ||
            nd_refuse(&s->r, 0, "no list of samples is here; name their member with --column"));
}

/* Returns where the first lines end, or the first part of one long line, and sets whether most of
 * their numbers are in brackets. */
static const char *survey_tokens(const stream *s, bool *is_nested)
{
    nd_tokeniser ahead = s->tokeniser;
    const char *line_end = NULL, *end = ahead.at;
    size_t tokens = 0, numbers = 0, nested = 0;
    for (nd_token t; tokens < SURVEYED_TOKENS && nd_next_token(&ahead, &t); end = ahead.at) {
        tokens += t.kind != ND_TOKEN_COMMENT;
        line_end = t.is_first && numbers > 8 ? end : line_end;
        numbers += nd_is_numeric(&t);
        nested += nd_is_numeric(&t) && t.is_nested;
    }
    *is_nested = 2 * nested > numbers;
    return line_end && (tokens == SURVEYED_TOKENS || is_cut_by_window(s, ahead.at)) ? line_end
                                                                                    : end;
}

/* Leaves ND_NO_COLUMN if every number is a sample. */
static bool find_column(nd_reader *r, size_t *column)
{
    const char *request = request_of(r);
    size_t count = 0, named = 0, last_named = 0;
    *column = ND_NO_COLUMN;
    if (request)
        return nd_find_column(r, request, "--column", column);
    if (r->width == 1 || (r->rows == 1 && !r->names && !r->table.is_indexed && !r->table.top.words))
        return true;
    for (size_t i = 0; i < r->width; i++) {
        const char *name = nd_column_name(r, i);
        const nd_shape cells = nd_column_shape(r, i);
        const bool counts_rows = cells.ascends && r->rows > 3 && nd_counts_rows(&cells, r->rows);
        if (nd_names(name, ND_NAMES_COUNTS) || nd_is_one_of(name, "freq frequency"))
            return nd_refuse(r, r->cells.at->line, "these are counts; give --as histogram");
        if (cells.digits <= cells.words || counts_rows || nd_names(name, ND_NAMES_LABELS) ||
            (i == 0 && (r->table.is_indexed || nd_names(name, ND_NAMES_INDEX))))
            continue;
        count++;
        *column = i;
        if (nd_names(name, ND_NAMES_OUTCOMES) || nd_is_one_of(name, "total")) {
            named++;
            last_named = i;
        }
    }
    if (count > 1 && named != 1 && (r->names || count < r->width || r->width == 2))
        return nd_refuse_choice(r, "more than one column could hold the samples", "--column");
    if (count > 1)
        *column = named ? last_named : ND_NO_COLUMN;
    return count || nd_refuse_choice(r, "no column holds samples", "--column");
}

static bool read_text(stream *s)
{
    nd_reader *r = &s->r;
    bool is_nested = false;
    s->text[1] = '\n';
    s->tokeniser.at = s->text + 1;
    s->text_end = s->text + 2;
    if (!fill_text(s))
        return false;
    const char *start = s->tokeniser.at, *end = survey_tokens(s, &is_nested);
    if (is_nested)
        return read_nested(s);
    const char *surveyed = nd_reader_copy(r, start, (size_t)(end - start));
    if (!surveyed || !nd_read_text(r, surveyed) || !nd_check_captions(r, NULL) ||
        (r->cells.count && !find_column(r, &s->column)))
        return false;
    if (!r->cells.count || r->width <= 1)
        s->column = ND_NO_COLUMN;
    s->first_line = r->cells.count ? r->cells.at->line : 0;
    s->is_labelled = r->width > 1 && r->cells.at->kind == ND_TOKEN_TEXT;
    r->skipped = r->skipped && r->skipped_line < s->first_line;
    for (size_t i = 0, column = s->column; i < r->width && column != ND_NO_COLUMN; i++) {
        const bool is_counted = r->table.top.delimiter || nd_is_numeric(r->cells.at + i);
        s->width += is_counted;
        s->column -= !is_counted && i < column;
    }
    if (s->column != ND_NO_COLUMN)
        (void)snprintf(s->out->shape, sizeof s->out->shape, "samples in column %zu", s->column + 1);
    return read_lines(s);
}

ndice_status nd_read_samples(nd_histogram *out, nd_read_fn read, void *data,
                             const nd_read_hints *hints, ndice_ctx *ctx)
{
    *out = (nd_histogram){.shape = "a list of samples"};
    stream *s = calloc(1, sizeof *s);
    if (!s)
        return ND_OUT_OF_MEMORY(ctx);
    s->r = (nd_reader){.hints = hints, .ctx = ctx, .wants_rows = true, .is_streamed = true};
    s->out = out;
    s->read = read;
    s->data = data;
    if (hints->table > 1)
        nd_refuse(&s->r, 0, "samples are read from a file of one table, so --table must be 1");
    else if (fill_raw(s) && (nd_is_npy(s->raw, s->raw_count) ? read_npy(s) : read_text(s)))
        s->r.status = nd_histogram_finish(out, ctx);
    if (s->r.skipped)
        ND_APPEND(out->shape, "; some numbers on line %zu are not samples", s->r.skipped_line);
    const ndice_status status = nd_reader_finish(&s->r);
    nd_storage_release(s->r.storage);
    free(s);
    return status;
}
