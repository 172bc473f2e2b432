/* Rolls of several results. Their table's outcomes number the rows from 0, in dictionary order, so
 * cursors, shards and threads treat it like any other. */
#ifndef ND_PLAN_JOINT_H
#define ND_PLAN_JOINT_H

#include "plan/query.h"
#include "plan/table.h"

/* Renumbers a table of tuples' ids, and gives it its `results`. */
ndice_status nd_table_order_results(nd_table *table, const nd_evaluation *evaluation,
                                    nd_progress *progress);
nd_cost nd_ordering_cost(double rows, size_t width);

/* NDICE_ERROR_INPUT for several results. The message goes on "..., and `use`". */
ndice_status nd_require_one_outcome(const ndice_roll *roll, const char *use, ndice_ctx *ctx);

/* The same, if the query needs outcomes that can be compared. */
ndice_status nd_check_joint_query(const ndice_roll *roll, const ndice_query *query, ndice_ctx *ctx);

#endif
