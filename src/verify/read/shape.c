/* What a row or a column is made of. */
#include "verify/read/reader.h"

nd_shape nd_shape_of(nd_span cells, size_t stride)
{
    nd_shape shape = {.start = ND_NOT_WHOLE,
                      .least = INT64_MAX,
                      .most = INT64_MIN,
                      .is_whole = true,
                      .ascends = true};
    size_t run = 0, inexact = 0; /* since the last text */
    for (size_t i = 0; i < nd_span_length(cells); i += stride, shape.cells++) {
        const nd_token *t = cells.begin + i;
        const bool is_text = t->kind == ND_TOKEN_TEXT;
        const bool is_inexact = nd_has_digits(t) && !nd_is_integer(t);
        int64_t value = 0;
        if (shape.is_whole && nd_has_digits(t)) {
            shape.is_whole = nd_whole_value(t, &value);
            shape.ascends &= shape.is_whole && (!shape.digits || value > shape.most ||
                                                t->is_beyond || t->relation == ND_SIGN_GREATER);
            shape.start = shape.is_whole && !shape.digits ? value : shape.start;
            shape.least = ND_MIN(shape.least, value);
            shape.most = ND_MAX(shape.most, value);
        }
        shape.first = shape.first.kind == ND_TOKEN_EMPTY ? *t : shape.first;
        shape.numbers += nd_is_numeric(t);
        shape.digits += nd_has_digits(t);
        shape.inexact += is_inexact;
        shape.words += is_text;
        shape.nulls += t->is_null;
        shape.quoted += t->is_quoted;
        shape.ranges += t->is_range && nd_has_digits(t);
        run = is_text ? 0 : run + nd_has_digits(t);
        inexact = is_text ? 0 : inexact + is_inexact;
        shape.holds_list |= run > 8 || inexact > 2;
        shape.has_pair |= i > 0 && nd_is_numeric(t) && nd_is_numeric(t - 1);
    }
    return shape;
}

/* Adds what only the line's tokens show. In a template, "1 way" and "2 ways" are alike. */
void nd_study_line(nd_span line, nd_span cells, nd_shape *shape)
{
    const bool is_command = line.begin->mark == '$' && line.begin->text[1] == ' ';
    size_t numbers = 0;
    bool has_bare_pair = false, counts_things = false;
    for (const nd_token *t = line.begin; t < line.end; t++) {
        const bool after_number = t > line.begin && nd_is_numeric(t - 1);
        has_bare_pair |= after_number && nd_is_numeric(t) && !is_command;
        counts_things |=
            after_number && t->kind == ND_TOKEN_TEXT &&
            nd_match(t->text, "dice sides rows rolls samples trials values outcomes entries cases "
                              "tests combinations probabilities s ms us ns sec secs seconds");
        shape->is_tail |= !numbers && nd_is_among(t->mark, "<>");
        shape->lead = numbers ? shape->lead : shape->template;
        numbers += nd_is_numeric(t);
        if (numbers < 2 && nd_is_numeric(t))
            shape->template = shape->template * 257 + 256;
        for (size_t i = 0; numbers < 2 && !nd_is_numeric(t) && i < t->length; i++)
            if (t->text[i] != 's')
                shape->template = shape->template * 257 + (unsigned char)t->text[i];
    }
    const nd_token *value = cells.end - 1;
    const bool starts_with_number = nd_is_numeric(&shape->first);
    shape->is_vector = nd_find_mark(line, (char[]){ND_R_POSITION, 0});
    shape->has_marks = shape->is_vector || nd_find_mark(line, "[]{}()#/:=+-");
    shape->is_remark =
        shape->words && !shape->delimiter && !has_bare_pair && (counts_things || shape->is_tail);
    shape->is_tabular = !shape->words || has_bare_pair ||
                        (shape->delimiter && (starts_with_number || shape->numbers > 1)) ||
                        (starts_with_number && (shape->has_pair || nd_is_numeric(value)));
    while (value > cells.begin && !nd_is_numeric(value))
        value--;
    const nd_token *outcome = value - (value > cells.begin);
    outcome -= outcome > cells.begin && nd_says(outcome, "is gives has p probability prob");
    shape->is_key = shape->cells == 2 && nd_is_integer(value) && nd_span_length(line) > 2 &&
                    nd_says(line.end - 3, "x k sum outcome roll");
    shape->gives_value = outcome < value && nd_is_integer(outcome) && !value->is_nested &&
                         (!nd_is_integer(value) || nd_says(value, "0 1")) && !shape->is_remark &&
                         (outcome + 1 == value || !nd_says(&shape->first, "n dice"));
}

bool nd_is_summary(const nd_shape *line)
{
    return nd_says(&line->first, ND_STATISTICS " min max range count n dice sides seed");
}
