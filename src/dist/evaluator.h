/* Works out the vertices of a graph, and remembers those that will be asked for again.
 *
 * Each step is admitted from the real sizes of its operands before it allocates. An evaluator
 * belongs to one thread at a time, and may serve many questions.
 */
#ifndef ND_DIST_EVALUATOR_H
#define ND_DIST_EVALUATOR_H

#include "base/progress.h"
#include "dist/memo.h"
#include "dist/play/loops.h"
#include "dist/tuples.h"

/* Start from {0}, lower an expression into `graph`, and set `progress` for each question. */
typedef struct {
    nd_graph graph;
    nd_progress *progress;
    nd_bindings bindings;
    nd_names varying; /* the names that can differ between two visits of the vertex in hand */
    nd_memo memo;
    nd_tuples tuples;  /* whose ids are the outcomes of several results */
    double bytes;      /* in all its tables, remembered or in use */
    double peak_bytes; /* the most that a step was admitted with */

    /* See pools/hand.h. */
    const struct nd_hand *hands[ND_SLOTS]; /* of the names that hold dice, and else NULL */
    int64_t hands_bound;
    struct nd_walks *walks; /* see pools/replay.h */

    nd_loops loops;

    /* See reach.h. */
    int64_t reach;        /* how far above its least outcome an endless explosion is made exact */
    int64_t reached;      /* the least that one was, which whole rolls make `reach` or more */
    double reach_per_bit; /* the most that an explosion took to halve its remainder */
    bool needs_reach;     /* the last failure would go away with a greater reach */

    /* See survival.h. */
    mpq_ptr survival;   /* so far, of the nearest vertex in hand that has a given; or NULL */
    bool is_thrown_out; /* the failure under way says only that this vertex never survives */
    uint32_t thrown_at; /* the place of a given that has thrown a roll out */

    /* See admission.h. */
    const nd_vertex *doubted;
    bool wants_table;
    double doubt_ends_at;
    bool is_doubt_prolonged;
    struct nd_measured *measured; /* by the index of the vertex */
    size_t measured_count;
} nd_evaluator;

void nd_evaluator_release(nd_evaluator *evaluator);

/* Fails with a message that gives a place in the expression's text. */
#define ND_FAIL_IN(evaluator, offset, status, ...)                                                 \
    (nd_set_error((evaluator)->progress->ctx, __VA_ARGS__),                                        \
     nd_set_error_place((evaluator)->progress->ctx, (evaluator)->graph.expr->text, offset),        \
     (ndice_status)(status))

/* A name's value, and what it displaced. */
typedef struct {
    size_t slot;
    int64_t value;
    bool is_open; /* it may be any value from `value` up */
    bool is_varying;
} nd_binding;

/* Returns the slot's former binding. Bind that afterwards to restore it. */
nd_binding nd_bind(nd_evaluator *evaluator, nd_binding binding);

/* Whether it has one known value under the present bindings. */
static inline bool nd_is_known(const nd_vertex *vertex, const nd_evaluator *evaluator)
{
    return !vertex->has_dice && !nd_names_meet(&vertex->free_names, &evaluator->bindings.open);
}

/* The outcome that stands for several results, for as long as the evaluator lasts. */
#define ND_MOST_TUPLE_ID (INT64_C(1) << 60)
ndice_status nd_tuple_id(int64_t *id, const int64_t *values, size_t width, nd_evaluator *evaluator);

/* The value of a fixed vertex. NDICE_ERROR_NO_METHOD if that depends on a remainder. */
ndice_status nd_fixed_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator);

/* The table of a vertex, at the present reach. It is on loan until nd_give_back, and NULL after a
 * failure. Operations call these; a question starts at nd_find_table or nd_find_sum. */
ndice_status nd_evaluate(const ndice_dist **table, const nd_vertex *vertex,
                         nd_evaluator *evaluator);
void nd_give_back(const ndice_dist *table, nd_evaluator *evaluator);

/* The same into a new distribution, which the caller may change, and clears even after a failure.
 * Its memory no longer counts in the evaluator's. */
ndice_status nd_evaluate_own(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator);

/* The same two, for a die that is rolled so many times, at least once if it has a given. */
ndice_status nd_evaluate_rolls(const ndice_dist **table, const nd_vertex *vertex, uint64_t rolls,
                               nd_evaluator *evaluator);
ndice_status nd_evaluate_die(ndice_dist *out, const nd_vertex *vertex, uint64_t rolls,
                             nd_evaluator *evaluator);

/* For a mixture, which does its own weighting. The table has no rows if the branch never survives.
 * The chance that it does lasts as long as the loan, and is NULL if there is no given. */
ndice_status nd_evaluate_branch(const ndice_dist **table, mpq_srcptr *survival,
                                const nd_vertex *vertex, nd_evaluator *evaluator);

#endif
