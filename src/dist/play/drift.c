/* Proves that a chain has too many states, as a random walk does, without visiting them.
 *
 * Take an edge from s to s + d, where the move adds to each name that d changes. Say the test holds
 * and no term changes throughout the box from s to s + n d. Then all those states have the round of
 * s, so each has that edge, and there are more than n.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "dist/play/chain.h"

enum {
    MOST_TRIES = 64,
    TRIES_EACH = 8 /* for one state, from both ends of its edges */
};

static bool is_sure(const nd_bound *bound)
{
    return !bound->too_far && !bound->is_partial;
}

static bool repeats(const nd_chain *chain, size_t state, uint32_t target, nd_name_bound *names,
                    const nd_evaluator *evaluator)
{
    const nd_vertex *loop = chain->loop;
    const int64_t *from = nd_tuple_values(&chain->values, (int64_t)state);
    const int64_t *to = nd_tuple_values(&chain->values, target);
    nd_estimator estimator = {.evaluator = evaluator, .reach = 1};
    for (size_t i = 0; i < loop->loop.width; i++) {
        const nd_int128 end = from[i] + ((nd_int128)to[i] - from[i]) * ND_ENDED;
        const nd_vertex *base = loop->operands[ND_LOOP_BASES + i];
        if (!nd_is_outcome(end) || (end != from[i] && base->kind != ND_NAME))
            return false;
        names[i] =
            (nd_name_bound){.slot = loop->loop.slot + i,
                            .value = nd_bound_number(ND_MIN(from[i], end), ND_MAX(from[i], end)),
                            .values = 1,
                            .outer = estimator.names};
        estimator.names = &names[i];
    }
    const nd_bound test = nd_bound_walk(loop->operands[ND_LOOP_TEST], &estimator);
    bool holds = target != state && is_sure(&test) && !nd_range_meets(test.range, 0, 0);
    for (size_t i = nd_loop_first_term(loop); holds && i < loop->operand_count; i++) {
        const nd_bound term = nd_bound_walk(loop->operands[i], &estimator);
        holds = is_sure(&term) && term.range.low == term.range.high;
    }
    return holds;
}

ndice_status nd_find_drift(bool *drifts, const nd_chain *chain, const nd_evaluator *evaluator)
{
    nd_name_bound *names = nd_allocate(chain->loop->loop.width, sizeof *names);
    if (!names)
        return NDICE_ERROR_MEMORY;
    size_t tries = 0;
    *drifts = false;
    for (size_t state = chain->explored; !*drifts && tries < MOST_TRIES && state-- > 0;) {
        const nd_edges edges = nd_edges_of(chain, state);
        for (size_t k = 0; !*drifts && k < ND_MIN(edges.count, TRIES_EACH); k++, tries++)
            *drifts =
                repeats(chain, state, edges.targets[k % 2 == 0 ? k / 2 : edges.count - 1 - k / 2],
                        names, evaluator);
    }
    free(names);
    return NDICE_OK;
}
