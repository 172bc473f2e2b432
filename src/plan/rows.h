/* A job under way. */
#ifndef ND_PLAN_ROWS_H
#define ND_PLAN_ROWS_H

#include "plan/cursor.h"

struct ndice_rows {
    ndice_ctx fallback; /* for a caller who gave none */
    nd_job job;
    nd_progress progress;
    nd_cursor cursor;
    ndice_row row;
    ndice_status failure; /* once set, it is the answer to every move, so no row is skipped */
};

/* For rows whose job is routed and whose progress is set. They must be closed even after a failure,
 * which leaves the job to its owner. */
ndice_status nd_rows_open(ndice_rows *rows);
void nd_rows_close(ndice_rows *rows);

#endif
