#include "verify.h"

#include <string.h>

#include "../expression.h"
#include "checks.h"
#include "input.h"
#include "reports.h"

static exit_code reject_conflicts(const options *chosen)
{
    const verify_options *own = &chosen->verify;
    if (own->quantiles && !own->cases)
        return fail(EXIT_BAD_INPUT, "--quantity quantile needs --cases, with Q in the column x");
    if (own->quantiles && (own->has_meaning || !has_default_rule(chosen)))
        return fail(EXIT_BAD_INPUT, "a quantile is an outcome and must be equal, so --quantity "
                                    "quantile takes no --as and no tolerance");
    if (own->sweep.is_given && own->cases)
        return fail(EXIT_BAD_INPUT, "--sweep runs a program, and --cases reads a fixture; give one "
                                    "of them");
    if (own->sweep.is_given && own->path)
        return fail(EXIT_BAD_INPUT, "--sweep reads no file; put -- before the command %s",
                    quote(own->path).text);
    if (own->sweep.is_given && (!own->command || !own->command[0]))
        return fail(EXIT_BAD_INPUT, "--sweep needs a command, as in: ndice verify --sweep 1..50 "
                                    "'{n}d6' -- ./program '{n}'");
    if (own->sweep.is_given)
        return EXIT_DONE;
    if (own->timeout > 0)
        return fail(EXIT_BAD_INPUT, "--timeout is for the command of --sweep");
    if (strcmp(chosen->expression, "@-") == 0 && is_standard_input(own->path))
        return fail(EXIT_BAD_INPUT,
                    "standard input cannot hold both the expression and the values");
    return EXIT_DONE;
}

static exit_code check_file(verdict *found, const char *expression, ndice_buffer *bytes)
{
    const verify_options *own = &found->chosen->verify;
    ndice_expr *expr = NULL;
    exit_code code = own->cases ? EXIT_DONE : parse_expression(&expr, expression, found->ctx);
    if (code == EXIT_DONE)
        code = read_input(bytes, own->path);
    if (code == EXIT_DONE)
        code = own->cases ? check_cases(found, expression, bytes) : check_table(found, expr, bytes);
    ndice_expr_free(expr);
    return code;
}

static exit_code write_report(const verdict *found)
{
    output out;
    const exit_code opened = output_open(&out, found->chosen->output_path);
    if (opened != EXIT_DONE)
        return opened;
    (found->chosen->format == FORMAT_JSON ? write_json_report : write_text_report)(&out, found);
    const exit_code code = output_close(&out, EXIT_DONE);
    return code == EXIT_DONE && !verdict_passed(found) ? EXIT_WRONG_VALUE : code;
}

exit_code run_verify(const options *chosen)
{
    exit_code code = reject_conflicts(chosen);
    if (code != EXIT_DONE)
        return code;
    verdict found = {.chosen = chosen, .ctx = options_context(chosen)};
    ndice_buffer *expression = ndice_buffer_new();
    ndice_buffer *bytes = ndice_buffer_new();
    code = found.ctx && expression && bytes ? read_expression_text(expression, chosen->expression)
                                            : report_status(NDICE_ERROR_MEMORY, NULL);
    if (code == EXIT_DONE)
        code = (chosen->verify.sweep.is_given ? check_sweep : check_file)(
            &found, ndice_buffer_text(expression), bytes);
    if (code == EXIT_DONE)
        code = write_report(&found);
    verdict_reset(&found);
    ndice_buffer_free(bytes);
    ndice_buffer_free(expression);
    ndice_ctx_free(found.ctx);
    return code;
}
