#include "curve.h"

#include <math.h>
#include <stdlib.h>

enum {
    CAPACITY = 1 << 16,
    BUCKETS = CAPACITY / 8 /* still ten for each pixel */
};

/* Of the peak: a thirtieth of a pixel, or 4.3 standard deviations from the top of a bell. */
static const double VISIBLE_SHARE = 1e-4;

uint64_t distance(int64_t from, int64_t to)
{
    return (uint64_t)to - (uint64_t)from;
}

uint64_t common_stride(uint64_t stride, int64_t one, int64_t other)
{
    uint64_t gap = one < other ? distance(one, other) : distance(other, one);
    while (gap > 0) {
        const uint64_t rest = stride % gap;
        stride = gap;
        gap = rest;
    }
    return stride;
}

static void drop_low_points(curve *self, double visible)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++)
        if (self->points[i].chance > visible)
            self->points[kept++] = self->points[i];
    self->count = kept;
}

/* The last point of a level stretch stays too, for a step may be drawn from either side. */
static void drop_level_points(curve *self, double visible)
{
    point *points = self->points;
    double level = points[0].chance;
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        const bool is_step = fabs(points[i].chance - level) > visible;
        if (is_step)
            level = points[i].chance;
        if (is_step || (i + 1 < self->count && fabs(points[i + 1].chance - level) > visible))
            points[kept++] = points[i];
    }
    self->count = kept > 0 ? kept : 1;
}

void curve_trim(curve *self)
{
    if (self->count > 0)
        (self->is_cumulative ? drop_level_points : drop_low_points)(self,
                                                                    self->peak * VISIBLE_SHARE);
}

/* Keeps the tallest point of each bucket of outcomes. */
static void merge_neighbours(curve *self)
{
    point *points = self->points;
    const int64_t first = points[0].outcome;
    const uint64_t width = distance(first, points[self->count - 1].outcome) / BUCKETS + 1;
    size_t last = 0;
    for (size_t i = 1; i < self->count; i++) {
        if (distance(first, points[i].outcome) / width >
            distance(first, points[last].outcome) / width)
            points[++last] = points[i];
        else if (points[i].chance > points[last].chance)
            points[last] = points[i];
    }
    self->count = last + 1;
}

ndice_status curve_add(curve *self, point next)
{
    if (!self->points)
        self->points = calloc(CAPACITY, sizeof *self->points);
    if (!self->points)
        return NDICE_ERROR_MEMORY;
    self->peak = fmax(self->peak, next.chance);
    if (next.chance > 0 || self->is_cumulative)
        self->points[self->count++] = next;
    if (self->count < CAPACITY)
        return NDICE_OK;
    curve_trim(self);
    if (self->count > CAPACITY / 2)
        merge_neighbours(self);
    /* Trimming can drop the newest point, where a step may yet begin. */
    if (self->is_cumulative && self->points[self->count - 1].outcome < next.outcome)
        self->points[self->count++] = next;
    return NDICE_OK;
}
