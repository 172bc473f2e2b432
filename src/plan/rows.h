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

#endif
