/* Chances as unreduced ratios while they are short or must be exact, and else as MPFR intervals. */
#include "push/chance.h"

#include "base/integers.h"
#include "number/reduce.h"
#include "poly/tuning.h"

/* A result this long stays exact even where bounds would do: it is quick, and settles any tie. */
static const double SHORT_BITS = 1 << 14;

typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY
} operation;

static size_t float_bits(size_t precision)
{
    return ND_MAX(precision, 64);
}

void nd_chance_init(nd_chance *chance, size_t precision)
{
    chance->precision = precision;
    chance->is_exact = true;
    mpz_init(chance->ways);
    mpz_init_set_ui(chance->total, 1);
    nd_floats_init(&chance->bounds, float_bits(precision));
}

void nd_chance_clear(nd_chance *chance)
{
    mpz_clears(chance->ways, chance->total, NULL);
    nd_floats_clear(&chance->bounds);
}

void nd_chance_set_certain(nd_chance *out, bool happens)
{
    out->is_exact = true;
    mpz_set_ui(out->ways, happens ? 1 : 0);
    mpz_set_ui(out->total, 1);
}

void nd_chance_set_ratio(nd_chance *out, const mpz_t ways, const mpz_t total)
{
    out->is_exact = true;
    mpz_set(out->ways, ways);
    mpz_set(out->total, total);
}

/* Rounding outward may have left the range of a chance. */
static void clamp(nd_floats *bounds)
{
    if (mpfr_sgn(bounds->low) < 0)
        mpfr_set_zero(bounds->low, 1);
    if (mpfr_cmp_ui(bounds->high, 1) > 0)
        mpfr_set_ui(bounds->high, 1, MPFR_RNDU);
}

void nd_chance_set_real(nd_chance *out, const nd_real *chance)
{
    if (chance->numerator) {
        nd_chance_set_ratio(out, chance->numerator, chance->denominator);
        return;
    }
    const nd_mpfr_state state = nd_mpfr_widen();
    out->is_exact = false;
    nd_floats_set_interval(&out->bounds, chance->bounds);
    clamp(&out->bounds);
    nd_mpfr_restore(state);
}

bool nd_chance_is_positive(const nd_chance *chance)
{
    return chance->is_exact ? mpz_sgn(chance->ways) > 0 : !mpfr_zero_p(chance->bounds.low);
}

int nd_chance_compare(const nd_chance *chance, const mpq_t level)
{
    if (chance->is_exact)
        return ND_COMPARE(nd_compare_ratio(chance->ways, chance->total, level), 0);
    const nd_mpfr_state state = nd_mpfr_widen();
    const int order = mpfr_cmp_q(chance->bounds.low, level) > 0    ? 1
                      : mpfr_cmp_q(chance->bounds.high, level) < 0 ? -1
                                                                   : ND_UNORDERED;
    nd_mpfr_restore(state);
    return order;
}

/* Within a widened exponent range. */
static void bound(nd_floats *out, const nd_chance *chance)
{
    if (chance->is_exact) {
        nd_floats_set_ratio(out, chance->ways, chance->total);
    } else {
        mpfr_set(out->low, chance->bounds.low, MPFR_RNDD);
        mpfr_set(out->high, chance->bounds.high, MPFR_RNDU);
    }
}

double nd_chance_estimate(const nd_chance *chance)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    nd_floats bounds;
    nd_floats_init(&bounds, float_bits(0));
    bound(&bounds, chance);
    const double estimate = mpfr_get_d(bounds.high, MPFR_RNDU);
    nd_floats_clear(&bounds);
    nd_mpfr_restore(state);
    return estimate;
}

void nd_chance_to_interval(nd_interval *out, const nd_chance *chance)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    nd_floats bounds;
    nd_floats_init(&bounds, float_bits(chance->precision));
    bound(&bounds, chance);
    nd_interval_set_floats(out, &bounds);
    nd_interval_cap_at_one(out);
    nd_floats_clear(&bounds);
    nd_mpfr_restore(state);
}

static void combine_bounds(nd_chance *out, const nd_chance *other, operation what)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    nd_floats *own = &out->bounds;
    nd_floats operand;
    nd_floats_init(&operand, float_bits(out->precision));
    bound(&operand, other);
    bound(own, out);
    if (what == SUBTRACT)
        nd_floats_negate(&operand);
    (what == MULTIPLY ? mpfr_mul : mpfr_add)(own->low, own->low, operand.low, MPFR_RNDD);
    (what == MULTIPLY ? mpfr_mul : mpfr_add)(own->high, own->high, operand.high, MPFR_RNDU);
    clamp(own);
    out->is_exact = false;
    nd_floats_clear(&operand);
    nd_mpfr_restore(state);
}

/* A sum is put over the least common multiple of the totals, which as a rule is one of them. */
static void combine_ratios(nd_chance *out, const nd_chance *other, operation what)
{
    if (what == MULTIPLY) {
        mpz_mul(out->ways, out->ways, other->ways);
        mpz_mul(out->total, out->total, other->total);
        return;
    }
    mpz_t common;
    mpz_t factor;
    mpz_inits(common, factor, NULL);
    mpz_lcm(common, out->total, other->total);
    mpz_divexact(factor, common, out->total);
    mpz_mul(out->ways, out->ways, factor);
    mpz_divexact(factor, common, other->total);
    (what == ADD ? mpz_addmul : mpz_submul)(out->ways, other->ways, factor);
    mpz_swap(out->total, common);
    mpz_clears(common, factor, NULL);
}

static ndice_status combine(nd_chance *out, const nd_chance *other, operation what,
                            nd_progress *progress)
{
    if (what == MULTIPLY ? nd_chance_is_one(other) || nd_chance_is_zero(out)
                         : nd_chance_is_zero(other))
        return NDICE_OK;
    if (what == MULTIPLY && nd_chance_is_zero(other)) {
        nd_chance_set_certain(out, false);
        return NDICE_OK;
    }
    const double bits = (double)(nd_bit_length(out->total) + nd_bit_length(other->total));
    if (!out->is_exact || !other->is_exact ||
        (out->precision != ND_UNROUNDED && bits > SHORT_BITS)) {
        combine_bounds(out, other, what);
        return nd_progress_add(progress,
                               ND_VISIT_NS + nd_tree_ns(nd_limbs_for((double)out->precision)));
    }
    const double limbs = nd_limbs_for(bits / 2);
    const nd_cost cost = {3 * nd_product_ns(limbs, limbs),
                          2 * ND_PRODUCT_PEAK * nd_integer_bytes(bits)};
    if (bits > SHORT_BITS) {
        ND_TRY(nd_admit_integer(bits, progress->ctx));
        ND_TRY(nd_admit_step(progress, cost));
    }
    combine_ratios(out, other, what);
    return nd_progress_add(progress, ND_VISIT_NS + cost.nanoseconds);
}

ndice_status nd_chance_add(nd_chance *out, const nd_chance *other, nd_progress *progress)
{
    return combine(out, other, ADD, progress);
}

ndice_status nd_chance_subtract(nd_chance *out, const nd_chance *other, nd_progress *progress)
{
    return combine(out, other, SUBTRACT, progress);
}

ndice_status nd_chance_multiply(nd_chance *out, const nd_chance *other, nd_progress *progress)
{
    return combine(out, other, MULTIPLY, progress);
}

void nd_chance_complement(nd_chance *out)
{
    if (out->is_exact) {
        mpz_sub(out->ways, out->total, out->ways);
        return;
    }
    const nd_mpfr_state state = nd_mpfr_widen();
    mpfr_swap(out->bounds.low, out->bounds.high);
    mpfr_ui_sub(out->bounds.low, 1, out->bounds.low, MPFR_RNDD);
    mpfr_ui_sub(out->bounds.high, 1, out->bounds.high, MPFR_RNDU);
    nd_mpfr_restore(state);
}

void nd_chance_blur(nd_chance *out, int64_t error_log2)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    mpfr_t error;
    mpfr_init2(error, MPFR_PREC_MIN);
    mpfr_set_ui_2exp(error, 1, error_log2, MPFR_RNDU);
    bound(&out->bounds, out);
    mpfr_sub(out->bounds.low, out->bounds.low, error, MPFR_RNDD);
    mpfr_add(out->bounds.high, out->bounds.high, error, MPFR_RNDU);
    clamp(&out->bounds);
    out->is_exact = false;
    mpfr_clear(error);
    nd_mpfr_restore(state);
}
