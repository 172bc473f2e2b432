#include "job.h"

#include "expression.h"
#include "progress.h"

static exit_code add_roll(roll_list *rolls, const char *word, ndice_ctx *ctx)
{
    const size_t i = rolls->count++;
    const exit_code code = read_expression(&rolls->at[i], word, ctx);
    if (code != EXIT_DONE)
        return i == 0 ? code : fail(code, "that is in --vs %s", quote(word).text);
    return report_status(ndice_format_expr(&rolls->names[i], rolls->at[i]), NULL);
}

static exit_code write_answer(const options *chosen, const roll_list *rolls, ndice_ctx *ctx,
                              exit_code (*answer)(job *work))
{
    output out;
    const exit_code code = output_open(&out, chosen->output_path);
    if (code != EXIT_DONE)
        return code;
    job work = {
        .chosen = chosen, .format = chosen->format, .rolls = rolls, .ctx = ctx, .out = &out};
    if (work.format == FORMAT_DEFAULT)
        work.format = out.is_terminal ? FORMAT_TABLE : FORMAT_TSV;
    if (progress_watch(ctx))
        output_discard_on_signals();
    return output_close(&out, answer(&work));
}

exit_code run_job(const options *chosen, exit_code (*answer)(job *work))
{
    ndice_ctx *ctx = options_context(chosen);
    if (!ctx)
        return report_status(NDICE_ERROR_MEMORY, NULL);
    roll_list rolls = {0};
    exit_code code = add_roll(&rolls, chosen->expression, ctx);
    for (size_t i = 0; i < chosen->rival_count && code == EXIT_DONE; i++)
        code = add_roll(&rolls, chosen->rivals[i], ctx);
    if (code == EXIT_DONE)
        code = write_answer(chosen, &rolls, ctx, answer);
    for (size_t i = 0; i < rolls.count; i++) {
        ndice_expr_free(rolls.at[i]);
        ndice_text_free(rolls.names[i]);
    }
    ndice_ctx_free(ctx);
    return code;
}

exit_code report_answer(const job *work, ndice_status status)
{
    progress_erase();
    return work->out->error == 0 ? report_status(status, work->ctx) : EXIT_DONE;
}
