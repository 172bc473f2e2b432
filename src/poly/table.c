#include "poly/table.h"

#include "poly/check.h"
#include "poly/closed_form.h"
#include "poly/enumerate.h"
#include "poly/plane_table.h"
#include "poly/product_tree.h"
#include "poly/slab_table.h"
#include "poly/sliding_window.h"

/* For each join, finding the best tree, to estimate it and then to build it. */
static const double TREE_SEARCH_NS = 8000;

static nd_tree_spec tree_spec(const nd_table_plan *plan, const ndice_ctx *ctx)
{
    return (nd_tree_spec){plan->rows, nd_allows(ctx, NDICE_METHOD_RECURRENCE),
                          nd_allows(ctx, NDICE_METHOD_CONVOLVE)};
}

static nd_cost route_cost(const nd_sum *sum, const nd_table_plan *plan, ndice_ctx *ctx)
{
    switch (plan->route) {
    case ND_TABLE_ENUMERATE:
        return nd_enumerate_cost(sum, plan->rows);
    case ND_TABLE_SLIDING_WINDOW:
        return nd_sliding_window_cost(sum, plan->last);
    case ND_TABLE_PLANES:
        return nd_plane_table_cost(sum, plan->last);
    case ND_TABLE_PRODUCT_TREE:
        return nd_product_tree_cost(sum, tree_spec(plan, ctx), ctx);
    case ND_TABLE_SLAB:
        return nd_slab_table_cost(sum, plan->last, plan->rows);
    case ND_TABLE_CLOSED_FORM:
        break;
    }
    const uint64_t hardest =
        nd_sum_is_symmetric(sum) ? ND_MIN(plan->last, sum->degree / 2) : plan->last;
    const nd_cost one = nd_closed_form_cost(sum, hardest, hardest);
    return (nd_cost){plan->rows * (one.nanoseconds + ND_ROW_NS),
                     one.bytes + nd_table_bytes(plan->rows, sum->bits) + plan->rows * ND_ROW_BYTES};
}

/* Fills in the rest of a plan whose route and end are set. */
static void work_out(nd_table_plan *plan, const nd_survey *survey, nd_stretch window,
                     ndice_ctx *ctx)
{
    const nd_sum *sum = plan->from_top ? &survey->mirror : &survey->sum;
    plan->last = sum->degree;
    if (plan->route != ND_TABLE_ENUMERATE && plan->route != ND_TABLE_PRODUCT_TREE) {
        plan->last = plan->from_top ? sum->degree - window.first : window.last;
        plan->halved = plan->last > sum->degree / 2 && nd_sum_is_symmetric(sum);
        plan->last = plan->halved ? sum->degree / 2 : plan->last;
    }
    plan->rows = plan->from_top ? nd_survey_rows(survey, sum->degree - plan->last, sum->degree)
                                : nd_survey_rows(survey, 0, plan->last);
    plan->cost = route_cost(sum, plan, ctx);
    if (plan->halved)
        plan->cost.bytes += plan->route == ND_TABLE_SLAB || plan->route == ND_TABLE_PLANES
                                ? 2 * plan->rows * ND_ROW_BYTES
                                : nd_table_bytes(plan->rows, sum->bits);
}

nd_table_plan nd_plan_table(const nd_survey *survey, nd_stretch window, ndice_ctx *ctx)
{
    const ndice_method wanted = nd_settings(ctx)->method;
    /* A tree with one leaf is that leaf's method: with far-apart faces, the sparse recurrence. */
    const bool lone_recurrence =
        wanted == NDICE_METHOD_RECURRENCE && survey->sum.factors.count == 1;
    const nd_table_plan candidates[] = {
        {.route = ND_TABLE_ENUMERATE, .method = NDICE_METHOD_ENUMERATE},
        {.route = ND_TABLE_SLIDING_WINDOW, .method = NDICE_METHOD_CONVOLVE},
        {.route = ND_TABLE_SLIDING_WINDOW, .method = NDICE_METHOD_CONVOLVE, .from_top = true},
        {.route = ND_TABLE_PLANES, .method = NDICE_METHOD_CONVOLVE},
        {.route = ND_TABLE_PLANES, .method = NDICE_METHOD_CONVOLVE, .from_top = true},
        {.route = ND_TABLE_SLAB, .method = NDICE_METHOD_RECURRENCE},
        {.route = ND_TABLE_SLAB, .method = NDICE_METHOD_RECURRENCE, .from_top = true},
        {.route = ND_TABLE_CLOSED_FORM, .method = NDICE_METHOD_CLOSED_FORM},
        {.route = ND_TABLE_PRODUCT_TREE,
         .method = lone_recurrence ? wanted : NDICE_METHOD_CONVOLVE},
    };
    if (nd_settings(ctx)->check)
        window = (nd_stretch){0, survey->sum.degree};
    const bool near_top = window.first > survey->sum.degree - window.last;
    nd_table_plan best = {.cost = ND_IMPOSSIBLE};
    for (size_t i = 0; i < ND_LENGTH(candidates); i++) {
        nd_table_plan plan = candidates[i];
        if (!nd_allows(ctx, plan.method) || (plan.from_top && !near_top) ||
            (plan.route == ND_TABLE_CLOSED_FORM && survey->support.count == 0))
            continue;
        if (plan.route == ND_TABLE_PRODUCT_TREE && nd_is_possible(best.cost) &&
            nd_is_affordable(best.cost, ctx) &&
            best.cost.nanoseconds < TREE_SEARCH_NS * ((double)survey->sum.factors.count - 1))
            continue;
        work_out(&plan, survey, window, ctx);
        if (nd_is_cheaper(plan.cost, best.cost, ctx))
            best = plan;
    }
    return best;
}

static ndice_status closed_form_table(nd_poly *out, const nd_survey *survey, uint64_t last,
                                      nd_progress *progress)
{
    ndice_status status = NDICE_OK;
    mpz_t count;
    mpz_init(count);
    for (uint64_t k = 0; status == NDICE_OK && k <= last;
         k = nd_support_next(&survey->support, k + 1)) {
        status = nd_closed_form(count, &survey->sum, k, k, progress);
        if (status == NDICE_OK)
            status = nd_poly_append(out, (int64_t)k, count);
    }
    mpz_clear(count);
    return status;
}

static ndice_status run_route(nd_poly *out, const nd_survey *survey, const nd_table_plan *plan,
                              nd_progress *progress)
{
    const nd_sum *sum = plan->from_top ? &survey->mirror : &survey->sum;
    switch (plan->route) {
    case ND_TABLE_ENUMERATE:
        return nd_enumerate(out, sum, progress);
    case ND_TABLE_SLIDING_WINDOW:
        return nd_sliding_window(out, sum, plan->last, progress);
    case ND_TABLE_PLANES:
        return nd_plane_table(out, sum, plan->last, progress);
    case ND_TABLE_PRODUCT_TREE:
        return nd_product_tree(out, sum, tree_spec(plan, progress->ctx), progress);
    case ND_TABLE_SLAB:
        return nd_slab_table(out, sum, plan->last, plan->rows, progress);
    case ND_TABLE_CLOSED_FORM:
        break;
    }
    return closed_form_table(out, survey, plan->last, progress);
}

ndice_status nd_build_table(nd_poly *out, const nd_survey *survey, const nd_table_plan *plan,
                            nd_progress *progress)
{
    ND_TRY(run_route(out, survey, plan, progress));
    if (plan->halved)
        ND_TRY(nd_poly_mirror(out, survey->sum.degree));
    if (plan->from_top)
        nd_poly_reverse(out, (int64_t)survey->sum.degree);
    return nd_settings(progress->ctx)->check ? nd_check_table(out, &survey->sum, progress)
                                             : NDICE_OK;
}
