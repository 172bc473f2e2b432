/* Pushes a question down the graph, to parts that can answer it without the table of the whole.
 *
 * The passes of this folder take only vertices without free names: a name is given a value by
 * rewriting the graph. They report to the evaluator's progress, and belong to one thread at a time.
 */
#ifndef ND_PUSH_PUSH_H
#define ND_PUSH_PUSH_H

#include "dist/reach.h"
#include "push/chance.h"
#include "push/hull.h"

typedef struct {
    nd_cost cost;
    nd_cost budget;    /* past which the estimate is given up */
    double kept_bytes; /* in the tables that it priced, which all stay beside its peak */
    bool encloses;
} nd_push_tally;

/* Start from {.evaluator = evaluator}. It keeps what it learns of each vertex. */
struct nd_push {
    nd_evaluator *evaluator;
    bool prefers_rules; /* even to a quick table, so that tests can reach them with small dice */
    bool wants_exact_moments; /* the question does, so one that bounds suit is turned down */
    struct nd_facts **facts;  /* by the index of the vertex */
    size_t fact_count;
    nd_die **dice; /* those of the vertices that it added */
    size_t die_count;
    size_t die_capacity;
    bool lacked_memory; /* in a step that could go on without it */
    double bytes;       /* that it keeps */

    const struct nd_named_hull *names; /* while a hull is being found */
    size_t refinements;                /* spent on hulls so far */
    nd_push_tally *tally;              /* if set, dear steps are costed and not taken */
    size_t steps;                      /* of the estimate under way */
    const nd_vertex *uncut;            /* the roll that was last cut, and the result */
    const nd_vertex *cut;
    size_t cut_bits;
    size_t estimates; /* begun so far */
};

/* Before the evaluator's release. */
void nd_push_release(nd_push *push);

/* The status that ends a question: NDICE_ERROR_MEMORY if any of its steps lacked memory. */
static inline ndice_status nd_push_finish(nd_push *push, ndice_status status)
{
    const bool lacked_memory = push->lacked_memory;
    push->lacked_memory = false;
    return lacked_memory ? NDICE_ERROR_MEMORY : status;
}

static inline bool nd_is_part_of_sum(const nd_vertex *roll)
{
    return roll->kind <= ND_INDEXED;
}

/* Whether only this folder can answer for the roll: it has endless dice that are taken away. */
static inline bool nd_push_is_needed(nd_push *push, const nd_vertex *roll)
{
    return roll->has_endless && nd_hull_of(push, roll).falls;
}

/* The outcomes at_least..at_most, where INT64_MIN and INT64_MAX stand for no end. */
nd_window nd_window_of(int64_t at_least, int64_t at_most);

/* What nd_push_chance would cost, with little work. It also finds the roll's errors, such as a
 * divisor that can be 0. NDICE_ERROR_NO_METHOD if the question cannot be answered so, and
 * NDICE_ERROR_LIMIT if not for less than the budget, which is given in `tally`. */
ndice_status nd_push_estimate(nd_push_tally *tally, nd_push *push, const nd_vertex *roll,
                              nd_window event, size_t precision);

/* The chance of an event, to the precision that `out` was made with. Bounds have about that many
 * bits, which for opposed endless dice are counted from the point. With ND_UNROUNDED, an event of
 * such dice is NDICE_ERROR_NO_METHOD. */
ndice_status nd_push_chance(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event);

/* The chance that the event fails, which keeps its relative accuracy when the event's is near 1. */
ndice_status nd_push_chance_against(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                    nd_window event);

/* The total of a roll without endless dice: the same as that of its table. */
ndice_status nd_push_total(mpz_t total, nd_push *push, const nd_vertex *roll);

#endif
