#include <inttypes.h>
#include <string.h>

#include "causes.h"
#include "reports.h"

typedef struct {
    char text[640];
} line;

static void write_line(output *out, const char *label, line said)
{
    for (char *byte = said.text; *byte; byte++)
        *byte = printable(*byte);
    if (*said.text)
        output_format_text(out, "  %-11s%s\n", label, said.text);
}

static line line_of(const char *text)
{
    line said = {""};
    APPEND(said.text, "%s", text ? text : "");
    return said;
}

static void write_headline(output *out, const verdict *found)
{
    const sweep_range *sweep = &found->chosen->verify.sweep;
    const bool passed = verdict_passed(found);
    const excerpt name = abridge(found->expression ? found->expression : found->chosen->expression);
    const size_t count = found->value_count;
    output_text(out, passed ? "PASS" : "FAIL");
    if (sweep->is_given && passed)
        output_format_text(out, " for every n from %" PRId64 " to %" PRId64 "\nAt the last",
                           sweep->first, sweep->last);
    else if (sweep->is_given)
        output_format_text(out, " at n = %" PRId64, found->n);
    output_format_text(out, "%s %s: ", sweep->is_given ? "," : "", name.text);
    if (found->fault)
        output_format_text(out, "%s\n", found->fault_text);
    else if (passed)
        output_format_text(out, "%zu value%s right\n", count, plural(count));
    else
        output_format_text(out, "%" PRIu64 " of %zu value%s wrong\n",
                           verdict_tally(found, NDICE_TALLY_FAILED), count, plural(count));
}

static line rule_line(const verdict *found)
{
    const convention *how = &found->how;
    line said = line_of(describe_rule(how, found->chosen).text);
    if (how->has_slack)
        APPEND(said.text, ", plus half a unit of the last printed place");
    return said;
}

static line meaning_line(const verdict *found)
{
    const convention *how = &found->how;
    line said = {""};
    APPEND(said.text, "%s, as %s", verdict_quantity(found),
           found->chosen->verify.quantiles ? "the least outcome whose cdf is at least x"
                                           : meaning_name(how->meaning));
    if (!how->is_exact || !has_default_rule(found->chosen))
        APPEND(said.text, ", %s", float_type_name(how->type));
    if (how->has_slack)
        APPEND(said.text, ", printed to %" PRId64 " place%s", how->places,
               plural((uint64_t)how->places));
    if (how->has_slack && !found->chosen->verify.has_places)
        APPEND(said.text, " and %zu digit%s at most", how->digits, plural(how->digits));
    return said;
}

static line confirmed_line(const verdict *found)
{
    const int digits = confirmed_digits(&found->how, found->chosen);
    if (digits < 0)
        return line_of("every digit");
    line said = {""};
    APPEND(said.text, "up to %d significant digit%s", digits, plural((uint64_t)digits));
    return said;
}

static line rounded_line(const verdict *found)
{
    const uint64_t rounded = verdict_tally(found, NDICE_TALLY_CORRECTLY_ROUNDED);
    const uint64_t checked = verdict_tally(found, NDICE_TALLY_CHECKED);
    line said = {""};
    APPEND(said.text, "%" PRIu64 " of %" PRIu64 " correctly (%" PRIu64 "%%)", rounded, checked,
           100 * rounded / checked);
    return said;
}

static line error_line(const verdict *found, ndice_measure measure)
{
    line said = {""};
    char *largest = NULL;
    char *mean = NULL;
    const place *where = &found->largest_errors[measure];
    if (ndice_format_worst_error(&largest, found->judge, measure) == NDICE_OK &&
        ndice_format_mean_error(&mean, found->judge, measure) == NDICE_OK)
        APPEND(said.text, "largest error %s at %s (line %zu), mean signed %s", largest,
               place_outcome(where).text, where->line, mean);
    ndice_text_free(largest);
    ndice_text_free(mean);
    return said;
}

static line oddities_line(const verdict *found)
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
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        const uint64_t count = verdict_tally(found, kinds[i].which);
        if (count > 0)
            APPEND(said.text, "%s%" PRIu64 " %s", *said.text ? ", " : "", count,
                   count == 1 ? kinds[i].one : kinds[i].many);
    }
    return *said.text ? said : line_of("no NaN, negative, false zero or unchecked zero");
}

static int widen(int width, excerpt cell)
{
    const int length = (int)strlen(cell.text);
    return length > width ? length : width;
}

static void write_worst_rows(output *out, const verdict *found)
{
    const char *heading = found->chosen->verify.cases ? "x" : "outcome";
    int outcome_width = (int)strlen(heading);
    int got_width = (int)strlen("got");
    for (size_t i = 0; i < found->worst_count; i++) {
        outcome_width = widen(outcome_width, place_outcome(&found->worst[i].where));
        got_width = widen(got_width, found->worst[i].got);
    }
    output_format_text(out, "Worst rows:\n  %6s  %*s  %-*s  expected\n", "line", outcome_width,
                       heading, got_width, "got");
    for (const failed_row *row = found->worst; row < found->worst + found->worst_count; row++)
        output_format_text(out, "  %6zu  %*s  %-*s  %s\n", row->where.line, outcome_width,
                           place_outcome(&row->where).text, got_width, row->got.text,
                           row->expected.text);
}

static line unchecked_line(const verdict *found)
{
    line said = {""};
    if (found->stops_early)
        APPEND(said.text,
               "outcomes above %" PRId64
               ": the roll is endless, and the table has no remainder row",
               found->last_outcome);
    return said;
}

static void write_errors(output *out, const verdict *found)
{
    write_line(out, "rounded", rounded_line(found));
    write_line(out, "ULPs", error_line(found, NDICE_MEASURE_ULPS));
    write_line(out, "relative", error_line(found, NDICE_MEASURE_RELATIVE));
    write_line(out, "absolute", error_line(found, NDICE_MEASURE_ABSOLUTE));
    write_line(out, "found", oddities_line(found));
}

void write_text_report(output *out, const verdict *found)
{
    write_headline(out, found);
    const char *why = likely_cause(found).text;
    if (why)
        output_format_text(out, "Likely cause: %s\n", why);
    write_line(out, "read", line_of(found->shape));
    if (!verdict_has_findings(found))
        return;
    write_line(out, "values", meaning_line(found));
    write_line(out, "rule", rule_line(found));
    if (verdict_passed(found))
        write_line(out, "confirmed", confirmed_line(found));
    write_line(out, "unchecked", unchecked_line(found));
    if (!found->chosen->verify.quantiles)
        write_errors(out, found);
    if (found->worst_count > 0)
        write_worst_rows(out, found);
}
