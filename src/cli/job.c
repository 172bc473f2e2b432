/* Turns the options into a document: one section, or one for each n of a sweep. */
#include "job.h"

#include <string.h>

#include "base/buffer.h"
#include "expression.h"
#include "progress.h"
#include "sweep.h"
#include "terminal.h"

typedef struct {
    job work;
    command_set command;
    ndice_status (*answer)(job *work);
    void (*advise)(const job *work);
    ndice_buffer texts[NDICE_MAX_ROLLS]; /* as they were typed, with any {n} */
    char *names[NDICE_MAX_ROLLS];        /* as they were read, for those without */
    ndice_buffer filled;
    sweep values;
    bound lower, upper; /* for this n, where they vary */
    output out;
    bool is_open;
} runner;

static const char *word_of(const options *chosen, size_t roll)
{
    return roll == 0 ? chosen->expression : chosen->rivals[roll - 1];
}

static exit_code blame_roll(exit_code code, const options *chosen, size_t roll)
{
    if (code == EXIT_DONE || roll == 0)
        return code;
    return fail(code, "that is in --vs %s", quote(word_of(chosen, roll)).text);
}

static exit_code read_texts(runner *self)
{
    const options *chosen = self->work.chosen;
    bool has_n = lower_bound(chosen)->formula || upper_bound(chosen)->formula;
    if (has_n && !chosen->sweep)
        return fail(EXIT_BAD_INPUT, "{n} in a bound needs --sweep, as in --sweep 1..10");
    for (size_t i = 0; i <= chosen->rival_count; i++) {
        const exit_code code = read_expression_text(&self->texts[i], word_of(chosen, i));
        if (code != EXIT_DONE)
            return blame_roll(code, chosen, i);
        has_n |= mentions_n(ndice_buffer_text(&self->texts[i]));
    }
    if (chosen->sweep && !has_n)
        return fail(EXIT_BAD_INPUT, "--sweep needs {n} in an expression or a bound, as in '{n}d6'");
    return EXIT_DONE;
}

static bool varies(const runner *self, size_t roll)
{
    return self->work.chosen->sweep && mentions_n(ndice_buffer_text(&self->texts[roll]));
}

static exit_code print_note(const ndice_expr *expr)
{
    char *note = NULL;
    const exit_code code = report_status(ndice_format_note(&note, expr), NULL);
    if (code == EXIT_DONE && *note) {
        progress_erase();
        fail(code, "note: %s", note);
    }
    ndice_text_free(note);
    return code;
}

static exit_code add_roll(roll_list *rolls, runner *self)
{
    ndice_ctx *ctx = self->work.ctx;
    const size_t i = rolls->count++;
    const ndice_buffer *text = &self->texts[i];
    exit_code code = EXIT_DONE;
    if (varies(self, i)) {
        code = fill_in_n(&self->filled, ndice_buffer_text(text), self->values.n);
        text = &self->filled;
    }
    if (code == EXIT_DONE)
        code = parse_expression(&rolls->expressions[i], ndice_buffer_text(text), ctx);
    if (code == EXIT_DONE)
        code = report_status(ndice_roll_new(&rolls->at[i], rolls->expressions[i], ctx), ctx);
    if (code == EXIT_DONE && !self->is_open && !varies(self, i))
        code = report_status(ndice_format_expr(&self->names[i], rolls->expressions[i]), NULL);
    /* Only for the last n, since {n}d10cs>=8 is no mistake though it starts with one die. */
    if (code == EXIT_DONE && (!varies(self, i) || sweep_is_at_last(&self->values)))
        code = print_note(rolls->expressions[i]);
    return blame_roll(code, self->work.chosen, i);
}

static void clear_rolls(roll_list *rolls)
{
    for (size_t i = 0; i < rolls->count; i++) {
        ndice_roll_free(rolls->at[i]);
        ndice_expr_free(rolls->expressions[i]);
    }
}

/* A roll without n moves on from the last section with all that it has worked out. */
static exit_code load_rolls(roll_list *rolls, runner *self)
{
    roll_list *last = &self->work.rolls;
    exit_code code = EXIT_DONE;
    for (size_t i = 0; i <= self->work.chosen->rival_count && code == EXIT_DONE; i++) {
        if (!self->is_open || varies(self, i))
            code = add_roll(rolls, self);
        else
            rolls->count++;
    }
    for (size_t i = 0; i < last->count && code == EXIT_DONE; i++) {
        if (varies(self, i))
            continue;
        rolls->expressions[i] = last->expressions[i];
        rolls->at[i] = last->at[i];
        last->expressions[i] = NULL;
        last->at[i] = NULL;
    }
    return code;
}

/* The bound itself, or its value for this n in `scratch`. */
static exit_code find_bound(const bound **found, bound *scratch, const bound *given, runner *self)
{
    *found = given->formula ? scratch : given;
    if (!given->formula)
        return EXIT_DONE;
    const exit_code code = fill_in_n(&self->filled, given->formula, self->values.n);
    if (code != EXIT_DONE)
        return code;
    return evaluate_bound(scratch, (argument){given->option, ndice_buffer_text(&self->filled)});
}

static bool write_out(const char *text, size_t length, void *out)
{
    return output_write(out, text, length);
}

static exit_code open_document(runner *self)
{
    job *work = &self->work;
    const options *chosen = work->chosen;
    const exit_code code = output_open(&self->out, chosen->output_path);
    if (code != EXIT_DONE)
        return code;
    self->is_open = true;
    work->format = self->out.is_terminal ? NDICE_FORMAT_TABLE : NDICE_FORMAT_TSV;
    if (chosen->has_format)
        work->format = chosen->format;
    if (progress_watch(work->ctx))
        output_discard_on_signals();
    const terminal screen =
        work->format == NDICE_FORMAT_TABLE ? terminal_of(self->out.descriptor) : (terminal){0};
    const size_t shown =
        self->command == COMMAND_STATS ? chosen->stats.show.count : chosen->show.count;
    const unsigned flags = (chosen->header ? NDICE_DOCUMENT_HEADER : 0U) |
                           (chosen->sweep ? NDICE_DOCUMENT_SWEEP : 0U) |
                           (shown == 0 ? NDICE_DOCUMENT_SHORTEN : 0U) |
                           (screen.has_colour ? NDICE_DOCUMENT_COLOUR : 0U) |
                           (screen.has_unicode ? NDICE_DOCUMENT_UNICODE : 0U) |
                           (chosen->estimate ? NDICE_DOCUMENT_ESTIMATE : 0U);
    return report_status(ndice_document_new(&work->document, work->format, flags, screen.width,
                                            write_out, &self->out, work->ctx),
                         work->ctx);
}

static ndice_status name_bound(job *work, bool is_upper, const bound *found, const char *formula)
{
    if (!found->digits)
        return NDICE_OK;
    mpz_t value;
    mpz_init_set_str(value, found->digits, 10);
    const ndice_status status = ndice_document_name_bound(work->document, is_upper, value, formula);
    mpz_clear(value);
    return status;
}

static ndice_status begin_section(runner *self, const roll_list *rolls, const bound *lower,
                                  const bound *upper)
{
    job *work = &self->work;
    const char *names[NDICE_MAX_ROLLS];
    for (size_t i = 0; i < rolls->count; i++)
        names[i] = self->names[i] ? self->names[i] : ndice_buffer_text(&self->texts[i]);
    work->n = self->values.n;
    work->asked = question_for(work->chosen, lower, upper);
    ndice_query *query = NULL;
    ndice_status status = question_query(&query, &work->asked);
    if (status == NDICE_OK)
        status =
            ndice_document_begin(work->document, work->n, rolls->at, names, rolls->count, query);
    ndice_query_free(query);
    if (status == NDICE_OK)
        status = name_bound(work, false, lower, lower_bound(work->chosen)->formula);
    if (status == NDICE_OK)
        status = name_bound(work, true, upper, upper_bound(work->chosen)->formula);
    return status;
}

/* A failed write is left for output_close to report. */
static exit_code report_answer(runner *self, ndice_status status)
{
    if (status == NDICE_OK || self->out.error != 0)
        return EXIT_DONE;
    progress_erase();
    const exit_code code = report_status(status, self->work.ctx);
    if (status == NDICE_ERROR_LIMIT && self->advise)
        self->advise(&self->work);
    return code;
}

static exit_code answer_section(runner *self)
{
    job *work = &self->work;
    roll_list rolls = {0};
    const bound *lower = NULL;
    const bound *upper = NULL;
    exit_code code = find_bound(&lower, &self->lower, lower_bound(work->chosen), self);
    if (code == EXIT_DONE)
        code = find_bound(&upper, &self->upper, upper_bound(work->chosen), self);
    if (code == EXIT_DONE)
        code = load_rolls(&rolls, self);
    if (code == EXIT_DONE && !self->is_open)
        code = open_document(self);
    if (code != EXIT_DONE) {
        clear_rolls(&rolls);
        return code;
    }
    /* The last section's rolls must last until the next has begun. */
    ndice_status status = begin_section(self, &rolls, lower, upper);
    clear_rolls(&work->rolls);
    work->rolls = rolls;
    if (status == NDICE_OK)
        status = self->answer(work);
    return report_answer(self, status);
}

static exit_code answer_sweep(runner *self)
{
    const job *work = &self->work;
    const double length = sweep_measure(work->chosen->sweep).length;
    self->values.rest = work->chosen->sweep;
    for (uint64_t done = 0; self->out.error == 0 && sweep_next(&self->values); done++) {
        progress_set_part((double)done, length);
        const exit_code code = answer_section(self);
        if (code == EXIT_DONE)
            continue;
        /* The lines so far are right. Half a JSON document, a chart or a cost must not pass for a
         * whole one. */
        if (done > 0 && !work->chosen->estimate && work->format != NDICE_FORMAT_JSON &&
            work->format != NDICE_FORMAT_SVG)
            (void)report_answer(self, ndice_document_finish(work->document));
        return report_sweep_stopped(code, self->values.n);
    }
    return EXIT_DONE;
}

exit_code run_job(const options *chosen, command_set command, ndice_status (*answer)(job *work),
                  void (*advise)(const job *work))
{
    runner self = {.work = {.chosen = chosen, .ctx = options_context(chosen)},
                   .command = command,
                   .answer = answer,
                   .advise = advise};
    job *work = &self.work;
    exit_code code = work->ctx ? read_texts(&self) : report_status(NDICE_ERROR_MEMORY, NULL);
    if (code == EXIT_DONE)
        code = chosen->sweep ? answer_sweep(&self) : answer_section(&self);
    if (code == EXIT_DONE && self.out.error == 0)
        code = report_answer(&self, ndice_document_finish(work->document));
    if (self.is_open)
        code = output_close(&self.out, code);
    if (code == EXIT_DONE && *work->note)
        fail(code, "%s", work->note);
    ndice_document_free(work->document);
    clear_rolls(&work->rolls);
    for (size_t i = 0; i < NDICE_MAX_ROLLS; i++) {
        nd_buffer_release(&self.texts[i]);
        ndice_text_free(self.names[i]);
    }
    nd_buffer_release(&self.filled);
    ndice_text_free(self.lower.digits);
    ndice_text_free(self.upper.digits);
    ndice_ctx_free(work->ctx);
    return code;
}
