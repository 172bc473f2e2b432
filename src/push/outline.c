/* The outline of each kind of vertex, from those of its operands. */
#include "push/outline.h"

#include <stdlib.h>

#include "base/memory.h"
#include "push/rewrite.h"

enum {
    MOST_KNOTS = 4096, /* before equal ones are merged */
    MOST_TERMS = 1024,
    MOST_PERIOD = 1024
};

void nd_outline_release(nd_outline *outline)
{
    free(outline->knots);
    *outline = (nd_outline){.period = 1};
}

static ndice_status add_knot(nd_outline *out, nd_int128 knot)
{
    if (out->count == MOST_KNOTS || !nd_is_outcome(knot))
        return NDICE_ERROR_NO_METHOD;
    int64_t *knots = nd_grow(out->knots, &out->capacity, out->count + 1, sizeof *knots);
    if (!knots)
        return NDICE_ERROR_MEMORY;
    out->knots = knots;
    knots[out->count++] = (int64_t)knot;
    return NDICE_OK;
}

static int compare_knots(const void *a, const void *b)
{
    return ND_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static ndice_status tidy(nd_outline *out)
{
    if (out->count == 0 || out->terms > MOST_TERMS || out->period > MOST_PERIOD)
        return NDICE_ERROR_NO_METHOD;
    qsort(out->knots, out->count, sizeof *out->knots, compare_knots);
    size_t kept = 1;
    for (size_t i = 1; i < out->count; i++)
        if (out->knots[i] != out->knots[kept - 1])
            out->knots[kept++] = out->knots[i];
    out->count = kept;
    return NDICE_OK;
}

static void include_period(nd_outline *out, uint64_t period)
{
    out->period *= period / nd_gcd(period, out->period);
}

/* A chance that is a difference of two cumulative ones loses their top degree, unless the two lie
 * in different residue classes. */
static void allow_for_difference(nd_outline *out)
{
    out->terms += out->period > 1;
}

/* Takes in a roll's knots. Its terms are added so many times; or with 0, the greater number stands.
 */
static ndice_status include(nd_outline *out, nd_push *push, const nd_vertex *roll, nd_int128 times)
{
    nd_outline part;
    ndice_status status = nd_outline_of(&part, push, roll);
    for (size_t i = 0; status == NDICE_OK && i < part.count; i++)
        status = add_knot(out, part.knots[i]);
    if (status == NDICE_OK) {
        out->terms = times == 0 ? ND_MAX(out->terms, part.terms)
                                : out->terms + (size_t)ND_MIN(times, MOST_TERMS + 1) * part.terms;
        include_period(out, part.period);
        status = tidy(out);
    }
    nd_outline_release(&part);
    return status;
}

/* Generating functions multiply: their knots add, and so do the orders of their poles. */
static ndice_status add_copies(nd_outline *out, nd_push *push, const nd_vertex *roll,
                               nd_int128 copies)
{
    nd_outline part;
    ndice_status status = nd_outline_of(&part, push, roll);
    for (; status == NDICE_OK && copies > 0; copies--) {
        nd_outline before = *out;
        *out = (nd_outline){.terms = before.terms + part.terms, .period = before.period};
        include_period(out, part.period);
        for (size_t i = 0; status == NDICE_OK && i < before.count * part.count; i++)
            status =
                add_knot(out, (nd_int128)before.knots[i / part.count] + part.knots[i % part.count]);
        nd_outline_release(&before);
        if (status == NDICE_OK)
            status = copies > MOST_KNOTS ? NDICE_ERROR_NO_METHOD : tidy(out);
    }
    nd_outline_release(&part);
    return status;
}

static ndice_status of_sum(nd_outline *out, nd_push *push, const nd_vertex *roll)
{
    ND_TRY(add_knot(out, 0));
    if (roll->kind == ND_COPIES)
        return add_copies(out, push, roll->operands[0], nd_hull_of(push, roll->operands[1]).low);
    for (size_t i = 0; i < roll->operand_count; i++)
        ND_TRY(add_copies(out, push, roll->operands[i], 1));
    return NDICE_OK;
}

static ndice_status of_die(nd_outline *out, const nd_vertex *roll)
{
    nd_faces_view view;
    const nd_die *die = nd_faces_of(&view, roll);
    out->terms = 1;
    for (size_t i = 0; i < die->run_count; i++) {
        ND_TRY(add_knot(out, die->runs[i].first));
        ND_TRY(add_knot(out, die->runs[i].last));
    }
    return NDICE_OK;
}

/* A multiple, or a quotient by a positive number. */
static ndice_status of_scaled(nd_outline *out, nd_push *push, const nd_vertex *roll)
{
    const nd_hull number = nd_hull_of(push, roll->operands[1]);
    const nd_int128 size = ND_MAX(number.low, -number.low);
    const bool divides = roll->kind == ND_QUOTIENT;
    if (!nd_hull_is_point(number) || (divides ? number.low < 1 : size > MOST_PERIOD || size == 0))
        return NDICE_ERROR_NO_METHOD;
    ND_TRY(include(out, push, roll->operands[0], 1));
    for (size_t i = 0; i < out->count; i++) {
        const nd_int128 knot =
            divides ? nd_floor_divide(out->knots[i], number.low) : out->knots[i] * number.low;
        if (!nd_is_outcome(knot))
            return NDICE_ERROR_NO_METHOD;
        out->knots[i] = (int64_t)knot;
    }
    if (divides)
        allow_for_difference(out);
    else
        out->period *= (uint64_t)size;
    return NDICE_OK;
}

/* One kept die lies below x with a chance that is a polynomial in those of all the dice. The sum of
 * k fair ones counts the points of a simplex, whose corners have j of them at the top face, and
 * whose edges add from 0 to k. */
static ndice_status of_keep(nd_outline *out, nd_push *push, const nd_vertex *roll)
{
    nd_int128 dice = 0;
    bool is_alike = true;
    for (size_t i = 0; i < roll->operand_count; i += 2) {
        const nd_int128 copies = nd_hull_of(push, roll->operands[i + 1]).low;
        if (copies > 0)
            ND_TRY(include(out, push, roll->operands[i], copies));
        dice += copies;
        is_alike &= roll->operands[i] == roll->operands[0];
    }
    uint64_t dropped[2];
    if (roll->keep.counted || !nd_is_outcome(dice) ||
        !nd_dropped(dropped, roll->keep.steps, (uint64_t)dice))
        return NDICE_ERROR_NO_METHOD;
    const uint64_t kept = (uint64_t)dice - dropped[0] - dropped[1];
    allow_for_difference(out);
    if (kept == 1)
        return NDICE_OK;
    const nd_vertex *die = roll->operands[0];
    if (!is_alike || (die->kind != ND_SIDES && die->kind != ND_DIE) ||
        (die->kind == ND_DIE && die->die.faces && die->die.faces->run_count > 1))
        return NDICE_ERROR_NO_METHOD;
    const nd_hull faces = nd_hull_of(push, die);
    out->count = 0;
    out->terms = (size_t)dice;
    for (uint64_t j = 0; j <= kept && out->period <= MOST_PERIOD; j++) {
        ND_TRY(add_knot(out, faces.high * j + faces.low * (kept - j)));
        include_period(out, ND_MAX(j, 1));
    }
    return NDICE_OK;
}

static ndice_status of_kind(nd_outline *out, nd_push *push, const nd_vertex *roll, nd_hull hull)
{
    const nd_kind kind = roll->kind;
    if (kind == ND_DIE)
        return of_die(out, roll);
    if (kind == ND_SIDES) {
        out->terms = 1;
        ND_TRY(add_knot(out, hull.low));
        return add_knot(out, hull.high);
    }
    if (kind == ND_SUM || kind == ND_COPIES)
        return of_sum(out, push, roll);
    if (kind == ND_MULTIPLE || kind == ND_QUOTIENT)
        return of_scaled(out, push, roll);
    if (kind == ND_KEEP)
        return of_keep(out, push, roll);
    if (kind == ND_GREATEST || kind == ND_LEAST) {
        ND_TRY(include(out, push, roll->operands[0], 1));
        ND_TRY(include(out, push, roll->operands[1], 1));
        allow_for_difference(out);
        return NDICE_OK;
    }
    if (kind == ND_IF) {
        ND_TRY(include(out, push, roll->operands[1], 0));
        return include(out, push, roll->operands[2], 0);
    }
    if (kind == ND_REROLL) {
        ND_TRY(add_knot(out, roll->reroll.condition.value));
        return include(out, push, roll->operands[0], 0);
    }
    if (kind == ND_ABS) {
        ND_TRY(include(out, push, roll->operands[0], 0));
        for (size_t i = 0; i < out->count; i++)
            out->knots[i] = llabs(out->knots[i]);
        return add_knot(out, 0);
    }
    const bool is_short =
        kind == ND_DEFERRED || (nd_is_indexed(roll) && nd_index_count(push, roll) <= MOST_TERMS);
    const nd_vertex *plain = is_short ? nd_expand(push, roll) : NULL;
    return plain ? include(out, push, plain, 0) : NDICE_ERROR_NO_METHOD;
}

ndice_status nd_outline_of(nd_outline *out, nd_push *push, const nd_vertex *roll)
{
    *out = (nd_outline){.period = 1};
    const nd_hull hull = nd_hull_of(push, roll);
    const nd_int128 stride = ND_MAX(hull.stride, 1);
    if (roll->has_endless || !nd_is_outcome(hull.low) || !nd_is_outcome(hull.high))
        return NDICE_ERROR_NO_METHOD;
    /* Tests reach the other cases with small dice. */
    if ((hull.high - hull.low) / stride >= (push->prefers_rules ? 2 : ND_FEW_OUTCOMES)) {
        ND_TRY(of_kind(out, push, roll, hull));
        return tidy(out);
    }
    for (nd_int128 x = hull.low; x <= hull.high; x += stride)
        ND_TRY(add_knot(out, x));
    return tidy(out);
}
