/* A caller's arrays of arguments and values, as if they had been read from a file. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "verify/case.h"
#include "verify/checks.h"

/* An integer goes as text, since a double cannot hold them all. */
typedef struct {
    char text[sizeof "-9223372036854775808"];
} integer_text;

static nd_read_value element_at(nd_array array, size_t index, integer_text *storage)
{
    nd_read_value number = {.form = ND_VALUE_BINARY, .line = (uint32_t)(index + 1)};
    if (array.type == NDICE_ELEMENT_DOUBLE) {
        number.binary = ((const double *)array.elements)[index];
    } else if (array.type == NDICE_ELEMENT_FLOAT) {
        number.binary = ((const float *)array.elements)[index];
    } else {
        number.outcome = ((const int64_t *)array.elements)[index];
        *storage = (integer_text){""};
        ND_APPEND(storage->text, "%" PRId64, number.outcome);
        number.form = ND_VALUE_INTEGER;
        number.text = storage->text;
    }
    return number;
}

static bool take_as_outcome(int64_t *outcome, const nd_read_value *x)
{
    const bool is_integer = x->form == ND_VALUE_INTEGER;
    if (!is_integer && !(x->binary == floor(x->binary) && fabs(x->binary) <= 0x1p62))
        return false;
    *outcome = is_integer ? x->outcome : (int64_t)x->binary;
    return nd_is_outcome(*outcome);
}

static int compare_outcomes(const void *left, const void *right)
{
    const nd_read_value *a = left;
    const nd_read_value *b = right;
    return a->outcome != b->outcome ? ND_COMPARE(a->outcome, b->outcome)
                                    : ND_COMPARE(a->line, b->line);
}

/* Chances at outcomes are judged together, in ascending order, and the rest one by one. */
static ndice_status judge_at_arguments(ndice_report *report, nd_subject *subject,
                                       nd_array arguments, nd_reading *values)
{
    const ndice_verifier *chosen = report->chosen;
    const ndice_float_type own_type =
        arguments.type == NDICE_ELEMENT_FLOAT ? NDICE_FLOAT_BINARY32 : NDICE_FLOAT_BINARY64;
    size_t at_outcomes = 0;
    for (size_t i = 0; i < values->count; i++) {
        integer_text storage;
        const nd_read_value x = element_at(arguments, i, &storage);
        nd_read_value *value = &values->values[i];
        if (!chosen->quantiles && take_as_outcome(&value->outcome, &x)) {
            values->values[at_outcomes++] = *value;
            continue;
        }
        const nd_case one = {&x, false, chosen->has_type ? chosen->type : own_type, value};
        bool is_valid = false;
        ND_TRY(nd_case_is_valid(&is_valid, report, one));
        if (is_valid)
            ND_TRY(nd_judge_case(report, subject, one));
        else
            nd_judge_invalid_case(report, one);
    }
    if (at_outcomes == 0)
        return NDICE_OK;
    values->count = at_outcomes;
    values->has_outcomes = true;
    qsort(values->values, at_outcomes, sizeof *values->values, compare_outcomes);
    return nd_verify_outcomes(report, subject, values);
}

static ndice_status judge_reading(ndice_report *report, nd_subject *subject, nd_array arguments,
                                  nd_reading *values)
{
    if (!arguments.elements) {
        ND_TRY(nd_subject_find_support(subject));
        return nd_verify_table(report, subject, values);
    }
    ND_TRY(nd_report_begin(report, values));
    return judge_at_arguments(report, subject, arguments, values);
}

ndice_status nd_verify_arrays(ndice_report *report, nd_subject *subject, nd_array arguments,
                              nd_array values, size_t count)
{
    static const char *const names[] = {"doubles", "floats", "integers"};
    const size_t text_count = values.type == NDICE_ELEMENT_INT64 ? count : 1;
    ND_TRY(nd_admit((nd_cost){0, 2 * (double)count * sizeof(nd_read_value) +
                                     (double)text_count * sizeof(integer_text)},
                    report->ctx));
    nd_reading reading = {.values = nd_allocate(count, sizeof *reading.values),
                          .count = count,
                          .marked_binary32 = values.type == NDICE_ELEMENT_FLOAT};
    integer_text *texts = nd_allocate(text_count, sizeof *texts);
    ndice_status status = NDICE_ERROR_MEMORY;
    if (reading.values && texts) {
        for (size_t i = 0; i < count; i++)
            reading.values[i] = element_at(values, i, &texts[i % text_count]);
        ND_APPEND(reading.shape, "an array of %s, %s", names[values.type],
                  arguments.elements ? "with their arguments" : "for the outcomes in order");
        status = judge_reading(report, subject, arguments, &reading);
    }
    free(texts);
    free(reading.values);
    return status;
}
