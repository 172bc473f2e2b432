/* What an evaluator knows of its loops.
 *
 * The text of a loop tells neither its outcomes, nor its cost, nor whether its steps have a
 * greatest number. So before any bound is taken, a survey visits the states of each loop, under all
 * the values that the names around it take.
 */
#ifndef ND_DIST_PLAY_LOOPS_H
#define ND_DIST_PLAY_LOOPS_H

#include "base/budget.h"
#include "dist/range.h"
#include "graph/graph.h"

/* How long a survey goes on before it takes a loop's states to have no end. */
typedef enum {
    ND_GLANCE,  /* a moment, for all the loops together */
    ND_BOUNDED, /* for rows and events up to a bound, which steps can give without all its states */
    ND_THOROUGH
} nd_patience;

#define ND_LAST_STEP_BITS 48

/* Of one play of a loop, or the greatest over several. {0} is for none. */
typedef struct {
    bool is_seen;
    bool is_endless;   /* its steps have no greatest number, or are not known to */
    bool is_boundless; /* the survey did not come to the end of its states */
    bool is_unknown;   /* it may be played in ways that the survey did not see */
    nd_range range;    /* of its outcomes; if it is endless, of the least */
    double rows;
    double bits;  /* of the total, unless it is endless */
    nd_cost cost; /* likewise; and then of one order of its moments */

    /* For the table of an endless one. */
    double states;
    double edges;
    double step_bits;     /* that each step adds to the total */
    double usual_steps;   /* beyond the least */
    double steps_per_bit; /* by which the remainder falls */
    double last_step;     /* if known, it goes on longer with a chance below 2^-ND_LAST_STEP_BITS */
    double depth;         /* if boundless, its states and edges are those within so many steps, */
    double growth;        /* and grow as this power of them */
} nd_play_facts;

/* One for each id. */
typedef struct {
    nd_play_facts facts;
    nd_range parts[]; /* of each name in the last state */
} nd_loop_record;

/* {0} is empty. */
typedef struct {
    void **records; /* nd_loop_record, by id; NULL if it has not been played */
    size_t record_count;
    void **chains; /* nd_chain, of the loops with no free names, by the index of the vertex */
    size_t chain_count;
    nd_patience patience; /* of the survey under way, or the last that was finished */
    double spent_ns;      /* by that survey, on the states of loops with free names */
    bool is_surveying;
    bool is_settled;            /* more patience would tell no more */
    const nd_vertex *boundless; /* such a loop, or NULL */
} nd_loops;

void nd_loops_release(nd_loops *loops);

/* NULL if there is none. */
static inline nd_loop_record *nd_loop_record_of(const nd_vertex *vertex, const nd_loops *loops)
{
    return vertex->loop.id < loops->record_count ? loops->records[vertex->loop.id] : NULL;
}

/* Those of its own chain if that is kept, and else of all the plays of its id. */
nd_play_facts nd_play_facts_of(const nd_vertex *loop, const nd_loops *loops);

/* Where an ND_PART lies. */
nd_range nd_part_range(const nd_vertex *part, const nd_loops *loops);

#endif
