#include "dist/range.h"

#include "base/context.h"

static nd_int128 wide_gcd(nd_int128 a, nd_int128 b)
{
    return b == 0 || a == 1 ? a : wide_gcd(b, a % b);
}

static nd_range constant(nd_int128 value)
{
    return (nd_range){.low = value, .high = value};
}

static nd_range inherit_faults(nd_range range, nd_range from)
{
    range.too_far = range.too_far ? range.too_far : from.too_far;
    range.overflowed |= from.overflowed;
    return range;
}

/* Keeping magnitudes below 2^125 leaves room for a sum or a difference. */
static nd_range guard(nd_range range)
{
    const nd_int128 most = (nd_int128)1 << 125;
    if (range.overflowed || range.low < -most || range.high > most)
        return (nd_range){.too_far = range.too_far, .overflowed = true};
    return range;
}

static nd_range plus(nd_range a, nd_range b)
{
    a.low += b.low;
    a.high += b.high;
    a.stride = wide_gcd(a.stride, b.stride);
    return guard(inherit_faults(a, b));
}

static nd_range times(nd_range range, nd_int128 factor)
{
    const double reach = (double)ND_MAX(-range.low, range.high) * (double)factor;
    if (reach > 0x1p125 || reach < -0x1p125)
        return (nd_range){.too_far = range.too_far, .overflowed = true};
    const nd_int128 from_low = range.low * factor;
    const nd_int128 from_high = range.high * factor;
    range.low = ND_MIN(from_low, from_high);
    range.high = ND_MAX(from_low, from_high);
    range.stride *= factor < 0 ? -factor : factor;
    return guard(range);
}

static nd_range one_die(const nd_node *node)
{
    if (!node->dice.faces)
        return (nd_range){.low = 1, .high = node->dice.sides, .stride = node->dice.sides > 1};
    const nd_die *die = &node->dice.faces->die;
    return (nd_range){
        .low = nd_die_lowest(die), .high = nd_die_highest(die), .stride = nd_die_spacing(die)};
}

static nd_range copies_of(nd_range one, int64_t count)
{
    nd_range all = times(one, count);
    all.stride = count > 0 ? one.stride : 0;
    return all;
}

static nd_range unchecked_range(const nd_node *node)
{
    nd_range range = constant(0);
    switch (node->kind) {
    case ND_NODE_CONSTANT:
        return constant(node->constant);
    case ND_NODE_DICE:
        return copies_of(one_die(node), node->dice.count);
    case ND_NODE_NEGATE:
        return times(nd_range_of(node->child), -1);
    case ND_NODE_SUM:
        for (const nd_node *term = node->child; term; term = term->next)
            range = plus(range, nd_range_of(term));
        return range;
    case ND_NODE_PRODUCT:
        break;
    }
    const nd_range left = nd_range_of(node->child);
    const nd_range right = nd_range_of(node->child->next);
    return left.stride == 0 ? times(inherit_faults(right, left), left.low)
                            : times(inherit_faults(left, right), right.low);
}

nd_range nd_range_of(const nd_node *node)
{
    nd_range range = unchecked_range(node);
    if (!range.too_far &&
        (range.overflowed || !nd_is_outcome(range.low) || !nd_is_outcome(range.high)))
        range.too_far = node;
    return range;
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

ndice_status nd_range_admit(nd_range range, const ndice_expr *expr, ndice_ctx *ctx)
{
    if (range.too_far) {
        nd_set_error(ctx, "this has outcomes beyond the limit of 2^62 either side of 0");
        nd_set_error_place(ctx, expr->text, range.too_far->offset);
        return NDICE_ERROR_LIMIT;
    }
    if (range.stride == 1 && range.high - range.low > INT64_MAX)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "the outcomes must span less than 2^63 steps");
    return NDICE_OK;
}
