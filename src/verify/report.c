/* Judging one value at a time, and keeping the worst. */
#include "verify/report.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXPECTED_DIGITS = 17
};

ndice_status nd_report_begin(ndice_report *report, const nd_reading *values)
{
    ND_APPEND(report->shape, "%s", values->shape);
    report->value_count = values->count;
    report->how = nd_convention_of(values, report->chosen, !report->is_fixture);
    if (values->count == 0)
        ND_FAULT(report, ND_FAULT_NO_VALUES, "no values");
    const ndice_status status = nd_convention_judge(&report->judge, &report->how, report->chosen);
    if (status == NDICE_ERROR_LIMIT)
        return ND_FAIL(report->ctx, status, "a value is past the limit of %d places or digits",
                       NDICE_MAX_DIGITS);
    return status;
}

ndice_query nd_report_query(const ndice_report *report)
{
    ndice_query query = nd_rounded_query(report->chosen->quantity);
    query.style.digits = EXPECTED_DIGITS;
    if (report->how.is_exact)
        query.columns = 0;
    return query;
}

nd_event nd_report_event(const ndice_report *report, int64_t below, int64_t above)
{
    const ndice_quantity quantity = report->chosen->quantity;
    if (quantity == NDICE_QUANTITY_PMF)
        return (nd_event){above, below};
    return nd_quantity_event(quantity, quantity == NDICE_QUANTITY_AT_LEAST ? above : below);
}

/* The exact value as the file should have had it. A double is shortest, where one can hold it. */
static ndice_status spell_expected(nd_excerpt *out, const nd_convention *how, ndice_row *row)
{
    ndice_column column = NDICE_COLUMN_SCI;
    ndice_status status = NDICE_OK;
    if (how->meaning == NDICE_MEANING_COUNT) {
        column = NDICE_COLUMN_COUNT;
    } else if (how->meaning == NDICE_MEANING_LOG) {
        column = NDICE_COLUMN_LOG;
    } else if (how->meaning == NDICE_MEANING_PROBABILITY && how->is_exact) {
        column = NDICE_COLUMN_FRACTION;
    } else if (how->meaning == NDICE_MEANING_PROBABILITY) {
        double nearest = 0;
        status = ndice_row_double(&nearest, row);
        if (nearest >= DBL_MIN || ndice_row_is_zero(row))
            column = NDICE_COLUMN_DOUBLE;
    }
    const char *text = "";
    if (status == NDICE_OK)
        status = ndice_row_text(&text, row, column);
    if (status != NDICE_OK)
        return status;
    *out = nd_abridge(text);
    char *exponent = strchr(out->text, 'e');
    if (how->meaning == NDICE_MEANING_PERCENT && exponent && !ndice_row_is_zero(row)) {
        const long power = strtol(exponent + 1, NULL, 10);
        *exponent = '\0';
        ND_APPEND(out->text, "e%+03ld", power + 2);
    }
    return NDICE_OK;
}

/* The failure's place among the worst, or NULL. An error of NaN is the worst of all. */
static nd_failed_row *rank_failure(ndice_report *report, double error, const nd_read_value *value,
                                   const nd_place *where)
{
    const double badness = isnan(error) ? HUGE_VAL : fabs(error);
    size_t rank = report->worst_count;
    while (rank > 0 && report->worst[rank - 1].badness < badness)
        rank--;
    if (rank == ND_WORST_ROWS)
        return NULL;
    report->worst_count += report->worst_count < ND_WORST_ROWS;
    nd_failed_row *slot = &report->worst[rank];
    memmove(slot + 1, slot, (report->worst_count - 1 - rank) * sizeof *slot);
    *slot = (nd_failed_row){.where = *where, .got = nd_spell(value), .badness = badness};
    return slot;
}

void nd_report_fail(ndice_report *report, const nd_read_value *value, const nd_place *where,
                    const char *expected)
{
    report->other_failures++;
    nd_failed_row *slot =
        rank_failure(report, nd_approximate(value) - strtod(expected, NULL), value, where);
    if (slot)
        slot->expected = nd_abridge(expected);
}

static ndice_status judge_value(bool *passed, ndice_report *report, ndice_row *row,
                                const nd_read_value *value)
{
    if (value->form == ND_VALUE_BINARY)
        return ndice_judge_double(passed, report->judge, row, value->binary);
    const bool is_fraction = value->form == ND_VALUE_FRACTION ||
                             (value->form == ND_VALUE_INTEGER && report->how.is_exact);
    mpq_t number;
    mpq_init(number);
    nd_got got = {.form = is_fraction ? ND_GOT_FRACTION : ND_GOT_DECIMAL, .value = number};
    ndice_status status = nd_read_scaled(number, &got.scale, value, report->ctx);
    if (status == NDICE_OK)
        status = nd_judge_value(passed, report->judge, row, got);
    mpq_clear(number);
    return status;
}

ndice_status nd_report_judge(ndice_report *report, ndice_row *row, const nd_read_value *value,
                             const nd_place *where)
{
    const uint64_t index = ndice_judge_tally(report->judge, NDICE_TALLY_CHECKED);
    bool passed = false;
    ND_TRY(judge_value(&passed, report, row, value));
    for (size_t i = 0; i < ND_MEASURES; i++) {
        if (report->judge->errors[i].worst_index == index)
            report->largest_errors[i] = *where;
        if (report->judge->telling_errors[i].worst_index == index)
            report->largest_telling_errors[i] = *where;
    }
    if (passed)
        return NDICE_OK;
    const double error = ndice_judge_last_error(report->judge, NDICE_MEASURE_RELATIVE);
    nd_failed_row *slot = rank_failure(report, error, value, where);
    return slot ? spell_expected(&slot->expected, &report->how, row) : NDICE_OK;
}

ndice_status nd_report_judge_event(ndice_report *report, nd_subject *subject, nd_event event,
                                   const nd_read_value *value, const nd_place *where)
{
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_status status = nd_subject_event(&row, &rows, subject, nd_report_query(report), event);
    if (status == NDICE_OK)
        status = nd_report_judge(report, row, value, where);
    ndice_rows_free(rows);
    return status;
}

uint64_t nd_report_tally(const ndice_report *report, ndice_tally which)
{
    if (which == NDICE_TALLY_CHECKED)
        return report->value_count;
    return ndice_judge_tally(report->judge, which) +
           (which == NDICE_TALLY_FAILED ? report->other_failures : 0);
}

bool nd_report_has_errors(const ndice_report *report)
{
    return !*report->fault && report->judge && !report->chosen->quantiles;
}

bool ndice_report_passed(const ndice_report *report)
{
    if (*report->fault)
        return false;
    if (nd_report_is_of_sampler(report))
        return nd_frequency_passes(&report->sampler.worst_outcome) &&
               nd_frequency_passes(&report->sampler.worst_cut);
    return nd_report_tally(report, NDICE_TALLY_FAILED) == 0;
}

nd_excerpt nd_place_outcome(const nd_place *where)
{
    nd_excerpt outcome = where->x;
    if (!*outcome.text)
        ND_APPEND(outcome.text, "%" PRId64, where->outcome);
    return outcome;
}
