/* The public calls: each opens a report, reads its input and hands it to a check. */
#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "plan/roll.h"
#include "verify/checks.h"

enum {
    BLOCK_BYTES = 1 << 16
};

/* One call under way. Numbers are read and written in the C locale, whatever the caller's is. */
typedef struct {
    ndice_report *report;
    nd_subject subject;
    ndice_ctx fallback;
    ndice_ctx *ctx;
    locale_t own_locale, callers_locale;
} verification;

/* On one line, with single spaces. */
static ndice_status keep_typed(ndice_report *report, const char *text)
{
    ndice_buffer line = {0};
    for (; *text; text++) {
        if (!isspace((unsigned char)*text))
            nd_buffer_add(&line, text, 1);
        else if (line.length > 0 && text[1] && !isspace((unsigned char)text[1]))
            nd_buffer_add_text(&line, " ");
    }
    const ndice_status status = nd_buffer_status(&line);
    nd_abridge_into(report->typed, sizeof report->typed, ndice_buffer_text(&line));
    nd_buffer_release(&line);
    return status;
}

/* For a roll or, if that is NULL, for a fixture's pattern. It must always be finished. */
static ndice_status start(verification *self, const ndice_verifier *verifier, ndice_roll *roll,
                          const char *pattern, ndice_ctx *ctx)
{
    *self = (verification){.report = nd_allocate(1, sizeof *self->report)};
    self->ctx = nd_begin_job(ctx, &self->fallback);
    self->own_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (self->own_locale)
        self->callers_locale = uselocale(self->own_locale);
    ndice_report *report = self->report;
    if (!report || !self->own_locale)
        return NDICE_ERROR_MEMORY;
    if (!roll && !pattern)
        return ND_FAIL(self->ctx, NDICE_ERROR_INPUT, "the roll or the pattern is NULL");
    ND_TRY(roll ? nd_require_verifiable(roll, self->ctx) : NDICE_OK);
    const ndice_expr *expr = roll ? roll->evaluation.expr : NULL;
    self->subject = (nd_subject){.roll = roll, .ctx = self->ctx};
    report->ctx = self->ctx;
    report->chosen = nd_verifier_copy(verifier);
    report->is_fixture = !roll;
    if (roll)
        ND_TRY(ndice_format_expr(&report->expression, expr));
    else
        report->expression = strdup(pattern);
    if (!report->chosen || !report->expression)
        return NDICE_ERROR_MEMORY;
    return keep_typed(report, expr && expr->text ? expr->text : report->expression);
}

static ndice_status finish(ndice_report **out, verification *self, ndice_status status)
{
    nd_subject_close(&self->subject);
    if (self->own_locale) {
        uselocale(self->callers_locale);
        freelocale(self->own_locale);
    }
    *out = status == NDICE_OK ? self->report : NULL;
    if (*out)
        (*out)->ctx = NULL;
    else
        ndice_report_free(self->report);
    return nd_explain(status, self->ctx);
}

static nd_read_hints hints_of(const verification *self)
{
    const ndice_verifier *chosen = self->report->chosen;
    return (nd_read_hints){
        .column = chosen->texts[ND_OPTION_COLUMN],
        .argument = chosen->texts[ND_OPTION_ARGUMENT],
        .table = chosen->table,
        .lowest = self->subject.lowest,
        .highest = self->subject.highest,
        .outcome_count = self->subject.outcome_count,
        .expects_counts = chosen->has_meaning && chosen->meaning == NDICE_MEANING_COUNT,
        .starts_at_one = (chosen->quantity == NDICE_QUANTITY_SF ||
                          chosen->quantity == NDICE_QUANTITY_AT_LEAST) &&
                         (!chosen->has_meaning || chosen->meaning == NDICE_MEANING_PROBABILITY),
        .partial = chosen->partial,
    };
}

/* ---- Files ---- */

/* A stream or, if there is none, bytes. */
typedef struct {
    ndice_source_fn source;
    void *data;
    const char *bytes;
    size_t length;
    ndice_buffer whole; /* of the stream */
} input;

static ptrdiff_t read_input(void *data, char *bytes, size_t size)
{
    input *from = data;
    if (from->source)
        return from->source(from->data, bytes, size);
    size = ND_MIN(size, from->length);
    if (size > 0) {
        memcpy(bytes, from->bytes, size);
        from->bytes += size;
        from->length -= size;
    }
    return (ptrdiff_t)size;
}

/* Leaves the whole input in its bytes. */
static ndice_status gather(input *from, ndice_ctx *ctx)
{
    ndice_buffer *whole = &from->whole;
    while (from->source) {
        if (whole->length > NDICE_MAX_FILE_BYTES)
            return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "the input is past the limit of %d MiB",
                           NDICE_MAX_FILE_BYTES >> 20);
        ND_TRY(nd_admit((nd_cost){0, (double)whole->length}, ctx));
        char *room = nd_buffer_reserve(whole, BLOCK_BYTES);
        if (!room)
            return NDICE_ERROR_MEMORY;
        const ptrdiff_t length = from->source(from->data, room, BLOCK_BYTES);
        if (length < 0)
            return ND_FAIL(ctx, NDICE_ERROR_INPUT, "cannot read the input: %s", strerror(errno));
        nd_buffer_commit(whole, (size_t)length);
        from->bytes = whole->text;
        from->length = whole->length;
        if (length == 0)
            break;
    }
    return NDICE_OK;
}

static ndice_status verify_sampler(verification *self, input *from, const nd_read_hints *hints)
{
    nd_histogram histogram = {0};
    ndice_status status =
        self->report->chosen->input == ND_INPUT_SAMPLES
            ? nd_read_samples(&histogram, read_input, from, hints, self->ctx)
            : nd_read_histogram(&histogram, from->bytes, from->length, hints, self->ctx);
    if (status == NDICE_OK)
        status = nd_verify_sampler(self->report, &self->subject, &histogram);
    nd_histogram_release(&histogram);
    return status;
}

static ndice_status verify_table(verification *self, input *from)
{
    const ndice_verifier *chosen = self->report->chosen;
    if (chosen->quantiles)
        return ND_FAIL(self->ctx, NDICE_ERROR_INPUT,
                       "--quantity %s needs --cases, with Q in the column x",
                       nd_chosen_quantity(chosen));
    ND_TRY(nd_verifier_check(chosen, self->ctx));
    if (chosen->input != ND_INPUT_SAMPLES)
        ND_TRY(gather(from, self->ctx));
    ND_TRY(nd_subject_find_support(&self->subject));
    const nd_read_hints hints = hints_of(self);
    if (chosen->input != ND_INPUT_VALUES)
        return verify_sampler(self, from, &hints);
    nd_reading values;
    ndice_status status = nd_read_values(&values, from->bytes, from->length, &hints, self->ctx);
    nd_buffer_release(&from->whole);
    if (status == NDICE_OK)
        status = nd_verify_table(self->report, &self->subject, &values);
    nd_reading_release(&values);
    return status;
}

static ndice_status verify_fixture(verification *self, input *from)
{
    if (nd_report_is_of_sampler(self->report))
        return ND_FAIL(self->ctx, NDICE_ERROR_INPUT,
                       "--cases judges values; samples and a histogram are of one roll");
    ND_TRY(nd_verifier_check(self->report->chosen, self->ctx));
    ND_TRY(gather(from, self->ctx));
    const nd_read_hints hints = hints_of(self);
    nd_case_table table;
    ndice_status status = nd_read_cases(&table, from->bytes, from->length, &hints, self->ctx);
    nd_buffer_release(&from->whole);
    if (status == NDICE_OK)
        status = nd_verify_cases(self->report, self->report->expression, &table);
    nd_case_table_release(&table);
    return status;
}

static ndice_status verify_input(ndice_report **out, const ndice_verifier *verifier,
                                 ndice_roll *roll, const char *pattern, input from, ndice_ctx *ctx)
{
    verification self;
    ndice_status status = start(&self, verifier, roll, pattern, ctx);
    if (status == NDICE_OK)
        status = (roll ? verify_table : verify_fixture)(&self, &from);
    nd_buffer_release(&from.whole);
    return finish(out, &self, status);
}

ndice_status ndice_verify_text(ndice_report **out, const ndice_verifier *verifier, ndice_roll *roll,
                               const char *text, size_t length, ndice_ctx *ctx)
{
    const input from = {.bytes = text ? text : "", .length = text ? length : 0};
    return verify_input(out, verifier, roll, NULL, from, ctx);
}

ndice_status ndice_verify_stream(ndice_report **out, const ndice_verifier *verifier,
                                 ndice_roll *roll, ndice_source_fn source, void *data,
                                 ndice_ctx *ctx)
{
    const input from = {.source = source, .data = data, .bytes = ""};
    return verify_input(out, verifier, roll, NULL, from, ctx);
}

ndice_status ndice_verify_cases(ndice_report **out, const ndice_verifier *verifier,
                                const char *pattern, ndice_source_fn source, void *data,
                                ndice_ctx *ctx)
{
    const input from = {.source = source, .data = data, .bytes = ""};
    return verify_input(out, verifier, NULL, pattern, from, ctx);
}

/* ---- Arrays ---- */

static ndice_status verify_arrays(verification *self, nd_array arguments, nd_array values,
                                  size_t count)
{
    ndice_verifier *chosen = self->report->chosen;
    if ((unsigned)values.type > NDICE_ELEMENT_INT64 ||
        (arguments.elements && (unsigned)arguments.type > NDICE_ELEMENT_INT64))
        return ND_FAIL(self->ctx, NDICE_ERROR_INPUT, "there is no such type of element");
    if (!values.elements && count > 0)
        return ND_FAIL(self->ctx, NDICE_ERROR_INPUT, "the values are NULL");
    if (nd_report_is_of_sampler(self->report))
        return ND_FAIL(self->ctx, NDICE_ERROR_INPUT, "ndice_verify_samples judges a sampler");
    if (chosen->quantiles && !arguments.elements && count > 0)
        return ND_FAIL(self->ctx, NDICE_ERROR_INPUT, "quantiles need their chances as arguments");
    ND_TRY(nd_verifier_check(chosen, self->ctx));
    self->report->is_array = true;
    chosen->has_meaning = true;
    return nd_verify_arrays(self->report, &self->subject, arguments, values, count);
}

ndice_status ndice_verify_arrays(ndice_report **out, const ndice_verifier *verifier,
                                 ndice_roll *roll, const void *arguments,
                                 ndice_element argument_type, const void *values,
                                 ndice_element value_type, size_t count, ndice_ctx *ctx)
{
    verification self;
    ndice_status status = start(&self, verifier, roll, NULL, ctx);
    if (status == NDICE_OK)
        status = verify_arrays(&self, (nd_array){arguments, argument_type},
                               (nd_array){values, value_type}, count);
    return finish(out, &self, status);
}

static ndice_status verify_samples(verification *self, nd_histogram *histogram,
                                   const int64_t *outcomes, const uint64_t *times, size_t count)
{
    if (!outcomes && count > 0)
        return ND_FAIL(self->ctx, NDICE_ERROR_INPUT, "the outcomes are NULL");
    self->report->is_array = true;
    self->report->chosen->input = times ? ND_INPUT_HISTOGRAM : ND_INPUT_SAMPLES;
    ND_TRY(nd_verifier_check(self->report->chosen, self->ctx));
    for (size_t i = 0; i < count; i++)
        ND_TRY(nd_histogram_add(histogram, outcomes[i], times ? times[i] : 1, self->ctx));
    ND_TRY(nd_histogram_finish(histogram, self->ctx));
    ND_APPEND(histogram->shape, "an array of outcomes%s", times ? ", with their counts" : "");
    ND_TRY(nd_subject_find_support(&self->subject));
    return nd_verify_sampler(self->report, &self->subject, histogram);
}

ndice_status ndice_verify_samples(ndice_report **out, const ndice_verifier *verifier,
                                  ndice_roll *roll, const int64_t *outcomes, const uint64_t *times,
                                  size_t count, ndice_ctx *ctx)
{
    verification self;
    nd_histogram histogram = {0};
    ndice_status status = start(&self, verifier, roll, NULL, ctx);
    if (status == NDICE_OK)
        status = verify_samples(&self, &histogram, outcomes, times, count);
    nd_histogram_release(&histogram);
    return finish(out, &self, status);
}

/* ---- Reports ---- */

ndice_status ndice_report_new_fault(ndice_report **out, const ndice_verifier *verifier,
                                    ndice_roll *roll, const char *name, const char *text,
                                    ndice_ctx *ctx)
{
    verification self;
    ndice_status status = start(&self, verifier, roll, NULL, ctx);
    if (status == NDICE_OK && (!name || !*name || !text))
        status = ND_FAIL(self.ctx, NDICE_ERROR_INPUT, "a fault needs a name and a text");
    if (status == NDICE_OK)
        status = nd_verifier_check(self.report->chosen, self.ctx);
    if (status == NDICE_OK) {
        nd_abridge_into(self.report->fault, sizeof self.report->fault, name);
        nd_abridge_into(self.report->fault_text, sizeof self.report->fault_text, text);
    }
    return finish(out, &self, status);
}

void ndice_report_set_sweep(ndice_report *report, int64_t first, int64_t last, uint64_t runs,
                            int64_t n)
{
    report->sweep = (nd_sweep_note){runs, first, last, n};
}

ndice_status ndice_format_report(char **text, const ndice_report *report, ndice_report_style style)
{
    *text = NULL;
    if ((unsigned)style > NDICE_REPORT_JSON)
        return NDICE_ERROR_INPUT;
    ndice_buffer out = {0};
    (style == NDICE_REPORT_JSON ? nd_write_json_report : nd_write_text_report)(&out, report);
    return nd_buffer_take(text, &out);
}

void ndice_report_free(ndice_report *report)
{
    if (!report)
        return;
    ndice_verifier_free(report->chosen);
    ndice_text_free(report->expression);
    ndice_judge_free(report->judge);
    free(report);
}
