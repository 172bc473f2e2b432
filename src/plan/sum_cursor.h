/* The cursor's part of the sum source: it runs a stream, or builds a table and reads it. */
#ifndef ND_PLAN_SUM_CURSOR_H
#define ND_PLAN_SUM_CURSOR_H

#include "plan/cursor.h"

/* As the members of nd_source. */
ndice_status nd_sum_cursor_open(nd_cursor *cursor, nd_progress *progress);
void nd_sum_cursor_close(nd_cursor *cursor);
ndice_status nd_sum_cursor_peek(int64_t *outcome, nd_cursor *cursor, nd_progress *progress);
ndice_status nd_sum_cursor_read(nd_entry *entry, nd_cursor *cursor, nd_progress *progress);
ndice_status nd_sum_cursor_finish(nd_cursor *cursor, nd_progress *progress);

#endif
