/* Questions on the sum of a draw, answered from its deck. */
#include "push/draw.h"

#include <stdlib.h>

#include "dist/operations/draw.h"
#include "enclose/draw.h"

/* No enclosure is quicker than this. */
static const double MIN_ENCLOSED_NS = 2e7;

nd_hull nd_hull_of_draw(nd_push *push, const nd_vertex *roll, nd_hull card, nd_hull drawn)
{
    nd_draw draw = {0};
    const ndice_status status =
        nd_is_closed(roll) ? nd_draw_of(&draw, roll, push->evaluator) : NDICE_ERROR_NO_METHOD;
    nd_die_release(&draw.deck);
    push->lacked_memory |= status == NDICE_ERROR_MEMORY;
    if (status != NDICE_OK) {
        const nd_hull all = nd_hull_copies(card, nd_hull_between(0, ND_MAX(drawn.high, 1)));
        nd_hull hull = nd_hull_between(all.low, all.high);
        hull.may_fail = true;
        return hull;
    }
    nd_hull steps = nd_hull_between(0, draw.span);
    steps.meets_low = steps.meets_high = true;
    return nd_hull_plus(nd_hull_times(steps, nd_hull_at(draw.stride)), nd_hull_at(draw.least));
}

static ndice_status enclose(nd_chance *out, const nd_coins *coins, nd_progress *progress)
{
    nd_interval bounds;
    nd_interval_init(&bounds);
    const ndice_status status = nd_enclose_draw(&bounds, coins, out->total, progress);
    if (status == NDICE_OK)
        nd_chance_set_real(out, &(nd_real){.bounds = &bounds});
    nd_interval_clear(&bounds);
    return status;
}

static ndice_status count_or_enclose(nd_chance *out, nd_push *push, nd_coins *coins,
                                     const nd_draw *draw, int64_t first, int64_t last)
{
    nd_progress *progress = nd_push_progress(push);
    const nd_cost exact = nd_draw_count_cost(draw, first, last);
    nd_cost enclosed = ND_IMPOSSIBLE;
    if (out->precision != ND_UNROUNDED && !progress->ctx->check &&
        exact.nanoseconds > MIN_ENCLOSED_NS) {
        const ndice_status status = nd_coins_init(coins, draw, first, last, out->precision);
        ND_TRY(status == NDICE_ERROR_NO_METHOD ? NDICE_OK : status);
        enclosed = status == NDICE_OK ? nd_enclose_draw_cost(coins) : ND_IMPOSSIBLE;
    }
    const bool encloses = nd_is_cheaper(enclosed, exact, progress->ctx);
    const nd_cost cost = nd_cost_plus(encloses ? enclosed : exact, nd_draw_total_cost(draw));
    if (push->tally) {
        push->tally->encloses |= encloses;
        return nd_put_off(out, push, cost);
    }
    ND_TRY(nd_admit_step(progress, cost));
    ND_TRY(nd_draw_total(out->total, draw, progress));
    out->is_exact = true;
    return encloses ? enclose(out, coins, progress)
                    : nd_draw_count(out->ways, draw, first, last, out->total, progress);
}

static ndice_status count_event(nd_chance *out, nd_push *push, const nd_draw *draw, nd_window event)
{
    const nd_int128 low = -nd_floor_divide(draw->least - event.low, draw->stride);
    const nd_int128 high = nd_floor_divide(event.high - draw->least, draw->stride);
    const nd_window steps = nd_window_meet((nd_window){low, high}, (nd_window){0, draw->span});
    if (steps.low > steps.high || steps.high - steps.low == draw->span) {
        nd_chance_set_certain(out, steps.low <= steps.high);
        return NDICE_OK;
    }
    /* Bounds could never tell this chance from the level of a median. */
    if ((steps.low == 0 || steps.high == draw->span) &&
        2 * (steps.high - steps.low) + 1 == draw->span && nd_die_is_symmetric(&draw->deck)) {
        nd_chance_set_certain(out, true);
        mpz_set_ui(out->total, 2);
        return NDICE_OK;
    }
    nd_coins coins = {0};
    const ndice_status status =
        count_or_enclose(out, push, &coins, draw, (int64_t)steps.low, (int64_t)steps.high);
    free(coins.variances);
    return status;
}

ndice_status nd_draw_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    nd_draw draw;
    ndice_status status = nd_draw_of(&draw, roll, push->evaluator);
    if (status == NDICE_OK)
        status = count_event(out, push, &draw, event);
    nd_die_release(&draw.deck);
    return status;
}

ndice_status nd_total_of_draw(mpz_t total, nd_push *push, const nd_vertex *roll)
{
    nd_draw draw;
    const ndice_status status = nd_draw_of(&draw, roll, push->evaluator);
    nd_die_release(&draw.deck);
    return status == NDICE_OK && total ? nd_draw_total(total, &draw, nd_push_progress(push))
                                       : status;
}

/* out = the sum of weights[k - 1] e_k, where e_k is the chance that k given cards are all drawn. */
static void mix_inclusions(mpq_t out, const int weights[ND_DRAW_CUMULANTS], uint64_t drawn,
                           uint64_t cards)
{
    mpq_t term;
    mpq_init(term);
    mpq_set_ui(out, 0, 1);
    for (uint64_t k = ND_MIN(drawn, ND_DRAW_CUMULANTS); k-- > 0;) {
        mpq_set_si(term, weights[k], 1);
        mpq_add(out, out, term);
        mpq_set_ui(term, drawn - k, cards - k);
        mpq_canonicalize(term);
        mpq_mul(out, out, term);
    }
    mpq_clear(term);
}

/* With p_r the sum over the cards of the r-th powers about their mean, the central moments are
 * p_2 (e_1 - e_2), p_3 (e_1 - 3 e_2 + 2 e_3), and
 * p_4 (e_1 - 7 e_2 + 12 e_3 - 6 e_4) + 3 p_2^2 (e_2 - 2 e_3 + e_4). */
static void draw_moments(nd_series *moments, uint64_t drawn, uint64_t cards)
{
    static const int weights[][ND_DRAW_CUMULANTS] = {
        {0, 3, -6, 3}, {0}, {1, -1}, {1, -3, 2}, {1, -7, 12, -6}};
    mpq_t factor;
    mpq_init(factor);
    mpq_set_ui(factor, cards, 1);
    for (size_t r = 2; r <= moments->order; r++)
        mpq_mul(moments->of[r], moments->of[r], factor);
    for (size_t r = moments->order; r >= 2; r--) {
        mix_inclusions(factor, weights[r], drawn, cards);
        mpq_mul(moments->of[r], moments->of[r], factor);
        if (r < ND_DRAW_CUMULANTS)
            continue;
        mix_inclusions(factor, weights[0], drawn, cards);
        mpq_mul(factor, factor, moments->of[2]);
        mpq_mul(factor, factor, moments->of[2]);
        mpq_add(moments->of[r], moments->of[r], factor);
    }
    mpq_clear(factor);
}

ndice_status nd_cumulants_of_draw(nd_series *cumulants, nd_push *push, const nd_vertex *roll)
{
    nd_draw draw;
    nd_series central = {0};
    int64_t drawn = 0;
    ndice_status status = nd_draw_of(&draw, roll, push->evaluator);
    nd_die_release(&draw.deck);
    if (status == NDICE_OK)
        status = nd_fixed_value(&drawn, roll->operands[1], push->evaluator);
    if (status == NDICE_OK)
        status = nd_series_init(&central, cumulants->order);
    if (status == NDICE_OK) {
        mpq_t mean;
        mpq_init(mean);
        mpq_set_si(mean, drawn, 1);
        mpq_mul(mean, mean, cumulants->of[1]);
        mpq_set_ui(cumulants->of[1], 0, 1);
        nd_moments_from_cumulants(&central, cumulants);
        draw_moments(&central, (uint64_t)drawn, draw.cards);
        nd_cumulants_from_moments(cumulants, &central);
        mpq_swap(cumulants->of[1], mean);
        mpq_clear(mean);
    }
    nd_series_clear(&central);
    return status;
}
