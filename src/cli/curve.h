/* The points of one expression in a chart, thinned as they come so that memory is bounded. */
#ifndef CLI_CURVE_H
#define CLI_CURVE_H

#include "ndice.h"

typedef struct {
    int64_t outcome;
    double chance;
} point;

/* Starts as zeros, but for is_cumulative. */
typedef struct {
    bool is_cumulative;
    point *points; /* ascending; the owner frees them */
    size_t count;
    double peak;
} curve;

ndice_status curve_add(curve *self, point next);

/* Drops what no eye could see: chances far below the peak or, if they are cumulative, those that
 * hardly differ from the one before. */
void curve_trim(curve *self);

/* Exact for any two outcomes in order, though they may be 2^63 apart. */
uint64_t distance(int64_t from, int64_t to);

/* The greatest common divisor of a stride and the distance between two outcomes in either order. */
uint64_t common_stride(uint64_t stride, int64_t one, int64_t other);

#endif
