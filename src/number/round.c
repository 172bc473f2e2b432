/* Every rule needs only the value's whole number of half units, and whether that is all of it.
 * Rounding is monotone, so bounds settle exactly when the reals just inside both ends agree. */
#include "number/round.h"

#include "base/integers.h"

/* A rule, as it acts on a magnitude. */
typedef enum {
    TIES_TO_EVEN,
    TIES_AWAY,
    TOWARD_ZERO,
    AWAY_FROM_ZERO
} direction;

void nd_formatter_init(nd_formatter *formatter)
{
    nd_scaler_init(&formatter->scaler);
    mpz_inits(formatter->result.significand, formatter->upper.significand, formatter->binary.least,
              formatter->binary.limit, formatter->decimal.least, formatter->decimal.limit, NULL);
    formatter->binary.digits = formatter->decimal.digits = 0;
}

void nd_formatter_clear(nd_formatter *formatter)
{
    nd_scaler_clear(&formatter->scaler);
    mpz_clears(formatter->result.significand, formatter->upper.significand, formatter->binary.least,
               formatter->binary.limit, formatter->decimal.least, formatter->decimal.limit, NULL);
}

static direction direction_of(ndice_rounding rule, bool negative)
{
    if (rule == NDICE_ROUND_EVEN)
        return TIES_TO_EVEN;
    if (rule == NDICE_ROUND_HALF_UP)
        return TIES_AWAY;
    return (rule == NDICE_ROUND_UP) == negative ? TOWARD_ZERO : AWAY_FROM_ZERO;
}

/* Truncates the point at out->exponent. Returns whether the rule then adds a unit. */
static bool truncate_point(nd_rounded *out, nd_scaler *scaler, const nd_point *point,
                           unsigned radix, direction way)
{
    const int64_t twos = radix == 2 ? -out->exponent : 0;
    const int64_t tens = radix == 2 ? 0 : -out->exponent;
    const bool has_more = !nd_scale(out->significand, scaler, point, twos + 1, tens);
    const bool has_half = mpz_odd_p(out->significand);
    mpz_tdiv_q_2exp(out->significand, out->significand, 1);
    if (way == TIES_TO_EVEN)
        return has_half && (has_more || mpz_odd_p(out->significand));
    if (way == TIES_AWAY)
        return has_half;
    return way == AWAY_FROM_ZERO && (has_half || has_more);
}

static const nd_significands *significands_of(nd_formatter *formatter, const nd_grid *grid)
{
    nd_significands *range = grid->radix == 2 ? &formatter->binary : &formatter->decimal;
    if (range->digits != grid->digits) {
        range->digits = grid->digits;
        mpz_ui_pow_ui(range->least, grid->radix, grid->digits - 1);
        mpz_mul_ui(range->limit, range->least, grid->radix);
    }
    return range;
}

static void round_floating(nd_rounded *out, nd_formatter *formatter, const nd_point *point,
                           const nd_grid *grid, direction way)
{
    const nd_significands *range = significands_of(formatter, grid);
    const int64_t guess = nd_estimate_log(point, grid->radix) + 1 - (int64_t)grid->digits;
    out->exponent = ND_MAX(guess, grid->min_exponent);
    bool adds_unit = false;
    for (;;) {
        adds_unit = truncate_point(out, &formatter->scaler, point, grid->radix, way);
        if (mpz_cmp(out->significand, range->limit) >= 0)
            out->exponent++;
        else if (mpz_cmp(out->significand, range->least) < 0 && out->exponent > grid->min_exponent)
            out->exponent--;
        else
            break;
    }
    mpz_add_ui(out->significand, out->significand, adds_unit);
    if (mpz_cmp(out->significand, range->limit) == 0) {
        mpz_set(out->significand, range->least);
        out->exponent++;
    }
    if (out->exponent > grid->max_exponent) {
        mpz_sub_ui(out->significand, range->limit, 1);
        out->exponent = grid->max_exponent + (way != TOWARD_ZERO);
    }
}

static void round_point(nd_rounded *out, nd_formatter *formatter, const nd_point *point,
                        const nd_grid *grid, direction way)
{
    if (grid->digits > 0 && mpz_sgn(point->numerator) > 0) {
        round_floating(out, formatter, point, grid, way);
        return;
    }
    out->exponent = grid->min_exponent == INT64_MIN ? 0 : grid->min_exponent;
    if (truncate_point(out, &formatter->scaler, point, grid->radix, way))
        mpz_add_ui(out->significand, out->significand, 1);
}

/* Whether the bounds are plainly under half the grid's least unit, as most rows of a large table
 * are. 10/3 is over log2(10). */
static bool is_tiny(const nd_interval *bounds, const nd_grid *grid)
{
    if (grid->min_exponent == INT64_MIN || grid->min_exponent > 0)
        return false;
    const int64_t unit = grid->radix == 2 ? grid->min_exponent : grid->min_exponent * 10 / 3 - 1;
    return nd_bit_length(bounds->high) + bounds->exponent < unit;
}

static bool round_bounds(nd_formatter *formatter, const nd_interval *bounds, const nd_grid *grid,
                         direction way)
{
    nd_rounded *lower = &formatter->result, *upper = &formatter->upper;
    if (is_tiny(bounds, grid)) {
        mpz_set_ui(lower->significand, way == AWAY_FROM_ZERO);
        lower->exponent = grid->min_exponent;
        return true;
    }
    if (grid->min_exponent == INT64_MIN && mpz_sgn(bounds->low) == 0)
        return false;
    const nd_point low = {bounds->low, NULL, bounds->exponent, ND_JUST_ABOVE};
    const nd_point high = {bounds->high, NULL, bounds->exponent, ND_JUST_BELOW};
    round_point(lower, formatter, &low, grid, way);
    round_point(upper, formatter, &high, grid, way);
    return lower->exponent == upper->exponent &&
           mpz_cmp(lower->significand, upper->significand) == 0;
}

const nd_rounded *nd_round(nd_formatter *formatter, const nd_real *value, const nd_grid *grid,
                           ndice_rounding rule)
{
    const direction way = direction_of(rule, value->negative);
    if (!value->numerator)
        return round_bounds(formatter, value->bounds, grid, way) ? &formatter->result : NULL;
    const nd_point point = {value->numerator, value->denominator, 0, ND_EXACTLY};
    round_point(&formatter->result, formatter, &point, grid, way);
    return &formatter->result;
}
