/* What a judge has found: keeping it, and handing it out. */
#include <float.h>
#include <math.h>

#include "oracle/judge.h"

enum {
    REPORTED_DIGITS = 3,
    /* The errors are known to about this many bits, so a mean smaller than that is 0. */
    TRUSTED_BITS = 100
};

static bool underflows(const ndice_judge *judge, nd_verdict verdict)
{
    const double least_normal = nd_judges_binary32(judge) ? FLT_MIN : DBL_MIN;
    return fabs(verdict.exact) < least_normal && !verdict.exact_is_zero;
}

static void tally_zero(ndice_judge *judge, nd_verdict verdict)
{
    if (!verdict.passed)
        judge->tallies[NDICE_TALLY_FALSE_ZEROS]++;
    else if (underflows(judge, verdict))
        judge->tallies[NDICE_TALLY_RIGHT_UNDERFLOWS]++;
    else
        judge->tallies[NDICE_TALLY_UNCHECKED_ZEROS]++;
}

static void keep_error(nd_errors *errors, const mpfr_t error, int64_t outcome, uint64_t index)
{
    if (mpfr_nan_p(error))
        return;
    if (errors->count++ == 0 || mpfr_cmpabs(error, errors->worst) > 0) {
        mpfr_abs(errors->worst, error, MPFR_RNDN);
        errors->worst_outcome = outcome;
        errors->worst_index = index;
    }
    mpfr_add(errors->sum, errors->sum, error, MPFR_RNDN);
}

/* A subnormal has too few digits for its relative error to mean anything. */
static bool is_telling(const ndice_judge *judge, size_t measure, const nd_got *got,
                       nd_verdict verdict)
{
    if (measure == NDICE_MEASURE_ULPS && got->form == ND_GOT_FRACTION && !judge->allows[measure])
        return false;
    if (!verdict.passed || !got->value || !underflows(judge, verdict))
        return true;
    return mpq_sgn(got->value) != 0 && measure != NDICE_MEASURE_RELATIVE;
}

ndice_status nd_record(ndice_judge *judge, ndice_row *row, const nd_got *got, nd_verdict verdict)
{
    uint64_t *tallies = judge->tallies;
    const int64_t outcome = ndice_row_outcome(row);
    const uint64_t index = tallies[NDICE_TALLY_CHECKED];
    for (size_t measure = 0; measure < ND_MEASURES; measure++) {
        mpfr_srcptr error = judge->errors[measure].last;
        keep_error(&judge->errors[measure], error, outcome, index);
        if (is_telling(judge, measure, got, verdict))
            keep_error(&judge->telling_errors[measure], error, outcome, index);
    }
    judge->right_as_printed += verdict.right_as_printed;
    tallies[NDICE_TALLY_CHECKED]++;
    tallies[NDICE_TALLY_FAILED] += !verdict.passed;
    tallies[NDICE_TALLY_CORRECTLY_ROUNDED] += verdict.correctly_rounded;
    if (!got->value && !verdict.passed)
        tallies[isnan(got->nearest) ? NDICE_TALLY_NAN : NDICE_TALLY_INFINITE]++;
    if (got->value && mpq_sgn(got->value) < 0 && judge->meaning != NDICE_MEANING_LOG)
        tallies[NDICE_TALLY_NEGATIVE]++;
    if (got->value && mpq_sgn(got->value) == 0 && !verdict.exact_is_zero)
        tally_zero(judge, verdict);
    return verdict.passed ? NDICE_OK : nd_examine_failure(judge, row, got, verdict);
}

uint64_t ndice_judge_tally(const ndice_judge *judge, ndice_tally tally)
{
    return (unsigned)tally < ND_TALLIES ? judge->tallies[tally] : 0;
}

typedef enum {
    LAST,
    WORST,
    MEAN
} figure;

static bool has_errors(const ndice_judge *judge, ndice_measure measure)
{
    return (unsigned)measure < ND_MEASURES && judge->errors[measure].count > 0;
}

static void get_figure(mpfr_t out, const nd_errors *errors, figure which)
{
    mpfr_init2(out, ND_JUDGE_PRECISION);
    if (which != MEAN) {
        mpfr_set(out, which == LAST ? errors->last : errors->worst, MPFR_RNDN);
        return;
    }
    mpfr_mul_2si(out, errors->sum, TRUSTED_BITS, MPFR_RNDN);
    if (mpfr_cmpabs(out, errors->worst) < 0)
        mpfr_set_zero(out, 1);
    else
        mpfr_div_ui(out, errors->sum, errors->count, MPFR_RNDN);
}

static double figure_as_double(const ndice_judge *judge, ndice_measure measure, figure which)
{
    if (!has_errors(judge, measure))
        return NAN;
    const nd_mpfr_state state = nd_mpfr_widen();
    mpfr_t value;
    get_figure(value, &judge->errors[measure], which);
    const double result = mpfr_get_d(value, MPFR_RNDN);
    mpfr_clear(value);
    nd_mpfr_restore(state);
    return result;
}

double ndice_judge_last_error(const ndice_judge *judge, ndice_measure measure)
{
    return figure_as_double(judge, measure, LAST);
}

double ndice_judge_worst_error(const ndice_judge *judge, ndice_measure measure)
{
    return figure_as_double(judge, measure, WORST);
}

double ndice_judge_mean_error(const ndice_judge *judge, ndice_measure measure)
{
    return figure_as_double(judge, measure, MEAN);
}

int64_t ndice_judge_worst_outcome(const ndice_judge *judge, ndice_measure measure)
{
    return (unsigned)measure < ND_MEASURES ? judge->errors[measure].worst_outcome : 0;
}

uint64_t ndice_judge_worst_index(const ndice_judge *judge, ndice_measure measure)
{
    return (unsigned)measure < ND_MEASURES ? judge->errors[measure].worst_index : 0;
}

/* The float stands for the reals just beyond it, which round alike. */
static void write_sci(ndice_buffer *out, const mpfr_t value)
{
    nd_interval bounds;
    nd_interval_init(&bounds);
    nd_real real = {.numerator = bounds.low, .denominator = bounds.high};
    if (!mpfr_zero_p(value)) {
        bounds.exponent = mpfr_get_z_2exp(bounds.low, value) - ND_JUDGE_PRECISION;
        real = (nd_real){.negative = mpz_sgn(bounds.low) < 0, .bounds = &bounds};
        mpz_abs(bounds.low, bounds.low);
        mpz_mul_2exp(bounds.low, bounds.low, ND_JUDGE_PRECISION);
        mpz_add_ui(bounds.high, bounds.low, 1);
    }
    nd_formatter formatter;
    nd_formatter_init(&formatter);
    nd_format_rounded(out, &formatter, &real, NDICE_COLUMN_SCI,
                      (nd_style){REPORTED_DIGITS, NDICE_ROUND_EVEN});
    nd_formatter_clear(&formatter);
    nd_interval_clear(&bounds);
}

void nd_write_error(ndice_buffer *out, const nd_errors *errors, bool mean)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    mpfr_t value;
    get_figure(value, errors, mean ? MEAN : WORST);
    write_sci(out, value);
    mpfr_clear(value);
    nd_mpfr_restore(state);
}

static ndice_status format_figure(char **text, const ndice_judge *judge, ndice_measure measure,
                                  bool mean)
{
    *text = NULL;
    if (!has_errors(judge, measure))
        return NDICE_ERROR_NO_VALUE;
    ndice_buffer buffer = {0};
    nd_write_error(&buffer, &judge->errors[measure], mean);
    return nd_buffer_take(text, &buffer);
}

ndice_status ndice_format_worst_error(char **text, const ndice_judge *judge, ndice_measure measure)
{
    return format_figure(text, judge, measure, false);
}

ndice_status ndice_format_mean_error(char **text, const ndice_judge *judge, ndice_measure measure)
{
    return format_figure(text, judge, measure, true);
}
