/* The hull of each kind of vertex. A flag that an end is met holds under every binding of the free
 * names, and takes for granted that the roll has no error. */
#include <stdlib.h>

#include "base/memory.h"
#include "push/draw.h"
#include "push/line.h"
#include "push/loop.h"
#include "push/rewrite.h"

enum {
    MAX_REFINEMENTS = 20000, /* bodies of lets that are looked at, each on part of a name's range */
    LAST_CUT = 1 << 24       /* beyond which an endless name's values are taken together */
};

static bool occurs(nd_hull hull)
{
    return hull.meets_low || hull.meets_high;
}

/* The hull of a roll that is made only if the cause has an outcome. */
static nd_hull caused(nd_hull hull, nd_hull cause)
{
    if (nd_hull_is_empty(cause))
        return ND_NO_OUTCOMES;
    hull.meets_low &= occurs(cause);
    hull.meets_high &= occurs(cause);
    return hull;
}

static nd_hull failing_if(bool may_fail, nd_hull hull)
{
    hull.may_fail = may_fail;
    return hull;
}

static nd_hull met(nd_hull hull)
{
    hull.meets_low = hull.meets_high = !nd_hull_is_empty(hull);
    return hull;
}

static nd_hull of_rows(const nd_poly *rows, nd_window window)
{
    nd_hull hull = ND_NO_OUTCOMES;
    for (size_t row = 0; row < rows->length; row++)
        if (rows->outcomes[row] >= window.low && rows->outcomes[row] <= window.high)
            hull = nd_hull_either(hull, nd_hull_at(rows->outcomes[row]));
    return hull;
}

static nd_hull of_die(const nd_vertex *vertex, nd_window window)
{
    nd_faces_view view;
    const nd_die *die = nd_faces_of(&view, vertex);
    const size_t end = ND_MIN(nd_run_reaching(die, window.high) + 1, die->run_count);
    nd_hull hull = ND_NO_OUTCOMES;
    for (size_t i = nd_run_reaching(die, window.low); i < end; i++) {
        hull = nd_hull_either(hull, met(nd_hull_between(ND_MAX(die->runs[i].first, window.low),
                                                        ND_MIN(die->runs[i].last, window.high))));
        /* With the stride settled, only the last two runs can matter. */
        if (hull.stride == 1 && i + 3 < end)
            i = end - 3;
    }
    return hull;
}

/* The operands of the vertex in hand, whose hulls are each found once. */
typedef struct {
    nd_push *push;
    const nd_vertex *vertex;
    nd_hull hull;
} operand;

static nd_hull within(operand roll, nd_window window)
{
    const nd_hull part = nd_hull_clip(roll.hull, window);
    if (nd_hull_is_empty(part) || (part.meets_low && part.meets_high))
        return part;
    if (roll.vertex->kind == ND_DIE)
        return of_die(roll.vertex, window);
    const ndice_dist *table = nd_quick_table(roll.push, roll.vertex);
    return table ? of_rows(&table->rows, window) : part;
}

nd_hull nd_hull_within(nd_push *push, const nd_vertex *vertex, nd_window window)
{
    return within((operand){push, vertex, nd_hull_of(push, vertex)}, window);
}

/* Of the outcomes in a window, those outside another. */
static nd_hull except(operand roll, nd_window window, nd_window left_out)
{
    return nd_hull_either(within(roll, nd_window_meet(window, nd_window_beside(left_out, false))),
                          within(roll, nd_window_meet(window, nd_window_beside(left_out, true))));
}

/* The outcomes in a window; or if they are counted, 1 for those that match and 0 for the others. */
static nd_hull scored(operand roll, nd_window window, const nd_condition *counted)
{
    if (!counted)
        return within(roll, window);
    const nd_window match = nd_window_where(counted->relation, counted->value);
    return nd_hull_either(caused(nd_hull_at(1), within(roll, nd_window_meet(window, match))),
                          caused(nd_hull_at(0), except(roll, window, match)));
}

static nd_hull of_comparison(const nd_vertex *vertex, operand left, nd_hull right)
{
    const bool is_fixed = nd_hull_is_point(right);
    const nd_window window = nd_window_where(vertex->relation, is_fixed ? right.low : 0);
    const nd_hull difference = nd_hull_plus(left.hull, nd_hull_negate(right));
    const nd_hull inside = is_fixed ? within(left, window) : nd_hull_clip(difference, window);
    const nd_hull outside =
        is_fixed ? except(left, ND_EVERYWHERE, window)
                 : nd_hull_either(nd_hull_clip(difference, nd_window_beside(window, false)),
                                  nd_hull_clip(difference, nd_window_beside(window, true)));
    const bool holds_inside = vertex->relation != ND_NOT_EQUAL;
    return nd_hull_either(caused(nd_hull_at(holds_inside), inside),
                          caused(nd_hull_at(!holds_inside), outside));
}

static nd_hull of_quotient(nd_hull dividend, operand divisor)
{
    nd_hull hull = ND_NO_OUTCOMES;
    const nd_window zero = {0, 0};
    for (int above = 0; above < 2; above++)
        hull = nd_hull_either(
            hull, nd_hull_quotient(dividend, within(divisor, nd_window_beside(zero, above))));
    return failing_if(!nd_hull_is_empty(within(divisor, zero)), hull);
}

/* For a divisor of one sign. A dividend that stays between two multiples is only moved. */
static nd_hull left_over(nd_hull dividend, nd_hull divisor)
{
    if (nd_hull_is_empty(dividend) || nd_hull_is_empty(divisor))
        return ND_NO_OUTCOMES;
    if (divisor.high < 0)
        return nd_hull_negate(left_over(nd_hull_negate(dividend), nd_hull_negate(divisor)));
    if (dividend.low >= 0 && dividend.high < divisor.low)
        return caused(dividend, divisor);
    nd_hull hull = nd_hull_between(0, nd_is_finite(divisor.high) ? divisor.high - 1 : ND_INFINITE);
    if (nd_hull_is_point(divisor)) {
        const nd_int128 times = nd_floor_divide(dividend.low, divisor.low);
        if (nd_is_finite(dividend.low) && times == nd_floor_divide(dividend.high, divisor.low))
            return caused(nd_hull_plus(dividend, nd_hull_at(-times * divisor.low)), divisor);
        const nd_hull lattice = {.low = -ND_INFINITE,
                                 .high = ND_INFINITE,
                                 .stride = nd_gcd(dividend.stride, (uint64_t)divisor.low),
                                 .anchor = dividend.anchor};
        hull = nd_hull_clip(lattice, (nd_window){hull.low, hull.high});
    }
    hull = nd_hull_clip(hull, (nd_window){0, dividend.low >= 0 ? dividend.high : ND_INFINITE});
    hull.meets_low = hull.meets_high = false;
    return hull;
}

static nd_hull of_modulo(nd_hull dividend, operand divisor)
{
    nd_hull hull = ND_NO_OUTCOMES;
    const nd_window zero = {0, 0};
    for (int above = 0; above < 2; above++)
        hull = nd_hull_either(hull,
                              left_over(dividend, within(divisor, nd_window_beside(zero, above))));
    return failing_if(!nd_hull_is_empty(within(divisor, zero)), hull);
}

static nd_hull of_explosion(const nd_vertex *vertex, operand die, nd_hull count)
{
    const nd_explosion_rule *rule = &vertex->explosion;
    const bool is_endless = vertex->kind == ND_ENDLESS;
    nd_window again = nd_window_where(rule->condition.relation, rule->condition.value);
    if (rule->on_highest)
        again = (nd_window){die.hull.meets_high ? die.hull.high : die.hull.low, ND_INFINITE};
    nd_hull exploding = scored(die, again, rule->counted);
    nd_hull stopping = nd_hull_either(scored(die, nd_window_beside(again, false), rule->counted),
                                      scored(die, nd_window_beside(again, true), rule->counted));
    bool may_fail = !occurs(exploding) || (is_endless && !occurs(stopping));
    if (rule->on_highest && (!die.hull.meets_high || !nd_is_finite(die.hull.high))) {
        stopping = exploding =
            rule->counted ? nd_hull_between(0, 1) : nd_hull_between(die.hull.low, die.hull.high);
        may_fail = is_endless && (die.vertex->kind != ND_SIDES ||
                                  nd_hull_of(die.push, die.vertex->operands[0]).low < 2);
    }
    const nd_hull depth = met(nd_hull_between(0, is_endless ? ND_INFINITE : rule->cap));
    nd_hull one = nd_hull_plus(nd_hull_copies(exploding, depth), stopping);
    one = caused(one, nd_hull_is_empty(stopping) || !occurs(stopping) ? stopping : nd_hull_at(0));
    if (!is_endless && !rule->is_cut)
        one = nd_hull_either(one, nd_hull_copies(exploding, nd_hull_at((nd_int128)rule->cap + 1)));
    return failing_if(may_fail || count.low < rule->is_nbinom,
                      nd_hull_copies(one, nd_hull_clip(count, (nd_window){0, ND_INFINITE})));
}

static nd_hull of_reroll(const nd_vertex *vertex, operand die)
{
    const nd_window again = nd_rolls_again_on(die.push, vertex);
    const nd_hull standing = vertex->reroll.once ? die.hull : except(die, ND_EVERYWHERE, again);
    return failing_if(!occurs(within(die, again)) || (!vertex->reroll.once && !occurs(standing)),
                      standing);
}

/* The dice of a group, by one end of their hull. */
typedef struct {
    nd_int128 end;
    uint64_t dice;
} ranked;

static int compare_ranked(const void *a, const void *b)
{
    return ND_COMPARE(((const ranked *)a)->end, ((const ranked *)b)->end);
}

/* The kept sum when each die shows that end. */
static nd_hull kept_ends(ranked *groups, size_t count, uint64_t dropped, uint64_t kept)
{
    qsort(groups, count, sizeof *groups, compare_ranked);
    nd_hull sum = nd_hull_at(0);
    for (size_t g = 0; g < count; g++) {
        const uint64_t skipped = ND_MIN(dropped, groups[g].dice);
        const uint64_t taken = ND_MIN(kept, groups[g].dice - skipped);
        dropped -= skipped;
        kept -= taken;
        sum = nd_hull_plus(sum, nd_hull_copies(nd_hull_at(groups[g].end), nd_hull_at(taken)));
    }
    return sum;
}

/* The kept sum never falls as a die rises, so its ends come from those of the dice. */
static nd_hull of_unlike_dice(nd_hull loose, const nd_vertex *vertex, const nd_hull *operands,
                              nd_int128 dice)
{
    const size_t count = vertex->operand_count / 2;
    uint64_t dropped[2];
    ranked *groups = nd_allocate(count, sizeof *groups);
    bool meets[2] = {true, true};
    nd_hull ends[2];
    if (!groups || !nd_dropped(dropped, vertex->keep.steps, (uint64_t)dice)) {
        free(groups);
        return loose;
    }
    for (size_t high = 0; high < 2; high++) {
        for (size_t g = 0; g < count; g++) {
            const nd_hull die = operands[2 * g];
            groups[g] = (ranked){high ? die.high : die.low, (uint64_t)operands[2 * g + 1].low};
            meets[high] &= high ? die.meets_high : die.meets_low;
        }
        ends[high] = kept_ends(groups, count, dropped[0], (uint64_t)dice - dropped[0] - dropped[1]);
    }
    free(groups);
    nd_hull hull = nd_hull_clip(loose, (nd_window){ends[0].low, ends[1].high});
    hull.meets_low = meets[0] && ends[0].meets_low;
    hull.meets_high = meets[1] && ends[1].meets_high;
    return hull;
}

static nd_hull of_keep(nd_push *push, const nd_vertex *vertex, const nd_hull *operands)
{
    nd_hull dice = nd_hull_at(0);
    nd_hull die = ND_NO_OUTCOMES;
    bool may_fail = false;
    for (size_t i = 0; i < vertex->operand_count; i += 2) {
        die = nd_hull_either(die, scored((operand){push, vertex->operands[i], operands[i]},
                                         ND_EVERYWHERE, vertex->keep.counted));
        dice = nd_hull_plus(dice, operands[i + 1]);
        may_fail |= operands[i + 1].low < 0;
    }
    nd_hull kept = dice;
    for (const nd_keep *step = vertex->keep.steps; step; step = step->next) {
        may_fail |= kept.low < step->count;
        kept = step->kind == ND_KEEP_HIGHEST || step->kind == ND_KEEP_LOWEST
                   ? nd_hull_at(step->count)
                   : nd_hull_plus(kept, nd_hull_at(-(nd_int128)step->count));
    }
    nd_hull hull = nd_hull_copies(die, nd_hull_clip(kept, (nd_window){0, ND_INFINITE}));
    if (vertex->operand_count > 2) {
        hull.meets_low = hull.meets_high = false;
        if (!may_fail && nd_hull_is_point(dice) && !vertex->keep.counted)
            hull = of_unlike_dice(hull, vertex, operands, dice.low);
    }
    return failing_if(may_fail, hull);
}

static nd_hull of_faces(const nd_vertex *vertex, const nd_hull *ends)
{
    nd_hull hull = ND_NO_OUTCOMES;
    bool may_fail = false;
    bool has_weight = false;
    size_t i = 0;
    for (const nd_node *run = vertex->runs; run; run = run->next, i += 3) {
        const bool is_one_face = vertex->operands[i] == vertex->operands[i + 1];
        nd_hull faces = is_one_face ? ends[i] : nd_hull_between(ends[i].low, ends[i + 1].high);
        const nd_hull factor = ends[i + 2];
        faces.meets_low = ends[i].meets_low && factor.low > 0;
        faces.meets_high = ends[i + 1].meets_high && factor.low > 0;
        may_fail |= (!is_one_face && ends[i].high > ends[i + 1].low) || factor.low < 0;
        has_weight |= mpz_sgn(run->weight) > 0 && factor.low > 0;
        if (mpz_sgn(run->weight) > 0 && factor.high > 0)
            hull = nd_hull_either(hull, faces);
    }
    return failing_if(may_fail || !has_weight, hull);
}

static nd_hull of_hypergeom(nd_hull items, nd_hull marked, nd_hull drawn)
{
    const nd_hull forced = nd_hull_plus(nd_hull_plus(marked, drawn), nd_hull_negate(items));
    const nd_hull hull = nd_hull_between(ND_MAX(forced.low, 0), ND_MIN(marked.high, drawn.high));
    const bool is_fixed =
        nd_hull_is_point(items) && nd_hull_is_point(marked) && nd_hull_is_point(drawn);
    return failing_if(ND_MIN(marked.low, drawn.low) < 0 ||
                          ND_MAX(marked.high, drawn.high) > items.low,
                      is_fixed ? met(hull) : hull);
}

static nd_hull of_name(const nd_push *push, size_t slot)
{
    const nd_named_hull *name = push->names;
    while (name && name->slot != slot)
        name = name->outer;
    nd_hull hull = name ? name->value : nd_hull_between(-ND_INFINITE, ND_INFINITE);
    hull.meets_low = hull.meets_high = hull.low == hull.high;
    return failing_if(false, hull);
}

static nd_hull loosened(nd_hull hull)
{
    hull.meets_low = hull.meets_high = nd_hull_is_point(hull);
    return hull;
}

/* The body at one value of the name, or far out if that is infinite. */
static nd_hull body_at(nd_push *push, const nd_vertex *let, nd_int128 value)
{
    const nd_vertex *body = let->operands[1];
    push->refinements++;
    if (!nd_is_finite(value))
        return nd_hull_given(push, body, let->slot, nd_hull_at(value));
    body = nd_substitute(push, body, let->slot, (int64_t)value);
    push->lacked_memory |= !body;
    return body ? nd_hull_of(push, body)
                : failing_if(true, nd_hull_between(-ND_INFINITE, ND_INFINITE));
}

/* Tries each value of the name if there are few, and else its two ends. */
static nd_hull refine_let(nd_push *push, const nd_vertex *let, nd_hull value, nd_hull hull)
{
    const ndice_dist *table = nd_quick_table(push, let->operands[0]);
    if (table && push->refinements + table->rows.length < MAX_REFINEMENTS) {
        hull = ND_NO_OUTCOMES;
        bool may_fail = false;
        for (size_t row = 0; row < table->rows.length; row++) {
            const nd_hull body = body_at(push, let, table->rows.outcomes[row]);
            hull = nd_hull_either(hull, body);
            may_fail |= body.may_fail;
        }
        return failing_if(may_fail, hull);
    }
    for (int high = 0; high < 2 && push->refinements < MAX_REFINEMENTS; high++) {
        if (!(high ? value.meets_high : value.meets_low))
            continue;
        const nd_hull body = body_at(push, let, high ? value.high : value.low);
        hull.meets_low |= body.meets_low && body.low == hull.low;
        hull.meets_high |= body.meets_high && body.high == hull.high;
    }
    return hull;
}

static nd_hull body_within(nd_push *push, const nd_vertex *let, nd_hull value)
{
    push->refinements++;
    return nd_hull_given(push, let->operands[1], let->slot, value);
}

static bool lacks_an_end(nd_hull hull, bool has_greatest)
{
    return hull.falls || (has_greatest && hull.high >= ND_INFINITE);
}

static bool has_doubtful_sign(nd_hull hull)
{
    return hull.low < 0 && hull.high >= 0 && !hull.meets_low;
}

/* A name is one value wherever it stands, so a*a only seems to fall when a can be negative. The
 * name's range is cut into pieces, until the body has its ends on all, or lacks one on a piece that
 * cannot be cut. A doubtful sign is worth cutting for too, since a product would fall by it. */
static nd_hull body_in_pieces(nd_push *push, const nd_vertex *let, nd_hull value, nd_hull whole,
                              bool has_greatest)
{
    const bool is_endless = !nd_is_finite(value.high);
    if (whole.low < 0 && value.low == value.high && nd_is_outcome(value.low) &&
        nd_is_gap(push, let->operands[0], (int64_t)value.low))
        return ND_NO_OUTCOMES;
    if (!(has_doubtful_sign(whole) || lacks_an_end(whole, has_greatest)) ||
        value.low >= (is_endless ? LAST_CUT : value.high) || push->refinements >= MAX_REFINEMENTS)
        return whole;
    const nd_window below = {-ND_INFINITE, is_endless ? 2 * ND_MAX(value.low, 0)
                                                      : nd_floor_divide(value.low + value.high, 2)};
    nd_hull hull = ND_NO_OUTCOMES;
    bool may_fail = false;
    for (int above = 0; above < 2; above++) {
        const nd_hull piece = nd_hull_clip(value, above ? nd_window_beside(below, true) : below);
        const nd_hull body =
            body_in_pieces(push, let, piece, body_within(push, let, piece), has_greatest);
        if (lacks_an_end(body, has_greatest))
            return whole;
        hull = nd_hull_either(hull, caused(body, piece));
        may_fail |= body.may_fail;
    }
    return failing_if(may_fail, hull);
}

static nd_hull of_let(nd_push *push, const nd_vertex *vertex, nd_hull value)
{
    nd_hull body = nd_hull_given(push, vertex->operands[1], vertex->slot, value);
    if (nd_is_closed(vertex) && !value.falls && lacks_an_end(body, true)) {
        const nd_window last = {ND_MIN(value.high, LAST_CUT), ND_INFINITE};
        const nd_hull far = body_within(push, vertex, nd_hull_clip(value, last));
        if (!far.falls)
            body = body_in_pieces(push, vertex, value, body, nd_is_finite(far.high));
    }
    nd_hull hull = body;
    if (nd_is_closed(vertex) && !(body.meets_low && body.meets_high && !body.may_fail))
        hull = refine_let(push, vertex, value, body);
    hull.falls = body.falls;
    return hull;
}

static nd_hull of_indexed(nd_push *push, const nd_vertex *vertex, nd_hull first, nd_hull last)
{
    const bool adds = vertex->kind == ND_INDEXED;
    if (first.low > last.high)
        return failing_if(!adds, nd_hull_at(0));
    const nd_hull term = nd_hull_given(push, vertex->operands[2], vertex->slot,
                                       nd_hull_between(first.low, last.high));
    const nd_hull count = nd_hull_greatest(
        nd_hull_plus(nd_hull_plus(last, nd_hull_negate(first)), nd_hull_at(1)), nd_hull_at(0));
    nd_hull hull = adds ? nd_hull_copies(term, count) : term;
    if (vertex->has_endless && nd_is_closed(vertex)) {
        const nd_vertex *expanded = nd_expand(push, vertex);
        if (expanded)
            return nd_hull_of(push, expanded);
    }
    hull.falls = term.falls;
    return failing_if(term.may_fail || (!adds && count.low < 1), hull);
}

/* Until its numbers are known, it is the sum of any number of its dice, or of their scores. */
static nd_hull of_deferred(nd_push *push, const nd_vertex *vertex, const nd_hull *of)
{
    const nd_vertex *plain = nd_expand(push, vertex);
    if (plain)
        return nd_hull_of(push, plain);
    const nd_vertex *pattern = vertex->pattern;
    nd_hull die = nd_hull_between(0, 1);
    nd_hull dice = nd_hull_at(pattern->kind == ND_ENDLESS ? ND_INFINITE : 1);
    for (size_t i = 0; i < pattern->operand_count; i++) {
        if (i % 2 == 0)
            die = nd_hull_either(die, of[i]);
        else
            dice = nd_hull_plus(dice, of[i]);
    }
    const nd_hull all = nd_hull_copies(die, nd_hull_between(0, ND_MAX(dice.high, 0)));
    return failing_if(true, nd_hull_between(all.low, all.high));
}

static nd_hull of_if(nd_push *push, const nd_vertex *vertex, operand condition)
{
    const nd_window zero = {0, 0};
    const nd_hull causes[] = {except(condition, ND_EVERYWHERE, zero), within(condition, zero)};
    nd_hull hull = ND_NO_OUTCOMES;
    bool may_fail = false;
    bool falls = false;
    for (size_t i = 0; i < 2; i++) {
        if (nd_hull_is_empty(causes[i]))
            continue;
        const nd_hull arm = nd_hull_of(push, vertex->operands[i + 1]);
        hull = nd_hull_either(hull, caused(arm, causes[i]));
        may_fail |= arm.may_fail;
        falls |= arm.falls;
    }
    hull.falls = falls;
    return failing_if(may_fail, hull);
}

/* The hull of dice covers their faces, and both the sum and the number of any of them. */
static nd_hull of_hand(const nd_vertex *hand, const nd_hull *of)
{
    nd_hull hull = of[0];
    if (hand->hand.kind == ND_HAND_ROLLED || hand->hand.kind == ND_HAND_DRAWN)
        hull = nd_hull_copies(nd_hull_either(of[0], nd_hull_at(1)),
                              nd_hull_between(0, ND_MAX(of[1].high, 1)));
    for (size_t i = 1; hand->hand.kind == ND_HAND_JOINED && i < hand->operand_count; i++)
        hull = nd_hull_plus(hull, of[i]);
    return failing_if(true, nd_hull_between(hull.low, hull.high));
}

static nd_hull of_pool_let(nd_push *push, const nd_vertex *let, nd_hull dice)
{
    const nd_hull body = nd_hull_given(push, let->operands[1], let->slot, dice);
    nd_hull hull = failing_if(true, nd_hull_between(body.low, body.high));
    hull.falls = body.falls;
    return hull;
}

static nd_hull of_kind(nd_push *push, const nd_vertex *vertex, const nd_hull *of)
{
    const nd_window counts = {0, ND_INFINITE};
    const operand first = {push, vertex->operand_count > 0 ? vertex->operands[0] : vertex, of[0]};
    nd_hull hull = nd_hull_at(0);
    switch (vertex->kind) {
    case ND_CONSTANT:
        return nd_hull_at(vertex->constant);
    case ND_NAME:
        return of_name(push, vertex->slot);
    case ND_DIE:
        return of_die(vertex, ND_EVERYWHERE);
    case ND_SIDES:
        hull = nd_hull_between(1, ND_MAX(of[0].high, 1));
        hull.meets_low = true;
        hull.meets_high |= of[0].meets_high;
        return failing_if(of[0].low < 1, hull);
    case ND_FACES:
        return of_faces(vertex, of);
    case ND_HYPERGEOM:
        return of_hypergeom(of[0], of[1], of[2]);
    case ND_DRAW:
        return nd_hull_of_draw(push, vertex, of[0], of[1]);
    case ND_SUM:
        for (size_t i = 0; i < vertex->operand_count; i++)
            hull = nd_hull_plus(hull, of[i]);
        return hull;
    case ND_MULTIPLE:
    case ND_PRODUCT:
        return nd_hull_times(of[0], of[1]);
    case ND_COPIES:
        return failing_if(of[1].low < 0, nd_hull_copies(of[0], nd_hull_clip(of[1], counts)));
    case ND_INDEXED:
    case ND_INDEXED_MAX:
    case ND_INDEXED_MIN:
        return of_indexed(push, vertex, of[0], of[1]);
    case ND_QUOTIENT:
        return of_quotient(of[0], (operand){push, vertex->operands[1], of[1]});
    case ND_MODULO:
        return of_modulo(of[0], (operand){push, vertex->operands[1], of[1]});
    case ND_COMPARISON:
        return of_comparison(vertex, first, of[1]);
    case ND_GREATEST:
        return nd_hull_greatest(of[0], of[1]);
    case ND_LEAST:
        return nd_hull_negate(nd_hull_greatest(nd_hull_negate(of[0]), nd_hull_negate(of[1])));
    case ND_ABS:
        return nd_hull_either(within(first, counts),
                              nd_hull_negate(within(first, nd_window_beside(counts, false))));
    case ND_IF:
        return of_if(push, vertex, first);
    case ND_LET:
        return of_let(push, vertex, of[0]);
    case ND_POOL_LET:
        return of_pool_let(push, vertex, of[0]);
    case ND_HAND:
        return of_hand(vertex, of);
    case ND_LOOK:
        return failing_if(true, nd_hull_between(of[0].low, of[0].high));
    case ND_LAST_STATE:
    case ND_STEPS:
        return nd_loop_hull(push, vertex);
    case ND_PART:
        return nd_part_hull(push, vertex, of[0]);
    case ND_DEFERRED:
        return of_deferred(push, vertex, of);
    case ND_DISCARD:
        return ND_NO_OUTCOMES;
    case ND_REROLL:
        return of_reroll(vertex, first);
    case ND_CAPPED:
        return of_explosion(vertex, first, nd_hull_at(1));
    case ND_ENDLESS:
        return of_explosion(vertex, first, of[1]);
    case ND_KEEP:
        return of_keep(push, vertex, of);
    case ND_TUPLE:
        return nd_hull_between(0, ND_MOST_TUPLE_ID);
    }
    return hull;
}

static nd_hull find_hull(nd_push *push, const nd_vertex *vertex)
{
    /* An arm, and an operand that sees a new name, are left to the vertex's own kind. */
    const size_t count = nd_is_loop(vertex)      ? 0
                         : vertex->kind == ND_IF ? 1
                                                 : vertex->operand_count - nd_binds_last(vertex);
    nd_hull *operands = nd_allocate(count + 2, sizeof *operands);
    nd_hull hull = failing_if(true, nd_hull_between(-ND_INFINITE, ND_INFINITE));
    push->lacked_memory |= !operands;
    if (!operands)
        return hull;
    for (size_t i = 0; i < count; i++)
        operands[i] = nd_hull_of(push, vertex->operands[i]);
    hull = of_kind(push, vertex, operands);
    const nd_window narrower = nd_window_by_lines(push, vertex);
    if (narrower.low > hull.low || narrower.high < hull.high)
        hull = failing_if(hull.may_fail, nd_hull_clip(hull, narrower));
    if (nd_hull_is_empty(hull))
        hull = failing_if(true, nd_hull_at(0));
    for (size_t i = 0; i < count; i++) {
        hull.may_fail |= operands[i].may_fail;
        /* The evaluator takes a sum modulo a number without the sum's table. */
        hull.falls |= operands[i].falls && !(vertex->kind == ND_MODULO && i == 0);
    }
    hull.falls |= hull.low == -ND_INFINITE;
    free(operands);
    return nd_hull_is_point(hull) ? loosened(hull) : hull;
}

nd_hull nd_hull_of(nd_push *push, const nd_vertex *vertex)
{
    if (vertex->kind == ND_CONSTANT)
        return nd_hull_at(vertex->constant);
    nd_facts *facts = nd_is_closed(vertex) ? nd_facts_of(push, vertex) : NULL;
    if (!facts)
        return find_hull(push, vertex);
    if (!facts->has_hull) {
        const ndice_dist *table = vertex->kind == ND_LET ? nd_quick_table(push, vertex) : NULL;
        if (!table)
            facts->hull = find_hull(push, vertex);
        if (!table && (!facts->hull.meets_low || !facts->hull.meets_high || facts->hull.may_fail))
            table = nd_quick_table(push, vertex);
        if (table)
            facts->hull = of_rows(&table->rows, ND_EVERYWHERE);
        facts->has_hull = true;
    }
    return facts->hull;
}

nd_hull nd_hull_given(nd_push *push, const nd_vertex *vertex, size_t slot, nd_hull value)
{
    const nd_named_hull name = {slot, value, push->names};
    push->names = &name;
    const nd_hull hull = nd_hull_of(push, vertex);
    push->names = name.outer;
    return hull;
}
