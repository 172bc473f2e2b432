/* A loop as a Markov chain: its states in order of distance from the start, and the moves between
 * them. docs/algorithms.md has the methods. */
#ifndef ND_DIST_PLAY_CHAIN_H
#define ND_DIST_PLAY_CHAIN_H

#include "dist/admission.h"
#include "graph/loop.h"

#define ND_ENDED UINT32_MAX

typedef struct {
    uint32_t round; /* ND_ENDED if the test fails */
    uint32_t depth; /* the fewest steps that lead to it */
    size_t first_edge;
} nd_state;

/* {0} is empty, once `loop` is set and `start` is initialised. */
typedef struct nd_chain {
    const nd_vertex *loop;
    ndice_dist start; /* its rows are the first states */
    nd_tuples values; /* of each state's names */
    nd_state *states;
    size_t state_count; /* that have been tested */
    size_t state_capacity;
    size_t explored; /* the states before this one have their rounds and edges */

    /* States that agree on the loop's terms share a round, the table of its move. */
    nd_tuples terms;
    ndice_dist *rounds;
    size_t round_count;
    size_t round_capacity;
    uint32_t *targets; /* for each state, where each row of its round leads */
    size_t edge_count;
    size_t edge_capacity;

    /* Once all are explored. A component is a greatest set of states that all lead to each other.
     */
    uint32_t *component; /* of each state */
    uint32_t *order;     /* by component, and no edge leads to an earlier one */

    nd_play_facts facts;
    double spent_ns; /* on exploring */
    double round_bytes;
    double bytes;
} nd_chain;

static inline bool nd_has_ended(const nd_chain *chain, size_t state)
{
    return chain->states[state].round == ND_ENDED;
}

/* The edges out of an explored state. */
typedef struct {
    size_t count;
    const uint32_t *targets;
    mpz_t *weights;
    mpz_srcptr total;
} nd_edges;

static inline nd_edges nd_edges_of(const nd_chain *chain, size_t state)
{
    if (nd_has_ended(chain, state))
        return (nd_edges){0};
    const ndice_dist *round = &chain->rounds[chain->states[state].round];
    return (nd_edges){round->rows.length, chain->targets + chain->states[state].first_edge,
                      round->rows.counts, round->total};
}

/* Where the component that begins at this place in `order` ends. */
static inline size_t nd_component_end(const nd_chain *chain, size_t first)
{
    size_t end = first + 1;
    while (end < chain->state_count &&
           chain->component[chain->order[end]] == chain->component[chain->order[first]])
        end++;
    return end;
}

/* Raises a share of the evaluator's bytes to at least `needed`, if that is admitted. */
ndice_status nd_reserve_bytes(double *share, double needed, nd_evaluator *evaluator);

/* ---- explore.c ---- */

/* Exploring stops at the first of these. */
typedef struct {
    double depth;
    double states;
    double bytes;
    double nanoseconds;
} nd_horizon;

#define ND_NO_HORIZON ((nd_horizon){INFINITY, INFINITY, INFINITY, INFINITY})

/* Under the present bindings. After a failure the chain stands, and may be explored further. */
ndice_status nd_explore(nd_chain *chain, nd_horizon horizon, nd_evaluator *evaluator);

static inline bool nd_is_explored(const nd_chain *chain)
{
    return chain->state_count > 0 && chain->explored == chain->values.count;
}

/* The outcome that stands for a state in an ND_LAST_STATE. */
ndice_status nd_state_outcome(int64_t *outcome, const nd_chain *chain, size_t state,
                              nd_evaluator *evaluator);

/* As nd_evaluate, but it follows explosions farther for as long as that is asked for. If `what` is
 * set, as nd_evaluate_closed. */
ndice_status nd_evaluate_far_enough(const ndice_dist **table, const nd_vertex *vertex,
                                    const char *what, nd_evaluator *evaluator);

void nd_chain_free(nd_chain *chain);

/* ---- components.c ---- */

/* Of an explored chain. NDICE_ERROR_INPUT, naming a state, if play may never end. Time O(edges). */
ndice_status nd_find_components(nd_chain *chain, nd_evaluator *evaluator);

/* ---- drift.c ---- */

/* Whether the states that were last found show that there are more than so many, at most 2^32. */
ndice_status nd_find_drift(bool *drifts, const nd_chain *chain, double states,
                           nd_evaluator *evaluator);

/* ---- facts.c ---- */

/* Sets `facts`, for a chain that has its components or is left boundless. */
ndice_status nd_find_play_facts(nd_chain *chain, nd_evaluator *evaluator);

/* ---- survey.c ---- */

/* The chain of a loop under the present bindings, with its facts. Only that of an ND_STEPS may be
 * boundless. It is on loan, even after a failure, unless it is NULL. */
ndice_status nd_borrow_chain(nd_chain **chain, const nd_vertex *loop, nd_evaluator *evaluator);
void nd_return_chain(nd_chain *chain, nd_evaluator *evaluator);

/* Surveys the loops below the root, and marks in the graph which are endless. A loop's own errors
 * are left for when it is reached. A glance fails only for lack of memory. */
ndice_status nd_survey_loops(nd_patience patience, nd_evaluator *evaluator);

/* Whether a question that costs so much on a boundless loop should look for an end to its states
 * first. The cost supposes that they go on growing as the first ones do. */
bool nd_merits_thorough_survey(nd_cost cost, const nd_evaluator *evaluator);

/* NDICE_ERROR_NO_METHOD, for a question that needs all the states of a boundless loop. */
ndice_status nd_refuse_boundless(nd_evaluator *evaluator);

/* ---- flow.c ---- */

/* The table of an ND_LAST_STATE, not in lowest terms. */
ndice_status nd_last_states(ndice_dist *out, const nd_chain *chain, nd_evaluator *evaluator);

/* For the number of steps T, means[r] = E C(T + r - 1, r), for r from 1 to `order`. */
ndice_status nd_step_means(mpq_t *means, size_t order, const nd_chain *chain,
                           nd_evaluator *evaluator);

/* The logarithm of an upper bound on the mean number of steps from any state. */
ndice_status nd_log2_mean_steps(double *bits, const nd_chain *chain, nd_evaluator *evaluator);

/* ---- lengths.c ---- */

/* The table of an ND_STEPS, exact below `unknown_from`, not in lowest terms. The states of less
 * depth than that must be tested. */
ndice_status nd_play_lengths(ndice_dist *out, const nd_chain *chain, int64_t unknown_from,
                             nd_evaluator *evaluator);

/* Of the rows within `reach` of the least, for an endless one. */
nd_cost nd_lengths_cost(double *bits, const nd_play_facts *facts, double reach);

/* Of the rows up to so many steps, for a chain whose states are all explored. */
nd_cost nd_first_lengths_cost(const nd_chain *chain, double steps);

/* ---- squaring.c ---- */

enum {
    ND_MOST_SQUARED_STATES = 512
};

/* ND_IMPOSSIBLE if the chain has more. */
nd_cost nd_squaring_cost(const nd_chain *chain, uint64_t steps);

/* Otherwise, the chance of more than so many steps. The total divides that for any more. */
ndice_status nd_lasts_beyond(mpz_t ways, mpz_t total, const nd_chain *chain, uint64_t steps,
                             nd_evaluator *evaluator);

#endif
