/* The rows of all a section's rolls, side by side over the union of their outcomes. */
#ifndef ND_RENDER_SIDE_BY_SIDE_H
#define ND_RENDER_SIDE_BY_SIDE_H

#include "render/document.h"

typedef struct {
    const ndice_document *document;
    ndice_query query;
    ndice_rows *streams[NDICE_MAX_ROLLS];
    ndice_row *rows[NDICE_MAX_ROLLS]; /* the current row of each roll */
    ndice_row *lead; /* the one that gives the outcome or is the remainder; NULL after the last */
    bool is_ending;  /* no row can follow the current one */
} nd_side_by_side;

/* The section's query. Beside an endless roll, every table goes as far as the longest would alone.
 */
ndice_status nd_shared_query(ndice_query *query, const ndice_document *document);

/* Call nd_side_by_side_close afterwards, whatever the result. */
ndice_status nd_side_by_side_open(nd_side_by_side *self, const ndice_document *document,
                                  const ndice_query *query);
void nd_side_by_side_close(nd_side_by_side *self);

ndice_status nd_side_by_side_next(nd_side_by_side *self);

/* Appends the outcome of a row of one result, as in "12", or ">12" for a remainder. */
static inline void nd_add_outcome(ndice_buffer *text, const ndice_row *row)
{
    if (ndice_row_is_remainder(row))
        nd_buffer_add_text(text, ">");
    nd_buffer_add_integer(text, ndice_row_outcome(row));
}

#endif
