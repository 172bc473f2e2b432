/* Deciding one value. Bounds on the exact value nearly always do it; when they cannot, the row
 * offers narrower ones, and at last the exact ratio. */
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
    mpq_t nearest; /* got's nearest float, or got itself if that overflows */
    mpq_t relative;
    mpq_t absolute;
    mpq_t term;
} hearing;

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

/* absolute += max(10^-places, 10^(e - digits + 1)) / 2 */
static bool add_slack(hearing *trial, const nd_real *exact)
{
    ndice_judge *judge = trial->judge;
    if (!judge->has_slack || trial->got.form != ND_GOT_DECIMAL)
        return true;
    int64_t exponent = 0;
    if (!find_exponent(&exponent, judge, *exact, 10, judge->digits - 1 - judge->places))
        return false;
    exponent -= judge->digits - 1;
    mpq_set_ui(trial->term, 1, 1);
    mpz_ui_pow_ui(exponent < 0 ? mpq_denref(trial->term) : mpq_numref(trial->term), 10,
                  (uint64_t)llabs(exponent));
    times_power_of_two(trial->term, -1);
    mpq_add(trial->absolute, trial->absolute, trial->term);
    return true;
}

/* Adds the slack and, to a relative limit, the smallest normal; unless it passes without them. */
static nd_answer is_within_printed(hearing *trial, const nd_error *error, bool with_normal)
{
    if (nd_error_is_within(error, trial->relative, trial->absolute) == ND_YES)
        return ND_YES;
    if (!add_slack(trial, error->exact))
        return ND_UNDECIDED;
    mpq_set_ui(trial->term, with_normal ? 1 : 0, 1);
    times_power_of_two(trial->term, formats[trial->judge->type].least_exponent);
    mpq_add(trial->absolute, trial->absolute, trial->term);
    return nd_error_is_within(error, trial->relative, trial->absolute);
}

static void clear_limits(hearing *trial)
{
    mpq_set_ui(trial->relative, 0, 1);
    mpq_set_ui(trial->absolute, 0, 1);
}

static nd_answer by_default_rule(hearing *trial, const nd_error *error)
{
    const ndice_judge *judge = trial->judge;
    const unsigned long inverse = formats[judge->type].default_relative_inverse;
    clear_limits(trial);
    if (judge->meaning == NDICE_MEANING_COUNT || trial->got.form == ND_GOT_FRACTION)
        return nd_error_is_within(error, trial->relative, trial->absolute);
    mpq_set_ui(trial->relative, 1, inverse);
    const nd_answer answer = is_within_printed(trial, error, true);
    if (answer == ND_YES || judge->meaning != NDICE_MEANING_LOG)
        return answer;
    clear_limits(trial);
    mpq_set_ui(trial->absolute, 1, inverse);
    const nd_answer near_zero = is_within_printed(trial, error, true);
    return ND_MAX(answer, near_zero);
}

static nd_answer by_measure(hearing *trial, ndice_measure measure, const nd_error *error,
                            int64_t ulp_exponent)
{
    clear_limits(trial);
    mpq_set(measure == NDICE_MEASURE_RELATIVE ? trial->relative : trial->absolute,
            trial->judge->limits[measure]);
    if (measure != NDICE_MEASURE_ULPS)
        return is_within_printed(trial, error, measure == NDICE_MEASURE_RELATIVE);
    times_power_of_two(trial->absolute, ulp_exponent);
    return isfinite(trial->got.nearest)
               ? nd_error_is_within(error, trial->relative, trial->absolute)
               : ND_NO;
}

/* The errors are those of the nearest float, for ULPs, and of the value itself. */
static nd_answer by_rule(hearing *trial, const nd_error errors[2], int64_t ulp_exponent)
{
    const ndice_judge *judge = trial->judge;
    if (judge->meaning != NDICE_MEANING_LOG && mpq_sgn(trial->got.value) < 0)
        return ND_NO;
    bool replaced = judge->allows_correctly_rounded;
    nd_answer best = replaced && trial->verdict.correctly_rounded ? ND_YES : ND_NO;
    for (ndice_measure measure = 0; measure <= NDICE_MEASURE_ABSOLUTE && best != ND_YES;
         measure++) {
        if (!judge->allows[measure])
            continue;
        replaced = true;
        const nd_answer answer =
            by_measure(trial, measure, &errors[measure != NDICE_MEASURE_ULPS], ulp_exponent);
        best = ND_MAX(best, answer);
    }
    return replaced ? best : by_default_rule(trial, &errors[1]);
}

/* Sets the judge's last errors. An error too small to be told from 0 counts as 0, unless it could
 * be the worst so far: then this fails, to be tried with narrower bounds. */
static bool measure_errors(hearing *trial, const nd_error errors[2], int64_t ulp_exponent)
{
    for (ndice_measure measure = 0; measure <= NDICE_MEASURE_ABSOLUTE; measure++) {
        nd_errors *kept = &trial->judge->errors[measure];
        const nd_error *error = &errors[measure != NDICE_MEASURE_ULPS];
        const bool accurate = nd_error_get(kept->last, error);
        if (measure == NDICE_MEASURE_ULPS)
            mpfr_mul_2si(kept->last, kept->last, -ulp_exponent, MPFR_RNDN);
        else if (measure == NDICE_MEASURE_RELATIVE && trial->verdict.exact_is_zero)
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

static bool hear(const nd_real *exact, void *question)
{
    hearing *trial = question;
    ndice_judge *judge = trial->judge;
    const float_format *format = &formats[judge->type];
    nd_verdict *verdict = &trial->verdict;
    verdict->exact_is_zero = exact->numerator && mpz_sgn(exact->numerator) == 0;
    if (!round_to_type(&verdict->exact, judge, exact))
        return false;
    if (!trial->got.value)
        return true;
    verdict->correctly_rounded = trial->got.nearest == verdict->exact && isfinite(verdict->exact);
    int64_t ulp_exponent = 0;
    if (!find_exponent(&ulp_exponent, judge, *exact, 2, format->least_exponent))
        return false;
    ulp_exponent -= format->digits - 1;

    const unsigned whole = judge->meaning == NDICE_MEANING_PERCENT ? 100 : 1;
    const size_t precision =
        exact->numerator ? ND_JUDGE_PRECISION
                         : ND_MAX(trial->precision, (size_t)nd_bit_length(exact->bounds->high));
    nd_error errors[2];
    nd_error_init(&errors[0], trial->nearest, exact, whole, precision);
    nd_error_init(&errors[1], trial->got.value, exact, whole, precision);
    const nd_answer answer = by_rule(trial, errors, ulp_exponent);
    verdict->passed = answer == ND_YES;
    const bool settled = answer != ND_UNDECIDED && measure_errors(trial, errors, ulp_exponent);
    nd_error_clear(&errors[0]);
    nd_error_clear(&errors[1]);
    return settled;
}

static bool hear_percent(const nd_real *chance, hearing *trial)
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
    const bool settled = hear(&percent, trial);
    nd_interval_clear(&bounds);
    return settled;
}

static bool hear_chance(ndice_row *row, const nd_real *chance, void *question)
{
    hearing *trial = question;
    if (trial->judge->meaning == NDICE_MEANING_PERCENT)
        return hear_percent(chance, trial);
    if (trial->judge->meaning != NDICE_MEANING_LOG)
        return hear(chance, trial);
    if (!ndice_row_is_zero(row))
        return nd_settle_log(chance, trial->precision, hear, trial);
    const bool right = !trial->got.value && trial->got.nearest == -INFINITY;
    trial->verdict = (nd_verdict){right, right, -INFINITY, false};
    return true;
}

static ndice_status hear_count(hearing *trial, ndice_row *row)
{
    mpq_t count;
    mpq_init(count);
    const ndice_status status = ndice_row_count(mpq_numref(count), row);
    if (status == NDICE_OK)
        hear(&(nd_real){.numerator = mpq_numref(count), .denominator = mpq_denref(count)}, trial);
    mpq_clear(count);
    return status;
}

static ndice_status judge_value(bool *passed, ndice_judge *judge, ndice_row *row, nd_got got)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    hearing trial = {.judge = judge, .got = got, .precision = ND_JUDGE_PRECISION};
    mpq_inits(trial.nearest, trial.relative, trial.absolute, trial.term, NULL);
    if (got.value) {
        mpz_t magnitude;
        const nd_real value = nd_real_of(magnitude, got.value);
        round_to_type(&trial.got.nearest, judge, &value);
        if (isfinite(trial.got.nearest))
            mpq_set_d(trial.nearest, trial.got.nearest);
        else
            mpq_set(trial.nearest, got.value);
    }
    for (size_t measure = 0; measure < ND_MEASURES; measure++)
        mpfr_set_nan(judge->errors[measure].last);
    ndice_status status =
        judge->meaning == NDICE_MEANING_COUNT
            ? hear_count(&trial, row)
            : nd_row_settle(row, (nd_accuracy){trial.precision, 0}, hear_chance, &trial);
    if (status == NDICE_OK)
        status = nd_record(judge, row, &trial.got, trial.verdict);
    *passed = status == NDICE_OK && trial.verdict.passed;
    mpq_clears(trial.nearest, trial.relative, trial.absolute, trial.term, NULL);
    nd_mpfr_restore(state);
    return status;
}

ndice_status ndice_judge_double(bool *passed, ndice_judge *judge, ndice_row *row, double got)
{
    mpq_t value;
    mpq_init(value);
    if (isfinite(got))
        mpq_set_d(value, got);
    const ndice_status status =
        judge_value(passed, judge, row, (nd_got){ND_GOT_DOUBLE, isfinite(got) ? value : NULL, got});
    mpq_clear(value);
    return status;
}

ndice_status ndice_judge_decimal(bool *passed, ndice_judge *judge, ndice_row *row, const mpq_t got)
{
    return judge_value(passed, judge, row, (nd_got){ND_GOT_DECIMAL, got, 0});
}

ndice_status ndice_judge_fraction(bool *passed, ndice_judge *judge, ndice_row *row, const mpq_t got)
{
    return judge_value(passed, judge, row, (nd_got){ND_GOT_FRACTION, got, 0});
}
