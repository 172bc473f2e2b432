/* The sizes that a job cannot pass, where the cost by which it is admitted is only a likely one. */
#ifndef ND_PLAN_CEILING_H
#define ND_PLAN_CEILING_H

#include "plan/job.h"

/* Raises an estimate's sizes to upper bounds, for a job that nd_job_estimate has looked at. The job
 * is routed unless it still waits for its table. With `is_table`, it is that of an ndice_dist. */
ndice_status nd_find_ceiling(ndice_estimate *estimate, const nd_job *job, bool is_routed,
                             bool is_table, nd_progress *progress);

#endif
