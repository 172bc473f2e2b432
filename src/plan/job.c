#include "plan/job.h"

#include "dist/linear.h"
#include "plan/text_cost.h"
#include "poly/closed_form.h"
#include "poly/event.h"
#include "poly/stream.h"

/* The program itself, its libraries and its small allocations. */
static const double BASE_BYTES = 4 << 20;

nd_certainty nd_job_classify(uint64_t *first, uint64_t *last, const nd_job *job, nd_event event)
{
    if (job->range.too_far ||
        !nd_sum_window(first, last, &job->sum, event.at_least, event.at_most) ||
        nd_support_next(&job->support, *first) > *last)
        return ND_IMPOSSIBLE_EVENT;
    return *first == 0 && *last == job->sum.degree ? ND_CERTAIN_EVENT : ND_UNCERTAIN;
}

nd_cost nd_job_total_cost(const nd_job *job)
{
    const double limbs = nd_limbs_for(job->sum.bits);
    return (nd_cost){nd_product_ns(limbs, limbs),
                     ND_PRODUCT_PEAK * nd_integer_bytes(job->sum.bits)};
}

static void consider(nd_job *job, nd_route route, ndice_method method, nd_cost cost,
                     const ndice_ctx *ctx)
{
    const ndice_method wanted = nd_settings(ctx)->method;
    if ((wanted == NDICE_METHOD_AUTO || wanted == method) && nd_is_cheaper(cost, job->cost, ctx)) {
        job->route = route;
        job->method = method;
        job->cost = cost;
    }
}

static bool needs_total(const ndice_query *query)
{
    return query->columns != UINT32_C(1) << NDICE_COLUMN_COUNT ||
           (!query->is_event && query->quantity >= NDICE_QUANTITY_SF);
}

/* The cost of the rows' text, once their counts of up to `count_bits` are known. */
static nd_cost text_cost(nd_job *job, double count_bits)
{
    const nd_text_size size = {count_bits, job->sum.bits};
    job->output_bytes = job->rows * nd_row_text_bytes(&job->query, size);
    nd_cost cost = nd_row_text_cost(&job->query, size);
    cost.nanoseconds *= job->rows;
    return needs_total(&job->query) && job->sum.bits > 0
               ? nd_cost_plus(cost, nd_job_total_cost(job))
               : cost;
}

static void plan_settled_event(nd_job *job, nd_certainty certainty)
{
    const ndice_query *query = &job->query;
    const bool shows_total =
        nd_query_shows(query, NDICE_COLUMN_TOTAL) ||
        (certainty == ND_CERTAIN_EVENT && nd_query_shows(query, NDICE_COLUMN_COUNT));
    const double bits = shows_total ? job->sum.bits : 0;
    job->method = NDICE_METHOD_CLOSED_FORM;
    job->cost = nd_row_text_cost(query, (nd_text_size){bits, bits});
    job->output_bytes = nd_row_text_bytes(query, (nd_text_size){bits, bits});
}

static void plan_event(nd_job *job, const ndice_ctx *ctx)
{
    job->route = ND_ROUTE_EVENT;
    job->has_rows = true;
    job->rows = 1;
    const nd_certainty certainty = nd_job_classify(&job->first, &job->last, job, job->query.event);
    if (certainty != ND_UNCERTAIN) {
        plan_settled_event(job, certainty);
        return;
    }
    const nd_event_estimate event =
        nd_estimate_event(&job->sum, &job->support, job->first, job->last, ctx);
    job->method = event.method;
    job->cost = nd_cost_plus(event.cost, text_cost(job, nd_sum_bits_up_to(&job->sum, job->last)));
}

static nd_cost closed_form_rows_cost(const nd_job *job)
{
    const uint64_t middle = ND_MIN(ND_MAX(job->sum.degree / 2, job->first), job->last);
    const uint64_t first = job->query.quantity == NDICE_QUANTITY_PMF ? middle : 0;
    nd_cost cost = nd_closed_form_cost(&job->sum, first, middle);
    cost.nanoseconds *= job->rows;
    return cost;
}

static void plan_rows(nd_job *job, const ndice_ctx *ctx)
{
    const nd_sum *sum = &job->sum;
    const ndice_quantity quantity = job->query.quantity;
    job->has_rows =
        nd_job_classify(&job->first, &job->last, job, job->query.range) != ND_IMPOSSIBLE_EVENT;
    if (!job->has_rows) {
        job->route = ND_ROUTE_CLOSED_FORM;
        job->method = NDICE_METHOD_CLOSED_FORM;
        return;
    }
    job->rows = nd_rows_between(sum, &job->support, job->first, job->last);
    const nd_cost text = text_cost(
        job, quantity >= NDICE_QUANTITY_SF ? sum->bits : nd_sum_bits_up_to(sum, job->last));
    job->cost = ND_IMPOSSIBLE;
    consider(job, ND_ROUTE_STREAM, NDICE_METHOD_RECURRENCE,
             nd_cost_plus(nd_stream_cost(sum, (nd_stream_spec){job->last, quantity}), text), ctx);
    consider(job, ND_ROUTE_CLOSED_FORM, NDICE_METHOD_CLOSED_FORM,
             nd_cost_plus(closed_form_rows_cost(job), text), ctx);
    job->table = nd_plan_table(sum, &job->support, job->last, ctx);
    /* A stream gives the same rows as the slab, without keeping them. */
    if (job->table.route != ND_TABLE_SLAB)
        consider(job, ND_ROUTE_TABLE, job->table.method, nd_cost_plus(job->table.cost, text), ctx);
}

static void plan_whole_table(nd_job *job, const ndice_ctx *ctx)
{
    job->route = ND_ROUTE_TABLE;
    job->table = nd_plan_table(&job->sum, &job->support, job->sum.degree, ctx);
    job->method = job->table.method;
    job->cost = nd_cost_plus(job->table.cost, nd_job_total_cost(job));
    job->rows = job->table.all_rows;
}

static ndice_status check_columns(const ndice_query *query, ndice_ctx *ctx)
{
    for (ndice_column column = 0; ndice_column_name(column); column++)
        if (nd_query_shows(query, column))
            ND_TRY(nd_check_column(column, query->style, ctx));
    return NDICE_OK;
}

static bool is_plainly_zero(const nd_job *job)
{
    const ndice_query *query = &job->query;
    return query->is_event && !nd_query_shows(query, NDICE_COLUMN_TOTAL) &&
           !nd_range_meets(job->range, query->event.at_least, query->event.at_most);
}

static ndice_status find_sum(nd_job *job, ndice_ctx *ctx)
{
    if (job->range.too_far && is_plainly_zero(job))
        return NDICE_OK;
    ND_TRY(nd_range_admit(job->range, job->expr, ctx));
    ND_TRY(nd_linearise(&job->sum, job->expr->root, (int64_t)job->range.low));
    return nd_support_of(&job->support, &job->sum);
}

ndice_status nd_job_plan(nd_job *job, const ndice_expr *expr, const ndice_query *query,
                         ndice_ctx *ctx)
{
    *job = (nd_job){.expr = expr, .query = query ? *query : nd_default_query};
    ND_TRY(check_columns(&job->query, ctx));
    job->range = nd_range_of(expr->root);
    ND_TRY(nd_explain(find_sum(job, ctx), ctx));
    if (!query)
        plan_whole_table(job, ctx);
    else if (query->is_event)
        plan_event(job, ctx);
    else
        plan_rows(job, ctx);
    if (!nd_is_possible(job->cost))
        return ND_FAIL(ctx, NDICE_ERROR_NO_METHOD,
                       "the method %s cannot do this: it needs like fair dice",
                       ndice_method_name(nd_settings(ctx)->method));
    /* A small job's limit is not spent on the program around it. */
    job->cost.bytes += fmin(BASE_BYTES, job->cost.bytes);
    return NDICE_OK;
}

void nd_job_release(nd_job *job)
{
    nd_sum_release(&job->sum);
    nd_support_release(&job->support);
}
