/* Events of max, min and kept dice. Each is a tail, or the difference of two. */
#include <stdlib.h>

#include "base/memory.h"
#include "push/event.h"
#include "push/fair_keep.h"

/* The lesser tails are subtracted, as they lose the fewest digits. */
static ndice_status between_tails(nd_chance *out, nd_rule *tail, nd_push *push,
                                  const nd_vertex *roll, nd_window event)
{
    if (!nd_is_finite(event.low) || !nd_is_finite(event.high))
        return tail(out, push, roll, event);
    ND_TRY(tail(out, push, roll, (nd_window){event.low, ND_INFINITE}));
    const bool is_upper = out->precision == ND_UNROUNDED || nd_chance_estimate(out) < 0.5;
    if (!is_upper)
        ND_TRY(tail(out, push, roll, (nd_window){-ND_INFINITE, event.high}));
    nd_chance beyond;
    nd_chance_init(&beyond, out->precision);
    ndice_status status = tail(&beyond, push, roll, nd_window_beside(event, is_upper));
    if (status == NDICE_OK && !push->tally)
        status = nd_chance_subtract(out, &beyond, nd_push_progress(push));
    nd_chance_clear(&beyond);
    return status;
}

/* Both rolls lie in the tail, a b; or either does, a + (1 - a) b. */
static ndice_status extreme_tail(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                 nd_window tail)
{
    nd_progress *progress = nd_push_progress(push);
    const bool needs_both = nd_is_finite(tail.high) == (roll->kind == ND_GREATEST);
    nd_chance second;
    nd_chance_init(&second, out->precision);
    ndice_status status = nd_event_chance(out, push, roll->operands[0], tail);
    if (status == NDICE_OK)
        status = nd_event_chance(&second, push, roll->operands[1], tail);
    if (status == NDICE_OK && needs_both) {
        status = nd_chance_multiply(out, &second, progress);
    } else if (status == NDICE_OK) {
        nd_chance missed;
        nd_chance_init(&missed, out->precision);
        status = nd_chance_add(&missed, out, progress);
        nd_chance_complement(&missed);
        if (status == NDICE_OK)
            status = nd_chance_multiply(&second, &missed, progress);
        if (status == NDICE_OK)
            status = nd_chance_add(out, &second, progress);
        nd_chance_clear(&missed);
    }
    nd_chance_clear(&second);
    return status;
}

ndice_status nd_extreme_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    return between_tails(out, extreme_tail, push, roll, event);
}

/* The places of a closed pool's dice. */
static nd_fair_keep places_of(nd_push *push, const nd_vertex *pool)
{
    uint64_t dice = 0;
    for (size_t i = 1; i < pool->operand_count; i += 2)
        dice += (uint64_t)nd_hull_of(push, pool->operands[i]).low;
    uint64_t dropped[2];
    (void)nd_dropped(dropped, pool->keep.steps, dice);
    return (nd_fair_keep){0, dropped[0], dice - dropped[0] - dropped[1], dropped[1]};
}

/* The number of all the pool's dice that match, which is a sum of two-faced dice. */
static const nd_vertex *count_matches(nd_push *push, const nd_vertex *pool, nd_condition match)
{
    nd_graph *graph = &push->evaluator->graph;
    const size_t groups = pool->operand_count / 2;
    const nd_vertex **terms = (const nd_vertex **)nd_allocate(groups, sizeof(nd_vertex *));
    for (size_t g = 0; terms && g < groups; g++) {
        const nd_vertex *score = nd_graph_add_binary(
            graph, (nd_vertex){ND_COMPARISON, pool->offset, .relation = match.relation},
            pool->operands[2 * g], nd_graph_add_constant(graph, match.value, pool->offset));
        terms[g] = nd_graph_add_binary(graph, (nd_vertex){.kind = ND_COPIES, pool->offset}, score,
                                       pool->operands[2 * g + 1]);
    }
    const nd_vertex *sum = terms ? nd_add_sum(push, terms, groups, pool->offset) : NULL;
    free((void *)terms);
    return sum;
}

/* The dice that are dropped from the end that matches come first among the matches. */
static ndice_status kept_matches(nd_chance *out, nd_push *push, const nd_vertex *pool,
                                 nd_condition match, nd_window event)
{
    if (match.relation == ND_EQUAL || !nd_is_outcome(match.value))
        return NDICE_ERROR_NO_METHOD;
    const nd_fair_keep places = places_of(push, pool);
    const uint64_t dropped = match.relation == ND_AT_LEAST ? places.above : places.below;
    return nd_event_chance(
        out, push, count_matches(push, pool, match),
        (nd_window){event.low > 0 ? event.low + dropped : -ND_INFINITE,
                    event.high < places.kept ? event.high + dropped : ND_INFINITE});
}

static ndice_status one_kept_tail(nd_chance *out, nd_push *push, const nd_vertex *pool,
                                  nd_window tail)
{
    const nd_condition match = nd_is_finite(tail.low)
                                   ? (nd_condition){ND_AT_LEAST, (int64_t)tail.low}
                                   : (nd_condition){ND_AT_MOST, (int64_t)tail.high};
    return kept_matches(out, push, pool, match, (nd_window){1, 1});
}

static ndice_status fair_keep(nd_chance *out, nd_push *push, nd_fair_keep pool, const nd_run *faces,
                              nd_window event)
{
    nd_progress *progress = nd_push_progress(push);
    pool.top = nd_distance(faces->first, faces->last);
    nd_cost cost = nd_fair_keep_cost(&pool);
    cost.nanoseconds *= 2;
    if (push->tally)
        return nd_put_off(out, push, cost);
    ND_TRY(nd_admit_step(progress, cost));
    const nd_int128 lowest = (nd_int128)pool.kept * faces->first;
    out->is_exact = true;
    ND_TRY(nd_fair_keep_ways(out->ways, &pool, event.high - lowest, progress));
    ND_TRY(nd_fair_keep_ways(out->total, &pool, ND_MAX(event.low - lowest, 0) - 1, progress));
    mpz_sub(out->ways, out->ways, out->total);
    return nd_fair_keep_ways(out->total, &pool, ND_INFINITE, progress);
}

ndice_status nd_keep_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    const nd_fair_keep places = places_of(push, roll);
    if (roll->keep.counted)
        return kept_matches(out, push, roll, *roll->keep.counted, event);
    if (places.kept == 1)
        return between_tails(out, one_kept_tail, push, roll, event);
    const nd_vertex *die = roll->operands[0];
    bool is_alike = die->kind == ND_DIE || die->kind == ND_SIDES;
    for (size_t i = 2; i < roll->operand_count; i += 2)
        is_alike &= roll->operands[i] == die;
    if (!is_alike || places.kept == 0 ||
        (die->kind == ND_DIE && die->die.faces && die->die.faces->run_count > 1))
        return NDICE_ERROR_NO_METHOD;
    const nd_hull faces = nd_hull_of(push, die);
    return fair_keep(out, push, places,
                     &(nd_run){.first = (int64_t)faces.low, .last = (int64_t)faces.high}, event);
}
