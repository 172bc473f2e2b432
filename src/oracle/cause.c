/* The likely cause of the failures: the first that every one of them fits. This is a hint, so
 * doubles are enough. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "oracle/judge.h"

/* Beyond this, counts are not fetched to test for wrap-around. */
static const double MAX_WRAPPED_BITS = 4096;
/* The errors of noise lie within this factor of each other. */
static const double MAX_NOISE_SPREAD = 1e8;

typedef struct {
    double noise; /* the largest absolute error that rounding near 1 leaves */
    double quiet; /* noise of rounding reaches at least this, somewhere */
    double sound; /* the relative error of a sound method */
    double tiny;  /* below this, a product of chances underflows on the way */
    double faint; /* below this, subnormal terms can spoil a value that does not vanish */
    int overflow_bits;
} scale;

static const scale scales[] = {
    [NDICE_FLOAT_BINARY64] = {1e-12, 1e-24, 1e-10, 1e-40, 1e-280, DBL_MAX_EXP},
    [NDICE_FLOAT_BINARY32] = {1e-5, 1e-15, 1e-5, 1e-20, 1e-35, FLT_MAX_EXP},
};

static double wrapped(const mpz_t value, unsigned width, bool is_signed)
{
    const uint64_t low = mpz_getlimbn(value, 0);
    if (width == 32)
        return is_signed ? (double)(int32_t)(uint32_t)low : (double)(uint32_t)low;
    return is_signed ? (double)(int64_t)low : (double)low;
}

static bool looks_like(const ndice_judge *judge, const nd_got *got, double count, double total)
{
    const double unit = judge->meaning == NDICE_MEANING_PERCENT ? 100 : 1;
    const double guess = judge->meaning == NDICE_MEANING_COUNT ? count : unit * count / total;
    if (!isfinite(guess) || !got->value)
        return !isfinite(guess) && !got->value;
    const double slack = judge->has_slack ? pow(10, -(double)judge->places) : 0;
    return fabs(got->nearest - guess) <= 1e-3 * fabs(guess) + slack;
}

/* The wrap-around causes that the value fits, as bits. */
static uint32_t wraps_that_fit(const ndice_judge *judge, const nd_got *got, const mpz_t count,
                               const mpz_t total)
{
    uint32_t fits = 0;
    for (unsigned kind = 0; kind < 4; kind++) {
        const unsigned width = kind < 2 ? 32 : 64;
        const bool is_signed = kind % 2 == 0;
        const int64_t room = width - is_signed;
        const double short_count = wrapped(count, width, is_signed);
        const double short_total = wrapped(total, width, is_signed);
        if (nd_bit_length(count) > room && nd_bit_length(total) < DBL_MAX_EXP &&
            looks_like(judge, got, short_count, mpz_get_d(total)))
            fits |= 1U << (width == 32 ? NDICE_CAUSE_COUNTS_WRAP_32 : NDICE_CAUSE_COUNTS_WRAP_64);
        if (nd_bit_length(total) > room && nd_bit_length(count) < DBL_MAX_EXP &&
            judge->meaning != NDICE_MEANING_COUNT &&
            (looks_like(judge, got, short_count, short_total) ||
             looks_like(judge, got, mpz_get_d(count), short_total)))
            fits |= 1U << (width == 32 ? NDICE_CAUSE_TOTAL_WRAPS_32 : NDICE_CAUSE_TOTAL_WRAPS_64);
    }
    return fits;
}

static ndice_status test_wraps(uint32_t *fits, const ndice_judge *judge, ndice_row *row,
                               const nd_got *got)
{
    mpz_t count;
    mpz_t total;
    mpz_inits(count, total, NULL);
    ndice_status status = ndice_row_count(count, row);
    if (status == NDICE_OK)
        status = ndice_row_total(total, row);
    if (status == NDICE_OK)
        *fits = wraps_that_fit(judge, got, count, total);
    mpz_clears(count, total, NULL);
    /* Without counts there is nothing to have wrapped. */
    return status == NDICE_ERROR_MEMORY || status == NDICE_ERROR_CANCELLED ? status : NDICE_OK;
}

/* The fewest significant digits that read back as the value. */
static int digits_of(double value)
{
    int digits = 1;
    for (; digits < DBL_DECIMAL_DIG; digits++) {
        char text[32];
        (void)snprintf(text, sizeof text, "%.*e", digits - 1, value);
        if (strtod(text, NULL) == value)
            break;
    }
    return digits;
}

/* Whether the value is a binary32, as far as its digits show. With few digits every value is, so
 * this also notes whether the error is more than they explain. */
static bool could_be_binary32(nd_evidence *evidence, double value, double error)
{
    if (value == 0 || !(fabs(value) <= (double)FLT_MAX))
        return value == 0;
    const int digits = digits_of(value);
    const double unit = pow(10, floor(log10(fabs(value))) - digits + 1);
    evidence->outruns_printing |= digits > FLT_DIG || (digits == FLT_DIG && error > unit);
    return fabs(value - (double)(float)value) <= unit;
}

static void widen(nd_spread *spread, double size)
{
    if (!(size > 0))
        return;
    spread->least = spread->least > 0 ? fmin(spread->least, size) : size;
    spread->greatest = fmax(spread->greatest, size);
}

static uint32_t float_causes_that_fit(ndice_judge *judge, const nd_got *got, nd_verdict verdict,
                                      double total_bits, bool can_occur)
{
    const scale *limits = &scales[judge->type];
    const bool is_log = judge->meaning == NDICE_MEANING_LOG;
    const bool vanished = is_log ? got->nearest == -INFINITY : got->nearest == 0;
    const double exact = is_log ? exp(verdict.exact) : verdict.exact;
    const double size = fabs(is_log ? exp(got->nearest) : got->nearest);
    const double relative = fabs(ndice_judge_last_error(judge, NDICE_MEASURE_RELATIVE));
    const double absolute = fabs(ndice_judge_last_error(judge, NDICE_MEASURE_ABSOLUTE));
    nd_evidence *evidence = &judge->evidence;
    evidence->largest_error = fmax(evidence->largest_error, absolute);
    if (got->nearest != 0) {
        widen(&evidence->absolute, fmax(absolute, DBL_MIN));
        widen(&evidence->relative, relative);
    }
    const bool fit[] = {
        [NDICE_CAUSE_OVERFLOW] = total_bits >= limits->overflow_bits && (vanished || !got->value),
        [NDICE_CAUSE_UNDERFLOW] =
            can_occur &&
            (vanished ? exact < limits->tiny : exact < limits->faint && size < limits->faint),
        [NDICE_CAUSE_NOISE] = absolute < limits->noise && !(relative < limits->sound),
        [NDICE_CAUSE_SINGLE_PRECISION] =
            (evidence->ruled_out >> NDICE_CAUSE_SINGLE_PRECISION & 1) == 0 &&
            !nd_judges_binary32(judge) && can_occur && got->form != ND_GOT_FRACTION &&
            ((relative > 1e-12 && relative < 1e-4 &&
              could_be_binary32(evidence, got->nearest, absolute)) ||
             (exact < FLT_MIN && size < 2 * FLT_MIN)),
    };
    uint32_t fits = 0;
    for (size_t cause = 0; cause < ND_LENGTH(fit); cause++)
        fits |= (uint32_t)fit[cause] << cause;
    return fits;
}

ndice_status nd_examine_failure(ndice_judge *judge, ndice_row *row, const nd_got *got,
                                nd_verdict verdict)
{
    const uint32_t wraps = (1U << NDICE_CAUSE_OVERFLOW) - (1U << NDICE_CAUSE_COUNTS_WRAP_32);
    const double total_bits = nd_job_total_bits(row->job);
    uint32_t fits = 0;
    if ((judge->evidence.ruled_out & wraps) != wraps && total_bits <= MAX_WRAPPED_BITS &&
        judge->meaning != NDICE_MEANING_LOG)
        ND_TRY(test_wraps(&fits, judge, row, got));
    if (judge->meaning != NDICE_MEANING_COUNT)
        fits |= float_causes_that_fit(judge, got, verdict, total_bits, !ndice_row_is_zero(row));
    judge->evidence.ruled_out |= ~fits;
    return NDICE_OK;
}

/* Noise is about as large everywhere, so its absolute errors vary less than its relative ones. A
 * 0 hides how large it was. */
static bool is_constant_noise(const nd_evidence *evidence, const scale *limits)
{
    const nd_spread absolute = evidence->absolute;
    const nd_spread relative = evidence->relative;
    if (evidence->largest_error < limits->quiet)
        return false;
    return absolute.least == 0 ||
           (evidence->largest_error <= MAX_NOISE_SPREAD * absolute.least &&
            absolute.greatest * relative.least <= 100 * absolute.least * relative.greatest);
}

/* What a cause asks of the failures together, when each of them fits it. */
static bool fits_as_a_whole(const ndice_judge *judge, ndice_cause cause)
{
    if (cause == NDICE_CAUSE_NOISE)
        return is_constant_noise(&judge->evidence, &scales[judge->type]);
    /* A narrow float spoils most values; a few near misses are something else. */
    return cause != NDICE_CAUSE_SINGLE_PRECISION ||
           (judge->evidence.outruns_printing &&
            4 * judge->tallies[NDICE_TALLY_FAILED] >= judge->tallies[NDICE_TALLY_CHECKED]);
}

ndice_cause ndice_judge_cause(const ndice_judge *judge)
{
    static const ndice_cause order[] = {NDICE_CAUSE_UNDERFLOW,      NDICE_CAUSE_OVERFLOW,
                                        NDICE_CAUSE_COUNTS_WRAP_32, NDICE_CAUSE_COUNTS_WRAP_64,
                                        NDICE_CAUSE_TOTAL_WRAPS_32, NDICE_CAUSE_TOTAL_WRAPS_64,
                                        NDICE_CAUSE_NOISE,          NDICE_CAUSE_SINGLE_PRECISION};
    const uint64_t failed = judge->tallies[NDICE_TALLY_FAILED];
    for (size_t i = 0; failed > 0 && i < ND_LENGTH(order); i++)
        if ((judge->evidence.ruled_out >> order[i] & 1) == 0 && fits_as_a_whole(judge, order[i]))
            return order[i];
    return NDICE_CAUSE_NONE;
}
