/* Finds the lets that poly/patterns.h can count, and gives each class a roll. */
#include "dist/pools/pattern.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dist/pools/estimate.h"
#include "poly/patterns.h"

static bool is_fair(const nd_vertex *die)
{
    if (die->kind == ND_DIE)
        return !die->die.faces || die->die.faces->run_count == 1;
    return die->kind == ND_SIDES || (die->kind == ND_FACES && !die->runs->next);
}

/* Whether the name is used only in one look at a pattern, which it finds. */
static bool has_sole_look(const nd_vertex **look, const nd_vertex *vertex, size_t slot)
{
    if (!nd_names_have(&vertex->free_names, slot))
        return true;
    if (vertex->kind == ND_LOOK && vertex->operands[0]->kind == ND_NAME &&
        (vertex->look.kind == ND_LOOK_SET || vertex->look.kind == ND_LOOK_STRAIGHT)) {
        *look = *look ? *look : vertex;
        return *look == vertex;
    }
    bool is_sole = vertex->kind != ND_NAME;
    for (size_t i = 0; is_sole && i < vertex->operand_count; i++)
        is_sole = has_sole_look(look, vertex->operands[i], slot);
    return is_sole;
}

const nd_vertex *nd_sole_pattern(const nd_vertex *let)
{
    const nd_vertex *dice = let->operands[0];
    const nd_vertex *look = NULL;
    return dice->kind == ND_HAND && dice->hand.kind == ND_HAND_ROLLED &&
                   nd_pools_walked_together(let) == 1 && is_fair(dice->operands[0]) &&
                   has_sole_look(&look, let->operands[1], let->slot)
               ? look
               : NULL;
}

nd_cost nd_pattern_cost(const nd_vertex *look, double dice, double faces, double bits)
{
    const nd_cost counting = look->look.kind == ND_LOOK_SET
                                 ? nd_largest_sets_cost(dice, faces)
                                 : nd_longest_straights_cost(dice, faces);
    const double classes = look->look.kind == ND_LOOK_SET ? dice : fmin(dice, faces);
    return nd_cost_plus(counting, nd_sweep_cost(classes + 1, bits));
}

/* From the highest face down: sets of that size until the dice run out, or one die on each face of
 * the straight and all the others on its first. Returns the number of runs. */
static size_t deal(nd_like_dice *runs, const nd_vertex *look, int64_t size,
                   const nd_walk_group *group)
{
    size_t count = 0;
    for (int64_t left = group->count; left > 0; left -= runs[count++].count) {
        const int64_t in_straight = count == 0 ? left - size + 1 : 1;
        runs[count] =
            (nd_like_dice){nd_dist_highest(group->die) - (int64_t)count,
                           look->look.kind == ND_LOOK_SET ? ND_MIN(left, size) : in_straight};
    }
    return count;
}

ndice_status nd_pattern_classes(const nd_vertex *look, const nd_walk_job *job,
                                nd_evaluator *evaluator)
{
    const nd_walk_group *group = job->groups;
    const uint64_t dice = (uint64_t)group->count;
    const uint64_t faces = group->die->rows.length;
    const nd_cost cost = nd_pattern_cost(look, (double)dice, (double)faces, job->bits);
    ND_TRY(nd_admit_work(cost, evaluator));
    nd_like_dice *runs = nd_allocate(ND_MIN(dice, faces), sizeof *runs);
    if (!runs)
        return NDICE_ERROR_MEMORY;
    nd_poly sizes = {0};
    ndice_status status = (look->look.kind == ND_LOOK_SET ? nd_largest_sets : nd_longest_straights)(
        &sizes, dice, faces, evaluator->progress);
    const double bytes = ceil(nd_table_bytes((double)sizes.length, job->bits));
    evaluator->bytes += bytes;
    mpz_t scale;
    mpz_init(scale);
    mpz_pow_ui(scale, group->die->rows.counts[0], dice);
    for (size_t row = 0; status == NDICE_OK && row < sizes.length; row++) {
        const nd_hand hand = {runs, deal(runs, look, sizes.outcomes[row], group),
                              job->pools[0].kept};
        mpz_mul(sizes.counts[row], sizes.counts[row], scale);
        status = job->visit(job->data, &hand, sizes.counts[row]);
    }
    evaluator->bytes -= bytes;
    mpz_clear(scale);
    nd_poly_release(&sizes);
    free(runs);
    return status;
}
