/* The mode of a named distribution by formula, and guesses at its quantiles. */
#include "push/named.h"

#include "dist/operations/draw.h"
#include "push/moments.h"
#include "push/sampling.h"

enum {
    GUESS_HALVINGS = 50,
    /* With so many cards drawn and so many left, a Gaussian binomial rises strictly to its middle
     * (Pak and Panova). */
    STRICTLY_UNIMODAL = 8
};

/* Past so many deviations, erfc underflows. */
static const double FARTHEST_NORMAL = 37;

/* The roll that a sum shifts, or that a multiple scales; or NULL. */
static const nd_vertex *inner_roll(const nd_vertex *roll)
{
    if (roll->kind == ND_MULTIPLE)
        return roll->operands[0];
    return roll->kind == ND_SUM ? nd_only_term_with_dice(roll) : NULL;
}

bool nd_is_named(const nd_vertex *roll)
{
    const nd_vertex *inner = inner_roll(roll);
    return !roll->has_given &&
           (inner ? nd_is_named(inner) : roll->kind == ND_DRAW || nd_is_sampling(roll));
}

/* Two neighbours at most share the greatest chance. */
static ndice_status sampling_mode(nd_int128 *mode, nd_push *push, const nd_vertex *roll,
                                  bool greatest)
{
    const nd_facts *facts = NULL;
    ND_TRY(nd_sampling_facts(&facts, push, roll));
    const uint64_t k = nd_sampling_mode(&facts->sampling);
    *mode = nd_sampling_outcome(&facts->sampling, k);
    if (greatest && nd_is_outcome(*mode) && k < nd_sampling_outcomes(&facts->sampling).last) {
        mpz_t rise, fall;
        mpz_inits(rise, fall, NULL);
        nd_sampling_ratio(rise, fall, &facts->sampling, k);
        *mode += mpz_cmp(rise, fall) == 0;
        mpz_clears(rise, fall, NULL);
    }
    return NDICE_OK;
}

static ndice_status draw_mode(nd_int128 *mode, nd_push *push, const nd_vertex *roll, bool greatest)
{
    nd_draw draw;
    const ndice_status status = nd_draw_of(&draw, roll, push->evaluator);
    const bool is_gaussian =
        draw.deck.run_count == 1 && nd_die_face_count(&draw.deck) == draw.cards;
    nd_die_release(&draw.deck);
    ND_TRY(status);
    *mode = draw.least + (draw.span + greatest) / 2 * draw.stride;
    return is_gaussian && draw.drawn >= STRICTLY_UNIMODAL ? NDICE_OK : NDICE_ERROR_NO_METHOD;
}

ndice_status nd_named_mode(nd_int128 *mode, nd_push *push, const nd_vertex *roll, bool greatest)
{
    const nd_vertex *inner = inner_roll(roll);
    if (!inner)
        return (roll->kind == ND_DRAW ? draw_mode : sampling_mode)(mode, push, roll, greatest);
    nd_int128 constant = 0;
    for (size_t i = 0; i < roll->operand_count; i++) {
        int64_t value = 0;
        if (roll->operands[i] != inner)
            ND_TRY(nd_fixed_value(&value, roll->operands[i], push->evaluator));
        constant += value;
    }
    const bool is_multiple = roll->kind == ND_MULTIPLE;
    ND_TRY(nd_named_mode(mode, push, inner, greatest != (is_multiple && constant < 0)));
    if (nd_is_outcome(*mode) || (is_multiple && constant == 0))
        *mode = is_multiple ? *mode * constant : *mode + constant;
    return NDICE_OK;
}

ndice_status nd_named_moments(nd_rough_moments *out, nd_push *push, const nd_vertex *roll)
{
    const nd_facts *facts = NULL;
    if (nd_sampling_facts(&facts, push, roll) == NDICE_OK) {
        *out = nd_sampling_moments(&facts->sampling);
        out->mean += (double)facts->sampling.shift;
        return NDICE_OK;
    }
    nd_series cumulants;
    ND_TRY(nd_series_init(&cumulants, 3));
    const ndice_status status = nd_push_cumulants(&cumulants, push, roll, ND_UNROUNDED);
    const double variance = mpq_get_d(cumulants.of[2]);
    *out = (nd_rough_moments){mpq_get_d(cumulants.of[1]), sqrt(variance),
                              variance > 0 ? mpq_get_d(cumulants.of[3]) / variance : 0};
    nd_series_clear(&cumulants);
    return status;
}

/* The normal quantile, with Cornish and Fisher's term for skew. */
double nd_rough_quantile(nd_rough_moments moments, double chance, bool upper)
{
    double z = 0;
    for (int i = 0; i < GUESS_HALVINGS; i++)
        z += ldexp(erfc(-z * M_SQRT1_2) / 2 < chance ? FARTHEST_NORMAL : -FARTHEST_NORMAL, -1 - i);
    return moments.mean + (upper ? -z : z) * moments.deviation + moments.skew * (z * z - 1) / 6;
}
