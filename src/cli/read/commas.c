/* Whether a comma between digits separates two numbers, is a decimal point, or groups thousands.
 * The file is judged as a whole, by its runs of digits, commas and points outside brackets. */
#include "reader.h"

#include <string.h>

typedef struct {
    size_t first_line;
    bool not_point, not_groups;
    bool one_number; /* something shows that a run is a single number */
} evidence;

static bool is_grouped(const char *run, const char *end)
{
    size_t lead = strspn(run, "0123456789");
    if (lead == 0 || lead > 3 || *run == '0')
        return false;
    for (run += lead; run < end && *run == ','; run += 4)
        if (strspn(run + 1, "0123456789") != 3)
            return false;
    return !memchr(run, ',', (size_t)(end - run));
}

static void weigh_run(evidence *e, const char *run, const char *end, bool set_apart, size_t line)
{
    while (end[-1] == ',' || end[-1] == '.')
        end--;
    const char *comma = memchr(run, ',', (size_t)(end - run));
    if (!comma)
        return;
    if (!e->first_line)
        e->first_line = line;
    e->not_groups |= !is_grouped(run, end);
    e->not_point |=
        memchr(run, '.', (size_t)(end - run)) || memchr(comma + 1, ',', (size_t)(end - comma - 1));
    e->one_number |= set_apart || (comma[1] == '0' && is_digit(comma[2]));
}

/* Returns the line's end. */
static const char *weigh_line(evidence *e, const char *at, size_t line)
{
    size_t depth = 0;
    bool after_cell = false;
    for (const char *start = at; *at && *at != '\n';) {
        if (!is_digit(*at)) {
            depth += *at == '[' || *at == '{' || *at == '(';
            depth -= depth && (*at == ']' || *at == '}' || *at == ')');
            at++;
            continue;
        }
        const char *end = at + strspn(at, "0123456789,.");
        bool quoted = at > start && at[-1] == '"' && (*end == '"' || *end == '%');
        bool in_word = at > start && is_letter(at[-1]);
        if (!depth && !in_word)
            weigh_run(e, at, end, quoted || after_cell || *end == ';' || *end == '\t', line);
        after_cell = end[-1] != ',' && *end && strchr(" \t;:|)]", *end);
        at = end;
    }
    return at;
}

bool find_comma_role(reader *r)
{
    evidence e = {0};
    size_t line = 1;
    for (const char *at = r->text; *at; line++) {
        at = *at == '#' ? at + strcspn(at, "\n") : weigh_line(&e, at, line);
        at += *at == '\n';
    }
    if (!e.one_number || (e.not_point && e.not_groups))
        r->commas = COMMA_SEPARATES;
    else if (e.not_groups)
        r->commas = COMMA_IS_POINT;
    else if (e.not_point || r->hints->expects_counts)
        r->commas = COMMA_GROUPS;
    else
        return refuse(r, e.first_line,
                      "a comma could be a decimal point or group thousands; write decimal points "
                      "and no groups, or give --as count");
    return true;
}
