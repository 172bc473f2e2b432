/* What a file's values mean and how they were printed, decided once for the whole file. */
#ifndef CLI_VERIFY_CONVENTION_H
#define CLI_VERIFY_CONVENTION_H

#include "../options.h"
#include "../read/reading.h"

typedef struct {
    ndice_meaning meaning;
    ndice_float_type type;
    bool is_exact; /* counts or fractions, for which the default rule is equality */
    bool has_slack;
    int64_t places; /* of the printing, if there is slack */
    size_t digits;
    double largest; /* magnitude among the values */
} convention;

convention convention_of(const reading *values, const options *chosen);

/* A judge by the convention and the chosen rule. */
ndice_status convention_judge(ndice_judge **out, const convention *how, const options *chosen);

bool has_default_rule(const options *chosen);

typedef struct {
    char text[400];
} rule_text;

rule_text describe_rule(const convention *how, const options *chosen);

/* The significant digits that a pass vouches for in the largest values; -1 for all of them. */
int confirmed_digits(const convention *how, const options *chosen);

/* For guesses and summaries, never for a verdict. */
double approximate(const read_value *value);

#endif
