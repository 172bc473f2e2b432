/* Chooses among the methods for the kept dice of a pool. */
#include "poly/keep.h"

#include "base/integers.h"

const nd_keep_method *nd_keep_cheapest(nd_pool_size size, const nd_keep_method *excluded,
                                       ndice_ctx *ctx)
{
    static const nd_keep_method methods[] = {{nd_keep_ranked, nd_keep_ranked_cost},
                                             {nd_keep_threshold, nd_keep_threshold_cost},
                                             {nd_keep_horner, nd_keep_horner_cost}};
    const nd_keep_method *best = &methods[excluded == methods ? 1 : 0];
    nd_cost least = best->cost(size);
    for (const nd_keep_method *method = best + 1; method < methods + ND_LENGTH(methods); method++) {
        const nd_cost cost = method->cost(size);
        if (method != excluded && nd_is_cheaper(cost, least, ctx)) {
            best = method;
            least = cost;
        }
    }
    return best;
}
