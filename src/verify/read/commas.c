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

/* No number that ends a run such as "7,8,1,000,000" can start before this token: here, the 1. */
static const nd_token *earliest_start(const nd_token *first, const nd_token *last)
{
    const nd_token *start = last - 2;
    for (const nd_token *t = last;
         t > first && strspn(t->text, "0123456789") == 3 && (t == last || t->length == 3); t -= 2)
        start = *t[-2].text == '0' ? start : t - 2;
    return start;
}

/* Makes one cell of "0,25" or "1,000,000". Returns the last token that the cell takes in. The
 * numbers before `*parted` are known to stand alone, which keeps a line's cost linear. */
const nd_token *nd_join_commas(const nd_token *first, const nd_token *end, const nd_token **parted,
                               nd_token *cell)
{
    *cell = *first;
    if (first < *parted)
        return first;
    const nd_token *last = first;
    while (end - last > 2 && nd_is_integer(last) && !last->is_nested && last[1].mark == ',' &&
           last[2].kind == ND_TOKEN_NUMBER && nd_is_digit(*last[2].text) && !nd_gap_after(last) &&
           !nd_gap_after(last + 1))
        last += 2;
    if (last == first)
        return first;
    *parted = earliest_start(first, last);
    nd_token run = *first;
    run.length = nd_text_between(first, last).length;
    run.is_percent = last->is_percent;
    run.has_commas = true;
    if (!could_be_point(&run) && !could_be_groups(&run))
        return first;
    *cell = run;
    return last;
}

/* The first number such as "0,05", whose second part shows that the comma parts nothing. */
const nd_token *nd_find_decimal_comma(nd_span line)
{
    for (const nd_token *t = line.begin; t + 2 < line.end; t++)
        if (t[1].mark == ',' && nd_is_integer(t) && !nd_gap_after(t) && t[1].text[1] == '0' &&
            nd_is_digit(t[1].text[2]))
            return t;
    return NULL;
}

/* A cell that could be read both ways follows those that could not. If it cannot, it stays
 * malformed, and is refused if it is needed. */
bool nd_settle_commas(nd_reader *r)
{
    const nd_span cells = nd_span_of(&r->cells);
    bool points = false, groups = false;
    for (const nd_token *t = cells.begin; t < cells.end; t++) {
        points |= t->has_commas && could_be_point(t) && !could_be_groups(t);
        groups |= t->has_commas && could_be_groups(t) && !could_be_point(t);
    }
    groups |= !points && r->hints->expects_counts;
    for (nd_token *t = r->cells.at; t < cells.end; t++) {
        if (!t->has_commas)
            continue;
        const bool is_either = could_be_point(t) && could_be_groups(t);
        const bool is_point = is_either ? points : could_be_point(t);
        if (is_either ? points == groups : !is_point && !could_be_groups(t)) {
            t->kind = is_either ? ND_TOKEN_MALFORMED : ND_TOKEN_TEXT;
            t->has_commas = is_either;
            continue;
        }
        char *text = nd_reader_allocate(r, t->length + 2, 1);
        if (!text)
            return false;
        *text++ = '\n'; /* where a look back from the token stops */
        char *to = text;
        for (const char *at = t->text; at < t->text + t->length; at++)
            if (*at != ',' || is_point)
                *to++ = (char)(*at == ',' ? '.' : *at);
        (void)nd_scan_number(text, false, t);
        r->has_decimal_commas |= is_point;
    }
    return true;
}
