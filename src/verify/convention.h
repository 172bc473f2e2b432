/* What a file's values mean and how they were printed, decided once for the whole file. */
#ifndef ND_VERIFY_CONVENTION_H
#define ND_VERIFY_CONVENTION_H

#include "verify/number.h"
#include "verify/verifier.h"

typedef struct {
    ndice_meaning meaning;
    ndice_float_type type;
    bool is_exact; /* counts or fractions, for which the default rule is equality */
    bool has_slack;
    int64_t places; /* of the printing, if there is slack */
    size_t digits;
    double largest;       /* magnitude among the values */
    int64_t shown_places; /* the most that an integer or a decimal has, whatever the slack */
    size_t shown_digits;
} nd_convention;

/* `is_table` says that the values are those of one roll, each at another outcome. */
nd_convention nd_convention_of(const nd_reading *values, const ndice_verifier *chosen,
                               bool is_table);

/* A judge by the convention and the chosen rule. */
ndice_status nd_convention_judge(ndice_judge **out, const nd_convention *how,
                                 const ndice_verifier *chosen);

typedef struct {
    char text[400];
} nd_rule_text;

nd_rule_text nd_describe_rule(const nd_convention *how, const ndice_verifier *chosen);

/* The significant digits that a pass vouches for in the largest values; -1 for all of them. */
int nd_confirmed_digits(const nd_convention *how, const ndice_verifier *chosen);

#endif
