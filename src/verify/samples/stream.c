/* The window on a file of samples, and the choice of a way to read them. */
#include "verify/samples/stream.h"

#include <errno.h>
#include <stdlib.h>

#include "base/context.h"

enum {
    SURVEYED_TOKENS = 8192
};

static bool fill_raw(nd_stream *s)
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

static void use_raw(nd_stream *s, const char *rest)
{
    s->raw_count -= (size_t)(rest - s->raw);
    memmove(s->raw, rest, s->raw_count);
}

/* Makes sure of the lookahead. Tokens that were taken before it are void. */
static bool fill_text(nd_stream *s)
{
    nd_tokeniser *t = &s->tokeniser;
    while (s->text_end - t->at < ND_LOOKAHEAD && (!s->has_ended || s->raw_count)) {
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

static bool is_cut_by_window(const nd_stream *s, const char *at)
{
    return at == s->text_end && (!s->has_ended || s->raw_count);
}

bool nd_add_sample(nd_stream *s, const nd_token *t)
{
    int64_t outcome = 0;
    if (t->kind != ND_TOKEN_NUMBER)
        return nd_refuse_token(&s->r, t);
    if (t->is_beyond || t->relation || !nd_whole_value(t, &outcome))
        return nd_refuse(&s->r, t->line, "%s is not a whole number of 64 bits, as a sample must be",
                         t->is_stored ? "a value" : nd_quote(t->text, t->length).text);
    nd_sample_rows *rows = &s->rows;
    rows->last = (uint64_t)outcome;
    rows->sum += rows->last;
    if (rows->cells++ == 0) {
        rows->start = rows->count ? rows->start : rows->last;
        rows->lacks_index |= rows->last != rows->start + rows->count;
    }
    s->r.status = nd_histogram_add(s->out, outcome, 1, s->r.ctx);
    return s->r.status == NDICE_OK;
}

void nd_end_sample_row(nd_stream *s)
{
    nd_sample_rows *rows = &s->rows;
    if (!rows->cells)
        return;
    rows->lacks_index |= rows->cells < 2;
    rows->lacks_totals |= rows->cells < 3 || rows->sum != 2 * rows->last;
    rows->has_sum |= rows->last != 0;
    rows->count++;
    rows->cells = rows->sum = 0;
}

/* Every number of a matrix is a sample, but not of "0 7" and "1 5", or of "3 4 7" and "2 3 5". */
static bool check_columns_alike(nd_stream *s)
{
    const nd_sample_rows *rows = &s->rows;
    nd_end_sample_row(s);
    const bool has_index = !rows->lacks_index && rows->start < 2;
    return rows->count < 4 || !(has_index || (!rows->lacks_totals && rows->has_sum)) ||
           nd_refuse(&s->r, 0, "%s; choose the samples with --column",
                     has_index ? "the first column counts the rows"
                               : "the last column is the sum of the others");
}

static bool read_npy(nd_stream *s)
{
    nd_reader *r = &s->r;
    nd_npy array = {0};
    if (!nd_npy_header(r, s->raw, s->raw_count, &array))
        return false;

    const size_t wanted = s->request ? strtoul(s->request, NULL, 10) : 0;
    if (s->request && (wanted < 1 || wanted > array.columns))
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
        if (!array.is_by_columns && i % array.columns == 0)
            nd_end_sample_row(s);
        if ((!wanted || wanted - 1 == (array.is_by_columns ? i / array.rows : i % array.columns)) &&
            !nd_add_sample(s, &cell))
            return false;
    }
    use_raw(s, at);
    return r->status == NDICE_OK && fill_raw(s) &&
           ((i == array.rows * array.columns && !s->raw_count) ||
            nd_refuse(r, 0, "the .npy file's length does not match its shape"));
}

bool nd_stream_token(nd_stream *s, nd_token *t, bool may_move)
{
    for (;;) {
        if (may_move && !fill_text(s))
            return false;
        const bool has_token = nd_next_token(&s->tokeniser, t);
        if (!is_cut_by_window(s, s->tokeniser.at))
            return true;
        if (has_token || !may_move)
            return nd_check_limit(&s->r, t->line, "the length of a row or a word in bytes",
                                  SIZE_MAX, ND_LOOKAHEAD);
    }
}

bool nd_at_line_end(const nd_stream *s)
{
    const char *at = s->tokeniser.at;
    while (*at == ' ' || (*at == '"' && s->tokeniser.in_message))
        at++;
    return *at == '\n' || (!*at && !is_cut_by_window(s, at));
}

/* Returns where the first lines end, or the first part of one long line, and sets whether most of
 * their numbers are in brackets. */
static const char *survey_tokens(const nd_stream *s, bool *is_nested)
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

static bool read_text(nd_stream *s)
{
    bool is_nested = false;
    s->text[1] = '\n';
    s->tokeniser.at = s->text + 1;
    s->text_end = s->text + 2;
    if (!fill_text(s))
        return false;
    const char *end = survey_tokens(s, &is_nested);
    return is_nested ? nd_stream_nested(s) : nd_stream_rows(s, end);
}

ndice_status nd_read_samples(nd_histogram *out, nd_read_fn read, void *data,
                             const nd_read_hints *hints, ndice_ctx *ctx)
{
    *out = (nd_histogram){.shape = "a list of samples"};
    nd_stream *s = calloc(1, sizeof *s);
    if (!s)
        return ND_OUT_OF_MEMORY(ctx);
    s->r = (nd_reader){.hints = hints, .ctx = ctx, .wants_rows = true, .is_streamed = true};
    s->out = out;
    s->request = hints->column ? hints->column : hints->argument;
    s->read = read;
    s->data = data;
    if (hints->table > 1)
        nd_refuse(&s->r, 0, "samples are read from a file of one table, so --table must be 1");
    else if (fill_raw(s) && (nd_is_npy(s->raw, s->raw_count) ? read_npy(s) : read_text(s)) &&
             check_columns_alike(s))
        s->r.status = nd_histogram_finish(out, ctx);
    if (s->r.skipped)
        ND_APPEND(out->shape, "; some numbers on line %zu are not samples", s->r.skipped_line);
    const ndice_status status = nd_reader_finish(&s->r);
    nd_storage_release(s->r.storage);
    free(s);
    return status;
}
