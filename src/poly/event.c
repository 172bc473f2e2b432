#include "poly/event.h"

#include "poly/closed_form.h"
#include "poly/stream.h"

typedef enum {
    BY_TABLE,
    BY_STREAM,
    BY_MIRRORED_STREAM, /* from the top end */
    BY_COMPLEMENT,      /* the total, less a stream from each end */
    BY_CLOSED_FORM
} event_route;

typedef struct {
    event_route route;
    nd_event_estimate estimate;
    nd_table_plan table;
} event_plan;

static nd_stream_spec stream_spec(uint64_t first, uint64_t last)
{
    return (nd_stream_spec){.last = last,
                            .quantity = first == last ? NDICE_QUANTITY_PMF : NDICE_QUANTITY_CDF};
}

/* The mirrored sum's first count is not at hand, so its numbers are taken to be full length. */
static nd_cost mirrored_cost(const nd_sum *sum, uint64_t last)
{
    const ndice_quantity like = nd_sum_is_symmetric(sum) ? NDICE_QUANTITY_CDF : NDICE_QUANTITY_SF;
    return nd_stream_cost(sum, (nd_stream_spec){.last = last, .quantity = like});
}

static void consider(event_plan *best, event_route route, ndice_method method, nd_cost cost,
                     const ndice_ctx *ctx)
{
    const ndice_method wanted = nd_settings(ctx)->method;
    if ((wanted == NDICE_METHOD_AUTO || wanted == method) &&
        nd_is_cheaper(cost, best->estimate.cost, ctx)) {
        best->route = route;
        best->estimate = (nd_event_estimate){method, cost};
    }
}

static event_plan plan_event(const nd_sum *sum, const nd_support *support, uint64_t first,
                             uint64_t last, const ndice_ctx *ctx)
{
    event_plan best = {.route = BY_TABLE, .table = nd_plan_table(sum, support, last, ctx)};
    best.estimate = (nd_event_estimate){best.table.method, best.table.cost};
    const ndice_method recurrence = NDICE_METHOD_RECURRENCE;
    consider(&best, BY_STREAM, recurrence, nd_stream_cost(sum, stream_spec(first, last)), ctx);
    consider(&best, BY_MIRRORED_STREAM, recurrence, mirrored_cost(sum, sum->degree - first), ctx);
    consider(&best, BY_COMPLEMENT, recurrence,
             nd_cost_plus(nd_stream_cost(
                              sum, (nd_stream_spec){.last = first, .quantity = NDICE_QUANTITY_SF}),
                          mirrored_cost(sum, sum->degree - last)),
             ctx);
    consider(&best, BY_CLOSED_FORM, NDICE_METHOD_CLOSED_FORM, nd_closed_form_cost(sum, first, last),
             ctx);
    return best;
}

nd_event_estimate nd_estimate_event(const nd_sum *sum, const nd_support *support, uint64_t first,
                                    uint64_t last, const ndice_ctx *ctx)
{
    return plan_event(sum, support, first, last, ctx).estimate;
}

static ndice_status by_stream(mpz_t count, const nd_sum *sum, uint64_t first, uint64_t last,
                              nd_progress *progress)
{
    nd_stream *stream = NULL;
    ND_TRY(nd_stream_new(&stream, sum, stream_spec(first, last)));
    mpz_t view;
    mpz_set_ui(count, 0);
    ndice_status status = NDICE_OK;
    if (first > 0 && first < last) {
        status = nd_stream_advance(stream, first - 1, progress);
        mpz_set(count, nd_limbs_view(view, nd_stream_value(stream)));
    }
    if (status == NDICE_OK)
        status = nd_stream_advance(stream, last, progress);
    mpz_sub(count, nd_limbs_view(view, nd_stream_value(stream)), count);
    nd_stream_free(stream);
    return status;
}

static ndice_status by_mirrored_stream(mpz_t count, const nd_sum *sum, uint64_t first,
                                       uint64_t last, nd_progress *progress)
{
    nd_sum mirror = {0};
    ndice_status status = nd_sum_mirror(&mirror, sum);
    if (status == NDICE_OK)
        status = by_stream(count, &mirror, sum->degree - last, sum->degree - first, progress);
    nd_sum_release(&mirror);
    return status;
}

static ndice_status by_complement(mpz_t count, const nd_sum *sum, uint64_t first, uint64_t last,
                                  nd_progress *progress)
{
    mpz_t below;
    mpz_t above;
    mpz_inits(below, above, NULL);
    ndice_status status = first > 0 ? by_stream(below, sum, 0, first - 1, progress) : NDICE_OK;
    if (status == NDICE_OK && last < sum->degree)
        status = by_mirrored_stream(above, sum, last + 1, sum->degree, progress);
    nd_sum_total(count, sum);
    mpz_sub(count, count, below);
    mpz_sub(count, count, above);
    mpz_clears(below, above, NULL);
    return status;
}

ndice_status nd_count_event(mpz_t count, const nd_sum *sum, const nd_support *support,
                            uint64_t first, uint64_t last, nd_progress *progress)
{
    const event_plan plan = plan_event(sum, support, first, last, progress->ctx);
    switch (plan.route) {
    case BY_STREAM:
        return by_stream(count, sum, first, last, progress);
    case BY_MIRRORED_STREAM:
        return by_mirrored_stream(count, sum, first, last, progress);
    case BY_COMPLEMENT:
        return by_complement(count, sum, first, last, progress);
    case BY_CLOSED_FORM:
        return nd_closed_form(count, sum, first, last, progress);
    case BY_TABLE:
        break;
    }
    nd_poly table = {0};
    const ndice_status status = nd_build_table(&table, sum, &plan.table, progress);
    nd_poly_count_between(count, &table, (int64_t)first, (int64_t)last);
    nd_poly_release(&table);
    return status;
}
