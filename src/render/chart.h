/* What a chart shows: curves over outcomes or, in a sweep of events or statistics, over n. */
#ifndef ND_RENDER_CHART_H
#define ND_RENDER_CHART_H

#include "plan/query.h"
#include "render/curve.h"

typedef struct {
    nd_curve curves[NDICE_MAX_ROLLS];
    size_t count;
    size_t next_curve; /* against n, the one that the section's next value joins */
    uint64_t x_count;
    int64_t first, last; /* the least and the greatest x */
    uint64_t stride;     /* that divides the gaps between them */
    nd_event whole;      /* the ends of the tables, which may lie beyond those */

    /* Chosen last. */
    int64_t low, high; /* the x that are drawn */
    double trough, peak;
} nd_chart;

static inline void nd_widen(nd_event *range, int64_t low, int64_t high)
{
    *range = (nd_event){ND_MIN(range->at_least, low), ND_MAX(range->at_most, high)};
}

void nd_chart_clear(nd_chart *chart);

/* Has a chart of a vast sum ask only for the rows near its mass. `whole` becomes the ends that the
 * table had before, or is empty if nothing was cut. */
ndice_status nd_narrow_to_mass(ndice_query *query, nd_event *whole, const ndice_document *document);

void nd_draw_svg(ndice_buffer *svg, const ndice_document *document);

#endif
