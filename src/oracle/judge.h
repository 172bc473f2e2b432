/* The judge's rule and findings, and one value on its way to a verdict. */
#ifndef ND_ORACLE_JUDGE_H
#define ND_ORACLE_JUDGE_H

#include "number/floats.h"
#include "plan/row.h"

enum {
    ND_MEASURES = NDICE_MEASURE_ABSOLUTE + 1,
    ND_TALLIES = NDICE_TALLY_UNCHECKED_ZEROS + 1,
    /* Of the bounds first tried, and of the errors that are kept. */
    ND_JUDGE_PRECISION = 192
};

typedef struct {
    mpfr_t last; /* NaN if the last value had none */
    mpfr_t worst;
    mpfr_t sum;
    uint64_t count;
    int64_t worst_outcome;
    uint64_t worst_index;
} nd_errors;

struct ndice_judge {
    ndice_meaning meaning;
    ndice_float_type type;
    bool allows[ND_MEASURES];
    mpq_t limits[ND_MEASURES];
    bool allows_correctly_rounded;
    bool has_slack;
    int64_t places;
    int64_t digits;

    uint64_t tallies[ND_TALLIES];
    nd_errors errors[ND_MEASURES];
    uint32_t ruled_out; /* bit c: some failure does not fit cause c */

    nd_formatter formatter;
};

typedef enum {
    ND_GOT_DOUBLE,
    ND_GOT_DECIMAL,
    ND_GOT_FRACTION
} nd_got_form;

typedef struct {
    nd_got_form form;
    mpq_srcptr value; /* NULL for NaN and the infinities */
    double nearest;   /* float of the judge's type */
} nd_got;

/* What became of one value. Its errors are the judge's `last`. */
typedef struct {
    bool passed;
    bool correctly_rounded;
    double exact; /* the nearest float of the judge's type */
    bool exact_is_zero;
} nd_verdict;

/* Adds a value to the findings. */
ndice_status nd_record(ndice_judge *judge, ndice_row *row, const nd_got *got, nd_verdict verdict);

/* Rules out the causes that a failed value does not fit. */
ndice_status nd_examine_failure(ndice_judge *judge, ndice_row *row, const nd_got *got,
                                nd_verdict verdict);

static inline bool nd_judges_binary32(const ndice_judge *judge)
{
    return judge->type == NDICE_FLOAT_BINARY32;
}

#endif
