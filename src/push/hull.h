/* Where the outcomes of a roll lie, endless or not, and whether its ends can occur. */
#ifndef ND_PUSH_HULL_H
#define ND_PUSH_HULL_H

#include "base/integers.h"
#include "graph/graph.h"

typedef struct nd_push nd_push;

/* Stands for no end. Every other end is within ND_FARTHEST of 0. */
#define ND_INFINITE ((nd_int128)1 << 100)
#define ND_FARTHEST ((nd_int128)NDICE_MAX_OUTCOME + 1)

/* The outcomes low..high; none if low > high. */
typedef struct {
    nd_int128 low;
    nd_int128 high;
} nd_window;

#define ND_EVERYWHERE ((nd_window){-ND_INFINITE, ND_INFINITE})

static inline bool nd_is_finite(nd_int128 end)
{
    return end > -ND_INFINITE && end < ND_INFINITE;
}

typedef struct {
    nd_int128 low; /* empty if above `high` */
    nd_int128 high;
    uint64_t stride; /* every outcome is `anchor` plus a multiple of it; 0 for one value */
    int64_t anchor;
    bool meets_low; /* that end is proved to occur or, if infinite, to be approached */
    bool meets_high;
    bool may_fail; /* an error, such as a divisor of 0, is not ruled out */
    bool falls;    /* it or a part has no least outcome, so the evaluator has no table for it */
} nd_hull;

typedef struct nd_named_hull {
    size_t slot;
    nd_hull value;
    const struct nd_named_hull *outer;
} nd_named_hull;

/* Free names take their hulls from push->names. Small parts may be worked out as tables. Where a
 * limit is met, or memory runs out, the hull is only wider. */
nd_hull nd_hull_of(nd_push *push, const nd_vertex *vertex);

/* The same, with one more name. */
nd_hull nd_hull_given(nd_push *push, const nd_vertex *vertex, size_t slot, nd_hull value);

/* The hull of those outcomes of a vertex that lie in a window. */
nd_hull nd_hull_within(nd_push *push, const nd_vertex *vertex, nd_window window);

/* ---- Arithmetic, for independent rolls ---- */

#define ND_NO_OUTCOMES ((nd_hull){.low = ND_INFINITE, .high = -ND_INFINITE})

/* Every integer of the window, with neither end proved unless they are the same. */
nd_hull nd_hull_between(nd_int128 low, nd_int128 high);

static inline nd_hull nd_hull_at(nd_int128 value)
{
    return nd_hull_between(value, value);
}

static inline bool nd_hull_is_empty(nd_hull hull)
{
    return hull.low > hull.high;
}

static inline bool nd_hull_is_point(nd_hull hull)
{
    return hull.low == hull.high && nd_is_finite(hull.low);
}

/* Its part in the window, with the ends moved in to its stride. */
nd_hull nd_hull_clip(nd_hull hull, nd_window window);

nd_hull nd_hull_plus(nd_hull a, nd_hull b);
nd_hull nd_hull_times(nd_hull a, nd_hull b);
/* For a divisor of one sign. */
nd_hull nd_hull_quotient(nd_hull a, nd_hull divisor);
nd_hull nd_hull_either(nd_hull a, nd_hull b);
nd_hull nd_hull_greatest(nd_hull a, nd_hull b);
/* The sum of `count` rolls. */
nd_hull nd_hull_copies(nd_hull one, nd_hull count);

static inline nd_hull nd_hull_negate(nd_hull hull)
{
    return nd_hull_times(hull, nd_hull_at(-1));
}

/* ---- Windows ---- */

static inline nd_window nd_window_meet(nd_window a, nd_window b)
{
    return (nd_window){ND_MAX(a.low, b.low), ND_MIN(a.high, b.high)};
}

/* The outcomes below a window, or above it. */
nd_window nd_window_beside(nd_window window, bool above);

/* The x with x `relation` value; for ND_NOT_EQUAL, those with which it fails. */
nd_window nd_window_where(nd_relation relation, nd_int128 value);

#endif
