/* The sum of some independent rolls of one vertex. */
#include "dist/operations/copies.h"

#include "dist/operation.h"

ndice_status nd_count_dice(nd_dice_count *count, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const ndice_dist *table = NULL;
    ND_TRY(nd_evaluate(&table, vertex->operands[1], evaluator));
    *count = (nd_dice_count){nd_dist_lowest(table), table->is_open};
    nd_give_back(table, evaluator);
    if (count->is_open && count->least < 1)
        return nd_reach_farther(evaluator);
    return nd_check_dice_count(count->least, vertex, evaluator);
}

ndice_status nd_open_copies(ndice_dist *out, nd_dice_count count, int64_t lowest,
                            const nd_vertex *vertex, nd_evaluator *evaluator)
{
    if (lowest <= 0)
        return ND_FAIL_ENDLESS(evaluator, vertex, "an endless number of dice that can add nothing");
    if (!nd_is_outcome((nd_int128)count.least * lowest))
        return nd_refuse_outcomes(vertex, evaluator);
    out->is_open = true;
    return nd_dist_set_constant(out, count.least * lowest);
}

static nd_bound copies_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const nd_bound count = nd_bound_table(vertex->operands[1], estimator);
    nd_bound die = nd_bound_term(vertex->operands[0], estimator);
    nd_bound sum = nd_bound_copies(die, count.range);
    nd_bound_include(&sum, &count);
    /* Copies of a name all lie far out together. */
    if (!vertex->operands[0]->has_endless)
        die.tail = nd_tail_times(die.tail, fmax((double)count.range.high, 1),
                                 fmax((double)count.range.low, 1));
    sum.tail = nd_tail_of_copies(&die, &count);
    sum.is_tight &= count.is_tight && count.range.low >= 0;
    sum.is_partial |= count.is_partial;
    sum.is_unbounded |= count.is_unbounded;
    return sum;
}

static ndice_status gather_copies(nd_terms *terms, const nd_vertex *vertex, nd_use use)
{
    nd_evaluator *evaluator = terms->evaluator;
    if (!nd_is_known(vertex->operands[1], evaluator))
        return terms->add_other(terms, vertex, use);
    int64_t count = 0;
    ND_TRY(nd_fixed_value(&count, vertex->operands[1], evaluator));
    ND_TRY(nd_check_dice_count(count, vertex, evaluator));
    if (count == 0) /* so the die's errors are not reached */
        return NDICE_OK;
    const nd_uint128 copies = (nd_uint128)use.copies * (uint64_t)count;
    if (copies > (nd_uint128)NDICE_MAX_OUTCOME)
        return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_LIMIT,
                          "this is more than 2^62 dice");
    use.copies = (uint64_t)copies;
    use.multiplier.drops_scale |= vertex->drops_scale;
    return nd_gather(terms, vertex->operands[0], use);
}

static ndice_status evaluate_copies(ndice_dist *out, const nd_vertex *vertex,
                                    nd_evaluator *evaluator)
{
    if (nd_is_known(vertex->operands[1], evaluator))
        return nd_evaluate_sum(out, vertex, evaluator);
    nd_dice_count count = {0};
    ND_TRY(nd_count_dice(&count, vertex, evaluator));
    if (!count.is_open)
        return nd_evaluate_copies(out, vertex->operands[0], (uint64_t)count.least, evaluator);
    if (vertex->operands[0]->has_given)
        return ND_FAIL_ENDLESS(evaluator, vertex,
                               "an endless number of dice that each have a given");
    const ndice_dist *die = NULL;
    ND_TRY(nd_evaluate(&die, vertex->operands[0], evaluator));
    const int64_t lowest = nd_dist_lowest(die);
    nd_give_back(die, evaluator);
    return nd_open_copies(out, count, lowest, vertex, evaluator);
}

const nd_operation nd_copies = {.bound = copies_bound,
                                .evaluate = evaluate_copies,
                                .value = nd_sum_value,
                                .gather = gather_copies};
