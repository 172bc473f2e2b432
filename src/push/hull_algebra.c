/* Interval arithmetic with infinite ends, which also tracks a stride and whether each end occurs.
 */
#include "push/hull.h"

/* One end of a hull. */
typedef struct {
    nd_int128 at;
    bool is_met;
} end;

static end end_of(nd_hull hull, bool high)
{
    return high ? (end){hull.high, hull.meets_high} : (end){hull.low, hull.meets_low};
}

/* An end past the limit on outcomes is moved outward to one that can be held. */
static nd_hull from_ends(end low, end high, nd_uint128 stride, nd_int128 anchor)
{
    if (nd_is_finite(low.at) && !nd_is_outcome(low.at))
        low = (end){low.at > 0 ? ND_FARTHEST : -ND_INFINITE, false};
    if (nd_is_finite(high.at) && !nd_is_outcome(high.at))
        high = (end){high.at < 0 ? -ND_FARTHEST : ND_INFINITE, false};
    nd_hull hull = {low.at, high.at, 1, 0, low.is_met, high.is_met, false, false};
    if (nd_hull_is_point(hull))
        return (nd_hull){low.at, low.at, 0, (int64_t)low.at, true, true, false, false};
    if (stride > 1 && stride <= NDICE_MAX_OUTCOME) {
        hull.stride = (uint64_t)stride;
        hull.anchor = (int64_t)(anchor % (nd_int128)stride);
    }
    return hull;
}

nd_hull nd_hull_between(nd_int128 low, nd_int128 high)
{
    return low > high ? ND_NO_OUTCOMES
                      : from_ends((end){low, low == high}, (end){high, low == high}, 1, 0);
}

static nd_uint128 gcd(nd_int128 a, nd_int128 b)
{
    while (b != 0) {
        const nd_int128 rest = a % b;
        a = b;
        b = rest;
    }
    return (nd_uint128)(a < 0 ? -a : a);
}

nd_hull nd_hull_clip(nd_hull hull, nd_window window)
{
    const nd_int128 stride = ND_MAX(hull.stride, 1);
    nd_int128 low = ND_MAX(hull.low, window.low);
    nd_int128 high = ND_MIN(hull.high, window.high);
    if (nd_is_finite(low))
        low = hull.anchor - stride * nd_floor_divide(hull.anchor - low, stride);
    if (nd_is_finite(high))
        high = hull.anchor + stride * nd_floor_divide(high - hull.anchor, stride);
    if (low > high)
        return ND_NO_OUTCOMES;
    const bool meets_low =
        (hull.meets_low && low == hull.low) || (hull.meets_high && low == hull.high);
    const bool meets_high =
        (hull.meets_high && high == hull.high) || (hull.meets_low && high == hull.low);
    nd_hull part =
        from_ends((end){low, meets_low}, (end){high, meets_high}, hull.stride, hull.anchor);
    part.meets_low &= meets_low;
    part.meets_high &= meets_high;
    return part;
}

/* A single value that is not proved to occur, such as a clipped hull may be, proves no end. */
static nd_hull result(nd_hull hull, nd_hull a, nd_hull b)
{
    if (nd_hull_is_point(hull) && !((a.meets_low || a.meets_high) && (b.meets_low || b.meets_high)))
        hull.meets_low = hull.meets_high = false;
    return hull;
}

static end add_ends(end a, end b, nd_int128 outward)
{
    if (a.at == outward || b.at == outward) {
        const bool is_clash = a.at == -b.at;
        return (end){outward,
                     !is_clash && ((a.at == outward && a.is_met) || (b.at == outward && b.is_met))};
    }
    return (end){a.at == -outward || b.at == -outward ? -outward : a.at + b.at,
                 a.is_met && b.is_met};
}

nd_hull nd_hull_plus(nd_hull a, nd_hull b)
{
    if (nd_hull_is_empty(a) || nd_hull_is_empty(b))
        return ND_NO_OUTCOMES;
    return result(from_ends(add_ends(end_of(a, false), end_of(b, false), -ND_INFINITE),
                            add_ends(end_of(a, true), end_of(b, true), ND_INFINITE),
                            nd_gcd(a.stride, b.stride), (nd_int128)a.anchor + b.anchor),
                  a, b);
}

static end outer_end(end a, end b, bool high)
{
    if (a.at == b.at)
        return (end){a.at, a.is_met || b.is_met};
    return (a.at > b.at) == high ? a : b;
}

typedef end (*corner_fn)(end a, end b);

/* For a function that is monotone in each operand. */
static nd_hull over_corners(nd_hull a, nd_hull b, corner_fn corner, nd_uint128 stride)
{
    if (nd_hull_is_empty(a) || nd_hull_is_empty(b))
        return ND_NO_OUTCOMES;
    end low = {ND_INFINITE, false};
    end high = {-ND_INFINITE, false};
    for (unsigned i = 0; i < 4; i++) {
        const end value = corner(end_of(a, i % 2 != 0), end_of(b, i / 2 != 0));
        low = outer_end(low, value, false);
        high = outer_end(high, value, true);
    }
    return result(from_ends(low, high, stride, (nd_int128)a.anchor * b.anchor), a, b);
}

static end multiply_ends(end a, end b)
{
    const bool is_met = a.is_met && b.is_met;
    if (a.at == 0 || b.at == 0)
        return (end){0, is_met};
    if (!nd_is_finite(a.at) || !nd_is_finite(b.at))
        return (end){(a.at > 0) == (b.at > 0) ? ND_INFINITE : -ND_INFINITE, is_met};
    return (end){ND_MAX(ND_MIN(a.at * b.at, ND_FARTHEST), -ND_FARTHEST), is_met};
}

nd_hull nd_hull_times(nd_hull a, nd_hull b)
{
    const nd_int128 s = a.stride;
    const nd_int128 t = b.stride;
    return over_corners(a, b, multiply_ends,
                        gcd((nd_int128)gcd(s * b.anchor, t * a.anchor), s * t));
}

/* Two infinite ends may have any ratio of their sign. */
static end divide_ends(end a, end b)
{
    const bool is_met = a.is_met && b.is_met;
    if (!nd_is_finite(a.at))
        return (end){(a.at > 0) == (b.at > 0) ? ND_INFINITE : -ND_INFINITE,
                     is_met && nd_is_finite(b.at)};
    return (end){nd_floor_divide(a.at, b.at), is_met};
}

nd_hull nd_hull_quotient(nd_hull a, nd_hull divisor)
{
    const nd_hull hull = over_corners(a, divisor, divide_ends, 1);
    const bool is_far = a.low == ND_INFINITE || a.high == -ND_INFINITE;
    return is_far && !(nd_is_finite(divisor.low) && nd_is_finite(divisor.high))
               ? nd_hull_between(-ND_INFINITE, ND_INFINITE)
               : hull;
}

nd_hull nd_hull_either(nd_hull a, nd_hull b)
{
    if (nd_hull_is_empty(a) || nd_hull_is_empty(b))
        return nd_hull_is_empty(a) ? b : a;
    const end low = outer_end(end_of(a, false), end_of(b, false), false);
    const end high = outer_end(end_of(a, true), end_of(b, true), true);
    nd_hull hull = from_ends(
        low, high, gcd(nd_gcd(a.stride, b.stride), (nd_int128)a.anchor - b.anchor), a.anchor);
    hull.meets_low &= low.is_met;
    hull.meets_high &= high.is_met;
    return hull;
}

nd_hull nd_hull_greatest(nd_hull a, nd_hull b)
{
    if (a.low < b.low)
        return nd_hull_greatest(b, a);
    nd_hull hull = nd_hull_either(a, b);
    if (!nd_hull_is_empty(b)) {
        const bool b_can_lose = b.high <= a.low || b.meets_low;
        hull = from_ends((end){a.low, a.meets_low && b_can_lose}, end_of(hull, true), hull.stride,
                         hull.anchor);
    }
    return hull;
}

nd_hull nd_hull_copies(nd_hull one, nd_hull count)
{
    if (count.low == 0 && count.high == 0)
        return nd_hull_at(0);
    return over_corners(one, count, multiply_ends,
                        gcd(one.stride, (nd_int128)one.anchor * count.stride));
}

nd_window nd_window_beside(nd_window window, bool above)
{
    if (!nd_is_finite(above ? window.high : window.low))
        return (nd_window){1, 0};
    return above ? (nd_window){window.high + 1, ND_INFINITE}
                 : (nd_window){-ND_INFINITE, window.low - 1};
}

nd_window nd_window_where(nd_relation relation, nd_int128 value)
{
    const bool is_equality = relation == ND_EQUAL || relation == ND_NOT_EQUAL;
    const nd_int128 end_at = value + (relation == ND_GREATER) - (relation == ND_LESS);
    return (nd_window){!is_equality && nd_relation_holds(relation, -1) ? -ND_INFINITE : end_at,
                       !is_equality && nd_relation_holds(relation, 1) ? ND_INFINITE : end_at};
}
