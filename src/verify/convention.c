/* Inferring the meaning and the slack of values, and stating the rule that they meet. */
#include "verify/convention.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"

enum {
    LEAST_SHOWN = 3,  /* digits or places; fewer may be a short exact value, and not a rounding */
    WHOLE_DIGITS = 20 /* before the point: no chance, percentage or logarithm has more */
};

typedef struct {
    bool has[ND_VALUE_BINARY + 1];
    bool all_whole;
    double largest, sum;
    int64_t places; /* the most in an integer or a decimal: 1.5e-7 has 8 */
    size_t digits;  /* significant, likewise */
} survey;

static void measure(survey *seen, const char *text)
{
    const char *end = text + strcspn(text, "e"), *point = strchr(text, '.');
    const char *lead = text + strspn(text, "-0.");
    const size_t digits = (size_t)(end - lead) - (point && point > lead);
    const int64_t places = (point ? end - point - 1 : 0) - (*end ? strtol(end + 1, NULL, 10) : 0);
    seen->places = ND_MAX(places, seen->places);
    seen->digits = ND_MAX(digits, seen->digits);
}

static survey survey_of(const nd_reading *values)
{
    survey seen = {.all_whole = true, .places = INT64_MIN};
    for (size_t i = 0; i < values->count; i++) {
        const nd_read_value *value = &values->values[i];
        if (value->form == ND_VALUE_BINARY && !isfinite(value->binary))
            continue;
        const double size = fabs(nd_approximate(value));
        seen.has[value->form] = true;
        seen.all_whole &= value->form != ND_VALUE_FRACTION && size == floor(size);
        seen.largest = fmax(seen.largest, size);
        seen.sum += size;
        if (value->form <= ND_VALUE_DECIMAL)
            measure(&seen, value->text);
    }
    seen.places = seen.places == INT64_MIN ? 0 : seen.places;
    return seen;
}

/* Zeros and ones are chances, unless they belong to one pmf and add up to more than 1. */
static ndice_meaning meaning_of(const nd_reading *values, const survey *seen,
                                const ndice_verifier *chosen, bool is_table)
{
    if (chosen->has_meaning)
        return chosen->meaning;
    if (values->marked_percent)
        return NDICE_MEANING_PERCENT;
    const bool is_one_pmf = chosen->quantity == NDICE_QUANTITY_PMF && is_table;
    const bool exceeds_one = (is_one_pmf ? seen->sum : seen->largest) > 1;
    return values->marked_counts || (seen->all_whole && exceeds_one) ? NDICE_MEANING_COUNT
                                                                     : NDICE_MEANING_PROBABILITY;
}

static bool rule_takes_slack(const nd_convention *how, const ndice_verifier *chosen)
{
    char *const *limits = chosen->texts;
    return nd_has_default_rule(chosen)
               ? !how->is_exact
               : limits[NDICE_MEASURE_RELATIVE] || limits[NDICE_MEASURE_ABSOLUTE];
}

static void infer_slack(nd_convention *how, const survey *seen, const ndice_verifier *chosen)
{
    const bool is_printed =
        seen->has[ND_VALUE_DECIMAL] || (seen->has[ND_VALUE_INTEGER] && !how->is_exact);
    if (!is_printed || chosen->no_slack || seen->has[ND_VALUE_HEX] ||
        !rule_takes_slack(how, chosen))
        return;
    if (chosen->has_places) {
        const size_t digits = chosen->places + WHOLE_DIGITS;
        how->has_slack = true;
        how->places = (int64_t)chosen->places;
        how->digits = digits < NDICE_MAX_DIGITS ? digits : NDICE_MAX_DIGITS;
        return;
    }
    /* A percentage to one place is a chance to three. */
    const int64_t places = seen->places + (how->meaning == NDICE_MEANING_PERCENT ? 2 : 0);
    how->has_slack = seen->digits && (seen->digits >= LEAST_SHOWN || places >= LEAST_SHOWN);
    how->places = seen->places;
    how->digits = seen->digits;
}

nd_convention nd_convention_of(const nd_reading *values, const ndice_verifier *chosen,
                               bool is_table)
{
    const survey seen = survey_of(values);
    nd_convention how = {
        .meaning = meaning_of(values, &seen, chosen, is_table),
        .type = values->marked_binary32 ? NDICE_FLOAT_BINARY32 : NDICE_FLOAT_BINARY64,
        .largest = seen.largest,
        .shown_places = seen.places,
        .shown_digits = seen.digits,
    };
    if (chosen->has_type)
        how.type = chosen->type;
    const bool all_fractions =
        seen.has[ND_VALUE_FRACTION] && !seen.has[ND_VALUE_DECIMAL] && !seen.has[ND_VALUE_HEX];
    how.is_exact =
        how.meaning == NDICE_MEANING_COUNT || (all_fractions && how.meaning != NDICE_MEANING_LOG);
    if (chosen->quantiles)
        return (nd_convention){.type = how.type, .is_exact = true, .largest = 1};
    infer_slack(&how, &seen, chosen);
    return how;
}

static ndice_status allow(ndice_judge *judge, ndice_measure measure, const char *text)
{
    mpq_t limit;
    mpq_init(limit);
    ndice_status status = ndice_number_parse(limit, text, NULL);
    if (status == NDICE_OK)
        status = ndice_judge_allow(judge, measure, limit);
    mpq_clear(limit);
    return status;
}

ndice_status nd_convention_judge(ndice_judge **out, const nd_convention *how,
                                 const ndice_verifier *chosen)
{
    ndice_judge *judge = *out = ndice_judge_new();
    if (!judge)
        return NDICE_ERROR_MEMORY;
    ndice_status status = ndice_judge_set_meaning(judge, how->meaning);
    if (status == NDICE_OK)
        status = ndice_judge_set_type(judge, how->type);
    if (status == NDICE_OK && how->has_slack)
        status = ndice_judge_set_printed(judge, how->places, how->digits);
    for (size_t i = 0; i < ND_MEASURES && status == NDICE_OK; i++)
        if (chosen->texts[i])
            status = allow(judge, (ndice_measure)i, chosen->texts[i]);
    if (chosen->correctly_rounded)
        ndice_judge_allow_correctly_rounded(judge);
    return status;
}

static const char *default_tolerance(const nd_convention *how)
{
    return how->type == NDICE_FLOAT_BINARY32 ? "1e-4" : "1e-9";
}

nd_rule_text nd_describe_rule(const nd_convention *how, const ndice_verifier *chosen)
{
    static const char *const openings[ND_MEASURES] = {
        [NDICE_MEASURE_ULPS] = "error in ULPs",
        [NDICE_MEASURE_RELATIVE] = "relative error",
        [NDICE_MEASURE_ABSOLUTE] = "absolute error",
    };
    nd_rule_text rule = {""};
    if (chosen->input != ND_INPUT_VALUES) {
        ND_APPEND(rule.text, "a right sampler fails with a chance of at most %s",
                  nd_abridge(nd_false_alarm(chosen)).text);
        return rule;
    }
    if (chosen->quantiles) {
        ND_APPEND(rule.text,
                  "equal to the quantile of x, or of a chance that rounds to the same float");
        return rule;
    }
    if (nd_has_default_rule(chosen) && how->is_exact)
        ND_APPEND(rule.text, "equal to the exact value");
    else if (nd_has_default_rule(chosen))
        ND_APPEND(rule.text, "%s at most %s",
                  how->meaning == NDICE_MEANING_LOG ? "relative or absolute error"
                                                    : "relative error",
                  default_tolerance(how));
    for (size_t i = 0; i < ND_MEASURES; i++)
        if (chosen->texts[i])
            ND_APPEND(rule.text, "%s%s at most %s", *rule.text ? ", or " : "", openings[i],
                      nd_abridge(chosen->texts[i]).text);
    if (chosen->correctly_rounded)
        ND_APPEND(rule.text, "%scorrectly rounded", *rule.text ? ", or " : "");
    return rule;
}

/* The loosest of the rule's tolerances, relative to the largest value. */
static double tolerance_of(const nd_convention *how, const ndice_verifier *chosen)
{
    if (nd_has_default_rule(chosen))
        return how->is_exact ? 0 : nd_approximate_text(default_tolerance(how));
    const double ulp = how->type == NDICE_FLOAT_BINARY32 ? (double)FLT_EPSILON : DBL_EPSILON;
    const double scales[ND_MEASURES] = {
        [NDICE_MEASURE_ULPS] = ulp,
        [NDICE_MEASURE_RELATIVE] = 1,
        [NDICE_MEASURE_ABSOLUTE] = 1 / how->largest,
    };
    double tolerance = chosen->correctly_rounded || chosen->texts[NDICE_MEASURE_ULPS] ? ulp : 0;
    for (size_t i = 0; i < ND_MEASURES; i++)
        if (chosen->texts[i])
            tolerance = fmax(tolerance, nd_approximate_text(chosen->texts[i]) * scales[i]);
    return tolerance;
}

int nd_confirmed_digits(const nd_convention *how, const ndice_verifier *chosen)
{
    /* The addend keeps a power of ten from landing just under its own exponent. */
    double digits = floor(1e-9 - log10(tolerance_of(how, chosen)));
    if (how->has_slack) {
        const double within_places = (double)how->places + floor(log10(how->largest)) + 1;
        digits = fmin(digits, fmin((double)how->digits, within_places));
    }
    return digits > NDICE_MAX_DIGITS ? -1 : (int)fmax(digits, 0);
}
