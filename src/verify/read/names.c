/* What the name of a column says about it. A missing name says nothing. */
#include "verify/read/reader.h"

#include <stdlib.h>
#include <strings.h>

/* The choices are separated by spaces, and case is ignored. */
static bool is_choice(const char *word, size_t length, const char *choices)
{
    while (*choices) {
        const size_t size = strcspn(choices, " ");
        if (size == length && !strncasecmp(word, choices, length))
            return true;
        choices += size + (choices[size] == ' ');
    }
    return false;
}

bool nd_is_one_of(const char *word, const char *choices)
{
    return word && is_choice(word, strlen(word), choices);
}

bool nd_says(const nd_token *t, const char *choices)
{
    return t && !t->is_stored && is_choice(t->text, t->length, choices);
}

bool nd_names_outcomes(const char *name)
{
    return nd_is_one_of(name, "outcome outcomes x xs k s sum sums roll rolls result score face "
                              "faces support key keys names .names var1 sample samples #");
}

bool nd_names_counts(const char *name)
{
    return nd_is_one_of(name, "count counts way ways combinations");
}

bool nd_names_percent(const char *name)
{
    return name && (strchr(name, '%') || strcasestr(name, "percent") || nd_is_one_of(name, "pct"));
}

bool nd_names_values(const char *name)
{
    return nd_names_counts(name) || nd_names_percent(name) ||
           (name && (!strncasecmp(name, "prob", 4) || !strncasecmp(name, "p(", 2))) ||
           nd_is_one_of(name, "p pmf pdf cdf sf chance freq frequency numerator denominator");
}

bool nd_names_index(const char *name)
{
    return name && (!*name || nd_is_one_of(name, "index idx (index) row id trial") ||
                    !strncmp(name, "Unnamed", 7));
}

bool nd_names_labels(const char *name)
{
    return nd_is_one_of(name, "label labels name note notes comment comments remark remarks tag "
                              "description desc category kind verdict tier band group");
}

/* The 3 of "3 dice" or "3 rows" is no outcome. */
bool nd_counts_things(const nd_token *t, nd_span line)
{
    return t + 1 < line.end && nd_is_integer(t) && !t[1].is_quoted && nd_gap_after(t) == 1 &&
           nd_says(t + 1, "dice sides rows values values... outcomes entries cases "
                          "combinations probabilities...");
}

/* "done in 0.3 s" */
bool nd_is_timing(nd_span line)
{
    return nd_span_length(line) > 2 && line.begin->kind == ND_TOKEN_TEXT &&
           nd_has_digits(line.end - 2) && nd_says(line.end - 1, "s s. ms us ns sec secs seconds");
}

/* "P(X >= 15) = 0.09" */
bool nd_is_tail(nd_span line)
{
    const nd_token *sign = nd_find_mark(line, "<>");
    return sign && sign->is_nested && line.begin->kind == ND_TOKEN_TEXT &&
           !nd_find_mark(line, ",;|\t") && nd_count_digits(line) == 2;
}

bool nd_names_summary(const nd_token *word)
{
    return nd_says(word, "total totals sum all mean average avg expected variance var sd std stdev "
                         "standard deviation median mode min max range count n dice sides seed "
                         "time elapsed checksum name length dtype shape trials iterations");
}

/* Of a member that describes the roll or the array. */
bool nd_names_parameter(const char *name)
{
    return nd_is_one_of(name, "shape dim dice sides faces range");
}

bool nd_has_known_name(const char *const *names, size_t count)
{
    for (size_t i = 0; names && i < count; i++)
        if (nd_names_outcomes(names[i]) || nd_names_values(names[i]))
            return true;
    return false;
}

/* A token's text as a name, with JSON's \u03a3 as its character and a doubled quote as one. */
char *nd_name_of(nd_reader *r, const nd_token *t)
{
    char *name = nd_reader_copy(r, t->text, t->length), *to = name;
    for (const char *at = name; name && *at; at++) {
        char digits[5] = "";
        if (at[0] == '\\' && at[1] == 'u' && strspn(at + 2, "0123456789abcdefABCDEF") >= 4)
            memcpy(digits, at + 2, 4);
        const unsigned long code = strtoul(digits, NULL, 16);
        if (code < 0x80) {
            at += at[0] == '"' && at[1] == '"';
            *to++ = (char)(*at == '\n' ? ' ' : *at);
            continue;
        }
        if (code >= 0x800)
            *to++ = (char)(0xE0 | code >> 12);
        *to++ = (char)(code >= 0x800 ? 0x80 | (code >> 6 & 0x3F) : 0xC0 | code >> 6);
        *to++ = (char)(0x80 | (code & 0x3F));
        at += 5;
    }
    while (to > name && to[-1] == ' ')
        to--;
    if (to)
        *to = '\0';
    return name;
}
