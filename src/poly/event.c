#include "poly/event.h"

#include "poly/check.h"
#include "poly/closed_form.h"
#include "poly/stream.h"

static nd_stretch mirrored(const nd_sum *sum, nd_stretch window)
{
    return (nd_stretch){sum->degree - window.last, sum->degree - window.first};
}

static nd_stream_spec stream_spec(nd_stretch window)
{
    return (nd_stream_spec){.last = window.last,
                            .quantity = window.first == window.last ? NDICE_QUANTITY_PMF
                                                                    : NDICE_QUANTITY_CDF};
}

static nd_cost complement_cost(const nd_survey *survey, nd_stretch window)
{
    const nd_stream_spec below = {.last = window.first, .quantity = NDICE_QUANTITY_SF};
    const nd_stream_spec above = {.last = survey->sum.degree - window.last,
                                  .quantity = NDICE_QUANTITY_CDF};
    return nd_cost_plus(nd_stream_cost(&survey->sum, below),
                        nd_stream_cost(&survey->mirror, above));
}

nd_event_plan nd_plan_event(const nd_survey *survey, nd_stretch window, ndice_ctx *ctx)
{
    const nd_sum *sum = &survey->sum;
    const nd_table_plan table = nd_plan_table(survey, window, ctx);
    nd_event_plan best = {window, ND_EVENT_BY_TABLE, table.method, table.cost, table};
    const nd_cost costs[] = {
        [ND_EVENT_BY_STREAM] = nd_stream_cost(sum, stream_spec(window)),
        [ND_EVENT_FROM_TOP] = nd_stream_cost(&survey->mirror, stream_spec(mirrored(sum, window))),
        [ND_EVENT_COMPLEMENT] = complement_cost(survey, window),
        [ND_EVENT_CLOSED_FORM] = nd_closed_form_cost(sum, window.first, window.last),
    };
    const nd_cost checking =
        nd_settings(ctx)->check ? nd_window_residue_cost(sum, window) : (nd_cost){0, 0};
    for (nd_event_route route = ND_EVENT_BY_STREAM; route < ND_LENGTH(costs); route++) {
        const ndice_method method =
            route == ND_EVENT_CLOSED_FORM ? NDICE_METHOD_CLOSED_FORM : NDICE_METHOD_RECURRENCE;
        const nd_cost cost = nd_cost_plus(costs[route], checking);
        if (nd_allows(ctx, method) && nd_is_cheaper(cost, best.cost, ctx))
            best = (nd_event_plan){window, route, method, cost, table};
    }
    return best;
}

static ndice_status by_stream(mpz_t count, const nd_sum *sum, nd_stretch window,
                              nd_progress *progress)
{
    nd_stream *stream = NULL;
    ND_TRY(nd_stream_new(&stream, sum, stream_spec(window), progress));
    mpz_t view;
    mpz_set_ui(count, 0);
    ndice_status status = NDICE_OK;
    if (window.first > 0 && window.first < window.last) {
        status = nd_stream_advance(stream, window.first - 1, progress);
        mpz_set(count, nd_limbs_view(view, nd_stream_value(stream)));
    }
    if (status == NDICE_OK)
        status = nd_stream_advance(stream, window.last, progress);
    mpz_sub(count, nd_limbs_view(view, nd_stream_value(stream)), count);
    nd_stream_free(stream);
    return status;
}

static ndice_status by_complement(mpz_t count, const nd_survey *survey, nd_stretch window,
                                  nd_progress *progress)
{
    const uint64_t tails[] = {window.first, survey->sum.degree - window.last};
    ndice_status status = NDICE_OK;
    mpz_t tail;
    mpz_init(tail);
    nd_sum_total(count, &survey->sum);
    for (size_t end = 0; status == NDICE_OK && end < 2; end++) {
        if (tails[end] == 0)
            continue;
        status = by_stream(tail, end == 0 ? &survey->sum : &survey->mirror,
                           (nd_stretch){0, tails[end] - 1}, progress);
        mpz_sub(count, count, tail);
    }
    mpz_clear(tail);
    return status;
}

static ndice_status run_route(mpz_t count, const nd_survey *survey, const nd_event_plan *plan,
                              nd_progress *progress)
{
    const nd_stretch window = plan->window;
    switch (plan->route) {
    case ND_EVENT_BY_STREAM:
        return by_stream(count, &survey->sum, window, progress);
    case ND_EVENT_FROM_TOP:
        return by_stream(count, &survey->mirror, mirrored(&survey->sum, window), progress);
    case ND_EVENT_COMPLEMENT:
        return by_complement(count, survey, window, progress);
    case ND_EVENT_CLOSED_FORM:
        return nd_closed_form(count, &survey->sum, window.first, window.last, progress);
    case ND_EVENT_BY_TABLE:
        break;
    }
    nd_poly table = {0};
    const ndice_status status = nd_build_table(&table, survey, &plan->table, progress);
    nd_poly_count_between(count, &table, (int64_t)window.first, (int64_t)window.last);
    nd_poly_release(&table);
    return status;
}

ndice_status nd_count_event(mpz_t count, const nd_survey *survey, const nd_event_plan *plan,
                            nd_progress *progress)
{
    ND_TRY(run_route(count, survey, plan, progress));
    if (!nd_settings(progress->ctx)->check || plan->route == ND_EVENT_BY_TABLE)
        return NDICE_OK;
    uint64_t expected = 0;
    ND_TRY(nd_window_residue(&expected, &survey->sum, plan->window, 1, progress));
    return nd_check_residues(nd_residue(count), expected, progress->ctx);
}
