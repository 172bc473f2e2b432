#include "dist/shape.h"

#include "dist/trial.h"
#include "poly/explosion.h"
#include "poly/keep.h"
#include "poly/multiply.h"
#include "poly/sum.h"

/* Planning the table of a sum. */
static const double PLAN_NS = 10000;

enum {
    FAIR_RECURRENCE_TERMS = 3,
    MAX_MERGED_GROUPS = 32
};

static nd_shape shape_of(const nd_node *node, nd_scope *scope);

static nd_extent extent_of(const nd_shape *shape)
{
    return (nd_extent){shape->rows, nd_range_span(shape->range), shape->bits};
}

nd_cost nd_shape_table_cost(const nd_shape *shape)
{
    const double limbs = nd_limbs_for(0.8 * shape->bits);
    const double cells = nd_range_span(shape->range) + 1;
    const double recurrence =
        fmin(cells, 4 * shape->rows) * shape->faces * (ND_CALL_NS + limbs / 4);
    const double adding =
        shape->dice > 1 ? PLAN_NS + fmin(recurrence, nd_tree_ns(cells * limbs) / 2) : 0;
    const nd_cost own = {ND_VISIT_NS + adding + shape->rows * ND_ROW_NS,
                         nd_table_bytes(shape->rows, shape->bits / 2)};
    return nd_cost_plus(shape->terms_cost, own);
}

/* Adds what a part brings to the whole, whatever joins them; its cost is paid `times` times. */
static void include(nd_shape *whole, const nd_shape *part, nd_cost cost, double times)
{
    whole->too_far = whole->too_far ? whole->too_far : part->too_far;
    whole->has_endless |= part->has_endless;
    whole->is_unbounded |= part->is_unbounded;
    whole->has_operations |= part->has_operations;
    whole->terms_cost.nanoseconds += times * cost.nanoseconds;
    whole->terms_cost.bytes = fmax(whole->terms_cost.bytes, cost.bytes);
}

static void include_table(nd_shape *whole, const nd_shape *part, double times)
{
    include(whole, part, nd_shape_table_cost(part), times);
    whole->indexed_terms = fmax(whole->indexed_terms, part->indexed_terms);
}

static void cap_rows(nd_shape *shape)
{
    shape->rows = fmin(shape->rows, nd_range_span(shape->range) + 1);
}

/* Completes an operation, whose table becomes one die of the sum around it. */
static nd_shape as_one_die(nd_shape shape, nd_cost work)
{
    cap_rows(&shape);
    shape.terms_cost = nd_cost_plus(shape.terms_cost, work);
    shape.has_operations = true;
    shape.is_tight = false;
    shape.dice = 1;
    shape.faces = shape.rows;
    return shape;
}

static nd_cost sweep_cost(double rows, double bits)
{
    const double limbs = nd_limbs_for(bits / 2);
    return (nd_cost){rows * (ND_ROW_NS + nd_product_ns(limbs, limbs)), nd_table_bytes(rows, bits)};
}

static nd_shape number(nd_int128 low, nd_int128 high)
{
    return (nd_shape){.range = nd_range_between(low, high), .is_tight = low == high, .rows = 1};
}

static nd_shape fair_die(nd_int128 sides)
{
    return (nd_shape){.range = nd_range_between(1, sides),
                      .is_tight = true,
                      .rows = (double)sides,
                      .bits = log2((double)sides),
                      .dice = 1,
                      .faces = FAIR_RECURRENCE_TERMS};
}

static nd_shape listed_die(const nd_die *die)
{
    mpz_t total;
    mpz_init(total);
    nd_die_total(total, die);
    const double faces = (double)nd_die_face_count(die);
    const nd_shape shape = {
        .range = {nd_die_lowest(die), nd_die_highest(die), nd_die_spacing(die), false},
        .is_tight = true,
        .rows = faces,
        .bits = nd_log2(total),
        .dice = 1,
        .faces = die->run_count == 1 ? FAIR_RECURRENCE_TERMS : faces};
    mpz_clear(total);
    return shape;
}

static nd_shape named_faces(const nd_node *node, nd_scope *scope)
{
    nd_shape die = {.dice = 1};
    for (const nd_node *run = node->child; run; run = run->next) {
        const nd_shape first = shape_of(run->child, scope);
        const nd_shape last = run->child->next ? shape_of(run->child->next, scope) : first;
        const nd_range faces =
            run->child->next ? nd_range_between(first.range.low, last.range.high) : first.range;
        die.range = run == node->child ? faces : nd_range_either(die.range, faces);
        die.rows += run->child->next ? nd_range_span(faces) + 1 : 1;
        die.bits = fmax(die.bits, (double)nd_bit_length(run->weight) - 1);
        include_table(&die, &first, 1);
        include_table(&die, &last, 1);
    }
    die.bits += log2(die.rows);
    die.faces = die.rows;
    return die;
}

/* The sum of `count` like rolls. Their outcomes are at most the multisets of one roll's. */
static nd_shape copies_of(nd_shape one, nd_range count)
{
    count = count.low < 0 ? nd_range_between(0, count.high) : count;
    const double most = (double)count.high;
    one.range = nd_range_copies(one.range, count);
    if (most != 1)
        one.rows = exp2(fmin(nd_log2_choose(most, one.rows - 1), 1000));
    one.bits *= most;
    one.dice *= most;
    cap_rows(&one);
    return one;
}

static void add_term(nd_shape *sum, const nd_shape *term)
{
    include(sum, term, term->terms_cost, 1);
    sum->range = nd_range_plus(sum->range, term->range);
    sum->is_tight &= term->is_tight;
    sum->rows *= term->rows;
    sum->bits += term->bits;
    sum->dice += term->dice;
    sum->faces += term->faces;
    sum->indexed_terms += term->indexed_terms;
    cap_rows(sum);
}

static nd_shape multiple_of(nd_shape shape, const nd_shape *factor)
{
    include(&shape, factor, factor->terms_cost, 1);
    shape.range = nd_range_times(shape.range, factor->range);
    shape.is_tight &= factor->is_tight;
    return shape;
}

static nd_shape pairwise(const nd_node *node, nd_scope *scope)
{
    const nd_shape a = shape_of(node->child, scope);
    const nd_shape b = shape_of(node->child->next, scope);
    if (node->kind == ND_NODE_PRODUCT && (!node->child->has_dice || !node->child->next->has_dice))
        return node->child->has_dice ? multiple_of(a, &b) : multiple_of(b, &a);
    nd_shape result = {.rows = a.rows * b.rows, .bits = a.bits + b.bits};
    include_table(&result, &a, 1);
    include_table(&result, &b, 1);
    if (node->kind == ND_NODE_COMPARE) {
        result.range = nd_range_between(0, 1);
        result.is_unbounded = false;
        return as_one_die(result, sweep_cost(a.rows + b.rows, result.bits));
    }
    result.range =
        (node->kind == ND_NODE_PRODUCT ? nd_range_times : nd_range_quotient)(a.range, b.range);
    result.is_unbounded = a.is_unbounded || (node->kind == ND_NODE_PRODUCT && b.is_unbounded);
    cap_rows(&result);
    return as_one_die(result, nd_pairs_cost(extent_of(&a), extent_of(&b), result.rows));
}

static nd_shape extreme(const nd_node *node, nd_scope *scope)
{
    nd_shape result = {0};
    nd_int128 least_high = NDICE_MAX_OUTCOME;
    bool all_unbounded = true;
    nd_cost work = {0, 0};
    for (const nd_node *child = node->child; child; child = child->next) {
        const nd_shape part = shape_of(child, scope);
        include_table(&result, &part, 1);
        result.range =
            child == node->child ? part.range : nd_range_either(result.range, part.range);
        result.rows += part.rows;
        result.bits += part.bits;
        cap_rows(&result);
        least_high = ND_MIN(least_high, part.range.high);
        all_unbounded &= part.is_unbounded;
        const nd_cost step = sweep_cost(result.rows, part.bits);
        work = (nd_cost){work.nanoseconds + step.nanoseconds,
                         nd_table_bytes(result.rows, result.bits)};
    }
    if (node->kind == ND_NODE_MIN) {
        result.range = nd_range_between(result.range.low, least_high);
        result.is_unbounded = all_unbounded;
    }
    return as_one_die(result, work);
}

static nd_shape absolute(const nd_node *node, nd_scope *scope)
{
    const nd_shape part = shape_of(node->child, scope);
    nd_shape result = {.range = nd_range_between(0, ND_MAX(-part.range.low, part.range.high)),
                       .rows = part.rows,
                       .bits = part.bits};
    include_table(&result, &part, 1);
    return as_one_die(result, sweep_cost(part.rows, part.bits));
}

/* A branch is worked out for each row of the selector, and the results are mixed. */
static nd_shape mixture(const nd_shape *selector, const nd_shape *branch, double branches)
{
    nd_shape result = {.range = branch->range,
                       .rows = branches * branch->rows,
                       .bits = selector->bits + branch->bits};
    include_table(&result, selector, 1);
    include_table(&result, branch, branches);
    result.is_unbounded = branch->is_unbounded;
    nd_cost work = sweep_cost(branches * branch->rows / 2, result.bits);
    cap_rows(&result);
    work.bytes = nd_table_bytes(result.rows, result.bits) + result.rows * ND_TALLY_ROW_BYTES;
    return as_one_die(result, work);
}

static nd_shape conditional(const nd_node *node, nd_scope *scope)
{
    const nd_shape condition = shape_of(node->child, scope);
    const nd_shape then = shape_of(node->child->next, scope);
    const nd_shape otherwise = shape_of(node->child->next->next, scope);
    nd_shape either = {.range = nd_range_either(then.range, otherwise.range),
                       .rows = then.rows + otherwise.rows,
                       .bits = fmax(then.bits, otherwise.bits)};
    /* With no dice in the condition, only one branch is worked out each time. */
    include_table(&either, &then, node->child->has_dice ? 1 : 0.5);
    include_table(&either, &otherwise, node->child->has_dice ? 1 : 0.5);
    return mixture(&condition, &either, 1);
}

static nd_shape with_name(const nd_node *node, const nd_node *body, const nd_shape *values,
                          nd_scope *scope)
{
    const bool usable = nd_range_is_within_limit(values->range);
    scope->names[node->name.depth] =
        (nd_binding){usable ? (int64_t)values->range.low : 1,
                     usable ? (int64_t)values->range.high : 1, values->is_unbounded};
    return shape_of(body, scope);
}

static nd_shape let(const nd_node *node, nd_scope *scope)
{
    const nd_shape value = shape_of(node->child, scope);
    const nd_shape body = with_name(node, node->child->next, &value, scope);
    return mixture(&value, &body, value.rows);
}

static nd_shape indexed(const nd_node *node, nd_scope *scope)
{
    const nd_shape first = shape_of(node->child, scope);
    const nd_shape last = shape_of(node->child->next, scope);
    const nd_shape index = number(first.range.low, last.range.high);
    const nd_shape term = with_name(node, node->child->next->next, &index, scope);
    const nd_range count = nd_range_between(ND_MAX(last.range.low - first.range.high + 1, 0),
                                            ND_MAX(last.range.high - first.range.low + 1, 0));
    const double terms = (double)count.high;
    nd_shape sum = copies_of(term, count);
    sum.rows = pow(term.rows, terms);
    cap_rows(&sum);
    sum.is_tight = false;
    sum.faces *= terms;
    sum.indexed_terms = terms * fmax(term.indexed_terms, 1);
    sum.terms_cost.nanoseconds = terms * (term.terms_cost.nanoseconds + ND_VISIT_NS);
    include_table(&sum, &first, 1);
    include_table(&sum, &last, 1);
    return sum;
}

static nd_shape reroll(const nd_node *node, nd_scope *scope)
{
    const nd_shape die = shape_of(node->child, scope);
    nd_shape result = {
        .range = die.range, .rows = die.rows, .bits = (node->reroll.once ? 2 : 1) * die.bits};
    include_table(&result, &die, 1);
    return as_one_die(result, sweep_cost(die.rows, result.bits));
}

/* The sum of `count` exploding dice. Only an endless explosion has more than one. */
static nd_shape explosion(const nd_node *node, nd_range count, bool counted, nd_scope *scope)
{
    const nd_shape die = shape_of(node->child, scope);
    const nd_binding match =
        node->explode.on_highest ? (nd_binding){0} : nd_matching(node->explode.condition);
    const nd_range faces = node->explode.on_highest
                               ? nd_range_between(die.range.high, die.range.high)
                               : nd_range_between(ND_MAX(match.low, die.range.low),
                                                  ND_MIN(match.high, die.range.high));
    const double exploding = counted ? 1 : fmin(nd_range_span(faces) + 1, die.rows);
    const nd_int128 least = counted ? 1 : ND_MAX(faces.low, 1);
    const bool endless = nd_is_endless_die(node);
    const nd_int128 levels = endless ? (scope->reach + least - 1) / least : node->explode.cap;
    const nd_shape stops = copies_of(die, count);
    nd_shape result = {.has_endless = endless,
                       .is_unbounded = endless,
                       .bits = stops.bits + (double)levels * die.bits};
    include_table(&result, &stops, 1);
    result.range = endless ? nd_range_plus(counted ? nd_range_between(0, count.high) : stops.range,
                                           nd_range_between(0, scope->reach + least))
                           : nd_range_copies(die.range, nd_range_between(1, levels + 1));
    const double series_rows =
        exploding > 1 ? (double)levels * (double)faces.high : (double)levels + 1;
    result.rows = series_rows * stops.rows;
    cap_rows(&result);
    const nd_extent series = {fmin(series_rows, result.rows), nd_range_span(result.range),
                              (double)levels * die.bits};
    return as_one_die(
        result, nd_cost_plus(nd_explosion_cost(exploding, (double)levels, series.rows, series.bits),
                             nd_multiply_cost(series, extent_of(&stops), result.rows)));
}

/* An ND_NODE_COPIES, with its number's values in `count`; if `counted`, the dice that match. */
static nd_shape group_sum(const nd_node *die, nd_range count, bool counted, nd_scope *scope)
{
    if (nd_explodes_together(die, counted))
        return explosion(die, count, counted, scope);
    const nd_shape one = shape_of(die, scope);
    if (!counted)
        return copies_of(one, count);
    nd_shape score = {.range = nd_range_between(0, 1), .rows = 2, .bits = one.bits};
    include_table(&score, &one, 1);
    score.is_unbounded = false;
    return copies_of(as_one_die(score, sweep_cost(one.rows, one.bits)), count);
}

typedef struct {
    int64_t sides; /* of a plain fair die, or 0 */
    double dice;
} group_size;

/* Adds a group to the pool's size. Plain dice of the same sides are one group. */
static void add_group(nd_pool_size *size, group_size *seen, const nd_node *die, double dice)
{
    const int64_t sides =
        die->kind == ND_NODE_DICE && !die->dice.faces && die->dice.count == 1 ? die->dice.sides : 0;
    size->dice += dice;
    for (size_t i = 0; sides != 0 && i < MAX_MERGED_GROUPS; i++) {
        if (seen[i].sides != sides && seen[i].sides != 0)
            continue;
        size->groups += seen[i].sides == 0 ? 1 : 0;
        size->states *= (seen[i].dice + dice + 1) / (seen[i].dice + 1);
        seen[i] = (group_size){sides, seen[i].dice + dice};
        return;
    }
    size->groups++;
    size->states *= dice + 1;
}

/* A rolled number of dice is paid for once, by the mixture, and not again in each branch. */
static void include_count(nd_shape *whole, const nd_shape *count, const nd_node *group)
{
    if (!group->child->has_dice)
        include_table(whole, count, 1);
}

/* Also gives the last group's number of dice. */
static nd_shape kept_sum(nd_shape *count, const nd_node *node, nd_scope *scope)
{
    nd_shape result = {0};
    nd_pool_size size = {.states = 1, .counts_matches = node->pool.counted != NULL};
    group_size seen[MAX_MERGED_GROUPS] = {0};
    nd_range faces = {0};
    for (const nd_node *group = node->child; group; group = group->next) {
        *count = shape_of(group->child, scope);
        const nd_shape die = shape_of(group->child->next, scope);
        const double dice = fmax((double)count->range.high, 0);
        include_count(&result, count, group);
        include_table(&result, &die, 1);
        add_group(&size, seen, group->child->next, dice);
        faces = group == node->child ? die.range : nd_range_either(faces, die.range);
        size.die = (nd_extent){fmin(size.die.rows + die.rows, nd_range_span(faces) + 1),
                               nd_range_span(faces), fmax(size.die.bits, die.bits)};
        result.bits += dice * die.bits;
    }
    for (const nd_keep *keep = node->pool.keeps; keep; keep = keep->next) {
        const double left = size.dice - size.drop_highest - size.drop_lowest;
        const double named = fmin((double)keep->count, left);
        *(nd_keep_drops_highest(keep) ? &size.drop_highest : &size.drop_lowest) +=
            nd_keep_keeps(keep) ? left - named : named;
    }
    /* Beyond 2^53 dice these figures are rough, and the job is past every limit. */
    const nd_int128 kept =
        (nd_int128)fmin(size.dice - size.drop_highest - size.drop_lowest, 0x1p63);
    const nd_shape one = {.range = size.counts_matches ? nd_range_between(0, 1) : faces,
                          .rows = size.die.rows};
    const nd_shape sum = copies_of(one, nd_range_between(kept, kept));
    result.range = nd_range_either(sum.range, nd_range_copies(one.range, nd_range_between(0, 0)));
    result.rows = sum.rows;
    result.is_unbounded &= !size.counts_matches;
    size.result = (nd_extent){sum.rows, nd_range_span(sum.range), result.bits};
    return as_one_die(result, kept > 0 ? nd_keep_cost(size, scope->progress->ctx)
                                       : sweep_cost(1, result.bits));
}

/* An ND_NODE_COPIES or an ND_NODE_POOL. */
static nd_shape dice_together(const nd_node *node, nd_scope *scope)
{
    const bool is_pool = node->kind == ND_NODE_POOL;
    const nd_node *first = is_pool ? node->child : node;
    const bool has_rolled_count = first->child->has_dice;
    nd_shape whole = number(0, 0);
    nd_shape count = whole;
    if (is_pool && node->pool.keeps) {
        whole = kept_sum(&count, node, scope);
    } else {
        for (const nd_node *group = first; group; group = is_pool ? group->next : NULL) {
            count = shape_of(group->child, scope);
            const nd_shape part =
                group_sum(group->child->next, count.range, is_pool && node->pool.counted, scope);
            add_term(&whole, &part);
            include_count(&whole, &count, group);
            whole.is_tight &= count.is_tight && count.range.low >= 0;
        }
    }
    if (!has_rolled_count)
        return whole;
    nd_shape mixed = mixture(&count, &whole, count.rows);
    mixed.is_tight = whole.is_tight;
    return mixed;
}

static nd_shape unchecked_shape(const nd_node *node, nd_scope *scope)
{
    nd_shape shape = number(0, 0);
    switch (node->kind) {
    case ND_NODE_CONSTANT:
        return number(node->constant, node->constant);
    case ND_NODE_NAME:
        shape = number(scope->names[node->name.depth].low, scope->names[node->name.depth].high);
        shape.is_unbounded = scope->names[node->name.depth].is_open;
        return shape;
    case ND_NODE_DICE:
        return copies_of(node->dice.faces ? listed_die(&node->dice.faces->die)
                                          : fair_die(node->dice.sides),
                         nd_range_between(node->dice.count, node->dice.count));
    case ND_NODE_SIDES: {
        const nd_shape sides = shape_of(node->child, scope);
        shape = fair_die(ND_MAX(sides.range.high, 1));
        include_table(&shape, &sides, 1);
        shape.is_tight = sides.is_tight;
        return shape;
    }
    case ND_NODE_FACES:
        return named_faces(node, scope);
    case ND_NODE_NEGATE:
        shape = number(-1, -1);
        return multiple_of(shape_of(node->child, scope), &shape);
    case ND_NODE_SUM:
        for (const nd_node *child = node->child; child; child = child->next) {
            const nd_shape term = shape_of(child, scope);
            add_term(&shape, &term);
        }
        return shape;
    case ND_NODE_PRODUCT:
    case ND_NODE_QUOTIENT:
    case ND_NODE_COMPARE:
        return pairwise(node, scope);
    case ND_NODE_MAX:
    case ND_NODE_MIN:
        return extreme(node, scope);
    case ND_NODE_ABS:
        return absolute(node, scope);
    case ND_NODE_IF:
        return conditional(node, scope);
    case ND_NODE_LET:
        return let(node, scope);
    case ND_NODE_INDEXED:
        return indexed(node, scope);
    case ND_NODE_REROLL:
        return reroll(node, scope);
    case ND_NODE_EXPLODE:
        return explosion(node, nd_range_between(1, 1), false, scope);
    case ND_NODE_COPIES:
    case ND_NODE_POOL:
        return dice_together(node, scope);
    case ND_NODE_RUN:
        break;
    }
    return shape;
}

static nd_shape shape_of(const nd_node *node, nd_scope *scope)
{
    nd_shape shape = unchecked_shape(node, scope);
    shape.has_operations &= node->has_dice != 0;
    if (!shape.too_far && !nd_range_is_within_limit(shape.range))
        shape.too_far = node;
    /* Past the limit, only a plain sum's range is still followed. */
    shape.range.overflowed |= shape.too_far && (shape.has_operations || !shape.is_tight);
    if (shape.range.overflowed)
        shape.range = (nd_range){.overflowed = true};
    nd_tighten_by_trial(&shape, node, scope);
    return shape;
}

nd_shape nd_shape_of(const nd_node *node, nd_scope *scope)
{
    scope->trial_ns = 0;
    const nd_shape rough = shape_of(node, scope);
    if (!rough.has_operations ||
        (!rough.too_far && nd_shape_table_cost(&rough).nanoseconds < ND_TRIAL_NS))
        return rough;
    scope->trial_ns = ND_TRIAL_NS;
    return shape_of(node, scope);
}

ndice_status nd_shape_admit(const nd_shape *shape, const ndice_expr *expr, ndice_ctx *ctx)
{
    if (shape->too_far) {
        nd_set_error(ctx, "this has outcomes beyond the limit of 2^62 either side of 0");
        nd_set_error_place(ctx, expr->text, shape->too_far->offset);
        return NDICE_ERROR_LIMIT;
    }
    if (shape->range.stride == 1 && shape->range.high - shape->range.low > INT64_MAX)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "the outcomes must span less than 2^63 steps");
    if (shape->indexed_terms > NDICE_MAX_INDEXED_TERMS)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT,
                       "the indexed sums have %.0f terms, and the limit is %d",
                       shape->indexed_terms, NDICE_MAX_INDEXED_TERMS);
    return NDICE_OK;
}
