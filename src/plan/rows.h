/* A job under way: its cursor, and the row where that stands. */
#ifndef ND_PLAN_ROWS_H
#define ND_PLAN_ROWS_H

#include "plan/cursor.h"

struct ndice_rows {
    nd_job job;
    nd_progress *progress; /* with the context */
    nd_cursor cursor;
    ndice_row row;
    ndice_status failure; /* once set, it is the answer to every move, so no row is skipped */

    /* Only in rows that were handed to a caller. */
    ndice_ctx fallback; /* for one who gave no context */
    nd_progress own_progress;
    ndice_roll *own_roll; /* for one who gave only an expression */
};

/* For rows whose job is routed and whose meter is set. They must be closed even after a failure. */
ndice_status nd_rows_open(ndice_rows *rows);
void nd_rows_close(ndice_rows *rows);

#endif
