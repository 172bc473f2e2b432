/* Makes terms in their simplest form, and rewrites them as dice are placed.
 *
 * Only tame terms are rearranged or folded by their ranges. Their sizes are at most TAME, and never
 * grow in rewriting, so their arithmetic cannot overflow, and no error is lost with them.
 */
#include "dist/pools/term.h"

#include <stdlib.h>

#include "base/memory.h"

#define TAME (INT64_C(1) << 60)

enum {
    SHORT_LIST = 24 /* that is sorted by insertion */
};

static const nd_walk_term ZERO = {0, 0};
static const nd_term_facts WILD = {.size = 1, .is_wild = true};

struct nd_rewritten {
    size_t rewriting;
    nd_walk_term term;
};

/* ---- The store ---- */

void nd_term_push(nd_term_store *store, nd_walk_term operand)
{
    if (store->top == store->stack_capacity) {
        nd_walk_term *stack =
            nd_grow(store->stack, &store->stack_capacity, store->top + 1, sizeof *stack);
        store->failed |= !stack;
        if (!stack)
            return;
        store->stack = stack;
    }
    store->stack[store->top++] = operand;
}

size_t nd_term_begin(nd_term_store *store, nd_term_kind kind, int64_t detail)
{
    const size_t mark = store->top;
    nd_term_push(store, (nd_walk_term){kind, detail});
    return mark;
}

static nd_walk_term finish(nd_term_store *store, size_t mark, nd_walk_term term)
{
    store->top = mark;
    return term;
}

/* The node of the pairs from the mark on. */
static nd_walk_term intern(nd_term_store *store, size_t mark, nd_term_facts facts)
{
    const size_t known = store->nodes.count;
    int64_t node = 0;
    store->work += store->top - mark;
    if (!store->failed && known == store->fact_capacity) {
        nd_term_facts *all = nd_grow(store->facts, &store->fact_capacity, known + 1, sizeof *all);
        store->failed = !all;
        store->facts = all ? all : store->facts;
    }
    store->failed = store->failed ||
                    nd_tuples_intern(&node, &store->nodes, (const int64_t *)(store->stack + mark),
                                     2 * (store->top - mark)) != NDICE_OK;
    if (!store->failed && store->nodes.count > known)
        store->facts[node] = facts;
    return finish(store, mark, store->failed ? ZERO : (nd_walk_term){node, 0});
}

void nd_term_store_reset(nd_term_store *store)
{
    nd_tuples_clear(&store->nodes);
    store->top = 0;
    (void)intern(store, nd_term_begin(store, ND_TERM_LINEAR, 0), (nd_term_facts){0});
}

void nd_term_store_release(nd_term_store *store)
{
    nd_tuples_release(&store->nodes);
    free(store->facts);
    free(store->stack);
    free(store->rewritten);
    *store = (nd_term_store){0};
}

double nd_term_store_bytes(const nd_term_store *store)
{
    return nd_tuples_held_bytes(&store->nodes) +
           (double)(store->fact_capacity * sizeof *store->facts +
                    store->stack_capacity * sizeof *store->stack +
                    store->rewritten_capacity * sizeof *store->rewritten);
}

nd_term_facts nd_term_facts_of(const nd_term_store *store, nd_walk_term term)
{
    if (term.node == 0 && llabs(term.offset) > TAME)
        return WILD;
    nd_term_facts facts = term.node == 0 ? (nd_term_facts){0} : store->facts[term.node];
    facts.low += term.offset;
    facts.high += term.offset;
    facts.size += llabs(term.offset);
    return facts;
}

static nd_term_kind kind_of(const nd_term_store *store, nd_walk_term term)
{
    return (nd_term_kind)nd_tuple_values(&store->nodes, term.node)[0];
}

static nd_walk_term shifted(nd_walk_term term, int64_t offset)
{
    return (nd_walk_term){term.node, term.offset + offset};
}

/* Facts that all the operands share: the range that covers theirs, and the greatest size. */
static nd_term_facts either_of(const nd_term_store *store, size_t first)
{
    nd_term_facts all = {.low = INT64_MAX, .high = INT64_MIN, .size = 1};
    for (size_t i = first; i < store->top; i++) {
        const nd_term_facts one = nd_term_facts_of(store, store->stack[i]);
        all = (nd_term_facts){ND_MIN(all.low, one.low), ND_MAX(all.high, one.high),
                              ND_MAX(all.size, one.size), all.is_wild || one.is_wild,
                              all.is_open || one.is_open};
    }
    return all;
}

/* The term as it stands. */
static nd_walk_term wild(nd_term_store *store, size_t mark)
{
    nd_term_facts facts = WILD;
    facts.is_open = either_of(store, mark + 1).is_open;
    return intern(store, mark, facts);
}

static nd_walk_term tame(nd_term_store *store, size_t mark, nd_int128 low, nd_int128 high,
                         int64_t size)
{
    return low == high ? finish(store, mark, nd_term_constant((int64_t)low))
                       : intern(store, mark,
                                (nd_term_facts){(int64_t)low, (int64_t)high, size, false, true});
}

static int compare_pairs(const void *first, const void *second)
{
    const nd_walk_term *a = first;
    const nd_walk_term *b = second;
    return a->node != b->node ? ND_COMPARE(a->node, b->node) : ND_COMPARE(a->offset, b->offset);
}

static void sort_pairs(nd_walk_term *pairs, size_t count)
{
    if (count > SHORT_LIST) {
        qsort(pairs, count, sizeof *pairs, compare_pairs);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const nd_walk_term pair = pairs[i];
        size_t at = i;
        for (; at > 0 && compare_pairs(&pairs[at - 1], &pair) > 0; at--)
            pairs[at] = pairs[at - 1];
        pairs[at] = pair;
    }
}

/* ---- Sums ---- */

/* Pushes the parts of factor * term for an ND_TERM_LINEAR, and returns the constant. */
static int64_t push_multiple(nd_term_store *store, nd_walk_term term, int64_t factor)
{
    if (term.node != 0 && kind_of(store, term) == ND_TERM_LINEAR) {
        size_t count = 0;
        const nd_walk_term *pairs = nd_term_pairs(&count, store, term.node);
        for (size_t i = 1; i <= count; i++)
            nd_term_push(store, (nd_walk_term){pairs[i].node, pairs[i].offset * factor});
    } else if (term.node != 0) {
        nd_term_push(store, (nd_walk_term){term.node, factor});
    }
    return term.offset * factor;
}

static nd_walk_term end_linear(nd_term_store *store, size_t mark, int64_t constant)
{
    if (store->failed)
        return finish(store, mark, ZERO);
    nd_walk_term *parts = store->stack + mark + 1;
    const size_t written = store->top - mark - 1;
    sort_pairs(parts, written);
    size_t count = 0;
    for (size_t i = 0; i < written; i++) {
        if (count > 0 && parts[count - 1].node == parts[i].node)
            parts[count - 1].offset += parts[i].offset;
        else
            parts[count++] = parts[i];
        count -= parts[count - 1].offset == 0;
    }
    if (count == 0 || (count == 1 && parts->offset == 1))
        return finish(store, mark, (nd_walk_term){count == 0 ? 0 : parts->node, constant});
    nd_term_facts facts = {0};
    for (size_t i = 0; i < count; i++) {
        const nd_term_facts *part = &store->facts[parts[i].node];
        const int64_t factor = parts[i].offset;
        facts.low += factor * (factor > 0 ? part->low : part->high);
        facts.high += factor * (factor > 0 ? part->high : part->low);
        facts.size += llabs(factor) * part->size;
        facts.is_wild |= part->is_wild;
        facts.is_open |= part->is_open;
    }
    store->top = mark + 1 + count;
    return shifted(intern(store, mark, facts), constant);
}

static nd_walk_term combination(nd_term_store *store, nd_walk_term a, int64_t a_factor,
                                nd_walk_term b, int64_t b_factor)
{
    const size_t mark = nd_term_begin(store, ND_TERM_LINEAR, 0);
    const int64_t constant = push_multiple(store, a, a_factor);
    return end_linear(store, mark, constant + push_multiple(store, b, b_factor));
}

/* The tame operands become one, which stands after the wild ones. */
static nd_walk_term end_sum(nd_term_store *store, size_t mark)
{
    const size_t end = store->top;
    nd_int128 size = 0;
    for (size_t i = mark + 1; i < end; i++) {
        const nd_term_facts facts = nd_term_facts_of(store, store->stack[i]);
        size += facts.is_wild ? 0 : facts.size;
    }
    if (size > TAME)
        return wild(store, mark);
    const size_t linear = nd_term_begin(store, ND_TERM_LINEAR, 0);
    size_t wild_end = mark + 1;
    int64_t constant = 0;
    for (size_t i = mark + 1; i < end; i++) {
        const nd_walk_term operand = store->stack[i];
        if (nd_term_facts_of(store, operand).is_wild)
            store->stack[wild_end++] = operand;
        else
            constant += push_multiple(store, operand, 1);
    }
    const nd_walk_term rest = end_linear(store, linear, constant);
    if (wild_end == mark + 1)
        return finish(store, mark, rest);
    store->top = wild_end;
    nd_term_push(store, rest);
    return wild(store, mark);
}

/* ---- Other functions of numbers ---- */

/* Its constant stands apart, as greatest(constant, greatest(the others)), so that the states which
 * differ only in it share the rewriting of the others. */
static nd_walk_term end_greatest(nd_term_store *store, size_t mark)
{
    int64_t constant = INT64_MIN;
    int64_t floor = INT64_MIN;
    nd_walk_term *operands = store->stack + mark + 1;
    const size_t written = store->top - mark - 1;
    for (size_t i = 0; i < written; i++) {
        size_t count = 0;
        const nd_walk_term *inner = nd_term_pairs(&count, store, operands[i].node);
        if (inner->node == ND_TERM_GREATEST && inner[1].node == 0) {
            constant = ND_MAX(constant, inner[1].offset + operands[i].offset);
            operands[i] = shifted(inner[2], operands[i].offset);
        } else if (operands[i].node == 0) {
            constant = ND_MAX(constant, operands[i].offset);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < written; i++) {
        const nd_term_facts facts = nd_term_facts_of(store, operands[i]);
        if (facts.high > constant) {
            floor = ND_MAX(floor, facts.low);
            operands[count++] = operands[i];
        }
    }
    if (count == 0)
        return finish(store, mark, nd_term_constant(constant));
    sort_pairs(operands, count);
    store->top = mark + 1 + count;
    const nd_term_facts all = either_of(store, mark + 1);
    const nd_walk_term others = count == 1 ? finish(store, mark, operands[0])
                                           : tame(store, mark, floor, all.high, all.size);
    if (constant <= floor)
        return others;
    (void)nd_term_begin(store, ND_TERM_GREATEST, 0);
    nd_term_push(store, nd_term_constant(constant));
    nd_term_push(store, others);
    return tame(store, mark, constant, all.high, ND_MAX(all.size, llabs(constant)));
}

/* It is kept as the comparison of the difference with 0. */
static nd_walk_term end_comparison(nd_term_store *store, size_t mark, nd_walk_term a,
                                   nd_walk_term b)
{
    const nd_relation relation = (nd_relation)store->stack[mark].offset;
    if (b.node != 0 || b.offset != 0)
        a = combination(store, a, 1, b, -1);
    const nd_term_facts gap = nd_term_facts_of(store, a);
    const bool can_be[] = {gap.low < 0, gap.low <= 0 && gap.high >= 0, gap.high > 0};
    bool can_give[] = {false, false};
    for (int order = -1; order <= 1; order++)
        can_give[nd_relation_holds(relation, order)] |= can_be[order + 1];
    store->stack[mark + 1] = a;
    store->stack[mark + 2] = ZERO;
    return tame(store, mark, !can_give[0], can_give[1], 1);
}

static nd_walk_term end_modulo(nd_term_store *store, size_t mark, nd_walk_term a, nd_walk_term b)
{
    const nd_term_facts divisor = nd_term_facts_of(store, b);
    if (store->facts[a.node].size + divisor.size > TAME)
        return wild(store, mark);
    if (b.node == 0)
        store->stack[mark + 1].offset = (int64_t)nd_floor_modulo(a.offset, b.offset);
    if (a.node == 0 && b.node == 0)
        return finish(store, mark, store->stack[mark + 1]);
    return tame(store, mark, ND_MIN(divisor.low + 1, 0), ND_MAX(divisor.high - 1, 0), divisor.size);
}

/* Of two tame operands. */
static nd_walk_term end_binary(nd_term_store *store, size_t mark, nd_term_kind kind)
{
    const nd_walk_term a = store->stack[mark + 1];
    const nd_walk_term b = store->stack[mark + 2];
    const nd_term_facts x = nd_term_facts_of(store, a);
    const nd_term_facts y = nd_term_facts_of(store, b);
    if (kind == ND_TERM_COMPARISON)
        return x.size + y.size > TAME ? wild(store, mark) : end_comparison(store, mark, a, b);
    const bool multiplies = kind == ND_TERM_PRODUCT;
    if (multiplies ? (nd_int128)x.size * y.size > TAME : y.low <= 0 && y.high >= 0)
        return wild(store, mark);
    if (kind == ND_TERM_MODULO)
        return end_modulo(store, mark, a, b);
    if (multiplies && (a.node == 0 || b.node == 0))
        return finish(
            store, mark,
            combination(store, a.node == 0 ? b : a, (a.node == 0 ? a : b).offset, ZERO, 0));
    /* Either function is monotone in each operand, so its ends are at the corners. */
    nd_int128 low = TAME;
    nd_int128 high = -TAME;
    for (int corner = 0; corner < 4; corner++) {
        const nd_int128 first = corner % 2 ? x.high : x.low;
        const nd_int128 second = corner / 2 ? y.high : y.low;
        const nd_int128 value = multiplies ? first * second : nd_floor_divide(first, second);
        low = ND_MIN(low, value);
        high = ND_MAX(high, value);
    }
    return tame(store, mark, low, high, multiplies ? x.size * y.size : x.size);
}

size_t nd_term_arm(const nd_term_store *store, nd_walk_term condition)
{
    if (condition.node == 0)
        return condition.offset != 0 ? 1 : 2;
    const nd_term_facts facts = nd_term_facts_of(store, condition);
    return !facts.is_wild && (facts.low > 0 || facts.high < 0);
}

static nd_walk_term end_if(nd_term_store *store, size_t mark)
{
    const nd_walk_term *operands = store->stack + mark + 1;
    if (nd_term_facts_of(store, operands[0]).is_wild)
        return wild(store, mark);
    if (compare_pairs(&operands[1], &operands[2]) == 0)
        return finish(store, mark, operands[1]);
    const nd_term_facts arms = either_of(store, mark + 2);
    return arms.is_wild ? wild(store, mark) : tame(store, mark, arms.low, arms.high, arms.size);
}

/* ---- Dice ---- */

/* The reading, once it has also read the places of the pool's unplaced dice. */
static nd_walk_term of_reading(nd_term_store *store, nd_reading reading, size_t pool,
                               nd_places places)
{
    const nd_faces_left left = store->left[pool];
    const nd_match match = reading.match;
    const bool is_count = reading.kind == ND_LOOK_COUNT;
    const bool is_pattern = reading.kind == ND_LOOK_SET || reading.kind == ND_LOOK_STRAIGHT;
    const bool are_alike =
        left.low == left.high || (is_count && (match.high < left.low || match.low > left.high ||
                                               (match.low <= left.low && match.high >= left.high)));
    if (are_alike)
        nd_read_dice(&reading, left.low, places.take);
    const int64_t value = (int64_t)reading.value;
    const int64_t take = places.take;
    if (are_alike || take == 0)
        return nd_term_constant(value);

    nd_int128 low = 0;
    nd_int128 high = take;
    const nd_int128 faces = (nd_int128)left.high - left.low + 1;
    const bool last_is_left = reading.last >= left.low && reading.last <= left.high;
    const bool is_next = reading.last >= left.low - 1 && reading.last <= left.high + 1;
    if (reading.length == 0 || !(reading.kind == ND_LOOK_SET ? last_is_left : is_next))
        reading.length = reading.last = 0;
    if (reading.kind == ND_LOOK_TOTAL) {
        low = (nd_int128)take * left.low;
        high = (nd_int128)take * left.high;
    } else if (reading.kind == ND_LOOK_SET) {
        high = reading.length + take;
        low = ND_MAX(reading.length, faces >= high ? 1 : ((int64_t)high - 1) / (int64_t)faces + 1);
    } else if (reading.kind == ND_LOOK_STRAIGHT) {
        low = ND_MAX(reading.length, 1);
        high = reading.length + ND_MIN(take, faces - (reading.length > 0 && last_is_left));
    }
    if (is_pattern && value >= high)
        return nd_term_constant(value);
    const size_t mark = nd_term_begin(store, ND_TERM_READING, (int64_t)pool);
    nd_term_push(store, (nd_walk_term){places.skip, take});
    nd_term_push(store, (nd_walk_term){reading.kind, 0});
    nd_term_push(store, is_count ? (nd_walk_term){match.low, match.high}
                                 : (nd_walk_term){reading.length, reading.last});
    const nd_walk_term rest = tame(store, mark, low, high, (int64_t)ND_MAX(-low, high));
    if (!is_pattern)
        return shifted(rest, value);
    return value <= low ? rest
                        : nd_term_binary(store, ND_TERM_GREATEST, 0, nd_term_constant(value), rest);
}

static size_t begin_hand(nd_term_store *store, size_t pool, nd_places places)
{
    const size_t mark = nd_term_begin(store, ND_TERM_HAND, places.take > 0 ? (int64_t)pool : 0);
    nd_term_push(store, (nd_walk_term){places.take > 0 ? places.skip : 0, places.take});
    return mark;
}

static void push_dice(nd_term_store *store, size_t mark, int64_t face, int64_t count)
{
    if (store->top > mark + 2 && store->stack[store->top - 1].node == face)
        store->stack[store->top - 1].offset += count;
    else if (count > 0)
        nd_term_push(store, (nd_walk_term){face, count});
}

static nd_walk_term end_hand(nd_term_store *store, size_t mark)
{
    return intern(store, mark,
                  (nd_term_facts){.is_open = !store->failed && store->stack[mark + 1].offset > 0});
}

/* Places that count from the highest of so many dice, as the walk counts them. */
static nd_places along_walk(const nd_term_store *store, nd_places places, int64_t dice)
{
    return (nd_places){store->ascends ? dice - places.skip - places.take : places.skip,
                       places.take};
}

nd_walk_term nd_term_of_pool(nd_term_store *store, size_t pool, int64_t dice, nd_places kept)
{
    return end_hand(store, begin_hand(store, pool, along_walk(store, kept, dice)));
}

nd_walk_term nd_term_of_hand(nd_term_store *store, const nd_hand *hand)
{
    int64_t dice = 0;
    for (size_t i = 0; i < hand->run_count; i++)
        dice += hand->runs[i].count;
    nd_places kept = along_walk(store, hand->kept, dice);
    const size_t mark = begin_hand(store, 0, (nd_places){0, 0});
    for (size_t i = 0; i < hand->run_count; i++) {
        const nd_like_dice *run = &hand->runs[store->ascends ? hand->run_count - 1 - i : i];
        push_dice(store, mark, run->face, nd_places_pass(&kept, run->count));
    }
    return end_hand(store, mark);
}

/* The pairs of an ND_TERM_HAND. */
typedef struct {
    size_t pool;
    nd_places unplaced;
    const nd_walk_term *runs;
    size_t run_count;
    int64_t placed;
} hand_view;

static hand_view view_of(const nd_term_store *store, nd_walk_term hand)
{
    size_t count = 0;
    const nd_walk_term *pairs = nd_term_pairs(&count, store, hand.node);
    hand_view view = {
        (size_t)pairs->offset, {pairs[1].node, pairs[1].offset}, pairs + 2, count - 1, 0};
    for (size_t i = 0; i < view.run_count; i++)
        view.placed += view.runs[i].offset;
    return view;
}

/* The hand's dice in those places, which count from its highest. */
static nd_walk_term part_of(nd_term_store *store, hand_view hand, nd_places places)
{
    places = along_walk(store, places, hand.placed + hand.unplaced.take);
    nd_places unplaced = places;
    (void)nd_places_pass(&unplaced, hand.placed);
    unplaced.skip += hand.unplaced.skip;
    const size_t mark = begin_hand(store, hand.pool, unplaced);
    for (size_t i = 0; i < hand.run_count; i++)
        push_dice(store, mark, hand.runs[i].node, nd_places_pass(&places, hand.runs[i].offset));
    return end_hand(store, mark);
}

/* Until its number is known, it holds on to all the dice that have been placed. */
static nd_walk_term end_look(nd_term_store *store, size_t mark, nd_term_kind kind, int64_t detail)
{
    const nd_walk_term number = store->stack[mark + 2];
    if (kind_of(store, store->stack[mark + 1]) != ND_TERM_HAND || number.node != 0)
        return wild(store, mark);
    hand_view hand = view_of(store, store->stack[mark + 1]);
    const nd_places all = {0, hand.placed + hand.unplaced.take};
    const bool is_in_hand = number.offset >= 0 && number.offset <= all.take;
    if (kind == ND_TERM_KEEP)
        return is_in_hand
                   ? finish(store, mark,
                            part_of(store, hand,
                                    nd_places_keep(all, (nd_keep_kind)detail, number.offset)))
                   : wild(store, mark);
    nd_reading reading = {
        .kind = (nd_look_kind)(detail / 8),
        .match = nd_matching((nd_condition){(nd_relation)(detail % 8), number.offset})};
    if (reading.kind == ND_LOOK_RANK) {
        if (!is_in_hand || number.offset == 0)
            return wild(store, mark);
        const nd_walk_term die = part_of(store, hand, (nd_places){number.offset - 1, 1});
        if (store->failed)
            return finish(store, mark, ZERO);
        hand = view_of(store, die);
        reading.kind = ND_LOOK_TOTAL;
    }
    for (size_t i = 0; i < hand.run_count; i++)
        nd_read_dice(&reading, hand.runs[i].node, hand.runs[i].offset);
    const nd_faces_left left = store->left[hand.pool];
    const int64_t each = reading.kind == ND_LOOK_TOTAL ? ND_MAX(-left.low, left.high) : 1;
    if (ND_MAX(reading.value, -reading.value) + (nd_int128)hand.unplaced.take * each > TAME)
        return wild(store, mark);
    return finish(store, mark, of_reading(store, reading, hand.pool, hand.unplaced));
}

/* ---- Any term ---- */

nd_walk_term nd_term_end(nd_term_store *store, size_t mark)
{
    if (store->failed)
        return finish(store, mark, ZERO);
    const nd_term_kind kind = (nd_term_kind)store->stack[mark].node;
    store->work += store->top - mark;
    if (kind == ND_TERM_SUM)
        return end_sum(store, mark);
    if (kind == ND_TERM_IF)
        return end_if(store, mark);
    if (kind == ND_TERM_KEEP || kind == ND_TERM_LOOK)
        return end_look(store, mark, kind, store->stack[mark].offset);
    if (kind == ND_TERM_THEN && !nd_term_facts_of(store, store->stack[mark + 1]).is_wild)
        return finish(store, mark, store->stack[mark + 2]);
    const nd_term_facts all = either_of(store, mark + 1);
    if (kind == ND_TERM_OPAQUE || all.is_wild)
        return wild(store, mark);
    if (kind == ND_TERM_GREATEST)
        return end_greatest(store, mark);
    if (kind == ND_TERM_ABS)
        return tame(store, mark, ND_MAX(ND_MAX(all.low, -all.high), 0), ND_MAX(-all.low, all.high),
                    all.size);
    return end_binary(store, mark, kind);
}

nd_walk_term nd_term_binary(nd_term_store *store, nd_term_kind kind, int64_t detail,
                            nd_walk_term first, nd_walk_term second)
{
    const size_t mark = nd_term_begin(store, kind, detail);
    nd_term_push(store, first);
    nd_term_push(store, second);
    return nd_term_end(store, mark);
}

/* ---- Placing dice ---- */

void nd_placing_begin(const nd_placing *placing)
{
    nd_term_store *from = placing->from;
    from->rewritings++;
    if (from->rewritten_capacity >= from->nodes.count)
        return;
    free(from->rewritten);
    from->rewritten = nd_allocate(from->fact_capacity, sizeof *from->rewritten);
    from->rewritten_capacity = from->rewritten ? from->fact_capacity : 0;
    placing->to->failed |= !from->rewritten;
}

/* Of an ND_TERM_HAND or an ND_TERM_READING. */
static nd_walk_term dice_after(const nd_placing *placing, const nd_walk_term *pairs, size_t count)
{
    nd_term_store *to = placing->to;
    const size_t pool = (size_t)pairs->offset;
    nd_places places = {pairs[1].node, pairs[1].offset};
    const int64_t taken = nd_places_pass(&places, pool == placing->pool ? placing->dice : 0);
    if (pairs->node == ND_TERM_HAND) {
        const size_t mark = begin_hand(to, pool, places);
        for (size_t i = 2; i <= count; i++)
            nd_term_push(to, pairs[i]);
        push_dice(to, mark, placing->face, taken);
        return end_hand(to, mark);
    }
    nd_reading reading = {.kind = (nd_look_kind)pairs[2].node};
    if (reading.kind == ND_LOOK_COUNT) {
        reading.match = (nd_match){pairs[3].node, pairs[3].offset};
    } else {
        reading.value = reading.length = pairs[3].node;
        reading.last = pairs[3].offset;
    }
    nd_read_dice(&reading, placing->face, taken);
    return of_reading(to, reading, pool, places);
}

static nd_walk_term node_after(const nd_placing *placing, int64_t node)
{
    nd_term_store *to = placing->to;
    size_t count = 0;
    const nd_walk_term *pairs = nd_term_pairs(&count, placing->from, node);
    const nd_term_kind kind = (nd_term_kind)pairs->node;
    if (kind == ND_TERM_HAND || kind == ND_TERM_READING)
        return dice_after(placing, pairs, count);
    const size_t arm = kind == ND_TERM_IF ? nd_term_arm(to, nd_term_after(placing, pairs[1])) : 0;
    if (arm > 0)
        return nd_term_after(placing, pairs[1 + arm]);
    const size_t mark = nd_term_begin(to, kind, pairs->offset);
    if (kind == ND_TERM_LINEAR) {
        int64_t constant = 0;
        for (size_t i = 1; i <= count; i++)
            constant += push_multiple(to, nd_term_after(placing, (nd_walk_term){pairs[i].node, 0}),
                                      pairs[i].offset);
        return end_linear(to, mark, constant);
    }
    for (size_t i = 1; i <= count; i++)
        nd_term_push(to, nd_term_after(placing, pairs[i]));
    return nd_term_end(to, mark);
}

nd_walk_term nd_term_after(const nd_placing *placing, nd_walk_term term)
{
    if (term.node == 0 || placing->to->failed)
        return nd_term_constant(term.offset);
    struct nd_rewritten *known = &placing->from->rewritten[term.node];
    if (known->rewriting != placing->from->rewritings)
        *known = (struct nd_rewritten){placing->from->rewritings, node_after(placing, term.node)};
    return shifted(known->term, term.offset);
}

int64_t nd_term_store_depth(const nd_term_store *store, size_t pool)
{
    int64_t depth = 0;
    for (int64_t node = 1; node < (int64_t)store->nodes.count; node++) {
        size_t count = 0;
        const nd_walk_term *pairs = nd_term_pairs(&count, store, node);
        if ((pairs->node == ND_TERM_HAND || pairs->node == ND_TERM_READING) &&
            pairs->offset == (int64_t)pool)
            depth = ND_MAX(depth, pairs[1].node + pairs[1].offset);
    }
    return depth;
}

double nd_term_store_wait(const nd_term_store *store)
{
    double dice = 0;
    for (int64_t node = 1; node < (int64_t)store->nodes.count; node++) {
        size_t count = 0;
        const nd_walk_term *pairs = nd_term_pairs(&count, store, node);
        if ((pairs->node != ND_TERM_LOOK && pairs->node != ND_TERM_KEEP) || pairs[count].node == 0)
            continue;
        const nd_walk_term *number = nd_term_pairs(&count, store, pairs[count].node);
        if (number->node == ND_TERM_READING)
            dice += (double)(number[1].node + number[1].offset);
    }
    return dice;
}

nd_faces_left nd_faces_alike(const nd_term_store *store, size_t pool, int64_t face)
{
    nd_faces_left alike = {INT64_MIN, INT64_MAX};
    for (int64_t node = 1; node < (int64_t)store->nodes.count; node++) {
        size_t count = 0;
        const nd_walk_term *pairs = nd_term_pairs(&count, store, node);
        if ((pairs->node != ND_TERM_HAND && pairs->node != ND_TERM_READING) ||
            pairs->offset != (int64_t)pool || pairs[1].offset == 0)
            continue;
        if (pairs->node == ND_TERM_HAND || pairs[2].node != ND_LOOK_COUNT)
            return (nd_faces_left){face, face};
        nd_faces_left side = {pairs[3].node, pairs[3].offset};
        if (face < side.low)
            side = (nd_faces_left){INT64_MIN, side.low - 1};
        else if (face > side.high)
            side = (nd_faces_left){side.high + 1, INT64_MAX};
        alike = (nd_faces_left){ND_MAX(alike.low, side.low), ND_MIN(alike.high, side.high)};
    }
    return alike;
}
