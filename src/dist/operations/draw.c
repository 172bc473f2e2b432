/* The sum of cards that are drawn from a deck without replacement. */
#include "dist/operations/draw.h"

#include <inttypes.h>

#include "dist/operation.h"
#include "poly/urn.h"

enum {
    DECK,
    DRAWN,
    MOST_CARD_BITS = 62
};

/* Every C(N, n) divides lcm(1..N), whose log2 is below 1.5 N. */
static const double LCM_BITS_PER_CARD = 1.5;

/* Into a die with no faces, for an ND_DIE. False if memory ran out. */
static bool copy_deck(nd_die *out, const nd_vertex *die, int64_t sides)
{
    const nd_die *faces = die->kind == ND_DIE ? die->die.faces : NULL;
    for (size_t i = 0; faces && i < faces->run_count; i++)
        if (!nd_die_add(out, faces->runs[i].first, faces->runs[i].last, faces->runs[i].weight))
            return false;
    const mp_limb_t one = 1;
    mpz_t view;
    return faces || nd_die_add(out, 1, sides, mpz_roinit_n(view, &one, 1));
}

/* A fair deck is not tabulated, since it may be huge. */
static ndice_status read_deck(nd_die *deck, const nd_vertex *die, nd_evaluator *evaluator)
{
    int64_t sides = die->kind == ND_DIE ? die->die.sides : 0;
    if (die->kind == ND_SIDES)
        ND_TRY(nd_fixed_value(&sides, die->operands[0], evaluator));
    if (die->kind == ND_DIE || sides > 0)
        return copy_deck(deck, die, sides) ? NDICE_OK : NDICE_ERROR_MEMORY;
    const ndice_dist *table = NULL;
    ND_TRY(nd_evaluate(&table, die, evaluator));
    const ndice_status status =
        table->is_open ? nd_reach_farther(evaluator) : nd_die_from_poly(deck, &table->rows);
    nd_give_back(table, evaluator);
    return status == NDICE_OK && !nd_die_settle(deck) ? NDICE_ERROR_MEMORY : status;
}

/* 0 if there are too many. */
static uint64_t count_cards(const nd_die *deck)
{
    mpz_t total;
    mpz_init(total);
    nd_die_total(total, deck);
    const uint64_t cards =
        mpz_cmp_ui(total, UINT64_C(1) << MOST_CARD_BITS) <= 0 ? mpz_get_ui(total) : 0;
    mpz_clear(total);
    return cards;
}

static ndice_status draw_from(nd_draw *draw, const nd_die *deck, const nd_vertex *vertex,
                              nd_evaluator *evaluator)
{
    int64_t drawn = 0;
    ND_TRY(nd_fixed_value(&drawn, vertex->operands[DRAWN], evaluator));
    const uint64_t cards = count_cards(deck);
    if (cards == 0)
        return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_LIMIT,
                          "a deck may have at most 2^62 cards");
    if (drawn < 0 || (uint64_t)drawn > cards)
        return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_INPUT,
                          "cannot draw %" PRId64 " cards from a deck of %" PRIu64, drawn, cards);
    if (!nd_draw_init(draw, deck, (uint64_t)drawn))
        return NDICE_ERROR_MEMORY;
    const nd_int128 span = draw->span * draw->stride;
    if (!nd_is_outcome(draw->least) || !nd_is_outcome(draw->least + span))
        return nd_refuse_outcomes(vertex, evaluator);
    return span > INT64_MAX ? ND_REFUSE_SPAN(evaluator->progress->ctx) : NDICE_OK;
}

ndice_status nd_draw_of(nd_draw *draw, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    *draw = (nd_draw){0};
    nd_die deck = {0};
    ndice_status status = read_deck(&deck, vertex->operands[DECK], evaluator);
    if (status == NDICE_OK)
        status = draw_from(draw, &deck, vertex, evaluator);
    nd_die_release(&deck);
    return status;
}

static nd_urn urn_of(const nd_draw *draw)
{
    return (nd_urn){.drawn = draw->drawn, .unmarked = draw->cards};
}

nd_cost nd_draw_total_cost(const nd_draw *draw)
{
    const nd_urn urn = urn_of(draw);
    return nd_urn_term_cost(&urn);
}

ndice_status nd_draw_total(mpz_t total, const nd_draw *draw, nd_progress *progress)
{
    const nd_urn urn = urn_of(draw);
    ND_TRY(nd_admit_integer(nd_urn_bits(&urn), progress->ctx));
    ND_TRY(nd_admit_step(progress, nd_urn_term_cost(&urn)));
    nd_urn_total(total, &urn);
    return nd_progress_add(progress, nd_urn_term_cost(&urn).nanoseconds);
}

/* Sharpens the bound of a deck that is written out, if the draw has no error. */
static void bound_exactly(nd_bound *bound, nd_cost *cost, const nd_vertex *die, nd_int128 drawn)
{
    nd_die deck = {0};
    nd_draw draw = {0};
    if (copy_deck(&deck, die, die->die.sides) && drawn >= 0 && drawn <= count_cards(&deck) &&
        count_cards(&deck) > 0 && nd_draw_init(&draw, &deck, (uint64_t)drawn)) {
        const nd_urn urn = urn_of(&draw);
        const nd_int128 greatest = draw.least + draw.span * draw.stride;
        bound->range = (nd_range){draw.least, greatest, draw.span > 0 ? draw.stride : 0, false};
        bound->is_tight = true;
        bound->rows = draw.deck.run_count == 0
                          ? 1
                          : nd_hands_rows(nd_hands_extent_of(&draw.deck, draw.drawn, draw.drawn));
        bound->bits = nd_urn_bits(&urn);
        *cost = nd_cost_plus(nd_draw_table_cost(&draw), nd_urn_term_cost(&urn));
    }
    nd_die_release(&draw.deck);
    nd_die_release(&deck);
}

/* A let mixes its branches over a common multiple of their totals. */
static double total_bits(nd_hands_extent hands, const nd_vertex *vertex,
                         const nd_estimator *estimator)
{
    double totals = 1;
    ND_FOR_EACH_NAME (slot, &vertex->free_names) {
        const nd_name_bound *name = nd_name_bound_of(slot, estimator);
        totals *= name && name->is_rolled ? name->values : 1;
    }
    return fmin(totals * nd_hands_bits(hands), LCM_BITS_PER_CARD * hands.cards);
}

static nd_bound draw_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const nd_vertex *die = vertex->operands[DECK];
    const bool is_fair = die->kind == ND_SIDES || (die->kind == ND_DIE && !die->die.faces);
    const nd_bound deck = die->kind == ND_DIE || is_fair ? nd_bound_term(die, estimator)
                                                         : nd_bound_table(die, estimator);
    const nd_bound drawn = nd_bound_table(vertex->operands[DRAWN], estimator);
    const double cards =
        is_fair ? (double)deck.range.high : ceil(exp2(fmin(deck.bits, MOST_CARD_BITS)));
    /* A number of cards that gives an error is left a wide range, so that it settles no event. */
    const bool is_wrong = drawn.range.high < 0 || (double)drawn.range.low > cards;
    const nd_range count = is_wrong ? nd_range_between(0, 1)
                                    : nd_range_between(ND_MAX(drawn.range.low, 0),
                                                       ND_MIN(drawn.range.high, (nd_int128)cards));
    const double most = fmin((double)count.high, floor(cards / 2));
    const nd_hands_extent hands = {cards, fmin(deck.rows, cards), most,
                                   most * nd_range_span(deck.range), true};
    nd_bound result = {.range = nd_range_copies(deck.range, count),
                       .is_partial = deck.is_partial || drawn.is_partial,
                       .is_unbounded = deck.is_unbounded,
                       .bits = total_bits(hands, vertex, estimator)};
    result.rows = count.low == count.high ? nd_hands_rows(hands) : nd_range_span(result.range) + 1;
    nd_cost cost =
        is_fair ? nd_gaussian_binomial_cost(most, cards, hands.span) : nd_hands_cost(hands);
    if (die->kind == ND_DIE && drawn.range.low == drawn.range.high)
        bound_exactly(&result, &cost, die, drawn.range.low);
    nd_bound_include(&result, &deck);
    nd_bound_include(&result, &drawn);
    return nd_bound_finish(result, cost, estimator);
}

static ndice_status evaluate_draw(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    nd_draw draw;
    ndice_status status = nd_draw_of(&draw, vertex, evaluator);
    if (status == NDICE_OK)
        status = nd_admit_work(nd_draw_table_cost(&draw), evaluator);
    if (status == NDICE_OK)
        status = nd_draw_total(out->total, &draw, evaluator->progress);
    if (status == NDICE_OK)
        status = draw.span == 0 ? nd_dist_set_constant(out, (int64_t)draw.least)
                                : nd_draw_table(&out->rows, &draw, evaluator->progress);
    nd_die_release(&draw.deck);
    return status;
}

const nd_operation nd_drawing = {.bound = draw_bound, .evaluate = evaluate_draw};
