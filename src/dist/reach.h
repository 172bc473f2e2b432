/* Remainders: works a vertex out far enough for a question, by following its endless explosions
 * ever farther until the answer is exact. dist.h says how a table holds what remains. */
#ifndef ND_DIST_REACH_H
#define ND_DIST_REACH_H

#include "dist/bound.h"

typedef struct {
    int64_t exact_through; /* every outcome up to this; INT64_MAX for a closed table */
    mpq_srcptr remainder;  /* if set, less than this chance may be left, which is positive */
    int64_t enough_reach;  /* if set, it is proved to meet the need, so no attempt goes farther */
} nd_need;

#define ND_NEED_ALL ((nd_need){.exact_through = INT64_MAX})

#define ND_MOST_REACH 0x1p61

/* The start of a question: the table of any vertex, into a new distribution that is cleared even
 * after a failure. It admits its own work. If the table is open, its remainder starts at a place
 * that depends on the need alone. */
ndice_status nd_find_table(ndice_dist *out, const nd_vertex *vertex, nd_need need,
                           nd_evaluator *evaluator);

/* The forecast for that call: at the reach that the need is likely to take, with all the attempts.
 */
nd_bound nd_bound_for_need(const nd_vertex *vertex, nd_need need, const nd_evaluator *evaluator);

/* An outcome beyond which less than that chance lies, if only listed dice explode and there is no
 * given; or INT64_MAX. */
nd_int128 nd_outcome_leaving(const nd_vertex *vertex, mpq_srcptr remainder,
                             const nd_evaluator *evaluator);

/* The first outcome beyond which less than that chance remains, in a table that meets the need. */
int64_t nd_dist_last_before(const ndice_dist *dist, const mpq_t remainder);

/* ---- For the operations ---- */

enum {
    ND_FIRST_REACH = 32,
    ND_FIRST_STEPS = 2 /* instead, if the states of a loop may multiply with each step */
};

/* The answer depends on a remainder as it stands: nd_find_table will try again, farther. */
static inline ndice_status nd_reach_farther(nd_evaluator *evaluator)
{
    evaluator->needs_reach = true;
    return ND_FAIL(evaluator->progress->ctx, NDICE_ERROR_NO_METHOD,
                   "there is no exact answer at hand for an explosion within another");
}

static inline int64_t nd_reach(const nd_evaluator *evaluator)
{
    return ND_MAX(evaluator->reach, evaluator->loops.boundless ? ND_FIRST_STEPS : ND_FIRST_REACH);
}

/* As nd_evaluate, for a use that can take no remainder. `what` names that use in the refusal. */
ndice_status nd_evaluate_closed(const ndice_dist **table, const nd_vertex *vertex, const char *what,
                                nd_evaluator *evaluator);

#define ND_CAPPING_ADVICE "as with explode(d6,20) for d6!, or min(A,100) for any endless A"

/* It depends on the remainder at every reach. */
#define ND_FAIL_ENDLESS(evaluator, vertex, what)                                                   \
    ND_FAIL_IN(evaluator, (vertex)->offset, NDICE_ERROR_NO_METHOD,                                 \
               "there is no exact answer at hand for %s; cap it, " ND_CAPPING_ADVICE, what)

#endif
