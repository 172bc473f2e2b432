/* The rows of all a job's expressions, side by side over the union of their outcomes. */
#ifndef CLI_LINEUP_H
#define CLI_LINEUP_H

#include "job.h"

typedef struct {
    const job *work;
    ndice_rows *streams[MAX_EXPRESSIONS];
    ndice_row *rows[MAX_EXPRESSIONS]; /* the current row of each expression */
    bool is_ending;                   /* no row can follow the current one */
} lineup;

/* Beside an endless roll, has every table go as far as the longest would alone. */
ndice_status share_bound(job *work);

/* Call lineup_close afterwards, whatever the result. */
ndice_status lineup_open(lineup *self, const job *work);
void lineup_close(lineup *self);

/* Moves all the rows on. The lead is the one of them that gives the outcome and says whether this
 * is the remainder, or NULL after the last. */
ndice_status lineup_next(ndice_row **lead, lineup *self);

/* The formats. They leave a failed write in the output, and may then give NDICE_ERROR_CANCELLED. */
ndice_status write_records(lineup *source); /* tsv, csv, json and list */
ndice_status write_table(lineup *source);
ndice_status write_chart(lineup *source);

#endif
