/* A sum's whole table, which its roll then keeps. */
#ifndef ND_PLAN_WHOLE_TABLE_H
#define ND_PLAN_WHOLE_TABLE_H

#include "plan/job.h"

/* The job of building it, by the cheapest method. */
ndice_status nd_plan_whole_sum(nd_job *job, ndice_roll *roll, nd_progress *progress);

/* Before a sum's next question: builds it once the questions so far have cost as much, if it is
 * small. So a long run of questions costs at most about twice what the better way would have. */
ndice_status nd_keep_table_if_due(ndice_roll *roll, const ndice_query *query,
                                  nd_progress *progress);

#endif
