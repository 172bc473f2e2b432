/* A sum's counts modulo the query's modulus, worked out on words. */
#ifndef ND_PLAN_RESIDUE_SOURCE_H
#define ND_PLAN_RESIDUE_SOURCE_H

#include "plan/job.h"

/* For a sum's job that has its exact route: takes the job over, if words are cheaper. */
void nd_consider_residues(nd_job *job, ndice_ctx *ctx);

extern const nd_source nd_residue_source;

/* Whether its rows' counts and totals are reduced already, so that 0 is no sign of impossibility.
 */
static inline bool nd_job_holds_residues(const nd_job *job)
{
    return job->source == &nd_residue_source;
}

#endif
