/* ndice verify on what real programs printed, and on what ndice itself prints. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/shell.h"
#include "support/harness.h"

#define PICK(choices) (choices)[random_between(0, sizeof(choices) / sizeof *(choices)-1)]

/* Whether the command's exit status is among the digits of `allowed`. */
__attribute__((format(printf, 2, 3))) static bool exits(const char *allowed, const char *format,
                                                        ...)
{
    char command[8192] = "";
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(command, sizeof command / 2, format, arguments);
    va_end(arguments);
    (void)snprintf(command + length, sizeof command / 2, "; printf $?");
    char *printed = shell_run(command);
    const char *status = printed + strlen(printed) - 1;
    const bool is_allowed = strstr(allowed, status) && (status == printed || status[-1] == '\n');
    if (!is_allowed)
        (void)fprintf(stderr, "$ %s\n--- expected exit %s, got\n%s\n", command, allowed, printed);
    free(printed);
    return is_allowed;
}

/* One digit near the peak of 3d6, 100d6 or 200d6, in whichever spelling the file has. */
static void spoil_text(char *text)
{
    static const char *const peaks[] = {"0.023", "1.650", "1157", "1.157", "11.57", "x1.d",
                                        "xe.d",  "1, 8",  "1/8",  "2.33",  "-2.07", "\n27"};
    for (size_t i = 0; i < sizeof peaks / sizeof *peaks; i++) {
        char *peak = strstr(text, peaks[i]);
        if (peak) {
            peak[strlen(peaks[i]) - 1] ^= 1;
            return;
        }
    }
    ck_abort_msg("no peak to spoil in %.200s", text);
}

static void write_spoilt_copy(const char *path)
{
    static char bytes[1 << 18];
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    const size_t length = fread(bytes, 1, sizeof bytes - 1, file);
    ck_assert(feof(file) && fclose(file) == 0);
    bytes[length] = '\0';
    if (strstr(path, ".npy"))
        for (size_t i = length - 4; i < length; i++) /* the last value, in either byte order */
            bytes[i] ^= 0x10;
    else
        spoil_text(bytes);
    file = fopen("spoilt", "wb");
    ck_assert(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

static int count_sample_failures(const char *name, const char *arguments, const char *allowed)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/tests/read/samples/%s", source_root(), name);
    int failures = !exits(allowed, "ndice verify %s '%s'", arguments, path);
    if (allowed[0] != '0')
        return failures;
    const char *wrong = allowed[1] ? "1 or 2" : "1";
    write_spoilt_copy(path);
    failures += !exits(wrong, "ndice verify %s spoilt <'%s'", arguments, path);
    const char *die = strstr(arguments, "d6");
    failures += !exits(wrong, "ndice verify '%.*sd{1:99,2:99,3:99,4:99,5:99,6:100}'%s '%s'",
                       (int)(die - arguments), arguments, die + 2, path);
    return failures;
}

START_TEST(samples_get_their_verdicts_and_fail_when_spoilt_or_loaded)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/tests/read/samples/expected.tsv", source_root());
    char *text = read_text_file(path);
    char *rest = strchr(text, '\n') + 1;
    int samples = 0;
    int failures = 0;
    shell_enter();
    for (; rest && *rest; samples++) {
        char *fields = strsep(&rest, "\n");
        const char *name = strsep(&fields, "\t");
        const char *arguments = strsep(&fields, "\t");
        failures += count_sample_failures(name, arguments, strsep(&fields, "\t"));
    }
    shell_leave();
    free(text);
    ck_assert_msg(samples > 50 && failures == 0, "%d failures in %d samples", failures, samples);
}
END_TEST

/* Each roll has a chance above 0.01 in every quantity, so that no table is all zeros. */
START_TEST(what_ndice_prints_passes)
{
    static const char *const dice[] = {
        "d6", "d2", "dF", "d{1,2,2,7}", "d{0,4,12}", "d{0:0.7,1:0.3}", "d{-3:1,0:1000,1:1}"};
    static const char *const formats[] = {"tsv", "tsv --header", "csv", "json", "list"};
    static const char *const quantities[] = {"pmf", "cdf", "sf", "at-least"};
    static const char *const columns[][2] = {
        {"count", "--as count"},
        {"fraction", ""},
        {"decimal", ""},
        {"percent", "--as percent"},
        {"sci", ""},
        {"log", "--as log"},
        {"double", ""},
        {"float", "--type binary32"},
        {"hex", ""},
    };
    int failures = 0;
    shell_enter();
    for (int trial = 0; trial < trials(300); trial++) {
        char roll[128];
        const int most = random_between(0, 3) == 0 ? 120 : 4;
        const int count = (int)random_between(1, most);
        const int offset = (int)random_between(-9, 3);
        const char *die = PICK(dice);
        (void)snprintf(roll, sizeof roll, "'%d%s%+d' --quantity %s", count, die, offset,
                       PICK(quantities));
        const char *const *column = PICK(columns);
        const char *format = PICK(formats);
        failures += !exits("0", "ndice %s --show %s --format %s --digits %d | ndice verify %s %s",
                           roll, column[0], format, (int)random_between(3, 25), roll, column[1]);
    }
    shell_leave();
    ck_assert_int_eq(failures, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, samples_get_their_verdicts_and_fail_when_spoilt_or_loaded);
    tcase_add_test(tests, what_ndice_prints_passes);
}
