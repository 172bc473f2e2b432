/* Every field is always there, and null where it does not apply. */
#include <inttypes.h>
#include <string.h>

#include "causes.h"
#include "reports.h"

static void write_string(output *out, const char *text)
{
    if (!text) {
        output_text(out, "null");
        return;
    }
    char block[256] = "\"";
    for (; *text; text++) {
        APPEND(block, "%s%c", strchr("\"\\", *text) ? "\\" : "", printable(*text));
        if (strlen(block) > sizeof block / 2) {
            output_text(out, block);
            block[0] = '\0';
        }
    }
    output_format_text(out, "%s\"", block);
}

static void write_key(output *out, const char *key)
{
    output_format_text(out, ",\n  \"%s\": ", key);
}

static void write_text_field(output *out, const char *key, const char *text)
{
    write_key(out, key);
    write_string(out, text);
}

static void write_integer(output *out, bool applies, int64_t value)
{
    if (applies)
        output_format_text(out, "%s%" PRId64 "%s", json_integer_quote(value), value,
                           json_integer_quote(value));
    else
        output_text(out, "null");
}

static void write_integer_field(output *out, const char *key, bool applies, int64_t value)
{
    write_key(out, key);
    write_integer(out, applies, value);
}

static void write_place(output *out, const place *where)
{
    output_format_text(out, "\"line\": %zu, \"%s\": ", where->line,
                       *where->x.text ? "x" : "outcome");
    if (*where->x.text)
        write_string(out, where->x.text);
    else
        write_integer(out, true, where->outcome);
}

static void write_sweep(output *out, const verdict *found)
{
    const sweep_range *sweep = &found->chosen->verify.sweep;
    write_integer_field(out, "sweep_from", sweep->is_given, sweep->first);
    write_integer_field(out, "sweep_to", sweep->is_given, sweep->last);
    write_integer_field(out, "first_wrong_n", sweep->is_given && !verdict_passed(found), found->n);
}

static void write_diagnosis(output *out, const verdict *found)
{
    static const char *const faults[] = {
        [FAULT_NONE] = NULL,
        [FAULT_NO_VALUES] = "no-values",
        [FAULT_WRONG_NUMBER] = "wrong-number",
        [FAULT_CRASH] = "crash",
        [FAULT_EXIT_STATUS] = "exit-status",
        [FAULT_TIMEOUT] = "timeout",
        [FAULT_ENDLESS_OUTPUT] = "endless-output",
    };
    const cause why = likely_cause(found);
    write_text_field(out, "fault", faults[found->fault]);
    write_text_field(out, "fault_text", found->fault ? found->fault_text : NULL);
    write_text_field(out, "cause", why.name);
    write_text_field(out, "cause_text", why.text);
}

static void write_convention(output *out, const verdict *found)
{
    const convention *how = &found->how;
    const bool is_read = found->value_count > 0;
    const bool are_chances = is_read && !found->chosen->verify.quantiles;
    const int digits = verdict_passed(found) ? confirmed_digits(how, found->chosen) : 0;
    write_text_field(out, "read", *found->shape ? found->shape : NULL);
    write_text_field(out, "as", are_chances ? meaning_name(how->meaning) : NULL);
    write_text_field(out, "type", are_chances ? float_type_name(how->type) : NULL);
    const rule_text rule = describe_rule(how, found->chosen);
    write_text_field(out, "rule", is_read ? rule.text : NULL);
    write_integer_field(out, "printed_places", how->has_slack, how->places);
    write_integer_field(out, "printed_digits", how->has_slack && !found->chosen->verify.has_places,
                        (int64_t)how->digits);
    if (digits < 0)
        write_text_field(out, "confirmed_digits", "all");
    else
        write_integer_field(out, "confirmed_digits", verdict_passed(found), digits);
}

static void write_tallies(output *out, const verdict *found)
{
    static const char *const keys[] = {
        [NDICE_TALLY_CHECKED] = "checked",
        [NDICE_TALLY_FAILED] = "failed",
        [NDICE_TALLY_CORRECTLY_ROUNDED] = "correctly_rounded",
        [NDICE_TALLY_NAN] = "nans",
        [NDICE_TALLY_INFINITE] = "infinities",
        [NDICE_TALLY_NEGATIVE] = "negatives",
        [NDICE_TALLY_FALSE_ZEROS] = "false_zeros",
        [NDICE_TALLY_RIGHT_UNDERFLOWS] = "right_underflows",
        [NDICE_TALLY_UNCHECKED_ZEROS] = "unchecked_zeros",
    };
    write_integer_field(out, "values", true, (int64_t)found->value_count);
    write_integer_field(out, "outcomes",
                        found->outcome_count > 0 && found->outcome_count <= INT64_MAX,
                        (int64_t)found->outcome_count);
    write_integer_field(out, "unchecked_above", found->stops_early && verdict_has_findings(found),
                        found->last_outcome);
    for (size_t i = 0; i < LENGTH(keys); i++) {
        const bool applies = verdict_has_findings(found) &&
                             (i <= NDICE_TALLY_FAILED || !found->chosen->verify.quantiles);
        write_integer_field(out, keys[i], applies,
                            applies ? (int64_t)verdict_tally(found, (ndice_tally)i) : 0);
    }
}

/* The figures are strings, because their exponents can pass those of a double. */
static void write_error(output *out, const char *key, const verdict *found, ndice_measure measure)
{
    char *largest = NULL;
    char *mean = NULL;
    write_key(out, key);
    if (verdict_has_findings(found) &&
        ndice_format_worst_error(&largest, found->judge, measure) == NDICE_OK &&
        ndice_format_mean_error(&mean, found->judge, measure) == NDICE_OK) {
        output_format_text(out, "{\"largest\": \"%s\", ", largest);
        write_place(out, &found->largest_errors[measure]);
        output_format_text(out, ", \"mean\": \"%s\"}", mean);
    } else {
        output_text(out, "null");
    }
    ndice_text_free(largest);
    ndice_text_free(mean);
}

static void write_worst_rows(output *out, const verdict *found)
{
    const size_t count = verdict_has_findings(found) ? found->worst_count : 0;
    write_key(out, "worst");
    output_text(out, "[");
    for (size_t i = 0; i < count; i++) {
        output_text(out, i > 0 ? ",\n    {" : "\n    {");
        write_place(out, &found->worst[i].where);
        output_text(out, ", \"got\": ");
        write_string(out, found->worst[i].got.text);
        output_text(out, ", \"expected\": ");
        write_string(out, found->worst[i].expected.text);
        output_text(out, "}");
    }
    output_text(out, count > 0 ? "\n  ]" : "]");
}

void write_json_report(output *out, const verdict *found)
{
    output_format_text(out, "{\n  \"verdict\": \"%s\"", verdict_passed(found) ? "pass" : "fail");
    write_text_field(out, "expression",
                     found->expression ? found->expression : found->chosen->expression);
    write_text_field(out, "quantity", verdict_quantity(found));
    write_sweep(out, found);
    write_diagnosis(out, found);
    write_convention(out, found);
    write_tallies(out, found);
    write_error(out, "ulp_error", found, NDICE_MEASURE_ULPS);
    write_error(out, "relative_error", found, NDICE_MEASURE_RELATIVE);
    write_error(out, "absolute_error", found, NDICE_MEASURE_ABSOLUTE);
    write_worst_rows(out, found);
    output_text(out, "\n}\n");
}
