/* Answers a sum of dice. routes.c chooses its route, and sum_cursor.c does the work that must be
 * done in order. Here is the work that a row does by itself. */
#include "plan/residue_source.h"
#include "plan/routes.h"
#include "plan/source.h"
#include "plan/sum_cursor.h"
#include "plan/text_cost.h"
#include "poly/closed_form.h"

static bool suits(const nd_job *job, ndice_ctx *ctx)
{
    (void)ctx;
    return job->roll->evaluation.is_sum;
}

/* No route can be priced until the sum's dice are known, and some of them may be pools. */
static bool is_ready(const nd_job *job, nd_need need)
{
    (void)need;
    const ndice_roll *roll = job->roll;
    return roll->has_survey || nd_is_quick_to_evaluate(roll);
}

static ndice_status prepare(nd_job *job, nd_need need, nd_progress *progress)
{
    (void)need;
    ndice_roll *roll = job->roll;
    ND_TRY(nd_evaluation_admit(&roll->evaluation, progress->ctx));
    ND_TRY(nd_roll_survey(roll, progress));
    ND_TRY(nd_sum_poll(&roll->survey.sum, progress));
    job->survey = roll->survey;
    nd_sum *sum = &job->survey.sum;
    if (!nd_query_needs_counts(&job->query) && sum->scale.count > 0) {
        nd_sum_take_scale(&(nd_sum){0}, &job->survey.mirror);
        nd_sum_take_scale(&job->unused_scale, sum);
    }
    job->ends = (nd_event){sum->offset, nd_sum_outcome(sum, sum->degree)};
    job->total_bits = sum->bits;
    return NDICE_OK;
}

static ndice_status route(nd_job *job, ndice_ctx *ctx)
{
    if (job->query.is_event)
        nd_route_event(job, ctx);
    else
        nd_route_rows(job, ctx);
    job->works_by_bounds = job->route == ND_ROUTE_ENCLOSE;
    job->works_row_by_row = job->works_by_bounds || job->route == ND_ROUTE_CLOSED_FORM;
    job->thread_bytes = nd_thread_bytes(job);
    if (job->query.modulus != 0)
        nd_consider_residues(job, ctx);
    return NDICE_OK;
}

static ndice_status classify(ndice_row *row)
{
    row->certainty = nd_sum_classify(&row->window, &row->job->survey, row->event);
    return NDICE_OK;
}

static ndice_status count(mpz_t out, ndice_row *row)
{
    const nd_job *job = row->job;
    const nd_stretch window = row->window;
    if (job->route == ND_ROUTE_EVENT && job->query.is_event)
        return nd_count_event(out, &job->survey, &job->event, row->progress);
    const int64_t outcome = row->entry.outcome;
    if (job->route == ND_ROUTE_CLOSED_FORM && outcome >= job->rows.at_least &&
        outcome <= job->rows.at_most)
        return nd_closed_form(out, &job->survey.sum, window.first, window.last, row->progress);
    ndice_ctx *ctx = row->progress->ctx;
    const nd_event_plan plan = nd_plan_event(&job->survey, window, ctx);
    if (!nd_is_possible(plan.cost))
        return nd_refuse_method(ctx);
    const double bits = nd_survey_bits(&job->survey, window.first, window.last);
    ND_TRY(nd_row_admit(row, plan.cost, bits));
    return nd_count_event(out, &job->survey, &plan, row->progress);
}

static ndice_status total(ndice_row *row)
{
    const nd_sum *sum = &row->job->survey.sum;
    if (!row->job->plans_total)
        ND_TRY(nd_row_admit(row, nd_total_cost(sum->bits), sum->bits));
    nd_sum_total(row->total, sum);
    nd_sum_primes(row->primes, sum);
    return NDICE_OK;
}

/* A tail of a symmetric sum that holds just one of each mirrored pair of outcomes. */
static bool is_exactly_half(const nd_survey *survey, nd_stretch window)
{
    const uint64_t degree = survey->sum.degree;
    if (window.first > 0 && window.last < degree)
        return false;
    const uint64_t split = window.first > 0 ? window.first : window.last + 1;
    const uint64_t lower = ND_MIN(split, degree + 1 - split);
    return nd_support_next(&survey->support, lower) > degree - lower &&
           nd_sum_is_symmetric(&survey->sum);
}

static ndice_status bound(nd_real *chance, ndice_row *row, nd_accuracy accuracy, bool is_retry)
{
    const nd_job *job = row->job;
    ndice_ctx *ctx = row->progress->ctx;
    if (is_exactly_half(&job->survey, row->window)) {
        *chance = nd_row_ratio(row, 1, 2);
        return NDICE_OK;
    }
    if (is_retry || accuracy.precision > row->admitted_precision) {
        const nd_cost cost = nd_enclose_event_cost(&job->survey, row->window, accuracy);
        if (is_retry &&
            nd_is_cheaper(nd_plan_event(&job->survey, row->window, ctx).cost, cost, ctx))
            return NDICE_OK;
        if (!nd_is_affordable(cost, ctx))
            return NDICE_OK;
        row->admitted_precision = ND_MAX(row->admitted_precision, accuracy.precision);
    }
    if (!row->state)
        row->state = nd_encloser_new(&job->survey, !job->query.is_event && job->estimate.rows > 1);
    if (!row->state)
        return NDICE_ERROR_MEMORY;
    const ndice_status status =
        nd_enclose(chance, row->state, row->window, accuracy, row->progress);
    if (status != NDICE_ERROR_LIMIT)
        return status;
    /* The sum is too lumpy for bounds, unless it is the job that is past its limit. */
    *chance = (nd_real){0};
    return nd_progress_report(row->progress);
}

static void clear(ndice_row *row)
{
    nd_encloser_free(row->state);
}

const nd_source nd_sum_source = {.suits = suits,
                                 .is_ready = is_ready,
                                 .prepare = prepare,
                                 .route = route,
                                 .open = nd_sum_cursor_open,
                                 .close = nd_sum_cursor_close,
                                 .peek = nd_sum_cursor_peek,
                                 .read = nd_sum_cursor_read,
                                 .finish = nd_sum_cursor_finish,
                                 .classify = classify,
                                 .count = count,
                                 .total = total,
                                 .bound = bound,
                                 .clear = clear};
