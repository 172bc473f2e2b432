/* Runs a program for each n in turn, until it is wrong. */
#include "checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../expression.h"
#include "../sweep.h"
#include "base/buffer.h"
#include "child.h"

enum {
    DEFAULT_SECONDS = 60,
    SPARE_BYTES = 64 << 20,
    SPARE_TABLES = 4
};

typedef struct {
    const options *chosen;
    const ndice_verifier *verifier;
    ndice_ctx *ctx;
    int64_t n;
    ndice_buffer text; /* scratch, then what the program printed */
} run;

/* Output counts as endless once it is far longer than the table of exact fractions. */
static size_t output_limit(const run *self, ndice_roll *roll)
{
    const ndice_column column = NDICE_COLUMN_FRACTION;
    ndice_query *query = ndice_query_new();
    ndice_estimate *estimate = NULL;
    double bytes = NDICE_MAX_FILE_BYTES;
    if (query && !reads_samples(&self->chosen->verify) &&
        ndice_query_set_columns(query, &column, 1) == NDICE_OK &&
        ndice_roll_estimate(&estimate, roll, query, self->ctx) == NDICE_OK)
        bytes = fmin(bytes, SPARE_BYTES + SPARE_TABLES * ndice_estimate_output_bytes(estimate));
    ndice_estimate_free(estimate);
    ndice_query_free(query);
    return (size_t)bytes;
}

/* Returns the fault's name, or NULL if the program behaved. */
static const char *describe_fault(ndice_buffer *text, child_ending ending, child_limits limits)
{
    switch (ending.fate) {
    case CHILD_TIMED_OUT:
        nd_buffer_add_format(text, "the program did not finish within %g s (--timeout)",
                             limits.seconds);
        return "timeout";
    case CHILD_FLOODED:
        nd_buffer_add_format(text, "the program printed without end, and was stopped at %zu MiB",
                             limits.bytes >> 20);
        return "endless-output";
    case CHILD_CRASHED:
        nd_buffer_add_format(text, "the program crashed with signal %d (%s)", ending.number,
                             strsignal(ending.number));
        return "crash";
    case CHILD_EXITED:
        break;
    }
    nd_buffer_add_format(text, "the program exited with status %d", ending.number);
    return ending.number != 0 ? "exit-status" : NULL;
}

static exit_code run_program(child_ending *ending, run *self, child_limits limits)
{
    char *const *command = self->chosen->verify.command;
    size_t count = 0;
    while (command[count])
        count++;
    char **words = (char **)calloc(count + 1, sizeof *words);
    if (!words)
        return report_status(NDICE_ERROR_MEMORY, NULL);
    exit_code code = EXIT_DONE;
    for (size_t i = 0; i < count && code == EXIT_DONE; i++) {
        code = fill_in_n(&self->text, command[i], self->n);
        if (code == EXIT_DONE)
            code = report_status(nd_buffer_take(&words[i], &self->text), NULL);
    }
    if (code == EXIT_DONE)
        code = run_child(ending, &self->text, words, limits);
    for (size_t i = 0; i < count; i++)
        ndice_text_free(words[i]);
    free((void *)words);
    return code;
}

static exit_code check_program(ndice_report **report, run *self, ndice_roll *roll)
{
    const double timeout = self->chosen->verify.timeout;
    const child_limits limits = {timeout > 0 ? timeout : DEFAULT_SECONDS, output_limit(self, roll)};
    child_ending ending = {0};
    const exit_code code = run_program(&ending, self, limits);
    if (code != EXIT_DONE)
        return code;
    ndice_buffer sentence = {0};
    const char *fault = describe_fault(&sentence, ending, limits);
    const ndice_status status =
        fault ? ndice_report_new_fault(report, self->verifier, roll, fault,
                                       ndice_buffer_text(&sentence), self->ctx)
              : ndice_verify_text(report, self->verifier, roll, ndice_buffer_text(&self->text),
                                  self->text.length, self->ctx);
    nd_buffer_release(&sentence);
    return report_status(status, self->ctx);
}

static exit_code check_one(ndice_report **report, run *self, const char *pattern)
{
    ndice_expr *expr = NULL;
    ndice_roll *roll = NULL;
    exit_code code = fill_in_n(&self->text, pattern, self->n);
    if (code == EXIT_DONE)
        code = parse_expression(&expr, ndice_buffer_text(&self->text), self->ctx);
    if (code == EXIT_DONE)
        code = report_status(ndice_roll_new(&roll, expr, self->ctx), self->ctx);
    if (code == EXIT_DONE)
        code = check_program(report, self, roll);
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    nd_buffer_release(&self->text);
    return code;
}

exit_code check_sweep(ndice_report **report, const options *chosen, const ndice_verifier *verifier,
                      const char *pattern, ndice_ctx *ctx)
{
    run self = {.chosen = chosen, .verifier = verifier, .ctx = ctx};
    sweep each = {.rest = chosen->sweep};
    uint64_t runs = 0;
    while ((runs == 0 || ndice_report_passed(*report)) && sweep_next(&each)) {
        if (runs++ > 0)
            ndice_report_free(*report);
        *report = NULL;
        self.n = each.n;
        const exit_code code = check_one(report, &self, pattern);
        if (code != EXIT_DONE)
            return report_sweep_stopped(code, self.n);
    }
    const sweep_extent extent = sweep_measure(chosen->sweep);
    ndice_report_set_sweep(*report, extent.first, extent.last, runs, self.n);
    return EXIT_DONE;
}
