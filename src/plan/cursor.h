/* Walks a job's rows in order, while its source does the work that must be done in order. */
#ifndef ND_PLAN_CURSOR_H
#define ND_PLAN_CURSOR_H

#include "plan/row.h"

typedef struct {
    const nd_job *job;
    nd_event left; /* the outcomes whose rows are still to come */
    bool has_remainder_row;
    void *state; /* the source's own */
} nd_cursor;

/* It must be closed from here on. */
void nd_cursor_init(nd_cursor *cursor, const nd_job *job);
ndice_status nd_cursor_open(nd_cursor *cursor, nd_progress *progress);
void nd_cursor_close(nd_cursor *cursor);

/* The next row's outcome, or INT64_MAX. */
ndice_status nd_cursor_peek(int64_t *outcome, nd_cursor *cursor, nd_progress *progress);

/* The entry for any outcome. Its count, if the cursor has it at hand, lasts until the next call. */
ndice_status nd_cursor_seek(nd_entry *entry, nd_cursor *cursor, int64_t outcome,
                            nd_progress *progress);

ndice_status nd_cursor_next(nd_entry *entry, bool *found, nd_cursor *cursor, nd_progress *progress);

/* No more outcomes will come. */
static inline void nd_cursor_stop(nd_cursor *cursor)
{
    cursor->left = (nd_event){INT64_MAX, INT64_MIN};
}

#endif
