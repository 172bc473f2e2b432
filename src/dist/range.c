/* Each result holds every outcome that the operands allow, or is marked as overflowed. */
#include "dist/range.h"

static const nd_range OVERFLOWED = {.overflowed = true};

/* Keeping magnitudes below this leaves room for a sum or a difference. */
static const double MAX_MAGNITUDE = 0x1p125;

static nd_int128 magnitude(nd_int128 value)
{
    return value < 0 ? -value : value;
}

static nd_int128 wide_gcd(nd_int128 a, nd_int128 b)
{
    return b == 0 || a == 1 ? a : wide_gcd(b, a % b);
}

static nd_int128 reach_of(nd_range range)
{
    return ND_MAX(-range.low, range.high);
}

nd_range nd_range_between(nd_int128 low, nd_int128 high)
{
    return (nd_range){.low = low, .high = ND_MAX(low, high), .stride = high > low};
}

static nd_range hull(const nd_int128 corners[4])
{
    nd_int128 low = corners[0];
    nd_int128 high = corners[0];
    for (size_t i = 1; i < 4; i++) {
        low = ND_MIN(low, corners[i]);
        high = ND_MAX(high, corners[i]);
    }
    return nd_range_between(low, high);
}

nd_range nd_range_plus(nd_range a, nd_range b)
{
    const nd_range sum = {a.low + b.low, a.high + b.high, wide_gcd(a.stride, b.stride), false};
    return a.overflowed || b.overflowed || reach_of(sum) >> 125 != 0 ? OVERFLOWED : sum;
}

/* (a + s i)(b + t j) moves in steps of the gcd of at, bs and st. */
nd_range nd_range_times(nd_range a, nd_range b)
{
    if (a.overflowed || b.overflowed ||
        (double)reach_of(a) * (double)reach_of(b) > MAX_MAGNITUDE / 2)
        return OVERFLOWED;
    const nd_int128 corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    nd_range product = hull(corners);
    product.stride = wide_gcd(wide_gcd(magnitude(a.low) * b.stride, magnitude(b.low) * a.stride),
                              a.stride * b.stride);
    return product;
}

/* With divisors of one sign, a quotient is monotone in each operand. */
static nd_range quotients(nd_range a, nd_int128 least, nd_int128 most)
{
    const nd_int128 corners[] = {nd_floor_divide(a.low, least), nd_floor_divide(a.low, most),
                                 nd_floor_divide(a.high, least), nd_floor_divide(a.high, most)};
    return hull(corners);
}

nd_range nd_range_quotient(nd_range a, nd_range b)
{
    if (a.overflowed || b.overflowed)
        return OVERFLOWED;
    const nd_range positive = quotients(a, ND_MAX(b.low, 1), ND_MAX(b.high, 1));
    if (b.low >= 0)
        return positive;
    const nd_range negative = quotients(a, b.low, ND_MIN(b.high, -1));
    return b.high <= 0 ? negative : nd_range_either(negative, positive);
}

nd_range nd_range_either(nd_range a, nd_range b)
{
    if (a.overflowed || b.overflowed)
        return OVERFLOWED;
    return (nd_range){ND_MIN(a.low, b.low), ND_MAX(a.high, b.high),
                      wide_gcd(wide_gcd(a.stride, b.stride), magnitude(a.low - b.low)), false};
}

nd_range nd_range_copies(nd_range one, nd_range count)
{
    nd_range all = nd_range_times(one, count);
    if (all.low < all.high)
        all.stride = wide_gcd(one.stride, magnitude(one.low) * count.stride);
    return all;
}

bool nd_range_meets(nd_range range, int64_t at_least, int64_t at_most)
{
    if (range.overflowed)
        return at_least <= at_most;
    /* An open end reaches past int64_t, as the outcomes may. */
    const nd_int128 from = at_least == INT64_MIN ? range.low : ND_MAX(range.low, at_least);
    const nd_int128 to = at_most == INT64_MAX ? range.high : ND_MIN(range.high, at_most);
    return from <= to && (range.stride == 0 || to - (to - range.low) % range.stride >= from);
}
