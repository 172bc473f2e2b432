/* Pairs the values of a table with their outcomes, and judges each. */
#include <inttypes.h>
#include <string.h>

#include "base/integers.h"
#include "causes.h"
#include "checks.h"
#include "input.h"

enum {
    WORK_LIMIT_SECONDS = 4 * 60 * 60 /* the library's default, which sees one event at a time */
};

typedef struct {
    verdict *found;
    const ndice_expr *expr;
    const reading_hints *support;
    const reading *values;
} table;

static bool is_endless(const table *self)
{
    return self->support->highest == INT64_MAX;
}

static void find_wrong_number(const table *self)
{
    verdict *found = self->found;
    found->fault = FAULT_WRONG_NUMBER;
    APPEND(found->fault_text, "%zu value%s", found->value_count, plural(found->value_count));
    if (!is_endless(self))
        APPEND(found->fault_text, " for %" PRIu64 " outcome%s, from %" PRId64 " to %" PRId64,
               found->outcome_count, plural(found->outcome_count), self->support->lowest,
               self->support->highest);
}

static ndice_status judge_row(const table *self, ndice_row *row, size_t index)
{
    const read_value *value = &self->values->values[index];
    self->found->last_outcome = ndice_row_outcome(row);
    self->found->stops_early =
        is_endless(self) && !(self->support->partial && self->values->has_outcomes);
    return verdict_judge(self->found, row, value,
                         &(place){.line = value->line, .outcome = ndice_row_outcome(row)});
}

/* ---- Values without outcomes ---- */

/* A list of an endless roll's pmf may end with the remainder, unmarked. Its last value is taken for
 * that only if it passes as that, on trial before a judge of its own. */
static ndice_status try_as_remainder(bool *is_taken, const table *self, size_t index)
{
    verdict *found = self->found;
    const read_value *value = &self->values->values[index];
    const question rest = verdict_event(found, INT64_MAX, found->last_outcome + 1);
    place where = {.line = value->line, .outcome = found->last_outcome};
    APPEND(where.x.text, ">%" PRId64, found->last_outcome);
    verdict trial = {.chosen = found->chosen, .ctx = found->ctx, .how = found->how};
    ndice_status status = convention_judge(&trial.judge, &trial.how, trial.chosen);
    if (status == NDICE_OK)
        status = verdict_judge_event(&trial, &rest, self->expr, value, &where);
    *is_taken = status == NDICE_OK && verdict_passed(&trial);
    verdict_reset(&trial);
    if (!*is_taken)
        return status;
    found->stops_early = false;
    APPEND(found->shape, "; the last value as the remainder %s", where.x.text);
    return verdict_judge_event(found, &rest, self->expr, value, &where);
}

static bool is_zero(const read_value *value)
{
    if (!value->text)
        return value->binary == 0;
    const char *after = value->text + strspn(value->text, "+-0.xX");
    return *after == '\0' || strchr(value->form == VALUE_HEX ? "pP" : "eE/", *after);
}

/* An endless roll's list has no length to tell whether it lists the outcomes that cannot occur. A
 * 0 where one of those would stand is taken for it. */
static ndice_status next_listed(ndice_row **row, const table *self, ndice_rows *rows, size_t index)
{
    if (index > 0 && is_endless(self) && is_zero(&self->values->values[index]) &&
        self->found->chosen->quantity == NDICE_QUANTITY_PMF)
        return ndice_rows_seek(row, rows, self->found->last_outcome + 1);
    return ndice_rows_next(row, rows);
}

static ndice_status judge_in_turn(const table *self, ndice_rows *rows)
{
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < self->values->count && status == NDICE_OK; i++) {
        bool is_taken = false;
        if (i + 1 == self->values->count && self->found->stops_early &&
            self->found->chosen->quantity == NDICE_QUANTITY_PMF)
            status = try_as_remainder(&is_taken, self, i);
        if (status != NDICE_OK || is_taken)
            break;
        ndice_row *row = NULL;
        status = next_listed(&row, self, rows, i);
        if (status == NDICE_OK && !row) {
            find_wrong_number(self);
            break;
        }
        if (status == NDICE_OK)
            status = judge_row(self, row, i);
    }
    return status;
}

/* The step that spreads the values evenly from the lowest outcome to the highest, or 0. */
static uint64_t grid_step(const table *self)
{
    const uint64_t span = (uint64_t)self->support->highest - (uint64_t)self->support->lowest;
    const size_t count = self->values->count;
    return count > self->support->outcome_count && span % (count - 1) == 0 ? span / (count - 1) : 0;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* The grid must be that of the integers, or that of the outcomes' own stride. */
static ndice_status judge_on_grid(const table *self, ndice_rows *rows)
{
    const uint64_t step = grid_step(self);
    const uint64_t lowest = (uint64_t)self->support->lowest;
    uint64_t stride = 0;
    for (size_t i = 0; i < self->values->count; i++) {
        int64_t possible = 0;
        ndice_row *row = NULL;
        ndice_status status = ndice_rows_peek(&possible, rows);
        if (status == NDICE_OK)
            status = ndice_rows_seek(&row, rows, (int64_t)(lowest + i * step));
        if (status == NDICE_OK)
            status = judge_row(self, row, i);
        if (status != NDICE_OK)
            return status;
        stride = common_divisor((uint64_t)possible - lowest, stride);
    }
    if (step != 1 && step != stride)
        find_wrong_number(self);
    return NDICE_OK;
}

/* ---- Values with outcomes ---- */

/* Finds the fault if the rows hold an outcome before this one. */
static ndice_status require_none_before(const table *self, ndice_rows *rows, int64_t outcome)
{
    int64_t possible = INT64_MAX;
    const ndice_status status =
        self->support->partial ? NDICE_OK : ndice_rows_peek(&possible, rows);
    if (status == NDICE_OK && possible < outcome) {
        find_wrong_number(self);
        APPEND(self->found->fault_text, "; none for outcome %" PRId64, possible);
    }
    return status;
}

static bool is_remainder(const table *self, size_t index)
{
    return self->values->has_remainder && index + 1 == self->values->count;
}

/* The lowest outcome that a value stands for. */
static int64_t outcome_at(const table *self, size_t index)
{
    const int64_t outcome = self->values->values[index].outcome;
    return outcome + (is_remainder(self, index) && outcome < INT64_MAX);
}

/* A remainder counts as one last outcome, in a cumulative quantity too. */
static question event_at(const table *self, size_t index)
{
    const int64_t outcome = outcome_at(self, index);
    return verdict_event(self->found, is_remainder(self, index) ? INT64_MAX : outcome, outcome);
}

static ndice_status judge_event(const table *self, size_t index)
{
    const read_value *value = &self->values->values[index];
    const question event = event_at(self, index);
    place where = {.line = value->line, .outcome = value->outcome};
    self->found->stops_early = false;
    if (is_remainder(self, index))
        APPEND(where.x.text, ">%" PRId64, value->outcome);
    return verdict_judge_event(self->found, &event, self->expr, value, &where);
}

static ndice_status judge_at_outcomes(const table *self, ndice_rows *rows)
{
    for (size_t i = 0; i < self->values->count; i++) {
        const int64_t outcome = outcome_at(self, i);
        ndice_status status = require_none_before(self, rows, outcome);
        if (status != NDICE_OK || self->found->fault)
            return status;
        if (is_remainder(self, i))
            return judge_event(self, i);
        ndice_row *row = NULL;
        status = ndice_rows_seek(&row, rows, outcome);
        if (status == NDICE_OK)
            status = judge_row(self, row, i);
        if (status != NDICE_OK)
            return status;
    }
    return require_none_before(self, rows, INT64_MAX);
}

static ndice_status judge_as_events(const table *self)
{
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < self->values->count && status == NDICE_OK; i++)
        status = judge_event(self, i);
    return status;
}

/* In seconds; negative for a job that would be refused. */
static double work_of(const table *self, const question *asked)
{
    ndice_ctx *ctx = options_context(self->found->chosen); /* keeps a refusal's message apart */
    ndice_estimate *estimate = NULL;
    double work = -1;
    if (ctx && question_estimate(&estimate, asked, self->expr, ctx) == NDICE_OK &&
        ndice_estimate_admit(estimate, ctx) == NDICE_OK)
        work = ndice_estimate_work_seconds(estimate);
    ndice_estimate_free(estimate);
    ndice_ctx_free(ctx);
    return work;
}

/* The middle value's event stands for them all. */
static bool events_are_cheaper(const table *self, const question *window)
{
    const question event = event_at(self, self->values->count / 2);
    const double each = work_of(self, &event);
    const double together = work_of(self, window);
    const double apart = each * (double)self->values->count;
    const bool is_admitted = self->found->chosen->force || apart < WORK_LIMIT_SECONDS;
    return each >= 0 && (together < 0 ? is_admitted : apart < together);
}

/* ---- The choice among them ---- */

static ndice_status judge_rows(const table *self, const question *asked,
                               ndice_status (*walk)(const table *, ndice_rows *))
{
    ndice_rows *rows = NULL;
    ndice_status status = question_rows(&rows, asked, self->expr, self->found->ctx);
    if (status == NDICE_OK)
        status = walk(self, rows);
    ndice_rows_free(rows);
    return status;
}

/* Counts the rows of outcomes in a range, up to the number of values. */
static ndice_status count_rows(size_t *count, int64_t *last, const table *self,
                               const question *asked)
{
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_status status = question_rows(&rows, asked, self->expr, self->found->ctx);
    for (*count = 0; status == NDICE_OK && *count < self->values->count; ++*count) {
        status = ndice_rows_next(&row, rows);
        if (status != NDICE_OK || !row || ndice_row_is_remainder(row))
            break;
        *last = ndice_row_outcome(row);
    }
    ndice_rows_free(rows);
    return status;
}

/* Doubles an endless roll's range, from its default, until it has a row for each value. */
static ndice_status reach_every_value(question *asked, const table *self)
{
    const int64_t lowest = self->support->lowest;
    int64_t last = lowest;
    for (;;) {
        size_t count = 0;
        const ndice_status status = count_rows(&count, &last, self, asked);
        if (status != NDICE_OK || count == self->values->count || asked->high == NDICE_MAX_OUTCOME)
            return status;
        const int64_t end = asked->high == INT64_MAX ? last : asked->high;
        const uint64_t span = nd_distance(lowest, end) + 1;
        asked->high =
            span < nd_distance(end, NDICE_MAX_OUTCOME) ? end + (int64_t)span : NDICE_MAX_OUTCOME;
    }
}

static ndice_status judge_table(const table *self)
{
    const reading *values = self->values;
    question asked = verdict_question(self->found);
    if (values->has_outcomes) {
        if (self->support->partial || is_endless(self))
            asked.high = values->values[values->count - 1].outcome;
        if (self->support->partial)
            asked.low = values->values[0].outcome;
        if (self->support->partial && events_are_cheaper(self, &asked))
            return judge_as_events(self);
        return judge_rows(self, &asked, judge_at_outcomes);
    }
    const ndice_status status = is_endless(self) ? reach_every_value(&asked, self) : NDICE_OK;
    if (status != NDICE_OK)
        return status;
    if (values->count == self->support->outcome_count || is_endless(self))
        return judge_rows(self, &asked, judge_in_turn);
    if (grid_step(self) > 0)
        return judge_rows(self, &asked, judge_on_grid);
    find_wrong_number(self);
    return NDICE_OK;
}

static exit_code judge_reading(const table *self)
{
    verdict *found = self->found;
    found->outcome_count = is_endless(self) ? 0 : self->support->outcome_count;
    exit_code code = verdict_begin(found, self->values);
    if (code != EXIT_DONE)
        return code;
    if (found->fault && !is_endless(self))
        APPEND(found->fault_text, " for %" PRIu64 " outcome%s", found->outcome_count,
               plural(found->outcome_count));
    if (found->fault)
        return EXIT_DONE;
    code = report_status(judge_table(self), found->ctx);
    if (code == EXIT_DONE && !verdict_passed(found))
        guess_mistake(found, self->values, self->support);
    return code;
}

exit_code check_table(verdict *found, const ndice_expr *expr, const ndice_buffer *bytes)
{
    const verify_options *own = &found->chosen->verify;
    reading_hints support = {
        .column = own->column,
        .expects_counts = own->has_meaning && own->meaning == NDICE_MEANING_COUNT,
        .partial = own->partial,
    };
    ndice_status status = verdict_name(found, expr);
    if (status == NDICE_OK)
        status = ndice_expr_support(&support.lowest, &support.highest, &support.outcome_count, expr,
                                    found->ctx);
    if (status != NDICE_OK)
        return report_status(status, found->ctx);
    reading values;
    reading_error error;
    const exit_code code =
        read_values(&values, ndice_buffer_text(bytes), ndice_buffer_length(bytes), &support, &error)
            ? judge_reading(&(table){found, expr, &support, &values})
            : report_unreadable(&error);
    reading_release(&values);
    return code;
}
