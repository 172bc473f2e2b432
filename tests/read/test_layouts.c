/* Whole tables: as R, pandas, Polars and Node printed 3d6, and in random layouts with one value
 * spoilt. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/shell.h"
#include "support/harness.h"
#include "verify/read/reading.h"

#define PICK(choices) (choices)[random_between(0, sizeof(choices) / sizeof *(choices)-1)]

enum {
    ROWS = 16
};

static const int WAYS[ROWS] = {1, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1};

/* NULL if the file is read as exactly these values of 3d6; else the refusal, or "misread". */
static const char *reading_fault(const char *file, const double *values, bool partial,
                                 ndice_ctx *ctx)
{
    const nd_read_hints hints = {
        .lowest = 3, .highest = 18, .outcome_count = ROWS, .partial = partial};
    nd_reading got;
    const bool is_read = nd_read_values(&got, file, strlen(file), &hints, ctx) == NDICE_OK;
    bool is_same = is_read && got.count == ROWS && !got.marked_binary32 && !got.marked_percent;
    for (size_t i = 0; is_same && i < ROWS; i++)
        is_same = got.values[i].form != ND_VALUE_BINARY &&
                  fabs(strtod(got.values[i].text, NULL) - values[i]) < 1e-6 &&
                  (!got.has_outcomes || got.values[i].outcome == 3 + (int64_t)i);
    nd_reading_release(&got);
    return is_same ? NULL : is_read ? "misread" : ndice_ctx_error(ctx);
}

static void fill_right_values(double *values)
{
    for (size_t i = 0; i < ROWS; i++)
        values[i] = WAYS[i] / 216.0;
}

START_TEST(reads_what_programs_print)
{
    char pattern[4096], file[8192];
    double values[ROWS];
    glob_t paths;
    ndice_ctx *ctx = ndice_ctx_new();
    fill_right_values(values);
    (void)snprintf(pattern, sizeof pattern, "%s/tests/read/layouts/*", source_root());
    ck_assert_int_eq(glob(pattern, 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        FILE *in = fopen(paths.gl_pathv[i], "rb");
        ck_assert_ptr_nonnull(in);
        file[fread(file, 1, sizeof file - 1, in)] = '\0';
        ck_assert_int_eq(fclose(in), 0);
        const char *fault = reading_fault(file, values, false, ctx);
        ck_assert_msg(!fault, "%s: %s", paths.gl_pathv[i], fault);
    }
    globfree(&paths);
    ndice_ctx_free(ctx);
}
END_TEST

static const char *const LABELS[] = {
    "miss",  "miss",  "big hit", "None", "6- miss", "7-9",           "10+",       "tier 2",
    "total", "max",   "#1",      "12",   "n/a",     "dtype=float32", "3 omitted", "1,000",
    "a\\",   "(low)", "it's",    "a\nb", "",        "5\" die",       "x",         "P(12) = 0.5"};

static const char *const COMMENTS[] = {"# dtype=float32",      "// against 1,000 rolls",
                                       "# zeros omitted here", "# it's \"C:\\",
                                       "# not percent",        ""};

typedef struct {
    char delimiter;  /* 'j' for JSON records, ' ' for spaces */
    int label_place; /* 3 for none */
    bool has_header, has_index, quotes_all;
} layout;

static void write_label(FILE *out, const layout *how, const char *label)
{
    const bool is_json = how->delimiter == 'j';
    const bool is_quoted =
        is_json || how->quotes_all || strpbrk(label, how->delimiter == ' ' ? ",\n\"(" : ",\n\"");
    fputs(is_quoted ? "\"" : "", out);
    for (; *label; label++) {
        if (*label == '"' || (is_json && (*label == '\\' || *label == '\n')))
            fputc(is_json ? '\\' : '"', out);
        fputc(is_json && *label == '\n' ? 'n' : *label, out);
    }
    fputs(is_quoted ? "\"" : "", out);
}

/* Row -1 is the header. */
static void write_row(FILE *out, const layout *how, int row, const double *values)
{
    const bool is_json = how->delimiter == 'j';
    const char separator[] = {(char)(is_json ? ',' : how->delimiter), '\0'};
    if (is_json)
        fputs(row ? ",{" : "[{", out);
    else if (how->has_index && how->has_header)
        fprintf(out, "%.*d%s", row >= 0, row < 0 ? 0 : row, separator);
    for (int place = 0, field = 0; place < (how->label_place < 3 ? 3 : 2); place++) {
        const char *name = place == how->label_place ? "kind" : field++ ? "p" : "sum";
        fputs(place ? separator : "", out);
        if (is_json || row < 0)
            fprintf(out, is_json ? "\"%s\": " : "%s", name);
        if (row >= 0 && *name == 'k')
            write_label(out, how, row % 4 ? PICK(LABELS) : "hit");
        else if (row >= 0)
            fprintf(out, "%.15g", *name == 'p' ? values[row] : row + 3);
    }
    fputs(!is_json ? "\n" : row + 1 < ROWS ? "}\n" : "}]\n", out);
}

/* A row of outcomes above a row of values, as a CSV file, or wrapped as pandas and R print it. */
static void write_wide(FILE *out, const layout *how, const double *values)
{
    const bool is_printed = how->delimiter == ' ';
    const int block = is_printed ? (int)random_between(4, ROWS) : ROWS;
    const bool has_index = how->has_header && how->has_index, is_r = is_printed && how->quotes_all;
    const char *const names[] = {"", has_index || how->label_place % 2 ? "sum" : "", "p"};
    for (int start = 0; start < ROWS; start += block) {
        for (int row = !has_index; row < 3; row++) {
            fprintf(out, "%-*s", is_printed ? 4 : 0, how->has_header ? names[row] : "");
            for (int i = start; i < start + block && i < ROWS; i++) {
                char cell[32];
                (void)snprintf(cell, sizeof cell, row == 0 && is_r ? "[,%.0f]" : "%.15g",
                               row == 2 ? values[i] : i + (row ? 3 : is_r));
                fprintf(out, "%.*s%*s", i > start || how->has_header, &how->delimiter,
                        is_printed ? 22 : 0, cell);
            }
            fputc('\n', out);
        }
        fputs(is_r ? "" : "\n", out);
    }
}

static char *write_table(const double *values)
{
    const layout how = {",,;\t| j"[random_between(0, 6)], (int)random_between(0, 3),
                        random_between(0, 2) > 0, random_between(0, 3) == 0,
                        random_between(0, 3) == 0};
    char *file = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&file, &size);

    fputs(random_between(0, 3) ? "" : "Results for 3 dice\n", out);
    const bool is_wide = how.delimiter != 'j' && random_between(0, 3) == 0;
    if (is_wide) {
        fprintf(out, "%s\n", PICK(COMMENTS));
        write_wide(out, &how, values);
    }
    for (int row = how.has_header && how.delimiter != 'j' ? -1 : 0; !is_wide && row < ROWS; row++) {
        if (random_between(0, 9) == 0)
            fprintf(out, "%s\n", PICK(COMMENTS));
        write_row(out, &how, row, values);
    }
    fputs(random_between(0, 3) ? "" : "mean = 10.5\n", out);
    ck_assert_int_eq(fclose(out), 0);
    return file;
}

static bool passes(const char *file, bool partial, ndice_roll *roll)
{
    ndice_verifier *verifier = ndice_verifier_new();
    ndice_report *report = NULL;
    if (partial)
        ASSERT_OK(ndice_verifier_set(verifier, "partial", NULL, NULL));
    const bool is_pass =
        ndice_verify_text(&report, verifier, roll, file, strlen(file), NULL) == NDICE_OK &&
        ndice_report_passed(report);
    ndice_report_free(report);
    ndice_verifier_free(verifier);
    return is_pass;
}

/* A spoilt value reaches the judge at its own outcome, or the file is refused. One trial in ten is
 * left right, and must pass unless it is refused. */
START_TEST(a_spoilt_value_is_never_lost)
{
    static const double wrong[] = {0.9, 0, 1, 12, -0.25, 1e-30};
    ndice_ctx *ctx = ndice_ctx_new();
    const int count = trials(3000);
    int refused = 0;
    ndice_expr *expr = NULL;
    ndice_roll *roll = NULL;
    ASSERT_OK(ndice_expr_parse(&expr, "3d6", ctx));
    ASSERT_OK(ndice_roll_new(&roll, expr, ctx));
    for (int trial = 0; trial < count; trial++) {
        double values[ROWS];
        fill_right_values(values);
        const bool is_right = random_between(0, 9) == 0;
        if (!is_right)
            values[random_between(0, 2) ? random_between(0, ROWS - 1)
                                        : (ROWS - 1) * random_between(0, 1)] = PICK(wrong);
        char *file = write_table(values);
        const char *fault = reading_fault(file, values, trial % 2, ctx);
        ck_assert_msg(!fault || strcmp(fault, "misread") != 0, "misread:\n%s", file);
        ck_assert_msg(passes(file, trial % 2, roll) == (is_right && !fault), "%s", file);
        refused += fault != NULL;
        free(file);
    }
    ck_assert_msg(refused < count / 50, "%d of %d were refused", refused, count);
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
}
END_TEST

/* Each line of expected.tsv has a file, the arguments, and the exit statuses that are right. */
START_TEST(awkward_files_get_their_verdicts)
{
    shell_enter();
    char *printed =
        shell_run("cd \"$NDICE_SOURCE/tests/read/awkward\"; set -f; sed 1d expected.tsv | "
                  "while IFS='\t' read -r file arguments statuses; do "
                  "ndice verify $arguments $file >/dev/null 2>&1; "
                  "case $statuses in *$?*) printf . ;; *) echo $file ;; esac; done");
    shell_leave();
    ck_assert_str_eq(printed, "...................");
    free(printed);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, awkward_files_get_their_verdicts);
    tcase_add_test(tests, reads_what_programs_print);
    tcase_add_test(tests, a_spoilt_value_is_never_lost);
}
