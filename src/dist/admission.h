/* Which work may start.
 *
 * A bound from the graph alone can be far too wide, so one that is past a limit does not refuse a
 * question by itself: it puts it in doubt. The work starts, and after a moment the bound is taken
 * again, with the real sizes of the parts that are done. Only that one refuses.
 */
#ifndef ND_DIST_ADMISSION_H
#define ND_DIST_ADMISSION_H

#include "dist/bound.h"

/* Around the work of a question, which wants the whole table or only the terms of a sum. The second
 * is called even after a failure of the first. */
ndice_status nd_begin_question(const nd_vertex *vertex, const nd_bound *bound, bool wants_table,
                               nd_evaluator *evaluator);
void nd_end_question(nd_evaluator *evaluator);

/* For work whose bound is only a forecast, which may be far too high: the moment is four times as
 * long, and a forecast that is past only the limit on memory waits until much is really held. */
void nd_prolong_doubt(nd_evaluator *evaluator);

/* Before a step allocates. To make room, it forgets what is remembered. It counts nothing. */
ndice_status nd_admit_work(nd_cost step, nd_evaluator *evaluator);

/* Counts work that is too small to admit. */
ndice_status nd_count_work(double nanoseconds, nd_evaluator *evaluator);

/* While a question is in doubt, keeps the size of a finished table; and puts it into a bound. */
void nd_measure(const nd_vertex *vertex, const ndice_dist *table, nd_evaluator *evaluator);
void nd_use_measurement(nd_bound *bound, const nd_vertex *vertex, const nd_evaluator *evaluator);

#endif
