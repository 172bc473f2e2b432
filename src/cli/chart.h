/* What a chart shows. */
#ifndef CLI_CHART_H
#define CLI_CHART_H

#include <stdio.h>

#include "curve.h"
#include "job.h"

typedef struct {
    const job *work;
    curve curves[MAX_EXPRESSIONS];
    uint64_t row_count;
    int64_t first, last; /* the outcomes of the rows */
    int64_t low, high;   /* those that are drawn */
    uint64_t stride;     /* that divides the gaps between the rows; at least 1 */
    double peak;

    bool has_remainder; /* above the bound */
    int64_t bound;
    double remainders[MAX_EXPRESSIONS];
} chart;

void print_svg(FILE *svg, const chart *shown);

#endif
