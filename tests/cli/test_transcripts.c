/* Runs every console block of the README, the manual, this folder and tests/compat.
 *
 * A line "$ command" is run by sh, and the lines up to the next command are its exact output,
 * standard error included. The commands of one page share a scratch folder.
 */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/shell.h"
#include "support/harness.h"

/* ASan, TSan and QEMU reserve so many addresses that they cannot start under ulimit -v. */
static const char skip_mark[] = "<!-- skip under sanitizers and emulators -->";

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer) ||                           \
    defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
static const bool is_sanitized = true;
#else
static const bool is_sanitized = false;
#endif

static glob_t pages;

typedef struct {
    const char *path;
    const char *line;
    int number;
} cursor;

static bool is_at(const cursor *place, const char *prefix)
{
    return strncmp(place->line, prefix, strlen(prefix)) == 0;
}

static void advance(cursor *place)
{
    place->line += strcspn(place->line, "\n");
    place->line += *place->line == '\n';
    place->number++;
}

/* Runs the command at the cursor, and moves past its output. */
static bool command_matches(cursor *place)
{
    const int number = place->number;
    ck_assert_msg(is_at(place, "$ "), "%s:%d: expected a command", place->path, number);
    char *command = strndup(place->line + 2, strcspn(place->line + 2, "\n"));
    advance(place);
    const char *expected = place->line;
    while (*place->line && !is_at(place, "$ ") && !is_at(place, "```"))
        advance(place);
    const size_t length = (size_t)(place->line - expected);

    char *actual = shell_run(command);
    const bool matches = strlen(actual) == length && memcmp(actual, expected, length) == 0;
    if (!matches)
        (void)fprintf(stderr, "%s:%d: $ %s\n--- expected\n%.*s--- got\n%.4000s\n", place->path,
                      number, command, (int)length, expected, actual);
    free(actual);
    free(command);
    return matches;
}

static int count_failures(cursor place)
{
    int failures = 0;
    for (; *place.line; advance(&place)) {
        if (!is_at(&place, "```console"))
            continue;
        advance(&place);
        while (!is_at(&place, "```"))
            failures += !command_matches(&place);
    }
    return failures;
}

START_TEST(page_shows_what_the_commands_print)
{
    const char *path = pages.gl_pathv[_i];
    char *text = read_text_file(path);
    int failures = 0;
    if ((is_sanitized || getenv("NDICE_TEST_EMULATED")) && strstr(text, skip_mark)) {
        (void)fprintf(stderr, "%s: skipped under this sanitizer or emulator\n", path);
    } else {
        shell_enter();
        failures = count_failures((cursor){path, text, 1});
        shell_leave();
    }
    free(text);
    ck_assert_msg(failures == 0, "%s: %d commands printed something else", path, failures);
}
END_TEST

void add_tests(TCase *tests)
{
    static const char *const patterns[] = {"README.md", "docs/*.md", "tests/cli/*.md",
                                           "tests/compat/*.md"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        char pattern[4096];
        (void)snprintf(pattern, sizeof pattern, "%s/%s", source_root(), patterns[i]);
        (void)glob(pattern, i > 0 ? GLOB_APPEND : 0, NULL, &pages);
    }
    tcase_add_loop_test(tests, page_shows_what_the_commands_print, 0, (int)pages.gl_pathc);
}
