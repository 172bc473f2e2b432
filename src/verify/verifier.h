/* The options of a verification. */
#ifndef ND_VERIFY_VERIFIER_H
#define ND_VERIFY_VERIFIER_H

#include "oracle/judge.h"

typedef enum {
    ND_INPUT_VALUES,
    ND_INPUT_SAMPLES,
    ND_INPUT_HISTOGRAM
} nd_input_kind;

/* The options that are kept as they were written. The limit of each ndice_measure comes first. */
enum {
    ND_OPTION_FALSE_ALARM = ND_MEASURES,
    ND_OPTION_COLUMN,
    ND_OPTION_ARGUMENT,
    ND_TEXT_OPTIONS
};

struct ndice_verifier {
    ndice_quantity quantity;
    bool quantiles; /* the values invert the quantity, which is then the cdf or the sf */
    nd_input_kind input;
    bool has_meaning, has_type, has_places;
    ndice_meaning meaning;
    ndice_float_type type;
    size_t places;
    size_t table; /* from 1, or 0 */
    bool partial, no_slack, correctly_rounded;
    char *texts[ND_TEXT_OPTIONS]; /* NULL if not given */
};

/* NULL stands for the defaults. The result is NULL if memory ran out. */
ndice_verifier *nd_verifier_copy(const ndice_verifier *chosen);

/* Refuses options that contradict each other. */
ndice_status nd_verifier_check(const ndice_verifier *chosen, ndice_ctx *ctx);

bool nd_has_default_rule(const ndice_verifier *chosen);

/* The false-alarm chance as it was written, or its default. */
const char *nd_false_alarm(const ndice_verifier *chosen);

/* The words of --quantity, --as and --type. */
const char *nd_chosen_quantity(const ndice_verifier *chosen);
const char *nd_chosen_meaning(const ndice_verifier *chosen, ndice_meaning of_values);
const char *nd_judged_quantity_name(ndice_quantity quantity);
const char *nd_meaning_name(ndice_meaning meaning);
const char *nd_float_type_name(ndice_float_type type);

#endif
