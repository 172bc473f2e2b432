/* A report for people. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "verify/causes.h"

typedef struct {
    char text[640];
} line;

static void write_line(ndice_buffer *out, const char *label, line said)
{
    nd_make_visible(said.text);
    if (*said.text)
        nd_buffer_add_format(out, "  %-11s%s\n", label, said.text);
}

static line line_of(const char *text)
{
    line said = {""};
    ND_APPEND(said.text, "%s", text ? text : "");
    return said;
}

static void write_sweep(ndice_buffer *out, const nd_sweep_note *sweep, bool passed)
{
    if (!passed) {
        nd_buffer_add_format(out, " at n = %" PRId64 ",", sweep->n);
        return;
    }
    if (sweep->first <= sweep->last && sweep->runs - 1 == nd_distance(sweep->first, sweep->last))
        nd_buffer_add_text(out, " for every n");
    else
        nd_buffer_add_format(out, " for %" PRIu64 " values of n,", sweep->runs);
    nd_buffer_add_format(out, " from %" PRId64 " to %" PRId64 "\nAt the last,", sweep->first,
                         sweep->last);
}

static void write_headline(ndice_buffer *out, const ndice_report *report)
{
    const bool passed = ndice_report_passed(report);
    const size_t count = report->value_count;
    nd_buffer_add_text(out, passed ? "PASS" : "FAIL");
    if (report->sweep.runs > 0)
        write_sweep(out, &report->sweep, passed);
    nd_buffer_add_format(out, " %s: ", report->typed);
    if (*report->fault)
        nd_buffer_add_format(out, "%s\n", report->fault_text);
    else if (nd_report_is_of_sampler(report))
        nd_buffer_add_format(out, "%zu sample%s, %s\n", count, nd_plural(count),
                             passed ? "no bias found" : "biased");
    else if (passed)
        nd_buffer_add_format(out, "%zu value%s right\n", count, nd_plural(count));
    else
        nd_buffer_add_format(out, "%" PRIu64 " of %zu value%s wrong\n",
                             nd_report_tally(report, NDICE_TALLY_FAILED), count, nd_plural(count));
}

/* An array's elements are numbered from 0. */
static const char *position_name(const ndice_report *report)
{
    return report->is_array ? "index" : "line";
}

static size_t position_of(const ndice_report *report, const nd_place *where)
{
    return where->line - (report->is_array ? 1 : 0);
}

static line rule_line(const ndice_report *report)
{
    const nd_convention *how = &report->how;
    line said = line_of(nd_describe_rule(how, report->chosen).text);
    if (how->has_slack)
        ND_APPEND(said.text, ", plus half a unit of the last printed place");
    return said;
}

static line meaning_line(const ndice_report *report)
{
    const nd_convention *how = &report->how;
    line said = {""};
    const char *meaning = nd_meaning_name(how->meaning);
    if (report->chosen->quantiles)
        meaning = report->chosen->quantity == NDICE_QUANTITY_CDF
                      ? "the least outcome whose cdf is at least x"
                      : "the least outcome whose sf is at most x";
    ND_APPEND(said.text, "%s, as %s", nd_chosen_quantity(report->chosen), meaning);
    if (!how->is_exact || !nd_has_default_rule(report->chosen))
        ND_APPEND(said.text, ", %s", nd_float_type_name(how->type));
    if (how->has_slack)
        ND_APPEND(said.text, ", printed to %" PRId64 " place%s", how->places,
                  nd_plural((uint64_t)how->places));
    if (how->has_slack && !report->chosen->has_places)
        ND_APPEND(said.text, " and %zu digit%s at most", how->digits, nd_plural(how->digits));
    return said;
}

static line confirmed_line(const ndice_report *report)
{
    const int digits = nd_confirmed_digits(&report->how, report->chosen);
    if (digits < 0)
        return line_of("every digit");
    line said = {""};
    ND_APPEND(said.text, "up to %d significant digit%s", digits, nd_plural((uint64_t)digits));
    return said;
}

static line rounded_line(const ndice_report *report)
{
    const uint64_t rounded = report->judge->right_as_printed;
    const uint64_t checked = ndice_judge_tally(report->judge, NDICE_TALLY_CHECKED);
    line said = {""};
    if (checked > 0)
        ND_APPEND(said.text, "%" PRIu64 " of %" PRIu64 " correctly (%" PRIu64 "%%)", rounded,
                  checked, 100 * rounded / checked);
    return said;
}

static void write_error(ndice_buffer *out, const char *label, const ndice_report *report,
                        ndice_measure measure)
{
    const nd_errors *errors = &report->judge->telling_errors[measure];
    const nd_place *where = &report->largest_telling_errors[measure];
    if (errors->count == 0)
        return;
    nd_buffer_add_format(out, "  %-11slargest error ", label);
    nd_write_error(out, errors, false);
    nd_buffer_add_format(out, " at %s (%s %zu), mean signed ", nd_place_outcome(where).text,
                         position_name(report), position_of(report, where));
    nd_write_error(out, errors, true);
    nd_buffer_add_text(out, "\n");
}

static line invalid_line(const ndice_report *report)
{
    line said = {""};
    if (report->invalid_cases > 0)
        ND_APPEND(said.text, "%" PRIu64 " case%s, where only NaN is right", report->invalid_cases,
                  nd_plural(report->invalid_cases));
    return said;
}

static line oddities_line(const ndice_report *report)
{
    static const struct {
        ndice_tally which;
        const char *one, *many;
    } kinds[] = {
        {NDICE_TALLY_NAN, "NaN", "NaNs"},
        {NDICE_TALLY_INFINITE, "infinity", "infinities"},
        {NDICE_TALLY_NEGATIVE, "negative", "negatives"},
        {NDICE_TALLY_FALSE_ZEROS, "false zero", "false zeros"},
        {NDICE_TALLY_RIGHT_UNDERFLOWS, "right underflow", "right underflows"},
        {NDICE_TALLY_UNCHECKED_ZEROS, "zero that could not be checked",
         "zeros that could not be checked"},
    };
    line said = {""};
    for (size_t i = 0; i < ND_LENGTH(kinds); i++) {
        const uint64_t count = nd_report_tally(report, kinds[i].which);
        if (count > 0)
            ND_APPEND(said.text, "%s%" PRIu64 " %s", *said.text ? ", " : "", count,
                      count == 1 ? kinds[i].one : kinds[i].many);
    }
    return *said.text ? said : line_of("no NaN, negative, false zero or unchecked zero");
}

static int widen(int width, nd_excerpt cell)
{
    const int length = (int)strlen(cell.text);
    return length > width ? length : width;
}

static void write_worst_rows(ndice_buffer *out, const ndice_report *report)
{
    const char *heading = report->is_fixture || report->is_array ? "x" : "outcome";
    int outcome_width = (int)strlen(heading);
    int got_width = (int)strlen("got");
    for (size_t i = 0; i < report->worst_count; i++) {
        outcome_width = widen(outcome_width, nd_place_outcome(&report->worst[i].where));
        got_width = widen(got_width, report->worst[i].got);
    }
    nd_buffer_add_format(out, "Worst rows:\n  %6s  %*s  %-*s  expected\n", position_name(report),
                         outcome_width, heading, got_width, "got");
    for (const nd_failed_row *row = report->worst; row < report->worst + report->worst_count; row++)
        nd_buffer_add_format(out, "  %6zu  %*s  %-*s  %s\n", position_of(report, &row->where),
                             outcome_width, nd_place_outcome(&row->where).text, got_width,
                             row->got.text, row->expected.text);
}

static line unchecked_line(const ndice_report *report)
{
    line said = {""};
    if (report->stops_early)
        ND_APPEND(said.text,
                  "outcomes above %" PRId64
                  ": the roll is endless, and the table has no remainder row",
                  report->last_outcome);
    return said;
}

static void write_errors(ndice_buffer *out, const ndice_report *report)
{
    write_line(out, "rounded", rounded_line(report));
    write_error(out, "ULPs", report, NDICE_MEASURE_ULPS);
    write_error(out, "relative", report, NDICE_MEASURE_RELATIVE);
    write_error(out, "absolute", report, NDICE_MEASURE_ABSOLUTE);
    write_line(out, "found", oddities_line(report));
}

static line frequency_line(const char *event, const nd_frequency *found)
{
    line said = {""};
    if (found->is_known)
        ND_APPEND(said.text,
                  "%s %" PRId64 ": seen %" PRIu64 ", expected %s, %s %" PRIu64 " to %" PRIu64,
                  event, found->outcome, found->seen, found->expected.text,
                  nd_frequency_passes(found) ? "within" : "outside", found->least, found->most);
    return said;
}

static line bias_line(const nd_sampler_findings *found)
{
    line said = {""};
    ND_APPEND(said.text, "about %s in the chance of an outcome", found->outcome_bias.text);
    if (found->cut_count > 0)
        ND_APPEND(said.text, ", or %s in the cdf at %zu cut%s,", found->cut_bias.text,
                  found->cut_count, nd_plural(found->cut_count));
    ND_APPEND(said.text, " could have passed");
    return said;
}

static void write_sampler(ndice_buffer *out, const ndice_report *report)
{
    write_line(out, "rule", rule_line(report));
    write_line(out, "worst", frequency_line("outcome", &report->sampler.worst_outcome));
    write_line(out, "worst cut", frequency_line("at most", &report->sampler.worst_cut));
    write_line(out, "bias", bias_line(&report->sampler));
}

void nd_write_text_report(ndice_buffer *out, const ndice_report *report)
{
    write_headline(out, report);
    const char *why = nd_likely_cause(report).text;
    if (why)
        nd_buffer_add_format(out, "Likely cause: %s\n", why);
    write_line(out, "read", line_of(report->shape));
    if (*report->fault)
        return;
    if (nd_report_is_of_sampler(report)) {
        write_sampler(out, report);
        return;
    }
    write_line(out, "values", meaning_line(report));
    write_line(out, "rule", rule_line(report));
    if (ndice_report_passed(report))
        write_line(out, "confirmed", confirmed_line(report));
    write_line(out, "unchecked", unchecked_line(report));
    write_line(out, "invalid", invalid_line(report));
    if (nd_report_has_errors(report))
        write_errors(out, report);
    if (report->worst_count > 0)
        write_worst_rows(out, report);
}
