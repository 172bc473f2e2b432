#include "verdict.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXPECTED_DIGITS = 17
};

void verdict_reset(verdict *found)
{
    ndice_text_free(found->expression);
    ndice_judge_free(found->judge);
    *found = (verdict){.chosen = found->chosen, .ctx = found->ctx};
}

ndice_status verdict_name(verdict *found, const ndice_expr *expr)
{
    ndice_text_free(found->expression);
    found->expression = NULL;
    return ndice_format_expr(&found->expression, expr);
}

exit_code verdict_begin(verdict *found, const reading *values)
{
    APPEND(found->shape, "%s", values->shape);
    found->value_count = values->count;
    found->how = found->chosen->verify.quantiles ? (convention){.is_exact = true, .largest = 1}
                                                 : convention_of(values, found->chosen);
    if (values->count == 0) {
        found->fault = FAULT_NO_VALUES;
        APPEND(found->fault_text, "no values");
    }
    return report_status(convention_judge(&found->judge, &found->how, found->chosen), NULL);
}

question verdict_question(const verdict *found)
{
    return (question){
        .low = INT64_MIN,
        .high = INT64_MAX,
        .quantity = found->chosen->quantity,
        .columns = {{NDICE_COLUMN_DOUBLE}, found->how.is_exact ? 0 : 1},
        .digits = EXPECTED_DIGITS,
    };
}

question verdict_event(const verdict *found, int64_t below, int64_t above)
{
    question event = verdict_question(found);
    event.is_event = true;
    if (event.quantity == NDICE_QUANTITY_PMF || event.quantity == NDICE_QUANTITY_AT_LEAST)
        event.low = above;
    if (event.quantity == NDICE_QUANTITY_PMF || event.quantity == NDICE_QUANTITY_CDF)
        event.high = below;
    if (event.quantity == NDICE_QUANTITY_SF)
        event.low = below < INT64_MAX ? below + 1 : below;
    return event;
}

/* The exact value as the file should have had it. A double is shortest, where one can hold it. */
static ndice_status spell_expected(excerpt *out, const convention *how, ndice_row *row)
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
    *out = abridge(text);
    char *exponent = strchr(out->text, 'e');
    if (how->meaning == NDICE_MEANING_PERCENT && exponent && !ndice_row_is_zero(row)) {
        const long power = strtol(exponent + 1, NULL, 10);
        *exponent = '\0';
        APPEND(out->text, "e%+03ld", power + 2);
    }
    return NDICE_OK;
}

static excerpt spell_got(const read_value *value)
{
    if (value->form != VALUE_BINARY)
        return abridge(value->text);
    excerpt got = {""};
    APPEND(got.text, "%.17g", isnan(value->binary) ? fabs(value->binary) : value->binary);
    return got;
}

/* The failure's place among the worst, or NULL. An error of NaN is the worst of all. */
static failed_row *rank_failure(verdict *found, double error, const read_value *value,
                                const place *where)
{
    const double badness = isnan(error) ? HUGE_VAL : fabs(error);
    size_t rank = found->worst_count;
    while (rank > 0 && found->worst[rank - 1].badness < badness)
        rank--;
    if (rank == WORST_ROWS)
        return NULL;
    found->worst_count += found->worst_count < WORST_ROWS;
    failed_row *slot = &found->worst[rank];
    memmove(slot + 1, slot, (found->worst_count - 1 - rank) * sizeof *slot);
    *slot = (failed_row){.where = *where, .got = spell_got(value), .badness = badness};
    return slot;
}

void verdict_fail_quantile(verdict *found, const read_value *value, const place *where,
                           excerpt expected)
{
    found->wrong_quantiles++;
    failed_row *slot =
        rank_failure(found, approximate(value) - strtod(expected.text, NULL), value, where);
    if (slot)
        slot->expected = expected;
}

static ndice_status judge_value(bool *passed, verdict *found, ndice_row *row,
                                const read_value *value)
{
    if (value->form == VALUE_BINARY)
        return ndice_judge_double(passed, found->judge, row, value->binary);
    const bool is_fraction =
        value->form == VALUE_FRACTION || (value->form == VALUE_INTEGER && found->how.is_exact);
    mpq_t got;
    mpq_init(got);
    ndice_status status = ndice_number_parse(got, value->text, found->ctx);
    if (status == NDICE_OK)
        status = (is_fraction ? ndice_judge_fraction : ndice_judge_decimal)(passed, found->judge,
                                                                            row, got);
    mpq_clear(got);
    return status;
}

ndice_status verdict_judge(verdict *found, ndice_row *row, const read_value *value,
                           const place *where)
{
    const uint64_t index = ndice_judge_tally(found->judge, NDICE_TALLY_CHECKED);
    bool passed = false;
    const ndice_status status = judge_value(&passed, found, row, value);
    if (status != NDICE_OK)
        return status;
    for (size_t i = 0; i < MEASURES; i++)
        if (ndice_judge_worst_index(found->judge, (ndice_measure)i) == index)
            found->largest_errors[i] = *where;
    if (passed)
        return NDICE_OK;
    const double error = ndice_judge_last_error(found->judge, NDICE_MEASURE_RELATIVE);
    failed_row *slot = rank_failure(found, error, value, where);
    return slot ? spell_expected(&slot->expected, &found->how, row) : NDICE_OK;
}

ndice_status verdict_judge_event(verdict *found, const question *event, const ndice_expr *expr,
                                 const read_value *value, const place *where)
{
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_status status = question_rows(&rows, event, expr, found->ctx);
    if (status == NDICE_OK)
        status = ndice_rows_next(&row, rows);
    if (status == NDICE_OK)
        status = verdict_judge(found, row, value, where);
    ndice_rows_free(rows);
    return status;
}

uint64_t verdict_tally(const verdict *found, ndice_tally which)
{
    if (!found->chosen->verify.quantiles)
        return ndice_judge_tally(found->judge, which);
    return which == NDICE_TALLY_CHECKED  ? found->value_count
           : which == NDICE_TALLY_FAILED ? found->wrong_quantiles
                                         : 0;
}

const char *verdict_quantity(const verdict *found)
{
    return found->chosen->verify.quantiles ? "quantile" : quantity_name(found->chosen->quantity);
}

bool verdict_has_findings(const verdict *found)
{
    return found->fault == FAULT_NONE;
}

bool verdict_passed(const verdict *found)
{
    return verdict_has_findings(found) && verdict_tally(found, NDICE_TALLY_FAILED) == 0;
}

excerpt place_outcome(const place *where)
{
    excerpt outcome = where->x;
    if (!*outcome.text)
        APPEND(outcome.text, "%" PRId64, where->outcome);
    return outcome;
}
