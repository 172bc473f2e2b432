/* Thins a curve: first what is too low or too level to see, then neighbours within a pixel. */
#include "render/curve.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_POINTS = 1 << 16,
    BUCKETS = MAX_POINTS / 8 /* still ten for each pixel */
};

/* Of the peak: a thirtieth of a pixel, or 4.3 standard deviations from the top of a bell. */
static const double VISIBLE_SHARE = 1e-4;

static void drop_low_points(nd_curve *self, double visible)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++)
        if (self->points[i].y > visible)
            self->points[kept++] = self->points[i];
    self->count = kept;
}

/* The last point of a level stretch stays too, for a step may be drawn from either side. */
static void drop_level_points(nd_curve *self, double visible)
{
    nd_curve_point *points = self->points;
    double level = points[0].y;
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        const bool is_step = fabs(points[i].y - level) > visible;
        if (is_step)
            level = points[i].y;
        if (is_step || (i + 1 < self->count && fabs(points[i + 1].y - level) > visible))
            points[kept++] = points[i];
    }
    self->count = kept > 0 ? kept : 1;
}

void nd_curve_trim(nd_curve *self)
{
    if (self->count > 0)
        (self->kind == ND_CURVE_CUMULATIVE ? drop_level_points
                                           : drop_low_points)(self, self->peak * VISIBLE_SHARE);
}

/* Keeps the tallest point of each bucket of outcomes. */
static void merge_neighbours(nd_curve *self)
{
    nd_curve_point *points = self->points;
    const int64_t first = points[0].x;
    const uint64_t width = nd_distance(first, points[self->count - 1].x) / BUCKETS + 1;
    size_t last = 0;
    for (size_t i = 1; i < self->count; i++) {
        if (nd_distance(first, points[i].x) / width > nd_distance(first, points[last].x) / width)
            points[++last] = points[i];
        else if (points[i].y > points[last].y)
            points[last] = points[i];
    }
    self->count = last + 1;
}

ndice_status nd_curve_add(nd_curve *self, nd_curve_point next)
{
    const bool is_cumulative = self->kind == ND_CURVE_CUMULATIVE;
    if (self->count + 1 >= self->capacity) {
        const size_t capacity = 2 * self->capacity + 64;
        nd_curve_point *points = realloc(self->points, capacity * sizeof *points);
        if (!points)
            return NDICE_ERROR_MEMORY;
        self->points = points;
        self->capacity = capacity;
    }
    self->peak = fmax(self->peak, next.y);
    if (next.y > 0 || self->kind != ND_CURVE_PMF)
        self->points[self->count++] = next;
    if (self->count < MAX_POINTS || self->kind == ND_CURVE_AGAINST_N)
        return NDICE_OK;
    nd_curve_trim(self);
    if (self->count > MAX_POINTS / 2)
        merge_neighbours(self);
    /* Trimming can drop the newest point, where a step may yet begin. */
    if (is_cumulative && self->points[self->count - 1].x < next.x)
        self->points[self->count++] = next;
    return NDICE_OK;
}
