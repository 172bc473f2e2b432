/* What the name of a column says about it. A missing name says nothing. */
#include "reader.h"

#include <string.h>
#include <strings.h>

/* The choices are separated by spaces, and case is ignored. */
bool is_one_of(const char *word, const char *choices)
{
    while (word && *choices) {
        size_t length = strcspn(choices, " ");
        if (!strncasecmp(word, choices, length) && !word[length])
            return true;
        choices += length + (choices[length] == ' ');
    }
    return false;
}

bool names_outcomes(const char *name)
{
    return is_one_of(name, "outcome outcomes x xs k s sum sums roll rolls result score face faces "
                           "support key keys names .names #");
}

bool names_counts(const char *name)
{
    return is_one_of(name, "count counts way ways combinations");
}

bool names_percent(const char *name)
{
    return name && (strchr(name, '%') || strcasestr(name, "percent") || is_one_of(name, "pct"));
}

bool names_values(const char *name)
{
    return names_counts(name) || names_percent(name) || (name && !strncasecmp(name, "prob", 4)) ||
           is_one_of(name, "p pmf pdf cdf sf chance freq frequency numerator denominator");
}

bool names_index(const char *name)
{
    return name &&
           (!*name || is_one_of(name, "index idx (index) row") || !strncmp(name, "Unnamed", 7));
}
