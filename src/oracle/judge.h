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

/* The least and the greatest of some magnitudes; both 0 while there are none. */
typedef struct {
    double least, greatest;
} nd_spread;

/* What the failures so far say about their cause. */
typedef struct {
    uint32_t ruled_out; /* bit c: some failure does not fit cause c */
    double largest_error;
    nd_spread absolute, relative; /* the errors of the values that are not 0 */
    bool outruns_printing;        /* some error is not that of printing few digits */
} nd_evidence;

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
    nd_evidence evidence;

    /* For people. These errors leave out what no program could do better: right underflows, and
     * the ULPs of a fraction. Their `last` is not used. */
    nd_errors telling_errors[ND_MEASURES];
    uint64_t right_as_printed;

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
    int64_t scale;    /* a power of ten beside it; 0 unless the product is far outside binary64 */
    double nearest;   /* float of the judge's type */
} nd_got;

/* What became of one value. Its errors are the judge's `last`. */
typedef struct {
    bool passed;
    bool correctly_rounded;
    bool right_as_printed; /* correctly rounded, to the float type or to the printed places */
    double exact;          /* the nearest float of the judge's type */
    bool exact_is_zero;
} nd_verdict;

/* `nearest` matters only where there is no value. */
ndice_status nd_judge_value(bool *passed, ndice_judge *judge, ndice_row *row, nd_got got);

/* Adds the largest error, or the mean, as sci with three digits. There must be an error. */
void nd_write_error(ndice_buffer *out, const nd_errors *errors, bool mean);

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
