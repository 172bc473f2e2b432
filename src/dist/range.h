/* Arithmetic on where outcomes can lie. */
#ifndef ND_DIST_RANGE_H
#define ND_DIST_RANGE_H

#include "base/integers.h"

/* Every outcome is low + stride * k for some k >= 0, and at most high. */
typedef struct {
    nd_int128 low;
    nd_int128 high;
    nd_int128 stride; /* 0 if low = high */
    bool overflowed;  /* the figures above are then meaningless */
} nd_range;

/* Every integer between the two. */
nd_range nd_range_between(nd_int128 low, nd_int128 high);

nd_range nd_range_plus(nd_range a, nd_range b);
nd_range nd_range_times(nd_range a, nd_range b);
nd_range nd_range_quotient(nd_range a, nd_range b);
nd_range nd_range_either(nd_range a, nd_range b);
/* The sum of any number of independent rolls within `count`, which is not negative. */
nd_range nd_range_copies(nd_range one, nd_range count);

static inline bool nd_range_is_within_limit(nd_range range)
{
    return !range.overflowed && nd_is_outcome(range.low) && nd_is_outcome(range.high);
}

/* The strides from low to high. */
static inline double nd_range_span(nd_range range)
{
    return range.stride == 0 ? 0 : (double)(range.high - range.low) / (double)range.stride;
}

/* Whether an outcome could lie in at_least..at_most. */
bool nd_range_meets(nd_range range, int64_t at_least, int64_t at_most);

#endif
