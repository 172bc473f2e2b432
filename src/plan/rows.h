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
};

#endif
