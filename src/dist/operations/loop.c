/* Repeated play: the last state, the number of steps, and one name of a state. dist/play does the
 * work, and their bounds are what its survey found. */
#include "dist/operation.h"
#include "dist/play/chain.h"

static nd_bound loop_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const nd_play_facts facts = nd_play_facts_of(vertex, &estimator->evaluator->loops);
    nd_bound bound = {.range = facts.range, .rows = fmax(facts.rows, 1), .bits = facts.bits};
    if (!facts.is_endless) {
        bound.is_tight =
            facts.is_seen && !facts.is_unknown && nd_names_are_empty(&vertex->free_names);
        return nd_bound_finish(bound, facts.cost, estimator);
    }
    if (estimator->cut_bits > 0) {
        const bool is_known = facts.last_step > 0 && estimator->cut_bits <= ND_LAST_STEP_BITS;
        bound.range = is_known ? nd_range_between(facts.range.low, (nd_int128)facts.last_step)
                               : (nd_range){.overflowed = true};
        bound.rows = INFINITY;
        return nd_bound_finish(bound, (nd_cost){0, 0}, estimator);
    }
    const double reach = estimator->reach > 0 ? (double)estimator->reach : facts.usual_steps;
    bound.tail = (nd_tail){facts.steps_per_bit, 1};
    bound.is_partial = bound.is_unbounded = true;
    bound.range = nd_range_between(facts.range.low, facts.range.high + (nd_int128)reach);
    bound.rows = nd_range_span(bound.range) + 1;
    const nd_cost cost = nd_lengths_cost(&bound.bits, &facts, reach);
    return nd_bound_finish(bound, cost, estimator);
}

static ndice_status count_steps(ndice_dist *out, nd_chain *chain, nd_evaluator *evaluator)
{
    const nd_play_facts *facts = &chain->facts;
    int64_t unknown_from = INT64_MAX;
    nd_cost cost = facts->cost;
    if (facts->is_endless) {
        double bits = 0;
        unknown_from = (int64_t)facts->range.low + nd_reach(evaluator);
        cost = nd_lengths_cost(&bits, facts, (double)nd_reach(evaluator));
        evaluator->reached = ND_MIN(evaluator->reached, nd_reach(evaluator));
        evaluator->reach_per_bit =
            fmax(evaluator->reach_per_bit,
                 nd_play_facts_of(chain->loop, &evaluator->loops).steps_per_bit);
    }
    /* Memory is admitted as the counts grow. */
    ND_TRY(nd_admit_work((nd_cost){cost.nanoseconds, 0}, evaluator));
    if (facts->is_boundless)
        ND_TRY(nd_explore(chain,
                          (nd_horizon){(double)unknown_from - 1, INFINITY, INFINITY, INFINITY},
                          evaluator));
    ND_TRY(nd_play_lengths(out, chain, unknown_from, evaluator));
    return nd_dist_normalise(out, evaluator->progress);
}

static ndice_status evaluate_loop(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    nd_chain *chain = NULL;
    ndice_status status = nd_borrow_chain(&chain, vertex, evaluator);
    if (status == NDICE_OK)
        status = vertex->kind == ND_STEPS ? count_steps(out, chain, evaluator)
                                          : nd_last_states(out, chain, evaluator);
    nd_return_chain(chain, evaluator);
    return status;
}

const nd_operation nd_loop = {.bound = loop_bound, .evaluate = evaluate_loop};

static nd_bound part_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    return (nd_bound){.range = nd_part_range(vertex, &estimator->evaluator->loops), .rows = 1};
}

/* A rewriting may try an id that no last state has. */
static ndice_status part_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const nd_tuples *tuples = &evaluator->tuples;
    int64_t id = 0;
    ND_TRY(nd_fixed_value(&id, vertex->operands[0], evaluator));
    const bool is_state =
        id >= 0 && (size_t)id < tuples->count && nd_tuple_width(tuples, id) == vertex->loop.width;
    *value = is_state ? nd_tuple_values(tuples, id)[vertex->loop.slot] : 0;
    return NDICE_OK;
}

const nd_operation nd_part = {.bound = part_bound, .value = part_value};
