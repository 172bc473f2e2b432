/* Small walks, remembered by their dice and their first term. The rounds of a loop mostly differ in
 * constants that the term leaves out, so one walk serves them all. */
#ifndef ND_DIST_POOLS_REPLAY_H
#define ND_DIST_POOLS_REPLAY_H

#include "dist/pools/walk.h"

/* The classes of a walk that is under way. Start from {0}, which records nothing. */
typedef struct {
    bool is_on;
    bool lacked_memory;
    int64_t walk;
    int64_t *words;
    size_t count;
    size_t capacity;
} nd_recording;

/* Visits the job's classes if they are remembered, and else starts to record them if it can. The
 * store holds only the nodes of the term. */
ndice_status nd_replay_walk(bool *is_done, nd_recording *recording, const nd_walk_job *job,
                            const nd_term_store *store, nd_walk_term term, nd_evaluator *evaluator);

void nd_record_class(nd_recording *recording, const nd_walk_job *job, const nd_hand *hands,
                     const mpz_t ways);

/* Releases it, and passes on the status of its walk. After a success, the classes are remembered.
 */
ndice_status nd_end_recording(nd_recording *recording, ndice_status status,
                              nd_evaluator *evaluator);

/* Returns the bytes that this freed. */
double nd_walks_release(struct nd_walks *walks);

#endif
