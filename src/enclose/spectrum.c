#include "enclose/spectrum.h"

#include <stdlib.h>

#include "base/memory.h"
#include "poly/tuning.h"

/* Covers the rounding of the few double operations on G, for up to 10^7 kinds of dice. */
static const double MARGIN = 1e-6;

typedef struct {
    nd_ball value;
    mpfr_t least_total; /* of the tilted die */
} die_state;

double nd_spectrum_value_ns(const nd_sum *sum, double precision)
{
    double products = 60;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const double runs = (double)factor->die.run_count;
        products += 4 + 1.5 * log2((double)factor->copies * (double)factor->step) +
                    runs * (1 + 2.5 * log2((double)nd_die_highest(&factor->die) / runs + 1));
    }
    return products * (500 + 8 * nd_product_ns(nd_limbs_for(precision), nd_limbs_for(precision)));
}

/* Sets each die's value at z, and returns a lower bound on G. */
static double evaluate_dice(die_state *dice, const nd_sum *sum, const nd_ball *z, mpfr_t share)
{
    double square = 0;
    for (size_t i = 0; i < sum->factors.count; i++) {
        nd_die_at(&dice[i].value, &sum->factors.items[i], z);
        nd_ball_upper(share, &dice[i].value);
        mpfr_div(share, share, dice[i].least_total, MPFR_RNDU);
        mpfr_sqr(share, share, MPFR_RNDU);
        mpfr_ui_sub(share, 1, share, MPFR_RNDD);
        square += (double)sum->factors.items[i].copies * fmax(mpfr_get_d(share, MPFR_RNDD), 0);
    }
    return sqrt(square) * (1 - MARGIN);
}

static void multiply_dice(nd_ball *value, die_state *dice, const nd_sum *sum)
{
    nd_ball_set_one(value);
    for (size_t i = 0; i < sum->factors.count; i++) {
        nd_ball_power(&dice[i].value, &dice[i].value, sum->factors.items[i].copies);
        nd_ball_multiply(value, value, &dice[i].value);
    }
}

static ndice_status walk_circle(const nd_spectrum *spectrum, die_state *dice, const nd_ball *radius,
                                nd_spectrum_fn visit, void *data, nd_progress *progress)
{
    const double negligible = sqrt(2 * M_LN2 * spectrum->bits) * (1 + MARGIN);
    const double growth =
        2 * M_PI * spectrum->deviation / (double)spectrum->order; /* of G, for each j */
    const double value_ns = nd_spectrum_value_ns(spectrum->sum, (double)spectrum->precision);
    nd_ball z, value;
    nd_ball_init_like(&z, radius);
    nd_ball_init_like(&value, radius);
    ndice_status status = NDICE_OK;
    for (uint64_t j = 0; status == NDICE_OK && j <= spectrum->order / 2; j++) {
        nd_ball_set_root(&z, j, spectrum->order);
        nd_ball_multiply(&z, &z, radius);
        const double g = evaluate_dice(dice, spectrum->sum, &z, value.real);
        if (g >= negligible) {
            j += (uint64_t)fmin((g - negligible) / growth * (1 - MARGIN), (double)spectrum->order);
        } else {
            multiply_dice(&value, dice, spectrum->sum);
            status = visit(j, &z, &value, data);
        }
        if (status == NDICE_OK)
            status = nd_progress_add(progress, value_ns);
    }
    nd_ball_clear(&z);
    nd_ball_clear(&value);
    return status;
}

ndice_status nd_visit_spectrum(const nd_spectrum *spectrum, nd_spectrum_fn visit, void *data,
                               nd_progress *progress)
{
    const nd_factors *factors = &spectrum->sum->factors;
    die_state *dice = nd_allocate(factors->count, sizeof *dice);
    if (!dice)
        return NDICE_ERROR_MEMORY;
    nd_ball radius;
    nd_ball_init(&radius, spectrum->precision);
    nd_ball_set_exp(&radius, -spectrum->tilt.rate, 1);
    for (size_t i = 0; i < factors->count; i++) {
        nd_ball_init_like(&dice[i].value, &radius);
        mpfr_init2(dice[i].least_total, (mpfr_prec_t)spectrum->precision);
        nd_die_at(&dice[i].value, &factors->items[i], &radius);
        nd_ball_lower(dice[i].least_total, &dice[i].value);
    }
    const ndice_status status = walk_circle(spectrum, dice, &radius, visit, data, progress);
    for (size_t i = 0; i < factors->count; i++) {
        nd_ball_clear(&dice[i].value);
        mpfr_clear(dice[i].least_total);
    }
    nd_ball_clear(&radius);
    free(dice);
    return status;
}
