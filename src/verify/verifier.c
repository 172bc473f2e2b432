/* Reading the options of a verification from their names and words. */
#include "verify/verifier.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "verify/wording.h"

enum {
    QUANTILE = NDICE_QUANTITY_AT_LEAST + 1,
    UPPER_QUANTILE
};

enum {
    SAMPLES = NDICE_MEANING_COUNT + 1,
    HISTOGRAM
};

/* In the order of their enumerations. */
static const char *const quantities[] = {
    "pmf", "cdf", "sf", "at-least", "quantile", "upper-quantile", NULL};
static const char *const meanings[] = {"probability", "percent",   "log", "count",
                                       "samples",     "histogram", NULL};
static const char *const types[] = {"binary64", "binary32", NULL};
static const char *const text_options[ND_TEXT_OPTIONS] = {"ulp",         "rel",    "abs",
                                                          "false-alarm", "column", "argument"};

typedef struct {
    const char *name;
    const char *value;
    ndice_ctx *ctx;
} option;

static ndice_status reject(option given, const char *wanted)
{
    return ND_FAIL(given.ctx, NDICE_ERROR_INPUT, "--%s takes %s, not %s", given.name, wanted,
                   nd_quote(given.value, SIZE_MAX).text);
}

static ndice_status read_choice(size_t *index, option given, const char *const *names)
{
    char choices[128] = "one of";
    for (*index = 0; names[*index]; ++*index) {
        if (strcmp(names[*index], given.value) == 0)
            return NDICE_OK;
        ND_APPEND(choices, "%s%s", *index > 0 ? "|" : " ", names[*index]);
    }
    return reject(given, choices);
}

static ndice_status read_whole(size_t *out, option given, size_t least)
{
    mpq_t number;
    mpq_init(number);
    ndice_status status = NDICE_OK;
    if (ndice_number_parse(number, given.value, NULL) != NDICE_OK ||
        mpz_cmp_ui(mpq_denref(number), 1) != 0)
        status = reject(given, "an integer");
    else if (mpq_cmp_ui(number, least, 1) < 0)
        status = reject(given, least == 0 ? "0 or more" : "1 or more");
    else if (mpq_cmp_ui(number, NDICE_MAX_DIGITS, 1) > 0)
        status = ND_FAIL(given.ctx, NDICE_ERROR_LIMIT, "--%s %s is past the limit of %d",
                         given.name, nd_quote(given.value, SIZE_MAX).text, NDICE_MAX_DIGITS);
    else
        *out = mpz_get_ui(mpq_numref(number));
    mpq_clear(number);
    return status;
}

static ndice_status check_number(option given, bool is_chance)
{
    mpq_t number;
    mpq_init(number);
    const bool is_valid =
        ndice_number_parse(number, given.value, NULL) == NDICE_OK &&
        (is_chance ? mpq_sgn(number) > 0 && mpq_cmp_ui(number, 1, 1) < 0 : mpq_sgn(number) >= 0);
    mpq_clear(number);
    if (is_valid)
        return NDICE_OK;
    return reject(given, is_chance ? "a number above 0 and below 1" : "a number that is 0 or more");
}

static ndice_status set_text(ndice_verifier *verifier, size_t which, option given)
{
    if (which <= ND_OPTION_FALSE_ALARM)
        ND_TRY(check_number(given, which == ND_OPTION_FALSE_ALARM));
    else if (!*given.value)
        return ND_FAIL(given.ctx, NDICE_ERROR_INPUT, "--%s needs a name or a number", given.name);
    char *copy = strdup(given.value);
    if (!copy)
        return ND_OUT_OF_MEMORY(given.ctx);
    free(verifier->texts[which]);
    verifier->texts[which] = copy;
    return NDICE_OK;
}

static ndice_status set_quantity(ndice_verifier *verifier, option given)
{
    size_t index = 0;
    ND_TRY(read_choice(&index, given, quantities));
    verifier->quantiles = index >= QUANTILE;
    if (verifier->quantiles)
        index = index == QUANTILE ? NDICE_QUANTITY_CDF : NDICE_QUANTITY_SF;
    verifier->quantity = (ndice_quantity)index;
    return NDICE_OK;
}

static ndice_status set_meaning(ndice_verifier *verifier, option given)
{
    size_t index = 0;
    ND_TRY(read_choice(&index, given, meanings));
    verifier->has_meaning = true;
    verifier->meaning = index < SAMPLES ? (ndice_meaning)index : NDICE_MEANING_COUNT;
    verifier->input = index == SAMPLES     ? ND_INPUT_SAMPLES
                      : index == HISTOGRAM ? ND_INPUT_HISTOGRAM
                                           : ND_INPUT_VALUES;
    return NDICE_OK;
}

static ndice_status set_type(ndice_verifier *verifier, option given)
{
    size_t index = 0;
    ND_TRY(read_choice(&index, given, types));
    verifier->has_type = true;
    verifier->type = (ndice_float_type)index;
    return NDICE_OK;
}

static ndice_status set_places(ndice_verifier *verifier, option given)
{
    ND_TRY(read_whole(&verifier->places, given, 0));
    verifier->has_places = true;
    return NDICE_OK;
}

static ndice_status set_table(ndice_verifier *verifier, option given)
{
    return read_whole(&verifier->table, given, 1);
}

ndice_status ndice_verifier_set(ndice_verifier *verifier, const char *name, const char *value,
                                ndice_ctx *ctx)
{
    const struct {
        const char *name;
        ndice_status (*set)(ndice_verifier *verifier, option given);
        bool *flag;
    } others[] = {
        {"quantity", set_quantity, NULL},
        {"as", set_meaning, NULL},
        {"type", set_type, NULL},
        {"digits", set_places, NULL},
        {"table", set_table, NULL},
        {"partial", NULL, &verifier->partial},
        {"no-slack", NULL, &verifier->no_slack},
        {"correctly-rounded", NULL, &verifier->correctly_rounded},
    };
    const option given = {name ? name : "", value ? value : "", ctx};
    for (size_t i = 0; i < ND_TEXT_OPTIONS; i++)
        if (strcmp(given.name, text_options[i]) == 0)
            return set_text(verifier, i, given);
    for (size_t i = 0; i < ND_LENGTH(others); i++) {
        if (strcmp(given.name, others[i].name) != 0)
            continue;
        if (others[i].set)
            return others[i].set(verifier, given);
        if (value)
            return reject(given, "no value");
        *others[i].flag = true;
        return NDICE_OK;
    }
    return ND_FAIL(ctx, NDICE_ERROR_INPUT, "a verifier has no option %s",
                   nd_quote(given.name, SIZE_MAX).text);
}

ndice_verifier *ndice_verifier_new(void)
{
    return calloc(1, sizeof(ndice_verifier));
}

void ndice_verifier_free(ndice_verifier *verifier)
{
    for (size_t i = 0; verifier && i < ND_TEXT_OPTIONS; i++)
        free(verifier->texts[i]);
    free(verifier);
}

ndice_verifier *nd_verifier_copy(const ndice_verifier *chosen)
{
    ndice_verifier *copy = ndice_verifier_new();
    if (!copy || !chosen)
        return copy;
    *copy = *chosen;
    bool is_whole = true;
    for (size_t i = 0; i < ND_TEXT_OPTIONS; i++) {
        copy->texts[i] = chosen->texts[i] ? strdup(chosen->texts[i]) : NULL;
        is_whole &= copy->texts[i] || !chosen->texts[i];
    }
    if (is_whole)
        return copy;
    ndice_verifier_free(copy);
    return NULL;
}

ndice_status nd_verifier_check(const ndice_verifier *chosen, ndice_ctx *ctx)
{
    const bool is_sampler = chosen->input != ND_INPUT_VALUES;
    if (chosen->quantiles && (chosen->has_meaning || !nd_has_default_rule(chosen)))
        return ND_FAIL(ctx, NDICE_ERROR_INPUT,
                       "a quantile is an outcome and must be equal, so --quantity %s takes no --as "
                       "and no tolerance",
                       nd_chosen_quantity(chosen));
    if (chosen->no_slack && chosen->has_places)
        return ND_FAIL(ctx, NDICE_ERROR_INPUT,
                       "--digits sets the slack, and --no-slack removes it; give one of them");
    if (is_sampler && (chosen->quantity != NDICE_QUANTITY_PMF || !nd_has_default_rule(chosen) ||
                       chosen->partial || chosen->has_places || chosen->no_slack))
        return ND_FAIL(ctx, NDICE_ERROR_INPUT,
                       "a sampler is judged by --false-alarm alone, with no --quantity, --partial, "
                       "tolerance or slack");
    if (!is_sampler && chosen->texts[ND_OPTION_FALSE_ALARM])
        return ND_FAIL(ctx, NDICE_ERROR_INPUT,
                       "--false-alarm is for --as samples and --as histogram");
    return NDICE_OK;
}

bool nd_has_default_rule(const ndice_verifier *chosen)
{
    return !chosen->texts[NDICE_MEASURE_ULPS] && !chosen->texts[NDICE_MEASURE_RELATIVE] &&
           !chosen->texts[NDICE_MEASURE_ABSOLUTE] && !chosen->correctly_rounded;
}

const char *nd_false_alarm(const ndice_verifier *chosen)
{
    const char *given = chosen->texts[ND_OPTION_FALSE_ALARM];
    return given ? given : "1e-6";
}

const char *nd_chosen_meaning(const ndice_verifier *chosen, ndice_meaning of_values)
{
    if (chosen->input == ND_INPUT_VALUES)
        return meanings[of_values];
    return meanings[chosen->input == ND_INPUT_SAMPLES ? SAMPLES : HISTOGRAM];
}

const char *nd_chosen_quantity(const ndice_verifier *chosen)
{
    if (!chosen->quantiles)
        return quantities[chosen->quantity];
    return quantities[chosen->quantity == NDICE_QUANTITY_CDF ? QUANTILE : UPPER_QUANTILE];
}

const char *nd_judged_quantity_name(ndice_quantity quantity)
{
    return quantities[quantity];
}

const char *nd_meaning_name(ndice_meaning meaning)
{
    return meanings[meaning];
}

const char *nd_float_type_name(ndice_float_type type)
{
    return types[type];
}
