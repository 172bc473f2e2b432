#include "convention.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "wording.h"

enum {
    LEAST_SHOWN = 3,  /* digits or places; fewer may be a short exact value, and not a rounding */
    WHOLE_DIGITS = 20 /* before the point: no chance, percentage or logarithm has more */
};

static double approximate_text(const char *text)
{
    double nearest = NAN;
    mpq_t number;
    mpq_init(number);
    if (ndice_number_parse(number, text, NULL) != NDICE_OK ||
        ndice_round_double(&nearest, number, NDICE_ROUND_EVEN) != NDICE_OK)
        nearest = NAN;
    mpq_clear(number);
    return nearest;
}

double approximate(const read_value *value)
{
    if (value->form == VALUE_BINARY)
        return value->binary;
    return value->form == VALUE_FRACTION ? approximate_text(value->text)
                                         : strtod(value->text, NULL);
}

typedef struct {
    bool has[VALUE_BINARY + 1];
    bool all_whole;
    double largest, sum;
} survey;

static survey survey_of(const reading *values)
{
    survey seen = {.all_whole = true};
    for (size_t i = 0; i < values->count; i++) {
        const read_value *value = &values->values[i];
        if (value->form == VALUE_BINARY && !isfinite(value->binary))
            continue;
        const double size = fabs(approximate(value));
        seen.has[value->form] = true;
        seen.all_whole &= value->form != VALUE_FRACTION && size == floor(size);
        seen.largest = fmax(seen.largest, size);
        seen.sum += size;
    }
    return seen;
}

/* Zeros and ones are chances, unless they belong to one pmf and add up to more than 1. */
static ndice_meaning meaning_of(const reading *values, const survey *seen, const options *chosen)
{
    if (chosen->verify.has_meaning)
        return chosen->verify.meaning;
    if (values->marked_percent)
        return NDICE_MEANING_PERCENT;
    const bool is_one_pmf = chosen->quantity == NDICE_QUANTITY_PMF && !chosen->verify.cases;
    const bool exceeds_one = (is_one_pmf ? seen->sum : seen->largest) > 1;
    return values->marked_counts || (seen->all_whole && exceeds_one) ? NDICE_MEANING_COUNT
                                                                     : NDICE_MEANING_PROBABILITY;
}

bool has_default_rule(const options *chosen)
{
    const verify_options *own = &chosen->verify;
    return !own->limits[NDICE_MEASURE_ULPS] && !own->limits[NDICE_MEASURE_RELATIVE] &&
           !own->limits[NDICE_MEASURE_ABSOLUTE] && !own->correctly_rounded;
}

static bool rule_takes_slack(const convention *how, const options *chosen)
{
    const char *const *limits = chosen->verify.limits;
    return has_default_rule(chosen)
               ? !how->is_exact
               : limits[NDICE_MEASURE_RELATIVE] || limits[NDICE_MEASURE_ABSOLUTE];
}

static void infer_slack(convention *how, const reading *values, const survey *seen,
                        const options *chosen)
{
    const bool is_printed =
        seen->has[VALUE_DECIMAL] || (seen->has[VALUE_INTEGER] && !how->is_exact);
    if (!is_printed || seen->has[VALUE_HEX] || !rule_takes_slack(how, chosen))
        return;
    if (chosen->verify.has_places) {
        const size_t digits = chosen->digits + WHOLE_DIGITS;
        how->has_slack = true;
        how->places = (int64_t)chosen->digits;
        how->digits = digits < NDICE_MAX_DIGITS ? digits : NDICE_MAX_DIGITS;
        return;
    }
    how->has_slack = !values->all_zero &&
                     (values->most_digits >= LEAST_SHOWN || values->most_places >= LEAST_SHOWN);
    how->places = values->most_places;
    how->digits = values->most_digits;
}

convention convention_of(const reading *values, const options *chosen)
{
    const survey seen = survey_of(values);
    convention how = {
        .meaning = meaning_of(values, &seen, chosen),
        .type = values->marked_binary32 ? NDICE_FLOAT_BINARY32 : NDICE_FLOAT_BINARY64,
        .largest = seen.largest,
    };
    if (chosen->verify.has_type)
        how.type = chosen->verify.type;
    const bool all_fractions =
        seen.has[VALUE_FRACTION] && !seen.has[VALUE_DECIMAL] && !seen.has[VALUE_HEX];
    how.is_exact =
        how.meaning == NDICE_MEANING_COUNT || (all_fractions && how.meaning != NDICE_MEANING_LOG);
    infer_slack(&how, values, &seen, chosen);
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

ndice_status convention_judge(ndice_judge **out, const convention *how, const options *chosen)
{
    ndice_judge *judge = *out = ndice_judge_new();
    if (!judge)
        return NDICE_ERROR_MEMORY;
    ndice_status status = ndice_judge_set_meaning(judge, how->meaning);
    if (status == NDICE_OK)
        status = ndice_judge_set_type(judge, how->type);
    if (status == NDICE_OK && how->has_slack)
        status = ndice_judge_set_printed(judge, how->places, how->digits);
    for (size_t i = 0; i < MEASURES && status == NDICE_OK; i++)
        if (chosen->verify.limits[i])
            status = allow(judge, (ndice_measure)i, chosen->verify.limits[i]);
    if (chosen->verify.correctly_rounded)
        ndice_judge_allow_correctly_rounded(judge);
    return status;
}

static const char *default_tolerance(const convention *how)
{
    return how->type == NDICE_FLOAT_BINARY32 ? "1e-4" : "1e-9";
}

rule_text describe_rule(const convention *how, const options *chosen)
{
    static const char *const openings[MEASURES] = {
        [NDICE_MEASURE_ULPS] = "error in ULPs",
        [NDICE_MEASURE_RELATIVE] = "relative error",
        [NDICE_MEASURE_ABSOLUTE] = "absolute error",
    };
    rule_text rule = {""};
    if (has_default_rule(chosen) && how->is_exact)
        APPEND(rule.text, "equal to the exact value");
    else if (has_default_rule(chosen))
        APPEND(rule.text, "%s at most %s",
               how->meaning == NDICE_MEANING_LOG ? "relative or absolute error" : "relative error",
               default_tolerance(how));
    for (size_t i = 0; i < MEASURES; i++)
        if (chosen->verify.limits[i])
            APPEND(rule.text, "%s%s at most %s", *rule.text ? ", or " : "", openings[i],
                   abridge(chosen->verify.limits[i]).text);
    if (chosen->verify.correctly_rounded)
        APPEND(rule.text, "%scorrectly rounded", *rule.text ? ", or " : "");
    return rule;
}

/* The loosest of the rule's tolerances, relative to the largest value. */
static double tolerance_of(const convention *how, const options *chosen)
{
    if (has_default_rule(chosen))
        return how->is_exact ? 0 : approximate_text(default_tolerance(how));
    const double ulp = how->type == NDICE_FLOAT_BINARY32 ? (double)FLT_EPSILON : DBL_EPSILON;
    const double scales[MEASURES] = {
        [NDICE_MEASURE_ULPS] = ulp,
        [NDICE_MEASURE_RELATIVE] = 1,
        [NDICE_MEASURE_ABSOLUTE] = 1 / how->largest,
    };
    const verify_options *own = &chosen->verify;
    double tolerance = own->correctly_rounded || own->limits[NDICE_MEASURE_ULPS] ? ulp : 0;
    for (size_t i = 0; i < MEASURES; i++)
        if (own->limits[i])
            tolerance = fmax(tolerance, approximate_text(own->limits[i]) * scales[i]);
    return tolerance;
}

int confirmed_digits(const convention *how, const options *chosen)
{
    /* The addend keeps a power of ten from landing just under its own exponent. */
    double digits = floor(1e-9 - log10(tolerance_of(how, chosen)));
    if (how->has_slack) {
        const double within_places = (double)how->places + floor(log10(how->largest)) + 1;
        digits = fmin(digits, fmin((double)how->digits, within_places));
    }
    return digits > NDICE_MAX_DIGITS ? -1 : (int)fmax(digits, 0);
}
