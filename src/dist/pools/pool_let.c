/* The body, for one roll of each class of a named pool's rolls. Lets that follow each other, and
 * whose dice are independent, are walked together. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "dist/mixture.h"
#include "dist/pools/estimate.h"
#include "dist/pools/pattern.h"

enum {
    /* A die is compared with so many earlier groups, to see whether it is of their kind. */
    GROUPS_SEARCHED = 64,
    MOST_CARD_BITS = 62
};

typedef struct {
    nd_evaluator *evaluator;
    nd_walk_job job;
    nd_walk_group *groups;
    size_t capacity;
    nd_mixture mixture;
} rolling;

static ndice_status check_deck(const ndice_dist *deck, int64_t count, const nd_vertex *group,
                               nd_evaluator *evaluator)
{
    if (mpz_cmp_ui(deck->total, UINT64_C(1) << MOST_CARD_BITS) > 0)
        return ND_FAIL_IN(evaluator, group->offset, NDICE_ERROR_LIMIT,
                          "a deck may have at most 2^62 cards");
    if (count < 0 || mpz_cmp_si(deck->total, count) < 0)
        return ND_FAIL_IN(evaluator, group->offset, NDICE_ERROR_INPUT,
                          "cannot draw %" PRId64 " cards from a deck of %ld", count,
                          mpz_get_si(deck->total));
    return NDICE_OK;
}

static ndice_status check_die(const ndice_dist *die, int64_t count, const nd_vertex *group,
                              const nd_walk_pool *pool, nd_evaluator *evaluator)
{
    if (die->is_open && count > 0)
        return nd_bound_of(group->operands[0], evaluator).is_unbounded
                   ? ND_FAIL_IN(evaluator, group->operands[0]->offset, NDICE_ERROR_NO_METHOD,
                                "endless dice cannot be looked at one by one; cap the explosion, "
                                "as in pool(3,explode(d6,20))")
                   : nd_reach_farther(evaluator);
    if (group->hand.kind == ND_HAND_DRAWN)
        ND_TRY(check_deck(die, count, group, evaluator));
    return count > NDICE_MAX_OUTCOME - pool->dice
               ? ND_FAIL_IN(evaluator, group->offset, NDICE_ERROR_LIMIT,
                            "this is more than 2^62 dice")
               : NDICE_OK;
}

static bool are_alike(const nd_walk_group *a, const nd_walk_group *b)
{
    const nd_poly *x = &a->die->rows;
    const nd_poly *y = &b->die->rows;
    bool same = a->pool == b->pool && !a->is_deck && !b->is_deck && x->length == y->length;
    for (size_t row = 0; same && x != y && row < x->length; row++)
        same = x->outcomes[row] == y->outcomes[row] && mpz_cmp(x->counts[row], y->counts[row]) == 0;
    return same;
}

/* It holds on to the group's table, or else gives it back. */
static ndice_status take_group(rolling *self, nd_walk_group group)
{
    nd_walk_job *job = &self->job;
    job->pools[group.pool].dice += group.count;
    const double die_bits = nd_log2(group.die->total);
    job->bits += fmin((double)group.count * die_bits, group.is_deck ? exp2(die_bits) : INFINITY);
    size_t like = job->group_count - ND_MIN(job->group_count, GROUPS_SEARCHED);
    while (like < job->group_count && !are_alike(&self->groups[like], &group))
        like++;
    nd_walk_group *groups = nd_grow(self->groups, &self->capacity, like + 1, sizeof *groups);
    if (groups)
        job->groups = self->groups = groups;
    if (groups && like == job->group_count) {
        groups[job->group_count++] = group;
        return NDICE_OK;
    }
    if (groups)
        groups[like].count += group.count;
    nd_give_back(group.die, self->evaluator);
    return groups ? NDICE_OK : NDICE_ERROR_MEMORY;
}

static ndice_status add_groups(rolling *self, const nd_vertex *dice)
{
    nd_evaluator *evaluator = self->evaluator;
    if (dice->hand.kind == ND_HAND_JOINED) {
        for (size_t i = 0; i < dice->operand_count; i++)
            ND_TRY(add_groups(self, dice->operands[i]));
        return NDICE_OK;
    }
    nd_walk_group group = {.is_deck = dice->hand.kind == ND_HAND_DRAWN,
                           .pool = self->job.pool_count};
    if (dice->operands[1]->kind == ND_NAME && !nd_is_known(dice->operands[1], evaluator))
        return ND_FAIL_ENDLESS(evaluator, dice, "looking at an endless number of dice");
    ND_TRY(nd_fixed_value(&group.count, dice->operands[1], evaluator));
    if (!group.is_deck)
        ND_TRY(nd_check_dice_count(group.count, dice, evaluator));
    if (group.count == 0 && !group.is_deck &&
        (dice->operands[0]->has_given || dice->operands[1]->kind != ND_CONSTANT))
        return NDICE_OK;
    ND_TRY(nd_evaluate_rolls(&group.die, dice->operands[0], (uint64_t)group.count, evaluator));
    const ndice_status status =
        check_die(group.die, group.count, dice, &self->job.pools[group.pool], evaluator);
    if (status == NDICE_OK && group.count > 0)
        return take_group(self, group);
    nd_give_back(group.die, evaluator);
    return status;
}

static ndice_status add_pools(rolling *self, const nd_vertex *let)
{
    nd_walk_job *job = &self->job;
    const size_t count = nd_pools_walked_together(let);
    for (; job->pool_count < count; let = let->operands[1]) {
        nd_walk_pool *pool = &job->pools[job->pool_count];
        pool->slot = let->slot;
        ND_TRY(add_groups(self, nd_hand_source(let->operands[0])));
        pool->kept = (nd_places){0, pool->dice};
        ND_TRY(nd_apply_keeps(&pool->kept, let->operands[0], self->evaluator));
        job->pool_count++;
    }
    job->body = let;
    ND_TRY(nd_admit_integer(job->bits, self->evaluator->progress->ctx));
    return nd_admit_work(nd_power_cost(job->bits), self->evaluator);
}

static ndice_status add_class(void *data, const nd_hand *hands, const mpz_t ways)
{
    rolling *self = data;
    const nd_walk_job *job = &self->job;
    nd_hand_binding former[ND_MOST_POOLS];
    const size_t count = job->pool_count;
    for (size_t i = 0; i < count; i++)
        former[i] = nd_bind_hand(self->evaluator, job->pools[i].slot, &hands[i]);
    const ndice_status status = nd_mixture_add(&self->mixture, job->body, ways);
    for (size_t i = count; i-- > 0;)
        nd_unbind_hand(self->evaluator, former[i]);
    return status;
}

/* Undoes a mixture's reduction, for a body with no dice. */
static ndice_status restore_total(ndice_dist *dist, const mpz_t total, nd_evaluator *evaluator)
{
    const nd_cost cost = nd_sweep_cost((double)dist->rows.length, nd_log2(total));
    ND_TRY(nd_admit_work(cost, evaluator));
    mpz_divexact(dist->total, total, dist->total);
    for (size_t row = 0; row < dist->rows.length; row++)
        mpz_mul(dist->rows.counts[row], dist->rows.counts[row], dist->total);
    mpz_set(dist->total, total);
    return nd_count_work(cost.nanoseconds, evaluator);
}

static ndice_status mix_classes(ndice_dist *out, rolling *self, const nd_vertex *let)
{
    mpz_t total;
    mpz_t ways;
    mpz_init_set_ui(total, 1);
    mpz_init(ways);
    for (size_t g = 0; g < self->job.group_count; g++) {
        const nd_walk_group *group = &self->groups[g];
        nd_ways_to_take(ways, group->die->total, group->count, group->is_deck);
        mpz_mul(total, total, ways);
    }
    self->job.visit = add_class;
    self->job.data = self;
    nd_mixture_init(&self->mixture, self->evaluator);
    self->job.may_recur = !nd_names_are_empty(&let->free_names);
    const nd_vertex *pattern = self->job.group_count == 1 ? nd_sole_pattern(let) : NULL;
    ndice_status status = pattern ? nd_pattern_classes(pattern, &self->job, self->evaluator)
                                  : nd_walk_classes(&self->job, self->evaluator);
    status = nd_mixture_finish(out, &self->mixture, total, status);
    if (status == NDICE_OK && let->slot == ND_COUNT_SLOT)
        status = restore_total(out, total, self->evaluator);
    mpz_clears(total, ways, NULL);
    return status;
}

static ndice_status pool_let_value(int64_t *value, const nd_vertex *let, nd_evaluator *evaluator)
{
    nd_hand hand;
    ND_TRY(nd_find_hand(&hand, let->operands[0], evaluator));
    const nd_hand_binding former = nd_bind_hand(evaluator, let->slot, &hand);
    const ndice_status status = nd_fixed_value(value, let->operands[1], evaluator);
    nd_unbind_hand(evaluator, former);
    return status;
}

/* A new name for dice that are already rolled. */
static ndice_status rename_dice(ndice_dist *out, const nd_vertex *let, nd_evaluator *evaluator)
{
    nd_hand hand;
    ND_TRY(nd_find_hand(&hand, let->operands[0], evaluator));
    rolling self = {.evaluator = evaluator,
                    .job = {.pools[0].slot = let->slot, .pool_count = 1, .body = let->operands[1]}};
    mpz_t one;
    mpz_init_set_ui(one, 1);
    nd_mixture_init(&self.mixture, evaluator);
    ndice_status status = add_class(&self, &hand, one);
    status = nd_mixture_finish(out, &self.mixture, one, status);
    mpz_clear(one);
    return status;
}

static ndice_status evaluate_pool_let(ndice_dist *out, const nd_vertex *let,
                                      nd_evaluator *evaluator)
{
    if (!let->operands[0]->has_dice)
        return rename_dice(out, let, evaluator);
    rolling self = {.evaluator = evaluator};
    ndice_status status = add_pools(&self, let);
    if (status == NDICE_OK)
        status = mix_classes(out, &self, let);
    for (size_t g = 0; g < self.job.group_count; g++)
        nd_give_back(self.groups[g].die, evaluator);
    free(self.groups);
    return status;
}

const nd_operation nd_pool_let = {
    .bound = nd_bound_pool_let, .evaluate = evaluate_pool_let, .value = pool_let_value};
