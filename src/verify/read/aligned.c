/* A printed table, with each column flush left or right under its name. The gutters that are blank
 * in every line part it as delimiters would, so that a label such as "tier 2" is one cell. */
#include "verify/read/reader.h"

enum {
    LONGEST = 1000, /* bytes in a line */
    IN_HEADER = 1,
    IN_ROWS = 2
};

static size_t count_characters(const char *from, const char *to)
{
    size_t count = 0;
    for (; from < to; from++)
        count += !nd_utf8_is_continuation(*from);
    return count;
}

/* In characters, from 0. */
size_t nd_column_of(const nd_token *t)
{
    const char *start = t->text;
    while (start[-1] != '\n')
        start--;
    return count_characters(start, t->text);
}

static size_t end_column(const nd_token *t)
{
    return nd_column_of(t) + count_characters(t->text, t->text + t->length);
}

static bool mark_used(unsigned char *used, nd_span line, unsigned char where)
{
    size_t at = nd_column_of(line.begin);
    if (at + (size_t)(line.end[-1].text - line.begin->text) + line.end[-1].length >= LONGEST)
        return false;
    for (const nd_token *t = line.begin; t < line.end; t++) {
        for (size_t left = count_characters(t->text, t->text + t->length); left > 0; left--)
            used[at++] |= where;
        at += t + 1 < line.end ? count_characters(t->text + t->length, t[1].text) : 0;
    }
    return !nd_find_mark(line, "\t");
}

/* A column has a name and cells, but for an index, which comes first. A stretch with only one of
 * them belongs to the stretch a space away, by preference on its right. Returns 0 if none is. */
static size_t find_columns(const unsigned char *used, size_t *starts)
{
    size_t count = 0, last_end = 0;
    for (size_t at = 0; at < LONGEST; at++) {
        if (!used[at])
            continue;
        const size_t start = at;
        unsigned where = 0;
        for (;; at++) {
            while (used[at])
                where |= used[at++];
            if (where == (IN_HEADER | IN_ROWS) || (!count && where == IN_ROWS) || !used[at + 1])
                break;
        }
        if (where == (IN_HEADER | IN_ROWS) || (!count && where == IN_ROWS))
            starts[count++] = start;
        else if (!count || start != last_end + 1)
            return 0;
        last_end = at;
    }
    starts[count] = SIZE_MAX;
    return count;
}

typedef struct {
    nd_span rest;
    size_t at; /* the column of its first token */
} cursor;

static nd_span next_field(cursor *c, size_t limit)
{
    nd_span field = {c->rest.begin, c->rest.begin};
    for (; field.end < c->rest.end && c->at < limit; field.end++)
        if (field.end + 1 < c->rest.end)
            c->at += count_characters(field.end->text, field.end[1].text);
    c->rest.begin = field.end;
    return field;
}

bool nd_split_aligned(nd_reader *r, nd_span line, const nd_alignment *columns)
{
    cursor c = {line, nd_column_of(line.begin)};
    r->scratch.count = 0;
    for (size_t i = 1; i <= columns->names.count; i++) {
        const nd_token cell = nd_cell_of(next_field(&c, columns->starts[i]), line.begin->line);
        if (!nd_push(r, &r->scratch, &cell))
            return false;
    }
    return true;
}

typedef struct {
    nd_span name, first; /* the header's field, and the first row's */
    bool has_text, has_gap, has_more_than_marks;
    bool hides_numbers; /* in its text */
} column_facts;

/* A cell of text may hold numbers beside words or signs, but not what could be a second cell. */
static bool note_field(column_facts *facts, nd_span field)
{
    const nd_token cell = nd_cell_of(field, 0);
    const bool is_text = cell.kind == ND_TOKEN_TEXT;
    facts->first = facts->first.begin != facts->first.end ? facts->first : field;
    facts->has_text |= is_text;
    facts->has_gap |= field.begin == field.end;
    facts->has_more_than_marks |= nd_count_kind(field, ND_TOKEN_MARK) < nd_span_length(field);
    if (!is_text || !nd_count_digits(field))
        return true;
    facts->hides_numbers = true;
    const ptrdiff_t widest = nd_count_kind(field, ND_TOKEN_TEXT) > 0;
    for (const nd_token *t = field.begin; t + 1 < field.end; t++)
        if (nd_gap_after(t) > widest)
            return false;
    return (!nd_has_digits(field.end - 1) || nd_is_integer(field.end - 1)) &&
           (field.begin->form != ND_VALUE_DECIMAL || nd_span_length(facts->name) < 2);
}

/* Text may hide numbers only if outcomes and values are both elsewhere. A title's words are a
 * space apart, so names that are flush left must be further. */
static bool is_table(const nd_reader *r, const column_facts *facts, nd_names names)
{
    bool is_right = true, is_left = true, hides_numbers = false;
    size_t numeric = 0;
    for (size_t i = 0; i < names.count; i++) {
        const column_facts *own = facts + i;
        /* Marks alone are a rule, or else dashes for labels, or asterisks for values. */
        const bool could_be_data = own->hides_numbers || !own->has_more_than_marks;
        if ((!own->has_more_than_marks && !nd_count_kind(own->name, ND_TOKEN_TEXT)) ||
            (nd_has_known_name(names.at + i, 1) ? could_be_data : own->has_gap && !own->has_text))
            return false;
        hides_numbers |= could_be_data;
        if (own->has_text || own->name.begin == own->name.end)
            continue;
        numeric++;
        is_right &= end_column(own->name.end - 1) == end_column(own->first.end - 1);
        is_left &= nd_column_of(own->name.begin) == nd_column_of(own->first.begin) &&
                   (own->name.begin == facts->name.begin || nd_gap_after(own->name.begin - 1) > 1);
    }
    return (is_right || is_left) && (hides_numbers ? numeric > 1 && !r->is_streamed : numeric > 0);
}

static bool align_under(nd_reader *r, const nd_part *part, nd_span header, nd_alignment *out)
{
    unsigned char used[LONGEST + 2] = {0};
    size_t starts[LONGEST / 2 + 2];
    header.end -= header.end[-1].kind == ND_TOKEN_COMMENT || header.end[-1].mark == '\\';
    bool fits = header.begin < header.end && !header.begin->is_quoted &&
                !nd_count_kind(header, ND_TOKEN_ELLIPSIS) && mark_used(used, header, IN_HEADER);
    for (nd_span rest = part->lines, line; fits && nd_next_row(&rest, &line);)
        fits = mark_used(used, line, IN_ROWS);
    const size_t count = fits ? find_columns(used, starts) : 0;
    if (count < 2)
        return true;
    const nd_names names = {(const char **)nd_reader_allocate(r, count, sizeof(char *)), count};
    column_facts *facts = names.at ? nd_reader_allocate(r, count, sizeof *facts) : NULL;
    size_t *kept = facts ? nd_reader_allocate(r, count + 1, sizeof *kept) : NULL;
    if (!kept)
        return false;
    cursor c = {header, nd_column_of(header.begin)};
    for (size_t i = 0; i < count; i++) {
        nd_span field = facts[i].name = next_field(&c, starts[i + 1]);
        field.begin += field.begin == part->comment.begin && nd_span_length(field) > 1;
        const nd_token name =
            field.begin < field.end ? nd_text_between(field.begin, field.end - 1) : (nd_token){0};
        if (!(names.at[i] = nd_name_of(r, &name)))
            return false;
    }
    for (nd_span rest = part->lines, line; fits && nd_next_row(&rest, &line);) {
        c = (cursor){line, nd_column_of(line.begin)};
        for (size_t i = 0; i < count; i++)
            fits &= note_field(facts + i, next_field(&c, starts[i + 1]));
    }
    if (fits && is_table(r, facts, names) &&
        (header.begin != part->comment.begin || nd_is_header_comment(r, names)))
        *out = (nd_alignment){names, memcpy(kept, starts, (count + 1) * sizeof *kept)};
    return true;
}

bool nd_find_alignment(nd_reader *r, const nd_part *part, nd_alignment *out)
{
    const nd_span above = part->above, header = part->header;
    *out = (nd_alignment){0};
    /* pandas prints the name of an index on a line of its own. */
    if (above.begin && above.begin->line + 1 == header.begin->line &&
        nd_column_of(header.begin) == 0 && nd_column_of(above.begin) > 0) {
        if (!align_under(r, part, above, out))
            return false;
        if (out->names.at && !**out->names.at && end_column(header.end - 1) < out->starts[1])
            return (*out->names.at = nd_name_of(r, header.begin)) != NULL;
        out->names = (nd_names){0};
    }
    if (header.begin && !align_under(r, part, header, out))
        return false;
    return !part->comment.begin || nd_has_known_name(out->names.at, out->names.count) ||
           align_under(r, part, part->comment, out);
}
