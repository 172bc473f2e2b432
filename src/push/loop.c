/* Reads hulls and moments from a loop's chain. */
#include "push/loop.h"

enum {
    MOST_CLOSED_VALUES = 1024
};

ndice_status nd_check_loop(nd_push *push, const nd_vertex *loop)
{
    nd_chain *chain = NULL;
    const ndice_status status = nd_borrow_chain(&chain, loop, push->evaluator);
    nd_return_chain(chain, push->evaluator);
    return status;
}

static nd_hull hull_of_range(nd_range range)
{
    nd_hull hull = nd_hull_between(range.low, range.high);
    hull.stride = (uint64_t)range.stride;
    hull.anchor = (int64_t)range.low;
    return hull;
}

nd_hull nd_loop_hull(nd_push *push, const nd_vertex *loop)
{
    const ndice_status status =
        nd_is_closed(loop) ? nd_check_loop(push, loop) : NDICE_ERROR_NO_VALUE;
    push->lacked_memory |= status == NDICE_ERROR_MEMORY;
    const nd_play_facts facts = nd_play_facts_of(loop, &push->evaluator->loops);
    nd_hull hull = facts.is_endless ? nd_hull_between(facts.range.low, ND_INFINITE)
                                    : hull_of_range(facts.range);
    hull.may_fail = status != NDICE_OK;
    hull.meets_low = !hull.may_fail && facts.rows > 0;
    hull.meets_high = !hull.may_fail && !facts.is_boundless;
    return hull;
}

nd_hull nd_part_hull(nd_push *push, const nd_vertex *part, nd_hull state)
{
    const nd_tuples *tuples = &push->evaluator->tuples;
    const int64_t id = nd_hull_is_point(state) ? (int64_t)state.low : -1;
    if (id >= 0 && (size_t)id < tuples->count && nd_tuple_width(tuples, id) == part->loop.width)
        return nd_hull_at(nd_tuple_values(tuples, id)[part->loop.slot]);
    return hull_of_range(nd_part_range(part, &push->evaluator->loops));
}

/* The table of a finite loop has every row, but an event needs only those up to its last end. */
static ndice_status by_first_rows(nd_chance *out, nd_push *push, const nd_chain *chain,
                                  nd_window event, int64_t steps)
{
    ndice_dist first;
    nd_dist_init(&first);
    const ndice_status status = nd_play_lengths(&first, chain, steps + 1, push->evaluator);
    if (status == NDICE_OK) {
        nd_chance_set_certain(out, false);
        mpz_set(out->total, first.total);
        nd_poly_count_between(out->ways, &first.rows, (int64_t)ND_MAX(event.low, 0),
                              (int64_t)ND_MIN(event.high, INT64_MAX));
    }
    nd_dist_clear(&first);
    return status;
}

/* P(T > low - 1) - P(T > high). The hull has left an end infinite if it cuts nothing off. */
ndice_status nd_steps_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    nd_chain *chain = NULL;
    ND_TRY(nd_borrow_chain(&chain, roll, push->evaluator));
    const bool has_high = nd_is_finite(event.high);
    nd_cost cost = nd_squaring_cost(chain, (uint64_t)(has_high ? event.high : event.low));
    if (!chain->facts.is_endless) {
        const int64_t steps = (int64_t)(has_high ? event.high : event.low - 1);
        const nd_cost playing = nd_first_lengths_cost(chain, (double)steps);
        if (!nd_is_possible(cost) || playing.nanoseconds < cost.nanoseconds)
            return push->tally ? nd_put_off(out, push, playing)
                               : by_first_rows(out, push, chain, event, steps);
    }
    if (!nd_is_possible(cost))
        return NDICE_ERROR_NO_METHOD;
    cost.nanoseconds *= has_high + nd_is_finite(event.low);
    if (push->tally)
        return nd_put_off(out, push, cost);
    nd_chance_set_certain(out, true);
    if (nd_is_finite(event.low))
        ND_TRY(nd_lasts_beyond(out->ways, out->total, chain, (uint64_t)event.low - 1,
                               push->evaluator));
    if (!has_high)
        return NDICE_OK;
    mpz_t ways;
    mpz_t total;
    mpz_inits(ways, total, NULL);
    const ndice_status status =
        nd_lasts_beyond(ways, total, chain, (uint64_t)event.high, push->evaluator);
    if (status == NDICE_OK) {
        mpz_divexact(out->total, total, out->total);
        mpz_mul(out->ways, out->ways, out->total);
        mpz_sub(out->ways, out->ways, ways);
        mpz_swap(out->total, total);
    }
    mpz_clears(ways, total, NULL);
    return status;
}

static bool reaches_steps(const nd_vertex *roll, size_t slot)
{
    if (!roll->has_endless || !nd_names_have(&roll->free_names, slot))
        return false;
    bool reaches = roll->kind == ND_STEPS;
    for (size_t i = 0; !reaches && i < roll->operand_count; i++)
        reaches = reaches_steps(roll->operands[i], slot);
    return reaches;
}

/* The let's body for each of some values, chosen by halves. */
static const nd_vertex *choose_body(nd_push *push, const nd_vertex *let, const int64_t *values,
                                    size_t count)
{
    if (count == 1)
        return nd_substitute(push, let->operands[1], let->slot, values[0]);
    nd_graph *graph = &push->evaluator->graph;
    const size_t half = count / 2;
    const nd_vertex *name =
        nd_graph_add(graph, &(nd_vertex){ND_NAME, let->offset, .slot = let->slot});
    const nd_vertex *parts[3];
    parts[0] =
        nd_graph_add_binary(graph, (nd_vertex){ND_COMPARISON, let->offset, .relation = ND_LESS},
                            name, nd_graph_add_constant(graph, values[half], let->offset));
    parts[1] = choose_body(push, let, values, half);
    parts[2] = choose_body(push, let, values + half, count - half);
    return nd_graph_add(graph, &(nd_vertex){ND_IF, let->offset, 3, parts, .constant = 0});
}

const nd_vertex *nd_close_steps(nd_push *push, const nd_vertex *roll)
{
    if (roll->kind != ND_LET || !push->evaluator->graph.has_loops || !nd_is_closed(roll) ||
        !reaches_steps(roll->operands[1], roll->slot))
        return roll;
    const ndice_dist *table = nd_quick_table(push, roll->operands[0]);
    if (!table || table->rows.length > MOST_CLOSED_VALUES)
        return roll;
    return nd_graph_add_binary(&push->evaluator->graph, *roll, roll->operands[0],
                               choose_body(push, roll, table->rows.outcomes, table->rows.length));
}

/* The chain of a loop with no free names, which is kept, once so many passes over it are admitted.
 */
static ndice_status whole_chain(const nd_chain **whole, nd_push *push, const nd_vertex *steps,
                                double passes)
{
    nd_chain *chain = NULL;
    if (!nd_is_closed(steps))
        return NDICE_ERROR_NO_METHOD;
    ND_TRY(nd_borrow_chain(&chain, steps, push->evaluator));
    if (chain->facts.is_boundless)
        return nd_refuse_boundless(push->evaluator);
    *whole = chain;
    /* Each pass is longer than the last by the length of the first. */
    const double nanoseconds = passes * (passes + 1) / 2 * chain->facts.cost.nanoseconds;
    nd_progress_expect(nd_push_progress(push), nanoseconds);
    return nd_admit_step(nd_push_progress(push), (nd_cost){nanoseconds, 0});
}

/* With T_m for T (T + 1) ... (T + m - 1), the chain gives E T_m / m!. Since T T_m = T_(m+1) - m
 * T_m, each pass takes every E T^r T_m to the next r. */
ndice_status nd_steps_moments(nd_series *out, nd_series *spare, nd_push *push,
                              const nd_vertex *steps)
{
    const size_t order = out->order;
    const nd_chain *chain = NULL;
    mpq_t *mixed = spare->of;
    ND_TRY(whole_chain(&chain, push, steps, (double)order));
    ND_TRY(nd_step_means(mixed, order, chain, push->evaluator));
    mpq_t factor;
    mpq_init(factor);
    mpq_set_ui(mixed[0], 1, 1);
    for (size_t m = 2; m <= order; m++) {
        mpz_fac_ui(mpq_numref(factor), m);
        mpq_mul(mixed[m], mixed[m], factor);
    }
    for (size_t r = 0; r <= order; r++) {
        mpq_set(out->of[r], mixed[0]);
        for (size_t m = 0; m < order - r; m++) {
            mpq_set_ui(factor, m, 1);
            mpq_mul(mixed[m], mixed[m], factor);
            mpq_sub(mixed[m], mixed[m + 1], mixed[m]);
        }
    }
    mpq_clear(factor);
    return NDICE_OK;
}

/* If no state's mean is above M, then E T^p <= p! M^p for a whole p. Rounding p up costs a bit. */
ndice_status nd_steps_norm_bits(double *bits, nd_push *push, const nd_vertex *steps)
{
    const nd_chain *chain = NULL;
    ND_TRY(whole_chain(&chain, push, steps, 1));
    ND_TRY(nd_log2_mean_steps(bits, chain, push->evaluator));
    *bits = fmax(*bits, 0) + 1;
    return NDICE_OK;
}

void nd_push_forget_loops(nd_push *push)
{
    push->uncut = NULL;
    for (size_t i = 0; i < push->fact_count; i++) {
        nd_facts *facts = push->facts[i];
        if (!facts)
            continue;
        facts->has_hull = facts->is_checked = facts->has_no_table = false;
        facts->rows = 0;
        facts->shrunk = NULL;
    }
}
