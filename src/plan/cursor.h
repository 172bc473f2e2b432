/* Walks a job's rows in order, doing the part of the work that must be done in order. */
#ifndef ND_PLAN_CURSOR_H
#define ND_PLAN_CURSOR_H

#include "plan/row.h"
#include "plan/stream_check.h"

typedef struct {
    const nd_job *job;
    bool finished;
    uint64_t k; /* the least not yet given */

    nd_stream *stream;
    bool checking;
    nd_stream_check check;

    nd_poly table;
    size_t next_row;
    mpz_t below; /* the counts before next_row, added up */
    mpz_t total;
    mpz_t value;
} nd_cursor;

/* The cursor must be closed even after a failure. */
ndice_status nd_cursor_open(nd_cursor *cursor, const nd_job *job, nd_progress *progress);
void nd_cursor_close(nd_cursor *cursor);

/* The entry's count lasts until the next call. */
ndice_status nd_cursor_next(nd_entry *entry, bool *found, nd_cursor *cursor, nd_progress *progress);

#endif
