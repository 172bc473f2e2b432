/* Recognising the answer to another question, and naming the causes. */
#include "verify/causes.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define GUESS(report, ...)                                                                         \
    (ND_APPEND((report)->guess, "%s", *(report)->guess ? "; " : ""),                               \
     ND_APPEND((report)->guess, __VA_ARGS__))

/* The command's options mean nothing to a caller with an array. */
#define ADVISE(report, ...)                                                                        \
    ((report)->is_array ? (void)0 : (void)ND_APPEND((report)->guess, __VA_ARGS__))

/* The number of such dice that have so many sums, if the expression is just NdS; otherwise 0. */
static uint64_t dice_for(uint64_t sums, const char *expression, uint64_t *sides)
{
    char *rest = NULL;
    (void)strtoul(expression, &rest, 10);
    if (*rest != 'd')
        return 0;
    *sides = strtoul(rest + 1, &rest, 10);
    if (*rest != '\0' || *sides < 2 || (sums - 1) % (*sides - 1) != 0)
        return 0;
    return (sums - 1) / (*sides - 1);
}

static void guess_numbering(ndice_report *report, const nd_reading *values,
                            const nd_subject *support)
{
    const int64_t first = values->values[0].outcome;
    const bool is_as_many = values->count == support->outcome_count;
    uint64_t sides = 0;
    const uint64_t dice = is_as_many ? 0 : dice_for(values->count, report->expression, &sides);
    if (values->has_outcomes && is_as_many && first != support->lowest)
        GUESS(report, "the outcomes are indexed from %" PRId64 ", but the lowest is %" PRId64,
              first, support->lowest);
    else if (!values->has_outcomes && support->lowest > 0 &&
             values->count - 1 == (uint64_t)support->highest)
        GUESS(report, "the values are indexed from 0, but the lowest outcome is %" PRId64,
              support->lowest);
    else if (!values->has_outcomes && support->lowest > 1 &&
             values->count == (uint64_t)support->highest)
        GUESS(report, "the values are indexed from 1, but the lowest outcome is %" PRId64,
              support->lowest);
    else if (dice > 0 && (!values->has_outcomes || (uint64_t)first == dice))
        GUESS(report, "another n: %" PRIu64 "d%" PRIu64 " has %zu outcomes", dice, sides,
              values->count);
    else if (values->has_outcomes)
        GUESS(report, "if only some outcomes are meant, add --partial");
    else if (report->chosen->partial)
        GUESS(report, "--partial needs each value's outcome beside it");
}

typedef struct {
    double first, last, sum;
    bool rises, falls; /* at some step */
} outline;

static bool is_near(double value, double target)
{
    return fabs(value - target) <= 0.02 * target;
}

/* Of the chances that the values would be under a meaning. */
static outline outline_as(const nd_reading *values, ndice_meaning meaning)
{
    outline shape = {0};
    for (size_t i = 0; i < values->count; i++) {
        double chance = nd_approximate(&values->values[i]);
        if (meaning == NDICE_MEANING_LOG)
            chance = chance > 1e-6 ? (double)NAN : exp(chance);
        if (meaning == NDICE_MEANING_PERCENT)
            chance /= 100;
        if (i == 0)
            shape.first = shape.last = chance;
        shape.rises |= chance > shape.last + 1e-6;
        shape.falls |= chance < shape.last - 1e-6;
        shape.last = chance;
        shape.sum += chance < -1e-6 ? (double)NAN : chance;
    }
    return shape;
}

static bool looks_like(const outline *shape, ndice_quantity quantity)
{
    const bool only_falls = shape->falls && !shape->rises && !isnan(shape->sum);
    switch (quantity) {
    case NDICE_QUANTITY_PMF:
        return is_near(shape->sum, 1);
    case NDICE_QUANTITY_CDF:
        return shape->rises && !shape->falls && !isnan(shape->sum) && is_near(shape->last, 1);
    case NDICE_QUANTITY_SF:
        return only_falls && shape->first >= 0.5 && shape->first <= 1 && shape->last < 1e-12;
    default:
        return only_falls && is_near(shape->first, 1);
    }
}

/* The quantity that was asked for if the outline fits it, or else the first that fits, or -1. */
static int quantity_like(const outline *shape, ndice_quantity asked)
{
    if (looks_like(shape, asked))
        return (int)asked;
    for (int quantity = 0; quantity <= NDICE_QUANTITY_AT_LEAST; quantity++)
        if (looks_like(shape, (ndice_quantity)quantity))
            return quantity;
    return -1;
}

static void guess_kind(ndice_report *report, const nd_reading *values)
{
    static const char *const meanings[] = {
        [NDICE_MEANING_PROBABILITY] = "probabilities",
        [NDICE_MEANING_PERCENT] = "percentages",
        [NDICE_MEANING_LOG] = "logarithms",
    };
    static const char *const quantities[] = {
        [NDICE_QUANTITY_PMF] = "a pmf",
        [NDICE_QUANTITY_CDF] = "a cdf",
        [NDICE_QUANTITY_SF] = "an upper tail",
        [NDICE_QUANTITY_AT_LEAST] = "an upper tail",
    };
    /* One value has no outline. */
    for (size_t i = 0; values->count > 1 && i < ND_LENGTH(meanings); i++) {
        const size_t meaning = (report->how.meaning + i) % ND_LENGTH(meanings); /* its own first */
        const outline shape = outline_as(values, (ndice_meaning)meaning);
        const int quantity = quantity_like(&shape, report->chosen->quantity);
        if (quantity < 0)
            continue;
        if (meaning != report->how.meaning) {
            GUESS(report, "the values look like %s", meanings[meaning]);
            ADVISE(report, ": try --as %s", nd_meaning_name((ndice_meaning)meaning));
        }
        if (quantity != (int)report->chosen->quantity) {
            GUESS(report, "the values look like %s", quantities[quantity]);
            ADVISE(report, ": try --quantity %s",
                   nd_judged_quantity_name((ndice_quantity)quantity));
        }
        return;
    }
}

/* Values that are as right as their few digits, or their float type, can be. */
static void guess_rounding(ndice_report *report)
{
    const nd_convention *how = &report->how;
    const ndice_judge *judge = report->judge;
    const ndice_cause cause = ndice_judge_cause(judge);
    const bool is_default = nd_has_default_rule(report->chosen);
    if (how->has_slack || !how->shown_digits ||
        (cause != NDICE_CAUSE_NONE && cause != NDICE_CAUSE_NOISE) ||
        ndice_judge_tally(judge, NDICE_TALLY_NAN) ||
        ndice_judge_tally(judge, NDICE_TALLY_INFINITE) ||
        ndice_judge_tally(judge, NDICE_TALLY_NEGATIVE))
        return;
    const double half_place = pow(10, -(double)how->shown_places) / 2;
    if (is_default && how->meaning == NDICE_MEANING_COUNT &&
        ndice_judge_worst_error(judge, NDICE_MEASURE_RELATIVE) < 1e-5)
        GUESS(report, "the counts are rounded; if that is meant, add --rel");
    if (how->is_exact || how->shown_places <= 0 || how->shown_digits >= DBL_DIG + 1 ||
        !(ndice_judge_worst_error(judge, NDICE_MEASURE_ABSOLUTE) <= half_place))
        return;
    if (is_default && !report->chosen->no_slack)
        GUESS(report, "the values are rounded; if that is meant, add --digits %" PRId64,
              how->shown_places);
    else
        GUESS(report, "the values are rounded to %" PRId64 " place%s", how->shown_places,
              nd_plural((uint64_t)how->shown_places));
}

void nd_guess_mistake(ndice_report *report, const nd_reading *values, const nd_subject *support)
{
    if (*report->fault)
        guess_numbering(report, values, support);
    /* The answer to another question is wrong nearly everywhere. */
    if (*report->fault ||
        ndice_judge_tally(report->judge, NDICE_TALLY_FAILED) > values->count / 2 ||
        ndice_judge_worst_error(report->judge, NDICE_MEASURE_ABSOLUTE) > 0.5)
        guess_kind(report, values);
    if (!*report->fault && !*report->guess)
        guess_rounding(report);
}

nd_cause nd_likely_cause(const ndice_report *report)
{
    static const nd_cause causes[] = {
        [NDICE_CAUSE_NONE] = {NULL, NULL},
        [NDICE_CAUSE_COUNTS_WRAP_32] = {"counts-wrap-32",
                                        "the counts wrap around in 32-bit integers"},
        [NDICE_CAUSE_COUNTS_WRAP_64] = {"counts-wrap-64",
                                        "the counts wrap around in 64-bit integers"},
        [NDICE_CAUSE_TOTAL_WRAPS_32] = {"total-wraps-32",
                                        "the total wraps around in a 32-bit integer"},
        [NDICE_CAUSE_TOTAL_WRAPS_64] = {"total-wraps-64",
                                        "the total wraps around in a 64-bit integer"},
        [NDICE_CAUSE_OVERFLOW] = {"overflow",
                                  "overflow: the total is too large for the float type"},
        [NDICE_CAUSE_UNDERFLOW] = {"underflow", "underflow: small values are lost as 0"},
        [NDICE_CAUSE_NOISE] = {"noise", "noise of constant size, as from an FFT or from 1 - cdf"},
        [NDICE_CAUSE_SINGLE_PRECISION] =
            {"single-precision", "single precision; if that is meant, add --type binary32"},
    };
    if (*report->guess)
        return (nd_cause){"other-question", report->guess};
    const size_t index = nd_report_has_errors(report) && report->other_failures == 0
                             ? ndice_judge_cause(report->judge)
                             : 0;
    if (index == NDICE_CAUSE_SINGLE_PRECISION && report->is_array)
        return (nd_cause){causes[index].name, "single precision"};
    return causes[index < ND_LENGTH(causes) ? index : NDICE_CAUSE_NONE];
}
