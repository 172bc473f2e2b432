/* Deciding one value. Bounds on the exact value nearly always do it; when they cannot, the row
 * gives narrower ones, and at last the exact ratio. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "number/logarithm.h"
#include "oracle/error.h"
#include "oracle/judge.h"

typedef struct {
    int digits;
    int least_exponent; /* of a normal number */
    unsigned long default_relative_inverse;
} float_format;

static const float_format formats[] = {
    [NDICE_FLOAT_BINARY64] = {DBL_MANT_DIG, DBL_MIN_EXP - 1, 1000000000},
    [NDICE_FLOAT_BINARY32] = {FLT_MANT_DIG, FLT_MIN_EXP - 1, 10000},
};

typedef struct {
    ndice_judge *judge;
    nd_got got;
    size_t precision;
    nd_verdict verdict;
    mpq_t nearest; /* got's nearest float, if that is finite */
    nd_tolerance tolerance;
    mpq_t term;
} comparison;

static bool round_to_type(double *out, ndice_judge *judge, const nd_real *value)
{
    if (!nd_judges_binary32(judge))
        return nd_round_binary64(out, &judge->formatter, value, NDICE_ROUND_EVEN);
    float narrow = 0;
    const bool settled = nd_round_binary32(&narrow, &judge->formatter, value, NDICE_ROUND_EVEN);
    *out = narrow;
    return settled;
}

/* max(floor(log |value|), least) in the radix. */
static bool find_exponent(int64_t *exponent, ndice_judge *judge, nd_real value, unsigned radix,
                          int64_t least)
{
    value.negative = false;
    const nd_rounded *leading = nd_round(&judge->formatter, &value,
                                         &(nd_grid){radix, 1, least, INT64_MAX}, NDICE_ROUND_DOWN);
    if (leading)
        *exponent = mpz_sgn(leading->significand) != 0 ? leading->exponent : least;
    return leading != NULL;
}

static void times_power_of_two(mpq_t value, int64_t exponent)
{
    (exponent < 0 ? mpq_div_2exp : mpq_mul_2exp)(value, value, (mp_bitcnt_t)llabs(exponent));
}

/* The slack is max(10^-places, 10^(e - digits + 1)) / 2 */
static bool add_slack(comparison *self, const nd_real *exact)
{
    ndice_judge *judge = self->judge;
    if (!judge->has_slack || self->got.form != ND_GOT_DECIMAL)
        return true;
    int64_t exponent = 0;
    if (!find_exponent(&exponent, judge, *exact, 10, judge->digits - 1 - judge->places))
        return false;
    self->tolerance.has_slack = true;
    self->tolerance.slack_exponent = exponent - (judge->digits - 1);
    return true;
}

/* Adds the slack and, to a relative limit, the smallest normal; unless it passes without them. */
static nd_answer is_within_printed(comparison *self, const nd_error *error, bool with_normal)
{
    if (nd_error_is_within(error, &self->tolerance) == ND_YES)
        return ND_YES;
    if (!add_slack(self, error->exact))
        return ND_UNDECIDED;
    mpq_set_ui(self->term, with_normal ? 1 : 0, 1);
    times_power_of_two(self->term, formats[self->judge->type].least_exponent);
    mpq_add(self->tolerance.absolute, self->tolerance.absolute, self->term);
    return nd_error_is_within(error, &self->tolerance);
}

static void clear_limits(comparison *self)
{
    mpq_set_ui(self->tolerance.relative, 0, 1);
    mpq_set_ui(self->tolerance.absolute, 0, 1);
    self->tolerance.has_slack = false;
}

static nd_answer by_default_rule(comparison *self, const nd_error *error)
{
    const ndice_judge *judge = self->judge;
    const unsigned long inverse = formats[judge->type].default_relative_inverse;
    clear_limits(self);
    if (judge->meaning == NDICE_MEANING_COUNT || self->got.form == ND_GOT_FRACTION)
        return nd_error_is_within(error, &self->tolerance);
    mpq_set_ui(self->tolerance.relative, 1, inverse);
    const nd_answer answer = is_within_printed(self, error, true);
    if (answer == ND_YES || judge->meaning != NDICE_MEANING_LOG)
        return answer;
    clear_limits(self);
    mpq_set_ui(self->tolerance.absolute, 1, inverse);
    const nd_answer near_zero = is_within_printed(self, error, true);
    return ND_MAX(answer, near_zero);
}

static nd_answer by_measure(comparison *self, ndice_measure measure, const nd_error *error,
                            int64_t ulp_exponent)
{
    clear_limits(self);
    mpq_set(measure == NDICE_MEASURE_RELATIVE ? self->tolerance.relative : self->tolerance.absolute,
            self->judge->limits[measure]);
    if (measure != NDICE_MEASURE_ULPS)
        return is_within_printed(self, error, measure == NDICE_MEASURE_RELATIVE);
    times_power_of_two(self->tolerance.absolute, ulp_exponent);
    return isfinite(self->got.nearest) ? nd_error_is_within(error, &self->tolerance) : ND_NO;
}

/* The errors are those of the nearest float, for ULPs, and of the value itself. */
static nd_answer by_rule(comparison *self, const nd_error errors[2], int64_t ulp_exponent)
{
    const ndice_judge *judge = self->judge;
    if (judge->meaning != NDICE_MEANING_LOG && mpq_sgn(self->got.value) < 0)
        return ND_NO;
    bool replaced = judge->allows_correctly_rounded;
    nd_answer best = replaced && self->verdict.correctly_rounded ? ND_YES : ND_NO;
    for (ndice_measure measure = 0; measure <= NDICE_MEASURE_ABSOLUTE && best != ND_YES;
         measure++) {
        if (!judge->allows[measure])
            continue;
        replaced = true;
        const nd_answer answer =
            by_measure(self, measure, &errors[measure != NDICE_MEASURE_ULPS], ulp_exponent);
        best = ND_MAX(best, answer);
    }
    return replaced ? best : by_default_rule(self, &errors[1]);
}

/* An error that bounds cannot tell from the slack is a tie, which may round either way. */
static bool is_within_slack(comparison *self, const nd_error *error)
{
    clear_limits(self);
    return add_slack(self, error->exact) && self->tolerance.has_slack &&
           nd_error_is_within(error, &self->tolerance) != ND_NO;
}

/* Sets the judge's last errors. An error too small to be told from 0 counts as 0, unless it could
 * be the worst so far: then this fails, to be tried with narrower bounds. */
static bool measure_errors(comparison *self, const nd_error errors[2], int64_t ulp_exponent)
{
    for (ndice_measure measure = 0; measure <= NDICE_MEASURE_ABSOLUTE; measure++) {
        nd_errors *kept = &self->judge->errors[measure];
        const nd_error *error = &errors[measure != NDICE_MEASURE_ULPS];
        const bool accurate = nd_error_get(kept->last, error);
        if (measure == NDICE_MEASURE_ULPS)
            mpfr_mul_2si(kept->last, kept->last, -ulp_exponent, MPFR_RNDN);
        else if (measure == NDICE_MEASURE_RELATIVE && self->verdict.exact_is_zero)
            mpfr_set_nan(kept->last);
        else if (measure == NDICE_MEASURE_RELATIVE)
            mpfr_div(kept->last, kept->last, error->size.high, MPFR_RNDN);
        if (!accurate && mpfr_cmpabs(kept->last, kept->worst) > 0)
            return false;
        if (!accurate)
            mpfr_set_zero(kept->last, 1);
    }
    return true;
}

static bool compare(const nd_real *exact, void *question)
{
    comparison *self = question;
    ndice_judge *judge = self->judge;
    const float_format *format = &formats[judge->type];
    nd_verdict *verdict = &self->verdict;
    verdict->exact_is_zero = exact->numerator && mpz_sgn(exact->numerator) == 0;
    if (!round_to_type(&verdict->exact, judge, exact))
        return false;
    if (!self->got.value)
        return true;
    verdict->correctly_rounded = self->got.nearest == verdict->exact && isfinite(verdict->exact);
    int64_t ulp_exponent = 0;
    if (!find_exponent(&ulp_exponent, judge, *exact, 2, format->least_exponent))
        return false;
    ulp_exponent -= format->digits - 1;

    const unsigned whole = judge->meaning == NDICE_MEANING_PERCENT ? 100 : 1;
    const size_t precision =
        exact->numerator ? ND_JUDGE_PRECISION
                         : ND_MAX(self->precision, (size_t)nd_bit_length(exact->bounds->high));
    nd_error errors[2];
    const nd_scaled got = {self->got.value, self->got.scale};
    nd_error_init(&errors[0], isfinite(self->got.nearest) ? (nd_scaled){self->nearest, 0} : got,
                  exact, whole, precision);
    nd_error_init(&errors[1], got, exact, whole, precision);
    const nd_answer answer = by_rule(self, errors, ulp_exponent);
    verdict->passed = answer == ND_YES;
    verdict->right_as_printed = verdict->correctly_rounded || is_within_slack(self, &errors[1]);
    const bool settled = answer != ND_UNDECIDED && measure_errors(self, errors, ulp_exponent);
    nd_error_clear(&errors[0]);
    nd_error_clear(&errors[1]);
    return settled;
}

static bool compare_percent(const nd_real *chance, comparison *self)
{
    nd_interval bounds;
    nd_interval_init(&bounds);
    nd_real percent = *chance;
    if (chance->numerator) {
        mpz_mul_ui(bounds.low, chance->numerator, 100);
        percent.numerator = bounds.low;
    } else {
        mpz_mul_ui(bounds.low, chance->bounds->low, 100);
        mpz_mul_ui(bounds.high, chance->bounds->high, 100);
        bounds.exponent = chance->bounds->exponent;
        percent.bounds = &bounds;
    }
    const bool settled = compare(&percent, self);
    nd_interval_clear(&bounds);
    return settled;
}

static bool compare_chance(ndice_row *row, const nd_real *chance, void *question)
{
    comparison *self = question;
    if (self->judge->meaning == NDICE_MEANING_PERCENT)
        return compare_percent(chance, self);
    if (self->judge->meaning != NDICE_MEANING_LOG)
        return compare(chance, self);
    if (!ndice_row_is_zero(row))
        return nd_settle_log(chance, self->precision, compare, self);
    const bool right = !self->got.value && self->got.nearest == -INFINITY;
    self->verdict = (nd_verdict){right, right, right, -INFINITY, false};
    return true;
}

static ndice_status compare_count(comparison *self, ndice_row *row)
{
    mpq_t count;
    mpq_init(count);
    const ndice_status status = ndice_row_count(mpq_numref(count), row);
    if (status == NDICE_OK)
        compare(&(nd_real){.numerator = mpq_numref(count), .denominator = mpq_denref(count)}, self);
    mpq_clear(count);
    return status;
}

ndice_status nd_judge_value(bool *passed, ndice_judge *judge, ndice_row *row, nd_got got)
{
    *passed = false;
    ND_TRY(nd_row_has_chance(row));
    const nd_mpfr_state state = nd_mpfr_widen();
    comparison self = {.judge = judge, .got = got, .precision = ND_JUDGE_PRECISION};
    mpq_inits(self.nearest, self.tolerance.relative, self.tolerance.absolute, self.term, NULL);
    if (got.scale != 0) {
        self.got.nearest = copysign(got.scale < 0 ? 0 : (double)INFINITY, mpq_sgn(got.value));
    } else if (got.value) {
        mpz_t magnitude;
        const nd_real value = nd_real_of(magnitude, got.value);
        round_to_type(&self.got.nearest, judge, &value);
        if (isfinite(self.got.nearest))
            mpq_set_d(self.nearest, self.got.nearest);
    }
    for (size_t measure = 0; measure < ND_MEASURES; measure++)
        mpfr_set_nan(judge->errors[measure].last);
    ndice_status status =
        judge->meaning == NDICE_MEANING_COUNT
            ? compare_count(&self, row)
            : nd_row_settle(row, (nd_accuracy){self.precision, 0}, compare_chance, &self);
    if (status == NDICE_OK)
        status = nd_record(judge, row, &self.got, self.verdict);
    *passed = status == NDICE_OK && self.verdict.passed;
    mpq_clears(self.nearest, self.tolerance.relative, self.tolerance.absolute, self.term, NULL);
    nd_mpfr_restore(state);
    return status;
}

ndice_status ndice_judge_double(bool *passed, ndice_judge *judge, ndice_row *row, double got)
{
    mpq_t value;
    mpq_init(value);
    if (isfinite(got))
        mpq_set_d(value, got);
    const ndice_status status = nd_judge_value(
        passed, judge, row, (nd_got){ND_GOT_DOUBLE, isfinite(got) ? value : NULL, 0, got});
    mpq_clear(value);
    return status;
}

ndice_status ndice_judge_decimal(bool *passed, ndice_judge *judge, ndice_row *row, const mpq_t got)
{
    return nd_judge_value(passed, judge, row, (nd_got){ND_GOT_DECIMAL, got, 0, 0});
}

ndice_status ndice_judge_fraction(bool *passed, ndice_judge *judge, ndice_row *row, const mpq_t got)
{
    return nd_judge_value(passed, judge, row, (nd_got){ND_GOT_FRACTION, got, 0, 0});
}
