/* The points of one curve in a chart, thinned as they come so that memory is bounded. */
#ifndef ND_RENDER_CURVE_H
#define ND_RENDER_CURVE_H

#include "base/integers.h"

/* An outcome and its chance, or n and the value there. */
typedef struct {
    int64_t x;
    double y;
} nd_curve_point;

typedef enum {
    ND_CURVE_PMF,
    ND_CURVE_CUMULATIVE,
    ND_CURVE_AGAINST_N /* never thinned, and in any order; NaN stands for no value */
} nd_curve_kind;

/* Starts as zeros, but for its kind and its name. The owner frees the name and the points. */
typedef struct {
    nd_curve_kind kind;
    char *name;
    nd_curve_point *points; /* ascending */
    size_t count, capacity;
    double peak;
    bool has_remainder;
    nd_curve_point remainder; /* the chance of all that is above an outcome */
} nd_curve;

ndice_status nd_curve_add(nd_curve *self, nd_curve_point next);

/* Drops what no eye could see: chances far below the peak or, if they are cumulative, those that
 * hardly differ from the one before. */
void nd_curve_trim(nd_curve *self);

#endif
