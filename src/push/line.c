/* Reads a fixed vertex as slope * name + intercept. */
#include "push/line.h"

typedef struct {
    nd_int128 slope;
    nd_int128 intercept;
} line;

/* The name that the lines are in. */
typedef struct {
    nd_push *push;
    size_t slot;
    nd_window values;
} axis;

static line plus(line a, line b, int sign)
{
    return (line){a.slope + sign * b.slope, a.intercept + sign * b.intercept};
}

/* An end past the limit on outcomes is for the hull to widen. */
static nd_int128 value_at(line f, nd_int128 x)
{
    if (f.slope != 0 && !nd_is_finite(x))
        return f.slope > 0 ? x : -x;
    return ND_MAX(ND_MIN(f.slope * x + f.intercept, ND_FARTHEST), -ND_FARTHEST);
}

static nd_window window_of(line f, const axis *name)
{
    const nd_int128 a = value_at(f, name->values.low);
    const nd_int128 b = value_at(f, name->values.high);
    const nd_hull hull = nd_hull_between(ND_MIN(a, b), ND_MAX(a, b));
    return (nd_window){hull.low, hull.high};
}

static bool find_line(line *out, const nd_vertex *vertex, const axis *name);

static bool combine(line *out, const nd_vertex *vertex, const axis *name)
{
    const nd_kind kind = vertex->kind;
    line first;
    line second;
    if (kind == ND_SUM) {
        *out = (line){0, 0};
        for (size_t i = 0; i < vertex->operand_count; i++) {
            if (!find_line(&first, vertex->operands[i], name))
                return false;
            *out = plus(*out, first, 1);
        }
        return true;
    }
    if ((kind != ND_MULTIPLE && kind != ND_ABS && kind != ND_GREATEST && kind != ND_LEAST) ||
        !find_line(&first, vertex->operands[0], name))
        return false;
    if (kind == ND_ABS)
        second = plus((line){0, 0}, first, -1);
    else if (!find_line(&second, vertex->operands[1], name))
        return false;
    if (kind == ND_MULTIPLE) {
        *out = (line){first.slope * second.intercept + first.intercept * second.slope,
                      first.intercept * second.intercept};
        return first.slope == 0 || second.slope == 0;
    }
    const nd_window lead = window_of(plus(first, second, -1), name);
    *out = (lead.low >= 0) == (kind != ND_LEAST) ? first : second;
    return lead.low >= 0 || lead.high <= 0;
}

static bool find_line(line *out, const nd_vertex *vertex, const axis *name)
{
    if (vertex->kind == ND_NAME) {
        *out = (line){1, 0};
        return vertex->slot == name->slot;
    }
    if (nd_names_are_empty(&vertex->free_names)) {
        const nd_hull value = nd_hull_of(name->push, vertex);
        *out = (line){0, value.low};
        return nd_hull_is_point(value) && nd_is_outcome(value.low);
    }
    return combine(out, vertex, name) && nd_is_outcome(out->slope) && nd_is_outcome(out->intercept);
}

/* Far out, the ratio nears that of the slopes from one side. */
static nd_int128 quotient_at(line a, line b, nd_int128 x)
{
    if (nd_is_finite(x))
        return nd_floor_divide(a.slope * x + a.intercept, b.slope * x + b.intercept);
    const nd_int128 excess = a.intercept * b.slope - a.slope * b.intercept;
    const bool is_below = excess != 0 && (excess > 0) != (x > 0);
    return nd_floor_divide(a.slope, b.slope) - (is_below && a.slope % b.slope == 0);
}

/* A ratio of lines is monotone where the divisor keeps its sign. */
static nd_window of_quotient(line a, line b, const axis *name)
{
    const nd_window divisor = window_of(b, name);
    if (b.slope == 0 || (divisor.low <= 0 && divisor.high >= 0))
        return ND_EVERYWHERE;
    const nd_int128 first = quotient_at(a, b, name->values.low);
    const nd_int128 last = quotient_at(a, b, name->values.high);
    return nd_is_outcome(first) && nd_is_outcome(last)
               ? (nd_window){ND_MIN(first, last), ND_MAX(first, last)}
               : ND_EVERYWHERE;
}

static nd_window of_comparison(nd_relation relation, nd_window difference)
{
    nd_window holds = {1, 0};
    for (int order = ND_COMPARE(difference.low, 0); order <= ND_COMPARE(difference.high, 0);
         order++) {
        holds.low = ND_MIN(holds.low, nd_relation_holds(relation, order));
        holds.high = ND_MAX(holds.high, nd_relation_holds(relation, order));
    }
    return holds;
}

nd_window nd_window_by_lines(nd_push *push, const nd_vertex *vertex)
{
    const nd_kind kind = vertex->kind;
    size_t users = 0;
    for (size_t i = 0; i < vertex->operand_count; i++)
        users += !nd_names_are_empty(&vertex->operands[i]->free_names);
    if (vertex->has_dice || users < 2 ||
        (kind != ND_SUM && kind != ND_COMPARISON && kind != ND_QUOTIENT))
        return ND_EVERYWHERE;
    const size_t slot = nd_names_next(&vertex->free_names, 0);
    const nd_hull values =
        nd_hull_of(push, &(nd_vertex){ND_NAME, .slot = slot, .free_names = vertex->free_names});
    const axis name = {push, slot, {values.low, values.high}};
    line a;
    line b;
    if (values.low >= values.high)
        return ND_EVERYWHERE;
    if (kind == ND_SUM)
        return find_line(&a, vertex, &name) ? window_of(a, &name) : ND_EVERYWHERE;
    if (!find_line(&a, vertex->operands[0], &name) || !find_line(&b, vertex->operands[1], &name))
        return ND_EVERYWHERE;
    return kind == ND_QUOTIENT ? of_quotient(a, b, &name)
                               : of_comparison(vertex->relation, window_of(plus(a, b, -1), &name));
}
