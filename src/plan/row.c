#include "plan/row.h"

#include <stdlib.h>

#include "number/decimal.h"
#include "number/reduce.h"
#include "poly/closed_form.h"

void nd_row_init(ndice_row *row, const nd_job *job, nd_progress *progress)
{
    *row = (ndice_row){.job = job, .progress = progress};
    mpz_inits(row->own_count, row->total, row->primes, row->divisor, row->quotient, NULL);
    nd_interval_init(&row->unit);
    nd_interval_init(&row->bounds);
    nd_formatter_init(&row->formatter);
}

void nd_row_clear(ndice_row *row)
{
    mpz_clears(row->own_count, row->total, row->primes, row->divisor, row->quotient, NULL);
    nd_interval_clear(&row->unit);
    nd_interval_clear(&row->bounds);
    nd_formatter_clear(&row->formatter);
    nd_encloser_free(row->encloser);
    free(row->stripper);
    for (size_t i = 0; i < row->denominator_count; i++) {
        mpz_clear(row->denominators[i].divisor);
        nd_buffer_release(&row->denominators[i].text);
    }
    free(row->denominators);
    nd_buffer_release(&row->text);
}

static ndice_status admit_integer(double bits, ndice_ctx *ctx)
{
    ND_TRY(nd_admit(nd_total_cost(bits), ctx));
    return nd_admit_integer(bits, ctx);
}

ndice_status nd_row_need_total(ndice_row *row)
{
    if (row->has_total)
        return NDICE_OK;
    const nd_job *job = row->job;
    if (!job->is_surveyed)
        return ND_FAIL(row->progress->ctx, NDICE_ERROR_LIMIT, "the total is past the limits");
    ND_TRY(admit_integer(job->survey.sum.bits, row->progress->ctx));
    nd_sum_total(row->total, &job->survey.sum);
    nd_sum_primes(row->primes, &job->survey.sum);
    row->has_total = true;
    return NDICE_OK;
}

static ndice_status find_own_count(ndice_row *row)
{
    const nd_job *job = row->job;
    if (row->entry.has_count)
        return nd_decimal_to_integer(row->own_count, &row->entry.count);
    if (row->certainty == ND_IMPOSSIBLE_EVENT) {
        mpz_set_ui(row->own_count, 0);
        return NDICE_OK;
    }
    if (row->certainty == ND_CERTAIN_EVENT) {
        ND_TRY(nd_row_need_total(row));
        mpz_set(row->own_count, row->total);
        return NDICE_OK;
    }
    const int64_t outcome = row->entry.outcome;
    if (job->route == ND_ROUTE_CLOSED_FORM && !row->entry.is_remainder &&
        outcome >= job->rows.at_least && outcome <= job->rows.at_most)
        return nd_closed_form(row->own_count, &job->survey.sum, row->window.first, row->window.last,
                              row->progress);
    ndice_ctx *ctx = row->progress->ctx;
    const nd_event_plan plan = nd_plan_event(&job->survey, row->window, ctx);
    if (!nd_is_possible(plan.cost))
        return nd_refuse_method(ctx);
    ND_TRY(nd_admit(plan.cost, ctx));
    ND_TRY(admit_integer(nd_survey_bits(&job->survey, row->window.first, row->window.last), ctx));
    return nd_count_event(row->own_count, &job->survey, &plan, row->progress);
}

ndice_status nd_row_need_count(mpz_t view, ndice_row *row)
{
    nd_limbs count = row->entry.count;
    if (!row->entry.has_count || nd_row_is_decimal(row)) {
        if (!row->has_own_count)
            ND_TRY(nd_explain(find_own_count(row), row->progress->ctx));
        row->has_own_count = true;
        count = nd_limbs_of(row->own_count);
    }
    nd_limbs_view(view, &count);
    return NDICE_OK;
}

ndice_status nd_row_load(ndice_row *row, nd_entry entry)
{
    const ndice_query *query = &row->job->query;
    row->entry = entry;
    row->has_own_count = false;
    const nd_event event =
        query->is_event
            ? query->event
            : nd_quantity_event(entry.is_remainder ? NDICE_QUANTITY_SF : query->quantity,
                                entry.outcome);
    const int64_t unknown_from = row->job->unknown_from;
    if (nd_job_is_open(row->job) && event.at_least <= event.at_most &&
        (event.at_most == INT64_MAX ? event.at_least > unknown_from
                                    : event.at_most >= unknown_from))
        return ND_FAIL(
            row->progress->ctx, NDICE_ERROR_NO_VALUE,
            "this lies in the remainder of an endless explosion, beyond the range asked for");
    row->certainty = nd_job_classify(&row->window, row->job, event);
    if (row->certainty == ND_UNCERTAIN && row->job->route != ND_ROUTE_ENCLOSE) {
        mpz_t count;
        if (!entry.has_count)
            ND_TRY(nd_row_need_count(count, row));
        if (entry.has_count ? entry.count.size == 0 : mpz_sgn(count) == 0)
            row->certainty = ND_IMPOSSIBLE_EVENT;
    }
    return nd_progress_add(row->progress, row->job->row_ns);
}

int64_t ndice_row_outcome(const ndice_row *row)
{
    return row->entry.outcome;
}

bool ndice_row_is_remainder(const ndice_row *row)
{
    return row->entry.is_remainder;
}

bool ndice_row_is_zero(const ndice_row *row)
{
    return row->certainty == ND_IMPOSSIBLE_EVENT;
}

static ndice_status restore_scale(mpz_t out, const mpz_t unscaled, ndice_row *row)
{
    const nd_sum *scale = &row->job->unused_scale;
    if (row->job->shape.has_endless)
        return ND_FAIL(row->progress->ctx, NDICE_ERROR_NO_VALUE,
                       "an endless explosion has chances, but no count or total");
    mpz_set_ui(out, 0);
    if (mpz_sgn(unscaled) != 0) {
        if (scale->bits > 0)
            ND_TRY(
                admit_integer(scale->bits + (double)nd_bit_length(unscaled), row->progress->ctx));
        nd_sum_scale(out, scale);
        mpz_mul(out, out, unscaled);
    }
    return NDICE_OK;
}

ndice_status ndice_row_count(mpz_t count, ndice_row *row)
{
    mpz_t view;
    ND_TRY(nd_row_need_count(view, row));
    return restore_scale(count, view, row);
}

ndice_status ndice_row_total(mpz_t total, ndice_row *row)
{
    ND_TRY(nd_row_need_total(row));
    return restore_scale(total, row->total, row);
}

ndice_status ndice_row_probability(mpq_t p, ndice_row *row)
{
    if (row->certainty != ND_UNCERTAIN) {
        mpq_set_ui(p, row->certainty == ND_CERTAIN_EVENT ? 1 : 0, 1);
        return NDICE_OK;
    }
    mpz_t count;
    ND_TRY(nd_row_need_count(count, row));
    ND_TRY(nd_row_need_total(row));
    nd_reduce(p, count, row->total, row->primes);
    return NDICE_OK;
}
