/* Runs a program for each n in turn, until it is wrong. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../expression.h"
#include "checks.h"
#include "child.h"
#include "template.h"

enum {
    DEFAULT_SECONDS = 60,
    SPARE_BYTES = 64 << 20,
    SPARE_TABLES = 4
};

static exit_code replace_n(ndice_buffer *out, const char *braced, size_t length, const void *n)
{
    if (strncmp(braced, "{n}", length) != 0)
        return append_bytes(out, braced, length);
    return report_status(ndice_buffer_append_integer(out, *(const int64_t *)n), NULL);
}

/* Output counts as endless once it is far longer than the table of exact fractions. */
static size_t output_limit(const verdict *found, const ndice_expr *expr)
{
    question fractions = verdict_question(found);
    fractions.columns = (column_list){{NDICE_COLUMN_FRACTION}, 1};
    ndice_estimate *estimate = NULL;
    double bytes = (double)READING_MAX_BYTES;
    if (question_estimate(&estimate, &fractions, expr, NULL) == NDICE_OK)
        bytes = fmin(bytes, SPARE_BYTES + SPARE_TABLES * ndice_estimate_output_bytes(estimate));
    ndice_estimate_free(estimate);
    return (size_t)bytes;
}

static void find_fault(verdict *found, child_ending ending, child_limits limits)
{
    if (ending.fate == CHILD_TIMED_OUT) {
        found->fault = FAULT_TIMEOUT;
        APPEND(found->fault_text, "the program did not finish within %g s (--timeout)",
               limits.seconds);
    } else if (ending.fate == CHILD_FLOODED) {
        found->fault = FAULT_ENDLESS_OUTPUT;
        APPEND(found->fault_text, "the program printed without end, and was stopped at %zu MiB",
               limits.bytes >> 20);
    } else if (ending.fate == CHILD_CRASHED) {
        found->fault = FAULT_CRASH;
        APPEND(found->fault_text, "the program crashed with signal %d (%s)", ending.number,
               strsignal(ending.number));
    } else if (ending.number != 0) {
        found->fault = FAULT_EXIT_STATUS;
        APPEND(found->fault_text, "the program exited with status %d", ending.number);
    }
}

static exit_code fill_words(char **words, const verdict *found, ndice_buffer *scratch)
{
    for (char *const *word = found->chosen->verify.command; *word; word++, words++) {
        const exit_code code = fill_template(scratch, *word, replace_n, &found->n);
        if (code != EXIT_DONE)
            return code;
        *words = strdup(ndice_buffer_text(scratch));
        if (!*words)
            return report_status(NDICE_ERROR_MEMORY, NULL);
    }
    return EXIT_DONE;
}

static exit_code run_program(verdict *found, const ndice_expr *expr, ndice_buffer *bytes)
{
    const verify_options *own = &found->chosen->verify;
    size_t count = 0;
    while (own->command[count])
        count++;
    char **words = (char **)calloc(count + 1, sizeof *words);
    if (!words)
        return report_status(NDICE_ERROR_MEMORY, NULL);
    const child_limits limits = {own->timeout > 0 ? own->timeout : DEFAULT_SECONDS,
                                 output_limit(found, expr)};
    child_ending ending = {0};
    exit_code code = fill_words(words, found, bytes);
    if (code == EXIT_DONE)
        code = run_child(&ending, bytes, words, limits);
    if (code == EXIT_DONE)
        find_fault(found, ending, limits);
    for (size_t i = 0; i < count; i++)
        free(words[i]);
    free((void *)words);
    return code;
}

static exit_code check_one(verdict *found, const char *pattern, ndice_buffer *bytes)
{
    ndice_expr *expr = NULL;
    exit_code code = fill_template(bytes, pattern, replace_n, &found->n);
    if (code == EXIT_DONE)
        code = parse_expression(&expr, ndice_buffer_text(bytes), found->ctx);
    if (code == EXIT_DONE)
        code = run_program(found, expr, bytes);
    if (code == EXIT_DONE)
        code = found->fault ? report_status(verdict_name(found, expr), NULL)
                            : check_table(found, expr, bytes);
    ndice_expr_free(expr);
    return code;
}

exit_code check_sweep(verdict *found, const char *pattern, ndice_buffer *bytes)
{
    const sweep_range *range = &found->chosen->verify.sweep;
    for (int64_t n = range->first;; n++) {
        verdict_reset(found);
        found->n = n;
        const exit_code code = check_one(found, pattern, bytes);
        if (code != EXIT_DONE)
            return fail(code, "the sweep stopped at n = %" PRId64, n);
        if (n == range->last || !verdict_passed(found))
            return EXIT_DONE;
    }
}
