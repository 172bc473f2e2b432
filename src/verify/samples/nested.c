/* Samples in brackets: in lists, or one in each row or record. The path of a list is the words
 * before the brackets and the keys on the way in, and that of a member is its key and its list's
 * path. All samples have one path. */
#include "verify/samples/stream.h"

#include <stdlib.h>

enum {
    MOST_IN_FOOTERS = 3 /* numbers after the brackets */
};

/* An open bracket, or the file itself. */
typedef struct {
    char name[64];       /* the key in force; of the file, the last line's words */
    uint64_t hash, path; /* hashes of the name, and of the names out to the file's */
    uint64_t list_path;  /* that of the nearest list, or 0 */
    bool names_roll;     /* as {"seed": 42} does */
    bool is_chosen;      /* a name on the path was asked for */
    bool has_key;        /* `name` is not inherited */
    char mark;
    size_t line, items;
    uint64_t total;     /* of the samples, when it opened */
    size_t barren_line; /* of its first record that has no sample */
    uint64_t records;   /* that have one */
} level;

typedef struct {
    nd_stream *s;
    level levels[ND_MAX_NESTING + 1], *top;
    level source;  /* where the first sample was */
    size_t column; /* that was asked for, from 1; or 0 */
    size_t widest; /* row, in items */
    size_t title_line, numbers_after;
    int64_t count; /* the last member named as counts are, or 0 */
    bool counts_vary, has_records;
    bool has_rival; /* a member that was passed over, and is no index or parameter */
} walk;

static void set_name(walk *w, const nd_token *t, size_t kept)
{
    level *own = w->top;
    const level *outer = own > w->levels ? own - 1 : &(level){0};
    if (kept && kept + 1 < sizeof own->name)
        own->name[kept++] = ' ';
    const size_t length = ND_MIN(t->length, sizeof own->name - 1 - kept);
    memcpy(own->name + kept, t->text, length);
    own->name[kept + length] = '\0';
    own->hash = 1;
    for (const char *at = own->name; *at; at++)
        own->hash = own->hash * 257 + (unsigned char)*at;
    own->path = outer->path * 65537 + own->hash;
    own->names_roll |=
        !w->source.line && nd_is_one_of(own->name, "seed dice sides expr expression");
    own->is_chosen = outer->is_chosen || (w->s->request && !strcmp(own->name, w->s->request));
    own->has_key = own > w->levels;
}

static uint64_t path_of(const level *own)
{
    return own->has_key ? own->list_path * 65537 + own->hash : own->path;
}

static bool open_level(walk *w, const nd_token *t)
{
    const size_t depth = (size_t)(w->top - w->levels) + 1;
    if (!nd_check_limit(&w->s->r, t->line, "the depth of brackets", depth, ND_MAX_NESTING))
        return false;
    level *outer = w->top++;
    outer->items++;
    *w->top = (level){.path = outer->path + (w->column > 0),
                      .is_chosen = outer->is_chosen,
                      .mark = t->mark,
                      .line = t->line,
                      .total = w->s->out->total};
    w->top->list_path = t->mark == '[' ? w->top->path : outer->list_path;
    if (depth > 1)
        memcpy(w->top->name, outer->name, sizeof outer->name);
    return true;
}

/* JSON.stringify leaves out a member that is undefined, so a record without a sample is a roll that
 * failed, and so is a null among records. The line is 0 for a record with a sample. */
static bool count_record(walk *w, size_t barren_line)
{
    level *own = w->top;
    w->has_records |= !barren_line && own->records++ > 0;
    own->barren_line = own->barren_line ? own->barren_line : barren_line;
    return !own->records || !own->barren_line ||
           nd_refuse(&w->s->r, own->barren_line,
                     "a record here has no sample, but others do; mend it or delete it");
}

/* The very first record may describe the roll. */
static bool close_level(walk *w)
{
    const level *inner = w->top--;
    const uint64_t total = w->s->out->total;
    const bool is_record =
        inner->mark == '{' || (w->column && (inner->items || inner->mark == '['));
    nd_end_sample_row(w->s);
    if (w->top->has_key || !is_record || (!total && inner->names_roll && w->top->items == 1))
        return true;
    return count_record(w, total > inner->total ? 0 : inner->line);
}

static bool is_wanted(const walk *w)
{
    const level *own = w->top;
    const char *request = w->s->request;
    if (w->column)
        return own->items == w->column && !own->has_key;
    if (request && (!own->is_chosen || !strcmp(own->name, request)))
        return own->is_chosen;
    return own->has_key ? nd_is_one_of(own->name, "x k roll result outcome sample sum total value")
                        : !nd_names(own->name, ND_NAMES_PARAMETER);
}

/* Of text. Before the first sample, "roll": "2d6" is a title. */
static bool stands_for_sample(const walk *w, const nd_token *text)
{
    if (w->source.line)
        return path_of(w->top) == path_of(&w->source);
    return text->is_quoted && is_wanted(w) &&
           (w->top->has_key ? !nd_is_digit(*text->text) && *text->text != 'd' : !*w->top->name);
}

static bool pass_value(walk *w, const nd_token *t)
{
    const level *own = w->top;
    int64_t count = 0;
    if (!w->column)
        nd_note_skipped(&w->s->r, t->line);
    if (!own->has_key)
        return count_record(w, t->line);
    if (nd_names_frequency(own->name) && nd_whole_value(t, &count)) {
        w->counts_vary |= w->count && count != w->count;
        w->count = count;
    }
    w->has_rival = w->has_rival || (!nd_names(own->name, ND_NAMES_INDEX | ND_NAMES_PARAMETER) &&
                                    !nd_is_one_of(own->name, "i n batch run seed"));
    return true;
}

static bool refuse_second_source(walk *w, size_t line)
{
    if (w->top->records)
        return count_record(w, line);
    if (strcmp(w->top->name, w->source.name) == 0)
        return nd_refuse(
            &w->s->r, line,
            "a second list of samples starts here; name the one to judge with --column");
    return nd_refuse(
        &w->s->r, line, "%s and %s could both hold the samples; choose one with --column",
        nd_quote(w->source.name, SIZE_MAX).text, nd_quote(w->top->name, SIZE_MAX).text);
}

static bool take_value(walk *w, const nd_token *t)
{
    const bool is_source = w->source.line && path_of(w->top) == path_of(&w->source);
    if ((w->column || !is_source) && !is_wanted(w))
        return pass_value(w, t);
    if (!w->source.line)
        w->source = *w->top;
    else if (!is_source)
        return refuse_second_source(w, t->line);
    return nd_add_sample(w->s, t);
}

/* The name of a call, as in array([...]), is no part of a title, and nor is a log's time. */
static bool take_outside(walk *w, const nd_token *t)
{
    nd_stream *s = w->s;
    if (t->is_null && t->is_first && nd_at_line_end(s))
        return count_record(w, t->line);
    if (t->kind == ND_TOKEN_TEXT && *s->tokeniser.at != '(' &&
        !(nd_is_digit(*t->text) && memchr(t->text, ':', t->length))) {
        set_name(w, t, t->line == w->title_line ? strlen(w->top->name) : 0);
        w->title_line = t->line;
    }
    if (!nd_has_digits(t))
        return true;
    w->numbers_after += s->out->total > 0;
    nd_note_skipped(&s->r, t->line);
    return (w->numbers_after <= MOST_IN_FOOTERS &&
            (t->line == w->title_line || !nd_at_line_end(s))) ||
           nd_refuse(&s->r, t->line, "this number is outside the brackets");
}

static bool take_inside(walk *w, const nd_token *t)
{
    const char *next = w->s->tokeniser.at + (*w->s->tokeniser.at == ' ');
    const bool is_remark = /* "Rolls (seed 7)" */
        w->top->mark == '(' && !w->source.line && t->kind == ND_TOKEN_TEXT && nd_is_digit(*next);
    if (*next == ':' || *next == '=' || is_remark) {
        set_name(w, t, 0);
        return t->kind == ND_TOKEN_TEXT ||
               nd_refuse(&w->s->r, t->line,
                         "these numbers have keys; print a list, or if they are counts give --as "
                         "histogram");
    }
    const bool is_size = /* Int32Array(100) [ */
        t->text[-1] == '(' && *next == ')' && nd_is_among(next[1 + (next[1] == ' ')], "[{");
    if (is_size || (t->kind == ND_TOKEN_TEXT && *next == '('))
        return true;
    w->top->items++;
    w->widest = ND_MAX(w->widest, w->top->items);
    if (t->kind == ND_TOKEN_ELLIPSIS && !t->is_quoted)
        return nd_refuse_token(&w->s->r, t);
    if (t->kind == ND_TOKEN_TEXT && !stands_for_sample(w, t))
        return w->top->has_key || count_record(w, t->line);
    return take_value(w, t);
}

/* Beside other numbers, one scalar could be their sum, and the lists of records their dice. */
static bool check_source(const walk *w)
{
    nd_stream *s = w->s;
    const level *source = &w->source;
    if (w->column && s->out->total < w->widest)
        return nd_refuse(
            &s->r, 0, "--column %zu needs rows in brackets, and more rows than columns", w->column);
    if (!s->request && source->has_key && w->counts_vary)
        return nd_refuse(&s->r, source->line, "these are counts; give --as histogram");
    if (s->r.skipped && (!source->line ||
                         (!s->request && *source->name &&
                          (source->has_key ? s->out->total == 1 : w->has_records && w->has_rival))))
        return nd_refuse(&s->r, s->r.skipped_line,
                         "these numbers could be the samples; name their member with --column");
    if (*source->name)
        ND_APPEND(s->out->shape, " (%s)", nd_abridge(source->name).text);
    return true;
}

bool nd_stream_nested(nd_stream *s)
{
    walk w = {.s = s};
    w.top = w.levels;
    if (s->request && !s->request[strspn(s->request, "0123456789")])
        w.column = strtoul(s->request, NULL, 10);
    nd_token t = {0};
    for (char before = 0; nd_stream_token(s, &t, true) && t.kind != ND_TOKEN_EMPTY;
         before = t.mark) {
        while (w.top > w.levels + s->tokeniser.depth)
            if (!close_level(&w))
                return false;
        if (t.mark == ',' && before == ',' && t.is_nested)
            return nd_refuse_token(&s->r, &(nd_token){.line = t.line});
        if (t.mark ? w.top < w.levels + s->tokeniser.depth && !open_level(&w, &t)
                   : t.kind != ND_TOKEN_COMMENT &&
                         !(w.top > w.levels ? take_inside : take_outside)(&w, &t))
            return false;
    }
    if (s->r.status == NDICE_OK && s->tokeniser.depth > 0)
        return nd_refuse(&s->r, t.line, "a bracket is never closed; is the file cut short?");
    return s->r.status == NDICE_OK && check_source(&w);
}
