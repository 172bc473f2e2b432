/* A sum's dice at a batch of points on one circle. Dice come narrowest first, so the powers that
 * one needs are mostly a product or two away from those of the one before. */
#ifndef ND_ENCLOSE_POINTS_H
#define ND_ENCLOSE_POINTS_H

#include "enclose/batch.h"
#include "poly/sum.h"

/* For x = z^step: x^terms and, if it is kept, 1 + x + ... + x^(terms - 1). */
typedef struct {
    uint64_t step; /* 0 if it is unused */
    uint64_t terms;
    nd_batch power;
    nd_batch sum;
} nd_progression;

typedef struct {
    nd_progression items[3];
    size_t oldest;
} nd_recent;

typedef struct {
    nd_batch z;
    nd_recent powers;
    nd_recent sums;
    double products; /* of batches, so far */
} nd_points;

/* The only point is then the radius; nd_batch_append adds to `z` before any is used. */
void nd_points_start(nd_points *points, const nd_ball *radius);

void nd_points_die(nd_batch *out, nd_points *points, const nd_factor *factor);

/* The generating function, times 1 + z + ... + z^(terms - 1). */
void nd_points_sum(nd_batch *out, nd_points *points, const nd_sum *sum, uint64_t terms);

/* The time of so many products of batches with so many lanes. */
static inline double nd_products_ns(double products, double lanes)
{
    return products * (12 + 5 * lanes);
}

/* About how many products the factor at `index` adds to the generating function. */
double nd_factor_products(const nd_sum *sum, size_t index);

#endif
