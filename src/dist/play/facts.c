/* What the states of a chain tell of its table, with no arithmetic on long numbers. */
#include <stdlib.h>

#include "base/memory.h"
#include "dist/play/balance.h"
#include "poly/tuning.h"

enum {
    MOST_STEP_BITS = 1024,
    TAIL_BITS = 32,
    /* A trial in doubles ends after so many steps or edges. Its rate is trusted from a quarter of
     * those steps on. */
    TRIAL_STEPS = 1 << 17,
    TRIAL_EDGES = 1 << 26
};

static const double TRIAL_EDGE_NS = 1.5;

/* Less than this would soon be subnormal, which is slow. */
static const double NEGLIGIBLE = 1e-200;

static void include_outcome(nd_play_facts *facts, int64_t outcome)
{
    const nd_range point = nd_range_between(outcome, outcome);
    facts->range = facts->rows++ == 0 ? point : nd_range_either(facts->range, point);
}

static double step_bits(const nd_chain *chain)
{
    mpz_t common;
    mpz_init_set_ui(common, 1);
    double longest = 0;
    for (size_t i = 0; i < chain->round_count; i++) {
        longest = fmax(longest, nd_log2(chain->rounds[i].total));
        if (nd_bit_length(common) < MOST_STEP_BITS || chain->round_count <= ND_MOST_SQUARED_STATES)
            mpz_lcm(common, common, chain->rounds[i].total);
    }
    const double bits = fmax(longest, nd_log2(common));
    mpz_clear(common);
    return bits;
}

/* Over all the paths that lead to a state, counting a component with cycles as one step. */
typedef struct {
    double steps;
    double bits;
} longest_path;

/* Of a state alone: the bits of the weight that leaves it. */
static double leaving_bits(nd_play_facts *facts, const nd_chain *chain, uint32_t state)
{
    const nd_edges edges = nd_edges_of(chain, state);
    for (size_t k = 0; k < edges.count; k++)
        facts->is_endless |= edges.targets[k] == state;
    return edges.count > 0 ? nd_log2(edges.total) : 0;
}

/* The totals of cycles seldom share a factor, so theirs add up even on different paths. */
static ndice_status follow_paths(nd_play_facts *facts, longest_path *longest, double *edge_steps,
                                 longest_path *paths, const nd_chain *chain, nd_progress *progress)
{
    for (size_t first = 0, end = 0; first < chain->state_count; first = end) {
        end = nd_component_end(chain, first);
        longest_path path = {0, 0};
        for (size_t i = first; i < end; i++)
            path = (longest_path){fmax(path.steps, paths[chain->order[i]].steps),
                                  fmax(path.bits, paths[chain->order[i]].bits)};
        *longest = (longest_path){fmax(longest->steps, path.steps), fmax(longest->bits, path.bits)};
        if (end - first > 1) {
            nd_cost cost;
            double bits = 0;
            ND_TRY(nd_balance_cost(&cost, &bits, chain, first, end - first));
            facts->is_endless = true;
            facts->bits += bits;
            facts->cost = (nd_cost){facts->cost.nanoseconds + cost.nanoseconds,
                                    fmax(facts->cost.bytes, cost.bytes)};
        } else {
            path.bits += leaving_bits(facts, chain, chain->order[first]);
        }
        for (size_t i = first; i < end; i++) {
            const nd_edges edges = nd_edges_of(chain, chain->order[i]);
            *edge_steps +=
                (double)(edges.count + 2) * (path.steps + 1 - chain->states[chain->order[i]].depth);
            for (size_t k = 0; k < edges.count; k++) {
                longest_path *next = &paths[edges.targets[k]];
                *next =
                    (longest_path){fmax(next->steps, path.steps + 1), fmax(next->bits, path.bits)};
            }
            ND_TRY(nd_progress_add(progress, ND_CALL_NS * (double)(edges.count + 2)));
        }
    }
    return NDICE_OK;
}

static double chance_of(const mpz_t ways, const mpz_t total)
{
    return exp2(nd_log2(ways) - nd_log2(total));
}

/* The chances to be in each state, before and after a step, and that of each edge. */
typedef struct {
    double *now;
    double *next;
    double *edges;
} trial;

/* Returns the chance that is still in play, and adds up that which has ended. */
static double try_step(trial *self, double *ended, double *work, const nd_chain *chain)
{
    double in_play = 0;
    *work += (double)chain->state_count;
    for (size_t state = 0; state < chain->state_count; state++) {
        const double chance = self->now[state];
        self->now[state] = 0;
        if (chance < NEGLIGIBLE)
            continue;
        const nd_edges edges = nd_edges_of(chain, state);
        *(edges.count > 0 ? &in_play : ended) += chance;
        *work += (double)edges.count;
        for (size_t k = 0; k < edges.count; k++)
            self->next[edges.targets[k]] +=
                chance * self->edges[chain->states[state].first_edge + k];
    }
    *self = (trial){self->next, self->now, self->edges};
    return in_play;
}

/* Plays in doubles until little is left. A trial that ends sooner errs low, since the table that
 * then falls short is followed farther. */
static ndice_status try_pace(nd_play_facts *facts, trial self, const nd_chain *chain,
                             nd_progress *progress)
{
    for (size_t state = 0; state < chain->state_count; state++) {
        const nd_edges edges = nd_edges_of(chain, state);
        for (size_t k = 0; k < edges.count; k++)
            self.edges[chain->states[state].first_edge + k] =
                chance_of(edges.weights[k], edges.total);
        ND_TRY(nd_progress_add(progress, ND_ROW_NS * (double)edges.count));
    }
    for (size_t state = 0; state < chain->start.rows.length; state++)
        self.now[state] = chance_of(chain->start.rows.counts[state], chain->start.total);
    const double least = (double)facts->range.low;
    double in_play = 1;
    double ended = 0;
    double work = 0;
    int steps = 0;
    for (; in_play > exp2(-TAIL_BITS) && steps < TRIAL_STEPS && work < TRIAL_EDGES; steps++) {
        const double before = work;
        facts->usual_steps = in_play > 0.5 ? fmax(steps - least, 0) : facts->usual_steps;
        in_play = try_step(&self, &ended, &work, chain);
        ND_TRY(nd_progress_add(progress, TRIAL_EDGE_NS * (work - before)));
    }
    facts->steps_per_bit = fmax(steps - least, 1) / TAIL_BITS;
    if (in_play > exp2(-TAIL_BITS) && steps >= TRIAL_STEPS / 4)
        facts->steps_per_bit =
            fmin(fmax(steps - least, 1) / (ended < 0.5 ? -log1p(-ended) / M_LN2 : -log2(in_play)),
                 0x1p56);
    /* One more bit covers the rounding. */
    const double last_chance = exp2(-ND_LAST_STEP_BITS - 1);
    for (; in_play > last_chance && steps < TRIAL_STEPS && work < TRIAL_EDGES; steps++) {
        const double before = work;
        in_play = try_step(&self, &ended, &work, chain);
        ND_TRY(nd_progress_add(progress, TRIAL_EDGE_NS * (work - before)));
    }
    facts->last_step = in_play > last_chance ? 0 : steps;
    return NDICE_OK;
}

static ndice_status find_pace(nd_play_facts *facts, const nd_chain *chain, nd_evaluator *evaluator)
{
    const size_t count = 2 * chain->state_count + chain->edge_count;
    ND_TRY(nd_admit_work((nd_cost){0, (double)count * sizeof(double)}, evaluator));
    double *all = nd_allocate(count, sizeof *all);
    if (!all)
        return NDICE_ERROR_MEMORY;
    const trial self = {all, all + chain->state_count, all + 2 * chain->state_count};
    const ndice_status status = try_pace(facts, self, chain, evaluator->progress);
    free(all);
    return status;
}

static ndice_status of_all_states(nd_play_facts *facts, const nd_chain *chain,
                                  nd_evaluator *evaluator)
{
    ND_TRY(nd_admit_work((nd_cost){0, facts->states * sizeof(longest_path)}, evaluator));
    longest_path *paths = nd_allocate(chain->state_count, sizeof *paths);
    longest_path longest = {0, 0};
    double edge_steps = 0;
    const ndice_status status =
        paths ? follow_paths(facts, &longest, &edge_steps, paths, chain, evaluator->progress)
              : NDICE_ERROR_MEMORY;
    free(paths);
    ND_TRY(status);
    const bool is_steps = chain->loop->kind == ND_STEPS;
    const double start_bits = facts->bits;
    double products = facts->edges + 6 * facts->states;
    facts->is_endless &= is_steps;
    if (is_steps && !facts->is_endless) {
        facts->range = nd_range_between(facts->range.low, (nd_int128)longest.steps);
        facts->rows = nd_range_span(facts->range) + 1;
        longest.bits = longest.steps * facts->step_bits;
        products = edge_steps;
    }
    facts->bits = start_bits + longest.bits;
    /* The states in play at once are about those of two depths. */
    const double depths = chain->states[chain->state_count - 1].depth + 1.0;
    const double counts =
        facts->rows + (facts->is_endless ? 1 : fmin(4 / depths, 1)) * facts->states;
    const double limbs = nd_limbs_for(0.7 * facts->bits);
    facts->cost.nanoseconds += products * nd_product_ns(limbs, 1) + facts->states * ND_ROW_NS +
                               facts->rows * nd_product_ns(limbs, limbs);
    facts->cost.bytes += nd_table_bytes(2 * counts + ND_PRODUCT_PEAK, facts->bits) +
                         2 * facts->states * ND_ROW_BYTES;
    if (!facts->is_endless)
        return NDICE_OK;
    facts->bits = nd_log2(chain->start.total);
    return evaluator->loops.is_surveying ? find_pace(facts, chain, evaluator) : NDICE_OK;
}

/* Compares the states within all the depth that is explored with those within half of it. */
static void of_first_states(nd_play_facts *facts, const nd_chain *chain)
{
    const uint32_t depth = chain->states[ND_MIN(chain->explored, chain->state_count - 1)].depth;
    size_t nearer = 0;
    while (nearer < chain->state_count && chain->states[nearer].depth <= depth / 2)
        nearer++;
    facts->is_endless = facts->is_boundless = true;
    facts->depth = depth + 1.0;
    facts->growth = log2(facts->states / (double)nearer);
    facts->steps_per_bit = 1;
}

ndice_status nd_find_play_facts(nd_chain *chain, nd_evaluator *evaluator)
{
    const bool is_steps = chain->loop->kind == ND_STEPS;
    nd_play_facts facts = {.is_seen = true,
                           .bits = nd_log2(chain->start.total),
                           .states = (double)chain->state_count,
                           .edges = (double)chain->edge_count,
                           .step_bits = step_bits(chain)};
    for (size_t state = 0; state < chain->state_count && !(is_steps && facts.rows > 0); state++) {
        int64_t outcome = chain->states[state].depth;
        if (!nd_has_ended(chain, state))
            continue;
        if (!is_steps) {
            ND_TRY(nd_state_outcome(&outcome, chain, state, evaluator));
            ND_TRY(nd_count_work(ND_ROW_NS, evaluator));
        }
        include_outcome(&facts, outcome);
    }
    if (chain->order)
        ND_TRY(of_all_states(&facts, chain, evaluator));
    else
        of_first_states(&facts, chain);
    chain->facts = facts;
    return NDICE_OK;
}
