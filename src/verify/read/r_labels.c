/* The positions and names that R prints beside the elements of a vector or a list. */
#include "verify/read/reader.h"

#include <stdlib.h>

/* R starts each line with the position of its first value. With one value a line, and not all [1],
 * the positions are outcomes. */
static bool check_positions(nd_reader *r, bool *are_outcomes)
{
    int64_t next = 0;
    bool has_wrapped = false;
    for (nd_span rest = nd_span_of(&r->tokens), line;
         !*are_outcomes && nd_next_line(&rest, &line);) {
        if (line.begin->kind != ND_TOKEN_POSITION)
            continue;
        const int64_t position = strtoll(line.begin->text, NULL, 10);
        *are_outcomes = position != 1 && next <= 2;
        if (position != 1 && position != next && !*are_outcomes)
            return nd_refuse(r, line.begin->line, "[%lld] should be [%lld]; print the whole vector",
                             (long long)position, (long long)next);
        if (position == 1 && !r->table &&
            (has_wrapped ||
             (next > 3 && nd_span_length(line) == 2 && nd_has_digits(line.begin + 1))))
            return nd_refuse(r, line.begin->line,
                             "a second vector starts; print only one, or choose with --table");
        has_wrapped |= position != 1;
        next = *are_outcomes ? 0 : position + (int64_t)nd_span_length(line) - 1;
    }
    return true;
}

/* Drops R's positions, unless they are outcomes. The name of an element, as in $`12`, starts a row
 * with whatever the line below it holds. */
bool nd_drop_r_labels(nd_reader *r)
{
    bool are_outcomes = false;
    if (!check_positions(r, &are_outcomes))
        return false;
    const nd_span all = nd_span_of(&r->tokens);
    r->tokens.count = 0;
    for (nd_token *t = r->tokens.at; t < all.end; t++) {
        const bool is_name = t->mark == '$' && t->starts_line && all.end - t > 2 &&
                             t[1].is_quoted && nd_is_integer(t + 1) && t[2].starts_line;
        if (is_name) {
            t[1].starts_row = true;
            t[2].starts_line = false;
        }
        if (t->kind == ND_TOKEN_POSITION && are_outcomes)
            t->kind = ND_TOKEN_NUMBER;
        if (t->kind != ND_TOKEN_POSITION && !is_name)
            r->tokens.at[r->tokens.count++] = *t;
        else if (t + 1 < all.end)
            t[1].starts_line |= t->starts_line;
        r->grid.is_keyed |= is_name || are_outcomes;
    }
    return true;
}
