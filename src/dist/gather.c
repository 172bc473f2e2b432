/* Sends each term where it belongs, and follows the ends of the sum. */
#include "dist/gather.h"

#include <inttypes.h>

#include "dist/operation.h"

/* Far beyond any outcome, with room for one more term. */
static const nd_int128 MOST_PARTIAL_SUM = (nd_int128)1 << 125;

ndice_status nd_check_dice_count(int64_t count, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    if (count >= 0)
        return NDICE_OK;
    return ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_INPUT,
                      "the number of dice can be %" PRId64 "; write max(0,...) if that means none",
                      count);
}

ndice_status nd_terms_add_ends(nd_terms *terms, int64_t low, int64_t high, nd_use use)
{
    const nd_int128 times = (nd_int128)use.multiplier.magnitude * use.copies;
    const nd_int128 end = use.multiplier.negative ? -(nd_int128)high : low;
    nd_int128 least = 0;
    nd_int128 span = 0;
    if (__builtin_mul_overflow(times, end, &least) ||
        __builtin_mul_overflow(times, (nd_int128)nd_distance(low, high), &span) ||
        least > MOST_PARTIAL_SUM || least < -MOST_PARTIAL_SUM)
        return nd_refuse_outcomes(terms->whole, terms->evaluator);
    terms->lowest += least;
    terms->span += (nd_uint128)span;
    if (terms->span > 2 * (nd_uint128)NDICE_MAX_OUTCOME || terms->lowest > MOST_PARTIAL_SUM ||
        terms->lowest < -MOST_PARTIAL_SUM)
        return nd_refuse_outcomes(terms->whole, terms->evaluator);
    return NDICE_OK;
}

ndice_status nd_terms_add_die(nd_terms *terms, const nd_die *die, nd_use use)
{
    ND_TRY(nd_terms_add_ends(terms, nd_die_lowest(die), nd_die_highest(die), use));
    return nd_sum_add(&terms->sum, die, use.copies, use.multiplier);
}

ndice_status nd_terms_settle(nd_terms *terms)
{
    if (!nd_is_outcome(terms->lowest) || !nd_is_outcome(terms->lowest + (nd_int128)terms->span))
        return nd_refuse_outcomes(terms->whole, terms->evaluator);
    nd_sum_settle(&terms->sum, (int64_t)terms->lowest);
    return terms->sum.degree > INT64_MAX ? ND_REFUSE_SPAN(terms->evaluator->progress->ctx)
                                         : NDICE_OK;
}

ndice_status nd_gather(nd_terms *terms, const nd_vertex *vertex, nd_use use)
{
    if (nd_is_known(vertex, terms->evaluator)) {
        int64_t value = 0;
        ND_TRY(nd_fixed_value(&value, vertex, terms->evaluator));
        return nd_terms_add_ends(terms, value, value, use);
    }
    const nd_operation *operation = nd_operation_of(vertex);
    return operation->gather ? operation->gather(terms, vertex, use)
                             : terms->add_other(terms, vertex, use);
}
