/* ndice verify: its options, and its report. */
#include "verify.h"

#include <string.h>

#include "../expression.h"
#include "../output.h"
#include "checks.h"

static exit_code reject_conflicts(const options *chosen)
{
    const verify_options *own = &chosen->verify;
    if (chosen->sweep && own->cases)
        return fail(EXIT_BAD_INPUT, "--sweep runs a program, and --cases reads a fixture; give one "
                                    "of them");
    if (chosen->sweep && own->path)
        return fail(EXIT_BAD_INPUT, "--sweep reads no file; put -- before the command %s",
                    quote(own->path).text);
    if (chosen->sweep && (!own->command || !own->command[0]))
        return fail(EXIT_BAD_INPUT, "--sweep needs a command, as in: ndice verify --sweep 1..50 "
                                    "'{n}d6' -- ./program '{n}'");
    if (chosen->sweep)
        return EXIT_DONE;
    if (own->timeout > 0)
        return fail(EXIT_BAD_INPUT, "--timeout is for the command of --sweep");
    if (strcmp(chosen->expression, "@-") == 0 && is_standard_input(own->path))
        return fail(EXIT_BAD_INPUT,
                    "standard input cannot hold both the expression and the values");
    return EXIT_DONE;
}

static exit_code write_report(const ndice_report *report, const options *chosen)
{
    const ndice_report_style style =
        chosen->format == NDICE_FORMAT_JSON ? NDICE_REPORT_JSON : NDICE_REPORT_TEXT;
    char *text = NULL;
    output out;
    exit_code code = report_status(ndice_format_report(&text, report, style), NULL);
    if (code == EXIT_DONE)
        code = output_open(&out, chosen->output_path);
    if (code == EXIT_DONE) {
        /* In one write, so that a reader who wants only the first line breaks no pipe. */
        output_text(&out, text);
        code = output_close(&out, EXIT_DONE);
    }
    ndice_text_free(text);
    return code == EXIT_DONE && !ndice_report_passed(report) ? EXIT_WRONG_VALUE : code;
}

exit_code run_verify(const options *chosen)
{
    const verify_options *own = &chosen->verify;
    ndice_ctx *ctx = options_context(chosen);
    ndice_verifier *verifier = ndice_verifier_new();
    ndice_buffer *expression = ndice_buffer_new();
    ndice_report *report = NULL;
    exit_code code =
        ctx && verifier && expression ? EXIT_DONE : report_status(NDICE_ERROR_MEMORY, NULL);
    for (size_t i = 0; i < own->setting_count && code == EXIT_DONE; i++)
        code = report_status(
            ndice_verifier_set(verifier, own->settings[i].option, own->settings[i].text, ctx), ctx);
    if (code == EXIT_DONE)
        code = reject_conflicts(chosen);
    if (code == EXIT_DONE)
        code = read_expression_text(expression, chosen->expression);
    if (code == EXIT_DONE)
        code = (chosen->sweep ? check_sweep : check_file)(&report, chosen, verifier,
                                                          ndice_buffer_text(expression), ctx);
    if (code == EXIT_DONE)
        code = write_report(report, chosen);
    ndice_report_free(report);
    ndice_buffer_free(expression);
    ndice_verifier_free(verifier);
    ndice_ctx_free(ctx);
    return code;
}
