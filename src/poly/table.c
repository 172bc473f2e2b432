#include "poly/table.h"

#include "poly/closed_form.h"
#include "poly/enumerate.h"
#include "poly/product_tree.h"
#include "poly/slab_table.h"
#include "poly/sliding_window.h"

double nd_rows_between(const nd_sum *sum, const nd_support *support, uint64_t first, uint64_t last)
{
    const double rows = (double)nd_support_size(support, first, last);
    return support->count > 0 ? rows : fmin(rows, nd_sum_row_bound(sum));
}

static nd_tree_spec tree_spec(const nd_table_plan *plan)
{
    return (nd_tree_spec){plan->all_rows, plan->recurrences, true};
}

static nd_cost route_cost(const nd_sum *sum, const nd_table_plan *plan, const ndice_ctx *ctx)
{
    switch (plan->route) {
    case ND_TABLE_ENUMERATE:
        return nd_enumerate_cost(sum, plan->rows);
    case ND_TABLE_SLIDING_WINDOW:
        return nd_sliding_window_cost(sum, plan->last);
    case ND_TABLE_PRODUCT_TREE:
        return nd_product_tree_cost(sum, tree_spec(plan), ctx);
    case ND_TABLE_SLAB:
        return nd_slab_table_cost(sum, plan->last, plan->rows);
    case ND_TABLE_CLOSED_FORM:
        break;
    }
    const nd_cost one = nd_closed_form_cost(sum, plan->last, plan->last);
    return (nd_cost){plan->rows * one.nanoseconds,
                     one.bytes + nd_table_bytes(plan->rows, sum->bits)};
}

static bool stops_early(nd_table_route route)
{
    return route != ND_TABLE_ENUMERATE && route != ND_TABLE_PRODUCT_TREE;
}

nd_table_plan nd_plan_table(const nd_sum *sum, const nd_support *support, uint64_t last,
                            const ndice_ctx *ctx)
{
    const ndice_method wanted = nd_settings(ctx)->method;
    /* A tree with one leaf is that leaf's method: with far-apart faces, the sparse recurrence. */
    const bool lone_recurrence = wanted == NDICE_METHOD_RECURRENCE && sum->factors.count == 1;
    const ndice_method methods[] = {
        [ND_TABLE_ENUMERATE] = NDICE_METHOD_ENUMERATE,
        [ND_TABLE_SLIDING_WINDOW] = NDICE_METHOD_CONVOLVE,
        [ND_TABLE_PRODUCT_TREE] = lone_recurrence ? wanted : NDICE_METHOD_CONVOLVE,
        [ND_TABLE_SLAB] = NDICE_METHOD_RECURRENCE,
        [ND_TABLE_CLOSED_FORM] = NDICE_METHOD_CLOSED_FORM,
    };
    const bool halve = last > sum->degree / 2 && nd_sum_is_symmetric(sum);
    const double all_rows = nd_rows_between(sum, support, 0, sum->degree);
    nd_table_plan best = {.cost = ND_IMPOSSIBLE};
    for (size_t route = 0; route < ND_LENGTH(methods); route++) {
        if (wanted != NDICE_METHOD_AUTO && wanted != methods[route])
            continue;
        nd_table_plan plan = {.route = (nd_table_route)route,
                              .method = methods[route],
                              .last = sum->degree,
                              .all_rows = all_rows,
                              .recurrences = wanted != NDICE_METHOD_CONVOLVE};
        if (stops_early(plan.route)) {
            plan.mirrored = halve;
            plan.last = halve ? sum->degree / 2 : last;
        }
        plan.rows = nd_rows_between(sum, support, 0, plan.last);
        plan.cost = route_cost(sum, &plan, ctx);
        if (plan.mirrored)
            plan.cost.bytes += plan.route == ND_TABLE_SLAB ? 2 * plan.rows * ND_ROW_BYTES
                                                           : nd_table_bytes(plan.rows, sum->bits);
        if (nd_is_cheaper(plan.cost, best.cost, ctx))
            best = plan;
    }
    return best;
}

static ndice_status closed_form_table(nd_poly *out, const nd_sum *sum, uint64_t last,
                                      nd_progress *progress)
{
    ndice_status status = NDICE_OK;
    mpz_t count;
    mpz_init(count);
    for (uint64_t k = 0; status == NDICE_OK && k <= last; k++) {
        status = nd_closed_form(count, sum, k, k, progress);
        if (status == NDICE_OK)
            status = nd_poly_append(out, (int64_t)k, count);
    }
    mpz_clear(count);
    return status;
}

static ndice_status run_route(nd_poly *out, const nd_sum *sum, const nd_table_plan *plan,
                              nd_progress *progress)
{
    switch (plan->route) {
    case ND_TABLE_ENUMERATE:
        return nd_enumerate(out, sum, progress);
    case ND_TABLE_SLIDING_WINDOW:
        return nd_sliding_window(out, sum, plan->last, progress);
    case ND_TABLE_PRODUCT_TREE:
        return nd_product_tree(out, sum, tree_spec(plan), progress);
    case ND_TABLE_SLAB:
        return nd_slab_table(out, sum, plan->last, plan->rows, progress);
    case ND_TABLE_CLOSED_FORM:
        break;
    }
    return closed_form_table(out, sum, plan->last, progress);
}

ndice_status nd_build_table(nd_poly *out, const nd_sum *sum, const nd_table_plan *plan,
                            nd_progress *progress)
{
    ND_TRY(run_route(out, sum, plan, progress));
    return plan->mirrored ? nd_poly_mirror(out, sum->degree) : NDICE_OK;
}
