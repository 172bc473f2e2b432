/* Finds a loop's states, breadth first. Each costs its test, its terms and a look-up for each edge,
 * and each distinct round is worked out once. */
#include <stdlib.h>

#include "base/memory.h"
#include "dist/operation.h"
#include "dist/play/chain.h"

static const double STATE_NS = 150;
static const double EDGE_NS = 40;

ndice_status nd_reserve_bytes(double *share, double needed, nd_evaluator *evaluator)
{
    if (needed <= *share)
        return NDICE_OK;
    const double more = ceil(1.125 * needed) - *share;
    ND_TRY(nd_admit_work((nd_cost){0, more}, evaluator));
    *share += more;
    evaluator->bytes += more;
    return NDICE_OK;
}

ndice_status nd_evaluate_far_enough(const ndice_dist **table, const nd_vertex *vertex,
                                    const char *what, nd_evaluator *evaluator)
{
    const int64_t reach = evaluator->reach;
    const int64_t reached = evaluator->reached;
    ndice_status status = NDICE_OK;
    do {
        evaluator->needs_reach = false;
        status = what ? nd_evaluate_closed(table, vertex, what, evaluator)
                      : nd_evaluate(table, vertex, evaluator);
        evaluator->reach = 2 * nd_reach(evaluator);
    } while (status != NDICE_OK && evaluator->needs_reach && nd_is_outcome(4 * evaluator->reach));
    evaluator->needs_reach = false;
    evaluator->reach = reach;
    evaluator->reached = reached;
    return status;
}

/* In lowest terms, into a new distribution. */
static ndice_status copy_table(ndice_dist *out, nd_chain *chain, size_t operand,
                               nd_evaluator *evaluator)
{
    const ndice_dist *table = NULL;
    ND_TRY(nd_evaluate_far_enough(&table, chain->loop->operands[operand],
                                  operand == ND_LOOP_START
                                      ? "a loop that starts from an endless roll"
                                      : "an endless roll in a loop's step",
                                  evaluator));
    const double bytes = nd_dist_copy_bytes(table) + 3 * (double)sizeof *out;
    ndice_status status = nd_admit_work((nd_cost){0, bytes}, evaluator);
    if (status == NDICE_OK)
        status = nd_dist_copy(out, table, 0, (nd_multiplier){.magnitude = 1});
    nd_give_back(table, evaluator);
    ND_TRY(status);
    chain->round_bytes += bytes;
    return nd_dist_normalise(out, evaluator->progress);
}

/* With room for so many more edges, each to a new state. Arrays are counted as they double. */
static ndice_status make_room(nd_chain *chain, size_t edges, nd_evaluator *evaluator)
{
    const nd_vertex *loop = chain->loop;
    const double states = (double)(chain->values.count + edges);
    if (states >= ND_ENDED)
        return ND_FAIL_IN(evaluator, loop->offset, NDICE_ERROR_LIMIT,
                          "a loop may have at most 2^32 states");
    const double bytes = nd_tuples_bytes(states, loop->loop.width) +
                         nd_tuples_bytes((double)chain->terms.count + 1,
                                         loop->operand_count + 1 - nd_loop_first_term(loop)) +
                         3 * states * sizeof(nd_state) +
                         3 * (double)(chain->edge_count + edges) * sizeof(uint32_t) +
                         chain->round_bytes;
    ND_TRY(nd_reserve_bytes(&chain->bytes, bytes, evaluator));
    nd_state *all = nd_grow(chain->states, &chain->state_capacity, (size_t)states, sizeof *all);
    chain->states = all ? all : chain->states;
    uint32_t *targets =
        nd_grow(chain->targets, &chain->edge_capacity, chain->edge_count + edges, sizeof *targets);
    chain->targets = targets ? targets : chain->targets;
    return all && targets ? NDICE_OK : NDICE_ERROR_MEMORY;
}

/* Numbers the states that the rows of a table add to the bases. Their edges are not yet counted. */
static ndice_status find_targets(nd_chain *chain, const nd_poly *moves, const int64_t *bases,
                                 uint32_t depth, nd_evaluator *evaluator)
{
    const size_t width = chain->loop->loop.width;
    ND_TRY(make_room(chain, moves->length, evaluator));
    for (size_t row = 0; row < moves->length; row++) {
        const int64_t *move = width == 1
                                  ? &moves->outcomes[row]
                                  : nd_tuple_values(&evaluator->tuples, moves->outcomes[row]);
        int64_t values[ND_SLOTS];
        for (size_t i = 0; i < width; i++) {
            if (!nd_is_outcome((nd_int128)bases[i] + move[i]))
                return nd_refuse_outcomes(chain->loop->operands[ND_LOOP_MOVE], evaluator);
            values[i] = bases[i] + move[i];
        }
        const size_t known = chain->values.count;
        int64_t target = 0;
        ND_TRY(nd_tuples_intern(&target, &chain->values, values, width));
        if (chain->values.count > known)
            chain->states[known] = (nd_state){.depth = depth};
        chain->targets[chain->edge_count + row] = (uint32_t)target;
        ND_TRY(nd_progress_add(evaluator->progress, EDGE_NS));
    }
    return NDICE_OK;
}

static void enter(const nd_chain *chain, size_t state, nd_evaluator *evaluator)
{
    const int64_t *values = nd_tuple_values(&chain->values, (int64_t)state);
    for (size_t i = 0; i < chain->loop->loop.width; i++)
        evaluator->bindings.values[chain->loop->loop.slot + i] = values[i];
}

static ndice_status test_new_states(nd_chain *chain, nd_evaluator *evaluator)
{
    for (; chain->state_count < chain->values.count; chain->state_count++) {
        int64_t holds = 0;
        enter(chain, chain->state_count, evaluator);
        ND_TRY(nd_count_work(STATE_NS, evaluator));
        ND_TRY(nd_fixed_value(&holds, chain->loop->operands[ND_LOOP_TEST], evaluator));
        chain->states[chain->state_count].round = holds != 0 ? 0 : ND_ENDED;
    }
    return NDICE_OK;
}

static ndice_status add_round(nd_chain *chain, nd_evaluator *evaluator)
{
    ndice_dist *rounds =
        nd_grow(chain->rounds, &chain->round_capacity, chain->round_count + 1, sizeof *rounds);
    if (!rounds)
        return NDICE_ERROR_MEMORY;
    chain->rounds = rounds;
    ndice_dist *round = &rounds[chain->round_count];
    nd_dist_init(round);
    const ndice_status status = copy_table(round, chain, ND_LOOP_MOVE, evaluator);
    if (status == NDICE_OK)
        chain->round_count++;
    else
        nd_dist_clear(round);
    return status;
}

/* `numbers` has room for the values of all the operands, and one more. */
static ndice_status add_edges(nd_chain *chain, size_t state, int64_t *numbers,
                              nd_evaluator *evaluator)
{
    const nd_vertex *loop = chain->loop;
    enter(chain, state, evaluator);
    const size_t first = nd_loop_first_term(loop);
    for (size_t i = ND_LOOP_BASES; i < first; i++)
        ND_TRY(nd_fixed_value(&numbers[i], loop->operands[i], evaluator));
    /* A term may fail where the round does not reach it. Such a state shares its round with none.
     */
    numbers[loop->operand_count] = -1;
    for (size_t i = first; i < loop->operand_count; i++) {
        const ndice_status status = nd_fixed_value(&numbers[i], loop->operands[i], evaluator);
        if (status == NDICE_ERROR_INPUT || status == NDICE_ERROR_LIMIT) {
            numbers[i] = 0;
            numbers[loop->operand_count] = (int64_t)state;
        } else {
            ND_TRY(status);
        }
    }
    int64_t round = 0;
    ND_TRY(
        nd_tuples_intern(&round, &chain->terms, numbers + first, loop->operand_count + 1 - first));
    while ((size_t)round >= chain->round_count)
        ND_TRY(add_round(chain, evaluator));
    const nd_poly *moves = &chain->rounds[round].rows;
    ND_TRY(find_targets(chain, moves, numbers + ND_LOOP_BASES, chain->states[state].depth + 1,
                        evaluator));
    chain->states[state].round = (uint32_t)round;
    chain->states[state].first_edge = chain->edge_count;
    chain->edge_count += moves->length;
    return NDICE_OK;
}

static ndice_status explore_states(nd_chain *chain, nd_horizon horizon, int64_t *numbers,
                                   nd_evaluator *evaluator)
{
    const double stop_at =
        nd_work_done(evaluator->progress) + horizon.nanoseconds - chain->spent_ns;
    if (chain->state_count == 0)
        ND_TRY(find_targets(chain, &chain->start.rows, numbers, 0, evaluator));
    for (;; chain->explored++) {
        ND_TRY(test_new_states(chain, evaluator));
        if (chain->explored == chain->state_count)
            return NDICE_OK;
        if (nd_has_ended(chain, chain->explored))
            continue;
        if (chain->states[chain->explored].depth >= horizon.depth ||
            (double)chain->state_count > horizon.states || chain->bytes > horizon.bytes ||
            nd_work_done(evaluator->progress) > stop_at)
            return NDICE_OK;
        ND_TRY(add_edges(chain, chain->explored, numbers, evaluator));
    }
}

static ndice_status find_start(nd_chain *chain, nd_evaluator *evaluator)
{
    ndice_dist start;
    nd_dist_init(&start);
    const ndice_status status = copy_table(&start, chain, ND_LOOP_START, evaluator);
    if (status == NDICE_OK)
        nd_dist_swap(&chain->start, &start);
    nd_dist_clear(&start);
    return status;
}

ndice_status nd_explore(nd_chain *chain, nd_horizon horizon, nd_evaluator *evaluator)
{
    const nd_vertex *loop = chain->loop;
    const size_t width = loop->loop.width;
    if (chain->start.rows.length == 0)
        ND_TRY(find_start(chain, evaluator));
    int64_t *numbers = nd_allocate(loop->operand_count + 1, sizeof *numbers);
    nd_binding *former = nd_allocate(width, sizeof *former);
    ndice_status status = NDICE_ERROR_MEMORY;
    if (numbers && former) {
        for (size_t i = 0; i < width; i++)
            former[i] = nd_bind(evaluator, (nd_binding){loop->loop.slot + i, 0, false, true});
        const double before = nd_work_done(evaluator->progress);
        status = explore_states(chain, horizon, numbers, evaluator);
        chain->spent_ns += nd_work_done(evaluator->progress) - before;
        for (size_t i = 0; i < width; i++)
            (void)nd_bind(evaluator, former[i]);
    }
    free(numbers);
    free(former);
    return status;
}

ndice_status nd_state_outcome(int64_t *outcome, const nd_chain *chain, size_t state,
                              nd_evaluator *evaluator)
{
    const int64_t *values = nd_tuple_values(&chain->values, (int64_t)state);
    const size_t width = chain->loop->loop.width;
    *outcome = values[0];
    return width == 1 ? NDICE_OK : nd_tuple_id(outcome, values, width, evaluator);
}

void nd_chain_free(nd_chain *chain)
{
    if (!chain)
        return;
    nd_dist_clear(&chain->start);
    nd_tuples_release(&chain->values);
    nd_tuples_release(&chain->terms);
    for (size_t i = 0; i < chain->round_count; i++)
        nd_dist_clear(&chain->rounds[i]);
    free(chain->rounds);
    free(chain->states);
    free(chain->targets);
    free(chain->component);
    free(chain->order);
    free(chain);
}
