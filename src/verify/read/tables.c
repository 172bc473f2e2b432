/* From runs of rows to one table: picks it, joins its wrapped parts, and lines up its columns. */
#include "verify/read/reader.h"

static bool has_column_range(const nd_part *part)
{
    return part->header.begin && nd_is_column_range(part->header);
}

/* A frame too wide for the terminal repeats its row labels under new names. */
static bool continues(const nd_reader *r, const nd_part *part, const nd_part *first)
{
    if (has_column_range(part))
        return has_column_range(first) && !nd_says(part->header.begin + 1, "1");
    const nd_token *name = part->header.begin;
    if (r->delimiter || !name || !first->header.begin || part->rows != first->rows ||
        name->text[-1] != ' ' || name->line != part->break_line ||
        nd_same_text(name, first->header.begin))
        return false;
    for (nd_span rest = part->lines, others = first->lines, row, other;
         nd_next_row(&rest, &row) && nd_next_row(&others, &other);)
        if (!nd_same_text(row.begin, other.begin))
            return false;
    return true;
}

/* "3: 0.25, 4: 0.5" is two rows. The scratch holds the line's cells. */
static bool is_pairs(const nd_reader *r, nd_span line)
{
    size_t pairs = 0;
    for (const nd_token *t = line.begin + 1; t + 1 < line.end; t++)
        pairs += (t->mark == ':' || t->mark == '=') && nd_is_numeric(t - 1) && nd_is_numeric(t + 1);
    return !r->delimiter && !r->wants_rows && 2 * pairs == r->scratch.count;
}

/* Adds the part's rows to the grid, split at the gutters if the columns have names. */
static bool split_rows(nd_reader *r, const nd_part *part, const nd_alignment *columns)
{
    nd_grid *g = &r->grid;
    if (part->damage.line && !columns->names.at)
        return nd_refuse_token(r, &part->damage);
    for (nd_span rest = part->lines, line; nd_next_row(&rest, &line);) {
        if (columns->names.at ? !nd_split_aligned(r, line, columns)
                              : !nd_split_line(r, line, r->delimiter))
            return false;
        const bool has_pairs = is_pairs(r, line);
        g->is_keyed |= has_pairs;
        for (size_t i = 0; i < r->scratch.count; i++) {
            const bool ends_row = i + 1 == r->scratch.count || (has_pairs && i % 2);
            if (!nd_push(r, &g->cells, r->scratch.at + i) || (ends_row && !nd_end_row(r)))
                return false;
        }
    }
    return true;
}

/* Sets the parts side by side. A frame's keep their names, and the first one's row labels. */
static bool join_wrapped(nd_reader *r, const nd_part *parts, size_t count)
{
    nd_grid *g = &r->grid;
    const size_t labels = !has_column_range(parts), rows = parts->rows;
    const size_t most = (size_t)(parts[count - 1].lines.end - parts->lines.begin) + 1;
    const char **all = (const char **)nd_reader_allocate(r, most, sizeof *all);
    for (size_t i = 0, width = labels; all && i < count; i++) {
        nd_alignment columns = {0};
        int64_t start = 0;
        if ((labels && !nd_find_alignment(r, parts + i, &columns)) ||
            !split_rows(r, parts + i, &columns))
            return false;
        if (g->rows != (i + 1) * rows ||
            (!labels &&
             (!nd_whole_value(parts[i].header.begin + 1, &start) || (uint64_t)start != width + 1)))
            return nd_refuse(r, parts[i].lines.begin->line,
                             "these columns do not follow those before; print all of them");
        const nd_span first = nd_grid_row(g, i * rows);
        if (labels && !columns.names.at &&
            !nd_name_columns(r, parts + i, first, nd_span_length(first), &columns.names))
            return false;
        for (size_t column = labels; column < nd_span_length(first); column++)
            all[width++] = column < columns.names.count ? columns.names.at[column] : NULL;
    }
    r->scratch.count = 0;
    for (size_t row = 0; all && row < rows; row++) {
        for (size_t i = 0; i < count; i++) {
            const nd_span cells = nd_grid_row(g, i * rows + row);
            if (nd_span_length(cells) != nd_span_length(nd_grid_row(g, i * rows)))
                return nd_refuse_stray(r, cells.begin->line);
            if (!nd_push_all(r, &r->scratch, (nd_span){cells.begin + (i ? labels : 0), cells.end}))
                return false;
        }
    }
    g->is_indexed = labels;
    g->names = labels ? all : NULL;
    return all && nd_replace_cells(r, rows);
}

/* Cuts or pads each row to the width. Only text and empty cells may be cut. */
static bool set_width(nd_reader *r, size_t width)
{
    nd_grid *g = &r->grid;
    size_t even = 0;
    while (even < g->rows && g->ends[even] == (even + 1) * width)
        even++;
    if (even == g->rows)
        return true;
    r->scratch.count = 0;
    for (size_t row = 0; row < g->rows; row++) {
        const nd_span cells = nd_grid_row(g, row);
        const nd_token empty = {.line = cells.begin->line};
        for (size_t i = 0; i < ND_MAX(width, nd_span_length(cells)); i++) {
            const nd_token *t = i < nd_span_length(cells) ? cells.begin + i : &empty;
            if (i >= width && nd_has_digits(t))
                return nd_refuse(r, t->line,
                                 "this row has %zu cells, but the table has %zu columns",
                                 nd_span_length(cells), width);
            if (i < width && !nd_push(r, &r->scratch, t))
                return false;
        }
    }
    return nd_replace_cells(r, g->rows);
}

static size_t filled_length(nd_span row)
{
    while (row.end > row.begin + 1 && row.end[-1].kind == ND_TOKEN_EMPTY)
        row.end--;
    return nd_span_length(row);
}

static bool line_up_fields(nd_reader *r, const nd_part *part)
{
    nd_grid *g = &r->grid;
    size_t width = 0, reach = 0, shortest = SIZE_MAX;
    for (size_t row = 0; row < g->rows; row++) {
        const nd_span cells = nd_grid_row(g, row);
        width = ND_MAX(width, filled_length(cells));
        shortest = ND_MIN(shortest, nd_span_length(cells));
        for (size_t i = reach; i < nd_span_length(cells); i++)
            reach = nd_has_digits(cells.begin + i) ? i + 1 : reach;
    }
    nd_names names;
    if (!nd_name_columns(r, part, nd_grid_row(g, 0), ND_MIN(g->ends[0], width), &names))
        return false;
    g->names = names.at;
    if (g->names || shortest >= reach)
        return set_width(r, g->names ? names.count : width);
    /* Perhaps a wrapped list, so only the delimiters at the ends of lines go. */
    g->cells.count = 0;
    for (size_t row = 0, start = 0; row < g->rows; row++) {
        const size_t length =
            filled_length((nd_span){g->cells.at + start, g->cells.at + g->ends[row]});
        memmove(g->cells.at + g->cells.count, g->cells.at + start, length * sizeof *g->cells.at);
        start = g->ends[row];
        g->cells.count += length;
        g->ends[row] = (uint32_t)g->cells.count;
    }
    return true;
}

static size_t numbers_from(const nd_token *t, size_t most, ptrdiff_t step)
{
    size_t count = 0;
    while (count < most && nd_is_numeric(t + (ptrdiff_t)count * step))
        count++;
    return count;
}

/* Between spaces, labels such as "1 or 2" and "None" give rows of differing patterns. If all rows
 * start, or all end, with two numbers, whatever lies between those runs is one cell of text. */
static bool merge_labels(nd_reader *r, size_t lead, size_t trail)
{
    nd_grid *g = &r->grid;
    r->scratch.count = 0;
    for (size_t row = 0; row < g->rows; row++) {
        const nd_span cells = nd_grid_row(g, row);
        if (nd_span_length(cells) < lead + trail)
            return nd_refuse_stray(r, cells.begin->line);
        const nd_span middle = {cells.begin + lead, cells.end - trail};
        nd_token label = {.text = cells.begin->text, .line = cells.begin->line};
        for (const nd_token *t = middle.begin; t < middle.end; t++) {
            if (nd_has_digits(t) && !nd_is_integer(t))
                return t->kind == ND_TOKEN_MALFORMED
                           ? nd_refuse_token(r, t)
                           : nd_refuse(r, t->line,
                                       "%s could be a value or part of a label; quote the labels, "
                                       "or line the columns up under a header",
                                       nd_quote(t->text, t->length).text);
            label = *t;
            label.is_in_label = nd_is_numeric(t);
            label.kind = ND_TOKEN_TEXT;
        }
        if (!nd_push_all(r, &r->scratch, (nd_span){cells.begin, middle.begin}) ||
            !nd_push(r, &r->scratch, &label) ||
            !nd_push_all(r, &r->scratch, (nd_span){middle.end, cells.end}))
            return false;
    }
    return nd_replace_cells(r, g->rows);
}

/* "1 way" and "2 ways" are alike. */
static bool is_same_word(const nd_token *a, const nd_token *b)
{
    return a->kind == b->kind && a->length + 1 >= b->length && b->length + 1 >= a->length &&
           memcmp(a->text, b->text, ND_MIN(a->length, b->length)) == 0;
}

/* In lines such as "P(X=3) = 0.5", the text that every row repeats is no column, but names one. */
static bool drop_template(nd_reader *r)
{
    nd_grid *g = &r->grid;
    const size_t width = g->width = g->ends[0];
    const char **names = (const char **)nd_reader_allocate(r, width + 1, sizeof *names);
    bool *is_repeated = names ? nd_reader_allocate(r, width, sizeof *is_repeated) : NULL;
    size_t kept = 0;
    for (size_t column = 0; is_repeated && column < width; column++) {
        const nd_token *t = g->cells.at + column;
        is_repeated[column] = t->kind == ND_TOKEN_TEXT;
        for (size_t row = 1; row < g->rows && is_repeated[column]; row++)
            is_repeated[column] = is_same_word(t, nd_grid_cell(g, row, column));
        kept += !is_repeated[column];
        if (!is_repeated[column])
            continue;
        const char *name = nd_name_of(r, t), *word = name;
        if (!name)
            return false;
        for (const char *at = name; *at; at++)
            word = nd_is_letter(*at) || nd_is_digit(*at) ? word : at + 1;
        if (kept &&
            (nd_is_one_of(name, "way ways") || (column + 1 == width && nd_names_percent(name))))
            names[kept - 1] = name;
        else if (column + 1 < width && (kept || !t[1].is_nested))
            names[kept] = word;
    }
    if (!is_repeated)
        return false;
    g->cells.count = 0;
    for (size_t row = 0; row < g->rows; row++) {
        for (size_t column = 0; column < width; column++)
            if (!is_repeated[column])
                g->cells.at[g->cells.count++] = *nd_grid_cell(g, row, column);
        g->ends[row] = (uint32_t)g->cells.count;
    }
    g->names = kept < width ? names : NULL;
    return true;
}

/* Where the words stand in the rows of a grid. */
typedef struct {
    size_t lead, trail;        /* the numbers that every row starts with, and ends with */
    size_t fewest;             /* numbers in a row */
    size_t wordy;              /* rows with text */
    bool has_only_labels;      /* no text but in the first cell */
    nd_span unlike, with_text; /* the first row unlike the first, and the last with text */
} word_facts;

static word_facts survey_words(const nd_grid *g)
{
    word_facts seen = {SIZE_MAX, SIZE_MAX, SIZE_MAX, .has_only_labels = true};
    for (size_t row = 0; row < g->rows; row++) {
        const nd_span cells = nd_grid_row(g, row);
        const size_t length = nd_span_length(cells), texts = nd_count_kind(cells, ND_TOKEN_TEXT);
        seen.lead = ND_MIN(seen.lead, numbers_from(cells.begin, length, 1));
        seen.trail = ND_MIN(seen.trail, numbers_from(cells.end - 1, length, -1));
        seen.fewest = ND_MIN(seen.fewest, length - texts);
        seen.wordy += texts > 0;
        seen.with_text = texts ? cells : seen.with_text;
        seen.has_only_labels &= texts == (cells.begin->kind == ND_TOKEN_TEXT);
        bool is_alike = length == g->ends[0];
        for (size_t i = 0; i < length && is_alike; i++)
            is_alike = nd_is_numeric(cells.begin + i) == nd_is_numeric(g->cells.at + i);
        seen.unlike = is_alike || seen.unlike.begin ? seen.unlike : cells;
    }
    return seen;
}

/* Makes one cell of each row's label, where the header says it is or else where the rows differ. */
static bool line_up_labels(nd_reader *r, const nd_part *part, const word_facts *seen)
{
    size_t before = SIZE_MAX, after = SIZE_MAX;
    if (part->header.begin && !r->is_streamed && !nd_place_label(r, part->header, &before, &after))
        return false;
    /* One more number than the header has names for may be an index. */
    const nd_token *first = r->grid.cells.at;
    const bool could_be_indexed =
        seen->lead > before &&
        (before ? nd_says(first, "0 1") && nd_is_integer(first + 1) : after == seen->trail);
    if (before <= seen->lead && after <= seen->trail && !could_be_indexed)
        return merge_labels(r, before, after);
    if (!seen->unlike.begin)
        return true;
    if (seen->lead < 2 && seen->trail < 2 && (seen->lead + seen->trail < 2 || seen->fewest > 2))
        return nd_refuse_stray(r, (seen->wordy == 1 ? seen->with_text : seen->unlike).begin->line);
    return merge_labels(r, seen->lead, seen->trail);
}

/* The sign is where the first row has a ':' or '=', if it does. */
static bool line_up_words(nd_reader *r, const nd_part *part, const char *sign)
{
    nd_grid *g = &r->grid;
    const word_facts seen = survey_words(g);
    const nd_token *first = g->cells.at;
    /* "pmf = 0.25 0.5", perhaps wrapped, is a list. */
    if (seen.wordy == 1 && seen.has_only_labels && first->kind == ND_TOKEN_TEXT && sign &&
        (g->rows > 1 || g->ends[0] > 3 || g->ends[0] == r->hints->outcome_count + 1) &&
        sign < first[1].text && !first[1].is_nested) {
        memmove(g->cells.at, g->cells.at + 1, --g->cells.count * sizeof *g->cells.at);
        for (size_t row = 0; row < g->rows; row++)
            g->ends[row]--;
        return true;
    }
    if (seen.wordy && seen.has_only_labels && !r->wants_rows && nd_is_wide(r))
        return true;
    nd_names names;
    if ((seen.wordy && !line_up_labels(r, part, &seen)) ||
        !nd_name_columns(r, part, nd_grid_row(g, 0), g->ends[0], &names))
        return false;
    g->names = names.at;
    first = g->cells.at;
    /* R's write.table quotes the numbers of the rows. */
    g->is_indexed |= g->ends[0] > 1 && first->is_quoted && nd_says(first, "1") &&
                     !first[g->ends[0] - 1].is_quoted;
    /* uniq -c writes a count in seven columns, a space and the line. */
    r->has_counts_first = g->ends[0] == 2 && first->length < 7 && nd_is_integer(first) &&
                          nd_is_integer(first + 1) && nd_column_of(first + 1) == 8 &&
                          nd_column_of(first) + first->length == 7;
    return !seen.wordy || g->names || r->wants_rows || drop_template(r);
}

static bool read_part(nd_reader *r, nd_part *part)
{
    nd_grid *g = &r->grid;
    nd_alignment columns = {0};
    const bool has_title = part->header.begin && part->header.end[-1].mark == ':';
    if (!r->delimiter && !has_title && !nd_find_alignment(r, part, &columns))
        return false;
    g->names = columns.names.at;
    if (g->names)
        return split_rows(r, part, &columns);
    nd_span rest = part->lines, line;
    (void)nd_next_row(&rest, &line);
    const nd_token *mark = nd_find_mark(line, ":=");
    const char *sign = mark ? mark->text : NULL;
    /* A row has no more cells than tokens, so the cells take their place. The header moves away. */
    r->scratch.count = 0;
    if (part->header.begin &&
        (!nd_push_all(r, &r->scratch, part->header) || !nd_keep_scratch(r, &part->header)))
        return false;
    g->cells = (nd_tokens){r->tokens.at, 0, r->tokens.capacity};
    r->tokens = (nd_tokens){0};
    return split_rows(r, part, &columns) &&
           (r->delimiter ? line_up_fields(r, part) : line_up_words(r, part, sign));
}

/* Text between rows parts two tables, and a gap does only in a file with no other sign of one. */
static size_t join_over_gaps(nd_part *parts, size_t count, bool has_breaks)
{
    size_t last = 0;
    for (size_t i = 1; i < count; i++)
        has_breaks |= parts[i].break_line > 0;
    for (size_t i = 1; i < count; i++) {
        if (parts[i].break_line || !has_breaks) {
            parts[++last] = parts[i];
            continue;
        }
        parts[last].lines.end = parts[i].lines.end;
        parts[last].rows += parts[i].rows;
        parts[last].damage = parts[last].damage.line ? parts[last].damage : parts[i].damage;
    }
    return last + 1;
}

/* Whether the numbers are whole, and each above the last. */
static bool ascend(nd_span tokens, int64_t *last)
{
    for (const nd_token *t = tokens.begin; t < tokens.end; t++) {
        const int64_t before = *last;
        if (nd_has_digits(t) && (!nd_whole_value(t, last) || *last <= before))
            return false;
    }
    return true;
}

/* One number or bare outcomes are only a piece of a table, and so is a block whose heading counts
 * on from that of the block before. Delimited tables do not wrap. */
static bool is_piece(const nd_reader *r, const nd_part *part, const nd_part *first)
{
    int64_t last = INT64_MIN;
    const nd_token *name = part->header.begin;
    const bool is_lone = nd_count_digits(part->lines) < 2;
    if (is_lone || r->delimiter)
        return is_lone;
    if ((name && !strncmp(name->text, "[,", 2) && strncmp(name->text, "[,1]", 4) != 0) ||
        (nd_count_kind(part->header, ND_TOKEN_TEXT) < 2 && ascend(part->lines, &last)))
        return true;
    last = INT64_MIN;
    nd_span rest = part->lines, before = part[part > first ? -1 : 0].lines, top, above;
    return part > first && nd_next_row(&rest, &top) && nd_next_row(&before, &above) &&
           nd_count_digits(above) > 2 && ascend(above, &last) && ascend(top, &last);
}

/* Where there are several tables, only a caption that touches the chosen one could be its row. */
static void forget_other_tables(nd_reader *r, const nd_part *first, const nd_part *last)
{
    const nd_span all = nd_span_of(&r->asides);
    r->asides.count = 0;
    for (const nd_token *t = all.begin; t < all.end; t++)
        if (t->line + 1 >= first->lines.begin->line && t->line <= last->lines.end[-1].line + 1)
            r->asides.at[r->asides.count++] = *t;
    if (first->lines.begin->kind == ND_TOKEN_TEXT)
        r->label = *first->lines.begin;
}

/* A footer has more than one word, stands apart, or says that the work is done. */
static void note_last_word(nd_reader *r, const nd_part *part)
{
    const nd_token *end = nd_span_of(&r->tokens).end, *t = part->lines.end - 1;
    t -= t->kind == ND_TOKEN_COMMENT;
    if (t->kind != ND_TOKEN_TEXT ||
        (part->rows > 1 && nd_count_kind(part->lines, ND_TOKEN_TEXT) > 1))
        t = part->lines.end;
    if (t < end && (t->kind == ND_TOKEN_TEXT || nd_is_among(t->mark, "-?")) &&
        !nd_follows_blank(t) &&
        (t + 1 == end || t[1].starts_line || t[1].kind == ND_TOKEN_COMMENT) &&
        !nd_says(t, "done done. end finished ok"))
        r->last_word = *t;
}

/* Only where a language prints the type: Julia's "3-element Vector{Float32}:" above the rows, and
 * pandas's "dtype: float32" below a Series. */
static void note_type(nd_reader *r, nd_span title, const nd_part *last)
{
    nd_span rest = {last->lines.end, nd_span_of(&r->tokens).end}, line;
    for (const nd_token *t = title.begin; t && t + 1 < title.end; t++)
        r->is_binary32 |= t[1].mark == '}' && nd_says(t, "float32") && title.end[-1].mark == ':';
    if (nd_next_line(&rest, &line) && nd_span_length(line) > 2 && nd_says(line.end - 3, "dtype") &&
        line.end[-2].mark == ':' && nd_says(line.begin, "dtype name length")) {
        r->is_binary32 |= nd_says(line.end - 1, "float32");
        r->grid.is_indexed = true;
    }
}

bool nd_choose_table(nd_reader *r, nd_part *parts, size_t count, bool may_wrap)
{
    nd_part *start = parts, *first = parts, *last = parts;
    size_t tables = 1;
    count = join_over_gaps(parts, count, r->has_sections);
    for (nd_part *part = parts + 1; part < parts + count; part++) {
        if (!continues(r, part, start)) {
            if (tables <= r->table &&
                (is_piece(r, part, parts) || (start + 1 == part && is_piece(r, start, parts))))
                return nd_refuse(r, part->lines.begin->line,
                                 "this could start a table or continue one; put the table in a "
                                 "file of its own");
            start = part;
            tables++;
        }
        if (tables > 1 && !r->table)
            return nd_refuse(r, part->break_line,
                             "this line interrupts the data; if a second table starts here, choose "
                             "one with --table, or else start the line with #");
        if (tables == ND_MAX(r->table, 1)) {
            first = start;
            last = part;
        }
    }
    if (!nd_reaches_table(r, tables))
        return true;
    if (tables > 1)
        forget_other_tables(r, first, last);
    note_last_word(r, last);
    note_type(r, first->header, last);
    for (const nd_token *t = first->lines.begin;
         t > r->tokens.at && t[-1].starts_line && t[-1].kind == ND_TOKEN_COMMENT; t--)
        r->comments_above++;
    if (last > first || has_column_range(first))
        return join_wrapped(r, first, (size_t)(last - first) + 1) && nd_lay_out(r, false);
    return read_part(r, first) && nd_lay_out(r, may_wrap);
}
