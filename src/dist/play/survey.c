/* Keeps the chains, and what they have told of each loop. */
#include <stdlib.h>

#include "base/memory.h"
#include "dist/operation.h"
#include "dist/play/chain.h"

static const double GLANCE_SECONDS = 0.02;
static const size_t FIRST_STAGE_STATES = 1024;

/* No test can tell whether states have an end, so these decide. A limit on work that the user has
 * set replaces the last. */
static const nd_horizon NEAR = {INFINITY, INFINITY, INFINITY, 2e7};
static const nd_horizon MIDDLE = {INFINITY, 1 << 22, 0x1p28, 5e8};
static const nd_horizon FAR = {INFINITY, 1 << 22, 0x1p30, 2e10};

static nd_horizon far_horizon(const nd_evaluator *evaluator)
{
    const double seconds = nd_settings(evaluator->progress->ctx)->max_work;
    return seconds == 0 ? FAR : (nd_horizon){INFINITY, INFINITY, INFINITY, 1e9 * seconds};
}

static double most_states(const nd_evaluator *evaluator)
{
    return fmin(far_horizon(evaluator).states, 0x1p32);
}

/* It leaves most of the limits to the question itself. */
static nd_horizon middle_horizon(const nd_evaluator *evaluator)
{
    ndice_ctx *ctx = evaluator->progress->ctx;
    nd_horizon horizon = MIDDLE;
    horizon.nanoseconds = fmin(horizon.nanoseconds, 1e9 * nd_max_seconds(ctx) / 4);
    while (horizon.bytes > 1 && !nd_is_affordable((nd_cost){0, 4 * horizon.bytes}, ctx))
        horizon.bytes /= 2;
    return horizon;
}

bool nd_merits_thorough_survey(nd_cost cost, const nd_evaluator *evaluator)
{
    return cost.nanoseconds > far_horizon(evaluator).nanoseconds ||
           !nd_is_affordable(cost, evaluator->progress->ctx);
}

/* Only a survey that has met a loop with no end gives the evaluator another reason to stop. */
static nd_horizon horizon_for(const nd_vertex *loop, const nd_evaluator *evaluator)
{
    const nd_loops *loops = &evaluator->loops;
    const nd_loop_record *record = nd_loop_record_of(loop, loops);
    const bool is_boundless = record && record->facts.is_boundless;
    if (!loops->is_surveying && record && !is_boundless && !record->facts.is_unknown)
        return ND_NO_HORIZON;
    if (loop->kind != ND_STEPS || (!is_boundless && loops->patience == ND_THOROUGH))
        return far_horizon(evaluator);
    return !is_boundless && loops->is_surveying && loops->patience == ND_BOUNDED
               ? middle_horizon(evaluator)
               : NEAR;
}

/* Makes an array of pointers long enough for the index. */
static bool lengthen(void ***items, size_t *count, size_t index)
{
    size_t known = *count;
    void **all = (void **)nd_grow((void *)*items, count, index + 1, sizeof(void *));
    while (all && known < *count)
        all[known++] = NULL;
    *items = all ? all : *items;
    return all != NULL;
}

static nd_loop_record *need_record(const nd_vertex *loop, nd_loops *loops)
{
    if (!lengthen(&loops->records, &loops->record_count, loop->loop.id))
        return NULL;
    void **record = &loops->records[loop->loop.id];
    if (!*record)
        *record = nd_allocate(1, sizeof(nd_loop_record) + loop->loop.width * sizeof(nd_range));
    return *record;
}

static void merge_facts(nd_play_facts *all, const nd_play_facts *one)
{
    all->range = all->is_seen ? nd_range_either(all->range, one->range) : one->range;
    all->is_seen = true;
    all->is_endless |= one->is_endless;
    all->is_boundless |= one->is_boundless;
    all->rows = fmax(all->rows, one->rows);
    all->bits = fmax(all->bits, one->bits);
    all->cost = (nd_cost){fmax(all->cost.nanoseconds, one->cost.nanoseconds),
                          fmax(all->cost.bytes, one->cost.bytes)};
    all->states = fmax(all->states, one->states);
    all->edges = fmax(all->edges, one->edges);
    all->step_bits = fmax(all->step_bits, one->step_bits);
    all->usual_steps = fmax(all->usual_steps, one->usual_steps);
    all->steps_per_bit = fmax(all->steps_per_bit, one->steps_per_bit);
    all->depth = fmax(all->depth, one->depth);
    all->growth = fmax(all->growth, one->growth);
}

static bool is_kept(const nd_vertex *loop)
{
    return nd_names_are_empty(&loop->free_names);
}

static ndice_status record_chain(const nd_chain *chain, nd_loops *loops)
{
    const nd_vertex *loop = chain->loop;
    nd_loop_record *record = need_record(loop, loops);
    if (!record)
        return NDICE_ERROR_MEMORY;
    bool is_first = !record->facts.is_seen;
    for (size_t state = 0; loop->kind == ND_LAST_STATE && state < chain->state_count; state++) {
        const int64_t *values = nd_tuple_values(&chain->values, (int64_t)state);
        for (size_t i = 0; nd_has_ended(chain, state) && i < loop->loop.width; i++) {
            const nd_range point = nd_range_between(values[i], values[i]);
            record->parts[i] = is_first ? point : nd_range_either(record->parts[i], point);
        }
        is_first &= !nd_has_ended(chain, state);
    }
    nd_play_facts facts = chain->facts;
    if (!is_kept(loop))
        facts.cost = nd_cost_plus(facts.cost, (nd_cost){chain->spent_ns, chain->bytes});
    merge_facts(&record->facts, &facts);
    if (facts.is_boundless)
        loops->boundless = loop;
    return NDICE_OK;
}

/* In stages, after each of which a drift may show that there is no point in going on. */
static ndice_status explore_within(bool *drifts, nd_chain *chain, nd_horizon horizon,
                                   nd_evaluator *evaluator)
{
    nd_horizon stage = horizon;
    for (size_t states = FIRST_STAGE_STATES;; states *= 4) {
        stage.states = fmin((double)states, horizon.states);
        ND_TRY(nd_explore(chain, stage, evaluator));
        if (nd_is_explored(chain))
            return NDICE_OK;
        ND_TRY(nd_find_drift(drifts, chain, most_states(evaluator), evaluator));
        if (*drifts || (double)chain->state_count <= stage.states || stage.states == horizon.states)
            return NDICE_OK;
    }
}

static ndice_status complete(nd_chain *chain, nd_evaluator *evaluator)
{
    const nd_vertex *loop = chain->loop;
    const bool is_surveying = evaluator->loops.is_surveying;
    if (chain->facts.is_seen && !(chain->facts.is_boundless && is_surveying))
        return NDICE_OK;
    const nd_horizon horizon = horizon_for(loop, evaluator);
    if (is_surveying && !is_kept(loop) &&
        evaluator->loops.spent_ns > far_horizon(evaluator).nanoseconds)
        return ND_FAIL_IN(evaluator, loop->offset, NDICE_ERROR_LIMIT,
                          "this loop is played anew for too many values of the names around it; "
                          "start it from a roll, or lift the limit on work, as with --force");
    bool drifts = false;
    const ndice_status status = explore_within(&drifts, chain, horizon, evaluator);
    evaluator->loops.spent_ns += is_kept(loop) ? 0 : chain->spent_ns;
    /* The first steps may well be within the limits that later ones pass. */
    const bool may_stop = loop->kind == ND_STEPS && horizon.nanoseconds < INFINITY;
    if (status != NDICE_ERROR_LIMIT || !may_stop || chain->explored == 0)
        ND_TRY(status);
    if (nd_is_explored(chain) && !chain->order)
        ND_TRY(nd_find_components(chain, evaluator));
    if (drifts && !may_stop)
        return ND_FAIL_IN(evaluator, loop->offset, NDICE_ERROR_LIMIT,
                          "the states of this loop have no end, or are more than 2^%.0f; bound its "
                          "names in its test, as with abs(x)<100%s",
                          log2(most_states(evaluator)),
                          most_states(evaluator) < 0x1p32 ? ", or lift the limit, as with --force"
                                                          : "");
    if (!chain->order && !may_stop)
        return ND_FAIL_IN(evaluator, loop->offset, NDICE_ERROR_LIMIT,
                          "this loop reaches %zu states with no end in sight; bound its names in "
                          "its test, or lift the limit on work, as with --force, to search on",
                          chain->state_count);
    return nd_find_play_facts(chain, evaluator);
}

ndice_status nd_borrow_chain(nd_chain **chain, const nd_vertex *loop, nd_evaluator *evaluator)
{
    nd_loops *loops = &evaluator->loops;
    *chain = NULL;
    if (nd_names_meet(&loop->free_names, &evaluator->bindings.open))
        return ND_FAIL_ENDLESS(evaluator, loop, "a loop that depends on an endless roll");
    if (is_kept(loop) && !lengthen(&loops->chains, &loops->chain_count, loop->index))
        return NDICE_ERROR_MEMORY;
    *chain = is_kept(loop) ? loops->chains[loop->index] : NULL;
    if (!*chain) {
        *chain = nd_allocate(1, sizeof **chain);
        if (!*chain)
            return NDICE_ERROR_MEMORY;
        (*chain)->loop = loop;
        nd_dist_init(&(*chain)->start);
    }
    if (is_kept(loop))
        loops->chains[loop->index] = *chain;
    ND_TRY(complete(*chain, evaluator));
    return loops->is_surveying ? record_chain(*chain, loops) : NDICE_OK;
}

void nd_return_chain(nd_chain *chain, nd_evaluator *evaluator)
{
    if (!chain || is_kept(chain->loop))
        return;
    evaluator->bytes -= chain->bytes;
    nd_chain_free(chain);
}

nd_play_facts nd_play_facts_of(const nd_vertex *loop, const nd_loops *loops)
{
    const nd_chain *chain = loop->index < loops->chain_count ? loops->chains[loop->index] : NULL;
    const nd_loop_record *record = nd_loop_record_of(loop, loops);
    nd_play_facts facts = record ? record->facts : (nd_play_facts){0};
    if (chain && chain->facts.is_seen) {
        const nd_play_facts all = facts;
        facts = chain->facts;
        if (facts.steps_per_bit == 0) {
            facts.usual_steps = all.usual_steps;
            facts.steps_per_bit = all.steps_per_bit;
        }
    } else if (facts.is_unknown) {
        const bool is_steps = loop->kind == ND_STEPS;
        facts.is_endless = is_steps;
        facts.range = is_steps ? nd_range_between(0, facts.range.high)
                               : nd_range_between(-NDICE_MAX_OUTCOME + 1, NDICE_MAX_OUTCOME - 1);
    }
    return facts;
}

nd_range nd_part_range(const nd_vertex *part, const nd_loops *loops)
{
    const nd_loop_record *record = nd_loop_record_of(part, loops);
    if (record && record->facts.is_unknown)
        return nd_range_between(-NDICE_MAX_OUTCOME, NDICE_MAX_OUTCOME);
    return record ? record->parts[part->loop.slot] : (nd_range){0};
}

/* Of the loops that only the vertex itself gives names to, or if `is_all` of every one. */
static ndice_status mark_unknown(const nd_vertex *vertex, bool is_all, nd_loops *loops)
{
    for (size_t i = 0; i < vertex->operand_count; i++)
        if (is_all || !is_kept(vertex->operands[i]))
            ND_TRY(mark_unknown(vertex->operands[i], is_all, loops));
    nd_loop_record *record = nd_is_loop(vertex) ? need_record(vertex, loops) : NULL;
    if (record)
        record->facts.is_unknown = true;
    return record || !nd_is_loop(vertex) ? NDICE_OK : NDICE_ERROR_MEMORY;
}

/* A loop with free names is played by working out the least part around it that has none. */
static ndice_status visit(bool *is_waiting, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    bool holds_loop = nd_is_loop(vertex);
    for (size_t i = 0; i < vertex->operand_count; i++)
        if (vertex->operands[i]->has_dice)
            ND_TRY(visit(&holds_loop, vertex->operands[i], evaluator));
    if (!holds_loop || !is_kept(vertex)) {
        *is_waiting |= holds_loop;
        return NDICE_OK;
    }
    ndice_status status = NDICE_OK;
    if (nd_is_loop(vertex)) {
        nd_chain *chain = NULL;
        status = nd_borrow_chain(&chain, vertex, evaluator);
    } else {
        const ndice_dist *table = NULL;
        mpq_t survival;
        mpq_init(survival);
        mpq_set_ui(survival, 1, 1);
        mpq_ptr outer = evaluator->survival;
        evaluator->survival = survival;
        status = nd_evaluate_far_enough(&table, vertex, NULL, evaluator);
        evaluator->survival = outer;
        evaluator->is_thrown_out = false;
        nd_give_back(table, evaluator);
        mpq_clear(survival);
    }
    /* It has no table, but events may still be pushed down to its loops. */
    if (status == NDICE_ERROR_NO_METHOD && !nd_is_loop(vertex))
        return mark_unknown(vertex, false, &evaluator->loops);
    return status == NDICE_ERROR_INPUT || status == NDICE_ERROR_NO_METHOD ? NDICE_OK : status;
}

static bool is_endless(const nd_vertex *steps, const void *data)
{
    const nd_loop_record *record = nd_loop_record_of(steps, data);
    return record && (record->facts.is_endless || record->facts.is_unknown);
}

static void forget_records(nd_loops *loops)
{
    for (size_t i = 0; i < loops->record_count; i++) {
        free(loops->records[i]);
        loops->records[i] = NULL;
    }
    loops->boundless = NULL;
}

/* A remembered table, or a chain's round, would hide the loops that went into it. */
static void start_afresh(nd_evaluator *evaluator)
{
    nd_loops *loops = &evaluator->loops;
    forget_records(loops);
    loops->spent_ns = 0;
    evaluator->bytes -= nd_memo_release(&evaluator->memo);
    for (size_t i = 0; i < loops->chain_count; i++) {
        nd_chain *chain = loops->chains[i];
        evaluator->bytes -= chain ? chain->bytes : 0;
        nd_chain_free(chain);
        loops->chains[i] = NULL;
    }
}

ndice_status nd_survey_loops(nd_patience patience, nd_evaluator *evaluator)
{
    nd_loops *loops = &evaluator->loops;
    if (!evaluator->graph.has_loops)
        return NDICE_OK;
    nd_progress *progress = evaluator->progress;
    ndice_ctx settings = *nd_settings(progress->ctx);
    settings.max_work = GLANCE_SECONDS;
    nd_progress glance = {.ctx = &settings, .threads = 1, .is_silent = true};
    evaluator->progress = patience == ND_GLANCE ? &glance : progress;
    start_afresh(evaluator);
    loops->patience = patience;
    loops->is_surveying = true;
    bool is_waiting = false;
    const ndice_status status = visit(&is_waiting, evaluator->graph.root, evaluator);
    loops->is_surveying = false;
    evaluator->progress = progress;
    loops->is_settled = status == NDICE_OK && !loops->boundless;
    if (status != NDICE_OK) {
        loops->patience = ND_GLANCE;
        ND_TRY(mark_unknown(evaluator->graph.root, true, loops));
    }
    if (!nd_graph_mark_endless(&evaluator->graph, is_endless, loops))
        return NDICE_ERROR_MEMORY;
    return patience == ND_GLANCE && status == NDICE_ERROR_LIMIT ? NDICE_OK : status;
}

ndice_status nd_refuse_boundless(nd_evaluator *evaluator)
{
    return ND_FAIL_IN(
        evaluator, evaluator->loops.boundless->offset, NDICE_ERROR_NO_METHOD,
        "the states of this loop have no end in sight, so only its rows and events up "
        "to a bound are known, as with --to 20 or --at-most 20");
}

void nd_loops_release(nd_loops *loops)
{
    forget_records(loops);
    for (size_t i = 0; i < loops->chain_count; i++)
        nd_chain_free(loops->chains[i]);
    free((void *)loops->records);
    free((void *)loops->chains);
    *loops = (nd_loops){0};
}
