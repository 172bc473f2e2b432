/* Checks a stream's rows as they pass: their counts by fingerprint at the end, and each row's
 * cumulative value against the counts so far. */
#ifndef ND_PLAN_STREAM_CHECK_H
#define ND_PLAN_STREAM_CHECK_H

#include "plan/job.h"
#include "poly/check.h"

typedef struct {
    nd_fingerprint counts;
    uint64_t below; /* residues */
    uint64_t total;
} nd_stream_check;

ndice_status nd_stream_check_start(nd_stream_check *check, const nd_job *job,
                                   nd_progress *progress);

/* For each k of the job's window in turn, with its count and its quantity's value. */
ndice_status nd_stream_check_row(nd_stream_check *check, const nd_job *job, uint64_t k,
                                 const nd_limbs *count, const nd_limbs *value,
                                 nd_progress *progress);

#endif
