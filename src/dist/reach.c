#include "dist/reach.h"

#include <float.h>
#include <math.h>

#include "dist/shape.h"
#include "number/reduce.h"

enum {
    FIRST_REACH = 32
};

/* A prediction that falls just short would cost a whole further attempt. */
static const double MARGIN = 1.1;

void nd_scope_init(nd_scope *scope, const ndice_expr *expr, nd_progress *progress)
{
    *scope = (nd_scope){.expr = expr, .progress = progress, .reach = FIRST_REACH};
}

static bool is_less(const mpz_t count, const mpz_t total, const mpq_t chance)
{
    return nd_compare_ratio(count, total, chance) < 0;
}

static bool is_enough(const ndice_dist *dist, nd_need need)
{
    return !dist->is_open || (nd_dist_highest(dist) > need.exact_through &&
                              (!need.remainder || is_less(dist->rows.counts[dist->rows.length - 1],
                                                          dist->total, need.remainder)));
}

static ndice_status attempt(ndice_dist *out, const nd_node *node, nd_use use, nd_scope *scope)
{
    ndice_ctx *ctx = scope->progress->ctx;
    const nd_shape shape = nd_shape_of(node, scope);
    const nd_cost cost = nd_shape_table_cost(&shape);
    ND_TRY(nd_shape_admit(&shape, scope->expr, ctx));
    ND_TRY(nd_admit(cost, ctx));
    nd_progress_expect(scope->progress, cost.nanoseconds);
    scope->reached = INT64_MAX;
    return use.counted ? nd_evaluate_use(out, node, use, scope) : nd_evaluate(out, node, scope);
}

/* The reach at which the remainder will be small enough, at the rate that it has fallen so far. A
 * sum's falls late and then fast, so the slowest of its dice caps the figure. */
static double predicted_reach(const ndice_dist *so_far, mpq_srcptr remainder, double reached,
                              const nd_scope *scope)
{
    const double wanted = nd_log2(mpq_denref(remainder)) - nd_log2(mpq_numref(remainder));
    const double fallen =
        nd_log2(so_far->total) - nd_log2(so_far->rows.counts[so_far->rows.length - 1]);
    return MARGIN * wanted * fmin(reached / fmax(fallen, DBL_EPSILON), scope->reach_per_bit);
}

/* At least half as far again. As a rule the exact outcomes grow in proportion to the reach. */
static double next_reach(const ndice_dist *so_far, nd_need need, const nd_scope *scope)
{
    const double reached =
        (double)ND_MAX(scope->reached < INT64_MAX ? scope->reached : 0, scope->reach);
    double growth = 1.5;
    if (so_far && so_far->rows.length > 1 && need.exact_through < INT64_MAX) {
        const double lowest = (double)nd_dist_lowest(so_far);
        growth = fmax(growth, ((double)need.exact_through + 1 - lowest) /
                                  ((double)nd_dist_highest(so_far) - lowest));
    }
    const double predicted =
        so_far && need.remainder ? predicted_reach(so_far, need.remainder, reached, scope) : 0;
    return ceil(fmax(reached * growth, predicted));
}

ndice_status nd_evaluate_enough(ndice_dist *out, const nd_node *node, nd_use use, nd_need need,
                                nd_scope *scope)
{
    for (;;) {
        const ndice_status status = attempt(out, node, use, scope);
        if (status == NDICE_OK ? is_enough(out, need) : status != ND_REACH_FARTHER)
            return status;
        const double reach = next_reach(status == NDICE_OK ? out : NULL, need, scope);
        if (reach > 0x1p61)
            return ND_FAIL_IN(scope, node->offset, NDICE_ERROR_LIMIT,
                              "the explosion would have to be followed beyond 2^61");
        scope->reach = (int64_t)reach;
        nd_dist_clear(out);
        nd_dist_init(out);
    }
}

int64_t nd_dist_last_before(const ndice_dist *dist, const mpq_t remainder)
{
    size_t last = dist->rows.length - 1;
    mpz_t beyond;
    mpz_init_set(beyond, dist->rows.counts[last]);
    while (last > 0 && is_less(beyond, dist->total, remainder))
        mpz_add(beyond, beyond, dist->rows.counts[--last]);
    mpz_clear(beyond);
    return dist->rows.outcomes[last];
}
