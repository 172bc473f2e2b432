/* What the name of a column says about it. A missing name says nothing. */
#include "verify/read/reader.h"

#include <stdlib.h>
#include <strings.h>

/* The length of the first of the space-separated choices that stands whole at `at`, or 0. */
size_t nd_match(const char *at, const char *choices)
{
    while (*choices) {
        const size_t length = strcspn(choices, " ");
        if ((*at | 32) == (*choices | 32) && !strncasecmp(at, choices, length) &&
            !nd_is_letter(at[length]) && !nd_is_digit(at[length]))
            return length;
        choices += length + (choices[length] == ' ');
    }
    return 0;
}

bool nd_is_one_of(const char *word, const char *choices)
{
    return word && *word && !word[nd_match(word, choices)];
}

bool nd_says(const nd_token *t, const char *choices)
{
    return t && !t->is_stored && t->length && nd_match(t->text, choices) == t->length;
}

bool nd_names(const char *name, nd_name_sense sense)
{
    static const struct {
        unsigned senses;
        const char *names;
    } familiar[] = {
        {ND_NAMES_OUTCOMES, "outcome outcomes x xs k s sum sums roll rolls result score face faces "
                            "support key keys names .names var1 sample samples #"},
        {ND_NAMES_VALUES, "p pmf pdf cdf sf chance freq frequency numerator denominator"},
        {ND_NAMES_VALUES | ND_NAMES_COUNTS, "count counts way ways combinations"},
        {ND_NAMES_INDEX, "index idx (index) row id trial"},
        {ND_NAMES_LABELS, "label labels name note notes comment comments remark remarks tag "
                          "description desc category kind verdict tier band group"},
        {ND_NAMES_PARAMETER, "shape dim die dice sides faces range weights"}};
    if (!name)
        return false;
    unsigned senses = !*name || !strncmp(name, "Unnamed", 7) ? ND_NAMES_INDEX : 0;
    if (!strncasecmp(name, "prob", 4) || !strncasecmp(name, "p(", 2))
        senses |= ND_NAMES_VALUES;
    if (strchr(name, '%') || strcasestr(name, "percent") || nd_is_one_of(name, "pct"))
        senses |= ND_NAMES_VALUES | ND_NAMES_PERCENT;
    for (size_t i = 0; i < ND_LENGTH(familiar); i++)
        if ((familiar[i].senses & sense) && nd_is_one_of(name, familiar[i].names))
            return true;
    return senses & sense;
}

bool nd_any_names(const char *const *names, size_t count, nd_name_sense sense)
{
    for (size_t i = 0; names && i < count; i++)
        if (nd_names(names[i], sense))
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
