/* Keeping and dropping, and a random number of dice. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "dist/operations.h"
#include "poly/keep.h"

enum {
    /* A die is compared with so many earlier groups, to see whether it is of their kind. */
    GROUPS_SEARCHED = 64
};

typedef struct {
    ndice_dist *dice;
    nd_group *groups;
    nd_pool pool;
    int64_t unknown_from; /* of any die */
} hand;

static bool same_rows(const nd_poly *a, const nd_poly *b)
{
    bool same = a->length == b->length;
    for (size_t row = 0; same && row < a->length; row++)
        same = a->outcomes[row] == b->outcomes[row] && mpz_cmp(a->counts[row], b->counts[row]) == 0;
    return same;
}

static ndice_status add_group(hand *held, const nd_node *group, int64_t count, nd_scope *scope)
{
    ND_TRY(nd_check_dice_count(count, group, scope));
    nd_pool *pool = &held->pool;
    ndice_dist *die = &held->dice[pool->group_count];
    nd_dist_clear(die);
    nd_dist_init(die);
    ND_TRY(nd_evaluate(die, group->child->next, scope));
    if (count == 0)
        return NDICE_OK;
    if (pool->dice + (uint64_t)count > (uint64_t)NDICE_MAX_OUTCOME)
        return ND_FAIL_IN(scope, group->offset, NDICE_ERROR_LIMIT, "this is more than 2^62 dice");
    pool->dice += (uint64_t)count;
    held->unknown_from = ND_MIN(held->unknown_from, nd_dist_unknown_from(die));
    size_t like = pool->group_count - ND_MIN(pool->group_count, GROUPS_SEARCHED);
    while (like < pool->group_count && !same_rows(&held->dice[like].rows, &die->rows))
        like++;
    held->groups[like].die = &held->dice[like].rows;
    held->groups[like].copies += (uint64_t)count;
    pool->group_count = ND_MAX(pool->group_count, like + 1);
    return NDICE_OK;
}

static ndice_status apply_keeps(nd_pool *pool, const nd_keep *keeps, nd_scope *scope)
{
    for (const nd_keep *keep = keeps; keep; keep = keep->next) {
        const uint64_t left = nd_pool_kept(pool);
        const uint64_t named = (uint64_t)keep->count;
        if (named > left)
            return ND_FAIL_IN(scope, keep->offset, NDICE_ERROR_INPUT,
                              "this would %s %" PRIu64 " of only %" PRIu64 " dice",
                              nd_keep_keeps(keep) ? "keep" : "drop", named, left);
        *(nd_keep_drops_highest(keep) ? &pool->drop_highest : &pool->drop_lowest) +=
            nd_keep_keeps(keep) ? left - named : named;
    }
    return NDICE_OK;
}

/* Also gives the least face. */
static nd_pool_size size_of(int64_t *lowest, const hand *held)
{
    const nd_pool *pool = &held->pool;
    nd_pool_size size = {(double)pool->group_count,
                         1,
                         (double)pool->dice,
                         (double)pool->drop_highest,
                         (double)pool->drop_lowest,
                         pool->counts_matches,
                         {0, 0, 0},
                         {0, 0, 0}};
    int64_t highest = INT64_MIN;
    *lowest = INT64_MAX;
    for (size_t g = 0; g < pool->group_count; g++) {
        const nd_extent die = nd_dist_extent(&held->dice[g]);
        *lowest = ND_MIN(*lowest, nd_dist_lowest(&held->dice[g]));
        highest = ND_MAX(highest, nd_dist_highest(&held->dice[g]));
        const double span =
            pool->group_count == 1 ? die.span : (double)nd_distance(*lowest, highest);
        size.die = (nd_extent){fmin(size.die.rows + die.rows, span + 1), span,
                               fmax(size.die.bits, die.bits)};
        size.states *= (double)held->groups[g].copies + 1;
        size.result.bits += (double)held->groups[g].copies * die.bits;
    }
    const double kept = (double)nd_pool_kept(pool);
    size.result.span = kept * (pool->counts_matches ? 1 : size.die.span);
    size.result.rows = fmin(size.result.span + 1, exp2(nd_log2_choose(kept, size.die.rows - 1)));
    return size;
}

/* Compares the rows with those of the other method, where it can do the pool within the limits. */
static ndice_status confirm(const nd_poly *rows, const nd_pool *pool, nd_pool_size size,
                            bool by_horner, nd_progress *progress)
{
    const nd_cost cost = (by_horner ? nd_keep_horner_cost : nd_keep_ranked_cost)(size);
    if (!nd_is_affordable(cost, progress->ctx))
        return NDICE_OK;
    nd_progress_expect(progress, cost.nanoseconds);
    nd_poly again = {0};
    ndice_status status = (by_horner ? nd_keep_horner : nd_keep_ranked)(&again, pool, progress);
    if (status == NDICE_OK && !same_rows(rows, &again))
        status =
            ND_FAIL(progress->ctx, NDICE_ERROR_CHECK, "two methods for the kept dice disagree");
    nd_poly_release(&again);
    return status;
}

static ndice_status play(ndice_dist *out, hand *held, const nd_node *node, nd_scope *scope)
{
    nd_pool *pool = &held->pool;
    ndice_ctx *ctx = scope->progress->ctx;
    ND_TRY(apply_keeps(pool, node->pool.keeps, scope));
    if (node->pool.counted) {
        if (held->unknown_from <= node->pool.counted->value)
            return ND_REACH_FARTHER;
        const nd_binding match = nd_matching(*node->pool.counted);
        pool->counts_matches = true;
        pool->match_low = match.low;
        pool->match_high = match.high;
    }
    /* A remainder can be ranked only against dice that are cut off at the same place. */
    for (size_t g = 0; g < pool->group_count; g++)
        ND_TRY(nd_dist_fold(&held->dice[g], held->unknown_from));
    int64_t lowest = 0;
    const nd_pool_size size = size_of(&lowest, held);
    const uint64_t kept = nd_pool_kept(pool);
    ND_TRY(nd_admit_integer(size.result.bits, ctx));
    if (kept > 0)
        ND_TRY(nd_admit(nd_keep_cost(size, ctx), ctx));
    for (size_t g = 0; g < pool->group_count; g++) {
        mpz_pow_ui(held->dice[g].total, held->dice[g].total, held->groups[g].copies);
        mpz_mul(out->total, out->total, held->dice[g].total);
    }
    if (kept == 0)
        return nd_dist_set_constant(out, 0);
    const bool by_horner = nd_keep_prefers_horner(size, ctx);
    ND_TRY((by_horner ? nd_keep_horner : nd_keep_ranked)(&out->rows, pool, scope->progress));
    if (ctx->check)
        ND_TRY(confirm(&out->rows, pool, size, !by_horner, scope->progress));
    const bool is_open = held->unknown_from < INT64_MAX && !pool->counts_matches;
    return is_open ? nd_dist_fold(out, held->unknown_from + (nd_int128)(kept - 1) * lowest)
                   : NDICE_OK;
}

/* The first group's number of dice is `rolled`, if that is set. */
static ndice_status keep(ndice_dist *out, const nd_node *node, const int64_t *rolled,
                         nd_scope *scope)
{
    size_t count = 0;
    for (const nd_node *group = node->child; group; group = group->next)
        count++;
    hand held = {nd_allocate(count, sizeof(ndice_dist)),
                 nd_allocate(count, sizeof(nd_group)),
                 {0},
                 INT64_MAX};
    held.pool.groups = held.groups;
    ndice_status status = held.dice && held.groups ? NDICE_OK : NDICE_ERROR_MEMORY;
    for (size_t g = 0; held.dice && g < count; g++)
        nd_dist_init(&held.dice[g]);
    for (const nd_node *group = node->child; group && status == NDICE_OK; group = group->next) {
        int64_t dice = rolled ? *rolled : 0;
        if (!rolled)
            status = nd_fixed_value(&dice, group->child, scope);
        if (status == NDICE_OK)
            status = add_group(&held, group, dice, scope);
    }
    if (status == NDICE_OK)
        status = play(out, &held, node, scope);
    for (size_t g = 0; held.dice && g < count; g++)
        nd_dist_clear(&held.dice[g]);
    free(held.dice);
    free(held.groups);
    return status;
}

/* If the number is an endless roll's remainder, more dice only add to the least sum of these. */
static ndice_status with_count(ndice_dist *out, nd_binding count, const nd_node *node,
                               nd_scope *scope)
{
    const bool is_pool = node->kind == ND_NODE_POOL;
    const nd_node *group = is_pool ? node->child : node;
    if (count.is_open && count.low < 1)
        return ND_REACH_FARTHER;
    if (is_pool && node->pool.keeps)
        return count.is_open
                   ? ND_FAIL_ENDLESS(scope, node, "keeping from an endless number of dice")
                   : keep(out, node, &count.low, scope);
    ND_TRY(nd_check_dice_count(count.low, group, scope));
    const nd_use use = {{.magnitude = 1}, (uint64_t)count.low, is_pool ? node->pool.counted : NULL};
    ND_TRY(nd_evaluate_use(out, group->child->next, use, scope));
    if (!count.is_open)
        return NDICE_OK;
    return nd_dist_lowest(out) > 0
               ? nd_dist_fold(out, nd_dist_lowest(out))
               : ND_FAIL_ENDLESS(scope, node, "an endless number of dice that can add nothing");
}

ndice_status nd_evaluate_pool(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    const nd_node *count = node->kind == ND_NODE_POOL ? node->child->child : node->child;
    return count->has_dice ? nd_mix(out, count, with_count, node, scope)
                           : keep(out, node, NULL, scope);
}
