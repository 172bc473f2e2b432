/* Published values. Each row of values.tsv has a group, the arguments, the output with spaces for
 * tabs, and the source of the value. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/shell.h"
#include "support/harness.h"

static const char *const groups[] = {"sums",  "events", "logs",  "rounded",
                                     "pools", "stats",  "games", "research"};

static bool prints(const char *arguments, const char *expected)
{
    char *command = NULL;
    ck_assert_int_gt(asprintf(&command, "ndice %s || echo exit $?", arguments), 0);
    char *actual = shell_run(command);
    for (char *tab = strchr(actual, '\t'); tab; tab = strchr(tab, '\t'))
        *tab = ' ';
    const size_t length = strlen(expected);
    const bool matches =
        strncmp(actual, expected, length) == 0 && strcmp(actual + length, "\n") == 0;
    if (!matches)
        (void)fprintf(stderr, "ndice %s\n--- expected\n%s\n--- got\n%.4000s\n", arguments, expected,
                      actual);
    free(actual);
    free(command);
    return matches;
}

START_TEST(group_matches_its_sources)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/tests/cli/values.tsv", source_root());
    char *text = read_text_file(path);
    int rows = 0;
    int failures = 0;
    shell_enter();
    for (char *rest = text; rest;) {
        char *fields = strsep(&rest, "\n");
        if (strcmp(strsep(&fields, "\t"), groups[_i]) != 0)
            continue;
        const char *arguments = strsep(&fields, "\t");
        const char *expected = strsep(&fields, "\t");
        ck_assert_ptr_nonnull(expected);
        failures += !prints(arguments, expected);
        rows++;
    }
    shell_leave();
    free(text);
    ck_assert_msg(rows > 0 && failures == 0, "%s: %d of %d rows failed", groups[_i], failures,
                  rows);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, group_matches_its_sources, 0, sizeof groups / sizeof *groups);
}
