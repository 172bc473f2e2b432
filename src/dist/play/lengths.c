/* The number of steps, by playing all the games at once: each step moves the ways to be in each
 * state along its edges, and the ways that end make a row. */
#include <stdlib.h>

#include "base/memory.h"
#include "dist/play/chain.h"
#include "poly/tuning.h"

/* The ways to be in each state after some steps. */
typedef struct {
    mpz_t *ways; /* 0 unless it is listed */
    uint32_t *listed;
    size_t count;
} front;

typedef struct {
    const nd_chain *chain;
    nd_evaluator *evaluator;
    front now;
    front next;
    mpz_t ended;  /* at this step */
    mpz_t common; /* the multiple of the totals in play */
    mpz_t share;
    mpz_t growth; /* of the total since the last row */
    nd_poly growths;
    double bytes;
} player;

static void arrive(player *self, uint32_t state, const mpz_t share, const mpz_t weight)
{
    mpz_ptr ways = nd_has_ended(self->chain, state) ? self->ended : self->next.ways[state];
    if (ways != self->ended && mpz_sgn(ways) == 0)
        self->next.listed[self->next.count++] = state;
    mpz_addmul(ways, share, weight);
}

static ndice_status find_common_total(player *self)
{
    mpz_srcptr last = NULL;
    mpz_set_ui(self->common, 1);
    for (size_t i = 0; i < self->now.count; i++) {
        mpz_srcptr total = nd_edges_of(self->chain, self->now.listed[i]).total;
        if (total != last && !mpz_divisible_p(self->common, total))
            mpz_lcm(self->common, self->common, total);
        last = total;
        ND_TRY(
            nd_progress_add(self->evaluator->progress, nd_product_ns((double)mpz_size(self->common),
                                                                     (double)mpz_size(total))));
    }
    return NDICE_OK;
}

static ndice_status make_room(player *self, const ndice_dist *out, double bits)
{
    double edges = 0;
    for (size_t i = 0; i < self->now.count; i++)
        edges += (double)nd_edges_of(self->chain, self->now.listed[i]).count;
    const double states = (double)self->chain->state_count;
    const double counts = (double)(self->now.count + out->rows.length) + fmin(edges, states);
    ND_TRY(nd_admit_integer(bits, self->evaluator->progress->ctx));
    return nd_reserve_bytes(&self->bytes,
                            2 * states * (sizeof(mpz_t) + sizeof(uint32_t)) +
                                nd_table_bytes(2 * (double)out->rows.length, 0) +
                                nd_table_bytes(counts + 2 * ND_PRODUCT_PEAK, bits),
                            self->evaluator);
}

static ndice_status take_step(player *self, ndice_dist *out)
{
    ND_TRY(find_common_total(self));
    ND_TRY(make_room(self, out, (double)(nd_bit_length(out->total) + nd_bit_length(self->common))));
    mpz_mul(out->total, out->total, self->common);
    mpz_mul(self->growth, self->growth, self->common);
    const double edge_ns =
        nd_product_ns((double)mpz_size(out->total), (double)mpz_size(self->common));
    for (size_t i = 0; i < self->now.count; i++) {
        const nd_edges edges = nd_edges_of(self->chain, self->now.listed[i]);
        mpz_ptr ways = self->now.ways[self->now.listed[i]];
        if (mpz_cmp(self->common, edges.total) != 0) {
            mpz_divexact(self->share, self->common, edges.total);
            mpz_mul(ways, ways, self->share);
        }
        for (size_t k = 0; k < edges.count; k++)
            arrive(self, edges.targets[k], ways, edges.weights[k]);
        mpz_clear(ways);
        mpz_init(ways);
        ND_TRY(nd_count_work(ND_ROW_NS + (double)(edges.count + 1) * edge_ns, self->evaluator));
    }
    self->now.count = 0;
    return NDICE_OK;
}

/* Each row is over the total of its own step. */
static ndice_status scale_rows(player *self, ndice_dist *out)
{
    for (size_t row = out->rows.length; row-- > 0;) {
        mpz_ptr count = out->rows.counts[row];
        ND_TRY(nd_count_work(nd_product_ns((double)mpz_size(count), (double)mpz_size(self->growth)),
                             self->evaluator));
        mpz_mul(count, count, self->growth);
        mpz_mul(self->growth, self->growth, self->growths.counts[row]);
    }
    return NDICE_OK;
}

static ndice_status play(player *self, ndice_dist *out, int64_t unknown_from)
{
    const ndice_dist *start = &self->chain->start;
    mpz_set(out->total, start->total);
    mpz_set_ui(self->growth, 1);
    for (uint32_t state = 0; state < start->rows.length; state++)
        arrive(self, state, self->growth, start->rows.counts[state]);
    for (int64_t steps = 0;; steps++) {
        if (mpz_sgn(self->ended) != 0) {
            ND_TRY(nd_poly_append(&out->rows, steps, self->ended));
            ND_TRY(nd_poly_append(&self->growths, steps, self->growth));
            mpz_set_ui(self->growth, 1);
        }
        const front arrived = self->next;
        self->next = self->now;
        self->now = arrived;
        if (arrived.count == 0 || steps + 1 >= unknown_from)
            break;
        ND_TRY(take_step(self, out));
    }
    ND_TRY(scale_rows(self, out));
    return nd_dist_fold(out, unknown_from);
}

ndice_status nd_play_lengths(ndice_dist *out, const nd_chain *chain, int64_t unknown_from,
                             nd_evaluator *evaluator)
{
    const size_t count = chain->state_count;
    player self = {.chain = chain, .evaluator = evaluator};
    ND_TRY(make_room(&self, out, 0));
    mpz_t *ways = nd_allocate(2 * count, sizeof *ways);
    uint32_t *listed = nd_allocate(2 * count, sizeof *listed);
    ndice_status status = NDICE_ERROR_MEMORY;
    if (ways && listed) {
        self.now = (front){ways, listed, 0};
        self.next = (front){ways + count, listed + count, 0};
        for (size_t i = 0; i < 2 * count; i++)
            mpz_init(ways[i]);
        mpz_inits(self.ended, self.common, self.share, self.growth, NULL);
        status = play(&self, out, unknown_from);
        mpz_clears(self.ended, self.common, self.share, self.growth, NULL);
        for (size_t i = 0; i < 2 * count; i++)
            mpz_clear(ways[i]);
    }
    free(ways);
    free(listed);
    nd_poly_release(&self.growths);
    evaluator->bytes -= self.bytes;
    return status;
}

nd_cost nd_lengths_cost(double *bits, const nd_play_facts *facts, double reach)
{
    const double steps = (double)facts->range.high + reach;
    const double share = facts->is_boundless ? pow(steps / facts->depth, facts->growth) : 1;
    *bits = facts->bits + steps * facts->step_bits;
    const double limbs = nd_limbs_for(*bits / 2);
    const double edge_ns = nd_product_ns(limbs, nd_limbs_for(facts->step_bits));
    const double states = share * facts->states;
    return (nd_cost){steps * (share * facts->edges * edge_ns + states * (ND_ROW_NS + edge_ns)) +
                         reach * nd_product_ns(limbs, limbs),
                     nd_table_bytes(2 * states + reach + 2 * ND_PRODUCT_PEAK, *bits)};
}

nd_cost nd_first_lengths_cost(const nd_chain *chain, double steps)
{
    size_t near = 0; /* the states that are fewer steps from the start */
    for (size_t far = chain->state_count; near < far;) {
        const size_t middle = near + (far - near) / 2;
        if (chain->states[middle].depth < steps)
            near = middle + 1;
        else
            far = middle;
    }
    nd_play_facts facts = chain->facts;
    const double states = facts.states;
    facts.edges *= (double)near / states;
    facts.states = fmin(states, (double)near + facts.edges);
    facts.bits = nd_log2(chain->start.total);
    facts.range.high = 0;
    double bits = 0;
    return nd_cost_plus(nd_lengths_cost(&bits, &facts, steps),
                        (nd_cost){2 * states * ND_CALL_NS, 2 * states * ND_ROW_BYTES});
}
