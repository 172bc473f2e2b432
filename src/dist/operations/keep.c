/* The dice of a pool that are left after its keeps and drops, added up or counted. */
#include "dist/operations/keep.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "dist/operation.h"
#include "dist/operations/endless.h"
#include "poly/keep.h"

enum {
    /* A die is compared with so many earlier groups, to see whether it is of their kind. */
    GROUPS_SEARCHED = 64
};

static bool names_the_kept(const nd_keep *step)
{
    return step->kind == ND_KEEP_HIGHEST || step->kind == ND_KEEP_LOWEST;
}

nd_ranks nd_rank_pool(uint64_t dice, const nd_keep *steps)
{
    nd_ranks ranks = {.kept = dice};
    for (const nd_keep *step = steps; step; step = step->next) {
        if ((uint64_t)step->count > ranks.kept && !ranks.too_many) {
            ranks.too_many = step;
            ranks.left_then = ranks.kept;
        }
        const uint64_t named = ND_MIN((uint64_t)step->count, ranks.kept);
        const uint64_t dropped = names_the_kept(step) ? ranks.kept - named : named;
        const bool from_top = step->kind == ND_KEEP_LOWEST || step->kind == ND_DROP_HIGHEST;
        *(from_top ? &ranks.drop_highest : &ranks.drop_lowest) += dropped;
        ranks.kept -= dropped;
    }
    return ranks;
}

/* The size of a pool, as its groups come in. Start from {0}. */
typedef struct {
    nd_pool_size size;
    nd_range faces;
    double copies[GROUPS_SEARCHED]; /* of the latest groups */
} pool_extent;

/* `like` is an earlier group of the same die among the latest, or the number of groups so far. */
static void extend(pool_extent *pool, const nd_bound *die, double copies, size_t like)
{
    nd_pool_size *size = &pool->size;
    double *had = &pool->copies[like % GROUPS_SEARCHED];
    if (like == (size_t)size->groups) {
        *had = 0;
        pool->faces = size->groups == 0 ? die->range : nd_range_either(pool->faces, die->range);
        size->groups++;
        size->die = (nd_extent){fmin(size->die.rows + die->rows, nd_range_span(pool->faces) + 1),
                                nd_range_span(pool->faces), fmax(size->die.bits, die->bits)};
    }
    size->states = fmax(size->states, 1) * (*had + copies + 1) / (*had + 1);
    *had += copies;
    size->dice += copies;
    size->result.bits += copies * die->bits;
}

/* Completes the size, and bounds the kept sum. */
static nd_bound kept_bound(pool_extent *pool, nd_ranks ranks, uint64_t least_kept,
                           const nd_vertex *vertex, ndice_ctx *ctx)
{
    nd_pool_size *size = &pool->size;
    size->counts_matches = vertex->keep.counted != NULL;
    size->drop_highest = (double)ranks.drop_highest;
    size->drop_lowest = (double)ranks.drop_lowest;
    const nd_bound one = {.range = size->counts_matches ? nd_range_between(0, 1) : pool->faces,
                          .rows = size->die.rows};
    const nd_bound most = nd_bound_copies(one, nd_range_between(ranks.kept, ranks.kept));
    size->result = (nd_extent){most.rows, nd_range_span(most.range), size->result.bits};
    return (nd_bound){.range = nd_range_copies(one.range, nd_range_between(least_kept, ranks.kept)),
                      .rows = size->is_cut ? fmin(most.rows, size->die.span + 1) : most.rows,
                      .bits = size->result.bits,
                      .cost = ranks.kept > 0 ? nd_keep_cheapest(*size, NULL, ctx)->cost(*size)
                                             : nd_sweep_cost(1, size->result.bits)};
}

static uint64_t within_limit(nd_int128 dice)
{
    return (uint64_t)ND_MIN(dice, (nd_int128)NDICE_MAX_OUTCOME);
}

/* The kept dice have no more explosions than the whole pool, so they do not all go deep. */
static void share_explosions(nd_range *kept, const nd_vertex *endless, double rolled,
                             uint64_t most_kept, nd_estimator *estimator)
{
    const nd_vertex *count = endless->operands[1];
    if (count->kind != ND_CONSTANT || count->constant != 1 || endless->operands[0]->kind != ND_DIE)
        return;
    const nd_split_bound die = nd_bound_split(endless, estimator);
    const nd_range together = nd_cut_range(&die, rolled, nd_range_between(0, most_kept), estimator);
    if (!kept->overflowed && !together.overflowed && together.high < kept->high)
        *kept = nd_range_between(kept->low, together.high);
}

static nd_bound keep_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const bool adds_like_dice = vertex->operand_count == 2 && !vertex->keep.counted;
    nd_bound parts = {.is_tight = adds_like_dice};
    pool_extent pool = {.size.is_cut = adds_like_dice && vertex->operands[0]->kind == ND_ENDLESS};
    const nd_vertex *latest[GROUPS_SEARCHED] = {NULL};
    nd_int128 fewest = 0;
    nd_int128 most = 0;
    for (size_t i = 0; i < vertex->operand_count; i += 2) {
        const nd_bound die = nd_bound_table(vertex->operands[i], estimator);
        const nd_bound count = nd_bound_table(vertex->operands[i + 1], estimator);
        const size_t groups = (size_t)pool.size.groups;
        size_t like = groups - ND_MIN(groups, GROUPS_SEARCHED);
        while (like < groups && latest[like % GROUPS_SEARCHED] != vertex->operands[i])
            like++;
        latest[like % GROUPS_SEARCHED] = vertex->operands[i];
        extend(&pool, &die, (double)within_limit(ND_MAX(count.range.high, 0)), like);
        fewest += within_limit(ND_MAX(count.range.low, 0));
        most += within_limit(ND_MAX(count.range.high, 0));
        nd_bound_include(&parts, &die);
        nd_bound_include(&parts, &count);
        parts.is_tight &= die.is_tight && count.is_tight && count.range.low >= 0;
        parts.is_partial |= die.is_partial || count.is_partial;
        parts.is_unbounded |= (die.is_unbounded && !vertex->keep.counted) || count.is_unbounded;
    }
    const nd_ranks least = nd_rank_pool(within_limit(fewest), vertex->keep.steps);
    const nd_ranks ranks = nd_rank_pool(within_limit(most), vertex->keep.steps);
    const nd_bound kept =
        kept_bound(&pool, ranks, least.kept, vertex, estimator->evaluator->progress->ctx);
    parts.range = kept.range;
    if (estimator->cut_bits > 0 && pool.size.is_cut)
        share_explosions(&parts.range, vertex->operands[0], (double)most, ranks.kept, estimator);
    /* The highest k of n endless dice lie about log2(n / k + 1) halvings out. */
    if (estimator->reach == 0 && parts.is_unbounded && least.kept > 0) {
        const double k = (double)least.kept;
        const double halvings = k * log2((double)most / (k + (double)least.drop_highest) + 1);
        parts.range = nd_range_plus(
            parts.range,
            nd_range_between(0, (nd_int128)fmin(halvings * parts.tail.per_bit, 0x1p61)));
    }
    parts.rows = kept.rows;
    parts.bits = kept.bits;
    parts.is_tight &= !least.too_many && fewest == most;
    return nd_bound_finish(parts, kept.cost, estimator);
}

/* The tables of a pool's unlike dice. */
typedef struct {
    ndice_dist *dice;
    nd_group *groups;
    nd_pool pool;
    int64_t unknown_from; /* of any die */
    double bytes;
} pool_tables;

static bool same_rows(const nd_poly *a, const nd_poly *b)
{
    bool same = a->length == b->length;
    for (size_t row = 0; same && row < a->length; row++)
        same = a->outcomes[row] == b->outcomes[row] && mpz_cmp(a->counts[row], b->counts[row]) == 0;
    return same;
}

static ndice_status count_dice(int64_t *count, const nd_vertex *vertex, const nd_vertex *number,
                               nd_evaluator *evaluator)
{
    if (number->kind == ND_NAME && !nd_is_known(number, evaluator))
        return ND_FAIL_ENDLESS(evaluator, vertex, "keeping from an endless number of dice");
    ND_TRY(nd_fixed_value(count, number, evaluator));
    return nd_check_dice_count(*count, vertex, evaluator);
}

static ndice_status add_group(pool_tables *tables, const nd_vertex *vertex, size_t operand,
                              nd_evaluator *evaluator)
{
    int64_t count = 0;
    ND_TRY(count_dice(&count, vertex, vertex->operands[operand + 1], evaluator));
    if (count == 0)
        return NDICE_OK;
    nd_pool *pool = &tables->pool;
    ndice_dist *die = &tables->dice[pool->group_count];
    nd_dist_clear(die);
    nd_dist_init(die);
    ND_TRY(nd_evaluate_die(die, vertex->operands[operand], (uint64_t)count, evaluator));
    if (pool->dice + (uint64_t)count > (uint64_t)NDICE_MAX_OUTCOME)
        return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_LIMIT,
                          "this is more than 2^62 dice");
    pool->dice += (uint64_t)count;
    tables->unknown_from = ND_MIN(tables->unknown_from, nd_dist_unknown_from(die));
    size_t like = pool->group_count - ND_MIN(pool->group_count, GROUPS_SEARCHED);
    while (like < pool->group_count && !same_rows(&tables->dice[like].rows, &die->rows))
        like++;
    tables->groups[like].die = &tables->dice[like].rows;
    tables->groups[like].copies += (uint64_t)count;
    if (like == pool->group_count) {
        pool->group_count++;
        tables->bytes += nd_dist_bytes(die);
        evaluator->bytes += nd_dist_bytes(die);
    }
    return NDICE_OK;
}

/* Compares the rows with those of another method, where one can do the pool within the limits. */
static ndice_status confirm(const nd_poly *rows, nd_int128 unknown_from, const nd_pool *pool,
                            nd_pool_size size, const nd_keep_method *first, nd_progress *progress)
{
    const nd_keep_method *other = nd_keep_cheapest(size, first, progress->ctx);
    const nd_cost cost = other->cost(size);
    if (!nd_is_possible(cost) || !nd_step_fits(progress, cost))
        return NDICE_OK;
    nd_progress_expect(progress, cost.nanoseconds);
    nd_poly again = {0};
    ndice_status status = other->run(&again, pool, progress);
    const int64_t end = (int64_t)ND_MIN(unknown_from, INT64_MAX);
    nd_poly exact = *rows;
    exact.length = nd_poly_find(rows, end);
    nd_poly_truncate(&again, nd_poly_find(&again, end));
    if (status == NDICE_OK && !same_rows(&exact, &again))
        status =
            ND_FAIL(progress->ctx, NDICE_ERROR_CHECK, "two methods for the kept dice disagree");
    nd_poly_release(&again);
    return status;
}

static ndice_status apply_modifiers(nd_ranks *ranks, pool_tables *tables, const nd_vertex *vertex,
                                    nd_evaluator *evaluator)
{
    nd_pool *pool = &tables->pool;
    *ranks = nd_rank_pool(pool->dice, vertex->keep.steps);
    const nd_keep *step = ranks->too_many;
    if (step)
        return ND_FAIL_IN(evaluator, step->offset, NDICE_ERROR_INPUT,
                          "this would %s %" PRId64 " of only %" PRIu64 " dice",
                          names_the_kept(step) ? "keep" : "drop", step->count, ranks->left_then);
    pool->drop_highest = ranks->drop_highest;
    pool->drop_lowest = ranks->drop_lowest;
    if (!vertex->keep.counted)
        return NDICE_OK;
    const nd_match match = nd_matching(*vertex->keep.counted);
    pool->counts_matches = true;
    pool->match_low = match.low;
    pool->match_high = match.high;
    return tables->unknown_from <= vertex->keep.counted->value ? nd_reach_farther(evaluator)
                                                               : NDICE_OK;
}

static ndice_status add_kept(ndice_dist *out, pool_tables *tables, const nd_vertex *vertex,
                             nd_evaluator *evaluator)
{
    nd_pool *pool = &tables->pool;
    nd_progress *progress = evaluator->progress;
    nd_ranks ranks;
    ND_TRY(apply_modifiers(&ranks, tables, vertex, evaluator));
    pool_extent extent = {0};
    for (size_t g = 0; g < pool->group_count; g++) {
        /* A remainder can be ranked only against dice that are cut off at the same place. */
        ND_TRY(nd_dist_fold(&tables->dice[g], tables->unknown_from));
        const nd_bound die = nd_bound_of_table(&tables->dice[g]);
        extend(&extent, &die, (double)pool->groups[g].copies, g);
    }
    extent.size.is_cut = tables->unknown_from < INT64_MAX && !pool->counts_matches;
    if (extent.size.is_cut)
        pool->wanted_span = nd_distance((int64_t)extent.faces.low, tables->unknown_from);
    const nd_bound step = kept_bound(&extent, ranks, ranks.kept, vertex, progress->ctx);
    if (!nd_range_is_within_limit(step.range))
        return nd_refuse_outcomes(vertex, evaluator);
    ND_TRY(nd_admit_integer(step.bits, progress->ctx));
    ND_TRY(nd_admit_work(nd_cost_plus(step.cost, nd_power_cost(step.bits)), evaluator));
    for (size_t g = 0; g < pool->group_count; g++) {
        mpz_pow_ui(tables->dice[g].total, tables->dice[g].total, pool->groups[g].copies);
        mpz_mul(out->total, out->total, tables->dice[g].total);
    }
    if (ranks.kept == 0)
        return nd_dist_set_constant(out, 0);
    const nd_keep_method *method = nd_keep_cheapest(extent.size, NULL, progress->ctx);
    ND_TRY(method->run(&out->rows, pool, progress));
    const nd_int128 unknown_from =
        extent.size.is_cut ? tables->unknown_from + (ranks.kept - 1) * extent.faces.low : INT64_MAX;
    if (nd_settings(progress->ctx)->check)
        ND_TRY(confirm(&out->rows, unknown_from, pool, extent.size, method, progress));
    return nd_dist_fold(out, unknown_from);
}

static ndice_status evaluate_keep(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const size_t count = vertex->operand_count / 2;
    pool_tables tables = {.dice = nd_allocate(count, sizeof(ndice_dist)),
                          .groups = nd_allocate(count, sizeof(nd_group)),
                          .unknown_from = INT64_MAX};
    tables.pool.groups = tables.groups;
    ndice_status status = tables.dice && tables.groups ? NDICE_OK : NDICE_ERROR_MEMORY;
    for (size_t g = 0; tables.dice && g < count; g++)
        nd_dist_init(&tables.dice[g]);
    for (size_t g = 0; status == NDICE_OK && g < count; g++)
        status = add_group(&tables, vertex, 2 * g, evaluator);
    if (status == NDICE_OK)
        status = add_kept(out, &tables, vertex, evaluator);
    for (size_t g = 0; tables.dice && g < count; g++)
        nd_dist_clear(&tables.dice[g]);
    evaluator->bytes -= tables.bytes;
    free(tables.dice);
    free(tables.groups);
    return status;
}

const nd_operation nd_keeping = {.bound = keep_bound, .evaluate = evaluate_keep};
