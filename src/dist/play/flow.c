/* Passes chances down the components of a chain, each once.
 *
 * All chances are whole numbers over one scale, which grows when a state's share would not be
 * whole. A state catches up with the scale only when it is next touched, so an edge costs one short
 * product and no gcd of long numbers.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "dist/play/balance.h"
#include "poly/tuning.h"

typedef struct {
    mpz_t ways;
    mpz_t scale;
    size_t era; /* the flow's when it last caught up; 0 if it holds nothing */
} cell;

typedef struct {
    const nd_chain *chain;
    nd_evaluator *evaluator;
    bool counts_visits; /* a state that is passed keeps its mean number of visits */
    cell *cells;        /* of each state, and then `visits` */
    cell *visits;       /* to all the states in which the test holds */
    double cells_held;
    mpz_t scale;
    size_t era;
    mpz_t factor;
    mpz_t share;
    double bytes;
} flow;

static ndice_status count_product(flow *self, const mpz_t other)
{
    return nd_progress_add(self->evaluator->progress,
                           nd_product_ns((double)mpz_size(self->scale), (double)mpz_size(other)));
}

static ndice_status make_room(flow *self)
{
    const double bits = (double)nd_bit_length(self->scale);
    return nd_reserve_bytes(&self->bytes,
                            (double)self->chain->state_count * sizeof(cell) +
                                nd_table_bytes(2 * self->cells_held + ND_PRODUCT_PEAK, bits),
                            self->evaluator);
}

static ndice_status catch_up(flow *self, cell *state)
{
    if (state->era == self->era)
        return NDICE_OK;
    mpz_set_ui(self->factor, 1);
    if (state->era == 0) {
        self->cells_held++;
        ND_TRY(make_room(self));
    } else {
        mpz_divexact(self->factor, self->scale, state->scale);
        mpz_mul(state->ways, state->ways, self->factor);
    }
    mpz_set(state->scale, self->scale);
    state->era = self->era;
    return count_product(self, self->factor);
}

static ndice_status add_product(flow *self, cell *state, const mpz_t share, const mpz_t weight)
{
    ND_TRY(catch_up(self, state));
    mpz_addmul(state->ways, share, weight);
    return count_product(self, weight);
}

static void empty(flow *self, cell *state)
{
    self->cells_held -= state->era != 0;
    mpz_clears(state->ways, state->scale, NULL);
    mpz_inits(state->ways, state->scale, NULL);
    state->era = 0;
}

static ndice_status grow_scale(flow *self, const mpz_t factor)
{
    if (mpz_cmp_ui(factor, 1) == 0)
        return NDICE_OK;
    ND_TRY(nd_admit_integer((double)(nd_bit_length(self->scale) + nd_bit_length(factor)),
                            self->evaluator->progress->ctx));
    mpz_mul(self->scale, self->scale, factor);
    self->era++;
    ND_TRY(count_product(self, factor));
    return make_room(self);
}

/* Each unit of weight carries the share, to the states of later components. */
static ndice_status pass_on(flow *self, uint32_t state, const mpz_t share)
{
    const nd_chain *chain = self->chain;
    const nd_edges edges = nd_edges_of(chain, state);
    empty(self, &self->cells[state]);
    for (size_t k = 0; k < edges.count; k++)
        if (chain->component[edges.targets[k]] != chain->component[state] &&
            !(self->counts_visits && nd_has_ended(chain, edges.targets[k])))
            ND_TRY(add_product(self, &self->cells[edges.targets[k]], share, edges.weights[k]));
    if (self->counts_visits) {
        ND_TRY(add_product(self, &self->cells[state], share, edges.total));
        ND_TRY(add_product(self, self->visits, share, edges.total));
    }
    return nd_count_work(ND_ROW_NS, self->evaluator);
}

/* A step back to the state itself is only a reroll. */
static ndice_status pass_state(flow *self, uint32_t state)
{
    const nd_edges edges = nd_edges_of(self->chain, state);
    mpz_srcptr ways = self->cells[state].ways;
    ND_TRY(catch_up(self, &self->cells[state]));
    mpz_set(self->factor, edges.total);
    for (size_t k = 0; k < edges.count; k++)
        if (edges.targets[k] == state)
            mpz_sub(self->factor, self->factor, edges.weights[k]);
    mpz_gcd(self->share, ways, self->factor);
    mpz_divexact(self->factor, self->factor, self->share);
    mpz_divexact(self->share, ways, self->share);
    for (int i = 0; i < 4; i++)
        ND_TRY(count_product(self, edges.total));
    ND_TRY(grow_scale(self, self->factor));
    return pass_on(self, state, self->share);
}

static ndice_status pass_cycles_with(flow *self, mpz_t *shares, size_t first, size_t size)
{
    const uint32_t *states = self->chain->order + first;
    for (size_t i = 0; i < size; i++) {
        cell *state = &self->cells[states[i]];
        ND_TRY(state->era != 0 ? catch_up(self, state) : NDICE_OK);
        mpz_swap(shares[i], state->ways);
    }
    ND_TRY(nd_solve_balance(shares, self->share, self->chain, first, size, self->evaluator));
    self->cells_held += (double)size / 2;
    ND_TRY(grow_scale(self, self->share));
    for (size_t i = 0; i < size; i++)
        ND_TRY(pass_on(self, states[i], shares[i]));
    self->cells_held -= (double)size / 2;
    return NDICE_OK;
}

static ndice_status pass_cycles(flow *self, size_t first, size_t size)
{
    mpz_t *shares = nd_allocate(size, sizeof *shares);
    if (!shares)
        return NDICE_ERROR_MEMORY;
    for (size_t i = 0; i < size; i++)
        mpz_init(shares[i]);
    const ndice_status status = pass_cycles_with(self, shares, first, size);
    for (size_t i = 0; i < size; i++)
        mpz_clear(shares[i]);
    free(shares);
    return status;
}

static ndice_status pass_all(flow *self)
{
    const nd_chain *chain = self->chain;
    empty(self, self->visits);
    for (size_t first = 0, end = 0; first < chain->state_count; first = end) {
        end = nd_component_end(chain, first);
        if (end - first > 1)
            ND_TRY(pass_cycles(self, first, end - first));
        else if (!nd_has_ended(chain, chain->order[first]))
            ND_TRY(pass_state(self, chain->order[first]));
    }
    return catch_up(self, self->visits);
}

/* With the chances of the start, or with 1 in every state. It must be closed even after a failure.
 */
static ndice_status open_flow(flow *self, bool from_everywhere)
{
    const nd_chain *chain = self->chain;
    self->era = 1;
    mpz_inits(self->scale, self->factor, self->share, NULL);
    mpz_set_ui(self->share, 1);
    mpz_set(self->scale, from_everywhere ? self->share : chain->start.total);
    ND_TRY(make_room(self));
    self->cells = nd_allocate(chain->state_count + 1, sizeof *self->cells);
    if (!self->cells)
        return NDICE_ERROR_MEMORY;
    self->visits = &self->cells[chain->state_count];
    for (size_t i = 0; i <= chain->state_count; i++)
        mpz_inits(self->cells[i].ways, self->cells[i].scale, NULL);
    for (size_t i = 0; i < (from_everywhere ? chain->state_count : chain->start.rows.length); i++)
        ND_TRY(add_product(self, &self->cells[i], self->share,
                           from_everywhere ? self->share : chain->start.rows.counts[i]));
    return NDICE_OK;
}

static void close_flow(flow *self)
{
    for (size_t i = 0; self->cells && i <= self->chain->state_count; i++)
        mpz_clears(self->cells[i].ways, self->cells[i].scale, NULL);
    free(self->cells);
    mpz_clears(self->scale, self->factor, self->share, NULL);
    self->evaluator->bytes -= self->bytes;
}

static ndice_status tally_last_states(nd_tally *tally, flow *self)
{
    ND_TRY(open_flow(self, false));
    ND_TRY(pass_all(self));
    for (size_t state = 0; state < self->chain->state_count; state++) {
        if (!nd_has_ended(self->chain, state))
            continue;
        int64_t outcome = 0;
        ND_TRY(catch_up(self, &self->cells[state]));
        ND_TRY(nd_state_outcome(&outcome, self->chain, state, self->evaluator));
        mpz_ptr count = nd_tally_at(tally, outcome);
        if (!count)
            return NDICE_ERROR_MEMORY;
        mpz_swap(count, self->cells[state].ways);
        empty(self, &self->cells[state]);
        self->cells_held++;
    }
    return NDICE_OK;
}

ndice_status nd_last_states(ndice_dist *out, const nd_chain *chain, nd_evaluator *evaluator)
{
    flow self = {.chain = chain, .evaluator = evaluator};
    nd_tally tally = {0};
    const ndice_status status = tally_last_states(&tally, &self);
    mpz_swap(out->total, self.scale);
    close_flow(&self);
    return nd_dist_from_tally(out, &tally, INT64_MAX, status);
}

/* With the visits as the next start, the r-th pass adds up C(k + r - 1, r - 1) P(T > k). */
ndice_status nd_step_means(mpq_t *means, size_t order, const nd_chain *chain,
                           nd_evaluator *evaluator)
{
    flow self = {.chain = chain, .evaluator = evaluator, .counts_visits = true};
    ndice_status status = open_flow(&self, false);
    for (size_t r = 1; status == NDICE_OK && r <= order; r++) {
        status = pass_all(&self);
        mpq_set_num(means[r], self.visits->ways);
        mpq_set_den(means[r], self.scale);
        if (status == NDICE_OK)
            mpq_canonicalize(means[r]);
    }
    close_flow(&self);
    return status;
}

/* The sum of the means from all the states. */
ndice_status nd_log2_mean_steps(double *bits, const nd_chain *chain, nd_evaluator *evaluator)
{
    flow self = {.chain = chain, .evaluator = evaluator, .counts_visits = true};
    ndice_status status = open_flow(&self, true);
    if (status == NDICE_OK)
        status = pass_all(&self);
    if (status == NDICE_OK)
        *bits = (double)(nd_bit_length(self.visits->ways) - nd_bit_length(self.scale) + 1);
    close_flow(&self);
    return status;
}
