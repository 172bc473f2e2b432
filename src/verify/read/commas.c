/* Whether a comma between digits separates two numbers, is a decimal point, or groups thousands. */
#include "verify/read/reader.h"

static bool could_be_point(const nd_token *t)
{
    const char *comma = memchr(t->text, ',', t->length);
    return comma && !memchr(t->text, '.', t->length) &&
           !memchr(comma + 1, ',', (size_t)(t->text + t->length - comma - 1));
}

static bool could_be_groups(const nd_token *t)
{
    const char *at = t->text + nd_is_among(*t->text, "+-"), *end = t->text + t->length;
    const size_t lead = strspn(at, "0123456789");
    if (lead == 0 || lead > 3 || *at == '0')
        return false;
    for (at += lead; at < end && *at == ','; at += 4)
        if (strspn(at + 1, "0123456789") != 3)
            return false;
    return !memchr(at, ',', (size_t)(end - at));
}

/* Whether t and the two tokens after it are digits, a comma and digits, with no space. */
static bool is_joined(const nd_token *t, const nd_token *end)
{
    return end - t > 2 && t[1].mark == ',' && t->kind == ND_TOKEN_NUMBER && nd_has_digits(t + 2) &&
           !nd_gap_after(t) && !nd_gap_after(t + 1) && nd_is_digit(*t[2].text);
}

static bool has_leading_zero(const nd_token *t)
{
    return t->text[0] == '0' && nd_is_digit(t->text[1]);
}

/* Returns the last token of the run that starts at `first`, and the run as one token. */
static const nd_token *run_at(const nd_token *first, const nd_token *end, nd_token *run)
{
    const nd_token *last = first;
    while (is_joined(last, end))
        last += 2;
    *run = *first;
    if (last > first) {
        run->length = (uint32_t)(last->text + last->length - first->text);
        run->is_percent = last->is_percent;
        run->has_commas = true;
    }
    return last;
}

/* Runs are single numbers if most stand apart from another cell, as in "3;0,125", or if one that is
 * not in prose has a part such as the 05 of "0,05". */
static bool runs_are_numbers(nd_span all)
{
    size_t runs = 0, apart = 0, neither = 0;
    bool has_zero = false, in_prose = false;
    nd_token run;
    for (const nd_token *t = all.begin; t < all.end; t++) {
        const nd_token *first = t;
        in_prose = t->kind == ND_TOKEN_TEXT || (in_prose && !t->starts_line);
        if (t->is_nested || (t = run_at(t, all.end, &run)) == first)
            continue;
        const nd_token *before = first->starts_line ? NULL : first - 1;
        const nd_token *after = t + 1 == all.end || t[1].starts_line ? NULL : t + 1;
        runs++;
        neither += !could_be_point(&run) && !could_be_groups(&run);
        apart += (before && (nd_has_digits(before) || before->kind == ND_TOKEN_POSITION ||
                             nd_is_among(before->mark, ";\t:=|)]"))) ||
                 (after && (nd_has_digits(after) || nd_is_among(after->mark, ";\t|")));
        has_zero |= !in_prose && has_leading_zero(first + 2);
    }
    return 2 * neither < runs && (2 * apart > runs || (has_zero && neither == 0));
}

void nd_join_commas(nd_reader *r)
{
    const nd_span all = nd_span_of(&r->tokens);
    const bool joins = runs_are_numbers(all);
    r->tokens.count = 0;
    for (nd_token *t = r->tokens.at; t < all.end; t++) {
        nd_token run = *t;
        if (joins && !t->is_nested)
            t += run_at(t, all.end, &run) - t;
        else if (is_joined(t, all.end) && nd_says(t, "0") && has_leading_zero(t + 2))
            t[2].kind = ND_TOKEN_MALFORMED;
        r->tokens.at[r->tokens.count++] = run;
    }
}

/* A cell that could be read both ways follows those that could not. If it cannot, it stays
 * malformed, and is refused if it is needed. */
bool nd_settle_commas(nd_reader *r)
{
    const nd_span cells = nd_span_of(&r->grid.cells);
    bool points = false, groups = false;
    for (const nd_token *t = cells.begin; t < cells.end; t++) {
        points |= t->has_commas && could_be_point(t) && !could_be_groups(t);
        groups |= t->has_commas && could_be_groups(t) && !could_be_point(t);
    }
    groups |= !points && r->hints->expects_counts;
    for (nd_token *t = r->grid.cells.at; t < cells.end; t++) {
        if (!t->has_commas)
            continue;
        const bool is_either = could_be_point(t) && could_be_groups(t);
        const bool is_point = is_either ? points : could_be_point(t);
        if (is_either ? points == groups : !is_point && !could_be_groups(t)) {
            t->kind = is_either ? ND_TOKEN_MALFORMED : ND_TOKEN_TEXT;
            t->has_commas = is_either;
            continue;
        }
        char *text = nd_reader_allocate(r, t->length + 1, 1), *to = text;
        if (!text)
            return false;
        for (const char *at = t->text; at < t->text + t->length; at++)
            if (*at != ',' || is_point)
                *to++ = (char)(*at == ',' ? '.' : *at);
        (void)nd_scan_number(text, false, t);
        r->has_decimal_commas |= is_point;
    }
    return true;
}
