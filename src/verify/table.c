/* Pairs the values of a table with their outcomes, and judges each. */
#include <inttypes.h>
#include <string.h>

#include "verify/causes.h"
#include "verify/checks.h"

typedef struct {
    ndice_report *report;
    nd_subject *subject;
    const nd_reading *values;
    bool partial; /* then only a list without outcomes needs the support */
} table;

static bool is_endless(const table *self)
{
    return self->subject->highest == INT64_MAX;
}

static void find_wrong_number(const table *self)
{
    ndice_report *report = self->report;
    ND_FAULT(report, ND_FAULT_WRONG_NUMBER, "%zu value%s", report->value_count,
             nd_plural(report->value_count));
    if (!is_endless(self))
        ND_APPEND(report->fault_text, " for %" PRIu64 " outcome%s, from %" PRId64 " to %" PRId64,
                  report->outcome_count, nd_plural(report->outcome_count), self->subject->lowest,
                  self->subject->highest);
}

static ndice_status judge_row(const table *self, ndice_row *row, size_t index)
{
    const nd_read_value *value = &self->values->values[index];
    self->report->last_outcome = ndice_row_outcome(row);
    self->report->stops_early = is_endless(self) && !(self->partial && self->values->has_outcomes);
    return nd_report_judge(self->report, row, value,
                           &(nd_place){.line = value->line, .outcome = ndice_row_outcome(row)});
}

/* ---- Values without outcomes ---- */

/* A list of an endless roll's pmf may end with the remainder, unmarked. Its last value is taken for
 * that only if it passes as that, which a report of its own finds out. */
static ndice_status try_as_remainder(bool *is_taken, const table *self, size_t index)
{
    ndice_report *report = self->report;
    const nd_read_value *value = &self->values->values[index];
    const nd_event rest = nd_report_event(report, INT64_MAX, report->last_outcome + 1);
    nd_place where = {.line = value->line, .outcome = report->last_outcome};
    ND_APPEND(where.x.text, ">%" PRId64, report->last_outcome);
    ndice_report trial = {.chosen = report->chosen, .ctx = report->ctx, .how = report->how};
    ndice_status status = nd_convention_judge(&trial.judge, &trial.how, trial.chosen);
    if (status == NDICE_OK)
        status = nd_report_judge_event(&trial, self->subject, rest, value, &where);
    *is_taken = status == NDICE_OK && ndice_report_passed(&trial);
    ndice_judge_free(trial.judge);
    if (!*is_taken)
        return status;
    report->stops_early = false;
    ND_APPEND(report->shape, "; the last value as the remainder %s", where.x.text);
    return nd_report_judge_event(report, self->subject, rest, value, &where);
}

static bool is_zero(const nd_read_value *value)
{
    if (value->form == ND_VALUE_BINARY)
        return value->binary == 0;
    const char *after = value->text + strspn(value->text, "+-0.xX");
    return *after == '\0' || strchr(value->form == ND_VALUE_HEX ? "pP" : "eE/", *after);
}

/* Whether a value is what an outcome that cannot occur would have: 0, or its neighbour's tail. */
static bool suits_gap(const table *self, size_t index)
{
    const ndice_quantity quantity = self->report->chosen->quantity;
    const nd_read_value *value = &self->values->values[index];
    if (quantity == NDICE_QUANTITY_PMF)
        return is_zero(value);
    const size_t neighbour = quantity == NDICE_QUANTITY_AT_LEAST ? index + 1 : index - 1;
    return neighbour < self->values->count &&
           nd_approximate(value) == nd_approximate(&self->values->values[neighbour]);
}

typedef enum {
    GAPS_UNSEEN,
    GAPS_LISTED,
    GAPS_LEFT_OUT
} gap_style;

/* An endless roll's list has no length to tell whether it lists the outcomes that cannot occur. The
 * first gap decides for a tail, since further out its rounded values repeat anyway. */
static ndice_status next_listed(ndice_row **row, gap_style *style, const table *self,
                                ndice_rows *rows, size_t index)
{
    if (index == 0 || !is_endless(self))
        return ndice_rows_next(row, rows);
    const int64_t successor = self->report->last_outcome + 1;
    int64_t possible = 0;
    ND_TRY(ndice_rows_peek(&possible, rows));
    if (possible > successor &&
        (*style == GAPS_UNSEEN || self->report->chosen->quantity == NDICE_QUANTITY_PMF))
        *style = suits_gap(self, index) ? GAPS_LISTED : GAPS_LEFT_OUT;
    return *style == GAPS_LISTED ? ndice_rows_seek(row, rows, successor)
                                 : ndice_rows_next(row, rows);
}

static ndice_status judge_in_turn(const table *self, ndice_rows *rows)
{
    gap_style style = GAPS_UNSEEN;
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < self->values->count && status == NDICE_OK; i++) {
        bool is_taken = false;
        if (i + 1 == self->values->count && self->report->stops_early &&
            self->report->chosen->quantity == NDICE_QUANTITY_PMF)
            status = try_as_remainder(&is_taken, self, i);
        if (status != NDICE_OK || is_taken)
            break;
        ndice_row *row = NULL;
        status = next_listed(&row, &style, self, rows, i);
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
    const uint64_t span = (uint64_t)self->subject->highest - (uint64_t)self->subject->lowest;
    const size_t count = self->values->count;
    if (count < 2 || count <= self->subject->outcome_count)
        return 0;
    return span % (count - 1) == 0 ? span / (count - 1) : 0;
}

/* The grid must be that of the integers, or that of the outcomes' own stride. */
static ndice_status judge_on_grid(const table *self, ndice_rows *rows)
{
    const uint64_t step = grid_step(self);
    const uint64_t lowest = (uint64_t)self->subject->lowest;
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
        stride = nd_gcd((uint64_t)possible - lowest, stride);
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
    const ndice_status status = self->partial ? NDICE_OK : ndice_rows_peek(&possible, rows);
    if (status == NDICE_OK && possible < outcome) {
        find_wrong_number(self);
        ND_APPEND(self->report->fault_text, "; none for outcome %" PRId64, possible);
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
static nd_event event_at(const table *self, size_t index)
{
    const int64_t outcome = outcome_at(self, index);
    return nd_report_event(self->report, is_remainder(self, index) ? INT64_MAX : outcome, outcome);
}

static ndice_status judge_event(const table *self, size_t index)
{
    const nd_read_value *value = &self->values->values[index];
    nd_place where = {.line = value->line, .outcome = value->outcome};
    self->report->stops_early = false;
    if (is_remainder(self, index))
        ND_APPEND(where.x.text, ">%" PRId64, value->outcome);
    return nd_report_judge_event(self->report, self->subject, event_at(self, index), value, &where);
}

static ndice_status judge_at_outcomes(const table *self, ndice_rows *rows)
{
    for (size_t i = 0; i < self->values->count; i++) {
        const int64_t outcome = outcome_at(self, i);
        ndice_status status = require_none_before(self, rows, outcome);
        if (status != NDICE_OK || *self->report->fault)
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

/* ---- The choice among them ---- */

static ndice_status judge_rows(const table *self, const ndice_query *asked,
                               ndice_status (*walk)(const table *, ndice_rows *))
{
    ndice_rows *rows = NULL;
    ndice_status status = nd_subject_rows(&rows, self->subject, asked);
    if (status == NDICE_OK)
        status = walk(self, rows);
    ndice_rows_free(rows);
    return status;
}

/* Counts the rows of outcomes in a range, up to the number of values. */
static ndice_status count_rows(size_t *count, int64_t *last, const table *self,
                               const ndice_query *asked)
{
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_status status = nd_subject_rows(&rows, self->subject, asked);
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
static ndice_status reach_every_value(ndice_query *asked, const table *self)
{
    const int64_t lowest = self->subject->lowest;
    int64_t last = lowest;
    for (;;) {
        size_t count = 0;
        const ndice_status status = count_rows(&count, &last, self, asked);
        if (status != NDICE_OK || count == self->values->count ||
            asked->range.at_most == NDICE_MAX_OUTCOME)
            return status;
        const int64_t end = asked->range.at_most == INT64_MAX ? last : asked->range.at_most;
        const uint64_t span = nd_distance(lowest, end) + 1;
        asked->range.at_most =
            span < nd_distance(end, NDICE_MAX_OUTCOME) ? end + (int64_t)span : NDICE_MAX_OUTCOME;
    }
}

static ndice_status judge_table(const table *self)
{
    const nd_reading *values = self->values;
    ndice_query asked = nd_report_query(self->report);
    if (values->has_outcomes) {
        if (self->partial || is_endless(self))
            asked.range.at_most = values->values[values->count - 1].outcome;
        if (self->partial)
            asked.range.at_least = values->values[0].outcome;
        if (self->partial &&
            nd_subject_prefers_events(self->subject, &asked, event_at(self, values->count / 2),
                                      values->count))
            return judge_as_events(self);
        return judge_rows(self, &asked, judge_at_outcomes);
    }
    const ndice_status status = is_endless(self) ? reach_every_value(&asked, self) : NDICE_OK;
    if (status != NDICE_OK)
        return status;
    if (values->count == self->subject->outcome_count || is_endless(self))
        return judge_rows(self, &asked, judge_in_turn);
    if (grid_step(self) > 0)
        return judge_rows(self, &asked, judge_on_grid);
    find_wrong_number(self);
    return NDICE_OK;
}

ndice_status nd_verify_outcomes(ndice_report *report, nd_subject *subject, const nd_reading *values)
{
    return judge_table(&(table){report, subject, values, true});
}

ndice_status nd_verify_table(ndice_report *report, nd_subject *subject, const nd_reading *values)
{
    const table self = {report, subject, values, report->chosen->partial};
    report->outcome_count = is_endless(&self) ? 0 : subject->outcome_count;
    ND_TRY(nd_report_begin(report, values));
    if (*report->fault && !is_endless(&self))
        ND_APPEND(report->fault_text, " for %" PRIu64 " outcome%s", report->outcome_count,
                  nd_plural(report->outcome_count));
    if (*report->fault)
        return NDICE_OK;
    ND_TRY(judge_table(&self));
    if (!ndice_report_passed(report))
        nd_guess_mistake(report, values, subject);
    return NDICE_OK;
}
