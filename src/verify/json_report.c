/* A report for programs. Every field is always there, and null where it does not apply. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "verify/causes.h"

static void write_string(ndice_buffer *out, const char *text)
{
    if (!text) {
        nd_buffer_add_text(out, "null");
        return;
    }
    nd_buffer_add_text(out, "\"");
    while (*text) {
        uint32_t code = 0;
        text += nd_utf8_decode(&code, text);
        if (code == ND_NOT_UTF8)
            code = '?';
        if (code > UINT16_MAX)
            nd_buffer_add_format(out, "\\u%04x\\u%04x", 0xD7C0 + (code >> 10),
                                 0xDC00 + (code & 0x3FF));
        else if (code < ' ' || code > '~')
            nd_buffer_add_format(out, "\\u%04x", code);
        else
            nd_buffer_add_format(out, "%s%c", code == '"' || code == '\\' ? "\\" : "", (int)code);
    }
    nd_buffer_add_text(out, "\"");
}

static void write_key(ndice_buffer *out, const char *key)
{
    nd_buffer_add_format(out, ",\n  \"%s\": ", key);
}

static void write_text_field(ndice_buffer *out, const char *key, const char *text)
{
    write_key(out, key);
    write_string(out, text);
}

static void write_integer(ndice_buffer *out, bool applies, int64_t value)
{
    const char *mark = nd_json_holds(value) ? "" : "\"";
    if (applies)
        nd_buffer_add_format(out, "%s%" PRId64 "%s", mark, value, mark);
    else
        nd_buffer_add_text(out, "null");
}

static void write_integer_field(ndice_buffer *out, const char *key, bool applies, int64_t value)
{
    write_key(out, key);
    write_integer(out, applies, value);
}

static void write_place(ndice_buffer *out, const nd_place *where)
{
    nd_buffer_add_format(out, "\"line\": %zu, \"%s\": ", where->line,
                         *where->x.text ? "x" : "outcome");
    if (*where->x.text)
        write_string(out, where->x.text);
    else
        write_integer(out, true, where->outcome);
}

static void write_sweep(ndice_buffer *out, const ndice_report *report)
{
    const nd_sweep_note *sweep = &report->sweep;
    write_integer_field(out, "sweep_from", sweep->runs > 0, sweep->first);
    write_integer_field(out, "sweep_to", sweep->runs > 0, sweep->last);
    write_integer_field(out, "first_wrong_n", sweep->runs > 0 && !ndice_report_passed(report),
                        sweep->n);
}

static void write_diagnosis(ndice_buffer *out, const ndice_report *report)
{
    const nd_cause why = nd_likely_cause(report);
    write_text_field(out, "fault", *report->fault ? report->fault : NULL);
    write_text_field(out, "fault_text", *report->fault ? report->fault_text : NULL);
    write_text_field(out, "cause", why.name);
    write_text_field(out, "cause_text", why.text);
}

static void write_convention(ndice_buffer *out, const ndice_report *report)
{
    const nd_convention *how = &report->how;
    const bool is_read = report->value_count > 0;
    const bool are_chances = is_read && !report->chosen->quantiles;
    const bool is_sampler = nd_report_is_of_sampler(report);
    const bool confirms = ndice_report_passed(report) && !is_sampler;
    const int digits = confirms ? nd_confirmed_digits(how, report->chosen) : 0;
    write_text_field(out, "read", *report->shape ? report->shape : NULL);
    write_text_field(out, "as",
                     are_chances || is_sampler ? nd_chosen_meaning(report->chosen, how->meaning)
                                               : NULL);
    write_text_field(out, "type",
                     are_chances && !is_sampler ? nd_float_type_name(how->type) : NULL);
    const nd_rule_text rule = nd_describe_rule(how, report->chosen);
    write_text_field(out, "rule", is_read ? rule.text : NULL);
    write_integer_field(out, "printed_places", how->has_slack, how->places);
    write_integer_field(out, "printed_digits", how->has_slack && !report->chosen->has_places,
                        (int64_t)how->digits);
    if (digits < 0)
        write_text_field(out, "confirmed_digits", "all");
    else
        write_integer_field(out, "confirmed_digits", confirms, digits);
}

static void write_tallies(ndice_buffer *out, const ndice_report *report)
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
    write_integer_field(out, "values", true, (int64_t)report->value_count);
    write_integer_field(out, "outcomes",
                        report->outcome_count > 0 && report->outcome_count <= INT64_MAX,
                        (int64_t)report->outcome_count);
    write_integer_field(out, "unchecked_above", report->stops_early && !*report->fault,
                        report->last_outcome);
    for (size_t i = 0; i < ND_LENGTH(keys); i++) {
        const bool applies = !*report->fault && report->judge &&
                             (i <= NDICE_TALLY_FAILED || !report->chosen->quantiles);
        write_integer_field(out, keys[i], applies,
                            applies ? (int64_t)nd_report_tally(report, (ndice_tally)i) : 0);
    }
}

/* The figures are strings, because their exponents can pass those of a double. */
static void write_error(ndice_buffer *out, const char *key, const ndice_report *report,
                        ndice_measure measure)
{
    write_key(out, key);
    if (!nd_report_has_errors(report) || report->judge->errors[measure].count == 0) {
        nd_buffer_add_text(out, "null");
        return;
    }
    nd_buffer_add_text(out, "{\"largest\": \"");
    nd_write_error(out, &report->judge->errors[measure], false);
    nd_buffer_add_text(out, "\", ");
    write_place(out, &report->largest_errors[measure]);
    nd_buffer_add_text(out, ", \"mean\": \"");
    nd_write_error(out, &report->judge->errors[measure], true);
    nd_buffer_add_text(out, "\"}");
}

static void write_worst_rows(ndice_buffer *out, const ndice_report *report)
{
    const size_t count = *report->fault ? 0 : report->worst_count;
    write_key(out, "worst");
    nd_buffer_add_text(out, "[");
    for (size_t i = 0; i < count; i++) {
        nd_buffer_add_text(out, i > 0 ? ",\n    {" : "\n    {");
        write_place(out, &report->worst[i].where);
        nd_buffer_add_text(out, ", \"got\": ");
        write_string(out, report->worst[i].got.text);
        nd_buffer_add_text(out, ", \"expected\": ");
        write_string(out, report->worst[i].expected.text);
        nd_buffer_add_text(out, "}");
    }
    nd_buffer_add_text(out, count > 0 ? "\n  ]" : "]");
}

static void write_frequency(ndice_buffer *out, const char *key, const nd_frequency *found)
{
    write_key(out, key);
    if (!found->is_known) {
        nd_buffer_add_text(out, "null");
        return;
    }
    const struct {
        const char *key;
        int64_t value;
    } members[] = {{"outcome", found->outcome},
                   {"seen", (int64_t)found->seen},
                   {"least", (int64_t)found->least},
                   {"most", (int64_t)found->most}};
    for (size_t i = 0; i < ND_LENGTH(members); i++) {
        nd_buffer_add_format(out, "%s\"%s\": ", i > 0 ? ", " : "{", members[i].key);
        write_integer(out, true, members[i].value);
    }
    nd_buffer_add_text(out, ", \"expected\": ");
    write_string(out, *found->expected.text ? found->expected.text : NULL);
    nd_buffer_add_text(out, "}");
}

static void write_sampler(ndice_buffer *out, const ndice_report *report)
{
    const nd_sampler_findings *found = &report->sampler;
    write_text_field(out, "false_alarm", nd_false_alarm(report->chosen));
    write_frequency(out, "worst_outcome", &found->worst_outcome);
    write_frequency(out, "worst_cut", &found->worst_cut);
    write_text_field(out, "outcome_bias",
                     *found->outcome_bias.text ? found->outcome_bias.text : NULL);
    write_text_field(out, "cut_bias", *found->cut_bias.text ? found->cut_bias.text : NULL);
}

void nd_write_json_report(ndice_buffer *out, const ndice_report *report)
{
    nd_buffer_add_format(out, "{\n  \"verdict\": \"%s\"",
                         ndice_report_passed(report) ? "pass" : "fail");
    write_text_field(out, "expression", report->expression);
    write_text_field(out, "quantity", nd_chosen_quantity(report->chosen));
    write_sweep(out, report);
    write_diagnosis(out, report);
    write_convention(out, report);
    write_tallies(out, report);
    write_error(out, "ulp_error", report, NDICE_MEASURE_ULPS);
    write_error(out, "relative_error", report, NDICE_MEASURE_RELATIVE);
    write_error(out, "absolute_error", report, NDICE_MEASURE_ABSOLUTE);
    write_worst_rows(out, report);
    if (nd_report_is_of_sampler(report))
        write_sampler(out, report);
    nd_buffer_add_text(out, "\n}\n");
}
