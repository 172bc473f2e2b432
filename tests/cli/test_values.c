/* Published values. Each row of values.tsv has a group, the arguments, the output with spaces for
 * tabs and line ends and * for any field, and the source of the value. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/shell.h"
#include "support/harness.h"

static bool is_match(const char *actual, const char *expected)
{
    for (; *expected; expected++) {
        if (*expected == '*')
            actual += strcspn(actual, "\t\n");
        else if (*actual == *expected || (*expected == ' ' && (*actual == '\t' || *actual == '\n')))
            actual++;
        else
            return false;
    }
    return strcmp(actual, "\n") == 0;
}

static bool prints(const char *arguments, const char *expected)
{
    char *command = NULL;
    ck_assert_int_gt(asprintf(&command, "ndice %s || echo exit $?", arguments), 0);
    char *actual = shell_run(command);
    const bool matches = is_match(actual, expected);
    if (!matches)
        (void)fprintf(stderr, "ndice %s\n--- expected\n%s\n--- got\n%.4000s\n", arguments, expected,
                      actual);
    free(actual);
    free(command);
    return matches;
}

START_TEST(every_row_matches_its_source)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/tests/cli/values.tsv", source_root());
    char *text = read_text_file(path);
    int rows = 0;
    int failures = 0;
    shell_enter();
    for (char *rest = strchr(text, '\n') + 1; rest && *rest;) {
        char *fields = strsep(&rest, "\n");
        (void)strsep(&fields, "\t");
        const char *arguments = strsep(&fields, "\t");
        const char *expected = strsep(&fields, "\t");
        ck_assert_ptr_nonnull(expected);
        failures += !prints(arguments, expected);
        rows++;
    }
    shell_leave();
    free(text);
    ck_assert_msg(rows > 0 && failures == 0, "%d of %d rows failed", failures, rows);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_row_matches_its_source);
}
