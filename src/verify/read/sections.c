/* A file's data are in brackets or in lines. Only for --table is it first cut into sections, where
 * the notation changes, and each is then read as if it were a file. */
#include "verify/read/reader.h"

/* Whether the wanted table is among this section's. If not, they are counted off. */
bool nd_reaches_table(nd_reader *r, size_t tables)
{
    const bool is_here = r->table <= tables;
    r->table -= is_here ? 0 : tables;
    return is_here;
}

static bool read_section(nd_reader *r)
{
    const nd_item *root = NULL;
    nd_join_commas(r);
    if (!nd_is_nested(nd_span_of(&r->tokens)))
        return nd_read_lines(r);
    return nd_parse_brackets(r, &root) && (root ? nd_read_nested(r, root) : nd_read_lines(r));
}

/* A paragraph ends at a blank line, or where text follows numbers. Returns its lines of numbers. */
static size_t next_paragraph(nd_span *rest, nd_span *paragraph)
{
    size_t rows = 0;
    *paragraph = (nd_span){rest->begin, rest->begin};
    for (nd_span ahead = *rest, line; nd_next_line(&ahead, &line); *rest = ahead) {
        const bool has_digits = nd_count_digits(line) > 0;
        if (rows && !line.begin->is_nested &&
            (nd_follows_blank(line.begin) || (!has_digits && nd_count_kind(line, ND_TOKEN_TEXT))))
            break;
        rows += has_digits;
        paragraph->end = line.end;
    }
    return rows;
}

/* A title goes with the table below it, and the short end of a wrapped table with the rest. */
static bool next_section(nd_reader *r, nd_span *rest, nd_span *section)
{
    int notation = -1; /* a delimiter, or '[' */
    const nd_token *end = rest->end, *data_end = end;
    for (nd_span ahead = *rest, paragraph; ahead.begin < end;) {
        const size_t rows = next_paragraph(&ahead, &paragraph);
        const bool is_nested = nd_is_nested(paragraph);
        const size_t numbers = nd_count_digits(paragraph);
        const size_t words = nd_count_kind(paragraph, ND_TOKEN_TEXT);
        if (words && !(is_nested && numbers > 3) &&
            (rows < 2 || (numbers == rows && words >= rows)))
            continue;
        char own = '[';
        if (!is_nested && !nd_choose_delimiter(r, paragraph, &own))
            return false;
        const bool is_new =
            own != notation || (is_nested && paragraph.begin->kind == ND_TOKEN_TEXT);
        if (notation >= 0 && is_new && numbers > (is_nested ? 1 : 3))
            end = data_end;
        notation = notation < 0 && numbers ? own : notation;
        data_end = paragraph.end;
    }
    *section = (nd_span){rest->begin, end};
    rest->begin = end;
    return true;
}

bool nd_read_tokens(nd_reader *r)
{
    r->table = r->hints->table;
    if (!nd_open_labelled_rows(r) || !r->table)
        return r->status == NDICE_OK && read_section(r);
    nd_tokens all = r->tokens;
    r->tokens = (nd_tokens){0};
    bool is_read = true;
    for (nd_span rest = nd_span_of(&all), section;
         is_read && rest.begin < rest.end && !r->grid.cells.count;) {
        r->tokens.count = r->asides.count = r->label.length = 0;
        r->grid.is_keyed = false;
        is_read = next_section(r, &rest, &section) && nd_push_all(r, &r->tokens, section);
        r->has_sections |= rest.begin < rest.end;
        is_read = is_read && read_section(r);
    }
    nd_tokens_release(r, &all);
    return is_read && (r->grid.cells.count || r->hints->table == 1 ||
                       nd_refuse(r, 0, "--table %zu is past the last table, which is %zu",
                                 r->hints->table, r->hints->table - r->table));
}
